"""The result of minimizing or maximizing."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any

from csplab._base.arguments import brief
from csplab._base.errors import LimitError
from csplab._base.options import Options
from csplab._core import Assignment
from csplab._model import preferences
from csplab._model.constraints.wording import counted
from csplab._model.definition import Definition, Givens
from csplab._model.preferences import Preference
from csplab._render.canvas.svg import Picture
from csplab._render.pictures import charts
from csplab._results.found import Best, History
from csplab._solve.optimizing import optimize
from csplab._views.results import Result

_MOST_GIVEN, _MOST_BROKEN = 8, 200


class Optimum(Result, Mapping[Any, Any]):
    """The best `assignment` that was found, and its `value`. It goes wherever an assignment does.

    It is `proven` if none is better, and none can beat `bound`. `history` has the seconds and the
    value of each improvement. From a state, `given` has the moves that every solution had to keep.

    >>> board = Queens(8)
    >>> best = board.maximize(board.var(0) + board.var(7))
    >>> best.value, best.proven, best.bound
    (12, True, 12)
    """

    def __init__(
        self,
        assignment: Assignment,
        value: Any,
        proven: bool,
        history: History,
        bounds: History,
        given: Mapping[Any, Any] | None = None,
        broken: list[Preference] | None = None,
    ) -> None:
        """For csplab's own use: `bounds` has the seconds and the value of each new bound, and
        `broken` is stored, since a pickled assignment leaves its problem's constraints out."""
        if not isinstance(assignment, Assignment):
            raise TypeError("an Optimum comes from problem.minimize() or maximize()")
        self.assignment, self.value, self.proven, self.history = assignment, value, proven, history
        self.bound, self._bounds = value if proven else bounds[-1][1], bounds
        self.given, self._broken = dict(given or {}), broken

    @property
    def broken(self) -> list[Preference]:
        """The soft constraints that it breaks, in the order added."""
        if self._broken is None:
            softs = self.assignment._definition.preferences
            self._broken = preferences.broken(softs, self.assignment)
        return self._broken

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Optimum):
            return self.assignment == other
        fields = ("assignment", "value", "proven", "bound")
        return all(getattr(self, field) == getattr(other, field) for field in fields)

    def __getitem__(self, key: Any) -> Any:
        return self.assignment[key]

    def __contains__(self, key: Any) -> bool:
        return key in self.assignment

    def __iter__(self) -> Iterator[Any]:
        return iter(self.assignment)

    def __len__(self) -> int:
        return len(self.assignment)

    def __bool__(self) -> bool:
        """There is a solution, even if there are no variables."""
        return True

    def to_list(self) -> list[Any]:
        """Every variable's value, in declared order.

        >>> board = Queens(4)
        >>> board.maximize(board.var(0)).to_list()
        [2, 0, 3, 1]
        """
        return self.assignment.to_list()

    def _verdict(self) -> str:
        given = f" with {counted(len(self.given), 'variable')} fixed" if self.given else ""
        if self.proven:
            return f"value {self.value}, proven optimal{given and ' only'}{given}"
        return f"value {self.value}, not proven optimal; none can beat {self.bound}{given}"

    def _notes(self) -> list[str]:
        lines = [f"Best {self._verdict()}."]
        if self.given:
            said = [f"{name} is {value}" for name, value in islice(self.given.items(), _MOST_GIVEN)]
            more = "; ..." if len(self.given) > len(said) else "."
            lines.append(f"Given: {'; '.join(said)}{more} To leave them free, pass them as hint=.")
        if self.broken:
            lines.append(f"It breaks {counted(len(self.broken), 'preference')}:")
            lines += (f"  {each}" for each in self.broken[:_MOST_BROKEN])
            lines += ["  ..."] * (len(self.broken) > _MOST_BROKEN)
        return lines

    def __str__(self) -> str:
        return "\n".join([*self._notes(), str(self.assignment)])

    def __repr__(self) -> str:
        return f"<Optimum: {self._verdict()}>"

    def _picture(self) -> Picture:
        """Of several objectives, it plots the first."""
        lines = [
            [(seconds, it[0] if isinstance(it, tuple) else it) for seconds, it in points]
            for points in (self.history, self._bounds)
        ]
        picture = charts.progress(*lines)
        notes = self._notes()
        for line in notes if len(notes) <= 12 else [*notes[:11], "  ..."]:
            picture.note(line)
        return picture

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self.assignment, self.value, self.proven, self.history, self._bounds
        return Optimum, (*parts, self.given, self.broken)


def optimum_of(
    problem: Definition,
    givens: Givens,
    options: Options,
    objective: Any,
    sign: int,
    on_solution: Callable[[Optimum], object] | None,
) -> Optimum | None:
    if on_solution is not None and not callable(on_solution):
        raise TypeError(f"on_solution must be a function, not {brief(on_solution)}")
    variables, callers_errors = problem.variables, []
    moves = (move for move in givens if move[0] not in problem.givens)
    given = {variables.names[var]: variables.value_at(var, value) for var, value in moves}

    def listener(best: Best) -> None:
        assert on_solution is not None
        try:
            on_solution(Optimum(*best, given))
        except LimitError as error:  # It must not pass for this search's own limit.
            callers_errors.append(error)
            raise

    best, error = optimize(problem, givens, options, objective, sign, on_solution and listener)
    optimum = None if best is None else Optimum(*best, given)
    if isinstance(error, KeyboardInterrupt):
        error.best = optimum  # type: ignore[attr-defined]
    if error is None or (optimum and isinstance(error, LimitError) and not callers_errors):
        return optimum
    raise error
