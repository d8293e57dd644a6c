"""`glbake test`: each job stands alone in its worker."""

import os
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import GLBAKE, environment
from suite_support import SOFTPIPE, add_job, files_below, ramp

# softpipe never cuts a loop short.
ENDLESS = """#version 300 es
precision highp float;
out vec4 color;
void main() { for (color = vec4(0.0); color.x < gl_FragCoord.x; color.y += 1.0) {} }
"""


def add_jobs_around_a_hang(work):
    add_job(work, "b", ENDLESS)
    for name in "ac":
        add_job(work, name)
        work.write(f"golden/{name}.png", ramp())


def start_hung_run(work):
    """The run, and its one worker once that is on job b."""
    add_jobs_around_a_hang(work)
    run = subprocess.Popen([GLBAKE, "test", "-j1"], cwd=work.folder, env=environment(**SOFTPIPE),
                           stdout=subprocess.PIPE, text=True)
    assert run.stdout.readline() == "ok    a\n"
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            if f"\nPPid:\t{run.pid}\n" in status.read_text():
                return run, int(status.parent.name)
        except OSError:
            continue
    raise AssertionError("no worker")


def test_a_hang_and_a_bad_job_fail_alone(work):
    add_jobs_around_a_hang(work)
    work.write("jobs/a2.json", {"layer": []})
    out = work.run("test", "-j1", "--timeout", 3, env=SOFTPIPE, status=1).out
    assert "jobs/b.json: error: timed out" in out and 'unknown key "layer"' in out
    assert "ok    c\n" in out and out.endswith("2 passed, 2 failed\n")


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL])
def test_a_crash_fails_one_job(work, number):
    run, worker = start_hung_run(work)
    time.sleep(0.2)
    os.kill(worker, number)
    out = run.stdout.read()
    assert run.wait() == 1 and out.startswith("FAIL  b\n") and "its worker" in out
    assert out.endswith("2 passed, 1 failed\n")


def test_no_worker_outlives_a_killed_run(work):
    run, worker = start_hung_run(work)
    handle = os.pidfd_open(worker)
    run.kill()
    run.wait()
    assert select.select([handle], [], [], 60)[0]


def test_no_context_is_the_machines_fault_and_is_said_once(work):
    add_jobs_around_a_hang(work)
    result = work.run("test", "-j3", "--backend", "egl", status=3,
                      env={"__EGL_VENDOR_LIBRARY_FILENAMES": work / "none.json"})
    assert result.err.count("no GL context") == 1 and "passed" not in result.out


def test_jobs_draw_alike_and_in_order_whatever_came_before(work):
    work.write("jobs/t.png", ramp())
    layers = [{"type": "icosphere", "wireframe": True}, {"type": "particles", "blend_mode": "add"},
              {"type": "sprite", "image": "t.png", "blend_mode": "multiply"},
              {"type": "icosphere", "texture": "t.png"}]
    for index, layer in enumerate(layers):
        work.write(f"jobs/{index}.json",
                   {"size": [32, 32], "time": 1, "background": "gray", "layers": [layer]})
    add_job(work, "4")
    for index in range(5):
        work.run("render", f"jobs/{index}.json", "-o", f"golden/{index}.png")
    expected = "".join(f"ok    {index}\n" for index in range(5)) + "5 passed, 0 failed\n"
    for workers in (1, 3):
        assert work.run("test", "-j", workers, "--tolerance", 0).out == expected
    assert len(files_below(work / "golden")) == 5
