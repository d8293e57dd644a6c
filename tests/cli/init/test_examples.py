"""The project's own jobs: their goldens, and `glbake init`, which hands them out."""

import json

import pytest

from gas_support import TEMPLATES as GAS_TEMPLATES, copy_jobs
from harness import ROOT

TEMPLATES = sorted(path.stem for path in ROOT.glob("jobs/*.json"))
WITH_BUILT_IN_SHADERS = ["blend", "blend-modes", "burst", "finish", "groups", "icosphere", "mesh",
                         "net", "planet", "ship", "silhouette", *GAS_TEMPLATES]


def layers_of(owner):
    return [each for layer in owner.get("layers", []) for each in [layer, *layers_of(layer)]]


@pytest.mark.parametrize("backend", ["egl", pytest.param("osmesa", marks=pytest.mark.plain_only)])
def test_one_set_of_goldens_passes_on_each_back_end(work, backend):
    copy_jobs(work)
    passed, failed = work.run("test", "--backend", backend).out.splitlines()[-1].split(", ")
    assert int(passed.split()[0]) >= len(TEMPLATES) and failed == "0 failed"


def test_init_lists_every_example(work):
    assert sorted(line.split()[0] for line in work.run("init").out.splitlines()) == TEMPLATES
    assert 'did you mean "explosion"' in work.run("init", "explosoin", status=2).err
    assert list(work.folder.iterdir()) == []


@pytest.mark.parametrize("name, arguments", [
    *((name, []) for name in TEMPLATES if name not in GAS_TEMPLATES),
    *((name, ["--shaders"]) for name in WITH_BUILT_IN_SHADERS)], ids=str)
def test_a_template_stands_alone_and_draws_its_goldens(work, name, arguments):
    result = work.run("init", name, *arguments)
    path, *others = result.out.splitlines()
    job = json.loads((work / path).read_text())
    assert path == f"jobs/{name}.json" and "test" not in job and result.err == ""
    if arguments:
        assert any(f"jobs/{layer.get('vertex')}" in others for layer in layers_of(job))
    # A long effect has goldens of a few moments, through a job that extends it.
    if (ROOT / f"jobs/effects/{name}.json").exists():
        path = work.write(f"jobs/effects/{name}.json",
                          (ROOT / f"jobs/effects/{name}.json").read_bytes())
    jobs = work.run("test", "--json", path, "--golden", ROOT / "golden").json["jobs"]
    assert jobs and all(each["status"] == "passed" and not each["warnings"] for each in jobs)


@pytest.mark.parametrize("name", sorted(set(TEMPLATES) - set(WITH_BUILT_IN_SHADERS)))
def test_a_template_with_no_shaders_to_copy_says_so(work, name):
    plain = work.run("init", name, "-o", "plain").out
    result = work.run("init", name, "--shaders")
    assert "no layer whose shaders can be copied" in result.err
    assert result.out == plain.replace("plain/", "")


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
