"""Conditions on which items are equal, and on how many have each value."""

import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, combinations
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief
from csplab._base.errors import LimitError, ModelError
from csplab._model import inputs
from csplab._model.expressions import extents, faults
from csplab._model.expressions.nodes import Form, Type
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    compared,
    condition,
    expression,
)
from csplab._model.functions.items import (
    all_parts,
    amounts,
    as_written,
    beside,
    check_pairs,
    constant_amounts,
    items_of,
    names_of,
    total_magnitude,
)


class _Nothing:
    """A default that is not `None`, which may be a value."""

    def __repr__(self) -> str:
        return "nothing"


_NOTHING = _Nothing()


def all_different(items: Iterable[Any], except_value: Hashable = _NOTHING) -> Expression:
    """The condition that no two of the `items` are equal, unless they are the `except_value`.

    >>> p = Problem()
    >>> rows = p.vars(range(6), range(6))
    >>> p.add(all_different(r + s * c for c, r in enumerate(rows)) for s in (0, 1, -1))
    >>> p.count()
    4
    """
    found = items_of(items, in_order=False)
    if except_value is _NOTHING:
        return condition("all_different", found, [[0] * len(found)], ("all_different", len(found)))
    if isinstance(except_value, Expression):
        raise TypeError(f"except_value must be a constant, not `{except_value}`")
    spare = inputs.constant(except_value)
    form = as_written("all_different", found, except_value=spare)
    most = min(64 + 4 * len(found), limits.CHOICES // max(len(found), 1))
    if (values := extents.values(found, most)) is not None:
        counts = dict.fromkeys(values, range(2)) | {spare: range(len(found) + 1)}
        return _counted(found, counts, form)
    check_pairs(len(found), 4, "items with so many values")
    is_spare = [compared(item, "==", spare) for item in found]
    pairs = combinations(range(len(found)), 2)
    return all_parts(
        [*_defined(found), *(compared(found[a], "!=", found[b]) | is_spare[a] for a, b in pairs)],
        form,
    )


def _defined(items: Sequence[Expression]) -> list[Expression]:
    return [item == item for item in items if item._items]


def all_equal(items: Iterable[Any]) -> Expression:
    """The condition that all of the `items` have one value.

    >>> p = Problem()
    >>> p.add(all_equal(p.vars("abc", ["red", "blue"])))
    >>> p.count()
    2
    """
    found = items_of(items, in_order=False)
    parts = [compared(found[0], "==", item) for item in found[1:]] or _defined(found)
    return all_parts(parts, as_written("all_equal", found))


def in_table(items: Iterable[Any], rows: Iterable[Iterable[Hashable]]) -> Expression:
    """The condition that the values of the `items`, in order, are one of the `rows`.

    With `~`, they are none of them.

    >>> p = Problem()
    >>> p.add(~in_table(p.vars("ab", range(2)), [(0, 0), (1, 1)]))
    >>> list(p.solutions(inference="none"))
    [{'a': 0, 'b': 1}, {'a': 1, 'b': 0}]
    """
    if not (found := items_of(items)):
        raise ModelError("a table needs at least one item")
    cells = list(chain.from_iterable(inputs.rows(rows, names_of(found), len(found))))
    height = len(cells) // len(found)
    return condition("table", found, [cells, [0]], ("in_table", len(found), f"<{height:,} rows>"))


def cardinality(items: Iterable[Any], counts: Mapping[Any, Any]) -> Expression:
    """The condition that so many of the `items` take each value. Other values are free.

    `counts` is a dict from a value to an int, a `range` or an expression.

    >>> p = Problem()
    >>> week = p.vars(range(4), ["day", "night", "off"])
    >>> p.add(cardinality(week, {"night": 1, "off": range(2, 4)}))
    >>> p.count()
    16
    """
    found = items_of(items, in_order=False)
    has_keys = inputs.is_series(counts) or isinstance(counts, inputs.Labelled)
    table = inputs.lookup(counts, "counts") if has_keys else counts
    if not isinstance(table, Mapping) and not has_keys:
        raise TypeError(f"counts must be a dict of value: count, not {brief(counts)}")
    table = dict(table if isinstance(table, Mapping) else enumerate(table))
    if inputs.has_defaults(counts) and not _leaves_none_free(found, table):
        raise ModelError(
            f"the values that {brief(counts)} lacks could be free or take the default; pass a "
            "plain dict, in which they are free"
        )
    return _counted(found, table, ())


def _leaves_none_free(items: list[Expression], counts: dict[Any, Any]) -> bool:
    if sum(count for count in counts.values() if isinstance(count, int)) == len(items):
        return True
    values = extents.values(items, len(counts))
    return values is not None and all(value in counts for value in values)


def _counted(items: list[Expression], counts: dict[Any, Any], own: Form) -> Expression:
    limits.check(len(items) * len(counts), limits.CHOICES, "items times values")
    leasts, leeways = [], []
    for count in counts.values():
        if isinstance(count, tuple | list | set):
            raise TypeError(
                f"a count is an int, a range or an expression, not {brief(count)}; for 1 to 3, "
                "write range(1, 4)"
            )
        if isinstance(count, range) and (count.step != 1 or not count):
            raise ModelError(f"a range of counts must go up by 1 and not be empty, unlike {count}")
        least = max(count.start, -1) if isinstance(count, range) else count
        leasts.append(expression(least))
        leeways.append(
            min(count.stop - 1 - least, len(items) + 1) if isinstance(count, range) else 0
        )
    if any(leeway < 0 for leeway in leeways):
        raise ModelError(f"counts cannot be negative, as in {brief(counts)}")
    arguments = [list(map(inputs.constant, counts)), leeways]
    form = own or ("cardinality", len(items), brief(counts))
    return _on_values("cardinality", items, leasts, arguments, form, len(items) * len(counts))


def _on_values(
    kind: str,
    items: list[Expression],
    totals: list[Expression],
    arguments: Sequence[Any],
    form: Form,
    size: int,
) -> Expression:
    """Its `items` may be of any type, but it computes with its `totals`."""
    fault = faults.inherited(items) or faults.of_ints(totals)
    fault = fault or faults.overflow(2 * (size + total_magnitude(totals)))
    return Compound(kind, [*items, *totals], Type.CONDITION, 1, arguments, form, fault)


def bin_packing(bins: Iterable[Any], sizes: Any, capacity: Any) -> Expression:
    """The condition that no bin is over its capacity. `bins` has the bin that each item goes in.

    `sizes` has an int for each item. `capacity` is one for all bins, or a list for the bins 0, 1
    and so on, or a dict by bin. With a list or a dict, there are no other bins.

    >>> p = Problem()
    >>> boxes = p.vars(["vase", "lamp", "book", "rug"], range(4))
    >>> p.add(bin_packing(boxes, [4, 7, 3, 6], 10))
    >>> p.minimize(count_distinct(boxes)).value
    2
    """
    found = items_of(bins, "bins")
    weights = constant_amounts(beside(bins, found, sizes, "sizes", "items"), "sizes")
    most = limits.CHOICES // max(len(found), 1)
    shown: Any = capacity
    if isinstance(capacity, numbers.Number | Expression):
        if (labels := extents.values(found, most)) is None:
            raise LimitError(f"too many items times bins: the limit is {limits.CHOICES:,}")
        table = dict.fromkeys(labels, capacity)
    else:
        shown = given = inputs.lookup(capacity, "capacities", most)
        if isinstance(given, Mapping) and inputs.has_defaults(given):
            given = inputs.with_defaults(given, extents.values(found, most) or ())
        table = dict(given if isinstance(given, Mapping) else enumerate(given))
        limits.check(len(table), most, "bins for so many items")
    rooms = amounts(table.values(), "capacities")
    form = "bin_packing", len(found), brief(weights), brief(shown)
    return _on_values("bin_packing", found, rooms, [list(table), weights], form, sum(weights))


def inverse(a: Iterable[Any], b: Iterable[Any]) -> Expression:
    """The condition that the lists `a` and `b` undo each other: `a[i] == j` just if `b[j] == i`.

    >>> p = Problem()
    >>> seat_of, guest_in = p.vars("abc", range(3)), p.vars("xyz", range(3))
    >>> p.add(inverse(seat_of, guest_in), seat_of[0] == 1, seat_of[1] == 2)
    >>> p.solve()[guest_in]
    [2, 0, 1]
    """
    first, second = items_of(a), items_of(b)
    if (size := len(first)) != len(second):
        raise ModelError(f"inverse takes lists of one length, not of {size} and {len(second)}")
    limits.check(size * size, limits.CHOICES, "items times values")
    return condition("inverse", first + second, (), ("inverse", size, size), size)
