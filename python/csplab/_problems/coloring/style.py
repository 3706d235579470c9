"""Graphs to color: vertices in their colors, and the colors that each may still take."""

from functools import cached_property
from typing import NamedTuple

from csplab._render.canvas import colors, layout, marks, svg
from csplab._render.canvas.lettering import widest, wrapped
from csplab._render.canvas.svg import Box, Picture, Point
from csplab._render.pictures import chips
from csplab._render.pictures.scene import MAX_VALUES, Scene
from csplab._render.pictures.style import Style
from csplab._render.pictures.table import listing

MAX_VERTICES = 64
MAX_SWATCHES = 8
_RADIUS, _NAME, _SWATCHES = 25, 130, 112


class _Paint(NamedTuple):
    """A color's fill, and the letter or number on its swatch."""

    fill: str
    tag: str


class GraphStyle(Style):
    def __init__(self, vertices: int, positions: list[Point] | None) -> None:
        self.covers = self.vertices = vertices
        self.edges: list[tuple[int, int]] = []
        self.positions = positions

    @cached_property
    def _drawn_edges(self) -> list[tuple[int, int]]:
        return [edge for edge in self.edges if max(edge) < MAX_VERTICES]

    @cached_property
    def _points(self) -> list[Point]:
        shown = min(self.vertices, MAX_VERTICES)
        return self.positions or layout.positions(shown, self._drawn_edges)

    def draw(self, scene: Scene) -> Picture:
        values = scene.variables.domain(0).items[:MAX_VALUES] if self.vertices else []
        labels = [scene.names.value(0, value) for value in range(len(values))]
        paints = list(map(_Paint, colors.palette(values), _tags(labels)))
        shown = range(len(self._points))
        names = [wrapped(scene.names.variable(var), _NAME, 14, bold=True) for var in shown]
        # Vertices with no color yet have swatches below them, and those with one have its tag.
        is_open = scene.domains is not None or scene.assignment is None
        swatches = chips.flow([paint.tag for paint in paints[:MAX_SWATCHES]], _SWATCHES)
        if not is_open and all(scene.value(var) is not None for var in shown):
            swatches = []
        below = swatches[-1].top + chips.HEIGHT + 8 if swatches else 0
        across = max((box.left + box.width for box in swatches), default=0)
        sizes = [
            (max(2 * _RADIUS, widest(lines, 14, True) + 14), 33 + len(lines) * svg.LINE)
            for lines in names
        ]
        spaces = [(max(width, across) + 6, height + below + 6) for width, height in sizes]
        edges = () if self.positions else tuple(self._drawn_edges)
        boxes = layout.boxes(tuple(self._points), tuple(spaces), edges, 8 if swatches else 22, 420)
        alt = "Graph coloring. " + "; ".join(listing(scene, 0, self.vertices, 12))
        picture = Picture(*layout.extent(boxes), alt)
        places = [Box(box.x, box.y - below / 2, *size) for box, size in zip(boxes, sizes)]
        picture.places = dict(enumerate(places))
        lines = (
            f"M{places[a].x:.0f} {places[a].y:.0f}L{places[b].x:.0f} {places[b].y:.0f}"
            for a, b in self._drawn_edges
        )
        picture.stroke("".join(lines), svg.FAINT, 2 if len(self._drawn_edges) < 100 else 1)
        used: set[str] = set()
        for var, lines_of_name in enumerate(names):
            _vertex(picture, scene, var, lines_of_name, paints)
            if scene.value(var) is None:
                _swatches(picture, scene, var, paints, used)
        key = [
            (chips.sample("open", paint.fill), f"{paint.tag}: {label}".removeprefix(f"{label}: "))
            for value, (paint, label) in enumerate(zip(paints, labels))
            if value < 2 * MAX_SWATCHES or label != paint.tag
        ]
        picture.legend([*key, *chips.key(used)])
        if len(values) > MAX_SWATCHES and swatches:
            picture.note(
                f"Only the first {MAX_SWATCHES} colors that each vertex has left are shown."
            )
        if self.vertices > MAX_VERTICES:
            picture.note(f"Only the first {MAX_VERTICES} of {self.vertices:,} vertices are shown.")
        return picture


def _tags(names: list[str]) -> list[str]:
    """A letter or two for each color, or its position if those would be confused."""
    for length in (1, 2):
        tags = [name[:length] for name in names]
        is_whole = all(len(name) <= length or name[0].isalpha() for name in names)
        if is_whole and len(set(tags)) == len(tags):
            return tags
    return [str(position + 1) for position in range(len(names))]


def _vertex(
    picture: Picture, scene: Scene, var: int, name: list[str], paints: list[_Paint]
) -> None:
    held, is_wiped, box = scene.value(var), scene.is_wiped_out(var), picture.places[var]
    fill, color = svg.PALE_ALARM if is_wiped else svg.PAPER, []
    if held is not None:
        paint = (
            paints[held] if held < len(paints) else _Paint(svg.RULE, scene.names.value(var, held))
        )
        label = scene.names.value(var, held)
        fits = widest([label], 12) <= box.width - 10
        fill, color = paint.fill, [label if fits else f"[{paint.tag}]"]
    edge, thickness = (svg.ALARM, 4) if is_wiped else (svg.INK, 1.5)
    with picture.group(scene.described(var), data_variable=str(var) if scene.has_spots else None):
        if scene.moved_last(var):
            halo = box.grown(5)
            picture.box(halo, svg.PAPER, rx=30, stroke=svg.ORANGE, stroke_width=3, data_focus="")
        picture.box(box, fill, rx=_RADIUS, stroke=edge, stroke_width=thickness)
        if not (ink := colors.ink_on(fill)):
            picture.box(box.grown(-7), svg.PAPER, rx=_RADIUS - 7)
        picture.lines(box.x, box.y - 8 * len(color), name, 14, ink or svg.INK, bold=True)
        picture.lines(box.x, box.y + len(name) * svg.LINE / 2, color, 12, ink or svg.INK)
        if is_wiped:
            marks.wiped_out(picture, box.left + box.width - 4, box.top + 6, 20)


def _swatches(
    picture: Picture, scene: Scene, var: int, paints: list[_Paint], used: set[str]
) -> None:
    shown = [value for value in scene.shown(var, MAX_SWATCHES) if value < len(paints)]
    boxes, vertex = (
        chips.flow([paints[value].tag for value in shown], _SWATCHES),
        picture.places[var],
    )
    left = vertex.x - max((box.left + box.width for box in boxes), default=0) / 2
    for value, box in zip(shown, boxes):
        used.add(status := scene.status(var, value))
        placed = box._replace(x=left + box.x, y=vertex.top + vertex.height + 7 + box.y)
        with scene.spot(picture, var, value):
            chips.chip(picture, placed, paints[value].tag, status, paints[value].fill)
        scene.flag(picture, var, value, placed.grown(3.5))
    if scene.is_wiped_out(var):
        used.add("wiped out")
