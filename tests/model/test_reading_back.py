"""`solution[anything]` has the shape of what it is given."""

from collections import deque

import numpy as np
import pandas as pd
import pytest
from csplab import ModelError, Problem


@pytest.fixture(params=["assignment", "optimum"])
def solved(request):
    p = Problem()
    x, y = p.var("x", [1]), p.var("y", [2])
    return p.solve() if request.param == "assignment" else p.minimize(x), x, y


def test_containers(solved):
    solution, x, y = solved
    assert solution[{"a": [x, (y, 7)], "b": x < y}] == {"a": [1, (2, 7)], "b": True}
    assert solution[["y", "x"]] == solution[iter([y, x])] == [2, 1]
    assert solution[np.array([[x, y, x + y]])].tolist() == [[1, 2, 3]]
    frame = solution[pd.DataFrame([[x, y], [-x, 5]], ["r", "s"], ["a", "b"])]
    assert frame.equals(pd.DataFrame([[1, 2], [-1, 5]], ["r", "s"], ["a", "b"]))
    assert solution[pd.Series({"b": y, "a": x})].equals(pd.Series({"b": 2, "a": 1}))


def test_what_cannot_be_read(solved):
    solution, x, _ = solved
    for wrong, error in [
        ("z", KeyError),
        (("x", "y"), KeyError),
        ({"a": "x"}, TypeError),
        ([Problem().var("x", [1])], ModelError),
        ([1 // (x - 1)], ModelError),
    ]:
        with pytest.raises(error):
            solution[wrong]


def test_an_array():
    p = Problem()
    x = p.array("x", (["a", "b"], 2), range(4))
    p.add(x == [[0, 1], [2, 3]])
    values = p.solve()[x]
    assert values == [[0, 1], [2, 3]] and values != values.T.tolist()
    assert (values["b", 0], values.sum(), values.to_pandas().loc["a", 1]) == (2, 6, 1)
    with pytest.raises(KeyError):
        p.start({("x", "a", 0): 0}, inference="none").assignment[x]


def test_an_optimum_goes_where_an_assignment_does():
    p = Problem()
    x, y = p.vars("xy", range(3))
    best = p.maximize(x - y)
    assert p.allows(best) and not p.violations(best) and p.start(best).is_solved
    assert p.solve(hint=best) == dict(best) == {"x": 2, "y": 0}


@pytest.mark.parametrize("values", [[None, 1], [0.5, 2**60 + 1], [-1, 2**63], ["a", None]], ids=str)
def test_no_container_changes_a_value(values):
    p = Problem()
    xs = [p.var(at, [value]) for at, value in enumerate(values)]
    solution = p.solve()
    assert solution[np.array(xs)].tolist() == solution[pd.Series(xs)].tolist() == values
    assert solution[pd.DataFrame({"a": xs})]["a"].tolist() == values
    assert solution[[deque(xs)]] == [values]
    array = p.array("x", (2, 1), values)
    p.add(array[:, 0] == values)
    assert p.solve()[array].to_pandas()[0].tolist() == values
    assert p.solve()[array[:, 0]].to_pandas().tolist() == values
