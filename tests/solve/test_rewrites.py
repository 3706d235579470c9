"""What the default method rewrites, bounds or guesses, against brute force or a known answer."""

import random
from itertools import permutations, product
from operator import eq, ge, gt, le, lt, ne

import pytest
from csplab import (
    Problem,
    all_different,
    all_of,
    any_of,
    apply,
    circuit,
    cumulative,
    element,
    maximum,
    no_overlap,
    regular,
    routes,
)
from support.helpers import needs_64_bits

#: Far more than any of these needs, so that a search that has lost its way fails and does not hang.
PATIENCE = 120


@pytest.mark.parametrize("compare", [eq, ne, lt, le, gt, ge])
@pytest.mark.parametrize("constant", [-1, 0, 1, 2])
def test_a_condition_that_is_compared_with_a_constant(compare, constant):
    p = Problem()
    x, y = p.vars("xy", range(40))
    p.add(compare(all_of([x > 9, 60 // y < 5]), constant))
    truths = (a > 9 and b > 0 and 60 // b < 5 for a, b in product(range(40), repeat=2))
    assert p.count() == sum(compare(truth, constant) for truth in truths)


@pytest.mark.parametrize("values", [range(-70, 90), range(3, 200), range(-150, -4), [-90, -3, 8]])
def test_a_variable_times_itself(values):
    p = Problem()
    x, y = p.var("x", values), p.var("y", range(-50, 400))
    p.add(x * x - 17 * y <= 100, x * x >= 9 * y)
    found = [(a, b) for a in values for b in range(-50, 400) if 9 * b <= a * a <= 100 + 17 * b]
    assert p.count() == len(found)
    assert p.maximize(x * x - 20 * y).value == max(a * a - 20 * b for a, b in found)


@pytest.mark.parametrize("seed", range(12))
def test_switches_times_amounts(seed):
    rng, p = random.Random(seed), Problem()
    sizes = [rng.randint(20, 99) for _ in range(10)]
    prices = [(rng.randint(50, 200), rng.randint(1, 9)) for _ in sizes]
    made = [(p.var(("on", i), range(2)), p.var(i, range(size + 1))) for i, size in enumerate(sizes)]
    p.add(sum(on * amount for on, amount in made) >= 200)

    def cost(switches):
        left, total = 200, 0
        for each, fixed, size in sorted(
            (each, fixed, size) for on, (fixed, each), size in zip(switches, prices, sizes) if on
        ):
            total, left = total + fixed + each * min(size, left), max(left - size, 0)
        return float("inf") if left else total

    best = p.minimize(sum(f * on + e * (on * x) for (f, e), (on, x) in zip(prices, made)))
    assert (best.value, best.proven) == (min(map(cost, product([0, 1], repeat=10))), True)


@needs_64_bits
def test_pells_equation_over_vast_ranges():
    p = Problem()
    x, y = p.vars("xy", range(1, 10**8 + 1))
    p.add(x * x - 13 * y * y == 1)
    assert tuple(p.solve(time_limit=PATIENCE).values()) in [(649, 180), (842401, 233640)]


@needs_64_bits
def test_a_solution_beyond_the_first_small_tries_is_not_lost():
    p = Problem()
    x, y = p.vars("xy", range(1, 10**8))
    p.add(x * y == 100_003 * 100_019, x > 1, x < y)
    assert p.solve(time_limit=PATIENCE) == {"x": 100_003, "y": 100_019}


def test_an_objective_with_a_function_that_is_called_during_search():
    p = Problem()
    x = p.vars(range(7), range(11))
    p.add(all_different(x), (it < 7 for it in x), x[0] + 2 * x[1] == 9)

    def score(*values):
        return sum(at * value for at, value in enumerate(values)) % 11

    orders = (it for it in permutations(range(7)) if it[0] + 2 * it[1] == 9)
    best = p.maximize(apply(score, *x[:5]) + 3 * x[6] - x[5])
    assert best.value == max(score(*it[:5]) + 3 * it[6] - it[5] for it in orders) and best.proven


@pytest.mark.parametrize("seed", range(8))
def test_tours_and_fleets_on_one_way_streets(seed):
    rng, p, depots = random.Random(seed), Problem(), 1 + seed % 2
    cost = [[rng.randint(1, 99) for _ in range(8)] for _ in range(8)]
    demands = [0] * depots + [rng.randint(1, 5) for _ in range(8 - depots)]
    capacity = sum(demands) // depots + 2
    after = p.vars(range(8), range(8))
    p.add(routes(after, 2, demands[2:], capacity) if depots == 2 else circuit(after))
    p.add(after[3] != 4, after[5] > after[6])  # The search for tours knows nothing of these.

    def lengths():
        for rest in permutations(range(1, 8)):
            step = dict(zip((0, *rest), (*rest, 0)))
            first = sum(demands[it] for it in rest[: rest.index(1)]) if depots == 2 else 0
            if max(first, sum(demands) - first) <= capacity and step[3] != 4 and step[5] > step[6]:
                yield sum(cost[a][b] for a, b in step.items())

    best = p.minimize(sum(element(row, it) for row, it in zip(cost, after)))
    assert (best.value, best.proven) == (min(lengths()), True)


@pytest.mark.parametrize(("count", "top", "total"), [(8, 100, 301), (20, 30, 333), (8, 1000, 3001)])
def test_the_sum_of_squares_is_least_when_the_shares_are_even(count, top, total):
    p = Problem()
    shares = p.vars(range(count), range(top))
    p.add(sum(shares) == total)
    best = p.minimize(sum(share**2 for share in shares), time_limit=PATIENCE)
    each, larger = divmod(total, count)
    assert (best.value, best.proven) == (count * each**2 + larger * (2 * each + 1), True)


def test_the_work_of_all_tasks_bounds_a_schedule():
    rng, p = random.Random(1), Problem()
    durations, demands = ([rng.randint(1, most) for _ in range(100)] for most in (20, 6))
    starts = p.vars(range(100), range(sum(durations)))
    p.add(cumulative(starts, durations, demands, 12))
    least = sum(a * b for a, b in zip(durations, demands)) / 12
    end = maximum(start + duration for start, duration in zip(starts, durations))

    def stop_if_close(best):
        if best.value <= 1.05 * least and p.allows(best):
            raise StopIteration

    with pytest.raises(StopIteration):
        p.minimize(end, on_solution=stop_if_close, time_limit=PATIENCE)
    p.add(end < least)
    assert p.solve(time_limit=PATIENCE) is None


@pytest.mark.parametrize(
    ("size", "values", "condition"),
    [
        (10_000, 2, lambda x: regular(x, {(0, 0): 0, (0, 1): 1, (1, 0): 0}, 0, [0, 1])),
        (1000, 1000, circuit),
        (1000, 20_000, lambda x: no_overlap(x, [1 + at % 7 for at in range(1000)])),
    ],
)
def test_one_long_loose_constraint(size, values, condition):
    p = Problem()
    p.add(condition(p.vars(range(size), range(values))))
    assert p.allows(p.solve(time_limit=PATIENCE))


def test_listing_a_hard_formula_gives_what_asking_for_each_does():
    rng, p = random.Random(3), Problem()
    x = p.vars(range(150), range(2))
    p.add(any_of(it == rng.randrange(2) for it in rng.sample(x, 3)) for _ in range(600))
    listed = sorted(tuple(it[at] for at in range(6)) for it in p.solutions(over=range(6)))
    starts = product(range(2), repeat=6)
    asked = [it for it in starts if p.start(dict(enumerate(it)), inference="none").solve()]
    assert listed == asked and 1 < len(listed) < 64
    assert p.count(over=range(6)) == len(listed)


@pytest.mark.parametrize("values", [[2, 0, -2], range(3), range(5, 0, -1)])
def test_values_are_not_interchangeable_if_one_variable_is_the_objective(values):
    p = Problem()
    x = p.vars("abc", values)
    p.add(all_different(x))
    assert [p.minimize(it).value for it in x] == [min(values)] * 3
    assert [p.maximize(it).value for it in x] == [max(values)] * 3
