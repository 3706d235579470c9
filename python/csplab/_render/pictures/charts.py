"""The progress of an optimization, drawn from plain data."""

import math
from collections.abc import Sequence
from functools import partial

from csplab._render.canvas import svg
from csplab._render.canvas.plots import Plot, figure
from csplab._render.canvas.svg import Mark, Picture, Point


def progress(values: Sequence[Point], bounds: Sequence[Point]) -> Picture:
    """The best value and the bound, each as (seconds, figure) whenever it changed."""
    values, bounds = ([p for p in each if math.isfinite(p[1])] for each in (values, bounds))
    plot = Plot([*values, *bounds], "seconds", "objective", 520, 300)
    end = max((seconds for seconds, _ in [*values, *bounds]), default=0)
    key: list[tuple[Mark, str]] = []
    for points, color, dashes, words in (
        (bounds, svg.ORANGE, "6 4", "bound"),
        (values, svg.BLUE, None, "best value"),
    ):
        if points:
            plot.steps([*points, (end, points[-1][1])], color, dashes)
            key.insert(0, (partial(_dash, color, dashes), f"{words}: {figure(points[-1][1])}"))
            for point in points if len(points) <= 100 else points[-1:]:
                plot.picture.circle(*plot.at(point), 3.5, color)
    plot.picture.alt += " " + "; ".join(words for _, words in key)
    plot.picture.legend(key)
    return plot.picture


def _dash(
    color: str, dashes: str | None, picture: Picture, x: float, y: float, size: float
) -> None:
    picture.line((x - size / 2, y), (x + size / 2, y), color, 2.2, stroke_dasharray=dashes)
