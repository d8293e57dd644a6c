"""`glbake test`: finding jobs, judging them, --update and --prune."""

import shutil
import subprocess

import pytest

from harness import GLBAKE, environment, read_png
from suite_support import RAMP, add_job, edit, files_below, kinds, ramp, verdict


def names(work, *arguments):
    return [job["name"] for job in work.run("test", "--json", *arguments, status=1).json["jobs"]]


def test_missing_golden_fails_until_updated(work):
    add_job(work, "a")
    add_job(work, "deep/b", frames=2)
    assert work.run("test", status=1).out.endswith("\n0 passed, 2 failed\n")
    assert (read_png(work / "glbake-out/a.actual.png") == ramp()).all()
    assert not (work / "golden").exists()
    work.run("test", "--update")
    assert (read_png(work / "golden/deep/b/0001.png") == ramp(1)).all()
    assert work.run("test").out == "ok    a\nok    deep/b\n2 passed, 0 failed\n"
    assert files_below(work / "glbake-out") == ["report.html"]


def test_names_and_shards(work):
    add_job(work, "sub/b")
    add_job(work, "a", cases={"x": {}, "y": {}})
    work.write("jobs/_base.json", "not a job")
    (work / "jobs/sub/loop").symlink_to("..")
    shutil.copytree(work / "jobs/sub", work / "other/in", ignore=shutil.ignore_patterns("loop"))
    assert names(work) == names(work, "jobs", "./jobs/a.json") == ["a@x", "a@y", "sub/b"]
    assert names(work, work / "jobs/sub/b.json") == ["sub/b"]
    assert names(work, "other") == names(work, "--root", "other", "other/in") == ["in/b"]
    assert names(work, "other/in/b.json") == ["b"]
    assert names(work, "--case", "y") == ["a@y"]
    assert [names(work, "--shard", f"{i}/2") for i in (1, 2)] == [["a@x", "a@y"], ["sub/b"]]


def test_no_jobs_and_clashing_names_are_refused(work):
    assert "no jobs found" in work.run("test", status=2).err
    work.write("jobs/_only.json", {})
    assert "no jobs found" in work.run("test", status=2).err
    add_job(work, "a")
    assert "no case matches" in work.run("test", "--case", "z", status=2).err
    work.write("other/a.json", {})
    assert "share its goldens" in work.run("test", "jobs", "other", status=2).err
    work.write("jobs/...json", {"layers": [], "frames": 1})
    assert "dots alone" in work.run("test", "jobs/...json", "--update", status=2).err


@pytest.mark.parametrize("golden, kind", [(b"junk", "unreadable"), (ramp()[:8], "size"),
                                          (ramp(blue=103), "pixels")], ids=range(3))
def test_bad_golden_fails_and_keeps_the_picture(work, golden, kind):
    add_job(work, "a")
    work.write("golden/a.png", golden)
    assert kinds(verdict(work, status=1)["problems"]) == [kind]
    assert (read_png(work / "glbake-out/a.actual.png") == ramp()).all()
    work.run("test", "--update")
    assert (read_png(work / "golden/a.png") == ramp()).all()


def test_update_writes_only_failing_frames_and_drops_extra_ones(work):
    add_job(work, "a", frames=3)
    for frame, blue in enumerate([102, 100, 100, 100]):
        work.write(f"golden/a/{frame:04}.png", ramp(frame, blue))
    assert "has 3 frames, and golden/a/ has 4" in work.run("test", status=1).out
    assert "has 5 frames, and golden/a/ has 4" in work.run("test", "--frames", 5, status=1).out
    work.write("golden/a/0001.png", ramp(1, 50))
    kept = (work / "golden/a/0000.png").read_bytes()
    assert verdict(work, "--update")["written_frames"] == 1
    assert (work / "golden/a/0000.png").read_bytes() == kept
    assert files_below(work / "golden/a") == ["0000.png", "0001.png", "0002.png"]
    work.run("test", "--update", "--time", 0)
    assert files_below(work / "golden") == ["a.png", "a.record"]


def test_settings_come_from_the_job_and_options_override_them(work):
    golden = ramp()
    golden[2, 3, 2] += 9
    work.write("golden/a.png", golden)
    add_job(work, "a")
    assert verdict(work, status=1)["passes_with"] == '"tolerance": 9 or "max_pixels": 1'
    work.run("test", "--ignore", "3,2,1,1", "--ignore", "9,9,1,1")
    for settings in [{"max_pixels": 1}, {"ignore": [[3, 2, 1, 1]]}, {"max_flip": 0.1},
                     {"tolerance": 9}]:
        add_job(work, "a", test=settings)
        work.run("test")
    work.run("test", "--tolerance", 8.5, status=1)


def test_sixteen_bit_goldens_see_less_than_a_level(work):
    add_job(work, "a", test={"tolerance": 0.1})
    work.run("test", "--update", "--bit-depth", 16)
    work.run("test")
    found = verdict(work, "-D", "BLUE=100.25", status=1)
    assert found["frames"][0]["max"] == pytest.approx(0.25, abs=0.01)


def test_probes(work):
    probe = {"at": [2, 15], "color": [56 / 255, 0, 100 / 255], "frame": 1}
    add_job(work, "a", frames=2, test={"golden": False, "probes": [probe]})
    work.run("test", "--update")
    assert "expects RGBA 56 0 100 255, and finds 56 0 103 255" in work.run(
        "test", "-D", "BLUE=103.0", status=1).out
    assert files_below(work / "glbake-out") == ["a/0001.actual.png", "report.html"]
    work.run("test", "--update", "-D", "BLUE=103.0", "--set", "test.golden=true", status=1)
    assert not (work / "golden").exists()
    for override, message in [("test.probes.0.at=[16,0]", "outside the 16 x 16"),
                              ("test.probes.0.frame=2", "no frame 2"),
                              ("test.probes=[]", "nothing would judge")]:
        assert message in work.run("test", "--set", override, status=1).out


def test_update_warns_of_a_single_colour(work):
    add_job(work, "flat", "void main() { gl_FragColor = vec4(1.0); }")
    add_job(work, "ramp")
    warnings = work.run("test", "--update").err
    assert "flat draws a single colour" in warnings and "ramp" not in warnings


def test_the_printed_command_accepts_just_that_case(work):
    add_job(work, "it's $HOME/a b", cases={"x*": {}, "xy": {}})
    shutil.move(work / "jobs", work / "suite")
    options = ["suite", "--golden", "g g", "-D", "BLUE=(7.0)", "--frames", 2]
    command = work.run("test", "--json", *options, status=1).json["jobs"][0]["accept"]
    subprocess.run(command, shell=True, cwd=work.folder, check=True,
                   env=environment(PATH=GLBAKE.parent))
    jobs = work.run("test", "--json", "--skip-unchanged", *options, status=1).json["jobs"]
    assert [job["status"] for job in jobs] == ["unchanged", "failed"]


def test_prune_removes_just_the_orphans_of_a_whole_run(work):
    add_job(work, "gone/seq", frames=2)
    add_job(work, "broken", cases={"x": {}})
    add_job(work, "kept", cases={"x": {}, "y": {}})
    work.write("golden/texture.png", ramp())
    work.write("golden/notes.txt", "mine")
    work.write("jobs/sprite.json",
               {"layers": [{"type": "sprite", "image": "../golden/texture.png"}]})
    work.run("test", "--update")
    before = files_below(work / "golden")
    shutil.rmtree(work / "jobs/gone")
    add_job(work, "kept", cases={"x": {}})
    work.write("jobs/broken.json", "{")
    orphans = ["gone/seq/0000.png", "gone/seq/0001.png", "gone/seq.record", "kept@y.png",
               "kept@y.record"]
    assert work.run("test", "--json", status=1).json["orphans"] == [f"golden/{o}" for o in orphans]
    for part in [["jobs/kept.json"], ["--shard", "1/2"], ["--case", "x"]]:
        assert "whole suite" in work.run("test", "--prune", *part, status=2).err
    assert files_below(work / "golden") == before
    work.run("test", "--prune", status=1)
    assert files_below(work / "golden") == [name for name in before if name not in orphans]


def test_no_output_overwrites_an_input(work):
    work.write("jobs/a.png", ramp())
    work.write("jobs/a.json", {"layers": [{"type": "sprite", "image": "a.png"}]})
    assert "holds jobs" in work.run("test", "--update", "--golden", "jobs", status=2).err
    work.write("art/b.png", ramp())
    work.write("jobs/b.json", {"layers": [{"type": "sprite", "image": "../art/b.png"}]})
    assert "not overwritten" in work.run("test", "--update", "--golden", "art", status=1).out
    assert (read_png(work / "art/b.png") == ramp()).all()
    assert "not overwritten" in work.run("test", "--junit", "jobs/a.png", status=2).err
    assert (read_png(work / "jobs/a.png") == ramp()).all()


def test_a_failed_write_is_the_machines_fault(work):
    add_job(work, "a")
    work.write("golden", "a file")
    assert "cannot write" in work.run("test", "--update", status=3).out


def test_a_long_failure_lists_few_frames_but_keeps_the_worst(work):
    add_job(work, "a", RAMP.replace("40.0 *", "0.0 *"), frames=60)
    work.run("test", "--update")
    edit(work, "jobs/a.frag", "at.y, BLUE", "at.y, at.x < u_time * 2.0 + 3.0 ? 0.0 : BLUE")
    found = verdict(work, status=1)
    assert (found["failed_frames"], len(found["frames"])) == (60, 48)
    assert (found["frames"][-1]["frame"], found["frames"][-1]["pixels"]) == (59, 256)
    assert len(files_below(work / "glbake-out/a")) == 120


def test_the_pictures_named_are_those_of_the_worst_frame(work):
    def write_job(color):
        code = "uniform float u_time; void main() { gl_FragColor = vec4(%s); }" % color
        work.write("jobs/a.json", {"size": [8, 8], "time": [2, 6, 4],
                                   "layers": [{"type": "shader", "fragment": {"code": code}}]})
    write_job("0.0")
    work.run("test", "--update")
    write_job("gl_FragCoord.x < u_time")
    report = work.run("test", status=1).out
    assert "the worst is frame 1: 48 pixels" in report and "a/0001.actual.png" in report


def test_ignoring_every_pixel_is_refused(work):
    add_job(work, "a")
    work.run("test", "--update")
    halves = ["--ignore", "0,0,8,16", "--ignore", "8,0,99,15", "--ignore", "8,15,7,1"]
    last = ["--ignore", "15,15,1,1"]
    work.run("test", *halves)
    work.run("diff", "golden/a.png", "golden/a.png", *halves)
    assert "covers the whole picture" in work.run("test", *halves, *last, status=1).out
    result = work.run("diff", "golden/a.png", "golden/a.png", *halves, *last, status=2)
    assert "covers the whole 16 x 16 picture" in result.err


def test_check_finds_a_probe_outside_the_picture(work):
    add_job(work, "a", test={"probes": [{"at": [16, 0], "color": "red"}]})
    assert "outside the 16 x 16 picture" in work.run("check", "jobs/a.json", status=2).err
    for key in "size", "SIZE":
        work.run("check", "jobs/a.json", "--set", f"{key}=[8,8]")
