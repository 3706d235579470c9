"""Large problems work below the limits; past them, they are refused before memory is spent."""

import random
import sys
from itertools import pairwise

import pytest
from support.helpers import problem_with, run_python

TOO_LARGE = """
Problem().add_variable("a", range(10**30))
Problem().add_variable("a", itertools.count())
Problem().add_variable("a", itertools.repeat(1))
Problem().add_variables(itertools.count(), [1])
Queens(8).add_table([0], itertools.repeat((1,)))
Queens(8).add_all_different(itertools.repeat(0))
Queens(8, blocked=itertools.repeat((0, 0)))
Queens(10**6).start()
Queens(10**6).solutions()
Queens(10**6).domains
Queens(10**6).trace()
Queens(10**6, blocked=[(0, 0)]).solve()
Queens(10**12).solve()
Queens(10**12).min_conflicts()
Queens(10**30).variables
Queens(10**30).add_variable("a", [1])
Checkerboard(10**6)
Checkerboard(500)
GraphColoring([(1, 2)], 10**12).domains[1]
GraphColoring(zip(itertools.count(), itertools.count()), 3)
GraphColoring.read(sys.argv[1], 3)
Sudoku(itertools.repeat([0] * 9))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")
@pytest.mark.slow
def test_too_large_is_refused_under_a_memory_cap(write):
    output = run_python(
        f"""
        import itertools, resource, sys
        from csplab import *
        from csplab.testing import check_trace
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
        for line in {TOO_LARGE.strip().splitlines()}:
            try:
                eval(line)
            except (LimitError, FormatError):
                print(line)
        try:
            check_trace("colorchoices={{0: " + "[" * 10**6, Queens(8))
        except AssertionError as error:
            print("nested", error)
        """,
        write("p edge 1000000000000 1"),
    )
    assert output.startswith(TOO_LARGE.lstrip() + "nested line 1")


@pytest.mark.parametrize(
    "options",
    [{}, {"inference": "forward"}, {"variable_order": "mrv+degree"}, {"inference": "arc"}],
)
@pytest.mark.slow
def test_a_chain_of_100_000_variables(options):
    problem = problem_with(range(100_000), range(3))
    for pair in pairwise(range(100_000)):
        problem.add_all_different(pair)
    assert all(a != b for a, b in pairwise(problem.solve(**options).to_list()))
    if not options:
        assert problem.count() == 3 * 2**99_999
        assert problem.violations(problem.min_conflicts()) == []
        state = problem.start()
        for variable in range(100_000):
            state.assign(variable, variable % 2)
        assert state.trace[-1].is_solved


@pytest.mark.parametrize("values", [range(10**6), range(10**6 - 1, -1, -1), range(0, 2 * 10**6, 2)])
@pytest.mark.slow
def test_two_variables_of_a_million_values(values):
    equal, less = problem_with("xy", values), problem_with("xy", values)
    equal.add_linear({"x": 1, "y": 1}, "==", max(values))
    less.add_linear({"x": 1, "y": -1}, "<", 0)
    assert (equal.count(), less.count()) == (10**6, 10**6 * (10**6 - 1) // 2)
    for options in ({}, {"inference": "forward"}, {"inference": "arc"}):
        assert sum(equal.solve(**options).values()) == max(values)


def test_a_sum_of_100_000_variables():
    problem = problem_with(range(100_000), range(2))
    problem.add_linear(dict.fromkeys(range(100_000), 1), "==", 50_000)
    assert sum(problem.solve().values()) == 50_000


def test_a_long_sum_stays_right_through_backtracking():
    problem = problem_with(range(300), range(3))
    problem.add_linear(dict.fromkeys(range(300), 1), "==", 2)
    assert sum(sum(s.to_list()) == 2 for s in problem.solutions()) == 300 + 300 * 299 // 2


@pytest.mark.slow
@pytest.mark.soak
def test_a_million_constraints():
    problem = problem_with(range(10_000), range(2))
    for a in range(0, 10_000, 2):
        for step in range(1, 401, 2):
            problem.add_all_different((a, (a + step) % 10_000))
    assert problem.count() == 2


@pytest.mark.parametrize("options", [{}, {"inference": "forward"}, {"inference": "arc"}])
def test_a_long_table_over_wide_domains(options):
    rng, problem = random.Random(0), problem_with("abc", range(70))
    rows = [tuple(rng.choices(range(70), k=3)) for _ in range(20_000)]
    problem.add_table("abc", rows)
    assert sorted(tuple(s.to_list()) for s in problem.solutions(**options)) == sorted(set(rows))


@pytest.mark.parametrize("options", [{}, {"inference": "forward"}])
def test_many_wide_domains_are_tried_in_batches(options):
    problem = problem_with(range(200), range(10**6))
    for a, b in pairwise(range(200)):
        problem.add_linear({a: 1, b: -1}, "<", 0)
    assert problem.violations(problem.solve(**options)) == []


@pytest.mark.parametrize("size", [255, 256, 257, 512, 700])
@pytest.mark.parametrize(
    "options", [{}, {"value_order": "static"}, {"value_order": "lcv"}, {"value_order": "random"}]
)
def test_no_value_is_lost_between_batches(size, options):
    problem = problem_with("abc", range(size))
    problem.add_linear({"a": 1, "b": -1}, "==", 0)
    problem.add_linear({"b": 1, "c": 1}, "==", size - 1)
    assert sorted(solution["a"] for solution in problem.solutions(**options)) == list(range(size))
