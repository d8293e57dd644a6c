"""Runs the glbake under test in a scratch folder, and reads what it writes with Pillow."""

import io
import json
import os
import pty
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from needs import npm_packages, program

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("GLBAKE_BUILD", "build")
GLBAKE = BUILD / "glbake"
IS_SANITIZED = "sanitize" in BUILD.name

# No exit status of glbake's own, so that a sanitizer's report can never pass for one.
SANITIZER_STATUS = 99


# Mesa's software driver, for glbake and for its peers, whatever GPU the machine has.
SOFTWARE_ONLY = {"LIBGL_ALWAYS_SOFTWARE": "1", "__EGL_VENDOR_LIBRARY_FILENAMES": ":".join(
    map(str, Path("/usr/share/glvnd/egl_vendor.d").glob("*mesa*.json")))}

# Variables that take glbake, and only glbake, to another driver on purpose: "NAME=VALUE ...".
OTHER_DRIVER = dict(word.split("=", 1)
                    for word in shlex.split(os.environ.get("GLBAKE_TEST_DRIVER", "")))


def environment(**extra):
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("GLBAKE_", "GITHUB_", "NO_COLOR"))
            and not (OTHER_DRIVER and name in SOFTWARE_ONLY)}
    return {
        **kept,
        # A driver loaded with dlopen confuses LeakSanitizer's search of thread-local storage.
        "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:verify_asan_link_order=0:"
                        "intercept_tls_get_addr=0",
        "LSAN_OPTIONS": f"suppressions={ROOT / 'tests/support/driver_leaks.supp'}:"
                        "print_suppressions=0",
        "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
        **OTHER_DRIVER,
        **{name: str(value) for name, value in extra.items()},
    }


def faulty(fault):
    """The variables that put tests/support/faulty_egl.c between glbake and the driver."""
    real = subprocess.check_output(["cc", "-print-file-name=libEGL.so.1"], text=True).strip()
    return {"LD_LIBRARY_PATH": BUILD / "tests", "REAL_EGL": real, "FAULT": fault}


def keep_to_one_core():
    """For `preexec_fn`."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def blocks(page, language):
    """The code blocks of a Markdown page."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def read_png(source):
    """An 8-bit PNG, from a path or from bytes, as ints of shape (height, width, 4)."""
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as picture:
        return np.asarray(picture.convert("RGBA")).astype(int)


def assert_close(actual, expected, levels=1):
    """No value is further than `levels` from the expected one, which may broadcast."""
    actual = np.asarray(actual, float)
    assert actual.size
    error = np.abs(actual - np.broadcast_to(np.asarray(expected, float), actual.shape))
    worst = np.unravel_index(error.argmax(), error.shape)
    assert error.max() <= levels, f"off by {error.max()} at {worst}, where it is {actual[worst]}"


def on_a_terminal(work, *arguments, **variables):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [GLBAKE, *arguments],
        cwd=work.folder,
        stdout=theirs,
        stderr=theirs,
        env=environment(TERM="xterm", **variables),
    )
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 4096):
            shown += chunk
    except OSError:
        process.wait()
    os.close(ours)
    return shown


class Result:
    def __init__(self, process):
        self.status = process.returncode
        self.bytes = process.stdout
        self.out = process.stdout.decode(errors="replace")
        self.err = process.stderr.decode(errors="replace")

    @property
    def json(self):
        return json.loads(self.bytes)


class Workspace:
    def __init__(self, folder):
        self.folder = folder

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, contents):
        """Writes bytes, text, an array of pixels as a picture, or anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, np.ndarray):
            Image.fromarray(contents.astype(np.uint8)).save(path)
        elif isinstance(contents, bytes):
            path.write_bytes(contents)
        else:
            text = contents if isinstance(contents, str) else json.dumps(contents, indent=1)
            path.write_bytes(text.encode())
        return name

    def copy_from_project(self, *names):
        for name in names:
            shutil.copytree(ROOT / name, self.folder / name)

    def run(self, *arguments, status=0, stdin=b"", env=None, **options):
        """Runs glbake and checks its exit status, unless `status` is None."""
        result = Result(subprocess.run(
            [GLBAKE, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True,
            env=environment(**(env or {})), timeout=600, **options))
        assert result.status != SANITIZER_STATUS, result.err
        assert status is None or result.status == status, result.out[:2000] + result.err
        return result

    def in_browser(self, script, **task):
        """What a script of tests/engines returns, run in Chromium on this folder."""
        chromium = program("chromium")
        modules = npm_packages("engines", "pixi.js@8.23.0", "phaser@4.3.0", "three@0.188.0",
                               "playwright-core@1.55.1")
        process = subprocess.run(
            [program("node"), ROOT / "tests/engines/drive.js", chromium, self.folder,
             json.dumps({"script": script, **task})], capture_output=True, text=True, timeout=300,
            env={**os.environ, "NODE_PATH": str(modules)})
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    def _job_path(self, job):
        return job if isinstance(job, str) else self.write("job.json", job)

    def render(self, job, *arguments, **options):
        """The one picture of a job, which is a file's name or a dict."""
        return read_png(self.run("render", self._job_path(job), "-o", "-", *arguments,
                                 **options).bytes)

    def frames(self, job, *arguments, **options):
        """Every picture of a sequence."""
        shutil.rmtree(self.folder / "frames", ignore_errors=True)
        self.run("render", self._job_path(job), "-o", "frames/", *arguments, **options)
        return [read_png(path) for path in sorted((self.folder / "frames").iterdir())]

    def refuse(self, job, *arguments, status=2, **options):
        """The messages of a render that must fail and write nothing."""
        result = self.run("render", self._job_path(job), "-o", "refused/", *arguments,
                          status=status, **options)
        assert not (self.folder / "refused").exists()
        return result.err
