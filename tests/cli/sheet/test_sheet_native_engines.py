"""The real Godot 3 and LÖVE draw a sheet's frames as `render` does. Spine reads libGDX's atlas."""

import base64
import json
import shutil
import subprocess

import numpy as np
import pytest

from harness import ROOT, assert_close, read_png
from needs import npm_packages, program, virtual_display
from sheet_support import Cel, burst, over, visible

BACKGROUND = "#2882dc"
PAGES = ["--pack", "--max-size=40"]
ODD_NAME = 'say "hi" \\ ]] --é爆発'


def under_x(work, engine, *arguments):
    process = subprocess.run(
        [*virtual_display(), "timeout", "120", program(engine), *arguments], cwd=work.folder,
        capture_output=True, text=True,
        env={"PATH": "/usr/bin:/bin", "HOME": work / ".home", "LANG": "C.UTF-8"})
    return process.stdout, process.stderr


def in_godot(work, tasks):
    """The editor imports the folder as it would a user's, and then the game is run."""
    shutil.copytree(ROOT / "tests/engines/godot3", work.folder, dirs_exist_ok=True)
    work.write("task.json", tasks)
    for options, result in (["--editor"], "imported"), ([], "results.json"):
        log = under_x(work, "godot3", "--audio-driver", "Dummy", "--path", ".", *options)
        assert (work / result).exists(), log
    return json.loads((work / "results.json").read_bytes())


def to_lua(value):
    if isinstance(value, dict):
        return "{%s}" % ", ".join(f"{key} = {to_lua(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "{%s}" % ", ".join(map(to_lua, value))
    if isinstance(value, str):
        return '"%s"' % "".join(f"\\{byte:03}" for byte in value.encode())
    return str(value)


def in_love(work, tasks):
    shutil.copytree(ROOT / "tests/engines/love", work.folder, dirs_exist_ok=True)
    work.write("task.lua", "return " + to_lua(tasks))
    out, err = under_x(work, "love", ".")
    assert out.startswith("["), out + err
    results = json.loads(out)
    for result in results:
        after_end = result["pictures"].pop()
        assert after_end == result["pictures"][0 if result["loop"] else -1]
    return results


@pytest.mark.parametrize("atlas, engine", [("godot3", in_godot), ("love", in_love)])
def test_the_engine_draws_every_frame(work, atlas, engine):
    def task(stem, *options, name="a", blend="straight", zoom=1, kind="png", **keys):
        """The pivot is the bottom left, so a frame lands right only if it is read."""
        work.run("sheet", work.write(f"{name}.json", burst(**keys)), "--pivot=0,1", "-o",
                 f"fx/{stem}.{kind}", f"--atlas={atlas}", *options)
        layers = [{"file": f"fx/{stem}", "name": name, "blend": blend}]
        if "--alpha=split" in options:
            layers.append({"file": f"fx/{stem}.add", "name": f"{name}.add", "blend": "add"})
        return {"layers": layers, "size": [61, 48], "origin": [0, 48], "zoom": zoom,
                "background": BACKGROUND}

    def straight(**keys):
        return over(np.array(work.frames(burst(**keys))), (40, 130, 220))

    plain = straight()
    lit = np.array(work.frames(burst(background=BACKGROUND)))[..., :3]
    art = {"finish": {"pixel_art": {}}}
    cases = [(task("grid", "--loop"), plain),
             (task("filled", "--pot", "--fill"), plain),
             (task("o 'é' ]] --", *PAGES, name=ODD_NAME), plain),
             (task("lit", *PAGES, "--alpha=premultiplied", blend="premultiplied"), lit),
             (task("split", "--pack", "--alpha=split"), lit),
             (task("art", "--pack", zoom=3, **art), straight(**art).repeat(3, 1).repeat(3, 2))]
    if atlas == "godot3":
        cases.append((task("webp", "--alpha=premultiplied", blend="premultiplied", kind="webp"),
                      lit))
    shutil.rmtree(work / "frames")
    results = engine(work, [task for task, _ in cases])
    for result, (_, frames) in zip(results, cases, strict=True):
        assert_close([read_png(base64.b64decode(text))[..., :3] for text in result["pictures"]],
                     frames, 2)
    assert [(result["fps"], result["loop"]) for result in results[:2]] == [(8, True), (8, False)]


@pytest.mark.parametrize("options, filter", [(["--filter=nearest"], "Nearest"),
                                             ([*PAGES, "--alpha=premultiplied"], "Linear")])
def test_spine_reads_the_libgdx_atlas(work, options, filter):
    work.run("sheet", work.write(f"{ODD_NAME}.json", burst()), "-o", "s.png", "--atlas=libgdx",
             *options)
    modules = npm_packages("spine", "@esotericsoftware/spine-core@4.3.13")
    regions = sorted(json.loads(subprocess.check_output(
        [program("node"), ROOT / "tests/engines/spine.mjs", modules, work / "s.atlas"])),
        key=lambda region: region["index"])
    is_premultiplied = "--alpha=premultiplied" in options
    frames = work.frames(burst(alpha="premultiplied" if is_premultiplied else "straight"))
    for number, (region, frame) in enumerate(zip(regions, frames, strict=True)):
        left, bottom = region["offset"]
        top = region["size"][1] - bottom - region["rect"][3]
        rebuilt = Cel(work / region["page"], region["rect"], (left, top), region["size"]).rebuild()
        assert np.array_equal(rebuilt if is_premultiplied else visible(rebuilt), frame)
        assert [region[key] for key in ("name", "index", "filters", "pma")] == [
            ODD_NAME, number, [filter] * 2, is_premultiplied]
