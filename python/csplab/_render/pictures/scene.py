"""What there is to draw of a problem, state, step, assignment or domains, by index."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from csplab._core import Assignment, Domains, Moment, Step, View
from csplab._model.definition import Definition
from csplab._model.variables import Runs, size_of
from csplab._render.canvas.svg import Box, Picture
from csplab._render.text import reasons, transcript
from csplab._render.text.names import Names

#: No picture shows more of one domain.
MAX_VALUES = 64


class Scores(NamedTuple):
    """The conflicts that each value of a variable would be in, and the value that it had."""

    var: int
    counts: Sequence[int]
    previous: int


class Scene:
    """`view` is `None` for the problem itself. A `compact` scene is one of many on a sheet."""

    #: What min-conflicts weighed, and the solution that was chosen from the domains.
    scores: Scores | None = None
    chosen: Assignment | None = None
    #: Whether `flag` may draw anything.
    has_flags = False

    def __init__(
        self,
        problem: Definition,
        view: View | None,
        *,
        compact: bool = False,
        hover: bool = True,
        lost: Mapping[int, Runs] | None = None,
    ) -> None:
        """`lost` is what was just pruned, if that is not what the last move pruned."""
        self.problem, self.view, self.compact = problem, view, compact
        self.variables, self.givens = problem.variables, problem.givens
        self.names = Names.of(problem)
        self.domains: Domains | None = None
        source: View | None = view
        if isinstance(view, Moment | Domains):
            self.domains = view if isinstance(view, Domains) else view.domains
            source = self.domains._source
        self.moment = source if isinstance(source, Moment) else None
        source = self.moment.assignment if self.moment else source
        self.assignment = source if isinstance(source, Assignment) else None
        #: Whether each value has its reason on hover, and can be clicked.
        self.has_spots = self.moment is not None and hover and not compact
        self._lost = lost
        self._runs: dict[int, Runs] = {}

    @cached_property
    def last_move(self) -> Step | None:
        if self.moment is None or not (steps := self.moment._length()):
            return None
        step = self.moment._step(steps - 1)
        return step if step.kind == "assign" else None

    @cached_property
    def _moved(self) -> int | None:
        return self.last_move._move()[0] if self.last_move else None

    @cached_property
    def _just_pruned(self) -> Mapping[int, Runs]:
        return dict(self.last_move._losses()) if self.last_move else self._lost or {}

    def value(self, var: int) -> int | None:
        """The position of its value in its domain. `variables.value_at` gives the label."""
        return self.givens.get(var) if self.assignment is None else self.assignment._at(var)

    def runs(self, var: int) -> Runs:
        """An unassigned variable's domain."""
        if var not in self._runs:
            size = self.variables.domain(var).size
            declared = [(0, size)] if size else []
            self._runs[var] = declared if self.domains is None else self.domains._runs(var)
        return self._runs[var]

    def size(self, var: int) -> int:
        return size_of(self.runs(var))

    def left(self, var: int, most: int = MAX_VALUES) -> list[int]:
        return first_of(self.runs(var), most)

    def lost(self, var: int) -> Runs:
        """What was just pruned."""
        return self._just_pruned.get(var, [])

    def shown(self, var: int, most: int) -> Sequence[int]:
        """The declared values or, if they are too many, the first that are left or just lost."""
        if (declared := self.variables.domain(var).size) <= most:
            return range(declared)
        spare = most - self.size(var)
        lost = first_of(self.lost(var), spare if spare >= 0 else most // 4)
        return sorted({*lost, *self.left(var, most - len(lost))})

    def is_wiped_out(self, var: int) -> bool:
        return self.value(var) is None and not self.runs(var)

    def moved_last(self, var: int) -> bool:
        return var == (self.scores.var if self.scores else self._moved)

    def status(self, var: int, value: int) -> str:
        """For an unassigned variable: "open", "attacked", "pruned", "just pruned" or "assigned"."""
        if self.chosen is not None and self.chosen._at(var) == value:
            return "assigned"
        if _holds(self.runs(var), value):
            return "attacked" if self.moment and self.moment._cause(var, value) else "open"
        return "just pruned" if _holds(self.lost(var), value) else "pruned"

    def statuses(self, var: int, values: int) -> list[str]:
        """As `status`, for the first values all at once."""
        found, moment = ["pruned"] * values, self.moment
        for start, stop in self.runs(var):
            for value in range(start, min(stop, values)):
                found[value] = "attacked" if moment and moment._cause(var, value) else "open"
        for start, stop in self.lost(var):
            for value in range(start, min(stop, values)):
                found[value] = "just pruned"
        return found

    def spot(self, picture: Picture, var: int, value: int) -> AbstractContextManager[None]:
        """A group that says on hover why the value is ruled out, and that a widget can click."""
        if self.moment is None or not self.has_spots:
            return picture.group()
        reason = reasons.why(self.moment, var, value)
        return picture.group(reason, data_move=f"{var} {value}")

    def flag(self, picture: Picture, var: int, value: int, box: Box) -> None:
        """Draws over a value's box what is wrong with it. Only a recording has anything to draw."""

    def caption(self) -> list[str]:
        if isinstance(self.view, Step):
            return [transcript.sentence(self.view, self.names)]
        end = self.moment and transcript.dead_end(self.moment, self.names)
        return [f"Dead end: {end}."] if end else []

    def described(self, var: int) -> str:
        """Such as `a = 1` or `b: 2, 3`."""
        name, value = self.names.variable(var), self.value(var)
        if value is not None:
            return f"{name} = {self.names.value(var, value)}"
        size = self.size(var)
        more = f", ... ({size:,} in all)" if size > 16 else ""
        labels = ", ".join(self.names.value(var, value) for value in self.left(var, 16))
        return f"{name}: {labels if size else 'no value left'}{more}"

    def spans(self, var: int, runs: Runs, most: int = 4) -> str:
        """Values in few words, such as `0 to 99, 101`."""
        items, words, said = self.variables.domain(var).items, [], 0
        for start, stop in runs[:most]:
            first, last = self.names.value(var, start), self.names.value(var, stop - 1)
            if isinstance(items, range) and items.step == 1 and stop - start > 3:
                words.append(f"{first} to {last}")
                said += stop - start
            else:
                values = range(start, stop)[: max(0, most - len(words))]
                words += (self.names.value(var, value) for value in values)
                said += len(values)
            if len(words) >= most:
                break
        more = f", \u2026 ({size_of(runs):,} in all)" if size_of(runs) > said else ""
        return ", ".join(words) + more


def first_of(runs: Runs, most: int) -> list[int]:
    return list(islice(chain.from_iterable(range(*run) for run in runs), most))


def runs_of(values: Iterable[int]) -> Runs:
    return [(value, value + 1) for value in sorted(values)]


def _holds(runs: Runs, value: int) -> bool:
    place = bisect_right(runs, (value, inf))
    return place > 0 and value < runs[place - 1][1]
