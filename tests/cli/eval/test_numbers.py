"""Expectations, `glbake eval`, and probes of raw values."""

import math

import pytest

from suite_support import SOFTPIPE, commit, edit, kinds, verdict

COLOR = """#ifndef GREEN
#define GREEN 0.7152
#endif
float luma(vec3 c) {
    return dot(c, vec3(0.2126, GREEN, 0.0722));
}
float twice(float x) {
    return x * 2.0;
}
float hide(float x) { return gl_FragCoord.z < 2.0 ? x : 9.0; }
"""


def expect(work, *expectations, **keys):
    """Writes the job with its first expectation on line 2, and each on a line of its own."""
    work.write("jobs/color.glsl", keys.get("source", COLOR))
    work.write("jobs/color.json",
               '{"test": {"source": "color.glsl", "expect": [\n%s]}}' % ",\n".join(
                   '{"expr": "%s", "equals": %s}' % pair for pair in expectations))


RIGHT = [
    ("luma(vec3(1.))", "1"), ("luma(vec3(0, 1, 0))", "0.7152"), ("-1e20", "-1e20"),
    ("sin(1.)", f'{math.sin(1):.3f}, "within": 1e-3'), ("vec3(1, -2, 300)", "[1, -2, 300]"),
    ("16777217", "16777217"), ("ivec2(-2147483647 - 1, 2147483647)", "[-2147483648, 2147483647]"),
    ("4294967295u", "4294967295"), ("1 < 2", "true"), ("bvec2(true, false)", "[true, false]"),
    ("mat2(1, 2, 3, 4) * mat2(0, 1, 1, 0)", "[[3, 4], [1, 2]]"),
    ("mat3x2(1, 2, 3, 4, 5, 6)", "[1, 2, 3, 4, 5, 6]"), ("mat4(2.)[3]", "[0, 0, 0, 2]"),
    ("sqrt(hide(-1.))", '"nan"'), ("vec2(1., -1.) / hide(0.)", '["inf", "-inf"]')]

WRONG = [
    ("luma(vec3(1.))", "1.001", "luma(vec3(1.)) is 1; expected 1.001"),
    ("0.5", '0.6, "within": 0.09', "is 0.5; expected 0.6 within 0.09"),
    ("1e-7", "2e-7", "is 1e-07; expected 2e-07"),
    ("16777217", "16777216", "is 16777217; expected 16777216"),
    ("vec2(1, 2)", "[1, 3]", "is vec2(1, 2); expected (1, 3)"),
    ("vec2(1)", "1", "which is no vec2"),
    ("mat3x2(1, 2, 3, 4, 5, 6)", "[[1, 2, 3], [4, 5, 6]]", "which is no mat3x2"),
    ("sqrt(hide(-1.))", '0, "within": 1e30', "is nan; expected 0"),
    ("1.", '"nan"', "is 1; expected nan"),
    ("1 > 2", "true", "is false; expected true")]


@pytest.mark.parametrize("env", [{}, SOFTPIPE, {"GLBAKE_BACKEND": "osmesa"}], ids=str)
def test_values_of_every_type_are_held_to(work, env):
    expect(work, *RIGHT)
    assert work.run("test", "--update", env=env).err == ""
    assert not (work / "golden").exists()


def test_each_failure_shows_both_values_at_its_line(work):
    expect(work, *(case[:2] for case in WRONG))
    found = verdict(work, "--update", "--allow-drift", "--skip-unchanged", status=1)
    assert kinds(found["problems"]) == ["expect"] * len(WRONG) and "accept" not in found
    for line, (problem, case) in enumerate(zip(found["problems"], WRONG), 2):
        assert problem["message"].startswith(f"jobs/color.json:{line}:1: ")
        assert case[2] in problem["message"]


def test_hundreds_of_expectations_each_get_their_own_value(work):
    expect(work, *((f"twice(hide({n}.))", 2 * n + (n == 123)) for n in range(200)))
    (problem,) = verdict(work, status=1)["problems"]
    assert "twice(hide(123.)) is 246; expected 247" in problem["message"]


def test_a_loop_that_the_driver_cuts_short_gives_no_wrong_value(work):
    work.write("count.glsl", "uniform int n;\nfloat count() {\n"
               "float sum = 0.; for (int i = 0; i < n; i++) sum++; return sum; }")
    assert work.run("eval", "count()", "--source", "count.glsl", "-u", "n=60000").out == "60000\n"
    result = work.run("eval", "count()", "--source", "count.glsl", "-u", "n=70000", status=None)
    assert (result.status, result.out) == (0, "70000\n") or "cut the loops short" in result.err


@pytest.mark.parametrize("expr, words", [
    ("lumb(vec3(1.))", "lumb"), ("luma(vec3(1.)", "syntax error"),
    ("float[2](1., 2.)", "scalar_vector_or_matrix")])
def test_a_bad_expression_gets_one_error_at_its_line(work, expr, words):
    expect(work, ("1.", 1), (expr, 1), ("2.", 2))
    said = work.run("check", "jobs/color.json", status=2).err
    assert said.startswith("jobs/color.json:3:") and words in said
    assert said.count("error: ") == 1 and "glbake_row" not in said and "glbake_index" not in said


def test_a_source_may_be_a_whole_shader_in_old_glsl(work):
    source = ("uniform sampler2D picture;\nfloat half_of(float x) { return x / 2.0; }\n"
              "void main() { gl_FragColor = texture2D(picture, vec2(half_of(1.))); }\n")
    expect(work, ("half_of(3.)", 1.5), source=source)
    work.run("test")
    assert work.run("check", "jobs/color.json").out == "ok   jobs/color.json\n"
    edit(work, "jobs/color.glsl", "half_of(1.)", "typo")
    assert "jobs/color.glsl:3:" in work.run("check", "jobs/color.json", status=2).err


def test_the_version_that_read_most_of_the_source_gives_the_errors(work):
    work.write("old.glsl", "varying vec2 uv;\nfloat f() { return typo; }\n")
    said = work.run("eval", "f()", "--source", "old.glsl", status=2).err
    assert said.startswith("old.glsl:2:") and "typo" in said


def test_a_job_of_expectations_has_no_picture(work):
    expect(work, ("1.", 1))
    assert "expect" in work.refuse("jobs/color.json")
    work.write("jobs/color.json", {"layers": [{"type": "particles"}],
                                   "test": {"expect": [{"expr": "1.", "equals": 1}]}})
    assert "layers" in work.run("check", "jobs/color.json", status=2).err


def test_against_holds_an_edited_library_to_its_expectations(work):
    expect(work, ("twice(2.)", 4))
    commit(work)
    edit(work, "jobs/color.glsl", "x * 2.0", "x + x")
    assert verdict(work, "--against", "HEAD")["status"] == "passed"
    edit(work, "jobs/color.glsl", "x + x", "x")
    assert kinds(verdict(work, "--against", "HEAD", status=1)["problems"]) == ["expect"]


def test_mutate_scores_a_library_by_its_expectations(work):
    def unguarded(*expectations):
        expect(work, *expectations, source=COLOR[:COLOR.index("float hide")])
        return work.run("mutate").out

    assert "color.glsl:8" in unguarded(("luma(vec3(1, 2, 3))", 1.8596))
    said = unguarded(("luma(vec3(1, 2, 3))", 1.8596), ("twice(3.)", 6))
    assert "color.glsl:8" not in said and "color.glsl:5" not in said and "color.glsl" in said


def test_eval_prints_values_for_a_shell(work):
    work.write("lib/color.glsl", COLOR + "uniform float gain;\n")
    work.write("all.glsl", '#include "color.glsl"\n')
    assert work.run("eval", "0.1", "ivec2(1, -2)", "mat2(1, 2, 3, 4.5)", "1 < 2", "--",
                    "-pow(2., 40.)").out == "0.1\n1 -2\n1 2 3 4.5\ntrue\n-1.0995116e+12\n"
    assert work.run("eval", "luma(vec3(0, gain, 0))", "--source", "all.glsl", "-I", "lib",
                    "-D", "GREEN=0.25", "-u", "gain=3").out == "0.75\n"
    assert work.run("eval", "--json", "mat2x3(1.)", "uvec2(7)").json["values"] == [
        {"expr": "mat2x3(1.)", "type": "mat2x3", "value": [[1, 0, 0], [0, 1, 0]]},
        {"expr": "uvec2(7)", "type": "uvec2", "value": [7, 7]}]
    result = work.run("eval", "1.", "x", status=2)
    assert result.out == "" and result.err.startswith("EXPR 2: error: `x' undeclared")


TWO_OUTPUTS = """#version 300 es
precision highp float;
uniform float u_time;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 normal;
void main() {
    color = vec4(gl_FragCoord.xy * 100.0, -u_time, 0.25);
    normal = vec4(-0.123456, 2, 3, 4);
}
"""


def test_a_probe_reads_raw_values_of_a_frame_and_of_an_output(work):
    def probed(*probes):
        work.write("jobs/a.json", {
            "size": [4, 4], "time": [0, 3], "test": {"golden": False, "probes": list(probes)},
            "layers": [{"type": "shader", "fragment": {"code": TWO_OUTPUTS}}]})
        return [problem["message"] for problem in verdict(work, status=None)["problems"]]

    assert probed({"at": [1, 0], "frame": 1, "value": [150, 350, -3, 0.25]},
                  {"at": [2, 3], "value": 250},
                  {"at": [0, 0], "output": "normal", "value": [-0.123456, 2, 3, 4]}) == []
    (said,) = probed({"at": [1, 0], "frame": 1, "value": [150, 350, -2], "within": 0.5})
    assert "is vec3(150, 350, -3); expected (150, 350, -2) within 0.5" in said
    assert "nrmal" in probed({"at": [0, 0], "output": "nrmal", "value": 1})[0]


def test_a_probe_reads_a_pass_at_its_own_size_and_guards_the_golden(work):
    def write(value):
        code = "void main() { gl_FragColor = vec4(gl_FragCoord.xy * -1000.0, 0, 1); }"
        work.write("jobs/a.json", {
            "size": [2, 2], "test": {"probes": [{"at": [7, 0], "pass": "field", "value": value}]},
            "layers": [{
                "type": "shader", "uniforms": {"field": {"pass": "field"}},
                "passes": [{"name": "field", "size": [8, 4], "fragment": {"code": code}}],
                "fragment": {"code": "uniform sampler2D field;\nvoid main() { gl_FragColor = "
                                     "abs(texture2D(field, gl_FragCoord.xy / 2.)) / 8e3; }"}}]})

    write([-7500, -500])
    assert 'of the pass "field" is vec2(-7500, -3500)' in work.run("test", "--update", status=1).out
    assert not (work / "golden").exists()
    write([-7500, -3500])
    work.run("test", "--update")
