"""Times contenders on the same work, checks that they agree, and prints the ratio."""

import math
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

#: A contender gives its answer and the seconds that it took.
Contender = Callable[[], tuple[Any, float]]
MAX_ROUNDS = 5
#: Nobody gets another round once they have had this many seconds.
PATIENCE = 8.0


def timed(job: Callable[[], Any]) -> Contender:
    def run() -> tuple[Any, float]:
        start = time.perf_counter()
        answer = job()
        return answer, time.perf_counter() - start

    return run


def output_of(command: Sequence[Any], stdin: str = "") -> str:
    words = list(map(str, command))
    return subprocess.run(words, input=stdin, capture_output=True, text=True, check=True).stdout


def peak_bytes() -> int:
    """On Linux; 0 elsewhere. Unlike `getrusage`, this does not start at the parent's peak."""
    status = Path("/proc/self/status")
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else 0


def best_times(contenders: Sequence[Contender], same: Callable[[Any], Any] = repr) -> list[float]:
    """Each one's best time, taking turns. `same` puts an answer in a form to compare."""
    times: list[list[float]] = [[] for _ in contenders]
    answers = []
    for _ in range(MAX_ROUNDS):
        for contender, own in zip(contenders, times):
            if sum(own) < PATIENCE:
                answer, seconds = contender()
                answers.append(same(answer))
                own.append(seconds)
    if any(answer != answers[0] for answer in answers):
        raise SystemExit(f"the answers differ: {[str(answer)[:40] for answer in answers]}")
    return list(map(min, times))


def race(
    title: str, ours: Contender, peers: dict[str, Contender], same: Callable[[Any], Any] = repr
) -> float:
    """Prints how csplab does against the fastest of the peers, and gives that ratio."""
    own, *others = best_times([ours, *peers.values()], same)
    best, name = min(zip(others, peers))
    print(f"{title:<36} {own:8.4f} s  {name:<22} {best:8.4f} s  {best / own:7.1f}x", flush=True)
    return best / own


def summary(ratios: Sequence[float], target: str) -> None:
    mean = math.prod(ratios) ** (1 / len(ratios))
    print(f"  geometric mean {mean:.1f}x, least {min(ratios):.1f}x (target: {target})\n")
