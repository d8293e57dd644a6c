"""`glbake sheet`: layout, alpha, sources, settings and refusals."""

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, assert_close, read_png
from sheet_support import burst, load, read_json, visible

TEMPLATES = ["explosion", "fireworks", "smoke", "fire", "impact", "pixel-explosion"]
NO_DRIVER = {"GLBAKE_BACKEND": "egl", "__EGL_VENDOR_LIBRARY_FILENAMES": "absent.json"}


def bake(work, *arguments, job=None, **options):
    """The clips of a sheet of a.json, or of the operands if a job is not given."""
    operands = [work.write("a.json", job)] if job else []
    work.run("sheet", *operands, "-o", "out/s.png", *arguments, **options)
    return read_json(work / "out/s")


def write_frames(work, folder, frames):
    for number, frame in enumerate(frames):
        work.write(f"{folder}/{number}.png", np.asarray(frame))
    return folder


def dot(x, y, color=(200, 100, 50, 255), size=(12, 10)):
    frame = np.zeros((size[1], size[0], 4), int)
    frame[y, x] = color
    return frame


def test_the_default_is_a_plain_grid(work):
    clips = bake(work, job=burst(frames=5))
    frames = work.frames("a.json") + [np.zeros((48, 61, 4), int)]
    grid = np.vstack([np.hstack(frames[i:i + 2]) for i in (0, 2, 4)])
    assert np.array_equal(visible(read_png(work / "out/s.png")), grid)
    assert sorted(path.name for path in (work / "out").iterdir()) == ["s.json", "s.png"]
    assert clips["a"].loop is False and clips["a"].cels[0].pivot == (0.5, 0.5)


@pytest.mark.parametrize("count, size, options, pages", [
    (1, (8, 8), [], [(8, 8)]),
    (2, (8, 8), [], [(16, 8)]),
    (10, (8, 8), [], [(32, 24)]),
    (16, (8, 8), [], [(32, 32)]),
    (8, (16, 8), [], [(32, 32)]),
    (7, (8, 8), ["--columns=5"], [(40, 16)]),
    (3, (8, 8), ["--columns=5"], [(40, 8)]),
    (9, (7, 7), ["--pot"], [(32, 32)]),
    (4, (8, 8), ["--padding=3", "--extrude=1"], [(23, 23)]),
    (5, (8, 8), ["--max-size=20"], [(16, 16), (8, 8)]),
    (5, (8, 8), ["--max-size=31", "--pot"], [(16, 16), (8, 8)]),
])
def test_grid_sizes(work, count, size, options, pages):
    clips = bake(work, write_frames(work, "f", [dot(2, 2, size=size)] * count), *options)
    paths = sorted({cel.page for cel in clips["f"].cels})
    assert [read_png(path).shape[1::-1] for path in paths] == pages
    assert [path.name for path in paths] == (["s.png"] if len(pages) == 1 else
                                             ["s-0.png", "s-1.png"])


@pytest.mark.parametrize("count, options, printed", [
    (5, [], "24 x 30, 83% full (2 columns, 3 rows, cells of 12 x 10)"),
    (4, ["--padding=3", "--extrude=1"],
     "31 x 27, 100% full (2 columns, 2 rows, cells of 12 x 10, margin 1, spacing 5)"),
    (9, ["--pot"], "64 x 32, 52% full (3 columns, 3 rows, cells of 12 x 10)"),
    (24, ["--pot", "--fill"], "128 x 64, 35% full (8 columns, 4 rows, cells of 16 x 16)"),
    (3, ["--pot", "--fill", "--columns=1"],
     "16 x 64, 35% full (1 column, 4 rows, cells of 16 x 16)"),
    (4, ["--fill", "--padding=2", "--extrude=1"],
     "32 x 28, 100% full (2 columns, 2 rows, cells of 16 x 14)"),
])
def test_a_grid_can_be_sliced_by_its_numbers_alone(work, count, options, printed):
    frames = [dot(1 + number % 10, 1 + number // 10) for number in range(count)]
    assert work.run("sheet", write_frames(work, "f", frames), "-o", "s.png",
                    *options).out == f"s.png: {printed}\n"
    page, grid = visible(read_png(work / "s.png")), load(work / "s.json")["meta"]["grid"]
    width, height = grid["cell"]["w"], grid["cell"]["h"]
    for number, frame in enumerate(frames):
        y, x = grid["margin"] + np.multiply(divmod(number, grid["columns"]),
                                            np.add((height, width), grid["spacing"]))
        assert np.array_equal(page[y:y + height, x:x + width], np.pad(
            frame, [((height - 10) // 2,), ((width - 12) // 2,), (0,)]))
    if "--fill" in options:
        assert page.shape[:2] == (grid["rows"] * height, grid["columns"] * width)


def test_cells_fill_every_page(work):
    bake(work, write_frames(work, "f", [dot(2, 2)] * 19), "--pot", "--fill", "--max-size=100")
    assert [(meta["size"]["w"], meta["size"]["h"], meta["grid"]["columns"], meta["grid"]["rows"])
            for meta in (load(work / f"out/{name}.json")["meta"] for name in ("s", "s-1"))] == [
                (64, 64, 4, 4), (64, 16, 4, 1)]


def test_packing_trims_and_stores_equal_frames_once(work):
    frames = [dot(2, 3), dot(7, 5), dot(2, 3, (9, 9, 9, 1)), dot(4, 4, (9, 9, 9, 0)), dot(0, 0, 0)]
    cels = bake(work, write_frames(work, "f", frames), "--pack")["f"].cels
    assert [cel.offset for cel in cels] == [(2, 3), (7, 5), (2, 3), (0, 0), (0, 0)]
    assert {cel.rect[2:] for cel in cels} == {(1, 1)}
    assert cels[0].rect == cels[1].rect and cels[3].rect == cels[4].rect
    assert len({cel.rect for cel in cels}) == 3


@pytest.mark.parametrize("options, extrude, padding", [
    ([], 1, 2), (["--extrude=3", "--padding=0"], 3, 0), (["--extrude=0", "--padding=5"], 0, 5)])
def test_edges_are_extruded_and_kept_apart(work, options, extrude, padding):
    random = np.random.default_rng(1)
    frames = [np.pad(random.integers(1, 256, (h, w, 4)), ((1, 19 - h), (2, 18 - w), (0, 0)))
              for w, h in random.integers(1, 18, (15, 2))]
    cels = bake(work, write_frames(work, "f", frames), "--pack", *options)["f"].cels
    page = read_png(work / "out/s.png")
    expected = np.zeros_like(page)
    claims = np.zeros(np.add(page.shape[:2], padding), int)
    for frame, cel in zip(frames, cels):
        x, y, w, h = np.add(cel.rect, (-extrude, -extrude, 2 * extrude, 2 * extrude))
        expected[y:y + h, x:x + w] = np.pad(frame[1:1 + cel.rect[3], 2:2 + cel.rect[2]],
                                            ((extrude,) * 2, (extrude,) * 2, (0, 0)), "edge")
        claims[y:y + h + padding, x:x + w + padding] += 1
        if padding and x:
            assert np.array_equal(page[y:y + h, x - 1, :3], page[y:y + h, x, :3])
    assert np.array_equal(visible(page), expected)
    assert claims.max() == 1 and claims[-1].any() and claims[:, -1].any()


def test_colour_under_zero_alpha_is_that_of_the_nearest_pixel(work):
    colors = {(5, 6): (250, 10, 0), (20, 9): (0, 90, 255), (12, 30): (1, 2, 3)}
    frame = sum(dot(*at, (*color, 7), (64, 40)) for at, color in colors.items())
    frame[39, 63] = (77, 77, 77, 0)
    bled = bake(work, write_frames(work, "f", [frame]))["f"].rebuild()[0]
    assert np.array_equal(bled[..., 3], frame[..., 3])
    for y, x in np.ndindex(40, 64):
        distances = {color: abs(x - at[0]) + abs(y - at[1]) for at, color in colors.items()}
        least = min(distances.values())
        nearest = [color for color in distances if distances[color] == least]
        assert tuple(bled[y, x, :3]) in (nearest if least <= 16 else [(0, 0, 0)])


def test_premultiplied_trimming_keeps_added_light(work):
    frames = bake(work, "--pack", "--alpha=premultiplied", job=burst())["a"].rebuild()
    assert np.array_equal(frames, work.frames("a.json", "--alpha=premultiplied"))
    assert (frames[-1][..., 0] * (frames[-1][..., 3] == 0)).any()
    assert np.array_equal(bake(work, job=burst(alpha="premultiplied"))["a"].rebuild(), frames)


@pytest.mark.parametrize("job, options", [
    ("a.json", ["--frames=6"]),
    (ROOT / "jobs/explosion.json", ["--time=0.1,0.3,0.7,1.2", "--scale=0.5"])])
def test_split_equals_the_job_on_any_background(work, job, options):
    work.write("a.json", burst())
    (name, cover), = bake(work, job, *options, "--pack", "--alpha=split", "--max-size=128").items()
    light = read_json(work / "out/s.add")[f"{name}.add"]
    assert not np.asarray(cover.rebuild())[..., :3].any()
    assert read_png(light.cels[0].page)[..., 3].min() == 255
    for background in ((0, 0, 0), (255, 255, 255), (40, 130, 220)):
        drawn = work.frames(str(job), *options, "--set", "background=#%02x%02x%02x" % background)
        blended = (np.multiply(background, 1 - np.asarray(cover.rebuild())[..., 3:] / 255) +
                   np.asarray(light.rebuild())[..., :3])
        assert_close(blended.clip(0, 255), np.asarray(drawn)[..., :3], 2)


@pytest.mark.parametrize("layer, keys, options, color, hidden", [
    ({}, {}, [], (102, 51, 0, 128), (102, 51, 0, 0)),
    ({"premultiplied": True}, {}, [], (204, 102, 0, 128), None),
    ({}, {}, ["--alpha=premultiplied"], (51, 26, 0, 128), (0, 0, 0, 0)),
    ({}, {"alpha": "stored"}, [], (102, 51, 0, 128), (0, 0, 255, 0)),
])
def test_a_lone_shader_takes_the_sheets_alpha(work, layer, keys, options, color, hidden):
    work.write("a.frag", "void main() { gl_FragColor = gl_FragCoord.x < 1.0 ? "
                         "vec4(0.4, 0.2, 0, 0.5) : vec4(0, 0, 1, 0); }")
    job = {"size": [2, 1], "layers": [{"type": "shader", "fragment": "a.frag", **layer}], **keys}
    frame, = bake(work, *options, job=job)["a"].rebuild()
    assert_close(frame[0, 0], color)
    assert_close(frame[0, 1], hidden or (0, 0, 255, 255))


def test_cases_and_variants(work):
    job = burst(seed=4, frames=2, cases={"few": {"layers.0.count": 3}, "many": {"seed": 9}})
    clips = bake(work, "--variants=2", job=job)
    assert list(clips) == ["a@few-4", "a@few-5", "a@many-9", "a@many-10"]
    for name, clip in clips.items():
        case, seed = name[2:].split("-")
        assert np.array_equal([visible(frame) for frame in clip.rebuild()],
                              work.frames("a.json", "--case", case, "--seed", seed))
    assert list(bake(work, "--case=few", job=job)) == ["a@few"]
    assert "no case matches" in work.run("sheet", "a.json", "--case=x", status=2).err


def test_scale(work):
    frames = bake(work, "--scale=2", "--pack", job=burst())["a"].rebuild()
    assert np.array_equal([visible(frame) for frame in frames], work.frames("a.json", "--scale=2"))
    assert load(work / "out/s.json")["meta"]["scale"] == 2


def test_folders_are_read_in_counting_order_with_no_driver(work):
    frames = [dot(x, 4) for x in range(11)]
    work.write("f/notes.txt", "not a frame")
    clip = bake(work, write_frames(work, "f", frames) + "/", "--fps=12", "--loop",
                env=NO_DRIVER)["f"]
    assert np.array_equal([visible(frame) for frame in clip.rebuild()], frames)
    assert (clip.fps, clip.loop) == (12, True)


def test_a_folders_frames_are_converted(work):
    write_frames(work, "f", [dot(1, 1, (200, 100, 50, 51))])
    Image.fromarray(np.full((10, 12), 100 * 257, np.uint16)).save(work / "f/1.png")
    frames = bake(work, "f", "--alpha=premultiplied")["f"].rebuild()
    assert_close(frames[0], dot(1, 1, (40, 20, 10, 51)), 0)
    assert_close(frames[1], (100, 100, 100, 255), 0)


def test_options_override_the_jobs_settings(work):
    job = burst(sheet={"pack": True, "loop": True, "atlas": ["json", "css"], "pivot": [0, 1]})
    clip = bake(work, job=job)["a"]
    assert (clip.loop, clip.cels[0].rect[2:], clip.cels[0].pivot) == (True, (1, 1), (0, 1))
    (work / "out/s.css").unlink()
    clip = bake(work, "--grid", "--no-loop", "--atlas=json", "--pivot=0.25,-1", job=job)["a"]
    assert (clip.loop, clip.cels[0].rect[2:], clip.cels[0].pivot) == (False, (61, 48), (0.25, -1))
    assert not (work / "out/s.css").exists()


def test_the_first_job_to_give_a_shared_setting_wins(work):
    work.write("a.json", burst())
    work.write("b.json", burst(sheet={"columns": 9}))
    work.write("c.json", burst(sheet={"columns": 2}))
    result = work.run("sheet", "a.json", "b.json", "c.json", "-o", "s.png")
    assert result.out == "s.png: 549 x 96, 100% full (9 columns, 2 rows, cells of 61 x 48)\n"
    assert result.err.startswith("c.json:") and "sheet.columns: ignored" in result.err


def test_touching_the_edge_gets_a_warning(work):
    write_frames(work, "cut", [dot(5, 5), dot(11, 5), dot(4, 0)])
    write_frames(work, "inside", [dot(1, 1), dot(0, 0, (255, 255, 255, 3))])
    write_frames(work, "backdrop", [np.full((10, 12, 4), 255)])
    assert work.run("sheet", "cut", "inside", "backdrop", "-o", "s.png").err == (
        'cut: warning: "cut" touches the frame\'s edge (top, right) in 2 of 3 frames, first in '
        'frame 1, and may look cut off\n')


def test_pages_left_from_an_earlier_run_get_a_warning(work):
    def run(count):
        folder = write_frames(work, f"f{count}", [dot(3, 3)] * count)
        return work.run("sheet", folder, "-o", "s.png", "--max-size=12", "--atlas=css").err

    assert run(4) == ""
    assert run(2).startswith("s-2.png: warning: 2 pages left from an earlier run")
    assert run(1).startswith("s-0.png: warning: 4 pages left")
    assert run(4).startswith("s.png: warning: 1 page left")


def test_the_files_do_not_depend_on_threads(work):
    def files(threads):
        bake(work, "--pack", "--variants=3", "--max-size=64", "-j", threads, job=burst())
        return {path.name: path.read_bytes() for path in (work / "out").iterdir()}

    assert files(1) == files(7)


@pytest.mark.parametrize("arguments, message", [
    (["a.json", "other/a.json"], 'the name "a" is already taken'),
    (["a.json", "-o", "a.png"], "a.json: error: the sheet is made from this file"),
    (["f", "-o", "f/0.png"], "0.png: error: the sheet is made from this file"),
    (["a.json", "-o", "s.jpg"], "a sheet is a .png or .webp file"),
    (["a.json", "--preview=s.png"], "a preview is an .html file"),
    (["a.json", "--preview=taken.html"], "a folder is in the way"),
    (["a.json", "--size=4096x4096", "--frames=17"], "the limit is 16384 pixels a side"),
    (["a.json", "--size=4096x4096", "--frames=65", "--max-size=4096"], "limit of 4 GiB"),
    (["a.json", "--frames=60000", "--variants=2", "--pack"], "limit of 100000 frames"),
    (["a.json", "--max-size=60"], "needs 61 x 48 pixels"),
    (["a.json", "--max-size=16385"], "the limit is 16384"),
    (["a.json", "--max-size=130", "--columns=3"], "3 columns are 183 pixels wide"),
    (["a.json", "--pot", "--fill", "--columns=3"], "3 columns cannot fill a page"),
    (["a.json", "--atlas=unity"], "json, phaser, aseprite"),
    (["a.json", "--set=sheet.atlas=godo"], 'did you mean "godot"'),
    (["a.json", "--pivot=1"], "expected X,Y"),
    (["f", "--padding=-1"], "-1 is too small"),
    (["other"], "no PNG frames"),
    (["mixed"], "mixed/1.png: error: this frame is 5 x 5"),
])
def test_refusals_come_before_drawing(work, arguments, message):
    work.write("a.json", burst())
    work.write("other/a.json", burst())
    (work / "taken.html").mkdir()
    write_frames(work, "f", [dot(1, 1)])
    write_frames(work, "mixed", [dot(1, 1), dot(1, 1, size=(5, 5))])
    before = sorted(work.folder.rglob("*"))
    assert message in work.run("sheet", "-o", "s.png", *arguments, status=2, env=NO_DRIVER).err
    assert sorted(work.folder.rglob("*")) == before


def test_a_failed_run_leaves_the_old_sheet(work):
    bake(work, "--pack", job=burst())
    before = {path: path.read_bytes() for path in (work / "out").iterdir()}
    work.write("bad.frag", "void main() { oops; }")
    work.run("sheet", "a.json", "bad.frag", "-o", "out/s.png", status=2)
    assert "with its extrusion, and --max-size" in work.run(
        "sheet", "a.json", "-o", "out/s.png", "--pack", "--max-size=16", status=2).err
    work.run("sheet", "a.json", "-o", "out/s.png", status=3, env=NO_DRIVER)
    assert {path: path.read_bytes() for path in (work / "out").iterdir()} == before


def test_a_later_page_never_overwrites_an_input(work):
    work.write("s-1.json", burst())
    assert "s-1.json: error: the sheet is made from" in work.run(
        "sheet", "s-1.json", "-o", "s.png", "--max-size=64", status=2).err
    assert [path.name for path in work.folder.iterdir()] == ["s-1.json"]


def test_packed_templates_are_at_least_85_percent_full(work):
    for name in TEMPLATES:
        work.run("render", ROOT / f"jobs/{name}.json", "-o", f"{name}/")
    for names in [*([name] for name in TEMPLATES), TEMPLATES]:
        assert work.run("sheet", *names, "--pack", "-o", "s.png").err == ""
        atlas = load(work / "s.json")
        rects = {tuple(entry["frame"].values()) for entry in atlas["frames"].values()}
        height, width = read_png(work / "s.png").shape[:2]
        assert sum((w + 4) * (h + 4) for _, _, w, h in rects) >= 0.85 * (width + 2) * (height + 2)


def test_a_clip_named_like_a_frame_is_refused_in_css(work):
    for name in "a", "a_0000":
        work.write(f"{name}.json", {"size": [2, 2], "background": "red", "layers": []})
    arguments = ["sheet", "a.json", "a_0000.json", "-o", "s.png"]
    assert "also a frame of a.json" in work.run(*arguments, "--atlas", "css", status=2).err
    work.run(*arguments)


def test_options_that_a_folder_cannot_take_are_named(work):
    work.write("shots/0.png", np.full((2, 2, 3), 9))
    result = work.run("sheet", "shots", "-o", "s.png", "--size", "4x4", "--fps", 5)
    assert "--size 4x4 does nothing" in result.err and "--fps" not in result.err


def test_a_job_may_name_its_animations(work):
    job = burst(frames=1, cases={"n": {}, "s": {}}, sheet={"name": "{case}_ship_{case}"})
    assert list(bake(work, job=job)) == ["n_ship_n", "s_ship_s"]
    assert list(bake(work, "--case", "s", "--variants", 1, job=job)) == ["s_ship_s-1"]
    assert list(bake(work, job=burst(frames=1, sheet={"name": "{case}"}))) == ["a"]
    folder = write_frames(work, "walk", [np.full((2, 2, 4), 255)])
    assert list(bake(work, folder, "--set", "sheet.name=run")) == ["run"]
