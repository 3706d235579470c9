"""Lays a graph out the same way every time, with distances like those along its edges."""

import math

Point = tuple[float, float]
_ROUNDS = 60
#: The least distance from a vertex to another, and to an edge.
_SPACING, _CLEARANCE = 0.85, 0.4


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
