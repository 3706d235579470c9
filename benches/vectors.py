"""Times the queens counter on each instruction set that this processor has, in Pyodide too."""

import platform
import re
import sys
from pathlib import Path

from csplab._core import QueensCounter
from measure import Contender, best_times, timed


def processor() -> str:
    described = Path("/proc/cpuinfo")
    named = described.exists() and re.search(r"model name\s*: (.*)", described.read_text())
    return named[1] if named else platform.processor() or platform.machine()


def counter(n: int, instructions: str) -> Contender:
    parts = 0, QueensCounter.parts(n)
    return timed(lambda: QueensCounter(n, True, None, instructions).count(parts, 1, None, None))


def compare(n: int, peers: dict[str, Contender], names: list[str]) -> None:
    """Prints how many times as fast each is as the first peer, or else as the first of them."""
    contenders = peers | {name: counter(n, name) for name in names}
    times = best_times(list(contenders.values()))
    for name, seconds in zip(contenders, times):
        print(
            f"count {n} queens, {name:<20} {seconds:8.4f} s {times[0] / seconds:7.1f}x", flush=True
        )


if __name__ == "__main__":
    print(f"on {processor()}")
    for size in map(int, sys.argv[1:] or [16]):
        compare(size, {}, QueensCounter.instructions())
