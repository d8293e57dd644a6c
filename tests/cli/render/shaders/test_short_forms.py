"""A shader with no job: -i, -u, the usual names, and the files beside it. The hints work."""

import re
import shlex

import numpy as np
import pytest

from harness import ROOT, assert_close, read_png
from shader_support import BLUE, CORNERS, GREEN, RED, es3, shader_job
from suite_support import kinds, verdict

COPIES = {
    "glsl": "uniform sampler2D any; varying vec2 vTexCoord;"
            "void main() { gl_FragColor = texture2D(any, vTexCoord + SHIFT); }",
    "glslviewer": "uniform sampler2D u_tex0; varying vec2 v_texcoord;"
                  "void main() { gl_FragColor = texture2D(u_tex0, v_texcoord + SHIFT); }",
    "shadertoy": "void mainImage(out vec4 c, vec2 p) {"
                 "c = texture(iChannel0, p / iResolution.xy + SHIFT); }",
    "shadertoy 2": "void mainImage(out vec4 c, vec2 p) {"
                   "c = texture(iChannel2, p / iResolution.xy + SHIFT); }",
    "cocos": "varying vec2 v_texCoord;"
             "void main() { gl_FragColor = texture2D(CC_Texture0, v_texCoord + SHIFT); }",
    "transition": "vec4 transition(vec2 uv) { return getFromColor(uv + SHIFT); }",
}


@pytest.mark.parametrize("host", COPIES)
def test_a_picture_goes_in_upright_at_its_size_and_clamps_unless_the_host_repeats(work, host):
    pixels = np.random.default_rng(1).integers(0, 256, (4, 8, 4)) | [0, 0, 0, 255]
    arguments = [work.write("a.frag", COPIES[host]), "-i", work.write("t.png", pixels)]
    assert_close(work.render(*arguments, "-DSHIFT=0."), pixels, 0)
    repeats = host.startswith(("shadertoy", "glslviewer"))
    assert_close(work.render(*arguments, "-DSHIFT=vec2(1,0)"),
                 pixels if repeats else pixels[:, -1:], 0)
    assert work.render(*arguments, "-DSHIFT=0.", "--size", "3x5").shape == (5, 3, 4)


def solids(work, *colors):
    return [word for i, color in enumerate(colors)
            for word in ("-i", work.write(f"{i}.png", np.array([[color]])))]


def three(first, second, third):
    return (f"uniform sampler2D {first}, {second}, {third};\n"
            "#define READ(t) texture2D(t, vec2(0))\nvoid main() {"
            f"gl_FragColor = READ({first}) * .2 + READ({second}) * .4 + READ({third}) * .6; }}")


def test_which_samplers_the_pictures_feed(work):
    work.write("plain.frag", three("c", "b", "a"))
    assert_close(work.render("plain.frag", *solids(work, RED)), RED, 0)
    assert_close(work.render("plain.frag", *solids(work, RED, GREEN, BLUE)), [51, 102, 153, 255], 0)
    assert 'nothing feeds the sampler2D "a"' in work.refuse("plain.frag", *solids(work, RED, GREEN))
    work.write("viewer.frag", three("lut", "u_tex1", "u_tex0"))
    picture = work.render("viewer.frag", *solids(work, RED, GREEN, BLUE))
    assert_close(picture, [153, 102, 51, 255], 0)
    assert 'nothing feeds the sampler2D "lut"' in work.refuse("viewer.frag", *solids(work, RED))
    assert "-i 3.png: error: no shader of the job has a sampler2D left" in work.refuse(
        "viewer.frag", *solids(work, RED, RED, RED, RED))


def test_in_a_job_it_replaces_the_main_picture_but_no_pass_and_no_size(work):
    uniforms = {"u_tex0": {"solid": "blue"}, "b": {"solid": "lime"}, "a": {"pass": "p"}}
    own = {"name": "p", "fragment": es3("texture(t, uv).grba", "uniform sampler2D t;")}
    picture = work.render(shader_job(work, three("u_tex0", "b", "a"),
                                     {"uniforms": uniforms, "passes": [own]}),
                          *solids(work, RED))
    assert picture.shape == (8, 16, 4)
    assert_close(picture, [51, 255, 0, 255], 0)


def test_a_picture_reaches_a_buffer_of_the_same_file_and_no_other_sampler(work):
    code = """uniform sampler2D u_tex0, u_buffer0, lut;
        void main() {
        #ifdef BUFFER_0
            gl_FragColor = texture2D(u_tex0, vec2(0));
        #else
            gl_FragColor = texture2D(u_buffer0, vec2(0)) + texture2D(lut, vec2(0));
        #endif
        }"""
    arguments = [work.write("a.frag", code), *solids(work, RED)]
    assert 'nothing feeds the sampler2D "lut"' in work.refuse(*arguments)
    assert_close(work.render(*arguments, "-u", 'lut={"solid": "blue"}'), [255, 0, 255, 255], 0)


def test_the_test_card_stands_for_a_path(work):
    card = read_png(ROOT / "data/test-card.png")
    assert card[[0, 0, -1], [0, -1, 0]].tolist() == [RED, GREEN, BLUE]
    work.write("a.frag", COPIES["glsl"])
    for arguments in ["-i", "glbake:test-card"], ["-u", "any=glbake:test-card"]:
        assert_close(work.render("a.frag", "-DSHIFT=0.", *arguments), card, 0)
    sprite = {"type": "sprite", "image": "glbake:test-card"}
    assert_close(work.render({"layers": [sprite]}), card, 0)


STRUCT = "struct F { float time, duration; }; uniform F fade; uniform vec3 v; uniform bool on;"


@pytest.mark.parametrize(
    "settings, expected",
    [
        (["v=0.2,.4, 0.6"], [51, 102, 153]),
        (["v=[0.2, 0.4, 0.6]", "on=true"], [153, 102, 51]),
        (["v=#369", "v[0]=1"], [255, 102, 153]),
        (["fade.time=0.4"], [102, 0, 0]),
        (['fade={"duration": 0.2}'], [0, 51, 0]),
        (['v={"keys": [[0, "black"], [2, "red"]]}'], [127.5, 0, 0]),
    ],
)
def test_a_uniform_from_the_command_line(work, settings, expected):
    fragment = es3("vec4((on ? v.bgr : v) + vec3(fade.time, fade.duration, 0), 1)", STRUCT)
    uniforms = {"v": "black", "on": False, "fade": {"time": 0, "duration": 0}}
    job = {"time": 1, "layers": [{"type": "icosphere"},
                                 {"type": "shader", "fragment": fragment, "uniforms": uniforms}]}
    picture = work.render(job, *(word for setting in settings for word in ("-u", setting)))
    assert_close(picture[..., :3], expected, 0.5)


def test_a_uniform_that_no_shader_has_or_a_value_that_does_not_fit(work):
    work.write("a.frag", es3("vec4(v, 1)", STRUCT)["code"])
    assert 'no shader of the job mentions "fadr"; did you mean "fade"?' in work.refuse(
        "a.frag", "-u", "fadr=1")
    assert work.refuse("a.frag", "-u", "v=1,2").startswith(
        '-u v: error: the shader\'s "v" is of type vec3')
    assert "NAME=VALUE" in work.refuse("a.frag", "-u", "v")


@pytest.mark.parametrize("members", ["time, duration", "texture, noise", "keys, loop", "fov, ortho",
                                     "pass, Pass", "builtin, of"])
def test_glbakes_keys_do_not_reach_into_a_structs_members(work, members):
    first, second = members.split(", ")
    head = f"struct S {{ float {members}; }}; struct T {{ S inner[2]; }}; uniform T s;"
    fragment = es3(f"vec4(s.inner[1].{first}, s.inner[1].{second}, 0, 1)", head)
    uniforms = {"s": {"inner": [{first: 0, second: 0}, {first: 0.2, second: 0.6}]}}
    job = {"layers": [{"type": "shader", "fragment": fragment, "uniforms": uniforms}]}
    path = f"layers.0.uniforms.s.inner.1.{first}"
    assert_close(work.render(job), [51, 153, 0, 255], 0)
    assert_close(work.render(job, "--set", f"{path}=0.4"), [102, 153, 0, 255], 0)
    assert_close(work.render({**job, "cases": {"a": {path: 0.8}}}), [204, 153, 0, 255], 0)


def test_they_still_hold_in_a_texture(work):
    source = {"Texture": work.write("t.png", CORNERS), "FILTER": "linear"}
    layer = {"type": "shader", "fragment": es3("texture(t, vec2(.4))", "uniform sampler2D t;"),
             "uniforms": {"t": source}}
    start = "--set=layers.0.uniforms.t."
    assert_close(work.render({"layers": [layer]}, start + "filter=nearest"), BLUE, 0)
    assert_close(work.render("job.json", start + "noise=gray", start + "solid=lime"), GREEN, 0)


@pytest.mark.parametrize("option",
                         [["-u", "level=0.8"], ["-i", "1.png"], ["--dialect", "mine.json"]])
def test_a_record_knows_the_short_forms(work, option):
    solids(work, RED, GREEN)
    work.write("mine.json", {"extends": "glsl", "defines": {"level": 0.8}})
    code = "#ifndef level\nuniform float level;\n#endif\nuniform sampler2D u_tex0;" \
        "void main() { gl_FragColor = level + texture2D(u_tex0, vec2(0)); }"
    uniforms = {"u_tex0": "../0.png", "level": 0.2}
    work.write("jobs/a.json",
               {"layers": [{"type": "shader", "fragment": {"code": code}, "uniforms": uniforms}]})
    work.run("test", "--update")
    assert "options" in kinds(verdict(work, "--skip-unchanged", *option, status=1)["causes"])


@pytest.mark.parametrize("guard", ["", "#ifdef GL_ES\nprecision mediump float;\n#endif\n"])
@pytest.mark.parametrize(
    "names, mouse",
    [("time resolution mouse vTexCoord", 0.25), ("uTime uResolution uMouse vUv", 4),
     ("iGlobalTime iResolution iMouse fragTexCoord", 4), ("Time screenSize u_Mouse TexCoords", 4)],
)
def test_the_usual_names_are_fed_unasked(work, names, mouse, guard):
    time, size, pointer, place = names.split()
    code = f"""{guard}uniform float {time}; uniform vec2 {size}, {pointer}; varying vec2 {place};
        void main() {{
            gl_FragColor = vec4({time}, {size}.x / 255., {pointer}.x / 5., {place}.y);
        }}"""
    picture = work.render(work.write("a.frag", code), "--size", "16x2", "--time", 0.2,
                          '--set=touches=[{"time": 0, "at": [4, 1]}]')
    assert_close(picture[:, 0], [[51, 16, mouse * 51, 191], [51, 16, mouse * 51, 64]])


def test_a_varying_may_be_read_at_another_width_under_several_names(work):
    code = """#version 330
        in vec4 texcoord; flat in vec3 vColor; in float vUv; out vec4 c;
        void main() { c = vec4(texcoord.zw, vColor.g * .2, vUv - texcoord.x + .4); }"""
    assert_close(work.render(work.write("a.frag", code)), [0, 255, 51, 102], 0)


@pytest.mark.parametrize(
    "fragment, vertex",
    [("a.frag", "a.vert"), ("a.fs", "a.vs"), ("a.FSH", "a.vsh"), ("a.fp", "a.vp"),
     ("a.glslf", "a.glslv"),
     ("a.fshader", "a.vshader"), ("a.frag.glsl", "a.vert.glsl"), ("a_fs.glsl", "a_vs.glsl"),
     ("a.glsl", "a.vert"), ("a.frag", "a.vsh")],
)
def test_a_fragment_shader_that_cannot_run_alone_takes_its_vertex_shader(work, fragment, vertex):
    work.write(f"s/{fragment}", "varying float level; void main() { gl_FragColor = vec4(level); }")
    assert 'nothing writes the varying "level"' in work.refuse(f"s/{fragment}")
    work.write(f"s/{vertex}", "attribute vec2 position; varying float level;"
                              "void main() { level = .2; gl_Position = vec4(position, 0, 1); }")
    assert_close(work.render(f"s/{fragment}"), 51, 0)


def test_one_that_can_run_alone_does_and_a_vertex_shader_is_no_job(work):
    work.write("a.vert", "not GLSL")
    work.write("a.frag",
               "varying vec2 vUv; varying float unused; void main() { gl_FragColor = vec4(.2); }")
    assert_close(work.render("a.frag"), 51, 0)
    assert "this is a vertex shader" in work.refuse("a.vert")


@pytest.mark.parametrize(
    "declaration, read",
    [("sampler2D t", "texture(t, uv)"), ("sampler2D t[2]", "texture(t[0], uv)"),
     ("struct { sampler2D t; } s", "texture(s.t, uv)"),
     ("usampler2D t", "vec4(texture(t, uv)) / 255."),
     ("samplerCube t", "texture(t, vec3(1))"), ("sampler3D t", "texture(t, vec3(1))"),
     ("sampler2DArray t", "texture(t, vec3(0))"), ("vec4 t", "t"), ("vec4 t[1]", "t[0]"),
     ("struct { vec4 t; } s[1]", "s[0].t")],
)
def test_each_way_that_a_message_gives_to_feed_a_uniform_works(work, declaration, read):
    work.write("t.png", np.array([[RED]]))
    work.write("a.frag", es3(read, f"uniform {declaration};")["code"])
    message = work.run("check", "a.frag", status=None).err
    ways = re.findall(r"with ((?:-i|-u|--set) (?:'.*?'|[^\s,;]+))", message)
    assert ways
    for way in ways:
        way = re.sub(r"FILE|[+-][XYZ]", "t.png", way).replace("VALUE", "red")
        assert_close(work.render("a.frag", *shlex.split(way)), RED, 0)


@pytest.mark.parametrize(
    "code, hint, old, new",
    [
        ("uniform sampler2D u_tex0; void main() { gl_FragColor = texture(u_tex0, vec2(0)); }",
         "it is called texture2D()", "texture(", "texture2D("),
        ("#version 420 core\nuniform sampler2D t; out vec4 c;"
         "void main() { c = texture2D(t, vec2(0)); }",
         "it is called texture()", "texture2D(", "texture("),
        ("uniform sampler2D t; void main() { gl_FragColor = fwidth(texture2D(t, vec2(0))); }",
         "before all code, add", "uniform",
         "#extension GL_OES_standard_derivatives : enable\nuniform"),
        ("out vec4 c; uniform sampler2D t; void main() { c = texture(t, vec2(0)); }",
         '"#version 300 es" on the first line', "out", "#version 300 es\nout"),
        ("void mainImage(out vec4 c, vec2 p) { c = iGlobalTime + texture(iChannel0, p); }",
         "-D iGlobalTime=iTime", "void", "#define iGlobalTime iTime\nvoid"),
        ("uniform sampler2D t; void main() { gl_FragColor = texture2D(t, u_resolution); }",
         "uniform vec2 u_resolution;", "void", "uniform vec2 u_resolution; void"),
        ("uniform sampler2D t; uniform mat3 m;"
         "void main() { gl_FragColor = texture2D(t, m[0].xy); }",
         '{"builtin": "normal_matrix"}', "mat3 m;",
         "mat3 glbake_normal_matrix;\n#define m glbake_normal_matrix\n"),
    ],
)
def test_following_a_compilers_hint_is_enough(work, code, hint, old, new):
    assert hint in work.refuse(work.write("a.frag", code), "-i", "glbake:test-card")
    work.render(work.write("a.frag", code.replace(old, new)), "-i", "glbake:test-card")
