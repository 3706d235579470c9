"""Soft constraints: conditions that may be broken, at a price."""

import math
import numbers
from collections.abc import Sequence
from typing import Any, NamedTuple

from csplab._base.arguments import brief, plain
from csplab._base.errors import ModelError
from csplab._core import Assignment
from csplab._model.expressions.nodes import Type
from csplab._model.expressions.operators import Expression, arithmetic, constant, weighted


class Soft(NamedTuple):
    condition: Expression
    weight: Any
    name: str | None


class Preference(NamedTuple):
    """One of an `Optimum`'s `broken` soft constraints: its `name`, `weight` and `condition`.

    The condition is text. It is also the name, unless one was given.

    >>> p = Problem()
    >>> p.prefer(p.var("day", range(5)) > 4, 3, "a lie-in")
    >>> print(p.minimize(p.penalty).broken[0])
    a lie-in: day > 4 (weight 3)
    """

    name: str
    weight: Any
    condition: str

    def __str__(self) -> str:
        said = self.name if self.name == self.condition else f"{self.name}: {self.condition}"
        return f"{said} (weight {self.weight})"


def checked_weight(weight: Any) -> Any:
    if not isinstance(weight := plain(weight), numbers.Real) or isinstance(weight, bool):
        hint = "; a name goes as name=..." if isinstance(weight, str) else ""
        if isinstance(weight, Expression):
            hint = (
                "; put several conditions in a list, and add a price that varies to the objective"
            )
        raise TypeError(f"weight must be a number, not {brief(weight)}{hint}")
    if not 0 <= weight < math.inf:  # type: ignore[operator]
        raise ModelError(f"weight must be finite and at least 0, not {weight}; for a must, use add")
    return weight


def described(soft: Soft) -> Preference:
    text = repr(soft.condition)
    return Preference(soft.name or text, soft.weight, text)


def penalty(softs: Sequence[Soft]) -> Expression:
    if not softs:
        return constant(0)
    total = weighted([(~soft.condition, soft.weight) for soft in softs])
    return arithmetic("sum", [total], 1, ([1], [0])) if total._type is Type.CONDITION else total


def broken(softs: Sequence[Soft], solution: Assignment) -> list[Preference]:
    return [described(soft) for soft in softs if not soft.condition._value_in(solution)]
