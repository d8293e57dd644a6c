"""How report.html shows a failed frame and its pixels' values, in Chromium and Firefox."""

import base64
import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from browser_support import DESKTOP, PHONE
from harness import assert_close, read_png
from suite_support import SIDE, add_job, edit, ramp

OUTLINE = (0xff, 0x2b, 0xd1)
DOT, LINE = (1500, 279), 401


def plain(color):
    return f"precision highp float;\nvoid main() {{ gl_FragColor = vec4({color}); }}\n"


def open_report(work, browser, viewport=DESKTOP):
    work.run("test", status=1)
    browser.open(work / "glbake-out/report.html", viewport)


def readout(browser):
    """The zoom's pixel, and each row of its values."""
    return browser.each(".pixel, .values tbody tr", "e.innerText.replaceAll('\\t', ' ')")


def centre(browser, selector):
    pixels = browser.screenshot(selector)
    return pixels[len(pixels) // 2, pixels.shape[1] // 2]


def encode(picture, **options):
    file = io.BytesIO()
    picture.save(file, **{"format": "PNG", **options})
    return file.getvalue()


def add_dot_and_line(work):
    """A 1080p job that differs faintly at DOT, and in the lower half of the column LINE."""
    add_job(work, "a", plain("0.4, 0.4, 0.4, 1.0"), size=[1920, 1080])
    golden = np.full((1080, 1920, 3), 102)
    golden[DOT[::-1]] = 112
    golden[540:, LINE] = 107
    work.write("golden/a.png", golden)


def add_two_frames(work, **keys):
    """Frame 0 differs at (3, 2) and (4, 2), and frame 1 at (9, 9)."""
    add_job(work, "a", frames=2, **keys)
    for frame, changed in enumerate([np.s_[2, 3:5, 2], np.s_[9, 9, 2]]):
        golden = ramp(frame)
        golden[changed] = 140
        work.write(f"golden/a/{frame:04}.png", golden)


def test_a_dot_and_a_thin_line_show_in_1080p(work, browser):
    add_dot_and_line(work)
    open_report(work, browser)

    def assert_marks_just_the_changes(marked):
        y, x = np.nonzero(marked) * np.array(1920 / marked.shape[1])
        at_dot = np.hypot(x - DOT[0], y - DOT[1]) < 80
        at_line = (abs(x - LINE) < 60) & (y > 480)
        assert at_dot.any() and np.ptp(y[at_line]) > 500 and (at_dot | at_line).all()

    assert_marks_just_the_changes(abs(browser.screenshot("canvas.actual") - OUTLINE).max(2) < 40)
    browser.press("o")
    assert_close(browser.screenshot("canvas.actual")[2:-2, 2:-2], 102)
    diff = browser.screenshot("canvas.diff")
    assert_marks_just_the_changes(diff[..., 0] - diff[..., 2] > 200)


def test_full_size_opens_on_the_change_and_steps_to_the_next(work, browser):
    add_dot_and_line(work)
    open_report(work, browser)
    browser.click_button("1:1")
    browser.press("j", "o")
    assert [box[2:] for box in browser.boxes(".layer canvas")] == [[1920, 1080]] * 3
    assert (browser.screenshot(".window") == 112).all(2).sum() == 1
    browser.press("n", "n")
    assert readout(browser)[0] == f"pixel ({LINE}, 540)"
    browser.press("Escape")
    assert (browser.screenshot(".window") == 107).all(2).sum(0).max() > 200
    assert len({str(at) for at in browser.each(".window", "[e.scrollLeft, e.scrollTop]")}) == 1


def test_the_slider_and_blink_show_both_pictures(work, browser):
    add_job(work, "a", plain("0.0, 0.0, 1.0, 1.0"))
    work.write("golden/a.png", np.full((SIDE, SIDE, 3), (0, 255, 0)))
    open_report(work, browser)
    browser.press("j", "2")
    browser.point("click", ".split", across=0.25)
    row = browser.screenshot(".window")[50]
    assert_close(row[[len(row) // 6, len(row) // 3]], [(0, 255, 0), (0, 0, 255)])
    browser.press("3")
    for role in ["actual", "expected"]:
        assert any(browser.each(".layer canvas", "e.className") == [role] for _ in range(100))


def test_premultiplied_light_shows_as_light(work, browser):
    add_job(work, "a", alpha="premultiplied")
    work.write("jobs/a.frag", plain("1.0, 0.6, 0.0, 0.0"))
    edit(work, "jobs/a.json", '"type"', '"premultiplied": true, "type"')
    work.write("golden/a.png", np.full((SIDE, SIDE, 4), (0, 0, 128, 0)))
    open_report(work, browser)
    assert readout(browser)[1:3] == ["expected 0 0 128 0", "actual 255 153 0 0"]
    assert_close(centre(browser, "canvas.actual"), (255, 153, 0))
    assert_close(centre(browser, "canvas.expected"), (0, 0, 128), 25)
    assert "added light" in browser.texts(".note")[0]


def test_colour_under_zero_alpha_is_shown_and_explained(work, browser):
    add_job(work, "a", plain("1.0, 0.6, 0.0, 0.0"))
    golden = Image.new("P", (SIDE, SIDE), 1)
    golden.putpalette([0, 0, 0, 10, 20, 30])
    work.write("golden/a.png", encode(golden, transparency=1))
    open_report(work, browser)
    assert readout(browser)[1:] == ["expected 10 20 30 0", "actual 255 153 0 0",
                                    "change 245 133 -30 0"]
    assert browser.texts(".storage") == ["The golden holds palette entry 1."]
    assert_close(centre(browser, "canvas.actual"), (255, 153, 0))
    assert "In 256 changed pixels, alpha is zero in both" in browser.texts(".note")[0]
    browser.click_button("RGBA")
    assert np.ptp(centre(browser, "canvas.actual")) < 20
    assert "Choose RGB" in browser.texts(".note")[0]


def test_16_bit_values_are_not_rounded(work, browser):
    add_job(work, "a", plain("vec3(1000, 2000, 3000) / 65535.0, 1.0"),
            test={"bit_depth": 16, "tolerance": 0})
    work.run("test", "--update")
    edit(work, "jobs/a.frag", "3000", "3001")
    open_report(work, browser)
    assert readout(browser)[1:] == ["expected 1000 2000 3000 65535", "actual 1000 2000 3001 65535",
                                    "change 0 0 1 0", "in levels 0 0 0.004 0"]
    assert browser.texts(".frame") == ["256 pixels changed, by up to 0.004"]


def test_every_form_of_png_is_read_exactly(work, browser):
    deep = np.random.default_rng(1).integers(0, 65536, (11, 13, 4))
    noise = Image.fromarray((deep >> 8).astype(np.uint8))
    files = [encode(noise.convert(mode)) for mode in ["1", "L", "LA", "RGB", "RGBA"]]
    files += [encode(noise.quantize(1 << bits), bits=bits) for bits in [1, 2, 4, 8]]
    files += [encode(picture, transparency=picture.getpixel((0, 0)))
              for picture in [noise.convert("L"), noise.convert("RGB")]]
    cases = [(file, read_png(file)) for file in files]
    for options in ["-pred sub", "-pred up", "-pred avg", "-pred paeth", "-flags +ildct"]:
        cases.append((subprocess.check_output(
            f"ffmpeg -v error -f rawvideo -pix_fmt rgba64be -s 13x11 -i - {options} -c:v png "
            "-f image2pipe -".split(), input=deep.astype(">u2").tobytes()), deep))
    add_job(work, "a")
    open_report(work, browser)
    for file, expected in cases:
        assert browser.evaluate(f"loadPicture('{base64.b64encode(file).decode()}')"
                                ".then(({ rgba }) => [...rgba])") == expected.ravel().tolist()


def test_a_jpeg_golden_is_marked_as_approximate(work, browser):
    add_job(work, "a")
    work.write("golden/a.png", encode(Image.new("L", (SIDE, SIDE), 128), format="JPEG"))
    open_report(work, browser)
    assert readout(browser)[1] == "expected ≈ 128 128 128 255"


@pytest.mark.parametrize("action, viewport", [("click", DESKTOP), ("tap", PHONE)],
                         ids=["click", "tap"])
def test_a_pinned_pixel_stays_across_frames(work, browser, action, viewport):
    add_two_frames(work)
    open_report(work, browser, viewport)
    assert readout(browser)[0] == "pixel (3, 2)"
    browser.point(action, ".sheet", 12.5 / SIDE, 5.5 / SIDE)
    browser.point("move", ".sheet")
    browser.point(action, "[aria-label='Next frame']")
    assert readout(browser)[:2] == ["pixel (12, 5)", "expected 136 80 100 255"]
    browser.point(action, ".lens canvas", 4.5 / 11, 5.5 / 11)
    assert readout(browser)[0] == "pixel (11, 5)"
    # In some browsers a tap leaves the mouse where it was, over the picture.
    browser.point("move", ".pin")
    browser.point(action, ".pin")
    assert readout(browser)[0] == "pixel (9, 9)"


def test_the_zoom_follows_the_pointer_and_the_arrows(work, browser):
    add_dot_and_line(work)
    open_report(work, browser)
    # A near miss of the line, which is a sixth of a screen pixel wide.
    browser.point("move", ".sheet", (LINE + 30) / 1920, 0.75)
    assert readout(browser)[0].startswith(f"pixel ({LINE}, ")
    browser.point("click", ".sheet", (DOT[0] + 30) / 1920, DOT[1] / 1080)
    browser.press("ArrowDown", "Shift+ArrowLeft")
    assert readout(browser)[0] == f"pixel ({DOT[0] - 10}, {DOT[1] + 1})"


def test_a_failed_probe_opens_on_its_frame_and_pixel(work, browser):
    add_two_frames(work, test={"probes": [{"at": [14, 1], "color": "#ff0000", "frame": 1}]})
    open_report(work, browser)
    probed = ["pixel (14, 1)", "expected 152 112 100 255"]
    assert readout(browser)[:2] == probed and browser.boxes(".marker")
    browser.press("[")
    assert readout(browser)[0] == "pixel (3, 2)"
    browser.click_button("Show")
    assert readout(browser)[:2] == probed


def test_a_job_of_probes_alone_shows_its_picture(work, browser):
    add_job(work, "a", test={"golden": False, "probes": [{"at": [2, 3], "color": "#fff"}]})
    open_report(work, browser)
    assert readout(browser) == ["pixel (2, 3)", "expected – – – –", "actual 16 96 100 255"]


def test_a_wrong_size_diff_does_not_look_unchanged(work, browser):
    add_job(work, "a")
    work.write("golden/a.png", ramp()[:, :-1])
    open_report(work, browser)
    assert browser.texts(".stage figcaption") == ["expected, 15 × 16", "actual, 16 × 16", "diff"]
    shared = browser.screenshot("canvas.diff")[:, :200]
    assert 0.2 < (shared == (255, 0, 0)).all(2).mean() < 0.5
