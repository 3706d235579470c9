"""Values that the core has only a stand-in for: huge ints, bools, whole floats, undefined ones."""

from enum import IntEnum

import pytest
from csplab import (
    LimitError,
    ModelError,
    Problem,
    all_different,
    apply,
    cumulative,
    element,
    lex_less_equal,
    maximum,
    no_overlap,
)

HUGE = 10**20


@pytest.mark.parametrize(
    "job",
    [
        lambda p, big, x: p.add(big % 10 == 5),
        lambda p, big, x: p.add(HUGE % x == 0),
        lambda p, big, x: p.add(x // big == 0),
        lambda p, big, x: p.add(maximum([big, x]) == x),
        lambda p, big, x: p.add(lex_less_equal([big], [x])),
        lambda p, big, x: p.add(big.isin(range(10**30))),
        lambda p, big, x: p.minimize(big),
        lambda p, big, x: p.minimize(0.5 * big),
        lambda p, big, x: p.minimize(element([3e20, 1e20, 2e20], x)),
    ],
)
def test_a_huge_int_is_never_computed_with(job):
    problem = Problem()
    with pytest.raises(ModelError, match=r"2\*\*61"):
        job(problem, problem.var("big", [HUGE + 5, -HUGE]), problem.var("x", range(3)))


def test_a_huge_int_can_be_compared_and_a_vast_range_can_hold_a_small_one():
    problem = Problem()
    big, x = problem.var("big", [HUGE + 5, HUGE]), problem.var("x", range(-1, 2))
    problem.add(big == HUGE, big.isin([HUGE, 1]), x.isin(range(10**30)))
    assert problem.count() == 2


class Size(IntEnum):
    SMALL = 0
    LARGE = 1


@pytest.mark.parametrize("others", [2, 200_000], ids=["tabulated", "called"])
@pytest.mark.parametrize("values", [[False, True], [0.0, 1.0], list(Size)])
def test_a_function_gets_the_values_as_they_were_declared(values, others):
    problem = Problem()
    x, place = problem.var("x", values), problem.var("place", range(2))
    other = problem.var("other", range(others))
    items = x, element(values, place)
    problem.add(other == 1, (apply(lambda v, _: v is values[1], item, other) for item in items))
    assert problem.count() == 1
    assert problem.solve()[items[1]] is values[1]


@pytest.mark.parametrize("options", [{}, {"inference": "arc"}, {"backend": "cp-sat"}])
def test_a_function_is_not_called_where_its_item_has_no_value(options):
    problem = Problem()
    y = problem.var("y", range(3))
    problem.add(apply(lambda v: 6 // v, 6 // y) == 1)
    assert problem.solve(**options) == {"y": 1}


def test_a_term_with_no_weight_must_still_have_a_value():
    problem = Problem()
    y = problem.var("y", range(3))
    with pytest.raises(ModelError, match=r"no value for the solution \{'y': 0\}"):
        problem.minimize(0 * (0.5 * (1 // y)) + y)


@pytest.mark.timeout(60)
@pytest.mark.parametrize("rule", [no_overlap, lambda starts, _: cumulative(starts, 3, 1, 2)])
def test_a_time_limit_gets_into_a_large_schedule(rule):
    problem = Problem()
    starts = [problem.var(task, range(task, 10**6 + task)) for task in range(20_000)]
    problem.add(rule(starts, 3))
    problem.add(abs(starts[0] - starts[1]) == 500_000)  # Or a greedy schedule would do at once.
    with pytest.raises(LimitError, match="time_limit"):
        problem.solve(time_limit=0.5)


@pytest.mark.timeout(60)
def test_a_count_branches_on_declared_variables():
    problem = Problem()
    (x, y), z = problem.vars("xy", range(-60, 60)), problem.var("z", range(3))
    problem.add(~all_different([x // y, x % y, x, z]))
    problem.var("apart", range(2))
    assert problem.count() == problem.count(inference="none")
