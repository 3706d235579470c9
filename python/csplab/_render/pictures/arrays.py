"""A solution's arrays, each as a table, and then its other variables."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from csplab._core import Assignment
from csplab._model.definition import Definition
from csplab._model.labels import Cell
from csplab._render.canvas import sheets, svg
from csplab._render.canvas.lettering import cut, one_line
from csplab._render.canvas.svg import Picture
from csplab._render.pictures import timetables
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.timetables import Table, texts_of

MAX_ARRAYS = 20
_MOST_WRITTEN, _MOST_DRAWN = 200, 40


class _Array(NamedTuple):
    name: str
    axes: list[list[Any]]
    variables: list[int]


def _find(problem: Definition) -> list[_Array]:
    """By their variables' names, since a problem does not keep its arrays."""
    names: Sequence[Any] = problem.variables.names
    members: dict[tuple[Any, int], list[int]] = {}
    for var, name in enumerate(names):
        if isinstance(name, Cell):
            members.setdefault((name[0], len(name)), []).append(var)
    found = []
    for (name, _), variables in list(members.items())[:MAX_ARRAYS]:
        indexes = [names[var][1:] for var in variables]
        axes = [list(dict.fromkeys(axis)) for axis in zip(*indexes)]
        # Several arrays of one name need not make a rectangle.
        if prod(map(len, axes)) == len(indexes) and list(product(*axes)) == indexes:
            found.append(_Array(cut(one_line(name)), axes, variables))
    return found


def are_in(scene: Scene) -> bool:
    """Whether it is a whole solution of a problem with arrays, and with no board of its own."""
    is_whole = isinstance(scene.view, Assignment) and len(scene.view) == scene.variables.size
    return is_whole and not scene.problem.ready_variables and bool(scene.problem.derived(_find))


def _value(scene: Scene, var: int) -> str:
    return scene.names.value(var, scene.value(var) or 0)


def _table(scene: Scene, array: _Array) -> Table:
    *leading, last = array.axes
    return Table(
        texts_of(list(product(*leading))),
        texts_of(last),
        lambda row, column: [_value(scene, array.variables[row * len(last) + column])],
    )


def _key(scene: Scene, array: _Array) -> dict[str, str]:
    """Words and bits get colors. Other numbers are more often amounts than kinds."""
    domain = scene.variables.domain(var := array.variables[0])
    if domain.size > timetables.MAX_COLORS or (domain.largest_int or 0) > 1:
        return {}
    return timetables.key_of([scene.names.value(var, value) for value in range(domain.size)])


def _others(scene: Scene, most: int) -> Iterator[str]:
    shown = {var for array in scene.problem.derived(_find) for var in array.variables}
    others = [var for var in range(scene.variables.size) if var not in shown]
    yield from map(scene.described, others[:most])
    if len(others) > most:
        yield f"... and {len(others) - most:,} more variables, not shown"


def text(scene: Scene) -> str:
    arrays = scene.problem.derived(_find)
    blocks = [f"{array.name}:\n{timetables.text(_table(scene, array))}" for array in arrays]
    return "\n\n".join([*blocks, "\n".join(_others(scene, _MOST_WRITTEN))]).rstrip()


def picture(scene: Scene) -> Picture:
    whole = Picture(0, 0, f"A solution. {svg.clip(text(scene), 600)}")
    for array in scene.problem.derived(_find):
        table = timetables.picture(_table(scene, array), _key(scene, array))
        whole.insert(sheets.headed(array.name, table), 0, whole.height and whole.height + 16)
    for line in _others(scene, _MOST_DRAWN):
        whole.note(line, svg.INK)
    return whole
