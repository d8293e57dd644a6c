"""`glbake mutate`: which mutants there are, which of them survive, and what is said of them."""

import os
import pty
import shutil
import subprocess

import numpy as np
import pytest

from browser_support import PHONE
from harness import GLBAKE, environment

BRANCH = """precision highp float;
uniform float night;
void main() {
    vec3 color = vec3(0.8, 0.6, 0.4);
    if (night > 0.7) {
        color = min(color, 0.5) * 0.5 + 0.004;
    }
    gl_FragColor = vec4(color, 1.0);
}
"""


def add_job(work, name, fragment="../a.frag", keys=None, **layer):
    layer = {"type": "shader", "fragment": fragment, **layer}
    work.write(f"jobs/{name}.json", {"size": [4, 4], "layers": [layer], **(keys or {})})
    work.run("test", "--update")


def add_day(work):
    work.write("a.frag", BRANCH)
    add_job(work, "day", uniforms={"night": 0})


def mutate(work, *arguments, **options):
    return work.run("mutate", "--json", *arguments, **options).json


def changes(mutants, line=None):
    return [(each["from"], each["to"]) for each in mutants if line in (None, each["line"])]


def tried(result):
    return sorted(result["survivors"] + result["others"],
                  key=lambda each: (each["file"], each["line"], each["column"]))


def places(result):
    return [(each["line"], each["column"], each["kind"], each["fate"]) for each in tried(result)]


def test_a_branch_survives_until_a_job_reaches_it(work):
    add_day(work)
    color = np.array([0.8, 0.6, 0.4])
    cut = np.minimum(color, 0.5)
    mutants = [(("color = min(color, 0.5) * 0.5 + 0.004;", ""), color),
               (("min", "max"), np.maximum(color, 0.5) * 0.5 + 0.004),
               (("0.5", "0.25"), np.minimum(color, 0.25) * 0.5 + 0.004),
               (("*", "/"), cut / 0.5 + 0.004),
               (("0.5", "0.25"), cut * 0.25 + 0.004),
               (("+", "-"), cut * 0.5 - 0.004),
               (("0.004", "0.002"), cut * 0.5 + 0.002)]
    before = mutate(work)
    assert changes(before["survivors"], 6) == [change for change, _ in mutants]
    assert {each["line"] for each in before["survivors"]} == {5, 6}
    assert {each["file"] for each in before["survivors"]} == {"a.frag"}

    add_job(work, "night", uniforms={"night": 1})
    golden = np.round((cut * 0.5 + 0.004) * 255)
    for tolerance, count in (2, 2), (1, 1):
        subtle = [change for change, value in mutants
                  if np.abs(np.round(value * 255) - golden).max() <= tolerance]
        after = mutate(work, "--tolerance", tolerance)
        assert changes(after["survivors"], 6) == subtle and len(subtle) == count
        assert after["killed"] == before["killed"] + len(mutants) - count
        assert after["possible"] == before["possible"]
        assert {each["job"] for each in after["others"] if each["line"] == 6} == {"night"}


KINDS = [
    ("layout(location = 0) out vec4 result;", []),
    ("struct Light { float power; } lights[2];", []),
    ("#define TWICE(a) (a*2.5e-1)", ["* /", "2.5e-1 0.125"]),
    ("void main() { // 1.0 + min(a, b);", []),
    ("float a = gl_FragCoord.x, b = a+-a; /* a = 2.0; */", ["x y", "+ -", "- +"]),
    ("uint u = 0x10u >> 3u;", ["0x10u 0xfu", ">> <<", "3u 2u"]),
    ("bool on = !true || a <= b;", ["! ", "true false", "|| &&", "<= >"]),
    ("for (int i = 0; i != 1; i += 1)", ["0 1", "!= ==", "1 0", "1 2"]),
    ("if (on) break; else b++;", ["break; ", "b++; ", "++ --"]),
    ("vec4 c = vec4(abs(b) * 1.0);", ["abs ", "1.0 0.5"]),
    ("c.xy = c.bg;", ["c.xy = c.bg; ", "xy yx", "bg br"]),
    ("result = vec4(floor(c.w), /* one", ["result = vec4(floor(c.w), u, a, TWICE(b)); ",
                                          "floor ceil", "w z"]),
    ("more */ u, a, TWICE(b));", []),
    ("}", []),
]


def test_each_kind_of_change_is_found_and_compiles(work):
    work.write("a.frag", "\r\n".join(["\ufeff#version 300 es", "precision highp float;",
                                      *(code for code, _ in KINDS)]))
    add_job(work, "a")
    mutants = tried(mutate(work))
    for line, (code, expected) in enumerate(KINDS, 3):
        assert sorted(map(" ".join, changes(mutants, line))) == sorted(expected), code
    assert not [each for each in mutants if each["fate"] == "invalid"]


def test_every_file_is_mutated_once_where_any_job_compiles_it(work):
    work.write("lib.glsl", "#pragma once\n#if MODE == 1\n#define RED 0.2\n#elif MODE == 2\n"
                           "#define RED 0.4\n#else\n#define RED 0.6\n#endif\n")
    work.write("common.glsl", "#define GREEN 0.8\n")
    work.write("pass.frag", "void main() { gl_FragColor = vec4(GREEN); }\n")
    work.write("a.vert", "attribute vec4 a_position;\nvoid main() { gl_Position = a_position; }\n")
    work.write("a.frag", '#include "lib.glsl"\nuniform sampler2D p;\n'
                         "void main() { gl_FragColor = RED * texture2D(p, vec2(RED)); }\n")
    add_job(work, "a", keys={"matrix": {"layers.0.defines.MODE": [1, 2]}}, vertex="../a.vert",
            common="../common.glsl", passes=[{"name": "p", "fragment": "../pass.frag"}],
            uniforms={"p": {"pass": "p"}})
    result = mutate(work)
    assert [(each["file"], len(each["jobs"])) for each in result["files"]] \
        == [(name, 2) for name in ("a.frag", "a.vert", "common.glsl", "lib.glsl", "pass.frag")]
    assert [(each["file"], each["line"], each["to"], each["fate"]) for each in tried(result)
            if each["kind"] == "constant"] == [("common.glsl", 1, "0.4", "failed"),
                                               ("lib.glsl", 3, "0.1", "failed"),
                                               ("lib.glsl", 5, "0.2", "failed")]


def test_a_mutant_that_does_not_compile_is_not_counted(work):
    work.write("a.frag", "struct S { float x; };\n"
                         "void main() { S s = S(0.8); gl_FragColor = vec4(s.x); }\n")
    add_job(work, "a")
    result = mutate(work, "--min-score", 100)
    assert {each["from"]: each["fate"] for each in tried(result)} == {
        "0.8": "failed", "x": "invalid", "gl_FragColor = vec4(s.x);": "invalid"}
    assert (result["killed"], result["invalid"], result["score"]) == (1, 2, 100)


def test_a_mutant_that_hangs_is_killed_and_the_run_goes_on(work):
    # Some drivers cut loops off, so the mutant is also given many pixels to spend its time on.
    work.write("a.frag", """#version 300 es
        precision highp float; out vec4 color; uniform float zero, one;
        void main() {
            vec4 c = gl_FragCoord;
            while (zero > one) { c = sin(cos(sin(cos(tan(exp(sin(c))))))); }
            color = vec4(0.8) + c * zero;
        }""")
    add_job(work, "a", keys={"size": [400, 400]}, uniforms={"zero": 0, "one": 1})
    result = mutate(work, "--timeout", 4, "-j", 1)
    fates = {each["from"]: each["fate"] for each in tried(result)}
    assert (fates[">"], fates["0.8"], result["hung"]) == ("hung", "failed", 1)
    assert result["killed"] == result["failed"] + 1


def test_text_and_the_gate(work):
    add_day(work)
    # Killed: the three colours, the comparison and alpha. Eight survive: 5 / 13 is 38.46%.
    lines = work.run("mutate", "--min-score", 38.4).out.splitlines()
    assert lines[:3] == ["a.frag:5:17: survived: `0.7` to `0.35`",
                         "a.frag:6:9: survived: `color = min(color, 0.5) * 0.5 + 0.004;` dropped",
                         "a.frag:6:17: survived: `min` to `max`"]
    assert " 38.4%       5         8  a.frag" in lines
    assert lines[-1] == "5 killed, 8 survived, score 38.4%"
    assert "below the --min-score of 38.5%" in work.run("mutate", "--min-score", 38.5, status=1).err
    assert not mutate(work, "--min-score", 0.9, status=1)["ok"]


@pytest.mark.parametrize("old, new, why", [("0.8", "0.2", "pixels"), ("0.8", "oops", "a.frag:4")])
def test_a_failing_suite_is_refused(work, old, new, why):
    add_day(work)
    shutil.rmtree(work / "glbake-out")
    work.write("a.frag", BRANCH.replace(old, new))
    result = work.run("mutate", status=2)
    assert "day already fails" in result.err and why in result.err
    assert not result.out and not (work / "glbake-out").exists()


def test_limits_shards_and_workers_agree_with_the_whole(work):
    add_day(work)
    whole = places(mutate(work, "-j", 1))
    shards = [places(mutate(work, "--shard", f"{i}/2", "-j", 3)) for i in (1, 2)]
    assert sorted(shards[0] + shards[1]) == sorted(whole) and len(shards[0]) == len(shards[1])
    sample = places(mutate(work, "--limit", 4))
    assert len(sample) == 4 and set(sample) < set(whole)
    assert places(mutate(work, "--limit", 4, "--shard", "2/2")) == sample[1::2]
    assert places(mutate(work, "--limit", 4, "--limit-seed", 2)) != sample
    assert mutate(work, "--shard", "99/99", "--min-score", 50)["score"] is None


def test_code_inside_a_job_is_named_and_cannot_pass_the_gate(work):
    add_job(work, "a", {"code": "void main() { gl_FragColor = vec4(0.5); }"})
    result = work.run("mutate", "--json")
    assert result.json["not_mutated"] == ["jobs/a.json#layers.0.fragment"]
    assert "code inside a job is not mutated" in result.err and "nothing to mutate" in result.err
    assert "has no score" in work.run("mutate", "--min-score", 50, status=2).err


def test_only_the_report_is_written(work):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in work.folder.rglob("*") if path.is_file()}
    add_day(work)
    cache = {"MESA_SHADER_CACHE_DIR": work / "cache", "MESA_SHADER_CACHE_DISABLE": "false"}
    before = stamps()
    mutate(work, env=cache)
    assert [path for path, _ in stamps().items() - before.items()] \
        == [work / "glbake-out/mutation.html"]
    work.run("test", env=cache)
    assert list((work / "cache").iterdir())


def test_progress_shows_on_a_terminal_alone(work):
    add_day(work)
    assert work.run("mutate").err == ""
    ours, theirs = pty.openpty()
    subprocess.run([GLBAKE, "mutate"], cwd=work.folder, env=environment(TERM="xterm"), check=True,
                   stdout=subprocess.DEVNULL, stderr=theirs)
    os.write(theirs, b"end")
    assert b"/14 mutants" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_the_report_marks_up_the_source(work, browser):
    name = "<img src=x>.frag"
    source = BRANCH.replace("    if", "/* \U0001f319 </script><b> */ if")
    work.write(name, source)
    add_job(work, "day", f"../{name}", uniforms={"night": 0})
    browser.open((work / mutate(work)["report"]).rename(work / "alone.html"))
    assert browser.texts("h1") == ["glbake mutate: 5 killed, 8 survived, score 38.4%"]
    assert browser.texts("h2") == [name] and not browser.texts("img, b")
    assert browser.texts(".source td:first-of-type") == source.splitlines()
    assert browser.texts("mark.survived") == ["0.7", "min", "0.5", "*", "0.5", "+", "0.004"]
    assert browser.texts("mark.killed") == ["0.8", "0.6", "0.4", ">", "1.0"]
    survivors = browser.texts(".change")
    assert len(survivors) == 8 and "min \u2192 max" in survivors
    for key, line in ["j5", "j6", "k5"]:
        browser.press(key)
        assert browser.texts(":focus th") == [line]


def test_the_report_reads_on_a_phone(work, browser):
    name = "long_" * 20 + ".frag"
    work.write(name, BRANCH + "// " + "x" * 200)
    add_job(work, "day", f"../{name}", uniforms={"night": 0})
    browser.open(work / mutate(work)["report"], PHONE)
    assert not browser.overflows(PHONE)
    assert min(box[2] for box in browser.boxes(".source td:first-of-type")) > 0.7 * PHONE["width"]
    assert not browser.texts(".fates")
    browser.point("tap", "mark.killed")
    assert browser.texts(".fates li")[0] == "0.8 \u2192 0.4 (killed by day)"


def test_a_shader_with_no_job_is_mutated_as_one_with_a_job_is(work):
    work.write("shaders/a.frag", BRANCH)
    work.write("shaders/_defaults.json", {"size": [4, 4]})
    work.run("test", "--update", "shaders")
    bare = mutate(work, "shaders")
    shutil.rmtree(work / "golden")
    add_job(work, "a", "../shaders/a.frag")
    assert changes(bare["survivors"]) == changes(mutate(work)["survivors"]) and bare["killed"]
