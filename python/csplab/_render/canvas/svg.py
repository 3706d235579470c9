"""A small SVG canvas. Every text and attribute is escaped here, so users' text stays text.

A picture brings its own paper and uses no script, id or style sheet, so it reads the same in any
theme and beside any other. Colors are adapted from Okabe and Ito, and never carry a meaning alone.
"""

import math
import numbers
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from csplab._base.arguments import brief
from csplab._base.errors import ModelError
from csplab._render.canvas import pdf
from csplab._render.canvas.lettering import one_line, width_of, wrapped

PAPER, INK, MUTED, FAINT, RULE = "#ffffff", "#1d2733", "#525d6b", "#727c8a", "#d3d8df"
BLUE, PALE_BLUE, ORANGE, PALE_ORANGE = "#0067a5", "#d9ecf8", "#a84700", "#ffe2b8"
ALARM, PALE_ALARM = "#a3122e", "#fbdde2"
GREEN, PALE_GREEN, PURPLE = "#006b4f", "#d5f2e3", "#7a2fa8"
MARGIN = 14
MAX_TEXT, MAX_NOTE, MAX_SENTENCE = 100_000, 8000, 2000
#: The distance from one line of text to the next.
LINE = 17
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Attribute = str | float | None
Point = tuple[float, float]
#: What Jupyter shows in each format, and how.
Bundle = tuple[dict[str, str], dict[str, Any]]
#: Draws a symbol around a point, at a size.
Mark = Callable[["Picture", float, float, float], None]


class Box(NamedTuple):
    """A rectangle around its middle."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def middle(self) -> Point:
        return self.x, self.y

    def grown(self, margin: float) -> "Box":
        return Box(self.x, self.y, self.width + 2 * margin, self.height + 2 * margin)

    def toward(self, point: Point) -> Point:
        """Where the line from the middle to the point leaves the box."""
        dx, dy = point[0] - self.x, point[1] - self.y
        reach = max(2 * abs(dx) / self.width, 2 * abs(dy) / self.height, 1)
        return self.x + dx / reach, self.y + dy / reach


def clip(label: object, length: int = 24) -> str:
    text = one_line(label)
    return text if len(text) <= length else text[: length - 1] + "\u2026"


def encodable(text: str) -> str:
    """A lone surrogate, as in a file's name that is not UTF-8, cannot be sent to a page."""
    return text.encode(errors="backslashreplace").decode()


def safe(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


@lru_cache(2**14)
def _attribute(name: str, value: Attribute) -> str:
    if value is None:
        return ""
    written = safe(value) if isinstance(value, str) else f"{round(value, 2):.9g}"
    return f' {name.replace("_", "-")}="{written}"'


def _attributes(attributes: dict[str, Attribute]) -> str:
    return "".join(map(_attribute, attributes, attributes.values()))


@lru_cache(2**13)
def _text(
    x: float, y: float, text: str, size: float, fill: str, anchor: str | None, bold: bool
) -> str:
    where: dict[str, Attribute] = {"x": x, "y": y + 0.35 * size}
    style: dict[str, Attribute] = {
        "font_size": size,
        "fill": fill,
        "text_anchor": anchor,
        "font_weight": "bold" if bold else None,
    }
    return f"<text{_attributes(where | style)}>{safe(text)}</text>"


def remembered(draw: Callable[..., None]) -> Callable[..., str]:
    """Turns `draw(picture, ...)` into a function of its other arguments that gives the part drawn.

    The frames of a run have most of their parts in common, and this draws each only once.
    """

    @lru_cache(2**13)
    def part(*arguments: Any) -> str:
        picture = Picture(0, 0, "")
        draw(picture, *arguments)
        return "".join(picture.parts)

    return part


@remembered
def _legend_entry(picture: "Picture", mark: Mark, label: str, x: float, y: float) -> None:
    mark(picture, x + 9, y, 18)
    picture.text(x + 24, y, label, 12, MUTED, anchor="start")


class Picture:
    """Coordinates start inside the margin. `alt` is what a screen reader says."""

    def __init__(self, width: float, height: float, alt: str) -> None:
        self.width, self.height, self.alt = width, height, alt
        self.parts: list[str] = []
        #: Where each variable is drawn, for what is drawn over it.
        self.places: dict[int, Box] = {}

    def add(self, tag: str, /, **attributes: Attribute) -> None:
        self.parts.append(f"<{tag}{_attributes(attributes)}/>")

    def rect(
        self, x: float, y: float, width: float, height: float, fill: str, **more: Attribute
    ) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **more)

    def box(self, box: Box, fill: str, **more: Attribute) -> None:
        self.rect(box.left, box.top, box.width, box.height, fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: Attribute) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def stroke(self, path: str, color: str, width: float = 1, **more: Attribute) -> None:
        self.add("path", d=path, fill="none", stroke=color, stroke_width=width, **more)

    def line(self, a: Point, b: Point, color: str, width: float = 1, **more: Attribute) -> None:
        self.stroke(f"M{_pair(a)}L{_pair(b)}", color, width, **more)

    def arrow(
        self, a: Point, b: Point, color: str, width: float = 2, via: Point | None = None
    ) -> None:
        """Straight, or bent toward `via`."""
        via = via or ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)
        tip, heading = complex(*b), complex(*b) - complex(*via)
        head = heading / (abs(heading) or 1) * (6 + 2 * width)
        neck, left, right = (
            _pair((corner.real, corner.imag))
            for corner in (tip - head * 0.8, tip - head * (1 + 0.45j), tip - head * (1 - 0.45j))
        )
        self.stroke(f"M{_pair(a)}Q{_pair(via)} {neck}", color, width)
        self.add("path", d=f"M{_pair(b)}L{left}L{right}Z", fill=color)

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 13,
        fill: str = INK,
        *,
        anchor: str | None = None,
        bold: bool = False,
    ) -> None:
        """Centered on the point, unless `anchor` is "start" or "end"."""
        self.parts.append(_text(x, y, str(text), size, fill, anchor, bold))

    def lines(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        size: float = 13,
        fill: str = INK,
        **style: Any,
    ) -> None:
        """As `text`, with the middle line at `y`."""
        for place, line in enumerate(lines):
            self.text(x, y + (place - (len(lines) - 1) / 2) * LINE, line, size, fill, **style)

    @contextmanager
    def group(self, tip: str | None = None, **attributes: Attribute) -> Iterator[None]:
        title = f"<title>{safe(clip(tip, 240))}</title>" if tip else ""
        self.parts.append(f"<g{_attributes(attributes)}>{title}")
        yield
        self.parts.append("</g>")

    def insert(self, other: "Picture", x: float, y: float) -> None:
        """Draws another picture at a corner, and grows to hold it."""
        with self.group(transform=f"translate({x:g} {y:g})", role="img", aria_label=other.alt):
            self.parts += other.parts
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)

    def legend(self, entries: Sequence[tuple[Mark, str]]) -> None:
        x = math.inf
        self.height += 7 if entries else 0
        for mark, label in entries:
            needed = 24 + width_of(label, 12)
            self.width = max(self.width, needed)
            if x + needed > self.width:
                x, self.height = 0, self.height + 22
            self.parts.append(_legend_entry(mark, label, x, self.height - 9))
            x += needed + 10

    def note(self, text: str, fill: str = MUTED, bold: bool = False) -> None:
        """Adds wrapped lines below what is there."""
        self.width, self.height = max(self.width, 240), self.height + 6
        for line in wrapped(clip(text, MAX_NOTE), self.width, 13, bold):
            self.height += 18
            self.text(0, self.height - 7, line, 13, fill, anchor="start", bold=bold)

    def svg(self, scale: float = 1, edge: str = RULE) -> str:
        return "".join(self.pieces(scale, edge))

    def pieces(self, scale: float, edge: str) -> list[str]:
        scale = _checked(scale)
        width, height = round(self.width + 2 * MARGIN), round(self.height + 2 * MARGIN)
        opening = (
            '<svg xmlns="http://www.w3.org/2000/svg" '
            f'width="{round(width * scale)}" height="{round(height * scale)}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" '
        )
        paper = (
            'font-family="system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif" '
            'text-anchor="middle">'
            f'<rect x="{0.5 - MARGIN}" y="{0.5 - MARGIN}" '
            f'width="{width - 1}" height="{height - 1}" '
            f'rx="8" fill="{PAPER}" stroke="{edge}"/>'
        )
        return [opening, f'role="img" aria-label="{safe(self.alt)}" ', paper, *self.parts, "</svg>"]


def _pair(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def _checked(scale: object) -> float:
    if isinstance(scale, bool) or not isinstance(scale, numbers.Real):
        raise TypeError(f"the scale must be a number, not {brief(scale)}")
    if scale < 0.1 or not scale <= 10:
        raise ModelError(f"the scale must be from 0.1 to 10, not {brief(scale)}")
    return float(scale)


_shown_scale = 1.0


def set_scale(scale: float) -> None:
    """Makes the pictures and widgets that Jupyter shows from now on `scale` times as large.

    It must be from 0.1 to 10.

    >>> set_scale(1.5)
    >>> set_scale(1)
    """
    global _shown_scale
    _shown_scale = _checked(scale)


def shown_scale() -> float:
    return _shown_scale


def bundle(picture: Picture, text: str) -> Bundle:
    """What Jupyter shows: the picture, or the text in a notebook that is not trusted.

    There is no HTML, which a sanitized export would print as source. The PDF is for the export
    through LaTeX, which would otherwise need Inkscape. An unconfined picture scrolls when it is
    too wide, where another would shrink.
    """
    drawing = picture.svg(_shown_scale)
    if len(text) > MAX_TEXT:
        text = f"{text[:MAX_TEXT]}\n... (print it to see the rest)"
    data = {"image/svg+xml": drawing, "text/plain": encodable(text)}
    if page := pdf.encoded(drawing):
        data["application/pdf"] = page
    return data, {"image/svg+xml": {"unconfined": True}}
