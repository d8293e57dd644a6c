"""The usual script from a shader to PNGs: moderngl draws and Pillow saves.

pillow_frames.py VERTEX FRAGMENT WIDTH HEIGHT FRAMES FPS FOLDER [--tuned]
With --tuned, two threads save at compress_level=1.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import moderngl
from PIL import Image
from quad import make_quad, set_uniforms


def draw(vertex: str, fragment: str, width: str, height: str, frames: str, fps: str,
         folder: str) -> Iterator[tuple[Image.Image, Path]]:
    size = int(width), int(height)
    context = moderngl.create_standalone_context(backend="egl")
    quad = make_quad(context, Path(vertex).read_text(), Path(fragment).read_text())
    target = context.simple_framebuffer(size)
    target.use()
    Path(folder).mkdir()
    for frame in range(int(frames)):
        set_uniforms(quad, {"u_resolution": size, "u_time": frame / float(fps)})
        quad.render()
        picture = Image.frombytes("RGBA", size, target.read(components=4), "raw", "RGBA", 0, -1)
        yield picture, Path(folder, f"{frame:04}.png")


if sys.argv[-1] == "--tuned":
    with ThreadPoolExecutor(2) as pool:
        for picture, path in draw(*sys.argv[1:-1]):
            pool.submit(picture.save, path, compress_level=1)
else:
    for picture, path in draw(*sys.argv[1:]):
        picture.save(path)
