"""A glbake that runs with --watch, followed by what it prints."""

import os
import select
import subprocess

from harness import GLBAKE, SANITIZER_STATUS, environment


class Watcher:
    def __init__(self, work, *arguments, env=None, stdout=subprocess.STDOUT):
        self.process = subprocess.Popen(
            [GLBAKE, *map(str, arguments), "--watch"], cwd=work.folder, bufsize=0,
            stdin=subprocess.DEVNULL, env=environment(**(env or {})), start_new_session=True,
            **({"stdout": subprocess.PIPE, "stderr": stdout} if stdout == subprocess.STDOUT
               else {"stdout": stdout, "stderr": subprocess.PIPE}))
        self.pipe = self.process.stdout or self.process.stderr

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.terminate()
        self.process.communicate(timeout=60)
        assert self.process.returncode != SANITIZER_STATUS

    def speaks_within(self, seconds):
        return bool(select.select([self.pipe], [], [], seconds)[0])

    def round(self, outcome="done"):
        """What is printed until it waits again."""
        said = b""
        while not said.endswith(b"(Ctrl-C stops)\n"):
            assert self.speaks_within(120), said
            letter = os.read(self.pipe.fileno(), 1)
            assert letter, said
            said += letter
        text = said.decode()
        assert text.splitlines()[-1].startswith(f"glbake: {outcome}"), text
        assert "Sanitizer" not in text, text
        return text

    def assert_quiet(self):
        assert not self.speaks_within(0.4), os.read(self.pipe.fileno(), 4096)
