"""A Python function inside an expression: evaluated at once if small, else during search."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from csplab._base import limits
from csplab._base.arguments import PLAIN, brief
from csplab._base.errors import ModelError
from csplab._model.constraints.captures import Frozen
from csplab._model.constraints.predicates import has_few_tuples, raises_again
from csplab._model.expressions import evaluation, faults, programs
from csplab._model.expressions.nodes import Fault, Node, Type, VariableNode
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    Variable,
    constant,
    expression,
    type_of,
)
from csplab._model.inputs import is_nan, truth
from csplab._model.variables import Variables


def apply(function: Callable[..., Any], *items: Any) -> Expression:
    """The result of a pure `function` of a few `items`, as an expression.

    Each item is an expression or a constant. The function gets their values, and is evaluated as
    the predicate of `Problem.add_constraint` is.

    >>> p = Problem()
    >>> word = p.var("word", ["cat", "horse", "ox"])
    >>> p.maximize(apply(len, word)).assignment
    {'word': 'horse'}
    """
    if not callable(function):
        raise TypeError(f"apply takes a function first, not {brief(function)}")
    inputs, name = list(map(expression, items)), getattr(function, "__name__", "function")
    form, fault = ("apply", name, *(None for _ in inputs)), faults.inherited(inputs)
    variables = programs.of(Node("call", inputs, Type.INT))[0]
    is_small = has_few_tuples(variable._domain.size for variable in variables)
    keys = {(variable._problem_id, variable.name) for variable in variables}
    is_one_problem = len(keys) == len(variables) and len({key[0] for key in keys}) <= 1
    can_tabulate = is_small and is_one_problem and not fault
    if (results := _tabulated(function, inputs, variables) if can_tabulate else None) is None:
        arguments = Frozen(function), name, list(map(evaluation.own_numbers, inputs))
        return Compound("call", inputs, Type.INT, limits.CALL_RESULT, arguments, form, fault)
    type, magnitude = type_of([constant(result) for result in dict.fromkeys(results)])
    if all(isinstance(result, bool) for result in results):
        type = Type.CONDITION
    if type is Type.REAL and any(map(is_nan, results)):
        fault = Fault("{} gives NaN, which is no number")
    form = "apply", name, *map(_written, inputs)
    return Compound("lookup", variables, type, magnitude, [results], form, fault)


def _written(item: Expression) -> str | tuple[Any]:
    """An item's text or, for `slips` to see, a constant that could be a variable's name."""
    is_plain = item._kind == "constant" and type(item._value) in PLAIN
    return (item._value,) if is_plain else repr(item)


def _tabulated(
    function: Callable[..., Any], inputs: Sequence[Expression], own: Sequence[VariableNode]
) -> list[Any] | None:
    """`None` if some tuple has no result. Search then decides whether that tuple ever matters."""
    variables = Variables()
    for variable in own:
        variables.problem_id = variable._problem_id
        variables.add([variable.name], variable._domain.items)
    tuples = list(product(*(range(variable._domain.size) for variable in own)))
    columns = [_column(item, variables, tuples) for item in inputs]
    if any(value is evaluation.UNDEFINED for column in columns for value in column):
        return None
    results = []
    for arguments in zip(*columns) if columns else [()]:
        try:
            result = function(*arguments)
        except Exception:
            if raises_again(function, arguments):
                return None
            raise
        if isinstance(result, Expression):
            raise ModelError(
                f"the function in apply gave `{result}`, so it reads a variable from outside; "
                "pass that variable as one of the items"
            )
        if result is None or isinstance(result, Iterator):
            raise ModelError(
                f"the function in apply gave {brief(result)} for {brief(arguments)}. "
                + str(truth(result))
            )
        results.append(result if type(result) in (int, bool) else constant(result)._value)
    return results


def _column(item: Expression, variables: Variables, tuples: Sequence[Sequence[int]]) -> list[Any]:
    if isinstance(item, Variable):
        var, values = variables.index(item.name), item._domain.items
        return [values[row[var]] for row in tuples]
    if item._kind == "constant":
        return [item._value] * len(tuples)
    return evaluation.values(item, variables, range(variables.size), tuples)
