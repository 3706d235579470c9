"""Sudoku grids: givens, placed digits and pencil marks."""

from typing import Any

from csplab._show import marks, svg
from csplab._show.look import Look
from csplab._show.scene import Scene
from csplab._show.svg import Picture

_AXIS = 20


class SudokuLook(Look):
    def __init__(self, box: int) -> None:
        self.box, self.side, self.covers = box, box**2, box**4

    def variable(self, var: int, name: Any) -> str:
        return f"cell {name}" if var < self.side**2 else str(name)

    def write(self, scene: Scene) -> str:
        box, pad, lines = self.box, len(str(self.side)), []
        for row in range(self.side):
            held = [
                (var, scene.value(var)) for var in range(row * self.side, (row + 1) * self.side)
            ]
            cells = [
                f"{'.' if value is None else scene.label(var, value):>{pad}}" for var, value in held
            ]
            line = " | ".join(" ".join(cells[i : i + box]) for i in range(0, self.side, box))
            if row and row % box == 0:
                lines.append("".join("+" if character == "|" else "-" for character in line))
            lines.append(line)
        return "\n".join(lines)

    def draw(self, scene: Scene) -> Picture:
        side, cell = self.side, 54 if self.box == 2 else 48
        length = side * cell
        rows = [line.replace(" |", "") for line in self.write(scene).split("\n") if "+" not in line]
        picture = Picture(_AXIS + length, _AXIS + length, f"Sudoku, row by row: {'; '.join(rows)}")
        for var in range(side * side):
            self._cell(
                picture, scene, var, _AXIS + var % side * cell, _AXIS + var // side * cell, cell
            )
        for every, color, width in ((1, svg.FAINT, 0.7), (self.box, svg.INK, 2.0)):
            offsets = range(_AXIS, _AXIS + length + 1, every * cell)
            grid = "".join(f"M{at} {_AXIS}v{length}M{_AXIS} {at}h{length}" for at in offsets)
            picture.stroke(grid, color, width, stroke_linecap="square")
        for i in range(side):
            picture.text(_AXIS + (i + 0.5) * cell, 8, i, 12, svg.MUTED)
            picture.text(8, _AXIS + (i + 0.5) * cell, i, 12, svg.MUTED)
        return picture

    def _cell(self, picture: Picture, scene: Scene, var: int, x: int, y: int, cell: int) -> None:
        held, is_given = scene.value(var), var in scene.givens
        if is_given or scene.moved_last(var):
            picture.rect(x, y, cell, cell, "#eceff3" if is_given else svg.PALE_ORANGE)
        if is_given or held is not None:
            color = svg.INK if is_given else svg.BLUE
            picture.text(
                x + cell / 2,
                y + cell / 2,
                scene.label(var, held or 0),
                cell / 2,
                color,
                bold=is_given,
            )
            return
        if scene.domains is None:
            return
        if scene.is_wiped_out(var):
            marks.alarm_frame(picture, x, y, cell, cell)
        step = (cell - 4) / self.box
        for value in range(self.side):
            status = scene.status(var, value)
            if status == "pruned" and self.box > 3:
                continue
            left, top = x + 2 + value % self.box * step, y + 2 + value // self.box * step
            is_new = status == "just pruned"
            # Thousands of marks with their reasons would be too large a picture.
            with (
                scene.spot(picture, var, value)
                if self.box <= 3
                else picture.group(data_move=f"{var} {value}")
            ):
                if self.box <= 3:
                    picture.rect(
                        left, top, step, step, svg.PALE_ORANGE, rx=2, fill_opacity=int(is_new)
                    )
                if status != "pruned":
                    color = svg.ORANGE if is_new else svg.MUTED
                    picture.text(
                        left + step / 2, top + step / 2, value + 1, min(14, step * 0.76), color
                    )
                if is_new:
                    picture.line(
                        (left + 2, top + step - 2), (left + step - 2, top + 2), svg.ORANGE, 1.2
                    )
