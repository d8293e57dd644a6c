"""Small jobs for the tests of `glbake test`."""

import numpy as np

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


def ramp(frame=0, blue=100):
    y, x = np.mgrid[:SIDE, :SIDE]
    return np.dstack([8 * x + 40 * frame, 8 * (SIDE - 1 - y), 0 * x + blue, 0 * x + 255])


def add_job(work, name, shader=RAMP, **keys):
    """Writes jobs/NAME.json, with its shader beside it."""
    work.write(f"jobs/{name}.frag", shader)
    layer = {"type": "shader", "fragment": name.split("/")[-1] + ".frag"}
    work.write(f"jobs/{name}.json", {"size": [SIDE, SIDE], "fps": 1, "layers": [layer], **keys})


def edit(work, name, old, new):
    text = (work / name).read_text()
    assert old in text
    work.write(name, text.replace(old, new))


def verdict(work, *arguments, **options):
    """The JSON of a run's only job."""
    (job,) = work.run("test", "--json", *arguments, **options).json["jobs"]
    return job


def kinds(findings):
    return [finding["kind"] for finding in findings]


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
