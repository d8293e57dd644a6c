"""Runs each cmocka program of tests/unit."""

import subprocess

import pytest

from harness import BUILD, ROOT, environment


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/unit/test_*.c")))
def test_unit(name, tmp_path):
    result = subprocess.run([BUILD / "tests" / name], cwd=tmp_path, env=environment(),
                            capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "[  PASSED  ]" in result.stdout + result.stderr
