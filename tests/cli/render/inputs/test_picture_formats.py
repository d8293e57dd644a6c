"""Picture files as people have them, against Pillow, Chromium, ffmpeg and OpenEXR's own tools."""

import base64
import io
import resource
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import IS_SANITIZED, assert_close, read_png
from picture_files import bmp, exr, planes, radiance, saved, tga

NOISE = np.random.default_rng(5).integers(0, 256, (9, 13, 4))
Y, X = np.mgrid[:24, :40]
SMOOTH = np.dstack([X * 6, Y * 10, 255 - X * 3 - Y * 4])
FLOATS = np.dstack([X / 4 - 2, Y / 4, X * Y / 128, np.full(X.shape, 1)])

SHOW = """#version 300 es
precision highp float;
uniform highp sampler2D t;
out vec4 color;
void main() { color = %s; }
"""


def job(name, size=(1, 1), code="texelFetch(t, ivec2(gl_FragCoord.xy), 0)", **layer):
    return {"size": list(size), "layers": [
        {"type": "shader", "fragment": {"code": SHOW % code}, "uniforms": {"t": name}, **layer}]}


def assert_holds(work, contents, expected, levels=0):
    """The file's name says nothing of its format."""
    expected = np.asarray(expected)
    work.run("diff", work.write("picture", contents), work.write("expected.png", expected),
             "--tolerance", levels)


def assert_floats(work, name, expected):
    """Through a texture, with -2 to 14 shown as 0 to 1."""
    code = "(texelFetch(t, ivec2(gl_FragCoord.xy), 0) + 2.) / 16."
    picture = work.render(job(name, expected.shape[1::-1], code), "--alpha", "stored")
    assert_close(picture, (expected + 2) / 16 * 255, 0.51)


def refusal(work, contents, **options):
    name = work.write("picture", contents)
    return work.run("diff", name, name, status=2, **options).err


def tool(work, *command):
    subprocess.run(command, cwd=work.folder, check=True, capture_output=True)


@pytest.mark.parametrize("name", ["a.webp", "a.TGA", "a.bmp", "a.jfif", "a.data"])
def test_a_uniform_takes_any_picture_by_its_path(work, name):
    format = {"a.jfif": "JPEG", "a.data": "PNG"}.get(name, name[2:])
    contents = saved(SMOOTH, format, lossless=True)
    assert_close(work.render(job(work.write(name, contents), (40, 24))), read_png(contents), 0)


@pytest.mark.parametrize("format, mode, options", [
    ("WEBP", "RGBA", {"lossless": True}), ("WEBP", "RGBA", {}), ("WEBP", "RGB", {}),
    *[("TGA", mode, {"rle": rle, "orientation": 1 if rle else -1})
      for mode in ["RGBA", "RGB", "L", "LA", "P"] for rle in [False, True]],
    *[("BMP", mode, {}) for mode in ["RGB", "L", "P", "1"]],
])
def test_a_file_reads_as_pillow_reads_it(work, format, mode, options):
    contents = saved(NOISE[..., :4 if "A" in mode else 3], format, mode, **options)
    assert_holds(work, contents, read_png(contents))


def test_a_bmp_keeps_the_alpha_that_pillow_and_ffmpeg_write(work):
    assert_holds(work, saved(NOISE, "BMP", "RGBA"), NOISE)
    subprocess.run(["ffmpeg", "-v", "error", "-i", work.write("in.png", NOISE), "ffmpeg.bmp"],
                   cwd=work.folder, check=True)
    assert_holds(work, (work / "ffmpeg.bmp").read_bytes(), NOISE)


RED, GREEN, BLUE, BLACK = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]
PALETTE = b"\0\0\xff\0" b"\0\xff\0\0" b"\xff\0\0\0"
ARGB = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)
BMPS = {
    "runs": (bmp(4, 2, 8, b"\4\1\0\0" b"\0\3\0\1\2\0\1\2\0\1", packing=1, palette=PALETTE),
             [[RED, GREEN, BLUE, BLUE], [GREEN] * 4]),
    "runs of nibbles": (bmp(8, 1, 4, b"\0\5\x01\x21\x00\0\3\x21\0\1", packing=2, palette=PALETTE),
                        [[RED, GREEN, BLUE, GREEN, RED, BLUE, GREEN, BLUE]]),
    "OS/2": (bmp(2, 1, 1, b"\x80\0\0\0", header=12, palette=b"\0\0\xff\xff\0\0"), [[BLUE, RED]]),
    "past the palette": (bmp(2, 1, 8, b"\1\xC8\0\0", palette=PALETTE), [[GREEN, BLACK]]),
    "top first, a gap": (bmp(1, -2, 24, b"\0\0\xff\0\xff\0\0\0", gap=10), [[RED], [BLUE]]),
    "565": (bmp(2, 1, 16, b"\0\xf8\xe0\7", packing=3, masks=(0xF800, 0x7E0, 0x1F)), [[RED, GREEN]]),
    "padding": (bmp(1, 1, 32, b"\0\0\xff\0"), [[RED]]),
    "alpha, short header": (bmp(1, 1, 32, b"\0\0\xff\x33", 56, 3, ARGB), [[[255, 0, 0, 51]]]),
    "alpha, long header": (bmp(1, 1, 32, b"\0\0\xff\x33", 124, 3, ARGB), [[[255, 0, 0, 51]]]),
    "no mask of alpha": (bmp(1, 1, 32, b"\0\0\xff\x33", 124), [[RED]]),
}
TGA_FOOTER = bytes(495) + struct.pack("<I4x", 22) + b"TRUEVISION-XFILE.\0"
TGAS = {
    "right to left": (tga(2, 1, 24, b"\0\0\xff\xff\0\0", 0x30), [[BLUE, RED]]),
    "padded": (tga(1, 1, 32, b"\0\0\xff\0"), [[RED]]),
    "transparent": (tga(1, 1, 32, b"\0\0\xff\0", 0x28), [[[255, 0, 0, 0]]]),
    "uncounted alpha": (tga(1, 1, 32, b"\0\0\xff\x33"), [[[255, 0, 0, 51]]]),
    "disowned alpha": (tga(1, 1, 32, b"\0\0\xff\x33", 0x28) + TGA_FOOTER, [[RED]]),
}


@pytest.mark.parametrize("name", [*BMPS, *TGAS])
def test_variants_of_bmp_and_tga(work, name):
    assert_holds(work, *{**BMPS, **TGAS}[name])


def segment(code, body):
    return bytes([0xFF, code]) + struct.pack(">H", len(body) + 2) + body


def jpegs():
    plain, progressive = saved(SMOOTH, "JPEG"), saved(SMOOTH, "JPEG", progressive=True)
    inks = np.dstack([SMOOTH, X * 2]).astype(np.uint8)
    Image.fromarray(inks, "CMYK").save(out := io.BytesIO(), "JPEG")
    cmyk = out.getvalue()
    adobe = cmyk.index(b"Adobe")
    exif = Image.Exif()
    exif[274] = 6
    turn = segment(0xE1, exif.tobytes())
    scan = plain.index(b"\xff\xda")
    return {
        "progressive": progressive,
        "cmyk": cmyk,
        "cmyk with no marker": cmyk.replace(b"Adobe", b"Other"),
        "ycck": cmyk[:adobe + 11] + b"\2" + cmyk[adobe + 12:],
        "unknown transform": cmyk[:adobe + 11] + b"\7" + cmyk[adobe + 12:],
        "odd scan header": plain[:scan + 12] + b"\0" + plain[scan + 13:],
        "stray bytes": plain[:scan] + b"\0\1" + plain[scan:],
        "trailer": plain + b"more\xff\xd8",
        "exif after comment": plain[:2] + segment(0xFE, b"note") + turn + plain[2:],
        "exif after xmp": plain[:2] + segment(0xE1, b"http://ns.adobe.com/") + turn + plain[2:],
        "exif last": plain[:scan] + turn + plain[scan:],
    }


def test_jpegs_and_bmps_read_as_in_chromium(work):
    files = {**jpegs(), **{name: contents for name, (contents, _) in BMPS.items()}}
    del files["past the palette"]
    names = [work.write(str(i), contents) for i, contents in enumerate(files.values())]
    for (name, contents), shown in zip(files.items(), work.in_browser("pictures", files=names)):
        assert shown, name
        expected = read_png(base64.b64decode(shown))
        assert (expected.shape[:2] == (40, 24)) == name.startswith("exif")
        assert_holds(work, contents, expected, 1)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_last_marker_but_no_scan(work, progressive):
    whole = saved(SMOOTH, "JPEG", progressive=progressive)
    assert_holds(work, whole[:-2], read_png(whole))
    assert "damaged JPEG: the file is cut short" in refusal(work, whole[:whole.rindex(b"\xff\xda")])
    assert "damaged JPEG" in refusal(work, whole[:-12] + whole[-2:])


RGBE = bytes([128, 64, 32, 130, 0, 0, 0, 0])


@pytest.mark.parametrize("contents, flip", [
    (radiance("-Y 2 +X 1", RGBE), 1),
    (radiance("+Y 2 +X 1", RGBE), -1),
    (radiance("-Y 2 +X 1", RGBE, "#?RGBE\n# no format\n", "\r\n"), 1),
])
def test_radiance_values_are_unclamped(work, contents, flip):
    expected = np.array([[[2, 1, 0.5, 1]], [[0, 0, 0, 1]]])[::flip]
    assert_floats(work, work.write("a.hdr", contents), expected)


def test_radiance_run_lengths(work):
    row = b"\2\2\0\x08" b"\x08" + bytes(range(8)) + b"\x84\3\x84\5" b"\x88\0" b"\x88\x88"
    contents = radiance("-Y 2 +X 8", row * 2)
    expected = np.array([[[x, 3 if x < 4 else 5, 0, 1] for x in range(8)]] * 2)
    assert_floats(work, work.write("a.hdr", contents), expected)
    assert "the file is cut short" in refusal(work, contents[:-2])
    assert "run lengths are not valid" in refusal(work, contents.replace(b"\x84\5", b"\x85\5"))


GRAY = FLOATS[..., [1, 1, 1, 3]]
EXRS = {
    "float": (exr(planes(FLOATS)), FLOATS),
    "half, no alpha": (exr(planes(FLOATS[..., :3], dtype=np.float16)), FLOATS),
    "integers": (exr(planes(GRAY // 1, dtype=np.uint32)), GRAY // 1),
    "bottom first": (exr(planes(FLOATS), bottom_first=True), FLOATS),
    "luminance": (exr({"Y": np.float16(Y / 4), "Z": np.float32(X)}), GRAY),
    "lone channel": (exr({"Z": np.float32(Y / 4)}), GRAY),
    "layers": (exr({**planes(GRAY, "Albedo."), **planes(FLOATS)}), FLOATS),
    "one layer": (exr(planes(FLOATS, "beauty.")), FLOATS),
    "Blender": (exr({**planes(GRAY, "View.AO."), **planes(FLOATS, "View.Combined.")}), FLOATS),
    "cropped": (exr(planes(FLOATS[3:9, 5:20]), (5, 3), (0, 0, 39, 23)),
                np.pad(FLOATS[3:9, 5:20], [(3, 15), (5, 20), (0, 0)])),
    "overscan": (exr(planes(FLOATS), (-4, -2), (0, 0, 9, 9)), FLOATS[2:12, 4:14]),
}


@pytest.mark.parametrize("name", EXRS)
def test_variants_of_exr(work, name):
    contents, expected = EXRS[name]
    assert_floats(work, work.write("a.exr", contents), expected)


@pytest.mark.parametrize("command", [
    *[f"exrmaketiled -z {kind} -t 32 16 a.exr b.exr" for kind in ["none", "rle", "zip", "piz"]],
    "exrmaketiled -m a.exr b.exr",
    "ffmpeg -i a.exr -compression zip16 b.exr",
    "exrmultipart -combine -i a.exr gray.exr -o b.exr",
])
def test_exr_as_other_programs_write_it(work, command):
    work.write("a.exr", exr(planes(FLOATS)))
    work.write("gray.exr", exr(planes(GRAY)))
    tool(work, *command.split())
    work.run("diff", "a.exr", "b.exr", "--tolerance", 0)
    work.run("diff", "gray.exr", "b.exr", status=1)


def test_an_exr_is_multiplied_by_alpha_only_once(work):
    name = work.write("a.exr", exr(planes([[[0.4, 0.2, 0, 0.5], [0.6, 0, 0, 0]]])))
    over_blue = {"size": [2, 1], "background": "#0000ff"}
    for layer in [{"type": "sprite", "image": name}, *job(name, premultiplied=True)["layers"]]:
        assert_close(work.render({**over_blue, "layers": [layer]}),
                     [[102, 51, 127.5, 255], [153, 0, 255, 255]])


def test_an_unsupported_variant_is_named(work):
    work.write("a.exr", exr(planes(FLOATS)))
    tool(work, "exrmaketiled", "-z", "dwaa", "a.exr", "b.exr")
    for contents, words in [
        ((work / "b.exr").read_bytes(), "its compression is DWAA"),
        (exr({**planes(GRAY, "a."), **planes(GRAY, "b.")}), "It has: a.A, a.B"),
        (exr({name: np.float16(X) for name in ["Y", "RY", "BY"]}), "chroma"),
        (b"v/1\1\2\x08\0\0", "deep pixels"),
        (radiance("+X 1 -Y 2", RGBE), "left to right"),
        (radiance("-Y 2 +X 1", RGBE, "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n"), "XYZ"),
        (bmp(1, 1, 32, bytes(4), packing=3, masks=(0x3FF00000, 0xFFC00, 0x3FF)), "8 bits a"),
        (bmp(1, 1, 8, bytes(4)), "its header is not valid"),
    ]:
        assert words in refusal(work, contents)


@pytest.mark.parametrize("contents", [
    saved(NOISE, "WEBP"), saved(NOISE, "TGA"), saved(NOISE, "TGA", rle=True), saved(NOISE, "BMP"),
    BMPS["runs"][0] + bytes(23), radiance("-Y 8 +X 1", RGBE * 4), exr(planes(FLOATS)),
], ids=["webp", "tga", "tga runs", "bmp", "bmp runs", "hdr", "exr"])
def test_a_file_cut_short_is_refused(work, contents):
    name = work.write("whole", contents)
    work.run("diff", name, name)
    assert "cut short" in refusal(work, contents[:-28])


def cap():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))


def claiming(side):
    jpeg = saved(SMOOTH, "JPEG")
    at = jpeg.index(b"\xff\xc0") + 5
    return [tga(side, side, 32, bytes(64)), tga(side, side, 32, bytes(64), kind=10),
            bmp(side, -side, 24, bytes(64)), bmp(side, side, 8, b"\1\1", 40, 1, palette=PALETTE),
            radiance(f"-Y {side} +X {side}", RGBE),
            exr(planes(FLOATS), claimed=(0, 0, side - 1, side - 1)),
            jpeg[:at] + struct.pack(">HH", side, side) + jpeg[at + 4:]]


def animated(format):
    return saved(NOISE, format, save_all=True, lossless=True,
                 append_images=[Image.new("RGBA", (13, 9), "red")])


def test_sizes_are_checked_before_anything_big_is_allocated(work):
    webp = animated("WEBP")
    for contents in [*claiming(20000), webp[:24] + (19999).to_bytes(3, "little") * 2 + webp[30:]]:
        assert "20000 x 20000; the limit is 16384" in refusal(work, contents, preexec_fn=cap)
    for contents in claiming(16384):
        assert "damaged" in refusal(work, contents, preexec_fn=cap)


def test_diff_compares_floats_unclamped(work):
    def differing(first, second, *options, status=None):
        names = [work.write(f"{i}.exr", exr({"Y": np.float32([values])}))
                 for i, values in enumerate([first, second])]
        return work.run("diff", *names, "--json", "-o", "d.png", *options, status=status)

    odd = [np.nan, np.inf, -3, 1e30]
    assert differing(odd, odd, "--tolerance", 0).json["match"]
    for first, second in [(2, 3), (-1, -2), (np.nan, 0), (np.inf, 1e30), (5, 5.01)]:
        differing([first], [second], status=1)
    differing([5], [5.005], status=0)
    differing([0], [1e-20], "--tolerance", 0, status=1)
    assert "FLIP cannot judge" in differing([2], [3], "--max-flip", 0.1, status=2).out


def test_diff_does_not_pass_an_animation_silently(work):
    assert "this WebP is animated" in refusal(work, animated("WEBP"))
    name = work.write("a.png", animated("PNG"))
    assert "only its first frame is compared" in work.run("diff", name, name).err


@pytest.mark.parametrize("name, contents, kind", [
    ("a.tif", saved(NOISE, "TIFF"), "a TIFF picture"),
    ("a.dds", saved(NOISE, "DDS"), "a DDS texture"),
    ("a.psd", b"8BPS\0\1", "a Photoshop document"),
    ("a.png", b"\0\0\0\x1cftypavif", "an AVIF picture"),
    ("a.heic", b"\0\0\0\x18ftypheic", "a HEIC picture"),
    ("a.ktx2", b"\xabKTX 20\xbb", "a KTX texture"),
    ("a.svg", b'\xef\xbb\xbf<?xml version="1.0"?>\n<svg/>', "an SVG drawing"),
    ("a.jpg", b"<!doctype html><html><svg/>", "a web page"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_another_kind_of_file_is_named(work, name, contents, kind):
    work.write(name, contents)
    assert f"{name}: error: this is {kind}; a picture must be PNG," in work.refuse(job(name))
    assert f"{name}: error: this is {kind}, not a job or a shader\n" == work.refuse(name)


def test_an_unknown_kind_is_taken_for_neither_json_nor_a_colour(work):
    for name, text in {"a.tscn": "[gd_scene]", "a.cg": "// Cg\nfloat4 main() {}"}.items():
        work.write(name, text)
        assert work.refuse(name).startswith(f"{name}: error: unknown kind of file {name[1:]}: ")
        assert "a file of an unknown kind" in work.refuse(job(name))
    assert "cannot read" in work.refuse(job("missing.xyz"))
    assert "kind of file: it is in Godot's" in work.refuse(work.write("a.gdshader", "shader_type"))


@pytest.mark.parametrize("name", ["job.txt", "job", "job.v2"])
def test_a_job_may_have_any_name(work, name):
    work.write(name, '\ufeff\r\n {"size": [1, 1], "background": "red", "layers": []}')
    assert_close(work.render(name), RED, 0)
