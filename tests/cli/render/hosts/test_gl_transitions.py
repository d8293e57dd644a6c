"""Every shader of npm's gl-transitions, unchanged, against a rendering made with moderngl."""

import json
import re

import moderngl
import numpy as np
import pytest

from harness import assert_close
from needs import npm_packages
from transition_host import FRAGMENT, INDEX_ERRATA

WIDTH, HEIGHT = 128, 64
PROGRESS = [0.2, 0.5, 0.85]
COUNT = 125

VERTEX = """#version 130
in vec2 corner; out vec2 _uv;
void main() { _uv = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }"""


def pictures():
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    opaque = np.full_like(x, 255)
    return {"from": np.dstack([x * 2, y * 4, (x // 16 + y // 16) % 2 * 200, opaque]),
            "to": np.dstack([255 - y * 3, (x + y) % 32 * 8, 250 - x, opaque]),
            "third": np.dstack([x + y, x + y, x + y, opaque])}


@pytest.fixture(scope="module")
def package():
    folder = npm_packages("gl-transitions", "gl-transitions@1.71.0") / "gl-transitions"
    entries = json.loads((folder / "gl-transitions.json").read_text())
    assert len(entries) == COUNT
    return folder, entries


@pytest.fixture(scope="module")
def context():
    context = moderngl.create_standalone_context(backend="egl")
    yield context
    context.release()


def draw_with_moderngl(context, entry, samplers):
    """Defaults come from the package's own index, not from the comments that glbake reads."""
    program = context.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT % entry["glsl"])
    values = {**entry["defaultParams"], **INDEX_ERRATA.get(entry["name"], {}),
              "ratio": WIDTH / HEIGHT}
    for unit, (name, picture) in enumerate(samplers.items()):
        texture = context.texture((WIDTH, HEIGHT), 4,
                                  pictures()[picture][::-1].astype(np.uint8).tobytes())
        texture.repeat_x = texture.repeat_y = False
        texture.use(unit)
        values[name] = unit
    corners = context.buffer(np.float32([-1, -1, 1, -1, -1, 1, 1, 1]).tobytes())
    quad = context.vertex_array(program, [(corners, "2f", "corner")])
    target = context.simple_framebuffer((WIDTH, HEIGHT))
    target.use()
    for progress in PROGRESS:
        for name, value in {**values, "progress": progress}.items():
            if program.get(name, None) is not None:
                program[name].value = tuple(value) if isinstance(value, list) else value
        target.clear()
        quad.render(moderngl.TRIANGLE_STRIP)
        yield np.frombuffer(target.read(components=4), np.uint8).reshape(HEIGHT, WIDTH, 4)[::-1]


@pytest.mark.parametrize("index", range(COUNT))
def test_transition_equals_an_independent_rendering(work, package, context, index):
    folder, entries = package
    entry = entries[index]
    samplers = {"from": "from", "to": "to"}
    samplers.update(dict.fromkeys(re.findall(r"uniform sampler2D (\w+)", entry["glsl"]), "third"))
    uniforms = {name: {"texture": work.write(f"{picture}.png", pictures()[picture])}
                for name, picture in samplers.items()}
    uniforms["progress"] = {"keys": [[0, 0], [1, 1]]}
    shader = folder / "transitions" / f"{entry['name']}.glsl"
    frames = work.frames({"size": [WIDTH, HEIGHT], "time": PROGRESS, "layers": [
        {"type": "shader", "fragment": str(shader), "uniforms": uniforms}]})
    assert_close(frames, list(draw_with_moderngl(context, entry, samplers)), 2)
