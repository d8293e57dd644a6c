"""A glslViewer canvas in moderngl: desktop GLSL 1.20, with its buffers and post-processing.

It shares no code with glbake, and changes nothing in a shader but its includes.
"""

import re
from array import array
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

from pictures import Picture

VERTEX = """#version 120
attribute vec2 corner; varying vec2 v_texcoord; varying vec4 v_position;
void main() { v_texcoord = corner; gl_Position = v_position = vec4(corner * 2. - 1., 0., 1.); }"""
DEFINES = ["GLSLVIEWER 352", "PLATFORM_LINUX", "MODEL_VERTEX_TEXCOORD v_texcoord"]
FPS = 30

# glslViewer's own light and exposure, and the camera of a job that names none.
CONSTANTS: dict[str, object] = {
    "u_light": (0, 1000, 1000), "u_lightColor": (1, 1, 1), "u_lightIntensity": 1,
    "u_iblLuminance": 0.781251, "u_camera": (0, 0, 6), "u_cameraNearClip": 0.1,
    "u_cameraFarClip": 1000, "u_delta": 1 / FPS, "u_pixelDensity": 1,
    "u_normalMatrix": tuple(np.eye(3).flat),
    **{f"u_{name}Matrix": tuple(np.eye(4).flat) for name in ("model", "view", "projection")},
}


def with_includes(path: Path, seen: set[Path]) -> str:
    def replace(match: re.Match[str]) -> str:
        included = (path.parent / match[1]).resolve()
        if included in seen or not included.exists():
            return ""
        seen.add(included)
        return with_includes(included, seen)

    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return re.sub(r'^[ \t]*#include\s+"([^"]+)".*', replace, text, flags=re.M)


class Viewer:
    def __init__(self, context: moderngl.Context, path: Path, side: int, pictures: list[Path]):
        self.context, self.side = context, side
        self.source = with_includes(path, set())
        self.textures = {f"u_tex{i}": self.load(picture) for i, picture in enumerate(pictures)}

    def load(self, path: Path) -> moderngl.Texture:
        picture = Image.open(path).convert("RGBA")
        return self.context.texture(picture.size, 4, np.asarray(picture)[::-1].tobytes())

    def target(self, name: str, dtype: str) -> moderngl.Framebuffer:
        size = re.search(rf"sampler2D\s+{name};\s*//\s(?:(\d+)x(\d+)|([\d.]+))", self.source)
        width = height = round(self.side * float(size[3])) if size and size[3] else self.side
        if size and size[1]:
            width, height = int(size[1]), int(size[2])
        target = self.context.framebuffer(self.context.texture((width, height), 4, dtype=dtype))
        target.clear()
        self.textures[name] = target.color_attachments[0]
        return target

    def compile(self, *macros: str) -> moderngl.VertexArray:
        version = re.match(r"#version.*", self.source)
        lines = [version[0] if version else "#version 120",
                 *(f"#define {macro}" for macro in [*DEFINES, *macros]),
                 self.source[version.end():] if version else self.source]
        program = self.context.program(vertex_shader=VERTEX, fragment_shader="\n".join(lines))
        corners = self.context.buffer(array("f", [0, 0, 1, 0, 0, 1, 1, 1]))
        return self.context.vertex_array(program, [(corners, "2f", "corner")],
                                         mode=moderngl.TRIANGLE_STRIP)

    def draw(self, quad: moderngl.VertexArray, target: moderngl.Framebuffer, frame: int) -> None:
        values = {**CONSTANTS, "u_time": frame / FPS, "u_frame": frame, "u_resolution": target.size}
        for unit, (name, texture) in enumerate(self.textures.items()):
            texture.use(unit)
            values.update({name: unit, f"{name}Resolution": texture.size})
        for name, value in values.items():
            uniform = quad.program.get(name, None)
            # GL ignores a value of the wrong type.
            if uniform is not None and uniform.dimension == np.size(value):
                uniform.value = value
        target.use()
        target.clear()
        quad.render()

    def tested(self, pattern: str) -> list[str]:
        return sorted(set(re.findall(rf"^\s*#\s*(?:el)?if.*\b({pattern})\b", self.source, re.M)))

    def run_buffers(self, last_frame: int) -> None:
        passes = []
        for prefix, uniform in ("BUFFER_", "u_buffer"), ("DOUBLE_BUFFER_", "u_doubleBuffer"):
            for macro in self.tested(prefix + r"\d+"):
                name = uniform + macro[len(prefix):]
                passes.append((name, self.compile(macro), [self.target(name, "f4") for _ in "ab"]))
        for frame in range(last_frame + 1):
            for name, quad, targets in passes:
                self.draw(quad, targets[frame % 2], frame)
                self.textures[name] = targets[frame % 2].color_attachments[0]

    def picture(self, frame: int) -> Picture:
        """Raises moderngl.Error if the shader does not compile."""
        self.run_buffers(frame)
        has_post = bool(self.tested("POSTPROCESSING"))
        if has_post:
            self.context.enable(moderngl.BLEND)
            self.draw(self.compile(), self.target("u_scene", "f1"), frame)
        self.context.disable(moderngl.BLEND)
        screen = self.context.simple_framebuffer((self.side, self.side))
        self.draw(self.compile(*["POSTPROCESSING"] * has_post), screen, frame)
        pixels = np.frombuffer(screen.read(components=4), np.uint8)
        return pixels.reshape(self.side, self.side, 4)[::-1].astype(int)
