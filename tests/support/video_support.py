"""Clips made by ffmpeg and Pillow, and what ffmpeg finds in a file."""

import json
import subprocess

import numpy as np
from PIL import Image

COPY = """precision highp float;
uniform sampler2D u_tex0;
uniform vec2 u_resolution;
void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_resolution); }
"""

PATCH_COLORS = np.array([[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255], [0, 0, 0],
                         [200, 120, 40], [30, 90, 160], [128, 128, 128]])


def noise(count, width=13, height=7, is_opaque=False):
    frames = np.random.default_rng(width).integers(0, 256, (count, height, width, 4), np.uint8)
    if is_opaque:
        frames[..., 3] = 255
    return frames


def patches(count=2, side=32, alpha=255):
    """A row of flat squares, which a lossy codec keeps well."""
    row = np.repeat(np.c_[PATCH_COLORS, np.full(len(PATCH_COLORS), alpha)], side, axis=0)
    return np.broadcast_to(row, (count, side, *row.shape)).astype(np.uint8)


def patch_middles(frame):
    height, width = frame.shape[:2]
    side = width // len(PATCH_COLORS)
    return frame[height // 2, side // 2::side][:len(PATCH_COLORS)].astype(int)


def ffmpeg(work, *arguments, stdin=b""):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], cwd=work.folder,
                          input=stdin, stdout=subprocess.PIPE, check=True).stdout


def write_clip(work, name, frames, options="-c:v png", fps=10):
    ffmpeg(work, "-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{frames.shape[2]}x{frames.shape[1]}",
           "-r", fps, "-i", "-", *options.split(), f"file:{name}", stdin=frames.tobytes())
    return name


def write_animation(work, name, frames, milliseconds, **options):
    first, *rest = [Image.fromarray(frame) for frame in frames]
    first.save(work / name, save_all=True, append_images=rest, duration=milliseconds, **options)
    return name


def read_animation(path):
    """The frames as Pillow sees them, and the milliseconds of each."""
    frames, milliseconds = [], []
    with Image.open(path) as animation:
        for number in range(animation.n_frames):
            animation.seek(number)
            frames.append(np.asarray(animation.convert("RGBA")).astype(int))
            milliseconds.append(animation.info["duration"])
    return np.array(frames), milliseconds


def streams(work, name):
    return json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{name}"],
        cwd=work.folder))["streams"]


def read_clip(work, name):
    video = streams(work, name)[0]
    decoder = ["-c:v", "libvpx-vp9"] if video["codec_name"] == "vp9" else []
    pixels = ffmpeg(work, *decoder, "-i", f"file:{name}", "-vsync", "passthrough", "-sws_flags",
                    "accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo", "-")
    return np.frombuffer(pixels, np.uint8).reshape(-1, video["height"], video["width"], 4)


def copy(work, *arguments, **options):
    """Runs `render` on a shader that copies its input."""
    return work.run("render", work.write("copy.frag", COPY), *arguments, **options)


def copied_frames(work, shape, *arguments, **options):
    result = copy(work, *arguments, "--raw", "-o", "-", **options)
    return np.frombuffer(result.bytes, np.uint8).reshape(-1, *shape[-3:])
