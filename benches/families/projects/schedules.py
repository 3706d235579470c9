"""Shops and projects, to be finished as early as possible."""

from itertools import islice, pairwise
from typing import Any

from csplab import Expression, Problem, cumulative, element, maximum, no_overlap

from ..family import CpModel, Family, Solution, bools, dot, ints
from .files import ints_of, lines_of


class FlexibleShop(Family):
    """Each task has its time on each machine that can do it."""

    def __init__(self, name: str) -> None:
        self.times: list[dict[int, int]] = []
        self.orders: list[tuple[int, int]] = []
        for line in ints_of(name)[1:]:
            job = self.job(line)
            self.orders += pairwise(range(len(self.times), len(self.times) + len(job)))
            self.times += job
        self.horizon = sum(max(own.values()) for own in self.times)
        machines = sorted({machine for own in self.times for machine in own})
        self.users = {k: [t for t, own in enumerate(self.times) if k in own] for k in machines}

    def job(self, line: list[int]) -> list[dict[int, int]]:
        numbers = iter(line[1:])
        return [dict(islice(zip(numbers, numbers), count)) for count in numbers]

    def plain(self, p: Problem) -> Expression:
        start = p.array("start", len(self.times), range(self.horizon))
        machine = [p.var(("machine", t), list(own)) for t, own in enumerate(self.times)]
        end = [start[t] + element(own, machine[t]) for t, own in enumerate(self.times)]
        p.add(end[a] <= start[b] for a, b in self.orders)
        for k, tasks in self.users.items():
            times, here = [self.times[t][k] for t in tasks], [machine[t] == k for t in tasks]
            p.add(no_overlap(start[tasks], times, present=here))
        return maximum(end)

    def cp_sat(self, m: CpModel) -> Any:
        *start, last = ints(m, len(self.times) + 1, 0, self.horizon)
        end, intervals = ints(m, len(start), 0, self.horizon), {}
        for t, own in enumerate(self.times):
            chosen = bools(m, len(own))
            m.add_exactly_one(chosen)
            m.add(end[t] == start[t] + dot(own.values(), chosen))
            for (k, time), here in zip(own.items(), chosen):
                intervals[t, k] = m.new_optional_fixed_size_interval_var(start[t], time, here, "")
        for a, b in self.orders:
            m.add(end[a] <= start[b])
        for k, tasks in self.users.items():
            m.add_no_overlap(intervals[t, k] for t in tasks)
        m.add_max_equality(last, end)
        return last

    def spans(self, s: Solution) -> list[tuple[int, int, int]]:
        """Each task's machine, start and end."""
        machines = [s.get(("machine", t), min(own)) for t, own in enumerate(self.times)]
        return [
            (k, s["start", t], s["start", t] + self.times[t][k]) for t, k in enumerate(machines)
        ]

    def holds(self, s: Solution) -> bool:
        spans = self.spans(s)
        neighbors = [(a, b) for a, b in pairwise(sorted(spans)) if a[0] == b[0]]
        in_jobs = [(spans[a], spans[b]) for a, b in self.orders]
        return all(end <= start for (_, _, end), (_, start, _) in neighbors + in_jobs)

    def value(self, s: Solution) -> float:
        return max(end for _, _, end in self.spans(s))


class JobShop(FlexibleShop):
    def job(self, line: list[int]) -> list[dict[int, int]]:
        return [{machine: time} for machine, time in zip(line[::2], line[1::2])]

    def plain(self, p: Problem) -> Expression:
        start = p.array("start", len(self.times), range(self.horizon))
        end = start + [min(own.values()) for own in self.times]
        p.add(end[a] <= start[b] for a, b in self.orders)
        for k, tasks in self.users.items():
            p.add(no_overlap(start[tasks], [self.times[t][k] for t in tasks]))
        return maximum(end)


class Project(Family):
    def __init__(self, name: str) -> None:
        rows = [line.split() for line in lines_of(name)]
        _, *table, self.capacities = (list(map(int, r)) for r in rows if "".join(r).isdigit())
        self.n = len(table) // 2
        self.orders = [(row[0] - 1, b - 1) for row in table[: self.n] for b in row[3:]]
        self.times, *self.demands = map(list, zip(*(row[2:] for row in table[self.n :])))

    def plain(self, p: Problem) -> Expression:
        start = p.vars(range(self.n), range(sum(self.times) + 1))
        p.add(start[a] + self.times[a] <= start[b] for a, b in self.orders)
        p.add(cumulative(start, self.times, *each) for each in zip(self.demands, self.capacities))
        return start[-1]

    def cp_sat(self, m: CpModel) -> Any:
        start = ints(m, self.n, 0, sum(self.times))
        tasks = [m.new_fixed_size_interval_var(*each, "") for each in zip(start, self.times)]
        for a, b in self.orders:
            m.add(start[a] + self.times[a] <= start[b])
        for demands, capacity in zip(self.demands, self.capacities):
            m.add_cumulative(tasks, demands, capacity)
        return start[-1]

    def holds(self, s: Solution) -> bool:
        def under_way(time: int) -> list[bool]:
            return [s[t] <= time < s[t] + self.times[t] for t in range(self.n)]

        return all(s[a] + self.times[a] <= s[b] for a, b in self.orders) and all(
            dot(demands, under_way(s[t])) <= capacity
            for demands, capacity in zip(self.demands, self.capacities)
            for t in range(self.n)
        )

    def value(self, s: Solution) -> float:
        return s[self.n - 1]
