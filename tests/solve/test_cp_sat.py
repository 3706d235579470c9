"""The CP-SAT back end against brute force, and our own solver against it."""

import os
import random
import signal
import threading
from itertools import combinations, pairwise, product

import pytest
from csplab import (
    Checkerboard,
    CspError,
    GraphColoring,
    LimitError,
    ModelError,
    Problem,
    Queens,
    Sudoku,
    all_different,
    apply,
    circuit,
    count_of,
    cumulative,
    element,
    in_table,
    no_overlap,
    regular,
)
from csplab._model.expressions.operators import condition, expression
from support import large_numbers
from support.expression_twins import Twins, fits, is_circuit, value_or_none
from support.helpers import needs_64_bits, posix_only, run_python
from support.middle_models import FAMILIES, model, sums

CP_SAT = {"backend": "cp-sat", "threads": 1}


def every_solution(problem):
    """By CP-SAT alone, ruling out each in turn."""
    problem, found = problem.without(), []
    while (solution := problem.solve(**CP_SAT)) is not None:
        found.append(tuple(solution.values()))
        problem.add(~in_table(problem.vars(problem.variables), found[-1:]))
    return set(found)


def check_small(seed):
    twins = Twins(random.Random(seed), wide=seed % 7 == 0)
    (condition, holds), (objective, value) = twins.condition(3), twins.number(3)
    twins.problem.add(condition)
    rows = list(filter(holds, twins.rows()))
    values = [v for row in rows if (v := value_or_none(value, row)) is not None]
    assert (twins.problem.solve(**CP_SAT) is not None) == bool(rows), condition
    if len(values) < len(rows):
        with pytest.raises(ModelError, match="has no value"):
            twins.problem.minimize(objective, **CP_SAT)
        twins.problem.add(objective == objective)  # This holds where it has a value.
    for optimize, best in ((twins.problem.minimize, min), (twins.problem.maximize, max)):
        found = optimize(objective, **CP_SAT)
        assert (found and found.value) == best(values, default=None), (condition, objective)


def check_middle(family, seed):
    problem, objective = model(family, seed)
    ours, theirs = problem.minimize(objective), problem.minimize(objective, **CP_SAT)
    assert (ours and ours.value) == (theirs and theirs.value)
    assert (problem.solve() is None) == (theirs is None)
    assert theirs is None or (ours.proven and theirs.proven and problem.allows(ours.assignment))


@pytest.mark.parametrize("unit", large_numbers.UNITS)
@pytest.mark.parametrize("family", large_numbers.FAMILIES)
@needs_64_bits
def test_large_numbers_agree_with_brute_force(family, unit):
    for seed in range(40):
        large_numbers.compare(family, seed, unit)


@pytest.mark.parametrize("seed", range(40))
def test_nested_expressions_agree_with_python(seed):
    check_small(seed)


@pytest.mark.parametrize("seed", range(2, 5))
@pytest.mark.parametrize("family", FAMILIES)
def test_our_solver_agrees_on_middle_sized_models(family, seed):
    check_middle(family, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 140))
def test_many_more_models(seed):
    for small in range(10 * seed, 10 * seed + 10):
        check_small(small)
    for family in FAMILIES:
        check_middle(family, seed)


#: Each is the domains, our condition, and Python's.
def as_stored(kind, *lists):
    """Amounts that can be negative are refused now, but a stored pickle may hold them."""
    items = [expression(item) for each in lists for item in each]
    return condition(kind, items, (), (kind, *map(len, lists)))


CORNERS = {
    "division": (
        [[-7, 0, 7], range(-2, 3)],
        lambda a, b: a // b + 10 * (a % b) < -3,
        lambda a, b: b != 0 and a // b + 10 * (a % b) < -3,
    ),
    "no time inside a task": (
        [range(3), range(-1, 3)],
        lambda a, d: as_stored("no_overlap", [0, a], [2, d]),
        lambda a, d: a == 2 or d <= 0,
    ),
    "negative demands": (
        [range(2), range(-1, 2), range(-1, 2)],
        lambda a, d, c: as_stored("cumulative", [0, a], [2, 1 + c], [1, d], [c]),
        lambda a, d, c: fits([0, a], [2, 1 + c], [1, d], c),
    ),
    "no tasks": ([range(-1, 2)], lambda c: cumulative([], [], [], c), lambda c: c >= 0),
    "empty circuit": ([range(2)], lambda a: circuit([]), lambda a: True),
    "circuit of one": ([range(-1, 2)], lambda a: circuit([a]), lambda a: a == 0),
    "circuit with a dead end": (
        [range(3), range(3), [2, 5]],
        lambda *xs: circuit(xs),
        lambda *xs: is_circuit(xs),
    ),
    "repeats": ([range(3)], lambda a: all_different([a, 2 - a]), lambda a: a != 1),
    "repeats in a table": (
        [range(3)],
        lambda a: in_table([a, a], [(0, 1), (2, 2)]),
        lambda a: a == 2,
    ),
    "no moves": ([range(2)], lambda a: regular([a], {}, 0, [0]), lambda a: False),
    "a word is no int": (
        [["a", 1, None], range(2**20, 2**20 + 3)],
        lambda w, n: (w == n) | (w == n - 1) | w.isin(range(1, 10**18)),
        lambda w, n: w == 1,
    ),
    "values of any type": (
        [["a", 2.0, (1, 2), 10**30], [2, 10**30, "b"]],
        lambda a, b: count_of([a, "b"], b) == 1,
        lambda a, b: [a, "b"].count(b) == 1,
    ),
    "a dict of words": (
        ["abc", range(2)],
        lambda k, n: element({"a": n, "b": "z"}, k) != 0,
        lambda k, n: k == "b" or (k == "a" and n != 0),
    ),
    "a function of words": (
        [["ox", "cat"], "xt"],
        lambda w, c: apply(lambda w: w[-1], w) == c,
        lambda w, c: w[-1] == c,
    ),
    "a function of what may have no value": (
        [range(-1, 3), ["ox", "cat"]],
        lambda n, w: apply(lambda q, w: q + len(w), 2 // n, w) > 3,
        lambda n, w: n != 0 and 2 // n + len(w) > 3,
    ),
}


@pytest.mark.parametrize("truth", [True, False])
@pytest.mark.parametrize("corner", CORNERS)
def test_corners(corner, truth):
    domains, ours, theirs = CORNERS[corner]
    p = Problem()
    condition = ours(*(p.var(name, domain) for name, domain in enumerate(domains)))
    p.add(condition if truth else ~condition)
    expected = {row for row in product(*domains) if theirs(*row) == truth}
    assert every_solution(p) == expected == {tuple(s.values()) for s in p.solutions()}


@pytest.mark.parametrize(
    "problem",
    [
        Queens(0),
        Queens(3),
        Queens(6, prune_diagonals=False, blocked=[(0, 1)]),
        Queens(4).without("columns 0 and 1"),
        Checkerboard(3, neighbors="king", queens=3),
        GraphColoring.australia(),
        Sudoku("1... ..2. .... ...4"),
        Sudoku("11.. .... .... ...."),
    ],
    ids=repr,
)
def test_ready_made_problems(problem):
    if problem.variables:
        assert every_solution(problem) == {tuple(s.values()) for s in problem.solutions()}
    assert (problem.solve(**CP_SAT) is None) == (problem.count() == 0)


def test_a_state_goes_on_from_where_it_is():
    assert Queens(4).start({0: 2}).solve(**CP_SAT).to_list() == [2, 0, 3, 1]
    assert Queens(4).start({0: 0}).solve(**CP_SAT) is None


def test_an_empty_domain_has_no_solution():
    p = Problem()
    p.var("x", [])
    assert p.solve(**CP_SAT) is None


@needs_64_bits
def test_vast_ranges_are_not_listed():
    p = Problem()
    x, y = p.var("x", range(2 * 10**9)), p.var("y", range(10**10, 0, -7))
    p.add(x % 1000 == 999, y > 3 * x)
    best = p.maximize(x - y, **CP_SAT)
    least = 2998 + (10**10 - 2998) % 7
    assert (best.assignment, best.proven) == ({"x": 999, "y": least}, True)


def test_a_capacity_and_a_demand_that_both_vary():
    """CP-SAT's own cumulative says 1."""
    p = Problem()
    demand, spare = p.var("demand", range(1, 201)), p.var("spare", range(87))
    start = p.var("start", range(130))
    p.add(cumulative([start, -1, 0], [2, 3, 1], [1, demand, 2], spare + 2), start == spare)
    assert p.maximize(demand, **CP_SAT).value == 86


def test_large_optima_are_exact():
    p = Problem()
    x, y = p.vars("xy", range(50))
    p.add(x != y)
    best = p.maximize(2**54 * x + y + 1, **CP_SAT)
    assert (best.value, best.bound, best.proven) == (2**54 * 49 + 49, best.value, True)


@pytest.mark.parametrize("seed", range(5))
@needs_64_bits
def test_weighted_problems(seed):
    rng, p = random.Random(seed), Problem()
    xs = p.vars(range(4), "abc")
    weights = {pair: rng.choice([0, rng.random(), 3.5]) for pair in product("abc", repeat=2)}
    factors = [apply(lambda *pair: weights[pair], *pair) for pair in pairwise(xs)]
    for combine in (lambda a, b, c: a * b * c, lambda a, b, c: a + b + c):
        rows = product("abc", repeat=4)
        best = max(combine(*map(weights.get, pairwise(row))) for row in rows)
        assert p.maximize(combine(*factors), **CP_SAT).value == pytest.approx(best, rel=1e-9)


def test_long_and_deep_expressions():
    p = Problem()
    xs = p.vars(range(3000), range(2))
    deep = xs[0] == 1
    for _ in range(3000):
        deep = ~deep
    p.add(sum(xs) == 1, deep)
    assert p.solve(**CP_SAT).to_list() == [1] + [0] * 2999


def test_a_function_that_raises_does_so_only_where_it_matters():
    for is_predicate in (True, False):
        p = Problem()
        a, b = p.vars("ab", range(3))
        if is_predicate:
            p.add_constraint(lambda a, b: a // b == 2, "ab")
        else:
            p.add(apply(lambda a, b: a // b, a, b) == 2)
        p.add(b != 0, name="safe")
        assert p.solve(**CP_SAT) == {"a": 2, "b": 1}
        p = p.without("safe")
        p.add(b == 0)
        with pytest.raises(ZeroDivisionError):
            p.solve(**CP_SAT)


@needs_64_bits
def test_what_cp_sat_cannot_hold_is_refused():
    p = Problem()
    p.vars(range(20), range(2**60))
    with pytest.raises(LimitError, match="too large for backend"):
        p.solve(**CP_SAT)
    p = Problem()
    p.add_constraint(lambda a, b: a < b, p.vars("ab", range(2**30)), name="rising")
    with pytest.raises(LimitError, match='"rising" has over 1,000,000 tuples'):
        p.solve(**CP_SAT)


@pytest.mark.parametrize(
    ("values", "condition"),
    [
        ([0, 2**31], lambda a, b: a < b),
        (range(2**16), lambda a, b: a * b > 5),
        (range(4), lambda a, b: all_different([2**35 * a, 2**35 * b])),
        (range(4), lambda a, b: no_overlap([a + 2**35, b + 2**35], 2)),
    ],
)
@needs_64_bits
def test_values_past_32_bits_are_refused(values, condition):
    p = Problem()
    p.add(condition(*p.vars("ab", values)))
    with pytest.raises(LimitError, match=r"trusted only with values .* below 2\*\*31"):
        p.solve(**CP_SAT)


@needs_64_bits
def test_weights_that_are_floats():
    p = Problem()
    x, y = p.vars("xy", range(100))
    p.add(x + 3 * y <= 200)
    best = max(a / 3 + 8 / 7 * b for a in range(100) for b in range(100) if a + 3 * b <= 200)
    assert p.maximize(1 / 3 * x + 8 / 7 * y, **CP_SAT).value == pytest.approx(best, rel=1e-9)


def test_a_wrong_solution_is_never_handed_out(monkeypatch):
    monkeypatch.setattr("csplab._solve.cp_sat.conditions.all_different", lambda *_, **__: None)
    with pytest.raises(CspError, match="failed csplab's check"):
        Queens(3).solve(**CP_SAT)


def test_options_that_make_no_sense():
    with pytest.raises(ModelError, match="takes no textbook option"):
        Queens(4).solve(backend="cp-sat", inference="arc")
    with pytest.raises(TypeError, match="unexpected keyword argument 'backend'"):
        Queens(4).count(backend="cp-sat")


def golomb(marks):
    p = Problem()
    xs = p.vars(range(marks), range(marks * marks))
    p.add(xs[0] == 0, (a < b for a, b in pairwise(xs)))
    p.add(all_different(b - a for a, b in combinations(xs, 2)))
    return p, xs[-1]


def test_a_published_optimum_with_its_progress(capsys):
    p, length = golomb(6)
    best = p.minimize(length, backend="cp-sat", threads=2, seed=-1, progress=True)
    values = [value for _, value in best.history]
    assert (best.value, best.proven) == (17, True)
    assert values == sorted(set(values), reverse=True)
    assert "best 17, bound 17" in capsys.readouterr().err


def test_a_time_limit_is_never_a_verdict():
    p, length = golomb(14)
    p.add(length < 127)  # The optimum.
    with pytest.raises(LimitError, match="time_limit ran out"):
        p.solve(time_limit=0.3, **CP_SAT)


def endless():
    """Splitting large numbers evenly: any split will do, but the best takes ages to prove."""
    rng, p = random.Random(0), Problem()
    sides = p.vars(range(50), range(2))
    difference = sum(rng.getrandbits(50) * (2 * side - 1) for side in sides)
    p.add(difference >= 0)
    return p, difference


def test_a_time_limit_gives_the_best_so_far():
    p, objective = endless()
    best = p.minimize(objective, time_limit=2, **CP_SAT)
    assert not best.proven and best.bound < best.value == best.assignment[objective]


@posix_only
def test_ctrl_c_gives_the_best_so_far(monkeypatch):
    def interrupt_once_solved(line, words, refresh):
        if words.startswith("best") and not sent.is_set():
            sent.set()
            os.kill(os.getpid(), signal.SIGINT)

    sent, (p, objective) = threading.Event(), endless()
    threads = threading.active_count()
    monkeypatch.setattr("tqdm.tqdm.set_description_str", interrupt_once_solved)
    with pytest.raises(KeyboardInterrupt) as caught:
        p.minimize(objective, progress=True, **CP_SAT)
    best = caught.value.best
    assert not best.proven and best.bound < best.value == best.assignment[objective]
    assert threading.active_count() == threads


def test_a_solver_that_will_not_stop_is_left_behind(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr("csplab._solve.cp_sat.running._PATIENCE", 0.1)
    monkeypatch.setattr("ortools.sat.python.cp_model.CpSolver.solve", lambda *_: released.wait())
    with pytest.warns(UserWarning, match="not stopped"), pytest.raises(LimitError):
        Queens(4).solve(time_limit=1, **CP_SAT)
    released.set()


def test_or_tools_is_an_extra():
    printed = run_python("""
        import sys, csplab
        print("ortools" in sys.modules)
        sys.modules["ortools"] = None
        try:
            csplab.Queens(4).solve(backend="cp-sat")
        except ImportError as error:
            print(error)
    """)
    assert printed.startswith("False") and 'pip install "csplab[ortools]"' in printed


def test_presolve_does_not_lose_the_optimum():
    problem, objective = model(sums, 43020)
    by_textbook = problem.minimize(objective, inference="arc", variable_order="mrv")
    assert (
        problem.minimize(objective, backend="cp-sat", threads=1).value == by_textbook.value == -16
    )


@needs_64_bits
def test_large_coefficients_do_not_make_an_implication_hold_always():
    p, g = Problem(), 10**9
    on, *xs = p.vars("oabcdef", range(2))
    weights = [44 * g + 2, 15 * g + 2, 57 * g, 15 * g + 1, 42 * g, 31 * g + 2]
    p.add(on.implies(sum(weight * x for weight, x in zip(weights, xs)) <= 55 * g - 3))
    assert len(every_solution(p)) == p.count() == 73


@pytest.mark.parametrize("has_a_gap", [False, True])
def test_a_covering_is_proven_with_few_conflicts(monkeypatch, has_a_gap):
    from ortools.sat.python.cp_model import CpSolver

    def solve(solver, *arguments, solve=CpSolver.solve):
        solver.parameters.max_number_of_conflicts = 1000
        return solve(solver, *arguments)

    monkeypatch.setattr(CpSolver, "solve", solve)
    rng, p = random.Random(2), Problem()
    masts = {complex(rng.random(), rng.random()): p.var(i, range(2)) for i in range(100)}
    p.add(sum(masts[near] for near in masts if abs(near - town) < 0.15) >= 1 for town in masts)
    if has_a_gap:
        a, b, c = p.vars("abc", range(4))
        p.add(a + b != c)
    best = p.minimize(sum(masts.values()), **CP_SAT)
    assert (best.value, best.proven) == (p.minimize(sum(masts.values())).value, True)
