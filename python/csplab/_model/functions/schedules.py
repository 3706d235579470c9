"""Conditions on tasks that share time, and on boxes that share space."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from csplab._model.expressions.nodes import Form
from csplab._model.expressions.operators import Expression, bit, compared, condition, expression
from csplab._model.functions.items import (
    all_parts,
    amounts,
    as_written,
    beside,
    check_pairs,
    items_of,
    total_magnitude,
)


def _lists(starts: Any, whose: str = "starts", **others: Any) -> list[list[Expression]]:
    """The starts, and then each list of amounts that goes with them."""
    items = items_of(starts, whose)
    return [items, *(amounts(beside(starts, items, others[it], it, whose), it) for it in others)]


def _on_tasks(
    kind: str, starts: Any, lists: list[list[Expression]], present: Any, *last: Expression
) -> Expression:
    count = len(lists[0])
    form: Form = kind, *[count] * len(lists)
    if present is not None:
        lists = [*lists, list(map(bit, beside(starts, lists[0], present, "presences", "starts")))]
        form += ({"present": count},)
    items = [*(item for each in lists for item in each), *last]
    arguments = () if present is None else [[1]]
    return condition(kind, items, arguments, (*form, *[None] * len(last)), total_magnitude(items))


def no_overlap(
    starts: Iterable[Any], durations: Iterable[Any] | int, *, present: Iterable[Any] | None = None
) -> Expression:
    """The condition that no two tasks overlap. A task holds `[start, start + duration)`.

    `starts` and `durations` have an item for each task. One int is the duration of them all.
    `present` has a condition for each task, and a task holds nothing unless that is true.

    >>> p = Problem()
    >>> a, b = p.vars("ab", range(9))
    >>> p.add(no_overlap([a, b], [3, 4]))
    >>> p.minimize(maximum([a + 3, b + 4])).value
    7
    """
    return _on_tasks("no_overlap", starts, _lists(starts, durations=durations), present)


def cumulative(
    starts: Iterable[Any],
    durations: Iterable[Any] | int,
    demands: Iterable[Any] | int,
    capacity: Any,
    *,
    present: Iterable[Any] | None = None,
) -> Expression:
    """The condition that the tasks under way never demand more than the `capacity`.

    `starts`, `durations` and `demands` have an item for each task. One int is the duration, or the
    demand, of them all. `present` is as for `no_overlap`.

    >>> p = Problem()
    >>> starts = p.vars("abc", range(9))
    >>> p.add(cumulative(starts, durations=2, demands=[1, 1, 1], capacity=2))
    >>> p.minimize(maximum(starts)).value
    2
    """
    lists = _lists(starts, durations=durations, demands=demands)
    return _on_tasks("cumulative", starts, lists, present, expression(capacity))


def no_overlap_2d(
    xs: Iterable[Any], ys: Iterable[Any], widths: Iterable[Any] | int, heights: Iterable[Any] | int
) -> Expression:
    """The condition that of any two boxes, one is wholly beside, above or below the other.

    `xs` and `ys` have each box's least corner, and `widths` and `heights` its size. One int is the
    width, or the height, of them all.

    >>> p = Problem()
    >>> p.add(no_overlap_2d(p.vars("ab", range(2)), p.vars("cd", range(2)), 1, 1))
    >>> p.count()
    12
    """
    lefts, wide, high = _lists(xs, "xs", widths=widths, heights=heights)
    bottoms = list(map(expression, beside(xs, lefts, ys, "ys", "xs")))
    check_pairs(len(lefts), 5, "boxes")
    spans = [[(x, x + w), (y, y + h)] for x, y, w, h in zip(lefts, bottoms, wide, high)]
    # Each must have a value, even where its other axis keeps it clear.
    parts = [compared(start, "<=", end) for box in spans for start, end in box]
    for one, other in combinations(spans, 2):
        ends = [gap for (a, b), (c, d) in zip(one, other) for gap in ((b, c), (d, a))]
        gaps = [compared(end, "<=", start) for end, start in ends]
        parts.append(condition("or", gaps, (), ("any_of", 4)))
    return all_parts(parts, as_written("no_overlap_2d", lefts, bottoms, wide, high))
