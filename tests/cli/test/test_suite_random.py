"""Random histories of edits, updates, merges, options and drivers, beside a model of the picture.

Whatever shortcut a run takes, it must not pass a job whose picture was changed by an input.
"""

import random
import re
from collections import Counter

import pytest
from PIL import Image

from harness import read_png
from suite_support import SOFTPIPE, add_job, commit, git, verdict

DRIVERS = {"LLVMPIPE": {}, "SOFTPIPE": SOFTPIPE}

# ONE and TWO show only together, and each driver sees a value of its own. Fillers let Git merge.
NAMES = ["ONE", "FILLER", "TWO", "LLVMPIPE", "SOFTPIPE"]
SHADER = "#version 310 es\nprecision highp float;\n" + "".join(
    f'#include "{name}.glsl"\n' for name in NAMES) + """out vec4 color;
void main() {
#ifdef GL_EXT_tessellation_shader
    int own = LLVMPIPE;
#else
    int own = SOFTPIPE + 5;
#endif
    color = vec4(vec3(ONE * TWO + OPTION, own, int(gl_FragCoord.x) * 9) * 10.0 / 255.0, 1.0);
}
"""
LOOSER = [[], [], ["--tolerance", 100], ["--max-pixels", 2]]
SHORTCUTS = [["--skip-unchanged"], ["--allow-drift"], ["--skip-unchanged", "--allow-drift"]]


def picture(values, driver):
    return (10 * (values["ONE"] * values["TWO"] + values["OPTION"]),
            10 * (values[driver] + 5 * (driver == "SOFTPIPE")))


class History:
    def __init__(self, work, seed):
        self.work, self.random = work, random.Random(seed)
        self.drawn, self.log, self.seen = [], [], Counter()
        add_job(work, "a", SHADER, size=[2, 1])
        for name in NAMES:
            self.set(name, 0)
        self.update("LLVMPIPE", 0)
        commit(work)

    def set(self, name, value):
        self.log.append(f"{name} = {value}")
        self.work.write(f"jobs/{name}.glsl", f"#define {name} {value} // {len(self.log)}\n")

    def values(self, option):
        return {"OPTION": option, **{
            name: int((self.work / f"jobs/{name}.glsl").read_text().split()[2]) for name in NAMES}}

    def run(self, driver, option, *arguments):
        found = verdict(self.work, "-D", f"OPTION={option}", *arguments, env=DRIVERS[driver],
                        status=None)
        self.log.append(f"{driver} {option} {arguments}: {found['status']}")
        return found

    def update(self, driver, option, *arguments):
        self.run(driver, option, "--update", *arguments)
        self.drawn.append((self.values(option), driver))

    def any_run(self):
        return self.random.choice(list(DRIVERS)), int(self.random.random() < 0.1)

    def edit(self):
        self.set(self.random.choice(NAMES), self.random.randrange(3))

    def edit_and_update(self):
        self.edit()
        self.update(*self.any_run(), *self.random.choice(LOOSER),
                    *self.random.choice([[], [], *SHORTCUTS]))

    def save(self):
        commit(self.work)

    def recompress(self):
        path = self.work / "golden/a.png"
        Image.open(path).convert("RGB").save(path, compress_level=self.random.randrange(9))

    def merge(self):
        """Each of two branches makes half of a change. A conflict is settled line by line."""
        for name in "ONE", "TWO":
            self.set(name, 0)
        driver, option = self.any_run()
        self.update(driver, option)
        self.save()
        git(self.work, "branch", "--force", "side")
        for branch, name in ("side", "ONE"), ("main", "TWO"):
            git(self.work, "checkout", branch)
            self.set(name, self.random.randrange(3))
            self.update(driver, option)
            self.save()
        git(self.work, "merge", "--no-commit", "side", check=False)
        record = self.work / "golden/a.record"
        record.write_text(re.sub(r"<{7}.*?\n(.*?)={7}\n(.*?)>{7}.*?\n",
                                 lambda sides: self.random.choice(sides.groups()),
                                 record.read_text(), flags=re.S))
        self.save()

    def check(self, driver, option):
        shortcuts = self.random.choice(SHORTCUTS)
        found = self.run(driver, option, *shortcuts)
        golden = tuple(read_png(self.work / "golden/a.png")[0, 0, :2])
        now = picture(self.values(option), driver)
        is_drift = "--allow-drift" in shortcuts and any(
            picture(values, other) == golden and picture(values, driver) == now
            for values, other in self.drawn)
        assert found["passed"] == (now == golden) or (found["passed"] and is_drift), "\n".join(
            self.log)
        self.seen[found["status"]] += 1


def play(work, seed, steps):
    history = History(work, seed)
    actions = [history.edit, history.edit_and_update, history.edit_and_update, history.save,
               history.recompress, history.merge]
    for _ in range(steps):
        history.random.choice(actions)()
        for driver in DRIVERS:
            history.check(driver, history.any_run()[1])
    return history.seen


@pytest.mark.parametrize("seed", range(4))
def test_no_shortcut_passes_a_changed_picture(work, seed):
    assert set(play(work, seed, 30)) == {"unchanged", "passed", "drift", "failed"}
