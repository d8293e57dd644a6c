"""The project's own jobs: their goldens, and `glbake init`, which hands them out."""

import pytest

from gas_support import copy_jobs
from harness import ROOT, assert_close

TEMPLATES = sorted(path.stem for path in ROOT.glob("jobs/*.json"))


@pytest.mark.parametrize("backend", ["egl", "osmesa"])
def test_one_set_of_goldens_passes_on_each_back_end(work, backend):
    copy_jobs(work)
    passed, failed = work.run("test", "--backend", backend).out.splitlines()[-1].split(", ")
    assert int(passed.split()[0]) >= len(TEMPLATES) and failed == "0 failed"


def test_init_lists_every_example(work):
    assert sorted(line.split()[0] for line in work.run("init").out.splitlines()) == TEMPLATES
    assert 'did you mean "explosion"' in work.run("init", "explosoin", status=2).err
    assert list(work.folder.iterdir()) == []


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_stands_alone_and_draws_the_same_with_copies_of_its_shaders(work, name):
    def draw(*arguments):
        folder = f"to {len(arguments)}"
        path = work.run("init", name, "-o", folder, *arguments).out.splitlines()[0]
        assert path == f"{folder}/jobs/{name}.json"
        assert '"test"' not in (work / path).read_text()
        draft = ["--set=layers.plume.quality=32"] if name == "plume" else []
        result = work.run("render", path, "--time", 0.25, "-o", "-", "--raw", *draft)
        assert result.err == "" and len(set(result.bytes)) > 4
        return list(result.bytes)

    assert_close(draw("--shaders"), draw())


def test_a_copied_shader_is_the_one_that_draws_and_is_never_overwritten(work):
    work.run("init", "silhouette", "--shaders")
    shader = work / "jobs/shaders/sprite.frag"
    edited = shader.read_text().replace(
        "    if (glbake_fill)", "    texel.gb *= 0.0;\n    if (glbake_fill)"
    )
    shader.write_text(edited)
    picture = work.render("jobs/silhouette.json", "--time", 0)
    assert picture[..., 0].any() and not picture[..., 1:3].any()
    assert "sprite.frag: error: it exists" in work.run("init", "blend", "--shaders", status=2).err
    assert shader.read_text() == edited and not (work / "jobs/blend.json").exists()
    work.run("init", "blend")
