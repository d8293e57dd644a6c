"""Hosts as files: how one is chosen, a team's own, and the keys that override one."""

import numpy as np
import pytest

from harness import ROOT, assert_close
from shader_support import CORNERS, shader_job
from suite_support import kinds, to_format_1, verdict

MAIN = "void main() { gl_FragColor = vec4(0.2); }"
GUARD = "#ifdef GL_ES\nprecision mediump float;\n#endif\n"


def hosts_of(work, *arguments):
    (job,) = work.run("check", "--json", *arguments).json["jobs"]
    return [(each["dialect"], each["reason"]) for each in job["shaders"]]


@pytest.mark.parametrize(
    "code, host, reason",
    [
        (MAIN, "glsl", "nothing in it points to another host"),
        ("// #ifdef GL_ES, u_time\nfloat u_time;" + MAIN, "glsl",
         "nothing in it points to another host"),
        (GUARD + MAIN, "glslviewer", 'it has the line "#ifdef GL_ES"'),
        ("uniform vec2 a, u_mouse;" + MAIN, "glslviewer", "it declares the uniform u_mouse"),
        (GUARD + "uniform vec4 CC_Time;" + MAIN, "cocos", "it uses CC_Time"),
        (GUARD + "void mainImage(out vec4 c, vec2 p) {}", "shadertoy",
         "it defines void mainImage()"),
        ("void mainImage(out vec4 c, vec2 p) {}" + MAIN, "glsl",
         "nothing in it points to another host"),
        (GUARD + "vec4 transition(vec2 p) { return vec4(0); }", "transition",
         "it defines transition()"),
    ],
)
def test_check_says_which_host_and_why(work, code, host, reason):
    assert hosts_of(work, work.write("a.frag", code)) == [(host, reason)]


def test_the_option_wins_over_the_key_and_the_key_over_the_code(work):
    work.write("job.json", shader_job(work, GUARD + MAIN, {"dialect": "GLSL"}))
    assert hosts_of(work, "job.json") == [("glsl", '"dialect" names it')]
    assert hosts_of(work, "job.json", "--dialect", "cocos") == [("cocos", "--dialect names it")]
    assert 'did you mean "cocos"?' in work.refuse("job.json", "--dialect", "cocoa")


@pytest.mark.parametrize(
    "code",
    [
        "uniform float u_time; void mainImage(out vec4 c, vec2 p) { c = vec4(u_time); }",
        "uniform float iTime; vec4 transition(vec2 p) { return vec4(iTime); }",
        "uniform float time; void main() { gl_FragColor = time * CC_Time; }",
    ],
)
def test_one_hosts_names_mean_nothing_in_another(work, code):
    assert "is not set, so it is 0" in work.run("check", work.write("a.frag", code)).err
    assert_close(work.render("a.frag", "--time", 1)[..., :3], 0, 0)


def test_a_transitions_comment_wins_over_what_a_name_means_elsewhere(work):
    code = """uniform float u_delta; // = 0.8
        uniform vec2 fromResolution; // = vec2(0.2)
        vec4 transition(vec2 uv) { return vec4(u_delta, fromResolution, getFromColor(uv).a); }"""
    assert_close(work.render(work.write("a.glsl", code), "-i", work.write("t.png", CORNERS)),
                 [204, 51, 51, 255], 0)


@pytest.mark.parametrize(
    "start, keys, is_exact",
    [
        ("precision highp float;", {}, True),
        ("", {}, True),
        ("precision highp float;", {"mediump": 16}, False),
        ("precision mediump float;", {}, False),
        ("precision mediump float;", {"mediump": 32}, True),
        (GUARD, {}, True),
        (GUARD, {"mediump": 16}, False),
        (GUARD, {"glsl_version": 100}, True),
        (GUARD, {"dialect": "glsl"}, False),
    ],
)
def test_the_width_of_mediump_and_of_the_pixels_place(work, start, keys, is_exact):
    code = start + "void main() { gl_FragColor = vec4(fract(gl_FragCoord.x * 0.25)); }"
    level = work.render(shader_job(work, code, keys, size=[3002, 1]))[0, 3001, 0]
    probe = work.run("check", "--portability", "--json", "job.json", status=None).json
    has_16_bits = not probe["not_made"]
    assert (level == 96) == (is_exact or not has_16_bits)


def test_keys_that_can_do_nothing_say_so(work):
    work.write("job.json", shader_job(work, "#version 120\n" + MAIN, {"mediump": 16}))
    assert "layers.0.mediump: has no effect" in work.run("check", "job.json").err
    work.write("job.json", {"layers": [{"type": "icosphere", "glsl_version": 120}]})
    assert "layers.0.glsl_version: has no effect" in work.run("check", "job.json").err


ENGINE = {
    "known_by": [{"function": "shade"}],
    "glsl_version": "300 es",
    "defines": {"LEVEL": 0.2},
    "prelude": "engine.glsl",
    "epilogue": {"code": "void main() { Result = shade(); }"},
    "entry": "shade",
    "uniforms": {"Clock": {"builtin": "job_time", "scale": 0.1}, "Tint": "red",
                 "Size": {"builtin": "size", "of": "Picture"}},
    "varyings": {"Place": "v_texcoord"},
    "pictures": ["Picture"],
    "origin": "top_left",
    "filter": "nearest",
    "wrap": "mirror",
}
PRELUDE = """uniform float Clock; uniform vec3 Tint; uniform vec2 Size; uniform sampler2D Picture;
    in vec2 Place; out vec4 Result; float twice(float x) { return 2.0 * x; }"""


def in_engine(work, expression, *arguments, host=ENGINE, **keys):
    work.write("hosts/engine.glsl", PRELUDE)
    work.write("hosts/engine.json", host)
    code = f"vec4 shade() {{ return {expression}; }}"
    job = shader_job(work, code, {"dialect": "hosts/engine.json", **keys}, size=[2, 2])
    return work.render(job, *arguments)


@pytest.mark.parametrize("version", ["100", "120", "300 es", "330"])
def test_a_teams_own_host(work, version):
    picture = in_engine(work, "vec4(twice(LEVEL), Clock, Tint.r, Place.y)", "--time", 2,
                        glsl_version=version)
    assert_close(picture[:, 0], [[102, 51, 255, 64], [102, 51, 255, 191]], 0)


def test_its_picture_orientation_and_sampling(work):
    picture = in_engine(work, "texture(Picture, Place + vec2(1.1, 0)) * Size.x / 2.",
                        "-i", work.write("t.png", CORNERS))
    assert_close(picture, CORNERS[:, ::-1], 0)


def test_the_job_wins_over_the_host(work):
    picture = in_engine(work, "vec4(Tint, LEVEL)", uniforms={"Tint[2]": 0.4},
                        defines={"LEVEL": 0.6})
    assert_close(picture, [255, 0, 102, 153], 0)


def test_its_alpha_and_its_vertex_shader(work):
    host = {"premultiplied": True, "attributes": {"Corner": "a_position"}, "vertex_entry": "place",
            "vertex_prelude": {"code": "in vec4 Corner;"},
            "vertex_epilogue": {"code": "void main() { gl_Position = place(Corner); }"}}
    vertex = {"code": "vec4 place(vec4 at) { return at + vec4(1, 0, 0, 0); }"}
    keys = {"dialect": work.write("h.json", host), "vertex": vertex}
    picture = work.render(shader_job(work, MAIN, keys, background="black"))
    assert_close(picture[..., 0], np.repeat([0, 51], 8), 0)


def test_one_host_extends_another(work):
    work.write("base/engine.json", ENGINE)
    work.write("base/engine.glsl", PRELUDE)
    host = {"extends": "../base/engine.json", "defines": {"MORE": 0.1},
            "uniforms": {"Tint[0]": 0, "Tint[2]": 1, "Clock": None},
            "prelude": {"code": "float level() { return twice(LEVEL + MORE); }"}}
    assert_close(in_engine(work, "vec4(Tint.rb, level(), Clock)", "--time", 2, host=host),
                 [0, 255, 153, 0], 0)


def test_a_host_extends_a_built_in_one(work):
    work.write("mine.json", {"extends": "shadertoy", "uniforms": {"iTime": 0.4}})
    code = "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, iResolution.z, 0, 0); }"
    assert_close(work.render(work.write("a.frag", code), "--dialect", "mine.json"),
                 [102, 255, 0, 255], 0)


def test_a_list_of_hosts_is_chosen_from_by_their_clues(work):
    in_engine(work, "vec4(1)")
    layers = [{"type": "shader", "fragment": fragment, "dialect": ["hosts/engine.json", "auto"]}
              for fragment in ("a.frag", {"code": GUARD + MAIN}, {"code": MAIN})]
    assert [host for host, _ in hosts_of(work, work.write("job.json", {"layers": layers}))] == [
        "hosts/engine.json", "glslviewer", "glsl"]


@pytest.mark.parametrize(
    "host, words",
    [
        ({"prelud": "a"},
         'h.json:2:2: error: prelud: unknown key "prelud"; did you mean "prelude"?'),
        ({"extends": "h.json"}, "extend each other in a cycle"),
        ({"extends": "shadertoi"}, 'did you mean "shadertoy"?'),
        ({"prelude": "gone.glsl"}, 'cannot read "gone.glsl"'),
        ({"prelude": "broken.glsl"}, "broken.glsl:2:11: error:"),
        ({"version": 2}, "upgrade glbake"),
        ({"glsl_version": [120, 125]}, "glsl_version.1: there is no such GLSL version"),
        ({"mediump": 24}, "expected 16 or 32"),
        ({"varyings": {"a": "v_colr"}}, 'did you mean "v_color"?'),
        ({"uniforms": {"unused": {"noise": "pink"}}}, "uniforms.unused.noise"),
        ({"known_by": [{"weight": 1}]}, 'give "function"'),
        ({"passes": [{"macro": "A_#", "uniform": "a"}]}, "# is for a buffer"),
        ({"entry": "shade"}, "defines no shade()"),
        ({"layers": []}, "not the description of a host"),
        ([], "not the description of a host"),
        (" " * (1 << 20) + "{}", "1 MiB"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_faulty_host_is_named_at_its_place(work, host, words):
    work.write("broken.glsl", "\nfloat x = oops;")
    assert words in work.refuse(shader_job(work, MAIN, {"dialect": work.write("h.json", host)}))


def test_a_default_that_does_not_fit_says_why(work):
    work.write("h.json", {"uniforms": {"t": {"builtin": "tiem"}}})
    work.write("a.frag", "uniform float t; void main() { gl_FragColor = vec4(t); }")
    assert 'did you mean "time"?' in work.run("check", "a.frag", "--dialect", "h.json").err


SAMPLES = {
    "glsl": "uniform float time; void main() { gl_FragColor = vec4(time); }",
    "webgl": "uniform float time; float t = time; void main() { gl_FragColor = vec4(t); }",
    "glslviewer": "uniform float u_time; "
                  "void main() { gl_FragColor = vec4(u_time * GLSLVIEWER / 352); }",
    "shadertoy": "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }",
    "cocos": "void main() { gl_FragColor = CC_Time.yyyy; }",
    "transition": "vec4 transition(vec2 p) { return vec4(ratio / 5.0); }",
    "android": "uniform mat4 uTexMatrix; "
               "void main() { gl_FragColor = vec4(uTexMatrix[1].y / 5.); }",
    "isf": '/*{"INPUTS": []}*/ void main() { gl_FragColor = vec4(TIME); }',
    "libretro": """#if defined(VERTEX)
        attribute vec4 VertexCoord; uniform mat4 MVPMatrix;
        void main() { gl_Position = MVPMatrix * VertexCoord; }
        #else
        uniform int FrameCount; void main() { gl_FragColor = vec4(FrameCount) / 30.; }
        #endif""",
    "love": "vec4 effect(vec4 c, Image i, vec2 a, vec2 p) { return c / 5.; }",
    "pixi": "uniform vec4 uInputSize; "
            "void main() { finalColor = vec4(uInputSize.xxx / 1280., 1); }",
    "raylib": "uniform vec4 colDiffuse; void main() { gl_FragColor = colDiffuse / 5.; }",
    "three": "#include <common>\nvoid main() { gl_FragColor = vec4(pow2(sqrt(.2))); }",
}


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("shaders/hosts/*.json")))
def test_init_writes_a_host_that_works_as_the_built_in_one(work, name):
    written = work.run("init", "--host", name).out.split()
    assert written[0] == f"hosts/{name}.json" and all((work / path).exists() for path in written)
    work.write("a.frag", SAMPLES[name])
    assert_close(work.render("a.frag", "--dialect", written[0], "--time", 0.2)[..., :3], 51, 0)


def test_a_hosts_files_are_inputs_of_the_goldens(work):
    in_engine(work, "vec4(twice(LEVEL))")
    work.write("jobs/a.json", {"extends": "../job.json"})
    work.run("test", "--update")
    work.write("hosts/engine.glsl", PRELUDE.replace("2.0", "3.0"))
    (cause,) = verdict(work, "--skip-unchanged", status=1)["causes"]
    assert cause["files"] == ["hosts/engine.glsl"]


def as_release_0_1_0(work, code, **old_keys):
    """Leaves the golden and the record that the first release made of jobs/a.json."""
    work.write("jobs/a.frag", code)
    layer = {"type": "shader", "fragment": "a.frag"}
    work.write("jobs/a.json", {"size": [8, 8], "layers": [layer]})
    work.run("test", "--update", *(f"--set=layers.0.{key}={old_keys[key]}" for key in old_keys))
    to_format_1(work, "a")


def test_a_golden_that_the_new_host_moves_says_so_and_the_keys_restore_it(work):
    code = GUARD + "#ifdef GLSLVIEWER\n#define V 0.8\n#else\n#define V 0.2\n#endif\n" \
        "void main() { gl_FragColor = vec4(V); }"
    as_release_0_1_0(work, code, dialect="glsl", mediump=16)
    for has_record in True, False:
        job = verdict(work, "--allow-drift", "--skip-unchanged", status=1)
        assert kinds(job["causes"])[:2] == ["corrected", "version"][:1 + has_record]
        assert ('"dialect": "glsl" in layers.0 and "mediump": 16 in layers.0 restores the old one'
                in job["causes"][0]["message"])
        (work / "golden/a.record").unlink(missing_ok=True)
    work.run("test", "--set=layers.0.dialect=glsl", "--set=layers.0.mediump=16")


def test_one_key_is_named_where_it_is_enough_and_an_edit_is_no_correction(work):
    code = GUARD + "void main() { gl_FragColor = vec4(__VERSION__ == 100); }"
    as_release_0_1_0(work, code, mediump=16)
    message = verdict(work, status=1)["causes"][0]["message"]
    assert 'new picture; "mediump": 16 in layers.0 restores' in message
    work.write("jobs/a.frag", GUARD + MAIN)
    assert "corrected" not in kinds(verdict(work, status=1)["causes"])


def test_a_golden_of_an_engines_shader_names_the_key_that_restores_it(work):
    code = """varying vec2 v_texcoord; uniform vec4 colDiffuse;
        void main() { gl_FragColor = vec4(v_texcoord, 0, 1) + 0. * colDiffuse; }"""
    as_release_0_1_0(work, code, dialect="glsl")
    cause = verdict(work, status=1)["causes"][0]
    assert cause["kind"] == "corrected" and "raylib" in cause["message"]
    assert '"dialect": "glsl" in layers.0' in cause["message"]
