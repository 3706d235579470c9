"""A small SVG canvas. Every text and attribute is escaped here, so users' text stays text.

A picture brings its own paper and uses no script, id or style sheet, so it reads the same in any
theme and beside any other. Colors are adapted from Okabe and Ito, and never carry a meaning alone.
"""

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

PAPER, INK, MUTED, FAINT, RULE = "#ffffff", "#1d2733", "#5b6675", "#97a0ad", "#d3d8df"
BLUE, PALE_BLUE, ORANGE, PALE_ORANGE = "#0067a5", "#d9ecf8", "#b85000", "#ffe2b8"
ALARM, PALE_ALARM = "#a3122e", "#fbdde2"
MARGIN = 14
#: About how wide a character is, in font sizes.
CHARACTER = 0.58
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Attribute = str | float | None
#: Draws a symbol around a point, at a size.
Mark = Callable[["Picture", float, float, float], None]


def clip(label: object, length: int = 24) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= length else text[: length - 1] + "\u2026"


def safe(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _attributes(attributes: dict[str, Attribute]) -> str:
    def written(value: str | float) -> str:
        return safe(value) if isinstance(value, str) else f"{round(value, 3):g}"

    items = ((name.replace("_", "-"), value) for name, value in attributes.items())
    return "".join(f' {name}="{written(value)}"' for name, value in items if value is not None)


class Picture:
    """Coordinates start inside the margin. `alt` is what a screen reader says."""

    def __init__(self, width: float, height: float, alt: str) -> None:
        self.width, self.height, self.alt = width, height, alt
        self.parts: list[str] = []

    def add(self, tag: str, /, **attributes: Attribute) -> None:
        self.parts.append(f"<{tag}{_attributes(attributes)}/>")

    def rect(
        self, x: float, y: float, width: float, height: float, fill: str, **more: Attribute
    ) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: Attribute) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def stroke(self, path: str, color: str, width: float = 1, **more: Attribute) -> None:
        self.add("path", d=path, fill="none", stroke=color, stroke_width=width, **more)

    def line(
        self, a: tuple[float, float], b: tuple[float, float], color: str, width: float = 1
    ) -> None:
        self.stroke(f"M{a[0]:.1f} {a[1]:.1f}L{b[0]:.1f} {b[1]:.1f}", color, width)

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
        style: dict[str, Attribute] = {
            "font_size": size,
            "fill": fill,
            "text_anchor": anchor,
            "font_weight": "bold" if bold else None,
        }
        where: dict[str, Attribute] = {"x": x, "y": y + 0.35 * size}
        self.parts.append(f"<text{_attributes(where | style)}>{safe(str(text))}</text>")

    @contextmanager
    def group(self, tip: str | None = None, **attributes: Attribute) -> Iterator[None]:
        title = f"<title>{safe(clip(tip, 160))}</title>" if tip else ""
        self.parts.append(f"<g{_attributes(attributes)}>{title}")
        yield
        self.parts.append("</g>")

    def insert(self, other: "Picture", x: float, y: float, scale: float = 1) -> None:
        place = f"translate({x:g} {y:g}) scale({scale:.3f})"
        with self.group(transform=place, role="img", aria_label=other.alt):
            self.parts += other.parts

    def legend(self, entries: list[tuple[Mark, str]]) -> None:
        x = self.width
        for mark, label in entries:
            needed = 22 + len(label) * 12 * CHARACTER
            self.width = max(self.width, needed)
            if x + needed > self.width:
                x, self.height = 0, self.height + (28 if entries[0][1] == label else 21)
            mark(self, x + 9, self.height - 9, 18)
            self.text(x + 22, self.height - 9, label, 12, MUTED, anchor="start")
            x += needed + 12

    def note(self, text: str, fill: str = MUTED) -> None:
        """Adds wrapped lines below what is there."""
        self.width, self.height = max(self.width, 240), self.height + 6
        for line in textwrap.wrap(text, int(self.width / (13 * CHARACTER))):
            self.height += 18
            self.text(0, self.height - 7, line, 13, fill, anchor="start")

    def svg(self) -> str:
        width, height = round(self.width + 2 * MARGIN), round(self.height + 2 * MARGIN)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" '
            f'role="img" aria-label="{safe(self.alt)}" '
            'font-family="system-ui, -apple-system, Segoe UI, Helvetica, Arial, sans-serif" '
            'text-anchor="middle" style="max-width:100%;height:auto">'
            f'<rect x="{0.5 - MARGIN}" y="{0.5 - MARGIN}" '
            f'width="{width - 1}" height="{height - 1}" '
            f'rx="8" fill="{PAPER}" stroke="{RULE}"/>{"".join(self.parts)}</svg>'
        )


def bundle(picture: Picture, text: str, note: str = "") -> dict[str, str]:
    """What Jupyter shows. The SVG goes inline, since an image would have no hover text.

    An untrusted notebook drops the `svg` and `template` tags but keeps what is in them. The
    picture's words then have no size, and the text board comes out instead.
    """
    note = clip(note, 8000)
    html = (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f'<div style="font-size:0px;line-height:0px">{picture.svg()}</div>'
        f"<template><pre>{safe(text[:20_000])}</pre></template>"
        + (note and f'<pre style="white-space:pre-wrap;margin-top:6px">{safe(note)}</pre>')
        + "</div>"
    )
    return {"text/html": html, "text/plain": f"{text}\n{note}".rstrip()}
