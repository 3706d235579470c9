"""A run as frames: what the Player, a saved page and a step's own picture all show."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from csplab._render.canvas import marks, sheets, svg
from csplab._render.canvas.svg import Picture
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.style import style_of

MAX_LINES = 40


class Frame(NamedTuple):
    sentence: str
    picture: Picture
    #: What is beside the picture: a list under its heading, and a tree or a plot.
    heading: str = ""
    lines: tuple[str, ...] = ()
    chart: Picture | None = None
    is_solved: bool = False

    def still(self) -> Picture:
        """All of it in one picture."""
        panes = [self.picture]
        if self.heading:
            most = max(8, int(self.picture.height // 22) - 1)
            rows = [[line] for line in [self.heading, *self.lines[:most]]]
            if len(self.lines) > most:
                rows.append(["..."])
            panes.append(sheets.table(rows, self.heading))
        if self.chart:
            panes.append(self.chart)
        whole = sheets.beside(panes, f"{self.sentence} {self.picture.alt}")
        whole.note(self.sentence, svg.INK, bold=True)
        if self.is_solved:
            whole.legend([(marks.solved, "a solution")])
        return whole

    def for_page(self, scale: float) -> dict[str, Any]:
        return {
            "sentence": svg.encodable(self.sentence),
            "picture": self.picture.svg(scale, edge=svg.PAPER),
            "heading": svg.encodable(self.heading),
            "lines": svg.encodable("\n".join(self.lines)),
            "chart": self.chart.svg(scale, edge=svg.PAPER) if self.chart else "",
            "solved": self.is_solved,
        }


class Playback:
    steps: int
    #: The position that a player starts at.
    opening = 0
    #: Whether values have their reasons on hover.
    hover = True

    def frame(self, position: int) -> Frame:
        """After so many steps."""
        raise NotImplementedError

    def chart_width(self) -> float:
        """The least in which its chart is of use."""
        return 0

    @cached_property
    def stage(self) -> dict[str, Any]:
        """A guess from a few frames, for a player that draws the others only when asked."""
        samples = {0, min(1, self.steps), self.steps // 2, self.steps}
        frames = list(map(self.frame, sorted(samples)))
        return stage_for(frames, self.chart_width(), spare=24)


def stage_for(frames: Iterable[Frame], chart: float = 0, spare: float = 0) -> dict[str, Any]:
    """The room that these frames need, which a widget keeps so that nothing moves between steps.

    `spare` is the height to leave for legends that other frames will have.
    """
    width, height, first, sentence = 240.0, 0.0, 0.0, ""
    for frame in frames:
        first = first or frame.picture.height
        width, height = max(width, frame.picture.width), max(height, frame.picture.height)
        sentence = max(sentence, frame.sentence, key=len)
    return {
        "width": round(width + 2 * svg.MARGIN),
        "height": round(height + 2 * svg.MARGIN + spare),
        "first": round(first + 2 * svg.MARGIN),
        "chart": round(chart),
        "sentence": svg.encodable(sentence),
    }


def first_stage(frame: Frame) -> dict[str, Any]:
    """For moves that are yet to be made. A narrow picture's legend will take more lines."""
    return stage_for([frame], spare=72 if frame.picture.width < 400 else 30)


def frame_of(scene: Scene, sentence: str, said: dict[Any, str] | None = None) -> Frame:
    """A state's picture, with its domains listed unless the picture spells them out.

    `said` keeps the lines of the list from one frame of a run for the next.
    """
    style, size = style_of(scene.problem), scene.variables.size
    is_solved = scene.moment is not None and scene.moment.is_solved
    picture = style.picture(scene, captioned=False)
    if style.spells_domains:
        return Frame(sentence, picture, is_solved=is_solved)
    lines, said = [], {} if said is None else said
    for var in range(min(size, MAX_LINES)):
        held = scene.value(var)
        key = (var, *scene.runs(var)) if held is None else (var, held)
        lines.append(said.get(key) or said.setdefault(key, _line(scene, var)))
    if size > MAX_LINES:
        lines.append(f"... and {size - MAX_LINES:,} more")
    return Frame(sentence, picture, "Values left", tuple(lines), is_solved=is_solved)


def _line(scene: Scene, var: int) -> str:
    name, held = scene.problem.style.variable(var, scene.names.variable(var)), scene.value(var)
    if held is None:
        return f"{name}: {scene.spans(var, scene.runs(var), 8) or 'no value left'}"
    return f"{name} has {value_words(scene, var, held)}"


def value_words(scene: Scene, var: int, value: int) -> str:
    return scene.problem.style.value(var, scene.names.value(var, value))
