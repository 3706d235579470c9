"""Minimizing and maximizing, for one objective or for several in order."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from csplab._base.errors import LimitError, ModelError
from csplab._base.options import Options
from csplab._core import Assignment
from csplab._model import objectives
from csplab._model.constraints.declared import Declared
from csplab._model.definition import Definition, Givens
from csplab._model.expressions.declaring import declared
from csplab._model.objectives import Objective
from csplab._results.found import Best, Found, History
from csplab._solve import searches
from csplab._solve.progress import status_line

Outcome = tuple[Best | None, BaseException | None]


class _Job(NamedTuple):
    problem: Definition
    givens: Givens
    options: Options

    def requiring(self, condition: Any) -> "_Job":
        added = declared(self.problem.variables, condition)
        return self._replace(problem=self.problem.with_constraint(added))


def optimize(
    problem: Definition,
    givens: Givens,
    options: Options,
    thing: Any,
    sign: int,
    listener: Callable[[Best], None] | None,
) -> Outcome:
    """The best solution that was found, and what ended the search early, if anything."""
    is_several = isinstance(thing, list | tuple)
    if is_several and not thing:
        raise ModelError("the list of objectives is empty; to find any solution, use solve()")
    goals = [
        objectives.objective(each, sign, options.check_time)
        for each in (thing if is_several else [thing])
    ]
    scaled = [searches.checked_objective(problem, givens, goal, options) for goal in goals]
    job, record = (
        _Job(problem, givens, options),
        _Record(problem, goals, sign, is_several, listener),
    )
    for goal in goals[1:]:
        if goal.forbids:  # It must hold from the start, or an earlier optimum might break it.
            job = job.requiring(goal.scaled == goal.scaled)
    error = None
    for goal, own in zip(goals, scaled):
        found = _search(job, goal, own, record)
        job, goal, found = _refined(job, goal, found)
        record.end_stage(goal, found)
        if (error := found.error) or not _is_proven(found) or len(record.optima) == len(goals):
            break
        hint = list(enumerate(_values_of(cast(Assignment, found.assignment))))
        job = job.requiring(objectives.kept_at(goal, found.values[-1][1]))
        job = job._replace(options=options.with_hint(hint))
    return record.best(), error


def _values_of(solution: Assignment) -> list[Any]:
    return list(map(solution._at, range(solution._definition.variables.size)))


class _Record:
    """The solutions and bounds so far, in the user's terms."""

    def __init__(
        self,
        problem: Definition,
        goals: list[Objective],
        sign: int,
        is_several: bool,
        listener: Callable[[Best], None] | None,
    ) -> None:
        self._problem, self._goals, self._sign = problem, goals, sign
        self._is_several, self._listener = is_several, listener
        #: Whether it must see every solution, and not just their values.
        self.listens = is_several or listener is not None
        #: The values of the objectives that are settled.
        self.optima: list[Any] = []
        self._solution: Assignment | None = None
        self._ranks: list[Any] = []
        self._history: History = []
        self._bounds: History = []
        #: The seconds that earlier stages took.
        self._start = 0.0

    def _shaped(self, values: list[Any]) -> Any:
        return tuple(values) if self._is_several else values[0]

    def note_bound(self, seconds: float, number: int) -> None:
        goal, later = self._goals[len(self.optima)], self._goals[len(self.optima) + 1 :]
        margin = self._sign * float(goal.error) if goal.remainder else 0
        unknown = [-self._sign * math.inf] * len(later)
        bound = self._shaped([*self.optima, goal.scale.value(number) - margin, *unknown])
        self._bounds.append((self._start + seconds, bound))

    def note_solution(self, seconds: float, values: list[int], _: int = 0) -> None:
        solution = Assignment._of(self._problem, list(values))
        ranks = [objectives.rank_in(goal, solution, self._sign) for goal in self._goals]
        settled = len(self.optima)  # On those, all solutions from here on are as good.
        if not self._ranks or ranks[settled:] < self._ranks[settled:]:
            value = self._shaped([objectives.value_in(goal, solution) for goal in self._goals])
            self._solution, self._ranks = solution, ranks
            self._history.append((self._start + seconds, value))
            if self._listener:
                self._listener(self._so_far(False))

    def end_stage(self, goal: Objective, found: Found) -> None:
        """`goal` and `found` are those of the last refinement."""
        if found.assignment is None:
            return
        seconds, number = found.values[-1]
        solution = Assignment._of(self._problem, _values_of(found.assignment))
        value = objectives.settled(goal, number, lambda it: it._value_in(solution))
        if self.listens and found.error is None:
            self.note_solution(seconds, _values_of(solution))
        if not self._is_several:
            self._solution = solution
            self._history[-1:] = [(self._history[-1][0] if self._history else seconds, value)]
        if _is_proven(found):
            self.optima.append(value)
            self._start += found.bounds[-1][0]

    def note_search(self, goal: Objective, found: Found) -> None:
        for seconds, number in found.bounds:
            self.note_bound(seconds, number)
        if not self.listens and found.values:
            self._history = [(seconds, goal.scale.value(n)) for seconds, n in found.values]

    def _so_far(self, is_proven: bool) -> Best:
        assert self._solution is not None
        nothing = self._shaped([-self._sign * math.inf] * len(self._goals))
        bounds = self._bounds[:] or [(0.0, nothing)]
        return Best(self._solution, self._history[-1][1], is_proven, self._history[:], bounds)

    def best(self) -> Best | None:
        is_proven = len(self.optima) == len(self._goals)
        return None if self._solution is None else self._so_far(is_proven)


def _search(job: _Job, goal: Objective, scaled: Declared, record: _Record) -> Found:
    problem, givens, options = job
    with status_line(options.progress) as show:

        def report(_: float, best: int | None = None, bound: int | None = None) -> None:
            value = goal.scale.value
            so_far = "no solution yet" if best is None else f"best {value(best):.10g}"
            show(so_far if bound is None else f"{so_far}, bound {value(bound):.10g}")

        listener = record.note_solution if record.listens else None
        try:
            found = searches.minimize(problem, givens, scaled, options, report, listener)
        except (LimitError, KeyboardInterrupt) as error:
            return Found(None, [], [], error)
        if found.values and found.bounds:
            report(1.0, found.values[-1][1], found.bounds[-1][1])
    record.note_search(goal, found)
    return found


def _refined(job: _Job, goal: Objective, found: Found) -> tuple[_Job, Objective, Found]:
    """Searches again among the near-optimal solutions, until rounding can hide no better one."""
    while _is_proven(found) and not found.error and not goal.is_sure(least := found.values[-1][1]):
        near, finer = objectives.refined(goal, least)
        job = problem, givens, options = job.requiring(near)
        scaled = declared(problem.variables, finer.scaled)
        try:
            again = searches.minimize(problem, givens, scaled, options, lambda *_: None)
        except LimitError as error:
            again = Found(None, [], [], error)
        if again.assignment is None or not _is_proven(again):
            return job, goal, found._replace(bounds=[], error=again.error)
        goal, found = finer, again
    return job, goal, found


def _is_proven(found: Found) -> bool:
    return bool(found.values and found.bounds) and found.bounds[-1][1] >= found.values[-1][1]
