"""Partial credit: a test that passes earns the points of its `points` mark."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

MARKER = "points(n): what the test is worth, in the score that csplab adds up"
_MAX_OUTPUT = 20_000


@dataclass
class _Test:
    name: str
    points: float
    has_passed: bool = False
    output: str = "This test did not finish."

    @property
    def earned(self) -> float:
        return self.points if self.has_passed else 0


class Scoreboard:
    def __init__(self, gradescope: Path | None) -> None:
        self.gradescope = gradescope
        self.tests: dict[str, _Test] = {}
        self.errors: list[str] = []
        self.has_run = False

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if mark := item.get_closest_marker("points"):
            points = mark.args[0] if mark.args else mark.kwargs.get("n")
            if isinstance(points, int | float):  # Another project may have a mark of this name.
                self.tests[item.nodeid] = _Test(item.nodeid.split("::", 1)[-1], points)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.errors.append(_explanation(report))

    def pytest_collection_finish(self) -> None:
        self._write()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test, self.has_run = self.tests.get(report.nodeid), True
        if test and (report.when == "call" or not report.passed):
            test.has_passed, test.output = report.passed, _explanation(report)
            self._write()  # After each test, so that the points survive a run that is killed.

    def pytest_terminal_summary(self, terminalreporter: Any, config: pytest.Config) -> None:
        if not self.tests or _has_own_score(config):
            return
        if self.errors and not self.has_run:
            terminalreporter.write_line(
                "No score: pytest could not collect a file, so no test ran."
            )
            return
        for test in self.tests.values():
            terminalreporter.write_line(f"{test.earned:3g}/{test.points:g} {test.name}")
        total = sum(test.points for test in self.tests.values())
        terminalreporter.write_line(f"Score: {self._score():g}/{total:g}")

    def _score(self) -> float:
        return sum(test.earned for test in self.tests.values())

    def _write(self) -> None:
        """The format is at https://gradescope-autograders.readthedocs.io/en/latest/specs/."""
        if self.gradescope is None:
            return
        tests = [
            {
                "name": test.name,
                "score": test.earned,
                "max_score": test.points,
                "status": "passed" if test.has_passed else "failed",
                "output": test.output,
                "output_format": "text",
            }
            for test in self.tests.values()
        ]
        output = "\n\n".join(self.errors)
        results = {"score": self._score(), "output": output, "output_format": "text"}
        self.gradescope.parent.mkdir(parents=True, exist_ok=True)
        self.gradescope.write_text(json.dumps(results | {"tests": tests}, indent=2), "ascii")


def _explanation(report: pytest.TestReport | pytest.CollectReport) -> str:
    """The message alone where there is one, since a traceback shows the autograder's source."""
    crash = getattr(report.longrepr, "reprcrash", None)
    text: str = crash.message if crash else report.longreprtext
    return text[:_MAX_OUTPUT]


def _has_own_score(config: pytest.Config) -> bool:
    """Whether a conftest.py declares the mark itself, and prints a summary."""
    lines = config.getini("markers")
    is_declared = any(line.startswith(("points(", "points:")) and line != MARKER for line in lines)
    return is_declared and any(
        Path(getattr(plugin, "__file__", "")).name == "conftest.py"
        and hasattr(plugin, "pytest_terminal_summary")
        for plugin in config.pluginmanager.get_plugins()
    )
