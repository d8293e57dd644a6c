"""WebGL shaders beside Chromium: the same pixels, and the `browser` finding where it refuses."""

import numpy as np

from harness import assert_close


def webgl(body, head="", version=""):
    output = "out vec4 c;" if version else "#define c gl_FragColor"
    return (f"{version}precision mediump float;\n{head}\nuniform float u_time;\n{output}\n"
            f"void main() {{ float s = 0.0, x = gl_FragCoord.x; {body}\nc = vec4(s, 0.2, 0, 1); }}")


NEW = "#version 300 es\n"
LOOP = "for (%s) s += 0.1;"

ACCEPTED = [
    webgl("vec4 v; if (x > 2.0) v = vec4(0.6); s = v.y + 0.2;"),
    webgl("s = t;", "uniform float u_delta; float t = 0.4 + 0.0 * u_delta;"),
    webgl("s = fwidth(x * 0.2);", "#extension GL_OES_standard_derivatives : enable"),
    webgl("s = g[1] + h.b[0].y + 0.4;", "float g[3]; struct H { vec2 b[2]; } h;"),
    webgl("s = 0.8; f(s); s += 0.2;", "void f(out float r) { r += 0.2; }"),
    webgl("s = smoothstep(0.3, 0.3001, x / 4.0);"),
    webgl("s = smoothstep(2.0 * u_time, 2.0, x);"),
    webgl("s = 0.5 * float(x / 0.0 > 9.0);"),
    webgl("s = fract(x * 0.25 + 4000.0);"),
    webgl(LOOP % "int i = 0; i < N * 2; i++", "const int N = 2;"),
    webgl(LOOP % "float f = 1.0; f >= min(0.0, 1.0); f -= 0.25"),
    webgl("float a[3]; for (int i = 0; i < 2; ++i) { a[i + 1] = 0.2; s += a[i]; }"),
    webgl("for (int i = 0; i < 2; i++) s += 0.1; int i = 0; i++; s += 0.1 * float(i);"),
    webgl("for (int i = 0; i < 2; i++) { for (int k = 0; k < 3; k++) { s += 0.1; } }"),
    webgl("const int n = 3; for (int i = 0; i < n; i++) s += f(2);",
          "float f(int n) { return .1; }"),
    webgl("int n = int(x); while (n-- > 0) s += vec4(0.1)[n];", version=NEW),
    webgl("s = K.y;", "const vec2 J = vec2(0.2); vec2 K = J * 2.0;", NEW),
    "uniform highp float u_time; void main() { gl_FragColor = vec4(u_time); }",
]

REFUSED = [
    webgl("while (s < 0.5) s += 0.1;"),
    webgl("do s += 0.1; while (s < 0.5);"),
    webgl(LOOP % "float f = 0.0; f < x; f++"),
    webgl(LOOP % "float f = x; f < 4.0; f++"),
    webgl(LOOP % "float f = 1.0; f < 4.0; f *= 2.0"),
    webgl(LOOP % "int i = 0, k = 0; i < 2; i++"),
    webgl("int i; " + LOOP % "i = 0; i < 2; i++"),
    webgl("for (int i = 0; i < 4; i++) { s += 0.1; i++; }"),
    webgl("s = f(2);", "const int n = 1;\n"
          "float f(int n) { for (int i = 0; i < n; i++) return 0.2; return 0.0; }"),
    webgl("s = vec4(0.2)[int(x)];"),
    webgl("s = 1;"),
    webgl("s = float[](0.2, 0.4)[1];"),
    webgl("s = fwidth(x);"),
    webgl("float webgl_x = 0.2; s = webgl_x;"),
    webgl("float a__b = 0.2; s = a__b;"),
    webgl("s = t;", "uniform float u_delta; float t = u_delta;", NEW),
    webgl("", "vec4 f(sampler2D t) { return texture2D(t, vec2(0)); }", NEW),
    webgl("", "#extension all : warn", NEW),
    "uniform float u_time; void main() { gl_FragColor = vec4(u_time); }",
]


def test_chromium_draws_the_same_and_refuses_the_same(work):
    shaders = ACCEPTED + REFUSED
    work.write("shaders.json", shaders)
    names = [work.write(f"{i}.frag", shader) for i, shader in enumerate(shaders)]
    report = work.run("check", "--portability", "--json", "--size", "4x4", *names, status=1).json
    flagged = {each["file"] for each in report["findings"] if each["kind"] == "browser"}
    for name, shader, seen in zip(names, shaders, work.in_browser("webgl"), strict=True):
        assert ("log" in seen) == (shader in REFUSED) == (name in flagged), (shader, seen)
        for host in ["auto", "webgl"] * (shader in ACCEPTED):
            picture = work.render(name, "--size", "4x4", "--time", 1, "--dialect", host)
            assert_close(picture, np.reshape(seen["pixels"], (4, 4, 4))[::-1])


def test_the_finding_gives_the_place_and_needs_no_picture(work):
    work.write("lib.glsl", "\nfloat f(float x) { while (x > 1.0) x--; return x; }")
    work.write("a.frag", webgl("s = f(x);", '#include "lib.glsl"'))
    result = work.run("check", "--portability", "--size", "4x4", "a.frag", status=1)
    assert "browser: a browser would refuse it: lib.glsl:2:20: WebGL 1 has no `while`" in result.out
    assert not (work / "glbake-out").exists()
