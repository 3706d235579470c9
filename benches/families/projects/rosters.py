"""Curtois and Qu's nurse rosters."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from csplab import Expression, Problem, maximum

from ..family import CpModel, Family, Solution, windows
from .files import lines_of

#: Takes a nurse, a day and a shift, and gives 1 if she works it and otherwise 0.
Works = Callable[[str, int, str], Any]
#: The greatest of some numbers.
Most = Callable[[list[Any]], Any]


class Nurses(Family):
    """The rules are written once, as sums, for both solvers and for the checker."""

    def __init__(self, name: str) -> None:
        self.rows: dict[str, list[list[str]]] = {}
        for line in lines_of(name):
            if line.startswith("SECTION_"):
                rows = self.rows[line.removeprefix("SECTION_")] = []
            else:
                rows.append(line.split(","))
        self.days = range(int(self.rows["HORIZON"][0][0]))
        self.minutes = {shift: int(minutes) for shift, minutes, _ in self.rows["SHIFTS"]}
        self.nurses = [row[0] for row in self.rows["STAFF"]]

    def rules(self, works: Works, most: Most) -> Iterator[Any]:
        for nurse, *days in self.rows["DAYS_OFF"]:
            yield from (works(nurse, int(day), k) == 0 for day in days for k in self.minutes)
        for nurse, quotas, *limits in self.rows["STAFF"]:
            top, least, longest, shortest, rest, weekends = map(int, limits)
            on = [sum(works(nurse, day, k) for k in self.minutes) for day in self.days]
            counts = {k: sum(works(nurse, day, k) for day in self.days) for k in self.minutes}
            for shift, _, barred in self.rows["SHIFTS"]:
                for k in filter(None, barred.split("|")):
                    pairs = pairwise(self.days)
                    yield from (works(nurse, a, shift) + works(nurse, b, k) <= 1 for a, b in pairs)
            for shift, quota in (each.split("=") for each in quotas.split("|")):
                yield counts[shift] <= int(quota)
            minutes = sum(self.minutes[k] * count for k, count in counts.items())
            yield from (minutes <= top, minutes >= least)
            yield from (sum(run) <= longest for run in windows(on, longest + 1))
            for fewest, line in ((shortest, on), (rest, [1 - each for each in on])):
                for length in range(1, fewest):
                    runs = windows(line, length + 2)
                    yield from (sum(run) - before - after < length for before, *run, after in runs)
            yield sum(most(on[day : day + 2]) for day in self.days[5::7]) <= weekends

    def cost(self, works: Works, most: Most) -> Any:
        total = 0
        for nurse, day, shift, weight in self.rows["SHIFT_ON_REQUESTS"]:
            total += int(weight) * (1 - works(nurse, int(day), shift))
        for nurse, day, shift, weight in self.rows["SHIFT_OFF_REQUESTS"]:
            total += int(weight) * works(nurse, int(day), shift)
        for day, shift, wanted, under, over in self.rows["COVER"]:
            lack = int(wanted) - sum(works(nurse, int(day), shift) for nurse in self.nurses)
            total += int(under) * most([lack, 0]) + int(over) * most([-lack, 0])
        return total

    def plain(self, p: Problem) -> Expression:
        shift = p.array("shift", (self.nurses, len(self.days)), ["off", *self.minutes])
        is_shift = {k: shift == k for k in self.minutes}

        def works(nurse: str, day: int, k: str) -> Any:
            return is_shift[k][nurse, day]

        p.add(self.rules(works, maximum))
        return self.cost(works, maximum)

    def cp_sat(self, m: CpModel) -> Any:
        cells = [(nurse, day) for nurse in self.nurses for day in self.days]
        table = {cell: {k: m.new_bool_var("") for k in self.minutes} for cell in cells}
        for shifts in table.values():
            m.add_at_most_one(shifts.values())

        def most(items: list[Any]) -> Any:
            bound = m.new_int_var(0, len(self.nurses), "")
            for item in items:
                m.add(bound >= item)
            return bound

        for rule in self.rules(lambda nurse, day, k: table[nurse, day][k], most):
            m.add(rule)
        return self.cost(lambda nurse, day, k: table[nurse, day][k], most)

    def holds(self, s: Solution) -> bool:
        return all(self.rules(lambda nurse, day, k: s["shift", nurse, day] == k, max))

    def value(self, s: Solution) -> float:
        return self.cost(lambda nurse, day, k: s["shift", nurse, day] == k, max)
