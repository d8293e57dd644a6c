#!/usr/bin/python3
"""Measures whether `glbake test` tells edits from drivers, on npm's gl-transitions.

Goldens are drawn on the default driver and committed. Then each driver runs --allow-drift and
--against. Neither may fail an untouched suite, or one with a harmless edit to every shader. With
one constant of each raised by 5%, both must fail just the jobs where NumPy finds that the edit
moves a pixel by more than 2 levels on that driver.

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
MODES = [["--allow-drift"], ["--against", "HEAD"]]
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


def edit_harmlessly(shader: Path) -> None:
    shader.write_text(f"// A comment.\nfloat unused() {{ return 1.0; }}\n{shader.read_text()}")


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", "-c", "user.name=bench", "-c", "user.email=bench@bench.invalid",
                    *arguments], cwd=folder, check=True, capture_output=True)


def run_suite(folder: Path, variables: dict[str, str], *options: str) -> dict[str, Any]:
    process = subprocess.run([GLBAKE, "test", "--json", *options], cwd=folder,
                             env={**os.environ, **variables}, capture_output=True, text=True)
    if process.returncode > 1:
        sys.exit(f"glbake test ended with status {process.returncode}:\n{process.stderr}")
    return {job["name"]: job for job in json.loads(process.stdout)["jobs"]}


def draw_all(folder: Path, variables: dict[str, str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as drawn:
        return {name: np.asarray(Image.open(f"{drawn}/{name}.png").convert("RGBA")).astype(int)
                for name in run_suite(folder, variables, "--update", "--golden", drawn)}


def failures(jobs: dict[str, Any]) -> set[str]:
    return {name for name, job in jobs.items() if not job["passed"]}


def judge(folder: Path, variables: dict[str, str], stage: str, moved: set[str]) -> bool:
    """Whether each mode fails just the jobs that have moved."""
    is_right = True
    for mode in MODES:
        jobs = run_suite(folder, variables, *mode)
        drifted = sum(job["status"] == "drift" for job in jobs.values())
        failed = failures(jobs)
        print(f"  {stage}, {mode[0]}: {drifted} drift; {len(moved & failed)} of {len(moved)} moved "
              f"fail; others that fail: {sorted(failed - moved)}", flush=True)
        is_right &= failed == moved
    return is_right


def measure_driver(folder: Path, variables: dict[str, str]) -> bool:
    git(folder, "checkout", "jobs")
    before = draw_all(folder, variables)
    is_right = judge(folder, variables, "untouched", set())
    for name in before:
        edit_harmlessly(folder / "jobs" / f"{name}.glsl")
    is_right &= judge(folder, variables, "harmless edits", set())
    git(folder, "checkout", "jobs")
    edited = [name for name in before if edit_one_constant(folder / "jobs" / f"{name}.glsl")]
    after = draw_all(folder, variables)
    moved = {name for name in edited if np.abs(after[name] - before[name]).max() > TOLERANCE}
    return judge(folder, variables, f"{len(edited)} edits", moved) and is_right


def measure(folder: Path, drivers: dict[str, dict[str, str]]) -> bool:
    write_suite(folder / "jobs", install_transitions())
    recorded = run_suite(folder, {}, "--update")
    print(f"{len(recorded)} jobs; without a golden: {sorted(failures(recorded))}")
    git(folder, "init")
    git(folder, "add", "jobs", "golden")
    git(folder, "commit", "--message", "Goldens")
    is_right = not failures(recorded)
    for label, variables in drivers.items():
        info = subprocess.check_output([GLBAKE, "info", "--json"], env={**os.environ, **variables})
        print(f"{label}: {json.loads(info)['renderer']}")
        is_right &= measure_driver(folder, variables)
    return is_right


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
