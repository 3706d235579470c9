"""A table with labelled rows and columns, as text and as a picture, from plain data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from csplab._render.canvas import sheets, svg
from csplab._render.canvas.lettering import distinct, widest, wrapped
from csplab._render.canvas.svg import Box, Picture
from csplab._render.pictures import keys

MAX_COLUMNS, MAX_CELLS, MAX_ENTRIES = 400, 3000, 40
#: More colors than this cannot be told apart.
MAX_COLORS = 14
_LINE_LENGTH, _TILE, _WEEK = 100, 24, 7
_IDLE = ("", "-", ".", "off", "free", "rest", "none")


class Table(NamedTuple):
    """A label that is "" takes no room."""

    rows: Sequence[str]
    columns: Sequence[str]
    #: The texts in a row and a column. It is asked only for those that are shown.
    entries: Callable[[int, int], Sequence[str]]


def text_of(label: object) -> str:
    return ", ".join(map(text_of, label)) if type(label) is tuple else str(label)


def texts_of(labels: Sequence[object]) -> list[str]:
    """No two the same."""
    texts = list(map(text_of, labels))
    return distinct(texts if len(set(texts)) == len(texts) else labels)


def key_of(values: Sequence[str]) -> dict[str, str]:
    """Each value's fill, unless they are too many. Time off is pale, so that the work shows."""
    if len(values) > MAX_COLORS:
        return {}
    idle = ("0", "False") if set(values) <= {"0", "1", "False", "True"} else ()
    fills = keys.fills([it for it in values if it not in idle and it.lower() not in _IDLE])
    return {value: fills.get(value, keys.PLAIN) for value in values}


def _shown(table: Table) -> tuple[list[list[list[str]]], list[str]]:
    """The cells that there is room for, and a line that says if that is not all."""
    columns = min(len(table.columns), MAX_COLUMNS)
    rows = min(len(table.rows), MAX_CELLS // max(columns, 6))
    cells = [[_cut(table.entries(r, c)) for c in range(columns)] for r in range(rows)]
    notes = [
        f"Only {shown:,} of {len(labels):,} {what} are shown."
        for shown, labels, what in ((rows, table.rows, "rows"), (columns, table.columns, "columns"))
        if shown < len(labels)
    ]
    return (cells, notes) if rows and columns else ([], ["(empty)"])


def _cut(entries: Sequence[str]) -> list[str]:
    more = len(entries) - MAX_ENTRIES
    return [*entries[:MAX_ENTRIES], *[f"... and {more:,} more"] * (more > 0)]


def _bands(count: int, most: float) -> Iterator[range]:
    """Columns that do not fit side by side go on below, in whole weeks if they could be days."""
    most = max(1, int(most))
    if count > most >= _WEEK and count % _WEEK == 0:
        most -= most % _WEEK
    return (range(count)[first : first + most] for first in range(0, count, most))


def text(table: Table) -> str:
    cells, notes = _shown(table)
    lines = [[name, *(", ".join(it) or "-" for it in row)] for name, row in zip(table.rows, cells)]
    if cells and any(table.columns):
        lines.insert(0, ["", *table.columns[: len(cells[0])]])
    indent, *widths = [max(map(len, column)) for column in zip(*lines)] or [0]
    fits = indent + sum(widths) + 2 * len(widths) <= _LINE_LENGTH
    most = len(widths) if fits else (_LINE_LENGTH - indent) / (max(widths, default=0) + 2)
    blocks = []
    for band in _bands(len(widths), most):
        padded = (
            [name.ljust(indent)] * bool(indent) + [row[at].ljust(widths[at]) for at in band]
            for name, *row in lines
        )
        blocks.append("\n".join("  ".join(words).rstrip() for words in padded))
    return "\n\n".join(blocks + notes)


def picture(table: Table, key: Mapping[str, str], by_row: bool = False) -> Picture:
    """Entries have the fills in the `key`, or else `by_row` or none."""
    cells, notes = _shown(table)
    drawn = Picture(0, 0, f"A table. {svg.clip(text(table), 600)}")
    names = [wrapped(name, 150, bold=True) for name in table.rows[: len(cells)]]
    left = max((widest(name, bold=True) for name in names), default=0) + 8 if any(table.rows) else 0
    count = len(cells[0]) if cells else 0
    heads = [wrapped(name, 120, bold=True) for name in table.columns[:count]]
    lines = {it: wrapped(it, 150, 12) for row in cells for cell in row for it in cell}
    width = max([_TILE + 4, *(widest(each, 12) + 10 for each in lines.values())])
    height = max([_TILE, *(len(each) * svg.LINE + 7 for each in lines.values())])
    # With few columns, the entries of one cell lie side by side.
    fullest = max((len(cell) for row in cells for cell in row), default=1)
    across = max(1, min(fullest, int((sheets.WIDTH - left) / max(count, 1) // (width + 8))))
    gap = 10 if across > 1 else 0
    # Headings must be farther from each other than their own words are.
    apart = 16 if any(" " in name for name in table.columns[:count]) else 4
    width = max([width, *((widest(head, bold=True) + apart) / across for head in heads)])
    pitch = across * width + gap
    row_fills = keys.fills(table.rows[: len(cells)], may_be_colors=False) if by_row else {}
    for band in _bands(count, (sheets.WIDTH - left) / pitch):
        drawn.width = max(drawn.width, left + len(band) * pitch)
        drawn.height += 14 if band.start else 0
        if any(table.columns):
            tall = max(len(heads[column]) for column in band) * svg.LINE + 6
            for at, column in enumerate(band):
                x = left + (at + 0.5) * pitch
                drawn.lines(x, drawn.height + tall / 2 - 2, heads[column], bold=True)
            drawn.height += tall
        for label, name, row in zip(table.rows, names, cells):
            top, deep = drawn.height, max(-(-len(row[column]) // across) for column in band)
            tall = max(max(deep, 1) * height, len(name) * svg.LINE + 4) + gap
            if left:
                drawn.lines(0, top + tall / 2, name, anchor="start", bold=True)
            for at, column in enumerate(band):
                drawn.rect(left + at * pitch, top, pitch, tall, "none", stroke=svg.RULE)
                for place, entry in enumerate(row[column]):
                    x = left + at * pitch + gap / 2 + (place % across + 0.5) * width
                    y = top + gap / 2 + (place // across + 0.5) * height
                    fill = key.get(entry) or row_fills.get(label, keys.PLAIN)
                    keys.tile(drawn, Box(x, y, width - 3, height - 3), fill, lines[entry], None)
            drawn.height += tall
    keys.add_key(drawn, key)
    for note in notes:
        drawn.note(note)
    return drawn
