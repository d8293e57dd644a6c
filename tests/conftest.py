import os

import pytest

pytest.register_assert_rewrite("browser_support", "harness")

from browser_support import Browser  # noqa: E402
from harness import OTHER_DRIVER, SOFTWARE_ONLY, Workspace  # noqa: E402

pytest_plugins = ["totals"]

os.environ.update({name: value for name, value in SOFTWARE_ONLY.items() if value})


@pytest.fixture(scope="session", autouse=True)
def no_gpu_by_accident(tmp_path_factory):
    info = Workspace(tmp_path_factory.mktemp("driver")).run("info", "--json").json
    assert OTHER_DRIVER or info["kind"] == "software", "the tests need Mesa's software driver"


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path)


# glbake does the same work for Firefox as for Chromium.
@pytest.fixture(scope="session", params=["chromium",
                                         pytest.param("firefox", marks=pytest.mark.plain_only)])
def browser(request):
    with Browser(request.param) as started:
        yield started


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """One worker runs all the tests of a browser, so that it starts once. The files of this
    folder, which have the longest tests, go first."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(item.callspec.params["browser"]))
    items.sort(key=lambda item: item.path.parent != config.rootpath / "tests")
