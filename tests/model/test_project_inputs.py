"""What the constraints of term projects accept, and what they refuse."""

import math
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from csplab import (
    LimitError,
    ModelError,
    Problem,
    all_different,
    all_equal,
    bin_packing,
    cardinality,
    cumulative,
    element,
    increasing,
    inverse,
    no_overlap,
    no_overlap_2d,
    routes,
    subcircuit,
)
from csplab._model.expressions import extents


def count(make):
    p = Problem()
    p.add(make(*p.vars("xyz", range(3))))
    return p.count()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda x, y, z: no_overlap([x, y], [z - 1, 1]), "as low as -1"),
        (lambda x, y, z: no_overlap([x, y], element([1, -2, 1], z) * np.ones(2, int)), "as low"),
        (lambda x, y, z: cumulative([x, y], 1, [1, -1], 1), "cannot be negative"),
        (lambda x, y, z: cumulative([x, y], 1, [1, y - z], 1), "cannot be negative"),
        (lambda x, y, z: no_overlap_2d([x], [y], -1, 1), "cannot be negative"),
        (lambda x, y, z: no_overlap([x, y], 1, present=[z > 0]), "1 presences for 2"),
        (lambda x, y, z: no_overlap([x, y], 1, present=[z, 2]), "conditions"),
        (lambda *xs: bin_packing(xs, [1, -2, 3], 3), "cannot be negative"),
        (lambda *xs: bin_packing(xs, [1.5, 2, 3], 3), "must be an int"),
        (lambda *xs: bin_packing(xs, {1, 2, 3}, 3), "no order"),
        (lambda *xs: bin_packing(xs, [2**60] * 3, 2**60), "overflow"),
        (lambda *xs: routes(xs, 1, [1, 1, 1], 2), "must be 0"),
        (lambda *xs: routes(xs, 1, [1], 2), "one for each"),
        (lambda *xs: routes(xs, 4, [], 2), "only 3 places"),
        (lambda *xs: routes(xs, 1, 1, xs[0]), "constants"),
        (lambda *xs: cardinality(xs, {0: (1, 2)}), "range"),
        (lambda *xs: cardinality(xs, {0: range(0, 4, 2)}), "go up by 1"),
        (lambda *xs: cardinality(xs, {"off": 1}), "no variable has"),
        (lambda *xs: cardinality(xs, [1, 1, 1]), "dict"),
        (lambda *xs: all_different(xs, except_value=range(2)), "no variable has"),
        (lambda x, y, z: all_different([x, y], except_value=z), "constant"),
        (lambda x, y, z: all_equal([x, "y"]), "problem.var"),
        (lambda x, y, z: inverse([x, y], [z]), "one length"),
        (lambda *xs: increasing(xs, "strict"), "True or False"),
        (lambda x, y, z: element([[1, 2]], (x, y, z)) == 1, "too many coordinates"),
        (lambda x, y, z: element([{1, 2}], (x, y)) == 1, "no order"),
        (lambda x, y, z: element([[1, 2]], (x, "y")) == 1, "no item"),
        (lambda x, y, z: element([[0, math.nan]], (x, y)) <= 1, "not always"),
        (lambda x, y, z: element([0, math.inf], x) <= element([0, math.inf], y), "inf from inf"),
        (lambda x, y, z: 2 ** (x - 1) == 1, "cannot be negative"),
        (lambda x, y, z: 2 ** (50 * x) == 1, "overflow"),
        (lambda x, y, z: abs(0.5 * x) <= 1, "may be a float"),
    ],
)
def test_refusals(make, message):
    with pytest.raises((ModelError, TypeError), match=message):
        count(make)


@pytest.mark.parametrize(
    "make",
    [
        subcircuit,
        lambda xs: routes(xs, 1, 1, 5),
        lambda xs: inverse(xs, xs),
        lambda xs: bin_packing(xs, 1, [1, 1, 1]),
        lambda xs: element([[0] * 3] * 3, xs[:2]) == 0,
    ],
)
def test_counting_from_1_is_refused(make):
    p = Problem()
    with pytest.raises(ModelError, match=r"counts? from"):
        p.add(make(p.vars("xyz", range(1, 4))))


def test_sizes_beyond_the_limits_are_refused():
    p = Problem()
    xs = p.array("x", 2100, range(10**9))
    for make in (subcircuit, lambda xs: inverse(xs, xs), lambda xs: bin_packing(xs, 1, 5)):
        with pytest.raises(LimitError):
            make(xs)


def test_what_has_labels_goes_by_them():
    sizes = {"z": 3, "x": 1, "y": 2}
    for given in (sizes, pd.Series(sizes), [1, 2, 3]):
        assert count(lambda *xs, given=given: [bin_packing(xs, given, 3), xs[0] == xs[1]]) == 6
    assert count(lambda *xs: bin_packing(xs, sizes, defaultdict(lambda: 3))) == 12
    assert count(lambda *xs: cardinality(xs, Counter([0, 0, 1]))) == 3
    assert count(lambda *xs: no_overlap(xs, 1, present={"z": False, "x": 1, "y": xs[1] > 0})) == 21


def test_every_kind_of_matrix():
    rows = [[3 * i + j for j in range(3)] for i in range(3)]
    pairs = {(i, j): rows[i][j] for i in (2, 0, 1) for j in range(3)}
    frame = pd.DataFrame(rows).iloc[::-1, ::-1]
    for matrix in (rows, np.array(rows), frame, pairs, pd.Series(pairs), Counter(pairs)):
        assert count(lambda x, y, z, m=matrix: element(m, (x, y)) == 3 * x + y) == 27
        assert count(lambda x, y, z, m=matrix: element(m, (x, 2)) == 3 * x + 2) == 27


def test_items_that_are_logic_need_no_brackets():
    def either(x, y):
        return all_equal([x, y]) | increasing([x, y])

    assert count(lambda x, y, z: increasing([either(x, y), z])) == 21
    assert count(lambda x, y, z: all_equal([either(x, y), z])) == 9
    assert count(lambda x, y, z: all_different([either(x, y), 99 * z], except_value=0)) == 27
    assert count(lambda x, y, z: no_overlap_2d([either(x, y), z], 0, 1, 1)) == 18


def test_counts_with_defaults_could_mean_two_things():
    for counts in (defaultdict(lambda: 1), Counter([0, 1])):
        with pytest.raises(ModelError, match="free or take the default"):
            count(lambda *xs, counts=counts: cardinality(xs, counts))
    assert count(lambda *xs: cardinality(xs, defaultdict(int, dict.fromkeys(range(3), 1)))) == 6


def test_demands_that_count_from_1_are_refused():
    for demands in ({1: 0, 2: 5, 3: 7}, pd.Series([0, 5, 7], [1, 2, 3])):
        with pytest.raises(ModelError, match="count from 0"):
            count(lambda *xs, demands=demands: routes(xs, 1, demands, 5))
    assert count(lambda *xs: routes(xs, 1, {2: 2, 1: 3}, 5)) == 2


def test_a_shared_amount_is_measured_once(monkeypatch):
    measured, bounds = [], extents.bounds
    monkeypatch.setattr(extents, "bounds", lambda item: measured.append(item) or bounds(item))
    starts = Problem().array("start", 20, range(9))
    no_overlap(starts, [starts.sum()] * 20)
    assert len(measured) == 1


def test_an_array_refuses_a_domain_for_each_label():
    with pytest.raises(ModelError, match="holds whole domains"):
        Problem().array("x", (["Ann", "Bo"], 2), {"Ann": ["day"], "Bo": ["day", "off"]})
    assert Problem().array("x", ["Ann", "Bo"], {"day": 8, "off": 0}).shape == (2,)


def test_nested_lists_go_with_a_grid_of_starts():
    start = Problem().array("start", (2, 2), range(6))
    assert repr(no_overlap(start, [[1, 2], [3, 4]])) == repr(no_overlap(start, [1, 2, 3, 4]))
    with pytest.raises(ModelError, match="shape"):
        no_overlap(start, [[1, 2, 3], [4]])


def test_an_optimum_equals_the_dict_of_its_values():
    p = Problem()
    best = p.maximize(p.var("x", range(3)))
    assert best == {"x": 2} == best != {"x": 1}


def test_a_lookup_takes_expressions_that_are_constant():
    nothing = Problem().penalty
    assert count(lambda x, y, z: element([nothing, 1, nothing], x) == 0) == 18
