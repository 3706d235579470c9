"""Hands variables and constraints to the core."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from csplab import _core
from csplab._base import limits
from csplab._model.advice import Stage
from csplab._model.constraints.declared import Declared
from csplab._model.constraints.predicates import AppliedCall, Call
from csplab._model.expressions.programs import Step
from csplab._model.variables import Variables

_CORE_RELATIONS = {"==": 0, "!=": 1}
#: Operators that the core knows by another name, and whether it takes their items the other way.
_CORE_OPERATORS = {">": ("<", -1), ">=": ("<=", -1), "xor": ("!=", 1), "implies": ("<=", 1)}
_UNCHANGED = frozenset(["variable", "sum", "==", "!=", "<", "<=", "not", "and", "or", "product"])
_LONG = 256


class Compiled(NamedTuple):
    model: _core.Model
    #: The predicates that the core calls.
    calls: list[Call]
    objective: _core.Objective | None


def compile_model(
    variables: Variables,
    constraints: Iterable[Declared],
    check_time: Callable[[], None] | None = None,
    only: Sequence[int] | None = None,
    objective: Declared | None = None,
    advice: Iterable[Stage] = (),
) -> Compiled:
    """With `only`, the model has just those variables, in that order."""
    builder, ids = _core.Builder(), {}
    domains = variables.domains() if only is None else list(map(variables.domain, only))
    for domain in dict.fromkeys(domains):
        numbers = variables.numbering.numbers(domain)
        if isinstance(numbers, range) and domain.size > 1:
            ids[domain] = builder.spaced(numbers.start, numbers.step, domain.size)
        else:
            ids[domain] = builder.listed(numbers)
    builder.variables(list(map(ids.__getitem__, domains)))

    renamed = only and {var: place for place, var in enumerate(only)}

    def scope(declared: Declared) -> Sequence[int]:
        return [renamed[var] for var in declared.scope] if renamed else declared.scope

    translator = _Translator(variables)
    for declared in constraints:
        if declared.kind != "expression":
            arguments = translator.arguments(declared)
            builder.post(declared.kind, scope(declared), arguments, declared.quiet)
        elif is_one_rule(declared):
            kind, _, arguments, _ = translator.node(declared.arguments[0][-1])
            builder.post(kind, scope(declared), arguments, False)
        else:
            builder.post_condition(scope(declared), translator.nodes(declared))
        if check_time:
            check_time()
    for stage in advice:
        builder.advise(*stage)
    goal, progress = None, check_time and (lambda *_: check_time())
    if objective is not None:
        goal = builder.objective(scope(objective), translator.nodes(objective), progress)
    return Compiled(builder.build(translator.calls), translator.calls, goal)


def is_one_rule(declared: Declared) -> bool:
    """Whether an expression is plainly one rule on its variables, and so needs no flattening."""
    kind, items, _, _ = declared.arguments[0][-1]
    return kind in ("all_different", "table") and type(items) is range


class _Translator:
    """Says constraints in the core's terms."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self.calls: list[Call] = []
        #: The long lists that are numbers already, by id. Many tables may share their cells.
        self._plain: dict[int, Sequence[int]] = {}

    def _numbers(self, values: Sequence[Any]) -> Sequence[int]:
        if id(values) in self._plain:
            return values
        kinds, number = set(map(type, values)), self._variables.numbering.number
        if kinds == {int} and min(values) > -limits.NUMBER and max(values) < limits.NUMBER:
            if len(values) > _LONG:
                self._plain[id(values)] = values
            return values
        numbers = {value: number(value) for value in dict.fromkeys(values)}
        return list(map(numbers.__getitem__, values))

    def nodes(self, declared: Declared) -> list[Any]:
        return [it if it[0] in _UNCHANGED else self.node(it) for it in declared.arguments[0]]

    def node(self, step: Step) -> Step:
        kind, items, arguments, _ = step
        if kind == "constant":
            arguments = [[self._variables.numbering.number(arguments[0][0])]]
        elif kind in _CORE_OPERATORS:
            kind, direction = _CORE_OPERATORS[kind]
            items = items[::direction]
        elif kind == "call":
            self.calls.append(AppliedCall(self._variables, *arguments))
            arguments = [[len(self.calls) - 1], [limits.CALL_RESULT]]
        elif kind == "all_different":  # In a stored pickle, an empty list follows the offsets.
            arguments = arguments[:1]
        else:
            arguments = list(map(self._numbers, arguments))
        return kind, items, arguments, None

    def arguments(self, declared: Declared) -> Sequence[Any]:
        kind, arguments = declared.kind, declared.arguments
        if kind == "all_different":
            return [arguments[0] or [0] * len(declared.scope)]
        if kind == "linear":
            weights, relation, constant, *by_place = arguments
            constant = min(constant, limits.NUMBER)  # No sum reaches that.
            return [weights, [_CORE_RELATIONS[relation]], [constant], [len(by_place)]]
        if kind == "answers":
            return arguments[:1]
        if kind == "predicate":
            self.calls.append(Call(self._variables, declared))
            return [[len(self.calls) - 1]]
        return arguments
