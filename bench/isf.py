#!/usr/bin/python3
"""How many of a folder's ISF shaders run with no job, repeat, and agree with the real host.

That is npm's interactive-shader-format in Chromium. Where a picture differs, the library is mended
to follow the specification (tests/engines/isf.js), and the mend that ends the difference is named.
Contact sheets, with glbake's picture on the left of each pair, go to the build folder.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

BENCH = Path(__file__).resolve().parent
sys.path[:0] = [str(BENCH.parent / "tests/support")]

from contact_sheets import write_sheets  # noqa: E402
from harness import BUILD, ROOT, Workspace, npm_packages  # noqa: E402
from pictures import Picture  # noqa: E402

SIDE, FPS, FRAME = 256, 30, 15
DATE = [2000, 1, 1]  # a job's default
TOLERANCE = 2
PACKAGES = ["interactive-shader-format@2.9.0", "esbuild@0.28.2", "playwright-core@1.55.1"]
MENDS: list[list[str]] = [[], ["passes"], ["calls"], ["precision"],
                          ["passes", "calls", "precision"]]


@dataclass
class Shader:
    path: Path
    inputs: dict[str, Path]
    imported: dict[str, Path]
    values: dict[str, float]
    counts: list[str] = field(default_factory=list)
    remark: str = ""
    picture: Picture | None = None
    wanted: Picture | None = None


def read_shader(path: Path, cards: list[Path]) -> Shader:
    text = path.read_text(errors="replace")
    try:
        header: dict[str, Any] = json.loads(text.partition("/*")[2].partition("*/")[0])
    except json.JSONDecodeError:
        header = {}
    code = text.partition("*/")[2]
    names = [str(each["NAME"]) for each in header.get("INPUTS", [])
             if each["TYPE"] == "image" and each["NAME"] in code]
    names.sort(key=lambda name: name != "inputImage")
    imported = header.get("IMPORTED") or {}
    return Shader(path, {name: cards[i % len(cards)] for i, name in enumerate(names)},
                  {name: path.parent / imported[name]["PATH"] for name in imported},
                  # At its default, a transition shows only its first picture.
                  {"progress": 0.4} if "endImage" in names else {})


def draw(work: Workspace, shader: Shader, *options: str) -> Picture | str:
    """The picture, or why there is none."""
    result = work.run("render", shader.path, "--size", f"{SIDE}x{SIDE}", "--time", FRAME / FPS,
                      "--raw", "-o", "-", *options,
                      *[word for card in shader.inputs.values() for word in ("-i", card)],
                      status=None)
    if result.status:
        return str(next(line for line in result.err.splitlines() if "error: " in line))
    return np.frombuffer(result.bytes, np.uint8).reshape(SIDE, SIDE, 4).astype(int)


def run_glbake(work: Workspace, shader: Shader) -> None:
    picture = draw(work, shader)
    # An input may be named only in a comment, or in code that is never called.
    while isinstance(picture, str) and "sampler2D left" in picture and shader.inputs:
        shader.inputs.popitem()
        picture = draw(work, shader)
    if not isinstance(picture, str):
        shader.counts = ["run with -i" if shader.inputs else "run alone",
                         "repeat" if np.array_equal(picture, draw(work, shader)) else "vary"]
        if shader.values:
            picture = draw(work, shader, *[f"-u{name}={value}"
                                           for name, value in shader.values.items()])
    if isinstance(picture, str):
        shader.counts, shader.remark = ["refused"], picture.partition("error: ")[2][:140]
    else:
        shader.picture = picture


def run_host(work: Workspace, shaders: list[Shader], mends: list[str]) -> list[Picture | str]:
    outs = [str(work.folder / f"{index}.raw") for index in range(len(shaders))]
    task = work.folder / "task.json"
    task.write_text(json.dumps({
        "settings": {"side": SIDE, "fps": FPS, "frame": FRAME, "date": DATE},
        "shaders": [{
            "fragment": shader.path.read_text(errors="replace"),
            "vertex": vertex.read_text() if (vertex := shader.path.with_suffix(".vs")).exists()
            else None,
            "pictures": {**shader.inputs, **shader.imported},
            "values": shader.values, "mends": mends, "out": out,
        } for shader, out in zip(shaders, outs)]}, default=str))
    printed = subprocess.run(
        ["node", ROOT / "tests/engines/isf.js", shutil.which("chromium") or "chromium", task],
        env={**os.environ, "NODE_PATH": str(npm_packages("isf", *PACKAGES))},
        stdout=subprocess.PIPE, text=True, check=True).stdout
    refusals = dict(json.loads(line) for line in printed.splitlines())
    return [str(refusals[out]) if out in refusals
            else np.fromfile(out, np.uint8).reshape(SIDE, SIDE, 4)[::-1].astype(int)
            for out in outs]


def compare(work: Workspace, shaders: list[Shader]) -> None:
    left = [shader for shader in shaders if shader.picture is not None]
    for mends in MENDS:
        differing = []
        for shader, wanted in zip(left, run_host(work, left, mends) if left else []):
            assert shader.picture is not None
            if isinstance(wanted, str):
                shader.counts.append("the host refuses")
                shader.remark = " ".join(wanted.split())[:140]
                continue
            shader.wanted = wanted
            error = np.abs(shader.picture - wanted).max(axis=2)
            if error.max() > TOLERANCE:
                shader.remark = f"{(error > TOLERANCE).sum()} pixels, by up to {error.max()}"
                differing.append(shader)
            else:
                shader.remark = ""
                shader.counts.append("agree" + f" with {' and '.join(mends)} mended" * bool(mends))
        left = differing
    for shader in left:
        shader.counts.append("differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .fs files")
    folder = parser.parse_args().folder.resolve()
    work = Workspace(BUILD / "bench-isf" / folder.name)
    work.folder.mkdir(parents=True, exist_ok=True)
    cards = [ROOT / "data" / "test-card.png", work.folder / "turned-card.png"]
    Image.open(cards[0]).rotate(90).save(cards[1])
    shaders = [read_shader(path, cards) for path in sorted(folder.rglob("*.fs"))]
    for shader in shaders:
        run_glbake(work, shader)
    compare(work, shaders)
    for shader in shaders:
        print(f"{shader.path.relative_to(folder)}: {', '.join(shader.counts)}. {shader.remark}")
    write_sheets([(each.path.stem, each.picture, each.wanted) for each in shaders], work.folder)
    totals = Counter(count for shader in shaders for count in shader.counts)
    print(f"{len(shaders)} shaders:",
          ", ".join(f"{totals[name]} {name}" for name in sorted(totals)))


if __name__ == "__main__":
    main()
