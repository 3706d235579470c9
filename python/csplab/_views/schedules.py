"""Finds the tasks among a problem's constraints, and has them drawn."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from csplab._base import limits
from csplab._base.arguments import brief, integer, plain, suggestion
from csplab._base.errors import ModelError
from csplab._core import Assignment
from csplab._model import inputs
from csplab._model.expressions import programs
from csplab._model.expressions.evaluation import value_in
from csplab._model.expressions.nodes import Node, VariableNode
from csplab._model.labels import Cell
from csplab._render.canvas.svg import Picture
from csplab._render.pictures import gantt as chart
from csplab._render.pictures.timetables import text_of, texts_of
from csplab._views.optimum import Optimum
from csplab._views.required import Global, globals_of, label_of, solution_of
from csplab._views.results import Result


class Gantt(Result):
    """What `gantt` gives, to display, `print` or save with `to_svg()`. `rows` has its data.

    Each of the `lanes` is a name, a capacity or `None`, and a list of tasks. A task is (label,
    start, duration, demand), and may end with its group. `groups` are those in the key, in order.
    `ticks` is as for `gantt`.

    >>> print(Gantt([("oven", None, [("bake", 2, 3, 1)])]))
    oven:
      bake: 2 to 5
    """

    # Older pickles have neither.
    _ticks: chart.Ticks = None
    _groups: Sequence[Any] = ()

    def __init__(
        self,
        lanes: list[tuple[str, int | None, list[tuple[Any, ...]]]],
        groups: Sequence[Any] = (),
        ticks: Any = None,
    ) -> None:
        self._lanes, self._groups, self._ticks = lanes, groups, _ticks(ticks)

    def _in_order(self) -> Iterator[tuple[str, int | None, list[chart.Task]]]:
        for name, capacity, tasks in self._lanes:
            yield name, capacity, [chart.Task(*it) for it in sorted(tasks, key=lambda it: it[1])]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each bar, lane by lane and in time order, as `pandas.DataFrame` takes them.

        >>> Gantt([("oven", None, [("bake", 2, 3, 1)])]).rows
        [{'resource': 'oven', 'task': 'bake', 'start': 2, 'end': 5, 'demand': 1, 'group': None}]
        """
        fields = "resource", "task", "start", "end", "demand", "group"
        return [
            dict(zip(fields, (name, task.label, task.start, task.end, task.demand, task.group)))
            for name, _, tasks in self._in_order()
            for task in tasks
        ]

    def _picture(self) -> Picture:
        texts = dict(zip(self._groups, texts_of(self._groups)))
        lanes = [
            chart.Lane(name, capacity, [it._replace(group=texts.get(it.group)) for it in tasks])
            for name, capacity, tasks in self._in_order()
        ]
        return chart.picture(lanes, self._ticks, list(texts.values()))

    def __repr__(self) -> str:
        lines = []
        for name, capacity, tasks in self._in_order():
            lines.append(f"{name}:" if capacity is None else f"{name}, with capacity {capacity}:")
            for task in tasks:
                uses = "" if capacity is None else f", uses {task.demand}"
                lines.append(f"  {task.label}: {task.start} to {task.end}{uses}")
        return "\n".join(lines)


def gantt(assignment: Assignment | Optimum, *, color: Any = None, ticks: Any = None) -> Gantt:
    """A chart of the tasks of the problem's `no_overlap` and `cumulative` constraints.

    `assignment` is a solution or an `Optimum`, which says when each task runs. A task that is
    absent, takes no time or demands nothing is left out.

    Tasks such as `start[job, step]` are colored by job. For other groups, `color` is a function of
    the name of a task's variable, or a mapping or array by that name, its labels or its job.
    `ticks` is a mapping from times to labels, a list of times, or a step.

    >>> p = Problem()
    >>> wash, dry = p.vars(["wash", "dry"], range(9))
    >>> p.add(no_overlap([wash, dry], [3, 4]), name="laundry")
    >>> gantt(p.minimize(wash + 2 * dry), color={"wash": "Ann", "dry": "Bo"}, ticks={0: "noon"})
    laundry:
      dry: 0 to 4
      wash: 4 to 7
    """
    solution = solution_of(assignment)
    found = globals_of(solution, "no_overlap", "cumulative")
    held = [list(_tasks(node, solution)) for _, node in found]
    used = {it.variable.name for tasks in held for it in tasks if it.variable is not None}
    names = [name for name in solution._definition.variables.names if name in used]
    labels, groups = _labels(names), _groups(names, color, solution)
    lanes = []
    for title, (_, node), tasks in zip(_titles(found), found, held):
        capacity = value_in(node._items[-1], solution) if node._kind == "cumulative" else None
        bars = [
            (text, *amounts, None)
            if variable is None
            else (labels[variable.name], *amounts, groups.get(variable.name))
            for variable, text, *amounts in tasks
        ]
        lanes.append((title, capacity, bars))
    key = [group for group in dict.fromkeys(groups.values()) if group is not None]
    return Gantt(lanes, key, ticks)


class _Task(NamedTuple):
    #: The one that its start depends on. Without one, the task goes by its `text`.
    variable: VariableNode | None
    text: str
    start: int
    duration: int
    demand: int


def _lists(node: Node) -> tuple[list[Sequence[Node]], Sequence[Node]]:
    """The starts, the durations and any demands; and the presences, if there are any."""
    amounts = 3 if node._kind == "cumulative" else 2
    count = len(node._items[: -1 if amounts == 3 else None]) // (amounts + bool(node._arguments))
    lists = [node._items[at * count : at * count + count] for at in range(amounts + 1)]
    return lists[:amounts], lists[amounts] if node._arguments else ()


def _tasks(node: Node, solution: Assignment) -> Iterator[_Task]:
    lists, presences = _lists(node)
    for at, items in enumerate(zip(*lists)):
        if presences and not value_in(presences[at], solution):
            continue
        start, duration, demand, *_ = *(int(value_in(item, solution)) for item in items), 1
        if duration and demand:
            variables = programs.of(items[0])[0]
            text = repr(items[0]) if variables else "fixed"
            yield _Task(
                variables[0] if len(variables) == 1 else None, text, start, duration, demand
            )


def _titles(found: list[Global]) -> list[str]:
    """Each constraint's name. One that has none, or shares it, may be known by its presences."""
    titles, totals, seen = [], Counter(name for name, _ in found), Counter[str | None]()
    for number, (name, node) in enumerate(found, 1):
        seen[name] += 1
        if name and totals[name] == 1:
            titles.append(name)
        elif choice := _choice(_lists(node)[1]):
            titles.append(f"{name or choice[0]} {choice[1]}")
        else:
            titles.append(
                f"{name} {seen[name]} of {totals[name]}" if name else f"resource {number}"
            )
    return titles


def _choice(presences: Sequence[Node]) -> tuple[Any, Any] | None:
    """("machine", 3), if each of them is like `machine[job] == 3`."""
    choices = set()
    for presence in presences:
        if presence._kind != "==":
            return None
        cell, value = presence._items
        if not isinstance(name := getattr(cell, "name", None), Cell) or value._kind != "constant":
            return None
        choices.add((name[0], value._value))
    return choices.pop() if len(choices) == 1 else None


def _labels(names: list[Any]) -> dict[Any, str]:
    """The name of an array adds nothing where all tasks are from that one."""
    are_cells = all(isinstance(name, Cell) for name in names)
    is_one_array = are_cells and len({name[0] for name in names}) == 1
    return {name: text_of(label_of(name)) if is_one_array else str(name) for name in names}


def _job(name: Any) -> Any:
    if not isinstance(name, Cell) or not isinstance(index := label_of(name), tuple) or not index:
        return None
    return f"job {index[0]}" if isinstance(index[0], int) else index[0]


def _groups(names: list[Any], color: Any, solution: Assignment) -> dict[Any, Any]:
    if color is None:
        jobs = {name: _job(name) for name in names}
        return jobs if len(set(jobs.values())) > 1 else {}
    group_of = color if callable(color) else _looker(color)
    groups = (group_of(name) for name in names)
    values = (value_in(it, solution) if isinstance(it, Node) else it for it in groups)
    return {name: inputs.constant(it) for name, it in zip(names, values) if not inputs.is_nan(it)}


def _looker(color: Any) -> Callable[[Any], Any]:
    if not isinstance(color, Mapping | inputs.Labelled) and not inputs.is_series(color):
        raise TypeError(
            f"color must be a mapping, an array or a function that gives each task's group, not "
            f"{brief(color)}"
        )
    table = inputs.lookup(color, "colors")
    table = table if isinstance(table, Mapping) else dict(enumerate(table))

    def group_of(name: Any) -> Any:
        label = label_of(name)
        for key in (name, label, *(label[:1] if isinstance(label, tuple) else ())):
            if key in table:
                return table[key]
        if inputs.has_defaults(table):
            return inputs.with_defaults(table, [name]).get(name)
        raise ModelError(f"color has nothing for the task {brief(name)}{suggestion(label, table)}")

    return group_of


def _ticks(ticks: Any) -> chart.Ticks:
    if ticks is None:
        return None
    if inputs.is_series(ticks):
        ticks = ticks.to_dict()
    if isinstance(ticks, Mapping):
        return {_time(time): text_of(label) for time, label in ticks.items()}
    if isinstance(ticks, Iterable) and not isinstance(ticks, str):
        times = map(_time, inputs.members(ticks, "ticks", limits.VARIABLES))
        return {time: f"{time:,}" for time in times}
    if not isinstance(plain(ticks), int):
        raise TypeError(
            f"ticks must be a mapping from times to labels, a list of times or an int, not "
            f"{brief(ticks)}"
        )
    return integer(ticks, "the step between ticks", 1)


def _time(thing: Any) -> float:
    if not isinstance(time := plain(thing), int | float):
        raise TypeError(
            f"a tick is at a time, not at {brief(thing)}; for labels, pass {{time: label, ...}}"
        )
    if not abs(time) < 1e30:
        raise ModelError(f"a tick cannot be at {brief(thing)}")
    return int(time) if time % 1 == 0 else time
