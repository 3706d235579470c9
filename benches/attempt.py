"""Times one solver on one instance. As a script it runs csplab, to measure its memory alone."""

import json
import math
import sys
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

import families
from csplab import LimitError
from families.family import Family
from measure import MAX_ROUNDS, peak_bytes

#: Nobody gets another round once they have had this many seconds.
PATIENCE = 0.5
#: Objectives here differ by an eighth or more, and CP-SAT stops within a ten-thousandth.
TOLERANCE = 1e-3


class Outcome(NamedTuple):
    """What a run showed, as if minimizing. A mere solution costs 0, and no solution infinity."""

    seconds: float
    best: float = math.inf
    bound: float = -math.inf

    @property
    def solved(self) -> bool:
        return self.best <= self.bound + TOLERANCE


def check_agreement(outcomes: Sequence[Outcome]) -> None:
    if min(o.best for o in outcomes) < max(o.bound for o in outcomes) - TOLERANCE:
        raise SystemExit(f"a solution beats a proven bound: {outcomes}")


def best_round(run: Callable[[], Outcome]) -> Outcome:
    rounds = [run()]
    while rounds[-1].solved and len(rounds) < MAX_ROUNDS:
        if sum(each.seconds for each in rounds) >= PATIENCE:
            break
        rounds.append(run())
    check_agreement(rounds)
    return min(rounds, key=lambda each: (not each.solved, each.seconds))


def time_left(start: float, cap: float) -> float:
    return max(start + cap - perf_counter(), 1e-3)


def by_csplab(instance: Family, cap: float) -> Outcome:
    start, sign = perf_counter(), -1 if instance.maximizes else 1
    problem, objective = instance.model()
    try:
        if objective is None:
            found = problem.solve(time_limit=time_left(start, cap))
        else:
            optimize = problem.maximize if instance.maximizes else problem.minimize
            found = optimize(objective, time_limit=time_left(start, cap), progress=False)
    except LimitError:
        if perf_counter() - start < 0.9 * cap:  # Too large for csplab, which is no timeout.
            raise
        return Outcome(cap)
    seconds = perf_counter() - start
    if found is None:
        return Outcome(seconds, bound=math.inf)
    if objective is None:
        solution, value, bound = dict(found), 0, 0
    else:
        solution, value = dict(found.assignment), found.value
        bound = value if found.proven else found.bound
    declared = all(solution[name] in values for name, values in problem.domains.items())
    if not (declared and instance.holds(solution) and instance.value(solution) == value):
        raise SystemExit(f"csplab gave a wrong solution, of value {value}: {solution}")
    return Outcome(seconds, sign * value, sign * bound)


def by_cp_sat(instance: Family, cap: float, linearization: int) -> Outcome:
    from ortools.sat.python import cp_model

    start, sign = perf_counter(), -1 if instance.maximizes else 1
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    objective = instance.cp_sat(model)
    if objective is not None:
        (model.maximize if instance.maximizes else model.minimize)(objective)
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = linearization
    solver.parameters.max_time_in_seconds = time_left(start, cap)
    solver.parameters.catch_sigint_signal = False  # Or Ctrl-C would pass for a timeout.
    status = solver.solve(model)
    seconds = perf_counter() - start
    if status == cp_model.MODEL_INVALID:
        raise SystemExit(f"CP-SAT refused its model: {model.validate()}")
    if status == cp_model.UNKNOWN:
        return Outcome(cap)
    if status == cp_model.INFEASIBLE:
        return Outcome(seconds, bound=math.inf)
    return Outcome(seconds, sign * solver.objective_value, sign * solver.best_objective_bound)


if __name__ == "__main__":
    chosen = families.instance(sys.argv[1], int(sys.argv[2]))
    outcome = best_round(lambda: by_csplab(chosen, float(sys.argv[3])))
    print(json.dumps([outcome, peak_bytes()]))
