#!/usr/bin/python3
"""Measures whether `glbake test --allow-drift` tells edits from drivers, on npm's gl-transitions.

Goldens are drawn on the default driver. Then, on that driver and on each other one, the untouched
suite must fail nothing, and a suite with one constant of each shader raised by 5% must fail every
job where NumPy finds a pixel more than 2 levels from the golden.

    bench/drift.py [NAME:VARIABLE=VALUE...]     default: softpipe:GALLIUM_DRIVER=softpipe
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
GLBAKE = ROOT / "build" / "glbake"
PACKAGE = "gl-transitions@1.71.0"
SIDE = 128
TOLERANCE = 2
COMMENT_OR_CONSTANT = re.compile(r"//[^\n]*|/\*.*?\*/|(?<![\w.])(\d*\.\d+|\d+\.)(?![\w.])", re.S)


def install_transitions() -> list[dict[str, Any]]:
    folder = ROOT / "build" / "npm" / "drift"
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit",
                    "--no-fund", "--silent", PACKAGE], check=True)
    listing = folder / "node_modules" / "gl-transitions" / "gl-transitions.json"
    return list(json.loads(listing.read_text()))


def write_pictures(jobs: Path) -> None:
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    checks = (np.floor(x * 8) + np.floor(y * 8)) % 2
    rings = 0.5 + 0.5 * np.sin(40 * np.hypot(x - 0.4, y - 0.6))
    for name, planes in {"a": (x, y, checks), "b": (rings, 1 - x, x * y)}.items():
        Image.fromarray((np.dstack(planes) * 255).astype(np.uint8)).save(jobs / f"{name}.png")


def write_suite(jobs: Path, transitions: list[dict[str, Any]]) -> None:
    jobs.mkdir()
    write_pictures(jobs)
    for transition in transitions:
        name = transition["name"]
        uniforms = {"from": {"texture": "a.png"}, "to": {"texture": "b.png"}, "progress": 0.5}
        for sampler in re.findall(r"^uniform sampler2D (\w+)", transition["glsl"], re.M):
            uniforms[sampler] = {"texture": "b.png"}
        layer = {"type": "shader", "fragment": f"{name}.glsl", "uniforms": uniforms}
        (jobs / f"{name}.glsl").write_text(transition["glsl"])
        (jobs / f"{name}.json").write_text(json.dumps({"size": [SIDE, SIDE], "layers": [layer]}))


def edit_one_constant(shader: Path) -> bool:
    """Raises the middle one of the constants that are not 0 by 5%."""
    text = shader.read_text()
    found = [match for match in COMMENT_OR_CONSTANT.finditer(text) if match[1] and float(match[1])]
    if found:
        match = found[len(found) // 2]
        shader.write_text(f"{text[:match.start()]}{float(match[1]) * 1.05:.9f}{text[match.end():]}")
    return bool(found)


def run_suite(folder: Path, variables: dict[str, str], *options: str) -> dict[str, Any]:
    process = subprocess.run([GLBAKE, "test", "--json", *options], cwd=folder,
                             env={**os.environ, **variables}, stdout=subprocess.PIPE)
    if process.returncode > 1:
        sys.exit(f"glbake test ended with status {process.returncode}")
    return {job["name"]: job for job in json.loads(process.stdout)["jobs"]}


def find_moved(folder: Path, variables: dict[str, str], names: list[str]) -> set[str]:
    """The jobs that draw past the tolerance, found apart from glbake's own comparison."""
    drawn = Path(tempfile.mkdtemp(dir=folder))
    run_suite(folder, variables, "--update", "--golden", str(drawn))

    def pixels(path: Path) -> Any:
        return np.asarray(Image.open(path).convert("RGBA")).astype(int)

    return {name for name in names
            if np.abs(pixels(drawn / f"{name}.png") - pixels(folder / "golden" / f"{name}.png"))
            .max() > TOLERANCE}


def failures(jobs: dict[str, Any]) -> set[str]:
    return {name for name, job in jobs.items() if not job["passed"]}


def measure(folder: Path, drivers: dict[str, dict[str, str]]) -> bool:
    write_suite(folder / "jobs", install_transitions())
    recorded = run_suite(folder, {}, "--update")
    wrong = failures(recorded)
    print(f"{len(recorded)} jobs; without a golden: {sorted(wrong)}")
    for label, variables in drivers.items():
        jobs = run_suite(folder, variables, "--allow-drift")
        drifted = sum(job["status"] == "drift" for job in jobs.values())
        print(f"untouched, {label}: {drifted} drift, {len(failures(jobs))} fail",
              sorted(failures(jobs)), f"({next(iter(jobs.values()))['driver']})", flush=True)
        wrong |= failures(jobs)
    edited = [name for name in recorded if edit_one_constant(folder / "jobs" / f"{name}.glsl")]
    for label, variables in drivers.items():
        moved = find_moved(folder, variables, edited)
        failed = failures(run_suite(folder, variables, "--allow-drift"))
        print(f"{len(edited)} edits, {label}: {len(moved)} past the tolerance, "
              f"{len(moved & failed)} of them fail; {len(failed - moved)} others fail", flush=True)
        wrong |= moved ^ failed
    return not wrong


def main() -> None:
    drivers: dict[str, dict[str, str]] = {"default": {}}
    with tempfile.TemporaryDirectory() as folder:
        for argument in sys.argv[1:] or ["softpipe:GALLIUM_DRIVER=softpipe"]:
            label, variable, value = re.split("[:=]", argument, maxsplit=2)
            # Two versions of Mesa that run at once crash if they share a shader cache.
            drivers[label] = {variable: value, "MESA_SHADER_CACHE_DIR": f"{folder}/{label}"}
        sys.exit(0 if measure(Path(folder), drivers) else 1)


if __name__ == "__main__":
    main()
