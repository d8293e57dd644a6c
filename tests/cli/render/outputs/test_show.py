"""--show, on a pseudo-terminal that plays each kind of terminal and decodes what it is sent."""

import base64
import fcntl
import os
import re
import select
import struct
import subprocess
import termios

import numpy as np
import pytest

from harness import GLBAKE, assert_close, environment, read_png

KITTY = b"\033_Gi=31;OK\033\\\033[?62;c"
SIXEL = b"\033[?1;0;256S\033[?63;1;4;22c"
QUARTERS = np.array([[[200, 0, 0, 255], [0, 160, 0, 255]], [[0, 0, 240, 255], [248, 248, 0, 255]]])


def on_terminal(work, answer, *arguments, window=(24, 80, 640, 384)):
    """What the terminal is sent, and what goes to standard output and to standard error."""
    near, far = os.openpty()
    fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", *window))
    modes = termios.tcgetattr(far)
    process = subprocess.Popen(
        ["setsid", "--ctty", GLBAKE, *arguments, "--show"], cwd=work.folder, env=environment(),
        stdin=far, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    sent = b""
    while process.poll() is None or select.select([near], [], [], 0)[0]:
        if select.select([near], [], [], 0.02)[0]:
            sent += os.read(near, 1 << 16)
        if answer and b"\033[c" in sent:
            os.write(near, answer)
            answer = None
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert termios.tcgetattr(far) == modes
    os.close(near)
    os.close(far)
    return sent.partition(b"\033[c")[2], out, err.decode()


def read_kitty(sent):
    chunks = re.findall(rb"\033_G([^;]*);([^\033]*)\033\\", sent)
    keys = [dict(pair.split(b"=") for pair in control.split(b",")) for control, _ in chunks]
    assert keys[0][b"a"] == b"T" and keys[0][b"f"] == b"100"
    assert [key[b"m"] for key in keys] == [b"1"] * (len(keys) - 1) + [b"0"]
    assert all(len(digits) <= 4096 and len(digits) % 4 == 0 for _, digits in chunks)
    return read_png(base64.b64decode(b"".join(digits for _, digits in chunks)))[..., :3]


def read_sixel(sent):
    width, height, body = re.search(r'\033P[\d;]*q"1;1;(\d+);(\d+)(.*?)\033\\', sent.decode(),
                                    re.S).groups()
    pixels = np.full((int(height) + 6, int(width), 3), -1000.0)
    palette, color, x, y = {}, None, 0, 0
    for number, levels, count, letter in re.findall(
            r"#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?([?-~$-])", body):
        if levels:
            palette[number] = [int(percent) * 2.55 for percent in levels.split(";")]
        if number:
            color = palette[number]
        elif letter in "$-":
            x, y = 0, y + 6 * (letter == "-")
        else:
            rows = [y + bit for bit in range(6) if ord(letter) - 63 >> bit & 1]
            pixels[rows, x:x + int(count or 1)] = color
            x += int(count or 1)
    return pixels[:int(height)]


def copy_of(work, pixels):
    """The arguments that render these pixels."""
    work.write("in.png", pixels)
    work.write("copy.frag", "uniform sampler2D u_tex0; uniform vec2 u_resolution;\n"
               "void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_resolution); }")
    return "render", "copy.frag", "-i", "in.png", "--alpha=stored"


def enlarged(pixels, factor):
    return pixels.repeat(factor, 0).repeat(factor, 1)


@pytest.mark.parametrize("depth", ["8", "16"])
def test_kitty_gets_the_frame_over_checks(work, depth):
    pixels = np.random.default_rng(1).integers(0, 256, (40, 60, 4))
    sent, out, err = on_terminal(work, KITTY, *copy_of(work, pixels), "--bit-depth", depth, "-o-")
    y, x, _ = np.ogrid[:40, :60, :1]
    alpha = pixels[..., 3:] / 255
    assert_close(read_kitty(sent),
                 pixels[..., :3] * alpha + (48 + 24 * ((x // 8 + y // 8) % 2)) * (1 - alpha))
    assert_close(read_png(out), pixels)
    assert out.endswith(b"IEND\xae\x42\x60\x82") and not err


def test_sixel_gets_the_frame(work):
    pixels = enlarged(QUARTERS, 10)
    sent, out, err = on_terminal(work, SIXEL, *copy_of(work, pixels))
    assert_close(read_sixel(sent), pixels[..., :3], 2)
    assert not out and not err and (work / "copy.png").exists()


@pytest.mark.parametrize("answer, window, read, side", [
    (KITTY, (24, 80, 20, 384), read_kitty, 20),
    (KITTY, (5, 80, 640, 50), read_kitty, 20),  # three rows stay free
    (b"\033[4;384;10t" + KITTY, (24, 80, 0, 0), read_kitty, 10),
    (b"\033[?2;0;1000;8S" + SIXEL, (24, 80, 640, 384), read_sixel, 8),
])
def test_a_large_picture_is_made_to_fit(work, answer, window, read, side):
    sent, _, _ = on_terminal(work, answer, *copy_of(work, enlarged(QUARTERS, 20)), window=window)
    shown = read(sent)
    assert shown.shape == (side, side, 3)
    assert_close(shown, enlarged(QUARTERS, side // 2)[..., :3], 2)


def test_a_sequence_shows_its_middle_and_a_sheet_its_page(work):
    work.write("a.frag", "uniform float u_time;\n"
               "void main() { gl_FragColor = vec4(u_time / 5.0, 0, 0, 1); }")
    job = "a.frag", "--frames=5", "--fps=1", "--size=4x4"
    assert_close(read_kitty(on_terminal(work, KITTY, "render", *job)[0]), [102, 0, 0])
    assert_close(read_kitty(on_terminal(work, KITTY, "render", *job, "--frame=4")[0]), [204, 0, 0])
    page = read_kitty(on_terminal(work, KITTY, "sheet", *job, "--columns=5")[0])
    assert page.shape == (4, 20, 3) and page[0, ::4, 0].tolist() == [0, 51, 102, 153, 204]


@pytest.mark.parametrize("answer, words", [
    (b"\033[?4;14;42c", "has neither kitty's protocol nor sixel"), (None, "did not say")])
def test_other_terminals_get_no_picture(work, answer, words):
    sent, _, err = on_terminal(work, answer, *copy_of(work, QUARTERS))
    assert words in err and sent == b"\r\033[K" and (work / "copy.png").exists()


def test_with_no_terminal_the_output_is_untouched(work):
    result = work.run(*copy_of(work, QUARTERS), "--raw", "-o-", "--show", start_new_session=True)
    assert "there is no terminal" in result.err and list(result.bytes) == QUARTERS.ravel().tolist()
