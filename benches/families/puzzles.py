"""Problems that ask for any one solution."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby, pairwise, product
from random import Random
from string import ascii_lowercase
from typing import Any

from csplab import Problem, all_different, circuit, count_of, element, in_table, regular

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


def lines(rows: Sequence[Sequence[Any]]) -> list[Sequence[Any]]:
    return [*rows, *zip(*rows)]


def latin_square(rng: Random, n: int, box: int = 0) -> list[list[int]]:
    """A random square of 1 to n, a Sudoku if it has boxes. The side must not be prime."""
    shifts = [box * row + row // box if box else row for row in range(n)]
    grid = [[(shift + column) % n + 1 for column in range(n)] for shift in shifts]
    band = box or n
    for _ in range(4 * n * n):  # Two rows of a band can trade any cycle of their columns.
        first = band * rng.randrange(n // band)
        upper, lower = rng.sample(grid[first : first + band], 2)
        cycle = [rng.randrange(n)]
        while (column := upper.index(lower[cycle[-1]])) != cycle[0]:
            cycle.append(column)
        for column in cycle:
            upper[column], lower[column] = lower[column], upper[column]
        grid = [list(column) for column in zip(*grid)]
    return grid


class Quasigroup(Family):
    """A Latin square with holes. With boxes, it is a Sudoku."""

    def __init__(self, rng: Random, n: int, holes: float, box: int = 0) -> None:
        self.n, self.box, full = n, box, latin_square(rng, n, box)
        kept = rng.sample(list(product(range(n), repeat=2)), round((1 - holes) * n * n))
        self.givens = {(row, column): full[row][column] for row, column in kept}

    def units(self, rows: list[list[Any]]) -> list[Sequence[Any]]:
        box = self.box
        corners = product(range(0, self.n, box), repeat=2) if box else []
        boxes = [[x for row in rows[r : r + box] for x in row[c : c + box]] for r, c in corners]
        return lines(rows) + boxes

    def plain(self, p: Problem) -> None:
        rows = var_rows(p, self.n, self.n, range(1, self.n + 1))
        p.add(rows[row][column] == given for (row, column), given in self.givens.items())
        p.add(all_different(unit) for unit in self.units(rows))

    def cp_sat(self, m: CpModel) -> None:
        n = self.n
        rows = [
            [self.givens.get((row, column)) or m.new_int_var(1, n, "") for column in range(n)]
            for row in range(n)
        ]
        for unit in self.units(rows):
            m.add_all_different(unit)

    def holds(self, s: Solution) -> bool:
        units = self.units(in_rows(s, self.n, self.n))
        return self.givens.items() <= s.items() and all(map(distinct, units))


class KenKen(Family):
    def __init__(self, rng: Random, n: int) -> None:
        self.n, full = n, latin_square(rng, n)
        self.cages: list[tuple[list[tuple[int, int]], str, int]] = []
        free = rng.sample(list(product(range(n), repeat=2)), n * n)
        while free:
            cage = [free.pop()]
            for _ in range(rng.choice([1, 1, 2, 2, 3])):
                if near := [a for a in free if any(math.dist(a, b) == 1 for b in cage)]:
                    cage.append(near[0])
                    free.remove(near[0])
            values = sorted(full[row][column] for row, column in cage)
            sign = rng.choice("+*" if len(cage) != 2 else "+*-" if values[1] % values[0] else "-/")
            self.cages.append((cage, sign, int(self.result(sign, values))))

    @staticmethod
    def result(sign: str, values: list[int]) -> float:
        low, high = min(values), max(values)
        return {"+": sum(values), "*": math.prod(values), "-": high - low, "/": high / low}[sign]

    def plain(self, p: Problem) -> None:
        rows = var_rows(p, self.n, self.n, range(1, self.n + 1))
        p.add(all_different(line) for line in lines(rows))
        for cage, sign, target in self.cages:
            x = p.vars(cage)
            if sign == "-":
                p.add(abs(x[0] - x[1]) == target)
            elif sign == "/":
                p.add((x[0] == target * x[1]) | (x[1] == target * x[0]))
            else:
                p.add((sum(x) if sign == "+" else math.prod(x)) == target)

    def cp_sat(self, m: CpModel) -> None:
        rows = [ints(m, self.n, 1, self.n) for _ in range(self.n)]
        for line in lines(rows):
            m.add_all_different(line)
        for cage, sign, target in self.cages:
            x = [rows[row][column] for row, column in cage]
            if sign == "+":
                m.add(sum(x) == target)
            elif sign == "*":
                factors = [value for value in range(1, self.n + 1) if target % value == 0]
                tuples = product(factors, repeat=len(x))
                m.add_allowed_assignments(x, [t for t in tuples if math.prod(t) == target])
            else:
                pairs = product(range(1, self.n + 1), repeat=2)
                m.add_allowed_assignments(x, [t for t in pairs if self.result(sign, t) == target])

    def holds(self, s: Solution) -> bool:
        return all(map(distinct, lines(in_rows(s, self.n, self.n)))) and all(
            self.result(sign, [s[cell] for cell in cage]) == target
            for cage, sign, target in self.cages
        )


class MagicSquare(Family):
    def __init__(self, n: int) -> None:
        self.n = n

    def sums(self, rows: list[list[Any]]) -> list[Any]:
        n = self.n
        diagonals = [[rows[i][i] for i in range(n)], [rows[i][~i] for i in range(n)]]
        return [sum(line) == n * (n * n + 1) // 2 for line in lines(rows) + diagonals]

    def plain(self, p: Problem) -> None:
        rows = var_rows(p, self.n, self.n, range(1, self.n**2 + 1))
        p.add(all_different(x for row in rows for x in row), self.sums(rows))

    def cp_sat(self, m: CpModel) -> None:
        rows = [ints(m, self.n, 1, self.n**2) for _ in range(self.n)]
        m.add_all_different(x for row in rows for x in row)
        for equation in self.sums(rows):
            m.add(equation)

    def holds(self, s: Solution) -> bool:
        return distinct(s.values()) and all(self.sums(in_rows(s, self.n, self.n)))


class MagicSequence(Family):
    """Item i says how often i occurs."""

    def __init__(self, n: int) -> None:
        self.n = n

    def plain(self, p: Problem) -> None:
        x = p.vars(range(self.n), range(self.n))
        p.add(count_of(x, i) == x[i] for i in range(self.n))

    def cp_sat(self, m: CpModel) -> None:
        rows = choices(m, self.n, self.n)
        for row, column in zip(rows, zip(*rows)):
            m.add(dot(range(self.n), row) == sum(column))

    def holds(self, s: Solution) -> bool:
        x = in_order(s, self.n)
        return x == [x.count(i) for i in range(self.n)]


class AllInterval(Family):
    def __init__(self, n: int) -> None:
        self.n = n

    def plain(self, p: Problem) -> None:
        x = p.vars(range(self.n), range(self.n))
        p.add(all_different(x), all_different(abs(a - b) for a, b in pairwise(x)))

    def cp_sat(self, m: CpModel) -> None:
        x, gaps = ints(m, self.n, 0, self.n - 1), ints(m, self.n - 1, 1, self.n - 1)
        for gap, (a, b) in zip(gaps, pairwise(x)):
            m.add_abs_equality(gap, a - b)
        m.add_all_different(x)
        m.add_all_different(gaps)

    def holds(self, s: Solution) -> bool:
        x = in_order(s, self.n)
        return distinct(x) and distinct(abs(a - b) for a, b in pairwise(x))


class Costas(Family):
    def __init__(self, n: int) -> None:
        self.n = n

    def triangle(self, x: list[Any]) -> list[list[Any]]:
        return [[b - a for a, b in zip(x, x[lag:])] for lag in range(1, self.n - 1)]

    def plain(self, p: Problem) -> None:
        x = p.vars(range(self.n), range(self.n))
        p.add(all_different(row) for row in [x, *self.triangle(x)])

    def cp_sat(self, m: CpModel) -> None:
        x = ints(m, self.n, 0, self.n - 1)
        m.add_all_different(x)
        for row in self.triangle(x):
            steps = ints(m, len(row), 1 - self.n, self.n - 1)
            for step, difference in zip(steps, row):
                m.add(step == difference)
            m.add_all_different(steps)

    def holds(self, s: Solution) -> bool:
        x = in_order(s, self.n)
        return all(map(distinct, [x, *self.triangle(x)]))


class Langford(Family):
    """Two each of 1 to n in a row, with k places between the two ks."""

    def __init__(self, n: int) -> None:
        self.n = n

    def plain(self, p: Problem) -> None:
        first, second = var_rows(p, 2, self.n, range(2 * self.n))
        p.add(all_different(first + second))
        p.add(b == a + k + 1 for k, (a, b) in enumerate(zip(first, second), 1))

    def cp_sat(self, m: CpModel) -> None:
        places: list[list[Any]] = [[] for _ in range(2 * self.n)]
        for k in range(1, self.n + 1):
            for place, chosen in enumerate(choices(m, 1, 2 * self.n - k - 1)[0]):
                places[place].append(chosen)
                places[place + k + 1].append(chosen)
        for takers in places:
            m.add_exactly_one(takers)

    def holds(self, s: Solution) -> bool:
        return distinct(s.values()) and all(s[1, i] - s[0, i] == i + 2 for i in range(self.n))


class Golfers(Family):
    def __init__(self, groups: int, size: int, weeks: int) -> None:
        self.groups, self.size, self.weeks, self.players = groups, size, weeks, groups * size

    def plain(self, p: Problem) -> None:
        rows = var_rows(p, self.weeks, self.players, range(self.groups))
        p.add(count_of(week, group) == self.size for week in rows for group in range(self.groups))
        for one, other in combinations(zip(*rows), 2):
            p.add(sum(a == b for a, b in zip(one, other)) <= 1)

    def cp_sat(self, m: CpModel) -> None:
        rows = [choices(m, self.players, self.groups) for _ in range(self.weeks)]
        for week in rows:
            for group in zip(*week):
                m.add(sum(group) == self.size)
        for one, other in combinations(zip(*rows), 2):
            meetings = bools(m, self.weeks)
            m.add_at_most_one(meetings)
            for meet, own, others in zip(meetings, one, other):
                for a, b in zip(own, others):
                    m.add_bool_or(~a, ~b, meet)

    def holds(self, s: Solution) -> bool:
        weeks = in_rows(s, self.weeks, self.players)
        pairs = list(combinations(range(self.players), 2))
        return all(set(Counter(week).values()) == {self.size} for week in weeks) and distinct(
            (a, b) for week in weeks for a, b in pairs if week[a] == week[b]
        )


class BlockDesign(Family):
    """Blocks of `size` points, with each two points together in `shared` of them."""

    def __init__(self, points: int, size: int, shared: int) -> None:
        self.points, self.size, self.shared = points, size, shared
        self.each = shared * (points - 1) // (size - 1)
        self.blocks = points * self.each // size

    def totals(self, rows: list[list[Any]]) -> list[Any]:
        return [sum(row) == self.each for row in rows] + [sum(b) == self.size for b in zip(*rows)]

    def plain(self, p: Problem) -> None:
        rows = var_rows(p, self.points, self.blocks, range(2))
        p.add(self.totals(rows), (dot(a, b) == self.shared for a, b in combinations(rows, 2)))

    def cp_sat(self, m: CpModel) -> None:
        rows = [bools(m, self.blocks) for _ in range(self.points)]
        for equation in self.totals(rows):
            m.add(equation)
        for one, other in combinations(rows, 2):
            together = bools(m, self.blocks)
            m.add(sum(together) == self.shared)
            for both, a, b in zip(together, one, other):
                m.add_bool_and(a, b).only_enforce_if(both)
                m.add_bool_or(~a, ~b, both)

    def holds(self, s: Solution) -> bool:
        rows = in_rows(s, self.points, self.blocks)
        overlaps = {dot(a, b) for a, b in combinations(rows, 2)}
        return all(self.totals(rows)) and overlaps == {self.shared}


class Cars(Family):
    """The orders come from a hidden sequence that nearly fills each station."""

    #: A station fits its option to at most so many of so many cars in a row.
    STATIONS = ((1, 2), (2, 3), (1, 3), (2, 5), (1, 5))

    def __init__(self, rng: Random, n: int) -> None:
        fitted: list[list[int]] = [[] for _ in self.STATIONS]
        for row, (most, span) in zip(fitted, self.STATIONS):
            for _ in range(n):
                row.append(int(sum(row[1 - span :]) < most and rng.random() < 0.85))
        kinds, self.orders = zip(*sorted(Counter(zip(*fitted)).items()))
        self.n, self.needs = n, [list(option) for option in zip(*kinds)]

    def limits(self, fitted: list[list[Any]]) -> list[Any]:
        stations = zip(fitted, self.STATIONS)
        return [sum(run) <= most for row, (most, span) in stations for run in windows(row, span)]

    def plain(self, p: Problem) -> None:
        line = p.vars(range(self.n), range(len(self.orders)))
        p.add(count_of(line, kind) == ordered for kind, ordered in enumerate(self.orders))
        p.add(self.limits([[element(needs, car) for car in line] for needs in self.needs]))

    def cp_sat(self, m: CpModel) -> None:
        line, fitted = choices(m, self.n, len(self.orders)), [bools(m, self.n) for _ in self.needs]
        for kind, ordered in zip(zip(*line), self.orders):
            m.add(sum(kind) == ordered)
        for row, needs in zip(fitted, self.needs):
            for has, car in zip(row, line):
                m.add(has == dot(needs, car))
        for limit in self.limits(fitted):
            m.add(limit)

    def holds(self, s: Solution) -> bool:
        line = in_order(s, self.n)
        fitted = [[needs[car] for car in line] for needs in self.needs]
        return Counter(line) == dict(enumerate(self.orders)) and all(self.limits(fitted))


class Nonogram(Family):
    def __init__(self, rng: Random, n: int) -> None:
        picture = [[rng.randrange(2) for _ in range(n)] for _ in range(n)]
        self.n, self.clues = n, self.clues_of(picture)

    @staticmethod
    def clues_of(rows: list[list[int]]) -> list[list[int]]:
        return [[len(list(run)) for ink, run in groupby(line) if ink] for line in lines(rows)]

    @staticmethod
    def automaton(clue: list[int]) -> tuple[dict[tuple[int, int], int], list[int]]:
        """A state is a place in the shortest line that has a blank at each end."""
        shortest = [0] + [cell for run in clue for cell in [1] * run + [0]]
        moves = {(state, 0): state for state, cell in enumerate(shortest) if not cell}
        moves |= {(state, cell): state + 1 for state, cell in enumerate(shortest[1:])}
        return moves, list(range(len(shortest)))[-2:]

    def plain(self, p: Problem) -> None:
        for line, clue in zip(lines(var_rows(p, self.n, self.n, range(2))), self.clues):
            moves, accepting = self.automaton(clue)
            p.add(regular(line, moves, 0, accepting))

    def cp_sat(self, m: CpModel) -> None:
        for line, clue in zip(lines([bools(m, self.n) for _ in range(self.n)]), self.clues):
            moves, accepting = self.automaton(clue)
            m.add_automaton(line, 0, accepting, [(*move, to) for move, to in moves.items()])

    def holds(self, s: Solution) -> bool:
        return self.clues_of(in_rows(s, self.n, self.n)) == self.clues


class KnightsTour(Family):
    def __init__(self, n: int) -> None:
        squares = list(product(range(n), repeat=2))
        self.jumps = [
            [to for to, (c, d) in enumerate(squares) if abs((a - c) * (b - d)) == 2]
            for a, b in squares
        ]

    def plain(self, p: Problem) -> None:
        p.add(circuit([p.var(square, jumps) for square, jumps in enumerate(self.jumps)]))

    def cp_sat(self, m: CpModel) -> None:
        m.add_circuit([(a, b, m.new_bool_var("")) for a, row in enumerate(self.jumps) for b in row])

    def holds(self, s: Solution) -> bool:
        after = in_order(s, len(self.jumps))
        return is_one_cycle(after) and all(to in row for to, row in zip(after, self.jumps))


class Crossword(Family):
    """A grid to fill from so many made-up words of each length. A word may be used twice."""

    def __init__(self, rng: Random, grid: str, vocabulary: dict[int, int]) -> None:
        rows = [
            [(r, c) if mark == "." else None for c, mark in enumerate(row)]
            for r, row in enumerate(grid.split())
        ]
        self.cells = [cell for row in rows for cell in row if cell]
        runs = [list(run) for line in lines(rows) for white, run in groupby(line, bool) if white]
        self.slots = [run for run in runs if len(run) > 1]
        self.words = {size: self.coin(rng, size, count) for size, count in vocabulary.items()}

    @staticmethod
    def coin(rng: Random, size: int, count: int) -> list[str]:
        """Vowels and consonants tend to alternate, and some of each are far more common."""
        words: set[str] = set()
        while len(words) < count:
            word, vowel = "", rng.random() < 0.3
            for _ in range(size):
                letters = "eaoiu" if vowel else "tnsrlhdcmpgbfywkvxzjq"
                word += rng.choices(letters, [0.87**rank for rank in range(len(letters))])[0]
                vowel = rng.random() < (0.2 if vowel else 0.65)
            words.add(word)
        return sorted(words)

    def plain(self, p: Problem) -> None:
        p.vars(self.cells, ascii_lowercase)
        words = {size: [tuple(word) for word in found] for size, found in self.words.items()}
        p.add(in_table(p.vars(slot), words[len(slot)]) for slot in self.slots)

    def cp_sat(self, m: CpModel) -> None:
        x = dict(zip(self.cells, ints(m, len(self.cells), ord("a"), ord("z"))))
        words = {size: [tuple(w.encode()) for w in found] for size, found in self.words.items()}
        for slot in self.slots:
            m.add_allowed_assignments([x[cell] for cell in slot], words[len(slot)])

    def holds(self, s: Solution) -> bool:
        return all("".join(map(s.get, slot)) in self.words[len(slot)] for slot in self.slots)


class RandomBinary(Family):
    """Each table forbids so many pairs that one solution is expected: the phase transition."""

    def __init__(self, rng: Random, n: int, values: int, constraints: int) -> None:
        self.n, self.values, pairs = n, values, list(product(range(values), repeat=2))
        allowed = round(len(pairs) * values ** (-n / constraints))
        scopes = rng.sample(list(combinations(range(n), 2)), constraints)
        self.tables = {scope: sorted(rng.sample(pairs, allowed)) for scope in scopes}

    def plain(self, p: Problem) -> None:
        x = p.vars(range(self.n), range(self.values))
        p.add(in_table([x[a], x[b]], rows) for (a, b), rows in self.tables.items())

    def cp_sat(self, m: CpModel) -> None:
        x = ints(m, self.n, 0, self.values - 1)
        pairs = set(product(range(self.values), repeat=2))
        for (a, b), rows in self.tables.items():
            m.add_forbidden_assignments([x[a], x[b]], sorted(pairs.difference(rows)))

    def holds(self, s: Solution) -> bool:
        return all((s[a], s[b]) in rows for (a, b), rows in self.tables.items())


class RandomPredicates(RandomBinary):
    def plain(self, p: Problem) -> None:
        p.vars(range(self.n), range(self.values))
        for scope, rows in self.tables.items():
            allowed = set(rows)
            p.add_constraint(lambda a, b, allowed=allowed: (a, b) in allowed, scope)


class Cryptarithm(Family):
    LETTERS = "ABCDEFGHIJ"

    def __init__(self, rng: Random, terms: int) -> None:
        numbers = [rng.randrange(10**3, 10 ** rng.randint(4, 9)) for _ in range(terms)]
        code = str.maketrans("0123456789", "".join(rng.sample(self.LETTERS, 10)))
        self.words = [str(number).translate(code) for number in [*numbers, sum(numbers)]]

    def rules(self, digit: Solution) -> list[Any]:
        *terms, total = (
            sum(10**place * digit[letter] for place, letter in enumerate(reversed(word)))
            for word in self.words
        )
        initials = sorted({word[0] for word in self.words})
        return [sum(terms) == total, *(digit[letter] != 0 for letter in initials)]

    def plain(self, p: Problem) -> None:
        x = p.vars(self.LETTERS, range(10))
        p.add(all_different(x), self.rules(dict(zip(self.LETTERS, x))))

    def cp_sat(self, m: CpModel) -> None:
        x = ints(m, 10, 0, 9)
        m.add_all_different(x)
        for rule in self.rules(dict(zip(self.LETTERS, x))):
            m.add(rule)

    def holds(self, s: Solution) -> bool:
        return distinct(s.values()) and all(self.rules(s))


class Zebra(Family):
    KINDS = (
        ("red", "green", "ivory", "yellow", "blue"),
        ("English", "Spanish", "Ukrainian", "Norwegian", "Japanese"),
        ("dog", "snails", "fox", "horse", "zebra"),
        ("coffee", "tea", "milk", "juice", "water"),
        ("Old Gold", "Kools", "Chesterfield", "Lucky Strike", "Parliament"),
    )
    TOGETHER = (
        ("English", "red"),
        ("Spanish", "dog"),
        ("coffee", "green"),
        ("Ukrainian", "tea"),
        ("Old Gold", "snails"),
        ("Kools", "yellow"),
        ("Lucky Strike", "juice"),
        ("Japanese", "Parliament"),
    )
    NEIGHBORS = (("Chesterfield", "fox"), ("Kools", "horse"), ("Norwegian", "blue"))

    def __init__(self) -> None:
        self.names = [name for kind in self.KINDS for name in kind]

    def equations(self, house: Solution) -> list[Any]:
        placed = [house["milk"] == 3, house["Norwegian"] == 1, house["green"] == house["ivory"] + 1]
        return placed + [house[a] == house[b] for a, b in self.TOGETHER]

    def plain(self, p: Problem) -> None:
        house = dict(zip(self.names, p.vars(self.names, range(1, 6))))
        p.add(all_different(house[name] for name in kind) for kind in self.KINDS)
        p.add(self.equations(house), (abs(house[a] - house[b]) == 1 for a, b in self.NEIGHBORS))

    def cp_sat(self, m: CpModel) -> None:
        house = dict(zip(self.names, ints(m, len(self.names), 1, 5)))
        for kind in self.KINDS:
            m.add_all_different(house[name] for name in kind)
        for equation in self.equations(house):
            m.add(equation)
        for a, b in self.NEIGHBORS:
            m.add_abs_equality(1, house[a] - house[b])

    def holds(self, s: Solution) -> bool:
        return (
            all(distinct(s[name] for name in kind) for kind in self.KINDS)
            and all(self.equations(s))
            and all(abs(s[a] - s[b]) == 1 for a, b in self.NEIGHBORS)
        )


SMALL_GRID = "##... ..... ..... ..... ...##"
LARGE_GRID = "...#... ...#... ......# ##...## #...... ...#... ...#..."
PUZZLES = {
    "quasigroup-25": (Quasigroup, 25, 0.42),
    "quasigroup-30": (Quasigroup, 30, 0.42),
    "sudoku-16": (Quasigroup, 16, 0.62, 4),
    "sudoku-25": (Quasigroup, 25, 0.53, 5),
    "kenken-9": (KenKen, 9),
    "magic-square-7": (MagicSquare, 7),
    "magic-sequence-40": (MagicSequence, 40),
    "all-interval-20": (AllInterval, 20),
    "costas-14": (Costas, 14),
    "langford-24": (Langford, 24),
    "golfers-5-3-5": (Golfers, 5, 3, 5),
    "golfers-5-4-5": (Golfers, 5, 4, 5),
    "block-design-10-4-2": (BlockDesign, 10, 4, 2),
    "cars-30": (Cars, 30),
    "nonogram-25": (Nonogram, 25),
    "knights-tour-8": (KnightsTour, 8),
    "knights-tour-12": (KnightsTour, 12),
    "crossword-5": (Crossword, SMALL_GRID, {3: 200, 4: 350, 5: 500}),
    "crossword-7": (Crossword, LARGE_GRID, {2: 40, 3: 200, 6: 300, 7: 300}),
    "random-tables-30": (RandomBinary, 30, 10, 200),
    "random-predicates-50": (RandomPredicates, 50, 8, 250),
    "cryptarithm-30": (Cryptarithm, 30),
    "zebra": (Zebra,),
}
