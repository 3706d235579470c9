"""Turns what is to be optimized into an int expression to minimize."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from csplab._base import limits
from csplab._base.arguments import brief, plain
from csplab._base.errors import LimitError, ModelError
from csplab._model import programs
from csplab._model.expressions import Expression, Node, arithmetic, expression

#: The scaled objective stays within this, and no weight is rounded by more than one part in that.
_ROOM, _PRECISION = limits.NUMBER // 4, 10**10


class Scale(NamedTuple):
    """How the core's int gives the user's value. It is pickled as a plain tuple."""

    sign: int
    unit: Any = 1
    offset: Any = 0
    #: For a product: its logarithm is what is scaled, and one below this stands for zero.
    zero_below: int | None = None

    def value(self, number: int) -> Any:
        number *= self.sign
        if self.zero_below is None:
            exact = number * self.unit + self.offset
            return exact if isinstance(exact, int) else float(exact)
        if number < self.zero_below:
            return 0.0
        return self.offset * math.exp(min(number * self.unit, 709))


class Objective(NamedTuple):
    written: Expression
    scaled: Expression
    scale: Scale


def objective(thing: Any, sign: int) -> Objective:
    """`sign` is 1 to minimize and -1 to maximize."""
    if callable(thing := plain(thing)) or isinstance(thing, str | list | tuple):
        raise TypeError(
            f"an objective is an expression, such as sum(...) of problem.vars(), not {brief(thing)}"
        )
    written = expression(thing)
    programs.check(written, may_be_real=True)
    if not written._is_numeric():
        raise ModelError(f"an objective must be a number, but `{written}` is not always one")
    if written._reach == limits.NUMBER:
        raise ModelError(f"`{written}` could overflow, by reaching 2**61; give it smaller values")
    scaled, scale = (written, Scale(1)) if not written._is_real else _scaled(written)
    return Objective(written, sign * scaled, scale._replace(sign=sign * scale.sign))


def _terms(root: Expression) -> tuple[list[tuple[Expression, Fraction]], Fraction]:
    """The sum's terms with their weights, and its constant. A float counts as it is written."""
    weights, terms, constant = {id(root): Fraction(1)}, [], Fraction(0)
    for node in reversed(programs.in_order(root, only_real=True)):
        if (weight := weights.get(id(node))) is None:
            continue
        # Even a term with no weight is kept, since it must have a value.
        if node._mixes_reals() and node._kind == "sum":
            constant += weight * _exactly(node._arguments[1][0])
            for item, factor in zip(node._items, node._arguments[0]):
                weights[id(item)] = weights.get(id(item), Fraction(0)) + weight * _exactly(factor)
        else:
            terms.append((node, weight))
    return terms, constant


def _exactly(number: Any) -> Fraction:
    return Fraction(repr(number)) if isinstance(number, float) else Fraction(number)


def _sum(items: list[Expression], weights: list[int]) -> Expression:
    reach = sum(abs(weight) * (item._reach or 1) for item, weight in zip(items, weights))
    return arithmetic("sum", items, reach, (weights, [0]))


def _lookup(node: Expression, results: list[int]) -> Expression:
    scaled = Node(node._kind, node._items, [*node._arguments[:-1], results], node._form)
    scaled._reach = max(map(abs, results))
    return scaled


def _scaled(root: Expression) -> tuple[Expression, Scale]:
    terms, constant = _terms(root)
    if products := [node for node, _ in terms if node._is_real and node._kind == "product"]:
        if len(terms) > 1 or constant:
            raise ModelError(programs.FLOATS.format(f"`{products[0]}`, inside a sum,"))
        return _logarithms(*terms[0])

    # Each term's weights: one for an int, and one for each tuple of a function.
    tables = [
        [weight * _exactly(result) for result in node._arguments[-1]] if node._is_real else [weight]
        for node, weight in terms
    ]
    reach = sum(
        max(map(abs, table)) * (node._reach or 1) for table, (node, _) in zip(tables, terms)
    )
    weights = {abs(weight) for table in tables for weight in table if weight}
    unit = Fraction(1, math.lcm(*(weight.denominator for weight in weights)))
    if reach / unit > _ROOM:
        unit = Fraction(reach) / _ROOM
        if min(weights) / unit < _PRECISION:
            raise ModelError(
                f"the weights in `{root}` are too far apart in size to find its optimum to nine "
                "digits; round the smallest, or leave them out"
            )
    items, factors = [], []
    for table, (node, _) in zip(tables, terms):
        rounded = [round(weight / unit) for weight in table]
        items.append(_lookup(node, rounded) if node._is_real else node)
        factors.append(1 if node._is_real else rounded[0])
    return _sum(items, factors), Scale(1, unit, constant)


def _logarithms(product: Expression, weight: Fraction) -> tuple[Expression, Scale]:
    factors: list[Expression] = []
    stack = [product]
    while stack:
        node = stack.pop()
        limits.check(len(factors), limits.VARIABLES, "factors")
        if node._kind == "product":
            stack += node._items
        elif node._kind == "lookup" and min(node._arguments[0]) >= 0:
            factors.append(node)
        elif node._kind == "sum" and len(node._items) == 1 and node._arguments[1] == [0]:
            weight *= _exactly(node._arguments[0][0])
            stack += node._items
        else:
            raise ModelError(
                f"a product with floats takes only apply(...) factors that are never negative and "
                f"have at most {limits.TABULATED_TUPLES:,} tuples, but it has `{node}`"
            )
    if limits.IS_32_BIT:
        raise LimitError(
            "a 32-bit Python, such as a browser's, cannot optimize a product of floats to nine "
            "digits; use a sum of apply(...) terms that each give round(math.log(factor), 5)"
        )
    tables = [[math.log(r) if r else None for r in factor._arguments[0]] for factor in factors]
    reach = 1 + sum(max(abs(log or 0) for log in table) for table in tables)
    # One zero must outweigh all else.
    unit, zero = max(2.0**-44, 3 * reach * len(factors) / _ROOM), -3 * reach
    items = [
        _lookup(factor, [round((zero if log is None else log) / unit) for log in table])
        for factor, table in zip(factors, tables)
    ]
    sign = -1 if weight < 0 else 1
    return _sum(items, [sign] * len(items)), Scale(
        sign, unit, float(weight), round(-1.5 * reach / unit)
    )
