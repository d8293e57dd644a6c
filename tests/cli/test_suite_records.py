"""`glbake test`: the cause of a failure, drift, and --skip-unchanged."""

import shutil

import pytest

from harness import Workspace, read_png
from suite_support import SOFTPIPE, add_job, edit, files_below, kinds, ramp, verdict

# llvmpipe has tessellation and softpipe does not, on any processor.
BY_DRIVER = """#version 310 es
precision highp float;
#include "gain.glsl"
out vec4 color;
void main() {
#ifdef GL_EXT_tessellation_shader
    color = vec4(LLVMPIPE, 1.0);
#else
    color = vec4(SOFTPIPE, 1.0);
#endif
}
"""
GAIN = """#define LLVMPIPE vec3(gl_FragCoord.y / 4.0)
#define SOFTPIPE vec3(gl_FragCoord.y / 8.0)
"""


def add_drifting_job(work, gain=GAIN, **keys):
    add_job(work, "a", BY_DRIVER, size=[1, 2], **keys)
    work.write("jobs/gain.glsl", gain)
    work.run("test", "--update")


def test_drift_is_named_and_fails_unless_allowed(work):
    add_drifting_job(work)
    found = verdict(work, env=SOFTPIPE, status=1)
    assert (found["status"], kinds(found["causes"])) == ("drift", ["driver"])
    assert "softpipe; mediump 32" in found["driver"]
    golden = (work / "golden/a.png").read_bytes()
    assert "drift a" in work.run("test", "--allow-drift", "--update", env=SOFTPIPE).out
    assert (work / "golden/a.png").read_bytes() == golden


CHANGES = {
    "input": lambda work: edit(work, "jobs/gain.glsl", "8.0", "9.0"),
    "golden": lambda work: work.write("golden/a/0000.png", ramp()[:2, :1]),
    "version": lambda work: edit(work, "golden/a.record", "\nversion ", "\nversion 0.0.1-"),
    "frames": lambda work: shutil.copy(work / "golden/a/0000.png", work / "golden/a/0001.png"),
    "missing": lambda work: (work / "golden/a/0000.png").unlink(),
    "size": lambda work: work.write("golden/a/0000.png", ramp()),
    "error": lambda work: edit(work, "jobs/a.frag", "void main", "oops main"),
    "pixels": lambda work: (work / "golden/a.record").unlink(),
}


@pytest.mark.parametrize("kind", CHANGES)
def test_a_change_is_never_drift(work, kind):
    add_drifting_job(work, frames=1)
    CHANGES[kind](work)
    found = verdict(work, "--allow-drift", env=SOFTPIPE, status=1)
    assert found["status"] == "failed" and kind in kinds(found["causes"] + found["problems"])


def test_other_options_a_failed_probe_and_a_flat_picture_are_never_drift(work):
    add_drifting_job(work)
    found = verdict(work, "--allow-drift", "-D", "X", env=SOFTPIPE, status=1)
    assert kinds(found["causes"]) == ["options", "driver"]
    add_drifting_job(work, test={"probes": [{"at": [0, 0], "color": [0.375] * 3}]})
    found = verdict(work, "--allow-drift", env=SOFTPIPE, status=1)
    assert "probe" in kinds(found["problems"]) and kinds(found["causes"]) == ["driver"]
    add_drifting_job(work, GAIN.replace("gl_FragCoord.y / 8.0", "0.5"))
    found = verdict(work, "--allow-drift", env=SOFTPIPE, status=1)
    assert "flat" in kinds(found["problems"]) and kinds(found["causes"]) == ["driver"]


def test_the_cause_names_just_the_changed_files(work):
    add_drifting_job(work)
    edit(work, "jobs/gain.glsl", "4.0", "5.0")
    assert "cause: input changed: jobs/gain.glsl\n" in work.run("test", status=1).out


def test_a_named_driver_keeps_its_own_golden(work):
    add_drifting_job(work, test={"drivers": ["SoftPipe"]})
    assert kinds(verdict(work, env=SOFTPIPE, status=1)["problems"]) == ["missing"]
    work.run("test", "--update", env=SOFTPIPE)
    work.run("test", "--prune")
    work.run("test", env=SOFTPIPE)
    assert read_png(work / "golden/a~softpipe.png")[0, 0, 0] == 48
    assert read_png(work / "golden/a.png")[0, 0, 0] == 96


def test_a_passing_job_refreshes_only_its_inputs(work):
    add_job(work, "a")
    work.run("test", "--update")
    before = set((work / "golden/a.record").read_text().splitlines())
    edit(work, "jobs/a.frag", "100.0", "101.0")
    assert verdict(work, "--update", env=SOFTPIPE)["status"] == "passed"
    (lost,) = before - set((work / "golden/a.record").read_text().splitlines())
    assert lost.startswith("input ") and lost.endswith(" a.frag")
    # The recorded driver has not drawn these inputs yet.
    assert verdict(work, "--skip-unchanged", "--update")["status"] == "passed"
    assert verdict(work, "--skip-unchanged")["status"] == "unchanged"


def test_skipping_needs_everything_as_recorded(work):
    def status(*options, **keys):
        return verdict(work, "--skip-unchanged", *options, status=None, **keys)["status"]

    add_job(work, "a", frames=1)
    work.run("test", "--update")
    assert status() == "unchanged"
    assert status(env=SOFTPIPE) == status("--seed", 2) == status("--tolerance", 0) == "passed"
    work.write("golden/a/0001.png", ramp(1))
    assert status() == "failed"
    work.run("test", "--update")
    edit(work, "jobs/a.frag", "100.0", "101.0")
    assert status() == "passed"
    work.run("test", "--update")
    work.write("golden/a/0000.png", ramp(blue=50))
    assert status() == "failed"


def test_another_checkout_with_crlf_and_a_bom_is_unchanged(work):
    first = Workspace(work / "first")
    add_job(first, "a")
    first.run("test", "--update")
    shutil.move(first.folder, work / "second")
    for name in ["jobs/a.json", "jobs/a.frag", "golden/a.record"]:
        path = work / "second" / name
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    found = verdict(work, "second/jobs", "--golden", "second/golden", "--skip-unchanged")
    assert found["status"] == "unchanged"


def test_foreign_goldens_are_claimed_only_if_exact(work):
    for name, blue in [("exact", 100), ("near", 101)]:
        add_job(work, name)
        work.write(f"golden/{name}.png", ramp(blue=blue))
    work.run("test", "--update")
    assert files_below(work / "golden") == ["exact.png", "exact.record", "near.png"]


def test_later_and_damaged_records(work):
    add_job(work, "a")
    work.run("test", "--update")
    sound = (work / "golden/a.record").read_text()
    edit(work, "golden/a.record", "glbake-record 1", "glbake-record 2")
    assert "format version 2" in work.run("test", "--update", status=1).out
    work.write("golden/a.record", sound.replace("input", "<<<<<<< HEAD\ninput", 1))
    assert "golden/a.record:4:1: warning: the record is damaged" in work.run("test", "--update").err
    assert (work / "golden/a.record").read_text() == sound


def test_digests_are_xxh3(work):
    """Stored records depend on the algorithm. This is its digest of no bytes."""
    add_job(work, "a", '#include "empty.glsl"\nvoid main() { gl_FragColor = gl_FragCoord; }')
    work.write("jobs/empty.glsl", "")
    work.run("test", "--update")
    assert "\ninput 2d06800538d394c2 empty.glsl\n" in (work / "golden/a.record").read_text()
