"""The least and greatest values that a constraint leaves its terms."""

import math
from collections.abc import Iterator
from typing import Any

from csplab._languages.flatzinc.items import ANY, Call, Span, Term
from csplab._languages.flatzinc.rules import RULES


def of_result(call: Call) -> Span:
    """Going by the other arguments."""
    first, second, *_ = call.arguments
    match call.predicate:
        case "bool2int":
            return first.low, first.high
        case "int_plus":
            return first.low + second.low, first.high + second.high
        case "int_times":
            ends = [_times(a, b) for a in _ends(first) for b in _ends(second)]
            return max(min(ends), 0) if first is second else min(ends), max(ends)
        case "int_abs":
            return max(first.low, -first.high, 0), _size(first)
        case "int_div" | "int_mod":
            most = _size(first if call.predicate == "int_div" else second)
            return 0 if min(first.low, second.low) >= 0 else -most, min(most, _size(first))
        case "int_min" | "int_max" | "array_int_minimum" | "array_int_maximum":
            pick = max if "max" in call.predicate else min
            terms = second if isinstance(second, list) else [first, second]
            lows, highs = [term.low for term in terms], [term.high for term in terms]
            return pick(lows, default=0), pick(highs, default=0)
        case "array_int_element":
            return min(found := reached(call), default=0), max(found, default=0)
        case "array_var_int_element":
            ends = [end for term in reached(call) for end in _ends(term)]
            return min(ends, default=0), max(ends, default=0)
        case "fzn_count_eq" | "fzn_nvalue":
            return 0, len(call.terms) - 1 - (call.predicate == "fzn_count_eq")
    return ANY


def reached(lookup: Call) -> list[Any]:
    index, array, _ = lookup.arguments
    return list(array[min(max(index.low - 1, 0), len(array)) : max(min(index.high, len(array)), 0)])


def of_sum(weights: list[int], terms: list[Term], total: int) -> Span:
    low = high = total
    for weight, term in zip(weights, terms):
        if weight > 0:
            low, high = low + weight * term.low, high + weight * term.high
        elif weight:
            low, high = low + weight * term.high, high + weight * term.low
    return low, high


def implied(call: Call) -> Iterator[tuple[Term, Any, Any]]:
    """Some terms, each with bounds that hold in every solution."""
    arguments, terms = call.arguments, call.terms
    if (result := RULES[call.predicate].result) is not None:
        yield arguments[result], *of_result(call)
    match call.predicate:
        case "int_lin_le":
            yield from _at_most(*arguments)
        case "int_le" | "int_lt":
            yield from _at_most([1, -1], terms, -(call.predicate == "int_lt"))
        case "int_lin_eq":
            yield from _equal(*arguments)
        case "int_eq" | "int_plus":
            yield from _equal([1] * (len(terms) - 1) + [-1], terms, 0)
        case "bool_lin_eq":
            yield from _equal([*arguments[0], -1], terms, 0)
        case "set_in" if values := arguments[1]:
            yield terms[0], values[0], values[-1]
        case "int_abs":
            yield terms[0], -terms[1].high, terms[1].high
        case "int_times" if terms[0] is terms[1] and 0 <= terms[2].high < math.inf:
            yield terms[0], -math.isqrt(terms[2].high), math.isqrt(terms[2].high)
        case "int_times" if terms[2].low > 0 or terms[2].high < 0:
            yield from ((term, -_size(terms[2]), _size(terms[2])) for term in terms[:2])
        case "int_pow" | "int_pow_fixed" if terms[1].high <= 64 and _size(terms[0]) < math.inf:
            most = max(_size(terms[0]), 1) ** max(terms[1].high, 0)
            yield terms[2], -min(most, 2**64), min(most, 2**64)
        case "int_max" | "array_int_maximum":
            yield from ((term, -math.inf, arguments[result or 0].high) for term in terms)
        case "int_min" | "array_int_minimum":
            yield from ((term, arguments[result or 0].low, math.inf) for term in terms)
        case name if name.endswith("_element"):
            yield terms[0], 1, len(arguments[1])
        case "csplab_table_int" if cells := arguments[1]:
            yield from ((term, min(cells), max(cells)) for term in terms)


def _equal(weights: list[int], terms: list[Term], total: int) -> Iterator[tuple[Term, Any, Any]]:
    yield from _at_most(weights, terms, total)
    yield from _at_most([-weight for weight in weights], terms, -total)


def _at_most(weights: list[int], terms: list[Term], total: int) -> Iterator[tuple[Term, Any, Any]]:
    leasts = [_times(w, term.low if w > 0 else term.high) for w, term in zip(weights, terms)]
    endless = leasts.count(-math.inf)
    slack = total - sum(least for least in leasts if least != -math.inf)
    for weight, term, least in zip(weights, terms, leasts):
        if weight and endless == (least == -math.inf):
            most = (slack if endless else slack + least) // abs(weight)
            yield (term, -math.inf, most) if weight > 0 else (term, -most, math.inf)


def _ends(term: Term) -> Span:
    return term.low, term.high


def _size(term: Term) -> Any:
    return max(-term.low, term.high)


def _times(a: Any, b: Any) -> Any:
    return a * b if a and b else 0
