#!/usr/bin/python3
"""Draw the pictures in jobs/art, which the example jobs use, and the test card."""

import colorsys
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

ART = Path(__file__).resolve().parent.parent / "jobs" / "art"
OVERSAMPLE = 4

Floats = NDArray[np.float64]


def shrink(picture: Image.Image) -> Image.Image:
    return picture.convert("RGBa").reduce(OVERSAMPLE).convert("RGBA")


def rocket() -> Image.Image:
    picture = Image.new("RGBA", (64 * OVERSAMPLE, 64 * OVERSAMPLE))
    draw = ImageDraw.Draw(picture)
    draw.polygon([(106, 196), (150, 196), (128, 250)], "#ff9d2e")
    draw.polygon([(117, 196), (139, 196), (128, 228)], "#fff1a8")
    for side in (-1, 1):
        fin = [(30, 120), (72, 170), (74, 218), (28, 186)]
        draw.polygon([(128 + side * x, y) for x, y in fin], "#e2434b")
    half_widths = [(46 * math.sin((y - 12) / 184 * 2.5) ** 0.7, y) for y in range(12, 197)]
    for half, y in half_widths:
        lit, shaded = ("#f0565c", "#c4343f") if y < 58 else ("#f4f6fb", "#bcc5dc")
        draw.line([(128 - half, y), (128 + half, y)], shaded)
        draw.line([(128 - half, y), (128 + half * 0.45, y)], lit)
    draw.ellipse([104, 78, 152, 126], "#39435f")
    draw.ellipse([111, 85, 145, 119], "#58c4f0")
    draw.ellipse([117, 90, 128, 101], "#e4f7ff")
    draw.rectangle([102, 186, 154, 198], "#39435f")
    return shrink(picture)


def waves(points: Floats, seed: int) -> Floats:
    """Smooth hills over a sphere, as a sum of plane waves, from about -1 to 1."""
    random = np.random.RandomState(seed)
    total = np.zeros(points.shape[:2])
    for index in range(90):
        frequency = 1.6 * 1.035 ** index
        direction = random.normal(size=3)
        along = points @ direction / np.linalg.norm(direction)
        total += np.sin(along * frequency + random.uniform(0, 7)) / frequency
    return total / 3


def ramp(values: Floats, stops: dict[float, tuple[int, int, int]]) -> Floats:
    return np.dstack([np.interp(values, list(stops), channel) for channel in zip(*stops.values())])


def planet() -> Image.Image:
    down, around = (np.mgrid[:128, :256] + 0.5) / 128 * np.pi
    points = np.dstack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
    height = waves(points, 4)
    ground = ramp(height, {-0.6: (14, 44, 110), 0.05: (30, 104, 176), 0.14: (86, 178, 200),
                           0.17: (222, 208, 150), 0.26: (82, 156, 76), 0.6: (40, 104, 62),
                           0.9: (136, 118, 96)})
    ice = np.clip((np.abs(points[..., 1]) + height * 0.08 - 0.9) * 40, 0, 1)[..., None]
    return Image.fromarray(np.round(ground * (1 - ice) + 245 * ice).astype(np.uint8))


def net() -> Image.Image:
    """The unfolded icosahedron: each face in a colour of its own, with a dot to show its way up."""
    width, height = 352 * OVERSAMPLE, 168 * OVERSAMPLE
    picture = Image.new("RGBA", (width, height), "#1c2033")
    draw = ImageDraw.Draw(picture)
    for i in range(5):
        faces = [[(i + 1, 0), (i + 0.5, 1), (i + 1.5, 1)], [(i + 0.5, 1), (i, 2), (i + 1, 2)],
                 [(i + 1, 2), (i + 1.5, 1), (i + 0.5, 1)], [(i + 0.5, 3), (i + 1, 2), (i, 2)]]
        for row, face in enumerate(faces):
            corners = np.array(face) * [width / 5.5, height / 3]
            middle = corners.mean(0)
            rgb = colorsys.hsv_to_rgb((i + row / 4) / 5, 0.45 + row * 0.1, 1)
            draw.polygon([tuple(corner) for corner in middle + (corners - middle) * 0.9],
                         tuple(round(channel * 255) for channel in rgb))
            dot = middle + (corners[0] - middle) * 0.35
            draw.ellipse([*(dot - 18), *(dot + 18)], "white")
    return shrink(picture).convert("RGB")


def landscape(is_night: bool) -> Image.Image:
    size = 128 * OVERSAMPLE
    top, low = ((12, 14, 48), (74, 52, 120)) if is_night else ((70, 150, 230), (255, 226, 170))
    sky = ramp(np.mgrid[:size, :size][0] / size, {0: top, 0.7: low})
    picture = Image.fromarray(sky.astype(np.uint8)).convert("RGBA")
    draw = ImageDraw.Draw(picture)
    draw.ellipse([90, 70, 170, 150] if is_night else [320, 90, 430, 200], "#fff6d6")
    for x, y in np.random.RandomState(1).randint(0, size, (60 * is_night, 2)):
        draw.ellipse([x, y, x + 4, y + 4], "white")
    hills = ["#2b2856", "#1d1c40", "#11122b"] if is_night else ["#7fb7a4", "#4f9a6c", "#2f7149"]
    for depth, color in enumerate(hills):
        crest = [(x, 310 + depth * 62 + 30 * math.sin(x / (60 + depth * 25) + depth * 2))
                 for x in range(size + 1)]
        draw.polygon([*crest, (size, size), (0, size)], color)
    return shrink(picture).convert("RGB")


def test_card() -> Image.Image:
    """Opaque, with no symmetry: a colour for each corner, bars, ramps, fine lines and an arrow."""
    y, x = np.mgrid[:256, :256]
    pixels = np.dstack([np.where((x // 16 + y // 16) % 2, 144, 96)] * 3)
    bars = [(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 1, 0), (1, 0, 1), (1, 0, 0), (0, 0, 1), (0, 0, 0)]
    pixels[48:80] = np.repeat(bars, 32, axis=0) * 224
    pixels[176:192] = x[0, :, None]
    pixels[192:208] = [np.multiply(colorsys.hsv_to_rgb(at / 256, 1, 1), 255) for at in range(256)]
    pixels[96:160, 8:56] = (x // (1 + (y - 96) // 16).clip(1) % 2 * 255)[96:160, 8:56, None]
    pixels[96:160, 200:248] = (y // (1 + (x - 200) // 12).clip(1) % 2 * 255)[96:160, 200:248, None]
    pixels[:32, :32], pixels[:32, -32:] = (255, 0, 0), (0, 255, 0)
    pixels[-32:, :32], pixels[-32:, -32:] = (0, 0, 255), (255, 255, 255)
    marks = Image.new("RGBA", (256 * OVERSAMPLE, 256 * OVERSAMPLE))
    draw = ImageDraw.Draw(marks)
    draw.ellipse([at * OVERSAMPLE for at in (86, 86, 170, 170)], "#16324f", "white", 8)
    arrow = [(128, 96), (152, 126), (136, 126), (136, 158), (120, 158), (120, 126), (104, 126)]
    draw.polygon([(across * OVERSAMPLE, down * OVERSAMPLE) for across, down in arrow], "#ffb347")
    card = Image.fromarray(pixels.astype(np.uint8)).convert("RGBA")
    return Image.alpha_composite(card, shrink(marks)).convert("RGB")


if __name__ == "__main__":
    pictures = {"rocket": rocket(), "planet": planet(), "net": net(),
                "day": landscape(False), "night": landscape(True)}
    for name, drawn in pictures.items():
        drawn.save(ART / f"{name}.png", optimize=True)
    test_card().save(ART.parent.parent / "data" / "test-card.png", optimize=True)
