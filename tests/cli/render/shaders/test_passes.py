"""Passes on every layer, several outputs, and reading the layers under."""

import pytest

from harness import assert_close
from shader_support import BACKENDS, CORNERS, es3

SHOW = es3("texture(t, uv)", "uniform sampler2D t;")
SQUARE = {"buffers": [{"layout": [{"name": "a_position", "count": 2},
                                  {"name": "a_texCoord", "count": 2}],
                       "data": [-1, 1, 0, 0, -1, -1, 0, 1, 1, 1, 1, 0, 1, -1, 1, 1]}],
          "primitive": "triangle_strip"}
LAYERS = {"shader": {}, "sprite": {"image": "t.png", "scale": 4}, "mesh": SQUARE,
          "particles": {"count": 1, "point_size": 8, "color": "white", "blend_mode": "normal"}}


def showing(passes, source=None, **keys):
    uniforms = {"t": {"pass": passes[-1]["name"], **(source or {})}}
    return {"type": "shader", "fragment": SHOW, "uniforms": uniforms, "passes": passes, **keys}


def job(*layers, **keys):
    return {"size": [8, 8], "layers": list(layers), **keys}


@BACKENDS
@pytest.mark.parametrize("kind", [*LAYERS, "cocos"])
def test_a_pass_is_upright_on_every_layer(work, kind, backend):
    work.write("t.png", CORNERS)
    keys = {"dialect": "cocos"} if kind == "cocos" else {"type": kind, **LAYERS[kind]}
    layer = showing([{"name": "p", "fragment": es3("vec4(step(4., p), 0, 1)")}], **keys)
    shown = job(layer, camera={"ortho": 2})
    picture = work.render(shown, "--backend", backend)
    assert_close(picture[[0, 7], [7, 0]], [[255, 255, 0, 255], [0, 0, 0, 255]], 0)
    assert (work.render(shown, "--set=layers.0.uniforms.t.flip_y=true") == picture[::-1]).all()


def test_a_pass_has_its_own_defines_vertex_and_size(work):
    vertex = {"code": "#version 300 es\nin vec4 a_position; out vec2 uv; void main() {"
                      "uv = vec2(A, B); gl_Position = a_position + vec4(1, 0, 0, 0); }"}
    own = {"name": "p", "vertex": vertex, "size": [2, 5], "defines": {"B": 0.4, "C": False},
           "fragment": es3("vec4(uv, glbake_resolution.y / 255., 1)",
                           "uniform vec2 glbake_resolution;\n#ifdef C\n#error\n#endif")}
    layer = showing([own], {"filter": "nearest"}, defines={"A": 0.2, "B": 0.9, "C": 1})
    picture = work.render(job(layer))
    assert_close(picture[:, :4], 0, 0)
    assert_close(picture[:, 4:], [51, 102, 5, 255], 0)


@pytest.mark.parametrize("form, kept", [("rgba32f", 2049.5), ("rgba16f", 2050), ("rgba8", 1)])
def test_a_pass_has_its_own_format(work, form, kept):
    passes = [{"name": "p", "format": form, "fragment": es3("vec4(2049.5)")}]
    fragment = es3(f"vec4(abs(texture(t, uv).r - {kept:.1f}) <= {2. * (form == 'rgba16f')}"
                   f" && (texture(t, uv).r == 2049.5) == {str(form == 'rgba32f').lower()})",
                   "uniform sampler2D t;")
    assert_close(work.render(job(showing(passes, fragment=fragment))), 255, 0)
    work.run("check", "--portability", "job.json")


def test_a_pass_with_no_shader_draws_the_layers_with_its_uniforms(work):
    head = "uniform float level; uniform sampler2D t;\n#ifdef FIRST\n#define V vec4(level)\n" \
        "#else\n#define V texture(t, uv) + level\n#endif"
    layer = showing([{"name": "p", "defines": {"FIRST": True}}], fragment=es3("V", head))
    layer["uniforms"]["level"] = 0.2
    assert_close(work.render(job(layer, time=1e6)), 102, 0)


OUTPUTS = {
    "300 es": "layout(location = 2) out vec2 normal; layout(location = 0) out vec4 color;"
              "void main() { color = vec4(.2); normal = vec2(.4, .6); }",
    "130": "out vec4 color, spare; out vec2 normal;"
           "void main() { color = vec4(.2); normal = vec2(.4, .6); }",
    "330": "const int N = 2; out vec4 all[N]; "
           "void main() { all[0] = vec4(.2); all[1] = vec4(.4, .6, 0, 1); }",
    "120": "void main() { gl_FragData[0] = vec4(.2); gl_FragData[3] = vec4(.4, .6, 0, 1); }",
    "100": "#ifdef GL_EXT_draw_buffers\n#extension GL_EXT_draw_buffers : require\n"
           "void main() { gl_FragData[0] = vec4(.2); gl_FragData[1] = vec4(.4, .6, 0, 1); }\n"
           "#endif",
}
SECOND = [102, 153, 0, 255]


@pytest.mark.parametrize(
    "version, choice",
    [("300 es", "normal"), ("300 es", 2), ("130", "normal"), ("330", "all[1]"), ("330", 1),
     ("120", 3), ("100", 1)],
)
def test_a_further_output_is_drawn_or_read_and_never_dropped_in_silence(work, version, choice):
    fragment = {"code": f"#version {version}\n{OUTPUTS[version]}"}
    passes = [{"name": "p", "fragment": fragment}]
    plain = {"type": "shader", "fragment": fragment}
    for layer, chooses in [(plain, "output"), (showing(passes), "uniforms.t.output"),
                           ({**plain, "passes": passes, "output": {"pass": "p"}}, "output.output")]:
        option = f"--set=layers.0.{chooses}="
        assert_close(work.render(job(layer)), 51, 0)
        assert "warning: " in work.run("check", "job.json").err
        assert_close(work.render("job.json", option + str(choice)), SECOND, 0)
        assert work.run("check", "job.json", option + str(choice)).err == ""
        assert 'writes no output "7"; it writes 0 (' in work.refuse("job.json", option + "7")


def test_a_loop_may_write_every_output(work):
    code = "#version 120\n" \
        "void main() { for (int i = 0; i < 7; i++) gl_FragData[i] = vec4(i) / 10.; }"
    layer = showing([{"name": "p", "fragment": {"code": code}}], {"output": 6})
    assert_close(work.render(job(layer)), 153, 0)
    code = "const int first = 0;" \
        "void main() { for (int i = first; i < 1; i++) gl_FragData[i] = vec4(.2); }"
    assert_close(work.render(job({"type": "shader", "fragment": {"code": code}})), 51, 0)


def test_a_later_pass_reads_the_outputs_and_the_depth_of_the_layers_own_shape(work):
    light = es3("vec4(texture(a, uv).r, texture(b, uv).g, texture(z, uv).r, 1)",
                "uniform sampler2D a, b, z;")
    passes = [{"name": "shape", "geometry": True},
              {"name": "lit", "fragment": light, "uniforms": {
                  "a": {"pass": "shape"}, "b": {"pass": "shape", "output": "normal"},
                  "z": {"pass": "shape", "depth": True}}}]
    layer = {"type": "mesh", **SQUARE, "position": [1, 1, 2], "passes": passes,
             "output": {"pass": "lit"},
             "fragment": {"code": "#version 300 es\n" + OUTPUTS["300 es"]}}
    picture = work.render(job(layer, camera={"ortho": 2, "near": 1, "far": 11}))
    assert_close(picture[:4, 4:], [51, 153, 0.3 * 255, 255], 0.6)
    assert_close(picture[4:], [0, 0, 255, 255], 0)
    assert work.run("check", "job.json").err == ""


@pytest.mark.parametrize("kind", ["icosphere", "particles", "sprite"])
def test_a_layer_drawn_through_a_pass_is_the_same_layer(work, kind):
    keys = {"icosphere": {"color": "#f808"},
            "sprite": {"image": work.write("t.png", CORNERS), "scale": 8},
            "particles": {"count": 50, "blend_mode": "normal"}}[kind]
    layer = {"type": kind, **keys}
    direct = work.render(job(layer, size=[32, 32], background="navy", time=0.5))
    through = {**layer, "passes": [{"name": "p", "geometry": True, "blend": True}],
               "output": {"pass": "p"}}
    assert_close(work.render(job(through, size=[32, 32], background="navy", time=0.5)), direct)
    assert direct.std((0, 1)).any()


def test_a_pass_starts_over_another_or_keeps_its_own(work):
    half = es3("vec4(1, 0, 0, .5)")
    passes = [{"name": "a", "fragment": es3("vec4(0, 0, 1, 1)")},
              {"name": "b", "over": "a", "fragment": half}]
    assert_close(work.render(job(showing(passes))), [127.5, 0, 127.5, 255])
    faint = [{"name": "a", "fragment": half},
             {"name": "b", "over": "a", "fragment": es3("vec4(0)")}]
    assert_close(work.render(job(showing(faint))), [127.5, 0, 0, 127.5])
    kept = showing([{"name": "a", "clear": False, "blend": True, "fragment": half}])
    assert_close([frame[0, 0, 0] for frame in work.frames(job(kept, frames=4))],
                 [127.5, 127.5, 191, 191])


UNDER = {"t": {"builtin": "under"}}


@BACKENDS
@pytest.mark.parametrize("keys", [{}, {"premultiplied": True}, {"dialect": "cocos"}])
@pytest.mark.parametrize("alpha", ["straight", "stored"])
def test_a_copy_of_the_layers_under_changes_nothing(work, keys, alpha, backend):
    sprite = {"type": "sprite", "image": work.write("t.png", CORNERS * [1, 1, 1, 0.6]), "scale": 3}
    copy = {"type": "shader", "fragment": SHOW, "uniforms": UNDER, "blend_mode": "replace", **keys}
    before = work.render(job(sprite, alpha=alpha))
    assert before.any()
    assert_close(work.render(job(sprite, copy, alpha=alpha), "--backend", backend), before)


def test_a_shape_looks_through_to_the_colour_and_the_depth_under_it(work):
    ground = {"type": "mesh", **SQUARE, "position": [0, 1, -2], "color": "red"}
    head = "uniform sampler2D glbake_under, glbake_under_depth;"
    glass = {"type": "mesh", **SQUARE, "fragment": es3(
        "vec4(texture(glbake_under, p / 8.).br, texture(glbake_under_depth, p / 8.).r, 1)", head)}
    picture = work.render(job(ground, glass, background="blue",
                              camera={"ortho": 2, "near": 1, "far": 11}))
    assert_close(picture[:4], [0, 255, 0.7 * 255, 255], 0.6)
    assert_close(picture[4:], [255, 0, 255, 255], 0)


def test_the_depth_under_a_flat_job_is_far(work):
    layer = {"type": "shader", "fragment": SHOW, "uniforms": {"t": {"builtin": "under_depth"}}}
    assert_close(work.render(job(layer)), 255, 0)


def test_feedback_over_other_layers_is_replayed_with_them(work):
    count = es3("texture(t, uv) + vec4(1. / 255.)", "uniform sampler2D t;")
    counter = showing([{"name": "n", "fragment": count, "uniforms": {"t": {"pass": "n"}}}],
                      premultiplied=True)
    add = es3("texture(t, uv) + texture(own, uv)", "uniform sampler2D t, own;")
    total = showing([{"name": "sum", "fragment": add, "premultiplied": True,
                      "uniforms": {**UNDER, "own": {"pass": "sum"}}}],
                    blend_mode="replace", premultiplied=True)
    shown = job(counter, total, frames=6, alpha="premultiplied")
    assert [frame[0, 0, 0] for frame in work.frames(shown)] == [1, 3, 6, 10, 15, 21]
    unordered = work.frames(shown, "--fps", 1, "--time", "4,1,5")
    assert [frame[0, 0, 0] for frame in unordered] == [15, 3, 21]


def test_portability_sees_a_nan_in_a_further_output_and_none_from_what_is_under(work):
    code = "#version 330\nout vec4 a, b;" \
        "void main() { a = vec4(1); b = vec4(sqrt(-gl_FragCoord.x)); }"
    divide = es3("vec4(1. / texture(t, uv).r)", "uniform sampler2D t;")
    work.write("job.json", job(showing([{"name": "p", "fragment": {"code": code}}]),
                               {"type": "shader", "fragment": es3("vec4(0)")},
                               {"type": "shader", "fragment": divide, "uniforms": UNDER}))
    findings = work.run("check", "--portability", "--json", "job.json", status=1).json["findings"]
    assert [(each["kind"], each["part"]) for each in findings] == [("nan", "layers.0.passes.0")]


@pytest.mark.parametrize(
    "keys, source, words",
    [
        ({"size": 4, "scale": 2}, {}, 'only one of "size" and "scale"'),
        ({"cube": True}, {}, 'needs a "size"'),
        ({"cube": True, "size": 4}, {}, "this pass needs a samplerCube"),
        ({"over": "p"}, {}, "must be an earlier pass"),
        ({}, {"depth": True}, 'only a "geometry" pass has a depth'),
        ({"cube": True, "size": 8192}, {}, "the limit is 4 GiB"),
    ],
)
def test_a_pass_that_makes_no_sense_is_refused(work, keys, source, words):
    layer = showing([{"name": "p", "fragment": es3("vec4(1)"), **keys}], source)
    assert words in work.refuse(job(layer))


def test_feedback_that_only_a_later_version_has_is_never_missed(work):
    # GLSL ES 1.00, which this host tries first, refuses `float one = 1`.
    work.write("count.frag", """uniform sampler2D t;
        void main() {
            float one = 1;
            gl_FragColor = vec4(one / 255.0, 0, 0, 1);
        #if __VERSION__ >= 120
            gl_FragColor.r += texture2D(t, vec2(0.5)).r;
        #endif
        }""")
    work.write("copy.frag", """precision highp float; uniform sampler2D t;
        void main() { gl_FragColor = texture2D(t, vec2(0.5)); }""")
    layer = showing([{"name": "a", "fragment": "count.frag", "uniforms": {"t": {"pass": "b"}}},
                     {"name": "b", "fragment": "copy.frag", "uniforms": {"t": {"pass": "a"}}}],
                    fragment="copy.frag", dialect="webgl")
    message = work.refuse(job(layer, frames=9))
    assert "count.frag:1:" in message and '"glsl_version": "120"' in message
    named = job({**layer, "glsl_version": "120"}, frames=9)
    assert work.render(named, "--frame", 8)[0, 0, 0] == 9
