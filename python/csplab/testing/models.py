"""Checks a student's model against a reference, by their solutions."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, suggestion
from csplab._base.errors import ConflictError, LimitError, ModelError
from csplab._problems.problem import Problem
from csplab.testing._differences import capped
from csplab.testing.functions.frames import without_frames
from csplab.testing.functions.watch import seconds

__tracebackhide__ = True

MAX_SOLUTIONS = 1_000_000
#: The seconds for finding out which constraints rule a solution out.
_EXPLAINING = 5


@without_frames
def check_model(
    model: Problem,
    reference: Problem,
    *,
    over: Iterable[Any] | None = None,
    time_limit: float | None = 60,
) -> None:
    """Checks that a student's `model` has just the solutions of the `reference`.

    They are compared on the variables named in `over`, by default all of the reference's. Either
    may have others of its own. Listing the model's solutions may take `time_limit` seconds.

    >>> model = Problem()
    >>> rows = model.vars(range(4), range(4))
    >>> model.add(all_different(r + s * c for c, r in enumerate(rows)) for s in (0, 1, -1))
    >>> check_model(model, Queens(4))
    """
    if not isinstance(reference, Problem):
        raise TypeError(f"reference must be a Problem, not {brief(reference)}")
    variables, limit = reference._definition.variables, seconds(time_limit)
    names = list(variables.names) if over is None else variables.names_at(variables.scope(over))
    if not (names := list(dict.fromkeys(names))):
        raise ModelError("there are no variables to compare the models on")
    most = min(MAX_SOLUTIONS, limits.PLACES // len(names))
    right = dict.fromkeys(islice(_solutions(reference, names, None), most + 1))
    if len(right) > most:
        raise LimitError(f"the reference has over {most:,} solutions; compare a smaller instance")
    _require_variables(model, names)

    extra, found = None, set()
    try:
        for values in _solutions(model, names, limit):
            if values not in right:
                extra = values
                break
            found.add(values)
    except LimitError as error:
        raise AssertionError(f"your model's solutions could not all be listed: {error}") from None
    except Exception as error:
        raise AssertionError(f"solving your model raised {error!r}") from error
    if extra is not None:
        raise _failure("wrongly allows", "the rules", reference, dict(zip(names, extra)))
    if missing := [values for values in right if values not in found]:
        verb = f"wrongly forbids {len(missing):,} of the {len(right):,} solutions, such as"
        raise _failure(verb, "your constraints", model, dict(zip(names, missing[0])))


def _require_variables(model: object, names: list[Any]) -> None:
    if not isinstance(model, Problem):
        raise AssertionError(f"expected a Problem as the model, but got {brief(model)}")
    variables = model._definition.variables
    for name in names:
        if variables.find(name) is None:
            hint = suggestion(name, variables.names) or f"; it has {brief(list(variables.names))}"
            raise AssertionError(f"your model has no variable {brief(name)}{hint}")


def _solutions(
    problem: Problem, names: list[Any], limit: float | None
) -> Iterable[tuple[Any, ...]]:
    declared = list(problem._definition.variables.names)
    over = None if len(names) == len(declared) else names
    solutions = problem.solutions(over=over, time_limit=limit)
    if names == declared:
        return (tuple(solution.to_list()) for solution in solutions)
    return (tuple(map(solution.__getitem__, names)) for solution in solutions)


def _failure(verb: str, whose: str, judge: Problem, solution: dict[Any, Any]) -> AssertionError:
    lines = "".join(f"\n  - {line}" for line in capped(_objections(judge, solution)))
    return AssertionError(f"your model {verb} {repr(solution)[:2000]}\nBy {whose}:{lines}")


def _objections(problem: Problem, solution: dict[Any, Any]) -> list[str]:
    """Why the problem has no solution with these values."""
    variables = problem._definition.variables
    for name, value in solution.items():
        domain = variables.domain(var := variables.index(name))
        named = problem._definition.style.variable(var, brief(name))
        if domain.find(value) is None:
            return [f"{named} cannot be {brief(value)}: its values are {domain}"]
    if broken := problem.violations(solution):
        return broken
    try:
        conflict = problem.start(solution, inference="none").explain(time_limit=_EXPLAINING)
    except (ConflictError, LimitError):
        conflict = None
    named = ", ".join(constraint.name for constraint in (conflict or [])[:10])
    return ["the other variables then have no values that fit" + (named and f" {named}")]
