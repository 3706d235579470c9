"""Graphs: vertices in their colors, and the colors that each may still take."""

from functools import cached_property

from csplab._show import layout, marks, svg
from csplab._show.look import Look, listing
from csplab._show.scene import Scene
from csplab._show.svg import Picture, clip

MAX_VERTICES = 64
MAX_SWATCHES = 8
_UNIT, _RADIUS, _SWATCH = 112, 25, 18

#: Light enough for dark text, and apart in lightness, so that red and green differ for everyone.
_PALETTE = {
    "red": "#f4695a",
    "green": "#a5e3b8",
    "blue": "#56a9e9",
    "yellow": "#f5ea62",
    "purple": "#c79be0",
    "orange": "#f5b942",
    "gray": "#c4c9d1",
    "pink": "#f7c1d9",
    "brown": "#c49a6c",
    "cyan": "#8fe6ec",
}
_NAMED = _PALETTE | {"grey": _PALETTE["gray"], "white": "#f4f4f4", "black": "#858c96"}


class GraphLook(Look):
    def __init__(self, vertices: int, positions: list[layout.Point] | None) -> None:
        self.covers = self.vertices = vertices
        self.edges: list[tuple[int, int]] = []
        self._given_positions = positions

    @cached_property
    def _drawn(self) -> tuple[list[layout.Point], list[tuple[int, int]]]:
        edges = [edge for edge in self.edges if max(edge) < MAX_VERTICES]
        return self._given_positions or layout.positions(
            min(self.vertices, MAX_VERTICES), edges
        ), edges

    def draw(self, scene: Scene) -> Picture:
        positions, edges = self._drawn
        colors = scene.variables.domain(0).items[:64] if self.vertices else []
        tags, fills = (
            _tags([clip(color) for color in colors]),
            _fills([str(color) for color in colors]),
        )
        side = max(_RADIUS + 8, min(len(colors), MAX_SWATCHES) * (_SWATCH + 1) / 2)
        unit = max(_UNIT, 2.5 * side)
        points = [(side + x * unit, _RADIUS + 4 + y * unit) for x, y in positions]
        width = max((x for x, _ in points), default=0) + side
        height = max((y for _, y in points), default=0) + _RADIUS + _SWATCH + 6
        picture = Picture(
            width, height, "Graph coloring. " + "; ".join(listing(scene, 0, self.vertices, 12))
        )
        lines = (
            f"M{points[a][0]:.0f} {points[a][1]:.0f}L{points[b][0]:.0f} {points[b][1]:.0f}"
            for a, b in edges
        )
        picture.stroke("".join(lines), svg.FAINT, 2 if len(edges) < 100 else 1)
        for var, (x, y) in enumerate(points):
            _vertex(picture, scene, var, x, y, fills)
            if scene.value(var) is None:
                _swatches(picture, scene, var, x, y + _RADIUS + 12, tags, fills)
        if len(colors) > MAX_SWATCHES:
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
        if len(set(tags)) == len(tags):
            return tags
    return [str(position) for position in range(len(names))]


def _fills(names: list[str]) -> list[str]:
    """A color's own shade if it has a known name or initial, else one that no other has."""
    initials = {name[0]: _PALETTE[name] for name in ("red", "green", "blue", "yellow")}
    own = [(_NAMED | initials).get(name.lower()) for name in names]
    spare = [fill for fill in _PALETTE.values() if fill not in own] or [svg.RULE]
    return [fill or spare[own[:i].count(None) % len(spare)] for i, fill in enumerate(own)]


def _vertex(picture: Picture, scene: Scene, var: int, x: float, y: float, fills: list[str]) -> None:
    held, is_wiped = scene.value(var), scene.is_wiped_out(var)
    fill = svg.PALE_ALARM if is_wiped else svg.PAPER if held is None else fills[held % len(fills)]
    name = clip(scene.variables.names[var], 10)
    with picture.group(scene.described(var)):
        if scene.moved_last(var):
            picture.circle(x, y, _RADIUS + 5, svg.PAPER, stroke=svg.ORANGE, stroke_width=2.5)
        edge = svg.ALARM if is_wiped else svg.INK
        picture.circle(x, y, _RADIUS, fill, stroke=edge, stroke_width=4 if is_wiped else 1.5)
        picture.text(
            x, y - 6 * (held is not None), name, min(14, 68 / max(1, len(name))), bold=True
        )
        if held is not None:
            picture.text(x, y + 10, clip(scene.label(var, held), 7), 11)
        if is_wiped:
            marks.wiped_out(picture, x + _RADIUS - 4, y - _RADIUS + 6, 20)


def _swatches(
    picture: Picture, scene: Scene, var: int, x: float, y: float, tags: list[str], fills: list[str]
) -> None:
    shown = (
        range(len(tags))
        if len(tags) <= MAX_SWATCHES
        else [v for v in scene.left(var)[0] if v < len(tags)][:MAX_SWATCHES]
    )
    for place, value in enumerate(shown):
        middle, status = (
            x + (place + 0.5 - len(shown) / 2) * (_SWATCH + 1),
            scene.status(var, value),
        )
        fill, edge, ink = {
            "pruned": (svg.PAPER, svg.RULE, svg.FAINT),
            "just pruned": (svg.PAPER, svg.ORANGE, svg.ORANGE),
        }.get(status, (fills[value], svg.PAPER, svg.INK))
        left, top = middle - _SWATCH / 2, y - _SWATCH / 2
        with scene.spot(picture, var, value):
            picture.rect(left, top, _SWATCH, _SWATCH, fill, rx=4, stroke=edge)
            picture.text(middle, y - 0.5, tags[value], 11, ink)
            if "pruned" in status:
                picture.line((left + 2, top + _SWATCH - 2), (left + _SWATCH - 2, top + 2), ink, 1.3)
