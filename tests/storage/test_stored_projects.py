"""Stored pickles of what format 3 added, and of tasks that are refused now."""

import math
from itertools import product

import csplab
import pytest
from csplab import Problem, element
from support.expression_twins import fits
from support.pickles import load_stored


def project():
    """`projects-v3.pickle` holds just these."""
    p = Problem()
    after, before = p.array("after", 4, range(4)), p.array("before", 4, range(4))
    shift = p.array("shift", (["Ann", "Bo"], ["Mon", "Tue"]), ["day", "night", "off"])
    a, b = start = p.array("start", 2, range(3))
    p.add(csplab.routes(after, 2, [2, 3], 4), csplab.subcircuit(before), name="vans")
    p.add(csplab.inverse(after, before), csplab.lex_less(after[:1], after[1:2]) | (a == 0))
    p.add(csplab.cardinality(shift, {"night": range(1, 3), "off": b}))
    p.add(csplab.bin_packing(shift, [1, 2, 1, 1], 3), csplab.count_distinct(shift) >= 2)
    p.add(csplab.all_different(shift["Ann"], except_value="off"), ~csplab.all_equal(shift["Bo"]))
    p.add(csplab.no_overlap(start, [1, 2], present=shift[:, "Mon"] != "off"))
    p.add(csplab.cumulative(start, 2, [1, 2], 2, present=shift[:, "Tue"] == "day"))
    p.add(csplab.increasing(start), csplab.no_overlap_2d(start, after[:2], 1, 2))
    p.add(0.1 * 2**a + element([[0.2, 0.5, 0.1], [math.inf, 0.0, 0.1]], (a, b)) <= 0.6)
    p.prefer(shift["Bo"] == "off", 1.5, "Bo rests")
    p.prefer(b == 0, 2)
    best = p.minimize([p.penalty, after[0]], inference="forward")
    return [p, shift, best[shift], best, p.start({("start", 1): 2}).minimize(p.penalty)]


def test_a_stored_project_loads():
    problem, shift, values, best, from_a_state = load_stored("projects-v3.pickle")
    fresh = project()[0]
    assert problem.count() == problem.count(inference="forward") == fresh.count() == 70
    assert str(problem) == str(fresh)
    assert problem.minimize(problem.penalty).value == best.value[0] == best[problem.penalty]
    assert best[shift] == values == [["day", "night"], ["day", "off"]]
    assert (values.labels, repr(shift["Bo", "Mon"])) == (shift.labels, "shift[Bo, Mon]")
    assert (best.value, best.proven, problem.allows(best)) == ((3.5, 2), True, True)
    assert [(wish.name, wish.weight) for wish in best.broken] == [
        ("Bo rests", 1.5),
        ("start[1] == 0", 2),
    ]
    assert from_a_state.given == {("start", 1): 2}


@pytest.mark.parametrize("options", [{}, {"inference": "none"}, {"inference": "gac"}], ids=str)
def test_stored_tasks_with_negative_amounts_count_as_before(options):
    """Each has `a` and `b` in range(3), and `d` and `r` in range(-1, 3)."""
    twins = [
        lambda a, b, d, r: fits([a, b, 1], [d, 2, r], [1, 1, 1], 1),
        lambda a, b, d, r: fits([a, b, 0], [2, d, 3], [r, 2, d], 1),
        lambda a, b, d, r: not fits([a, b, 0], [2, d, 3], [r, 2, d], 1),
    ]
    rows = list(product(range(3), range(3), range(-1, 3), range(-1, 3)))
    for (problem, count), holds in zip(load_stored("tasks-v2.pickle"), twins, strict=True):
        assert problem.count(**options) == count == sum(holds(*row) for row in rows)
        best = problem.maximize(sum(problem.vars("abdr")), **options)
        assert best.value == max(sum(row) for row in rows if holds(*row))
