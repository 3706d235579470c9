"""What a FlatZinc file says, with its names looked up."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from csplab._base.errors import CspError, FormatError, LimitError
from csplab._model.advice import FirstTry, Pick
from csplab._model.expressions.operators import constant

#: A range, or a rising list with gaps.
Set = Sequence[int]
#: The least and the greatest value. Each is an int, or infinite.
Span = tuple[Any, Any]
ANY: Span = -math.inf, math.inf


class Term:
    """A variable or, with no name, a constant."""

    __slots__ = (
        *("at", "high", "is_bool", "is_introduced", "low", "name", "values"),
        *("node", "size"),
    )

    def __init__(self, name: Any, values: Set | None, is_bool: bool, at: int = 0) -> None:
        self.name, self.is_bool, self.at = name, is_bool, at
        span: Span = (values[0], values[-1]) if values else ANY
        self.low, self.high = span
        #: Only if there are gaps between them.
        self.values = values if isinstance(values, list) else None
        self.is_introduced = False
        #: The expression that stands for it, and about how many steps that has.
        self.node: Any = None
        self.size = 1

    @classmethod
    def fixed(cls, value: int) -> Term:
        term = cls(None, range(value, value + 1), type(value) is bool)
        term.node = constant(value)
        return term


class Call(NamedTuple):
    """A constraint."""

    predicate: str
    arguments: list[Any]
    #: Those among the arguments, arrays included.
    terms: list[Term]
    at: int
    defines: Term | None = None
    name: str | None = None


class Output(NamedTuple):
    name: str
    #: `None` unless it is an array.
    axes: list[Set] | None
    terms: list[Term]


class Search(NamedTuple):
    terms: list[Term]
    pick: Pick
    first_try: FirstTry


@dataclass
class Items:
    path: str
    #: An item's `at` is where it starts in this.
    text: str
    variables: list[Term] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    sense: str = ""
    objective: Term | None = None

    def error(self, at: int, cause: Exception) -> CspError:
        rest = self.text[at:].lstrip()
        line = self.text.count("\n", 0, len(self.text) - len(rest) if rest else at) + 1
        kind = LimitError if isinstance(cause, LimitError) else FormatError
        return kind(f"{self.path}, line {line}: {cause}")
