"""A schedule as bars along a time axis, drawn from plain data."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from csplab._render.canvas import svg
from csplab._render.canvas.lettering import distinct, widest, width_of, wrapped
from csplab._render.canvas.plots import Axis, figure
from csplab._render.canvas.svg import Box, Picture
from csplab._render.pictures import keys

MAX_LANES, MAX_TASKS, MAX_TICKS = 40, 600, 130
_TIME, _ROW, _LOAD = 660, 26, 44
_TIMES = "\u00d7"

#: The label of each time, or the step from one to the next.
Ticks = Mapping[float, str] | int | None


class Task(NamedTuple):
    """It holds `[start, start + duration)`."""

    label: str
    start: float
    duration: float
    demand: float = 1
    group: str | None = None

    @property
    def end(self) -> float:
        return self.start + self.duration

    @property
    def span(self) -> str:
        return f"{figure(self.start)} to {figure(self.end)}"


class Lane(NamedTuple):
    name: str
    capacity: float | None
    tasks: Sequence[Task]

    @property
    def has_demands(self) -> bool:
        return any(task.demand != 1 for task in self.tasks)


def picture(lanes: Sequence[Lane], ticks: Ticks = None, groups: Sequence[str] = ()) -> Picture:
    """A row of bars for each lane. One with a capacity also has its load over time.

    Tasks have the colors of their `groups` or, if there are none, a color each.
    """
    shown, room = [], MAX_TASKS
    for lane in lanes[:MAX_LANES]:
        shown.append(lane.tasks[:room])
        room -= len(shown[-1])
    tasks = [task for lane in lanes for task in lane.tasks]
    first = min((task.start for task in tasks), default=0)
    last = max((task.end for task in tasks), default=0)
    names = [wrapped(name, 130, bold=True) for name in distinct([lane.name for lane in lanes])]
    left = max([70, *(widest(lines, bold=True) for lines in names[:MAX_LANES])]) + 12
    times = [0 if 0 < first < last / 2 else first, last]
    times += ticks if isinstance(ticks, Mapping) else ()
    time = Axis(min(times), max(times), left, left + _TIME, whole=True)
    key = keys.fills(groups)
    bars = _Bars(time, list(dict.fromkeys(task.label for lane in shown for task in lane)), key)
    for lane, name, own in zip(lanes, names, shown):
        bars.add_lane(lane, name, own)
    alt = f"Gantt chart of {len(tasks):,} tasks, from {figure(first)} to {figure(last)}."
    chart = Picture(time.end, bars.picture.height + 20, alt)
    if ticks is None:
        time.rule(chart, 0, bars.picture.height)
    else:
        own_ticks = _every(ticks, int(times[0]), int(last)) if isinstance(ticks, int) else ticks
        _rule(chart, time, own_ticks, bars.picture.height)
    chart.insert(bars.picture, 0, 0)
    keys.add_key(chart, key)
    if any(lane.has_demands for lane in lanes):
        chart.note(f"The number after {_TIMES} is how much of the resource a task uses.")
    if (drawn := sum(map(len, shown))) < len(tasks) or len(lanes) > MAX_LANES:
        chart.note(
            f"Only {drawn:,} of {len(tasks):,} tasks, in {len(shown)} of {len(lanes):,} lanes, "
            "are shown."
        )
    return chart


def _every(step: int, first: int, last: int) -> dict[float, str]:
    """Multiples of the step, or of a multiple of it if their labels would collide."""
    most = int(_TIME // (widest([figure(first), figure(last)], 12) + 8))
    step *= max(1, -((first - last) // (step * max(most, 1))))
    return {tick: figure(tick) for tick in range(-(-first // step) * step, last + 1, step)}


def _rule(chart: Picture, time: Axis, ticks: Mapping[float, str], bottom: float) -> None:
    """A label that would touch the one before goes on a second line, or else is left out."""
    taken = [-math.inf, -math.inf]
    for tick in sorted(ticks)[:: len(ticks) // MAX_TICKS + 1]:
        text = svg.clip(ticks[tick])
        x, half = time(tick), width_of(text, 12) / 2
        line = next((line for line, end in enumerate(taken) if end + 4 <= x - half), None)
        chart.line((x, 0), (x, bottom + (line or 0) * svg.LINE), svg.RULE)
        if line is not None:
            taken[line], y = x + half, bottom + 12 + line * svg.LINE
            chart.text(x, y, text, 12, svg.MUTED)
            chart.width, chart.height = max(chart.width, x + half), max(chart.height, y + 8)
    chart.line((time.start, bottom), (time.end, bottom), svg.INK)


class _Bars:
    """A label that does not fit on its bar goes below it."""

    def __init__(self, time: Axis, labels: list[str], key: Mapping[str, str]) -> None:
        self._time, self._texts, self._key = time, dict(zip(labels, distinct(labels))), key
        self._fills = {} if key else keys.fills(labels, may_be_colors=False)
        self.picture = Picture(time.end, 0, "The tasks.")

    def add_lane(self, lane: Lane, name: list[str], tasks: Sequence[Task]) -> None:
        rows: list[list[Task]] = []
        for task in sorted(tasks, key=lambda task: task.start):
            if free := next((row for row in rows if row[-1].end <= task.start), None):
                free.append(task)
            else:
                rows.append([task])
        picture, top = self.picture, self.picture.height + 6
        picture.height = top
        for row in rows:
            self._row(row, lane.has_demands)
        height = max(len(name) * svg.LINE, _ROW)
        picture.lines(0, top + height / 2, name, anchor="start", bold=True)
        picture.height = max(picture.height, top + height) + 6
        if lane.capacity is not None:
            self._load(lane.tasks, lane.capacity)
        picture.line((0, picture.height), (picture.width, picture.height), svg.FAINT)

    def _row(self, tasks: list[Task], has_demands: bool) -> None:
        picture, short = self.picture, []
        for task in tasks:
            start, end = self._time(task.start), self._time(task.end)
            box = Box((start + end) / 2, picture.height + _ROW / 2, max(2, end - start), _ROW - 4)
            name = self._texts[task.label]
            text = f"{name} {_TIMES}{figure(task.demand)}" if has_demands else name
            fits = width_of(text, 12) <= box.width - 2
            if not fits:
                short.append((box.x, text, task))
            fill = self._fills.get(task.label) or self._key.get(task.group or "", keys.PLAIN)
            uses = f", uses {figure(task.demand)}" if has_demands else ""
            with picture.group(f"{name}: {task.span}{uses}"):
                keys.tile(picture, box, fill, [text] if fits else [], svg.INK)
        picture.height += _ROW
        if short:
            self._name_below(short)

    def _name_below(self, short: list[tuple[float, str, Task]]) -> None:
        """Each with a line to its bar or, if they are too many for that, in a list with times."""
        picture, time, top = self.picture, self._time, self.picture.height
        widths = [width_of(text, 12) + 12 for _, text, _ in short]
        if sum(widths) > _TIME:
            listed = "; ".join(f"{text} at {figure(task.start)}" for _, text, task in short)
            for line in wrapped(f"Short bars: {listed}", _TIME, 12):
                picture.text(time.start, picture.height + 8, line, 12, anchor="start")
                picture.height += svg.LINE
            return
        middles = _spread([x for x, _, _ in short], widths, time.start, time.end)
        for (x, text, _), middle in zip(short, middles):
            picture.line((x, top - 6), (x, top), svg.INK)
            picture.line((x, top), (middle, top + 7), svg.INK)
            picture.text(middle, top + 14, text, 12)
        picture.height += 22

    def _load(self, tasks: Sequence[Task], capacity: float) -> None:
        changes: dict[int, float] = {}
        for task in tasks:
            for moment, sign in ((task.start, 1), (task.end, -1)):
                x = round(self._time(moment))
                changes[x] = changes.get(x, 0) + sign * task.demand
        xs = sorted(changes)
        loads = list(accumulate(changes[x] for x in xs))
        picture, base = self.picture, self.picture.height + _LOAD + 4
        unit = _LOAD / (max([capacity, *loads]) or 1)
        for x, end, load in zip(xs, xs[1:], loads):
            fill = svg.ALARM if load > capacity else svg.FAINT
            picture.rect(x, base - load * unit, end - x, max(0, load * unit), fill)
        y = base - capacity * unit
        picture.line((self._time.start, y), (self._time.end, y), svg.ALARM, stroke_dasharray="5 3")
        words = ["load, up", f"to {figure(capacity)}"]
        picture.lines(0, base - _LOAD / 2, words, 12, svg.MUTED, anchor="start")
        picture.height = base


def _spread(wanted: list[float], widths: list[float], low: float, high: float) -> list[float]:
    """Middles near those wanted, in the same order, of spans that do not overlap."""
    ends = []
    for middle, width in zip(wanted, widths):
        ends.append(low := max(low + width, middle + width / 2))
    middles = []
    for end, width in zip(ends[::-1], widths[::-1]):
        high = min(high, end) - width
        middles.append(high + width / 2)
    return middles[::-1]
