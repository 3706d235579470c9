"""The constraints of term projects: CP-SAT against brute force, and our learner against CP-SAT."""

import random

import pytest
from support.expression_twins import SEEDS
from support.middle_models import PROJECTS, model
from support.project_twins import TEST_MAKERS, ProjectTwins

CP_SAT = {"backend": "cp-sat", "threads": 1}


@pytest.mark.parametrize("make", TEST_MAKERS)
def test_small_optima_agree_with_brute_force(make):
    for seed in range(6 * SEEDS):
        twins = ProjectTwins(random.Random(seed))
        twins.tests = [make(twins.rng)]
        ours, theirs = twins.condition(seed % 2)
        must_hold = seed % 3 > 0
        twins.problem.add(ours if must_hold else ~ours)
        weights = [twins.rng.randint(-9, 9) for _ in twins.variables]

        def total(items, weights=weights):
            return sum(weight * item for weight, item in zip(weights, items))

        best = twins.problem.minimize(total(twins.variables), **CP_SAT)
        values = [total(row) for row in twins.rows() if theirs(row) == must_hold]
        assert (best and best.value) == min(values, default=None), ours


@pytest.mark.parametrize("family", PROJECTS)
def test_middle_sized_optima_agree(family):
    for seed in range(2 * SEEDS):
        problem, objective = model(family, seed)
        ours, theirs = problem.minimize(objective), problem.minimize(objective, **CP_SAT)
        assert (ours and ours.value) == pytest.approx(theirs and theirs.value), seed
        assert theirs is None or (ours.proven and theirs.proven and problem.allows(ours))
