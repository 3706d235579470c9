"""A hint says where to start, and binds nothing."""

import random

import pytest
from csplab import ModelError, Problem, Queens, all_different
from support.expression_twins import random_models
from support.project_twins import ProjectTwins

OPTIONS = [{}, {"inference": "forward"}, {"threads": 2}, {"backend": "cp-sat", "threads": 1}]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_no_hint_changes_an_answer(options):
    rng = random.Random(0)
    for twins, expected in random_models(15 if "backend" in options else 40, 1, ProjectTwins):
        p, xs = twins.problem, twins.variables
        hint = {x.name: rng.choice(d) for x, d in zip(xs, twins.domains) if rng.random() < 0.8}
        found, best = p.solve(hint=hint, **options), p.maximize(sum(xs), hint=hint, **options)
        assert tuple(found.values()) in expected if expected else found is None
        assert (best and best.value) == max(map(sum, expected), default=None)
        assert not best or (best.proven and not best.given)


@pytest.mark.parametrize("options", OPTIONS[:2], ids=str)
def test_a_solution_is_where_it_starts(options):
    p = Problem()
    xs = p.array("x", 6, [5, 3, 9, 1, 7, 11])
    p.add(all_different(xs))
    hint = [9, 11, 1, 7, 3, 5]
    assert p.solve(hint=hint, **options).to_list() == hint
    best = p.minimize(xs[0] + xs[1], hint=hint, **options)
    assert (best.history[0][1], best.value) == (20, 4)
    assert Queens(8).solve(hint=[7, 3, 0, 2, 5, 1, 6, 4], **options)[0] == 7


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_a_state_binds_and_says_so(options):
    p = Problem()
    x, y = p.vars("xy", range(3))
    best = p.start({"x": 2}).minimize(x + y, hint={"x": 0, "y": 1}, **options)
    assert (best.value, best.given) == (2, {"x": 2})
    assert "proven optimal only with 1 variable fixed" in str(best)


@pytest.mark.parametrize("hint", [{0: 9}, {"a": 0}, [1, 3], {1, 3, 0, 2}, 5], ids=repr)
def test_what_is_no_hint(hint):
    with pytest.raises((ModelError, TypeError)):
        Queens(4).solve(hint=hint)
