"""Small jobs for the tests of `glbake test`."""

import subprocess

import numpy as np

from harness import environment

SOFTPIPE = {"GALLIUM_DRIVER": "softpipe"}
SIDE = 16

# Pixel (x, y) of frame f is (8x + 40f, 8(15 - y), BLUE), in levels.
RAMP = """precision highp float;
uniform float u_time;
#ifndef BLUE
#define BLUE 100.0
#endif
void main() {
    vec2 at = floor(gl_FragCoord.xy) * 8.0;
    gl_FragColor = vec4(vec3(at.x + 40.0 * u_time, at.y, BLUE) / 255.0, 1.0);
}
"""

# llvmpipe has tessellation and softpipe does not, on any processor.
BY_DRIVER = """#version 310 es
precision highp float;
#include "gain.glsl"
out vec4 color;
void main() {
#ifdef GL_EXT_tessellation_shader
    color = vec4(LLVMPIPE, 1.0);
#else
    color = vec4(SOFTPIPE, 1.0);
#endif
}
"""
GAIN = """#define LLVMPIPE vec3(gl_FragCoord.y / 4.0)
#define SOFTPIPE vec3(gl_FragCoord.y / 8.0)
"""


def ramp(frame=0, blue=100):
    y, x = np.mgrid[:SIDE, :SIDE]
    return np.dstack([8 * x + 40 * frame, 8 * (SIDE - 1 - y), 0 * x + blue, 0 * x + 255])


def add_job(work, name, shader=RAMP, **keys):
    """Writes jobs/NAME.json, with its shader beside it."""
    work.write(f"jobs/{name}.frag", shader)
    layer = {"type": "shader", "fragment": name.split("/")[-1] + ".frag"}
    work.write(f"jobs/{name}.json", {"size": [SIDE, SIDE], "fps": 1, "layers": [layer], **keys})


def add_drifting_job(work, gain=GAIN, **keys):
    add_job(work, "a", BY_DRIVER, size=[1, 2], **keys)
    work.write("jobs/gain.glsl", gain)
    work.run("test", "--update")


def edit(work, name, old, new):
    text = (work / name).read_text()
    assert old in text
    work.write(name, text.replace(old, new))


def verdict(work, *arguments, **options):
    """The JSON of a run's only job."""
    (job,) = work.run("test", "--json", *arguments, **options).json["jobs"]
    return job


def statuses(work, *arguments, **options):
    jobs = work.run("test", "--json", *arguments, **options).json["jobs"]
    return {job["name"]: job["status"] for job in jobs}


def to_format_1(work, name):
    """Rewrites golden/NAME.record as the first release would have, with no options."""
    lines = ["glbake-record 1", "version 0.1.0"]
    for line in (work / f"golden/{name}.record").read_text().splitlines():
        key, *words = line.split(" ")
        if key in ("driver", "input", "golden"):
            lines.append(" ".join([key, *words[key == "golden":]]))
    work.write(f"golden/{name}.record", "\n".join(lines) + "\n")


def git(work, *arguments, check=True):
    settings = ["user.name=test", "user.email=test@test.invalid", "init.defaultBranch=main",
                "protocol.file.allow=always"]
    process = subprocess.run(
        ["git", *(word for setting in settings for word in ("-c", setting)), *map(str, arguments)],
        cwd=work.folder, capture_output=True, text=True,
        env=environment(GIT_CONFIG_GLOBAL="/dev/null"))
    assert not check or process.returncode == 0, process.stderr
    return process


def commit(work):
    """Commits everything but glbake-out, in a repository that it makes if need be."""
    if not (work / ".git").exists():
        git(work, "init")
        work.write(".git/info/exclude", "glbake-out\n")
    git(work, "add", "--all")
    git(work, "commit", "--allow-empty", "--message", "change")


def kinds(findings):
    return [finding["kind"] for finding in findings]


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
