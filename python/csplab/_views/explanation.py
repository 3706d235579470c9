"""Why there is no solution: a set of constraints that cannot all hold, with none to spare."""

from typing import Any

from csplab._core import Assignment
from csplab._model.constraints.wording import counted
from csplab._model.definition import Definition, Givens
from csplab._render.canvas.svg import Picture
from csplab._render.pictures import network
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.style import style_of
from csplab._render.text.reasons import value_name, variable_name
from csplab._storage import pickles
from csplab._views.listing import Constraint, constraints_of
from csplab._views.results import LazySequence, Result

MAX_WHOLE_GRAPH = 30
#: Of the constraints that share a name, so many are spelled out.
_MOST_SAID = 3


class Explanation(LazySequence[Constraint], Result):
    """A sequence of constraints that cannot all hold, after `moves` and with a puzzle's `givens`.

    None of these can be left out, unless a time limit came first and `minimal` is false.

    >>> why = GraphColoring.australia(["red", "green"]).explain()
    >>> [constraint.name for constraint in why], why.minimal
    (['WA != NT', 'WA != SA', 'NT != SA'], True)
    """

    _whole, _part = "explanation", "constraint"

    def __init__(
        self, problem: Definition, indices: list[int], moves: Givens, givens: Givens, minimal: bool
    ) -> None:
        """For csplab's own use: the constraints at `indices` in the definition `problem`."""
        if not isinstance(problem, Definition):
            raise TypeError("an Explanation comes from problem.explain()")
        self._problem, self._indices, self._moves, self._givens = problem, indices, moves, givens
        self.minimal = minimal

    def _labelled(self, pairs: Givens) -> list[tuple[Any, Any]]:
        variables = self._problem.variables
        return [(variables.names[var], variables.value_at(var, value)) for var, value in pairs]

    @property
    def moves(self) -> list[tuple[Any, Any]]:
        """Those of a state's variables and values that are part of the conflict."""
        return self._labelled(self._moves)

    @property
    def givens(self) -> list[tuple[Any, Any]]:
        """The same for a puzzle's givens."""
        return self._labelled(self._givens)

    @property
    def groups(self) -> dict[str, list[Constraint]]:
        """Its constraints by name. It prints a line for each name."""
        groups: dict[str, list[Constraint]] = {}
        for constraint in self:
            groups.setdefault(constraint.name, []).append(constraint)
        return groups

    def _size(self) -> int:
        return len(self._indices)

    def __bool__(self) -> bool:
        """There is no solution, even where an empty domain needs no constraint to show it."""
        return True

    def _item(self, index: int) -> Constraint:
        return constraints_of(self._problem)[self._indices[index]]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Explanation):
            return NotImplemented
        return (list(self), self.moves, self.minimal) == (list(other), other.moves, other.minimal)

    def _is_ready_made(self, index: int) -> bool:
        problem = self._problem
        return problem.listed_count() - index > len(problem.constraints) - problem.ready_constraints

    def _line(self, name: str, group: list[Constraint]) -> str:
        if len(group) == 1:  # The name of a ready-made problem's own constraint says it all.
            return name if self._is_ready_made(group[0]._index) else str(group[0])
        texts = [str(constraint).removeprefix(f"{name}: ") for constraint in group[:_MOST_SAID]]
        more = f"; and {len(group) - len(texts):,} more" if len(group) > len(texts) else ""
        return f"{name} ({len(group):,} constraints): {'; '.join(texts)}{more}"

    def __str__(self) -> str:
        problem, variables = self._problem, self._problem.variables
        if not self._indices:
            empty = next(var for var, domain in enumerate(variables.domains()) if not domain.size)
            return f"There is no solution: {variable_name(problem, empty)} has no values."
        verb = "cannot hold" if len(self) == 1 else "cannot all hold"
        lines = [f"There is no solution: {counted(len(self), 'constraint')} {verb}."]
        groups = list(self.groups.items())
        lines += (f"  {self._line(name, group)}" for name, group in groups[:200])
        if len(groups) > 200:
            lines.append(f"  ... and {sum(len(group) for _, group in groups[200:]):,} more")
        for heading, pairs in (("After the moves", self._moves), ("With the givens", self._givens)):
            said = [f"{variable_name(problem, v)} is {value_name(problem, v, x)}" for v, x in pairs]
            if said:
                lines.append(f"{heading}: {'; '.join(said)}.")
        if not self.minimal:
            lines.append("The time limit ran out, so this is not yet minimal: fewer may conflict.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        parts = [counted(len(self), "constraint"), counted(len(self._moves), "move")]
        return f"<Explanation: {', '.join(parts if self.minimal else [*parts, 'not yet minimal'])}>"

    def _picture(self) -> Picture:
        """On a board or on the whole graph, unless that is too large to read."""
        problem, shown = self._problem, dict(self._moves + self._givens)
        view = Assignment._of(problem, [shown.get(var) for var in range(problem.variables.size)])
        picture = None
        if self._indices and all(map(self._is_ready_made, self._indices)):
            scene = Scene(problem, view)
            scene.givens = dict(self._givens)
            picture = style_of(problem).conflict(scene, [constraint._scope for constraint in self])
        if picture is None:
            is_large = problem.variables.size > MAX_WHOLE_GRAPH and bool(self._indices)
            picture = network.picture(problem, view, highlight=self._indices, alone=is_large)
        for line in str(self).split("\n"):
            if not line.startswith(" "):
                picture.note(line)
        return picture

    def __reduce__(self) -> pickles.Reduced:
        parts = self._indices, self._moves, self._givens, self.minimal
        return pickles.of_problem(Explanation, self._problem, *parts)
