"""report.html as a whole: its cards, filter, keys and commands, in Chromium and Firefox."""

import json
import re
import shlex
import shutil

from browser_support import PHONE
from suite_support import SOFTPIPE, add_job, ramp

MARKUP = "<img src=x onerror=alert(1)>&'\""
REPORT = "glbake-out/report.html"
MIB = 1 << 20


def add_failures(work, *names):
    for name in names:
        add_job(work, name)
        work.write(f"golden/{name}.png", ramp(blue=0))


def add_pass(work, name):
    add_job(work, name)
    work.write(f"golden/{name}.png", ramp())


def paste(browser):
    """What the clipboard holds, by way of the filter."""
    browser.press("/", "Control+v")
    (text,) = browser.each(".top input", "e.value")
    browser.press("Escape")
    return text


def test_the_page_stands_alone_and_keeps_text_as_text(work, browser):
    add_failures(work, "a")
    add_pass(work, "<b>passes")
    add_job(work, MARKUP, "void main() { oops; } // </script><b>")
    add_job(work, "<b>orphan")
    work.run("test", "--update", "jobs/<b>orphan.json")
    (work / "jobs/<b>orphan.json").unlink()
    work.write("golden/<b>stray.png", ramp())
    work.run("test", "--out", "<b>", status=1)
    page = (work / "<b>/report.html").rename(work / "alone.html")
    shutil.rmtree(work / "<b>")
    shutil.rmtree(work / "golden")
    browser.open(page)
    browser.point("click", ".sound summary")
    assert browser.texts("h2") == [MARKUP, "a"] and not browser.texts("img, b")
    assert "</script><b>" in browser.texts("dd")[0]
    assert {"golden/<b>orphan.png", "golden/<b>stray.png", "<b>passes"} < set(
        browser.texts(".list td"))
    assert browser.texts(".values td")[:8] == "0 120 0 255 0 120 100 255".split()
    was_dark = browser.is_dark()
    browser.press("t")
    assert browser.is_dark() != was_dark


def test_a_card_needs_no_frames_no_accept_and_no_known_kind(work, browser):
    add_job(work, "broken", "oops")
    add_failures(work, "novel")
    work.run("test", status=1)
    head, data, tail = re.split(r'(?<=id="data">)(.*?)(?=</script>)', (work / REPORT).read_text())
    results = json.loads(data)
    results["jobs"][1].update(
        frames=[], accept=None, passes_with=None, problems=[{"kind": "new", "message": "too dim"}],
        causes=[{"kind": "newer", "message": "the moon"}])
    browser.open(work / work.write(REPORT, head + json.dumps(results) + tail))
    assert browser.texts("dt") == ["Problem", "Problem", "Cause"]
    assert browser.texts("dd")[1:] == ["too dim", "the moon"]
    browser.press(*"j]n2zoacj[p", "Escape")
    assert browser.texts(":focus h2") == ["novel"] and not browser.texts(".job button")


def test_allowed_drift_has_a_card_but_is_no_failure(work, browser):
    add_job(work, "a", "precision highp float;\n"
                       "void main() { gl_FragColor = vec4(fract(sin(gl_FragCoord.x) * 4e5)); }")
    work.run("test", "--update", env=SOFTPIPE)
    work.run("test", "--allow-drift")
    browser.open(work / REPORT)
    assert browser.texts(".badge") == ["drift, allowed"] and browser.boxes(".outline")
    browser.press("/", "x")
    assert browser.texts(".matches") == ["0 of 1 job"]


def test_the_filter_counts_its_matches_and_escape_brings_all_back(work, browser):
    add_failures(work, "fire", "fog", "sea")
    add_pass(work, "foam")
    work.run("test", status=1)
    browser.open(work / REPORT)
    for keys in [["Escape"], ["Enter", "Escape"]]:
        browser.press("/", "F", "o")
        assert browser.texts("h2, .sound td:nth-child(2)") == ["fog", "foam"]
        assert browser.texts(".matches") == ["2 of 4 jobs, 2 failures hidden"]
        browser.press(*keys)
        assert browser.texts("h2, .matches") == ["fire", "fog", "sea"]
        assert browser.each(".top input", "e.value") == [""]


def test_keys_go_on_from_what_is_on_screen(work, browser):
    add_failures(work, *"abcdefg")
    work.run("test", status=1)
    browser.open(work / REPORT)

    def scroll_into(card, pixels):
        browser.evaluate(f"scrollBy(0, {browser.boxes('.job')[card][1] + pixels})")

    browser.press("j", "j")
    assert browser.texts(":focus h2") == ["b"]
    scroll_into(3, 100)
    browser.press("j")
    assert browser.texts(":focus h2") == ["e"]
    scroll_into(1, 100)
    browser.press("k")
    assert browser.texts(":focus h2") == ["b"]
    # The last strip of b, which has the focus, is still on the screen.
    scroll_into(2, -40)
    browser.press("c")
    assert paste(browser) == "glbake test --update jobs/c.json"


def test_the_page_gives_its_command_and_says_if_the_run_was_partial(work, browser):
    add_failures(work, "a b", "c")
    for command, notices in [
            ("glbake test --tolerance 3", []),
            ("glbake test 'jobs/a b.json'", ["only the paths that were named"]),
            ("glbake test --shard 2/2", ["shard 2 of 2"])]:
        work.run(*shlex.split(command)[1:], status=1)
        browser.open(work / REPORT)
        assert browser.texts(".run pre") == [command]
        assert browser.texts(".partial") == [f"Not the whole suite: {text}" for text in notices]


def test_a_copied_accept_command_leaves_the_list_as_it_was(work, browser):
    add_failures(work, "it's", "other")
    work.run("test", "--out", "my out", status=1)
    page = work / "my out/report.html"
    before = page.read_bytes()
    browser.open(page)
    browser.point("click", ".job .copy")
    assert browser.texts(".job .copy") == ["Copied", "Copy"]
    commands = [paste(browser)]
    browser.press("j", "j", "c")
    commands.append(paste(browser))
    for command in commands:
        work.run(*shlex.split(command)[1:])
        assert page.read_bytes() == before
    assert not (work / "glbake-out").exists()
    work.run("test")


def test_without_a_clipboard_the_command_is_selected(work, browser):
    add_failures(work, "a")
    work.run("test", status=1)
    browser.open(work / REPORT)
    browser.evaluate("delete Navigator.prototype.clipboard")
    browser.press("c")
    assert browser.evaluate("`${getSelection()}`").strip() == "glbake test --update jobs/a.json"


def test_past_the_budget_each_job_keeps_its_worst_frame(work, browser):
    # Any two of the padded goldens are past the 48 MiB. Frame 1 is the worse in both jobs.
    for name, paddings in [("a", [24, 0]), ("b #", [25, 25])]:
        add_job(work, name, frames=2)
        for frame, padding in enumerate(paddings):
            golden = ramp(frame)
            golden[:frame + 1, :, 2] = 0
            path = work / work.write(f"golden/{name}/{frame:04}.png", golden)
            path.write_bytes(path.read_bytes() + bytes(padding * MIB))
    work.run("test", status=1)
    browser.open(work / REPORT)
    assert [label[:7] for label in browser.texts(".frame")] == ["frame 1"] * 2
    assert browser.texts(".changed") == ["100"] * 2 and not browser.texts(".files")
    browser.press("j", "j", "[")
    assert "golden/b #/0000.png" in browser.texts(".files")[0]
    assert browser.each(".files a", "e.href") == [
        (work / f"glbake-out/b #/0000.{role}.png").as_uri() for role in ["actual", "diff"]]


def test_the_page_fits_a_phone(work, browser):
    add_failures(work, "long_" * 20)
    add_pass(work, "pass_" * 20)
    add_job(work, "wide", frames=2, size=[2000, 100])
    add_job(work, "wrong", "void main() { /* " + "so long " * 20 + "*/ oops; }")
    work.run("test", status=1)
    browser.open(work / REPORT, PHONE)
    browser.point("tap", ".sound summary")
    assert browser.texts(".sound td") and not browser.overflows(PHONE)
    assert min(min(box[2:]) for box in browser.boxes("button, input")) >= 40
    assert min(box[2] for box in browser.boxes(".window")) > 0.4 * PHONE["width"]
    # The source line and its caret, neither of them wrapped.
    assert browser.boxes(".excerpt")[0][3] < 60
    browser.evaluate("document.querySelectorAll('.job')[1].scrollIntoView()")
    browser.press("z")
    assert browser.boxes(".full .sheet")[0][2] == 2000 and not browser.overflows(PHONE)
