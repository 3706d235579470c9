"""Problems whose best value is to be found and proven."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import combinations, pairwise, product
from operator import countOf
from random import Random
from typing import Any

from csplab import (
    Expression,
    Problem,
    all_different,
    apply,
    circuit,
    count_of,
    element,
    maximum,
    no_overlap,
)

from .family import (
    CpModel,
    Family,
    Solution,
    bools,
    choices,
    distinct,
    dot,
    in_order,
    in_rows,
    ints,
    is_one_cycle,
    var_rows,
    windows,
)


class Golomb(Family):
    def __init__(self, n: int) -> None:
        self.n = n

    def plain(self, p: Problem) -> Expression:
        marks = p.vars(range(self.n), range(self.n**2 + 1))
        p.add(marks[0] == 0, (a < b for a, b in pairwise(marks)))
        p.add(all_different(b - a for a, b in combinations(marks, 2)))
        return marks[-1]

    def cp_sat(self, m: CpModel) -> Any:
        marks = [0, *ints(m, self.n - 1, 1, self.n**2)]
        gaps = ints(m, math.comb(self.n, 2), 1, self.n**2)
        for gap, (a, b) in zip(gaps, combinations(marks, 2)):
            m.add(gap == b - a)
        m.add_all_different(gaps)
        return marks[-1]

    def holds(self, s: Solution) -> bool:
        gaps = [b - a for a, b in combinations(in_order(s, self.n), 2)]
        return min(gaps) > 0 and distinct(gaps)

    def value(self, s: Solution) -> float:
        return s[self.n - 1] - s[0]


class JobShop(Family):
    """Each job visits every machine, in an order of its own. A task is (job, machine)."""

    def __init__(self, rng: Random, jobs: int, machines: int) -> None:
        self.jobs = [[(j, k) for k in rng.sample(range(machines), machines)] for j in range(jobs)]
        self.machines = [[(j, k) for j in range(jobs)] for k in range(machines)]
        self.length = {task: rng.randint(1, 99) for job in self.jobs for task in job}
        self.horizon = sum(self.length.values())

    def orders(self, start: Solution) -> list[Any]:
        return [start[a] + self.length[a] <= start[b] for j in self.jobs for a, b in pairwise(j)]

    def ends(self, start: Solution) -> list[Any]:
        return [start[job[-1]] + self.length[job[-1]] for job in self.jobs]

    def plain(self, p: Problem) -> Expression:
        start = {task: p.var(task, range(self.horizon + 1)) for task in self.length}
        p.add(self.orders(start))
        for tasks in self.machines:
            p.add(no_overlap([start[t] for t in tasks], [self.length[t] for t in tasks]))
        return maximum(self.ends(start))

    def cp_sat(self, m: CpModel) -> Any:
        start = {task: m.new_int_var(0, self.horizon, "") for task in self.length}
        for order in self.orders(start):
            m.add(order)
        for tasks in self.machines:
            m.add_no_overlap(
                m.new_fixed_size_interval_var(start[task], self.length[task], "") for task in tasks
            )
        makespan = m.new_int_var(0, self.horizon, "")
        m.add_max_equality(makespan, self.ends(start))
        return makespan

    def holds(self, s: Solution) -> bool:
        turns = [pair for tasks in self.machines for pair in pairwise(sorted(tasks, key=s.get))]
        return all(self.orders(s)) and all(s[a] + self.length[a] <= s[b] for a, b in turns)

    def value(self, s: Solution) -> float:
        return max(self.ends(s))


class Knapsack(Family):
    """Worth follows weight loosely, and half of the weight fits."""

    maximizes = True

    def __init__(self, rng: Random, n: int) -> None:
        self.n, self.weights = n, [rng.randint(100, 1000) for _ in range(n)]
        self.worths = [weight + rng.randint(-99, 99) for weight in self.weights]
        self.capacity = sum(self.weights) // 2

    def plain(self, p: Problem) -> Expression:
        taken = p.vars(range(self.n), range(2))
        p.add(dot(self.weights, taken) <= self.capacity)
        return dot(self.worths, taken)

    def cp_sat(self, m: CpModel) -> Any:
        taken = bools(m, self.n)
        m.add(dot(self.weights, taken) <= self.capacity)
        return dot(self.worths, taken)

    def holds(self, s: Solution) -> bool:
        return dot(self.weights, in_order(s, self.n)) <= self.capacity

    def value(self, s: Solution) -> float:
        return dot(self.worths, in_order(s, self.n))


class Tour(Family):
    def __init__(self, rng: Random, n: int) -> None:
        towns = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(n)]
        self.n, self.km = n, [[round(math.dist(a, b)) for b in towns] for a in towns]

    def plain(self, p: Problem) -> Expression:
        after = p.vars(range(self.n), range(self.n))
        p.add(circuit(after))
        return sum(element(row, to) for row, to in zip(self.km, after))

    def cp_sat(self, m: CpModel) -> Any:
        towns = range(self.n)
        arcs = [(a, b, m.new_bool_var("")) for a in towns for b in towns if a != b]
        m.add_circuit(arcs)
        return sum(self.km[a][b] * used for a, b, used in arcs)

    def holds(self, s: Solution) -> bool:
        return is_one_cycle(in_order(s, self.n))

    def value(self, s: Solution) -> float:
        return sum(row[s[town]] for town, row in enumerate(self.km))


class Nurses(Family):
    """Cover the shifts fairly and with rest, at the least total of the nurses' dislikes."""

    SHIFTS = OFF, EARLY, LATE, NIGHT = range(4)
    COVER = ((EARLY, 2), (LATE, 2), (NIGHT, 1))
    NOT_NEXT = ((NIGHT, EARLY), (NIGHT, LATE), (LATE, EARLY))
    REST_WITHIN = 5

    def __init__(self, rng: Random, nurses: int, days: int) -> None:
        self.nurses, self.days = nurses, days
        self.least_off = days - math.ceil(days * sum(need for _, need in self.COVER) / nurses)
        self.most_nights = math.ceil(days / nurses) + 1
        self.dislikes = {
            (nurse, day): [0, *(rng.randrange(10) for _ in self.COVER)]
            for nurse in range(nurses)
            for day in range(days)
        }

    def rules(self, rows: list[list[Any]], count: Callable[[Any, int], Any]) -> list[Any]:
        """The rules on how many of some cells hold a shift."""
        runs = [run for row in rows for run in windows(row, self.REST_WITHIN)]
        return [
            *(count(day, shift) == need for day in zip(*rows) for shift, need in self.COVER),
            *(count(row, self.OFF) >= self.least_off for row in rows),
            *(count(row, self.NIGHT) <= self.most_nights for row in rows),
            *(count(run, self.OFF) >= 1 for run in runs),
        ]

    def plain(self, p: Problem) -> Expression:
        rows = var_rows(p, self.nurses, self.days, self.SHIFTS)
        p.add(self.rules(rows, count_of))
        for row in rows:
            p.add((x == a).implies(y != b) for x, y in pairwise(row) for a, b in self.NOT_NEXT)
        return sum(element(costs, rows[n][day]) for (n, day), costs in self.dislikes.items())

    def cp_sat(self, m: CpModel) -> Any:
        rows = [choices(m, self.days, len(self.SHIFTS)) for _ in range(self.nurses)]
        for rule in self.rules(rows, lambda cells, shift: sum(cell[shift] for cell in cells)):
            m.add(rule)
        for row in rows:
            for (x, y), (a, b) in product(pairwise(row), self.NOT_NEXT):
                m.add_implication(x[a], ~y[b])
        return sum(dot(costs, rows[n][day]) for (n, day), costs in self.dislikes.items())

    def holds(self, s: Solution) -> bool:
        rows = in_rows(s, self.nurses, self.days)
        rested = all(pair not in self.NOT_NEXT for row in rows for pair in pairwise(row))
        return rested and all(self.rules(rows, countOf))

    def value(self, s: Solution) -> float:
        return sum(costs[s[cell]] for cell, costs in self.dislikes.items())


class Exams(Family):
    """Exams that share students get different slots, and cost more the closer those are."""

    #: What each shared student costs at a gap of so many slots.
    PENALTIES = ((1, 3), (2, 1))

    def __init__(self, rng: Random, n: int, slots: int, rooms: int, density: float) -> None:
        self.n, self.slots, self.rooms = n, slots, rooms
        hidden = rng.sample([exam % slots for exam in range(n)], n)  # So that a timetable exists.
        apart = [(a, b) for a, b in combinations(range(n), 2) if hidden[a] != hidden[b]]
        pairs = sorted(rng.sample(apart, round(density * math.comb(n, 2))))
        self.shared = {pair: rng.randint(1, 20) for pair in pairs}

    def plain(self, p: Problem) -> Expression:
        slot = p.vars(range(self.n), range(self.slots))
        p.add(slot[a] != slot[b] for a, b in self.shared)
        p.add(count_of(slot, time) <= self.rooms for time in range(self.slots))
        return self.value(slot)

    def cp_sat(self, m: CpModel) -> Any:
        at, costs = choices(m, self.n, self.slots), []
        for time in zip(*at):
            m.add(sum(time) <= self.rooms)
        for (a, b), students in self.shared.items():
            for both in zip(at[a], at[b]):
                m.add_at_most_one(both)
            for gap, penalty in self.PENALTIES:
                close = m.new_bool_var("")
                costs.append(students * penalty * close)
                for x, y in [*zip(at[a], at[b][gap:]), *zip(at[b], at[a][gap:])]:
                    m.add_bool_or(~x, ~y, close)
                for time, x in enumerate(at[a]):  # So that an unproven value is not overstated.
                    near = [y for other, y in enumerate(at[b]) if abs(other - time) == gap]
                    m.add_bool_or(~close, ~x, *near)
        return sum(costs)

    def holds(self, s: Solution) -> bool:
        fits = max(Counter(s.values()).values()) <= self.rooms
        return fits and all(s[a] != s[b] for a, b in self.shared)

    def value(self, s: Any) -> Any:
        return sum(
            students * penalty * (abs(s[a] - s[b]) == gap)
            for (a, b), students in self.shared.items()
            for gap, penalty in self.PENALTIES
        )


class BinPacking(Family):
    """Use the fewest of a row of bins, which would hold the items two to a bin."""

    CAPACITY = 150

    def __init__(self, rng: Random, n: int) -> None:
        self.n, self.bins, self.sizes = n, n // 2, [rng.randint(20, 75) for _ in range(n)]

    def fits(self, place: list[Any]) -> list[Any]:
        loads = (dot(self.sizes, (x == b for x in place)) for b in range(self.bins))
        return [load <= self.CAPACITY for load in loads]

    def plain(self, p: Problem) -> Expression:
        place = p.vars(range(self.n), range(self.bins))
        p.add(self.fits(place))
        return maximum(place) + 1

    def cp_sat(self, m: CpModel) -> Any:
        place, used = choices(m, self.n, self.bins), bools(m, self.bins)
        for inside, is_used in zip(zip(*place), used):
            m.add(dot(self.sizes, inside) <= self.CAPACITY * is_used)
        for earlier, later in pairwise(used):
            m.add_implication(later, earlier)
        return sum(used)

    def holds(self, s: Solution) -> bool:
        return all(self.fits(in_order(s, self.n)))

    def value(self, s: Solution) -> float:
        return max(s.values()) + 1


class Weighted(Family):
    """A sum of tables of costs on pairs. The costs are eighths, which floats add exactly."""

    def __init__(self, rng: Random, n: int, values: int, factors: int) -> None:
        self.n, self.values = n, values
        self.costs = {
            scope: [[rng.randrange(80) / 8 for _ in range(values)] for _ in range(values)]
            for scope in rng.sample(list(combinations(range(n), 2)), factors)
        }

    def plain(self, p: Problem) -> Expression:
        x = p.vars(range(self.n), range(self.values))
        return sum(
            apply(lambda u, v, table=table: table[u][v], x[a], x[b])
            for (a, b), table in self.costs.items()
        )

    def cp_sat(self, m: CpModel) -> Any:
        x, costs = choices(m, self.n, self.values), []
        for (a, b), table in self.costs.items():
            cells = [bools(m, self.values) for _ in table]
            for chosen, line in zip(x[a] + x[b], [*cells, *zip(*cells)]):
                m.add_exactly_one(~chosen, *line)
            costs += map(dot, table, cells)
        return sum(costs)

    def holds(self, s: Solution) -> bool:
        return all(value in range(self.values) for value in in_order(s, self.n))

    def value(self, s: Solution) -> float:
        return sum(table[s[a]][s[b]] for (a, b), table in self.costs.items())


OPTIMA = {
    "golomb-9": (Golomb, 9),
    "job-shop-6x6": (JobShop, 6, 6),
    "job-shop-10x5": (JobShop, 10, 5),
    "job-shop-8x8": (JobShop, 8, 8),
    "knapsack-50": (Knapsack, 50),
    "tour-15": (Tour, 15),
    "tour-25": (Tour, 25),
    "nurses-8x14": (Nurses, 8, 14),
    "exams-14": (Exams, 14, 7, 3, 0.4),
    "bins-40": (BinPacking, 40),
    "weighted-15": (Weighted, 15, 5, 40),
}
