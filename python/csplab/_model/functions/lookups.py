"""`element`: indexing by expressions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, product
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief
from csplab._base.errors import LimitError, ModelError
from csplab._model import inputs
from csplab._model.expressions import extents, faults
from csplab._model.expressions.nodes import Fault, Form, Type
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    Variable,
    expression,
    type_of,
    weighted,
)
from csplab._model.expressions.spelling import call_form
from csplab._model.near_misses import near_miss

#: The keys of the coordinates that are not constants, and what is there.
_Entry = tuple[tuple[Any, ...], Any]


def element(array: Any, index: Any) -> Expression:
    """The item of `array` at `index`, which may be an expression.

    The array is a list, a dict or a Series. For a matrix, such as a list of lists, a DataFrame or a
    dict of pairs, the index is a tuple. An index out of range, as a negative one is, makes the
    nearest comparison false.

    >>> menu = Problem()
    >>> order, size = menu.var("order", ["tea", "cake"]), menu.var("size", range(2))
    >>> menu.add(element({"tea": 3, "cake": 5}, order) < 4)
    >>> menu.add(element({"tea": [2, 4], "cake": [5, 9]}, (order, size)) > 3)
    >>> menu.solve()
    {'order': 'tea', 'size': 1}
    """
    if isinstance(index, tuple | list) and index and not _is_one_key(array, index):
        return _cell(array, list(map(expression, index)))
    if isinstance(array, set | frozenset) or getattr(array, "ndim", 1) != 1:
        raise TypeError("element takes a list or a dict; for a grid, the index is a tuple (i, j)")
    return _item(inputs.lookup(array, "items"), expression(index))


def _is_one_key(array: Any, index: Sequence[Any]) -> bool:
    has_keys = isinstance(array, Mapping) or inputs.is_series(array)
    is_constant = isinstance(index, tuple) and not any(isinstance(it, Expression) for it in index)
    return has_keys and is_constant and index in array


def _item(table: Mapping[Any, Any] | list[Any], index: Expression, own: Form = ()) -> Expression:
    keys: Sequence[Any] = range(len(table))
    if is_dict := isinstance(table, Mapping):
        table = inputs.with_defaults(table, _keys_for(index, table))
        keys = list(table)
    things = (
        inputs.members(table.values(), "items", limits.VALUES)
        if isinstance(table, Mapping)
        else table
    )
    if not things:
        raise ModelError("element needs at least one item")
    if index._kind == "constant" and index._value not in keys:
        raise ModelError(
            f"element has no item at {index}; an index is an expression, such as "
            "problem.var(name), or a key, or a position that counts from 0"
        )
    items = list(map(expression, things))
    fault = faults.inherited([index, *items])
    if not is_dict and index._type is Type.VALUE:
        fault = fault or Fault(
            "a list's index must be an int, but {} is not always one; use a dict", index
        )
    if any(item._kind != "constant" for item in items):
        form: Form = "element", len(items), ...
        return Compound("element", [index, *items], *type_of(items), [keys], own or form, fault)
    things = [it._value if isinstance(it, Expression) else it for it in things]
    form = "element", brief(table if is_dict else things), None
    if isinstance(index, Variable) and any(item._magnitude is None for item in items):
        things = _reachable(things, [index._domain.find(key) is not None for key in keys])
        items = list(map(expression, things))
    type, magnitude = type_of(items)
    if type is Type.REAL and any(map(inputs.is_nan, things)):
        type = Type.VALUE
    return Compound("element", [index], type, magnitude, [keys, things], own or form, fault)


def _reachable(things: list[Any], are_reached: list[bool]) -> list[Any]:
    """What is never looked up, such as a matrix's diagonal, may be of any type. It is replaced."""
    stand_in = next(compress(things, are_reached), things[0])
    return [thing if is_reached else stand_in for thing, is_reached in zip(things, are_reached)]


def _values_of(index: Expression) -> Sequence[Any]:
    if (keys := extents.values([index], limits.VALUES)) is None:
        raise LimitError(f"`{index}` could ask for too many defaults; pass a plain dict")
    return keys


def _keys_for(index: Expression, table: Mapping[Any, Any]) -> Sequence[Any]:
    """What a mapping with defaults may be asked for."""
    if not inputs.has_defaults(table):
        return ()
    keys = _values_of(index)
    wanted = set(keys)
    spare = [key for key in table if key not in wanted]
    if miss := near_miss(spare, [key for key in keys if key not in table]):
        raise ModelError(
            f"the key {brief(miss[0])} is no value of `{index}`; did you mean {brief(miss[1])}?"
        )
    return keys


def _cell(array: Any, coordinates: list[Expression]) -> Expression:
    """The constant coordinates pick a part of the array, whose cells are then numbered."""
    entries = dict(_entries(array, coordinates))
    varying = [each for each in coordinates if each._kind != "constant"]
    if not entries:
        raise ModelError(f"element has no item at {brief(tuple(coordinates))}")
    if not varying:
        return expression(entries[()])
    axes = [list(dict.fromkeys(keys)) for keys in zip(*entries)]
    if len(varying) == 1:
        return _item(_by_keys(axes[0], list(entries.values())), varying[0])
    places = [{key: place for place, key in enumerate(axis)} for axis in axes]
    strides = [math.prod(map(len, axes[at + 1 :])) for at in range(len(axes))]
    cells = {
        sum(stride * own[key] for stride, own, key in zip(strides, places, keys)): thing
        for keys, thing in entries.items()
    }
    index = weighted(list(zip(map(_place, axes, varying), strides)))
    shape = " by ".join(str(len(axis)) for axis in axes)
    return _item(cells, index, call_form("element", [f"<{shape}>", repr(tuple(varying))]))


def _by_keys(keys: list[Any], things: list[Any]) -> Mapping[Any, Any] | list[Any]:
    return things if keys == list(range(len(keys))) else dict(zip(keys, things))


def _place(keys: list[Any], coordinate: Expression) -> Expression:
    """It has no value off its own axis, and so never runs on into the next row."""
    places = list(range(len(keys)))
    if isinstance(coordinate, Variable) and coordinate._type is not Type.VALUE and keys == places:
        values = coordinate._domain.items
        if coordinate._domain.size <= len(keys) and all(0 <= it < len(keys) for it in values):
            return coordinate
    return _item(_by_keys(keys, places), coordinate)


def _entries(array: Any, coordinates: list[Expression]) -> Iterator[_Entry]:
    if not coordinates:
        yield (), array
        return
    first, *rest = coordinates
    table = inputs.by_first_axis(array, len(coordinates))
    if rest and isinstance(table, Mapping) and _has_tuple_keys(table, coordinates):
        yield from _flat_entries(table, coordinates)
        return
    if not isinstance(table, Mapping):
        table = dict(enumerate(table))
    elif inputs.has_defaults(table):
        table = inputs.with_defaults(table, _keys_for(first, table))
    if first._kind != "constant":
        for key, part in table.items():
            yield from (((key, *keys), thing) for keys, thing in _entries(part, rest))
    elif first._value in table:
        yield from _entries(table[first._value], rest)


def _has_tuple_keys(table: Mapping[Any, Any], coordinates: list[Expression]) -> bool:
    """Whether each key is all of the coordinates, and not the first, with more keys inside."""
    if not table:
        return True
    key, thing = next(iter(table.items()))
    is_whole = isinstance(key, tuple) and len(key) == len(coordinates)
    return (
        is_whole
        and not isinstance(thing, Mapping | list | inputs.Labelled)
        and not inputs.is_series(thing)
    )


def _flat_entries(table: Mapping[Any, Any], coordinates: list[Expression]) -> Iterator[_Entry]:
    if inputs.has_defaults(table):
        axes = [_values_of(each) for each in coordinates]
        limits.check(math.prod(map(len, axes)), limits.VALUES, "defaults to look up")
        table = inputs.with_defaults(table, product(*axes))
    given = {at: each._value for at, each in enumerate(coordinates) if each._kind == "constant"}
    for key, thing in table.items():
        if not isinstance(key, tuple) or len(key) != len(coordinates):
            raise ModelError(f"the key {brief(key)} does not have {len(coordinates)} coordinates")
        if all(key[at] == value for at, value in given.items()):
            yield tuple(each for at, each in enumerate(key) if at not in given), thing
