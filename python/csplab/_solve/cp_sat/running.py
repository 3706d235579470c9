"""Runs CP-SAT on a thread, while this one shows progress and listens for Ctrl-C."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from csplab._base.errors import CspError, LimitError, TimeLimitError, warn
from csplab._base.options import Options
from csplab._core import Assignment
from csplab._model.compiler import compile_model
from csplab._model.constraints.declared import Declared
from csplab._model.definition import Definition, Givens
from csplab._results import states
from csplab._results.found import Found, Listener
from csplab._solve.cp_sat.settings import configure
from csplab._solve.cp_sat.terms import TOO_LARGE, fixed, minus
from csplab._solve.cp_sat.translation import Translation, translated

#: Seconds between looks at the search.
_TICK = 0.05
#: Seconds that CP-SAT gets to stop. Parts of its presolve never look up.
_PATIENCE = 3


class _Solution(NamedTuple):
    value: int
    positions: list[int]


class _History(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
    """CP-SAT minimizes the objective without its constant, which it would keep as a float."""

    def __init__(self, translation: Translation, started: float) -> None:
        super().__init__()
        goal, self._started = translation.objective, started
        self._translation, self._constant = translation, goal.constant
        self.best: _Solution | None = None
        self.varying = translation.terms.linear(minus(goal, fixed(goal.constant)))
        self.values: list[tuple[float, int]] = []
        #: The improvements that the listener has yet to hear of. It is called on the main thread.
        self.news: deque[tuple[float, _Solution]] = deque()
        self.bounds = [(self._seconds(), goal.low)]

    def _seconds(self) -> float:
        return time.monotonic() - self._started

    def on_solution_callback(self) -> None:
        value = self.value(self.varying) + self._constant
        if not self.values or value < self.values[-1][1]:
            self.values.append((self._seconds(), value))
            self.best = _Solution(value, self._translation.positions(self.value))
            self.news.append((self.values[-1][0], self.best))

    def note_estimate(self, bound: float) -> None:
        """A large float may have been rounded up."""
        if math.isfinite(bound):
            self.note_bound(math.floor(bound) - int(4 * math.ulp(bound)) + self._constant)

    def note_bound(self, bound: int) -> None:
        bound = min(bound, self.values[-1][1]) if self.values else bound
        if bound > self.bounds[-1][1]:
            self.bounds.append((self._seconds(), bound))


def search(
    problem: Definition,
    givens: Givens,
    objective: Declared | None,
    options: Options,
    report: Callable[..., None],
    listener: Listener | None,
) -> Found:
    started = time.monotonic()
    states.prepared(problem, None, options.check_time)
    if not all(domain.size for domain in problem.variables.domains()):
        return Found(None, [], [], None)
    translation = translated(problem, givens, objective, options.check_time)
    model, history = translation.terms.model, _History(translation, started)
    if translation.objective.weights:
        model.minimize(history.varying)
    for var, position in options.hint:
        translation.hint(var, position)
    solver = cp_model.CpSolver()
    configure(solver.parameters, translation, options)
    solver.best_bound_callback = history.note_estimate

    def pass_news() -> None:
        for _ in range(len(history.news)):
            seconds, (value, positions) = history.news.popleft()
            if listener:
                _check(problem, givens, objective, positions, value)
                listener(seconds, positions, value)

    def tick(*figures: Any) -> None:
        pass_news()
        report(*figures)

    status, error = _run(solver, model, history, options, tick)
    pass_news()
    if status == cp_model.MODEL_INVALID:
        raise _refusal(model.validate() or solver.solution_info())
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        is_timed = options.time_limit is not None
        kind, cause = (
            (TimeLimitError, "the time_limit ran out")
            if is_timed
            else (LimitError, "CP-SAT stopped")
        )
        error = error or kind(f"gave up: {cause} before the search had finished")
    if history.best is None:
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            raise CspError("CP-SAT kept its solution to itself; please report this bug")
        return Found(None, [], [], error)
    best, positions = history.best
    if status == cp_model.OPTIMAL:
        history.note_bound(best)
    _check(problem, givens, objective, positions, best)
    values = [entry for entry in history.values if entry[1] >= best]
    return Found(Assignment._of(problem, positions), values, list(history.bounds), error)


def _run(
    solver: Any, model: Any, history: _History, options: Options, report: Callable[..., None]
) -> tuple[Any, BaseException | None]:
    """CP-SAT's status, and the interrupt if there was one."""
    solving: Future[Any] = Future()

    def solve() -> None:
        try:
            solving.set_result(solver.solve(model, history))
        except BaseException as error:
            solving.set_exception(error)

    thread, interrupt = threading.Thread(target=solve, daemon=True), None
    try:
        thread.start()
        while wait([solving], _TICK).not_done and (options.time_left() or 0) >= 0:
            report(0.0, history.values[-1][1] if history.values else None, history.bounds[-1][1])
    except KeyboardInterrupt as error:
        interrupt = error
    finally:
        deadline = time.monotonic() + _PATIENCE
        while thread.is_alive() and time.monotonic() < deadline:
            solver.stop_search()  # Again and again, as it is lost if the search has not begun.
            thread.join(_TICK)
    if not solving.done():
        warn("CP-SAT has not stopped yet, and keeps a core busy until it does")
        return cp_model.UNKNOWN, interrupt
    return solving.result(), interrupt


def _refusal(complaint: str) -> CspError:
    complaint = complaint.partition("\n")[0][:120]
    if any(sign in complaint for sign in ("overflow", "int64")):
        return LimitError(TOO_LARGE)
    return CspError(f"CP-SAT refused the model: {complaint}")


def _check(
    problem: Definition, givens: Givens, objective: Declared | None, positions: list[int], best: int
) -> None:
    """Has our own checker confirm the solution and its value."""
    is_right = not problem.model().violations(range(len(positions)), positions, 1)
    if objective is not None:
        scope = objective.scope
        model, _, goal = compile_model(problem.variables, [], only=scope, objective=objective)
        assert goal is not None
        is_right &= goal.values(model, [[positions[var] for var in scope]]) == [best]
    if not is_right or any(positions[var] != position for var, position in givens):
        raise CspError("CP-SAT's solution failed csplab's check; please report this bug")
