#!/usr/bin/python3
"""How many of a folder's glslViewer shaders run with no job, repeat, and agree with moderngl.

Contact sheets, with glbake's picture on the left of each pair, go to the build folder.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import moderngl
import numpy as np

BENCH = Path(__file__).resolve().parent
sys.path[:0] = [str(BENCH.parent / "tests/support"), str(BENCH / "peers")]

from contact_sheets import Pair, write_sheets  # noqa: E402
from harness import BUILD, ROOT, Workspace  # noqa: E402
from moderngl_viewer import FPS, Viewer  # noqa: E402
from pictures import Picture  # noqa: E402

# Undefined values can hide in a smaller picture.
SIDE = 400
FRAME = 30
TOLERANCE = 2
TEST_CARD = ROOT / "data" / "test-card.png"


def draw(work: Workspace, shader: Path, cards: int) -> Picture | str:
    """The picture, or why there is none."""
    result = work.run("render", shader, "--size", f"{SIDE}x{SIDE}", "--time", FRAME / FPS, "--raw",
                      "-o", "-", *["-i", "glbake:test-card"] * cards, status=None)
    if result.status:
        return str(next(line for line in result.err.splitlines() if "error: " in line))
    return np.frombuffer(result.bytes, np.uint8).reshape(SIDE, SIDE, 4).astype(int)


def draw_with_cards(work: Workspace, shader: Path) -> tuple[Picture | str, int]:
    """With as few -i as it needs, and how many that is."""
    cards = 0
    while isinstance(picture := draw(work, shader, cards), str) and cards < 2:
        if 'nothing feeds the sampler2D "u_tex' not in picture:
            break
        cards += 1
    return picture, cards


def judge(work: Workspace, context: moderngl.Context, shader: Path,
          pairs: list[Pair]) -> tuple[list[str], str]:
    """The counts that the shader adds to, and a remark."""
    picture, cards = draw_with_cards(work, shader)
    if isinstance(picture, str):
        return ["refused"], picture.partition("error: ")[2][:110]
    counts = ["run with -i" if cards else "run alone"]
    repeats = all(np.array_equal(picture, draw(work, shader, cards)) for _ in range(2))
    counts.append("repeat" if repeats else "do not repeat")
    try:
        wanted = Viewer(context, shader, SIDE, [TEST_CARD] * cards).picture(FRAME)
    except moderngl.Error as error:
        pairs.append((shader.stem, picture, None))
        return [*counts, "moderngl refuses"], " ".join(str(error).split())[:140]
    pairs.append((shader.stem, picture, wanted))
    differing = int((np.abs(picture - wanted).max(axis=2) > TOLERANCE).sum())
    return [*counts, "differ" if differing else "agree"], f"{differing} pixels" * bool(differing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .frag files")
    folder = parser.parse_args().folder.resolve()
    work = Workspace(BUILD / "bench-hosts" / folder.name)
    work.folder.mkdir(parents=True, exist_ok=True)
    shaders = sorted(folder.rglob("*.frag"))
    totals: Counter[str] = Counter()
    pairs: list[Pair] = []
    for shader in shaders:
        context = moderngl.create_standalone_context(backend="egl")
        counts, remark = judge(work, context, shader, pairs)
        context.release()
        totals.update(counts)
        print(f"{shader.relative_to(folder)}: {', '.join(counts)}. {remark}", flush=True)
    write_sheets(pairs, work.folder)
    print(f"{len(shaders)} shaders:",
          ", ".join(f"{totals[name]} {name}" for name in sorted(totals)))


if __name__ == "__main__":
    main()
