"""Lists of objectives, against exact arithmetic on every solution."""

import math
import random
from fractions import Fraction
from itertools import pairwise, product

import pytest
from csplab import ModelError, Problem, Queens, apply, element
from support.expression_twins import SEEDS
from support.helpers import needs_64_bits


def exactly(number):
    return number if abs(number) == math.inf else Fraction(str(number))


def ints(rng, xs, sign):
    weights = [rng.randint(-1, 2) for _ in xs]
    return sum(w * x for w, x in zip(weights, xs)), lambda row: sum(map(int.__mul__, weights, row))


def decimals(rng, xs, sign):
    """Python's floats break many of their ties: 0.1 + 0.2 is not 0.3."""
    weights = rng.choices([0.1, 0.2, 0.3, -0.1, -0.3, 0.7], k=len(xs))
    ours = sum(w * x for w, x in zip(weights, xs))
    return ours, lambda row: sum(exactly(w) * x for w, x in zip(weights, row))


def lookups(rng, xs, sign):
    tables = [rng.choices([0.1, 0.2, 0.3, 0, 0.4, sign * math.inf], k=3) for _ in xs]
    ours = sum(map(element, tables, xs))
    return ours, lambda row: sum(exactly(table[x]) for table, x in zip(tables, row))


def factors(rng, xs, sign):
    tables = [[0.5, *rng.choices([0.0, 0.1, 0.2, 0.3, 0.6], k=2)] for _ in xs]
    weight = rng.choice([1, 1, -2, 0])
    ours = weight * math.prod(apply(table.__getitem__, x) for table, x in zip(tables, xs))
    return ours, lambda row: weight * math.prod(exactly(t[x]) for t, x in zip(tables, row))


def check(seed, kinds, **options):
    rng, p, sign = random.Random(seed), Problem(), 1 - 2 * (seed % 2)
    xs = p.vars("abcd", range(3))
    total = rng.randint(2, 6)
    p.add(sum(xs) == total, xs[0] != xs[1] + 1)
    goals = [rng.choice(kinds)(rng, xs, sign) for _ in range(rng.randint(1, 3))]
    rows = (row for row in product(range(3), repeat=4) if sum(row) == total)
    values = {row: [f(row) for _, f in goals] for row in rows if row[0] != row[1] + 1}
    allowed = [each for each in values.values() if sign * math.inf not in each]
    optimize, pick = (p.minimize, min) if sign > 0 else (p.maximize, max)
    heard = []
    best = optimize([ours for ours, _ in goals], on_solution=heard.append, **options)
    assert (best and values[tuple(best.values())]) == pick(allowed, default=None), seed
    if best:
        assert best.proven and best.value == best.bound
        assert best.value == pytest.approx(tuple(map(float, pick(allowed))), abs=1e-12)
        exact = [values[tuple(each.values())] for each in heard]
        assert heard[-1].assignment == best.assignment, seed
        assert all(a != b == pick(a, b) for a, b in pairwise(exact)), seed


OPTIONS = [{}, {"inference": "forward"}, {"threads": 2}, {"backend": "cp-sat", "threads": 1}]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_sums_agree_with_brute_force(options):
    for seed in range((12 if "backend" in options else 60) * SEEDS):
        check(seed, [ints, decimals, lookups], **options)


def test_floats_that_tie_leave_the_choice_to_the_next_objective():
    for wish in (0, 1):
        p = Problem()
        x = p.var("x", range(2))
        price = element([0.1, 0.3], x) + element([0.2, 0.0], x)
        assert p.minimize([price, x != wish], hint={"x": 1 - wish})["x"] == wish
        assert p.maximize([price, x == wish], hint={"x": 1 - wish})["x"] == wish


def test_a_later_objective_forbids_from_the_start():
    p = Problem()
    x = p.var("x", range(3))
    assert p.minimize([x, element([math.inf, 5, 2], x)]).value == (1, 5)
    assert p.minimize([x, element([math.inf] * 3, x)]) is None


def test_running_out_of_time_proves_nothing():
    board = Queens(40)
    rows = board.vars(range(40))
    pairs = [(at, at * step % 40) for at in range(40) for step in (3, 7, 11)]
    spread = sum(abs(rows[a] - rows[b]) * (a % 7) for a, b in pairs if a != b)
    best = board.minimize([rows[0] // 40, spread, rows[1]], hint=board.solve(), time_limit=0.5)
    assert not best.proven and best.bound <= best.value and best.bound[2] == -math.inf


def test_what_is_no_list_of_objectives():
    p = Problem()
    x, y = xs = p.array("x", 2, range(3))
    for wrong in ([], [[x, y]], ["x"], [x, True], xs, iter([x, y]), [x, 2 // y]):
        with pytest.raises((TypeError, ModelError), match="objective"):
            p.minimize(wrong)
    assert p.maximize([x]).value == (2,)


@needs_64_bits
def test_products_agree_with_brute_force():
    for seed in range(80 * SEEDS):
        check(seed, [ints, factors, factors])
