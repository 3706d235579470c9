"""Constraints as they are declared: a kind and its arguments. The core knows their meaning."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any, NamedTuple

from csplab._base.arguments import brief
from csplab._base.errors import ModelError
from csplab._model.variables import Variables


class Declared(NamedTuple):
    """It is posted, printed and pickled from its kind and arguments.

    | Kind | Arguments |
    |---|---|
    | answers | a byte for each tuple, a title |
    | predicate | a function, a title, the position in the scope of each of its parameters |
    | expression | its steps; see `programs.py` |

    A ready-made problem may have millions of constraints and never stores them, so it can also use:

    | all_different | offsets, or `None` |
    | linear | coefficients, `"=="` or `"!="`, constant |
    | any other | the lists of numbers that the core's rule takes |
    """

    kind: str
    scope: Sequence[int]
    arguments: tuple[Any, ...]
    name: str | None = None
    #: A ready-made problem's own words for a conflict; it may hold `{other}` and `{value}`.
    reason: str | None = None
    #: Enforced, but not shown pruning.
    quiet: bool = False

    @property
    def is_all_different(self) -> bool:
        kind = self.arguments[0][-1][0] if self.kind == "expression" else self.kind
        return bool(kind == "all_different")


def constraint_name(name: Any) -> str | None:
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name must be a str, not {brief(name)}")
    return name or None


def nonempty_scope(variables: Variables, names: Any, what: str) -> list[int]:
    if not (scope := variables.scope(names)):
        raise ModelError(f"a {what} needs at least one variable")
    return scope


def other_orders(variables: Variables, scope: Sequence[int]) -> list[tuple[int, ...]] | None:
    """Orders of a scope's places. What is the same in these is the same in all. `None` if many."""
    places = tuple(range(len(scope)))
    if all(variables.domain(var).same_as(variables.domain(scope[0])) for var in scope):
        return [(1, 0, *places[2:]), (*places[1:], 0)]  # A swap and a rotation make every order.
    return list(permutations(places))[1:] if len(scope) <= 4 else None
