"""Walks CPMpy's expressions, at any depth, and declares them in a `Problem`."""

from collections.abc import Callable, Container, Iterator
from typing import Any

import numpy as np
from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import BoolVal
from cpmpy.expressions.core import Expression as Node
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl

from csplab._base.arguments import brief
from csplab._base.errors import ModelError
from csplab._languages.cpmpy.meanings import MEANINGS, conjunction, have_values, only_if
from csplab._model.expressions import programs
from csplab._model.expressions.operators import Expression, Variable, expression
from csplab._problems.problem import Problem

_LISTS = (list, tuple, np.ndarray, np.flatiter)
#: By `id`, each node with its meaning. Holding the node keeps that `id` its own. A node itself
#: makes a poor key, since its hash prints the whole tree.
_Done = dict[int, tuple[Any, Any]]


def leaves(thing: Any) -> Iterator[Any]:
    """What is in nested lists and arrays."""
    stack = [thing]
    while stack:
        if isinstance(thing := stack.pop(), _LISTS):
            stack += reversed(thing.ravel().tolist() if isinstance(thing, np.ndarray) else [*thing])
        else:
            yield thing


def _children(node: Any) -> list[Any]:
    if isinstance(node, _NumVarImpl):
        return [node._bv] if isinstance(node, NegBoolView) else []
    args = [arg for arg in node.args if not isinstance(arg, np.ndarray) or arg.dtype == object]
    return [leaf for leaf in leaves(args) if isinstance(leaf, Node)]


def _in_order(things: Any, done: Container[int] = ()) -> Iterator[Any]:
    """Each node that is not `done`, once, after its arguments."""
    stack = [(leaf, False) for leaf in leaves(things) if isinstance(leaf, Node)][::-1]
    seen = set()
    while stack:
        node, is_ready = stack.pop()
        if is_ready:
            yield node
        elif id(node) not in seen and id(node) not in done:
            seen.add(id(node))
            stack.append((node, True))
            stack += [(child, False) for child in reversed(_children(node))]


def variables_in(things: Any) -> list[Any]:
    variables = (node for node in _in_order(things) if isinstance(node, _NumVarImpl))
    return [variable for variable in variables if not isinstance(variable, NegBoolView)]


def _replaced(thing: Any, done: _Done) -> Any:
    """Nested lists, with meanings for nodes and Python's numbers for numpy's."""
    if isinstance(thing, Node):
        return done[id(thing)][1]
    if isinstance(thing, np.ndarray | np.generic):
        return _replaced(thing.tolist(), done) if thing.dtype == object else thing.tolist()
    return [_replaced(item, done) for item in thing] if isinstance(thing, _LISTS) else thing


def _native(node: Any) -> Callable[..., Any] | None:
    """A user's own global may share its name with one of CPMpy's, and mean something else."""
    method = getattr(node, "decompose", node.value)
    is_built_in = method.__module__.startswith("cpmpy.expressions.") and not hasattr(node, "novar")
    return MEANINGS.get(node.name) if is_built_in else None


def _arguments(node: Any, done: _Done) -> list[Any]:
    """Some globals keep a part of their meaning outside their `args`."""
    args: list[Any] = _replaced(node.args, done)
    match node.name:
        case "gcc":
            return [*args, node.closed]
        case "regular":
            return [args[0], node.trans_dict, *node.args[2:]]
        case "mdd":
            moves = {(a, value): b for a, row in node.mapping.items() for value, b in row.items()}
            return [*args, moves, node.root_node, list(moves.values())]
    return args


def _conjuncts(condition: Expression) -> Iterator[Expression]:
    """Taken apart, a conjunction prunes sooner in a textbook search, and is blamed more finely."""
    stack, seen = list[Any]([condition]), set()
    while stack:
        if id(part := stack.pop()) in seen:
            continue
        seen.add(id(part))
        if part._kind == "and" and part._form[0] == "all_of":
            stack += reversed(part._items)
        elif part._kind != "constant" or not part._value:
            yield part


class Translation:
    """A problem, and the CPMpy variables that it has. CPMpy tells those apart by name."""

    def __init__(self) -> None:
        self.problem = Problem()
        self.originals: dict[str, Any] = {}
        self._variables: dict[str, Variable] = {}

    def add(self, constraints: Any) -> None:
        """Adds all of them, or none if one is refused."""
        done: _Done = {}
        named = []
        for node in leaves(constraints):
            if not (
                node.is_bool() if isinstance(node, Node) else isinstance(node, bool | np.bool_)
            ):
                raise NotSupportedError(f"{brief(node)} is not a constraint")
            programs.check(condition := expression(self._translated(node, done)))
            description = getattr(node, "_description", None)
            named.append((condition, description.text or None if description else None))
        for condition, name in named:
            self.problem.add(list(_conjuncts(condition)), name=name)

    def translated(self, things: Any) -> Any:
        return self._translated(things, {})

    def _translated(self, things: Any, done: _Done) -> Any:
        for node in _in_order(things, done):
            done[id(node)] = node, self._meaning(node, done)
        return _replaced(things, done)

    def _meaning(self, node: Any, done: _Done) -> Any:
        if isinstance(node, NegBoolView):
            return ~_replaced(node._bv, done)
        if isinstance(node, _NumVarImpl):
            return self._variable(node)
        if isinstance(node, BoolVal):
            return bool(node.value())
        found = native(*_arguments(node, done)) if (native := _native(node)) else None
        return self._decomposed(node, done) if found is None else found

    def _variable(self, node: Any) -> Variable:
        first = self.originals.setdefault(node.name, node)
        if (first.lb, first.ub) != (node.lb, node.ub):
            raise ModelError(
                f"two variables are named {node.name!r}, over {first.lb}..{first.ub} and "
                f"{node.lb}..{node.ub}; give each its own name"
            )
        if node.name not in self._variables:
            values = range(node.lb, node.ub + 1)
            labels = list(map(bool, values)) if node.is_bool() else values
            self._variables[node.name] = self.problem.var(node.name, labels)
        return self._variables[node.name]

    def _decomposed(self, node: Any, done: _Done) -> Any:
        if not hasattr(node, "decompose"):
            raise NotSupportedError(f"csplab has no `{node.name}`, which has no decomposition")
        # A decomposition takes its arguments to be defined, and may not even mention them all.
        guards = have_values(_replaced(_children(node), done))
        value, definitions = self._translated(node.decompose(), done)
        definition = expression(conjunction(definitions))
        if guards and definitions:
            definition = conjunction(guards).implies(definition)
        self.problem.add(list(_conjuncts(definition)))
        return conjunction([*leaves(value), *guards]) if node.is_bool() else only_if(guards, value)
