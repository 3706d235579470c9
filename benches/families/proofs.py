"""Problems with no solution, but for some random formulas, which the benchmark passes over."""

from collections import Counter
from itertools import combinations
from random import Random

from csplab import Problem, any_of, count_of

from .family import CpModel, Family, Solution, bools, choices, in_rows, var_rows


class Coloring(Family):
    n: int
    colors: int
    edges: list[tuple[int, int]]

    def plain(self, p: Problem) -> None:
        x = p.vars(range(self.n), range(self.colors))
        p.add(x[a] != x[b] for a, b in self.edges)

    def cp_sat(self, m: CpModel) -> None:
        x = choices(m, self.n, self.colors)
        for a, b in self.edges:
            for both in zip(x[a], x[b]):
                m.add_at_most_one(both)

    def holds(self, s: Solution) -> bool:
        return all(s[a] != s[b] for a, b in self.edges)


class PigeonPairs(Coloring):
    def __init__(self, n: int) -> None:
        self.n, self.colors, self.edges = n, n - 1, list(combinations(range(n), 2))


class Mycielski(Coloring):
    """DIMACS's myciel<k>, which has no triangle and yet needs k + 1 colors, with k."""

    def __init__(self, k: int) -> None:
        n, edges = 2, [(0, 1)]
        for _ in range(k - 1):
            edges += [edge for a, b in edges for edge in ((a, n + b), (b, n + a))]
            edges += [(n + a, 2 * n) for a in range(n)]
            n = 2 * n + 1
        self.n, self.colors, self.edges = n, k, edges


class Clauses(Family):
    n: int
    #: A literal is a variable and the truth that it asks for.
    clauses: list[list[tuple[int, bool]]]

    def plain(self, p: Problem) -> None:
        x = p.vars(range(self.n), [False, True])
        p.add(any_of(x[i] if true else ~x[i] for i, true in clause) for clause in self.clauses)

    def cp_sat(self, m: CpModel) -> None:
        x = bools(m, self.n)
        for clause in self.clauses:
            m.add_bool_or([x[i] if true else ~x[i] for i, true in clause])

    def holds(self, s: Solution) -> bool:
        return all(any(s[i] == true for i, true in clause) for clause in self.clauses)


class PigeonClauses(Clauses):
    def __init__(self, pigeons: int) -> None:
        holes = pigeons - 1
        self.n = pigeons * holes
        rows = [range(first, first + holes) for first in range(0, self.n, holes)]
        self.clauses = [[(i, True) for i in row] for row in rows]
        for hole in zip(*rows):
            self.clauses += [[(a, False), (b, False)] for a, b in combinations(hole, 2)]


class ThreeSat(Clauses):
    def __init__(self, rng: Random, n: int) -> None:
        scopes = [rng.sample(range(n), 3) for _ in range(round(4.26 * n))]
        self.n, self.clauses = n, [[(i, rng.random() < 0.5) for i in scope] for scope in scopes]


class ShortStaffed(Family):
    """Each shift needs a nurse, and the nurses cannot take enough between them."""

    def __init__(self, shifts: int, nurses: int, most: int) -> None:
        self.shifts, self.nurses, self.most = shifts, nurses, most

    def plain(self, p: Problem) -> None:
        works = var_rows(p, self.shifts, self.nurses, range(2))
        p.add(sum(shift) == 1 for shift in works)
        p.add(sum(nurse) <= self.most for nurse in zip(*works))

    def cp_sat(self, m: CpModel) -> None:
        for nurse in zip(*choices(m, self.shifts, self.nurses)):
            m.add(sum(nurse) <= self.most)

    def holds(self, s: Solution) -> bool:
        works = in_rows(s, self.shifts, self.nurses)
        return set(map(sum, works)) == {1} and max(map(sum, zip(*works))) <= self.most


class ShortStaffedByName(ShortStaffed):
    """The other plain model: a shift's value is its nurse."""

    def plain(self, p: Problem) -> None:
        taker = p.vars(range(self.shifts), range(self.nurses))
        p.add(count_of(taker, nurse) <= self.most for nurse in range(self.nurses))

    def holds(self, s: Solution) -> bool:
        return max(Counter(s.values()).values()) <= self.most


PROOFS = {
    "pigeon-pairs-12": (PigeonPairs, 12),
    "pigeon-clauses-12": (PigeonClauses, 12),
    "myciel5": (Mycielski, 5),
    "3-sat-200": (ThreeSat, 200),
    "shifts-21-as-flags": (ShortStaffed, 21, 5, 4),
    "shifts-21-as-counts": (ShortStaffedByName, 21, 5, 4),
}
