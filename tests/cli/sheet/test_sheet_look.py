"""Resampling, fitting, contact sheets, and warnings of what would look wrong in a game."""

import json

import numpy as np
import pytest

from harness import assert_close, read_png
from sheet_support import burst, over, read_json, visible


def bake(work, job, *options):
    source = job if isinstance(job, str) else work.write("a.json", job)
    result = work.run("sheet", source, "-o", "s.png", *options)
    return result, read_json(work / "s")


def frames_of(clip):
    return np.array([visible(frame) for frame in clip.rebuild()])


def disc(**keys):
    return {"type": "particles", "count": 1, "speed": 0, "gravity": [0, 0, 0], "shape": "disc",
            "softness": 0, "size": 1, "period": 0, **keys}


def job(*layers, **keys):
    return {"size": [64, 48], "frames": 4, "fps": 4, "camera": {"ortho": 4}, "layers": layers,
            **keys}


COUNTER = {"type": "shader", "uniforms": {"old": {"pass": "sum"}},
           "fragment": {"code": "uniform sampler2D old;\n"
                                "void main() { gl_FragColor = texture2D(old, vec2(0.5)); }"},
           "passes": [{"name": "sum", "uniforms": {"old": {"pass": "sum"}}, "fragment": {
               "code": "uniform sampler2D old;\nvoid main() {\n"
                       "gl_FragColor = vec4(texture2D(old, vec2(0.5)).rgb + 1. / 255., 1.); }"}}]}


@pytest.mark.parametrize("keys, count, times, fps", [
    ({"start": 0.25}, 4, "0.25,0.4375,0.625,0.8125", 4 / 0.75),
    ({}, 8, ",".join(str(i * 0.75 / 8) for i in range(8)), 8 / 0.75),
    ({"frames": None, "time": [0.5, 0.1, 0.3, 0.2]}, 2, "0.5,0.3", 4),
])
def test_resampling_keeps_the_length(work, keys, count, times, fps):
    blurred = burst(finish={"motion_blur": {"samples": 2}}, **keys)
    clip = bake(work, blurred, "--resample", count)[1]["a"]
    assert np.array_equal(frames_of(clip), work.frames(blurred, "--time", times))
    assert clip.fps == pytest.approx(fps)


def test_resampling_steps_feedback_at_the_jobs_own_rate(work):
    clip = bake(work, job(COUNTER, frames=12), "--resample=3")[1]["a"]
    assert frames_of(clip)[:, 0, 0, 0].tolist() == [1, 5, 9]


def test_a_folder_is_resampled_by_dropping_frames(work):
    for number in range(6):
        work.write(f"f/{number}.png", np.full((2, 2, 3), number))
    result, clips = bake(work, "f", "--resample=3", "--fps=12", "--fit")
    assert (frames_of(clips["f"])[:, 0, 0, 0].tolist(), clips["f"].fps) == ([0, 2, 4], 6)
    assert "--fit does nothing to a folder" in result.err
    work.run("sheet", "f", "--resample=3", "-o", "f/1.png", status=2)


def fitted(result):
    return json.loads(result.out.partition(": ")[2].partition("\n")[0])


def test_fitting_finds_the_view_that_geometry_gives(work):
    """The discs span 8 by 1, and one lies wholly outside the job's own view."""
    result, clips = bake(work, job(disc(position=[0, 1, 0]), disc(position=[7, 1, 0]),
                                   size=[128, 48], background="#102030"), "--fit")
    camera = fitted(result)["camera"]
    assert 8 < camera["ortho"] * 128 / 48 < 8 * 1.08
    assert_close(camera["target"], [3.5, 1, 0], 0.07)
    assert_close(np.subtract(camera["position"], camera["target"]), [0, 0, 6], 1e-9)
    # The pivot was on the world's origin.
    assert_close(clips["a"].cels[0].pivot, [0.5 - camera["target"][0] / camera["ortho"] * 48 / 128,
                                            0.5 + camera["target"][1] / camera["ortho"]], 1e-3)


ORBIT = {"keys": [[0, [0, 0, 6]], [1, [6, 0, 0]]]}
SPRAY = disc(count=6, speed=[0.3, 0.6], size=0.2, position=[0.4, 0.2, 0])


@pytest.mark.parametrize("keys, margin", [
    ({}, 1),
    ({"camera": {"ortho": 0.2}}, 1),
    ({"camera": {"position": [2, 3, 5], "up": [1, 1, 0]}}, 1),
    ({"camera": {"position": ORBIT}}, 1),
    ({"finish": {"edge_fade": 5, "bloom": {"radius": 6, "threshold": 0}}}, 5),
])
def test_a_fitted_effect_fills_the_frame_in_some_variant_and_leaves_it_in_none(work, keys, margin):
    result, clips = bake(work, job(SPRAY, **keys), "--fit", "--variants=3", "--loop")
    frames = np.concatenate([frames_of(clip) for clip in clips.values()])
    y, x = np.nonzero(frames[..., 3].max(0) > 3)
    gaps = np.array([[x.min(), 63 - x.max()], [y.min(), 47 - y.max()]])
    assert result.err == "" and gaps.min() >= margin
    assert (gaps.min() if "keys" in str(keys) else gaps.max(1).min()) <= margin + 2
    again = bake(work, work.write("b.json", {"extends": "a.json", **fitted(result)}),
                 "--variants=3")[1]
    for first, second in zip(clips.values(), again.values(), strict=True):
        assert np.array_equal(frames_of(first), frames_of(second))
        assert first.cels[0].pivot == second.cels[0].pivot


@pytest.mark.parametrize("unfit, reason", [
    (job(disc(opacity=0)), "nothing shows"),
    (job(COUNTER), "it reaches past the frame"),
    (job({"type": "sprite", "image": "dot.png"}), "its size does not depend on the camera"),
    (job(disc(), camera={"ortho": {"keys": [[0, 4], [1, 5]]}}), "its camera's zoom is animated"),
])
def test_what_cannot_be_fitted_keeps_its_camera(work, unfit, reason):
    work.write("dot.png", np.full((4, 4, 3), 200))
    result, clips = bake(work, unfit, "--fit")
    assert f"cannot be fitted, as {reason}" in result.err and "camera" not in result.out
    assert np.array_equal(frames_of(clips["a"]), work.frames(unfit))


@pytest.mark.parametrize("options", [[], ["--pack", "--alpha=premultiplied"], ["--alpha=split"]])
def test_a_contact_sheet_shows_the_effect_over_dark_and_light(work, options):
    """Frame 0 is empty, so the moments are every other one of frames 1 to 15."""
    bake(work, burst(frames=16, fps=19), "--contact=look/c.png", *options)
    rows = read_png(work / "look/c.png").reshape(2, 48, 8, 61, 4).transpose(0, 2, 1, 3, 4)
    for row, color in zip(rows, [(24, 26, 32), (232, 232, 226)]):
        keys = {"background": "#%02x%02x%02x" % color} if options else {}
        frames = np.array(work.frames(burst(frames=16, fps=19, **keys)))[1::2]
        assert_close(row[..., :3], over(frames, color), 2)


@pytest.mark.parametrize("options, words", [
    (["--contact=./out/s.png"], "this is a page of the sheet"),
    (["--contact=out/s-1.png", "--pack", "--max-size=40"], "this is a page of the sheet"),
    (["--contact=c.jpg"], "a contact sheet is a .png file"),
    (["--contact=c.png", "--variants=200"], "19200 pixels high"),
])
def test_bad_contact_sheets_are_refused(work, options, words):
    work.write("a.json", burst())
    assert words in work.run("sheet", "a.json", "-o", "out/s.png", *options, status=2).err
    assert not (work / "out").exists()


def shrinking(lifetime, **keys):
    return disc(lifetime=lifetime, size=2, size_over_life={"keys": [[0, 1], [1, 0]]}, **keys)


FADE = {"edge_fade": 6}
ASIDE = [2.3, 0, 0]
GROWS = {"keys": [[0, 0.1], [0.4, 1]]}
SPINS = {"keys": [[0, [0, 0, 0]], [1, [0, 50, 0]]]}
ROUND = disc(count=4, speed=0.5, loop=True, period=0.5)


@pytest.mark.parametrize("effect, options, words", [
    (job(shrinking(1.5)), [], "ends in mid-effect: its last frame still shows 2"),
    (job(shrinking(1.5), frames=16, fps=16), ["--resample=4"], "ends in mid-effect"),
    (job(shrinking(1), frames=16, fps=16), ["--resample=2"], ""),
    (job(shrinking(1.5)), ["--loop"], ""),
    (job(shrinking(0.7)), [], ""),
    (job({"type": "icosphere", "radius": GROWS}), [], ""),
    (job({"type": "icosphere", "subdivisions": 1, "rotation": SPINS}), [], ""),
    (job(shrinking(1, period=None), fps=1, frames=7), [], "start again at 5 s"),
    (job(shrinking(1, period=None), fps=1, frames=5), [], ""),
    (job(shrinking(0.2, period=0.5)), ["--loop"], ""),
    (job(ROUND, frames=5), ["--loop"], "1.25 s is no whole number of periods of 0.5 s"),
    (job({"type": "group", "speed": 0.75, "layers": [ROUND]}), ["--loop"], "has a seam"),
    (job({"type": "group", "delay": 1, "speed": 2, "layers": [shrinking(1, period=None)]}, fps=1,
         frames=5), [], "start again at 3.5 s"),
    (job(ROUND), ["--loop"], ""),
    (job(disc(position=ASIDE, size=2), finish=FADE), [], "edge (right) in 4 of 4"),
    (job(disc(position=ASIDE, size=2), finish=FADE), ["--scale=2", "--pack"], "edge (right)"),
    (job(disc(position=ASIDE, size=2), finish={**FADE, "pixel_art": {}}), [], "edge (right)"),
    (job(disc(position=ASIDE, size=2, opacity=0.15), finish=FADE), [], ""),
    (job(disc(position=[2.55, 0, 0], size=0.15), finish=FADE), [], ""),
    (job(disc(size=20), finish=FADE), [], ""),
    (job({"type": "icosphere"}), ["--variants=2"], 'the variants of "a" are all alike'),
    (job(disc(), frames=1), ["--resample=4"], "is a still"),
])
def test_warnings(work, effect, options, words):
    err = bake(work, effect, *options)[0].err
    assert words in err and err.count("\n") == bool(words)
