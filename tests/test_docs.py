"""The docs, followed as a new user would."""

import json
import os
import re
import shlex
import subprocess

import pytest

from harness import BUILD, GLBAKE, ROOT, blocks, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


# test_ci_recipes.py runs ci.md, and test_install.py does what install.md says.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")
                                  and page.name != "ci.md"], ids=lambda page: page.name)
def test_commands_run_in_an_empty_folder(tmp_path, page):
    commands = "".join(blocks(page, "sh"))
    assert "glbake" in commands
    result = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", commands.replace(" && ", "\n")],
                            cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL,
                            env=environment(PATH=f"{BUILD}:{os.environ['PATH']}"))
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.iterdir())


def test_jobs_and_parts_of_jobs_are_valid(work):
    work.run("init", "fire")
    work.write("jobs/color.glsl", blocks(ROOT / "docs/numbers.md", "glsl")[0])
    texts = [text for page in PAGES for text in blocks(page, "json") if "json.schemas" not in text]
    assert len(texts) >= 9
    for text in texts:
        job = text if text.startswith("{") else '{"frames": 4, "layers": [], %s}' % text
        assert json.loads(job) and work.run("check", work.write("jobs/a.json", job)).err == ""


def test_the_page_on_numbers_is_right(work):
    page = ROOT / "docs/numbers.md"
    work.write("color.glsl", blocks(page, "glsl")[0])
    work.run("test", work.write("color.json", blocks(page, "json")[0]))
    command, *printed = blocks(page, "console")[0].splitlines()
    assert work.run(*shlex.split(command)[2:]).out.splitlines() == printed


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
