"""The constraints of term projects, against naive checkers."""

import pickle
import random
from itertools import product

import pytest
from csplab import (
    Problem,
    all_different,
    all_equal,
    bin_packing,
    cardinality,
    count_distinct,
    element,
)
from support.expression_twins import SEEDS, random_models, value_or_none
from support.project_twins import TEST_MAKERS, ProjectTwins, is_packed

INFERENCES = ["none", "forward", "singleton", "arc", "gac"]


def rows(solutions):
    return sorted((tuple(solution.values()) for solution in solutions), key=repr)


def check(problem, expected, inference):
    expected = sorted(expected, key=repr)
    assert rows(problem.solutions()) == expected, str(problem)
    assert rows(problem.solutions(inference=inference)) == expected, str(problem)
    assert pickle.loads(pickle.dumps(problem)).count() == len(expected), str(problem)
    assert rows(filter(None, [problem.solve()])) in ([[row] for row in expected] or [[]])


@pytest.mark.parametrize("make", TEST_MAKERS)
def test_each_alone_and_negated(make):
    for seed in range(20 * SEEDS):
        twins = ProjectTwins(random.Random(seed))
        twins.tests = [make(twins.rng)]
        ours, theirs = twins.condition(0)
        must_hold = seed % 4 > 0
        twins.problem.add(ours if must_hold else ~ours)
        expected = [row for row in twins.rows() if theirs(row) == must_hold]
        check(twins.problem, expected, INFERENCES[seed % 5])


def test_nested_in_logic_and_in_objectives():
    for number, (twins, expected) in enumerate(random_models(120, 2, ProjectTwins)):
        problem = twins.problem
        check(problem, expected, INFERENCES[number % 5])
        assert (problem.explain() is None) == bool(expected)
        ours, theirs = twins.number(2)
        problem.add(ours == ours)  # This holds where it has a value.
        values = {value_or_none(theirs, row) for row in expected} - {None}
        best = problem.minimize(ours)
        assert (best and best.value) == min(values, default=None), (str(problem), ours)


DOMAINS = [["a", "b", None], ["b", 1, "a"], [None, (0, 1), "a", 1], range(3)]
PRICES = {"a": {"b": 2, 1: 0}, None: {"a": 2, "b": 1}}
ON_WORDS = [
    (lambda a, b, c, n: all_equal([a, b, c]), lambda a, b, c, n: a == b == c),
    (
        lambda a, b, c, n: count_distinct([a, b, c, a, "a"]) == n,
        lambda *xs: len({*xs[:3], "a"}) == xs[3],
    ),
    (
        lambda a, b, c, n: all_different([a, b, c], except_value=None),
        lambda a, b, c, n: a != b != c and (a != c or a is None),
    ),
    (
        lambda a, b, c, n: cardinality([a, b, c, c], {"a": n, None: range(2)}),
        lambda a, b, c, n: [a, b, c, c].count("a") == n and c is not None,
    ),
    (
        lambda a, b, c, n: bin_packing([a, b, c], [1, 2, 1], {"a": n, "b": 2, 1: 2, None: 1}),
        lambda a, b, c, n: is_packed([a, b, c], [1, 2, 1], {"a": n, "b": 2, 1: 2, None: 1}),
    ),
    (
        lambda a, b, c, n: element(PRICES, (a, b)) == n,
        lambda a, b, c, n: PRICES.get(a, {}).get(b) == n,
    ),
]


@pytest.mark.parametrize("must_hold", [True, False])
@pytest.mark.parametrize(("ours", "theirs"), ON_WORDS)
def test_variables_of_words(ours, theirs, must_hold):
    p = Problem()
    condition = ours(*map(p.var, "wxyz", DOMAINS))
    p.add(condition == must_hold)
    check(p, [row for row in product(*DOMAINS) if theirs(*row) == must_hold], "gac")


def test_decimals_mean_what_they_print():
    p = Problem()
    a, b = p.vars("ab", range(3))
    p.add(1.5 * a + 2.25 * b <= 3.5)
    assert p.count() == 4
    p.add(0.1 * a + 0.1 == 0.3)
    assert rows(p.solutions()) == [(2, 0)]
