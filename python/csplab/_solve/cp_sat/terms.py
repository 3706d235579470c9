"""A CP-SAT model in which every value is a linear term with known bounds. A truth is 0 or 1."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from csplab._base.errors import LimitError

#: Each is its first and its last number.
Intervals = Sequence[tuple[int, int]]
#: CP-SAT's sums stay within half of 64 bits.
FAR = 2**62 - 1
#: Whatever its settings, 9.15 loses solutions if a variable or a global's item passes 32 bits.
MAX_VALUE = 2**31 - 1
TOO_LARGE = (
    'the numbers here are too large for backend="cp-sat", which can be trusted only with values '
    "and partial results below 2**31, and weighted sums below 2**62; use smaller numbers, or "
    "leave out the backend"
)


class Term(NamedTuple):
    #: The coefficient of each of CP-SAT's variables, by index.
    weights: dict[int, int]
    constant: int
    low: int
    high: int
    #: Whether some of its numbers may stand for values that are not ints.
    has_words: bool = False


def fixed(number: int) -> Term:
    return Term({}, number, number, number)


FALSE, TRUE = fixed(0), fixed(1)


def total(parts: Iterable[tuple[Term, int]], constant: int = 0) -> Term:
    weights: dict[int, int] = {}
    low = high = constant
    for term, factor in parts:
        constant += factor * term.constant
        low += min(factor * term.low, factor * term.high)
        high += max(factor * term.low, factor * term.high)
        for index, weight in term.weights.items():
            weights[index] = weights.get(index, 0) + factor * weight
    weights = {index: weight for index, weight in weights.items() if weight}
    return Term(weights, constant, low, high) if weights else fixed(constant)


def plus(a: Term, b: Term) -> Term:
    return total([(a, 1), (b, 1)])


def minus(a: Term, b: Term) -> Term:
    return total([(a, 1), (b, -1)])


def negated(truth: Term) -> Term:
    return minus(TRUE, truth)


def points(numbers: Iterable[int]) -> Intervals:
    return [(number, number) for number in numbers]


def _domain(term: Term, intervals: Intervals) -> Any:
    clipped = ([max(first, term.low), min(last, term.high)] for first, last in intervals)
    return cp_model.Domain.from_intervals([ends for ends in clipped if ends[0] <= ends[1]])


class Terms:
    def __init__(self, check_time: Callable[[], None]) -> None:
        self.model: Any = cp_model.CpModel()
        self.check_time = check_time
        #: How far from zero any variable or partial sum in the model can be.
        self.largest = 0
        self._variables: list[Any] = []
        self._values: list[Sequence[int]] = []
        self._truths: dict[Any, Term] = {}

    def among(self, values: Sequence[int]) -> Term:
        """A new variable. The values rise, and a range of them has no gaps."""
        self.check_time()
        low, high, index = values[0], values[-1], len(self._variables)
        if low == high:
            return fixed(low)
        if max(-low, high) > MAX_VALUE:
            raise LimitError(TOO_LARGE)
        self.largest = max(self.largest, -low, high)
        is_range = isinstance(values, range)
        domain = cp_model.Domain(low, high) if is_range else cp_model.Domain.from_values(values)
        self._variables.append(self.model.new_int_var_from_domain(domain, ""))
        self._values.append(values)
        return Term({index: 1}, 0, low, high)

    def between(self, low: int, high: int) -> Term:
        return self.among(range(low, high + 1))

    def hint(self, index: int, value: int) -> None:
        self.model.add_hint(self._variables[index], value)

    def values(self, term: Term) -> Sequence[int]:
        """All that it can be, and perhaps more."""
        if len(term.weights) != 1:
            return range(term.low, term.high + 1)
        [(index, weight)] = term.weights.items()
        values, shift = self._values[index], term.constant
        if isinstance(values, range):
            return range(weight * values.start + shift, weight * values.stop + shift, weight)
        return [weight * value + shift for value in values]

    def linear(self, term: Term) -> Any:
        if max(map(abs, [term.low, term.high, term.constant, *term.weights.values()])) > FAR:
            raise LimitError(TOO_LARGE)
        magnitude = sum(
            abs(weight) * self._magnitude(index) for index, weight in term.weights.items()
        )
        self.largest = max(self.largest, magnitude + abs(term.constant))
        if not term.weights:
            return term.constant
        variables = [self._variables[index] for index in term.weights]
        weighted = cp_model.LinearExpr.weighted_sum(variables, list(term.weights.values()))
        return weighted + term.constant

    def _magnitude(self, index: int) -> int:
        return max(-self._values[index][0], self._values[index][-1])

    def short(self, term: Term) -> Term:
        """The same value, with at most one variable."""
        if len(term.weights) <= 1:
            return term
        named = self.between(term.low, term.high)
        self.require_equal(named, term)
        return named

    def affine(self, terms: Iterable[Term]) -> list[Any]:
        """As CP-SAT's global constraints take them."""
        shortened = list(map(self.short, terms))
        if any(max(-term.low, term.high) > MAX_VALUE for term in shortened):
            raise LimitError(TOO_LARGE)
        return list(map(self.linear, shortened))

    def literal(self, truth: Term) -> Any:
        if not truth.weights:
            return bool(truth.constant)
        [(index, weight), *others] = truth.weights.items()
        if not others and self._values[index][0] == 0 and self._values[index][-1] == 1:
            if (weight, truth.constant) == (1, 0):
                return self._variables[index]
            if (weight, truth.constant) == (-1, 1):
                return ~self._variables[index]
        return self.literal(self.within(truth, [(1, 1)]))

    def require(self, truth: Term) -> None:
        self.require_within(truth, [(1, 1)])

    def require_within(self, term: Term, intervals: Intervals, when: Term = TRUE) -> None:
        linear = self.linear(term)
        self._restrict(linear, _domain(term, intervals), when)

    def _restrict(self, linear: Any, domain: Any, when: Term) -> None:
        if isinstance(linear, int) or domain.is_empty():
            if domain.is_empty() or not domain.contains(linear):
                self.model.add_bool_or([self.literal(negated(when))])
        elif when.high:
            literals = [self.literal(when)] if when.weights else []
            self.model.add_linear_expression_in_domain(linear, domain).only_enforce_if(literals)

    def require_equal(self, a: Term, b: Term, when: Term = TRUE) -> None:
        self.require_within(minus(a, b), [(0, 0)], when)

    def within(self, term: Term, intervals: Intervals) -> Term:
        linear, inside = self.linear(term), _domain(term, intervals)
        outside = inside.complement().intersection_with(cp_model.Domain(term.low, term.high))
        if inside.is_empty() or outside.is_empty():
            return FALSE if inside.is_empty() else TRUE
        key = tuple(term.weights.items()), term.constant, tuple(inside.flattened_intervals())
        if key not in self._truths:
            truth = self._truths[key] = self.between(0, 1)
            self._restrict(linear, inside, truth)
            self._restrict(linear, outside, negated(truth))
        return self._truths[key]

    def equal(self, a: Term, b: Term) -> Term:
        return self.within(minus(a, b), [(0, 0)])

    def at_most(self, a: Term, b: Term) -> Term:
        return self.within(minus(a, b), [(-FAR, 0)])

    def less(self, a: Term, b: Term) -> Term:
        return negated(self.at_most(b, a))

    def all(self, truths: Iterable[Term]) -> Term:
        unsure = [truth for truth in truths if not truth.low]
        if any(not truth.high for truth in unsure):
            return FALSE
        if len(unsure) <= 1:
            return unsure[0] if unsure else TRUE
        result = self.between(0, 1)
        self.model.add_bool_and(list(map(self.literal, unsure))).only_enforce_if(
            self.literal(result)
        )
        self.model.add_bool_or(list(map(self.literal, [result, *map(negated, unsure)])))
        return result

    def any(self, truths: Iterable[Term]) -> Term:
        return negated(self.all(map(negated, truths)))

    def either(self, truth: Term, then: Term, otherwise: Term) -> Term:
        if not truth.weights:
            return then if truth.constant else otherwise
        result = self.between(min(then.low, otherwise.low), max(then.high, otherwise.high))
        self.require_equal(result, then, truth)
        self.require_equal(result, otherwise, negated(truth))
        return result
