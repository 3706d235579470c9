"""Translates a problem's variables, constraints and objective."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from csplab._base import limits
from csplab._base.errors import LimitError
from csplab._model.constraints.declared import Declared
from csplab._model.constraints.predicates import AppliedCall, Call
from csplab._model.definition import Definition, Givens
from csplab._model.labels import Labels
from csplab._solve.cp_sat import arithmetic, conditions
from csplab._solve.cp_sat.codes import Codes
from csplab._solve.cp_sat.steps import RELATIONS, Program
from csplab._solve.cp_sat.terms import FALSE, MAX_VALUE, Term, Terms, fixed, minus, points, total

#: CP-SAT cannot call Python, so it gets a function's answer for every tuple, up to this many.
MAX_TUPLES = 1_000_000
_FIRST_WORD = 2**20
_BASE = 2**30


class Translation:
    """No domain may be empty."""

    def __init__(
        self,
        problem: Definition,
        givens: Givens,
        objective: Declared | None,
        check_time: Callable[[], None],
        first_word: int,
    ) -> None:
        self.variables, self.codes = problem.variables, Codes(first_word)
        self.terms = Terms(check_time)
        self._numbers: dict[Labels, Sequence[int]] = {}
        self.values = list(map(self._variable, self.variables.domains()))
        for var, position in givens:
            self.terms.require_equal(self.values[var], fixed(self._numbers_of(var)[position]))
        for declared in problem.constraints:
            check_time()
            self._post(declared)
        self.objective = FALSE if objective is None else self._objective(objective)

    def _variable(self, domain: Labels) -> Term:
        items = domain.items
        if isinstance(items, range) and (domain.largest_int or 0) < limits.NUMBER:
            self._numbers[domain] = items
            if items.step == 1:
                return self.terms.among(items)
            return total([(self.terms.between(0, domain.size - 1), items.step)], items.start)
        if domain not in self._numbers:
            self._numbers[domain] = list(map(self.codes.of, items))
        term = self.terms.among(sorted(self._numbers[domain]))
        return term._replace(has_words=any(map(self.codes.is_word, items)))

    def _numbers_of(self, var: int) -> Sequence[int]:
        return self._numbers[self.variables.domain(var)]

    def positions(self, value_of: Callable[[Any], int]) -> list[int]:
        """Each variable's value in a solution, by index."""
        numbers = (value_of(self.terms.linear(term)) for term in self.values)
        return [self._numbers_of(var).index(number) for var, number in enumerate(numbers)]

    def hint(self, var: int, position: int) -> None:
        term = self.values[var]
        for index, weight in term.weights.items():
            self.terms.hint(index, (self._numbers_of(var)[position] - term.constant) // weight)

    def constant(self, label: Any) -> Term:
        return fixed(self.codes.of(label))._replace(has_words=self.codes.is_word(label))

    def _post(self, declared: Declared) -> None:
        terms, arguments = self.terms, declared.arguments
        items = [self.values[var] for var in declared.scope]
        match declared.kind:
            case "expression":
                program = Program(self, declared, is_condition=True)
                terms.require(terms.any([program.truth(), program.raises]))
            case "all_different":
                self.codes.note_compared(items)
                conditions.all_different(terms, items, arguments[0] or [0] * len(items))
            case "linear":
                weights, relation, constant, *by_place = arguments
                if by_place:
                    items = list(map(self._place, declared.scope))
                left = total(zip(items, weights))
                constant = max(left.low - 1, min(constant, left.high + 1))
                terms.require_within(minus(left, fixed(constant)), RELATIONS[relation])
            case "apart":
                gaps = points(sign * distance for distance in arguments[0] for sign in (1, -1))
                terms.require_equal(terms.within(minus(*items), gaps), FALSE)
            case "answers":
                self._allow(declared.scope, arguments[0])
            case "predicate":
                self._allow(declared.scope, self._answers(Call(self.variables, declared)))
            case kind:
                raise NotImplementedError(f"the cp-sat back end has no translation of {kind}")

    def _objective(self, declared: Declared) -> Term:
        program = Program(self, declared, is_condition=False)
        self.terms.require(self.terms.any([program.defined, program.raises]))
        # A solution at which a function raises beats all others, so that the error comes out.
        return self.terms.either(program.raises, fixed(program.value.low - 1), program.value)

    def _place(self, var: int) -> Term:
        return arithmetic.place_of(self.terms, self.values[var], self._numbers_of(var))[0]

    def _allow(self, scope: Sequence[int], answers: Sequence[int]) -> None:
        """Lists the allowed tuples, or the others if they are fewer."""
        listed = 2 * sum(answers) <= len(answers)
        tuples = product(*map(self._numbers_of, scope))
        rows = [row for row, answer in zip(tuples, answers) if bool(answer) == listed]
        is_row = conditions.in_table(self.terms, [self.values[var] for var in scope], rows, listed)
        self.terms.require_equal(is_row, fixed(int(listed)))

    def _answers(self, call: Call) -> list[bool]:
        """A tuple that raises is allowed. If a solution has it, our checker raises the error."""
        answers = []
        for arguments in _tuples(call, call.domains):
            self.terms.check_time()
            try:
                answer = call.function(*arguments)
            except Exception:
                if not call.raises_again(arguments):
                    raise
                answer = True
            answers.append(call.judge(arguments, answer))
        return answers

    def looked_up(self, scope: Sequence[int], results: Sequence[Any]) -> Term:
        has_words = any(map(self.codes.is_word, results))
        numbers = list(map(self.codes.of, results)) if has_words else list(map(_int, results))
        items, columns = [self.values[var] for var in scope], list(map(self._numbers_of, scope))
        return self._tabled(items, columns, numbers)._replace(has_words=has_words)

    def called(self, call: AppliedCall, inputs: Sequence[Term]) -> tuple[Term, Term]:
        """The function's result, and whether it raises instead."""
        columns, number = list(map(self.terms.values, inputs)), self.variables.numbering.number
        results = []
        for row in _tuples(call, columns):
            self.terms.check_time()
            labels = map(self.codes.label, row, inputs)
            results.append(call.evaluate(list(map(number, labels)), may_wait=True))
        value = self._tabled(inputs, columns, [result or 0 for result in results])
        return value, self._tabled(inputs, columns, [int(result is None) for result in results])

    def _tabled(
        self, inputs: Sequence[Term], columns: Sequence[Sequence[int]], results: Sequence[int]
    ) -> Term:
        if max(map(abs, results)) > MAX_VALUE:  # As scaled floats are. Each digit fits a variable.
            digits = zip(*(divmod(result, _BASE) for result in results))
            high, low = (self._tabled(inputs, columns, column) for column in digits)
            return total([(high, _BASE), (low, 1)])
        value = self.terms.among(sorted(set(results)))
        if value.weights:
            rows = [(*row, result) for row, result in zip(product(*columns), results)]
            conditions.in_table(self.terms, [*inputs, value], rows, True)
        return value


def _int(number: Any) -> int:
    return int(number.real)


def _tuples(call: Call, columns: Sequence[Sequence[Any]]) -> "product[tuple[Any, ...]]":
    if math.prod(len(column[: MAX_TUPLES + 1]) for column in columns) > MAX_TUPLES:
        raise LimitError(
            f'backend="cp-sat" cannot call Python, and {call.title} has over {MAX_TUPLES:,} '
            "tuples, too many to list; write it as an expression, or leave out the backend"
        )
    return product(*columns)


def translated(
    problem: Definition, givens: Givens, objective: Declared | None, check_time: Callable[[], None]
) -> Translation:
    first_word = _FIRST_WORD
    while (done := Translation(problem, givens, objective, check_time, first_word)).codes.clash():
        first_word = done.codes.needed
    return done
