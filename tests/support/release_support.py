"""What a glbake answers to a release's commands, and what its schema promises.

To add a release, copy the last one's folder in tests/releases/, add jobs and commands for what is
new, and let that release's own binary draw the goldens and give the answers:

    GLBAKE_BUILD=BUILD_FOLDER /usr/bin/python3 tests/support/release_support.py tests/releases/NAME
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from harness import BUILD, Workspace, environment, read_png
from suite_support import files_below

# These fields hold wording, times or facts of the machine, so only their types are promised.
FREE_FIELDS = {"accept", "advice", "driver", "message", "seconds", "version"}


def commands(release):
    """Each line of commands.txt, and the same with its variables filled in."""
    text = (release / "commands.txt").read_text()
    variables = dict(re.findall(r"^(OWN|JOB)=(.*)", text, re.M))
    return {line: re.sub(r"\$(OWN|JOB)", lambda match: variables[match[1]], line)
            for line in text.splitlines() if not re.match("#|OWN=|JOB=|$", line)}


def promised(value, is_free=False):
    """A JSON value, with each free field as its type. Causes are by kind, as more may be named."""
    if isinstance(value, dict):
        return {name: promised({cause["kind"]: cause for cause in item} if name == "causes"
                               else item, is_free or name in FREE_FIELDS)
                for name, item in value.items()}
    if isinstance(value, list):
        return [promised(item, is_free) for item in value]
    if is_free and type(value) in (str, int, float):
        return "text" if isinstance(value, str) else "number"
    return round(value, 3) if isinstance(value, float) else value


def describe(path, command):
    """What a script may rely on in a file that a command has written."""
    if path.suffix == ".png" and "glbake init" not in command:
        data = path.read_bytes()
        pixels = read_png(data)
        facts = {"size": list(pixels.shape[1::-1]), "bits": data[24]}
        if re.search("glbake (render|sheet)", command):
            facts["corner"] = pixels[0, 0].tolist()
        return facts
    if path.suffix == ".rgba":
        return {"bytes": path.stat().st_size, "corner": list(path.read_bytes()[:4])}
    if path.suffix == ".json" and "glbake sheet" in command:
        return promised(json.loads(path.read_bytes()))
    if path.suffix == ".xml":
        return {f"{element.tag}.{name}": "present"
                for element in ElementTree.parse(path).iter() for name in element.attrib}
    return {}


def answer(release, command, folder):
    """Runs a command in a new copy of the release's project."""
    shutil.copytree(release / "project", folder)
    before = set(files_below(folder))
    process = subprocess.run(["bash", "-ec", command], cwd=folder, capture_output=True,
                             stdin=subprocess.DEVNULL, timeout=600,
                             env=environment(PATH=f"{BUILD}:{os.environ['PATH']}"))
    after = set(files_below(folder))
    printed = json.loads(process.stdout or "{}") if "--json" in command else {}
    return {"status": process.returncode,
            "printed": promised(printed, is_free="glbake info" in command),
            "removed": sorted(before - after),
            "written": {name: describe(folder / name, command) for name in sorted(after - before)}}


def forms(schema):
    """The kinds of value, and the words, that part of a schema allows."""
    if "anyOf" in schema:
        return [form for choice in schema["anyOf"] for form in forms(choice)]
    if "enum" in schema:
        return [json.dumps(word) for word in schema["enum"]]
    if schema.get("type") == "array":
        return [f"[{form}]" for form in forms(schema.get("items", {}))]
    if isinstance(schema.get("type"), list):
        return schema["type"]
    return [schema.get("type") or schema.get("$ref", "any").rpartition("/")[2]]


def keys(schema):
    """For each key of a job: its forms, which include null if it is optional, and its default."""
    return {f"{table}.{key}": {*forms(about), "=" + json.dumps(about.get("default"))}
            for table, content in {"job": schema, **schema["$defs"]}.items()
            for key, about in content.get("properties", {}).items()}


def options(work):
    """Each command's options, from its help."""
    return {command: re.findall(r"(?:^ +|(?<=-\w), )(--?\w[\w-]*)", text, re.M)
            for command in re.findall(r"^  (\w+)", work.run("--help").out, re.M)
            for text in [work.run(command, "--help").out]}


def write_rows(path, rows):
    lines = (f"{json.dumps(key)}: {json.dumps(row, separators=(',', ':'))}"
             for key, row in rows.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(release):
    project = Workspace(release / "project")
    with tempfile.TemporaryDirectory() as scratch:
        for jobs, golden in ("jobs", "golden"), ("own", "own-golden"):
            shutil.rmtree(project / golden, ignore_errors=True)
            project.run("test", jobs, "--root", jobs, "--golden", golden, "--update",
                        "--out", f"{scratch}/out")
        write_rows(release / "answers.json", {
            line: answer(release, command, Path(scratch) / str(number))
            for number, (line, command) in enumerate(commands(release).items())})
    write_rows(release / "keys.json",
               {key: sorted(facts) for key, facts in keys(project.run("schema").json).items()})
    write_rows(release / "options.json", options(project))


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
