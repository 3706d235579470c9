"""A student's own work as a picture. It is drawn from no `State`, so it can give nothing away."""

from contextlib import AbstractContextManager

from csplab._core import Assignment, Domains
from csplab._render.canvas import marks, svg
from csplab._render.canvas.svg import Box, Picture
from csplab._render.pictures.scene import Scene, runs_of
from csplab._render.pictures.style import style_of
from csplab.testing.practice.work import Work


class _Scene(Scene):
    def __init__(self, work: Work) -> None:
        problem, locate = work.problem, work.problem.variables.locate
        held = dict(locate(*move) for move in work.held.items())
        sizes = [domain.size for domain in problem.variables.domains()]
        super().__init__(problem, Assignment._of(problem, list(map(held.get, range(len(sizes))))))
        self.has_spots = True
        self.domains = Domains._of(problem, sizes) if work.domains else None
        for name, values in work.left().items():
            places = (locate(name, value)[1] for value in values)
            self._runs[self.variables.index(name)] = [(at, at + 1) for at in places]
        self._struck = {locate(*pair) for pair in work.struck}
        self._lost = {
            var: runs_of(value for at, value in self._struck if at == var)
            for var, _ in self._struck
        }
        self._notes = {locate(*pair): note for pair, note in work.notes().items()}
        self.focus = self.variables.indices(work.focus())

    def moved_last(self, var: int) -> bool:
        return self.focus[:1] == [var] and self.value(var) is not None

    def status(self, var: int, value: int) -> str:
        return "just pruned" if (var, value) in self._struck else super().status(var, value)

    def spot(self, picture: Picture, var: int, value: int) -> AbstractContextManager[None]:
        return picture.group(data_move=f"{var} {value}")

    def flag(self, picture: Picture, var: int, value: int, box: Box) -> None:
        if note := self._notes.get((var, value)):
            with self.spot(picture, var, value):
                corner = box.left + box.width - 9, box.top + 9
                marks.badge(picture, *corner, note, svg.ORANGE if note == "?" else svg.INK)


def picture_of(work: Work) -> Picture:
    scene = _Scene(work)
    picture = style_of(work.problem).picture(scene, captioned=False)
    for at, var in enumerate(scene.focus):
        if var in picture.places and not scene.moved_last(var):
            color = svg.BLUE if at else svg.ORANGE
            marks.ring(picture, picture.places[var], color, is_focus=not at)
    return picture
