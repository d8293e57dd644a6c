"""Inputs that repeat one small thing: time and memory must grow no faster than their size."""

import json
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


@pytest.mark.parametrize("path, words", [
    ("layers.0.defines.A{}", "layers.0.defines.A0: expected a number"),
    ("layers.name{}", 'layers has nothing named "name0"'),
])
def test_a_case_with_many_overrides(work, path, words):
    job = shader_job()
    job["cases"] = {"many": {path.format(i): [] for i in range(100000)}}
    assert words in work.refuse(work.write("job.json", json.dumps(job)), preexec_fn=cap)


def test_overrides_find_their_own_among_many_names(work):
    """Two names differ only in their letter case, and one holds a dot."""
    names = {f"N{i}": 0 for i in range(100)}
    code = "void main() { gl_FragColor = vec4(N7, n7, M99, 5) / 5.0; }"
    job = shader_job(code, name="a.b", defines={**names, "n7": 0})
    job["cases"] = {"one": {**{f"layers.0.defines.M{i}": 0 for i in range(100)},
                            "LAYERS.a.b.Defines.N7": 1, "layers.0.defines.n7": 2}}
    assert_close(work.render(job, "--set", "layers.0.defines.M99=3"), [51, 102, 153, 255], 0)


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


MAIN = "void main() { gl_FragColor = vec4(1); }\n"
PRESET = "shaders = 2\nshader0 = a.frag\nshader1 = a.frag\n"
COMMANDS = {"h.json": ["a.frag", "--dialect", "h.json"], "a.fs": ["a.fs"], "job.json": ["job.json"],
            "a.glslp": ["a.glslp", "-i", "glbake:test-card"],
            "in/_defaults.json": ["in/a.frag", "--discover"]}


def zeros(size):
    return '{"description": [' + fill("0,", size) + "0]}"


def isf(**keys):
    return f"/*{json.dumps({'ISFVSN': '2', **keys})}*/" + MAIN


def targets(count, name="t"):
    return [{"TARGET": f"{name}{i}"} for i in range(count)]


def with_width(expression):
    return {"job.json": shader_job(passes=[{"name": "p", "width": expression}])}


def host_chain(length, last):
    return {f"h{i or ''}.json": {"extends": f"h{i + 1}.json", "prelude": []} if i < length else last
            for i in range(length + 1)}


# The first file of each is the one that the command names.
PAST_LIMITS = {
    "hosts together": (lambda: {"h.json": '{"extends": "b.json"}' + " " * HALF,
                                "b.json": zeros(HALF)},
                       "b.json: error: with the job's other hosts, it is larger than the limit"),
    "depth of hosts": (lambda: host_chain(17, {}), "extend each other past the limit of 16"),
    "a long list in hosts": (lambda: host_chain(16, '{"prelude": [' + "0," * 500000 + "0]}"),
                             "prelude: has 500001 items"),
    "defaults": (lambda: {"in/_defaults.json": zeros(MIB)}, "larger than the limit of 1 MiB"),
    "defaults together": (lambda: {"in/_defaults.json": zeros(HALF), "_defaults.json": zeros(HALF)},
                          "with those in the folders below, it is larger than the limit of 1 MiB"),
    "isf header": (lambda: {"a.fs": isf(A="a" * MIB)}, "header is larger than the limit of 1 MiB"),
    "isf inputs": (lambda: {"a.fs": isf(INPUTS=[{}] * 1025)}, "there are 1025; the limit is 1024"),
    "isf passes": (lambda: {"a.fs": isf(PASSES=targets(65))}, "there are 65; the limit is 64"),
    "isf name": (lambda: {"a.fs": isf(PASSES=targets(1, "t" * 256))}, "limit of 256 bytes"),
    "isf code": (lambda: {"a.fs": isf(PASSES=targets(64)) + fill("int a;\n", HALF)},
                 "each of its 64 passes, the shader is larger than the limit of 16 MiB"),
    "presets together": (lambda: {"a.glslp": fill("#reference a.glslp\n", HALF + 99)},
                         "with those that it refers to, is larger than the limit of 1 MiB"),
    "preset keys": (lambda: {"a.glslp": fill("#\nx\n", HALF) + numbered("k{}=1\n", 4097)},
                    "a.glslp:266241:1: error: a preset has at most 4096 keys"),
    "preset textures": (lambda: {"a.glslp": PRESET + "textures = " + "a;" * 65},
                        "there are 65; the limit is 64"),
    "preset parameters": (lambda: {"a.glslp": PRESET,
                                   "a.frag": numbered('#pragma parameter P{} "" 0 0 1\n', 4097)},
                          "more parameters than the limit of 4096"),
    "preset code": (lambda: {"a.glslp": PRESET, "a.frag": "//" + " " * 8 * MIB},
                    "shaders add up past the limit of 16 MiB"),
    "expression": (lambda: with_width("1+" * 2048 + "1"), "longer than the limit of 4096 bytes"),
    "nested expression": (lambda: with_width("(-" * 32 + "1" + ")" * 32), "past the limit of 64"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_a_file_past_its_limit_is_refused(work, name):
    make_files, words = PAST_LIMITS[name]
    work.write("a.frag", MAIN)
    work.write("in/a.frag", MAIN)
    first, *_ = [work.write(path, contents) for path, contents in make_files().items()]
    assert words in work.refuse(*COMMANDS[first], preexec_fn=cap)


def test_a_record_past_its_limit_counts_as_none(work):
    work.write("jobs/a.json", {"size": [1, 1], "layers": []})
    work.write("golden/a.record", "\n" * (16 * MIB + 1))
    result = work.run("test", "--skip-unchanged", status=1)
    assert "a.record: warning: cannot read: it is larger than the limit of 16 MiB" in result.err


def test_a_material_library_with_many_maps(work):
    work.write("a.mtl", "newmtl a\n" + "map_Kd a.mtl\n" * 80000)
    model = work.write("a.obj", "mtllib a.mtl\nusemtl a\n")
    assert "a.obj: error: " in work.refuse(model, preexec_fn=cap)
