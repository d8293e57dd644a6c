#!/usr/bin/python3
"""How well `check --portability`, on the default driver alone, foresees what differs on others.

Draws npm's gl-transitions on each driver. Nothing of the package is kept outside the build folder.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))

from harness import BUILD, Workspace, npm_packages  # noqa: E402
from pictures import Picture  # noqa: E402

PACKAGE = "gl-transitions@1.71.0"
SIDE = 128


def write_pictures(work: Workspace) -> None:
    """Two unlike pictures with gradients and detail, and a grey one for any other sampler."""
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    rings = 0.5 + 0.5 * np.sin(40 * np.hypot(x - 0.4, y - 0.6))
    checks = (np.floor(x * 8) + np.floor(y * 8)) % 2
    work.write("from.png", 255 * np.dstack([x, y, rings]))
    work.write("to.png", 255 * np.dstack([1 - y, 0.2 + 0.6 * checks, 1 - x]))
    work.write("other.png", 255 * np.dstack([(x + rings) / 2] * 3))


def write_job(work: Workspace, transition: dict[str, str], progress: list[float]) -> str:
    """Frame i has the ith value of progress."""
    name = transition["name"]
    uniforms = {"from": {"texture": "from.png"}, "to": {"texture": "to.png"},
                "progress": {"keys": list(enumerate(progress))},
                **{sampler: {"texture": "other.png"}
                   for sampler in re.findall(r"uniform\s+sampler2D\s+(\w+)", transition["glsl"])}}
    layer = {"type": "shader", "fragment": work.write(f"{name}.glsl", transition["glsl"]),
             "uniforms": uniforms}
    work.write(f"{name}.json",
               {"size": [SIDE, SIDE], "time": list(range(len(progress))), "layers": [layer]})
    return f"{name}.json"


def draw(work: Workspace, job: str, driver: dict[str, str]) -> Picture | None:
    """All the frames, or None if the driver crashes or hangs."""
    result = work.run("render", job, "-o", "-", "--raw", env=driver, status=None)
    if result.status == 3:
        print(f"left out on {driver}: {result.err.strip()}")
        return None
    assert result.status == 0, result.err
    return np.frombuffer(result.bytes, np.uint8).reshape(-1, SIDE, SIDE, 4).astype(int)


def classify(work: Workspace, job: str, drivers: list[dict[str, str]]) -> str:
    usual = draw(work, job, {})
    assert usual is not None
    others = [draw(work, job, driver) for driver in drivers]
    errors = np.array([np.abs(other - usual).max(axis=-1) for other in others if other is not None])
    if (errors > 32).mean(axis=(-2, -1)).max() > 0.01:
        return "differ"
    return "agree" if errors.max() <= 2 else "between"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--egl-vendor", action="append", default=[], metavar="FILE",
                        help="the vendor file of a driver to compare with, besides softpipe")
    parser.add_argument("names", nargs="*", help="only these transitions")
    parser.add_argument("--progress", type=float, nargs="+", default=[0.1, 0.3, 0.5, 0.7, 0.9])
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    # Two versions of Mesa that share a shader cache crash when they run at the same time.
    drivers = [{"GALLIUM_DRIVER": "softpipe"},
               *({"__EGL_VENDOR_LIBRARY_FILENAMES": str(Path(file).resolve()),
                  "MESA_SHADER_CACHE_DISABLE": "true"}
                 for file in arguments.egl_vendor)]
    package = npm_packages("gl-transitions", PACKAGE) / "gl-transitions"
    work = Workspace(BUILD / "bench-portability")
    write_pictures(work)
    totals: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    for transition in json.loads((package / "gl-transitions.json").read_text()):
        if arguments.names and transition["name"] not in arguments.names:
            continue
        job = write_job(work, transition, arguments.progress)
        group = classify(work, job, drivers)
        report = work.run("check", "--portability", "--json", job, status=None).json
        findings = report["findings"]
        totals[group] += 1
        flagged[group] += bool(findings)
        print(f"{group:8}{transition['name']:28}",
              *(f"{each['kind']} ({each.get('pixels') or each['message']})" for each in findings),
              *(f"{each['kind']} not made" for each in report["not_made"]), flush=True)
    for group in ("differ", "between", "agree"):
        print(f"{group}: {flagged[group]} of {totals[group]} flagged")


if __name__ == "__main__":
    main()
