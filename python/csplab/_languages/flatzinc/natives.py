"""The global constraints that the library hands through, with MiniZinc's meaning."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from csplab._base.errors import FormatError
from csplab._languages.flatzinc.arithmetic import may_be_negative
from csplab._languages.flatzinc.items import Set
from csplab._model.expressions.operators import condition, constant
from csplab._model.functions import automata, relations, schedules, tours
from csplab._model.functions.totals import all_of, maximum

Nodes = list[Any]


def _height(cells: list[int], width: int) -> int:
    if not width or len(cells) % width:
        raise FormatError(f"{len(cells)} numbers do not make rows of {width}")
    return len(cells) // width


def _check_lengths(*arrays: Sequence[Any]) -> None:
    if len(lengths := set(map(len, arrays))) > 1:
        raise FormatError(f"the arrays should have one length, but have {sorted(lengths)}")


def _from_zero(places: Nodes, first: int) -> Nodes:
    return [place - first for place in places]


def _both(main: Any, others: Nodes) -> Any:
    return all_of([main, *others]) if others else main


def _with_amounts(build: Callable[..., Any], *arrays: Nodes) -> Any:
    """csplab refuses an amount that could be negative. MiniZinc only requires it not to be."""
    doubtful = {id(it): it for array in arrays for it in array if may_be_negative(it)}
    safe = [[maximum([it, 0]) if id(it) in doubtful else it for it in array] for array in arrays]
    return _both(build(*safe), [item >= 0 for item in doubtful.values()])


def table(items: Nodes, cells: list[int]) -> Any:
    """Not by `in_table`, which would copy the cells, though many constraints may share them."""
    form = "in_table", len(items), f"<{_height(cells, len(items)):,} rows>"
    return condition("table", items, [cells, [0]], form)


def regular(items: Nodes, symbols: Set, cells: list[int], start: int, ends: Set) -> Any:
    """State 0 rejects."""
    symbols = symbols[: len(cells) + 1]
    keys = product(range(1, _height(cells, len(symbols)) + 1), symbols)
    moves: dict[Any, Any] = {key: target for key, target in zip(keys, cells) if target}
    if not any(state == start for state, _ in moves):
        return constant(not items and start in ends)
    accepting = [state for state in sorted({start, *moves.values()}) if state in ends]
    return automata.regular(items, moves, start, accepting)


def circuit(successors: Nodes, first: int) -> Any:
    return tours.circuit(_from_zero(successors, first))


def subcircuit(successors: Nodes, first: int) -> Any:
    return tours.subcircuit(_from_zero(successors, first))


def inverse(a: Nodes, a_first: int, b: Nodes, b_first: int) -> Any:
    if len(a) != len(b):
        return constant(False)
    return relations.inverse(_from_zero(a, b_first), _from_zero(b, a_first))


def cardinality(items: Nodes, cover: list[int], counts: Nodes) -> Any:
    _check_lengths(cover, counts)
    wanted = dict(zip(cover, counts))
    repeats = [it == wanted[value] for value, it in zip(cover, counts) if it is not wanted[value]]
    return _both(relations.cardinality(items, wanted), repeats)


def cardinality_between(items: Nodes, cover: list[int], least: list[int], most: list[int]) -> Any:
    _check_lengths(cover, least, most)
    wanted = dict.fromkeys(cover, range(len(items) + 1))
    for value, low, high in zip(cover, least, most):
        wanted[value] = range(max(low, wanted[value].start), min(high + 1, wanted[value].stop))
    return relations.cardinality(items, wanted) if all(wanted.values()) else constant(False)


def bin_packing(capacities: Nodes, first: int, bins: Nodes, sizes: list[int]) -> Any:
    return _with_amounts(
        lambda rooms: relations.bin_packing(bins, sizes, dict(enumerate(rooms, first))), capacities
    )


def no_overlap(starts: Nodes, durations: Nodes, present: Nodes | None = None) -> Any:
    return _with_amounts(lambda it: schedules.no_overlap(starts, it, present=present), durations)


def cumulative(
    starts: Nodes, durations: Nodes, demands: Nodes, capacity: Any, present: Nodes | None = None
) -> Any:
    def build(lengths: Nodes, loads: Nodes, room: Nodes) -> Any:
        return schedules.cumulative(starts, lengths, loads, room[0], present=present)

    return _with_amounts(build, durations, demands, [capacity])


def no_overlap_2d(xs: Nodes, ys: Nodes, widths: Nodes, heights: Nodes) -> Any:
    return _with_amounts(lambda *sizes: schedules.no_overlap_2d(xs, ys, *sizes), widths, heights)
