"""Lays a graph out the same way every time, with distances like those along its edges."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise, product

from csplab._render.canvas.svg import Box, Point

_ROUNDS = 60
_HEIGHT, _RATIOS = 400, (0.7, 0.85, 1, 1.2, 1.5, 1.8, 2.2)
#: The least distance from a vertex to another, and to an edge.
_SPACING, _CLEARANCE = 0.85, 0.4
#: The pixels that a line keeps from a box that it passes.
_BERTH = 5


def positions(vertices: int, edges: list[tuple[int, int]]) -> list[Point]:
    """Points about one unit apart, by stress majorization from a circle."""
    radius = max(0.6, 0.8 * vertices / math.tau)
    angles = [math.tau * v / vertices - math.pi / 2 for v in range(vertices)]
    points = [complex(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]
    # A dense graph has no shape to find, and on a circle no edge runs through a vertex.
    if vertices > 2 and 3 * len(edges) < vertices * (vertices - 1):
        distances = _distances(vertices, edges)
        # The offsets break the circle's symmetry, in which a grid could not unfold.
        points = [
            complex(row[0], row[distances[0].index(max(distances[0]))]) + point / radius / 3
            for row, point in zip(distances, points)
        ]
        for _ in range(_ROUNDS):
            for v, row in enumerate(distances):
                pulls = [(other, d) for other, d in zip(points, row) if d]
                wanted = sum((p + d * _unit(points[v] - p)) / d**2 for p, d in pulls)
                points[v] = wanted / sum(1 / d**2 for _, d in pulls)
        _spread(points, edges)
        _lay_flat(points)
    left, top = min((p.real for p in points), default=0), min((p.imag for p in points), default=0)
    return [(round(point.real - left, 2), round(point.imag - top, 2)) for point in points]


@lru_cache(16)
def boxes(
    points: tuple[Point, ...],
    sizes: tuple[Point, ...],
    edges: tuple[tuple[int, int], ...],
    gap: float,
    room: float,
) -> Sequence[Box]:
    """Boxes of these widths and heights at the points, spread until there is a gap between.

    Of several proportions, it takes the one that hides the fewest edges, and then that best fits
    a screen on which the width is `room`.
    """
    few_edges = edges if len(edges) < 3 * len(points) else ()

    def faults(placed: list[Box]) -> tuple[int, float, float]:
        width, height = extent(placed)
        hidden = sum(
            crosses(placed[a].middle, placed[b].middle, box)
            for a, b in few_edges
            for place, box in enumerate(placed)
            if place not in (a, b)
        )
        return hidden, round(max(width / room, height / _HEIGHT), 1), width * height

    return min((_stretched(points, sizes, gap, ratio) for ratio in _RATIOS), key=faults)


def _stretched(
    points: Sequence[Point], sizes: Sequence[Point], gap: float, ratio: float
) -> list[Box]:
    placed = [Box(x * ratio, y, *size) for (x, y), size in zip(points, sizes)]
    stretch, most = 0.0, 3 * (max(map(max, sizes), default=0) + gap)
    for a, b in combinations(placed, 2):
        sideways = ((a.width + b.width) / 2 + gap) / max(abs(a.x - b.x), 1e-9)
        upward = ((a.height + b.height) / 2 + gap) / max(abs(a.y - b.y), 1e-9)
        stretch = max(stretch, min(sideways, upward, most))
    placed = [box._replace(x=box.x * stretch, y=box.y * stretch) for box in placed]
    left = min((box.left for box in placed), default=0)
    top = min((box.top for box in placed), default=0)
    return [box._replace(x=round(box.x - left), y=round(box.y - top)) for box in placed]


def crosses(a: Point, b: Point, box: Box) -> bool:
    """Whether the line between two points runs through a box."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    aside = abs(dx * (box.y - a[1]) - dy * (box.x - a[0]))
    span = Box((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, abs(dx), abs(dy))
    return 2 * aside < abs(dx) * box.height + abs(dy) * box.width and overlap(span, box)


def route(a: Box, b: Box, placed: Sequence[Box]) -> list[Point]:
    """From one box's middle to another's: straight, or with the least bend that misses the rest."""
    others = [box.grown(_BERTH) for box in placed if box not in (a, b)]
    width, height = extent(placed)

    def is_clear(*points: Point) -> bool:
        return not any(crosses(*leg, box) for leg in pairwise(points) for box in others)

    if not is_clear(a.middle, b.middle):
        start, way = complex(*a.middle), complex(*b.middle) - complex(*a.middle)
        for aside, share, side in product(range(20, 200, 20), (0.5, 0.3, 0.7), (1j, -1j)):
            bend = start + way * share + _unit(way) * side * aside
            x, y = round(bend.real), round(bend.imag)
            if 0 <= x <= width and 0 <= y <= height and is_clear(a.middle, (x, y), b.middle):
                return [a.middle, (x, y), b.middle]
    return [a.middle, b.middle]


def extent(placed: Sequence[Box]) -> Point:
    return (
        max((box.left + box.width for box in placed), default=0),
        max((box.top + box.height for box in placed), default=0),
    )


def overlap(a: Box, b: Box) -> bool:
    return 2 * abs(a.x - b.x) < a.width + b.width and 2 * abs(a.y - b.y) < a.height + b.height


def tree_columns(
    parents: Mapping[int, int], widths: Mapping[int, float], root: int
) -> dict[int, float]:
    """The middle of each node, over room enough for those below it. Parents come first."""
    below: dict[int, float] = defaultdict(float)
    spans = {}
    for node in reversed(list(parents)):
        spans[node] = max(widths[node], below[node])
        below[parents[node]] += spans[node]
    middles, free = {root: below[root] / 2}, {root: 0.0}
    for node, parent in parents.items():
        middles[node] = free[parent] + spans[node] / 2
        free[node] = middles[node] - below[node] / 2
        free[parent] += spans[node]
    return middles


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if abs(vector) > 1e-9 else 1


def _distances(vertices: int, edges: list[tuple[int, int]]) -> list[list[float]]:
    """Steps along edges. Vertices with no path between them are as far apart as any."""
    neighbors: list[list[int]] = [[] for _ in range(vertices)]
    for a, b in edges:
        neighbors[a].append(b)
        neighbors[b].append(a)
    rows = []
    for start in range(vertices):
        steps, queue = {start: 0}, [start]
        for vertex in queue:
            new = [other for other in neighbors[vertex] if other not in steps]
            steps |= dict.fromkeys(new, steps[vertex] + 1)
            queue += new
        rows.append(steps)
    apart = max(2, 0.7 * max(max(steps.values()) for steps in rows))
    return [[steps.get(vertex, apart) for vertex in range(vertices)] for steps in rows]


def _spread(points: list[complex], edges: list[tuple[int, int]]) -> None:
    """Pushes vertices off each other, and off the edges that they would seem to be on."""
    few_edges = edges if len(edges) <= 3 * len(points) else []
    for _ in range(_ROUNDS):
        for v in range(len(points)):
            for a, b in few_edges:
                # The vertex as seen along the edge: how far on, and how far to the side.
                direction = _unit(points[b] - points[a])
                seen = (points[v] - points[a]) / direction
                is_beside = v not in (a, b) and 0 < seen.real < abs(points[b] - points[a])
                if is_beside and abs(seen.imag) < _CLEARANCE:
                    push = (
                        direction * 1j * math.copysign(_CLEARANCE - abs(seen.imag), seen.imag) / 2
                    )
                    points[v], points[a], points[b] = (
                        points[v] + push,
                        points[a] - push / 2,
                        points[b] - push / 2,
                    )
            for other in range(v):
                if (overlap := _SPACING - abs(points[v] - points[other])) > 0:
                    push = _unit(points[v] - points[other]) * overlap / 2
                    points[v], points[other] = points[v] + push, points[other] - push


def _lay_flat(points: list[complex]) -> None:
    """Turns the drawing so that its long side is level."""
    center = sum(points) / len(points)
    turn = _unit(sum((point - center) ** 2 for point in points)) ** -0.5
    points[:] = [(point - center) * turn for point in points]
