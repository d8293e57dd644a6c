"""A golden-image test of gl-transitions in one moderngl process.

moderngl_suite.py INDEX PROGRESS...
It reads the pictures in jobs/ and the goldens in golden/, and allows 2 levels, as glbake does.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import moderngl
import numpy as np
from PIL import Image, ImageOps
from quad import make_quad, set_uniforms
from transition_host import FRAGMENT, INDEX_ERRATA

VERTEX = """#version 130
in vec2 corner; out vec2 _uv;
void main() { _uv = corner; gl_Position = vec4(corner * 2.0 - 1.0, 0, 1); }"""


def bind_pictures(context: moderngl.Context) -> tuple[int, int]:
    for unit, name in enumerate(["from", "to", "other"]):
        picture = ImageOps.flip(Image.open(f"jobs/{name}.png").convert("RGBA"))
        texture = context.texture(picture.size, 4, picture.tobytes())
        texture.repeat_x = texture.repeat_y = False
        texture.use(unit)
    return picture.width, picture.height


def passes(context: moderngl.Context, entry: dict[str, Any], moments: list[float]) -> bool:
    quad = make_quad(context, VERTEX, FRAGMENT % entry["glsl"])
    others = dict.fromkeys(re.findall(r"uniform\s+sampler2D\s+(\w+)", entry["glsl"]), 2)
    set_uniforms(quad, {**entry["defaultParams"], **INDEX_ERRATA.get(entry["name"], {}), **others,
                        "from": 0, "to": 1, "ratio": context.fbo.width / context.fbo.height})
    worst = 0
    for frame, progress in enumerate(moments):
        set_uniforms(quad, {"progress": progress})
        context.fbo.clear()
        quad.render()
        golden = np.asarray(Image.open(f"golden/{entry['name']}/{frame:04}.png").convert("RGBA"))
        drawn = np.frombuffer(context.fbo.read(components=4), np.uint8).reshape(golden.shape)
        worst = max(worst, np.abs(drawn[::-1].astype(np.int16) - golden).max())
    return worst <= 2


def main(index: str, *moments: str) -> bool:
    context = moderngl.create_standalone_context(backend="egl")
    context.simple_framebuffer(bind_pictures(context)).use()
    entries = json.loads(Path(index).read_text())
    failed = [entry["name"] for entry in entries
              if not passes(context, entry, list(map(float, moments)))]
    print(*failed, f"{len(entries) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return not failed


sys.exit(0 if main(*sys.argv[1:]) else 1)
