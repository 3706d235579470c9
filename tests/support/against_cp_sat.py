"""Compares the default method with CP-SAT on seeded random models.

The long mode takes a range of seeds: `python -m tests.support.against_cp_sat 0 100000`.
On a build with the `audit` feature, it also says on how many models each inference fired.
"""

import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from typing import get_args

from csplab import LimitError, Problem, _core
from csplab._model.advice import FirstTry, Pick, Stage

from . import hard_models, middle_models, rewritten_models

FAMILIES = hard_models.FAMILIES + middle_models.FAMILIES + rewritten_models.FAMILIES
FAMILIES += middle_models.PROJECTS
fired = getattr(_core, "fired", dict)


def advise(rng, problem):
    """As a search annotation would, with no regard for the model."""
    draft = problem._draft
    for _ in range(rng.randint(1, 2)):
        scope = rng.sample(range(draft.variables.size), rng.randint(1, draft.variables.size))
        draft.advice += (Stage(scope, rng.choice(get_args(Pick)), rng.choice(get_args(FirstTry))),)


def compare(seed, **options):
    """Says what was compared."""
    problem, family = Problem(), FAMILIES[seed % len(FAMILIES)]
    rng = random.Random(seed)
    objective, case = family(rng, problem), f"{family.__name__}, seed {seed}"
    if rng.random() < 1 / 3:
        advise(rng, problem)
    theirs = {"backend": "cp-sat", "threads": 1, "time_limit": 60}
    if objective is None:
        found = problem.solve(time_limit=60, **options)
        assert (found is None) == (problem.solve(**theirs) is None), case
        assert found is None or problem.allows(found), case
        return "no solution" if found is None else "solution"
    ours, other = (
        problem.minimize(objective, **it) for it in (options | {"time_limit": 60}, theirs)
    )
    assert (ours is None) == (other is None), case
    if ours is None:
        return "no solution"
    assert problem.allows(ours.assignment) and ours[objective] == ours.value, case
    assert ours.bound <= other.value and other.bound <= ours.value, case
    return "optimum" if ours.proven and other.proven else "bounds that agree"


def verdict(seed):
    try:
        return compare(seed)
    except LimitError:
        return "timed out"
    except Exception as error:
        print(f"seed {seed}: {error!r}", flush=True)
        return "FAILED"


def audited(seed):
    before = Counter(fired())
    return verdict(seed), list(Counter(fired()) - before)


if __name__ == "__main__":
    tally, inferences = Counter(), Counter()
    with ProcessPoolExecutor() as pool:
        for said, made in pool.map(audited, range(*map(int, sys.argv[1:])), chunksize=50):
            tally[said] += 1
            inferences.update(made)
            if tally.total() % 5000 == 0:
                print(dict(tally), flush=True)
    print(dict(tally))
    for what, models in sorted(inferences.items()):
        print(f"{models:7} {what}")
    sys.exit(tally["FAILED"] > 0)
