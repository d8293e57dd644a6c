"""The preview page of a sheet, in real browsers."""

import base64

import numpy as np
import pytest

from harness import assert_close, read_png
from sheet_support import burst, over
from watch_support import Watcher

CLIP = "document.querySelector('#clips canvas')"
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


def open_preview(browser, path):
    browser.open(path)
    browser.wait("document.querySelector('#summary').textContent != 'Loading the sheet…'"
                 " || document.querySelector('#problem').textContent")
    assert not any(browser.texts("#problem"))


def picture(browser):
    digits = browser.evaluate(f"{CLIP}.toDataURL()").partition(",")[2]
    return read_png(base64.b64decode(digits))[..., :3]


def frames_shown(browser):
    return [int(text.split()[-1]) for text in browser.texts("#clips span") if "showing" in text]


def plain(color, **keys):
    return {"size": [8, 8], "frames": 6, "background": color, "layers": [], **keys}


@in_chromium
@pytest.mark.parametrize("alpha", ["straight", "premultiplied", "split"])
def test_the_preview_plays_the_sheet(work, browser, alpha):
    name = "<!--<script><b>é"
    work.write(f"jobs/{name}.json", burst())
    work.run("sheet", f"jobs/{name}.json", "--pack", "--max-size=40", f"--alpha={alpha}",
             "--preview=elsewhere/p.html")
    assert [path.name for path in (work / "elsewhere").iterdir()] == ["p.html"]
    open_preview(browser, work / "elsewhere/p.html")
    assert browser.texts("h1") == [f"{name}: sheet preview"]
    browser.click_button("Grey")
    browser.wait("/frame [1-9]/.test(document.body.innerText)")
    browser.point("click", "#frame")
    browser.press("End")
    expected = (over(np.array(work.frames(burst())), (128, 128, 128)) if alpha == "straight"
                else np.array(work.frames(burst(background="#808080")))[..., :3])
    for frame in expected:
        browser.click_button(">")
        assert_close(picture(browser), frame, 2)


def test_pause_step_and_play(work, browser):
    work.write("slow.json", plain("#f00", frames=50, fps=0.001))
    work.write("fast.json", plain("#00f", frames=40, fps=5, sheet={"loop": True}))
    work.run("sheet", "slow.json", "fast.json", "-o", "s.png", "--preview=p.html")
    open_preview(browser, work / "p.html")
    # One step of the page's own script, so that no frame passes between the look and the click.
    browser.wait("(window.seen = document.querySelectorAll('#clips span')[3].textContent,"
                 " !/frame 0/.test(seen) && !document.querySelector('#play').click())")
    fast = int(browser.evaluate("seen").split()[-1])
    assert frames_shown(browser) == [0, fast]
    browser.click_button("<")
    assert frames_shown(browser) == [49, fast - 1]
    browser.click_button("<")
    browser.click_button("Play")
    assert frames_shown(browser)[0] == 48 and browser.texts("#play") == ["Pause"]


@in_chromium
@pytest.mark.plain_only
def test_a_large_page_is_whole(work, browser):
    """Chromium gives a WebGL canvas no more than 5760 x 5760 pixels."""
    work.write("a.json", plain("#0f0", size=[1, 1], frames=24 * 24))
    work.run("sheet", "a.json", "-o", "s.png", "--padding=256", "--preview=p.html")
    open_preview(browser, work / "p.html")
    assert browser.evaluate(
        "[0, 23 * 257 - 1, 23 * 257].map(at => document.querySelector('#pages canvas')"
        ".getContext('2d').getImageData(at, at, 1, 1).data.join())") == [
            "0,255,0,255", "0,0,0,255", "0,255,0,255"]


def test_an_open_preview_follows_a_watched_sheet(work, browser):
    work.write("a.json", plain("#f00"))
    with Watcher(work, "sheet", "a.json", "-o", "s.png", "--preview=100% #1?.html") as watcher:
        watcher.round()
        open_preview(browser, work / "100% #1?.html")
        browser.click_button("White")
        browser.point("click", "#frame")
        browser.press("End", "ArrowLeft")
        for color, levels in ("#0000ff80", "127,127,255"), ("#f00", "255,0,0"):
            work.write("a.json", plain(color, fps=7))
            watcher.round()
            browser.wait(f"{CLIP}?.getContext('2d').getImageData(0, 0, 1, 1).data.join()"
                         f" == '{levels},255'")
            assert frames_shown(browser) == [4] and browser.texts("#play") == ["Play"]
