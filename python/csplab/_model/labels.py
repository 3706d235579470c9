"""Users' values, and the numbers that stand for them in the core."""

import numbers
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, plain

_SIMPLE = frozenset([int, str, bool, bytes, type(None)])
NUMBER, WORD = "a number", "a word"


class Cell(tuple[Any, ...]):
    """The name of an array's variable. It equals `(name, i, j)`, and prints `name[i, j]`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{self[0]}[{', '.join(map(str, self[1:]))}]"


Cell.__module__ = "csplab._pickles"


def kind_of(label: Any) -> str:
    """Its type, as a message names it. Types whose values can be equal are one kind."""
    if isinstance(label, str):
        return WORD
    if isinstance(label, int | numbers.Number):
        return NUMBER
    name = "tuple" if isinstance(label, tuple) else type(label).__name__
    return "None" if label is None else f"a {name}"


def whole_number(label: Any) -> int | None:
    """The int that a dict would take the label for, as it takes 2.0 for 2."""
    if type(label) in (int, str):
        return label if type(label) is int else None
    label = plain(label)
    label = label.real if isinstance(label, complex) and not label.imag else label
    try:
        return int(label) if isinstance(label, numbers.Number) and int(label) == label else None  # type: ignore[call-overload]
    except (TypeError, ValueError, OverflowError):
        return None


def identity(values: list[Any]) -> Hashable:
    """Equal only for values that also print alike, as `[1]` and `[True]` do not."""
    kinds = tuple(map(type, values))
    return (*values, *(kinds if _SIMPLE.issuperset(kinds) else map(_form, values)))


def _form(value: Any) -> object:
    if type(value) is tuple:
        return tuple(map(_form, value))
    if type(value) is float:
        return repr(value)
    return type(value) if type(value) in _SIMPLE else id(value)


class Numbering:
    """Equal values get equal numbers: an int its own, anything else one that no sum can reach.

    It only grows, so copies of a problem can share it.
    """

    def __init__(self) -> None:
        self._invented: dict[Hashable, int] = {}
        self._labels: dict[int, Any] = {}

    def number(self, label: Any) -> int:
        own = None if type(label) is str else whole_number(label)
        if own is not None and abs(own) < limits.NUMBER:
            return own
        if (known := self._invented.get(label)) is not None:
            return known
        number = limits.NUMBER + len(self._labels)
        while self._labels.setdefault(number, label) is not label:  # Another thread took it.
            number += 1
        return self._invented.setdefault(label, number)

    def label(self, number: int) -> Any:
        return self._labels.get(number, number)

    def numbers(self, labels: "Labels") -> Sequence[int]:
        if labels.largest_int is not None and labels.largest_int < limits.NUMBER:
            return labels.items
        return list(map(self.number, labels.items))


class Labels:
    """Distinct hashable things in order. A range stays a range, at no cost."""

    def __init__(self, items: range | list[Any]) -> None:
        self.items = items
        self._positions: dict[Hashable, int] = {}
        if isinstance(items, range):
            self.size = max(0, -((items.start - items.stop) // items.step))
            ends: Sequence[Any] = [items[0], items[-1]] if self.size else []
        else:
            for start in range(0, len(items), 2**16):  # In batches, to let Ctrl-C in.
                self._positions.update(dict.fromkeys(items[start : start + 2**16], 0))
            ends = self.items = list(self._positions)
            self.size = len(self.items)
            for position, item in enumerate(self.items):
                self._positions[item] = position
        #: The largest magnitude, or `None` unless every item is an int.
        self.largest_int: int | None = None
        if all(map(isinstance, ends, repeat(int))):
            self.largest_int = max(map(abs, ends), default=0)

    def find(self, label: Any) -> int | None:
        if not isinstance(self.items, range):
            position = self._positions.get(label)
            return self._positions.get(plain(label)) if position is None else position
        if type(label) is not int:
            hash(label)
            label = whole_number(label)
        return self.items.index(label) if label is not None and label in self.items else None

    @cached_property
    def magnitude(self) -> int | None:
        return None if self.largest_int is None else min(self.largest_int, limits.NUMBER)

    @cached_property
    def kinds(self) -> frozenset[str]:
        samples = self.items if self.largest_int is None else self.items[:1]
        return frozenset(map(kind_of, {type(item): item for item in samples}.values()))

    @cached_property
    def is_yes_or_no(self) -> bool:
        return self.largest_int in (0, 1) and self.find(-1) is None

    def same_as(self, other: "Labels") -> bool:
        return self is other or self.items == other.items

    def __str__(self) -> str:
        if isinstance(self.items, range) and self.items.step == 1 and self.size > 2:
            return f"{brief(self.items[0])} to {brief(self.items[-1])}"
        return (
            ", ".join(map(brief, self.items[:12])) + (", ..." if self.size > 12 else "") or "none"
        )
