"""What the driver accepts, glbake accepts, with the same picture; what it refuses stays refused."""

import moderngl
import numpy as np
import pytest

from harness import assert_close
from shader_support import BACKENDS, shader_job

MAIN = "\nout vec4 c; void main() { c = vec4(V, 0.2, 0, 1); }"

# Each makes V 0.4.
ACCEPTED = {
    "empty macro in an output": "#define P\nout P vec4 c; void main() { c = vec4(.4, .2, 0, 1); }",
    "declaration from a macro": "#define D(q, n) q vec4 n;\nD(out, c)\n"
                                "void main() { c = vec4(.4, .2, 0, 1); }",
    "main from a macro": "#define M(x) void ma ## in() { x; }\nout vec4 c; M(c = vec4(.4,.2,0,1))",
    "redefined type": "#define T float\nT one() { T x = .2; return x; }\n#undef T\n#define T vec2\n"
                      "T two() { T y; y.x = one(); return y; }\n#define V two().x * 2." + MAIN,
    "self reference": "const float V = .2;\n#define V (V * 2.)" + MAIN,
    "mutual reference": "const float A = .1, B = .2;\n#define A B + A\n#define B A + B\n"
                        "#define V A" + MAIN,
    "call across lines": "#define ADD(a, b) a + b\n"
                         "const float V = ADD\n(max(.1, 0.),\n.3\n);" + MAIN,
    "name with no call": "#define V(x) x\nconst float V = V(.4);" + MAIN,
    "call made of two macros": "#define F(x) x * 2.\n#define G F\n#define V G(.2)" + MAIN,
    "nested calls": "#define F(x) (x + .1)\n#define V F(F(F(.1)))" + MAIN,
    "empty arguments": "#define F(a, b) a .4 b\n#define G() F(,)\n#define V G()" + MAIN,
    "pasting": "#define J(a, b) a ## b\n#define K(a, b) J(a, b)\n#define N 2\n"
               "const float x2 = .3, xQ = .1;\n#define V K(x, N) + J(x, Q) + J(,0.)" + MAIN,
    "minus minus": "#define N -.4\n#define V -N" + MAIN,
    "continued token": "const flo\\\nat V = 0.\\\n4;" + MAIN,
    "conditions": "#define F(x) (x * 2)\n#define N 3\n"
                  "#if F(N) == 6 && -7 / 2 == -3 && !defined N2\n"
                  "#define V .4\n#elif 1 / 0\n#else\n#error no\n#endif" + MAIN,
    "the driver's macros": "#if defined(GL_ARB_texture_rectangle) && !defined(GL_NO_such) "
                           "&& __VERSION__ == 330\n#define V .4\n#endif" + MAIN,
    "an output that the driver's macro declares":
        "#ifdef GL_ARB_texture_rectangle\nout vec4 c;\n#else\nin vec4 c;\n#endif\n"
        "void main() { c = vec4(.4, .2, 0, 1); }",
    "hidden built-ins": "const float max = .4, min = 0., mod = 1., step = 2.;\n"
                        "#define V smoothstep(min, mod, 2.) * max" + MAIN,
    "macros named like anything": "#define V .4\nout vec4 c; "
                                  "void main() { c = vec4(V, .2, 0, 1); }\n"
                                  "#define vec4 1\n#define main 2\n#define c 3\n#define void",
    "own smoothstep": "float smoothstep(float x) { return x; }\n#define V smoothstep(.4)" + MAIN,
    "constant smoothstep": "const float V = .8 * smoothstep(0., 1., .5);" + MAIN,
    "a member called main": "struct S { float main; }; const S s = S(.4);\n#define V s.main" + MAIN,
    "a local named like its type": "struct r { float a[2]; };\n"
                                   "r f(r r) { r.a[0] = .4; if (r.a[0] > 0.) return r; }\n"
                                   "float g() { r r; return f(r).a[0]; }\n#define V g()" + MAIN,
    "a struct in a function": "struct S { vec2 a; };\nvoid f() { struct S { float b; }; S s; }\n"
                              "float g() { S s; s.a.x = .4; return s.a.x; }\n#define V g()" + MAIN,
    "an unused output": "layout(location = 1) out vec4 unused;\nlayout(location = 0) out vec4 c;\n"
                        "void main() { c = vec4(.4, .2, 0, 1); }",
    "the number of a line": "#define HERE __LINE__\n#if __LINE__ == 3\n"
                            "const float V = float(HERE) / 10.;\n#endif" + MAIN,
    "a macro that is not used": "#define NAME caf\u00e9\n#define V .4" + MAIN,
    "locations from macros": "#define A (0 + 1)\n#extension GL_ARB_enhanced_layouts : require\n"
                             "const int B = 0;"
                             "layout(location = A) out vec4 a; layout(location = B) out vec4 c;"
                             "void main() { a = vec4(1); c = vec4(.4, .2, 0, 1); }",
    "a global set by an initialiser": "struct S { float k; } s;\nfloat set() { return s.k = .4; }\n"
                                      "float b = set();\n#define V s.k" + MAIN,
    "a variable named like its type": "struct S { float x; };\n"
                                      "float f() { S a, S, b = a; return .4; }\n"
                                      "#define V f()" + MAIN,
    "smoothstep in a size": "float f() { float a[int(smoothstep(0., 1., 2.))]; return .4; }\n"
                            "#define V f()" + MAIN,
    "a loop that hides an input": "in float x; float f() { for (float x = .4;;)"
                                  "if (x < 0.) break; else return x; }\n#define V f()" + MAIN,
    "an unused input": "in vec3 unused; in float x; float f(float x) { return x; }\n"
                       "vec3 never() { return unused; }\n#define V f(.4)" + MAIN,
}

REFUSED = {
    "redefinition": "#define V .4\n#define V .5" + MAIN,
    "too few arguments": "#define F(a, b) a\nconst float V = F(.4);" + MAIN,
    "unclosed call": "#define F(a) a\nconst float V = F(.4;" + MAIN,
    "repeated parameter": "\n#define F(a, a) a\n#define V .4" + MAIN,
    "error": "#define V .4\n#error stop" + MAIN,
    "unknown directive": "#define V .4\n#defne W" + MAIN,
    "broken condition": "#define V .4\n#if 1 +\n#endif" + MAIN,
    "float in a condition": "#define V .4\n#if 0.5\n#endif" + MAIN,
    "else after else": "#if 1\n#define V .4\n#else\n#else\n#endif" + MAIN,
}


@pytest.fixture(scope="module")
def draw_unchanged():
    """Gives the driver the shader as it is."""
    context = moderngl.create_standalone_context(backend="egl")
    vertex = "#version 330\nin vec4 corner; void main() { gl_Position = corner; }"

    def draw(code):
        program = context.program(vertex_shader=vertex, fragment_shader=code)
        corners = context.buffer(np.float32([-1, -1, 3, -1, -1, 3]).tobytes())
        target = context.simple_framebuffer((1, 1))
        target.use()
        context.vertex_array(program, [(corners, "2f", "corner")]).render()
        return list(target.read(components=4))

    yield draw
    context.release()


@pytest.mark.parametrize("name", ACCEPTED)
def test_what_the_driver_accepts(work, draw_unchanged, name):
    code = "#version 330\n" + ACCEPTED[name]
    assert draw_unchanged(code) == [102, 51, 0, 255]
    warnings = work.run("check", work.write("a.frag", code)).err
    if name.startswith("locations"):
        assert 'the output "a" is not drawn' in warnings
    else:
        assert not warnings
    assert_close(work.render("a.frag", "--size", "2x2"), [102, 51, 0, 255], 0)


@pytest.mark.parametrize("name", REFUSED)
def test_what_the_driver_refuses(work, draw_unchanged, name):
    code = "#version 330\n" + REFUSED[name]
    with pytest.raises(moderngl.Error):
        draw_unchanged(code)
    line = 5 if name == "else after else" else 3
    assert work.refuse(work.write("a.frag", code)).startswith(f"a.frag:{line}:")


def test_plain_es_still_refuses_an_undefined_macro_in_a_condition(work):
    code = "\n#if QUALITY > 1\n#endif\nvoid main() { gl_FragColor = vec4(1); }"
    assert work.refuse(work.write("a.frag", code)).startswith("a.frag:2:")


def test_a_shader_may_define_a_hosts_macro_again_but_not_the_jobs(work):
    work.write("a.frag",
               "uniform float u_time;\n#define PLATFORM_LINUX 0.2\n#define texture2DLodEXT x\n"
               "void main() { gl_FragColor = vec4(PLATFORM_LINUX); }")
    assert_close(work.render("a.frag"), 51, 0)
    assert work.refuse("a.frag", "-DPLATFORM_LINUX=0.4").startswith("a.frag:2:")


def test_an_error_in_a_macros_argument_is_at_the_argument(work):
    code = "#define F(a, b) vec4(a, b)\nvoid main() { gl_FragColor = F(vec3(1),\n   oops); }"
    assert work.refuse(work.write("a.frag", code)).startswith("a.frag:3:4:")


@BACKENDS
def test_an_unused_output_beside_the_old_one(work, backend):
    code = "#version 130\nout vec4 unused; invariant unused;" \
        "void main() { gl_FragColor = vec4(1, .4, 0, 1); }"
    assert_close(work.render(shader_job(work, code), "--backend", backend), [255, 102, 0, 255], 0)


@pytest.mark.parametrize(
    "start, keys, version",
    [
        ('#include "head.glsl"', {}, 330),
        ('// first\n#define EARLY\n#include "outer.glsl"', {}, 330),
        ("", {"common": "head.glsl"}, 330),
        ("#version 150", {"common": "head.glsl"}, 150),
        ('#version 150\n#include "head.glsl"', {}, 150),
        ('#include "head.glsl"', {"glsl_version": 140}, 140),
        ("out vec4 c;", {"glsl_version": "310 es"}, 310),
        ("out vec4 c;", {"glsl_version": 300}, 300),
    ],
)
def test_where_the_version_comes_from(work, start, keys, version):
    work.write("head.glsl", "#version 330\nout vec4 c;")
    work.write("outer.glsl", '#include "head.glsl"')
    code = start + "\nvoid main() { c = vec4(float(__VERSION__) / 510.); }"
    assert_close(work.render(shader_job(work, code, keys)), version / 2, 0)


def test_a_particle_shader_may_hide_what_its_squares_are_made_with(work):
    vertex = """#define center 1
        const float floor = 0.0, clamp = 1.0, pixel = 2.0;
        void main() { gl_Position = vec4(floor, floor, floor, clamp); }"""
    layer = {"type": "particles", "count": 1, "point_size": 2, "vertex": {"code": vertex}}
    picture = work.render({"size": [4, 4], "layers": [layer]})
    assert ((picture[..., 3] > 0) == np.pad(np.ones((2, 2)), 1)).all()
