"""The global constraints, and the functions of several expressions.

Each only declares: a kind that the core has registered, its items and its constant arguments.
"""

import math
import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, suggestion
from csplab._base.errors import ModelError
from csplab._model import inputs
from csplab._model.expressions import faults
from csplab._model.expressions.nodes import Fault, Form, Type
from csplab._model.expressions.operators import (
    Compound,
    Expression,
    Variable,
    arithmetic,
    bit,
    condition,
    constant,
    expression,
    type_of,
)
from csplab._model.near_misses import near_miss


def items_of(things: Any, what: str = "items", in_order: bool = True) -> list[Expression]:
    if isinstance(things, Expression):
        raise TypeError(f"{what} must be a list, not {brief(things)}; put it in a list")
    read = inputs.sequence if in_order or isinstance(things, Mapping) else inputs.members
    found = read(inputs.cells(things), what, limits.VALUES)
    if found and isinstance(found[0], str) and all(isinstance(thing, str) for thing in found):
        raise TypeError(
            f"the {what} {brief(found)} are all words; for variables, pass problem.vars(names)"
        )
    return list(map(expression, found))


def _names_of(items: list[Expression]) -> list[Any] | None:
    names = [item.name for item in items if isinstance(item, Variable)]
    return names if len(names) == len(items) else None


def total_magnitude(items: Iterable[Expression]) -> int:
    return sum(item._magnitude or 0 for item in items)


def all_of(conditions: Iterable[Any]) -> Expression:
    """The condition that all of the `conditions` hold.

    >>> all_of(x > 0 for x in Problem().vars("ab", range(3)))
    all_of([a > 0, b > 0])
    """
    items = list(map(bit, items_of(conditions, "conditions", in_order=False)))
    return condition("and", items, (), ("all_of", len(items)))


def any_of(conditions: Iterable[Any]) -> Expression:
    """The condition that at least one of the `conditions` holds.

    >>> any_of(x > 0 for x in Problem().vars("ab", range(3)))
    any_of([a > 0, b > 0])
    """
    items = list(map(bit, items_of(conditions, "conditions", in_order=False)))
    return condition("or", items, (), ("any_of", len(items)))


def _extremum(name: str, sign: int, things: Iterable[Any]) -> Expression:
    if not (items := items_of(things, in_order=False)):
        raise ModelError(f"{name} needs at least one item")
    magnitude = max(item._magnitude or 0 for item in items)
    return arithmetic("extremum", items, magnitude, [[sign]], (name, len(items)))


def minimum(items: Iterable[Any]) -> Expression:
    """The least of the `items`, which are expressions or constants.

    >>> board = Queens(8)
    >>> board.maximize(minimum(board.vars([0, 1]))).value
    5
    """
    return _extremum("minimum", -1, items)


def maximum(items: Iterable[Any]) -> Expression:
    """The greatest of the `items`, which are expressions or constants.

    >>> board = Queens(8)
    >>> board.minimize(maximum(board.vars([0, 1]))).value
    2
    """
    return _extremum("maximum", 1, items)


def count_of(items: Iterable[Any], value: Any) -> Expression:
    """How many of the `items` equal the `value`, which may be an expression too.

    >>> week = Problem()
    >>> week.add(count_of(week.vars(range(5), ["on", "off"]), "off") == 2)
    >>> week.count()
    10
    """
    found = items_of(items, in_order=False)
    both, form = [expression(value), *found], ("count_of", len(found), ...)
    return Compound("count_of", both, Type.INT, len(found), (), form, faults.inherited(both))


def element(array: Any, index: Any) -> Expression:
    """The item of `array` at `index`, which may be an expression.

    The array is a list, a dict or a Series. An index out of range, as a negative one is, makes the
    nearest comparison false.

    >>> menu = Problem()
    >>> menu.add(element({"tea": 3, "cake": 5}, menu.var("order", ["tea", "cake"])) < 4)
    >>> menu.solve()
    {'order': 'tea'}
    """
    if isinstance(array, set | frozenset) or getattr(array, "ndim", 1) != 1:
        raise TypeError("element takes a list or a dict; for a grid, pass one row, or flatten it")
    table, index = inputs.lookup(array, "items"), expression(index)
    keys: Sequence[Any] = range(len(table))
    if is_dict := isinstance(table, Mapping):
        table = inputs.with_defaults(table, _keys_for(index, table))
        keys = list(table)
    things = (
        inputs.members(table.values(), "items", limits.VALUES)
        if isinstance(table, Mapping)
        else table
    )
    if not things:
        raise ModelError("element needs at least one item")
    if index._kind == "constant" and index._value not in keys:
        raise ModelError(
            f"element has no item at {index}; an index is an expression, such as "
            "problem.var(name), or a key, or a position that counts from 0"
        )
    items = list(map(expression, things))
    fault = faults.inherited([index, *items])
    if not is_dict and index._type is Type.VALUE:
        fault = fault or Fault(
            "a list's index must be an int, but {} is not always one; use a dict", index
        )
    if any(item._kind != "constant" for item in items):
        form: Form = "element", len(items), ...
        return Compound("element", [index, *items], *type_of(items), [keys], form, fault)
    form = "element", brief(table if is_dict else things), None
    if isinstance(index, Variable) and any(item._magnitude is None for item in items):
        things = _reachable(things, [index._domain.find(key) is not None for key in keys])
        items = list(map(expression, things))
    type, magnitude = type_of(items)
    if type is Type.REAL and not all(map(math.isfinite, things)):
        type = Type.VALUE
    return Compound("element", [index], type, magnitude, [keys, things], form, fault)


def _reachable(things: list[Any], are_reached: list[bool]) -> list[Any]:
    """What is never looked up, such as a matrix's diagonal, may be of any type. It is replaced."""
    stand_in = next(compress(things, are_reached), things[0])
    return [thing if is_reached else stand_in for thing, is_reached in zip(things, are_reached)]


def _keys_for(index: Expression, table: Mapping[Any, Any]) -> Sequence[Any]:
    """What a mapping with defaults may be asked for."""
    if not inputs.has_defaults(table):
        return ()
    if isinstance(index, Variable):
        keys = index._domain.items
    elif index._kind in ("constant", "lookup", "element") and len(index._items) <= 1:
        keys = list(dict.fromkeys(index._arguments[-1]))
    elif index._magnitude is not None:
        keys = range(-index._magnitude, index._magnitude + 1)
    else:
        raise ModelError(f"it is unclear which defaults `{index}` needs; pass a plain dict")
    limits.check(len(keys[: limits.VALUES + 1]), limits.VALUES, "defaults to look up")
    wanted = set(keys)
    spare = [key for key in table if key not in wanted]
    if miss := near_miss(spare, [key for key in keys if key not in table]):
        raise ModelError(
            f"the key {brief(miss[0])} is no value of `{index}`; did you mean {brief(miss[1])}?"
        )
    return keys


def all_different(items: Iterable[Any]) -> Expression:
    """The condition that no two of the `items` are equal.

    >>> p = Problem()
    >>> rows = p.vars(range(6), range(6))
    >>> p.add(all_different(r + s * c for c, r in enumerate(rows)) for s in (0, 1, -1))
    >>> p.count()
    4
    """
    found = items_of(items, in_order=False)
    return condition("all_different", found, [[0] * len(found)], ("all_different", len(found)))


def in_table(items: Iterable[Any], rows: Iterable[Iterable[Hashable]]) -> Expression:
    """The condition that the values of the `items`, in order, are one of the `rows`.

    With `~`, they are none of them.

    >>> p = Problem()
    >>> p.add(~in_table(p.vars("ab", range(2)), [(0, 0), (1, 1)]))
    >>> list(p.solutions(inference="none"))
    [{'a': 0, 'b': 1}, {'a': 1, 'b': 0}]
    """
    if not (found := items_of(items)):
        raise ModelError("a table needs at least one item")
    cells = list(chain.from_iterable(inputs.rows(rows, _names_of(found), len(found))))
    height = len(cells) // len(found)
    return condition("table", found, [cells, [0]], ("in_table", len(found), f"<{height:,} rows>"))


def lex_less_equal(a: Iterable[Any], b: Iterable[Any]) -> Expression:
    """The condition that the list `a` comes no later than the list `b` in dictionary order.

    That is `tuple(a) <= tuple(b)`, for items whose values are ints.

    >>> p = Problem()
    >>> p.add(lex_less_equal(p.vars("ab", range(2)), p.vars("cd", range(2))))
    >>> p.count()
    10
    """
    first, second = items_of(a), items_of(b)
    length, is_strict = min(len(first), len(second)), len(first) > len(second)
    # The longer one's tail decides nothing, but it must have a value. It ties with itself.
    tail = [item for item in first[length:] + second[length:] if item._items]
    items = [*first[:length], *tail, *second[:length], *tail]
    name, length = "lex_less" if is_strict else "lex_less_equal", length + len(tail)
    magnitude = max((item._magnitude or 0 for item in items), default=0)
    return condition("lex_less_equal", items, [[int(is_strict)]], (name, length, length), magnitude)


def circuit(successors: Iterable[Any]) -> Expression:
    """The condition that the `successors` make one cycle through the places 0 to n - 1.

    `successors[i]` is the place that comes after place i.

    >>> p = Problem()
    >>> p.add(circuit(p.vars(range(4), range(4))))
    >>> p.count()
    6
    """
    items = items_of(successors, "successors")
    return condition("circuit", items, (), ("circuit", len(items)), magnitude=len(items))


def _tasks(starts: Iterable[Any], **others: Any) -> tuple[list[Expression], int]:
    """The starts and then each other list, end to end, and how many tasks there are."""
    items = items_of(starts, "starts")
    tasks, labels = len(items), inputs.labels_of(starts) or _names_of(items)
    for what, things in others.items():
        if isinstance(things, numbers.Integral):
            found = [constant(things)] * tasks
        elif isinstance(things, Mapping) or inputs.labels_of(things):
            found = items_of(inputs.one_each(things, labels, what), what)
        else:
            found = items_of(things, what)
        if len(found) != tasks:
            raise ModelError(f"there are {len(found)} {what} for {tasks} starts")
        for item in found:
            if item._kind == "constant" and item._magnitude and item._value < 0:
                raise ModelError(f"{what} cannot be negative, but one is {item}")
        items += found
    return items, tasks


def no_overlap(starts: Iterable[Any], durations: Iterable[Any] | int) -> Expression:
    """The condition that no two tasks overlap. A task holds `[start, start + duration)`.

    `starts` and `durations` have an item for each task. One int is the duration of them all.

    >>> p = Problem()
    >>> a, b = p.vars("ab", range(9))
    >>> p.add(no_overlap([a, b], [3, 4]))
    >>> p.minimize(maximum([a + 3, b + 4])).value
    7
    """
    items, tasks = _tasks(starts, durations=durations)
    return condition("no_overlap", items, (), ("no_overlap", tasks, tasks), total_magnitude(items))


def cumulative(
    starts: Iterable[Any],
    durations: Iterable[Any] | int,
    demands: Iterable[Any] | int,
    capacity: Any,
) -> Expression:
    """The condition that the tasks under way never demand more than the `capacity`.

    `starts`, `durations` and `demands` have an item for each task. One int is the duration, or the
    demand, of them all.

    >>> p = Problem()
    >>> starts = p.vars("abc", range(9))
    >>> p.add(cumulative(starts, durations=2, demands=[1, 1, 1], capacity=2))
    >>> p.minimize(maximum(starts)).value
    2
    """
    items, tasks = _tasks(starts, durations=durations, demands=demands)
    items.append(expression(capacity))
    form = "cumulative", tasks, tasks, tasks, None
    return condition("cumulative", items, (), form, total_magnitude(items))


def regular(
    items: Iterable[Any],
    transitions: Mapping[tuple[Hashable, Hashable], Hashable],
    start: Hashable,
    accepting: Iterable[Hashable] | int,
) -> Expression:
    """The condition that an automaton accepts the values of the `items`, read in order.

    It begins in the state `start`, follows the `transitions`, a dict `{(state, value): state}`, and
    must end in one of the `accepting` states. A missing transition rejects.

    >>> p = Problem()
    >>> no_two_nights = {("rested", "day"): "rested", ("rested", "night"): "tired",
    ...                  ("tired", "day"): "rested"}
    >>> shifts = p.vars(range(5), ["day", "night"])
    >>> p.add(regular(shifts, no_two_nights, "rested", ["rested", "tired"]))
    >>> p.count()
    13
    """
    moves = (
        inputs.lookup(transitions, "transitions") if inputs.is_series(transitions) else transitions
    )
    if not isinstance(moves, Mapping):
        raise TypeError(f"transitions must be {{(state, value): state}}, not {brief(transitions)}")
    if inputs.has_defaults(moves):
        raise TypeError("a missing transition rejects, so defaults cannot count; pass a plain dict")
    found, states = items_of(items), {inputs.constant(start): 0}
    sources, values, targets = [], [], []
    for key, target in moves.items():
        if not isinstance(key, tuple) or len(key) != 2:
            raise ModelError(f"a transition's key is a pair (state, value), not {brief(key)}")
        sources.append(states.setdefault(key[0], len(states)))
        targets.append(states.setdefault(inputs.constant(target), len(states)))
        values.append(inputs.constant(key[1]))
    if sources and 0 not in sources and 0 not in targets:
        hint = suggestion(start, list(states)[1:])
        raise ModelError(f"the start state {brief(start)} is in no transition{hint}")
    ends = _accepting(accepting, states)
    going_on = {*sources, *map(states.get, ends)}
    stuck = [state for state, number in states.items() if number not in going_on]
    if miss := near_miss(stuck, [state for state in states if states[state] in going_on]):
        raise ModelError(
            f"the state {brief(miss[0])} leads nowhere; did you mean {brief(miss[1])}? To reject, "
            "leave the transition out"
        )
    limits.check(len(states) * len(found), 10 * limits.PLACES, "states times items")
    arguments = sources, values, targets, [states[state] for state in ends]
    return condition(
        "regular", found, arguments, ("regular", len(found), f"<{len(states)} states>")
    )


def _accepting(accepting: Any, states: Mapping[Hashable, int]) -> list[Any]:
    """One state, or a collection of them."""
    is_one = isinstance(accepting, str | int | tuple) and accepting in states
    if is_one and not isinstance(accepting, Iterable):
        return [accepting]
    read = inputs.sequence if isinstance(accepting, Mapping) else inputs.members
    ends = read(accepting, "accepting states", limits.VALUES)
    unknown = [state for state in ends if state not in states]
    if is_one and not unknown and ends != [accepting]:
        raise ModelError(
            f"{brief(accepting)} could be one accepting state or several; write "
            f"{brief([accepting])} or {brief(ends)}"
        )
    if unknown and not is_one:
        state = accepting if isinstance(accepting, str) else unknown[0]
        hint = suggestion(state, states)
        raise ModelError(f"the accepting state {brief(state)} is in no transition{hint}")
    return [accepting] if is_one else ends
