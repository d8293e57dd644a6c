"""Where a sheet's maps go under each option, what is refused, and the preview's use of them."""

import numpy as np
import pytest

from harness import assert_close, read_png
from maps_support import ALL, bake, between, read_clips
from particle_scene import curve, job, rightward, still, world_grid
from sheet_support import load, over
from test_sheet_preview import in_chromium, open_preview, picture

NAMES = ["normal", "motion", "emissive", "six-a", "six-b"]


def cloud(**keys):
    puffs = {"type": "particles", "shape": "puff", "count": 5, "size": 14, "speed": 20, "heat": 0.6,
             "lifetime": 9, "gravity": [0, 0, 0]}
    return job(puffs, side=48, fps=8, frames=5, **keys)


def test_the_files_and_their_names_in_each_atlas(work):
    work.write("job.json", cloud(sheet={"maps": ALL.split(",")}))
    result = work.run("sheet", "job.json", "-o", "out/a.b.png", "--alpha=split", "--atlas=json",
                      "--atlas=phaser", "--atlas=aseprite", "--atlas=godot")
    files = {name: f"a.b.{name}.png" for name in NAMES}
    assert {path.name for path in (work / "out").glob("*.png")} == {
        "a.b.png", "a.b.add.png", *files.values()}
    for ending in ["json", "add.json", "aseprite.json", "phaser.json"]:
        data = load(work / f"out/a.b.{ending}")
        assert data.get("textures", [data["meta"]])[0]["maps"] == files
        assert f"motionScale: {data['meta']['motionScale']}\n" in result.out
    assert load(work / "out/a.b.phaser.json")["textures"][0]["normalMap"] == files["normal"]
    assert "fix_alpha_border=false" in (work / "out/a.b.six-b.png.import").read_text()


@pytest.mark.parametrize("arguments", [
    ["--pack"], ["--pack", "--max-size=50"], ["--max-size=100", "--padding=3", "--extrude=2"],
    ["--pot", "--fill"], ["--columns=4", "--loop"], ["--pack", "--alpha=premultiplied"],
    ["--alpha=split"], ["-o", "out/s.webp"], ["--pack", "-j1", "--compression=small"],
], ids=" ".join)
def test_maps_follow_the_colours_layout(work, arguments):
    plain = bake(work, cloud(), "--variants=2")
    assert (plain[3].levels["normal"] != plain[8].levels["normal"]).any()
    for frame, expected in zip(bake(work, cloud(), "--variants=2", *arguments), plain, strict=True):
        shows = expected.levels["six-a"][..., 3] > 1
        assert shows.any() and frame.is_kept[shows].all()
        for name in NAMES:
            assert (frame.levels[name][shows] == expected.levels[name][shows]).all()


def test_padding_and_empty_cells_hold_data_too(work):
    tilted = still(size=200, facing="direction", direction=[3, 0, 4])
    bake(work, job(tilted, side=8, frames=3), "--padding=4", "--extrude=1", "--alpha=premultiplied")
    normal, motion = (read_png(work / f"out/s.{name}.png") for name in ("normal", "motion"))
    assert_close(normal[:12], [204, 127.5, 229.5, 255])
    assert (normal[-1, -1] == [128, 128, 255, 255]).all() and (motion == [128, 128, 0, 255]).all()


def test_frames_share_a_tile_only_if_their_maps_are_equal_too(work):
    square = still(size=6, position=curve(0, [0, 0, 0], 2, [8, 0, 0], 4, [8, 8, 0]))
    frames = bake(work, job(square, fps=1, frames=5), "--pack")
    assert len({str(entry["frame"]) for entry in load(work / "out/s.json")["frames"].values()}) == 3
    assert_close([frame.motion[0, 0] for frame in frames],
                 [[4, 0], [4, 0], [0, 4], [0, 4], [0, 0]], 0.02)


def test_one_scale_serves_every_job_and_page(work):
    for speed in (3, 20):
        work.write(f"v{speed}.json", job(rightward(speed, size=6), fps=1, frames=2))
    work.run("sheet", "v3.json", "v20.json", "-o", "s.png", "--maps=motion", "--max-size=64")
    assert (work / "s.motion-3.png").exists()
    for name, frames in read_clips(work / "s.json").items():
        assert frames[1].meta["motionScale"] == 20
        assert_close(frames[1].motion, [int(name[1:]), 0], 0.1)


FRAGMENT = "void main() { gl_FragColor = vec4(1); }"


@pytest.mark.parametrize("layer, words", [
    ({"type": "shader", "fragment": "a.frag"}, "layers.1: this layer cannot give maps"),
    ({"type": "sprite", "image": "a.png", "name": "logo"}, 'the layer "logo" cannot give maps'),
    ({"type": "icosphere", "fragment": "a.frag"}, "only the built-in shaders"),
    (still(blend_mode="multiply"), '"blend_mode"'),
    ({"type": "group", "layers": [{"type": "shader", "fragment": "a.frag"}]},
     "layers.1.layers.0"),
])
def test_a_layer_that_cannot_give_maps_is_named(work, layer, words):
    work.write("a.frag", FRAGMENT)
    work.write("a.png", np.zeros((2, 2, 3)))
    work.write("job.json", job(still(), layer))
    assert words in work.run("sheet", "job.json", "--maps=normal", "-o", "out/s.png", status=2).err
    assert not (work / "out").exists()
    bake(work, "job.json", "--set", "layers.1.visible=false")


def test_a_job_that_shows_nothing_has_neutral_maps(work):
    hidden = {"type": "shader", "fragment": work.write("a.frag", FRAGMENT), "visible": False}
    frame, = bake(work, job(hidden), "--pack")
    assert (frame.levels["normal"] == [128, 128, 255, 255]).all()
    assert not frame.levels["six-a"].any() and frame.meta["motionScale"] == 1


@pytest.mark.parametrize("arguments, words", [
    (["frames"], "a folder of frames cannot give maps"),
    (["job.json", "--set=alpha=stored"], '"stored"'),
    (["job.json", "--maps=normal,motoin"], '"motion"'),
    (["job.json", "--contact=out/s.normal.png"], "this is a page of the sheet"),
    (["job.json", "--size=4096x4096", "--frames=8", "--max-size=4096"], "pages and maps pass"),
])
def test_what_else_is_refused(work, arguments, words):
    work.write("frames/0.png", np.zeros((2, 2, 3)))
    work.write("job.json", job(still()))
    assert words in work.run("sheet", f"--maps={ALL}", *arguments, "-o", "out/s.png", status=2).err
    assert not (work / "out").exists()


def test_a_map_spares_an_input_and_one_left_behind_is_pointed_out(work):
    work.write("s.normal.png", np.full((2, 2, 3), 9))
    work.write("job.json", job(still(size=9, texture="s.normal.png")))
    assert "made from this file" in work.run("sheet", "job.json", "-o", "s.png", "--maps=normal",
                                             status=2).err
    bake(work, cloud())
    messages = work.run("sheet", "job.json", "-o", "out/s.png", "--maps=six-way,normal").err
    assert "s.motion.png" in messages and "s.normal.png" not in messages


def choose(browser, **values):
    for name, value in values.items():
        browser.evaluate(f"(field => {{ field.value = '{value}'; field.oninput?.(); }})"
                         f"(document.getElementById('{name}'))")
    browser.evaluate(
        "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


@in_chromium
@pytest.mark.parametrize("lighting, albedo, gain", [("normal", 0.5, 1), ("six-a", 1, 0.85)])
def test_the_preview_moves_a_light_round_the_effect(work, browser, lighting, albedo, gain):
    disc = still(shape="disc", size=40, softness=0, color=[0.5, 0.5, 0.5])
    bake(work, job(disc), "--pack", "--alpha=split", "--preview=p.html")
    open_preview(browser, work / "p.html")
    choose(browser, lighting=lighting)
    browser.wait("document.getElementById('around').value > 70")
    x, y = world_grid()
    inside = np.hypot(x, y) < 17
    front = np.sqrt((400 - x * x - y * y).clip(0))
    for around, rise, facing in [(90, 0, x), (-90, 0, -x), (0, 90, y), (0, -90, -y), (0, 0, front),
                                 (180, 0, -front)]:
        choose(browser, around=around, rise=rise)
        expected = albedo * (0.15 + gain * (facing / 20).clip(0)) * 255
        assert_close(picture(browser)[inside, 0], expected[inside], 4)


@in_chromium
def test_the_preview_slows_down_with_motion_vectors(work, browser):
    frames = bake(work, {**cloud(), "fps": 2, "frames": 2}, "--pack", "--max-size=48", "--loop",
                  "--preview=p.html")
    open_preview(browser, work / "p.html")
    choose(browser, speed=0.1)
    browser.click_button("Grey")
    browser.evaluate("""new Promise(done => (function look() {
        if (!/frame 0\\.[3-6]/.test(document.body.innerText)) return requestAnimationFrame(look);
        done(document.getElementById('play').click()); })())""")
    blend = float(browser.texts("#clips span")[1].split()[-1]) + 0.005
    light = between(*frames, blend)
    assert_close(picture(browser), light[..., :3] + 128 * (1 - light[..., 3:] / 255), 10)
    first, second = (over(frame.color, 128) for frame in frames)
    assert abs(picture(browser) - first * (1 - blend) - second * blend).max() > 40
    choose(browser, between="fade")
    assert_close(picture(browser), first * (1 - blend) + second * blend, 3)
    choose(browser, between="step")
    assert_close(picture(browser), first, 2)
