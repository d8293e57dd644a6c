"""The commands of docs/ci.md, in a small project. The services themselves are played by a loop."""

import os
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from harness import BUILD, GLBAKE, ROOT, blocks, environment
from suite_support import add_job, commit, edit, files_below

PAGE = ROOT / "docs/ci.md"
SBATCH = """sbatch() {
    for task in $(seq "${1#--array=1-}"); do
        SLURM_ARRAY_TASK_ID=$task sh -c "$3" || return
    done
}
"""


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


def github_shards(work):
    job = yaml.safe_load(blocks(PAGE, "yaml")[0])["jobs"]["shaders"]
    (command,) = [step["run"] for step in job["steps"] if "run" in step]
    return [shell(work, command.replace("${{ matrix.shard }}", str(shard)), GITHUB_ACTIONS="true")
            for shard in job["strategy"]["matrix"]["shard"]]


def gitlab_shards(work):
    job = yaml.safe_load(blocks(PAGE, "yaml")[1])["shaders"]
    runs = [shell(work, "\n".join(job["script"]), CI_NODE_INDEX=str(index + 1),
                  CI_NODE_TOTAL=str(job["parallel"])) for index in range(job["parallel"])]
    assert ElementTree.parse(work / job["artifacts"]["reports"]["junit"]).findall(".//testcase")
    return runs


@pytest.mark.parametrize("shards", [github_shards, gitlab_shards])
def test_an_edit_fails_one_shard(project, shards):
    project.run("test", "--update")
    runs = shards(project)
    assert [run.returncode for run in runs] == [0, 0]
    assert sum(run.stdout.count("ok ") for run in runs) == 3
    edit(project, "jobs/b.frag", "100.0", "110.0")
    assert sorted(run.returncode for run in shards(project)) == [0, 1]
    assert (project / "glbake-out/b.diff.png").exists()


def test_with_no_stored_goldens(project):
    commit(project)
    recipe = blocks(PAGE, "sh")[0]
    assert shell(project, recipe, BASE="HEAD").returncode == 0
    edit(project, "jobs/b.frag", "100.0", "110.0")
    changed = shell(project, recipe, BASE="HEAD")
    assert changed.returncode == 1 and "2 passed, 1 failed" in changed.stdout
    assert not (project / "golden").exists()


@pytest.mark.parametrize("program", ["parallel", "sbatch"])
def test_shards_cover_the_suite_once(project, program):
    (line,) = [line for line in blocks(PAGE, "sh")[1].splitlines() if line.startswith(program)]
    project.run("test", "--update")
    run = shell(project, SBATCH + line)
    assert run.returncode == 0, run.stderr
    assert sorted(line.split()[1] for line in run.stdout.splitlines()
                  if line.startswith("ok ")) == ["a", "b", "c"]
    edit(project, "jobs/c.frag", "100.0", "110.0")
    assert shell(project, SBATCH + line).returncode == 1
    assert any(name.endswith("/c.diff.png") for name in files_below(project / "glbake-out"))
