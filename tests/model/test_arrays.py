"""Arrays of variables: their shapes, indices and operators."""

import pickle
import random
from itertools import product

import numpy as np
import pandas as pd
import pytest
from csplab import LimitError, ModelError, Problem, any_of, no_overlap

NURSES, DAYS = ["Ann", "Bo"], ["Mon", "Tue", "Wed"]


def names(cells):
    return [cell.name for cell in cells]


def test_indices_agree_with_numpy():
    rng, shape = random.Random(0), (3, 2, 4)
    ours = Problem().array("x", shape, range(2))
    theirs = np.arange(24).reshape(shape)
    numbers = {("x", *key): theirs[key] for key in product(*map(range, shape))}
    parts = [0, 1, -1, slice(None), slice(1, None), slice(None, None, -1), slice(5, 9)]
    for _ in range(200):
        index = (*rng.choices(parts, k=rng.randint(0, 2)), rng.choice(parts[3:]))
        for one, other in ((ours[index], theirs[index]), (ours.T[index], theirs.T[index])):
            assert one.shape == other.shape
            assert [numbers[name] for name in names(one.flat)] == list(other.flat)


def test_labels():
    shift = Problem().array("shift", (NURSES, DAYS), ["day", "off"])
    assert (repr(shift["Bo", "Tue"]), shift["Bo"]["Tue"].name) == (
        "shift[Bo, Tue]",
        ("shift", "Bo", "Tue"),
    )
    assert shift[:, "Tue":"Wed"].labels == shift[:, 1:].labels == [NURSES, DAYS[1:]]
    assert shift[["Bo", "Ann"], "Mon"].labels == [["Bo", "Ann"]]
    assert list(map(names, shift.columns)) == list(map(names, shift.T.rows))
    assert names(pickle.loads(pickle.dumps(shift)).flat) == names(shift.flat)
    with pytest.raises(KeyError, match="did you mean 'Ann'"):
        shift["Anne"]
    with pytest.raises(ModelError, match="by label or by position"):
        Problem().array("x", range(1, 5), range(2))[1:3]


def test_an_expression_as_an_index():
    p = Problem()
    hours = p.array("hours", (NURSES, DAYS), range(2))
    who, when = p.var("who", NURSES), p.var("when", DAYS)
    p.add(hours.sum() == 1, hours[who, when] == 1)
    assert [s["hours", s[who], s[when]] for s in p.solutions()] == [1] * 6


@pytest.mark.parametrize(
    "shape",
    ["abc", ("abc", 2), True, 2.5, -1, [(0, 1), (1, 0)], ["a", "a"], (10**9, 10**9), range(10**30)],
    ids=repr,
)
def test_what_is_no_shape(shape):
    p = Problem()
    with pytest.raises((TypeError, ModelError, LimitError)):
        p.array("x", shape, range(2))
    assert not p.variables


def test_operators_work_cell_by_cell():
    p = Problem()
    x = p.array("x", 2, range(3))
    p.add(np.array([1, 2]) >= x, any_of(x != [0, 0]), (2 * x - x[::-1] < 4) | (x == 1))
    assert sorted(s[x].flat for s in p.solutions()) == [[0, 1], [1, 0], [1, 1], [1, 2]]
    for misuse in (bool, lambda x: x + np.ones(3, int), lambda x: x[5], lambda x: x[0, 0]):
        with pytest.raises((TypeError, ModelError, IndexError)):
            misuse(x)


ROWS = [[1, 2, 3], [4, 5, 6]]
FRAME = pd.DataFrame(ROWS, NURSES, DAYS).iloc[::-1, ::-1]


def test_operands_go_by_label():
    p = Problem()
    x = p.array("x", (NURSES, DAYS), [1])
    solution, by_nurse, pairs = p.solve(), FRAME.to_dict("index"), FRAME.stack()
    of_variables = {key: weight * x[key] for key, weight in pairs.items()}
    rows = [by_nurse["Ann"], FRAME.loc["Bo"]]
    for other in (ROWS, np.array(ROWS), FRAME, by_nurse, pairs, dict(pairs), of_variables, rows):
        assert solution[x * other] == ROWS
    for other in ([{1, 2, 3}] * 2, set(map(tuple, ROWS)), FRAME.T, FRAME[:1], {"Ann": ROWS[0]}):
        with pytest.raises(ModelError):
            x * other


def test_a_large_table_of_operands_is_read_once():
    class Watched(dict):
        def __iter__(self):
            passes.append(self)
            return super().__iter__()

        def items(self):
            return zip(self, self.values())

    passes = []
    Problem().array("x", (9, 9), [1]) * Watched.fromkeys(product(range(9), repeat=2), 2)
    assert len(passes) < 5


def test_a_grid_of_amounts_must_fit_the_array():
    x = Problem().array("x", (NURSES, DAYS), range(30))
    for durations in (FRAME, np.array(ROWS)):
        assert repr(no_overlap(x, durations)).endswith("[1, 2, 3, 4, 5, 6])")
        with pytest.raises(ModelError):
            no_overlap(x, durations.T)


def test_an_index_or_shape_that_would_be_misread():
    p = Problem()
    x, shift = p.array("x", 3, range(2)), p.array("shift", (NURSES, DAYS), range(2))
    for mask in ([True, False, True], np.arange(3) > 0, p.solve()[x == 0]):
        with pytest.raises(TypeError, match="mask"):
            x[mask]
    with pytest.raises(ModelError, match="never a label"):
        shift[p.var("when", DAYS), p.var("who", NURSES)]
    with pytest.raises(TypeError, match="must be an int"):
        p.array("y", (4 / 2, 6 / 2), range(2))
    assert p.array("z", ([False, True],), range(2))[[True]].labels == [[True]]
