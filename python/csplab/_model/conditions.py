"""Reads what is given to `Problem.add`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, plain
from csplab._model import programs
from csplab._model.constraints import Declared, constraint_name
from csplab._model.expressions import Expression, as_condition
from csplab._model.variables import Variables

_MAX_NESTING = 32


def declared_conditions(variables: Variables, things: Iterable[Any], name: Any) -> list[Declared]:
    name, declared = constraint_name(name), []
    for condition in _conditions(things, 0):
        declared.append(programs.declared(variables, condition, name))
        limits.check(len(declared), limits.CONSTRAINTS, "constraints")
    return declared


def _conditions(things: Iterable[Any], depth: int) -> Iterator[Expression]:
    for thing in things:
        thing = thing if isinstance(thing, Expression) else plain(thing)
        if (found := as_condition(thing)) is not None:
            yield found
        elif (
            isinstance(thing, Iterable)
            and not isinstance(thing, str | Mapping)
            and depth < _MAX_NESTING
        ):
            yield from _conditions(thing, depth + 1)
        else:
            raise TypeError(f"add takes conditions, but {brief(thing)} is not one{_advice(thing)}")


def _advice(thing: Any) -> str:
    if isinstance(thing, Expression):
        return "; compare it with something"
    if isinstance(thing, str):
        return "; a name goes as name=..."
    return "; for a function, use add_constraint or apply" if callable(thing) else ""
