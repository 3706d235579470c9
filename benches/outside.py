"""Sets csplab against one CP-SAT worker on MiniZinc's benchmarks, which nobody here wrote.

    python benches/outside.py FOLDER [--only NAME ...] [--cache FOLDER]

FOLDER is a copy of github.com/MiniZinc/minizinc-benchmarks, and `minizinc` must be on the path.
Both solvers get the problem that `read_flatzinc` makes, with its search annotations, and both are
charged for the reading. CP-SAT is not charged for translating it, which is csplab's work. A second
mean leaves the reading out of both times.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter
from typing import NamedTuple

import instances
from attempt import Outcome, time_left
from contest import Match, capped
from csplab import CspError, FlatZinc, TimeLimitError, read_flatzinc
from csplab._base.text import decode
from csplab._languages.flatzinc.registering import install
from csplab._model.expressions.declaring import declared
from measure import peak_bytes

KINDS = {"satisfaction": "4x", "optimization": "2x"}
#: A child is ended after so many times the cap. Nothing else stops reading or translating.
PATIENCE = 6
#: CP-SAT's names for what a search annotation advises.
STRATEGIES = {
    "first": "CHOOSE_FIRST",
    "fewest values": "CHOOSE_MIN_DOMAIN_SIZE",
    "most values": "CHOOSE_MAX_DOMAIN_SIZE",
    "least value": "CHOOSE_LOWEST_MIN",
    "greatest value": "CHOOSE_HIGHEST_MAX",
    "least": "SELECT_MIN_VALUE",
    "greatest": "SELECT_MAX_VALUE",
    "lower half": "SELECT_LOWER_HALF",
    "upper half": "SELECT_UPPER_HALF",
}


class Run(NamedTuple):
    outcome: Outcome
    #: The seconds of that which went to reading the file.
    reading: float = 0
    megabytes: float = 0
    failure: str = ""

    def solving(self, cap: float) -> float:
        outcome = capped(self.outcome, cap)
        return outcome.seconds - self.reading * outcome.solved


def by_csplab(model: FlatZinc, start: float, cap: float) -> Outcome:
    problem, sign = model.problem, -1 if model.sense == "maximize" else 1
    try:
        if model.objective is None:
            found = problem.solve(time_limit=time_left(start, cap))
        else:
            optimize = getattr(problem, model.sense)
            found = optimize(model.objective, time_limit=time_left(start, cap), progress=False)
    except TimeLimitError:
        return Outcome(cap)
    seconds = perf_counter() - start
    if found is None:
        return Outcome(seconds, bound=math.inf)
    if model.objective is None:
        return Outcome(seconds, 0, 0)
    return Outcome(seconds, sign * found.value, sign * found.bound)


def by_cp_sat(model: FlatZinc, start: float, cap: float, linearization: int) -> Outcome:
    """Not by `backend="cp-sat"`, which turns parts of its presolve off."""
    reading = perf_counter() - start
    from csplab._solve.cp_sat.terms import fixed, minus
    from csplab._solve.cp_sat.translation import translated
    from ortools.sat.python import cp_model

    definition, goal = model.problem._definition, None
    if model.objective is not None:
        sign = -1 if model.sense == "maximize" else 1
        goal = declared(definition.variables, sign * model.objective)
    translation, solver = translated(definition, [], goal, lambda: None), cp_model.CpSolver()
    offset = translation.objective.constant
    varying = translation.terms.linear(minus(translation.objective, fixed(offset)))
    if translation.objective.weights:
        translation.terms.model.minimize(varying)
    for scope, pick, first_try in definition.advice:
        values = (translation.values[var] for var in scope)
        translation.terms.model.add_decision_strategy(
            [translation.terms.linear(value) for value in values if value.weights],
            getattr(cp_model, STRATEGIES[pick]),
            getattr(cp_model, STRATEGIES[first_try]),
        )
    start = perf_counter() - reading
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = linearization
    solver.parameters.max_time_in_seconds = time_left(start, cap)
    solver.parameters.catch_sigint_signal = False  # Or Ctrl-C would pass for a timeout.
    status = solver.solve(translation.terms.model)
    seconds = perf_counter() - start
    if status == cp_model.MODEL_INVALID:
        raise CspError(f"CP-SAT refused its model: {translation.terms.model.validate()}")
    if status in (cp_model.UNKNOWN, cp_model.INFEASIBLE):
        return Outcome(cap) if status == cp_model.UNKNOWN else Outcome(seconds, bound=math.inf)
    best = solver.value(varying) + offset
    bound = best if status == cp_model.OPTIMAL else solver.best_objective_bound + offset
    return Outcome(seconds, best, bound)


def attempt(path: str, cap: float, linearization: int) -> None:
    """What a child does. A linearization of 0 stands for csplab."""
    decode(b"solve satisfy;")  # It imports a package, and imports are not timed.
    start = perf_counter()
    try:
        model = read_flatzinc(path, bound=10**9)
        reading = perf_counter() - start
        if linearization:
            outcome = by_cp_sat(model, start, cap, linearization)
        else:
            outcome = by_csplab(model, start, cap)
    except CspError as error:
        raise SystemExit(str(error)) from None
    print(json.dumps([outcome, reading, peak_bytes()]))


def in_child(path: Path, cap: float, linearization: int) -> Run:
    code = f"import outside; outside.attempt({str(path.resolve())!r}, {cap}, {linearization})"
    try:
        run = subprocess.run(
            [sys.executable, "-c", code],
            cwd=Path(__file__).parent,
            capture_output=True,
            text=True,
            timeout=PATIENCE * max(cap, 10),
        )
    except subprocess.TimeoutExpired:
        return Run(Outcome(cap), failure="it did not stop")
    if run.returncode:
        complaint = (run.stderr.splitlines() or [f"exit {run.returncode}"])[-1]
        return Run(Outcome(cap), failure=complaint[:150])
    outcome, reading, peak = json.loads(run.stdout)
    return Run(Outcome(*outcome), reading, peak / 1e6)


def describe(outcome: Outcome) -> str:
    if math.isinf(outcome.best):
        return f"{outcome.seconds:7.3f} s {'none' if outcome.solved else 'timeout':<12}"
    return f"{outcome.seconds:7.3f} s {f'{outcome.best}' + '?' * (not outcome.solved):<12}"


def play(path: Path, cap: float) -> tuple[Match, float] | None:
    """With the ratio without reading. csplab's failure counts as unsolved. CP-SAT's may be the
    translation's, so it is no match."""
    ours, runs, own_cap = in_child(path, cap, 0), [], cap
    for linearization in (2, 1):
        runs.append(run := in_child(path, own_cap, linearization))
        if run.failure:
            print(f"left out, since CP-SAT did not run: {run.failure}")
            return None
        if run.outcome.solved:  # The other level matters only if it is faster.
            own_cap = min(run.outcome.seconds, cap)
    ranked = (capped(run.outcome, cap) for run in runs)
    theirs = min(ranked, key=lambda it: (not it.solved, it.seconds, it.best))
    match = Match(path.stem, capped(ours.outcome, cap), theirs, ours.megabytes)
    solving = min(run.solving(cap) for run in runs) / ours.solving(cap)
    # CP-SAT's presolve has known faults, so a disagreement is shown and the run goes on.
    outcomes, failure = [run.outcome for run in [ours, *runs]], ours.failure
    if min(it.best for it in outcomes) < max(it.bound for it in outcomes) - 0.5:
        failure = f"A SOLUTION BEATS A PROVEN BOUND: {outcomes}"
    own, other = f"{describe(match.ours)} {ours.megabytes:4.0f} MB", describe(theirs)
    print(f"{own}  CP-SAT {other} {match.ratio:8.3f}x {solving:8.3f}x {failure}".rstrip())
    return match, solving


def print_scores(title: str, played: list[tuple[Match, float]], target: str) -> None:
    if played:
        matches, solving = zip(*played)
        ours, theirs = sum(m.ours.solved for m in matches), sum(m.theirs.solved for m in matches)
        mean = geometric_mean(match.ratio for match in matches)
        print(
            f"{title:<28} of {len(matches):3}, csplab solved {ours:3} and CP-SAT {theirs:3}; "
            f"geometric mean {mean:.2f}x (target: {target}), "
            f"and {geometric_mean(solving):.2f}x without reading"
        )


def run(options: argparse.Namespace, cache: Path) -> None:
    solver, played = install(cache), []
    print("Values are as if minimizing, and a ? marks one that is not proven.")
    print("The second ratio is without reading.")
    for number, family in enumerate(instances.families(options.folder), 1):
        if options.only and family.name not in options.only:
            continue
        print(f"{number:3} {family.name:<24}", end="", flush=True)
        path, files = cache / f"{family.name}.fzn", instances.median_instance(family)
        if not path.exists() and (cause := instances.compile_to(path, files, solver)):
            print(f"skipped: {cause}")
        elif match := play(path, options.cap):
            satisfies = path.read_bytes().rstrip().endswith(b"satisfy;")
            played.append(("satisfaction" if satisfies else "optimization", number % 2, match))
    for kind, target in KINDS.items():
        for half, parities in {"odd": [1], "even": [0], "all": [0, 1]}.items():
            chosen = [match for own, parity, match in played if own == kind and parity in parities]
            print_scores(f"{kind}, {half} families", chosen, target)
    if played:
        worst = max((match for *_, (match, _) in played), key=lambda match: match.megabytes)
        print(f"peak {worst.megabytes:.0f} MB, on {worst.name} (target: under 500 MB)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these families")
    parser.add_argument("--cap", type=float, default=10, metavar="SECONDS", help="10 by default")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keeps the compiled files")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run(chosen, chosen.cache or Path(scratch))
