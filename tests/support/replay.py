"""Runs a fuzz target, built without libFuzzer, on some files."""

import subprocess

from harness import BUILD, environment


def replay(target, files, scratch, timeout=600, **options):
    """How many of the files it ran. It makes its own folder inside `scratch`."""
    result = subprocess.run([BUILD / "tests/fuzz" / f"fuzz_{target}", *files], text=True,
                            capture_output=True, env=environment(TMPDIR=scratch),
                            timeout=timeout, **options)
    assert result.returncode == 0, result.stderr[-4000:]
    return int(result.stdout.split()[0])
