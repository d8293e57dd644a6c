"""Every atlas format, parsed back, gives the frames that `render` does."""

import os

import numpy as np
import pytest

from harness import read_png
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
                      *atlas_options([*READERS, "godot3", "love"]))
    assert "pma: true" in (work / "s.atlas").read_text()
    assert "<key>premultiplyAlpha</key><true/>" in (work / "s.plist").read_text()
    assert "s.css: warning: browsers take every picture as straight" in result.err
    assert [line.partition(":")[0] for line in result.err.splitlines() if "dark" in line] == [
        "s.phaser.json", "s.aseprite.json", "s.plist", "s.css"]


@pytest.mark.parametrize("options", [[], ["--pack", "--max-size=40", "--alpha=split"]])
def test_webp_pages_hold_the_same_pixels_as_png(work, options):
    work.write("a.json", burst())
    for kind in "png", "webp":
        work.run("sheet", "a.json", "-o", f"{kind}/s.{kind}", *options)
    for page in (work / "png").glob("*.png"):
        webp = work / f"webp/{page.stem}.webp"
        assert webp.read_bytes()[8:12] == b"WEBP" and np.array_equal(read_png(webp), read_png(page))
    assert (work / "webp/s.json").read_text() == (
        work / "png/s.json").read_text().replace(".png", ".webp")


@pytest.mark.parametrize("options, status, words", [
    (["--atlas=love"], 2, "LÖVE cannot load WebP"),
    (["--atlas=libgdx"], 0, "warning: libGDX cannot load WebP"),
    (["--size=16384x1"], 2, "WebP holds at most 16383 pixels a side"),
])
def test_webp_is_reported_where_it_cannot_be_loaded(work, options, status, words):
    work.write("a.json", burst(frames=1))
    assert words in work.run("sheet", "a.json", "-o", "out/s.webp", *options, status=status).err
    assert (work / "out").exists() == (status == 0)


NEAREST = {"s.json": '"nearest"', "s.phaser.json": '"nearest"', "s.aseprite.json": '"nearest"',
           "s.atlas": "filter: Nearest,Nearest", "s.css": "image-rendering: pixelated",
           "s.tres": "texture_filter = 1", "s.godot3.tres": "flags = 0",
           "s.png.import": "flags/filter=false", "s.lua": 'filter = "nearest"'}


@pytest.mark.parametrize("arguments, is_nearest, warns", [
    (["art.json"], True, False),
    (["art.json", "--filter=linear"], False, False),
    (["smooth.json"], False, False),
    (["smooth.json", "art.json", "--filter=nearest"], True, False),
    (["smooth.json", "art.json"], False, True),
])
def test_pixel_art_asks_for_nearest_filtering(work, arguments, is_nearest, warns):
    work.write("art.json", burst(finish={"pixel_art": {}}))
    work.write("smooth.json", burst())
    result = work.run("sheet", *arguments, "-o", "s.png",
                      *atlas_options([*READERS, "godot3", "love"]))
    assert ('the pixel art "art" shares a sheet' in result.err) == warns
    for name, words in NEAREST.items():
        assert (words in (work / name).read_text()) == is_nearest, name
    name = arguments[0].removesuffix(".json")
    frames = READERS["godot"](work / "s")[name].rebuild()
    assert np.array_equal([visible(frame) for frame in frames], work.frames(arguments[0]))


def test_godots_own_settings_and_uids_are_kept(work):
    def bake(*options):
        return work.run("sheet", "a.json", "-o", "s.png", "--atlas=godot", *options).err

    work.write("a.json", burst(frames=1))
    bake()
    assert {"process/fix_alpha_border=false", "detect_3d/compress_to=0", "compress/mode=0"} <= set(
        (work / "s.png.import").read_text().partition("[params]")[2].split())
    assert bake("--alpha=premultiplied") == ""
    own = b'[remap]\r\nuid="uid://b1"\r\n[params]\r\nprocess/fix_alpha_border=true\r\n'
    work.write("s.png.import", own)
    work.write("s.tres", (work / "s.tres").read_text().replace("=3]", '=3 uid="uid://c2x"]', 1))
    assert bake() == ""
    assert "s.png.import: warning: with process/fix_alpha_border" in bake("--alpha=premultiplied")
    assert (work / "s.png.import").read_bytes() == own
    assert (work / "s.tres").read_text().partition("\n")[0].endswith(' uid="uid://c2x"]')


ENDINGS = {"json": ".json", "phaser": ".phaser.json", "aseprite": ".aseprite.json",
           "godot": ".tres", "godot3": ".godot3.tres", "cocos": ".plist", "libgdx": ".atlas",
           "css": ".css", "love": ".lua"}


@pytest.mark.parametrize("kind", ENDINGS)
def test_an_atlas_replaces_only_an_atlas(work, kind):
    def bake(contents, status):
        work.write(path.name, contents)
        work.run("sheet", "f", "-o", "s.png", "--atlas", kind, status=status)
        assert path.read_bytes() == (contents if status else atlas)

    path = work / f"s{ENDINGS[kind]}"
    work.write("f/0.png", np.full((2, 2, 3), 9))
    work.run("sheet", "f", "-o", "s.png", "--atlas", kind)
    atlas = path.read_bytes()
    for same_kind in b"", b"\xef\xbb\xbf" + atlas.replace(b"\n", b"\r\n"), atlas + b" " * 2 ** 25:
        bake(same_kind, 0)
    for other in b"x" * 2 ** 25, b"\0" + atlas, b'{"level": 1,\n"art":\n' + atlas + b"}":
        bake(other, 2)


@pytest.mark.parametrize("kind, contents, status", [
    ("json", '{"frames": 2, "description": "", "layers": [{"name": "meta"}]}', 2),
    ("json", '{"frames": [{"filename": "a", "frame": {"x":0,"y":0,"w":1,"h":1}}], "meta": {}}', 0),
    ("godot", '[gd_resource type="SpriteFrames"]\n[ext_resource type="Texture2D" path="a.png"]', 2),
    ("cocos", "<plist><dict><key>animations</key><dict><key>frames</key>", 2),
    ("libgdx", "\na.png\nsize: 2, 2\nformat: RGBA8888\nfilter: Nearest, Nearest\n", 0),
])
def test_other_tools_files_are_told_apart(work, kind, contents, status):
    work.write("f/0.png", np.full((2, 2, 3), 9))
    work.write(f"s{ENDINGS[kind]}", contents)
    work.run("sheet", "f", "-o", "s.png", "--atlas", kind, status=status)
