"""The cells of Sudokus and other grids, with the values that each may take as pencil marks."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from csplab._render.canvas import marks, svg
from csplab._render.canvas.lettering import widest
from csplab._render.canvas.svg import Box, Mark, Picture
from csplab._render.pictures.scene import Scene

AXIS = 22
#: A cell with more values left than this shows only how many.
MAX_MARKS = 16
_ROW = 15


class Pencil(NamedTuple):
    """How the marks lie in a cell."""

    across: int
    down: int
    step: float

    @classmethod
    def for_labels(cls, labels: Sequence[str], across: int, down: int) -> "Pencil":
        text = widest(labels, 12)
        return cls(across, down, _ROW if text < 12 else text + 5)

    @property
    def width(self) -> float:
        return self.across * self.step + 4

    @property
    def height(self) -> float:
        return self.down * _ROW + 4

    def draw(self, picture: Picture, scene: Scene, var: int, cell: Box, used: set[str]) -> None:
        size = scene.size(var)
        if not size:
            marks.alarm_frame(picture, cell.left, cell.top, cell.width, cell.height)
            used.add("wiped out")
        if size > MAX_MARKS:
            count = f"{size:,}" if size < 10_000 else "many"
            if scene.lost(var):
                used.add("just pruned")
                picture.box(Box(cell.x, cell.y, 38, 38), svg.ORANGE, rx=3)
            ink = svg.PAPER if scene.lost(var) else svg.MUTED
            picture.lines(cell.x, cell.y, [count, "left"], 12, ink)
            return
        # Thousands of marks with their reasons would be too large a picture.
        has_reasons = scene.has_spots and scene.variables.pairs <= 1000
        width, height = (cell.width - 4) / self.across, (cell.height - 4) / self.down
        for place, value in enumerate(scene.shown(var, MAX_MARKS)):
            row, column = divmod(place, self.across)
            x, y = cell.left + 2 + (column + 0.5) * width, cell.top + 2 + (row + 0.5) * height
            used.add(status := scene.status(var, value))
            if has_reasons:
                with scene.spot(picture, var, value):
                    picture.box(Box(x, y, width, height), svg.PAPER, fill_opacity=0)
                    _mark(picture, Box(x, y, width, height), scene.names.value(var, value), status)
            elif status != "pruned":
                move = f"{var} {value}" if scene.has_spots else None
                with picture.group(data_move=move) if move else nullcontext():
                    _mark(picture, Box(x, y, width, height), scene.names.value(var, value), status)
            scene.flag(picture, var, value, Box(x, y, width, height).grown(1))


def _mark(picture: Picture, box: Box, label: str, status: str) -> None:
    if status == "just pruned":
        picture.box(box.grown(-0.5), svg.ORANGE, rx=3)
        picture.text(box.x, box.y, label, 12, svg.PAPER, bold=True)
    elif status != "pruned":
        picture.text(box.x, box.y, label, 12, svg.MUTED)


def key(used: set[str]) -> list[tuple[Mark, str]]:
    def just_pruned(picture: Picture, x: float, y: float, size: float) -> None:
        marks.tile(picture, x, y, size, svg.ORANGE)

    def wiped_out(picture: Picture, x: float, y: float, size: float) -> None:
        marks.alarm_frame(picture, x - size / 2, y - size / 2, size, size)

    entries = [(just_pruned, "just pruned"), (wiped_out, "wiped out")]
    return [(mark, words) for mark, words in entries if words in used]


def axes(picture: Picture, columns: range, rows: range, width: float, height: float) -> None:
    for place, column in enumerate(columns):
        picture.text(AXIS + (place + 0.5) * width, 9, column, 12, svg.MUTED)
    for place, row in enumerate(rows):
        picture.text(AXIS - 6, AXIS + (place + 0.5) * height, row, 12, svg.MUTED, anchor="end")
