"""Small jobs and pictures for the tests of users' shaders."""

import numpy as np
import pytest

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
CORNERS = np.array([[RED, GREEN], [BLUE, WHITE]])
BACKENDS = pytest.mark.parametrize("backend", ["egl", "osmesa"])


def shader_job(work, code, layer=(), **job):
    return {
        "size": [16, 8],
        **job,
        "layers": [{"type": "shader", "fragment": work.write("a.frag", code), **dict(layer)}],
    }


def es3(expression, head=""):
    """A fragment shader for a job, with `uv` its texture coordinates and `p` its pixel."""
    return {"code": f"#version 300 es\nin vec2 uv; out vec4 c;\n{head}\n"
                    f"void main() {{ vec2 p = gl_FragCoord.xy; c = {expression}; }}"}


def export_pass(name, kind, code, output=None, inputs=()):
    return {
        "name": name,
        "type": kind,
        "code": code,
        "inputs": list(inputs),
        "outputs": [{"id": output, "channel": 0}] if output else [],
    }


def export_input(kind, identity, channel=0, path="", vflip="true"):
    return {
        "id": identity,
        "type": kind,
        "filepath": path,
        "channel": channel,
        "sampler": {"filter": "nearest", "wrap": "clamp", "vflip": vflip},
    }
