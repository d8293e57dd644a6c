"""A long run draws on several contexts, which changes nothing but its speed."""

import json
import os
import resource
import signal
import subprocess

import numpy as np
import pytest

from harness import (BUILD, GLBAKE, IS_SANITIZED, ROOT, environment, faulty, keep_to_one_core,
                     read_png)
from suite_support import add_job, edit, files_below

# Each pixel holds its frame's number.
NUMBER = """precision highp float;
uniform float u_time;
void main() { gl_FragColor = vec4(u_time / 255.0, 0.0, 0.0, 1.0); }
"""
COVER = {"type": "shader", "fragment": "jobs/a.frag"}
FRAMES = 100


def busy(work, fault=""):
    """A driver whose draws are slow, and which lists the threads that draw."""
    (work / "log").write_text("")
    return {**faulty(f"busy {fault}"), "DRAWING_LOG": work / "log"}


def logged(work):
    """The process and the EGL display of each thread that has drawn."""
    return [line.split() for line in (work / "log").read_text().splitlines()]


def contexts(work):
    return len(logged(work))


def numbers(result):
    return np.frombuffer(result.bytes, np.uint8).reshape(-1, 16 * 16 * 4)[:, 0].tolist()


def raw(work, *arguments, job="jobs/a.json", **options):
    return work.run("render", job, "-o", "-", "--raw", *arguments, **options)


@pytest.fixture(autouse=True)
def counting_job(work):
    add_job(work, "a", NUMBER, frames=FRAMES)


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_frames_come_in_order_from_as_many_contexts_as_asked(work, threads):
    assert numbers(raw(work, "-j", threads, env=busy(work))) == list(range(FRAMES))
    assert contexts(work) == threads


@pytest.mark.parametrize("fault, displays", [("", 2), ("EGL_EXT_platform_device", 1)])
def test_contexts_spread_over_the_displays_that_there_are(work, fault, displays):
    assert numbers(raw(work, "-j", 3, env=busy(work, fault))) == list(range(FRAMES))
    assert contexts(work) == 3 and len({display for _, display in logged(work)}) == displays


def test_an_added_context_has_as_much_stack_as_the_first(work):
    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    raw(work, "-j", 2, env=busy(work, "deep"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (most, most)))
    assert contexts(work) == 2


def test_the_affinity_mask_sets_the_default(work):
    raw(work, env=busy(work), preexec_fn=keep_to_one_core)
    assert contexts(work) == 1


@pytest.mark.parametrize("fault", ["one-context", "second-device"])
def test_a_context_that_fails_or_differs_is_done_without(work, fault):
    result = raw(work, "-j", 3, env=busy(work, fault))
    assert numbers(result) == list(range(FRAMES)) and result.err == "" and contexts(work) == 1


@pytest.mark.parametrize("fault, arguments", [("", ["--frame", 9]), ("", ["--frames", 3]),
                                              ("gpu", [])])
def test_a_still_a_short_run_and_a_gpu_keep_to_one(work, fault, arguments):
    raw(work, "-j", 3, *arguments, env=busy(work, fault))
    assert contexts(work) == 1


@pytest.mark.parametrize("layer", [
    {"type": "shader", "fragment": "trail.frag"},
    {"type": "gas", "quality": 16},
    {"type": "sprite", "image": "clip/"},
    {"type": "particles", "count": 6000, "lifetime": 9, "ground": {}},
])
def test_a_layer_with_a_state_keeps_to_one(work, layer):
    for number in range(2):
        work.write(f"clip/{number}.png", np.full((2, 2, 4), 255 - number))
    work.write("trail.frag", """precision highp float; uniform sampler2D u_doubleBuffer0;
        void main() {
            gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5));
        #ifdef DOUBLE_BUFFER_0
            gl_FragColor += 0.01;
        #endif
        }""")
    work.write("b.json", {"size": [16, 16], "frames": 60, "layers": [COVER, layer]})
    raw(work, "-j", 3, job="b.json", env=busy(work))
    assert contexts(work) == 1


def test_a_sheet_and_its_maps_are_the_same(work):
    work.write("b.json", {"size": [32, 32], "frames": 40, "layers": [
        {"type": "particles", "count": 50, "lifetime": 2, "size": 0.3}]})
    made = []
    for threads in 1, 3:
        work.run("sheet", "b.json", "-o", f"{threads}/s.png", "--maps", "normal,motion", "-j",
                 threads, env=busy(work))
        assert contexts(work) == threads
        made.append({path.name: path.read_bytes() for path in (work / str(threads)).iterdir()})
    assert made[0] == made[1] and read_png(work / "3/s.png")[..., 3].any()


def test_a_lone_job_under_test_gets_the_spare_cores(work):
    work.run("test", "--update", "-j", 1)
    work.run("test", "-j", 3, env=busy(work))
    assert contexts(work) == 3
    edit(work, "jobs/a.frag", "0.0, 0.0", "float(u_time == 77.0), 0.0")
    out = work.run("test", "-j", 3, env=busy(work), status=1).out
    assert contexts(work) == 3 and "0077" in out and "0076" not in out and "0078" not in out


def test_as_many_jobs_as_cores_get_a_context_each(work):
    add_job(work, "b", NUMBER, frames=FRAMES)
    work.run("test", "--update", "-j", 2, env=busy(work))
    processes = [process for process, _ in logged(work)]
    assert len(processes) == len(set(processes))


# With no wrapper, so these rest on the frames being slow enough to be shared.
@pytest.mark.parametrize("variables", [{}, {"GLBAKE_BACKEND": "osmesa"},
                                       {"GALLIUM_DRIVER": "softpipe"}], ids=str)
@pytest.mark.parametrize("name, frames", [("burst", 300), ("fireworks", 64), ("planet", 120)])
def test_every_bit_is_the_same(work, name, frames, variables):
    # softpipe is over four times slower, so a quarter of the frames will do for the same span.
    step = 4 if "GALLIUM_DRIVER" in variables else 1
    fps = json.loads((ROOT / f"jobs/{name}.json").read_text()).get("fps", 30) / step
    alone, shared = (raw(work, "--size", "96x96", "--frames", frames // step, "--fps", fps,
                         "--bit-depth", 32, "-j", threads, job=ROOT / f"jobs/{name}.json",
                         env=variables).bytes for threads in (1, 4))
    assert alone == shared and len(set(alone[::61])) > 100


@pytest.mark.parametrize("order", ["index", "depth"])
def test_stepping_on_every_core_changes_no_bit(work, order):
    work.write("b.json", {"size": [64, 64], "frames": 12, "fps": 10, "layers": [
        {"type": "particles", "count": 3001, "period": 0.4, "loop": True, "lifetime": [0.3, 0.9],
         "wind": 1, "ground": {"height": -0.2}, "size": 0.1, "order": order,
         "color": "#ff800010", "other_color": "#0080ff10"}]})
    alone = raw(work, job="b.json", preexec_fn=keep_to_one_core).bytes
    assert raw(work, job="b.json").bytes == alone and len(set(alone)) > 100


@pytest.mark.parametrize("fault, words", [("hang", "--timeout"), ("crash", "crashed"),
                                          ("gl-error", "GL")])
def test_a_fault_on_an_added_context_ends_the_run(work, fault, words):
    result = work.run("render", "jobs/a.json", "-o", "out/", "-j", 2, "--timeout", 5, status=3,
                      env=busy(work, f"{fault} not-on-main"))
    assert words in result.err and contexts(work) == 2
    written = files_below(work / "out")
    assert 0 < len(written) < FRAMES
    assert all(read_png(work / "out" / name)[0, 0, 0] == int(name[:4]) for name in written)


def start(work, *arguments):
    return subprocess.Popen([GLBAKE, "render", "jobs/a.json", "--raw", "-o", "-", "-j", "3",
                             *arguments], cwd=work.folder, env=environment(**busy(work)),
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def read_until_all_draw(work, run, frame_bytes):
    while contexts(work) < 3:
        assert run.stdout.read(frame_bytes)


def test_a_signal_stops_every_context(work):
    with start(work, "--frames", "100000") as run:
        read_until_all_draw(work, run, 1024)
        run.terminate()
        assert run.communicate(timeout=60)[1] == b"glbake: stopped by SIGTERM\n"
    assert run.returncode == -signal.SIGTERM


def test_a_slow_reader_holds_the_contexts_back_and_is_no_timeout(work):
    def resident_mib():
        with open(f"/proc/{run.pid}/statm") as sizes:
            return int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20

    with start(work, "--frames", "100000", "--size", "512x512", "--timeout", "4") as run:
        read_until_all_draw(work, run, 1 << 20)
        before = resident_mib()
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(6)
        grown = resident_mib() - before
        run.kill()
    # Unchecked, they would draw some hundreds of these 1 MiB frames meanwhile.
    assert grown < (120 if IS_SANITIZED else 60)


@pytest.mark.parametrize("options", [
    "-o -", "-o - --alpha premultiplied", "-o - --bit-depth 16", "-o - --compression small",
    "-o - --set background=black", "-o - --raw --bit-depth 32"])
@pytest.mark.parametrize("name", ["explosion", "fireworks"])
def test_the_vector_width_changes_no_byte(work, name, options):
    arguments = ["render", ROOT / f"jobs/{name}.json", "--size", "101x67", "--frame", "25",
                 *options.split()]
    narrow = subprocess.check_output([BUILD / "tests/glbake_narrow", *arguments], env=environment())
    assert narrow == work.run(*arguments).bytes and len(set(narrow)) > 100


@pytest.mark.parametrize("size", [1, 2, 7.4, 64])
def test_points_cover_the_same_pixels_as_a_gpus_squares(work, size):
    """The burst is wider than the picture, so that many squares are cut by its edges."""
    job = {"size": [61, 47], "time": 1.5, "camera": {"position": [0, 0.8, 3]}, "layers": [
        {"type": "particles", "count": 900, "point_size": size, "color": [0.002, 0.004, 0.1, 1],
         "blend_mode": "add"}]}
    work.write("b.json", job)
    points, squares = (raw(work, "--bit-depth", 32, job="b.json", env=faulty(fault)).bytes
                       for fault in ("", "gpu"))
    assert points == squares and len(set(np.frombuffer(points, np.float32))) > 4
