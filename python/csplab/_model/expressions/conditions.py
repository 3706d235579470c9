"""Reads what is given to `Problem.add`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from csplab._base.arguments import brief, plain
from csplab._model import inputs
from csplab._model.constraints.declared import Declared, constraint_name
from csplab._model.definition import Definition, check_sizes, size_of
from csplab._model.expressions.declaring import declared
from csplab._model.expressions.operators import Expression, as_condition

_MAX_NESTING = 32
#: Past so many places, conditions are only measured until it is known that all of them fit. That
#: is not worth it while they are small.
_KEPT_PLACES, _SMALL = 500_000, 100


def declared_conditions(
    draft: Definition, things: Iterable[Any], name: Any
) -> list[tuple[Declared, int]]:
    """Each with its size."""
    name, places, size, previous = constraint_name(name), 0, 0, None
    kept: list[tuple[Declared, int]] = []
    waiting: list[tuple[Expression, int]] = []
    for condition in conditions(things):
        if condition is not previous:
            previous, last = condition, declared(draft.variables, condition, name)
            size = size_of(last)
        places += size
        if not kept or (not waiting and (places <= _KEPT_PLACES or size <= _SMALL)):
            kept.append((last, size))
        else:
            waiting.append((condition, size))
        check_sizes(len(draft.constraints) + len(kept) + len(waiting), draft.places + places)
    return kept + [(declared(draft.variables, each, name), size) for each, size in waiting]


def conditions(things: Iterable[Any], depth: int = 0) -> Iterator[Expression]:
    for thing in things:
        thing = thing if isinstance(thing, Expression) else plain(thing)
        if (found := as_condition(thing)) is not None:
            yield found
        elif (
            isinstance(thing, Iterable)
            and not isinstance(thing, str | Mapping)
            and depth < _MAX_NESTING
        ):
            yield from conditions(inputs.each(thing, "conditions"), depth + 1)
        else:
            raise TypeError(f"a condition is needed, but {brief(thing)} is not one{_advice(thing)}")


def _advice(thing: Any) -> str:
    if isinstance(thing, Expression):
        return "; compare it with something"
    if isinstance(thing, str):
        return "; a name goes as name=..."
    return "; for a function, use add_constraint or apply" if callable(thing) else ""
