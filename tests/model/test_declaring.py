"""What is declared is taken as it was meant, or is refused with an error that says why."""

import copy
import itertools
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from csplab import FormatError, GraphColoring, LimitError, ModelError, Problem, Queens
from csplab._base import limits
from csplab._base.options import INFERENCES
from csplab._model.expressions.operators import condition
from support.helpers import problem_with
from support.random_problems import declared

METHODS = [{}, {"backjump": True}, *({"inference": inference} for inference in INFERENCES)]


@pytest.mark.parametrize("kind", [set, frozenset])
def test_a_set_of_variables_is_refused_where_their_order_matters(kind):
    problem = problem_with("ab", range(2))
    for add in (
        lambda: problem.add_constraint(lambda b, a: b < a, kind("ba")),
        lambda: problem.add_table(kind("ba"), [(0, 1)]),
        lambda: problem.add_all_different(kind("ba"), offsets=[0, 1]),
    ):
        with pytest.raises(ModelError, match="set has no order"):
            add()
    problem.add_constraint(lambda b, a: b != a, kind("ba"))
    problem.add_table(kind("ba"), [(0, 1), (1, 0)])
    problem.add_all_different(kind("ba"), offsets=[3, 3])
    problem.add_constraint(lambda a: a == 0, kind("a"))
    assert list(problem.solutions()) == [{"a": 0, "b": 1}]


@pytest.mark.parametrize("size", [3, 400], ids=["evaluated at once", "called"])
@pytest.mark.parametrize("number", [float, np.float32, Fraction, Decimal])
def test_a_predicate_that_returns_weights_is_refused(number, size):
    problem = problem_with("ab", range(1, size))
    with pytest.raises(ModelError, match="Weights belong in an objective"):
        problem.add_constraint(lambda a, b: number(1) / (a + b), "ab")
        problem.solve()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("test", [lambda a, b: a - b, lambda a, b: float(a != b), np.not_equal])
def test_ordinary_truth_values_do_not_warn(test):
    problem = problem_with("ab", range(3))
    problem.add_constraint(test, "ab")
    assert problem.count() == 6


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((1, 2), (1.0, 2.0)),
        (((1,), 0), ((True,), 0)),
        (frozenset([1]), frozenset([1.0])),
        (0.0, -0.0),
        (Decimal("1.0"), Decimal("1.00")),
    ],
    ids=repr,
)
def test_equal_values_keep_their_own_form(first, second):
    problem = declared({"a": [first], "b": [second]})
    for twin in (problem, pickle.loads(pickle.dumps(problem))):
        assert repr(dict(twin.solve())) == repr({"a": first, "b": second})
    problem.add_all_different("ab")
    assert problem.count() == 0


@pytest.mark.parametrize("dtype", ["datetime64[ns]", "datetime64[D]", "timedelta64[ns]"])
def test_numpys_times_stay_times(dtype):
    times = np.array([10**4, 2 * 10**4], dtype)
    problem = problem_with("ab", times)
    problem.add_constraint(lambda a, b: a < b, "ab")
    problem.add_table("ab", np.array([times]))
    solution = problem.solve()
    assert not isinstance(solution["a"], int)
    assert solution.to_list() == list(times)
    assert problem.start({"a": times[0]}).count() == 1


@pytest.fixture(params=["", "ab"], ids=["no variables", "two variables"])
def free(request):
    return problem_with(request.param, range(2))


@pytest.mark.parametrize("constant", [1, -1])
def test_constraints_on_no_variables(free, constant):
    free.add_all_different([])
    free.add_linear({}, "<=", constant)
    holds = constant >= 0
    expected = 2 ** len(free.variables) if holds else 0
    for problem in (free, copy.deepcopy(free), pickle.loads(pickle.dumps(free))):
        for options in METHODS:
            assert problem.count(**options) == len(list(problem.solutions(**options))) == expected
            assert (problem.solve(**options) is not None) == holds
        assert problem.start().count() == expected
        assert [constraint.allows({}) for constraint in problem.constraints] == [True, holds]
        assert problem.allows({}) == (problem.violations({}) == []) == holds
        assert (problem.tree_trace().solution is not None) == holds
    if holds:
        assert free.allows(free.min_conflicts())
    else:
        with pytest.raises(LimitError):
            free.min_conflicts(max_steps=10)


def test_no_run_succeeds_against_a_constraint_that_is_always_false(free):
    free.add_linear({}, "<=", -1)
    assert (free.repairs(max_steps=3).solved, free.ac3().consistent) == (False, False)


def test_a_false_constraint_on_no_variables_reaches_the_queens_shortcuts():
    problem = Queens(6)
    problem.add_linear({}, "==", 1)
    assert (problem.count(), problem.solve(), list(problem.distinct_solutions())) == (0, None, [])


@pytest.mark.parametrize("number", [float, np.float64, np.float32])
def test_whole_floats_are_coefficients(number):
    problem = problem_with("ab", range(5))
    problem.add_linear({"a": number(2), "b": number(-1)}, "==", number(5))
    assert {problem.count(**options) for options in METHODS} == {2}
    assert problem.min_conflicts() in [{"a": 3, "b": 1}, {"a": 4, "b": 3}]
    for bad in (0.5, "nan", "inf"):
        with pytest.raises((ModelError, TypeError), match="coefficient"):
            problem.add_linear({"a": number(bad)}, "==", 1)


@pytest.mark.parametrize("row", [itertools.count, lambda: range(10**12), lambda: (0,) * 10**5])
def test_endless_rows_that_are_too_wide_are_refused_at_the_first(row):
    taken = itertools.count()
    with pytest.raises(ModelError, match="must have 2 values"):
        Queens(8).add_table([0, 1], (row() for _ in taken))
    assert next(taken) == 1


def test_all_tables_together_have_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "PLACES", 500)
    monkeypatch.setattr(limits, "ANSWERS", 250)
    rows = list(itertools.product(range(10), repeat=2))
    for add in (lambda p: p.add_table("ab", rows), lambda p: p.add_constraint(max, "ab")):
        problem = problem_with("ab", range(10))
        add(problem)
        add(problem)
        with pytest.raises(LimitError, match="in all"):
            add(problem)
        assert len(problem.constraints) == 2


def test_a_pickle_of_an_unknown_kind_or_format_is_refused():
    problem = problem_with("ab", range(2))
    problem.add_table("a", [[1]])
    state = problem.start()
    state.assign("a", 1)
    for thing, known, unknown in [(problem, b"table", b"wheel"), (state, b"assign", b"wobble")]:
        with pytest.raises(FormatError, match=unknown.decode()):
            pickle.loads(pickle.dumps(thing).replace(known, unknown))
    with pytest.raises(FormatError, match="newer"):
        Problem().__setstate__(problem.__getstate__() | {"format": 99})


@pytest.mark.parametrize("hub", [0, 999])
def test_a_star_is_counted(hub):
    star = GraphColoring({leaf: [hub] if leaf != hub else [] for leaf in range(1000)}, 3)
    assert star.count() == 3 * 2**999


def test_a_pickled_list_of_steps_grows_about_linearly():
    steps = list(Queens(9).trace(all_solutions=True, max_steps=2000))
    small, large = pickle.dumps(steps[:250]), pickle.dumps(steps[::-1])
    assert len(large) < 2 * 8 * len(small)
    assert pickle.loads(large)[::-97] == steps[::97]


def test_the_domains_of_5000_queens_print_briefly():
    domains = Queens(5000).start().domains
    assert len(repr(domains)) + len(str(domains)) < 100_000


def test_lists_that_are_equal_but_print_differently_stay_apart():
    lists = [[7], [0, 1], [False, True], [0.0, 1.0], [0, 1], [], [2**70, 1], [-(2**63), 2**63 - 1]]
    for problem in (Problem(), Problem()):
        for name, values in enumerate(lists):
            problem.add_variable(name, values)
        assert repr(list(problem.domains.values())) == repr(lists)


def test_a_list_can_be_changed_once_it_is_declared():
    problem, values = Problem(), [1, 2]
    for name in "abc":
        problem.add_variable(name, values)
        values.append(len(values) + 1)
    with pytest.raises(ModelError, match="already"):
        problem.add_variable("b", [1, 2])
    assert (problem.variables, problem.count()) == (["a", "b", "c"], 2 * 3 * 4)


@pytest.mark.parametrize(("kind", "arguments"), [("no such rule", []), ("circuit", [[1]])])
def test_a_rule_that_the_core_lacks_is_named_as_such(kind, arguments):
    problem = Problem()
    problem.add(condition(kind, problem.vars("ab", range(3)), arguments))
    with pytest.raises(RuntimeError, match="no rule of this kind"):
        problem.count()
