"""`glbake diff`, held to NumPy."""

import os
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from harness import read_png


def noise(width=40, height=30):
    return np.random.default_rng(1).integers(20, 200, (height, width, 4))


def png_16(pixels):
    def chunk(name, data):
        body = name + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in pixels)
    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 16, 6, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"gAMA", struct.pack(">I", 20000))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def diff(work, a, b, *options):
    result = work.run("diff", work.write("a.png", a), work.write("b.png", b), "--json", *options,
                      status=None)
    assert result.status == (0 if result.json["match"] else 1)
    return result.json


@pytest.mark.parametrize("options", [[], ["-o", "d.png"]], ids=["streamed", "whole"])
def test_counts_agree_with_numpy_over_many_bands(work, options):
    a = noise(700, 300)
    b = a + np.random.default_rng(2).integers(-3, 4, a.shape)
    b[250, 123, 3] = a[250, 123, 3] + 50
    error = np.abs(a - b).max(axis=2)
    error[40:140, 600:] = 0
    found = diff(work, a, b, "--ignore", "600,40,500,100", *options)
    assert (found["pixels"], found["max"], found["max_at"]) == ((error > 2).sum(), 50, [123, 250])


def test_tolerance_and_budget_are_inclusive(work):
    a, b = noise(), noise()
    b[3, 5, 0] += 2
    assert diff(work, a, b)["match"] and not diff(work, a, b, "--tolerance", 1.9)["match"]
    b[7, 9, 1] += 3
    b[4, 20, 2] += 3
    assert diff(work, a, b, "--max-pixels", 1)["bounds"] == [9, 4, 12, 4]
    assert [diff(work, a, b, "--max-pixels", n)["match"] for n in (1, 2)] == [False, True]
    assert "--tolerance 3 or --max-pixels 2" in work.run("diff", "a.png", "b.png", status=1).out


def test_colour_under_zero_alpha_counts(work):
    assert diff(work, np.zeros((2, 2, 4)), np.full((2, 2, 4), (9, 0, 0, 0)))["pixels"] == 4


def test_depth_and_gamma_do_not_matter_and_fractions_do(work):
    deep = noise() * 257
    assert diff(work, noise(), png_16(deep), "--tolerance", 0)["match"]
    deep[0, 0, 0] += 128
    assert diff(work, noise(), png_16(deep), "--tolerance", 0.5)["max"] == pytest.approx(128 / 257)
    assert not diff(work, noise(), png_16(deep), "--tolerance", 0.49)["match"]


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB"])
def test_colour_type_does_not_matter(work, mode):
    Image.fromarray(noise().astype(np.uint8)).convert(mode).save(work / "a.png")
    work.run("diff", "a.png", work.write("b.png", read_png(work / "a.png")), "--tolerance", 0)


def test_shift_forgives_a_move_but_not_a_loss_or_a_gain(work):
    blank, dot, moved = np.zeros((3, 9, 9, 3))
    dot[4, 4] = moved[5, 6] = 255
    assert [diff(work, dot, moved, "--shift", n)["pixels"] for n in (1, 2)] == [2, 0]
    assert diff(work, dot, blank, "--shift", 2)["pixels"] == 1
    assert diff(work, blank, dot, "--shift", 2)["pixels"] == 1


def test_other_size_never_matches(work):
    found = diff(work, noise(4, 3), noise(3, 4), "--max-pixels", 99, "--max-flip", 1, "-o", "d.png")
    assert (found["match"], found["expected_size"], found["actual_size"]) == (False, [4, 3], [3, 4])
    assert read_png(work / "d.png").shape == (4, 4, 4)


def test_diff_picture_marks_just_the_differences(work):
    b = noise()
    b[3, 5, 0] += 55
    diff(work, noise(), b, "-o", "d.png")
    picture = read_png(work / "d.png")
    assert np.argwhere(picture[..., 0] != picture[..., 2]).tolist() == [[3, 5]]


def plain_flip(a, b):
    """The paper's equations with whole two-dimensional filters, as glbake does not do it."""
    matrix = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722],
                       [0.0193, 0.1192, 0.9505]])
    matrix /= matrix.sum(axis=1, keepdims=True)
    y, x = np.mgrid[-10:11, -10:11]

    def filtered(plane, kernel):
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(plane, 10, "edge"), (21, 21))
        return np.einsum("ijkl,kl", windows, kernel)

    def sensitivity(*terms):
        kernel = sum(k * np.sqrt(np.pi / s) * np.exp(-(np.pi / 67) ** 2 * (x * x + y * y) / s)
                     for k, s in terms)
        return kernel / kernel.sum()

    def hunt(rgb):
        t = rgb @ matrix.T
        curved = np.where(t > (6 / 29) ** 3, np.cbrt(t), t * 841 / 108 + 4 / 29)
        fx, fy, fz = np.moveaxis(curved, -1, 0)
        light = 116 * fy - 16
        return np.array([light, 5 * light * (fx - fy), 2 * light * (fy - fz)])

    def distance(p, q):
        d = hunt(p) - hunt(q)
        return (abs(d[0]) + np.hypot(d[1], d[2])) ** 0.7

    def see(picture):
        v = picture / 255
        cx, cy, cz = np.moveaxis(np.where(v > 0.04045, ((v + 0.055) / 1.055) ** 2.4, v / 12.92)
                                 @ matrix.T, -1, 0)
        light = filtered(cy, sensitivity((1, 0.0047)))
        xyz = np.dstack([light + filtered(cx - cy, sensitivity((1, 0.0053))), light,
                         light - filtered(cy - cz, sensitivity((34.1, 0.04), (13.5, 0.025)))])
        variance = (0.041 * 67) ** 2
        bell = np.exp(-(x * x + y * y) / (2 * variance)) * (np.maximum(abs(x), abs(y)) <= 9)
        features = []
        for k in (-x * bell, (x * x / variance - 1) * bell):
            k = np.where(k > 0, k / k[k > 0].sum(), k / -k[k < 0].sum())
            features.append(np.hypot(filtered(cy, k), filtered(cy, k.T)))
        return np.clip(xyz @ np.linalg.inv(matrix).T, 0, 1), np.array(features)

    (rgb_a, features_a), (rgb_b, features_b) = see(a), see(b)
    share = distance(rgb_a, rgb_b) / distance(np.array([0, 1, 0]), np.array([0, 0, 1]))
    feature = np.sqrt(abs(features_a - features_b).max(axis=0) / np.sqrt(2))
    return (np.interp(share, [0, 0.4, 1], [0, 0.95, 1]) ** (1 - feature)).mean()


def test_flip_follows_the_paper_across_bands(work):
    a = np.kron(noise(6, 30)[..., :3], np.ones((5, 5, 1), int))
    b = np.roll(a, 1, axis=0) + (10, 0, -15)
    expected = plain_flip(a, b)
    found = diff(work, a, b, "--max-flip", expected + 0.001)
    assert found["match"] and found["flip"] == pytest.approx(expected, abs=1e-4)
    assert not diff(work, a, b, "--max-flip", expected - 0.001)["match"]


def test_flip_sees_alpha_and_spares_ignored_pixels(work):
    black = np.full((20, 20, 4), (0, 0, 0, 255))
    assert diff(work, black, black * 0, "--max-flip", 0)["flip"] > 0.9
    spotted = black.copy()
    spotted[5:8, 5:8] = 255
    assert diff(work, black, spotted, "--max-flip", 0, "--ignore", "5,5,3,3")["match"]


def test_bad_files_and_options_are_named(work):
    work.write("a.png", noise())
    work.write("cut.png", (work / "a.png").read_bytes()[:-40])
    for arguments, message in [(["cut.png"], "cut.png: error: damaged PNG"),
                               (["none.png"], "none.png: error: cannot read"),
                               (["a.png", "--ignore", "1,2,3"], "X,Y,W,H"),
                               (["a.png", "-o", "./a.png"], "not overwritten")]:
        assert message in work.run("diff", "a.png", *arguments, status=2).err
    assert work.run("diff", "cut.png", "a.png", "--json", status=2).json["match"] is False


def test_json_is_utf8_whatever_the_file_is_called(work):
    name = os.fsdecode(b"a\xff.png")
    assert "a.png" in work.run("diff", name, name, "--json", status=2).bytes.decode("utf-8")
