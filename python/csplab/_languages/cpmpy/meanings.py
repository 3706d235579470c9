"""CPMpy's operators and globals in csplab's terms. Each means what its `value()` computes.

In both, a division by zero or an index out of range makes the nearest condition false.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from csplab._model.expressions import extents
from csplab._model.expressions.operators import (
    Expression,
    Variable,
    as_condition,
    bit,
    expression,
    weighted,
)
from csplab._model.functions.automata import regular
from csplab._model.functions.lookups import element
from csplab._model.functions.orders import increasing, lex_less, lex_less_equal
from csplab._model.functions.relations import (
    all_different,
    all_equal,
    cardinality,
    in_table,
    inverse,
)
from csplab._model.functions.schedules import cumulative, no_overlap
from csplab._model.functions.totals import (
    all_of,
    any_of,
    count_distinct,
    count_of,
    maximum,
    minimum,
)
from csplab._model.functions.tours import circuit
from csplab._model.objectives import undefined_where

#: Expressions and constants.
Items = list[Any]


def have_values(items: Iterable[Any]) -> list[Expression]:
    """The conditions under which none of them is undefined."""
    cases = (undefined_where(item) for item in items if isinstance(item, Expression))
    return [~case for case in cases if case is not None]


def only_if(conditions: list[Expression], number: Any) -> Any:
    """It is undefined unless they hold."""
    return element([number], 1 - all_of(conditions)) if conditions else number


def conjunction(parts: list[Any]) -> Any:
    return parts[0] if len(parts) == 1 else all_of(parts)


def _bounds(thing: Any) -> tuple[float, float]:
    item = expression(thing)
    return (-math.inf, math.inf) if item._magnitude is None else extents.bounds(item)


def _sign_and_size(thing: Any) -> tuple[Any, Expression]:
    item, (low, high) = expression(thing), _bounds(thing)
    if low >= 0:
        return 1, item
    return (-1, -item) if high <= 0 else (1 - 2 * (item < 0), abs(item))


def _quotient(a: Any, b: Any) -> Any:
    """CPMpy rounds towards zero, and csplab down."""
    (a_sign, a_size), (b_sign, b_size) = _sign_and_size(a), _sign_and_size(b)
    return a_sign * b_sign * (a_size // b_size)


def _remainder(a: Any, b: Any) -> Any:
    sign, size = _sign_and_size(a)
    return sign * (size % _sign_and_size(b)[1])


def _element(items: Items, index: Any) -> Any:
    if expression(index)._kind == "constant":  # Out of range, it is undefined and not refused.
        index = maximum([index])
    # A list is refused if its index seems to count from 1.
    is_suspect = isinstance(index, Variable) and _bounds(index)[0] > 0
    return element(dict(enumerate(items)) if is_suspect else items, index)


def _cell(array: Items, *indices: Any) -> Any:
    cells, terms = [array], list[tuple[Any, int]]()
    for index in indices:
        size, (low, high) = len(cells[0]), _bounds(index)
        if low < 0 or high >= size:  # It must not run on into the next row.
            index = _element(list(range(size)), index)
        terms = [(earlier, stride * size) for earlier, stride in terms] + [(index, 1)]
        cells = [cell for row in cells for cell in row]
    return _element(cells, weighted(terms))


def _among(items: Items, values: list[int]) -> Any:
    total = weighted([(expression(item).isin(values), 1) for item in items])
    return only_if(have_values(items), total)


def _on_places(constraint: Callable[..., Expression], *lists: Items) -> Expression:
    """Places that seem to count from 1 are refused. They fail since none of them is 0."""
    for places in lists:
        if places and not any(low <= 0 <= high for low, high in map(_bounds, places)):
            return any_of([place == 0 for place in places])
    return constraint(*lists)


def _different_except(items: Items, values: list[int]) -> Expression | None:
    return all_different(items, values[0]) if len(values) == 1 else None


def _counts(items: Items, values: list[int], counts: Items, is_closed: bool) -> Any:
    if len(set(values)) == len(values):
        parts = [cardinality(items, dict(zip(values, counts)))]
    else:
        parts = [count_of(items, value) == count for value, count in zip(values, counts)]
    return conjunction(parts + [expression(item).isin(values) for item in items if is_closed])


def _automaton(items: Items, moves: Mapping[Any, Any], start: Any, accepting: list[Any]) -> Any:
    """States are numbered and idle ones dropped, since csplab takes those for misspellings."""
    used = dict.fromkeys([*(state for state, _ in moves), *moves.values()])
    if start not in used:
        return not items and start in accepting
    number: dict[Any, Any] = {state: place for place, state in enumerate(used)}
    table = {(number[state], value): number[to] for (state, value), to in moves.items()}
    return regular(items, table, number[start], [number[end] for end in accepting if end in used])


def _tasks(
    starts: Items,
    durations: Items,
    *rest: Any,
    has_capacity: bool = False,
    is_optional: bool = False,
) -> Any:
    """`rest` has the ends if there are any, the demands and capacity, and the presences."""
    others, parts = list(rest), []
    present = list(map(_truth, others.pop())) if is_optional else None

    def require(task: int, condition: Any) -> None:
        parts.append(present[task].implies(condition) if present else condition)

    def not_negative(amounts: Items) -> Items:
        """CPMpy's constraint is false for a negative one, which csplab would refuse."""
        amounts = list(amounts)
        for task, amount in enumerate(amounts):
            if _bounds(amount)[0] < 0:
                require(task, amount >= 0)
                amounts[task] = maximum([amount, 0])
        return amounts

    if has_capacity:
        capacity, demands = others.pop(), not_negative(others.pop())
        whole = cumulative(starts, not_negative(durations), demands, capacity, present=present)
        parts += [capacity >= 0] if _bounds(capacity)[0] < 0 else []
    else:
        whole = no_overlap(starts, not_negative(durations), present=present)
    for ends in others:
        for task, (start, duration, end) in enumerate(zip(starts, durations, ends)):
            require(task, start + duration == end)
        parts += have_values(ends) if present else []
    return conjunction([whole, *parts])


def _truth(thing: Any) -> Any:
    found = as_condition(thing)
    return expression(thing) != 0 if found is None else found


def _chain(order: Callable[[Items, Items], Expression], *rows: Items) -> Any:
    return conjunction([order(*pair) for pair in pairwise(rows)] or have_values(rows[0]))


#: By CPMpy's name, a function of the translated arguments. It may give `None`, to have the
#: expression decomposed. None uses `&`, `|` or `^`, since comparing those can be refused as a slip.
MEANINGS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": lambda *items: all_of(items),
    "or": lambda *items: any_of(items),
    "not": lambda item: ~bit(item),
    "->": lambda a, b: bit(a).implies(b),
    "xor": lambda *items: reduce(operator.ne, items) if items else False,
    "ite": lambda test, a, b: all_of([bit(test).implies(a), any_of([test, b])]),
    "sum": lambda *items: weighted([(item, 1) for item in items]),
    "wsum": lambda weights, items: weighted(list(zip(items, weights))),
    "sub": operator.sub,
    "-": operator.neg,
    "mul": operator.mul,
    "div": _quotient,
    "mod": _remainder,
    "pow": operator.pow,
    "abs": abs,
    "min": lambda *items: minimum(items),
    "max": lambda *items: maximum(items),
    "element": _element,
    "nd_element": _cell,
    "count": count_of,
    "among": _among,
    "nvalue": lambda *items: count_distinct(items),
    "nvalue_except": lambda items, value: count_distinct([*items, value]) - 1,
    "alldifferent": lambda *items: all_different(items),
    "alldifferent_except_0": _different_except,
    "alldifferent_except_n": _different_except,
    "allequal": lambda *items: all_equal(items),
    "circuit": lambda *items: _on_places(circuit, list(items)),
    "inverse": partial(_on_places, inverse),
    "indomain": lambda item, values: expression(item).isin(values),
    "table": lambda items, rows: in_table(items, rows) if items else bool(rows),
    "negative_table": lambda items, rows: (
        conjunction([~in_table(items, rows), *have_values(items)]) if items else not rows
    ),
    "gcc": _counts,
    "regular": _automaton,
    "mdd": _automaton,
    "no_overlap": _tasks,
    "no_overlap_optional": partial(_tasks, is_optional=True),
    "cumulative": partial(_tasks, has_capacity=True),
    "cumulative_optional": partial(_tasks, has_capacity=True, is_optional=True),
    "increasing": lambda *items: increasing(items),
    "decreasing": lambda *items: increasing(items[::-1]),
    "strictly_increasing": lambda *items: increasing(items, strict=True),
    "strictly_decreasing": lambda *items: increasing(items[::-1], strict=True),
    "lex_less": lex_less,
    "lex_lesseq": lex_less_equal,
    "lex_chain_less": partial(_chain, lex_less),
    "lex_chain_lesseq": partial(_chain, lex_less_equal),
}
