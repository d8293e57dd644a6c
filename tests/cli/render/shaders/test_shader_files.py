"""Includes, defines, errors at the user's own lines, and users' shaders on each layer type."""

import numpy as np
import pytest

from harness import assert_close

MAIN = "void main() { gl_FragColor = vec4(VALUE); }\n"


def test_includes_are_found_beside_the_includer_then_by_option_then_by_job(work):
    work.write(
        "s/a.frag",
        '#include "lib/one.glsl"\n#include <three.glsl>\n#include "four.glsl"\n'
        "#define VALUE (TWO + THREE + FOUR)\n" + MAIN,
    )
    work.write("s/lib/one.glsl", '#include "two.glsl"')
    for name, value in [
        ("s/lib/two", "TWO 0.1"),
        ("option/two", "TWO 9."),
        ("option/three", "THREE 0.2"),
        ("s/more/three", "THREE 9."),
        ("s/more/four", "FOUR 0.5"),
    ]:
        work.write(name + ".glsl", f"#define {value}")
    job = work.write(
        "s/job.json",
        {"include_dirs": ["more"], "layers": [{"type": "shader", "fragment": "a.frag"}]},
    )
    assert_close(work.render(job, "-I", "option"), 204, 0)


@pytest.mark.parametrize(
    "opening, closing", [("#pragma once", ""), ("#ifndef NAME\n#define NAME", "#endif")]
)
def test_guarded_files_may_include_each_other(work, opening, closing):
    for name, other in ("a", "b"), ("b", "a"):
        work.write(
            f"{name}.glsl",
            f'{opening}\n#include "./{other}.glsl"\n'
            f"float {name}() {{ return 0.1; }}\n{closing}".replace("NAME", name.upper()),
        )
    work.write("m.frag", '#include "a.glsl"\n#include "b.glsl"\n#define VALUE a() + b()\n' + MAIN)
    assert_close(work.render("m.frag"), 51, 0)


@pytest.mark.parametrize("condition", ["GL_NO_such_extension", "GL_OES_standard_derivatives"])
def test_pragma_once_holds_under_a_condition_that_only_the_driver_knows(work, condition):
    work.write("a.glsl", "#pragma once\nconst float VALUE = 0.2;")
    work.write(
        "m.frag", f'#ifdef {condition}\n#include "a.glsl"\n#endif\n#include "a.glsl"\n' + MAIN
    )
    assert_close(work.render("m.frag"), 51, 0)


def test_a_cycle_is_named(work):
    work.write("a.glsl", '#include "b.glsl"')
    work.write("b.glsl", '\n#include "a.glsl"')
    message = work.refuse(work.write("m.frag", '#include "a.glsl"\n' + MAIN))
    assert "b.glsl:2:10: error:" in message and "a.glsl -> b.glsl -> a.glsl" in message


@pytest.mark.parametrize(
    "harmless",
    [
        '// #include "no"',
        '/*\n#include "no"\n*/',
        '#if 0\n#include "no"\n#endif',
        '#define N (2 + 1)\n#if N * 2 == 6 && !defined(M) || 0\n#else\n#include "no"\n#endif',
        '#ifndef GL_ES\n#include "no"\n#elif __VERSION__ > 100\n#include "no"\n#endif',
        '#ifdef GL_NO_such_extension\n#include "no"\n#endif',
        '#define F(x) x\n#if F(0)\n#include "no"\n#endif',
        "#if 0\ncafé's\n#endif",
    ],
)
def test_includes_in_comments_and_dead_branches_do_no_harm(work, harmless):
    assert_close(work.render(work.write("m.frag", f"{harmless}\n#define VALUE 0.2\n{MAIN}")), 51, 0)


@pytest.mark.parametrize("condition", ["1", "defined(GL_OES_standard_derivatives)"])
def test_a_missing_include_that_is_compiled_is_an_error_at_its_line(work, condition):
    message = work.refuse(
        work.write("m.frag", f'#if {condition}\n#include "no.glsl"\n#endif\n' + MAIN)
    )
    assert "m.frag:2:" in message and 'cannot find the include "no.glsl"' in message


def test_a_broken_include_is_an_error_only_where_the_driver_compiles_it(work):
    work.write("a.glsl", "\n/* open")
    code = '#ifdef {}\n#include "a.glsl"\n#endif\n#define VALUE 0.2\n'
    work.write("off.frag", code.format("GL_NO_such_extension") + MAIN)
    assert_close(work.render("off.frag"), 51, 0)
    message = work.refuse(work.write("on.frag", code.format("GL_OES_standard_derivatives") + MAIN))
    assert message.startswith("on.frag:2:") and "never closed" in message
    message = work.refuse(work.write("sure.frag", code.format("GL_ES") + MAIN), "--dialect=glsl")
    assert message.startswith("a.glsl:2:1: error: this comment is never closed")


@pytest.mark.parametrize("name", ["no/*.glsl", "no\\\n#endif\\\n"])
def test_the_name_of_a_missing_include_never_becomes_code(work, name):
    code = f'#ifdef GL_NO_such_extension\n#include "{name}"\n#endif\n#define VALUE 0.2\n'
    assert_close(work.render(work.write("m.frag", code + MAIN)), 51, 0)


def test_defines_keep_their_spelling_and_the_option_wins(work):
    work.write(
        "m.frag",
        "#if defined(OFF) || defined(NONE) || !ON || !FLAG\n#error wrong\n#endif\n"
        "#define VALUE 1.0 / TWO, PAIR, LATE\n" + MAIN,
    )
    job = work.write(
        "job.json",
        """{"layers": [{"type": "shader", "fragment": "m.frag", "defines":
        {"TWO": 2.0, "PAIR": "vec2(0.2)", "ON": true, "OFF": false, "NONE": null, "LATE": 0}}]}""",
    )
    assert_close(work.render(job, "-D", "LATE=0.4", "-DFLAG"), [127.5, 51, 51, 102], 0.5)
    assert_close(
        work.render(job, "-DLATE=1", "-DFLAG", "--set", "layers.0.defines.TWO=5.0")[0, 0, 0], 51
    )
    assert "is not a macro name" in work.refuse(job, "-D", "2X=1")


@pytest.mark.parametrize("backend", ["egl", "osmesa"])
@pytest.mark.parametrize(
    "entry",
    [
        "void main() { gl_FragColor = f(); }",
        "void mainImage(out vec4 c, vec2 p) { c = f(); }",
        "vec4 transition(vec2 p) { return f(); }",
        "void main() { gl_FragColor = f() * CC_Time; }",
    ],
)
def test_errors_are_at_the_users_file_and_line_with_the_line_shown(work, entry, backend):
    work.write(
        "lib/f.glsl",
        "/* one\r\ntwo */\r\n#define LONG \\\r\n  1.0\r\n#line 500\r\n"
        "vec4 f() {\r\n    return   vec4(LONG) + first; // é\r\n}",
    )
    work.write(
        "m.frag", f'\ufeff\n#include "lib/f.glsl"\n\nfloat g() {{ return second; }}\n{entry}'
    )
    lines = work.refuse("m.frag", "--backend", backend, "-DA=1").splitlines()
    assert len(lines) == 6
    assert lines[0].startswith("lib/f.glsl:7:") and "first" in lines[0]
    assert lines[1] == "    7 |     return   vec4(LONG) + first; // é"
    assert lines[3].startswith("m.frag:4:20: error:") and "second" in lines[3]


@pytest.mark.parametrize(
    "code, place, words",
    [
        (
            "uniform float t;\nvoid main() { gl_FragColor = vec4(mod(t, 5)); }",
            "2:",
            "write 5.0 for 5",
        ),
        ("void main() {\nfloat x = 1;\ngl_FragColor = vec4(x); }", "2:", "write 5.0 for 5"),
        (
            "uniform float t;\nfloat g = t;\nvoid main() { gl_FragColor = vec4(g); }",
            "2:",
            "top of main()",
        ),
        ("void main() {\ngl_FragColor = vec4(u_time); }", "2:21", "uniform float u_time;"),
        ("void main() {\ngl_FragColor = vec4(1.0);\n", "2:", "by the end of the shader"),
        ("#version 300 es\nvoid main() { gl_FragColor = vec4(1); }", "2:", "out vec4 color;"),
        ("#version 300\nvoid main() {}", "1:10", '"#version 300 es"'),
        ("#version 460\nout vec4 c; void main() { c = vec4(1); }", "1:", "4.60"),
        ("float x;\n#version 100\nvoid main() { gl_FragColor = vec4(1); }", "2:", "#version"),
        ("\nvoid main() {}", "2:6", "writes no colour"),
        ("", "1:1", "defines no main()"),
        ("void main() { gl_FragColor = vec4(1); }\n/* open", "2:1", "never closed"),
        ("void main() { gl_FragColor = vec4(1); }\n\ufeffoops", "2:1", "byte order mark"),
        ("void main() {\n\u00a0gl_FragColor = vec4(1); }", "2:1", "no-break space"),
        ("#ifdef A\nvoid main() { gl_FragColor = vec4(1); }", "1:1", "no #endif"),
        (
            "\nvarying vec3 v_mine;\nvoid main() { gl_FragColor = vec4(v_mine, 1); }",
            "2:14",
            "v_mine",
        ),
        ("void mainImage(out vec3 c, vec2 p) {\nc = vec3(1); }", "1:6", "mainImage"),
    ],
)
def test_a_shader_that_cannot_run_says_why_and_draws_nothing(work, code, place, words):
    message = work.refuse(work.write("m.frag", code))
    assert message.startswith(f"m.frag:{place}") and words in message and "glbake_" not in message


def test_check_compiles_every_case_without_drawing(work):
    work.write("m.frag", MAIN)
    work.write(
        "job.json",
        {
            "layers": [{"type": "shader", "fragment": "m.frag"}],
            "cases": {
                "good": {"layers.0.defines.VALUE": 1},
                "bad": {"layers.0.defines.VALUE": "oops"},
            },
        },
    )
    assert work.run("check", "job.json", "--case", "good").out == (
        "ok   job.json@good\n"
        "     layers.0 (m.frag): the host is glsl, as nothing in it points to another host\n")
    report = work.run("check", "job.json", "--json", status=2).json
    assert [(entry["job"], entry["ok"]) for entry in report["jobs"]] == [
        ("job.json@good", True),
        ("job.json@bad", False),
    ]
    assert [(entry["file"], entry["line"]) for entry in report["diagnostics"]] == [("m.frag", 1)]
    assert sorted(path.name for path in work.folder.iterdir()) == ["job.json", "m.frag"]


TRIANGLE = {
    "buffers": [{"layout": [{"name": "a_position", "count": 2}], "data": [-9, -9, 9, -9, 0, 9]}]
}
LAYERS = {
    "mesh": TRIANGLE,
    "icosphere": {"shading": "unlit"},
    "sprite": {"image": "white.png"},
    "particles": {"point_size": 8, "count": 1},
}
STAGES = {
    "": ("attribute", "varying", "varying", "", "gl_FragColor"),
    "#version 120": ("attribute", "varying", "varying", "", "gl_FragColor"),
    "#version 300 es": ("in", "out", "in", "out vec4 c;", "c"),
    "#version 330 core": ("in", "out", "in", "out vec4 c;", "c"),
}


@pytest.mark.parametrize("version", STAGES)
@pytest.mark.parametrize("kind", LAYERS)
def test_either_stage_alone_works_on_every_layer_with_the_users_names(work, kind, version):
    attribute, out, varying, output, result = STAGES[version]
    work.write("white.png", np.full((8, 8, 4), 255))
    layer = {"type": kind, "color": "#ff8000", **LAYERS[kind]}
    fragment = {
        "code": f"{version}\n{varying} vec4 vColor; {output}\n"
        f"void main() {{ {result} = vec4(vColor.bgr, 0.5); }}"
    }
    picture = work.render({"size": [16, 16], "layers": [{**layer, "fragment": fragment}]})
    assert_close(picture[8, 8], [0, 128, 255, 127.5])

    vertex = {
        "code": f"{version}\nuniform mat4 uMatrix; {attribute} vec4 aPlace; {out} vec2 vUv;\n"
        "void main() { vUv = vec2(0.5); gl_Position = uMatrix * aPlace;\n"
        "gl_Position.x -= 0.5 * gl_Position.w; }"
    }
    picture = work.render(
        {
            "size": [16, 16],
            "layers": [
                {
                    **layer,
                    "vertex": vertex,
                    "uniforms": {"uMatrix": {"builtin": "mvp"}},
                    "attributes": {"aPlace": "position"},
                }
            ],
        }
    )
    assert_close(picture[8, 4], [255, 128, 0, 255])
    assert kind == "mesh" or picture[8, 10, 3] == 0


def test_a_vertex_shader_on_the_shader_layer(work):
    picture = work.render(
        {
            "size": [4, 4],
            "layers": [
                {
                    "type": "shader",
                    "fragment": {"code": MAIN},
                    "defines": {"VALUE": 1},
                    "vertex": {
                        "code": "attribute vec4 a_position;\n"
                        "uniform mat4 u_modelViewProjectionMatrix;\n"
                        "void main() { gl_Position = u_modelViewProjectionMatrix * a_position"
                        " * vec4(0.5, 0.5, 1, 1); }"
                    },
                }
            ],
        }
    )
    assert (picture[..., 3] == np.pad(np.full((2, 2), 255), 1)).all()


def test_glslviewer_matrices_agree_with_each_other(work):
    vertex = """attribute vec4 a_position; attribute vec3 a_normal; varying vec4 v_color;
        uniform mat4 u_projectionMatrix, u_viewMatrix, u_modelMatrix; uniform mat3 u_normalMatrix;
        uniform vec3 u_camera;
        void main() {
            gl_Position = u_projectionMatrix * u_viewMatrix * u_modelMatrix * a_position;
            v_color = vec4(normalize(u_normalMatrix * a_normal).zx, u_camera.x / 10.0, 1);
        }"""
    picture = work.render(
        {
            "size": [65, 65],
            "camera": {"position": [4, 0, 0]},
            "layers": [
                {
                    "type": "icosphere",
                    "subdivisions": 32,
                    "rotation": [10, 20, 30],
                    "vertex": {"code": vertex},
                }
            ],
        }
    )
    assert_close(picture[32, 32], [255, 0, 102, 255])


def test_an_attribute_that_nothing_feeds_is_an_error(work):
    vertex = work.write("a.vert", "\nattribute vec4 aPlace; void main() { gl_Position = aPlace; }")
    layer = {"type": "icosphere", "vertex": vertex}
    assert 'a.vert:2:16: error: nothing feeds the attribute "aPlace"' in work.refuse(
        {"layers": [layer]}
    )
    assert 'no attribute "place"; it has a_position' in work.refuse(
        {"layers": [{**layer, "attributes": {"aPlace": "place"}}]}
    )
    assert 'did you mean "aPlace"' in work.refuse(
        {"layers": [{**layer, "attributes": {"aPlaec": "position"}}]}
    )


def test_premultiplied_output_is_not_multiplied_again(work):
    layer = {"type": "shader", "fragment": {"code": MAIN}, "defines": {"VALUE": 0.4}}
    job = {"background": "black", "layers": [layer]}
    assert_close(work.render(job)[0, 0, 0], 0.16 * 255)
    assert_close(work.render(job, "--set", "layers.0.premultiplied=true")[0, 0, 0], 0.4 * 255)
