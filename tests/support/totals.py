"""A pytest plugin that lists the tests that were left out, and ends with the totals."""

import os
import re
from collections import Counter

import pytest

from needs import Unavailable

LEFT_OUT = "left out"


def pytest_addoption(parser):
    parser.addoption("--leave-none-out", action="store_true",
                     help="fail a test that needs something which this system does not offer")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    if (call.excinfo and call.excinfo.errisinstance(Unavailable)
            and not item.config.getoption("leave_none_out")):
        report.outcome = "skipped"
        report.left_out_because = str(call.excinfo.value)
        report.longrepr = (str(item.path), item.location[1], report.left_out_because)


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report):
    return (LEFT_OUT, "-", "LEFT OUT") if hasattr(report, "left_out_because") else None


def pytest_terminal_summary(terminalreporter):
    reports = terminalreporter.stats.get(LEFT_OUT, [])
    for reason in sorted({report.left_out_because for report in reports}):
        terminalreporter.line(f"Left out, because {reason}:")
        names = [report.nodeid for report in reports if report.left_out_because == reason]
        for name, count in sorted(Counter(re.split(r"\[|@", name)[0] for name in names).items()):
            terminalreporter.line(f"  {name}" + f" ({count} cases)" * (count > 1))


def count(config, *kinds):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    return sum(len(stats.get(kind, [])) for kind in kinds)


def pytest_sessionfinish(session):
    """A test that is skipped in any other way has shown nothing, and fails the run."""
    if not hasattr(session.config, "workerinput") and count(session.config, "skipped"):
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def pytest_unconfigure(config):
    if hasattr(config, "workerinput") or not config.pluginmanager.has_plugin("terminalreporter"):
        return
    passed, left_out = count(config, "passed"), count(config, LEFT_OUT)
    failed = count(config, "failed", "error", "skipped")
    print(f"{passed} passed, {failed} failed" + f", {left_out} left out" * (left_out > 0))
    if "GLBAKE_TEST_TALLY" in os.environ:
        with open(os.environ["GLBAKE_TEST_TALLY"], "a") as tally:
            print(passed, failed, file=tally)
