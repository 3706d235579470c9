"""Tours on a map, drawn from plain data."""

import cmath
import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from csplab._render.canvas import layout, svg
from csplab._render.canvas.lettering import width_of
from csplab._render.canvas.svg import Box, Mark, Picture, Point
from csplab._render.pictures.keys import MAX_KEYED

MAX_STOPS, MAX_LABELLED, MAX_SAID = 20_000, 60, 40
_MAP = 680, 520
#: Dark enough for a thin line. With the corners of its stops, 36 vehicles each have their own look.
_COLORS = [svg.BLUE, "#d55e00", "#008a5c", svg.PURPLE, "#c2185b", "#7a6a00", "#0097b2", "#5b3a1e"]
_COLORS += [svg.FAINT]
_CORNERS = [0, 4, 3, 5]


class Trip(NamedTuple):
    """`path` has the places in order, with both ends. `name` is what the key says of a vehicle."""

    path: Sequence[int]
    name: str | None = None


def picture(
    trips: Sequence[Trip], texts: Sequence[str], points: Sequence[Point] | None, depots: int = 0
) -> Picture:
    """`texts` and `points` are by place, and y is up. The first places are the `depots`."""
    size = len(texts)
    places = _fitted(points or _around(trips, size, depots), min(1, 0.45 + size / 30))
    is_small = size - depots <= MAX_LABELLED
    said = [(trip.name or "In order", _said(trip.path, texts)) for trip in trips if trip.path]
    alt = " ".join(f"{name}: {stops}." for name, stops in said[:12])
    drawn = Picture(0, 0, f"A route among {size:,} places. {alt}")
    sides = [18 if place < depots else 12 for place in range(size)]
    dots = [Box(*place, side, side) for place, side in zip(places, sides)]
    key: list[tuple[Mark, str]] = []
    neighbors: dict[Point, list[Point]] = {}
    for number, (path, name) in enumerate(trips):
        color = _COLORS[number % len(_COLORS)]
        stop = partial(_stop, color, _CORNERS[number % len(_CORNERS)])
        key += [(stop, name)] if name and number < MAX_KEYED else []
        _legs(drawn, [dots[place] for place in path[: MAX_STOPS + 1]], color, is_small)
        for place in path[1:-1] if is_small else ():
            stop(drawn, *places[place], 12)
        for a, b in pairwise(path):
            neighbors.setdefault(places[a], []).append(places[b])
            neighbors.setdefault(places[b], []).append(places[a])
    visited = {place for trip in trips for place in trip.path}
    for mark, words, marked in (
        (_depot, "the depot", range(depots)),
        (_first_stop, "the first stop", [] if depots else [p for t in trips for p in t.path[:1]]),
        (_left_out, "left out", [place for place in range(depots, size) if place not in visited]),
    ):
        key += [(mark, words)] if marked else []
        for place in marked[:MAX_STOPS]:
            mark(drawn, *places[place], 18)
    taken, has_all_names = dots[:], is_small
    # Copies of the depot lie on each other, and are named once.
    for dot, text in dict.fromkeys(zip(dots, texts)) if is_small else ():
        if box := _label_box(dot, neighbors.get(dot.middle, ()), text, taken):
            drawn.box(box, svg.PAPER, rx=4, fill_opacity=0.8)
            drawn.text(box.x, box.y, text)
            taken.append(box)
        else:
            has_all_names = False
    left, top = min((box.left for box in taken), default=0), min((b.top for b in taken), default=0)
    drawn.width, drawn.height = layout.extent(taken)
    whole = Picture(0, 0, drawn.alt)
    whole.insert(drawn, -left, -top)
    whole.legend(key)
    for name, stops in () if has_all_names else said[:MAX_KEYED]:
        whole.note(f"{name}: {stops}")
    if size > MAX_STOPS:
        whole.note(f"Only the first {MAX_STOPS:,} of {size:,} stops are shown.")
    return whole


def _said(path: Sequence[int], texts: Sequence[str]) -> str:
    return ", ".join(
        [*(texts[place] for place in path[:MAX_SAID]), *["..."] * (len(path) > MAX_SAID)]
    )


def _around(trips: Sequence[Trip], size: int, depots: int) -> list[Point]:
    """On a circle by their numbers or, with the depot in the middle, as they are visited."""
    ring = [place for trip in trips for place in trip.path[1:-1]] if depots else range(size)
    points: list[Point] = [(0, 0)] * size
    for at, place in enumerate(ring):
        turn = cmath.rect(1, math.tau * (0.25 - at / max(len(ring), 3 if depots else 1)))
        points[place] = turn.real, turn.imag
    return points


def _legs(drawn: Picture, dots: list[Box], color: str, is_small: bool) -> None:
    if is_small:
        for a, b in pairwise(dots):
            if a.middle != b.middle:
                drawn.arrow(a.toward(b.middle), b.toward(a.middle), color)
    elif dots:
        corners = [f"{dot.x:.0f} {dot.y:.0f}" for dot in dots]
        drawn.stroke("M" + "L".join(corners), color, 1.5)
        drawn.stroke("".join(f"M{at}h.01" for at in corners), color, 5, stroke_linecap="round")


def _stop(color: str, corners: int, picture: Picture, x: float, y: float, size: float) -> None:
    if not corners:
        picture.circle(x, y, size * 0.42, color)
        return
    turns = (cmath.rect(size * 0.56, math.tau * (at / corners - 0.25)) for at in range(corners))
    outline = "L".join(f"{x + turn.real:.1f} {y + turn.imag:.1f}" for turn in turns)
    picture.add("path", d=f"M{outline}Z", fill=color)


def _depot(picture: Picture, x: float, y: float, size: float) -> None:
    picture.box(Box(x, y, 15, 15), svg.INK, stroke=svg.PAPER)


def _first_stop(picture: Picture, x: float, y: float, size: float) -> None:
    picture.circle(x, y, 7, svg.ORANGE, stroke=svg.PAPER)


def _left_out(picture: Picture, x: float, y: float, size: float) -> None:
    picture.circle(x, y, 4.5, svg.PAPER, stroke=svg.FAINT, stroke_width=2)


def _fitted(points: Sequence[Point], share: float) -> list[Point]:
    """On a share of the map, at one scale in both directions."""
    xs, ys = [x for x, _ in points] or [0], [y for _, y in points] or [0]
    left, top = min(xs), max(ys)
    unit = max((max(xs) - left) / _MAP[0], (top - min(ys)) / _MAP[1]) / share or 1
    return [((x - left) / unit, (top - y) / unit) for x, y in points]


def _label_box(dot: Box, between: Sequence[Point], text: str, taken: list[Box]) -> Box | None:
    """A free place beside a stop, as far from its legs as can be."""
    here, width = complex(*dot.middle), width_of(text) + 4
    legs = [leg / abs(leg) for point in between if (leg := complex(*point) - here)]
    sides = [cmath.rect(1, math.tau * eighth / 8) for eighth in range(8)]
    sides.sort(key=lambda side: -min((abs(side - leg) for leg in legs), default=0))
    gap = 8 if len(legs) <= 2 else 22  # Arrowheads crowd around a depot.
    across, down = width / 2 + gap, 9 + gap
    boxes = (
        Box(dot.x + round(side.real) * across, dot.y + round(side.imag) * down, width, 16)
        for side in sides
    )
    return next((box for box in boxes if not any(layout.overlap(box, b) for b in taken)), None)
