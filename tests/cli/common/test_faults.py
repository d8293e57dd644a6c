"""Signals, full disks and rival runs leave whole files, and say what happened."""

import ctypes
import os
import resource
import select
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from harness import GLBAKE, environment, read_png
from suite_support import add_job, edit, files_below

# Noise does not compress, so much of a run is spent writing.
NOISE = """#version 300 es
precision highp float;
out vec4 color;
void main() {
    uvec3 bits = uvec3(gl_FragCoord.x + 512.0 * gl_FragCoord.y) * uvec3(747796405, 2891336, 27780);
    bits = (bits ^ bits >> 15) * 2246822519u;
    color = vec4(vec3((bits ^ bits >> 13) >> 24) / 255.0, float(ALPHA) / 255.0);
}
"""
SIZE = [512, 384]
MESSAGES = {
    signal.SIGINT: "glbake: interrupted\n",
    signal.SIGTERM: "glbake: stopped by SIGTERM\n",
    signal.SIGHUP: "glbake: stopped by SIGHUP\n",
    signal.SIGKILL: "",
}


def add_noise(work, name, frames, alpha=255):
    add_job(work, name, NOISE.replace("ALPHA", str(alpha)), size=SIZE, frames=frames)


def start(work, *arguments, ignored=()):
    def set_signals():
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)

    return subprocess.Popen([GLBAKE, *map(str, arguments)], cwd=work.folder, env=environment(),
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                            preexec_fn=set_signals, start_new_session=True)


def drafts(folder):
    return list(folder.glob(".glbake-*.tmp"))


def wait_until(run, condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert run.poll() is None and time.monotonic() < deadline


def freeze_in_mid_write(run, folder):
    """Stops the run's processes at a moment when a file is half written."""
    def is_caught():
        if not drafts(folder) or not list(folder.glob("*.png")):
            return False
        os.killpg(run.pid, signal.SIGSTOP)
        time.sleep(0.05)
        return bool(drafts(folder)) or os.killpg(run.pid, signal.SIGCONT)

    wait_until(run, is_caught)


def alphas(folder):
    """The alpha of each picture, all of which must be whole."""
    found = []
    for path in sorted(folder.glob("*.png")):
        picture = read_png(path)
        assert picture.shape == (SIZE[1], SIZE[0], 4) and np.ptp(picture[..., 3]) == 0
        found.append(picture[0, 0, 3])
    return found


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("number", MESSAGES)
def test_a_signal_in_mid_write_leaves_whole_frames(work, number, threads):
    add_noise(work, "a", 2000)
    run = start(work, "render", "jobs/a.json", "-o", "out/", "-j", threads)
    freeze_in_mid_write(run, work / "out")
    run.send_signal(number)
    run.send_signal(signal.SIGCONT)
    assert run.communicate(timeout=60)[1] == MESSAGES[number] and run.returncode == -number
    assert 0 < len(alphas(work / "out")) < 2000
    assert bool(drafts(work / "out")) == (number == signal.SIGKILL)


def test_nohup_is_respected(work):
    add_noise(work, "a", 40)
    run = start(work, "render", "jobs/a.json", "-o", "out/", ignored=[signal.SIGHUP])
    wait_until(run, (work / "out").exists)
    run.send_signal(signal.SIGHUP)
    assert run.communicate(timeout=120)[1] == "" and len(alphas(work / "out")) == 40


def test_ctrl_c_ends_a_wait_for_a_named_pipe(work):
    os.mkfifo(work / "pipe.png")
    reader = os.open(work / "pipe.png", os.O_RDONLY | os.O_NONBLOCK)
    add_noise(work, "a", 1)
    run = start(work, "render", "jobs/a.json", "--frame", 0, "-o", "pipe.png")
    assert select.select([reader], [], [], 120)[0]
    run.send_signal(signal.SIGINT)
    assert run.communicate(timeout=60)[1] == MESSAGES[signal.SIGINT]
    os.close(reader)


def children_of(run):
    return Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()


@pytest.mark.parametrize("number, send", [
    (signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill), (signal.SIGKILL, os.kill)])
def test_a_stopped_update_loses_no_golden_and_leaves_no_worker(work, number, send):
    goldens = work / "golden/a"
    add_noise(work, "a", 60)
    work.run("test", "--update")
    add_noise(work, "a", 60, alpha=100)
    run = start(work, "test", "--update")
    freeze_in_mid_write(run, goldens)
    (worker,) = [os.pidfd_open(int(child)) for child in children_of(run)]
    send(run.pid, number)
    os.killpg(run.pid, signal.SIGCONT)
    assert run.communicate(timeout=60)[1] == MESSAGES[number] and run.returncode == -number
    assert select.select([worker], [], [], 60)[0]
    found = alphas(goldens)
    assert len(found) == 60 and 255 in found and not drafts(goldens)
    work.run("test", "--skip-unchanged", status=1)
    work.run("test", "--update")
    assert alphas(goldens) == [100] * 60


def test_two_runs_into_one_folder_never_show_a_mixed_file(work):
    add_noise(work, "a", 40)
    add_noise(work, "b", 40, alpha=100)
    wholes = {work.run("render", f"jobs/{name}.json", "--frame", 0, "-o", "-").bytes
              for name in "ab"}
    runs = [start(work, "render", f"jobs/{name}.json", "-o", "out/") for name in "abab"]
    while any(run.poll() is None for run in runs):
        assert {path.read_bytes() for path in work.folder.glob("out/*.png")} <= wholes
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0)] * 4
    assert files_below(work / "out") == [f"{i:04}.png" for i in range(40)]
    assert {path.read_bytes() for path in work.folder.glob("out/*.png")} <= wholes


def snapshot(work):
    return {name: (work / name).read_bytes() for name in files_below(work.folder)}


def with_room_for(size):
    return {"env": {"MESA_SHADER_CACHE_DISABLE": "true"},
            "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_sheet_keeps_its_old_page_when_its_atlas_does_not_fit(work):
    work.write("a.json", {"size": [2, 2], "background": "red", "frames": 2, "layers": []})
    work.run("sheet", "a.json", "-o", "s.png")
    before = snapshot(work)
    result = work.run("sheet", "a.json", "-o", "s.png", "--frames", 50, status=3,
                      **with_room_for(2000))
    assert "s.json: error: cannot write" in result.err and snapshot(work) == before


def test_an_update_on_a_full_disk_keeps_the_goldens(work):
    add_noise(work, "a", 3)
    work.run("test", "--update")
    add_noise(work, "a", 2, alpha=100)
    result = work.run("test", "--update", status=3, **with_room_for(100_000))
    assert "cannot write" in result.out and alphas(work / "golden/a") == [255] * 3
    assert not drafts(work / "golden/a")


def obey_permissions():
    """Root writes anywhere, until it drops CAP_DAC_OVERRIDE (1) with PR_CAPBSET_DROP (24)."""
    ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


@pytest.mark.parametrize("arguments", [
    "render jobs/a.json -o locked/",
    "render jobs/a.json -o locked/a.png",
    "render jobs/a.json -o locked/a.apng",
    "sheet jobs/a.json -o locked/a.png",
    "diff locked/a.png locked/a.png -o locked/d.png",
    "init burst -o locked",
    "test --update --golden locked --out .",
    "test --out locked",
])
def test_a_read_only_folder_is_named_and_left_alone(work, arguments):
    add_job(work, "a")
    work.run("test", "--update", "--golden", "locked", "--out", ".")
    edit(work, "jobs/a.frag", "100.0", "200.0")
    (work / "locked").chmod(0o555)
    before = {path: path.read_bytes() for path in (work / "locked").iterdir()}
    result = work.run(*arguments.split(), status=3, preexec_fn=obey_permissions)
    (work / "locked").chmod(0o755)
    assert any("locked/" in line and "cannot write: Permission denied" in line
               for line in (result.out + result.err).splitlines())
    assert {path: path.read_bytes() for path in (work / "locked").iterdir()} == before


@pytest.mark.parametrize("arguments", ["test", "check jobs/a.json", "sheet jobs/a.json", "info"])
def test_a_closed_pipe_is_named(work, arguments):
    add_job(work, "a")
    work.run("test", "--update")
    reader, closed = os.pipe()
    os.close(reader)
    run = subprocess.run([GLBAKE, *arguments.split()], cwd=work.folder, stdout=closed,
                         stderr=subprocess.PIPE, env=environment(), text=True)
    os.close(closed)
    assert run.returncode == 3 and "cannot write to standard output" in run.stderr
    assert run.stderr.endswith(("standard output\n", "Broken pipe\n"))
