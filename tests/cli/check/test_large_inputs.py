"""Inputs that repeat one small thing: time and memory must grow no faster than their size."""

import resource

import pytest

from harness import IS_SANITIZED, assert_close, read_png
from replay import replay

MIB = 1 << 20


def cap():
    """1 GiB, and a stop for runaways: linear work here takes seconds, quadratic far more."""
    # AddressSanitizer reserves terabytes of address space, and is several times slower.
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    seconds = 200 if IS_SANITIZED else 20
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def fill(piece, size=MIB):
    return piece * (size // len(piece))


@pytest.mark.parametrize("lines", ["x\n", "#\n", "#line\nx\n", "#if 0\nx\n#endif\n"])
def test_an_include_of_tiny_lines_is_refused_before_they_are_listed(work, lines):
    work.write("a.glsl", fill(lines, 16 * MIB - 100))
    message = work.refuse(work.write("m.frag", '#include "a.glsl"\n' * 2), preexec_fn=cap)
    assert message == (
        "a.glsl:1:1: error: with its includes, the shader is larger than the limit of 16 MiB\n"
    )


def test_common_code_of_tiny_lines_counts_towards_the_limit(work):
    tiny = work.write("a.glsl", fill("x\n", 9 * MIB))
    job = {"layers": [{"type": "shader", "common": tiny, "fragment": tiny}]}
    assert "larger than the limit of 16 MiB" in work.refuse(job, preexec_fn=cap)


def numbered(piece, count):
    return "".join(piece.format(i, i + 1) for i in range(count))


IMAGE = "\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1); }\n"
WIDE_STRUCT = "struct S { int " + "a," * 500 + "a; };"
HALF = MIB // 2

SHADERS = {
    "declarations": numbered("S a{};", 50000),
    "structs in structs": "struct S0{int a;};" + numbered("struct S{1}{{S{0} a;}};", 20000)
    + "S20000 s;",
    "a struct of structs": WIDE_STRUCT + "struct T { S " + fill("a,", HALF) + "a; };",
    "nested blocks": "void f() " + fill("{int a;", HALF),
    "loops over arrays": "void f() {" + fill("for(int a[2];;)", HALF // 8) + ";}",
    "brackets": fill("(", HALF),
    "entry points": fill("mainImage(", HALF),
    "declarators that never end": "{" + fill("()int a=", HALF),
    "outputs": fill("flat ", HALF) + "out vec4 " + fill("a,", 20000) + "a;",
    "uses of a long macro": "#define A b" + fill(" ", HALF) + "\n" + fill("A ", HALF),
    "tests of a long macro": "#define A 1" + fill(" ") + "\n" + fill("#if A\n#endif\n"),
    "repeated uniforms": '#include "glbake/hosts/cocos.glsl"\n' * 2000,
}


@pytest.mark.parametrize("name", SHADERS)
def test_a_repetitive_shader_is_read_to_its_end(work, name):
    """The last step of loading refuses the job, which keeps the shader from the driver."""
    layer = {"type": "shader", "fragment": work.write("m.frag", IMAGE + SHADERS[name]),
             "uniforms": {"absent": 1}}
    assert 'never mentions "absent"' in work.refuse({"layers": [layer]}, preexec_fn=cap)


@pytest.mark.parametrize(
    "code",
    [fill("sin(", HALF) + ")" * (HALF // 4), fill("for(", HALF) + ")" * (HALF // 4),
     numbered("float f{}=sin(1.);", 50000), fill("a()", HALF // 2) + ";"],
    ids=["nested calls", "nested loops", "many calls", "macro calls"],
)
def test_a_repetitive_shader_is_varied_and_mutated(work, code):
    with_every_variation = IMAGE + code + "\n@@\n" * 4 + "0?0"
    path = work / work.write("input", with_every_variation)
    assert replay("shader", [path], work.folder, preexec_fn=cap) == 1


@pytest.mark.parametrize(
    "start, piece",
    [(WIDE_STRUCT + "S ", "a,"), (WIDE_STRUCT + "S ", "a[1],"), ("T" * 100000 + " ", "a=b,"),
     (WIDE_STRUCT + "void f() { S ", "a,"),
     (WIDE_STRUCT + "struct T { S " + fill("a,", HALF) + "a; }; T ", " ")],
    ids=["zeros", "arrays", "initialisers", "locals", "a struct of structs"],
)
def test_the_code_added_to_a_shader_has_a_limit(work, start, piece):
    shader = work.write("m.frag", IMAGE + start + fill(piece, HALF) + "a;}")
    assert work.refuse(shader, preexec_fn=cap) == (
        "m.frag:1:1: error: the code that glbake must add to this shader is larger than the limit "
        "of 16 MiB\n"
    )


@pytest.mark.parametrize(
    "code, words",
    [
        (numbered("#define A{1} A{0} A{0}\n", 64) + "A64", "more than the limit of 16 MiB"),
        ("#define A0\n" + numbered("#define A{1} A{0} A{0}\n", 64) + "A64", "limit of 16 MiB"),
        ("#define D(a) a##a\n#define E(a) D(a)\n" + "E(" * 60 + "x" + ")" * 60, "limit of 16 MiB"),
        ("#define F(a) a\n" + "F(" * 300 + ")" * 300, "nested past the limit of 256"),
        ("#define F(a) a\n" + "F(" * 100000 + ")" * 100000, "limit of"),
        ("#if " + "(" * 100000 + "1" + ")" * 100000 + "\n#endif", "does not work out"),
    ],
    ids=["doubling", "doubling nothing", "pasting", "calls", "many calls", "brackets"],
)
def test_the_expansion_of_macros_has_limits(work, code, words):
    assert words in work.refuse(work.write("m.frag", IMAGE + code), preexec_fn=cap)


def shader_job(code="void main() { gl_FragColor = vec4(1); }", **keys):
    return {"size": [1, 1], "layers": [{"type": "shader", "fragment": {"code": code}, **keys}]}


def test_nesting_is_refused_before_a_tree_is_built(work):
    job = work.write("job.json", "[" + fill("[],", 16 * MIB - 200) + "[" * 64 + "]" * 65)
    assert "nested past the limit of 64" in work.refuse(job, preexec_fn=cap)


def test_brackets_in_text_are_not_nesting(work):
    job = {"description": '"' + "[" * 100, "size": [1, 1], "layers": [], "background": "white"}
    assert_close(work.render(job), 255, 0)


def test_a_case_with_many_overrides(work):
    job = shader_job()
    job["cases"] = {"many": {f"layers.0.defines.A{i}": [] for i in range(10000)}}
    message = work.refuse(job, preexec_fn=cap)
    assert "layers.0.defines.A0: expected a number" in message


def test_cases_do_not_change_what_they_inherit(work):
    work.write("base.json", {"layers": [], "background": "#333"})
    work.write("job.json", {"extends": "base.json", "size": [1, 1],
                            "cases": {"a": {"background": "white"}, "b": {}}})
    work.run("render", "job.json", "-o", "out/")
    assert_close(read_png(work / "out/job@a.png")[..., 0], 255, 0)
    assert_close(read_png(work / "out/job@b.png")[..., 0], 51, 0)


def test_a_job_with_many_keys_extends_and_is_extended(work):
    many = {f"key{i}": 1 for i in range(50000)}
    work.write("base.json", {"layers": [], **many})
    for keys in {}, many:
        assert 'unknown key "key0"' in work.refuse({"extends": "base.json", **keys}, preexec_fn=cap)


def test_an_override_drops_many_rivals(work):
    job = work.write("job.json", '{"layers": [], ' + fill('"time": 1, ') + '"seed": 1}')
    assert 'the key "time" is repeated' in work.refuse(job, "--frames", 1, preexec_fn=cap)


def test_a_long_key_is_cut_short_in_paths(work):
    message = work.refuse(shader_job(uniforms={"é" * 100000: [{}] * 100000}), preexec_fn=cap)
    assert message.endswith(
        f"layers.0.uniforms.{'é' * 64}...: the name is longer than the limit of 1024 bytes\n"
    )


def test_a_flood_of_warnings_does_not_hide_the_error(work):
    endless = {"keys": [[0, 0]], "cycles": 1}
    job = shader_job(uniforms={"main": [endless] * 30000, "z": "no"})
    message = work.refuse(job, preexec_fn=cap)
    assert "has no effect" in message and '"no" is not a colour' in message
