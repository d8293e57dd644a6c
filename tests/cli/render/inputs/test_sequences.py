"""Folders, patterns, videos, animations and pipes as inputs."""

import os
import select
import subprocess
import time

import numpy as np
import pytest

from harness import GLBAKE, IS_SANITIZED, assert_close, environment, read_png
from suite_support import commit, files_below, verdict
from video_support import (COPY, PATCH_COLORS, copied_frames, copy, noise, patch_middles,
                           patches, streams, write_animation, write_clip)
from watch_support import Watcher


def write_pictures(work, pattern, frames, first=0):
    for number, frame in enumerate(frames, first):
        work.write(pattern % number, frame)
    return pattern


def greys(levels, side=16):
    return np.array([np.full((side, side, 4), [level] * 3 + [255]) for level in levels], np.uint8)


WRITERS = {
    "folder": lambda work, frames: os.path.dirname(write_pictures(work, "in/%d.png", frames)),
    "pattern": lambda work, frames: write_pictures(work, "in/f_%d.png", frames, first=8),
    "mov": lambda work, frames: write_clip(work, "in.mov", frames),
    "mkv": lambda work, frames: write_clip(work, "in.mkv", frames, "-c:v ffv1"),
    "apng": lambda work, frames: write_clip(work, "in.apng", frames, ""),
    "webp": lambda work, frames: write_animation(work, "in.webp", frames, 100, lossless=True),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_copy_is_exact(work, kind):
    frames = noise(5)
    frames[..., 3] |= 1  # libwebp drops the colour of a clear pixel
    assert np.array_equal(copied_frames(work, frames.shape, "-i", WRITERS[kind](work, frames)),
                          frames)


@pytest.mark.parametrize("width, height", [(1, 1), (13, 7), (1279, 719), (3839, 3), (3, 4097)])
def test_a_copy_through_a_pipe_is_exact(work, width, height):
    frames = noise(3, width, height)
    copied = copied_frames(work, frames.shape, "-i", "-", "--size", f"{width}x{height}",
                           stdin=frames.tobytes())
    assert np.array_equal(copied, frames)


def test_results_keep_the_names_and_sizes_of_a_folders_pictures(work):
    pictures = {"a b.png": noise(1)[0], "b.tga": noise(1, 5, 9)[0], "c%d.png": noise(1)[0]}
    for name, picture in pictures.items():
        work.write(f"in/{name}", picture)
    work.write("in/notes.txt", "not a picture")
    work.write("in/._a b.png", b"left by a Mac")
    assert "notes.txt" in copy(work, "-i", "in", "-o", "out/").err
    assert files_below(work / "out") == ["a b.png", "b.png", "c%d.png"]
    for name, picture in pictures.items():
        assert np.array_equal(read_png(work / "out" / (name[:-3] + "png")), picture)
    copy(work, "-i", "in", "-o", "small/", "--size", "4x4")
    assert {read_png(path).shape for path in (work / "small").iterdir()} == {(4, 4, 4)}
    assert "b.tga" in copy(work, "-i", "in", "-o", "o.mp4", status=2).err
    assert not (work / "o.mp4").exists()


@pytest.mark.parametrize("pattern", ["in/shot%d.png", "in/shot0%d.png"])
def test_a_folder_is_in_the_order_of_its_numbers(work, pattern):
    frames = greys(range(12))
    write_pictures(work, pattern, frames)
    assert np.array_equal(copied_frames(work, frames.shape, "-i", "in/"), frames)


def test_a_folder_is_never_written_over_and_results_never_share_a_name(work):
    work.write("in/a.png", noise(1)[0])
    before = (work / "in/a.png").read_bytes()
    copy(work, "-i", "in", "-o", "in/", "--size", "2x2", status=2)
    assert (work / "in/a.png").read_bytes() == before
    work.write("in/a.tga", noise(1)[0])
    assert "would both give out/a.png" in copy(work, "-i", "in", "-o", "out/", status=2).err


def test_faults_in_folders_and_patterns_are_named(work):
    write_pictures(work, "in/%02d.png", noise(4))
    (work / "in/02.png").unlink()
    (work / "empty").mkdir()
    work.write("copy.frag", COPY)
    assert "in/02.png: error: this frame of in/%02d.png is missing" in work.refuse(
        "copy.frag", "-i", "in/%02d.png")
    assert "no file has such a name" in work.refuse("copy.frag", "-i", "in/x%d.png")
    assert "this folder has no pictures" in work.refuse("copy.frag", "-i", "empty")
    work.write("in/02.png", (work / "in/01.png").read_bytes()[:-40])
    assert "in/02.png" in copy(work, "-i", "in", "-o", "o.apng", status=2).err
    assert not (work / "o.apng").exists()


def test_size_rate_and_length_follow_the_input_unless_given(work):
    write_clip(work, "in.mov", greys(range(10)), fps="30000/1001")
    copy(work, "-i", "in.mov", "-o", "o.mov")
    (video,) = streams(work, "o.mov")
    assert [video[key] for key in ("width", "r_frame_rate", "nb_read_frames")] == [
        16, "30000/1001", "10"]

    def shown(*arguments):
        return copied_frames(work, (1, 1, 4), "-i", "in.mov", "--size", "1x1",
                             *arguments)[:, 0, 0, 0].tolist()

    write_clip(work, "in.mov", greys(range(10)), fps=10)
    assert shown("--fps", 5) == [0, 2, 4, 6, 8]
    assert shown("--fps", 20) == [number // 2 for number in range(20)]
    assert shown("--frames", 13) == [*range(10), 0, 1, 2]
    assert shown("--set", "start=0.7") == [7, 8, 9]
    assert shown("--set", "time=[0.9, 0.3, 0.35, -0.1]") == [9, 3, 3, 9]
    assert shown("--frame", 6) == [6]
    assert shown("--shard", "2/2") == [5, 6, 7, 8, 9]


def test_a_frame_alone_is_that_frame_of_the_run(work):
    frames = noise(40, 32, 16, is_opaque=True)
    write_clip(work, "in.mp4", frames, "-pix_fmt yuv420p -bf 3 -g 12", fps="24000/1001")
    run = copied_frames(work, frames.shape, "-i", "in.mp4")
    assert len(run) == 40
    for number in (0, 13, 39):
        assert np.array_equal(
            copied_frames(work, frames.shape, "-i", "in.mp4", "--frame", number)[0], run[number])


@pytest.mark.parametrize("name", ["in.gif", "in.webp"])
def test_uneven_frames_keep_their_times(work, name):
    write_animation(work, name, greys([0, 100, 200])[..., :3], [100, 300, 200], lossless=True)
    shown = copied_frames(work, (16, 16, 4), "-i", name)[:, 0, 0, 0]
    assert shown.tolist() == [0, 100, 100, 100, 200, 200]


def test_clear_pixels_of_a_gif_are_black(work):
    frames = np.zeros((2, 1, 2, 4), np.uint8)
    frames[:, 0, 0] = [[200, 50, 0, 255], [0, 50, 200, 255]]
    write_animation(work, "in.gif", frames, 100)
    assert np.array_equal(copied_frames(work, frames.shape, "-i", "in.gif"), frames)


def test_a_video_is_known_without_its_extension(work):
    frames = noise(2)
    (work / write_clip(work, "in.mov", frames)).rename(work / "download")
    assert np.array_equal(copied_frames(work, frames.shape, "-i", "download"), frames)


def libretro_shader(value, samplers):
    return f"""#if defined(VERTEX)
        attribute vec4 VertexCoord; uniform mat4 MVPMatrix;
        void main() {{ gl_Position = MVPMatrix * VertexCoord; }}
        #elif defined(FRAGMENT)
        uniform sampler2D {samplers};
        void main() {{ gl_FragColor = {value}; }}
        #endif"""


@pytest.mark.parametrize("source", ["in/", "in.mov", "-"])
@pytest.mark.parametrize("job", ["a.glsl", "a.glslp"])
def test_libretro_reads_earlier_frames(work, job, source):
    frames = greys(range(10, 22), 1)
    write_pictures(work, "in/%d.png", frames)
    write_clip(work, "in.mov", frames)
    samplers = ["Texture", "PrevTexture", "Prev6Texture"]
    reads = ", ".join(f"texture2D({name}, vec2(.5)).r" for name in samplers)
    work.write("a.glsl", libretro_shader(f"vec4({reads}, 1)", ", ".join(samplers)))
    work.write("a.glslp", "shaders = 1\nshader0 = a.glsl")
    expected = [10 + max(number - back, 0) for number in range(12) for back in (0, 1, 7)]

    def shown(*arguments):
        result = work.run("render", job, "-i", source, "--size", "1x1", "--raw", "-o", "-",
                          *arguments, stdin=frames.tobytes())
        return [level for at, level in enumerate(result.bytes) if at % 4 < 3]

    assert shown() == expected
    assert shown("--frame", 9) == expected[27:30]


def test_a_preset_in_a_job_reads_earlier_frames(work):
    write_clip(work, "in.mov", greys([10, 20, 30]))
    work.write("a.glsl", libretro_shader("texture2D(PrevTexture, vec2(.5))", "PrevTexture"))
    work.write("a.glslp", "shaders = 1\nshader0 = a.glsl")
    layer = {"type": "shader", "fragment": "a.glslp", "uniforms": {"source": "in.mov"}}
    frames = work.frames({"size": [1, 1], "fps": 10, "frames": 3, "layers": [layer]})
    assert [frame[0, 0, 0] for frame in frames] == [10, 10, 20]


def test_an_animated_png_plays_only_by_its_name(work):
    frames = greys([10, 20])
    write_animation(work, "in.png", frames, 100)
    result = copy(work, "-i", "in.png", "-o", "-")
    assert ".apng" in result.err
    assert np.array_equal(read_png(result.bytes), frames[0])


@pytest.mark.parametrize("side, options", [
    (32, "-pix_fmt yuv420p"),
    (32, "-pix_fmt yuvj420p"),
    (32, "-pix_fmt yuv420p10le"),
    (32, "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p"),
    (160, "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p"),
], ids=["untagged", "full range", "10 bits", "tagged", "untagged HD"])
def test_colours_of_a_video(work, side, options):
    frames = patches(side=side)
    write_clip(work, "in.mp4", frames, f"-sws_flags accurate_rnd -qp 0 {options}")
    middles = patch_middles(copied_frames(work, frames.shape, "-i", "in.mp4")[0])
    assert_close(middles[:, :3], PATCH_COLORS, 2)
    assert middles[3:5].tolist() == [[255] * 4, [0, 0, 0, 255]]


def test_alpha_of_a_webm(work):
    frames = patches(alpha=100)
    write_clip(work, "in.webm", frames, "-c:v libvpx-vp9 -pix_fmt yuva420p -lossless 1")
    assert_close(patch_middles(copied_frames(work, frames.shape, "-i", "in.webm")[0]),
                 patch_middles(frames[0]), 3)


def test_a_phones_video_stands_upright(work):
    frames = noise(2, 16, 8, is_opaque=True)
    write_clip(work, "flat.mov", frames)
    turned = bytearray((work / "flat.mov").read_bytes())
    matrix = turned.index(b"tkhd") + 44
    turned[matrix:matrix + 20] = np.array([0, 1 << 16, 0, -1 << 16, 0], ">i4").tobytes()
    work.write("in.mov", bytes(turned))
    assert np.array_equal(copied_frames(work, (16, 8, 4), "-i", "in.mov"),
                          np.rot90(frames, -1, axes=(1, 2)))


@pytest.mark.parametrize("damage", ["cut", "overwritten", "text", "empty"])
def test_a_damaged_video_is_refused(work, damage):
    write_clip(work, "in.mp4", noise(30, 64, 64), "-pix_fmt yuv420p -movflags +faststart")
    data = (work / "in.mp4").read_bytes()
    half = len(data) // 2
    work.write("in.mp4", {"cut": data[:half], "text": b"words", "empty": b"",
                          "overwritten": data[:half] + b"\xff" * 9000 + data[half + 9000:]}[damage])
    assert "in.mp4: error:" in copy(work, "-i", "in.mp4", "-o", "o.mov", status=2).err
    assert files_below(work.folder) == ["copy.frag", "in.mp4"]


def test_a_playlist_is_no_video(work):
    write_clip(work, "other.mov", noise(2))
    work.write("in.mp4", "ffconcat version 1.0\nfile other.mov\n")
    assert "of no kind that glbake takes" in copy(work, "-i", "in.mp4", "-o", "o/", status=2).err


@pytest.mark.parametrize("name", ["-y.mov", "pipe:0.mov", "a%d.mov", "concat:a|b.mov", "é 'x'.mov"])
def test_an_inputs_name_is_only_a_name(work, name):
    frames = noise(2)
    write_clip(work, name, frames)
    assert np.array_equal(copied_frames(work, frames.shape, f"--input={name}"), frames)


def test_with_no_ffmpeg(work):
    write_clip(work, "in.mov", noise(2))
    assert "package ffmpeg" in copy(work, "-i", "in.mov", "-o", "o/", status=3,
                                    env={"PATH": work.folder}).err


@pytest.mark.parametrize("arguments, size, words", [
    ([], 16, "add --size"),
    (["--size", "2x2"], 0, "it ends before frame 0"),
    (["--size", "2x2"], 40, "it ends 8 bytes into frame 2"),
    (["--size", "2x2", "--frames", 3], 32, "standard input ended before"),
    (["--size", "2x2", "--shard", "1/2"], 32, "add --frames"),
    (["--size", "2x2", "--set", "time=[1, 0]"], 1600, "a pipe cannot go back"),
])
def test_faults_in_a_pipe(work, arguments, size, words):
    assert words in copy(work, "-i", "-", "-o", "-", "--raw", *arguments, stdin=bytes(size),
                         status=2).err


def start_pipe(work, size, *arguments):
    return subprocess.Popen(
        [GLBAKE, "render", work.write("copy.frag", COPY), "-i", "-", "--size", size, "--raw", "-o",
         "-", *arguments], cwd=work.folder, env=environment(), stdin=subprocess.PIPE,
        stdout=subprocess.PIPE, bufsize=0)


def test_a_frame_comes_out_before_the_next_goes_in_and_a_slow_pipe_is_no_hang(work):
    with start_pipe(work, "2x2", "--timeout", "2") as process:
        for number, frame in enumerate(noise(3, 2, 2)):
            time.sleep(2.5 if number == 1 else 0)
            process.stdin.write(frame.tobytes())
            assert select.select([process.stdout], [], [], 60)[0]
            assert process.stdout.read(16) == frame.tobytes()
    assert process.returncode == 0


def test_memory_does_not_grow_with_the_input(work):
    frame = bytes(128 * 128 * 4)
    peaks = []
    with start_pipe(work, "128x128") as process:
        for count in (100, 100 if IS_SANITIZED else 1000):
            for _ in range(count):
                process.stdin.write(frame)
                left = len(frame)
                while left:
                    got = process.stdout.read(left)
                    assert got
                    left -= len(got)
            with open(f"/proc/{process.pid}/status") as status:
                peaks.append(int(status.read().split("VmHWM:")[1].split()[0]) << 10)
    # The sanitizer holds on to freed memory.
    assert peaks[1] - peaks[0] < (64 << 20 if IS_SANITIZED else 50 * len(frame))


def test_feedback_sees_every_frame_of_a_pipe_once(work):
    work.write("sum.frag", """precision highp float;
uniform sampler2D u_tex0, u_doubleBuffer0;
void main() {
    vec4 before = texture2D(u_doubleBuffer0, vec2(.5));
#ifdef DOUBLE_BUFFER_0
    before += texture2D(u_tex0, vec2(.5));
#endif
    gl_FragColor = vec4(before.rgb, 1.);
}""")
    result = work.run("render", "sum.frag", "-i", "-", "--size", "1x1", "--raw", "-o", "-",
                      stdin=greys([1, 2, 4, 8], 1).tobytes())
    assert list(result.bytes[::4]) == [1, 3, 7, 15]


def test_a_sprite_and_a_uniform_play_sequences(work):
    write_clip(work, "in.mov", greys([10, 20, 30]), fps=5)
    write_pictures(work, "in/%d.png", greys([40, 50]))
    work.write("copy.frag", COPY)
    job = {"size": [16, 16], "fps": 10, "frames": 7}
    sprite = {"type": "sprite", "image": "in.mov"}
    shader = {"type": "shader", "fragment": "copy.frag", "uniforms": {"u_tex0": "in/"}}
    assert [frame[8, 8, 0] for frame in work.frames({**job, "layers": [sprite]})] == [
        10, 10, 20, 20, 30, 30, 10]
    assert [frame[8, 8, 0] for frame in work.frames({**job, "layers": [shader]})] == [
        40, 50, 40, 50, 40, 50, 40]


def test_each_group_plays_a_video_on_its_own_clock(work):
    write_clip(work, "in.mov", greys([10, 20, 30, 40], 1), fps=10)

    def group(x, **keys):
        dot = {"type": "particles", "count": 1, "speed": 0, "gravity": [0, 0, 0], "size": 1,
               "color": "white", "texture": "in.mov", "position": [x, 0, 0]}
        return {"type": "group", "layers": [dot], **keys}

    both = {"type": "group", "order": "depth", "layers": [group(-1), group(1, speed=0.5)]}
    camera = {"position": [0, 0, 5], "target": [0, 0, 0], "ortho": 2}
    frames = work.frames({"size": [16, 8], "fps": 10, "frames": 4, "camera": camera,
                          "layers": [both]})
    assert sorted(zip(*[frame[4, [4, 12], 0] for frame in frames])) == [
        (10, 10, 20, 20), (10, 20, 30, 40)]


def test_shadertoys_channel_time(work):
    write_clip(work, "in.mov", greys([0] * 5), fps=10)
    work.write("a.frag", """void mainImage(out vec4 color, vec2 at) {
    color = vec4(iChannelTime[0], texture(iChannel0, vec2(.5)).r, 0, 1);
}""")
    assert_close(work.render("a.frag", "-i", "in.mov", "--time", 0.7)[0, 0, 0], 0.2 * 255)


def add_sequence_job(work, source):
    work.write("jobs/copy.frag", COPY)
    work.write("jobs/a.json", {"size": [16, 16], "fps": 10, "frames": 2, "layers": [
        {"type": "shader", "fragment": "copy.frag", "uniforms": {"u_tex0": source}}]})
    work.run("test", "--update")


@pytest.mark.parametrize("source", ["in/", "in/%d.png", "in.mov"])
def test_records_and_history_cover_a_sequence(work, source):
    def write(*levels):
        write_pictures(work, "jobs/in/%d.png", greys(levels))
        write_clip(work, "jobs/in.mov", greys(levels))

    write(10, 20)
    add_sequence_job(work, source)
    commit(work)
    changed = "in.mov" if source == "in.mov" else "in/1.png"
    assert changed in (work / "golden/a.record").read_text()
    assert verdict(work)["status"] == "passed"
    write(10, 200)
    assert changed in work.run("test", status=1).out
    work.run("test", "--against", "HEAD", status=1)
    write(10, 20)
    work.run("test", "--against", "HEAD")


def test_watching_sees_a_new_picture_in_a_folder(work):
    write_pictures(work, "in/%d.png", greys([10, 20]))
    with Watcher(work, "render", work.write("copy.frag", COPY), "-i", "in", "-o", "out/") as watch:
        watch.round()
        work.write("new.png", greys([30])[0])
        (work / "new.png").rename(work / "in/2.png")
        watch.round()
        assert read_png(work / "out/2.png")[0, 0, 0] == 30
