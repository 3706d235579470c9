import os
import re
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["pytester"]

# A shell's background job starts out deaf to Ctrl-C, and the tests that press it would never end.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a new file, and gives its path."""

    def written(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@pytest.fixture
def public_data():
    """Other people's files, which the project does not ship."""
    folder = Path(os.environ.get("CSPLAB_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data files are absent")
    return folder


#: How a test fails when it needs a package outside the `portable` group, or more than Pyodide has.
LACKS = ["No module named '(numpy|pandas|distributed|nbclient|nbformat|ortools)'", "needs OR-Tools"]
LACKS += ["No module named 'cpmpy'", "needs CPMpy"]
if sys.platform == "emscripten":
    LACKS += ["OR-Tools does not run", "not support processes", "lacks multiprocessing"]
    LACKS += ["can't start new thread"]


def _skip_for_a_lack(report, failure):
    """Only where CSPLAB_PORTABLE says that the platform cannot have it all."""
    lack = report.failed and re.search("|".join(LACKS), failure)
    if lack and os.environ.get("CSPLAB_PORTABLE"):
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, lack[0])
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    return _skip_for_a_lack((yield), str(call.excinfo and call.excinfo.value))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    return _skip_for_a_lack(report, report.longreprtext)


def pytest_timeout_set_timer():
    """Pyodide has neither signals nor threads to time a test with."""
    return sys.platform == "emscripten" or None
