import pytest

pytest.register_assert_rewrite("browser_support", "harness")

from browser_support import BROWSERS, Browser  # noqa: E402
from harness import Workspace  # noqa: E402

pytest_plugins = ["totals"]


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request):
    with Browser(request.param) as started:
        yield started
