"""Reads the lists that functions take, and writes a call that became other expressions."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, whole
from csplab._base.errors import ModelError
from csplab._model import inputs
from csplab._model.expressions import extents
from csplab._model.expressions.nodes import Form
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    Variable,
    condition,
    expression,
)
from csplab._model.expressions.spelling import MAX_ITEMS, call_form, listed

_NODES = frozenset([Compound, Variable])


def items_of(things: Any, what: str = "items", in_order: bool = True) -> list[Expression]:
    is_list = type(things) in (list, tuple) and len(things) <= limits.VALUES
    if is_list and _NODES.issuperset(map(type, things)):
        return list(things)
    if isinstance(things, Expression):
        raise TypeError(f"{what} must be a list, not {brief(things)}; put it in a list")
    read = inputs.sequence if in_order or isinstance(things, Mapping) else inputs.members
    found = read(inputs.cells(things), what, limits.VALUES)
    if found and isinstance(found[0], str) and all(isinstance(thing, str) for thing in found):
        raise TypeError(
            f"the {what} {brief(found)} are all words; for variables, pass problem.vars(names)"
        )
    return list(map(expression, found))


def names_of(items: list[Expression]) -> list[Any] | None:
    names = [item.name for item in items if isinstance(item, Variable)]
    return names if len(names) == len(items) else None


def total_magnitude(items: Iterable[Expression]) -> int:
    return sum(item._magnitude or 0 for item in items)


def beside(leaders: Any, items: list[Expression], things: Any, what: str, whose: str) -> list[Any]:
    """One of the `things` for each of the `items`, which were read from `leaders`.

    They go by label if they have labels, and one int serves for all.
    """
    if isinstance(things, numbers.Integral):
        return [things] * len(items)
    if isinstance(things, Mapping) or inputs.labels_of(things):
        things = inputs.one_each(things, inputs.labels_of(leaders) or names_of(items), what)
    elif isinstance(leaders, inputs.Labelled) and leaders._axes[1:] and _is_grid(things):
        things = leaders._beside(things, must_fit=True)
    if len(found := items_of(things, what)) != len(items):
        raise ModelError(f"there are {len(found)} {what} for {len(items)} {whose}")
    return found


def _is_grid(things: Any) -> bool:
    is_nested = isinstance(things, list) and any(isinstance(row, list) for row in things)
    return is_nested or getattr(things, "ndim", 1) > 1


def amounts(things: Iterable[Any], what: str) -> list[Expression]:
    """Expressions that are never negative."""
    found = list(map(expression, things))
    for item in {id(item): item for item in found}.values():
        if item._fault or item._magnitude is None or (least := extents.bounds(item)[0]) >= 0:
            continue
        if item._kind == "constant":
            raise ModelError(f"{what} cannot be negative, but one is {item}")
        raise ModelError(
            f"{what} cannot be negative, but `{item}` may be as low as {least}; use a variable "
            f"whose values start at 0, or write maximum([{item}, 0])"
        )
    return found


def constant_amounts(things: Iterable[Any], what: str) -> list[int]:
    found = amounts(things, what)
    if varying := [item for item in found if item._kind != "constant"]:
        raise TypeError(f"{what} must be constants, not `{varying[0]}`")
    return [whole(item._value, f"each of the {what}") for item in found]


def as_written(name: str, *lists: Sequence[Expression], **named: Any) -> Form:
    words = [listed(list(map(repr, items[:MAX_ITEMS])), len(items)) for items in lists]
    words += (f"{key}={brief(value)}" for key, value in named.items())
    are_constant = all(item._kind == "constant" for item in lists[0])
    return call_form(name, words, [item._value for item in lists[0]] if are_constant else ())


def all_parts(parts: Sequence[Expression], form: Form) -> Expression:
    """A global constraint that is the conjunction of some conditions."""
    return condition("and", parts, (), form)


def check_pairs(count: int, steps: int, what: str) -> None:
    """For what takes so many steps for each two items."""
    limits.check(count, int((2 * limits.PLACES / steps) ** 0.5), what)
