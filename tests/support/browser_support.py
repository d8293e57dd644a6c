"""A page in Chromium or Firefox, worked with real keys, clicks and taps."""

import base64
import json
import os
import subprocess

from harness import ROOT, read_png
from needs import npm_packages, program, virtual_display

BROWSERS = {"chromium": ["chromium"], "firefox": ["firefox-esr", "firefox"]}
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844, "isMobile": True, "hasTouch": True}


class Browser:
    """Any action fails if the page has thrown an error, or asked for another file."""

    def __init__(self, name):
        path = program(*BROWSERS[name])
        modules = npm_packages("report", "puppeteer-core@24.43.1")
        # Even when headless, Firefox has WebGL only where there is a display.
        display = virtual_display() if name == "firefox" else []
        self.process = subprocess.Popen(
            [*display, program("node"), ROOT / "tests/support/drive_browser.js", name, path],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            env={**os.environ, "NODE_PATH": str(modules)})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.communicate(timeout=60)

    def _ask(self, *request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, "the browser has stopped"
        answer = json.loads(line)
        assert not answer["faults"], answer["faults"]
        return answer.get("value")

    def open(self, path, viewport=DESKTOP):
        self._ask("open", path.as_uri(), viewport)

    def evaluate(self, expression):
        return self._ask("evaluate", expression)

    def wait(self, expression):
        """Until the expression is true, even if the page is loaded again meanwhile."""
        self._ask("wait", expression)

    def each(self, selector, expression):
        """The expression's value for each element `e` that is displayed."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             f".filter((e) => e.checkVisibility()).map((e) => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def boxes(self, selector):
        """Left, top, width and height on the screen."""
        return self.each(selector, "['x', 'y', 'width', 'height']"
                                   ".map((name) => e.getBoundingClientRect()[name])")

    def press(self, *keys):
        """One after another. "Shift+a" holds the first key down."""
        for key in keys:
            self._ask("press", *key.split("+"))

    def point(self, action, selector, across=0.5, down=0.5):
        """Does "move", "click" or "tap" at these shares of the first such element."""
        self._point_at(action, f"document.querySelector({json.dumps(selector)})", across, down)

    def click_button(self, label):
        """The first one displayed that has this text."""
        self._point_at("click", "[...document.querySelectorAll('button')].find((e) => "
                       f"e.checkVisibility() && e.textContent === {json.dumps(label)})")

    def _point_at(self, action, element, across=0.5, down=0.5):
        self.evaluate(f"{element}.scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect().toJSON()")
        self._ask(action, round(box["x"] + across * box["width"]),
                  round(box["y"] + down * box["height"]))

    def screenshot(self, selector=None):
        """The pixels of the screen, or of the part that the first such element is on."""
        pixels = read_png(base64.b64decode(self._ask("screenshot")))[..., :3]
        if not selector:
            return pixels
        left, top, width, height = self.boxes(selector)[0]
        return pixels[round(top):round(top + height), round(left):round(left + width)]

    def overflows(self, viewport):
        return self.evaluate("document.documentElement.scrollWidth") > viewport["width"]

    def is_dark(self):
        return self.screenshot()[:4, :4].mean() < 128
