import os

import pytest

pytest.register_assert_rewrite("browser_support", "harness")

from browser_support import BROWSERS, Browser  # noqa: E402
from harness import Workspace  # noqa: E402


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request):
    with Browser(request.param) as started:
        yield started


def pytest_unconfigure(config):
    """Ends with the totals. A skipped test counts as failed: it has shown nothing."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed = len(reporter.stats.get("passed", []))
    failed = sum(len(reporter.stats.get(kind, [])) for kind in ("failed", "error", "skipped"))
    print(f"{passed} passed, {failed} failed")
    if "GLBAKE_TEST_TALLY" in os.environ:
        with open(os.environ["GLBAKE_TEST_TALLY"], "a") as tally:
            print(passed, failed, file=tally)
