"""A salesman's tour, and a fleet's."""

from itertools import permutations
from math import dist
from typing import Any

from csplab import Expression, Problem, circuit, element, routes

from ..family import CpModel, Family, Solution, in_order, is_one_cycle
from .files import floats_of


class Tour(Family):
    def __init__(self, name: str) -> None:
        self.measure(floats_of(name)[1:])

    def measure(self, points: list[list[float]]) -> None:
        self.n, self.km = len(points), [[round(dist(a, b)) for b in points] for a in points]

    def plain(self, p: Problem) -> Expression:
        after = p.vars(range(self.n), range(self.n))
        p.add(self.rule(after))
        return sum(map(element, self.km, after))

    def rule(self, after: list[Any]) -> Expression:
        return circuit(after)

    def cp_sat(self, m: CpModel) -> Any:
        arcs = [(a, b, m.new_bool_var("")) for a, b in permutations(range(self.n), 2)]
        m.add_circuit(arcs)
        return sum(self.km[a][b] * is_taken for a, b, is_taken in arcs)

    def holds(self, s: Solution) -> bool:
        return is_one_cycle(in_order(s, self.n))

    def value(self, s: Solution) -> float:
        return sum(self.km[place][s[place]] for place in range(self.n))


class Fleet(Tour):
    def __init__(self, name: str) -> None:
        (_, vans, capacity), depot, *customers = floats_of(name)
        self.vans, self.capacity = int(vans), int(capacity)
        places = [depot] * self.vans + customers
        self.demands = [int(place[0]) for place in places]
        self.measure([place[1:] for place in places])

    def rule(self, after: list[Any]) -> Expression:
        return routes(after, self.vans, self.demands, self.capacity)

    def cp_sat(self, m: CpModel) -> Any:
        """It has one depot, which is node 0."""
        first = self.vans - 1
        loads = [m.new_int_var(own, self.capacity, "") for own in self.demands[first:]]
        arcs = [(a, b, m.new_bool_var("")) for a, b in permutations(range(len(loads)), 2)]
        m.add_multiple_circuit(arcs)
        m.add(sum(is_taken for a, _, is_taken in arcs if a == 0) <= self.vans)
        for a, b, is_taken in arcs:
            if a and b:
                m.add(loads[b] >= loads[a] + self.demands[first + b]).only_enforce_if(is_taken)
        return sum(self.km[first + a][first + b] * is_taken for a, b, is_taken in arcs)

    def holds(self, s: Solution) -> bool:
        place, loads = 0, [0]
        for _ in range(self.n):
            place = s[place]
            loads.append(0 if place < self.vans else loads[-1] + self.demands[place])
        return super().holds(s) and max(loads) <= self.capacity
