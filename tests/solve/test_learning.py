"""The default method on problems that take learning, a relaxation, or both."""

import math
import random
from itertools import combinations, pairwise

import csplab
import pytest
from csplab import LimitError, Problem, all_different, any_of, count_of, element, maximum
from support import hard_models
from support.helpers import needs_64_bits

#: Far more than any of these needs, so that a search that has lost its way fails and does not hang.
PATIENCE = 120


@pytest.mark.parametrize("first", range(0, 160, 16))
def test_verdicts_and_optima_are_cp_sats(first):
    pytest.importorskip("ortools")
    from support.against_cp_sat import compare

    said = {compare(seed, threads=1 + seed // 16 % 3) for seed in range(first, first + 16)}
    assert "optimum" in said and said <= {"optimum", "solution", "no solution"}


@pytest.mark.parametrize("family", hard_models.FAMILIES)
def test_a_run_on_one_thread_repeats(family):
    def run():
        problem = Problem()
        objective = family(random.Random(5), problem)
        if objective is None or (best := problem.minimize(objective)) is None:
            return problem.solve()
        return best.assignment, [value for _, value in best.history]

    assert run() == run()


def pigeons(holes, pigeons):
    problem = Problem()
    rows = [problem.vars([(p, h) for h in range(holes)], [False, True]) for p in range(pigeons)]
    problem.add(any_of(row) for row in rows)
    problem.add(~a | ~b for hole in zip(*rows) for a, b in combinations(hole, 2))
    return problem


@pytest.mark.parametrize("threads", [1, 2])
def test_groups_hidden_in_clauses_are_counted(threads):
    assert pigeons(15, 16).solve(time_limit=PATIENCE, threads=threads) is None
    roomy = pigeons(15, 15)
    assert roomy.allows(roomy.solve(time_limit=PATIENCE, threads=threads))


@pytest.mark.parametrize("shifts", [20, 21])
def test_five_nurses_take_twenty_shifts_at_most(shifts):
    by_name, by_flags = Problem(), Problem()
    takers = by_name.vars(range(shifts), "ABCDE")
    by_name.add(count_of(takers, nurse) <= 4 for nurse in "ABCDE")
    works = [by_flags.vars([(s, nurse) for nurse in "ABCDE"], range(2)) for s in range(shifts)]
    by_flags.add((sum(row) == 1 for row in works), (sum(own) <= 4 for own in zip(*works)))
    for problem in (by_name, by_flags):
        assert (problem.solve(time_limit=PATIENCE) is None) == (shifts == 21)


@pytest.mark.parametrize("scale", [1, 10**5 + 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_knapsack_is_as_full_as_dynamic_programming_makes_it(seed, scale):
    rng, problem = random.Random(seed), Problem()
    items = [
        (w, scale * (w + rng.randint(0, 9)) + rng.randrange(3))
        for w in rng.choices(range(9, 99), k=60)
    ]
    taken, best = problem.vars(range(60), range(2)), [0] * 1501
    for weight, worth in items:
        best[weight:] = map(max, best[weight:], (before + worth for before in best[:]))
    problem.add(sum(weight * x for (weight, _), x in zip(items, taken)) <= 1500)
    found = problem.maximize(
        sum(worth * x for (_, worth), x in zip(items, taken)), time_limit=PATIENCE
    )
    assert (found.value, found.proven) == (best[-1], True)


def test_a_tour_of_points_on_a_circle_goes_round_it():
    rng, problem = random.Random(1), Problem()
    angles = [rng.uniform(0, math.tau) for _ in range(30)]
    km = [[round(10**5 * abs(math.sin((a - b) / 2))) for b in angles] for a in angles]
    nexts, around = problem.vars(range(30), range(30)), sorted(range(30), key=angles.__getitem__)
    problem.add(csplab.circuit(nexts))
    found = problem.minimize(sum(map(element, km, nexts)), time_limit=PATIENCE)
    assert found.proven
    assert found.value == sum(km[a][b] for a, b in pairwise(around + around[:1]))


@pytest.mark.parametrize(("size", "length"), [(7, 25), (8, 34)])
@pytest.mark.parametrize("top", [40, 10**6])
def test_golomb_rulers_are_as_published(size, length, top):
    problem = Problem()
    marks = problem.vars(range(size), range(top))
    problem.add(marks[0] == 0, (a < b for a, b in pairwise(marks)))
    problem.add(all_different(b - a for a, b in combinations(marks, 2)))
    assert problem.minimize(marks[-1], time_limit=PATIENCE).value == length


def test_a_cycle_of_precedences_is_seen_without_going_round_it():
    problem = Problem()
    starts = problem.vars(range(12), range(10**9))
    problem.add(a + 3 <= b for a, b in pairwise(starts))
    problem.add((starts[-1] <= starts[0]) | (starts[5] >= 100))
    assert problem.minimize(maximum(starts), time_limit=PATIENCE).value == 118


@needs_64_bits
def test_bounds_that_creep_do_not_stall_the_analysis():
    problem = Problem()
    x, y = problem.var("x", range(10**6)), problem.var("y", range(-(10**6), 10**6))
    problem.add(x + 9 < y * x, all_different([9 * y + x, 442093, y // 4]))
    assert problem.minimize(x + 8, time_limit=PATIENCE).value == 9


def test_a_chain_declared_out_of_order_has_its_length():
    problem, links = Problem(), list(range(1499))
    random.Random(0).shuffle(links)
    xs = problem.vars(range(1500), range(4000))
    problem.add(xs[link] < xs[link + 1] for link in links)
    assert problem.minimize(xs[-1], time_limit=PATIENCE).value == 1499


def test_a_long_step_is_not_taken_back_to_give_the_other_search_a_turn():
    problem, calls = Problem(), []
    problem.add_variable("x", range(3))
    problem.add_variable("y", range(60_000))
    problem.add_constraint(lambda x, y: calls.append(x) or x + y < 0, "xy")
    assert problem.solve() is None
    assert 180_000 <= len(calls) < 2 * 180_000


@pytest.mark.parametrize("divisor", [7, -7])
def test_a_wide_number_is_divided_as_python_does(divisor):
    problem = Problem()
    x = problem.var("x", range(-(10**8), 10**8))
    problem.add(x % divisor == 3 % divisor, x // divisor % 5 == 2, x >= -1000)
    wanted = next(n for n in range(-1000, 0) if n % 7 == 3 and n // divisor % 5 == 2)
    assert problem.minimize(x, time_limit=PATIENCE).value == wanted


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_time_limit_leaves_a_true_solution_and_bound(threads):
    problem = Problem()
    marks = problem.vars(range(14), range(400))
    problem.add(marks[0] == 0, (a < b for a, b in pairwise(marks)))
    problem.add(all_different(b - a for a, b in combinations(marks, 2)))
    for seconds in (0.3, 3, 30):
        try:
            best = problem.minimize(marks[-1], time_limit=seconds, threads=threads)
        except LimitError:
            continue
        break
    # The shortest ruler of 14 marks has length 127.
    assert problem.allows(best.assignment) and not best.proven
    assert best.bound <= 127 <= best.value == best[marks[-1]]


def test_a_long_formula_on_two_variables_is_tabulated_in_batches():
    problem, rng = Problem(), random.Random(0)
    x, y = problem.var("x", range(61)), problem.var("y", range(-9, 50))
    cells = {(rng.randrange(61), rng.randrange(-9, 50)) for _ in range(300)}
    problem.add(any_of((x == a) & (y * y == b * b) for a, b in cells))
    expected = {(a, it) for a, b in cells for it in (b, -b) if it >= -9}
    assert {(it["x"], it["y"]) for it in problem.solutions()} == expected
