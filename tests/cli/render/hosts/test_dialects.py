"""Each host's conventions, against values worked out from its documentation."""

import numpy as np
import pytest

from harness import assert_close
from shader_support import BACKENDS, CORNERS, RED, export_input, export_pass, shader_job

DRAG = [{"time": 1, "at": [4, 2], "until": 2, "to": [12, 6]}]


def gradient():
    """(x, y) of each pixel's centre from 0 to 255, with y up."""
    y, x = np.mgrid[7:-1:-1, :16]
    return np.dstack([(x + 0.5) / 16, (y + 0.5) / 8]) * 255


PLAIN = {
    "none": "uniform vec2 u_resolution; void main() { gl_FragColor = %s; }",
    "100": "#version 100\nprecision mediump float; uniform vec2 u_resolution;\n"
    "void main() { gl_FragData[0] = %s; }",
    "120": "#version 120\nuniform vec2 u_resolution; void main() { gl_FragColor = %s * 1; }",
    "130": "#version 130\nuniform vec2 u_resolution; void main() { gl_FragColor = %s * 1; }",
    **{
        version: "// a comment may come first\n#version " + version + "\n"
        "uniform vec2 u_resolution; layout(location = 0) out vec4 c; void main() { c = %s; }"
        for version in ["300 es", "310 es", "320 es", "330", "330 core", "450 core"]
    },
    "macro": "#version 300 es\n#define OUT out\n#if __VERSION__ < 300\n#define c gl_FragColor\n"
    "#else\nOUT vec4 c;\n#endif\nuniform vec2 u_resolution; void main() { c = %s; }",
}


@BACKENDS
@pytest.mark.parametrize("version", PLAIN)
def test_every_version_draws_upright_and_blends(work, version, backend):
    code = PLAIN[version] % "vec4(gl_FragCoord.xy / u_resolution, 0.0, 0.5)"
    picture = work.render(shader_job(work, code, background="blue"), "--backend", backend)
    assert_close(picture[..., :2], gradient() / 2)
    assert_close(picture[..., 2:], [127.5, 255])


def test_an_output_with_no_alpha_is_opaque(work):
    code = "#version 300 es\nout vec3 c; void main() { c = vec3(1, 0, 0); }"
    assert_close(work.render(shader_job(work, code)), RED, 0)


def test_glslviewer_time_mouse_and_date(work):
    code = """uniform float u_time, u_delta; uniform int u_frame; uniform vec2 u_mouse;
        uniform vec4 u_date;
        void main() {
            gl_FragColor = (gl_FragCoord.x < 1.0 ? vec4(u_time, u_delta, u_frame, 0) * 10.0
                          : gl_FragCoord.x < 2.0 ? vec4(u_mouse, 0, 0)
                          : u_date - vec4(2000, 0, 0, 0)) / 255.0;
        }"""
    row = work.render(
        shader_job(work, code, time=1.5, fps=2, touches=DRAG, date=[2024, 3, 9, 100.5])
    )[0]
    assert row[:3].tolist() == [[15, 5, 30, 0], [8, 4, 0, 0], [24, 2, 9, 102]]


def test_glslviewer_texture_is_upright_with_its_resolution(work):
    code = """uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution; varying vec2 v_texcoord;
        void main() { gl_FragColor = texture2D(u_tex0, v_texcoord) * u_tex0Resolution.x / 2.0; }"""
    uniforms = {"u_tex0": {"texture": work.write("t.png", CORNERS)}}
    assert_close(work.render(shader_job(work, code, {"uniforms": uniforms}, size=[2, 2])), CORNERS)


@BACKENDS
def test_extension_directives_come_before_the_prelude(work, backend):
    code = """#ifdef GL_OES_standard_derivatives
        #extension GL_OES_standard_derivatives : enable
        #endif
        void main() { gl_FragColor = vec4(dFdx(gl_FragCoord.x), 0.0, 0.0, 1.0); }"""
    assert_close(work.render(shader_job(work, code), "--backend", backend), RED, 0)


@BACKENDS
def test_shadertoy_is_upright_and_opaque(work, backend):
    code = """void mainImage(out vec4 c, in vec2 p) {
        c = vec4(p / iResolution.xy, iTime * iResolution.z * float(HW_PERFORMANCE), 0); }"""
    picture = work.render(
        work.write("toy.glsl", code), "--size", "16x8", "--time", 0.2, "--backend", backend
    )
    assert_close(picture[..., :2], gradient())
    assert_close(picture[..., 2:], [51, 255], 0)


def test_shadertoy_mouse_through_a_drag(work):
    code = """void mainImage(out vec4 c, vec2 p) {
        c.rg = ((p.x < 1. ? iMouse.xy : iMouse.zw) + 100.) / 255.; }"""
    frames = work.frames(shader_job(work, code, time=[0, 1, 1.5, 2, 3], fps=2, touches=DRAG))
    mouse = [(frame[0, :2, :2] - 100).ravel().tolist() for frame in frames]
    assert mouse == [[0, 0, 0, 0], [4, 6, 4, 6], [8, 4, 4, -6], [12, 2, 4, -6], [12, 2, -4, -6]]


def test_shadertoy_sees_a_tap_between_frames_once(work):
    code = "void mainImage(out vec4 c, vec2 p) { c.rg = step(0.1, iMouse.zw); }"
    frames = work.frames(
        shader_job(work, code, frames=3, fps=1, touches=[{"time": 0.4, "at": [3, 3]}])
    )
    assert [frame[0, 0, :2].tolist() for frame in frames] == [[0, 0], [255, 255], [0, 0]]


def test_shadertoy_clocks(work):
    code = """void mainImage(out vec4 c, vec2 p) {
        c.rgb = (p.x < 1. ? vec3(iFrame, iFrameRate, iTimeDelta * 100.)
                          : vec3(iDate.yz, iSampleRate / 1000.)) / 255.; }"""
    row = work.render(shader_job(work, code, time=2.04, fps=25))[0]
    assert row[:2, :3].tolist() == [[51, 25, 4], [0, 1, 44]]


def test_shadertoy_accepts_what_a_browser_does(work):
    code = """#define a 0.2
        #define xy yx
        #define iTime (iTime * 2.)
        struct Ray { vec3 from, to; };
        float t = iTime, unset, half_t = t / 2.;
        void add(out float sum) { sum += a; }
        void mainImage(out vec4 o, vec2 p) {
            float s = 9.;
            add(s);
            for (float i, n; i < 3.; i++) o.r += ++n / 10.;
            o.gb += vec2(half_t + unset, s);
        }"""
    assert_close(work.render(shader_job(work, code, time=0.4)), [153, 102, 51, 255], 0)


def test_a_pasted_shadertoy_may_declare_the_inputs_again(work):
    code = """uniform vec3 iResolution; uniform float iTime; uniform vec2 iMouse;
        void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, iMouse.x, iResolution.z, 1); }"""
    assert_close(work.render(shader_job(work, code, time=0.2)), [51, 0, 255, 255], 0)


def counting_export():
    body = "void mainImage(out vec4 c, vec2 p) { c = %s; }"
    return {
        "ver": "0.1",
        "info": {"name": "count"},
        "renderpass": [
            export_pass(
                "Image",
                "image",
                body % "vec4(READ(iChannel0).r, READ(iChannel1).rg, 0) / 255." "+ READ(iChannel2)",
                "4dfGRr",
                [export_input("buffer", "A"), export_input("buffer", "B", 1)],
            ),
            export_pass(
                "Buffer B",
                "buffer",
                body % "vec4(READ(iChannel0).r * 2., READ(iChannel0).a, 0, 0)",
                "B",
                [export_input("buffer", "A")],
            ),
            export_pass("Common", "common", "#define READ(c) texelFetch(c, ivec2(0), 0)"),
            export_pass(
                "Buffer A",
                "buffer",
                body % "READ(iChannel0) + vec4(1, 0, 0, 3)",
                "A",
                [export_input("buffer", "A")],
            ),
        ],
    }


def as_from_the_api(export):
    for entry in export["renderpass"]:
        for plug in entry["inputs"]:
            plug.update(ctype=plug.pop("type"), src=plug.pop("filepath"), id=ord(plug["id"]))
        for output in entry["outputs"]:
            output["id"] = ord(output["id"][0])
    return {"Shader": export}


@pytest.mark.parametrize("wrap", [dict, lambda export: [export], as_from_the_api])
def test_shadertoy_export_runs_common_then_buffers_in_order(work, wrap):
    name = work.write("toy.json", wrap(counting_export()))
    assert_close(work.render(name, "--size", "4x4", "--time", 0.3), [10, 20, 30, 255], 0)


def textured_export(kind, vflip="true"):
    code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p / iResolution.xy); }"
    plug = export_input(kind, "x", 1, "/media/a/stock.png", vflip)
    return {"renderpass": [export_pass("Image", "image", code, "i", [plug])]}


@pytest.mark.parametrize("place", ["media/a/stock.png", "stock.png"])
@pytest.mark.parametrize("vflip, expected", [("true", CORNERS), ("false", CORNERS[::-1])])
def test_shadertoy_export_finds_a_stock_texture_on_disk(work, place, vflip, expected):
    work.write(f"toy/{place}", CORNERS)
    name = work.write("toy/a.json", textured_export("texture", vflip))
    assert_close(work.render(name, "--size", "2x2"), expected, 0)


@pytest.mark.parametrize(
    "kind, words",
    [
        ("texture", "/media/a/stock.png"),
        ("video", "video"),
        ("music", "music"),
        ("webcam", "webcam"),
    ],
)
def test_shadertoy_export_names_what_is_missing_and_the_advice_works(work, kind, words):
    name = work.write("toy.json", textured_export(kind))
    message = work.refuse(name)
    assert words in message and "--set 'layers.0.uniforms.iChannel1.texture=FILE'" in message
    picture = work.render(
        name,
        "--size",
        "2x2",
        "--set",
        "layers.0.uniforms.iChannel1.texture=" + work.write("mine.png", CORNERS),
    )
    assert_close(picture, CORNERS, 0)
    work.render(name, "--set", "layers.0.uniforms.iChannel1.noise=rgba")


def test_shadertoy_export_names_a_missing_cube_map_and_the_sound_pass(work):
    code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec3(0, -1, 0)); }"
    name = work.write(
        "toy.json",
        {
            "renderpass": [
                export_pass(
                    "Image", "image", code, "i", [export_input("cubemap", "x", 0, "/m/sky.png")]
                ),
                export_pass("Sound", "sound", ""),
            ]
        },
    )
    message = work.refuse(name)
    assert '"/m/sky.png"' in message and ".cube=[" in message and "Sound pass" in message
    for face in range(6):
        work.write(f"sky{f'_{face}' if face else ''}.png", np.full((2, 2, 3), face * 10))
    assert_close(work.render(name), [20, 20, 20, 255], 0)  # flipped, so -y shows the file of +y


def test_shadertoy_export_errors_name_the_pass_and_its_line(work):
    export = counting_export()
    export["renderpass"][1]["code"] = "\n\nvoid mainImage(out vec4 c, vec2 p) { c = oops; }"
    assert "toy.json#Buffer B:3:" in work.refuse(work.write("toy.json", export))


COCOS_VERTEX = """attribute vec4 a_position; attribute vec2 a_texCoord; attribute vec4 a_color;
    #ifdef GL_ES
    varying lowp vec4 v_fragmentColor; varying mediump vec2 v_texCoord;
    #endif
    void main() {
        gl_Position = CC_PMatrix * a_position; v_fragmentColor = a_color; v_texCoord = a_texCoord;
    }"""
COCOS_FRAGMENT = """#ifdef GL_ES
    precision lowp float;
    #endif
    varying vec4 %s; varying vec2 v_texCoord;
    void main() { gl_FragColor = %s * texture2D(CC_Texture0, v_texCoord); }"""


@BACKENDS
@pytest.mark.parametrize(
    "vertex, color",
    [(True, "v_fragmentColor"), (True, None), (False, "v_fragmentColor"), (False, "v_color")],
)
def test_cocos_shaders_draw_a_sprite_upright_and_premultiplied(work, vertex, color, backend):
    texels = CORNERS * [1, 1, 1, 0.6]
    layer = {"type": "sprite", "image": work.write("t.png", texels), "color": [1, 1, 1, 0.4]}
    if vertex:
        layer["vertex"] = work.write("a.vsh", COCOS_VERTEX)
    if color:
        layer["fragment"] = work.write("a.fsh", COCOS_FRAGMENT % (color, color))
    picture = work.render(
        {"size": [4, 2], "background": "black", "layers": [layer]}, "--backend", backend
    )
    assert_close(picture[:, 1:3, :3], CORNERS[..., :3] * 0.6 * 0.4)
    assert_close(picture[:, 0, :3], 0, 0)


@pytest.mark.parametrize(
    "name, expected",
    [
        ("CC_Time", [0.02, 0.2, 0.4, 0.8]),
        ("CC_SinTime", [0.025, 0.05, 0.1, np.sin(0.2)]),
        ("CC_CosTime", [0.025, 0.05, 0.1, np.cos(0.2)]),
    ],
)
def test_cocos_clocks(work, name, expected):
    job = shader_job(work, "void main() { gl_FragColor = %s; }" % name, time=0.2)
    assert_close(work.render(job), np.array(expected) * 255, 0.51)


def test_cocos_random_follows_the_seed_and_the_frame(work):
    job = shader_job(work, "void main() { gl_FragColor = CC_Random01; }", time=[0, 1, 0])
    first, second, again = work.frames(job)
    assert (first == again).all() and (first != second).any()
    assert (work.frames(job, "--seed", 2)[0] != first).any()


def test_a_cocos_silhouette_shader_gets_the_touch(work):
    code = """varying vec2 v_texCoord; uniform int u_on; uniform vec3 u_fill;
        void main() {
            vec4 texel = texture2D(CC_Texture0, v_texCoord);
            gl_FragColor = u_on == 1 ? vec4(u_fill * texel.a, texel.a) : texel;
        }"""
    off, on = work.frames(
        {
            "size": [2, 2],
            "time": [0, 2],
            "touches": [{"time": 1, "at": [1, 1]}],
            "layers": [
                {
                    "type": "sprite",
                    "image": work.write("t.png", CORNERS),
                    "fill_on_touch": True,
                    "fragment": work.write("a.fsh", code),
                    "uniforms": {"u_on": {"builtin": "fill"}, "u_fill": {"builtin": "fill_color"}},
                }
            ],
        }
    )
    assert_close(off, CORNERS)
    assert_close(on, [155, 0, 0, 255], 0)


def test_transition_is_upright_and_follows_its_progress(work):
    code = "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress); }"
    uniforms = {
        "from": work.write("a.png", CORNERS),
        "to": work.write("b.png", CORNERS[::-1]),
        "progress": {"keys": [[0, 0], [4, 1]]},
    }
    frames = work.frames(
        shader_job(work, code, {"uniforms": uniforms}, size=[2, 2], time=[0, 1, 4])
    )
    assert_close(frames, [CORNERS, CORNERS * 0.75 + CORNERS[::-1] * 0.25, CORNERS[::-1]])


def test_transition_defaults_come_from_comments_and_yield_to_the_job(work):
    code = """uniform float a, b; // = 0.2
        uniform vec2 c /* = vec2(0.1, -.3) */, d /* = vec2(0.4) */;
        uniform bool on; /* = true */
        uniform float e; // = 1.0 ; more words
        float wide = ratio / 10.0;
        vec4 transition(vec2 uv) { return vec4(a + b, c.x - c.y + d.y, on ? wide : 0.0, e); }"""
    job = shader_job(work, code, {"uniforms": {"b": 0.4}})
    assert_close(work.render(job), [153, 204, 51, 255], 0)


def test_a_transition_given_as_the_job_says_how_to_bind_its_pictures(work):
    name = work.write("fade.glsl", "vec4 transition(vec2 uv) { return getFromColor(uv); }")
    assert "--set layers.0.uniforms.from.texture=FILE" in work.refuse(name)


def test_a_named_dialect_is_not_second_guessed(work):
    code = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }"
    assert "defines no main()" in work.refuse(shader_job(work, code, {"dialect": "glsl"}))


@pytest.mark.parametrize(
    "code, expected",
    [
        (
            "vec4 mainImage(vec2 p) { return vec4(ratio / 10.); }\n"
            "vec4 transition(vec2 p) { return mainImage(p); }",
            [51] * 4,
        ),
        (
            "vec4 transition(vec2 p) { return vec4(iResolution.z / 5.); }\n"
            "void mainImage(out vec4 c, vec2 p) { c = transition(p); }",
            [51, 51, 51, 255],
        ),
    ],
)
def test_a_helper_named_like_another_hosts_entry_point_does_not_mislead(work, code, expected):
    assert_close(work.render(shader_job(work, code)), expected, 0)


def test_browser_dialects_compute_mediump_in_32_bits(work):
    code = """precision mediump float;
        void mainImage(out vec4 c, vec2 p) { float big = p.x + 5000.; c = vec4(fract(big)); }"""
    assert_close(work.render(shader_job(work, code))[..., 0], 127.5)
    report = work.run("check", "job.json", "--portability", "--json", status=None).json
    assert [entry["kind"] for entry in report["findings"] + report["not_made"]] == ["precision"]


@pytest.mark.parametrize("precision, keys", [("highp", {}), ("mediump", {"mediump": 32})])
@pytest.mark.parametrize("output", ["gl_FragColor", "gl_FragData[0]"])
def test_the_output_of_glsl_es_100_keeps_32_bits(work, output, precision, keys):
    code = f"""#version 100
        precision {precision} float;
        void main() {{ {output} = vec4(gl_FragCoord.x + 3000.5); {output} *= 0.5; }}"""
    work.write("job.json", shader_job(work, code, keys, size=[1, 1]))
    raw = work.run("render", "job.json", "-o", "-", "--raw", "--bit-depth=32").bytes
    assert np.frombuffer(raw, "<f4").tolist() == [1500.5] * 4


IMAGE = "void mainImage(out vec4 O, vec2 U) { %s }"


@BACKENDS
@pytest.mark.parametrize(
    "code",
    [
        "#define Main void mainImage(out vec4 Q, vec2 U)\n"
        "Main { for (int i = 0; i < 4; i++) Q += .1; }",
        "#define rep(i,n) for(int i;i<n;i++)\n" + IMAGE % "rep(x,2) rep(y,2) O += .1;",
        "#define A(x) x+=.4;\n" + IMAGE % "float x; A(x) vec3 c; c += x; O = vec4(c, 1);",
        "#define N 2\nstruct P { float a, b; }; struct S { P p; lowp vec2 v; };\n"
        "void grow(out P p) { p.b += .1; }\n"
        + IMAGE % "S q; float a[N + 1], b; P ps[2]; grow(q.p);"
        "for (int i = 0; i < 3; i++) a[i] += .3; O += a[1] + q.p.b + q.v.x + b + ps[1].a;",
        "#define MEMBERS float a; float b;\n#define ARGS float x, float y\n"
        "struct S { MEMBERS }; struct T { float list[2]; };\n"
        "float f(ARGS) { return x + y; }\n" + IMAGE % "S s; T t; O += f(.1, .3);",
    ],
)
def test_variables_start_at_zero_in_macros_arrays_and_structs(work, code, backend):
    assert_close(work.render(shader_job(work, code), "--backend", backend), [102] * 3 + [255], 0)


@BACKENDS
def test_old_desktop_varyings_are_fed_and_fixed_function_inputs_refused(work, backend):
    code = """#version 120
        uniform sampler2D u_texture;
        void main() { gl_FragColor = gl_Color * texture2D(u_texture, gl_TexCoord[0].xy); }"""
    layer = {"type": "sprite", "image": work.write("t.png", CORNERS), "color": "yellow"}
    job = {"size": [2, 2], "layers": [{**layer, "fragment": {"code": code}}]}
    assert_close(work.render(job, "--backend", backend), CORNERS * [1, 1, 0, 1])
    vertex = work.write("a.vert", "#version 120\nvoid main() { gl_Position = gl_Vertex; }")
    message = work.refuse(job, "--set", f"layers.0.vertex={vertex}")
    assert "a.vert:2:29: error: nothing feeds gl_Vertex" in message


def test_an_int_with_no_precision_has_32_bits(work):
    code = "uniform int n; void main() { gl_FragColor = vec4(n * 2 > 70000); }"
    assert_close(work.render(shader_job(work, code, {"uniforms": {"n": 40000}})), 255, 0)
