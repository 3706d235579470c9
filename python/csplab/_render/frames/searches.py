"""A trace's frames, and its picture."""

from functools import cached_property
from typing import Any

from csplab._core import Moment
from csplab._render.canvas import sheets
from csplab._render.canvas.svg import Picture
from csplab._render.frames.playback import Frame, Playback, frame_of
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.style import style_of
from csplab._render.pictures.tree import Tree
from csplab._render.text import endings, transcript

#: Few enough that a node's ancestors are seldom far out of view.
TREE_NODES = 48
MAX_BOARDS = 12


class SearchPlayback(Playback):
    def __init__(self, end: Moment, complete: bool, rejected: bool) -> None:
        self._end, self._complete, self.steps = end, complete, end._length()
        self._tree = Tree(end, complete, rejected)
        self._said: dict[Any, str] = {}

    def chart_width(self) -> float:
        return self._tree.least_width

    @cached_property
    def _ending(self) -> str:
        return endings.ending(self._end)

    def frame(self, position: int) -> Frame:
        scene = Scene(self._end._definition, self._end._after(position), hover=self.hover)
        sentence = "The start."
        if position:
            sentence = transcript.sentence(self._end._step(position - 1), scene.names)
        if position == self.steps and self._complete:
            sentence = f"{sentence} {self._ending}".rstrip()
        chart = self._tree.picture(position, TREE_NODES)
        return frame_of(scene, sentence, self._said)._replace(chart=chart)

    def picture(self) -> Picture:
        """The tree, or the boards if that would be a bare line."""
        return self._boards() if self._tree.is_a_line else self._tree.picture()

    def _board(self, position: int) -> Picture:
        problem = self._end._definition
        scene = Scene(problem, self._end._after(position), compact=True)
        if not position:
            return sheets.headed("The start", style_of(problem).picture(scene))
        heading = f"{position}. {transcript.move(self._end._step(position - 1), scene.names)}"
        return sheets.headed(heading, style_of(problem).picture(scene))

    def _boards(self) -> Picture:
        """The first ones and the last: as many as fill a few screens."""
        last = self._board(self.steps)
        boards: list[Picture] = []
        area, size = last.width * last.height, sum(map(len, last.parts))
        for position in range(1, min(self.steps, MAX_BOARDS)):
            board = self._board(position)
            area, size = area + board.width * board.height, size + sum(map(len, board.parts))
            if area > 2.5 * sheets.WIDTH**2 or size > sheets.MAX_BYTES:
                break
            boards.append(board)
        sheet = sheets.sheet([*boards, last], f"The boards of {self.steps:,} moves.")
        if len(boards) + 1 < self.steps:
            sheet.note(f"Moves {len(boards) + 1:,} to {self.steps - 1:,} are not shown.")
        if not self._complete:
            sheet.note("The trace was cut short by max_steps.")
        return sheet
