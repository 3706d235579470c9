"""An exercise to do by hand."""

import re
from typing import Any

from csplab._base.arguments import flag
from csplab._problems.problem import Problem
from csplab._render.canvas import svg
from csplab._render.frames.playback import Frame, first_stage
from csplab._render.web import page
from csplab.testing import Exercise, Mark
from csplab.testing.practice.sheet import Sheet
from csplab.testing.practice.work import Action, Choice
from csplab.widgets._base import Widget, words_of
from csplab.widgets._worksheet import picture_of


class Practice(Widget):
    """Do the pruning, revising, backtracking or repairing yourself, by mouse or keyboard.

    `task` is an `Exercise`, whose order you must keep, or a problem, on which any legal order is
    right. With a problem, `kind` is `"moves"` (the default), `"search"`, `"ac3"` or `"repair"`.
    A wrong step is refused with the reason. Without `feedback`, every step is taken as it is.

    >>> practice = Practice(exercise(Queens(6), "ada", kind="search"), feedback=False)
    >>> practice.text
    ''
    """

    _esm = page.source("dom.js", "practice.js")

    def __init__(
        self, task: Exercise | Problem, *, kind: str | None = None, feedback: bool = True
    ) -> None:
        self._sheet = Sheet(task, kind, flag(feedback, "feedback"))
        self._question = svg.encodable(task.question if isinstance(task, Exercise) else str(task))
        self._stage = first_stage(Frame("", picture_of(self._sheet.work)))
        super().__init__()
        self._draw()

    @property
    def text(self) -> str:
        """The answer so far, as `Exercise.mark` reads it."""
        return self._sheet.text

    def mark(self) -> Mark:
        """The `Mark` of the work so far. On a problem, any legal order is right.

        >>> Practice(Queens(4), kind="ac3").mark().message
        'line 1: The run is not finished.'
        """
        return self._sheet.mark()

    def _act(self, request: Any) -> None:
        try:
            refusal = self._obey(request["action"])
        except Exception as error:  # A user's predicate can raise anything.
            refusal = words_of(error)
        self._draw(refusal)

    def _obey(self, code: str) -> str | None:
        kind, _, rest = code.partition(" ")
        if kind in ("undo", "reset"):
            getattr(self._sheet, kind)()
            return None
        if not re.fullmatch(r"[0-9]{1,9}( [0-9]+)?" if kind == "value" else r"[0-9]{0,9}", rest):
            return "Type a whole number, such as 3."
        numbers, variables = list(map(int, rest.split())), self._sheet.work.problem.variables
        subject: Any = numbers[0] if kind not in ("done", "back") else None
        if kind == "value":
            subject = variables.names[subject], variables.value_at(*numbers)
        elif kind == "variable":
            subject = variables.names[subject]
        return self._sheet.take(Action(kind, subject))

    def _button(self, choice: Choice) -> list[Any]:
        (kind, subject), variables = choice.action, self._sheet.work.problem.variables
        numbers = [] if subject is None else [subject]
        if kind == "value":
            numbers = list(variables.locate(*subject))
        elif kind == "variable":
            numbers = [variables.index(subject)]
        code = " ".join(map(str, [kind, *numbers]))
        return [svg.encodable(svg.clip(choice.words, 120)), code, choice.is_on]

    def _draw(self, refusal: str | None = None) -> None:
        sheet, ending = self._sheet, self._sheet.ending()
        sentence = f"All is right. {ending}" if ending else sheet.work.prompt()
        self._show(
            Frame(svg.clip(sentence, svg.MAX_SENTENCE), picture_of(sheet.work)),
            f"Steps made: {len(sheet.work.written)}",
            stage=self._stage,
            question=self._question,
            refusal=svg.encodable(svg.clip(refusal, svg.MAX_SENTENCE)) if refusal else "",
            rows=[
                [svg.encodable(title), list(map(self._button, choices))]
                for title, choices in sheet.rows()
            ],
            can_undo=bool(sheet.history),
            finished=bool(ending),
        )

    def __repr__(self) -> str:
        return self.text or "No step has been made yet."
