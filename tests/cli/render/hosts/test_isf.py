"""ISF shaders of our own, held to values that follow from the specification."""

import json

import numpy as np
import pytest

from harness import assert_close

SIZE = ("--size", "8x4")
Y, X = np.mgrid[3.5:0:-1, 0.5:8]
PICTURE = np.dstack([X * 30, Y * 60, X * 0 + 200, 255 - X * 20]).astype(int)
IMAGE = {"NAME": "inputImage", "TYPE": "image"}
LEVEL = {"NAME": "level", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0.1, "MAX": 0.8}
INPUTS = [
    LEVEL,
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 2, "VALUES": [0, 2, 5]},
    {"NAME": "place", "TYPE": "point2D", "DEFAULT": [3, 0.6], "MIN": [0, 0], "MAX": [10, 1]},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0, 0.8]},
    {"NAME": "on", "TYPE": "bool", "DEFAULT": 1.0},
    {"NAME": "bang", "TYPE": "event"},
]
SHOW_INPUTS = "vec4(level, float(mode) / 10.0, on ? place.y : place.x / 10.0, bang ? 1.0 : tint.a)"


def isf(work, colour, name="a.fs", **header):
    text = json.dumps({"ISFVSN": "2", **header}, indent=1)
    return work.write(name, f"/*{text}*/\nvoid main() {{\n  gl_FragColor = {colour};\n}}\n")


def line_of(work, name, text):
    lines = (work / name).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def layer_job(**layer):
    return {"size": [8, 4], "layers": [{"type": "shader", "fragment": "a.fs", **layer}]}


@pytest.mark.parametrize("version", [100, 120])
def test_the_origin_is_at_the_bottom_left_and_alpha_is_straight(work, version):
    isf(work, "vec4(isf_FragNormCoord, gl_FragCoord.y / RENDERSIZE.x, 0.4)")
    assert_close(work.render(layer_job(glsl_version=version)),
                 np.dstack([X / 8, Y / 4, Y / 8, X * 0 + 0.4]) * 255)


def test_alpha_blends_over_a_background(work):
    shader = isf(work, "vec4(1, 0, 0, 0.4)")
    assert_close(work.render(shader, *SIZE, "--set", "background=#0000ff"), [102, 0, 153, 255])


@pytest.mark.parametrize("time, wanted", [(0, [0, 0, 0, 70]), (2, [20, 60, 100, 72])])
def test_the_clocks(work, time, wanted):
    shader = isf(work, "vec4(TIME * 10.0, FRAMEINDEX, TIMEDELTA * 3000.0, DATE.y * 10.0 + DATE.w)"
                       " / 255.0")
    assert_close(work.render(shader, *SIZE, "--time", time, "--set", "date=[2020,7,9,0]"),
                 wanted, 0)


@pytest.mark.parametrize("version", [100, 120])
@pytest.mark.parametrize("read", [
    "IMG_THIS_PIXEL(inputImage)", "IMG_THIS_NORM_PIXEL(inputImage)",
    "IMG_PIXEL(inputImage, gl_FragCoord.xy)",
    "IMG_NORM_PIXEL(inputImage, gl_FragCoord.xy / IMG_SIZE(inputImage))"])
def test_a_filter_takes_its_picture_upright_and_its_size(work, read, version):
    isf(work, read, INPUTS=[IMAGE])
    seen = work.render("a.fs", "-i", work.write("in.png", PICTURE),
                       "--set", f"layers.0.glsl_version={version}")
    assert_close(seen, PICTURE)


def test_pixels_are_the_images_own_and_clamp(work):
    shader = isf(work, "IMG_PIXEL(inputImage, gl_FragCoord.xy)", INPUTS=[IMAGE])
    seen = work.render(shader, "-i", work.write("in.png", PICTURE), "--size", "16x4")
    assert_close(seen, PICTURE[:, np.minimum(np.arange(16), 7)])


def test_a_transition_takes_two_pictures(work):
    shader = isf(work, "mix(IMG_THIS_PIXEL(startImage), IMG_THIS_PIXEL(endImage), progress)",
                 INPUTS=[{**IMAGE, "NAME": "startImage"}, {**IMAGE, "NAME": "endImage"},
                         {"NAME": "progress", "TYPE": "float"}])
    seen = work.render(shader, "-i", work.write("a.png", PICTURE),
                       "-i", work.write("b.png", PICTURE[::-1]), "-u", "progress=0.25")
    assert_close(seen, 0.75 * PICTURE + 0.25 * PICTURE[::-1])


@pytest.mark.parametrize("imported", [{"logo": {"PATH": "logo.png"}},
                                      [{"NAME": "logo", "PATH": "logo.png"}]])
def test_an_imported_picture_is_beside_the_shader(work, imported):
    work.write("art/logo.png", PICTURE)
    shader = isf(work, "IMG_PIXEL(logo, gl_FragCoord.xy)", "art/a.fs", IMPORTED=imported)
    assert_close(work.render(shader, *SIZE), PICTURE)


def test_inputs_have_their_defaults_until_they_are_set(work):
    shader = isf(work, SHOW_INPUTS, INPUTS=INPUTS)
    assert_close(work.render(shader, *SIZE), [51, 51, 153, 204])
    assert_close(work.render(shader, *SIZE, "-u", "level=0.8", "-u", "mode=5", "-u", "on=false",
                             "-u", "place[0]=4", "-u", "bang=true"), [204, 128, 102, 255])
    assert_close(work.render(layer_job(uniforms={"level": 0.4, "tint": "#00000033"})),
                 [102, 51, 153, 51])


@pytest.mark.parametrize("name, value, message", [
    ("level", 0.9, '"level" must be from 0.1 to 0.8, not 0.9'),
    ("level", {"keys": [[0, 0.2], [1, 0]]}, '"level" must be from 0.1 to 0.8, not 0'),
    ("mode", 1, '"mode" must be one of 0, 2, 5, not 1'),
    ("place", [5, 5], '"place[1]" must be from 0 to 1, not 5'),
    ("place[0]", 11, '"place[0]" must be from 0 to 10, not 11'),
])
def test_a_value_out_of_range_is_refused(work, name, value, message):
    shader = isf(work, SHOW_INPUTS, INPUTS=INPUTS)
    assert message in work.refuse(shader, "-u", f"{name}={json.dumps(value)}")
    refusal = work.refuse(layer_job(uniforms={name: value}))
    assert message in refusal and refusal.startswith("job.json:")


def test_a_default_outside_its_range_stands(work):
    shader = isf(work, "vec4(level)", INPUTS=[{**LEVEL, "DEFAULT": 1}])
    assert_close(work.render(shader, *SIZE), 255)


def test_a_pass_is_seen_in_the_same_frame_and_only_floats_pass_one(work):
    shader = isf(work, "PASSINDEX < 2 ? vec4(4.0 * isf_FragNormCoord.y) : "
                       "vec4(IMG_THIS_PIXEL(bytes).r, IMG_THIS_PIXEL(floats).r, PASSINDEX, 4) / 4.",
                 PASSES=[{"TARGET": "bytes"}, {"TARGET": "floats", "FLOAT": True}, {}])
    assert_close(work.render(shader, *SIZE),
                 np.dstack([np.minimum(Y, 1), Y, X * 0 + 2, X * 0 + 4]) / 4 * 255)


@pytest.mark.parametrize("header, steps", [
    ({"PASSES": [{"TARGET": "sum", "PERSISTENT": True}]}, 31),
    ({"PASSES": [{"TARGET": "sum", "PERSISTENT": True}, {}]}, 32),
    ({"PASSES": [{"TARGET": "sum", "PERSISTENT": True}] * 2}, 62),
    ({"PASSES": [{"TARGET": "sum"}], "PERSISTENT_BUFFERS": ["sum"]}, 31),
    ({"PASSES": [{"TARGET": "sum"}]}, 1),
])
def test_only_a_persistent_buffer_lasts(work, header, steps):
    shader = isf(work, "IMG_THIS_PIXEL(sum) + vec4(1, 2, 3, 4) / 255.0", **header)
    assert_close(work.render(shader, *SIZE, "--time", 1), np.array([1, 2, 3, 4]) * steps, 0)


def sized(work, width):
    return isf(work, "PASSINDEX == 0 ? vec4(RENDERSIZE, IMG_SIZE(small)) / 255.0 : "
                     "IMG_THIS_PIXEL(small)",
               INPUTS=[LEVEL], PASSES=[{"TARGET": "small", "WIDTH": width}, {}])


@pytest.mark.parametrize("width, wanted", [
    (3, 3), ("$WIDTH / 3", 2), ("$WIDTH/100", 1), ("2 + 3 * $HEIGHT - 4 - 1", 9),
    ("max(floor($WIDTH * $level), 1.0) * (1 - -1)", 8), ("pow(2, ceil(sqrt(5)))", 8)])
def test_a_size_is_an_expression(work, width, wanted):
    assert_close(work.render(sized(work, width), *SIZE, "-u", "level=0.5"), [wanted, 4] * 2, 0)


@pytest.mark.parametrize("width, message", [
    ("$WIDE", "$WIDE is not $WIDTH, $HEIGHT, a uniform"), ("(1", 'expected ")" at the end'),
    ("1 2", 'expected +, -, * or / at "2"'), ("1 / 0", "not a finite number"),
    ("half(2)", '"half" is not one of floor'), ("(" * 999, "nested past the limit"),
    ("$level", "$level is animated")])
def test_a_bad_size_is_refused_at_its_line(work, width, message):
    refusal = work.refuse(sized(work, width), "-u", 'level={"keys": [[0, 0.2], [1, 0.4]]}')
    assert message in refusal
    assert refusal.startswith(f"a.fs:{line_of(work, 'a.fs', 'WIDTH')}:")


def test_any_job_may_have_ranges_and_sized_passes(work):
    show = "uniform float n; uniform vec2 resolution; void main() { gl_FragColor = vec4(%s); }"
    job = layer_job(fragment={"code": show % "resolution / 255.0, n / 255.0, 1"},
                    uniforms={"n": {"default": 3, "max": 9}}, output={"pass": "p"},
                    passes=[{"name": "p", "height": "$n * 2"}])
    assert_close(work.render(job), [8, 6, 3, 255], 0)
    assert '"n" must be at most 9, not 10' in work.refuse(job, "-u", "n=10")


VERTEX = """varying vec2 moved;
void main() {
  isf_vertShaderInit();
  moved = isf_FragNormCoord * level + float(PASSINDEX);
}
"""


@pytest.mark.parametrize("passes", [[], [{"TARGET": "shown"}]])
def test_the_vertex_shader_beside_it_sees_the_inputs(work, passes):
    work.write("my art/a b.vs", VERTEX)
    header = json.dumps({"INPUTS": [LEVEL], "PASSES": passes})
    shader = work.write("my art/a b.fs", f"/*{header}*/ varying vec2 moved;\n"
                        "void main() { gl_FragColor = vec4(moved, isf_FragNormCoord.y, 1); }")
    assert_close(work.render(shader, *SIZE, "-u", "level=0.5"),
                 np.dstack([X / 16, Y / 8, Y / 4, X * 0 + 1]) * 255)


def test_errors_keep_the_file_and_line(work):
    shader = isf(work, "vec4(missing)", INPUTS=INPUTS)
    assert f"a.fs:{line_of(work, shader, 'missing')}:" in work.refuse(shader)
    isf(work, "vec4(1)", INPUTS=INPUTS)
    work.write("a.vs", VERTEX.replace("level", "missing"))
    assert "a.vs:4:" in work.refuse(shader)


@pytest.mark.parametrize("header, message", [
    ('"INPUTS": [}', "error"),
    ('"INPUTS": 3', "expected a list"),
    ('"INPUTS": [{"NAME": "a"}]', 'needs a "NAME" and a "TYPE"'),
    ('"INPUTS": [{"NAME": "a", "TYPE": "flaot"}]', "float"),
    ('"INPUTS": [{"NAME": "a b", "TYPE": "float"}]', "a name must be letters"),
    ('"INPUTS": [{"NAME": "for", "TYPE": "float"}]', "syntax error"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "color", "DEFAULT": [1]}]', "expected 4 numbers"),
    ('"INPUTS": [{"NAME": "a", "TYPE": "bool"}], "PASSES": [{"TARGET": "a"}]', "already declared"),
    ('"IMPORTED": {"a": {"PATH": "gone.png"}}', "gone.png"),
    ('"ISFVSN": "3.0"', "reads ISF 1 and 2"),
])
def test_a_bad_header_is_refused_at_its_line(work, header, message):
    shader = work.write("a.fs", f'\n/*{{"ISFVSN": "2",\n{header}\n}}*/\n'
                                "void main() { gl_FragColor = vec4(1); }")
    refusal = work.refuse(shader)
    assert message in refusal and refusal.startswith(("a.fs:3:", "a.fs#header:3:"))


@pytest.mark.parametrize("kind", ["audio", "audioFFT"])
def test_audio_is_named_with_what_to_bind(work, kind):
    shader = isf(work, "IMG_THIS_PIXEL(sound)", INPUTS=[{"NAME": "sound", "TYPE": kind}])
    advice = "layers.0.uniforms.sound.texture="
    refusal = work.refuse(shader)
    assert f"ISF's {kind} input is not supported" in refusal and advice in refusal
    assert_close(work.render(shader, *SIZE, "--set", advice + work.write("in.png", PICTURE)),
                 PICTURE)


def test_a_filter_with_no_picture_is_refused(work):
    shader = isf(work, "IMG_THIS_PIXEL(inputImage)", INPUTS=[IMAGE])
    assert '"inputImage"' in work.refuse(shader)


def test_a_filter_reads_the_layers_under_it(work):
    isf(work, "vec4(isf_FragNormCoord, 0, 1)", "ramp.fs")
    isf(work, "PASSINDEX == 0 ? IMG_PIXEL(inputImage, gl_FragCoord.xy).bgra : IMG_THIS_PIXEL(t)",
        INPUTS=[IMAGE], PASSES=[{"TARGET": "t"}, {}])
    job = layer_job(uniforms={"inputImage": {"builtin": "under"}})
    job["layers"].insert(0, {"type": "shader", "fragment": "ramp.fs"})
    assert_close(work.render(job), np.dstack([X * 0, Y / 4, X / 8, X * 0 + 1]) * 255)


def test_it_is_refused_where_its_header_would_be_ignored(work):
    isf(work, "vec4(1)")
    work.write("b.frag", "void main() { gl_FragColor = vec4(1); }")
    for job in [layer_job(type="icosphere"),
                layer_job(fragment="b.frag", passes=[{"name": "p", "fragment": "a.fs"}])]:
        assert 'must be the "fragment" of a layer of type "shader"' in work.refuse(job)
    assert "header gives this" in work.refuse(layer_job(passes=[{"name": "p"}]))


def test_the_host_may_be_auto_or_extended(work):
    shader = isf(work, "vec4(TIME * level)", INPUTS=[LEVEL])
    assert_close(work.render(shader, *SIZE, "--time", 2, "--dialect", "auto"), 102)
    work.write("mine.json", {"extends": "isf", "uniforms": {"TIME": 3}})
    assert_close(work.render(layer_job(dialect="mine.json")), 153)


def test_a_browser_takes_it_with_no_precision_of_its_own(work):
    shader = isf(work, "vec4(level)", INPUTS=[LEVEL])
    assert work.run("check", "--portability", "--json", *SIZE, shader).json["findings"] == []


def test_another_tools_header_is_only_a_comment(work):
    code = "uniform float time; void main() { gl_FragColor = vec4(time); }"
    shader = work.write("a.fs", '/*{"PASSES": 3}*/' + code)
    assert_close(work.render(shader, *SIZE, "--time", 0.4), 102)
    work.write("a.fs", '/*{"INPUTS": 3}*/' + code)
    assert_close(work.render(shader, *SIZE, "--time", 0.4, "--dialect", "glsl"), 102)


def test_a_shader_that_needs_newer_glsl_gets_it(work):
    work.write("a.fs", '/*{"ISFVSN": "2"}*/ '
                       "void main() { uint n = 51; gl_FragColor = vec4(n) / 255; }")
    assert_close(work.render("a.fs"), 51, 0)
