"""The docs, followed as a new user would."""

import json
import os
import re
import subprocess

import pytest

from harness import BUILD, GLBAKE, ROOT, blocks, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GIT_USER = {"GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@test.invalid",
            "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@test.invalid"}


def follow(commands, folder):
    """Every command must succeed, unless a comment after it gives another status."""
    script = re.sub(r"^(.*\S) +# exits with status (\d)$",
                    r'status=0; \1 || status=$?; test "$status" = \2',
                    commands.replace(" && ", "\n"), flags=re.M)
    result = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script],
                            cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL,
                            env=environment(PATH=f"{BUILD}:{os.environ['PATH']}", **GIT_USER))
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


# test_ci_recipes.py runs ci.md, and test_install.py does what install.md says.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")
                                  and page.name != "ci.md"], ids=lambda page: page.name)
def test_commands_run_in_an_empty_folder(tmp_path, page):
    commands = "".join(blocks(page, "sh"))
    assert "glbake" in commands
    follow(commands, tmp_path)
    assert list(tmp_path.iterdir())


def test_jobs_and_parts_of_jobs_are_valid(work):
    work.run("init", "fire")
    texts = [text for page in PAGES for text in blocks(page, "json") if "json.schemas" not in text]
    assert len(texts) >= 9
    for text in texts:
        job = text if text.startswith("{") else '{"frames": 4, "layers": [], %s}' % text
        assert json.loads(job) and work.run("check", work.write("jobs/a.json", job)).err == ""


@pytest.mark.parametrize("name", ["numbers.md", "mutation.md"])
def test_the_first_example_prints_what_the_page_shows(tmp_path, name):
    page = ROOT / "docs" / name
    assert follow(blocks(page, "sh")[0], tmp_path).endswith(blocks(page, "text")[0])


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
