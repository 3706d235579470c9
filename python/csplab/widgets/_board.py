"""A problem to solve by clicking."""

from itertools import islice
from typing import Any

from IPython.core.getipython import get_ipython

from csplab._base.arguments import brief
from csplab._base.errors import ConflictError, LimitError
from csplab._base.options import seconds
from csplab._problems.problem import Problem
from csplab._render.frames.playback import first_stage, frame_of
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.style import style_of
from csplab._render.text import reasons, transcript
from csplab._render.web import page
from csplab._views import listing
from csplab._views.state import State
from csplab.widgets._base import Widget, words_of
from csplab.widgets._menu import menu, read_move


class Board(Widget):
    """Click to place a queen or pick a value; click a ruled-out one to see why.

    `problem` is the problem to solve, and `inference` says what each move prunes, as in
    `Problem.solve`. `state` is the live `State`. Counting its completions gets `time_limit` seconds
    for each move.

    >>> board = Board(Queens(8))
    >>> _ = board.state.assign(7, 2)
    >>> board.state.count()
    16
    """

    _esm = page.source("dom.js", "board.js")
    #: The events of the shell whose cells it watches.
    _events: Any = None

    def __init__(
        self, problem: Problem, *, inference: str = "forward", time_limit: float = 0.5
    ) -> None:
        if not isinstance(problem, Problem):
            raise TypeError(f"Board takes a Problem, such as Queens(8), not {brief(problem)}")
        self._state, self._time_limit = problem.start(inference=inference), seconds(time_limit)
        #: The steps that filled the last squares in, which are undone with the click before them.
        self._filled = range(0)
        self._stage: dict[str, Any] = {}
        super().__init__()
        self._draw()
        if shell := get_ipython():
            self._events = shell.events
            self._events.register("post_execute", self._catch_up)

    @property
    def state(self) -> State:
        """The state that clicks change. Moves made on it in a cell show once the cell has run."""
        return self._state

    def _catch_up(self) -> None:
        self._act({"action": "catch up"})

    def close(self) -> None:
        """Removes the widget from the page.

        >>> Board(Queens(4)).close()
        """
        # This also runs while Python exits, when nothing can be imported.
        if self._events is not None:
            self._events.unregister("post_execute", self._catch_up)
            self._events = None
        super().close()

    def _standing(self) -> int:
        return len(self._state.assignment) - len(self._state._origin()[0])

    def _act(self, request: Any) -> None:
        # An error would reach only the browser's log, or else every later cell.
        try:
            try:
                self._obey(request)
            finally:
                if self._frame["steps"] != self._state._length():
                    self._draw()
        except Exception as error:
            refusal = {"sentence": words_of(error), "refused": True, "steps": self._state._length()}
            self._frame = self._frame | refusal

    def _obey(self, request: Any) -> None:
        state, action = self._state, request["action"]
        if action == "assign":
            self._assign(*map(int, request["move"].split()))
        elif action == "type":
            self._assign(*read_move(state._definition.variables, request["text"]))
        elif action == "next":
            self._take_next(int(request["variable"]))
        elif action == "undo":
            self._undo(1 + len(self._filled) if state._length() == self._filled.stop else 1)
        elif action == "reset":
            self._undo(self._standing())

    def _undo(self, moves: int) -> None:
        for _ in range(moves):
            self._state.undo()

    def _move(self, var: int, value: int) -> None:
        variables = self._state._definition.variables
        self._state.assign(variables.names[var], variables.value_at(var, value))

    def _assign(self, var: int, value: int) -> None:
        """Once every queen is placed, nobody should have to click "no queen" on the rest."""
        self._move(var, value)
        state, problem = self._state, self._state._definition
        style = style_of(problem)
        if (blank := style.blank) is None:
            return
        given, before = dict(state._assigned()), state._length()
        rest = {var: blank for var in range(style.covers or 0) if var not in given}
        is_whole = len(given) + len(rest) == problem.variables.size
        if is_whole and listing.allows(problem, given | rest) and not self._has_a_choice():
            for move in rest.items():
                self._move(*move)
            self._filled = range(before, state._length())

    def _has_a_choice(self) -> bool:
        try:
            return len(list(islice(self._state.solutions(time_limit=self._time_limit), 2))) > 1
        except LimitError:
            return True

    def _take_next(self, var: int) -> None:
        """A click on a region gives it the first color that it can take, and then the next."""
        state = self._state
        held = state._values([var])[0]
        if held is not None:
            if self._last_standing() != var:
                raise ConflictError(reasons.refusal(state, var, held))
            state.undo()
        values = Scene(state._definition, state).left(var)
        later = (value for value in values if held is None or value > held)
        value = next((value for value in later if not state._cause(var, value)), None)
        if value is not None:
            self._move(var, value)
        elif held is None:
            raise ConflictError(
                f"{reasons.variable_name(state._definition, var)} has no value left"
            )

    def _last_standing(self) -> int | None:
        standing = []
        for kind, numbers in self._state._events():
            if kind == "assign":
                standing.append(numbers[0])
            else:
                standing.pop()
        return standing[-1] if standing else None

    def _draw(self) -> None:
        state, has_moved = self._state, self._standing() > 0
        steps, scene = state._length(), Scene(state._definition, state)
        if not has_moved:
            sentence = "Click to make a move."
        elif self._filled and steps == self._filled.stop:
            click = state._step(self._filled.start - 1)
            sentence = f"Assign: {transcript.move(click, scene.names)}: solved."
        else:
            sentence = transcript.sentence(state._step(steps - 1), scene.names)
        frame, completions = frame_of(scene, sentence), self._completions()
        self._stage = self._stage or first_stage(frame)
        facts = {
            "steps": steps,
            "refused": False,
            "completions": completions,
            "can_undo": has_moved,
        }
        self._show(frame, completions, stage=self._stage, **facts, **menu(scene))

    def _completions(self) -> str:
        try:
            count = self._state.count(time_limit=self._time_limit, progress=False)
        except LimitError:
            return "Completions: not counted within the time limit."
        except Exception as error:  # A user's predicate can raise anything.
            return f"Completions: not counted, because of {words_of(error)}"
        about = f"about 10^{int(count.bit_length() * 0.30103)}"
        return f"Completions: {f'{count:,}' if count < 10**30 else about}"

    def __repr__(self) -> str:
        return str(self._state)
