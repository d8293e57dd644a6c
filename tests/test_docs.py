"""The docs, followed as a new user would."""

import json
import os
import re
import subprocess

import pytest

from harness import BUILD, GLBAKE, ROOT, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# The commands of the other pages work on files that the reader brings.
SELF_CONTAINED = ["README.md", "docs/jobs.md", "docs/rendering.md", "docs/shaders.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


@pytest.mark.parametrize("name", SELF_CONTAINED)
def test_commands_run_in_an_empty_folder(tmp_path, name):
    script = "".join(blocks(ROOT / name, "sh"))
    assert "glbake" in script
    result = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script.replace(" && ", "\n")],
                            cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL,
                            env=environment(PATH=f"{BUILD}:{os.environ['PATH']}"))
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.rglob("*.png"))


def test_whole_jobs_that_name_no_file_are_valid(work):
    jobs = [text for page in PAGES for text in blocks(page, "json")
            if '"layers"' in text and not re.search(r'\.(png|frag|glsl|json)"', text)]
    assert len(jobs) >= 3
    for text in jobs:
        assert json.loads(text) and work.run("check", work.write("job.json", text)).err == ""


def test_links_lead_somewhere():
    links = [(page, target) for page in PAGES
             for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text())]
    assert len(links) > 20
    for page, target in links:
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), f"{page.name}: {target}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                              for heading in headings], f"{page.name}: {target}"


def test_the_reference_is_not_stale():
    made = subprocess.check_output([ROOT / "scripts/make_reference.py", GLBAKE], text=True,
                                   env=environment())
    assert (ROOT / "docs/reference.md").read_text() == made, "run scripts/make_reference.py"
