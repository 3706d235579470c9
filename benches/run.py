"""Runs csplab and its peers on the same work, and prints how many times as fast csplab is."""

import argparse
import random
import re
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import contest
import families
import models
import vectors
from csplab import Queens
from csplab._core import QueensCounter
from measure import Contender, output_of, race, summary, timed

HERE = Path(__file__).parent
BUILD = HERE.parent / "target"


def printed_count(command: list[str]) -> Contender:
    """A program that prints the count as its longest whole number."""
    return timed(lambda: max(map(int, re.findall(r"(?<![.\d])\d+(?![.\d])", output_of(command)))))


def counter(n: int, threads: int = 1) -> Contender:
    return timed(lambda: Queens(n).count(threads=threads, progress=False))


def queens(options: argparse.Namespace) -> None:
    plain = str(BUILD / "backtracking")
    output_of(["rustc", "-Copt-level=3", "--edition=2024", HERE / "backtracking.rs", "-o", plain])
    race(
        "count 16 queens (target: 30x)",
        counter(16),
        {"plain backtracking": printed_count([plain, "16"])},
    )
    for n in (16, 17, 18):
        command = options.kluev and shlex.split(options.kluev.format(n=n))
        peers = {"Kluev": printed_count(command)} if command else {}
        vectors.compare(n, peers, options.instructions)
    print("  (target: 4x Kluev's at each size)")
    race("18 on two threads (target: 1.7x)", counter(18, 2), {"one thread": counter(18)})


def general(options: argparse.Namespace) -> None:
    program, libraries = (
        BUILD / "gecode",
        ["-lgecode" + name for name in ("search", "int", "kernel", "support")],
    )
    try:
        output_of(
            ["c++", "-O3", "-DNDEBUG", "-std=c++17", HERE / "gecode.cpp", "-o", program, *libraries]
        )
    except (OSError, subprocess.CalledProcessError):
        print("skipped the general engine: it needs a C++ compiler and Gecode (libgecode-dev)")
        return

    def gecode(level: str, batch: list[models.Model]) -> tuple[int, float]:
        numbers = [len(batch), *(number for model in batch for number in model.numbers())]
        count, seconds = output_of([program, level], " ".join(map(str, numbers))).split()
        return int(count), float(seconds)

    def ours(batch: list[models.Model], with_declaring: bool) -> tuple[int, float]:
        """A problem is compiled by its first count, so that is always timed."""
        declared = (model.problem() for model in batch)
        problems = declared if with_declaring else list(declared)
        return timed(
            lambda: sum(problem.count(threads=1, progress=False) for problem in problems)
        )()

    work = {
        "13 queens": [models.queens(13)],
        "5 x 5 Latin squares": [models.latin_squares(5)],
        "4 x 4 magic squares": [models.magic_squares(4)],
        "Langford pairs, 11": [models.langford(11)],
        "6-colorings of the 6 x 6 queen graph": [models.queen_graph(6, 6)],
    }
    if models.DATA.is_dir():
        work |= {"top95 Sudokus": models.top95(), "blocked queens, 28": models.blocked_queens()}
    else:
        print("skipped top95 and blocked queens: set CSPLAB_DATA to the folder of those files")
    ratios = []
    for title, batch in work.items():
        peers = {f"Gecode, {level}": partial(gecode, level, batch) for level in ("value", "domain")}
        ratios.append(race(title, partial(ours, batch, False), peers))
        if len(batch) > 1:  # Only a batch of small models spends a visible share in Python.
            race("  with declaring them in Python", partial(ours, batch, True), peers)
    summary(ratios, "5x, none under 1x")


def listing(options: argparse.Namespace) -> None:
    import listing as lists

    def contender(job: object) -> Contender:
        return timed(partial(job, 12))

    peers = {"python-constraint2": contender(lists.python_constraint)}
    race("list 12, lambdas (target: 100x)", contender(lists.csplab_lambdas), peers, lists.boards)
    peers = {
        "OR-Tools CP-SAT": contender(lists.cp_sat),
        "OR-Tools classic": contender(lists.classic),
    }
    race(
        "list 12, all-different (target: 10x)",
        contender(lists.csplab_all_different),
        peers,
        lists.boards,
    )


def local(options: argparse.Namespace) -> None:
    size = 3_000_000
    rows = list(range(size))
    if Queens(size).violations(Queens(size).min_conflicts()):
        raise SystemExit("min_conflicts gave a wrong board")
    shuffle = {"random.shuffle": timed(lambda: random.shuffle(rows) or rows)}
    race("min_conflicts 3,000,000 (target: 1x)", timed(Queens(size).min_conflicts), shuffle, len)


def measured(job: str, size: int) -> tuple[float, float]:
    seconds, added = map(float, output_of([sys.executable, HERE / "growth.py", job, size]).split())
    print(f"{job:<22} {size:>10,} {seconds:14,.3f} s {added / 1e6:8.1f} MB", flush=True)
    return seconds, added


def growth(options: argparse.Namespace) -> None:
    jobs = ["solve a chain", "solve a chain by MRV", "count a chain", "solve a long sum"]
    sizes = dict.fromkeys(jobs, 10_000)
    for job, size in (
        sizes | dict.fromkeys(["solve queens", "min_conflicts queens"], 300_000)
    ).items():
        small, large = measured(job, size), measured(job, 10 * size)
        print(
            f"  ten times the size: {large[0] / small[0]:.1f}x the time, "
            f"{large[1] / (small[1] or 1):.1f}x the memory"
        )


def textbook(options: argparse.Namespace) -> None:
    measured("revise a Sudoku", 10_000)
    print("  (target: 0.1 s and 20 MB)")


def large(options: argparse.Namespace) -> None:
    for n in (19, 20):
        measured("count queens", n)
    for n in range(20, 25):
        measured("project queens", n)


if __name__ == "__main__":
    every_suite = (queens, general, listing, local, textbook, growth, large)
    suites = {suite.__name__: suite for suite in every_suite}
    names = [*families.GROUPS, *suites]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--kluev", metavar="COMMAND", help="counts {n} queens on one thread")
    here = QueensCounter.instructions()
    parser.add_argument("--instructions", nargs="+", choices=here, default=here, help="for queens")
    versus = parser.add_argument_group(f"in {', '.join(families.GROUPS)}")
    versus.add_argument("--only", default="", metavar="SUBSTRING", help="of the problems' names")
    versus.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="default: 1 2 3")
    versus.add_argument("--cap", type=float, default=10.0, metavar="SECONDS", help="default: 10")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in names]:
        parser.error(f"no suite {unknown[0]}")
    chosen = arguments.suites or names
    if arguments.only:
        groups = [name for name in chosen if name in families.GROUPS]
        chosen = [g for g in groups if any(arguments.only in name for name in families.GROUPS[g])]
        if not chosen:
            parser.error(f"no problem of those suites has {arguments.only!r} in its name")
    BUILD.mkdir(exist_ok=True)
    print(f"on {vectors.processor()}")
    played = {}
    for name in chosen:
        print(f"\n== {name}", flush=True)
        if name in suites:
            suites[name](arguments)
            continue
        if name == "projects" and not (models.DATA / name).is_dir():
            print("skipped: set CSPLAB_DATA to the folder that has those files in projects/")
            continue
        played[name] = contest.run_group(name, arguments.only, arguments.seeds, arguments.cap)
        if name in contest.TARGETS and contest.TARGETS.keys() <= played.keys():
            print(f"\n== {', '.join(contest.TARGETS)} together")
            matches = [match for group in contest.TARGETS for match in played[group]]
            contest.print_speed(matches, contest.OVERALL_TARGET)
