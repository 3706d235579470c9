"""Finds constraints, moves and givens that cannot all hold, with none to spare."""

from collections.abc import Sequence

from csplab._base.errors import LimitError
from csplab._base.options import Options
from csplab._core import Model
from csplab._model.compiler import compile_model
from csplab._model.definition import Definition, Givens
from csplab._results.found import Conflict
from csplab._solve import searches


def explain(problem: Definition, moves: Givens, options: Options) -> Conflict | None:
    if searches.solve(problem, moves, options) is not None:
        return None
    listed, moves = problem.as_listed(), [move for move in moves if move[0] not in problem.givens]
    everything = range(len(listed.constraints))
    indices, moves, minimal = _shrunk(listed.model(), everything, moves, False, options)
    givens, are_minimal = _needed_givens(listed, indices, moves, options)
    return Conflict(indices, moves, givens, minimal and are_minimal)


def needed_moves(problem: Definition, moves: Givens, options: Options) -> Givens:
    """Of moves that leave no solution, some that do so alone. Every constraint stays in force."""
    listed = problem.as_listed()
    return _shrunk(listed.model(), range(len(listed.constraints)), moves, True, options)[1]


def _shrunk(
    model: Model, indices: Sequence[int], moves: Givens, keep_constraints: bool, options: Options
) -> tuple[list[int], Givens, bool]:
    kept, moves, error = model.minimize_core(indices, moves, keep_constraints, options.time_left())
    if error is not None and not isinstance(error, LimitError):
        raise error
    return kept, moves, error is None


def _needed_givens(
    problem: Definition, indices: list[int], moves: Givens, options: Options
) -> tuple[Givens, bool]:
    """A given is a domain of one value. To leave it out is to give it a blank's values."""
    if not problem.givens or not indices:
        return [], True
    constraints = [problem.constraints[index] for index in indices]
    # What the user added was tabulated for the one value, so its givens cannot be left out.
    added = [
        each for index, each in zip(indices, constraints) if index >= problem.ready_constraints
    ]
    pinned = {var for each in added for var in each.scope} & problem.givens.keys()
    variables, as_moves = problem.variables.copy(), []
    for var in sorted(problem.givens.keys() - pinned):
        label = variables.value_at(var, problem.givens[var])
        variables.widen(var, problem.blank)
        as_moves.append((var, problem.blank.index(label)))
    model = compile_model(variables, constraints).model
    _, kept, minimal = _shrunk(model, range(len(indices)), moves + as_moves, True, options)
    needed = sorted(pinned | ({var for var, _ in kept} & problem.givens.keys()))
    return [(var, problem.givens[var]) for var in needed], minimal
