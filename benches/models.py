"""The general engine's workloads, described once for csplab and its peers."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from csplab import Problem

DATA = Path(os.environ.get("CSPLAB_DATA", Path(__file__).parents[2] / "shared" / "data"))


@dataclass
class Model:
    domains: list[list[int]]
    #: Each maps variables to their offsets.
    all_differents: list[dict[int, int]] = field(default_factory=list)
    equations: list[tuple[dict[int, int], int]] = field(default_factory=list)

    def problem(self) -> Problem:
        problem = Problem()
        for variable, values in enumerate(self.domains):
            problem.add_variable(variable, values)
        for group in self.all_differents:
            offsets = list(group.values())
            problem.add_all_different(list(group), offsets=offsets if any(offsets) else None)
        for terms, constant in self.equations:
            problem.add_linear(terms, "==", constant)
        return problem

    def numbers(self) -> list[int]:
        """The form that `gecode.cpp` reads."""

        def pairs(terms: dict[int, int]) -> list[int]:
            return [len(terms), *(number for pair in terms.items() for number in pair)]

        sections = [
            [[len(values), *values] for values in self.domains],
            [pairs(group) for group in self.all_differents],
            [[*pairs(terms), constant] for terms, constant in self.equations],
        ]
        return [n for section in sections for item in [[len(section)], *section] for n in item]


def _plain(groups: list[list[int]]) -> list[dict[int, int]]:
    return [dict.fromkeys(group, 0) for group in groups if len(group) > 1]


def _lines(side: int, across: int, down: int) -> list[list[int]]:
    """The squares of a grid, grouped by `across * column + down * row`."""
    lines: dict[int, list[int]] = {}
    for square in range(side * side):
        lines.setdefault(across * (square % side) + down * (square // side), []).append(square)
    return list(lines.values())


def queens(n: int, blocked: frozenset[tuple[int, int]] = frozenset()) -> Model:
    domains = [[row for row in range(n) if (column, row) not in blocked] for column in range(n)]
    return Model(domains, [{c: slope * c for c in range(n)} for slope in (0, 1, -1)])


def latin_squares(side: int) -> Model:
    return Model([list(range(side))] * side**2, _plain(_lines(side, 0, 1) + _lines(side, 1, 0)))


def magic_squares(side: int) -> Model:
    lines = [line for way in [(0, 1), (1, 0), (1, 1), (1, -1)] for line in _lines(side, *way)]
    total = side * (side**2 + 1) // 2
    sums = [(dict.fromkeys(line, 1), total) for line in lines if len(line) == side]
    return Model([list(range(1, side**2 + 1))] * side**2, _plain([list(range(side**2))]), sums)


def langford(pairs: int) -> Model:
    """The places of the first and the second copy of each number."""
    gaps = [({pairs + k: 1, k: -1}, k + 2) for k in range(pairs)]
    return Model([list(range(2 * pairs))] * 2 * pairs, _plain([list(range(2 * pairs))]), gaps)


def queen_graph(side: int, colors: int) -> Model:
    lines = [line for way in [(0, 1), (1, 0), (1, 1), (1, -1)] for line in _lines(side, *way)]
    return Model([list(range(colors))] * side**2, _plain(lines))


def top95() -> list[Model]:
    boxes = [[i // 3 * 27 + i % 3 * 3 + j // 3 * 9 + j % 3 for j in range(9)] for i in range(9)]
    groups = _plain(_lines(9, 0, 1) + _lines(9, 1, 0) + boxes)
    return [
        Model([list(range(1, 10)) if cell == "." else [int(cell)] for cell in line], groups)
        for line in (DATA / "sudoku" / "top95.txt").read_text().split()
    ]


def blocked_queens() -> list[Model]:
    models = []
    for path in sorted(DATA.glob("blocked-queens/*/*.28.*")):
        n, *numbers = map(int, re.findall(r"\d+", path.read_text()))
        squares = frozenset((c - 1, r - 1) for r, c in zip(numbers[::2], numbers[1::2]))
        models.append(queens(n, squares))
    return models
