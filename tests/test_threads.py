"""The worker queue under ThreadSanitizer, which needs a build of its own."""

import os
import shlex
import subprocess

import pytest

from harness import ROOT, SANITIZER_STATUS, environment

SOURCES = ["tests/unit/test_queue.c", "src/base/queue.c",
           "src/base/clock.c", "src/base/memory.c", "src/base/random.c"]


def fixed_addresses():
    """Older ThreadSanitizers cannot start where addresses are very random. Where a container
    forbids turning that off, they have to try anyway."""
    prefix = ["setarch", "-R"]
    return prefix if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0 else []


@pytest.mark.plain_only
def test_the_queue_has_no_data_race(tmp_path):
    program = tmp_path / "test_queue"
    subprocess.run([*shlex.split(os.environ.get("CC", "cc")), "-std=c11", "-D_GNU_SOURCE", "-O1",
                    "-g", "-fsanitize=thread", "-pthread", "-Isrc", *SOURCES, "-lcmocka", "-lm",
                    "-o", program], cwd=ROOT, check=True)
    result = subprocess.run(
        [*fixed_addresses(), program], capture_output=True, text=True, timeout=120,
        env=environment(TSAN_OPTIONS=f"halt_on_error=1:exitcode={SANITIZER_STATUS}"))
    assert result.returncode == 0, result.stdout + result.stderr
    assert "[  PASSED  ]" in result.stdout + result.stderr
