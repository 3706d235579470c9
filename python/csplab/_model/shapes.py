"""Reads a whole container of expressions out of an assignment, in its own shape."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, ValuesView
from typing import Any

from csplab._base.arguments import brief
from csplab._core import Assignment
from csplab._model import inputs
from csplab._model.arrays import Array
from csplab._model.expressions.operators import Expression

_MAX_NESTING = 32


def looked_up(assignment: Assignment, thing: Any) -> Any:
    """For `assignment[thing]`, where that is not simply the name of an assigned variable."""
    if isinstance(thing, Expression):
        return _value(assignment, thing)
    constants: list[Any] = []
    expressions = 0

    def read(leaf: Any) -> Any:
        nonlocal expressions
        if not isinstance(leaf, Expression):
            constants.append(leaf)
            return leaf
        expressions += 1
        return _value(assignment, leaf)

    found = _mapped(thing, read, 0)
    # A tuple is a name, unless it holds expressions.
    if found is thing or (isinstance(thing, tuple) and not expressions):
        hash(thing)
        raise KeyError(thing)
    if expressions or not constants:
        return found
    if isinstance(thing, list) and all(name in assignment for name in constants):
        return _mapped(thing, assignment.__getitem__, 0)
    raise TypeError(f"{brief(thing)} holds no expression, and is not a list of assigned names")


def _value(assignment: Assignment, expression: Expression) -> Any:
    if expression._kind == "variable" and expression not in assignment:
        raise KeyError(expression)
    return expression._value_in(assignment)


def _mapped(thing: Any, read: Callable[[Any], Any], depth: int) -> Any:
    def each(part: Any) -> Any:
        return _mapped(part, read, depth + 1)

    if depth > _MAX_NESTING:
        raise TypeError(f"the lists are nested over {_MAX_NESTING} deep")
    if isinstance(thing, Array):
        return thing._with(list(map(each, thing._cells)))
    if inputs.is_frame(thing):
        return thing.apply(each) if thing.size else thing.copy()
    if inputs.is_series(thing):
        values = list(map(each, thing))
        return type(thing)(values, thing.index, inputs.dtype_for(values), thing.name)
    if type(thing).__module__ == "numpy" and thing.ndim:
        import numpy as np

        values = list(map(each, thing.flat))
        is_plain = inputs.dtype_for(values) is None
        found = np.array(values) if is_plain else np.fromiter(values, object, len(values))
        return found.reshape(thing.shape)
    if isinstance(thing, Mapping):
        return {key: each(part) for key, part in thing.items()}
    if isinstance(thing, tuple):
        return getattr(thing, "_make", tuple)(map(each, thing))
    if isinstance(thing, list | deque | ValuesView | Iterator):
        return list(map(each, inputs.each(thing, "expressions")))
    return read(thing)
