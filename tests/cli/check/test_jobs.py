"""Reading a job: its keys, its errors, overrides, cases, limits and schema."""

import json
import resource
import struct
import subprocess
import zlib

import jsonschema
import numpy as np
import pytest

from harness import IS_SANITIZED, ROOT, assert_close, environment


def colour_of(work, job, *arguments):
    return work.render(job, *arguments)[0, 0].tolist()


@pytest.mark.parametrize(
    "colour, expected",
    [
        ("#F80", [255, 136, 0, 255]),
        ("#ff800080", [255, 128, 0, 128]),
        ("#102030", [16, 32, 48, 255]),
        ("RebeccaPurple", [102, 51, 153, 255]),
        ([1, "0.2", 0], [255, 51, 0, 255]),
        ([0, 0, 1, 0.4], [0, 0, 255, 102]),
        (None, [0, 0, 0, 0]),
    ],
)
def test_colours(work, colour, expected):
    assert colour_of(work, {"background": colour, "layers": []}) == expected


def test_case_and_spelling_of_own_keys_do_not_matter(work):
    clean = {"size": [32, 32], "time": 0.5, "layers": [{"type": "particles", "count": 12}]}
    loose = {
        "SIZE": ["32", 32.0],
        "Time": "0.5",
        "fps": None,
        "$schema": "x",
        "description": "y",
        "Layers": [{"TYPE": "Particles", "Count": 12.0, "blend_mode": "NORMAL", "color": None}],
    }
    assert work.render(clean).any() and (work.render(loose) == work.render(clean)).all()


def test_one_run_reports_every_fault_with_its_place_and_path(work):
    work.write("bad.frag", '#include "gone.glsl"')
    work.write(
        "job.json",
        """{
  "description": "é", "szie": [1, 1],
  "fps": 0, "fps": 1,
  "camera": {"fov": "wide"},
  "layers": [
    {"type": "particles", "cuont": 5, "speed": [2, 1], "color": [255, 0, 0]},
    {"type": "icosphere", "shading": "flta", "subdivisions": 1.5},
    {"type": "sprit"},
    {"type": "sprite", "image": "gone.png"},
    {"type": "shader", "fragment": "bad.frag"}
  ]
}""",
    )
    errors = [line for line in work.refuse("job.json").splitlines() if "error:" in line]
    expected = [
        ("job.json:3:13:", '"fps" is repeated'),
        ("job.json:2:23:", 'unknown key "szie"; did you mean "size"?'),
        ("job.json:3:10:", "fps: 0 is too small"),
        ("job.json:4:21:", 'camera.fov: expected a number, got the text "wide"'),
        ("job.json:6:27:", 'layers.0.cuont: unknown key "cuont"; did you mean "count"?'),
        ("job.json:6:48:", "layers.0.speed: a range is [min, max]"),
        ("job.json:6:65:", "layers.0.color: a colour's numbers run from 0 to 1"),
        ("job.json:7:62:", "layers.1.subdivisions: expected a whole number"),
        ("job.json:7:38:", 'did you mean "flat"?'),
        ("job.json:8:14:", 'did you mean "sprite"?'),
        ("job.json:9:33:", 'layers.3.image: cannot read "gone.png"'),
        ("bad.frag:1:10:", "gone.glsl"),
    ]
    assert len(errors) == len(expected)
    for place, words in expected:
        assert any(error.startswith(place) and words in error for error in errors), place


@pytest.mark.parametrize(
    "text, place, words",
    [
        ('{"layers": [], // note\n}', "1:16", "no comments"),
        ('{"layers": [1,\n]}', "1:14", "trailing comma"),
        ("{'layers': []}", "1:2", "single quotes"),
        ('```json\n{"layers": []}\n```', "1:1", "code fence"),
        ("{“layers”: []}", "1:2", "curly quote"),
        ("{layers: []}", "1:2", "key in double quotes"),
        ('{"layers": []\r\n "fps": 1}', "2:2", "expected a comma"),
        ('{"layers": []} {}', "1:16", "text after"),
        ('{"layers": [', "1:13", "ends before"),
        ('{"description": "C:\\dir"}', "1:20", "backslash"),
        ('{"fps": .5}', "1:9", "0.5"),
        ('{"layers": [], "time": 1e999}', "1:24", "finite"),
        ('{"layers": [], "fps": 1, "FPS": 2}', "1:26", "repeated"),
        ('{"version": 2, "new": 1}', "1:13", "format version 2"),
        ('{"layers": [], "time": 1, "frames": 2}', "1:27", "only one of"),
        ('{"layers": [], "fps": {"keys": []}}', "1:23", "cannot be animated"),
        (
            '{"layers": [], "background": {"keys": [[1, "red"], [0, "red"]]}}',
            "1:52",
            "order of time",
        ),
        ('{"layers": [], "background": "ff0000"}', "1:30", '"#ff0000"'),
        ('{"layers": [{"type": "particles", "name": "3"}]}', "1:43", "a number"),
        ('{"layers": [], "camera": {"fov": 1, "ortho": 1}}', "1:46", "not both"),
        ("{}", "1:1", '"layers" is required'),
        ("[]", "1:1", "expected a job"),
        (" ", "1:1", "empty"),
        ('{"layers": []}'.encode("utf-16"), "1:1", "UTF-16"),
        ('{"layers": []}'.encode("utf-16-be"), "1:1", "UTF-16"),
    ],
)
def test_a_bad_file_gets_its_cause_at_its_place(work, text, place, words):
    message = work.refuse(work.write("job.json", text))
    assert message.startswith(f"job.json:{place}: error:") and words in message
    assert message.count("error:") == 1


def test_files_as_people_save_them(work):
    shader = "// 日本語\nvoid main() {\n    gl_FragColor = vec4(0.2); // é\n}"
    job = json.dumps(
        {"layers": [{"type": "shader", "fragment": "ü 100%.FRAG"}]}, indent=1, ensure_ascii=False
    )
    for ending in "\r\n", "\r":
        work.write("my 作品/ü 100%.FRAG", "\ufeff" + shader.replace("\n", ending))
        work.write("my 作品/A.JSON", "\ufeff" + job.replace("\n", ending))
        for name in "my 作品/A.JSON", "my 作品/ü 100%.FRAG":
            assert_close(work.render(name), 51, 0)


def test_numbers_do_not_depend_on_the_locale(work):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", work / "de"], check=True)
    german = {"LOCPATH": work.folder, "LC_ALL": "de"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment(**german)) == b",\n"
    code = "uniform float u_time, k; void main() { gl_FragColor = vec4(u_time, k, D, 0.8); }"
    work.write("a.json", one_layer(type="shader", fragment={"code": code}, defines={"D": 0.6}))
    options = ["--time", 0.2, "--set", "layers.0.uniforms.k=0.4"]
    assert_close(work.render("a.json", *options, env=german), [51, 102, 153, 204], 0)
    work.run("sheet", "a.json", *options, "--atlas", "cocos", "--pivot", "0.25,0.5", env=german)
    assert "{0.25,0.5}" in (work / "a.plist").read_text()


def test_set_reaches_layers_by_name_or_index_and_paths_start_in_the_current_folder(work):
    work.write("jobs/red.png", np.array([[[255, 0, 0]]]))
    work.write("green.png", np.array([[[0, 255, 0]]]))
    job = work.write(
        "jobs/a.json",
        {"size": [1, 1], "Layers": [{"type": "sprite", "name": "v1.Hero", "image": "red.png"}]},
    )
    assert colour_of(work, job) == [255, 0, 0, 255]
    assert colour_of(work, job, "--set", "layers.v1.Hero.IMAGE=green.png") == [0, 255, 0, 255]
    assert (
        colour_of(work, job, "--set", "layers.0.opacity=1", "--set=layers.0.opacity=0.2")[3] == 51
    )
    assert work.render(job, "--set", "size.0=3").shape == (1, 3, 4)
    assert colour_of(work, job, "--set", 'layers.1={"type":"sprite","image":"green.png"}')[1] == 255
    assert 'did you mean "v1.Hero"' in work.refuse(job, "--set", "layers.v1Hero.opacity=1")
    assert "no item 4" in work.refuse(job, "--set", "layers.4.opacity=1")
    assert work.refuse(job, "--set", "layers.0.opacty=1").startswith(
        "--set layers.0.opacty: error:"
    )
    assert work.refuse(job, "--fps", "x").startswith("--fps x: error:")


def test_extends_keeps_each_files_own_paths_and_merges_settings(work):
    work.write("base/dot.png", np.array([[[0, 0, 255]]]))
    work.write(
        "base/_a.json",
        {
            "size": [3, 3],
            "frames": 9,
            "background": "red",
            "camera": {"ortho": 1},
            "layers": [{"type": "sprite", "image": "dot.png"}],
        },
    )
    picture = work.render(
        {"extends": "base/_a.json", "time": 1, "BACKGROUND": None, "camera": {"fov": 30}}
    )
    assert picture[1, 1].tolist() == [0, 0, 255, 255] and picture.sum() == 510
    work.write("b.json", {"extends": "job.json"})
    assert "cycle" in work.refuse({"extends": "b.json"})


def test_cases_cross_the_matrix_under_readable_names_and_set_wins(work):
    job = work.write(
        "m.json",
        {
            "layers": [],
            "cases": {"day": {"background": "white"}, "night": {"background": "navy"}},
            "matrix": {"size": [[1, 2], [3, 4]], "camera.position.2": [5]},
            "camera": {"position": [0, 0, 1]},
        },
    )
    work.run("render", job, "-o", "o/")
    assert sorted(path.name for path in (work / "o").iterdir()) == [
        f"m@{case},size={size},position.2=5.png"
        for case in ("day", "night")
        for size in ("1x2", "3x4")
    ]
    picture = work.render(job, "--case", "night*3x4*")
    assert picture.shape == (4, 3, 4) and picture[0, 0].tolist() == [0, 0, 128, 255]
    assert colour_of(work, job, "--case", "day*1x2*", "--set", "background=red") == [255, 0, 0, 255]


def test_no_name_in_a_job_leaves_the_output_folder(work):
    assert "slash" in work.refuse({"layers": [], "cases": {"../../x": {}}})
    work.write("job.json", {"layers": [], "matrix": {"description": ["../../x", "/y"]}})
    work.run("render", "job.json", "-o", "o/")
    assert [path.parent.name for path in work.folder.rglob("*.png")] == ["o", "o"]


def png_claiming(width, height):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(bytes(99)))
        + chunk(b"IEND", b"")
    )


def one_layer(**layer):
    return {"layers": [layer]}


NOISE = {"code": "uniform sampler3D t; void main() {}"}
LIMITS = {
    "side": ({"size": [16385, 1], "layers": []}, "16384"),
    "antialiased side": ({"size": [9000, 1], "antialias": 2, "layers": []}, "16384"),
    "area": ({"size": [8193, 8192], "layers": []}, "8192 x 8192"),
    "frames": ({"frames": 100001, "layers": []}, "100000"),
    "duration": ({"duration": 1e30, "layers": []}, "100000"),
    "times": ({"time": [0] * 100001, "layers": []}, "100000"),
    "cases": ({"matrix": {str(i): [0, 1] for i in range(60)}, "layers": []}, "10000"),
    "layers": ({"layers": [{"type": "icosphere"}] * 257}, "256"),
    "particles": ({"layers": [{"type": "particles", "count": 6000000}] * 2}, "10000000"),
    "subdivisions": (one_layer(type="icosphere", subdivisions=513), "512"),
    "picture": (one_layer(type="sprite", image="huge.png"), "16384"),
    "lying picture": (one_layer(type="sprite", image="lying.png"), "too small for the size"),
    "memory": (
        one_layer(
            type="shader",
            fragment=NOISE,
            uniforms={"t": {"noise": "gray", "volume": True, "size": 2000}},
        ),
        "4 GiB",
    ),
    "file": ('{"layers": []}' + " " * (16 << 20), "16 MiB"),
    "nesting": ('{"layers": %s}' % ("[" * 64 + "]" * 64), "64"),
    "deep nesting": ("[" * 100000, "64"),
    "includes that multiply": (one_layer(type="shader", fragment="twice0.glsl"), "16 MiB"),
    "include depth": (one_layer(type="shader", fragment="once0.glsl"), "64"),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limits_are_named_before_anything_big_is_allocated(work, name):
    job, words = LIMITS[name]
    work.write("huge.png", png_claiming(2**31 - 1, 2**31 - 1))
    work.write("lying.png", png_claiming(16000, 16000))
    for i in range(70):
        work.write(f"once{i}.glsl", f'#include "once{i + 1}.glsl"\n')
        work.write(f"twice{i}.glsl", f'#include "twice{i + 1}.glsl"\n' * 2 if i < 60 else "x\n")

    def cap_memory():
        # AddressSanitizer reserves terabytes of address space for itself.
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    assert words in work.refuse(work.write("job.json", job), preexec_fn=cap_memory)


def test_the_schema_accepts_the_examples_and_refuses_what_glbake_does(work):
    schema = work.run("schema").json
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    examples = [json.loads(path.read_text()) for path in ROOT.glob("jobs/**/*.json")]
    assert len(examples) > 5
    for example in examples:
        if "renderpass" not in example:
            validator.validate(example)
    for wrong in [
        {},
        {"layers": [], "szie": 1},
        {"layers": [], "antialias": 9},
        one_layer(type="sprite"),
        one_layer(type="blob"),
        one_layer(type="particles", shading="flat"),
        one_layer(type="icosphere", radius={"keys": [[0, 1]], "loop": "twice"}),
    ]:
        assert not validator.is_valid(wrong)
        work.refuse(wrong)
    assert schema["$defs"]["icosphere"]["properties"]["subdivisions"]["default"] == 4


@pytest.mark.parametrize(
    "command", ["render", "test", "diff", "sheet", "check", "mutate", "init", "info", "schema"]
)
def test_help_everywhere(work, command):
    assert work.run(command, "--help").out.startswith(f"Usage: glbake {command}")
    assert f"\n  {command} " in work.run("--help").out
    assert f'did you mean "{command}"' in work.run(command + "x", status=2).err
