#!/usr/bin/python3
"""How many of an engine's public shaders run with no job, repeat, and agree with the engine.

Contact sheets, with glbake's picture on the left of each pair, go to the build folder.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

BENCH = Path(__file__).resolve().parent
sys.path[:0] = [str(BENCH.parent / "tests/support"), str(BENCH / "peers")]

from contact_sheets import Pair, write_sheets  # noqa: E402
from engine_shaders import FINDERS, Shader  # noqa: E402
from harness import BUILD, Workspace, read_png  # noqa: E402
from hosts import TEST_CARD, TOLERANCE  # noqa: E402
from pictures import Picture  # noqa: E402
from real_engines import ENGINES, FRAME, PICTURE, retroarch_with_mipmaps  # noqa: E402

# PixiJS and RetroArch pad a picture of any other size to a power of two.
SIDE = 256
MOST_PICTURES = 4


def draw(work: Workspace, *arguments: object) -> Picture | str:
    """The picture, or why there is none."""
    result = work.run("render", *arguments, "--set", "background=black", "--fps", 60, "--time",
                      FRAME / 60, "-o", "-", status=None)
    errors = [line for line in result.err.splitlines() if "error: " in line]
    return errors[0] if result.status else np.asarray(read_png(result.bytes))


def draw_bare(work: Workspace, shader: Shader, size: str) -> tuple[Picture | str, bool]:
    """With as few -i as it needs, and whether a second run gives the same."""
    for count in range(MOST_PICTURES + 1):
        arguments = [shader.path, "--size", size, *["-i", PICTURE] * count]
        picture = draw(work, *arguments)
        if not isinstance(picture, str):
            return picture, np.array_equal(picture, draw(work, *arguments))
        if "-i FILE" not in picture:
            break
    return picture, False


def draw_as_given(work: Workspace, shader: Shader, size: str, host: str) -> Picture | str:
    """With the uniforms and pictures that the engine gets."""
    uniforms: dict[str, object] = dict(shader.uniforms)
    uniforms.update({name: {"texture": PICTURE} for name in shader.samplers})
    layer = {"type": "shader", "dialect": host, "fragment": str(shader.path),
             "vertex": shader.vertex and str(shader.vertex), "defines": shader.defines,
             "uniforms": uniforms}
    job = work.write("job.json", {"layers": [layer]})
    picture = draw(work, job, "--size", size)
    needs_picture = isinstance(picture, str) and "-i FILE" in picture
    return draw(work, job, "--size", size, "-i", PICTURE) if needs_picture else picture


def compare(picture: Picture | str, real: Picture | None) -> tuple[str, str]:
    """The count that a shader adds to, and a remark."""
    if real is None:
        return "the engine refuses", ""
    if isinstance(picture, str):
        return "only the engine runs", picture
    errors = np.abs(picture - real).max(axis=2)
    differing = int((errors > TOLERANCE).sum())
    if not differing:
        return "agree", ""
    return "differ", f"{differing} pixels, by up to {errors.max()}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", choices=FINDERS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every nth shader")
    parser.add_argument("--compare", action="store_true", help="draw them in the real engine too")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    host = arguments.host
    work = Workspace(BUILD / "bench-engines" / host)
    work.folder.mkdir(parents=True, exist_ok=True)
    Image.open(TEST_CARD).convert("RGB").resize((SIDE, SIDE)).save(work.folder / PICTURE)
    shaders = list(FINDERS[host](arguments.folder.resolve(), work.folder))[::arguments.every]
    reals = ENGINES[host](work, shaders) if arguments.compare else [None] * len(shaders)
    is_retro = host in ("libretro", "presets")
    size = f"{2 * SIDE}x{2 * SIDE}" if is_retro else f"{SIDE}x{SIDE}"
    totals: Counter[str] = Counter()
    pairs: list[Pair] = []
    for shader, real in zip(shaders, reals):
        picture, repeats = draw_bare(work, shader, size)
        counts = ["refused" if isinstance(picture, str) else "repeat" if repeats else "vary"]
        remarks = [picture] if isinstance(picture, str) else []
        if arguments.compare:
            picture = picture if is_retro else draw_as_given(work, shader, size, host)
            count, remark = compare(picture, real)
            if count == "differ" and host == "presets":
                if compare(picture, retroarch_with_mipmaps(work, shader))[0] == "agree":
                    count = "agree with mipmaps mended"
            counts.append(count)
            remarks.append(remark)
        if not isinstance(picture, str):
            pairs.append((shader.path.stem, picture.astype(np.uint8), real))
        totals.update(counts)
        print(f"{shader.path.name}: {', '.join(counts)}.", *remarks, flush=True)
    write_sheets(pairs, work.folder)
    print(f"{len(shaders)} shaders:", ", ".join(f"{totals[key]} {key}" for key in sorted(totals)))


if __name__ == "__main__":
    main()
