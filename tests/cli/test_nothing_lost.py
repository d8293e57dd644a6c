"""Commands that remove or replace files spare those that are not theirs."""

import numpy as np
import pytest

JOB = {"size": [4, 4], "background": "red", "layers": []}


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
    work.write("golden/gone.png", "an orphan")
    work.run("test", "--prune", status=1)
    assert files(work) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["test", "--update", "--prune", "--golden", "."],
        ["test", "--update", "--prune", "--golden", "jobs"],
        ["test", "--junit", "art/logo.png"],
        ["sheet", "jobs/a.json", "-o", "jobs/b.png"],
        ["sheet", "jobs/a.json", "-o", "package.png"],
    ],
)
def test_unrelated_files_are_not_removed_or_replaced(work, arguments):
    work.write("jobs/a.json", JOB)
    work.write("jobs/b.json", {**JOB, "frames": 2})
    work.write("package.json", {"name": "game"})
    work.write("art/logo.png", np.full((2, 2, 3), 9))
    before = files(work)
    work.run(*arguments, status=2)
    assert files(work) == before


def test_a_sheet_replaces_its_own_atlases(work):
    work.write("a.json", JOB)
    for frames in 1, 3:
        work.run(
            "sheet",
            "a.json",
            "-o",
            "s.png",
            "--frames",
            frames,
            "--atlas",
            "json",
            "--atlas",
            "phaser",
            "--atlas",
            "aseprite",
        )
    assert "a_0002" in (work / "s.json").read_text()
