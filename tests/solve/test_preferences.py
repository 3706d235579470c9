"""Soft constraints, and the report of those that broke."""

import copy
import math
import pickle
import random

import pytest
from csplab import ModelError, Problem
from support.expression_twins import SEEDS
from support.project_twins import ProjectTwins


def test_penalties_agree_with_brute_force():
    for seed in range(40 * SEEDS):
        twins = ProjectTwins(rng := random.Random(seed), 3)
        p, wishes = twins.problem, []
        for name in "abcd":
            plain = rng.random() < 0.5
            ours, theirs = twins.condition(0) if name != "d" else (plain, lambda _, it=plain: it)
            p.prefer(ours, weight := rng.choice([0, 1, 3, 0.5]), name)
            wishes.append((name, weight, theirs))
        best = p.minimize(p.penalty)
        costs = {row: sum(w for _, w, holds in wishes if not holds(row)) for row in twins.rows()}
        row = tuple(best.values())
        assert best.value == costs[row] == min(costs.values()) and p.count() == len(costs)
        for each in (best, pickle.loads(pickle.dumps(best))):
            assert [it[:2] for it in each.broken] == [it[:2] for it in wishes if not it[2](row)]


def test_copies_and_results_keep_their_own():
    p = Problem()
    x = p.var("x", range(3))
    assert p.minimize(p.penalty).value == 0
    p.prefer([x == 1, x == 2], 2, "not first")
    best, twins = p.minimize(x), [copy.copy(p), p.without(), pickle.loads(pickle.dumps(p))]
    p.prefer(False, 10)
    assert [twin.maximize(twin.penalty).value for twin in [p, *twins]] == [14, 4, 4, 4]
    assert "It breaks 2 preferences:\n  not first: x == 1 (weight 2)" in str(best)


def test_a_refused_preference_leaves_nothing_behind():
    p = Problem()
    x = p.var("x", range(3))
    weights = [-1, math.inf, math.nan, True, "name", x == 2, [1]]
    for arguments in [*((x == 1, it) for it in weights), ([x == 1, x],), ([x == 1, x == "a"],)]:
        with pytest.raises((TypeError, ModelError)):
            p.prefer(*arguments)
    assert p.maximize(p.penalty).value == 0


def test_an_explanation_has_a_line_a_name_and_no_preference():
    p = Problem()
    xs = p.array("x", 6, range(9))
    p.add(xs[:-1] < xs[1:], name="in order")
    p.add(xs[5] < 5, name="deadline")
    p.prefer(False)
    why = p.explain()
    assert {name: len(group) for name, group in why.groups.items()} == {
        "in order": 5,
        "deadline": 1,
    }
    assert str(why).splitlines()[1:] == [
        "  in order (5 constraints): x[0] < x[1]; x[1] < x[2]; x[2] < x[3]; and 2 more",
        "  deadline: x[5] < 5",
    ]
