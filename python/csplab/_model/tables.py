"""How an array prints, and displays in Jupyter."""

from html import escape
from itertools import islice, product
from typing import Any

_MOST_ROWS, _MOST_COLUMNS, _MOST_LETTERS = 60, 40, 40


def _text(thing: Any) -> str:
    text = " ".join(str(thing).split())
    return text if len(text) <= _MOST_LETTERS else text[: _MOST_LETTERS - 3] + "..."


class Table:
    _cells: list[Any]

    @property
    def labels(self) -> list[list[Any]]:
        raise NotImplementedError

    def _grid(self) -> list[list[str]]:
        """The last axis goes across, and the others down. The first row and column are labels."""
        *leading, last = self.labels
        cut = ["..."] if len(last) > _MOST_COLUMNS else []
        grid = [["", *map(_text, last[:_MOST_COLUMNS]), *cut]]
        for row, key in enumerate(islice(product(*leading), _MOST_ROWS + 1)):
            cells = self._cells[row * len(last) : row * len(last) + min(len(last), _MOST_COLUMNS)]
            texts = [", ".join(map(_text, key)), *map(_text, cells), *cut]
            grid.append(texts if row < _MOST_ROWS else ["..."] * len(texts))
        return grid if leading else [row[1:] for row in grid]

    def __repr__(self) -> str:
        grid = self._grid()
        widths = [max(map(len, column)) for column in zip(*grid)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in grid)

    def _repr_html_(self) -> str:
        heads = 1 if self.labels[1:] else 0
        rows = [
            "".join(
                f"<th>{text}</th>" if not row or column < heads else f"<td>{text}</td>"
                for column, text in enumerate(map(escape, texts))
            )
            for row, texts in enumerate(self._grid())
        ]
        # The classes keep MathJax from reading a user's dollar signs.
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'
