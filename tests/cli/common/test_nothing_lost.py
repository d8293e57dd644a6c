"""Commands that remove or replace files spare those that are not theirs."""

import subprocess

import numpy as np
import pytest

from harness import GLBAKE, environment, read_png
from suite_support import RAMP

JOB = {"size": [4, 4], "background": "red", "layers": []}
GREY = np.full((2, 2, 3), 9)


def sprite(image, **keys):
    return {"size": [4, 4], "layers": [{"type": "sprite", "image": image}], **keys}


def files(work):
    return {
        path: path.read_bytes()
        for path in work.folder.rglob("*")
        if path.is_file() and "glbake-out" not in path.parts
    }


def test_a_typo_in_a_job_does_not_get_its_goldens_or_inputs_pruned(work):
    work.write("golden/texture.png", np.full((2, 2, 3), 9))
    job = {"layers": [{"type": "sprite", "image": "../golden/texture.png"}]}
    work.write("jobs/a.json", {**job, "cases": {"x": {}, "y": {}}})
    work.run("test", "--update")
    work.write("jobs/a.json", {**job, "casse": {"x": {}, "y": {}}})
    before = files(work)
    work.run("test", "--update", work.write("jobs/gone.json", JOB))
    (work / "jobs/gone.json").unlink()
    work.run("test", "--prune", status=1)
    assert files(work) == before


def test_a_job_that_does_not_parse_keeps_the_inputs_of_its_base(work):
    work.write("golden/texture.png", GREY)
    work.write("jobs/_base.json", sprite("../golden/texture.png"))
    work.write("jobs/b.json", '{"extends": "_base.json",}')
    work.run("test", "--prune", status=1)
    assert (work / "golden/texture.png").exists()


def test_a_broken_link_to_jobs_is_no_reason_to_pass_or_prune(work):
    work.write("jobs/a.json", JOB)
    work.write("lib/x.json", JOB)
    (work / "jobs/shared").symlink_to("../lib")
    work.run("test", "--update")
    (work / "lib").rename(work / "moved")
    assert "jobs/shared: error: the link is broken" in work.run("test", "--prune", status=2).err
    assert (work / "golden/shared/x.png").exists()


def test_a_bare_shader_keeps_its_golden_as_long_as_it_is_there(work):
    work.write("jobs/a.json", JOB)
    work.write("jobs/deep/s.frag", RAMP)
    work.run("test", "--update", "jobs", "jobs/deep/s.frag")
    assert work.run("test", "--prune", "--json").json["orphans"] == []
    (work / "jobs/deep/s.frag").unlink()
    assert work.run("test", "--prune", "--json").json["orphans"] == [
        "golden/deep/s.png", "golden/deep/s.record"]


@pytest.mark.parametrize("arguments, status", [
    ("test --update --prune --golden .", 2),
    ("test --update --prune --golden jobs", 2),
    ("test --prune --set cases=null", 2),
    ("test --junit art/logo.png", 2),
    ("test --junit jobs/b.json jobs/a.json", 2),
    ("test --junit glbake-out/report.html", 2),
    ("test --junit -", 2),
    ("sheet jobs/a.json -o jobs/b.png", 2),
    ("sheet jobs/a.json -o package.png", 2),
    ("sheet jobs/a.json -o typo.png", 2),
    ("sheet jobs/a.json -o level.png", 2),
    ("sheet jobs/a.json -o style.png --atlas css", 2),
    ("sheet jobs/a.json -o style.png --atlas godot", 2),
    ("render jobs/a.json -o style.css", 2),
    ("diff art/logo.png art/logo.png -o package.json", 2),
    ("render art/...json --clean", 2),
    ("render art/cases.json -o art/", 2),
    ("render art/logo.json -o new/../art/logo.png", 3),
    ("sheet jobs/b.json -o new/../jobs/b.png", 3),
    ("test --junit new/../jobs/a.json", 3),
])
def test_unrelated_files_are_not_removed_or_replaced(work, arguments, status):
    for name, contents in {
        "jobs/a.json": JOB,
        "jobs/b.json": {**JOB, "frames": 2},
        "package.json": {"name": "game"},
        "typo.json": '{"frames": 2, "layers": [],}',
        "level.json": {"textures": []},
        "style.css": "body { color: red }",
        "style.tres": '[gd_resource type="Theme"]',
        "art/logo.png": GREY,
        "art/logo.json": sprite("logo.png"),
        "art/...json": {**JOB, "frames": 2},
        "art/cases@a.png": GREY,
        "art/cases.json": sprite("logo.png", cases={
            "a": {}, "b": {"layers.0.image": "cases@a.png"}}),
    }.items():
        work.write(name, contents)
    before = files(work)
    assert "error" in work.run(*arguments.split(), status=status).err
    assert files(work) == before


def test_an_update_spares_what_another_job_reads(work):
    work.write("jobs/a.json", JOB)
    work.write("jobs/b.json", sprite("../golden/a/0005.png"))
    work.write("jobs/c.json", JOB)
    work.write("jobs/d.json", sprite("../golden/c.png"))
    work.write("golden/a/0005.png", GREY)
    work.write("golden/c.png", GREY)
    before = files(work)
    result = work.run("test", "--update", status=None)
    assert result.status and "golden/c.png: error: a job reads this file" in result.out
    assert before.items() <= files(work).items()


def test_a_sheet_replaces_its_own_atlases(work):
    work.write("a.json", JOB)
    kinds = ["json", "phaser", "aseprite", "godot", "cocos", "libgdx", "css"]
    for frames in 1, 3:
        work.run("sheet", "a.json", "-o", "s.png", "--frames", frames,
                 *(f"--atlas={kind}" for kind in kinds))
    assert "a_0002" in (work / "s.json").read_text()


def test_a_replaced_file_keeps_its_permissions_and_its_link(work):
    work.write("a.json", JOB)
    (work / "link.png").symlink_to("real.png")
    work.run("render", "a.json", "-o", "link.png")
    (work / "real.png").chmod(0o600)
    work.run("render", "a.json", "-o", "link.png", "--size", "3x3")
    assert (work / "link.png").is_symlink() and read_png(work / "real.png").shape == (3, 3, 4)
    assert (work / "real.png").stat().st_mode & 0o777 == 0o600


def test_a_log_that_is_standard_output_is_added_to(work):
    work.write("jobs/a.json", JOB)
    work.write("log", "earlier\n")
    with open(work / "log", "a") as log:
        subprocess.run([GLBAKE, "test", "--update", "--junit", "/dev/stdout"], cwd=work.folder,
                       stdout=log, env=environment(), check=True)
    text = (work / "log").read_text()
    assert text.startswith("earlier\n") and "<testcase" in text and text.endswith("0 failed\n")


@pytest.mark.parametrize("other", ["more/a.json", "jobs/a.frag"])
def test_an_update_takes_over_no_other_jobs_goldens(work, other):
    work.write("jobs/a.json", JOB)
    work.run("test", "--update")
    work.write(other, RAMP if other.endswith(".frag") else {**JOB, "background": "blue"})
    before = files(work)
    assert "are those of jobs/a.json" in work.run("test", "--update", other, status=1).out
    assert files(work) == before


def test_a_still_takes_over_no_frame_of_a_sequence(work):
    work.write("jobs/a.json", {**JOB, "frames": 2})
    work.run("test", "--update")
    work.write("jobs/a/0001.json", {**JOB, "background": "blue"})
    before = files(work)
    work.run("test", "--update", "jobs/a/0001.json", status=1)
    assert files(work) == before


@pytest.mark.parametrize("option", ["--out", "--golden"])
@pytest.mark.parametrize("job, contents", [("b.json", JOB), ("b.frag", RAMP)])
def test_a_folder_of_jobs_is_not_hidden_by_an_option(work, option, job, contents):
    work.write("jobs/a" + job[1:], contents)
    work.write(f"jobs/water/{job}", contents)
    said = work.run("test", "--update", option, "jobs/water", status=2).err
    assert f"holds jobs, such as jobs/water/{job}" in said


def test_prune_leaves_pictures_that_no_record_lists(work):
    for name in "a", "gone", "painted":
        work.write(f"jobs/{name}.json", JOB)
    work.run("test", "--update")
    for name in "gone", "painted":
        (work / f"jobs/{name}.json").unlink()
    work.write("golden/painted.png", GREY)
    work.write("golden/holiday/0001.png", GREY)
    found = work.run("test", "--prune", "--json").json
    assert found["strays"] == ["golden/holiday/0001.png", "golden/painted.png"]
    assert sorted(path.name for path in files(work)) == [
        "0001.png", "a.json", "a.png", "a.record", "painted.png"]


def test_an_empty_shard_says_that_it_tested_nothing(work):
    work.write("jobs/a.json", JOB)
    work.run("test", "--update")
    said = [work.run("test", "--shard", f"{index}/2").out for index in (1, 2)]
    assert sorted("Nothing was tested" in text for text in said) == [False, True]
