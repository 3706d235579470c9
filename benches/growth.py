"""Runs one job at one size in a process of its own, and prints its seconds and added bytes."""

import random
import sys
import time
from itertools import pairwise

from csplab import Problem, Queens, Sudoku
from csplab._core import QueensCounter
from measure import peak_bytes

SAMPLE_SECONDS = 10


def chain(size: int) -> Problem:
    problem = Problem()
    problem.add_variables(range(size), range(3))
    for pair in pairwise(range(size)):
        problem.add_constraint(lambda a, b: a != b, pair)
    return problem


def solve_long_sum(size: int) -> None:
    problem = Problem()
    problem.add(sum(problem.vars(range(size), range(2))) == size // 2)
    problem.solve()


def projected_seconds(size: int) -> float:
    """One thread's time for a whole count, from its first parts, which are a fair sample."""
    counter, done, start = QueensCounter(size, True), 0, time.perf_counter()
    while time.perf_counter() - start < SAMPLE_SECONDS:
        counter.count((done, done + 16), 1, None, None)
        done += 16
    return (time.perf_counter() - start) * QueensCounter.parts(size) / done


def revise_sudoku(revisions: int) -> None:
    """A 9 x 9 runs out of arcs too soon. This is a patterned 16 x 16 with a third of it given."""
    rng, grid = random.Random(0), []
    for row in range(16):
        values = [(4 * row + row // 4 + column) % 16 + 1 for column in range(16)]
        grid.append([value if rng.random() < 1 / 3 else 0 for value in values])
    run = Sudoku(grid).ac3(requeue_reverse=True, duplicates=True, max_steps=revisions)
    if len(run) != revisions:
        raise SystemExit(f"AC-3 ended after {len(run)} revisions")


JOBS = {
    "revise a Sudoku": revise_sudoku,
    "solve a chain": lambda size: chain(size).solve(),
    "solve a chain by MRV": lambda size: chain(size).solve(variable_order="mrv"),
    "count a chain": lambda size: chain(size).count(threads=1),
    "solve a long sum": solve_long_sum,
    "solve queens": lambda size: Queens(size).solve(),
    "min_conflicts queens": lambda size: Queens(size).min_conflicts(),
    "count queens": lambda size: Queens(size).count(),
    "project queens": projected_seconds,
}


if __name__ == "__main__":
    before, start = peak_bytes(), time.perf_counter()
    result = JOBS[sys.argv[1]](int(sys.argv[2]))
    seconds = result if isinstance(result, float) else time.perf_counter() - start
    print(seconds, peak_bytes() - before)
