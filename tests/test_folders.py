"""The folders of src/ keep the order that docs/architecture.md gives them."""

import re

from harness import ROOT

SOURCE = ROOT / "src"
ORDER = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.M)


def includes(path):
    return re.findall(r'^#\s*include "(.*)"', path.read_text(), re.M)


def all_includes(name):
    return {name}.union(*map(all_includes, includes(SOURCE / name)))


def test_the_page_lists_every_folder():
    assert sorted(ORDER) == sorted(path.name for path in SOURCE.iterdir())


def test_a_folder_includes_only_itself_and_those_before_it():
    pairs = [(path.relative_to(SOURCE), name) for path in SOURCE.glob("*/*.[ch]")
             for name in includes(path)]
    assert len(pairs) > 500
    assert [f"{path} includes {name}" for path, name in pairs
            if name.split("/")[0] not in ORDER[:ORDER.index(path.parts[0]) + 1]] == []


def test_a_job_is_described_with_no_gl():
    assert "gl/api.h" in all_includes("render/renderer.h")
    assert "gl/api.h" not in all_includes("job/job.h")
