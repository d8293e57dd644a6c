"""Every atlas format, parsed back, gives the frames that `render` does."""

import os

import numpy as np
import pytest

from sheet_support import READERS, burst, visible

LAYOUTS = {"grid": [], "packed": ["--pack"], "pages": ["--pack", "--max-size", 48],
           "grid pages": ["--max-size", 140, "--padding", 3, "--extrude", 2, "--pot"]}


def atlas_options(formats):
    return [f"--atlas={name}" for name in formats]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_format_rebuilds_every_frame(work, layout):
    work.write("a.json", burst(sheet={"loop": True, "pivot": [0.25, 1]}))
    work.write("b.json", burst(size=[40, 53], frames=4, fps=25, seed=7))
    formats = [name for name in READERS if name != "aseprite" or "pages" not in layout]
    work.run("sheet", "a.json", "b.json", "-o", "out/s.png", *LAYOUTS[layout],
             *atlas_options(formats))
    assert (work / "out/s-1.png").exists() == ("pages" in layout)
    expected = {"a": (work.frames("a.json"), 8, True, (0.25, 1)),
                "b": (work.frames("b.json"), 25, False, (0.5, 0.5))}
    assert not expected["a"][0][0].any() and expected["a"][0][1].any()
    for kind in formats:
        clips = READERS[kind](work / "out/s")
        assert list(clips) == ["a", "b"]
        for name, (frames, fps, loop, pivot) in expected.items():
            clip = clips[name]
            assert np.array_equal([visible(frame) for frame in clip.rebuild()], frames), kind
            if kind not in ("cocos", "libgdx"):
                assert (clip.fps, clip.loop) == (pytest.approx(fps), loop), kind
            if kind != "libgdx":
                assert {cel.pivot for cel in clip.cels} == {pivot}, kind


def test_names_stay_text(work):
    names = ['say "hi" \\', "<b>&amp;]]>'", "two  words", "爆発 é", "1st", "-", "%s%n{};#?", "a:b"]
    for name in names:
        work.write(f"jobs/{name}.json", burst(frames=2))
    for formats, chosen, stem in (([*READERS], names[:-1], 'o "<&>\\ #é'),
                                  ([kind for kind in READERS if kind != "libgdx"], names, "x:y")):
        work.run("sheet", *(f"jobs/{name}.json" for name in chosen), "-o", f"{stem}.png",
                 *atlas_options(formats))
        for kind in formats:
            clips = READERS[kind](work / stem)
            assert sorted(clips) == sorted(chosen), kind
            assert all(clip.rebuild()[1].any() for clip in clips.values())


@pytest.mark.parametrize("name, output, kind, reason", [
    ("a:b", "s", "libgdx", "has a colon"),
    ("a", "s:t", "libgdx", "has a colon"),
    (" a", "s", "libgdx", "starts or ends with a space"),
    ("a\nb", "s", "cocos", "control character"),
    (os.fsdecode(b"caf\xe9"), "s", "json", "not UTF-8"),
])
def test_a_name_that_a_format_cannot_hold_is_refused(work, name, output, kind, reason):
    work.write(f"{name}.json", burst())
    assert reason in work.run("sheet", f"{name}.json", "-o", f"out/{output}.png", "--atlas", kind,
                              status=2).err
    assert not (work / "out").exists()


@pytest.mark.parametrize("layout", ["pages", "grid pages"])
def test_aseprite_refuses_several_pages(work, layout):
    work.write("a.json", burst())
    assert "has one picture" in work.run("sheet", "a.json", "-o", "out/s.png", "--atlas=aseprite",
                                         *LAYOUTS[layout], "--variants=2", status=2).err
    assert not (work / "out").exists()


def test_premultiplied_pages_are_marked(work):
    work.write("a.json", burst())
    result = work.run("sheet", "a.json", "-o", "s.png", "--alpha=premultiplied",
                      *atlas_options(["cocos", "libgdx", "css"]))
    assert "pma: true" in (work / "s.atlas").read_text()
    assert "<key>premultiplyAlpha</key><true/>" in (work / "s.plist").read_text()
    assert "s.css: warning: browsers take every PNG as straight" in result.err
