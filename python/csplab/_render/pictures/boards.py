"""Boards of squares, as text and as pictures."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from csplab._render.canvas import marks, svg
from csplab._render.canvas.svg import Box, Mark, Picture
from csplab._render.pictures import cells
from csplab._render.pictures.cells import AXIS
from csplab._render.pictures.scene import MAX_VALUES, Scene
from csplab._render.pictures.style import Style

#: The most squares to a side that are drawn one by one.
MAX_SIDE = 32
LIGHT, DARK = "#f8f6f1", "#dde2e9"


class _Square(NamedTuple):
    """What a square can be: its letter in text, its mark, and its words in the legend."""

    letter: str
    mark: Mark | None = None
    words: str = ""


SQUARES = {
    "open": _Square("."),
    "queen": _Square("Q", marks.queen),
    "last queen": _Square("Q", partial(marks.queen, fill=svg.ORANGE)),
    "empty": _Square("-", marks.empty, "left empty"),
    "just pruned": _Square("x", marks.just_pruned, "pruned by this move"),
    "pruned": _Square("x", marks.pruned, "pruned"),
    "attacked": _Square("!", marks.attacked, "attacked, but still listed"),
    "blocked": _Square("#", marks.blocked, "blocked"),
    "wiped out": _Square("0", marks.wiped_out, "no value left"),
}


class BoardStyle(Style):
    width: int
    height: int
    spells_domains = False

    def move(self, column: int, row: int) -> tuple[int, int]:
        """The variable and value that put a queen on the square."""
        raise NotImplementedError

    def column(self, scene: Scene, column: int, rows: int) -> Sequence[str]:
        """What each of its first squares is, as a key of `SQUARES`."""
        raise NotImplementedError

    def _columns(self, scene: Scene, side: int) -> list[Sequence[str]]:
        rows = min(self.height, side)
        return [self.column(scene, column, rows) for column in range(min(self.width, side))]

    def _left_out(self, side: int) -> list[str]:
        whole = f"Only the top left corner of {self.width:,} x {self.height:,} squares is shown."
        return [whole] if max(self.width, self.height) > side else []

    def write(self, scene: Scene) -> str:
        squares = list(zip(*self._columns(scene, MAX_VALUES)))
        if not squares:
            return "(a board with no squares)"
        pad = len(str(max(len(squares), len(squares[0])) - 1))
        rows: list[list[Any]] = [["", *range(len(squares[0]))]]
        rows += [
            [row, *(SQUARES[kind].letter for kind in kinds)] for row, kinds in enumerate(squares)
        ]
        used = {kind.removeprefix("just ") for kinds in squares for kind in kinds}
        key = [
            f"{letter} {words}"
            for kind, (letter, _, words) in SQUARES.items()
            if words and kind in used
        ]
        lines = [" ".join(f"{cell:>{pad}}" for cell in row) for row in rows]
        if key:
            lines.append(f"({'; '.join(key)})")
        return "\n".join(lines + self._left_out(MAX_VALUES))

    def draw(self, scene: Scene) -> Picture:
        squares = self._columns(scene, MAX_SIDE)
        columns, rows = min(self.width, MAX_SIDE), min(self.height, MAX_SIDE)
        cell = cell_size(max(columns, rows), scene.compact)
        picture = Picture(AXIS + columns * cell, AXIS + rows * cell, "")
        picture.parts.append(_empty_board(columns, rows, cell))
        queens: list[str] = []
        used: set[str] = set()
        for column, kinds in enumerate(squares):
            drawn = _column(column, tuple(kinds), cell)
            used |= drawn.kinds
            queens += drawn.words
            for row in drawn.queens if self.blank is None else range(rows):
                picture.places[self.move(column, row)[0]] = _box(column, row, cell)
            if scene.has_spots or scene.has_flags:
                self._spots(picture, scene, column, kinds, cell)
            else:
                picture.parts += drawn.marks
        picture.alt = (
            f"{self.width} by {self.height} board. Queens at (column, row): "
            f"{', '.join(queens) or 'none'}."
        )
        used |= self.decorate(picture, scene, cell)
        picture.legend(
            [
                (mark, words)
                for kind, (_, mark, words) in SQUARES.items()
                if mark and words and kind in used
            ]
        )
        for line in self._left_out(MAX_SIDE):
            picture.note(line)
        return picture

    def _spots(
        self, picture: Picture, scene: Scene, column: int, kinds: Sequence[str], cell: int
    ) -> None:
        for row, kind in enumerate(kinds):
            var, value = self.move(column, row)
            with scene.spot(picture, var, value):
                picture.parts.append(_square(column, row, kind, cell, scene.has_spots))
            scene.flag(picture, var, value, _box(column, row, cell))

    def decorate(self, picture: Picture, scene: Scene, cell: float) -> set[str]:
        """Draws over the squares, and says what else the legend needs."""
        return set()


@lru_cache(2**12)
def _box(column: int, row: int, cell: int) -> Box:
    return Box(AXIS + (column + 0.5) * cell, AXIS + (row + 0.5) * cell, cell, cell)


@svg.remembered
def _empty_board(picture: Picture, columns: int, rows: int, cell: int) -> None:
    picture.rect(AXIS, AXIS, columns * cell, rows * cell, LIGHT)
    dark = (
        f"M{AXIS + column * cell} {AXIS + row * cell}h{cell}v{cell}h-{cell}z"
        for column in range(columns)
        for row in range(1 - column % 2, rows, 2)
    )
    picture.add("path", d="".join(dark), fill=DARK)
    picture.rect(AXIS, AXIS, columns * cell, rows * cell, "none", stroke=svg.FAINT)
    cells.axes(picture, range(columns), range(rows), cell, cell)


@svg.remembered
def _square(picture: Picture, column: int, row: int, kind: str, cell: int, is_spot: bool) -> None:
    box = _box(column, row, cell)
    if is_spot or kind == "last queen":
        picture.box(box, LIGHT, fill_opacity=0, data_focus="" if kind == "last queen" else None)
    if mark := SQUARES[kind].mark:
        mark(picture, box.x, box.y, cell)


class _Column(NamedTuple):
    kinds: frozenset[str]
    #: The rows that have a queen, and those squares as a screen reader says them.
    queens: list[int]
    words: list[str]
    marks: list[str]


@lru_cache(2**12)
def _column(column: int, kinds: tuple[str, ...], cell: int) -> _Column:
    marked = [(row, kind) for row, kind in enumerate(kinds) if kind != "open"]
    queens = [row for row, kind in marked if "queen" in kind]
    return _Column(
        frozenset(kinds),
        queens,
        [f"({column}, {row})" for row in queens],
        [_square(column, row, kind, cell, False) for row, kind in marked],
    )


def cell_size(side: int, is_compact: bool) -> int:
    if is_compact:
        return 20
    if side > 18:
        return 22
    return 40 if side <= 10 else 30
