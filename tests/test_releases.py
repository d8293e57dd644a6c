"""What worked with an earlier release still does. Each folder of tests/releases/ was made by that
release's binary, as tests/support/release_support.py says, and is never made again."""

import json
import re
import shutil

import pytest

from harness import ROOT, assert_close
from release_support import answer, commands, keys
from suite_support import edit, files_below, verdict

RELEASES = sorted((ROOT / "tests/releases").iterdir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def assert_keeps(new, old, place):
    """A later release may add fields and files. Drivers may round a colour differently."""
    if isinstance(old, dict):
        assert set(old) - set(new) == set(), place
        for name in old:
            assert_keeps(new[name], old[name], f"{place} > {name}")
    elif place.endswith("> corner"):
        assert_close(new, old)
    elif isinstance(old, list) and old and isinstance(old[0], dict):
        for number, pair in enumerate(zip(new, old, strict=True)):
            assert_keeps(*pair, f"{place} > {number}")
    else:
        assert new == old, place


def pictures(answer):
    return [name for name in answer["written"] if name.endswith(".png")]


@pytest.mark.parametrize("release, line", [
    pytest.param(release, line, id=f"{release.name}-{number}")
    for release in RELEASES for number, line in enumerate(commands(release))])
def test_a_command_answers_as_it_did(tmp_path, release, line):
    old = recorded(release, "answers")[line]
    new = answer(release, commands(release)[line], tmp_path / "project")
    assert_keeps(new, old, line)
    assert pictures(new) == pictures(old)


@each_release
def test_every_key_takes_what_it_took_and_keeps_its_default(work, release):
    new = keys(work.run("schema").json)

    def is_kept(key, fact):
        """A word may have become free text, and a default may now come from the shader's host.
        The jobs then have the last word."""
        wider = {'"': "string", "=": "=null"}.get(fact[0])
        return {fact, wider} & new.get(key, set())

    assert [(key, fact) for key, facts in recorded(release, "keys").items() for fact in facts
            if not is_kept(key, fact)] == []


@each_release
def test_the_fixture_uses_every_option_and_key(release):
    steps = [step for command in commands(release).values() for step in command.split("&&")]
    for name, options in recorded(release, "options").items():
        used = {word for step in steps if f"glbake {name} " in step for word in step.split()}
        assert set(options) - used <= {"-h", "--help"}, name
    jobs = "".join(path.read_text() for path in release.glob("project/**/*.json"))
    assert {key.partition(".")[2] for key in recorded(release, "keys")} <= set(
        re.findall(r'"([\w$]+)":', jobs))


@pytest.fixture
def project(work, release):
    shutil.copytree(release / "project", work.folder, dirs_exist_ok=True)
    return work


@each_release
def test_the_jobs_pass_against_their_goldens(project):
    def goldens():
        return {name: (project / "golden" / name).read_bytes()
                for name in files_below(project / "golden")}

    before = goldens()
    records = {name.removesuffix(".record") for name in before if name.endswith(".record")}
    # The templates have no goldens, and take long to draw whole. jobs/effects/ extends them.
    paths = sorted({f"jobs/{name.partition('@')[0]}.json" for name in records})
    result = project.run("test", "--json", *paths)
    assert {job["name"]: job["status"] for job in result.json["jobs"]} == dict.fromkeys(
        records, "passed")
    assert len(records) > 30 and result.err == "" and goldens() == before


@each_release
def test_a_record_is_read_whole(project, release):
    """Each kind of line in it names a cause, and only once the thing has changed."""
    def causes(**options):
        found = verdict(project, "own/ramp.json", "--root=own", "--golden=own-golden", status=1,
                        **options)["causes"]
        return json.dumps(found)

    edit(project, "own/lib/blue.glsl", "0.4", "0.9")
    said = causes()
    assert "blue.glsl" in said and "ramp.frag" not in said and "0001.png" not in said
    shutil.copy(project / "own-golden/ramp/0000.png", project / "own-golden/ramp/0001.png")
    said = causes(env={"GALLIUM_DRIVER": "softpipe"})
    driver = re.search("^driver (.*)", (project / "own-golden/ramp.record").read_text(), re.M)[1]
    assert "0001.png" in said and "0000.png" not in said and driver in said and release.name in said
