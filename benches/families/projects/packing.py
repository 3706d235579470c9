"""Things that go into a knapsack, bins, warehouses or colors."""

from collections import Counter
from math import dist
from typing import Any

from csplab import Expression, Problem, any_of, bin_packing, count_distinct, element

from .. import optima
from ..family import CpModel, Family, Solution, bools, choices, dot, in_order, ints
from .files import floats_of, ints_of, lines_of


def loads(places: list[int], sizes: list[int]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for place, size in zip(places, sizes):
        totals[place] += size
    return totals


class Knapsack(optima.Knapsack):
    def __init__(self, name: str) -> None:
        (self.n, self.capacity), *items = ints_of(name)
        self.worths, self.weights = map(list, zip(*items))


class BinPacking(Family):
    """The file's first instance, with half as many bins on offer as there are items."""

    def __init__(self, name: str) -> None:
        _, _, header, *sizes = lines_of(name)
        self.capacity, self.n, _ = map(int, header.split())
        self.sizes = list(map(int, sizes[: self.n]))

    def plain(self, p: Problem) -> Expression:
        bins = p.vars(range(self.n), range(self.n // 2))
        p.add(bin_packing(bins, self.sizes, self.capacity))
        return count_distinct(bins)

    def cp_sat(self, m: CpModel) -> Any:
        rows, used = choices(m, self.n, self.n // 2), bools(m, self.n // 2)
        for column, is_used in zip(zip(*rows), used):
            m.add(dot(self.sizes, column) <= self.capacity * is_used)
        return sum(used)

    def holds(self, s: Solution) -> bool:
        return max(loads(in_order(s, self.n), self.sizes).values()) <= self.capacity

    def value(self, s: Solution) -> float:
        return len(set(in_order(s, self.n)))


class Facilities(Family):
    def __init__(self, name: str) -> None:
        (count, _), *rows = floats_of(name)
        sites, clients = rows[: int(count)], rows[int(count) :]
        self.costs = [round(site[0]) for site in sites]
        self.capacities = [int(site[1]) for site in sites]
        self.demands = [int(client[0]) for client in clients]
        self.km = [[round(dist(client[1:], site[2:])) for site in sites] for client in clients]

    def plain(self, p: Problem) -> Expression:
        served_by = p.vars(range(len(self.km)), range(len(self.costs)))
        p.add(bin_packing(served_by, self.demands, self.capacities))
        are_open = (any_of(x == site for x in served_by) for site in range(len(self.costs)))
        return dot(self.costs, are_open) + sum(map(element, self.km, served_by))

    def cp_sat(self, m: CpModel) -> Any:
        rows, are_open = choices(m, len(self.km), len(self.costs)), bools(m, len(self.costs))
        for column, capacity, is_open in zip(zip(*rows), self.capacities, are_open):
            m.add(dot(self.demands, column) <= capacity * is_open)
            for serves in column:
                m.add_implication(serves, is_open)
        return dot(self.costs, are_open) + sum(map(dot, self.km, rows))

    def holds(self, s: Solution) -> bool:
        totals = loads(in_order(s, len(self.km)), self.demands)
        return all(total <= self.capacities[site] for site, total in totals.items())

    def value(self, s: Solution) -> float:
        sites = in_order(s, len(self.km))
        return sum(self.costs[at] for at in set(sites)) + sum(map(list.__getitem__, self.km, sites))


class Coloring(Family):
    COLORS = 30

    def __init__(self, name: str) -> None:
        (self.n, _), *self.edges = ints_of(name)

    def plain(self, p: Problem) -> Expression:
        colors = p.vars(range(self.n), range(self.COLORS))
        p.add(colors[a] != colors[b] for a, b in self.edges)
        return count_distinct(colors)

    def cp_sat(self, m: CpModel) -> Any:
        colors, last = ints(m, self.n, 0, self.COLORS - 1), m.new_int_var(0, self.COLORS - 1, "")
        for a, b in self.edges:
            m.add(colors[a] != colors[b])
        m.add_max_equality(last, colors)
        return last + 1

    def holds(self, s: Solution) -> bool:
        return all(s[a] != s[b] for a, b in self.edges)

    def value(self, s: Solution) -> float:
        return len(set(in_order(s, self.n)))
