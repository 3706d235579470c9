"""Turns what is to be optimized into an int expression to minimize.

Floats become exact fractions over one denominator. If those are too large for the core, they are
rounded, and `refined` then ranks the solutions that the rounding could not tell apart.
"""

import math
import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from csplab._base import limits
from csplab._base.arguments import brief, plain
from csplab._base.errors import LimitError, ModelError
from csplab._core import Assignment
from csplab._model.expressions import programs, reals
from csplab._model.expressions.nodes import FLOATS, Node, Type
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    Variable,
    arithmetic,
    condition,
    expression,
)
from csplab._model.expressions.reals import Sum, Term
from csplab._model.functions.totals import any_of, maximum
from csplab._model.inputs import Labelled

#: A scaled objective stays within this.
_ROOM = limits.NUMBER // 4
#: An optimum is right to this share of its own value.
TOLERANCE = Fraction(1, 10**9)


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
    #: What the core minimizes.
    scaled: Expression
    scale: Scale
    #: What rounding took from `scaled`, if anything, in its own sign.
    remainder: Sum | None = None
    #: Whether `scaled` has no value where a lookup gives inf, so that no search goes there.
    forbids: bool = False

    @property
    def error(self) -> Fraction:
        """The most by which the scale's value can be off."""
        left = self.remainder
        return (
            Fraction(sum(map(Term.magnitude, left.terms)), left.denominator) if left else Fraction()
        )

    def is_sure(self, number: int) -> bool:
        """Whether the solution with the least scaled value is as good as the true optimum."""
        if not self.remainder:
            return True
        value = self.scale.sign * number * self.scale.unit + self.scale.offset
        return bool(6 * self.error <= TOLERANCE * abs(value))


def objective(thing: Any, sign: int, check_time: reals.CheckTime = lambda: None) -> Objective:
    """`sign` is 1 to minimize and -1 to maximize."""
    if callable(thing := plain(thing)) or isinstance(thing, str | list | tuple | bool | Labelled):
        raise TypeError(
            f"an objective is an expression, such as sum(...) of problem.vars(), not {brief(thing)}"
        )
    written = expression(thing)
    programs.check(written, may_be_real=True)
    if written._type is Type.VALUE:
        raise ModelError(f"an objective must be a number, but `{written}` is not always one")
    if written._magnitude == limits.NUMBER:
        raise ModelError(f"`{written}` could overflow, by reaching 2**61; give it smaller values")
    if written._type is not Type.REAL:
        return Objective(written, sign * written, Scale(sign))
    terms, constant = reals.terms_of(written, check_time)
    if products := [node for node, _ in terms if reals.is_product(node)]:
        if len(terms) > 1 or constant:
            raise ModelError(FLOATS.format(f"`{products[0]}`, inside a sum,"))
        scaled, scale = _logarithms(*terms[0])
        signed = _sum(scaled._items, [sign * weight for weight in scaled._arguments[0]])
        return Objective(written, signed, scale._replace(sign=sign * scale.sign))
    return _rounded(written, reals.over_one_denominator(terms, constant, sign, check_time), sign)


def undefined_where(root: Expression) -> Expression | None:
    """The condition that it has no value, unless it plainly always has one."""
    cases, stack, seen = [], list[Node]([root]), set()
    while stack:
        if (node := stack.pop())._type is Type.CONDITION or id(node) in seen:
            continue
        seen.add(id(node))
        stack += node._items
        if node._kind in ("quotient", "remainder") and _may_be_zero(node._items[1]):
            cases.append(condition("==", [node._items[1], expression(0)]))
        elif node._kind == "element" and not _is_always_in(node._items[0], node._arguments[0]):
            ends = [end for key in node._arguments[0] for end in (key, key)]
            cases.append(~condition("member", node._items[:1], [ends], (".isin", "...")))
    return any_of(cases) if cases else None


def _may_be_zero(node: Node) -> bool:
    if isinstance(node, Variable):
        return node._domain.find(0) is not None
    return node._kind != "constant" or not node._magnitude


def _is_always_in(index: Node, keys: Sequence[Any]) -> bool:
    if not isinstance(index, Variable) or index._domain.size > len(keys):
        return index._kind == "constant"
    return set(keys).issuperset(index._domain.items)


def _rounded(written: Expression, exact: Sum, sign: int) -> Objective:
    """`exact` is to be minimized, and is `sign` times what was written."""
    magnitude, step = sum(map(Term.magnitude, exact.terms)), 1
    while magnitude > step * _ROOM:
        step *= 10
    kept = [
        Term(node, [(2 * w + step) // (2 * step) for w in ws], infinite)
        for node, ws, infinite in exact.terms
    ]
    lost = [
        Term(term.node, [weight - step * part for weight, part in zip(term.weights, own.weights)])
        for term, own in zip(exact.terms, kept if step > 1 else ())
    ]
    lost = [term for term in lost if any(term.weights)]
    items = [_finite(term) if term.node._type is Type.REAL else term.node for term in kept]
    scaled = _sum(items, [1 if it.node._type is Type.REAL else it.weights[0] for it in kept])
    scale = Scale(
        sign, Fraction(step, exact.denominator), sign * exact.constant / exact.denominator
    )
    remainder = exact._replace(terms=lost) if lost else None
    return Objective(written, scaled, scale, remainder, any(term.infinite for term in kept))


def _finite(term: Term) -> Node:
    """The lookup with its weights for results, and with no value where it was infinite."""
    node, weights, infinite = term
    if any(sign <= 0 for _, sign in infinite):
        raise ModelError(
            f"`{node}` may be infinite, which can only forbid a choice: as inf in what is "
            "minimized, or -inf in what is maximized, with a positive weight"
        )
    if not infinite:
        return reals.lookup(node, weights)
    barred = {place for place, _ in infinite}
    allowed = [place for place in range(len(weights)) if place not in barred]
    if node._kind == "element" and allowed:
        index, keys = node._items[0], [node._arguments[0][place] for place in allowed]
    else:
        index, keys = reals.lookup(node, list(range(len(weights)))), allowed or [-1]
    arguments = [keys, [weights[place] for place in allowed] or [0]]
    return Compound("element", [index], Type.INT, term.magnitude(), arguments, node._form)


def kept_at(goal: Objective, least: int) -> Expression:
    """The condition that a solution is as good as the best, as far as rounding can tell."""
    sign, unit, weight, zero_below = goal.scale
    if zero_below is None:
        return condition("<=", [goal.scaled, expression(least + math.ceil(2 * goal.error / unit))])
    if not weight:
        return expression(True)
    if sign * least < zero_below:  # All zeros tie, whatever their other factors are.
        return condition("<", [sign * goal.scaled, expression(zero_below)])
    return condition("<=", [goal.scaled, expression(least + len(goal.scaled._items))])


def refined(goal: Objective, least: int) -> tuple[Expression, Objective]:
    """The condition that a solution is within rounding of the least, and a finer objective."""
    assert goal.remainder is not None
    terms, constant, denominator = goal.remainder
    step, slack = int(goal.scale.unit * denominator), math.ceil(2 * goal.error / goal.scale.unit)
    bounded = [maximum([goal.scaled - least, 0]), expression(slack)]
    excess = arithmetic("extremum", bounded, slack, [[-1]], ("minimum", 2))
    exact = Sum([Term(excess, [step]), *terms], constant + step * least, denominator)
    finer = _rounded(goal.written, exact, goal.scale.sign)
    if 1000 * finer.error > goal.error:
        raise too_fine(goal.written)
    return goal.scaled <= least + slack, finer


def too_fine(written: Expression) -> ModelError:
    return ModelError(
        f"the optimum of `{written}` cannot be found to nine digits; round its weights, or give "
        "its variables smaller domains"
    )


def settled(goal: Objective, number: int, value_of: Callable[[Expression], Any]) -> Any:
    """A solution's value as Python computes it, unless its floats cancel and lose the digits."""
    value = value_of(goal.written)
    if goal.written._type is not Type.REAL:
        return int(value) if isinstance(value, bool) else value
    if goal.scale.zero_below is not None:
        is_zero = goal.scale.sign * number < goal.scale.zero_below or not goal.scale.offset
        if not is_zero and not sys.float_info.min <= abs(value) < math.inf:
            raise ModelError(
                f"the optimum of `{goal.written}` is beyond what a float can hold; add up the "
                "factors' logarithms instead"
            )
        return value
    exact = goal.scale.value(number)
    is_close = abs(value - exact) <= 2 * goal.error + TOLERANCE / 10 * abs(exact)
    return value if is_close else exact


def value_in(goal: Objective, solution: Assignment) -> Any:
    is_real = goal.written._type is Type.REAL
    number = goal.scaled._value_in(solution) if is_real else 0
    return settled(goal, number, lambda written: written._value_in(solution))


def rank_in(goal: Objective, solution: Assignment, sign: int) -> Any:
    """Less is better. Unlike values, ranks tie where 0.1 + 0.2 meets 0.3."""
    if goal.remainder is None and goal.scale.zero_below is None:
        return goal.scaled._value_in(solution)
    return sign * float(f"{value_in(goal, solution):.12g}")


def _sum(items: Sequence[Node], weights: list[int]) -> Expression:
    magnitude = sum(abs(weight) * (item._magnitude or 1) for item, weight in zip(items, weights))
    return arithmetic("sum", items, magnitude, (weights, [0]))


def _logarithms(product: Node, weight: Any) -> tuple[Expression, Scale]:
    factors: list[Node] = []
    stack = [product]
    while stack:
        node = stack.pop()
        limits.check(len(factors), limits.VARIABLES, "factors")
        if node._kind == "product":
            stack += node._items
        elif node._kind == "lookup" and all(0 <= it < math.inf for it in node._arguments[0]):
            factors.append(node)
        elif node._kind == "sum" and len(node._items) == 1 and node._arguments[1] == [0]:
            weight = reals.times(weight, node._arguments[0][0])
            stack += node._items
        else:
            raise ModelError(
                f"a product with floats takes only apply(...) factors that are finite and never "
                "negative, and "
                f"have at most {limits.TABULATED_TUPLES:,} tuples, but it has `{node}`"
            )
    if limits.IS_32_BIT:
        raise LimitError(
            "a 32-bit Python, such as a browser's, cannot optimize a product of floats to nine "
            "digits; use a sum of apply(...) terms that each give round(math.log(factor), 5)"
        )
    tables = [[math.log(r) if r else None for r in factor._arguments[0]] for factor in factors]
    magnitude = 1 + sum(max(abs(log or 0) for log in table) for table in tables)
    # One zero must outweigh all else.
    zero, zeros = -3 * magnitude, sum(None in table for table in tables)
    unit = max(2.0**-44, (magnitude - zeros * zero) / _ROOM)
    if unit * len(factors) > TOLERANCE:
        raise ModelError(
            f"`{product}` has too many factors to find its optimum to nine digits; add up their "
            "logarithms, and forbid the zeros with constraints"
        )
    items = [
        reals.lookup(factor, [round((zero if log is None else log) / unit) for log in table])
        for factor, table in zip(factors, tables)
    ]
    sign = -1 if weight < 0 else 1
    return _sum(items, [sign] * len(items)), Scale(
        sign, unit, float(weight), round(-1.5 * magnitude / unit)
    )
