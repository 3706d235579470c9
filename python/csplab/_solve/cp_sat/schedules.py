"""Constraints on tasks: as CP-SAT's intervals where they must hold, and else as truths."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from csplab._solve.cp_sat.arithmetic import greatest, product
from csplab._solve.cp_sat.terms import FALSE, TRUE, Term, Terms, fixed, minus, plus, total


class Task(NamedTuple):
    start: Term
    duration: Term
    demand: Term = TRUE
    is_present: Term = TRUE

    @property
    def end(self) -> Term:
        return plus(self.start, self.duration)

    def holds(self, terms: Terms, time: Term) -> Term:
        has_begun = terms.at_most(self.start, time)
        return terms.all([self.is_present, has_begun, terms.less(time, self.end)])

    def interval(self, terms: Terms) -> Any:
        """Absent too if it lasts no time: CP-SAT would not let it lie inside another."""
        start = terms.short(self.start)
        size = self.duration if self.duration.low >= 0 else greatest(terms, [self.duration, FALSE])
        size = terms.short(size)
        parts = terms.affine([start, size, plus(start, size)])
        lasts = terms.all([self.is_present, terms.less(FALSE, self.duration)])
        return terms.model.new_optional_interval_var(*parts, terms.literal(lasts), "")


def tasks(items: Sequence[Term], lists: int, is_optional: bool) -> list[Task]:
    """The items are so many lists of a task's first fields, end to end, and then any presences."""
    count = len(items) // (lists + is_optional)
    found = [Task(*items[at : lists * count : count]) for at in range(count)]
    presences = items[lists * count :] or [TRUE] * count
    return [task._replace(is_present=truth) for task, truth in zip(found, presences)]


def no_overlap(terms: Terms, tasks: Sequence[Task]) -> Term:
    terms.model.add_no_overlap([task.interval(terms) for task in tasks])
    return TRUE


def cumulative(terms: Terms, tasks: Sequence[Task], capacity: Term, is_required: bool) -> Term:
    truths, times = [terms.at_most(FALSE, capacity)], [task.start for task in tasks]
    if any(task.demand.low < 0 for task in tasks):
        times += [task.end for task in tasks]  # The load can rise when a task ends, too.
    elif is_required:
        if capacity.weights and any(task.demand.weights for task in tasks):
            # CP-SAT 9.15 loses solutions if both vary, so a long task takes what is not on offer.
            first, last = min(t.start.low for t in tasks), max(t.end.high for t in tasks)
            most = fixed(max(capacity.high, 0))
            tasks = [*tasks, Task(fixed(first), fixed(last - first), minus(most, capacity))]
            capacity = most
        intervals = [task.interval(terms) for task in tasks]
        demands = terms.affine(task.demand for task in tasks)
        terms.model.add_cumulative(intervals, demands, *terms.affine([capacity]))
        return truths[0]
    for time in times:
        loads = [product(terms, task.holds(terms, time), task.demand) for task in tasks]
        truths.append(terms.at_most(total((load, 1) for load in loads), capacity))
    return terms.all(truths)
