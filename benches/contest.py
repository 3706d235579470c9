"""Sets csplab's plain models against CP-SAT's own on groups of instances, and keeps the score."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import families
from attempt import Outcome, best_round, by_cp_sat, check_agreement
from families.family import Family
from measure import output_of

TARGETS = {"puzzles": "5x", "proofs": "1x", "optima": "1x"}
OVERALL_TARGET = "3x, and as many solved"
MOST_BEHIND = 0.05
MOST_MEGABYTES = 300


class Match(NamedTuple):
    name: str
    ours: Outcome
    theirs: Outcome
    megabytes: float

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    @property
    def behind(self) -> float:
        """By what share csplab's best value is worse than CP-SAT's."""
        if math.isinf(self.theirs.best):
            return math.inf if math.isinf(self.ours.best) else -math.inf
        return (self.ours.best - self.theirs.best) / (abs(self.theirs.best) or 1)


def in_child(name: str, seed: int, cap: float) -> tuple[Outcome, float]:
    try:
        printed = output_of([sys.executable, Path(__file__).parent / "attempt.py", name, seed, cap])
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{name} failed with seed {seed}:\n{error.stderr}") from None
    outcome, peak = json.loads(printed)
    return Outcome(*outcome), peak / 1e6


def cp_sat_runs(instance: Family, cap: float, optimizing: bool) -> list[Outcome]:
    runs = []
    for linearization in (2, 1) if optimizing else (1,):
        runs.append(best_round(partial(by_cp_sat, instance, cap, linearization)))
        if runs[-1].solved:  # The other level matters only if it is faster.
            cap = runs[-1].seconds
    return runs


def capped(outcome: Outcome, cap: float) -> Outcome:
    """What was not proven in time counts as unsolved, at the cap."""
    return outcome if outcome.solved and outcome.seconds <= cap else Outcome(cap, outcome.best)


def describe(outcome: Outcome, instance: Family, optimizing: bool) -> str:
    if math.isinf(outcome.best):
        answer = "none" if outcome.solved else "timeout"
    elif optimizing:
        answer = f"{-outcome.best if instance.maximizes else outcome.best:g}"
        answer += "" if outcome.solved else "?"
    else:
        answer = "found" if outcome.solved else "timeout"
    return f"{outcome.seconds:8.4f} s {answer:<8}"


def refutable(name: str, seed: int) -> int:
    """The first seed from 100 times this one whose instance has no solution."""
    tried = ((draw, by_cp_sat(families.instance(name, draw), 60, 1)) for draw in count(100 * seed))
    return next(draw for draw, outcome in tried if math.isinf(outcome.bound) and outcome.solved)


def play(group: str, name: str, seed: int, cap: float) -> Match:
    if group == "proofs" and families.is_seeded(name):
        seed = refutable(name, seed)
    instance, optimizing = families.instance(name, seed), group not in ("puzzles", "proofs")
    title = f"{name} #{seed}" if families.is_seeded(name) else name
    print(f"{title:<24}", end="", flush=True)
    (ours, megabytes), runs = in_child(name, seed, cap), cp_sat_runs(instance, cap, optimizing)
    check_agreement([ours, *runs])
    theirs = min((capped(r, cap) for r in runs), key=lambda r: (not r.solved, r.seconds, r.best))
    match = Match(name, capped(ours, cap), theirs, megabytes)
    own, other = (describe(side, instance, optimizing) for side in (match.ours, theirs))
    score = f"{match.behind:+9.1%}" if group == "unproven" else f"{match.ratio:8.3f}x"
    print(f"{own} {megabytes:4.0f} MB  CP-SAT {other} {score}", flush=True)
    return match


def print_memory(matches: Sequence[Match]) -> None:
    worst = max(matches, key=lambda match: match.megabytes)
    print(f"  peak {worst.megabytes:.0f} MB, on {worst.name} (target: under {MOST_MEGABYTES} MB)")


def print_speed(matches: Sequence[Match], target: str) -> None:
    """A problem counts once in the mean, however many seeds it has."""
    names = dict.fromkeys(match.name for match in matches)
    mean = geometric_mean(geometric_mean(m.ratio for m in matches if m.name == n) for n in names)
    ours, theirs = sum(m.ours.solved for m in matches), sum(m.theirs.solved for m in matches)
    print(f"  geometric mean {mean:.2f}x over {len(names)} problems (target: {target})")
    print(f"  of {len(matches)} instances, csplab solved {ours} and CP-SAT {theirs}")
    print_memory(matches)


def print_quality(matches: Sequence[Match]) -> None:
    close = sum(match.behind <= MOST_BEHIND for match in matches)
    print(
        f"  {close} of {len(matches)} within {MOST_BEHIND:.0%} of CP-SAT's value, "
        f"the worst at {max(match.behind for match in matches):+.1%} (target: all)"
    )
    print_memory(matches)


def run_group(group: str, only: str, seeds: Sequence[int], cap: float) -> list[Match]:
    matches = [
        play(group, name, seed, cap)
        for name in families.GROUPS[group]
        if only in name
        for seed in (seeds if families.is_seeded(name) else seeds[:1])
    ]
    if matches and group in TARGETS:
        print_speed(matches, TARGETS[group])
    elif matches and group == "projects":
        print_speed(matches, "3x")
        print(f"  a worse value than CP-SAT's on {sum(m.behind > 0 for m in matches)} (target: 0)")
    elif matches:
        print_quality(matches)
    return matches
