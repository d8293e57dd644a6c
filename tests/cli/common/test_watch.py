"""--watch runs again when it should, only then, and never leaves half of an output."""

import os
import signal
import time

import numpy as np
import pytest

from harness import faulty, read_png
from watch_support import Watcher

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]


def shader(color):
    return f"void main() {{ gl_FragColor = vec4({str(color)[1:-1]}) / 255.0; }}\n"


def plain(color, **keys):
    return {"size": [4, 4], "background": [level / 255 for level in color], "layers": [], **keys}


def color_of(path):
    return read_png(path)[0, 0].tolist()


def save(work, name, contents):
    """As most editors do: a new file takes the name of the old."""
    (work / name).parent.mkdir(parents=True, exist_ok=True)
    os.replace(work / work.write(".new" + (work / name).suffix, contents), work / name)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_every_way_of_saving_is_seen(work):
    work.write("a.frag", shader(RED))
    work.write("elsewhere/blue.frag", shader(BLUE))
    with Watcher(work, "render", "a.frag", "--size=4x4") as watcher:
        watcher.round()
        assert color_of(work / "a.png") == RED
        before = (work / "a.frag").stat()
        with open(work / "a.frag", "r+") as file:  # the same file, size and time of change
            file.write(shader(GREEN))
        os.utime(work / "a.frag", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert "a.frag changed" in watcher.round() and color_of(work / "a.png") == GREEN
        (work / "a.frag").unlink()
        assert "No such file" in watcher.round("failed") and color_of(work / "a.png") == GREEN
        (work / "a.frag").symlink_to("elsewhere/blue.frag")
        watcher.round()
        assert color_of(work / "a.png") == BLUE
        save(work, "elsewhere/blue.frag", shader(RED))
        watcher.round()
        assert color_of(work / "a.png") == RED
        work.write("notes.txt", "no input")
        watcher.assert_quiet()


def test_a_missing_input_in_a_missing_folder(work):
    work.write("a.frag", '#include "lib/deep/color.glsl"\n')
    with Watcher(work, "render", "a.frag", "--size=4x4") as watcher:
        assert "color.glsl" in watcher.round("failed")
        save(work, "lib/deep/color.glsl", shader(GREEN))
        watcher.round()
        assert color_of(work / "a.png") == GREEN


def test_a_sequence_that_fails_part_way_leaves_the_old_one(work):
    work.write("a.json", plain(RED, frames=6))
    with Watcher(work, "render", "a.json", "--clean") as watcher:
        watcher.round()
        (work / "a/0003.png").unlink()
        old = contents(work / "a")
        (work / "a/0003.png").mkdir()
        save(work, "a.json", plain(GREEN, frames=5))
        assert "0003.png" in watcher.round("failed, so the output is as it was")
        (work / "a/0003.png").rmdir()
        assert contents(work / "a") == old
        save(work, "a.json", plain(BLUE, frames=4))
        watcher.round()
        assert [color_of(path) for path in (work / "a").iterdir()] == [BLUE] * 4


@pytest.mark.parametrize("fault, words", [("hang", "timed out"), ("crash", "crashed")])
def test_watching_outlives_the_driver(work, fault, words):
    work.write("a.frag", shader(RED))
    work.write("a.png", np.array([[GREEN]]))
    with Watcher(work, "render", "a.frag", "--timeout", 0.3 if fault == "hang" else 100,
                 env=faulty(fault)) as watcher:
        assert words in watcher.round("failed")
        save(work, "a.frag", "nonsense")
        assert "a.frag changed" in watcher.round("failed") and color_of(work / "a.png") == GREEN


def start_long_round(work):
    """Returns once some of a very long sequence has been written."""
    save(work, "a.json", plain(GREEN, frames=100000, size=[512, 512]))
    wait_until(lambda: len(list((work / "a").glob(".glbake-*"))) > 1)


def test_a_change_gives_up_the_round_under_way(work):
    work.write("a.json", plain(RED, frames=2))
    with Watcher(work, "render", "a.json") as watcher:
        watcher.round()
        start_long_round(work)
        save(work, "a.json", plain(BLUE, frames=2))
        said = watcher.round()
        assert said.count("a.json changed") == 2 and "SIGTERM" not in said
        assert [color_of(path) for path in (work / "a").iterdir()] == [BLUE] * 2


@pytest.mark.parametrize("number, kill", [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill)])
def test_stopping_leaves_no_process_and_no_temporary_file(work, number, kill):
    work.write("a.json", plain(RED, frames=2))
    # A shell starts a background job, as this may be, with Ctrl-C ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with Watcher(work, "render", "a.json") as watcher:
        signal.signal(signal.SIGINT, earlier)
        watcher.round()
        old = contents(work / "a")
        start_long_round(work)
        kill(watcher.process.pid, number)
        assert watcher.process.wait(60) == -number
        with pytest.raises(ProcessLookupError):
            os.killpg(watcher.process.pid, 0)
        assert len(watcher.pipe.read().splitlines()) == 2  # the change, and the signal
    assert contents(work / "a") == old


def test_a_suite_follows_its_folder_and_its_goldens(work):
    work.write("jobs/a.json", plain(RED))
    work.run("test", "--update")
    with Watcher(work, "test") as watcher:
        assert "1 passed" in watcher.round()
        save(work, "golden/a.png", np.full((4, 4, 4), BLUE))
        assert "1 failed" in watcher.round("failed") and (work / "glbake-out/a.diff.png").exists()
        for name in ".a.json.swp", "a.json~", "4913":
            work.write(f"jobs/{name}", "")
        watcher.assert_quiet()
        (work / "jobs/.more").mkdir()
        work.write("jobs/.more/b.json", plain(GREEN))
        (work / "jobs/.more").rename(work / "jobs/more")
        assert "2 failed" in watcher.round("failed")
        (work / "jobs/a.json").unlink()
        assert "1 failed" in watcher.round("failed")


def test_a_run_is_not_started_by_its_own_files(work):
    work.write("a.frag", shader(RED))
    with open(work / "results.json", "w") as results, Watcher(
            work, "test", ".", "--update", "--junit=results/junit.xml", "--json", "--size=4x4",
            "--frames=2", stdout=results) as watcher:
        assert "changed" not in watcher.round()
        watcher.assert_quiet()
        save(work, "a.frag", shader(GREEN))
        assert watcher.round().count("changed") == 1
        watcher.assert_quiet()
        (work / "golden/a/0001.png").unlink()
        watcher.round()
        assert color_of(work / "golden/a/0001.png") == GREEN


def test_a_sheet_follows_a_folder_of_frames(work):
    work.write("walk/0.png", np.full((4, 4, 4), RED))
    with Watcher(work, "sheet", "walk", "--columns=2") as watcher:
        watcher.round()
        save(work, "walk/1.png", np.full((4, 4, 4), BLUE))
        watcher.round()
        assert read_png(work / "walk.png")[0, ::4].tolist() == [RED, BLUE]


@pytest.mark.parametrize("arguments, words", [
    (["render", "-"], "needs files"),
    (["render", "a.json", "-o-"], "needs files"),
    (["render", "a.json", "--input=-"], "needs files"),
    (["sheet", "/dev/stdin"], "can be read only once"),
    (["sheet", "a.json", "--preview=a.txt"], "a preview is an .html file"),
])
def test_what_no_change_could_mend_ends_the_run(work, arguments, words):
    work.write("a.json", plain(RED))
    assert words in work.run(*arguments, "--watch", status=2).err
