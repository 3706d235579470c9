"""What a problem's variables and values are called in pictures and menus."""

from collections.abc import Sequence
from typing import Any

from csplab._model.definition import Definition
from csplab._render.canvas import colors
from csplab._render.canvas.lettering import MAX_LABEL, cut, distinct, one_line

#: So many labels of one list are compared with each other. A later long one gets its number.
_COMPARED = 2000


def listed(words: Sequence[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


class Names:
    def __init__(self, problem: Definition) -> None:
        self._variables = problem.variables
        self._texts: dict[int, list[str]] = {}
        self._fills: dict[int, list[str]] = {}

    @staticmethod
    def of(problem: Definition) -> "Names":
        return problem.derived(Names)

    def variable(self, var: int) -> str:
        return self._text(self._variables.names, var)

    def value(self, var: int, value: int) -> str:
        return self._text(self._variables.domain(var).items, value)

    def fills(self, var: int) -> list[str]:
        """A color for each value, if they are a few colors."""
        domain = self._variables.domain(var)
        if id(domain) not in self._fills:
            found = list(map(colors.css, domain.items)) if domain.size <= 200 else []
            self._fills[id(domain)] = list(filter(None, found)) if all(found) else []
        return self._fills[id(domain)]

    def _text(self, labels: Sequence[Any], place: int) -> str:
        if (is_range := isinstance(labels, range)) or place >= _COMPARED:
            text = str(labels[place]) if is_range else one_line(labels[place])
            return text if len(text) <= MAX_LABEL else f"{cut(text)} #{place + 1}"
        if id(labels) not in self._texts:
            self._texts[id(labels)] = distinct(labels[:_COMPARED])
        return self._texts[id(labels)][place]
