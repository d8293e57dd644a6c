"""The real PixiJS, Phaser and Chromium draw a sheet's frames as `render` does."""

import base64

import numpy as np
import pytest

from harness import assert_close, read_png
from sheet_support import burst, over

BACKGROUND = (40, 130, 220)
STAGE = {"size": [61, 48], "origin": [0, 48], "background": "#2882dc"}
PAGES = ["--pack", "--max-size=40"]


def in_browser(work, script, **task):
    return work.in_browser(script, **{**STAGE, **task})


def decode(pictures):
    return np.array([read_png(base64.b64decode(text.rpartition(",")[2]))[..., :3]
                     for text in pictures])


def bake(work, name, *options, **keys):
    """Makes NAME.png. The pivot is the bottom left, so a frame lands right only if it is read."""
    work.write(f"jobs/{name}.json", burst(**keys))
    work.run("sheet", f"jobs/{name}.json", "--pivot=0,1", *options)
    assert (work / f"{name}-1.png").exists() == any("--max-size" in option for option in options)


def straight_frames(work, *options, background=BACKGROUND):
    return over(np.array(work.frames(burst(), *options)), background)


def frames_on(work, background):
    return np.array(work.frames(burst(background=background)))[..., :3]


def test_pixi(work):
    for name, *options in (["grid"], ["packed", "--pack", "-o", "packed.webp"],
                           ["pages", *PAGES], ["lit", *PAGES, "--alpha=premultiplied"],
                           ["split", *PAGES, "--alpha=split"]):
        bake(work, name, *options)

    def layer(name, **keys):
        return {"file": f"{name}.json", "name": name, **keys}

    results = in_browser(work, "pixi", sheets=[
        [layer("grid")], [layer("packed")], [layer("pages")],
        [layer("lit", textureOptions={"alphaMode": "premultiplied-alpha"})],
        [layer("split"), layer("split.add", blendMode="add")]])
    expected = [straight_frames(work)] * 3 + [frames_on(work, STAGE["background"])] * 2
    for pictures, frames in zip(results, expected, strict=True):
        assert_close(decode(pictures), frames, 2)


def test_pixi_draws_a_scaled_sheet_at_the_jobs_size(work):
    bake(work, "a", "--pack", "--scale=2")
    pictures, = in_browser(work, "pixi", sheets=[[{"file": "a.json", "name": "a"}]], scale=2)
    assert_close(decode(pictures), straight_frames(work, "--scale=2"), 2)


def test_phaser(work):
    sheets = {"json": ["--pack"], "aseprite": ["--pack"], "phaser": [*PAGES, "--loop"]}
    for kind, options in sheets.items():
        bake(work, kind, f"--atlas={kind}", *options)
    results = in_browser(work, "phaser",
                         sheets=[{"format": kind, "key": kind, "name": kind} for kind in sheets])
    expected = straight_frames(work)
    for result, repeat in zip(results, (0, 0, -1), strict=True):
        assert_close(decode(result["pictures"]), expected, 2)
        assert (result["duration"], result["repeat"]) == (pytest.approx(750), repeat)


@pytest.mark.parametrize("scale, loops", [(1, False), (2, True)])
def test_css(work, scale, loops):
    name = '1st"<é>'
    bake(work, name, "--pack", f"--max-size={40 * scale}", "--atlas=css", f"--scale={scale}",
         sheet={"loop": loops})
    shot = in_browser(work, "css", file=f"{name}.css", name=name, count=6, fps=8, scale=scale,
                      pages=[path.name for path in work.folder.glob("*.png")])
    frames = list(straight_frames(work, f"--scale={scale}"))
    assert_close(decode([shot])[0], np.vstack(frames * 2 + [frames[0 if loops else -1]]), 2)
