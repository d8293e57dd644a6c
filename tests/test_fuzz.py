"""Replays the fuzz targets' seeds and kept findings. A target aborts where its checks fail."""

import json
import os

import pytest

from harness import ROOT
from replay import replay

SEEDS = {"host": ["shaders/hosts/*.json"],
         "job": ["jobs/**/*.json"], "shader": ["jobs/shaders/*", "shaders/**/*.*"]}


@pytest.mark.parametrize("target", sorted(path.stem.removeprefix("fuzz_")
                                          for path in ROOT.glob("tests/fuzz/fuzz_*.c")))
def test_seeds_and_findings_pass(tmp_path, target):
    patterns = [f"tests/fuzz/inputs/{target}/*", *SEEDS.get(target, [])]
    files = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert files and replay(target, files, tmp_path) == len(files)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("target, text", [
    ("job", json.dumps({"extends": "PIPE"})),
    ("job", json.dumps({"layers": [{"type": "sprite", "image": "PIPE"}]})),
    ("set", "shader\nlayers.0.fragment=PIPE"),
    ("shader", '#include "PIPE"'),
    ("import", "shaders = 1\nshader0 = PIPE"),
    ("model", "obj\nmtllib PIPE\nusemtl a"),
])
def test_a_target_opens_nothing_outside_its_folder(work, target, text):
    """Opening a pipe that nobody writes to would never return."""
    os.mkfifo(work / "pipe")
    files = [work / work.write(f"input{i}", text.replace("PIPE", path))
             for i, path in enumerate([str(work / "pipe"), "../pipe", "art/../../pipe"])]
    assert replay(target, files, work.folder, timeout=20) == 3
