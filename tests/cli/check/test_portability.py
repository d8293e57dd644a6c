"""`check --portability`: each kind of finding, and the sound shaders that must give none."""

import numpy as np
import pytest

from gas_support import copy_jobs
from harness import assert_close, read_png

SOFTPIPE = {"GALLIUM_DRIVER": "softpipe"}
HASH = "fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453)"
LOOP = "float s = 0.0; for (highp int i = 0; i < {}; i++) s = fract(s + p.x * 0.37);"
NAN = "sqrt(-p.x)"
IN_BOX = "p.x > 10.0 && p.x < 13.0 && p.y > 4.0 && p.y < 6.0"
BOX = [[y, x] for y in (18, 19) for x in (10, 11, 12)]  # rows count from the top


def shader(body, head="", version="300 es"):
    output = "out vec4 o;" if version in ("300 es", "330") else "#define o gl_FragColor"
    return {"code": f"#version {version}\n{head}\n{output}\n"
                    f"void main() {{ vec2 p = gl_FragCoord.xy; {body} }}"}


def layer(body, head="", version="300 es", **keys):
    return {"type": "shader", "fragment": shader(body, head, version), **keys}


def check(work, *layers, env=None, **keys):
    work.write("job.json", {"size": [32, 24], "layers": layers, **keys})
    result = work.run("check", "--portability", "--json", "job.json", status=None, env=env)
    report = result.json
    assert result.status == (1 if report["findings"] else 0), result.err
    assert report["ok"] == report["jobs"][0]["ok"] == (not report["findings"])
    assert not [each for each in report["not_made"] if each["kind"] != "precision"]
    return report


def kinds(work, *layers, **keys):
    return [finding["kind"] for finding in check(work, *layers, **keys)["findings"]]


def marked(work, finding):
    picture = read_png(work / finding["picture"])
    return np.argwhere(picture[..., 0] > picture[..., 2] + 50).tolist()


@pytest.mark.parametrize("version", ["100", "300 es", "120", "330"])
def test_a_smooth_shader_has_no_findings(work, version):
    head = """const float K = sin(0.5) * pow(2.0, 0.5);
              #define WAVE(x) (0.5 + 0.5 * cos(x))
              #define S sin
              #define REPEAT for (int i = 0; i < 300; i++)"""
    body = """vec2 q = p / 32.0; float s = 0.0; REPEAT s += S(q.x + float(i)) / 300.0;
              float distance = distance(q, vec2(0.3)); int n = 0; do n++; while (n < 3);
              for (;;) if (++n > 9) break;
              o = vec4(WAVE(9.0 * distance) / exp(q.y), K * sqrt(q.x) + s,
                       atan(q.y, q.x) / 2.0 * atan(normalize(q).x), 1);"""
    # WebGL 1 has neither of the last two loops.
    assert kinds(work, layer(body, head, version)) == (["browser"] if version == "100" else [])
    assert not (work / "glbake-out").exists()


def test_the_users_own_functions_and_methods_are_left_alone(work):
    head = "float tanh(float x) { return x / (1.0 + abs(x)); }"
    assert kinds(work, layer("o = vec4(tanh(p.x));", head, "100")) == []
    assert kinds(work, layer("float a[2]; o = vec4(a.length()) / 4.0;")) == []


@pytest.mark.parametrize("value", [f"vec4({NAN}, 0, 0, 1)", f"vec4(0, 0, 0, {NAN})",
                                   "vec4(1, 1, 1, 1.0 / floor(p.x / 99.0))",
                                   "vec4(log(floor(p.x / 99.0)), 0, 0, 0)"])
def test_nan_has_its_count_first_pixel_and_picture(work, value):
    [finding] = check(work, layer(f"o = {IN_BOX} ? {value} : vec4(0.5);"))["findings"]
    assert (finding["job"], finding["kind"]) == ("job.json", "nan")
    assert "in 6 pixels, first at (10, 18)" in finding["message"]
    assert marked(work, finding) == BOX


def test_nan_is_laid_at_the_layer_that_wrote_it_even_if_covered(work):
    plain = "o = vec4(0.5);"
    [finding] = check(work, layer(plain), layer(f"if ({IN_BOX}) o = vec4({NAN});"), layer(plain),
                      layer(plain, blend_mode="replace"))["findings"]
    assert finding["part"] == "layers.1"


def test_nan_is_counted_in_pixels_under_antialias(work):
    [finding] = check(work, layer(f"p /= 2.0; o = vec4({IN_BOX} ? {NAN} : 0.0);"),
                      antialias=2)["findings"]
    assert marked(work, finding) == BOX


def test_nan_in_an_earlier_step_of_a_pass(work):
    head = "uniform int glbake_frame; uniform sampler2D s;"
    body = f"o = texture(s, p); o = glbake_frame == 2 && {IN_BOX} ? vec4({NAN}) : vec4(0);"
    passes = [{"name": "a", "fragment": shader(body, head), "uniforms": {"s": {"pass": "a"}}}]
    [finding] = check(work, layer("o = vec4(1);", passes=passes), time=1)["findings"]
    assert finding["part"] == "layers.0.passes.0" and marked(work, finding) == BOX


def test_every_frame_is_checked(work):
    body = f"o = vec4(glbake_frame == 7 ? {NAN} : glbake_frame == 9 ? {HASH} : 0.0);"
    findings = check(work, layer(body, "uniform int glbake_frame;"), frames=12)["findings"]
    assert [(each["kind"], each["frame"]) for each in findings] == [("nan", 7), ("unstable", 9)]


@pytest.mark.parametrize("head, body", [
    ("", f"o = vec4({HASH});"),
    (f"#define RANDOM(p) {HASH}", "o = vec4(RANDOM(p));"),
    ("#define WAVE cos", "o = vec4(fract(WAVE(p.x * p.y) * 43758.5));"),
    ("", "o = vec4(fract(pow(p.x, 1.3) * 9871.0));"),
    ("", "o = vec4(fract(exp(p.x / 9.0) * 43758.5));"),
])
def test_unstable(work, head, body):
    assert kinds(work, layer(body, head)) == ["unstable"]


def test_unstable_shows_where_and_follows_the_jobs_test_settings(work):
    noisy = layer(f"o = vec4(vec3({IN_BOX} ? {HASH} : 0.5), 1);")
    [finding] = check(work, noisy)["findings"]
    assert marked(work, finding) and all(pixel in BOX for pixel in marked(work, finding))
    assert kinds(work, noisy, test={"max_pixels": 6}) == []
    assert kinds(work, noisy, test={"tolerance": 255}) == []


def test_an_integer_hash_is_stable(work):
    body = """highp uint h = uint(p.x) * 1597334673u ^ uint(p.y) * 3812015801u;
              o = vec4(float(h * 1597334673u >> 8) / 16777216.0);"""
    assert kinds(work, layer(body)) == []


def test_unstable_in_a_pass(work):
    passes = [{"name": "a", "fragment": shader(f"o = vec4({HASH});")}]
    assert kinds(work, layer("o = texelFetch(s, ivec2(p), 0);", "uniform sampler2D s;",
                             passes=passes, uniforms={"s": {"pass": "a"}})) == ["unstable"]


@pytest.mark.parametrize("env", [{}, SOFTPIPE, {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"}])
@pytest.mark.parametrize("head, qualifier", [("precision mediump float;", ""),
                                             ("#define P mediump", "P")])
def test_precision_is_found_where_it_shows_and_is_otherwise_not_made(work, env, head, qualifier):
    body = f"{qualifier} float x = p.x; o = vec4(fract(x * x * 7.3));"
    report = check(work, layer(body, head), env=env)
    narrow = work.render("job.json", env=env)
    wide = work.render({"size": [32, 24], "layers": [layer(body.replace("P", ""))]}, env=env)
    found, not_made = ([each["kind"] for each in report[key]] for key in ("findings", "not_made"))
    if np.abs(narrow - wide).max() > 2:
        assert (found, not_made) == (["precision"], [])
    else:
        assert (found, not_made) == ([], ["precision"])


def test_mediump_colours_are_no_finding(work):
    assert kinds(work, layer("o = vec4(p / 32.0, 0.5 + 0.5 * sin(p.x / 9.0), 1);",
                             "precision mediump float;")) == []


@pytest.mark.parametrize("env", [{}, SOFTPIPE])
@pytest.mark.parametrize("rounds, expected", [(60000, []), (70000, ["loop-limit"])])
def test_loop_limit(work, env, rounds, expected):
    assert kinds(work, layer(LOOP.format(rounds) + "o = vec4(s);"), size=[2, 2],
                 env=env) == expected


@pytest.mark.parametrize("version", ["100", "120", "330"])
@pytest.mark.parametrize("head, loop", [
    ("", "int i = 0; while (i++ < 70000)"),
    ("#define FOR(i, n) for (int i = 0; i < n; i++)", "FOR(i, 300) FOR(j, 300)"),
])
def test_loop_limit_of_other_loops(work, version, head, loop):
    body = f"float s = 0.0; {loop} s = fract(s + p.x * 0.37); o = vec4(s);"
    # Where a plain int has 16 bits, it wraps, and WebGL 1 has no `while`: findings of their own.
    found = set(kinds(work, layer(body, head, version), size=[2, 2]))
    assert found - {"precision", "browser"} == {"loop-limit"}


def test_loop_limit_shows_where_in_a_pass(work):
    passes = [{"name": "a", "fragment": shader(LOOP.format(f"({IN_BOX} ? 70000 : 5)")
                                               + "o = vec4(s);")}]
    [finding] = check(work, layer("o = vec4(1);", passes=passes))["findings"]
    assert (finding["kind"], finding["part"]) == ("loop-limit", "layers.0.passes.0")
    # llvmpipe cuts off the neighbours that it shades together with these.
    assert all(pixel in marked(work, finding) for pixel in BOX) and finding["pixels"] <= 32


def test_loop_limit_that_neighbouring_pixels_reach_together(work):
    """No pixel takes more than 40,000 rounds, but llvmpipe runs both loops for them all."""
    body = """int n = int(p.x) % 2 * 40000; float s = 0.0;
              for (int i = 0; i < n; i++) s += 1.0 + p.y / 1e9;
              for (int i = n; i < 40000; i++) s += 1.0 + p.y / 1e9;
              o = vec4(s / 40000.0);"""
    found = kinds(work, layer(body, "precision highp int;"), size=[4, 4])
    is_cut_off = work.render("job.json").min() < 250
    assert found == (["loop-limit"] if is_cut_off else [])


@pytest.mark.parametrize("body, expected", [
    ("float s = 0.5;", []),
    (LOOP.format(70000), ["loop-limit"]),
    (f"float s = {HASH};", ["unstable"]),
])
def test_vertex_shaders_count(work, body, expected):
    vertex = f"""attribute vec2 a_position; varying vec4 v_color;
        void main() {{ vec2 p = a_position + 9.0; {body}
                       v_color = vec4(s, s, s, 1); gl_Position = vec4(a_position, 0, 1); }}"""
    mesh = {"type": "mesh", "vertex": {"code": vertex}, "buffers": [
        {"layout": [{"name": "a_position", "count": 2}], "data": [-1, -1, 1, -1, 0, 1]}]}
    assert kinds(work, mesh) == expected


def test_text_names_the_finding_picture_cure_and_checks_not_made(work):
    work.write("a/noise.frag", shader(f"o = vec4({HASH});")["code"])
    work.write("b/noise.frag", shader(f"o = vec4(p.x < 9.0 ? {HASH} : 0.0);")["code"])
    out = work.run("check", "--portability", "--out", "there", "a/noise.frag", "b/noise.frag",
                   status=1, env=SOFTPIPE).out
    for text in ("FAIL a/noise.frag", "unstable: ", "integer hash", "precision: not made"):
        assert text in out
    assert "there/noise.unstable.png" in out and "there/noise.unstable-2.png" in out
    assert max(x for _, x in marked(work, {"picture": "there/noise.unstable-2.png"})) == 8


def test_a_picture_never_replaces_an_input(work):
    path = work.write("glbake-out/job.nan.png", np.full((2, 2, 4), 99))
    [finding] = check(work, {"type": "sprite", "image": path},
                      layer(f"o = vec4({NAN});"))["findings"]
    assert finding["picture"] != path
    assert_close(read_png(work / path), 99, 0)


def test_a_bad_job_is_bad_input_and_findings_is_still_a_list(work):
    work.write("bad.frag", "void main() { nonsense }")
    assert work.run("check", "--portability", "--json", "bad.frag", status=2).json["findings"] == []


def test_the_projects_own_jobs_have_no_findings(work):
    copy_jobs(work)
    jobs = sorted((work / "jobs").rglob("[!_]*.json"))
    # Every frame of a long effect is drawn small. Its job in effects/ draws a few at full size.
    long = [job for job in jobs if job.parent.name == "jobs"
            and (job.parent / "effects" / job.name).exists()]
    for some, options in (long, ["--scale=0.25"]), (sorted(set(jobs) - set(long)), []):
        report = work.run("check", "--portability", "--json", *some, *options, status=None).json
        assert report["findings"] == [] and report["ok"] and len(report["jobs"]) >= len(some) > 0


@pytest.mark.parametrize("test, words", [
    ({"ignore": [[0, 0, 8, 8]]}, "covers the whole picture"),
    ({"ignore": [[0, 0, 8, 8]], "golden": False, "probes": [{"at": [0, 0], "color": "red"}]},
     "covers the whole picture"),
    ({"probes": [{"at": [8, 0], "color": "red"}]}, "outside the 8 x 8 picture"),
])
def test_an_override_does_not_excuse_blind_settings(work, test, words):
    work.write("job.json", {"size": [8, 8], "layers": [], "test": test})
    assert words in work.run("check", "--portability", "job.json", "--seed", 2, status=2).err
