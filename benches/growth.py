"""Runs one job at one size in a process of its own, and prints its seconds and added bytes."""

import sys
import time
from itertools import pairwise
from pathlib import Path

from csplab import Problem, Queens
from csplab._core import QueensCounter

SAMPLE_SECONDS = 10


def chain(size: int) -> Problem:
    problem = Problem()
    problem.add_variables(range(size), range(3))
    for pair in pairwise(range(size)):
        problem.add_constraint(lambda a, b: a != b, pair)
    return problem


def projected_seconds(size: int) -> float:
    """One thread's time for a whole count, from its first parts, which are a fair sample."""
    counter, done, start = QueensCounter(size, None), 0, time.perf_counter()
    while time.perf_counter() - start < SAMPLE_SECONDS:
        counter.count((done, done + 16), 1, None, None)
        done += 16
    return (time.perf_counter() - start) * QueensCounter.parts(size) / done


JOBS = {
    "solve a chain": lambda size: chain(size).solve(),
    "solve a chain by MRV": lambda size: chain(size).solve(variable_order="mrv"),
    "count a chain": lambda size: chain(size).count(threads=1),
    "solve queens": lambda size: Queens(size).solve(),
    "min_conflicts queens": lambda size: Queens(size).min_conflicts(),
    "count queens": lambda size: Queens(size).count(),
    "project queens": projected_seconds,
}


def peak_bytes() -> int:
    """On Linux; 0 elsewhere. Unlike `getrusage`, this does not start at the parent's peak."""
    status = Path("/proc/self/status")
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else 0


if __name__ == "__main__":
    before, start = peak_bytes(), time.perf_counter()
    result = JOBS[sys.argv[1]](int(sys.argv[2]))
    seconds = result if isinstance(result, float) else time.perf_counter() - start
    print(seconds, peak_bytes() - before)
