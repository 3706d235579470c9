"""Makes a `Problem` of a file's items.

MiniZinc introduces a variable for each part of an expression. Most are put back into their
expressions here, so that the problem reads as the model did, and the solver sees whole formulas.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby, product
from typing import Any

from csplab._base.errors import CspError, LimitError
from csplab._languages.flatzinc import spans
from csplab._languages.flatzinc.arithmetic import sum_of
from csplab._languages.flatzinc.items import Call, Items, Span, Term
from csplab._languages.flatzinc.rules import RULES
from csplab._model.advice import Stage
from csplab._model.constraints.declared import Declared
from csplab._model.expressions import programs
from csplab._model.expressions.nodes import Type
from csplab._model.expressions.operators import Expression, variable_at
from csplab._model.labels import Cell
from csplab._problems.problem import Problem

#: An expression of up to so many steps is copied to each use, unless it has very many. A larger
#: one must have one use.
_SMALL, _MANY_USES = 6, 32
_TRUTHS = [False, True]


def build(items: Items, check_time: Callable[[], None]) -> Problem:
    """Afterwards each term has its `node`."""
    _name_outputs(items)
    return _Builder(items, check_time).build()


def _name_outputs(items: Items) -> None:
    """A variable goes by its own name if that is printed, and otherwise by its first cell's."""
    named: set[Term] = set()
    for name, axes, terms in sorted(items.outputs, key=lambda output: output.axes is not None):
        for term, index in zip(terms, product(*axes or ()) if terms else ()):
            if term.name is not None and term not in named:
                term.name, term.is_introduced = Cell((name, *index)) if axes else name, False
                named.add(term)


def _domain(term: Term) -> Any:
    return _TRUTHS if term.is_bool else term.values or range(term.low, term.high + 1)


def _is_definition(call: Call, term: Term) -> bool:
    """Whether it gives the term one value, whatever the others take."""
    name, arguments = call.predicate, call.arguments
    if name in ("int_lin_eq", "int_eq"):
        return term in call.terms and abs(_equation(call)[0][call.terms.index(term)]) == 1
    result = RULES[name].result
    if result is None or arguments[result] is not term or name in ("int_div", "int_mod"):
        return False
    return "element" not in name or 1 <= arguments[0].low <= arguments[0].high <= len(arguments[1])


def _equation(call: Call) -> tuple[list[int], int]:
    return ([1, -1], 0) if call.predicate == "int_eq" else (call.arguments[0], call.arguments[2])


def _solved_for(term: Term, call: Call) -> tuple[list[int], int]:
    """The other terms' weights, and the constant."""
    weights, total = _equation(call)
    sign = weights[place := call.terms.index(term)]
    return [-sign * weight for weight in weights[:place] + weights[place + 1 :]], sign * total


def _operands(term: Term, call: Call) -> list[Term]:
    others = call.terms[:]
    others.remove(term)
    return others


def _applied(call: Call) -> tuple[Any, Any]:
    """What its rule builds, and its result, if it has one."""
    signature, build, result = RULES[call.predicate]
    nodes = [
        it.node if letter in "ib" else [term.node for term in it] if letter in "IB" else it
        for letter, it in zip(signature, call.arguments)
    ]
    own = None if result is None else nodes.pop(result)
    return build(*nodes), own


def _condition(call: Call) -> Any:
    built, result = _applied(call)
    if result is None:
        return built
    if result._kind == "constant" and result._type is built._type is Type.CONDITION:
        return built if result._value else ~built
    return result == built


class _Builder:
    def __init__(self, items: Items, check_time: Callable[[], None]) -> None:
        self._items, self._check_time, self._problem = items, check_time, Problem()
        self._draft = self._problem._draft
        self._definitions = {
            term: call
            for call in items.calls
            if (term := call.defines) and term.is_introduced and _is_definition(call, term)
        }
        self._uses = Counter(chain.from_iterable(call.terms for call in items.calls))
        if items.objective:
            self._uses[items.objective] += 1
        #: Where the item at hand starts.
        self._at = 0

    def build(self) -> Problem:
        definitions = self._definitions
        with self._located():
            own = (term for term in self._items.variables if term not in definitions)
            for _, alike in groupby(own, _domain):
                self._declare(list(alike))
            for count, term in enumerate(list(definitions)):
                if term.node is None:
                    self._resolve(term)
                if not count % 1024:
                    self._check_time()
            for count, call in enumerate(self._items.calls):
                if call.defines is None or definitions.get(call.defines) is not call:
                    self._at = call.at
                    self._post(_condition(call), call.name)
                if not count % 1024:
                    self._check_time()
        self._advise()
        return self._problem

    def _advise(self) -> None:
        """What was put back into an expression follows from the rest, so it is left out."""
        for terms, pick, first_try in self._items.searches:
            own = [term.node for term in terms if term.node._kind == "variable"]
            if scope := programs.scope_of(self._draft.variables, own):
                self._draft.advice += (Stage(scope, pick, first_try),)

    @contextmanager
    def _located(self) -> Iterator[None]:
        try:
            yield
        except CspError as error:
            self._check_time()
            cause = LimitError(error) if "could overflow" in str(error) else error
            raise self._items.error(self._at, cause) from None

    def _declare(self, terms: list[Term]) -> None:
        variables, self._at = self._draft.variables, terms[0].at
        variables.add([term.name for term in terms], _domain(terms[0]))
        for var, term in enumerate(terms, variables.size - len(terms)):
            term.node = variable_at(variables, var)
            self._definitions.pop(term, None)

    def _post(self, condition: Expression, name: str | None) -> None:
        """Not by `Problem.add`, whose checks for a person's slips would refuse valid files."""
        programs.check(condition)
        own, steps = programs.of(condition)
        scope = programs.scope_of(self._draft.variables, own)
        self._draft.add(Declared("expression", scope, (steps,), name))

    def _resolve(self, root: Term) -> None:
        """Operands first, without recursion. A definition that needs itself defines nothing."""
        stack, started = [root], set()
        while stack:
            if (term := stack[-1]).node is not None:
                stack.pop()
                continue
            operands = _operands(term, call := self._definitions[term])
            if not (missing := [each for each in operands if each.node is None]):
                self._substitute(term, call, operands)
            elif term in started:
                self._declare([term])
            else:
                started.add(term)
                stack += missing

    def _substitute(self, term: Term, call: Call, operands: list[Term]) -> None:
        self._at = call.at
        is_linear = call.predicate in ("int_lin_eq", "int_eq")
        size = sum([each.size for each in operands]) + (call.predicate != "bool2int")
        if call.predicate in ("array_int_element", "array_bool_element"):
            size += len(call.arguments[1])
        span: Span = 0, 1
        if is_linear:
            weights, total = _solved_for(term, call)
            span = spans.of_sum(weights, operands, total)
        elif not term.is_bool:
            span = spans.of_result(call)
        binds = span[0] < term.low or span[1] > term.high
        if term.values:
            is_lookup = call.predicate == "array_int_element"
            binds = not (is_lookup and set(term.values).issuperset(spans.reached(call)))
        # A domain that binds prunes more on a variable, unless it only shifts another's.
        is_costly = self._uses[term] > (2 if size > _SMALL else _MANY_USES) and size > 1
        if is_costly or (binds and (size > 2 or not is_linear)):
            return self._declare([term])
        if is_linear:
            node = sum_of(weights, [each.node for each in operands], total)
        else:
            node = _applied(call)[0]
        if node._fault:
            return self._declare([term])
        term.node = node == 1 if term.is_bool and node._type is not Type.CONDITION else node
        term.size = size
        if binds:
            self._post(node.isin(_domain(term)), call.name)
