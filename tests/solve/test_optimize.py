"""Minimizing and maximizing, against brute force and published optima."""

import math
import operator
import pickle
import random
from fractions import Fraction
from functools import reduce
from itertools import combinations, pairwise, permutations, product

import pytest
from csplab import (
    LimitError,
    ModelError,
    Problem,
    Queens,
    all_different,
    apply,
    circuit,
    cumulative,
    element,
    gantt,
    maximum,
    no_overlap,
    route,
)
from csplab.testing import check_trace
from support.expression_twins import random_models, value_or_none
from support.helpers import interrupt, needs_64_bits


def golomb(size):
    problem = Problem()
    marks = problem.vars(range(size), range(size * size))
    problem.add(marks[0] == 0, (a < b for a, b in combinations(marks, 2)))
    problem.add(all_different(b - a for a, b in combinations(marks, 2)))
    return problem, marks[-1]


@pytest.mark.parametrize(("size", "length"), [(8, 34), pytest.param(9, 44, marks=pytest.mark.slow)])
def test_golomb_rulers_are_as_published(size, length):
    problem, last = golomb(size)
    best = problem.minimize(last)
    assert (best.value, best.proven, best.bound) == (length, True, length)
    assert problem.allows(best.assignment)
    values = [value for _, value in best.history]
    assert values == sorted(set(values), reverse=True)


@pytest.mark.parametrize("options", [{}, {"inference": "none"}, {"variable_order": "mrv"}])
def test_random_objectives_agree_with_brute_force(options):
    for number, (twins, solutions) in enumerate(random_models(80 if options else 400, depth=2)):
        ours, theirs = twins.number(3)
        values = [value_or_none(theirs, row) for row in solutions]
        optimize, pick = [(twins.problem.minimize, min), (twins.problem.maximize, max)][number % 2]
        try:
            if None in values:
                with pytest.raises(ModelError, match=r"has no value|overflow"):
                    optimize(ours, **options)
                twins.problem.add(ours == ours)  # This holds where it has a value.
                values = [value for value in values if value is not None]
            best = optimize(ours, **options)
        except ModelError as error:
            assert "overflow" in str(error)
            continue
        assert (best and best.value) == pick(values, default=None), (str(twins.problem), ours)
        if best:
            row = tuple(best.assignment.values())
            assert (row in solutions, theirs(row), best.proven) == (True, best.value, True)


def test_a_job_shop_and_its_chart():
    # Fisher and Thompson's 6 x 6, whose published optimum is 55: each step's machine and time.
    machines = ["201354", "124503", "235014", "102345", "214503", "135042"]
    times = [[1, 3, 6, 7, 3, 6], [8, 5, 10, 10, 10, 4], [5, 4, 8, 9, 1, 7]]
    times += [[5, 5, 5, 3, 8, 9], [9, 3, 5, 4, 3, 1], [3, 3, 9, 10, 4, 1]]
    problem, steps = Problem(), list(product(range(6), repeat=2))
    start = dict(zip(steps, problem.vars(steps, range(200))))
    end = {(job, step): start[job, step] + times[job][step] for job, step in steps}
    problem.add(end[job, step - 1] <= start[job, step] for job, step in steps if step)
    for machine in "012345":
        own = [(job, machines[job].index(machine)) for job in range(6)]
        problem.add(
            no_overlap([start[s] for s in own], [times[j][k] for j, k in own]), name=machine
        )
    best = problem.minimize(maximum(end.values()))
    assert (best.value, best.proven) == (55, True)
    assert str(gantt(best)).count(" to ") == 36
    assert "Gantt chart of 36 tasks" in pickle.loads(pickle.dumps(gantt(best))).to_svg()


def test_a_tour_and_its_route():
    rng, problem = random.Random(1), Problem()
    points = [(rng.randrange(100), rng.randrange(100)) for _ in range(8)]
    distance = [[round(math.dist(a, b)) for b in points] for a in points]
    after = problem.vars(range(8), range(8))
    problem.add(circuit(after))
    best = problem.minimize(sum(element(distance[town], after[town]) for town in range(8)))

    def length(order):
        return sum(distance[a][b] for a, b in zip(order, [*order[1:], order[0]]))

    drawn = route(best.assignment, points)
    assert (
        best.value == length(drawn.order) == min(length((0, *p)) for p in permutations(range(1, 8)))
    )
    assert drawn.to_svg().startswith("<svg")
    with pytest.raises(ModelError, match="no no_overlap"):
        gantt(best)


@pytest.mark.parametrize("seed", range(40))
@needs_64_bits
def test_float_weights_and_weighted_factors(seed):
    rng, problem = random.Random(seed), Problem()
    xs = problem.vars(range(4), range(3))
    choices = [0, 0.1, 1 / 3, 2, 7.25, rng.random()]
    tables = {
        p: {k: rng.choice(choices) for k in product(range(3), repeat=2)}
        for p in combinations(range(4), 2)
    }
    weights = [rng.choice(choices) * rng.choice([1, -1]) for _ in xs]

    def factors(xs, call):
        return [
            call(lambda *k, table=table: table[k], xs[a], xs[b]) for (a, b), table in tables.items()
        ]

    def added(terms):
        """From Python 3.12 on, `sum` rounds plain floats differently from `+`."""
        return reduce(operator.add, terms)

    for goal in (
        lambda xs, call: math.prod(factors(xs, call)),
        lambda xs, call: added(factors(xs, call)) - 0.5 * (xs[0] < xs[1]),
        lambda xs, call: added(w * x for w, x in zip(weights, xs)) + 0.25,
    ):
        values = {row: goal(row, lambda f, *k: f(*k)) for row in product(range(3), repeat=4)}
        for optimize, pick in ((problem.minimize, min), (problem.maximize, max)):
            best = optimize(goal(xs, apply))
            assert best.value == pytest.approx(pick(values.values()), rel=1e-9, abs=1e-14)
            assert best.value == values[tuple(best.assignment.values())]


def test_soft_constraints_and_no_solution():
    problem = Problem()
    a, b, c = problem.vars("abc", range(3))
    assert problem.minimize(3 * ~(a < b) + 2 * ~(b < c) + 4 * ~(c < a)).value == 2
    assert problem.start({"a": 2}).minimize(3 * ~(a < b) + 2 * ~(b < c)).value == 3
    assert (Queens(3).minimize(Queens(3).variables[0]), problem.count()) == (None, 27)


@needs_64_bits
def test_vast_domains_are_bisected():
    problem = Problem()
    x, y = problem.vars("xy", range(10**12))
    problem.add(x + 2 * y <= 10**12 + 1)
    assert problem.maximize(x + y).value == 10**12


def test_a_function_that_is_called_during_search_can_be_the_objective():
    problem = Problem()
    x, y = problem.vars("xy", range(1, 400))
    problem.add(x + y == 391)
    assert problem.maximize(apply(math.gcd, x, y)).value == 23


def test_a_time_limit_or_ctrl_c_gives_the_best_so_far(capsys):
    problem, last = golomb(11)
    best = problem.minimize(last, time_limit=1, progress=True)
    assert not best.proven
    assert best.bound <= 72 <= best.value == best.assignment[last]
    assert "not proven" in str(pickle.loads(pickle.dumps(best)))
    assert f"best {best.value}, bound" in capsys.readouterr().err
    with pytest.raises(LimitError):
        problem.minimize(last, time_limit=0)
    kept = []

    def minimize():
        try:
            problem.minimize(last)
        except KeyboardInterrupt as stop:
            kept.append(stop.best)
            raise

    interrupt(minimize, 1)
    assert problem.allows(kept[0].assignment) and not kept[0].proven


def test_branch_and_bound_can_be_traced():
    problem = Problem()
    a, b = problem.vars("ab", range(3))
    problem.add(a != b)
    trace = problem.trace(maximize=2 * a - b)
    assert [step.assignment[2 * a - b] for step in trace if step.is_solved][-1] == 3
    text = str(pickle.loads(pickle.dumps(trace)))
    assert "a solution of value 4, the best so far" in text
    assert "its bound -2 cannot beat the best so far, -1" in text
    with pytest.raises(ModelError, match="cannot backjump"):
        problem.minimize(a, backjump=True)


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        (lambda x, word: word, "must be a number"),
        (lambda x, word: 0.5 * x * x, "only apply"),
        (lambda x, word: math.inf * x, "not finite"),
    ],
)
def test_a_senseless_objective_is_refused(goal, words):
    problem = Problem()
    with pytest.raises(ModelError, match=words):
        problem.minimize(goal(problem.var("x", range(3)), problem.var("word", "ab")))


@needs_64_bits
def test_a_tour_over_float_distances():
    rng = random.Random(1)
    places = [(rng.random(), rng.random()) for _ in range(6)]
    distances = [[math.dist(a, b) for b in places] for a in places]
    problem = Problem()
    after = problem.vars(range(6), range(-1, 7))
    problem.add(circuit(after), element(distances[0], after[0]) != distances[0][1])
    best = problem.minimize(sum(element(row, to) for row, to in zip(distances, after)))
    tours = [(0, *rest, 0) for rest in permutations(range(1, 6)) if rest[0] != 1]
    shortest = min(sum(distances[a][b] for a, b in pairwise(tour)) for tour in tours)
    assert best.value == pytest.approx(shortest, rel=1e-9)
    assert best[element(distances[0], after[0])] == distances[0][best[0]]
    with pytest.raises(ModelError, match="may be a float"):
        problem.add(element(distances[0], after[0]) // 2 < 1)


def test_branch_and_bound_can_be_drawn_and_graded():
    problem = Problem()
    a, b, c = problem.vars("abc", range(3))
    problem.add(a != b, b + c > 1)
    trace = problem.trace(minimize=2 * b - a + c)
    assert "cannot beat" in trace.to_svg(rejected=True) and "<html" in trace.to_html()
    check_trace(str(trace), trace)
    with pytest.raises(AssertionError):
        check_trace(str(trace).replace("b takes 1", "b takes 2", 1), trace)


def test_too_much_work_for_a_window_is_seen_without_search():
    problem = Problem()
    problem.add(cumulative(problem.vars(range(31), range(10)), 1, 1, 3))
    assert problem.solve() is None


@needs_64_bits
def test_floats_that_cancel_or_never_end_are_optimized_exactly():
    problem = Problem()
    x, y = problem.vars("xy", range(10**7))
    problem.add(x == y)
    best = problem.maximize(1000000.500001 * x - 1000000.5 * y)
    assert (best.value, best.proven, best[x]) == (pytest.approx(9.999999, rel=1e-9), True, 9999999)
    wide = Problem()
    x, y = wide.vars("xy", range(10**8))
    assert wide.maximize((1 / 3) * x + y).assignment == {"x": 10**8 - 1, "y": 10**8 - 1}
    assert wide.maximize(math.pi * x - math.e * y).assignment == {"x": 10**8 - 1, "y": 0}
    assert wide.maximize(1e-30 * x - math.pi * y).assignment == {"x": 10**8 - 1, "y": 0}


@needs_64_bits
@pytest.mark.parametrize("seed", range(60))
def test_a_float_optimum_is_right_to_nine_digits_of_its_own_value(seed):
    rng, problem = random.Random(seed), Problem()
    domains = [[rng.randrange(10 ** rng.randint(1, 9)) for _ in range(3)] for _ in range(2)]
    w, x, y, z = (problem.var(name, domains[at // 2]) for at, name in enumerate("wxyz"))
    problem.add(w == x, y == z)
    large = [round(rng.random() * 10 ** rng.randint(0, 5), 3) + 0.0001 for _ in range(2)]
    weights = [float(f"{s * n + rng.randint(-9, 9) * 1e-8:.14g}") for n in large for s in (1, -1)]
    table = {
        value: float(f"{rng.random() * 10 ** -rng.randint(1, 25):.9g}") for value in domains[0]
    }
    goal = sum(k * v for k, v in zip(weights, (w, x, y, z))) + element(table, w)
    exact = [Fraction(repr(weight)) for weight in weights]
    values = [
        sum(exact[:2]) * a + sum(exact[2:]) * b + Fraction(repr(table[a]))
        for a, b in product(*domains)
    ]
    for optimize, pick in ((problem.minimize, min), (problem.maximize, max)):
        best = optimize(goal)
        assert (best.value, best.proven) == (pytest.approx(pick(values), rel=1e-9, abs=0), True)


@needs_64_bits
def test_a_product_that_no_float_can_hold_is_refused():
    problem = Problem()
    factors = [apply([1e-200, 2e-200].__getitem__, bit) for bit in problem.vars("ab", range(2))]
    with pytest.raises(ModelError, match="logarithms"):
        problem.maximize(math.prod(factors))
