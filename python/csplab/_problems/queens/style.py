"""A queens board, as text and as a picture."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from csplab._core import Moment
from csplab._problems.queens import lab
from csplab._render.canvas import marks, svg
from csplab._render.canvas.svg import Box, Picture
from csplab._render.pictures.boards import LIGHT, MAX_SIDE, BoardStyle
from csplab._render.pictures.cells import AXIS
from csplab._render.pictures.scene import MAX_VALUES, Scene, Scores

#: The most queens that are drawn as dots.
MAX_DOTS = 4000
#: Up to this many, an overview still shows its squares and what is pruned.
MAX_SHADED = 100
_SHADE = "#7f8997"


class QueensStyle(BoardStyle):
    def __init__(self, size: int, blocked: frozenset[tuple[int, int]]) -> None:
        self.width = self.height = self.covers = size
        self.blocked, self.draws_scores = blocked, size <= MAX_SIDE
        self.rules = "no two queens share a row or a diagonal"
        if blocked:
            self.rules += ", and none is on a blocked square"

    def uses_lab_notation(self, size: int) -> bool:
        return size == self.width

    def notation(self, end: Moment) -> Iterator[str]:
        is_board = end._definition.uses_lab_notation
        return lab.in_lab_notation(end) if is_board else super().notation(end)

    def variable(self, var: int, name: Any) -> str:
        return f"column {name}" if var < self.width else str(name)

    def short_variable(self, var: int, name: str) -> str:
        return f"col {name}" if var < self.width else name

    def value(self, var: int, value: Any) -> str:
        return f"row {value}" if var < self.width else str(value)

    def move(self, column: int, row: int) -> tuple[int, int]:
        return column, row

    def column(self, scene: Scene, column: int, rows: int) -> list[str]:
        held = scene.value(column)
        kinds = scene.statuses(column, rows) if held is None else ["open"] * rows
        if held is not None and held < rows:
            kinds[held] = "last queen" if scene.moved_last(column) else "queen"
        for row in range(rows) if self.blocked else ():
            if (column, row) in self.blocked:
                kinds[row] = "blocked"
        return kinds

    def decorate(self, picture: Picture, scene: Scene, cell: float) -> set[str]:
        for column in range(self.width):
            if column not in picture.places:
                x, height = AXIS + (column + 0.5) * cell, self.height * cell
                picture.places[column] = Box(x, AXIS + height / 2, cell, height)
        wiped = [column for column in range(self.width) if scene.is_wiped_out(column)]
        picture.parts += (_wiped_out(column, self.height, cell) for column in wiped)
        picture.height += 20 if wiped else 0
        if scene.scores and scene.scores.var < self.width:
            _scores(picture, scene.scores, scene.value(scene.scores.var), cell)
        return {"wiped out"} if wiped else set()

    def write(self, scene: Scene) -> str:
        if self.width <= MAX_VALUES:
            return super().write(scene)
        rows = ", ".join(
            str(-1 if row is None else row) for row in map(scene.value, range(MAX_VALUES))
        )
        return (
            f"[{rows}, ...]\nOnly the first {MAX_VALUES} of {self.width:,} columns' rows are shown."
        )

    def draw(self, scene: Scene) -> Picture:
        size, side = self.width, 480
        if size <= MAX_SIDE:
            return super().draw(scene)
        picture = Picture(side, AXIS + side, f"Overview of a {size} by {size} queens board.")
        # A widget works out the square from where in this the click is.
        picture.rect(0, AXIS, side, side, LIGHT, stroke=svg.FAINT, data_squares=str(size))
        picture.text(0, 9, "column 0, row 0", 12, svg.MUTED, anchor="start")
        picture.text(side, 9, f"column {size - 1:,}", 12, svg.MUTED, anchor="end")
        if size <= MAX_SHADED:
            _shade(picture, scene, size, side / size)
        every, dots = -(-size // MAX_DOTS), []
        dot = max(2.5 if size > 1000 else 4.0, 0.8 * side / min(size, side))
        for column in range(0, size, every):
            x, row = (2 * column + 1) * side / (2 * size), scene.value(column)
            if row is not None:
                dots.append(f"M{x:.1f} {AXIS + (2 * row + 1) * side / (2 * size):.1f}h.01")
            elif scene.is_wiped_out(column):
                picture.line((x, AXIS), (x, AXIS + side), svg.ALARM, dot)
        picture.stroke("".join(dots), svg.INK, dot, stroke_linecap="round")
        sample = f", of one column in {every:,}" if every > 1 else ""
        if size > MAX_SHADED:
            picture.note(
                f"Too large to draw squares or pruning: only the queens are shown{sample}."
            )
        elif scene.domains is not None:
            picture.legend([(partial(marks.tile, fill=_SHADE), "pruned")])
        return picture


@svg.remembered
def _wiped_out(picture: Picture, column: int, rows: int, cell: float) -> None:
    marks.alarm_frame(picture, AXIS + column * cell, AXIS, cell, rows * cell)
    marks.wiped_out(picture, AXIS + (column + 0.5) * cell, AXIS + rows * cell + 12, 18)


def _shade(picture: Picture, scene: Scene, size: int, cell: float) -> None:
    """The squares of an overview, dark where they are pruned."""
    side = size * cell
    shaded: list[str] = []
    for column in (column for column in range(size) if scene.value(column) is None):
        ends = [0, *(end for run in scene.runs(column) for end in run), size]
        shaded += (
            f"M{(column + 0.5) * cell:.1f} {AXIS + top * cell:.1f}v{(bottom - top) * cell:.1f}"
            for top, bottom in zip(ends[::2], ends[1::2])
        )
    picture.stroke("".join(shaded), _SHADE, cell)
    lines = (
        f"M{at * cell:.1f} {AXIS}v{side:g}M0 {AXIS + at * cell:.1f}h{side:g}" for at in range(size)
    )
    picture.stroke("".join(lines), svg.RULE)


def _scores(picture: Picture, scores: Scores, held: int | None, cell: float) -> None:
    x, height = AXIS + (scores.var + 0.5) * cell, len(scores.counts) * cell
    for row, count in enumerate(scores.counts):
        y = AXIS + (row + 0.5) * cell
        if row == held:
            marks.badge(picture, x - cell / 2 + 3, y + cell / 2 - 7, count)
            continue
        if row == scores.previous:
            picture.circle(x, y, cell * 0.42, "none", stroke=svg.INK, stroke_dasharray="3 2")
        picture.text(x, y, count, max(12, cell * 0.42), bold=count == min(scores.counts))
    picture.box(Box(x, AXIS + height / 2, cell, height), "none", stroke=svg.ORANGE, stroke_width=2)
    picture.note("Numbers: the conflicts on each square. Ring: where the queen was.")
