"""A comparison of strategies, as a table with bars."""

from collections.abc import Mapping, Sequence
from typing import Any

from csplab._show import svg
from csplab._show.svg import Picture

FIGURES = ("assignments", "backtracks", "prunings", "solutions")
_TIMED_OUT = "ran out of time"
_ROW, _NAMES, _NUMBER, _BAR = 28, 175, 88, 110

Rows = Sequence[Mapping[str, Any]]


def text(rows: Rows) -> str:
    lines = [f"{'strategy':<24}" + "".join(f"{figure:>13}" for figure in FIGURES)]
    for row in rows:
        figures = "".join(f"{row[figure]:>13,}" for figure in FIGURES)
        lines.append(f"{row['strategy']:<24}{figures}" + f"  {_TIMED_OUT}" * row["timed_out"])
    return "\n".join(lines)


def picture(rows: Rows) -> Picture:
    said = (
        f"{row['strategy']} {_TIMED_OUT if row['timed_out'] else row['assignments']}"
        for row in rows
    )
    width = _NAMES + 4 * _NUMBER + 3 * _BAR + 110 * any(row["timed_out"] for row in rows)
    picture = Picture(width, _ROW * (len(rows) + 1), f"Assignments by strategy: {', '.join(said)}.")
    picture.text(0, _ROW / 2, "strategy", anchor="start", bold=True)
    for place, row in enumerate(rows, 1):
        picture.line((0, place * _ROW), (width, place * _ROW), svg.INK if place == 1 else "#e8ebef")
        picture.text(0, (place + 0.5) * _ROW, row["strategy"], anchor="start")
        if row["timed_out"]:
            picture.text(
                width, (place + 0.5) * _ROW, _TIMED_OUT, 12, svg.ORANGE, anchor="end", bold=True
            )
    for column, figure in enumerate(FIGURES):
        x = _NAMES + _NUMBER + column * (_NUMBER + _BAR)
        most = max((row[figure] for row in rows), default=0) or 1
        picture.text(x, _ROW / 2, figure, anchor="end", bold=True)
        for place, row in enumerate(rows, 1):
            y = (place + 0.5) * _ROW
            picture.text(x, y, f"{row[figure]:,}{'+' * row['timed_out']}", anchor="end")
            if figure != "solutions" and row[figure]:
                color = svg.FAINT if row["timed_out"] else svg.BLUE
                picture.rect(
                    x + 8, y - 7, max(1, (_BAR - 12) * row[figure] / most), 14, color, rx=2
                )
    return picture
