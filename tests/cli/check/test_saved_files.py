"""Files read the same however an editor saves them, or are refused with the cause."""

import pytest

from harness import assert_close
from suite_support import add_job, verdict

SAVINGS = {
    "plain": lambda text: text.encode(),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed endings": lambda text: text.replace("\n", "\r\n", 2).rstrip().encode(),
    "blanks": lambda text: text.replace("\n", " \t\n  \n").encode(),
    "latin-1": lambda text: text.encode("latin-1"),
}

# Each file gives a part of the colour: the host red, _defaults.json green, and the expression blue.
FILES = {
    "host.json": '{"description": "café",\n"extends": "isf",\n"defines": {"RED": 0.2}}\n',
    "_defaults.json": '{"description": "café",\n"dialect": "host.json",\n'
                      '"size": [12, 1],\n"uniforms": {"green": 0.4}}\n',
    "a.fs": """// café
/*{"DESCRIPTION": "café", "INPUTS": [
  {"NAME": "green", "TYPE": "float"},
  {"NAME": "part", "TYPE": "float", "DEFAULT": 0.5}],
"PASSES": [{"TARGET": "small", "WIDTH": " floor($WIDTH\\t*\\r\\n$part) "}, {}]}*/
void main() { gl_FragColor = vec4(RED, green, IMG_SIZE(small).x / 10.0, 1); }
""",
    "a.glslp": '# café\n#reference base.glslp\nLEVEL = 0.8\n',
    "base.glslp": 'shaders = 1\nshader0 = "level.glsl"\nLEVEL = 0.2\n',
    "level.glsl": """#pragma parameter LEVEL "café" 0.4 0.0 1.0
#if defined(VERTEX)
attribute vec4 VertexCoord; uniform mat4 MVPMatrix;
void main() { gl_Position = MVPMatrix * VertexCoord; }
#else
uniform float LEVEL; void main() { gl_FragColor = vec4(vec3(LEVEL), 1); }
#endif
""",
}
ISF = "a.fs", "--discover"
PRESET = "a.glslp", "-i", "glbake:test-card", "--size", "1x1"


def save_all(work, saving="plain"):
    for name, text in FILES.items():
        work.write(name, SAVINGS[saving](text))


@pytest.mark.parametrize("saving", SAVINGS)
def test_hosts_defaults_isf_and_presets_draw_the_same(work, saving):
    save_all(work, saving)
    assert_close(work.render(*ISF), [51, 102, 153, 255], 0)
    assert_close(work.render(*PRESET), [204, 204, 204, 255], 0)


@pytest.mark.parametrize("name", FILES)
def test_utf_16_is_named(work, name):
    save_all(work)
    work.write(name, FILES[name].encode("utf-16"))
    message = work.refuse(*(PRESET if "glsl" in name else ISF))
    assert message == f"{name}:1:1: error: the file is UTF-16; save it as UTF-8\n"


@pytest.mark.parametrize("line, warning", [
    ("LEVEL\u00a0= 0.8", "2:1: warning: ignored, as its key is not ASCII"),
    ("\ufeffLEVEL = 0.8", "2:1: warning: ignored, as its key is not ASCII"),
    ("LEVEL = 0,8", "2:9: warning: LEVEL: read as 0, since a decimal mark must be a point"),
])
def test_a_preset_warns_of_a_line_that_does_not_do_what_it_seems_to(work, line, warning):
    save_all(work)
    work.write("a.glslp", f"#reference base.glslp\n{line}\n")
    assert work.run("render", *PRESET, "-o", "-").err.startswith(f"a.glslp:{warning}")


def test_a_record_still_proves_its_job_unchanged(work):
    add_job(work, "a")
    work.run("test", "--update")
    record = (work / "golden/a.record").read_text()
    for name, save in SAVINGS.items():
        work.write("golden/a.record", save(record))
        assert verdict(work, "--skip-unchanged")["status"] == "unchanged", name
