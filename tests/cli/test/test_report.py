"""The reports of `glbake test`: JUnit and annotations."""

import os
from xml.etree import ElementTree

from suite_support import RAMP, add_job, ramp

MARKUP = "<img src=x onerror=alert(1)>&'\",%:"


def add_suite(work):
    add_job(work, "a-passes")
    work.write("golden/a-passes.png", ramp())
    add_job(work, "clear", RAMP.replace("/ 255.0, 1.0", "/ 255.0, 0.0"), frames=2)
    for frame in range(2):
        golden = ramp(frame) * (1, 1, 1, 0)
        golden[2, 3:5 - frame, 2] = 140 + frame
        work.write(f"golden/clear/{frame:04}.png", golden)
    add_job(work, MARKUP, "void main() { oops; } // </script><b>]]>\x01")


def test_junit_and_annotations_keep_names_as_text(work):
    add_suite(work)
    out = work.run("test", "--junit", "r.xml", env={"GITHUB_ACTIONS": "true"}, status=1).out
    suite = ElementTree.parse(work / "r.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    failures = {case.get("name"): case.findtext("failure") for case in suite}
    assert "</script><b>]]>" in failures[MARKUP] and failures["a-passes"] is None
    assert "2 of 2 frames differ" in failures["clear"]
    first, second = [line for line in out.splitlines() if line.startswith("::")]
    assert first.startswith(
        "::error file=jobs/<img src=x onerror=alert(1)>&'\"%2C%25%3A.frag,line=1")
    assert second.startswith("::error file=jobs/clear.json,title=glbake failed%3A clear::2 of 2")
    assert out.endswith("\n1 passed, 2 failed\n")
    assert "::error" not in work.run("test", status=1).out


def test_documents_stay_valid_with_a_name_that_is_not_utf8(work):
    work.write(os.fsdecode(b"jobs/caf\xe9s.json"), "{")
    result = work.run("test", "--json", "--junit", "r.xml", status=1,
                      env={"GITHUB_ACTIONS": "true"})
    assert result.json["failed"] == 1
    assert ElementTree.parse(work / "r.xml").find("*/testcase").get("name") == "cafs"


def test_an_annotation_points_at_the_edited_file_by_a_plain_path(work):
    add_job(work, "a", '#include "../lib/blue.glsl"\n' + RAMP)
    work.write("lib/blue.glsl", "#define BLUE 10.0\n")
    work.run("test", "--update")
    work.write("lib/blue.glsl", "#define BLUE 90.0\n")
    said = work.run("test", env={"GITHUB_ACTIONS": "true"}, status=1).out
    assert "::error file=lib/blue.glsl," in said and ".." not in said
