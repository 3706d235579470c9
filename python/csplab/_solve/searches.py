"""Checks a search's options, and runs the method that suits the problem."""

from collections.abc import Callable, Sequence
from typing import Any

from csplab import _core
from csplab._base import limits
from csplab._base.arguments import brief
from csplab._base.errors import LimitError, ModelError
from csplab._base.options import Options
from csplab._core import Assignment, Plan, Solutions, Stepper
from csplab._model import objectives
from csplab._model.compiler import compile_model
from csplab._model.constraints.declared import Declared
from csplab._model.definition import Definition, Givens
from csplab._model.expressions.declaring import declared
from csplab._model.objectives import Objective
from csplab._results import states
from csplab._results.found import Listener
from csplab._solve import cp_sat
from csplab._solve.progress import progress_bar
from csplab._solve.strategy import strategy_of


def _plan(
    problem: Definition,
    givens: Givens,
    options: Options,
    is_timed: bool,
    over: Sequence[int] | None = None,
    distinct: bool = False,
) -> Plan:
    """`is_timed` says that compiling counts towards the time limit."""
    check_time = options.check_time if is_timed and options.time_limit is not None else None
    inference = options.textbook.inference if options.textbook else None
    problem, size = states.prepared(problem, inference, check_time), problem.ready_variables
    strategy = strategy_of(problem, givens, options)
    on_bitboard = problem.lists_on_bitboard() and not strategy and over is None
    board, hint = size if distinct else None, _open_hint(givens, options)
    return Plan(problem.model(), givens, strategy, on_bitboard, board, over, hint)


def _open_hint(givens: Givens, options: Options) -> Givens:
    fixed = {var for var, _ in givens} if options.hint else set()
    return [(var, value) for var, value in options.hint if var not in fixed]


def _plan_to_minimize(
    problem: Definition, givens: Givens, objective: Declared, options: Options
) -> tuple[Plan, _core.Objective]:
    if options.textbook and options.textbook.backjump:
        raise ModelError("branch and bound cannot backjump: a bound blames no single assignment")
    problem = states.prepared(
        problem, options.textbook and options.textbook.inference, options.check_time
    )
    model, _, goal = compile_model(
        problem.variables, problem.constraints, options.check_time, None, objective, problem.advice
    )
    assert goal is not None
    strategy = strategy_of(problem, givens, options)
    return Plan(model, givens, strategy, hint=_open_hint(givens, options)), goal


def projection(problem: Definition, names: Any) -> list[int] | None:
    """The variables of `over=`, unless they are all."""
    over = None if names is None else sorted(set(problem.variables.scope(names)))
    return over if over is not None and len(over) < problem.variables.size else None


def solutions(
    problem: Definition, givens: Givens, options: Options, over: Any = None, distinct: bool = False
) -> Solutions:
    plan = _plan(problem, givens, options, False, projection(problem, over), distinct)
    return Solutions._of(problem, plan, options.time_limit)


def solve(problem: Definition, givens: Givens, options: Options) -> Assignment | None:
    if options.backend:
        found, _, _, error = cp_sat.search(problem, givens, None, options, lambda *_: None)
        if error is not None and (found is None or not isinstance(error, LimitError)):
            raise error
        return found
    is_plain = not (givens or options.textbook or options.hint)
    if is_plain and (found := problem.tuned_solution()) is not None:
        return found
    plan = _plan(problem, givens, options, True)
    return plan.solve(problem, options.threads or 1, options.time_left())


def checked_objective(
    problem: Definition, givens: Givens, goal: Objective, options: Options
) -> Declared:
    """The scaled objective. A search would pass over a solution that leaves it undefined."""
    variables, written = problem.variables, goal.written
    name = written._value if written._kind == "constant" else None
    if name and variables.find(name) is not None:  # 0 is also an empty sum.
        raise ModelError(
            f"the objective {name} is a constant; for the variable, write problem.var({name})"
        )
    scaled = declared(variables, goal.scaled)
    options.check_time()
    if (undefined := objectives.undefined_where(written)) is not None:
        trial = problem.with_constraint(declared(variables, undefined))
        left = options.time_left()
        plain = Options(time_limit=left and max(left, 0), backend=options.backend)
        if (solution := solve(trial, givens, plain)) is not None:
            raise ModelError(
                f"the objective `{written}` has no value for the solution {brief(dict(solution))}, "
                "since a divisor is 0 or an index is missing; give it one there, or forbid that"
            )
    return scaled


def minimize(
    problem: Definition,
    givens: Givens,
    objective: Declared,
    options: Options,
    report: Callable[..., None],
    listener: Listener | None = None,
) -> cp_sat.Found:
    if options.backend:
        return cp_sat.search(problem, givens, objective, options, report, listener)
    plan, goal = _plan_to_minimize(problem, givens, objective, options)
    threads = options.threads or 1
    found = plan.minimize(problem, goal, threads, options.time_left(), report, listener)
    return cp_sat.Found(found.assignment, found.values, found.bounds, found.error)


def count(problem: Definition, givens: Givens, options: Options, over: Any = None) -> int:
    scope = projection(problem, over)
    if not givens and scope is None and (total := problem.tuned_count(options)) is not None:
        return total
    plan = _plan(problem, givens, options, True, scope)
    with progress_bar(options.progress) as report:
        return plan.count(options.threads, options.time_left(), report)


def trace(
    problem: Definition,
    options: Options,
    all_solutions: bool,
    max_steps: int,
    objective: Objective | None,
    givens: Givens | None = None,
) -> tuple[Stepper, bool]:
    """The end of a textbook search, and whether it was not cut short."""
    assert options.textbook is not None
    givens = list(problem.givens.items()) if givens is None else givens
    if objective is None:
        plan, goal = _plan(problem, givens, options, True), None
    else:
        scaled = checked_objective(problem, givens, objective, options)
        plan, goal = _plan_to_minimize(problem, givens, scaled, options)
    origin = states.Origin(givens, options.textbook.inference)
    state, _ = states.at_origin(problem, origin, options.time_left())
    steps = min(max_steps, limits.TRACE_STEPS)
    complete = state._record_search(
        plan, goal, all_solutions or bool(goal), steps, options.time_left()
    )
    if objective is not None:
        state._memo["scale"] = tuple(objective.scale)
        if objective.remainder:
            _check_rounding(state, objective)
    if not complete:
        limits.check(max_steps, limits.TRACE_STEPS, "steps in a trace")
    return state, complete


def _check_rounding(end: Stepper, goal: Objective) -> None:
    """A trace is one search, so nothing can refine its optimum afterwards."""
    steps = map(end._step, reversed(range(end._length())))
    best = next((step for step in steps if step.is_solved), None)
    if best is not None and not goal.is_sure(best.assignment[goal.scaled]):
        raise objectives.too_fine(goal.written)


def min_conflicts(problem: Definition, options: Options, max_steps: int) -> Assignment:
    if (found := problem.min_conflicts(options, max_steps)) is None:
        raise LimitError(
            f"min_conflicts gave up within {max_steps:,} steps; try another seed or more "
            "steps, or solve(), which can also show that there is no solution"
        )
    return found
