"""What Python would ask of an expression that it cannot give, and what to write instead."""

import numbers
import sys
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NoReturn

from csplab._base.arguments import brief, plain
from csplab._base.errors import ModelError
from csplab._model.expressions.nodes import Node, Type

#: Each operator's sign, and the function that says the same.
LOGIC = {"and": ("&", "all_of"), "or": ("|", "any_of"), "xor": ("^", None)}
_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_TRUTH = """{text} has no truth value until it is solved, so Python cannot use it here.
  a and b, a or b, not a    write  (a) & (b), (a) | (b), ~(a)
  a < b < c                 write  (a < b) & (b < c)
  x in values               write  x.isin(values)
  max(...), min(...)        write  maximum([...]), minimum([...])
  all(...), any(...)        write  all_of(...), any_of(...)
  if a: ... b               write  a.implies(b)
  array <= array            write  (a <= b for a, b in zip(array, array))"""


def check_brackets(logic: Node, kind: str, other: Any) -> None:
    """Python reads `a | b == 0` as `(a | b) == 0`. Refuses it if `a | (b == 0)` would differ."""
    last, is_parity = logic, True
    while last._kind in (*LOGIC, "not") and last._form is None:
        last, is_parity = last._items[-1], is_parity and last._kind in ("xor", "not")
    if last._kind in _COMPARISONS or getattr(other, "_type", None) is Type.CONDITION:
        return
    if isinstance(other := plain(other), numbers.Real):
        results = [_COMPARISONS[kind](truth, other) for truth in (0, 1)]
        if results == [False, True] or (results == [True, False] and is_parity):
            return
    one, two = logic._items
    sign, function = LOGIC[logic._kind]
    whole = f"{function}([{one}, {two}])" if function else f"(({one}) != ({two}))"
    raise TypeError(
        f"{sign} binds tighter than {kind}, so `{logic} {kind} {brief(other)}` has two readings; "
        f"write ({one}) {sign} ({two} {kind} {brief(other)}), or {whole} {kind} {brief(other)}"
    )


class Traps:
    __slots__ = ()

    def __bool__(self) -> NoReturn:
        # pandas takes a TypeError in a comparison to mean "not equal", and says nothing.
        if sys._getframe(1).f_globals.get("__name__", "").startswith("pandas."):
            raise ModelError(
                f"pandas needs `{self}` to be true or false, which it is not until it is solved; "
                "for series == 0, write series.map(lambda x: x == 0)"
            )
        raise TypeError(_TRUTH.format(text=f"`{self}`"))

    def __index__(self) -> NoReturn:
        raise TypeError(
            f"`{self}` has no value until it is solved; for array[{self}], write "
            f"element(array, {self}), and for its value, solution[{self}]"
        )

    def __hash__(self) -> NoReturn:
        raise TypeError(
            f"`{self}` cannot be a key or in a set; for table[{self}], write element(table, "
            f"{self}), for `in`, write .isin(values), and as a key, use a variable's .name"
        )

    def __getitem__(self, index: Any) -> NoReturn:
        raise TypeError(
            f"`{self}` has no value until it is solved; for a letter or other part of it, write "
            f"apply(lambda value: value[{brief(index)}], {self})"
        )

    #: Or else Python would take `__getitem__` to mean that it has items.
    __iter__ = None

    def __truediv__(self, other: Any) -> NoReturn:
        raise TypeError("/ would give a fraction; write // to round down, or multiply instead")

    __rtruediv__ = __truediv__
