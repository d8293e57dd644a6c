"""A folder of shaders as a suite."""

import numpy as np
import pytest

from harness import assert_close, read_png
from suite_support import RAMP, add_job, edit, files_below, kinds, ramp, statuses, verdict

LIBRARY = "vec4 tint(vec4 c) { return c.bgra; }\n"
UNIFORM = ("uniform float %s;\n"
           "void main() { gl_FragColor = vec4(%s, gl_FragCoord.x / 16., 0, 1); }")


def reads(name):
    return UNIFORM % (name, name)


@pytest.fixture
def folder(work):
    work.write("shaders/_defaults.json", {"size": [16, 16]})
    work.write("shaders/a.frag", RAMP)
    return work


def test_each_shader_with_an_entry_point_is_a_job(folder):
    folder.write("shaders/lib/tint.glsl", LIBRARY + "// void main() is the includer's.\n")
    folder.write("shaders/toys/b.glsl", '#include "../lib/tint.glsl"\n'
                 "void mainImage(out vec4 c, vec2 p) { c = tint(vec4(p / 16., 0, 1)); }")
    folder.write("shaders/move.glsl", "attribute vec4 p; void main() { gl_Position = p; }")
    folder.write("shaders/_draft.frag", "oops")
    folder.write("shaders/package.json", {"name": "shaders"})
    folder.write("shaders/tsconfig.json", {"extends": "base", "compilerOptions": {}})
    folder.write("shaders/editor.json", '{"theme": "dark", // a comment\n}')
    folder.write("shaders/node_modules/x/c.frag", "oops")
    result = folder.run("test", "shaders/", "--update", "--json").json
    assert [job["name"] for job in result["jobs"]] == ["a", "toys/b"]
    assert result["libraries"] == ["shaders/lib/tint.glsl", "shaders/move.glsl"]
    assert (read_png(folder / "golden/a.png") == ramp()).all()
    edit(folder, "shaders/lib/tint.glsl", "bgra", "rgba")
    assert statuses(folder, "shaders", status=1) == {"a": "passed", "toys/b": "failed"}


def test_a_broken_shader_fails_rather_than_counts_as_a_library(folder):
    folder.write("shaders/b.glsl", RAMP)
    folder.run("test", "shaders", "--update")
    edit(folder, "shaders/b.glsl", "main", "mian")
    folder.write("shaders/c.glsl", '#include "gone.glsl"\n' + RAMP)
    folder.write("shaders/d.frag", RAMP.replace("vec2 at", "vec2 at at"))
    assert statuses(folder, "shaders", status=1) == {
        "a": "passed", "b": "failed", "c": "failed", "d": "failed"}


@pytest.mark.parametrize("text", ["{", '{"size": [4, 4],', '{"sise": 4, "layers": [}'])
def test_a_broken_job_is_not_taken_for_another_programs_file(folder, text):
    folder.write("shaders/b.json", text)
    assert statuses(folder, "shaders", "--update", status=1) == {"b": "failed"}


def test_among_jobs_shaders_join_when_asked_and_then_stay(work):
    add_job(work, "a")
    work.write("jobs/b.frag", RAMP)
    assert list(statuses(work, "--update")) == ["a"]
    assert list(statuses(work, "--update", "--discover")) == ["a", "b"]
    edit(work, "jobs/b.frag", "100.0", "110.0")
    assert statuses(work, "--prune", status=1) == {"a": "passed", "b": "failed"}


def test_two_shaders_of_one_name_keep_their_own_goldens(folder):
    folder.run("test", "shaders", "--update")
    folder.write("shaders/a.glsl", RAMP.replace("100.0", "200.0"))
    assert statuses(folder, "shaders", "--update") == {"a": "passed", "a.glsl": "updated"}
    assert read_png(folder / "golden/a.glsl.png")[0, 0, 2] == 200


def test_samplers_that_nothing_feeds_get_test_cards_that_differ(folder):
    code = ("uniform sampler2D one, two;\nvoid main() { vec2 p = gl_FragCoord.xy / 16.;\n"
            "gl_FragColor = mix(texture2D(one, p), texture2D(two, p), %s); }")
    folder.write("shaders/b.frag", code % "0.")
    folder.write("shaders/c.frag", code % "1.")
    folder.write("shaders/d.frag", code % "0.5")
    folder.run("test", "shaders", "--update")
    b, d = (read_png(folder / f"golden/{name}.png") for name in "bd")
    assert len(np.unique(b.reshape(-1, 4), axis=0)) > 20
    assert_close(d, (b + b[::-1]) / 2)
    assert np.abs(b - d).max() > 50
    assert "one" in folder.refuse("shaders/d.frag")


def test_defaults_add_up_from_folder_to_folder(folder):
    folder.write("shaders/_defaults.json",
                 {"size": [16, 16], "time": [0, 1], "uniforms": {"gain": 0.2, "level": 0.4}})
    folder.write("shaders/deep/_defaults.json", {"size": [8, 4], "uniforms": {"level": 0.8}})
    for name in "gain", "level":
        folder.write(f"shaders/{name}.frag", reads(name))
        folder.write(f"shaders/deep/{name}.frag", reads(name))
    assert folder.run("test", "shaders", "--update").err == ""
    assert (read_png(folder / "golden/a/0001.png") == ramp(1)).all()
    pictures = [read_png(folder / f"golden/{name}/0001.png")
                for name in ("gain", "level", "deep/gain", "deep/level")]
    assert [(picture.shape[:2], picture[0, 0, 0]) for picture in pictures] == [
        ((16, 16), 51), ((16, 16), 102), ((4, 8), 51), ((4, 8), 204)]
    edit(folder, "shaders/_defaults.json", "0.2", "0.6")
    found = verdict(folder, "shaders/deep/gain.frag", "--root", "shaders", "--skip-unchanged",
                    status=1)
    assert found["causes"][0]["files"] == ["shaders/_defaults.json"]


def test_new_defaults_are_a_changed_input(folder):
    folder.write("shaders/deep/b.frag", RAMP)
    folder.run("test", "shaders", "--update")
    folder.write("shaders/deep/_defaults.json", {"time": 1})
    assert statuses(folder, "shaders", "--skip-unchanged", status=1) == {
        "a": "unchanged", "deep/b": "failed"}


def test_defaults_choose_the_dialect(folder):
    folder.write("shaders/a.frag",
                 "void main() { gl_FragColor = vec4(float(__VERSION__) / 255.); }")
    seen = []
    for dialect in "glsl", "glslviewer":
        folder.write("shaders/_defaults.json", {"size": [4, 4], "dialect": dialect})
        folder.run("test", "shaders", "--update")
        seen.append(read_png(folder / "golden/a.png")[0, 0, 0])
    assert seen == [100, 120]


@pytest.mark.parametrize("text, words", [
    ('{"size": [16, 16],\n"tiem": 1}', "shaders/_defaults.json:2:1: error"),
    ('{"size": [16, 16],\n}', "shaders/_defaults.json:"),
    ('{"uniforms":\n{"gain": [1, 2, 3]}}', "shaders/_defaults.json:2:"),
    ('{"layers": [{"fragment": "a.frag"}]}', 'one layer with no "fragment"')])
def test_a_fault_in_the_defaults_is_named_there(folder, text, words):
    folder.write("shaders/a.frag", reads("gain"))
    folder.write("shaders/_defaults.json", text)
    assert words in folder.run("test", "shaders", "--update", status=1).out
    assert not (folder / "golden").exists()


def test_one_summary_says_which_goldens_guard_little(folder):
    folder.write("shaders/flat.frag", "void main() { gl_FragColor = vec4(1); }")
    folder.write("shaders/gain.frag", reads("gain"))
    result = folder.run("test", "shaders", "--update")
    assert "flat" not in result.err
    for words in ("One flat colour (1):\n      flat\n", "though they use time (1):\n      a\n",
                  '"time": [0.5, 2]', "gain (gain)"):
        assert result.out.count(words) == 1, result.out
    folder.write("shaders/_defaults.json",
                 {"size": [16, 16], "time": [0.5, 2], "uniforms": {"gain": 1}})
    jobs = folder.run("test", "shaders", "--update", "--json").json["jobs"]
    assert [kinds(job["advice"]) for job in jobs] == [[], ["flat"], []]
    assert "a.png" not in files_below(folder / "golden")


def test_the_printed_command_accepts_a_discovered_shader(folder):
    folder.write("shaders/deep/b.frag", RAMP)
    jobs = folder.run("test", "shaders", "--json", status=1).json["jobs"]
    for job in jobs:
        folder.run(*job["accept"].split()[1:])
    assert statuses(folder, "shaders", "--skip-unchanged") == {"a": "unchanged",
                                                               "deep/b": "unchanged"}


def test_check_and_mutate_take_the_same_folder(folder):
    folder.write("shaders/tint.glsl", LIBRARY)
    assert [job["job"] for job in folder.run("check", "shaders", "--json").json["jobs"]] == [
        "shaders/a.frag"]
    folder.run("test", "shaders", "--update")
    assert "shaders/a.frag" in folder.run("mutate", "shaders").out
    edit(folder, "shaders/a.frag", "vec2 at", "vec9 at")
    assert "shaders/a.frag:7:" in folder.run("check", "shaders", status=2).err


def test_a_folder_of_libraries_alone_is_refused(work):
    work.write("shaders/tint.glsl", LIBRARY)
    assert "no shader with an entry point" in work.run("test", "shaders", status=2).err
