"""What scripts/test does on a system that lacks something."""

import json
import shutil
import subprocess
import sys

import pytest

import needs
from harness import ROOT, environment

pytestmark = pytest.mark.plain_only

TESTS = """
import pytest
from needs import program

@pytest.fixture
def engine():
    return program("no-such-engine")

def test_plain():
    program("sh")

@pytest.mark.parametrize("case", [1, 2])
def test_engine(engine, case):
    pass

def test_skipped():
    pytest.skip("for no good reason")
"""


def add_program(work, name, script):
    (work / work.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)


@pytest.mark.parametrize("options, status, ending", [
    (["-k", "not skipped", "-n", "1"], 0, "1 passed, 0 failed, 2 left out"),
    (["-k", "not skipped", "--leave-none-out"], 1, "1 passed, 2 failed"),
    (["-k", "not engine"], 1, "1 passed, 1 failed")])
def test_a_test_that_is_left_out_is_named_and_never_passes(work, options, status, ending):
    variables = {name: value for name, value in environment().items() if "PYTEST" not in name}
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "totals", work.write("test_a.py", TESTS), *options],
        cwd=work.folder, capture_output=True, text=True,
        env={**variables, "PYTHONPATH": ROOT / "tests/support"})
    assert (result.returncode, result.stdout.splitlines()[-1]) == (status, ending)
    assert ("Left out, because no-such-engine is not installed:\n"
            "  test_a.py::test_engine (2 cases)\n" in result.stdout) == (status == 0)


@pytest.mark.parametrize("code, outcome", [("EAI_AGAIN", needs.Unavailable),
                                           ("ETARGET", AssertionError)])
def test_only_the_network_excuses_npm(work, monkeypatch, code, outcome):
    add_program(work, "npm", f"echo '{json.dumps({'error': {'code': code}})}'; exit 1")
    monkeypatch.setenv("PATH", str(work / "bin"))
    monkeypatch.setattr(needs, "NPM_FOLDER", work.folder)
    with pytest.raises(outcome):
        needs.npm_packages("a", code)


@pytest.mark.parametrize("absent, status, words", [
    ("love", 0, "Going on without"),
    ("love|libgl-dev", 3, "could not be installed: libgl-dev\n")])
def test_only_optional_packages_may_be_out_of_reach(work, absent, status, words):
    add_program(work, "dpkg-query", f"case $4 in {absent}) ;; *) printf installed ;; esac")
    add_program(work, "id", "echo 0")
    for name in "apt-get", "apt-cache":
        add_program(work, name, "exit 100")
    for name in "env", "grep":
        (work / "bin" / name).symlink_to(shutil.which(name))
    result = subprocess.run([ROOT / "scripts/install-packages", "test"], capture_output=True,
                            text=True, env={"PATH": work / "bin"})
    assert result.returncode == status and words in result.stderr
