"""Sums with floats, made exact: whole weights over one denominator."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from csplab._model.expressions import faults, programs
from csplab._model.expressions.nodes import FLOATS, Fault, Node, Type

CheckTime = Callable[[], None]
_TOO_FINE = (
    "the floats in {} have too many digits to be compared exactly; round them, as with round(x, 3)"
)


class Term(NamedTuple):
    """An int with its one weight, or a lookup of floats with a weight for each of its results."""

    node: Node
    weights: list[int]
    #: The places of the results that are infinite, each with its sign. Their weights are 0.
    infinite: Sequence[tuple[int, int]] = ()

    def magnitude(self) -> int:
        return max(map(abs, self.weights)) * (self.node._magnitude or 1)


class Sum(NamedTuple):
    """Exactly `(terms + constant) / denominator`."""

    terms: list[Term]
    constant: Fraction
    denominator: int


def terms_of(root: Node, check_time: CheckTime) -> tuple[list[tuple[Node, Any]], Any]:
    """The sum's terms with their exact weights, and its constant."""
    weights: dict[int, Any] = {id(root): 1}
    terms, constant = [], 0
    for node in reversed(programs.in_order(root, only_real=True)):
        check_time()
        if (weight := weights.get(id(node))) is None:
            continue
        # Even a term with no weight is kept, since it must have a value.
        if node._computes_reals() and node._kind == "sum":
            factors, [added] = node._arguments
            constant = constant + times(weight, added) if added else constant
            for item, factor in zip(node._items, factors):
                share = times(weight, factor)
                weights[id(item)] = weights[id(item)] + share if id(item) in weights else share
        else:
            terms.append((node, weight))
    return terms, constant


def times(weight: Any, number: Any) -> Any:
    exact = number if type(number) is int else _exactly(number)
    return exact if weight == 1 else weight * exact


@lru_cache(4096, typed=True)
def _exactly(number: Any) -> Fraction:
    """A float is the decimal that it prints as or, where that is cut off, a fraction like 1/3."""
    if not isinstance(number, float):
        return Fraction(number)
    if float(f"{number:.15g}") != number:
        simple = Fraction(number).limit_denominator(1000)
        if float(simple) == number:
            return simple
    return Fraction(repr(number))


def over_one_denominator(
    terms: list[tuple[Node, Any]], constant: Any, sign: int, check_time: CheckTime
) -> Sum:
    tables, infinities = [], []
    for node, weight in terms:
        check_time()
        results = node._arguments[-1] if node._type is Type.REAL else [1]
        tables.append([0 if abs(it) == math.inf else times(weight, it) for it in results])
        way = sign * ((weight > 0) - (weight < 0))
        infinite = [(at, it) for at, it in enumerate(results) if abs(it) == math.inf]
        infinities.append([(at, way if it > 0 else -way) for at, it in infinite])
    common = math.lcm(*{weight.denominator for table in tables for weight in table})
    whole = ([sign * w.numerator * (common // w.denominator) for w in table] for table in tables)
    found = list(map(Term, (node for node, _ in terms), whole, infinities))
    return Sum(found, Fraction(sign * constant * common), common)


def lookup(node: Node, results: list[int]) -> Node:
    """The same lookup with other results."""
    arguments, magnitude = [*node._arguments[:-1], results], max(map(abs, results))
    return type(node)(node._kind, node._items, Type.INT, magnitude, arguments, node._form)


def is_product(node: Node) -> bool:
    return node._type is Type.REAL and node._kind == "product"


class Comparison(NamedTuple):
    """The `items`, each times its weight, and the `constant` add up to a multiple of a sum."""

    items: list[Node]
    weights: list[int]
    constant: int
    magnitude: int


def in_ints(difference: Node) -> Comparison | Fault:
    """What has the sign of a sum with floats."""
    if difference._fault:
        return difference._fault
    terms, constant = terms_of(difference, lambda: None)
    if products := [node for node, _ in terms if is_product(node)]:
        return Fault(FLOATS, products[0])
    exact = over_one_denominator(terms, constant, 1, lambda: None)
    signs = {sign for term in exact.terms for _, sign in term.infinite}
    if len(signs) > 1 or 0 in signs:
        return Fault("{} could take inf from inf, or 0 times inf, which gives no number")
    # A bound between two ints is as good as any other, so its own digits cost nothing.
    factor = 1 if exact.constant.denominator == 1 else 2
    constant = int(exact.constant) if factor == 1 else 2 * math.floor(exact.constant) + 1
    beyond = 1 + abs(constant) + factor * sum(map(Term.magnitude, exact.terms))
    items, weights = [], []
    for node, results, infinite in exact.terms:
        for at, sign in infinite:
            results[at] = sign * beyond
        items.append(lookup(node, results) if node._type is Type.REAL else node)
        weights.append(factor if node._type is Type.REAL else factor * results[0])
    sizes = (max(abs(w), 1) * (item._magnitude or 1) for item, w in zip(items, weights))
    magnitude = abs(constant) + sum(sizes)
    if faults.overflow(magnitude):
        return Fault(_TOO_FINE)
    return Comparison(items, weights, constant, magnitude)
