"""`glbake test`: the cause of a failure, drift, and --skip-unchanged."""

import base64
import ctypes
import re
import shutil

import pytest
from PIL import Image

from harness import Workspace, faulty, read_png
from suite_support import (GAIN, SOFTPIPE, add_drifting_job, add_job, commit, edit, files_below,
                           git, kinds, ramp, to_format_1, verdict)


def rewrite_record(work, **lines):
    """Gives lines other values, and seals the record anew so that they alone have changed."""
    heading, _, body = (work / "golden/a.record").read_text().split("\n", 2)
    for key, value in lines.items():
        body, count = re.subn(rf"(?m)^{key} .*", f"{key} {value}", body)
        assert count == 1
    digest = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    digest.argtypes, digest.restype = [ctypes.c_char_p, ctypes.c_size_t], ctypes.c_uint64
    seal = digest(body.encode(), len(body.encode()))
    work.write("golden/a.record", f"{heading}\nseal {seal:016x}\n{body}")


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
    "version": lambda work: rewrite_record(work, version="0.0.1", build="0123456789abcdef"),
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
    lost, seal = sorted(before - set((work / "golden/a.record").read_text().splitlines()))
    assert seal.startswith("seal ")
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
    edit(work, "golden/a.record", "glbake-record 2", "glbake-record 3")
    assert "format version 3" in work.run("test", "--update", status=1).out
    work.write("golden/a.record", sound.replace("input", "<<<<<<< HEAD\ninput", 1))
    assert "golden/a.record:8:1: warning: the record is damaged" in work.run("test", "--update").err
    assert (work / "golden/a.record").read_text() == sound


def test_digests_are_xxh3(work):
    """Stored records depend on the algorithm. This is its digest of no bytes."""
    add_job(work, "a", '#include "empty.glsl"\nvoid main() { gl_FragColor = gl_FragCoord; }')
    work.write("jobs/empty.glsl", "")
    work.run("test", "--update")
    assert "\ninput 2d06800538d394c2 empty.glsl\n" in (work / "golden/a.record").read_text()


def assert_no_shortcut_passes(work):
    work.run("test", status=1)
    work.run("test", "--skip-unchanged", status=1)
    work.run("test", "--skip-unchanged", "--allow-drift", env=SOFTPIPE, status=1)


def test_two_branches_cannot_piece_a_record_together(work):
    add_job(work, "a", '#include "one.glsl"\n#include "gap.glsl"\n#include "two.glsl"\n'
                       "void main() { gl_FragColor = vec4(gl_FragCoord.xy / 16., ONE * TWO, 1); }")
    for name in "one", "gap", "two":
        work.write(f"jobs/{name}.glsl", f"#define {name.upper()} 0.0\n")
    work.run("test", "--update")
    commit(work)
    records = {}
    for name in "one", "two":
        git(work, "checkout", "-b", name, "main")
        edit(work, f"jobs/{name}.glsl", "0.0", "1.0")
        assert verdict(work, "--update")["status"] == "passed"
        records[name] = (work / "golden/a.record").read_text().splitlines(keepends=True)
        commit(work)
    assert "CONFLICT" in git(work, "merge", "one", check=False).stdout
    # Whichever seal is kept, the other lines are as Git merges them.
    for seal in records["one"][1], records["two"][1]:
        work.write("golden/a.record", "".join(
            seal if one.startswith("seal") else one if "one.glsl" in one else two
            for one, two in zip(records["one"], records["two"])))
        assert_no_shortcut_passes(work)
        assert "record" in kinds(verdict(work, status=1)["causes"])


@pytest.mark.parametrize("looser", [
    ["--tolerance", 60], ["--max-pixels", 256], ["--max-flip", 0.9], ["--set", "test.tolerance=60"],
    ["--ignore", "0,0,16,8"]], ids=str)
def test_a_looser_run_refreshes_no_record(work, looser):
    add_job(work, "a")
    work.run("test", "--update")
    record = (work / "golden/a.record").read_text()
    edit(work, "jobs/a.frag", "at.y, BLUE", "at.y, at.y > 99.0 ? 140.0 : BLUE")
    assert "looser settings" in work.run("test", "--update", *looser).err
    assert (work / "golden/a.record").read_text() == record
    assert_no_shortcut_passes(work)


def test_a_looser_run_that_accepts_one_frame_leaves_no_other_stale(work):
    add_job(work, "a", frames=2)
    work.run("test", "--update")
    edit(work, "jobs/a.frag", "at.y, BLUE", "at.y, BLUE + 10.0 + 90.0 * u_time")
    work.run("test", "--update", "--tolerance", 20)
    assert [read_png(work / f"golden/a/000{i}.png")[0, 0, 2] for i in (0, 1)] == [110, 200]


def test_the_same_files_under_other_names_are_a_change(work):
    add_job(work, "a", '#include "x.glsl"\n#include "y.glsl"\n#undef V\n#include "z.glsl"\n'
                       "void main() { gl_FragColor = vec4(gl_FragCoord.xy / 16., V, 1); }")
    work.write("jobs/x.glsl", "#undef V\n#define V 0.2\n")
    work.write("jobs/y.glsl", "#undef V\n#define V 0.8\n")
    (work / "jobs/z.glsl").symlink_to("x.glsl")
    work.run("test", "--update")
    (work / "jobs/z.glsl").unlink()
    (work / "jobs/z.glsl").symlink_to("y.glsl")
    assert_no_shortcut_passes(work)
    assert "a name leads to another" in work.run("test", status=1).out


def test_another_build_of_one_version_proves_nothing(work):
    add_drifting_job(work)
    lines = (work / "golden/a.record").read_text().splitlines()
    assert [len(line) for line in lines if line.startswith("build ")] == [22]
    rewrite_record(work)
    assert verdict(work, "--skip-unchanged")["status"] == "unchanged"
    rewrite_record(work, build="0123456789abcdef")
    assert verdict(work, "--skip-unchanged")["status"] == "passed"
    assert "another build" in work.run("test", "--allow-drift", env=SOFTPIPE, status=1).out


def test_a_recompressed_golden_is_the_same_golden(work):
    add_drifting_job(work)
    record, golden = (work / "golden/a.record").read_text(), (work / "golden/a.png").read_bytes()
    Image.open(work / "golden/a.png").convert("L").save(work / "golden/a.png", compress_level=0)
    assert (work / "golden/a.png").read_bytes() != golden
    assert verdict(work, "--skip-unchanged")["status"] == "unchanged"
    assert verdict(work, "--allow-drift", env=SOFTPIPE)["status"] == "drift"
    work.run("test", "--update")
    assert (work / "golden/a.record").read_text() == record


def test_a_record_of_format_1_names_causes_and_is_upgraded(work):
    add_drifting_job(work)
    current, golden = (work / "golden/a.record").read_text(), (work / "golden/a.png").read_bytes()
    to_format_1(work, "a")
    assert verdict(work, "--skip-unchanged")["status"] == "passed"
    edit(work, "jobs/gain.glsl", "4.0", "5.0")
    assert "cause: input changed: jobs/gain.glsl\n" in work.run("test", status=1).out
    work.write("jobs/gain.glsl", GAIN)
    said = work.run("test", "--allow-drift", env=SOFTPIPE, status=1).out
    assert "the driver changed" in said and "--update on the recorded driver upgrades it" in said
    assert verdict(work, "--update")["status"] == "passed"
    assert (work / "golden/a.record").read_text() == current
    assert (work / "golden/a.png").read_bytes() == golden


def test_the_files_of_the_first_release_open(work):
    job = '{"size": [2, 2], "background": "red", "layers": []}'
    work.write("jobs/a.json", job)
    work.write("golden/a.png", base64.b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAGUlEQVR4nAEOAPH/Af8AAAAAAAIAAAAAAAANHQED"
        "XLTvHQAAAABJRU5ErkJggg=="))
    work.write("golden/a.record", """glbake-record 1
version 0.1.0
driver egl; OpenGL ES 3.2 Mesa 22.3.6; llvmpipe (LLVM 15.0.6, 256 bits); mediump 16
input 3fccaca56b0c9276 a.json
golden 88fdec59d1a2ddc9 a.png
""")
    assert work.run("test").err == ""
    work.write("jobs/a.json", job.replace("red", "blue"))
    causes = kinds(verdict(work, status=1)["causes"])
    assert "input" in causes and "golden" not in causes
    work.write("jobs/a.json", job)
    work.write("golden/a.png", ramp()[:2, :2])
    causes = kinds(verdict(work, status=1)["causes"])
    assert "golden" in causes and "input" not in causes


def test_a_picture_that_does_not_repeat_is_no_golden(work):
    add_job(work, "a")
    said = work.run("test", "--update", env=faulty("unsteady"), status=1).out
    assert "a second drawing of frame 0 is not the same" in said
    assert not (work / "golden").exists() or not files_below(work / "golden")
