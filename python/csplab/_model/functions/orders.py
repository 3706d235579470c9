"""Conditions on the order of items, and of lists."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from csplab._base.arguments import flag
from csplab._model.expressions.operators import Expression, compared, condition
from csplab._model.functions.items import all_parts, as_written, items_of


def increasing(items: Iterable[Any], strict: bool = False) -> Expression:
    """The condition that each of the `items` is at most the next or, if `strict`, less.

    >>> p = Problem()
    >>> p.add(increasing(p.vars("abc", range(4)), strict=True))
    >>> p.count()
    4
    """
    found, named = items_of(items), {"strict": True} if flag(strict, "strict") else {}
    parts = [compared(a, "<" if strict else "<=", b) for a, b in pairwise(found)]
    # A lone item must still be an int, and have a value.
    parts = parts or [item <= item for item in found]
    return all_parts(parts, as_written("increasing", found, **named))


def lex_less_equal(a: Iterable[Any], b: Iterable[Any]) -> Expression:
    """The condition that the list `a` comes no later than the list `b` in dictionary order.

    That is `tuple(a) <= tuple(b)`, for items whose values are ints.

    >>> p = Problem()
    >>> p.add(lex_less_equal(p.vars("ab", range(2)), p.vars("cd", range(2))))
    >>> p.count()
    10
    """
    first, second = items_of(a), items_of(b)
    return _in_order(first, second, len(first) > len(second))


def lex_less(a: Iterable[Any], b: Iterable[Any]) -> Expression:
    """The condition that the list `a` comes before the list `b`, as in `tuple(a) < tuple(b)`.

    >>> p = Problem()
    >>> p.add(lex_less(p.vars("ab", range(2)), p.vars("cd", range(2))))
    >>> p.count()
    6
    """
    first, second = items_of(a), items_of(b)
    return _in_order(first, second, len(first) >= len(second))


def _in_order(first: list[Expression], second: list[Expression], is_strict: bool) -> Expression:
    """`is_strict` is for as many items as both have."""
    length = min(len(first), len(second))
    # The longer one's tail decides nothing, but it must have a value. It ties with itself.
    tail = [item for item in first[length:] + second[length:] if item._items]
    items = [*first[:length], *tail, *second[:length], *tail]
    name, length = "lex_less" if is_strict else "lex_less_equal", length + len(tail)
    magnitude = max((item._magnitude or 0 for item in items), default=0)
    return condition("lex_less_equal", items, [[int(is_strict)]], (name, length, length), magnitude)
