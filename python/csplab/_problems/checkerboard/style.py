"""A checkerboard, as text and as a picture."""

from typing import Any

from csplab._render.pictures.boards import BoardStyle
from csplab._render.pictures.scene import Scene


class CheckerboardStyle(BoardStyle):
    blank = 0

    def __init__(self, width: int, height: int, rules: str) -> None:
        self.rules = rules
        self.width, self.height, self.covers = width, height, width * height

    def variable(self, var: int, name: Any) -> str:
        return f"square {name}" if var < self.width * self.height else str(name)

    def value(self, var: int, value: Any) -> str:
        return repr(value)

    def move(self, column: int, row: int) -> tuple[int, int]:
        return row * self.width + column, 1

    def column(self, scene: Scene, column: int, rows: int) -> list[str]:
        return [self._square(scene, column, row) for row in range(rows)]

    def _square(self, scene: Scene, column: int, row: int) -> str:
        var, queen = self.move(column, row)
        held = scene.value(var)
        if held == queen:
            return "last queen" if scene.moved_last(var) else "queen"
        if held is not None:
            return "open" if scene.domains is None else "empty"
        return "wiped out" if scene.is_wiped_out(var) else scene.status(var, queen)
