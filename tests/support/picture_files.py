"""Writes picture files byte by byte, in the variants that no installed program makes."""

import io
import struct
import zlib

import numpy as np
from PIL import Image


def saved(pixels, format, mode=None, **options):
    picture = Image.fromarray(np.uint8(pixels))
    (picture.convert(mode) if mode else picture).save(out := io.BytesIO(), format, **options)
    return out.getvalue()


def bmp(width, height, bits, rows, header=40, packing=0, masks=(), palette=b"", gap=0):
    info = (struct.pack("<IHHHH", 12, width, height, 1, bits) if header == 12 else
            struct.pack(f"<IiiHHI12xI4x{len(masks)}I", header, width, height, 1, bits, packing,
                        len(palette) // 4, *masks))
    before = info.ljust(header, b"\0") + palette + bytes(gap)
    return b"BM" + struct.pack("<I4xI", 0, 14 + len(before)) + before + rows


def tga(width, height, bits, pixels, flags=0x20, kind=2):
    return struct.pack("<2xB9xHHBB", kind, width, height, bits, flags) + pixels


def radiance(size, pixels, header="#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n", newline="\n"):
    return f"{header}\n{size}\n".replace("\n", newline).encode() + pixels


def _exr_zip(data):
    split = np.frombuffer(data[::2] + data[1::2], np.uint8)
    return min(data, zlib.compress(np.uint8(np.diff(np.int16(split), prepend=128) + 128)), key=len)


def exr(channels, corner=(0, 0), display=None, bottom_first=False, claimed=None):
    """`channels` maps names to arrays of half, float or uint32. Each row is zipped."""
    names = sorted(channels)
    height, width = channels[names[0]].shape
    x, y = corner
    data = claimed or (x, y, x + width - 1, y + height - 1)
    types = ["uint32", "float16", "float32"]
    attributes = [
        ("channels", "chlist", b"".join(
            name.encode() + struct.pack("<xi4xii", types.index(channels[name].dtype.name), 1, 1)
            for name in names) + b"\0"),
        ("compression", "compression", b"\2"),
        ("dataWindow", "box2i", struct.pack("<4i", *data)),
        ("displayWindow", "box2i", struct.pack("<4i", *(display or data))),
        ("lineOrder", "lineOrder", bytes([bottom_first])),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1))]
    head = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in attributes) + b"\0"
    offsets, body = [0] * height, b""
    for row in range(height)[::-1 if bottom_first else 1]:
        offsets[row] = len(head) + 8 * height + len(body)
        block = _exr_zip(b"".join(channels[name][row].tobytes() for name in names))
        body += struct.pack("<ii", y + row, len(block)) + block
    return head + struct.pack(f"<{height}Q", *offsets) + body


def planes(pixels, layer="", dtype=np.float32):
    pixels = np.asarray(pixels, dtype)
    return {layer + name: pixels[..., i] for i, name in enumerate("RGBA"[:pixels.shape[2]])}
