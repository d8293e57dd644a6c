"""Videos, animations and floats as outputs, and the one colour type of a sequence."""

import base64
import io
import resource
import shutil

import numpy as np
import pytest
from PIL import Image

from harness import assert_close, read_png
from suite_support import files_below
from video_support import (PATCH_COLORS, copy, ffmpeg, noise, patch_middles, patches,
                           read_animation, read_clip, streams, write_clip)
from watch_support import Watcher

VIDEOS = ["o.mp4", "o.webm", "o.mov", "o.gif"]


def encode(work, frames, output, *arguments, **options):
    return copy(work, "-i", "-", "--size", f"{frames.shape[2]}x{frames.shape[1]}",
                f"--output={output}", *arguments, stdin=frames.tobytes(), **options)


@pytest.mark.parametrize("name", VIDEOS)
def test_colours_count_and_rate_survive(work, name):
    assert encode(work, patches(5), name, "--fps", 25).err == ""
    frames = read_clip(work, name)
    assert frames.shape == patches(5).shape
    assert streams(work, name)[0]["r_frame_rate"] == "25/1"
    assert_close(patch_middles(frames[4]), patch_middles(patches()[0]), 2)


def test_a_browser_shows_the_same_colours(work):
    encode(work, patches(5), "o.mp4", "--fps", 10)
    encode(work, patches(5, alpha=200), "o.webm", "--fps", 10)
    for alpha, shown in zip((255, 200), work.in_browser("video", files=["o.mp4", "o.webm"])):
        assert shown["seconds"] == pytest.approx(0.5)
        assert_close(patch_middles(read_png(base64.b64decode(shown["picture"]))),
                     patch_middles(patches(alpha=alpha)[0]), 3)


@pytest.mark.parametrize("name", VIDEOS)
def test_alpha_is_kept_or_laid_over_black(work, name):
    encode(work, patches(alpha=51), name, "--fps", 10)
    middles = patch_middles(read_clip(work, name)[0])
    if name in ("o.webm", "o.mov"):
        assert_close(middles, patch_middles(patches(alpha=51)[0]), 2)
    else:
        assert_close(middles[:, :3], PATCH_COLORS / 5, 2)
        assert (middles[:, 3] == 255).all()


def test_a_gif_is_clear_where_nothing_shows_and_leaves_no_trail(work):
    frames = np.zeros((6, 4, 4, 4), np.uint8)
    for number, rows in enumerate([0, 1, slice(4), 2, slice(4), slice(4)]):
        frames[number, rows] = [255, 128, 0, 255]
    encode(work, frames, "o.gif", "--fps", 10)
    frames[2, 0, 0] = 0  # the price of having a full frame wiped
    assert np.array_equal(read_clip(work, "o.gif")[..., 3], frames[..., 3])
    assert "50 frames a second" in encode(work, frames, "o.gif", "--fps", 60).err


@pytest.mark.parametrize("alpha", ["straight", "premultiplied"])
@pytest.mark.parametrize("name", VIDEOS)
def test_a_faint_glow_at_an_odd_size_looks_as_it_does_on_black(work, name, alpha):
    work.write("job.json", {"size": [65, 33], "frames": 2, "fps": 10, "layers": [
        {"type": "particles", "count": 1, "speed": 0, "gravity": [0, 0, 0], "size": 20,
         "color": [0.2, 0.1, 0], "additive": 1}]})
    said = work.run("render", "job.json", "--alpha", alpha, "-o", name).err
    frame = read_clip(work, name)[0]
    assert frame.shape[:2] == ((34, 66) if name == "o.mp4" else (33, 65))
    assert ("66 x 34" in said) == (name == "o.mp4")
    opacity = frame[16, 32, 3] / 255 if alpha == "straight" else 1
    assert_close(frame[16, 32, :3] * opacity, [51, 25.5, 0], 4)


@pytest.mark.parametrize("name", ["o.webp", "o.apng"])
def test_a_lossless_animation(work, name):
    frames = noise(4)
    frames[..., 3] |= 1
    encode(work, frames, name, "--fps", 25)
    shown, milliseconds = read_animation(work / name)
    assert np.array_equal(shown, frames)
    assert milliseconds == [40] * 4


def test_webp_stills(work):
    frames = noise(2)
    encode(work, frames, "o%d.webp")
    encode(work, frames, "one.webp", "--frame", 1)
    for name, frame in [("o0.webp", frames[0]), ("o1.webp", frames[1]), ("one.webp", frames[1])]:
        assert np.array_equal(read_png(work / name), frame)


def write_clip_with_sound(work, name, codec):
    """Two seconds: one of 440 Hz, then one of 880."""
    ffmpeg(work, "-f", "lavfi", "-i", "testsrc=s=32x32:r=10:d=2", "-f", "lavfi", "-i",
           "aevalsrc='sin(2*PI*t*if(lt(t,1),440,880))':d=2:s=48000", "-c:a", codec, name)


def pitches(work, name):
    """In each half second."""
    samples = np.frombuffer(ffmpeg(work, "-i", name, "-ar", 8000, "-ac", 1, "-f", "f32le", "-"),
                            np.float32)
    return [2 * np.abs(np.fft.rfft(samples[start:start + 4000], 4000)).argmax()
            for start in range(0, len(samples) - 2000, 4000)]


@pytest.mark.parametrize("source, codec", [("in.mp4", "aac"), ("in.mkv", "flac")])
@pytest.mark.parametrize("name", ["o.mp4", "o.webm", "o.mov"])
def test_sound_is_carried_over(work, name, source, codec):
    write_clip_with_sound(work, source, codec)
    copy(work, "-i", source, "-o", name)
    assert streams(work, name)[0]["nb_read_frames"] == "20"
    assert_close(pitches(work, name), [440, 440, 880, 880], 2)


@pytest.mark.parametrize("arguments, expected", [
    (["--set", "start=0.5"], [440, 880, 880]),
    (["--frames", 5], [440]),
    (["--frames", 30], [440, 440, 880, 880, 440, 440]),
    (["--set", "start=1.5", "--frames", 20], [880, 440, 440, 880]),
])
def test_sound_keeps_to_the_pictures(work, arguments, expected):
    write_clip_with_sound(work, "in.mp4", "aac")
    copy(work, "-i", "in.mp4", "-o", "o.mp4", *arguments)
    heard = pitches(work, "o.mp4")
    assert len(heard) == len(expected)
    assert_close(heard, expected, 2)


@pytest.mark.parametrize("name", ["-y.mp4", "pipe:1.mp4", "a%d.mp4", "tee:a|b.gif", "é 'x'.MP4"])
def test_an_outputs_name_is_only_a_name(work, name):
    encode(work, patches(), name, "--fps", 10)
    assert sorted(files_below(work.folder)) == sorted(["copy.frag", name])
    assert len(read_clip(work, name)) == 2


@pytest.mark.parametrize("script, words", [
    (None, "package ffmpeg"),
    ("echo 'Unknown encoder' >&2; exit 1", "Unknown encoder"),
    ("{cat} >/dev/null; echo 'No space left' >&2", "No space left"),
    ("{cat} >/dev/null; kill -9 $$", "ffmpeg failed"),
])
def test_a_failing_ffmpeg_leaves_the_old_file(work, script, words):
    work.write("out/o.mp4", b"old")
    if script:
        work.write("bin/ffmpeg", "#!/bin/sh\n" + script.format(cat=shutil.which("cat")))
        (work / "bin/ffmpeg").chmod(0o755)
    assert words in encode(work, patches(50), "out/o.mp4", status=3, env={"PATH": work / "bin"}).err
    assert files_below(work / "out") == ["o.mp4"]
    assert (work / "out/o.mp4").read_bytes() == b"old"


@pytest.mark.parametrize("name", VIDEOS + ["o.webp", "o.apng"])
def test_a_full_disk_leaves_no_file(work, name):
    encode(work, noise(8, 64, 64), name, "--fps", 10, status=3,
           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    assert files_below(work.folder) == ["copy.frag"]


def test_a_video_is_not_written_over_itself(work):
    write_clip(work, "in.mov", noise(2))
    assert "choose another -o" in copy(work, "-i", "in.mov", "-o", "./in.mov", status=2).err


def test_watching_keeps_the_last_good_video(work):
    work.write("a.frag", "void main() { gl_FragColor = vec4(1); }")
    with Watcher(work, "render", "a.frag", "--size", "8x8", "--frames", 2, "-o", "o.mp4") as watch:
        watch.round()
        work.write("a.frag", "void main() { oops }")
        watch.round("failed")
        assert_close(read_clip(work, "o.mp4"), 255)
    assert files_below(work.folder) == ["a.frag", "o.mp4"]


VALUES = [-3.5, 1000.25, 1e-6, 2]
FLOATS = "precision highp float;\nvoid main() { gl_FragColor = vec4(%s); }" % str(VALUES)[1:-1]


def raw_floats(work, *arguments):
    result = work.run("render", *arguments, "--bit-depth", 32, "--raw", "-o", "-")
    return np.frombuffer(result.bytes, "<f4").reshape(-1, 4)


def read_exr(work, name):
    planes = ffmpeg(work, "-i", name, "-pix_fmt", "gbrapf32le", "-f", "rawvideo", "-")
    return np.frombuffer(planes, "<f4").reshape(4, -1)[[2, 0, 1, 3]].T


@pytest.mark.parametrize("alpha, arguments", [(2, []), (1, ["--set", "antialias=2"])])
def test_floats_are_unclamped(work, alpha, arguments):
    work.write("a.frag", FLOATS.replace("2)", f"{alpha})"))
    expected = np.tile(np.float32([*VALUES[:3], alpha]), (6, 1))
    assert np.array_equal(raw_floats(work, "a.frag", "--size", "3x2", *arguments), expected)
    work.run("render", "a.frag", "--size", "3x2", "-o", "a.exr", *arguments)
    assert np.array_equal(read_exr(work, "a.exr"), expected)


def test_floats_are_top_row_first_and_an_exr_copies_exactly(work):
    work.write("a.frag", "precision highp float;\n"
               "void main() { gl_FragColor = vec4(gl_FragCoord.xy * 7., -1., .5); }")
    floats = raw_floats(work, "a.frag", "--size", "2x2")
    assert floats[:, :2].tolist() == [[3.5, 10.5], [10.5, 10.5], [3.5, 3.5], [10.5, 3.5]]
    work.run("render", "a.frag", "--size", "2x2", "--frames", 2, "-o", "in/%d.exr")
    copy(work, "-i", "in/%d.exr", "-o", "out%d.exr")
    assert np.array_equal(read_exr(work, "out1.exr"), floats)


def test_light_that_adds_up_past_white_stays_in_an_exr(work):
    work.write("job.json", {"size": [1, 1], "layers": [
        {"type": "particles", "count": 5, "speed": 0, "gravity": [0, 0, 0], "size": 200,
         "color": [1, 0.5, 0], "additive": 1}]})
    work.run("render", "job.json", "-o", "a.exr")
    assert_close(read_exr(work, "a.exr")[0, :3], [5, 2.5, 0], 0.05)


@pytest.mark.parametrize("arguments, words", [
    (["--bit-depth", 32, "-o", "o.png"], "--bit-depth 32 goes to"),
    (["--bit-depth", 16, "-o", "o.mp4"], "writes .mp4 with 8 bits"),
    (["--frames", 2, "-o", "o.exr"], "-o 'o_%04d.exr'"),
    (["--frames", 2, "--shard", "1/2", "-o", "o.webm"], "cannot take --shard"),
    (["--size", "16384x1", "-o", "o.webp"], "16383"),
])
def test_outputs_that_cannot_be_made(work, arguments, words):
    assert words in work.run("render", work.write("a.frag", FLOATS), *arguments, status=2).err
    assert files_below(work.folder) == ["a.frag"]


def fade(alpha):
    return f"uniform float u_time;\nvoid main() {{ gl_FragColor = vec4(.2, .4, .6, {alpha}); }}"


def modes(work):
    return [Image.open(path).mode for path in sorted((work / "f").iterdir())]


@pytest.mark.parametrize("clear", [0, 3, 7])
@pytest.mark.parametrize("depth", [8, 16])
def test_one_clear_frame_gives_all_of_them_alpha(work, clear, depth):
    work.write("a.frag", fade(f"u_time == {clear}. ? .6 : 1."))
    arguments = ["render", "a.frag", "--size", "4x4", "--fps", 1, "--frames", 8,
                 "--bit-depth", depth]
    work.run(*arguments, "-o", "f/")
    assert modes(work) == ["RGBA"] * 8
    assert [read_png(work / f"f/{number:04}.png")[0, 0].tolist() for number in range(8)] == [
        [51, 102, 153, 153 if number == clear else 255] for number in range(8)]
    whole = [path.read_bytes() for path in sorted((work / "f").iterdir())]
    assert work.run(*arguments, "-o", "-").bytes == b"".join(whole)
    for share in (1, 2):
        work.run(*arguments, "--shard", f"{share}/2", "-o", "g/")
    assert [path.read_bytes() for path in sorted((work / "g").iterdir())] == whole


@pytest.mark.parametrize("alpha, arguments", [("1. + u_time", []), ("1.", ["--shard", "1/2"])])
def test_an_opaque_sequence_has_no_alpha(work, alpha, arguments):
    work.run("render", work.write("a.frag", fade(alpha)), "--frames", 4, "--size", "4x4",
             "-o", "f/", *arguments)
    assert set(modes(work)) == {"RGB"}


def test_a_variable_with_the_outputs_name_does_not_make_it_opaque(work):
    work.write("a.frag", "#version 300 es\nprecision highp float; uniform float u_time;\n"
               "out vec4 c; void main() { c = vec4(1. - u_time); vec4 c; c = vec4(0, 0, 0, 1); }")
    work.run("render", "a.frag", "--frames", 2, "--size", "4x4", "--shard", "1/2", "-o", "f/")
    assert modes(work) == ["RGBA"]


def test_a_stream_of_an_opaque_job_has_no_alpha(work):
    work.write("job.json", {"size": [4, 4], "frames": 2, "background": "#000",
                            "layers": [{"type": "icosphere"}]})
    assert Image.open(io.BytesIO(work.run("render", "job.json", "-o", "-").bytes)).mode == "RGB"
