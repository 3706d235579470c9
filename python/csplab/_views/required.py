"""Finds, in a solution's problem, the global constraints that there are pictures of."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from csplab._base.arguments import brief
from csplab._base.errors import ModelError
from csplab._core import Assignment
from csplab._model.expressions.nodes import Node
from csplab._model.expressions.operators import rebuilt, variable_at
from csplab._model.labels import Cell
from csplab._views.optimum import Optimum


class Global(NamedTuple):
    name: str | None
    node: Node


def solution_of(thing: Any) -> Assignment:
    if isinstance(thing, Optimum):
        return thing.assignment
    if not isinstance(thing, Assignment):
        hint = "; if there is no solution, explain() says why" if thing is None else ""
        raise TypeError(f"pass a solution or an Optimum, not {brief(thing)}{hint}")
    return thing


def globals_of(solution: Assignment, *kinds: str) -> list[Global]:
    """Those of some kinds that the problem simply requires."""
    problem, found = solution._definition, []
    for declared in problem.constraints:
        if declared.kind == "expression" and any(s[0] in kinds for s in declared.arguments[0]):
            variables = [variable_at(problem.variables, var) for var in declared.scope]
            required = _required(rebuilt(variables, declared.arguments[0])[-1])
            found += [Global(declared.name, node) for node in required if node._kind in kinds]
    if not found:
        hint = "" if problem.constraints else "; a pickled solution leaves its constraints out"
        raise ModelError(
            f"the solution's problem has no {' or '.join(kinds)} constraint to draw{hint}"
        )
    return found


def _required(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        if (node := stack.pop())._kind == "and":
            stack += reversed(node._items)
        else:
            yield node


def label_of(name: Any) -> Any:
    """What an array's variable is indexed by, and any other variable's name."""
    if not isinstance(name, Cell):
        return name
    return name[1] if len(name) == 2 else name[1:]
