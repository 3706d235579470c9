"""Hands variables to the core, with a number for every value."""

from collections.abc import Hashable
from typing import Any

from csplab import _core, _limits
from csplab._variables import Labels, Variables, whole_number


class Compiler:
    """Equal values get equal numbers: an int its own, anything else one that no int here has."""

    def __init__(self, variables: Variables) -> None:
        variables.check_pairs()
        self.variables = variables
        self.builder = _core.Builder()
        #: The predicates that the core calls, by number.
        self.calls: list[Any] = []
        self._invented: dict[Hashable, int] = {}
        domains = variables.domains()
        own = {domain: _own_numbers(domain) for domain in dict.fromkeys(domains)}
        tops = (max((n for n in numbers if n is not None), default=-1) for numbers in own.values())
        self._first_free = max(tops, default=-1) + 1
        ids = {
            domain: self.builder.domain(
                [self.invented(item) if n is None else n for item, n in zip(domain.items, numbers)]
            )
            for domain, numbers in own.items()
        }
        self.builder.variables(list(map(ids.__getitem__, domains)))

    def invented(self, label: Hashable) -> int:
        return self._invented.setdefault(label, self._first_free + len(self._invented))


def _own_numbers(domain: Labels) -> list[int | None]:
    wholes = (item if type(item) is int else whole_number(item) for item in domain.items)
    return [n if n is not None and abs(n) < _limits.NUMBER else None for n in wholes]
