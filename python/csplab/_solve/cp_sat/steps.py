"""Translates an expression, step by step and with no recursion."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from csplab._model.constraints.declared import Declared
from csplab._model.constraints.predicates import AppliedCall
from csplab._model.expressions.programs import Step
from csplab._solve.cp_sat import arithmetic, conditions, schedules, tours
from csplab._solve.cp_sat.terms import FALSE, FAR, TRUE, Term, minus, negated, total

if TYPE_CHECKING:
    from csplab._solve.cp_sat.translation import Translation

#: Where the left side less the right may lie.
RELATIONS = {
    "==": [(0, 0)],
    "!=": [(-FAR, -1), (1, FAR)],
    "<": [(-FAR, -1)],
    "<=": [(-FAR, 0)],
    ">": [(1, FAR)],
    ">=": [(0, FAR)],
}
_LOGIC = ("not", "and", "or", "xor", "implies")
_GLOBALS = ("all_different", "table", "circuit", "subcircuit", "routes", "no_overlap", "cumulative")
_TESTS = (*RELATIONS, *_GLOBALS, "member", "regular")
_FUNCTIONS = (
    *("variable", "constant", "product", "power", "absolute", "extremum", "lookup"),
    *("quotient", "remainder", "element"),
)
#: The steps in which a word can meet an int.
_MATCHING = ("==", "!=", "member", "all_different", "table", "regular", "element")


def rows_of(cells: Sequence[int], width: int) -> list[Sequence[int]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _required(steps: Sequence[Step]) -> dict[int, bool]:
    """The truth that each step must have for the last to hold, where that is plain."""
    required = {len(steps) - 1: True}
    for index in reversed(range(len(steps))):
        kind, items, *_ = steps[index]
        if (truth := required.get(index)) is None:
            continue
        if kind == "not" or kind == ("and" if truth else "or"):
            for item in items:
                required.setdefault(item, not truth if kind == "not" else truth)
    return required


class Program:
    """Each step has a value, and a truth that says whether it is defined."""

    def __init__(self, owner: Translation, declared: Declared, is_condition: bool) -> None:
        self._owner, self._terms, self._declared = owner, owner.terms, declared
        self._steps: Sequence[Step] = declared.arguments[0]
        self._values: list[Term] = []
        self._defined: list[Term] = []
        #: For each function that is called, whether it raises.
        self._raising: list[Term] = []
        may_raise = any(step[0] == "call" for step in self._steps)
        required = _required(self._steps) if is_condition and not may_raise else {}
        uses = Counter(item for step in self._steps for item in step[1])
        # A sum that is only a part of another is added up there, which keeps a long one linear.
        self._inner = {
            item
            for kind, items, *_ in self._steps
            if kind == "sum"
            for item in items
            if uses[item] == 1 and self._steps[item][0] == "sum"
        }
        for index in range(len(self._steps)):
            self._terms.check_time()
            value, defined = self._step(index, required.get(index))
            self._values.append(self._terms.short(value) if uses[index] > 1 else value)
            self._defined.append(defined)
        self.value, self.defined = self._values[-1], self._defined[-1]
        self.raises = self._terms.any(self._raising)

    def truth(self, index: int = -1) -> Term:
        """A function that is called as a condition may give any int."""
        value = self._values[index]
        if value.low < 0 or value.high > 1:
            value = self._terms.within(value, RELATIONS["!="])
        return self._terms.all([value, self._defined[index]])

    def _step(self, index: int, required: bool | None) -> tuple[Term, Term]:
        kind, places, arguments, _ = self._steps[index]
        if kind == "sum":
            return (FALSE, TRUE) if index in self._inner else self._sum(index)
        if kind in _LOGIC:
            return self._logic(kind, list(map(self.truth, places))), TRUE
        items = [self._values[place] for place in places]
        defined = self._terms.all(self._defined[place] for place in places)
        if kind in _MATCHING:
            self._owner.codes.note_compared(items)
        if kind in _TESTS:
            if required is False and not defined.low:  # It may fail by having no value.
                required = None
            return self._terms.all([self._test(kind, items, arguments, required), defined]), TRUE
        if kind == "call":
            call = AppliedCall(self._owner.variables, *arguments)
            value, raises = self._owner.called(call, items)
            self._raising.append(self._terms.all([raises, defined]))
            return value, defined
        if kind in _FUNCTIONS:
            value, has_value = self._function(kind, places, items, arguments)
            return value, self._terms.all([defined, has_value])
        codes = self._owner.codes
        codes.note_compared(items)
        numbers = [list(map(codes.of, each)) for each in arguments]
        value, is_function = conditions.decomposed(self._terms, kind, items, numbers)
        return (value, defined) if is_function else (self._terms.all([value, defined]), TRUE)

    def _sum(self, root: int) -> tuple[Term, Term]:
        parts, defined, constant, stack = [], [], 0, [(root, 1)]
        while stack:
            index, factor = stack.pop()
            if index == root or index in self._inner:
                _, items, (weights, [own]), _ = self._steps[index]
                constant += factor * own
                stack += [(item, factor * weight) for item, weight in zip(items, weights)]
            else:
                parts.append((self._values[index], factor))
                defined.append(self._defined[index])
        return total(parts, constant), self._terms.all(defined)

    def _logic(self, kind: str, truths: list[Term]) -> Term:
        if kind == "not":
            return negated(truths[0])
        if kind == "xor":
            return negated(self._terms.equal(*truths))
        if kind == "implies":
            return self._terms.any([negated(truths[0]), truths[1]])
        return self._terms.all(truths) if kind == "and" else self._terms.any(truths)

    def _function(
        self, kind: str, places: Sequence[int], items: list[Term], arguments: Sequence[Any]
    ) -> tuple[Term, Term]:
        terms, owner = self._terms, self._owner
        match kind:
            case "variable":
                value = owner.values[self._declared.scope[arguments[0][0]]]
            case "constant":
                value = owner.constant(arguments[0][0])
            case "product":
                value = arithmetic.product(terms, *items)
            case "power":
                value = arithmetic.power(terms, items[0], arguments[0][0])
            case "absolute":
                value = arithmetic.absolute(terms, items[0])
            case "extremum":
                value = arithmetic.extremum(terms, items, arguments[0][0])
            case "lookup":
                scope = [self._declared.scope[self._steps[place][2][0][0]] for place in places]
                value = owner.looked_up(scope, arguments[0])
            case "quotient" | "remainder":
                quotient, remainder = arithmetic.divided(terms, *items)
                value = quotient if kind == "quotient" else remainder
                return value, negated(terms.equal(items[1], FALSE))
            case "element":
                keys = list(map(owner.codes.of, arguments[0]))
                place, is_key = arithmetic.place_of(terms, items[0], keys)
                array = items[1:] or list(map(owner.constant, arguments[1]))
                return arithmetic.item_at(terms, array, place), is_key
        return value, TRUE

    def _test(
        self, kind: str, items: list[Term], arguments: Sequence[Any], required: bool | None
    ) -> Term:
        terms, codes, must_hold = self._terms, self._owner.codes, required is True
        match kind:
            case "all_different" | "no_overlap" if not must_hold:
                return conditions.decomposed(terms, kind, items, arguments[:1])[0]
            case "all_different":
                return conditions.all_different(terms, items, arguments[0])
            case "table":
                rows = rows_of(list(map(codes.of, arguments[0])), len(items))
                return conditions.in_table(terms, items, rows, required)
            case "circuit":
                return tours.circuit(terms, items, must_hold)
            case "subcircuit":
                return tours.subcircuit(terms, items, must_hold)
            case "routes":
                [depots], demands, [capacity] = arguments
                return tours.routes(terms, items, depots, demands, capacity, must_hold)
            case "no_overlap":
                return schedules.no_overlap(terms, schedules.tasks(items, 2, bool(arguments)))
            case "cumulative":
                tasks = schedules.tasks(items[:-1], 3, bool(arguments))
                return schedules.cumulative(terms, tasks, items[-1], must_hold)
            case "regular":
                sources, values, targets, accepting = arguments
                moves = dict(zip(zip(sources, map(codes.of, values)), targets))
                return conditions.regular(terms, items, moves, accepting, must_hold)
            case "member":
                term, ends = items[0], arguments[0]
                intervals = [self._interval(term, *pair) for pair in zip(ends[::2], ends[1::2])]
            case _:
                term, intervals = minus(*items), RELATIONS[kind]
        if must_hold:
            terms.require_within(term, intervals)
            return TRUE
        return terms.within(term, intervals)

    def _interval(self, term: Term, first: Any, last: Any) -> tuple[int, int]:
        codes = self._owner.codes
        if first is last or first == last:
            return codes.of(first), codes.of(first)
        return first, min(last, codes.first_word - 1) if term.has_words else last
