"""`glbake merge`: the shards give what a whole run does, and never a wrong pass."""

import ctypes
import re
import shlex
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

from harness import GLBAKE, Workspace, environment, faulty
from suite_support import (SOFTPIPE, add_drifting_job, add_job, commit, edit, files_below, ramp,
                           verdict)

MARKUP = "<img src=x onerror=alert(1)>&'\""
SECOND = "shards/2/shard-2-of-2.result"
JUNIT = ["--junit", "glbake-out/junit.xml"]


def shard(work, index, count, *arguments, out="shards/{}", **options):
    return work.run("test", "--shard", f"{index}/{count}", "--out", out.format(index), *arguments,
                    **{"status": None, **options})


def shards(work, count, *arguments, **options):
    for index in range(1, count + 1):
        shard(work, index, count, *arguments, **options)


@pytest.fixture
def pair(work):
    """Two shards that have passed, and have been merged."""
    for name in "ab":
        add_job(work, name)
    work.run("test", "--update")
    shards(work, 2, status=0)
    work.run("merge", "shards", *JUNIT)
    return work


@pytest.fixture
def mixed(work):
    """A suite with most kinds of verdict, an orphan and a stray."""
    for name in ("fine", "gone", "still", MARKUP):
        add_job(work, name)
    add_job(work, "sub/film", frames=3, cases={"x": {}, "y": {}})
    work.run("test", "--update")
    (work / "jobs/gone.json").unlink()
    work.write("golden/stray.png", ramp())
    for name in ("still", "sub/film", MARKUP):
        edit(work, f"jobs/{name}.frag", "100.0", "140.0")
    add_job(work, "new")
    add_job(work, "broken", "void main() { oops; }")
    return work


def refusal(work, *arguments, status=2):
    result = work.run("merge", *(arguments or ["shards"]), *JUNIT, "--json", status=status)
    assert not result.json["ok"] and result.json["diagnostics"] and not result.json["passed"]
    assert not {"report.html", "junit.xml"} & set(files_below(work / "glbake-out"))
    return result.err


def outcome(work, *command, **options):
    """All that a run gives, less its times and its command line."""
    shutil.rmtree(work / "glbake-out", ignore_errors=True)
    plain = work.run(*command, status=None, **options)
    document = work.run(*command, "--json", *JUNIT, status=plain.status, **options).json
    del document["command"]
    for job in document["jobs"]:
        del job["seconds"]
    files = {name: re.sub(rb' time="[\d.]+"|"seconds":[\d.]+|"command":"(\\.|[^"\\])*"', b"",
                          (work / "glbake-out" / name).read_bytes())
             for name in files_below(work / "glbake-out")}
    return {"status": plain.status, "out": plain.out, "err": plain.err, "json": document, **files}


@pytest.mark.parametrize("count, out", [(1, "shards"), (3, "shards/{}"), (9, "shards")])
def test_the_merge_equals_the_whole_run(mixed, count, out):
    whole = outcome(mixed, "test")
    assert whole["status"] == 1 and whole["json"]["orphans"] and whole["json"]["strays"]
    shards(mixed, count, out=out)
    assert outcome(mixed, "merge", "shards") == whole


@pytest.mark.parametrize("arguments", [["--against", "HEAD"], ["--case", "x"], ["--skip-unchanged"],
                                       ["jobs/fine.json", "--tolerance", 3]], ids=str)
def test_so_it_does_with_other_options(mixed, arguments):
    commit(mixed)
    edit(mixed, "jobs/sub/film.frag", "140.0", "150.0")
    shards(mixed, 2, *arguments)
    assert outcome(mixed, "merge", "shards/2", "shards/1") == outcome(mixed, "test", *arguments)


@pytest.mark.parametrize("arguments, status", [([], 1), (["--allow-drift"], 0)])
def test_drift_is_judged_as_the_shards_judged_it(work, arguments, status):
    add_drifting_job(work)
    shards(work, 2, *arguments, env=SOFTPIPE)
    merged = outcome(work, "merge", "shards")
    assert (merged["status"], merged["json"]["drifted"]) == (status, 1)
    assert merged == outcome(work, "test", *arguments, env=SOFTPIPE)


def test_shards_that_update_discovered_shaders_merge(work):
    for name in "abc":
        add_job(work, name)
        (work / f"jobs/{name}.json").unlink()
    shards(work, 3, "--update", "--size", "8x8", status=0)
    assert work.run("merge", "shards").out.count("wrote") == 3


def test_the_report_works_with_no_checkout_and_no_gl(mixed, browser):
    mixed.run("test", status=1)
    browser.open(mixed / "glbake-out/report.html")

    def seen():
        browser.wait("document.querySelector('.job canvas')")
        return browser.texts("h1, .partial, .job h2, .job pre, .orphans td, .strays td")

    whole = seen()
    shards(mixed, 3)
    elsewhere = Workspace(mixed / "elsewhere")
    shutil.move(mixed / "shards", elsewhere / "artifacts")
    elsewhere.run("merge", "artifacts", status=1, env={"GALLIUM_DRIVER": "none"})
    browser.open(elsewhere / "glbake-out/report.html")
    assert seen() == whole and any(MARKUP in text for text in whole)
    assert browser.evaluate(
        "results.jobs.find((job) => job.name === 'still').frames.map("
        "(frame) => Object.keys(frame.pictures))") == [["expected", "actual", "diff"]]
    browser.press("/", *"still", "Enter")
    browser.wait("[...document.querySelectorAll('.job:not([hidden]) canvas')].length > 2")
    browser.wait("document.querySelector('.job:not([hidden])').textContent.includes('140')")
    assert len(browser.texts(".job")) == 1
    assert np.any(browser.screenshot()[..., 2] == 140)


@pytest.mark.parametrize("shard_out, out", [("my out/{}", "my out"), ("glbake-out", "glbake-out"),
                                            ("glbake-out", "all")])
def test_the_merge_may_write_among_the_shards(pair, shard_out, out):
    edit(pair, "jobs/b.frag", "100.0", "110.0")
    shards(pair, 2, out=shard_out)
    merge = ["merge", shard_out.removesuffix("/{}"), "--out", out, "--json"]
    pair.run(*merge, status=1)
    job = pair.run(*merge, status=1).json["jobs"][1]
    assert job["frames"][0]["diff"] == f"{out}/b.diff.png" and (pair / out / "b.diff.png").exists()
    assert job["accept"] == verdict(pair, "--out", out, "jobs/b.json", status=1)["accept"]
    pair.run(*shlex.split(job["accept"])[1:])
    shards(pair, 2, out=shard_out)
    pair.run(*merge)
    assert not [name for name in files_below(pair / out) if name.endswith(".png")]


def test_the_pictures_of_a_mended_job_go(pair):
    pair.write("glbake-out/b.diff.png", ramp())
    pair.write("glbake-out/mine.png", ramp())
    pair.run("merge", "shards")
    assert files_below(pair / "glbake-out") == ["junit.xml", "mine.png", "report.html"]


def test_missing_and_repeated_shards_are_named(pair):
    assert "shard 2 of 2 is missing" in refusal(pair, "shards/1")
    assert "shard 1 of 2 is missing" in refusal(pair, "shards/2")
    assert "shard 1 of 2 is given twice" in refusal(pair, "shards/1", "shards/1")
    assert "shard 2 of 2 is given twice" in refusal(pair, "shards", "shards/2")
    assert "jobs: error: no shard has left a result" in refusal(pair, "shards", "jobs")
    assert "nowhere: error: cannot read" in refusal(pair, "shards", "nowhere")
    shard(pair, 2, 5)
    assert "of 5 and of 2 shards" in refusal(pair)
    assert "shards 3 to 5 of 5 are missing" in refusal(pair, "shards/2")


def test_a_shared_folder_forgets_another_count(pair):
    shards(pair, 3, out="shared")
    shards(pair, 2, out="shared")
    pair.run("merge", "shared")
    pair.run("test", "--out", "shared")
    assert "no shard has left a result" in refusal(pair, "shared")


def test_shards_with_other_options_are_refused(pair):
    commit(pair)
    shutil.copytree(pair / "golden", pair / "other")
    for arguments, words in [
            ("--tolerance 9", "settings for comparing"), ("--ignore 0,0,1,1", "settings for"),
            ("-D X", "options for the jobs"), ("--allow-drift", "--allow-drift"),
            ("--skip-unchanged", "--skip-unchanged"), ("--update", "--update"),
            ("--against HEAD", "--against"), ("--golden other", "--golden"),
            ("jobs/a.json", "lists of jobs"), ("--run-id x", 'run ids are "x" and ""')]:
        shard(pair, 2, 2, *arguments.split(), status=0)
        assert words in refusal(pair)
    shard(pair, 2, 2, "-j", 1, "--json", "--timeout", 50)
    pair.run("merge", "shards")


@pytest.mark.parametrize("name, contents", [("jobs/a.frag", "void main() {}"),
                                            ("golden/a.png", ramp(blue=0))], ids=["in", "golden"])
def test_a_result_from_before_an_edit_is_refused(pair, name, contents):
    pair.write(name, contents)
    assert f"{name}: error: this file is not as the shards read it" in refusal(pair)
    shard(pair, 2, 2, status=0)
    assert f"{name} was not the same for both" in refusal(pair)


def test_a_run_id_refuses_results_that_are_all_old(pair):
    assert "shard 1 of 2 is left from another run" in refusal(pair, "shards", "--run-id", "new")
    shards(pair, 2, env={"GLBAKE_RUN_ID": "new"})
    pair.run("merge", "shards", "--run-id", "new")
    assert "--run-id" in pair.run("merge", "shards", "--run-id", "", status=2).err


@pytest.mark.parametrize("arguments", ["--no-such-option", "nowhere", "--prune", "--against none"])
def test_a_rerun_that_is_refused_leaves_no_result(pair, arguments):
    shard(pair, 2, 2, *arguments.split(), status=2)
    assert "shard 2 of 2 is missing" in refusal(pair)


def test_a_killed_rerun_leaves_no_result(pair):
    with subprocess.Popen([GLBAKE, "test", "--shard", "2/2", "--out", "shards/2"], cwd=pair.folder,
                          env=environment(**faulty("hang"))) as process:
        deadline = time.monotonic() + 30
        while (pair / SECOND).exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert "shard 2 of 2 is missing" in refusal(pair)


def test_a_shard_s_machine_faults_give_status_3(pair):
    shard(pair, 2, 2, env={"GALLIUM_DRIVER": "none", "GLBAKE_BACKEND": "egl"}, status=3)
    assert "shard 2 of 2 stopped early" in refusal(pair, status=3)
    shard(pair, 2, 2, "--junit", "/dev/full", status=3)
    assert "/dev/full" in pair.run("merge", "shards", status=3).err


def test_damaged_and_later_results_are_refused(pair):
    edit(pair, "jobs/b.frag", "100.0", "110.0")
    shards(pair, 2)
    sound = (pair / SECOND).read_bytes()
    for damaged in [b"", sound[:10], sound[:32], sound[:-1], sound + b"\0", b"{}",
                    sound.replace(b'"passed":false', b'"passed":true')]:
        pair.write(SECOND, damaged)
        assert f"{SECOND}: error: this result is damaged" in refusal(pair)
    pair.write(SECOND, sound.replace(b"glbake-shard 1", b"glbake-shard 2"))
    assert "in format 2" in refusal(pair)
    pair.write(SECOND, sound)
    pair.write("shards/2/b.actual.png", ramp())
    (pair / "shards/2/b.diff.png").unlink()
    assert re.search("b.actual.png.*has changed.*\n.*b.diff.png.*is missing", refusal(pair))


@pytest.mark.parametrize("old, new, words", [
    (rb'"build":"', b'"build":"0', "different builds"),
    (rb'"name":"b"', b'"name":"../b"', "leads out of the folder"),
    (rb'"jobs":\[.*\}\],"orphans"', b'"jobs":[],"orphans"', "judged 1 jobs, and the suite has 2"),
    (rb'"index":2', b'"index":3', "damaged")], ids=["build", "name", "jobs", "index"])
def test_a_sound_digest_is_not_enough(pair, old, new, words):
    body = re.sub(old, new, (pair / SECOND).read_bytes().partition(b"\n")[2])
    digest = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    digest.restype = ctypes.c_uint64
    pair.write(SECOND, b"glbake-shard 1 %016x\n" % digest(body, ctypes.c_size_t(len(body))) + body)
    assert words in refusal(pair)


def test_junit_overwrites_nothing_else(pair):
    for path in ("shards/1", SECOND, "jobs/a.json", "-"):
        assert "--junit" in pair.run("merge", "--junit", path, "shards", status=2).err
    pair.run("merge", "shards")
