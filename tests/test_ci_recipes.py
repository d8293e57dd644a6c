"""The commands of docs/ci.md, in a small project. A loop plays GitHub and GitLab."""

import os
import shutil
import subprocess
from fnmatch import fnmatch
from xml.etree import ElementTree

import pytest
import yaml

from harness import BUILD, GLBAKE, ROOT, Workspace, blocks, environment
from suite_support import RAMP, add_job, commit, edit

PAGE = ROOT / "docs/ci.md"


@pytest.fixture
def project(work):
    (work / "tools/glbake/scripts").mkdir(parents=True)
    (work / "tools/glbake/scripts/glbake").symlink_to(GLBAKE)
    for name in "abc":
        add_job(work, name)
    return work


def shell(work, script, **variables):
    return subprocess.run(["bash", "-ec", script], cwd=work.folder, capture_output=True, text=True,
                          env=environment(PATH=f"{BUILD}:{os.environ['PATH']}", **variables))


def checkout(project, name):
    """A runner's own copy of the project."""
    folder = project / "runners" / name
    shutil.copytree(project.folder, folder, symlinks=True,
                    ignore=shutil.ignore_patterns("runners", "glbake-out"))
    return Workspace(folder)


def step_of(job, action):
    return next(step for step in job["steps"] if action in step.get("uses", "run"))


def github(project, lost):
    workflow = yaml.safe_load(blocks(PAGE, "yaml")[1])
    shards, merge = workflow["jobs"]["shards"], workflow["jobs"]["shaders"]
    upload, download = step_of(shards, "upload"), step_of(merge, "download")["with"]
    assert (merge["needs"], merge["if"], upload["if"]) == ("shards", "always()", "always()")
    variables = {"GITHUB_ACTIONS": "true", **dict.fromkeys(workflow["env"], "7")}
    last = checkout(project, "merge")
    for shard in map(str, set(shards["strategy"]["matrix"]["shard"]) - {lost}):
        runner = checkout(project, shard)
        shell(runner, step_of(shards, "run")["run"].replace("${{ matrix.shard }}", shard),
              **variables)
        name = upload["with"]["name"].replace("${{ matrix.shard }}", shard)
        assert fnmatch(name, download["pattern"])
        shutil.copytree(runner / upload["with"]["path"], last / download["path"] / name)
    run = shell(last, step_of(merge, "run")["run"], **variables)
    assert ("::error file=jobs/b.frag" in run.stdout) == (run.returncode == 1)
    return run, last / step_of(merge, "upload")["with"]["path"]


def gitlab(project, lost):
    pipeline = yaml.safe_load(blocks(PAGE, "yaml")[2])
    shards, merge = pipeline["shards"], pipeline["shaders"]
    assert merge["needs"] == ["shards"] and merge["when"] == shards["artifacts"]["when"] == "always"
    last = checkout(project, "merge")
    for shard in set(range(1, shards["parallel"] + 1)) - {lost}:
        runner = checkout(project, str(shard))
        shell(runner, "\n".join(shards["script"]), CI_NODE_INDEX=shard,
              CI_NODE_TOTAL=shards["parallel"], **pipeline["variables"])
        for path in shards["artifacts"]["paths"]:
            shutil.copytree(runner / path, last / path, dirs_exist_ok=True)
    run = shell(last, "\n".join(merge["script"]), **pipeline["variables"])
    if not lost:
        junit = ElementTree.parse(last / merge["artifacts"]["reports"]["junit"])
        assert len(junit.findall(".//testcase")) == 3
    return run, last / merge["artifacts"]["paths"][0]


@pytest.mark.parametrize("service", [github, gitlab])
def test_a_pipeline_ends_in_one_verdict(project, service):
    def pipeline(lost=None):
        shutil.rmtree(project / "runners", ignore_errors=True)
        return service(project, lost)

    project.run("test", "--update")
    run, _ = pipeline()
    assert run.returncode == 0 and run.stdout.endswith("3 passed, 0 failed\n")
    run, _ = pipeline(lost=2)
    assert run.returncode == 2 and "shard 2 of 2 is missing" in run.stderr
    edit(project, "jobs/b.frag", "100.0", "110.0")
    run, artifact = pipeline()
    assert run.returncode == 1 and run.stdout.endswith("2 passed, 1 failed\n")
    assert (artifact / "b.diff.png").exists() and (artifact / "report.html").exists()


@pytest.mark.parametrize("page, folder", [(PAGE, "jobs"),
                                          (ROOT / "docs/start-testing.md", "shaders")])
def test_a_workflow_of_one_machine_keeps_the_report(project, page, folder):
    job = yaml.safe_load(blocks(page, "yaml")[0])["jobs"]["shaders"]
    recipe = step_of(job, "run")["run"]
    project.write("shaders/b.frag", RAMP)
    project.run("test", folder, "--update")
    assert shell(project, recipe).returncode == 0
    edit(project, f"{folder}/b.frag", "100.0", "110.0")
    run = shell(project, recipe, GITHUB_ACTIONS="true")
    assert run.returncode == 1 and f"::error file={folder}/b.frag" in run.stdout
    assert (project / step_of(job, "upload")["with"]["path"] / "b.diff.png").exists()


def test_with_no_stored_goldens(project):
    commit(project)
    recipe = blocks(PAGE, "sh")[0]
    assert shell(project, recipe, BASE="HEAD").returncode == 0
    edit(project, "jobs/b.frag", "100.0", "110.0")
    changed = shell(project, recipe, BASE="HEAD")
    assert changed.returncode == 1 and "2 passed, 1 failed" in changed.stdout
    assert not (project / "golden").exists()


def test_gnu_parallel_ends_in_one_verdict(project):
    recipe = blocks(PAGE, "sh")[1]
    project.run("test", "--update")
    run = shell(project, recipe)
    assert run.returncode == 0 and run.stdout.endswith("3 passed, 0 failed\n"), run.stderr
    run = shell(project, "parallel() { false; }\n" + recipe)
    assert run.returncode == 2 and "left from another run" in run.stderr
    edit(project, "jobs/c.frag", "100.0", "110.0")
    run = shell(project, recipe)
    assert run.returncode == 1 and run.stdout.endswith("2 passed, 1 failed\n")
    assert (project / "glbake-out/c.diff.png").exists()
