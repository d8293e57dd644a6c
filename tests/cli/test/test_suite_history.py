"""`glbake test` with Git: --against, and drift that comes with an edit."""

import shutil

import pytest

from harness import Workspace, read_png
from suite_support import (GAIN, RAMP, SOFTPIPE, add_drifting_job, add_job, commit, edit,
                           files_below, git, kinds, ramp, statuses, verdict)

INCLUDES = '#include "blue.glsl"\n' + RAMP


def test_against_draws_only_what_changed_and_disturbs_nothing(work):
    for name in "same", "comment", "changed":
        add_job(work, name)
    commit(work)
    edit(work, "jobs/comment.frag", "void main", "// A ramp.\nvoid main")
    edit(work, "jobs/changed.frag", "100.0", "130.0")
    git(work, "add", "jobs/comment.frag")
    before = git(work, "status", "--porcelain").stdout, files_below(work / ".git")
    assert statuses(work, "--against", "HEAD", status=1) == {
        "changed": "failed", "comment": "passed", "same": "unchanged"}
    assert (git(work, "status", "--porcelain").stdout, files_below(work / ".git")) == before
    assert files_below(work / "glbake-out") == [
        "changed.actual.png", "changed.before.png", "changed.diff.png", "report.html"]
    assert (read_png(work / "glbake-out/changed.before.png") == ramp()).all()
    assert (read_png(work / "glbake-out/changed.actual.png") == ramp(blue=130)).all()
    said = work.run("test", "--against", "HEAD", status=1).out
    assert "input changed: jobs/changed.frag" in said and "accept" not in said


def test_against_says_when_it_drew_nothing(work):
    add_job(work, "a")
    commit(work)
    assert "Nothing was drawn" in work.run("test", "--against", "main").out


def change_texture(work):
    work.write("jobs/a.png", ramp(blue=7))


def shadow_include(work):
    work.write("jobs/blue.glsl", "#define BLUE 10.0\n")


def move_link(work):
    (work / "lib/blue.glsl").unlink()
    (work / "lib/blue.glsl").symlink_to("dark.glsl")


@pytest.mark.parametrize("change", [change_texture, shadow_include, move_link])
def test_against_sees_every_kind_of_input(work, change):
    work.write("jobs/a.png", ramp())
    work.write("lib/light.glsl", "#define BLUE 200.0\n")
    work.write("lib/dark.glsl", "#define BLUE 10.0\n")
    (work / "lib/blue.glsl").symlink_to("light.glsl")
    work.write("jobs/a.frag", INCLUDES)
    work.write("jobs/a.json", {"size": [16, 16], "layers": [
        {"type": "shader", "fragment": "a.frag"},
        {"type": "sprite", "image": "a.png", "opacity": 0.5}]})
    commit(work)
    assert verdict(work, "--against", "HEAD", "-I", "lib")["status"] == "unchanged"
    change(work)
    found = verdict(work, "--against", "HEAD", "-I", "lib", status=1)
    assert kinds(found["problems"]) == ["pixels"]


def test_against_reads_a_submodule_as_it_was(work):
    library, project = Workspace(work / "library"), Workspace(work / "project")
    library.write("blue.glsl", "#define BLUE 200.0\n")
    commit(library)
    add_job(project, "a", INCLUDES)
    commit(project)
    git(project, "submodule", "add", library.folder, "lib")
    commit(project)
    assert verdict(project, "--against", "HEAD", "-I", "lib")["status"] == "unchanged"
    edit(project, "lib/blue.glsl", "200", "50")
    git(Workspace(project / "lib"), "commit", "--all", "--message", "darker")
    commit(project)
    project.run("test", "--against", "HEAD~", "-I", "lib", status=1)
    assert (read_png(project / "glbake-out/a.before.png") == ramp(blue=200)).all()


def test_against_reads_a_file_that_has_since_gone(work):
    add_job(work, "a", '#include "old/blue.glsl"\n' + RAMP)
    work.write("jobs/old/blue.glsl", "#define BLUE 100.0\n")
    commit(work)
    shutil.rmtree(work / "jobs/old")
    add_job(work, "a")
    assert verdict(work, "--against", "HEAD")["status"] == "passed"


def test_against_warns_of_an_input_that_git_ignores(work):
    add_job(work, "a", INCLUDES)
    work.write("jobs/blue.glsl", "#define BLUE 200.0\n")
    work.write(".gitignore", "blue.glsl\n")
    commit(work)
    assert "blue.glsl: warning: Git does not keep" in work.run("test", "--against", "HEAD").err


def test_against_fails_what_it_cannot_compare(work):
    add_job(work, "broken", "oops")
    add_job(work, "cases", cases={"old": {}})
    add_job(work, "longer", frames=1)
    add_job(work, "shorter", frames=2)
    add_job(work, "wider")
    commit(work)
    add_job(work, "broken")
    add_job(work, "cases", cases={"old": {}, "new": {}})
    add_job(work, "longer", frames=2)
    add_job(work, "shorter", frames=1)
    add_job(work, "wider", size=[17, 16])
    add_job(work, "new")
    jobs = work.run("test", "--against", "HEAD", "--json", status=1).json["jobs"]
    assert {job["name"]: kinds(job["problems"])[-1:] for job in jobs} == {
        "broken": ["missing"], "cases@new": ["new"], "cases@old": [], "longer": ["frames"],
        "new": ["new"], "shorter": ["frames"], "wider": ["size"]}
    assert "as it was in HEAD: jobs/broken.frag" in jobs[0]["problems"][0]["message"]


def test_against_takes_a_folder_of_shaders_from_a_subfolder(work):
    work.write("art/shaders/a.frag", RAMP)
    work.write("art/shaders/_defaults.json", {"size": [16, 16]})
    commit(work)
    work.write("art/shaders/_defaults.json", {"size": [16, 16], "time": 1})
    art = Workspace(work / "art")
    art.run("test", "shaders", "--against", "HEAD", status=1)
    assert (read_png(art / "glbake-out/a.before.png") == ramp(0)).all()
    assert (read_png(art / "glbake-out/a.actual.png") == ramp(1)).all()


def test_against_refuses_what_it_cannot_do(work):
    add_job(work, "a")
    assert "needs a Git checkout" in work.run("test", "--against", "HEAD", status=2).err
    commit(work)
    for name in "nowhere", "--all", "HEAD:jobs":
        assert f'no commit "{name}"' in work.run("test", f"--against={name}", status=2).err
    for option in "--update", "--prune":
        assert option in work.run("test", "--against", "HEAD", option, status=2).err


def test_a_harmless_edit_leaves_drift_as_drift(work):
    add_drifting_job(work)
    commit(work)
    for comment in "// one\n", "// two\n":
        work.write("jobs/gain.glsl", comment + GAIN)
        found = verdict(work, "--allow-drift", env=SOFTPIPE)
        assert (found["status"], kinds(found["causes"])) == ("drift",
                                                             ["input", "driver", "history"])
        commit(work)
    assert verdict(work, env=SOFTPIPE, status=1)["status"] == "failed"


def test_an_edit_that_shows_on_this_driver_alone_is_caught(work):
    add_drifting_job(work)
    commit(work)
    edit(work, "jobs/gain.glsl", "8.0", "9.0")
    commit(work)
    work.run("test")
    said = work.run("test", "--allow-drift", env=SOFTPIPE, status=1).out
    assert "the edit changes the picture on this driver" in said


def test_a_record_may_be_committed_after_its_inputs_have_moved_on(work):
    add_drifting_job(work)
    git(work, "init")
    git(work, "add", "jobs")
    git(work, "commit", "--message", "jobs")
    work.write("jobs/gain.glsl", "// A comment.\n" + GAIN)
    commit(work)
    assert verdict(work, "--allow-drift", env=SOFTPIPE)["status"] == "drift"


def test_inputs_that_were_never_committed_settle_nothing(work):
    add_drifting_job(work)
    edit(work, "jobs/gain.glsl", "8.0", "9.0")
    commit(work)
    said = work.run("test", "--allow-drift", env=SOFTPIPE, status=1).out
    assert "no commit has the recorded inputs" in said


def test_a_shallow_clone_fails_and_the_printed_command_mends_it(work):
    origin, clone = Workspace(work / "origin"), Workspace(work / "clone")
    add_drifting_job(origin)
    commit(origin)
    origin.write("jobs/gain.glsl", "// A comment.\n" + GAIN)
    commit(origin)
    git(work, "clone", "--depth=1", origin.folder.as_uri(), "clone")
    advice = "`git fetch --unshallow`"
    assert advice in clone.run("test", "--allow-drift", env=SOFTPIPE, status=1).out
    assert advice in clone.run("test", "--against", "HEAD~", status=2).err
    git(clone, "fetch", "--unshallow")
    clone.run("test", "--allow-drift", env=SOFTPIPE)
    clone.run("test", "--against", "HEAD~")
