"""What many items come to: all or any, the least or the greatest, and counts."""

from collections.abc import Iterable
from typing import Any

from csplab._base.errors import ModelError
from csplab._model.expressions import faults
from csplab._model.expressions.nodes import Type
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    arithmetic,
    bit,
    condition,
    expression,
)
from csplab._model.functions.items import items_of


def all_of(conditions: Iterable[Any]) -> Expression:
    """The condition that all of the `conditions` hold.

    >>> all_of(x > 0 for x in Problem().vars("ab", range(3)))
    all_of([a > 0, b > 0])
    """
    items = list(map(bit, items_of(conditions, "conditions", in_order=False)))
    return condition("and", items, (), ("all_of", len(items)))


def any_of(conditions: Iterable[Any]) -> Expression:
    """The condition that at least one of the `conditions` holds.

    >>> any_of(x > 0 for x in Problem().vars("ab", range(3)))
    any_of([a > 0, b > 0])
    """
    items = list(map(bit, items_of(conditions, "conditions", in_order=False)))
    return condition("or", items, (), ("any_of", len(items)))


def _extremum(name: str, sign: int, things: Iterable[Any]) -> Expression:
    if not (items := items_of(things, in_order=False)):
        raise ModelError(f"{name} needs at least one item")
    magnitude = max(item._magnitude or 0 for item in items)
    return arithmetic("extremum", items, magnitude, [[sign]], (name, len(items)))


def minimum(items: Iterable[Any]) -> Expression:
    """The least of the `items`, which are expressions or constants.

    >>> board = Queens(8)
    >>> board.maximize(minimum(board.vars([0, 1]))).value
    5
    """
    return _extremum("minimum", -1, items)


def maximum(items: Iterable[Any]) -> Expression:
    """The greatest of the `items`, which are expressions or constants.

    >>> board = Queens(8)
    >>> board.minimize(maximum(board.vars([0, 1]))).value
    2
    """
    return _extremum("maximum", 1, items)


def count_of(items: Iterable[Any], value: Any) -> Expression:
    """How many of the `items` equal the `value`, which may be an expression too.

    >>> week = Problem()
    >>> week.add(count_of(week.vars(range(5), ["on", "off"]), "off") == 2)
    >>> week.count()
    10
    """
    found = items_of(items, in_order=False)
    both, form = [expression(value), *found], ("count_of", len(found), ...)
    return Compound("count_of", both, Type.INT, len(found), (), form, faults.inherited(both))


def count_distinct(items: Iterable[Any]) -> Expression:
    """How many different values the `items` have.

    >>> australia = GraphColoring.australia(["red", "green", "blue", "gold"])
    >>> australia.minimize(count_distinct(australia.vars(australia.variables))).value
    3
    """
    found = items_of(items, in_order=False)
    form, fault = ("count_distinct", len(found)), faults.inherited(found)
    return Compound("count_distinct", found, Type.INT, len(found), (), form, fault)
