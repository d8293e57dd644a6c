"""Careless shaders give one picture: unset variables, unwritten varyings, equal edges."""

import numpy as np
import pytest

from harness import assert_close
from shader_support import shader_job

VERSIONS = ["100", "110", "120", "300 es", "330"]

# Each leaves `s` at the sum of numbers that were never set.
UNSET = {
    "local": ("", "vec3 a; mat2 m; int i; bool b; s = a.y + m[1][1] + float(i) + float(b);"),
    "global": ("float g, h[3];", "s = g + h[2];"),
    "array": ("", "const int n = 4; float a[n + 1], b = a[4]; s = b;"),
    # The shortest that is zeroed by a loop. The driver takes long to compile longer ones.
    "long array": ("", "float a[1025]; s = a[1024] + a[int(x)];"),
    "struct": ("struct A { vec2 v[2]; }; struct B { float f; A a[2]; } g;",
               "B b; s = b.a[1].v[1].y + g.a[1].v[0].x;"),
    "struct of no name": ("", "struct { float f[2]; } a, b; s = b.f[1];"),
    "declared by a macro": ("#define NEW(T, n) T n[2];\nNEW(vec2, g)",
                            "NEW(float, a) s = a[1] + g[1].x;"),
    "loop": ("", "for (float i; i < 2.0; i++) s = i - 1.0;"),
    "loop over an array": ("", "if (x > 0.0) for (float a[2], i = 0.0; i < 1.0; i++) s = a[1];"
                               " else s = 9.0;"),
    "each round": ("", "for (int i = 0; i < 2; i++) { float a[1]; s = a[0]; a[0] = 9.0; }"),
    "out parameter": ("struct A { float f[2]; };\nvoid f(int i, out A a, out float b) {}",
                      "A a; a.f[1] = s = 9.0; f(1, a, s); s += a.f[1];"),
    "no return": ("vec2 f(float x) { if (x < 0.0) return vec2(9); }", "s = f(x).y;"),
    "output": ("", "s = c.g;"),
}


def shader(version, head, body):
    output = "out vec4 c;" if version in ("300 es", "330") else "#define c gl_FragColor"
    return (f"#version {version}\n{output}\n{head}\n"
            "void main() { float x = gl_FragCoord.x, s = 0.0;"
            f"\n{body}\nc = vec4(0.2 + s * 0.1, 0.4, 0, 1); }}")


def findings(work, *jobs):
    report = work.run("check", "--portability", "--json", "--size", "4x4", *jobs, status=None).json
    return [(each["job"], each["kind"]) for each in report["findings"] if each["kind"] != "browser"]


@pytest.mark.parametrize("version", VERSIONS)
def test_every_variable_starts_at_zero(work, version):
    """A driver may give zero by chance. The finding shows that it is glbake that sets each one."""
    names = [work.write(f"{name}.frag", shader(version, *parts)) for name, parts in UNSET.items()]
    for name in names:
        assert_close(work.render(name, "--size", "4x4"), [51, 102, 0, 255], 0)
    assert findings(work, *names) == [(name, "unset") for name in names]


def test_later_forms_start_at_zero(work):
    body = """float[2] a[3], b; switch (int(x)) { default: vec2 v[2]; s = v[1].x; }
              dvec2 d; s += a[2][1] + b[1] + float(d.y) + f(x)[1];"""
    head = "float[2] f(float x) { if (x < 0.) return float[2](9., 9.); }"
    work.write("a.frag", shader("330", head, body).replace("330", "430"))
    assert_close(work.render("a.frag", "--size", "4x4"), [51, 102, 0, 255], 0)
    assert findings(work, "a.frag") == [("a.frag", "unset")]


@pytest.mark.parametrize(
    "head, body",
    [("struct S { float k; } g, h = g; float a[2]; float b = a[1] + h.k;", "s = b;"),
     ("float g[];", "float a[]; a[2] = g[3] = 9.0; s = a[0] + g[1];")],
)
def test_desktop_glsls_own_forms_start_at_zero(work, head, body):
    assert_close(work.render(work.write("a.frag", shader("120", head, body))), [51, 102, 0, 255], 0)
    assert findings(work, "a.frag") == [("a.frag", "unset")]


def test_a_block_with_no_name_starts_at_zero_and_brings_its_vertex_shader(work):
    work.write("a.vert", "#version 330\nin vec4 a_position; out B { float f; };"
                         "void main() { f += .2; gl_Position = a_position; }")
    work.write("a.frag",
               "#version 330\nin B { float f; }; out vec4 c; void main() { c = vec4(f); }")
    assert_close(work.render("a.frag"), 51, 0)
    assert findings(work, "a.frag") == [("a.frag", "unset")]


@pytest.mark.parametrize("host", ["glslviewer", "webgl"])
def test_smoothstep_is_a_step_in_a_global_too(work, host):
    code = "uniform float u_time; float k = smoothstep(u_time, u_time, 1.);" \
        "void main() { gl_FragColor = vec4(k); }"
    assert_close(work.render(work.write("a.frag", code), "--dialect", host), 255, 0)


def test_a_vertex_shader_starts_at_zero_too(work):
    vertex = """attribute vec4 a_position; varying vec2 level;
        void main() { float a[2]; level.x += a[1] + 0.2; gl_Position += a_position; }"""
    code = "varying vec2 level; void main() { gl_FragColor = vec4(level, 0, 1); }"
    picture = work.render(shader_job(work, code, {"vertex": {"code": vertex}}))
    assert_close(picture, [51, 0, 0, 255], 0)
    assert findings(work, "job.json") == [("job.json", "unset")]


def test_variables_that_are_set_before_use_give_no_finding(work):
    work.write("a.frag", shader("300 es", "void f(out float r) { r = 1.; }",
                                "float a[2], b; a[0] = x; f(b); s = a[0] * b;"))
    assert findings(work, "a.frag") == []


def test_zeroing_does_not_use_up_the_drivers_loops(work):
    head = "const int N = 256; float f(int i) { float a[N]; a[i % N] = 1.; return a[i % N]; }"
    body = "for (int i = 0; i < 1000; i++) s += f(i + int(x)) / 500.;"
    assert_close(work.render(work.write("a.frag", shader("300 es", head, body)), "--size", "4x4"),
                 [102, 102, 0, 255], 0)


@pytest.mark.parametrize("precision", ["highp", "mediump"])
@pytest.mark.parametrize(
    "call",
    ["smoothstep(200.5, 200.5, x)", "smoothstep(200.5, 200.5, vec2(x)).y", "soft(200.5, 0.0, x)",
     "smoothstep(vec3(200.5), vec3(200.5), vec3(x)).z", "smoothstep(edge, edge, x)"],
)
def test_smoothstep_with_equal_edges_is_a_step(work, call, precision):
    code = f"""precision {precision} float; uniform float edge;
        float soft(float at, float width, float x) {{
            return smoothstep(at - width, at + width, x);
        }}
        void main() {{ float x = gl_FragCoord.x; gl_FragColor = vec4({call}); }}"""
    picture = work.render(shader_job(work, code, {"uniforms": {"edge": 200.5}}, size=[400, 400]))
    assert_close(picture, (np.arange(400) > 200)[:, None] * 255, 0)


@pytest.mark.parametrize(
    "precision, quotient",
    [("mediump", "x / 0.0"), ("mediump", "x / NONE"), ("highp", "x / 0.0"), ("highp", "x / NONE"),
     ("highp", "x / unset"), ("highp", "share(x, 0.0)"), ("highp", "(vec2(x) / vec2(1, 0)).y"),
     ("highp", "x / (0.5 - 0.5)"), ("highp", "x /= float(0)")],
)
@pytest.mark.parametrize("version", ["100", "330"])
def test_a_division_by_a_constant_zero_is_infinite(work, version, precision, quotient):
    code = f"""#version {version}
        precision {precision} float; const float NONE = 0.0;
        float share(float a, float b) {{ return a / b; }}
        void main() {{ float x = gl_FragCoord.x - 200.0, unset;
                      gl_FragColor = vec4({quotient}); }}"""
    wanted = (np.arange(400) >= 200)[:, None] * 255
    assert_close(work.render(shader_job(work, code, size=[400, 400])), wanted, 0)


@pytest.mark.parametrize(
    "body",
    ["q = x / k;", "float k = 0.0; q = x / k;", "float a = x, k; q = a / k;", "q = share(x, 0.0);",
     "vec2 k = vec2(1, 0); q = x / k.y;"],
)
def test_a_zero_with_the_name_of_a_uniform_divides_alike(work, body):
    code = f"""precision highp float; uniform float k;
        {"float share(float a, float k) { return a / k; }" if "share" in body else ""}
        void main() {{ float x = gl_FragCoord.x - 200.0 + k, q; {body} gl_FragColor = vec4(q); }}"""
    picture = work.render(shader_job(work, code, {"uniforms": {"k": 0}}, size=[400, 400]))
    assert_close(picture, (np.arange(400) >= 200)[:, None] * 255, 0)


def test_every_kind_of_division_keeps_its_value(work):
    head = "const int N = 4, M = 2; uniform sampler2D glbake_empty; struct S { vec2 v[2]; };"
    body = """const int K = N / M; float a[N / K]; uint u = 6u; int i = 1;
        S t; t.v[1] = vec2(x / x, 4);
        switch (K) { case N / M: s += float(12u / u) + float(ivec2(9) / ++i); }
        s += (mat2x3(8.) / mat2x3(2., 1., 1., 1., 1., 1.))[0][0] / t.v[1].y * 2.;
        s /= x > 0. ? 2. : 1.; s /= 1. + float(i) / 2.;
        s += textureOffset(glbake_empty, vec2(0), ivec2(N / K) / K).r;"""
    assert_close(work.render(work.write("a.frag", shader("300 es", head, body))),
                 [102, 102, 0, 255], 0)


def test_smoothstep_keeps_its_curve_where_only_some_edges_are_equal(work):
    code = """void main() {
        gl_FragColor = vec4(smoothstep(vec2(8, 0), vec2(8, 16), gl_FragCoord.xx), 0, 1); }"""
    row = work.render(shader_job(work, code))[0]
    t = (np.arange(16) + 0.5) / 16
    assert_close(row[:, :2], np.transpose([t > 0.5, t * t * (3 - 2 * t)]) * 255, 0.51)


@pytest.mark.parametrize(
    "version, read, vertex",
    [
        ("330", "in float level;", None),
        ("330", "in float level;", ""),
        ("330", "in float level;", "out float level;"),
        ("300 es", "in float level;", "out float level; void never() { level = 1.; }"),
        ("410", "layout(location = 1) in float level;", "layout(location = 1) out float other;"),
        ("330", "in B { float f; } level;\n#define level level.f", "out B { float f; } b;"),
    ],
)
def test_a_varying_that_nothing_writes_is_an_error_by_name(work, version, read, vertex):
    code = f"#version {version}\n{read}\nout vec4 c; void main() {{ c = vec4(level); }}"
    main = "in vec4 a_position; void main() { gl_Position = a_position; }"
    keys = {} if vertex is None else {"vertex": {"code": f"#version {version}\n{vertex} {main}"}}
    message = work.refuse(shader_job(work, code, keys))
    assert message.startswith("a.frag:2:") and 'nothing writes the varying "level"' in message


@pytest.mark.parametrize(
    "read, written, statement",
    [
        ("layout(location = 1) in float level;", "layout(location = 1) out float f;", "f = .2"),
        ("in B { float f; } b;\n#define level b.f", "out B { float f; } other;", "other.f = .2"),
        ("in B { float f; } b;\n#define level b.f", "out B { float f; };", "f = .2"),
    ],
)
def test_varyings_may_meet_by_location_or_by_block(work, read, written, statement):
    code = f"#version 410\n{read}\nout vec4 c; void main() {{ c = vec4(level); }}"
    vertex = (f"#version 410\n{written} in vec4 a_position;"
              f"void main() {{ gl_Position = a_position; {statement}; }}")
    assert_close(work.render(shader_job(work, code, {"vertex": {"code": vertex}})), 51, 0)


def test_an_old_varying_that_the_vertex_shader_does_not_write(work):
    vertex = "#version 120\nattribute vec4 a_position; void main() { gl_Position = a_position; }"
    job = shader_job(work, "#version 120\nvoid main() { gl_FragColor = gl_Color; }",
                     {"vertex": {"code": vertex}})
    assert 'nothing writes the varying "gl_Color"' in work.refuse(job)
