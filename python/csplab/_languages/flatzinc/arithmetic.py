"""FlatZinc's arithmetic, where it is not Python's."""

from collections.abc import Callable
from typing import Any

from csplab._languages.flatzinc.items import Set
from csplab._model.expressions import extents, programs
from csplab._model.expressions.operators import Expression, arithmetic, constant
from csplab._model.functions.lookups import element
from csplab._model.functions.totals import all_of, any_of, maximum


def may_be_negative(item: Expression) -> bool:
    programs.check(item)
    return extents.bounds(item)[0] < 0


def sum_of(weights: list[int], items: list[Any], total: int = 0) -> Any:
    """`weighted` for ints alone, in a third of its time. Sums are most of a file."""
    if weights == [1] and not total:
        return items[0]
    size = sum([(abs(weight) or 1) * (it._magnitude or 1) for weight, it in zip(weights, items)])
    return arithmetic("sum", items, abs(total) + size, (weights, [total]))


def linear(compare: Callable[[Any, Any], Any]) -> Callable[[list[int], list[Any], Any], Any]:
    def build(weights: list[int], items: list[Any], total: Any) -> Any:
        if weights == [1, -1] and type(total) is int:  # As the model most likely had it.
            return compare(items[0], items[1] + total)
        return compare(sum_of(weights, items), total)

    return build


def times(a: Any, b: Any) -> Any:
    if a._kind == "constant" or b._kind == "constant":
        return a._value * b if a._kind == "constant" else b._value * a
    return a**2 if a is b else a * b


def quotient(a: Any, b: Any) -> Any:
    """Rounded toward zero."""
    return _signed(_size(a) // _size(b), a, b)


def remainder(a: Any, b: Any) -> Any:
    """It has the sign of `a`."""
    return _signed(_size(a) % _size(b), a)


def _size(item: Expression) -> Expression:
    return abs(item) if may_be_negative(item) else item


def _signed(size: Any, *factors: Any) -> Any:
    for factor in filter(may_be_negative, factors):
        size *= 1 - 2 * (factor < 0)
    return size


def is_power(base: Any, exponent: Any, result: Any) -> Any:
    """A negative power is 1 divided by the positive one."""
    if not may_be_negative(exponent):
        return result == base**exponent
    usual = result == base ** maximum([exponent, 0])
    inverse = result == (abs(base) == 1) * base ** (exponent % 2)
    return any_of([all_of([exponent >= 0, usual]), all_of([exponent < 0, base != 0, inverse])])


def item_at(index: Any, items: list[Any]) -> Any:
    """Counting from 1. Out of range it has no value, so whatever it is compared with is false."""
    if not items or (index._kind == "constant" and not 1 <= index._value <= len(items)):
        return constant(0) // 0
    return element(dict(enumerate(items, 1)), index)


def is_in(item: Expression, values: Set) -> Any:
    return item.isin(values) if values else constant(False)
