"""The autograder for `queens_lab.py`."""

import ast
import importlib
from pathlib import Path

import pytest
from csplab import Queens
from csplab.testing import check_pruning, check_solutions, check_trace, check_variable_order

pytestmark = pytest.mark.timeout(10)
MOVES = [(7, 2), (0, 7), (1, 3)]


@pytest.fixture
def lab():
    """The submission. It is imported here so that the time-out covers that too."""
    for node in ast.walk(ast.parse(Path(__file__).with_name("queens_lab.py").read_bytes())):
        # `import x`, `from x import y`, and a name given to `__import__`.
        for field in ("name", "module", "value"):
            if str(getattr(node, field, "")).split(".")[0] == "csplab":
                pytest.fail("queens_lab.py may not import csplab", pytrace=False)
    return importlib.import_module("queens_lab")


def queens_as_pruned_by(lab):
    """The board that prunes diagonals if the student tries to, and rows only if not."""
    domains = {column: list(range(8)) for column in range(8)}
    try:
        result = lab.prune(domains, 3, 3)
        after = result if isinstance(result, dict) else domains
        rows_only = all(len(after[column]) >= 7 for column in range(8) if column != 3)
    except Exception:  # The check itself explains that better.
        rows_only = False
    return Queens(8, prune_diagonals=not rows_only)


@pytest.mark.points(30)
def test_prune(lab):
    check_pruning(lab.prune, queens_as_pruned_by(lab))


@pytest.mark.points(20)
def test_choose_column(lab):
    check_variable_order(lab.choose_column, Queens(8))


@pytest.mark.points(20)
def test_print_steps(lab, capsys):
    state = queens_as_pruned_by(lab).start()
    for move in MOVES:
        state.assign(*move)
    lab.print_steps(list(MOVES))
    check_trace(capsys.readouterr().out, state.trace)


@pytest.mark.points(10)
@pytest.mark.parametrize("n", [4, 6, 8])
def test_all_solutions(lab, n):
    check_solutions(lab.all_solutions(n), Queens(n))
