"""Lays an array's values out as a roster or a timetable."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from csplab._base.arguments import brief
from csplab._base.errors import ModelError
from csplab._core import Assignment
from csplab._model import inputs
from csplab._model.arrays import Array
from csplab._model.expressions.evaluation import value_in
from csplab._model.expressions.nodes import Node, VariableNode
from csplab._render.canvas.svg import Picture
from csplab._render.pictures import timetables
from csplab._render.pictures.timetables import Table, texts_of
from csplab._views.optimum import Optimum
from csplab._views.required import solution_of
from csplab._views.results import Result

#: Of up to so many values, those that nothing takes are shown too, as free slots are.
_MOST_SLOTS = 60


class Timetable(Result):
    """What `timetable` gives, to display, `print` or save with `to_svg()`.

    `cells` has a list of entries for each (row, column). A lone column may have the label "". The
    entries have the colors of the `key`, which lists them, or without one the color of their row.

    >>> Timetable({("Ann", "Mon"): ["day"], ("Ann", "Tue"): []}, ["day"])
         Mon  Tue
    Ann  day  -
    """

    def __init__(
        self, cells: dict[tuple[Any, Any], list[Any]], key: Sequence[Any] | None = None
    ) -> None:
        self.cells, self._key = cells, key

    def _table(self) -> tuple[Table, dict[Any, str]]:
        rows, columns = (list(dict.fromkeys(at[axis] for at in self.cells)) for axis in (0, 1))
        held = (entry for cell in self.cells.values() for entry in cell)
        entries = list(dict.fromkeys([*(self._key or ()), *held]))
        texts = dict(zip(entries, texts_of(entries)))

        def cell(row: int, column: int) -> list[str]:
            return [texts[entry] for entry in self.cells.get((rows[row], columns[column]), ())]

        return Table(texts_of(rows), texts_of(columns), cell), texts

    def _picture(self) -> Picture:
        table, texts = self._table()
        key = timetables.key_of([texts[entry] for entry in self._key or () if entry != ""])
        return timetables.picture(table, key, by_row=self._key is None)

    def __repr__(self) -> str:
        return timetables.text(self._table()[0])


def timetable(solution: Assignment | Optimum, array: Array, *, names: Any = None) -> Timetable:
    """The values of an `array` in a `solution` or an `Optimum`, as a roster or a timetable.

    With two axes, each cell has its value. With three, of 0s and 1s, it has the labels along the
    last that are 1. With one, the labels are grouped by their values, which make a grid if they
    are pairs such as (day, hour). `names` is a list or a mapping that says what to call each value.

    >>> p = Problem()
    >>> slot = p.array("slot", ["Art", "Logic", "Music"], range(4))
    >>> p.add(slot["Art"] == 0, slot["Logic"] == 3, slot["Music"] == 0)
    >>> timetable(p.solve(), slot, names=[(d, t) for d in ["Mon", "Tue"] for t in ["am", "pm"]])
         am          pm
    Mon  Art, Music  -
    Tue  -           Logic
    """
    assignment = solution_of(solution)
    if not isinstance(array, Array):
        raise TypeError(f"a timetable is of an array from problem.array(), not of {brief(array)}")
    values = [value_in(it, assignment) if isinstance(it, Node) else it for it in array.flat]
    names = None if names is None else _table_of(names)
    if array.ndim > 3 or (array.ndim == 3 and not set(values) <= {0, 1}):
        raise ModelError(
            "a timetable is of one axis, two, or three that hold only 0 and 1, and this array has "
            f"the shape {array.shape}; index it with a label to pick a part"
        )
    if array.ndim == 3:
        *leading, last = array.labels
        shifts, cells = _named(last, names), {}
        for at, place in enumerate(product(*leading)):
            bits = values[at * len(last) : (at + 1) * len(last)]
            cells[place] = [shift for shift, bit in zip(shifts, bits) if bit]
        return Timetable(cells, shifts)
    taken = set(values)
    possible = [
        it for it in _possible(array, values) if names is None or it in taken or it in names
    ]
    called = dict(zip(possible, _named(possible, names)))
    if array.ndim == 1:
        return _grouped(array.labels[0], [called[it] for it in values], list(called.values()))
    return Timetable(
        {place: [called[value]] for place, value in zip(product(*array.labels), values)},
        [name for value, name in called.items() if value in taken],
    )


def _possible(array: Array, values: list[Any]) -> list[Any]:
    """The values in their declared order or, for expressions, sorted if they can be."""
    taken = list(dict.fromkeys(values))
    first = array.flat[0] if values else None
    if isinstance(first, VariableNode) and first._domain.size <= _MOST_SLOTS:
        return list(dict.fromkeys([*first._domain.items, *taken]))
    if isinstance(first, VariableNode):
        return sorted(taken, key=lambda value: first._domain.find(value) or 0)
    try:
        return sorted(taken)
    except TypeError:
        return taken


def _table_of(names: Any) -> Mapping[Any, Any]:
    if isinstance(names, str):
        raise TypeError(f"names must be a list or a mapping, not {brief(names)}")
    table = inputs.lookup(names, "names")
    return table if isinstance(table, Mapping) else dict(enumerate(table))


def _named(values: list[Any], names: Mapping[Any, Any] | None) -> list[Any]:
    if names is None:
        return values
    return list(map(inputs.constant, inputs.one_each(names, values, "names")))


def _grouped(labels: list[Any], values: list[Any], slots: list[Any]) -> Timetable:
    are_pairs = all(isinstance(slot, tuple) and len(slot) == 2 for slot in slots)
    cells: dict[tuple[Any, Any], list[Any]] = {it if are_pairs else (it, ""): [] for it in slots}
    for label, value in zip(labels, values):
        cells[value if are_pairs else (value, "")].append(label)
    return Timetable(cells)
