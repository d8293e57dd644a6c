"""Draws shaders in the engines that they were written for. None stands for one that is refused."""

import base64
import io
import re
import subprocess
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
from PIL import Image

from engine_shaders import Shader
from harness import Workspace
from pictures import Picture

PICTURE = "picture.png"
RETROARCH = """
video_driver = "gl"
audio_driver = "null"
input_joypad_driver = "null"
video_shader_enable = true
video_gpu_screenshot = true
video_font_enable = false
menu_enable_widgets = false
video_smooth = false
video_scale = 2
aspect_ratio_index = 21
config_save_on_exit = false
history_list_enable = false
"""
# RetroArch's FrameCount in its screenshot, which is one more than --max-frames.
FRAME = 9

Engine = Callable[[Workspace, list[Shader]], list[Picture | None]]


def read(file: Path | io.BytesIO) -> Picture:
    return np.array(Image.open(file).convert("RGB").convert("RGBA")).astype(int)


def in_browser(script: str) -> Engine:
    def draw(work: Workspace, shaders: list[Shader]) -> list[Picture | None]:
        work.write("shaders.json", [
            {**asdict(shader), "path": None, "fragment": shader.path.read_text(),
             "vertex": shader.vertex and shader.vertex.read_text()} for shader in shaders])
        # On Mesa, as glbake is: SwiftShader's sines and filtering differ.
        return [url and read(io.BytesIO(base64.b64decode(url.split(",")[1])))
                for url in work.in_browser(script, picture=PICTURE, angle="gl-egl")]
    return draw


def screenshot(work: Workspace, *command: str | Path) -> Picture | None:
    """Of a program that writes out.png."""
    (work.folder / "out.png").unlink(missing_ok=True)
    process = subprocess.run(["xvfb-run", "-a", *command], cwd=work.folder, capture_output=True)
    # RetroArch draws with its stock shader after such a failure.
    failure = rb"Failed to (compile|link|create GL|load|init(ialize)? shader)"
    if process.returncode or re.search(failure, process.stderr):
        return None
    return read(work.folder / "out.png")


def love(work: Workspace, shaders: list[Shader]) -> list[Picture | None]:
    return [screenshot(work, "love", Path(__file__).parent / "love", shader.path, PICTURE,
                       "out.png",
                       *(f"{name}={','.join(map(str, np.ravel(value)))}"
                         for name, value in shader.uniforms.items()),
                       *(f"{name}=" for name in shader.samplers)) for shader in shaders]


def retroarch(work: Workspace, shaders: list[Shader], *variables: str) -> list[Picture | None]:
    work.write("retroarch.cfg", RETROARCH)
    pictures = []
    for shader in shaders:
        preset = shader.path
        if preset.suffix != ".glslp":
            preset = work.folder / work.write("one.glslp", f'shaders = 1\nshader0 = "{preset}"\n')
        pictures.append(screenshot(
            work, "env", *variables, "dbus-run-session", "retroarch", "-v", "-c", "retroarch.cfg",
            "--set-shader", preset, "--max-frames", str(FRAME - 1), "--max-frames-ss",
            "--max-frames-ss-path", "out.png", PICTURE))
    return pictures


def retroarch_with_mipmaps(work: Workspace, shader: Shader) -> Picture | None:
    """RetroArch gives a texture only one level if the driver has ARB_texture_storage, of 2011."""
    return retroarch(work, [shader], "MESA_EXTENSION_MAX_YEAR=2010")[0]


ENGINES: dict[str, Engine] = {
    "three": in_browser("three_material"), "pixi": in_browser("pixi_filter"), "love": love,
    "libretro": retroarch, "presets": retroarch}
