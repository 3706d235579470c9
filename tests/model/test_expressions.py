"""Expressions against Python's own arithmetic, and the traps of writing them."""

import copy
import math
import pickle
import random
from itertools import pairwise

import pytest
from csplab import (
    LimitError,
    ModelError,
    Problem,
    Queens,
    Sudoku,
    all_different,
    all_of,
    any_of,
    apply,
    count_of,
    element,
    in_table,
    lex_less_equal,
    maximum,
    no_overlap,
    regular,
)
from support.expression_twins import SEEDS, Twins, random_models, value_or_none
from support.helpers import needs_64_bits


def rows(solutions):
    return sorted(tuple(solution.values()) for solution in solutions)


def test_the_default_method_agrees_with_python():
    solvable = 0
    for twins, expected in random_models(700):
        problem = twins.problem
        assert rows(problem.solutions()) == sorted(expected), str(problem)
        assert problem.count() == len(expected), str(problem)
        assert rows(filter(None, [problem.solve()])) in ([[row] for row in expected] or [[]])
        over = twins.variables[1:3]
        seen = sorted({row[1:3] for row in expected})
        assert (rows(problem.solutions(over=over)), problem.count(over=over)) == (seen, len(seen))
        solvable += bool(expected)
    assert 300 * SEEDS < solvable < 650 * SEEDS


@pytest.mark.parametrize(
    "options",
    [
        *({"inference": name} for name in ("none", "forward", "singleton", "arc", "gac")),
        {"backjump": True},
    ],
)
def test_the_textbook_methods_agree_with_python(options):
    for twins, expected in random_models(120):
        assert rows(twins.problem.solutions(**options)) == sorted(expected), str(twins.problem)
        assert twins.problem.count(over=["v1"], **options) == len({row[1] for row in expected})


def test_one_condition_is_one_constraint_to_arc_consistency():
    for twins, expected in random_models(300):
        if len(twins.problem.constraints) == 1:
            run = twins.problem.ac3(whole=True)
            supported = [
                [v for v in d if any(r[i] == v for r in expected)]
                for i, d in enumerate(twins.domains)
            ]
            assert run.consistent == bool(expected), str(twins.problem)
            assert not expected or list(run.domains.values()) == supported, str(twins.problem)


def test_everything_else_works_with_any_constraint():
    for twins, expected in random_models(100):
        problem, state = twins.problem, twins.problem.start()
        for row in list(twins.rows())[::7]:
            assert problem.allows(row) == (not problem.violations(row)) == (row in expected)
            assert all(c.allows(row) for c in problem.constraints) == (row in expected)
        for name in state.unassigned:
            left = state.domains[name]
            reasons = [state.why(name, v) for v in problem.domains[name] if v not in left]
            assert all("cannot take" in reason for reason in reasons)
            if left:
                state.assign(name, left[0])
        assert rows(pickle.loads(pickle.dumps(problem)).solutions()) == sorted(expected)
        assert problem.graph().to_svg() and str(problem)
        run = problem.repairs(max_steps=20)
        assert run.solved == (tuple(run.best.values()) in expected)
        if expected:
            assert tuple(problem.min_conflicts(max_steps=200_000).values()) in expected


def test_an_assignment_gives_any_expression_its_value():
    for seed in range(400 * SEEDS):
        twins = Twins(random.Random(seed))
        ours, theirs = twins.number(3)
        for solution in list(twins.problem.solutions())[::17]:
            try:
                value = solution[pickle.loads(pickle.dumps(ours))]
            except ModelError as error:
                assert "no value" in str(error) or "overflow" in str(error)
                value = (
                    value_or_none(theirs, tuple(solution.values()))
                    if "overflow" in str(error)
                    else None
                )
            assert value == value_or_none(theirs, tuple(solution.values())), ours


@pytest.mark.parametrize(
    ("trap", "spelling"),
    [
        (lambda x, y: x > 0 and y > 0, "(a) & (b)"),
        (lambda x, y: not x > 0, "~(a)"),
        (lambda x, y: 0 < x < y, "(a < b) & (b < c)"),
        (lambda x, y: x in [1, 2], "isin"),
        (lambda x, y: x in {1, 2}, "isin"),
        (lambda x, y: max(x, y), "maximum"),
        (lambda x, y: all(v > 0 for v in (x, y)), "all_of"),
        (lambda x, y: [1, 2, 3][x], "element(array, x)"),
        (lambda x, y: {1: 2}[x], "element(table, x)"),
        (lambda x, y: x == 1 | y == 2, "(x == 1) | (y == 2)"),
        (lambda x, y: ~x, "(x == 1) | (y == 2)"),
        (lambda x, y: x / 2, "//"),
        (lambda x, y: x**0.5, "must be an int"),
        (lambda x, y: x[0] == "a", "apply(lambda value: value[0], x)"),
        (lambda x, y: all_different("xy"), "problem.vars"),
        (lambda x, y: x.isin([y]), "any_of"),
        (lambda x, y: x + y, "compare it"),
        (lambda x, y: "x < y", "name="),
        (lambda x, y: lambda a: a, "add_constraint"),
        (lambda x, y: all_different([(x, y), (y, x)]), "one number"),
        (lambda x, y: x == [y, 1], "one number"),
    ],
)
def test_a_trap_shows_the_right_spelling(trap, spelling):
    problem = Problem()
    with pytest.raises(TypeError) as caught:
        problem.add(trap(*problem.vars("xy", range(3))))
    assert spelling in str(caught.value)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda x, word: x * x * x == 8, "overflow"),
        (lambda x, word: x**70 == 8, "overflow"),
        (lambda x, word: x <= 10**30, "overflow"),
        (lambda x, word: word + 1 == 2, "word` is not always"),
        (lambda x, word: word < "b", "need ints"),
        (lambda x, word: element([1, 2], word) == 1, "use a dict"),
        (lambda x, word: 2**x == 8, "overflow"),
        (lambda x, word: abs(0.5 * x) <= 2, "may be a float"),
        (lambda x, word: 0.1234567890123 * x <= 2.5, "round them"),
        (lambda x, word: x == Problem().var("x", range(10**9)), "another problem"),
    ],
)
def test_a_senseless_condition_is_refused_when_added_and_adds_nothing(make, words):
    problem = Problem()
    x = problem.var("x", range(10**9))
    condition = make(x, problem.var("word", "ab"))
    with pytest.raises(ModelError, match=words):
        problem.add(x > 0, condition)
    assert len(problem.constraints) == 0


def test_words_can_be_compared_counted_and_looked_up():
    problem = Problem()
    a, b, c = problem.vars("abc", ["red", "green", 1, (0, 0)])
    problem.add(a != b, c.isin(["red", (0, 0)]), count_of([a, b, c], "red") == 1)
    problem.add(element({"red": c, "green": "green", 1: b}, a) != "green")
    problem.add(~in_table([a, c], [(1, "red")]))
    values = ["red", "green", 1, (0, 0)]
    expected = [
        (x, y, z)
        for x in values[:3]
        for y in values
        for z in ("red", (0, 0))
        if x != y and [x, y, z].count("red") == 1 and (x, z) != (1, "red")
        if {"red": z, "green": "green", 1: y}[x] != "green"
    ]
    assert [tuple(s.values()) for s in problem.solutions(inference="forward")] == expected
    assert problem.count() == len(expected) > 0
    assert problem.solve(inference="none")[element({"red": "R", 1: "one"}, a)] == "R"


def test_expressions_mix_with_lambdas_methods_and_ready_made_problems():
    board = Queens(8)
    first, last = board.vars([0, 7])
    board.add(first < last, name="left to right")
    board.add_constraint(lambda a, b: a + b > 6, [first, last])
    board.add_all_different([first, 3], offsets=[1, 0])
    boards = [s.to_list() for s in Queens(8).solutions()]
    assert board.count() == sum(
        b[0] < b[7] and b[0] + b[7] > 6 and b[0] + 1 != b[3] for b in boards
    )
    state = board.start()
    state.assign(first, 5)
    assert '"left to right"' in state.why(last, 4)
    assert (state.domains[last], first in state.assignment) == ([6, 7], True)
    puzzle = Sudoku("." * 16)
    puzzle.add(sum(puzzle.vars([(0, 0), (1, 1)])) == 3)
    assert puzzle.count() == 288 // 6


def test_variables_go_on_working_with_copies_and_pickles():
    problem = Problem()
    x = problem.var("x", range(5))
    for twin in (copy.copy(problem), pickle.loads(pickle.dumps(problem))):
        twin.add(pickle.loads(pickle.dumps(x)) + x == 6)
        assert pickle.loads(pickle.dumps(twin.solve()))[x + 1] == 4


def test_numpy_arrays_of_variables():
    import numpy as np

    problem = Problem()
    grid = np.array(problem.vars(range(9), range(1, 10))).reshape(3, 3)
    lines = [*grid, *grid.T, grid.diagonal(), np.fliplr(grid).diagonal()]
    problem.add(all_different(grid), (line.sum() == np.int64(15) for line in lines))
    assert problem.count() == 8
    problem.add(np.int64(2) < grid[0, 0], np.arange(3) @ grid[0] > 12, grid[1, 1] >= np.arange(3))
    squares = [np.array(s.to_list()) for s in problem.solutions()]
    assert squares and all(s[0] > 2 and s[1] + 2 * s[2] > 12 for s in squares)


def test_a_condition_prints_as_it_was_written():
    x, y, z = Problem().vars("xyz", range(9))
    for text in [
        "x - (y + z) < 3*(x - 1)",
        "5 - x != abs(y - z) % (z + 1)",
        "~(x == 1) & ((y < 2) | (z > 3))",
        "x*(y // z) == (-x)**2",
        "count_of([x, y], z) == element([x, 2], y)",
        "no_overlap([x, y], [2, z])",
    ]:
        assert repr(eval(text, globals(), {"x": x, "y": y, "z": z})) == text


@pytest.mark.slow
def test_long_sums_and_deep_nesting():
    problem = Problem()
    bits = problem.vars(range(100_000), range(2))
    problem.add(sum(bits) == 50_000)
    assert sum(problem.solve().values()) == 50_000

    problem = Problem()
    deep = x = problem.var("x", range(3))
    either = x == 5
    for _ in range(20_000):
        deep, either = abs(1 - deep), ~(~either & (x != 2))
    problem.add(deep == 0, either, math.prod([x, x]) > 1)
    twin = pickle.loads(pickle.dumps(problem))
    assert twin.solve() == twin.solve(inference="arc") == {"x": 2}
    assert len(str(twin)) < 2000


@needs_64_bits
def test_vast_ranges():
    problem = Problem()
    x, y = problem.vars("xy", range(10**12))
    problem.add(x % 1000 == 7, x // 1000 == 123_456_789, 2 * y == x + 1)
    assert list(problem.solutions()) == [{"x": 123_456_789_007, "y": 61_728_394_504}]
    roots = Problem()
    root = roots.var("root", range(10**9))
    roots.add(root**2 == 123_456_789**2)
    assert roots.start().domains[root] == [123_456_789]
    roots.add(apply(lambda n: n % 2 == 0, roots.var("other", range(10**9))))
    with pytest.raises(LimitError, match="narrower range"):
        roots.solve()


def test_apply_is_evaluated_as_a_predicate_is():
    problem = Problem()
    x, y = problem.vars("xy", range(4))
    for wanted in (1, 2):
        problem.add(apply(lambda a, b: a + b != wanted, x, y - 1))  # noqa: B023
    assert problem.count() == sum(a + b - 1 not in (1, 2) for a in range(4) for b in range(4))
    problem.add(apply(lambda a, b: a // b, x, y) == 1)
    with pytest.raises(ZeroDivisionError):
        problem.count()
    problem.add(y != 0)
    assert rows(problem.solutions()) == [(2, 2), (3, 2), (3, 3)]
    with pytest.raises(ModelError, match="`return` missing"):
        apply(lambda a: None, x)


def test_edge_cases_of_the_globals():
    problem = Problem()
    x = problem.var("x", range(3))
    problem.add(True, all_of([]), ~any_of([]), all_different([]), no_overlap([x, x], [0, 2]))
    problem.add(regular([], {}, "start", ["start"]), maximum([1, 2]) == 2, count_of([], x) == 0)
    assert problem.count() == problem.count(inference="arc") == 3
    problem.add(False, name="never")
    assert (problem.solve(), problem.explain()[0].name) == (None, "never")


def test_an_expression_prints_as_it_was_written():
    x, y = Problem().vars(["x", 3], range(5))
    assert repr(2 * x + 1 <= y) == "2*x + 1 <= var(3)"


def test_a_function_called_during_search_is_true_where_python_says_so():
    problem = Problem()
    x, y = problem.vars("xy", range(-2, 3))
    quotient = apply(lambda a, b: 6 // (a * b) - 3, x, y)  # It raises on 0, so is not tabulated.
    problem.add(x != 0, y != 0, quotient & (x > 0))
    expected = [(a, b) for a in (1, 2) for b in (-2, -1, 1, 2) if 6 // (a * b) - 3]
    assert rows(problem.solutions()) == expected


def test_a_count_that_merges_heeds_a_fixed_neighbor():
    problem = Problem()
    chain, fixed = problem.vars(range(12), range(100)), problem.var("fixed", [7])
    problem.add((a != b for a, b in pairwise(chain)), chain[0] * chain[0] % 10 == fixed - 3)
    assert problem.count() == 20 * 99**11


def test_the_tail_of_a_longer_list_must_have_a_value():
    problem = Problem()
    a, b = problem.vars("ab", range(2))
    problem.add(lex_less_equal([a, a // b], [1]))
    assert rows(problem.solutions()) == [(0, 1)]
