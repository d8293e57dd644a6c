"""Where frames go, and in what form."""

import os
import resource
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image, ImageSequence

from harness import GLBAKE, assert_close, environment, on_a_terminal, read_png

CLOCK = {
    "code": "uniform float u_time; void main() { gl_FragColor = "
    "vec4(u_time, gl_FragCoord.y / 8., gl_FragCoord.x / 1000., 1. - u_time / 2.); }"
}


@pytest.fixture(autouse=True)
def jobs(work):
    layers = [{"type": "shader", "fragment": CLOCK}]
    work.write("still.json", {"size": [6, 4], "time": 0.2, "layers": layers})
    work.write("run.json", {"size": [6, 4], "frames": 3, "fps": 5, "layers": layers})
    work.write("cases.json", {"extends": "run.json", "frames": 1, "cases": {"a": {}, "b": {}}})


def written(work):
    return sorted(
        str(path.relative_to(work.folder))
        for path in work.folder.rglob("*")
        if path.is_file() and path.suffix != ".json"
    )


@pytest.mark.parametrize(
    "arguments, files",
    [
        ("still.json", "still.png"),
        ("still.json -o a/b/x.PNG", "a/b/x.PNG"),
        ("still.json -o out/", "out/still.png"),
        ("still.json -o 50%s%n.png", "50%s%n.png"),
        ("still.json --frames 1", "still/0000.png"),
        ("run.json", "run/0000.png run/0001.png run/0002.png"),
        ("run.json -o 100%done/", "100%done/0000.png 100%done/0001.png 100%done/0002.png"),
        ("run.json -o o/b%%_%03d.png", "o/b%_000.png o/b%_001.png o/b%_002.png"),
        ("run.json -o f%d.png --shard 2/2", "f2.png"),
        ("run.json --shard 1/2 -o o", "o/0000.png o/0001.png"),
        ("run.json --shard 9/9", ""),
        ("run.json --frame 1", "run.png"),
        ("run.json --time 1 -o x.png", "x.png"),
        ("cases.json", "cases@a/0000.png cases@b/0000.png"),
        ("cases.json --time 0 -o o/", "o/cases@a.png o/cases@b.png"),
        ("cases.json --case b -o o/", "o/0000.png"),
    ],
)
def test_names(work, arguments, files):
    result = work.run("render", *arguments.split())
    assert written(work) == files.split() and result.out == result.err == ""


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("run.json -o x.png", "is a sequence of 3 frames"),
        ("run.json -o %s.png", "is a sequence"),
        ("run.json -o %d_%d.png", "one %d"),
        ("run.json -o x.mkv", "ffmpeg"),
        ("run.json --frame 3", "0 to 2"),
        ("run.json --raw", "add -o -"),
        ("run.json --shard 0/2", "I runs from 1"),
        ("run.json --shard 1/2 -o x.apng", "--shard"),
        ("run.json --size 12", "WxH"),
        ("run.json --bit-depth 12", "8, 16 or 32"),
        ("run.json --compresion fast", 'did you mean "--compression"'),
        ("run.json -o", "needs a value"),
        ("", "too few"),
        ("run.json still.json", "too many"),
        ("none.json", "No such file"),
        ("cases.json --time 0 -o x.png", "several cases"),
        ("cases.json --case c", "has: a b"),
    ],
)
def test_bad_usage_writes_nothing(work, arguments, words):
    assert words in work.run("render", *arguments.split(), status=2).err
    assert written(work) == []


@pytest.mark.parametrize(
    "arguments, times",
    [
        ([], [0, 0.2, 0.4]),
        (["--start", 0.4, "--fps", 10], [0.4, 0.5, 0.6]),
        (["--duration", 0.5], [0, 0.2, 0.4]),
        (["--duration", 0.49], [0, 0.2]),
        (["--time", "0.8,0.2"], [0.8, 0.2]),
        (["--time", 1, "--frames", 2], [0, 0.2]),
    ],
)
def test_frame_times(work, arguments, times):
    assert_close(
        [frame[0, 0, 0] for frame in work.frames("run.json", *arguments)],
        np.array(times) * 255,
        0.51,
    )


def test_standard_output_holds_the_frames_in_order(work):
    frames = work.frames("run.json", "--frames", 40, "--fps", 40)
    arguments = ["render", "run.json", "--frames", 40, "--fps", 40, "-j", 4, "-o", "-"]
    assert work.run(*arguments, "--raw").bytes == np.uint8(frames).tobytes()
    files = [path.read_bytes() for path in sorted((work / "frames").iterdir())]
    assert work.run(*arguments).bytes == b"".join(files)
    assert frames[0][0, 0, 1] > frames[0][3, 0, 1]


def test_a_job_from_standard_input(work):
    work.run("render", "-", stdin=(work / "still.json").read_bytes())
    assert (read_png(work / "stdin.png") == work.render("still.json")).all()


def test_sixteen_bits(work):
    work.run("render", "still.json", "--bit-depth", 16, "--size", "1x1")
    data = (work / "still.png").read_bytes()
    start = data.index(b"IDAT") + 4
    row = zlib.decompressobj().decompress(data[start:])
    assert data[24] == 16 and row[0] <= 4  # no filter changes a lone pixel
    assert_close(np.frombuffer(row[1:], ">u2"), np.array([0.2, 1 / 16, 0.0005, 0.9]) * 65535, 32)


@pytest.mark.parametrize("arguments", [[], ["--bit-depth", 16], ["--time", 0]])
def test_both_compressions_are_valid_and_hold_the_same_pixels(work, arguments):
    for kind in "fast", "small":
        work.run(
            "render",
            "still.json",
            "--size",
            "300x200",
            "--compression",
            kind,
            "-o",
            f"{kind}.png",
            *arguments,
        )
        subprocess.run(["pngcheck", "-q", work / f"{kind}.png"], check=True)
    assert (read_png(work / "fast.png") == read_png(work / "small.png")).all()
    assert (work / "small.png").stat().st_size < (work / "fast.png").stat().st_size


@pytest.mark.parametrize("fps", [5, 29.97])
def test_apng_holds_every_frame_at_the_jobs_rate(work, fps):
    work.run("render", "run.json", "-o", "a.apng", "--fps", fps)
    with Image.open(work / "a.apng") as animation:
        frames = [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(animation)]
        assert animation.info["loop"] == 0
        assert animation.info["duration"] == pytest.approx(1000 / fps)
    assert_close(frames, work.frames("run.json", "--fps", fps), 0)


@pytest.mark.parametrize("output, name", [("o/", "o/%04d.png"), ("o/f%d.png", "o/f%d.png")])
def test_frames_left_from_a_longer_run(work, output, name):
    work.run("render", "run.json", "--frames", 5, "-o", output)
    others = [work.write(other, "keep") for other in ["o/00007.png", "o/f07.png", "o/0009.txt"]]
    assert "2 frames left from a longer run" in work.run("render", "run.json", "-o", output).err
    assert len(written(work)) == 8
    assert work.run("render", "run.json", "-o", output, "--clean", "--shard", "1/3").err == ""
    assert written(work) == sorted(others + [name % i for i in range(3)])


def test_an_input_is_never_overwritten(work):
    work.write("gem.png", np.full((2, 2, 4), 9))
    work.write("gem.json", {"layers": [{"type": "sprite", "image": "./gem.png"}]})
    before = (work / "gem.png").read_bytes()
    (work / "link.png").symlink_to("gem.png")
    for arguments in [], ["-o", "link.png"]:
        assert "this run reads the file" in work.run("render", "gem.json", *arguments, status=2).err
    assert (work / "gem.png").read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_no_other(work):
    work.write("still.png", "old")
    result = work.run(
        "render",
        "still.json",
        "--size",
        "300x300",
        status=3,
        env={"MESA_SHADER_CACHE_DISABLE": "true"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert "still.png: error: cannot write" in result.err
    assert written(work) == ["still.png"] and (work / "still.png").read_text() == "old"
    assert "Not a directory" in work.run("render", "run.json", "-o", "still.png/x/", status=3).err


@pytest.mark.parametrize("arguments", [["render", "run.json", "-o", "-"], ["schema"]])
def test_a_full_or_closed_standard_output_is_a_fault_of_the_machine(work, arguments):
    reader, closed = os.pipe()
    os.close(reader)
    for target in closed, os.open("/dev/full", os.O_WRONLY):
        process = subprocess.run(
            [GLBAKE, *arguments],
            cwd=work.folder,
            stdout=target,
            stderr=subprocess.PIPE,
            env=environment(),
        )
        os.close(target)
        assert process.returncode == 3 and b"cannot write to standard output" in process.stderr


def test_progress_and_colour_appear_on_a_terminal(work):
    shown = on_a_terminal(
        work, "render", "run.json", "--frames", "600", "--size", "512x512", "-o", "out/"
    )
    assert b"/600 frames" in shown and shown.endswith(b"\r\x1b[K")
    assert b"\x1b[31merror" in on_a_terminal(work, "render", "none.json")
    assert b"\x1b" not in on_a_terminal(work, "render", "none.json", NO_COLOR="1")
    assert b"redirect it" in on_a_terminal(work, "render", "still.json", "-o", "-")


@pytest.mark.parametrize("side", [256, 1024])
def test_a_tiled_picture_is_compressed(work, side):
    work.write("tiles.frag", """precision highp float;
        void main() {
            vec2 at = mod(floor(gl_FragCoord.xy), 32.0);
            gl_FragColor = vec4(fract(sin(dot(at, vec2(12.9, 78.2)) + vec3(0, 1, 2)) * 4375.5), 1);
        }""")
    file = work.run("render", "tiles.frag", "--size", f"{side}x{side}", "-o", "-").bytes
    assert len(file) < 0.3 * 3 * side * side
