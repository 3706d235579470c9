"""More twins: the constraints of term projects, as the contract and MiniZinc define them.

A maker draws its own constants, and gives how many numbers it takes, our expression and Python's.
"""

import math
from fractions import Fraction
from itertools import combinations, pairwise

import csplab
from csplab import element

from .expression_twins import (
    COMPARISONS,
    NUMBERS,
    TESTS,
    Twins,
    Undefined,
    fits,
    is_circuit,
    item_at,
)

WORDS = ["ox", 1, "eel", 2, "cat"]
DECIMALS = [0.1, 0.2, 0.3, -0.7, 1.5, 2.25, -0.5, 1, 0.0, 0.001]


def is_subcircuit(successors):
    if sorted(successors) != list(range(len(successors))):
        return False
    inside = [place for place, after in enumerate(successors) if after != place]
    return is_circuit([inside.index(successors[place]) for place in inside])


def are_routes(successors, depots, demands, capacity):
    if not is_circuit(successors):
        return False
    for depot in range(depots):
        at, load = successors[depot], 0
        while at >= depots:
            at, load = successors[at], load + demands[at - depots]
        if load > capacity:
            return False
    return True


def is_packed(bins, sizes, capacities):
    loads = {own: sum(s for b, s in zip(bins, sizes) if b == own) for own in capacities}
    return set(bins) <= set(loads) and all(loads[own] <= capacities[own] for own in loads)


def are_inverse(a, b):
    return all(0 <= j < len(g) and g[j] == i for f, g in [(a, b), (b, a)] for i, j in enumerate(f))


def are_apart(xs, ys, widths, heights):
    return all(
        x + w <= u or u + m <= x or y + h <= v or v + n <= y
        for (x, y, w, h), (u, v, m, n) in combinations(zip(xs, ys, widths, heights), 2)
    )


def _values(rng):
    """Some values, and how we and Python turn a number into one. A word may be undefined."""
    if rng.random() < 0.6:
        return [0, 1, 2, 3, -1], list, list

    # With a bare variable for an index, a word that it cannot reach would be refused as a slip.
    return (
        WORDS,
        lambda xs: [element(WORDS, x + 0 * xs[0]) for x in xs],
        lambda xs: [item_at(WORDS, x) for x in xs],
    )


def _is_ours(thing):
    return isinstance(thing, csplab.Expression)


def _places(rng, n):
    """Random numbers are seldom places, so they are often folded into range."""
    return rng.choice([list, lambda xs: [x % n for x in xs]])


def subcircuit(rng):
    fold = _places(rng, n := rng.randint(1, 5))
    return n, lambda *xs: csplab.subcircuit(fold(xs)), lambda *xs: is_subcircuit(fold(xs))


def routes(rng):
    fold, depots = _places(rng, n := rng.randint(1, 4)), rng.randint(1, min(n, 3))
    rest = depots, [rng.randint(0, 3) for _ in range(n - depots)], rng.randint(0, 5)
    return n, lambda *xs: csplab.routes(fold(xs), *rest), lambda *xs: are_routes(fold(xs), *rest)


def inverse(rng):
    fold = _places(rng, n := rng.randint(1, 3))
    return (
        2 * n,
        lambda *xs: csplab.inverse(fold(xs[:n]), fold(xs[n:])),
        lambda *xs: are_inverse(fold(xs[:n]), fold(xs[n:])),
    )


def bin_packing(rng):
    values, ours, theirs = _values(rng)
    sizes = [rng.randint(0, 3) for _ in range(rng.randint(1, 4))]
    rooms = {value: rng.choice([0, 2, 3, 5, None]) for value in values[: rng.randint(2, 5)]}
    style = rng.choice(["one", "dict", "list" if values is not WORDS else "dict"])
    if style != "dict":
        rooms = dict(enumerate(rooms.values()))

    def capacities(spare):
        return {own: abs(spare) if room is None else room for own, room in rooms.items()}

    def make(*xs):
        each = capacities(xs[-1]) | {1: abs(xs[-1])}
        capacity = {"one": abs(xs[-1]), "dict": each, "list": list(each.values())}[style]
        return csplab.bin_packing(ours(xs[:-1]), sizes, capacity)

    def check(*xs):
        bins, each = theirs(xs[:-1]), capacities(xs[-1]) | {1: abs(xs[-1])}
        return is_packed(bins, sizes, dict.fromkeys(bins, abs(xs[-1])) if style == "one" else each)

    return len(sizes) + 1, make, check


def cardinality(rng):
    values, ours, theirs = _values(rng)
    first, *others = rng.sample(values, rng.randint(1, 4))
    choices = [0, 1, 2, range(2), range(1, 3), range(-3, 2), range(1, 99)]
    counts = {value: rng.choice(choices) for value in others}

    def check(*xs):
        items, wanted = theirs(xs[:-1]), counts | {first: xs[-1]}
        spans = {v: n if isinstance(n, range) else [n] for v, n in wanted.items()}
        return all(items.count(value) in span for value, span in spans.items())

    def make(*xs):
        return csplab.cardinality(ours(xs[:-1]), counts | {first: xs[-1]})

    return rng.randint(2, 5), make, check


def all_different_except(rng):
    values, ours, theirs = _values(rng)
    spare = rng.choice(values)
    if values is not WORDS and rng.random() < 0.4:  # Too many values to count each.
        ours = theirs = lambda xs: [100 * x for x in xs]
    return (
        rng.randint(1, 4),
        lambda *xs: csplab.all_different(ours(xs), except_value=spare),
        lambda *xs: all(a != b or a == spare for a, b in combinations(theirs(xs), 2)),
    )


def all_equal(rng):
    _, ours, theirs = _values(rng)
    n = rng.randint(1, 3)
    return n, lambda *xs: csplab.all_equal(ours(xs)), lambda *xs: len(set(theirs(xs))) == 1


def increasing(rng):
    strict = rng.random() < 0.5
    return (
        rng.randint(1, 4),
        lambda *xs: csplab.increasing(xs, strict=strict),
        lambda *xs: all(a + strict <= b for a, b in pairwise(xs)),
    )


def lex_less(rng):
    cut = rng.randint(0, n := rng.randint(1, 5))
    return n, lambda *xs: csplab.lex_less(xs[:cut], xs[cut:]), lambda *xs: xs[:cut] < xs[cut:]


def no_overlap_2d(rng):
    n, sizes = rng.randint(1, 3), [rng.randint(0, 3) for _ in range(5)]

    def boxes(*xs):
        return xs[:n], xs[n:-1], [abs(xs[-1]), *sizes[: n - 1]], sizes[-n:]

    return (
        2 * n + 1,
        lambda *xs: csplab.no_overlap_2d(*boxes(*xs)),
        lambda *xs: are_apart(*boxes(*xs)),
    )


def optional_tasks(rng):
    n, is_unary = rng.randint(1, 4), rng.random() < 0.5
    # `None` stands for an amount that varies.
    durations, demands = ([rng.choice([0, 1, 2, 3, None]) for _ in range(n)] for _ in "ab")
    tests = [lambda x: True, lambda x: False, lambda x: x > 0, lambda x: x != 1, lambda x: x < 2]
    presences = [(rng.choice(tests), rng.randrange(n + 1)) for _ in range(n)]

    def tasks(xs):
        lengths, needs = (
            [abs(xs[n]) if k is None else k for k in ks] for ks in (durations, demands)
        )
        return lengths, needs, [test(xs[at]) for test, at in presences]

    def make(*xs):
        lengths, needs, present = tasks(xs)
        if is_unary:
            both = csplab.no_overlap(xs[:n], lengths, present=present)
            return both if None in durations else csplab.all_of([both, xs[n] == xs[n]])
        return csplab.cumulative(xs[:n], lengths, needs, xs[n] + 1, present=present)

    def check(*xs):
        lengths, needs, present = tasks(xs)
        held = [length * is_there for length, is_there in zip(lengths, present)]
        return fits(xs[:n], held, *([[1] * n, 1] if is_unary else [needs, xs[n] + 1]))

    return n + 1, make, check


def decimals(rng):
    *weights, bound = rng.choices(DECIMALS, k=rng.randint(3, 4))
    prices = rng.choices([*DECIMALS, math.inf, math.inf], k=4)
    compare, has_lookup = rng.choice(COMPARISONS), rng.random() < 0.4

    def exactly(number):
        return number if number == math.inf else Fraction(str(number))

    def make(*xs):
        # A constant is made an expression, or Python would round its product.
        total = sum(weight * (x + 0 * xs[0]) for weight, x in zip(weights, xs))
        return compare(total + element(prices, xs[0]) if has_lookup else total, bound)

    def check(*xs):
        total = sum(exactly(weight) * x for weight, x in zip(weights, xs))
        return compare(
            total + (exactly(item_at(prices, xs[0])) if has_lookup else 0), exactly(bound)
        )

    return len(weights), make, check


def count_distinct(rng):
    _, ours, theirs = _values(rng)
    n = rng.randint(1, 5)
    return n, lambda *xs: csplab.count_distinct(ours(xs)), lambda *xs: len(set(theirs(xs)))


def matrix(rng):
    """Ragged rows, or a dict of pairs with holes."""
    rows = [
        [rng.randint(-1, 3) for _ in range(rng.randint(2, 4))] for _ in range(rng.randint(1, 4))
    ]
    pairs = {(i - 1, j): cell for i, row in enumerate(rows) for j, cell in enumerate(row) if i != j}
    is_dict = rng.random() < 0.4

    def make(i, j):
        return element(pairs if is_dict else rows, (i, j if _is_ours(j) or j == 1 else j + 0 * i))

    def check(i, j):
        if is_dict and (i, j) not in pairs:
            raise Undefined
        return pairs[i, j] if is_dict else item_at(item_at(rows, i), j)

    return 2, make, check


def cube(rng):
    def cells(a, b):
        return [[[a, 1], [2, b]], [[0, a], [b, b + 1]]]

    return (
        5,
        lambda i, j, k, a, b: element(cells(a, b), (i, j + 0 * i, k % 2)),
        lambda i, j, k, a, b: item_at(item_at(cells(a, b), i), j)[k % 2],
    )


def power(rng):
    base = rng.randint(-2, 3)
    one, two = (lambda a: base ** (a % 4)), (lambda a, b: (a % 5 - 2) ** (b % 3))
    return rng.choice([(1, one, one), (2, two, two)])


TEST_MAKERS = [
    *(subcircuit, routes, inverse, bin_packing, cardinality, all_different_except, all_equal),
    *(increasing, lex_less, no_overlap_2d, optional_tasks, decimals),
]
NUMBER_MAKERS = [count_distinct, matrix, cube, power]


class ProjectTwins(Twins):
    #: A lone 1 would be refused as counting from 1.
    single = (0,)

    def __init__(self, rng, variables=4, wide=False):
        super().__init__(rng, variables, wide)
        self.tests = [make(rng) for make in TEST_MAKERS] + rng.sample(TESTS, 3)
        self.numbers = [make(rng) for make in NUMBER_MAKERS] + rng.sample(NUMBERS, 4)

    def number(self, depth):
        """Comparing a bare `a | b` would be refused as having two readings."""
        ours, theirs = super().number(depth)
        return csplab.all_of([ours]) if ours._kind in ("and", "or", "xor") else ours, theirs
