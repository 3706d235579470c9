"""What an expression can be, going by its variables' declared values. It may allow too much."""

from collections.abc import Sequence
from typing import Any

from csplab._model.expressions import programs
from csplab._model.expressions.nodes import Node, Type, VariableNode

Bounds = tuple[int, int]


def bounds(root: Node) -> Bounds:
    """Of an int with no fault."""
    known: dict[int, Bounds] = {}
    for node in programs.in_order(root) if root._items else [root]:
        if node._magnitude is not None:
            known[id(node)] = _bounds(node, [known.get(id(item), (0, 0)) for item in node._items])
    return known[id(root)]


def _hull(numbers: Sequence[Any]) -> Bounds:
    ends = (numbers[0], numbers[-1]) if isinstance(numbers, range) and numbers else numbers
    return int(min(ends, default=0)), int(max(ends, default=0))


def _bounds(node: Node, items: list[Bounds]) -> Bounds:
    size = node._magnitude or 0
    if isinstance(node, VariableNode):
        return _hull(node._domain.items)
    match node._kind, items:
        case ("constant" | "lookup", _) | ("element", [_]):
            return _hull(node._arguments[-1])
        case "element", [_, *choices]:
            return _hull([end for ends in choices for end in ends])
        case "sum", _:
            weights, [constant] = node._arguments
            terms = [sorted(weight * end for end in ends) for weight, ends in zip(weights, items)]
            return constant + sum(t[0] for t in terms), constant + sum(t[1] for t in terms)
        case "product", [a, b]:
            return _hull([x * y for x in a for y in b])
        case "extremum", _:
            pick = max if node._arguments[0][0] > 0 else min
            return pick(low for low, _ in items), pick(high for _, high in items)
        case "power", [(low, high)]:
            ends = [low, high, *([0] if low < 0 < high else [])]
            return _hull([end ** node._arguments[0][0] for end in ends])
        case "quotient", [a, (low, high)]:
            divisors = [d for d in (low, -1, 1, high) if d and low <= d <= high]
            return _hull([x // d for x in a for d in divisors])
        case "remainder", [_, (low, high)]:
            return min(low + 1, 0), max(high - 1, 0)
        case "absolute" | "count_of" | "count_distinct", _:
            return 0, size
    return (0, 1) if node._type is Type.CONDITION else (-size, size)


def values(roots: Sequence[Node], most: int) -> list[Any] | None:
    """Those that any of the expressions can have, unless they are more than `most`."""
    found: dict[Any, None] = {}
    stack, seen = list(reversed(roots)), set()
    while stack:
        node = stack.pop()
        source = node._domain if isinstance(node, VariableNode) else node
        if id(source) in seen or node._fault:
            continue
        seen.add(id(source))
        own: Sequence[Any] = ()
        if isinstance(node, VariableNode):
            own = node._domain.items
        elif node._kind == "element" and len(node._items) > 1:
            stack += node._items[1:]
        elif node._kind in ("constant", "lookup", "element"):
            own = list(dict.fromkeys(node._arguments[-1]))
        elif node._magnitude is not None:
            low, high = bounds(node)
            own = range(low, high + 1)
        found |= dict.fromkeys(own[: most + 1])
        if len(found) > most:
            return None
    return list(found)
