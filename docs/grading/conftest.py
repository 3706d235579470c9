"""Gives partial credit: each test that passes earns the points of its `points` mark."""

POINTS = {}


def pytest_configure(config):
    config.addinivalue_line("markers", "points(n): what the test is worth")


def pytest_collection_modifyitems(items):
    for item in items:
        if mark := item.get_closest_marker("points"):
            POINTS[item.nodeid] = mark.args[0]


def pytest_terminal_summary(terminalreporter):
    passed = {report.nodeid for report in terminalreporter.stats.get("passed", [])}
    earned = {test: points * (test in passed) for test, points in POINTS.items()}
    for test, points in earned.items():
        terminalreporter.write_line(f"{points:3}/{POINTS[test]} {test.split('::')[-1]}")
    terminalreporter.write_line(f"Score: {sum(earned.values())}/{sum(POINTS.values())}")
