"""Colors for users' groups and values, and the key that explains them."""

from collections.abc import Mapping, Sequence
from functools import partial

from csplab._render.canvas import colors, marks, svg
from csplab._render.canvas.svg import Box, Picture

#: For what is in no group, or means that nothing happens.
PLAIN = "#eef1f5"
MAX_KEYED = 60
#: They follow the palette's first eight, since its later ones are too like those for ten jobs.
_MORE = ["#8a5a2b", "#2b3f8f", "#ffc9de", "#7d8a00", "#a3246f", "#19d3c5"]


def fills(texts: Sequence[str], may_be_colors: bool = True) -> dict[str, str]:
    """A different one for each. A job called "B" is not blue, as a map's color would be."""
    own = [colors.css(text) if may_be_colors else None for text in texts]
    spare = colors.palette(range(len(texts) * 2 + 8))
    free = (fill for fill in [*spare[:8], *_MORE, *spare[8:]] if fill not in own)
    return {text: fill or next(free) for text, fill in zip(texts, own)}


def add_key(picture: Picture, key: Mapping[str, str]) -> None:
    """`key` has the fill of each text."""
    picture.legend([(partial(marks.tile, fill=key[text]), text) for text in list(key)[:MAX_KEYED]])
    if len(key) > MAX_KEYED:
        picture.note(f"... and {len(key) - MAX_KEYED:,} more colors")


def tile(picture: Picture, box: Box, fill: str, lines: Sequence[str], edge: str | None) -> None:
    picture.box(box, fill, rx=3, stroke=edge)
    picture.lines(box.x, box.y, lines, 12, colors.ink_on(fill) or svg.INK)
