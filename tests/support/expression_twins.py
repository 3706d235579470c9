"""Random expressions, each with a twin that computes it with Python's own arithmetic."""

import operator
import os
import random
from itertools import combinations, product

import csplab
from csplab import ModelError, Problem

COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
AUTOMATON = {(s, v): (s + v) % 3 for s in range(3) for v in range(-1, 4) if (s, v) != (2, 1)}


class Undefined(Exception):
    pass


def item_at(array, index):
    if not 0 <= index < len(array):
        raise Undefined
    return array[index]


def is_circuit(successors):
    at, seen = 0, set()
    for _ in successors:
        if not 0 <= at < len(successors):
            return False
        seen.add(at)
        at = successors[at]
    return at == 0 and len(seen) == len(successors)


def fits(starts, durations, demands, capacity):
    held = [range(start, start + duration) for start, duration in zip(starts, durations)]
    times = {time for task in held for time in task[:1]} | {task.stop for task in held if task}
    loads = [sum(d for task, d in zip(held, demands) if time in task) for time in times]
    return max([0, *loads]) <= capacity


def is_accepted(word):
    state = 0
    for value in word:
        state = AUTOMATON.get((state, value))
    return state in (0, 2)


def scramble(a, b):
    return (3 * a + b * b) % 5 - 1


#: Each is how many numbers it takes, our expression, and Python's.
NUMBERS = [
    *((2, op, op) for op in [operator.add, operator.sub, operator.mul] * 2),
    *((2, op, op) for op in (operator.floordiv, operator.mod)),
    *((1, op, op) for op in (operator.neg, abs, lambda a: a**2, lambda a: a**3, lambda a: 3 * a)),
    (3, lambda *xs: sum(xs), lambda *xs: sum(xs)),
    (3, lambda *xs: csplab.minimum(xs), min),
    (2, lambda *xs: csplab.maximum(xs), max),
    (4, lambda v, *xs: csplab.count_of(xs, v), lambda v, *xs: xs.count(v)),
    (4, lambda i, *xs: csplab.element(xs, i), lambda i, *xs: item_at(xs, i)),
    (1, lambda i: csplab.element([2, -1, 2], i), lambda i: item_at([2, -1, 2], i)),
    (2, lambda a, b: csplab.apply(scramble, a, b), scramble),
]
TESTS = [
    *((2, op, op) for op in COMPARISONS * 2),
    (1, lambda a: a.isin([-1, 2, 3, 2.5]), lambda a: a in (-1, 2, 3)),
    (1, lambda a: a.isin(range(3)), lambda a: a in range(3)),
    (3, lambda *xs: csplab.all_different(xs), lambda *xs: len(set(xs)) == 3),
    (4, lambda *xs: csplab.all_different(xs), lambda *xs: len(set(xs)) == 4),
    (
        2,
        lambda *xs: csplab.in_table(xs, combinations(range(-1, 4), 2)),
        lambda a, b: -1 <= a < b < 4,
    ),
    (4, lambda *xs: csplab.lex_less_equal(xs[:2], xs[2:]), lambda *xs: xs[:2] <= xs[2:]),
    (3, lambda *xs: csplab.lex_less_equal(xs[:2], xs[2:]), lambda *xs: xs[:2] <= xs[2:]),
    (3, lambda *xs: csplab.circuit(xs), lambda *xs: is_circuit(xs)),
    (
        4,
        lambda a, b, c, d: csplab.no_overlap([a, b, c], [2, abs(d), 1]),
        lambda a, b, c, d: fits([a, b, c], [2, abs(d), 1], [1, 1, 1], 1),
    ),
    (
        4,
        lambda a, b, c, d: csplab.cumulative([a, b, 0], [2, 3, 1], [1, abs(c), 2], d + 2),
        lambda a, b, c, d: fits([a, b, 0], [2, 3, 1], [1, abs(c), 2], d + 2),
    ),
    (3, lambda *xs: csplab.regular(xs, AUTOMATON, 0, [0, 2]), lambda *xs: is_accepted(xs)),
]
LOGIC = [
    *((2, op, op) for op in (operator.and_, operator.or_, operator.or_, operator.xor)),
    (1, operator.invert, operator.not_),
    (2, lambda a, b: a.implies(b), lambda a, b: not a or b),
    (3, lambda *xs: csplab.all_of(xs), lambda *xs: all(xs)),
    (3, lambda *xs: csplab.any_of(xs), lambda *xs: any(xs)),
]


class Twins:
    """A random problem's variables, and expressions over them as (ours, Python's)."""

    numbers, tests = NUMBERS, TESTS
    #: The domain of a variable that has no choice.
    single = (1,)

    def __init__(self, rng, variables=4, wide=False):
        self.rng, self.problem, self.made = rng, Problem(), []
        choices = [range(2), range(3), range(-2, 3), [3, 0, 1], [2, 0, -2], self.single, range(4)]
        self.domains = [rng.choice(choices) for _ in range(variables)]
        if wide:
            self.domains[0] = range(-20, 50)
        self.variables = [self.problem.var(f"v{i}", d) for i, d in enumerate(self.domains)]

    def _made(self, choices, part):
        arity, ours, theirs = self.rng.choice(choices)
        items = [part() for _ in range(arity)]
        # Constants stand anywhere but first, so that the result is always ours.
        for place in range(1, arity):
            if choices is not LOGIC and self.rng.random() < 0.25:
                number = self.rng.randint(-2, 3)
                items[place] = number, lambda _, number=number: number
        return ours(*(item for item, _ in items)), lambda row: theirs(*(f(row) for _, f in items))

    def number(self, depth):
        roll = self.rng.random()
        if roll < 0.1 and self.made:
            return self.rng.choice(self.made)
        if depth <= 0 or roll < 0.35:
            at = self.rng.randrange(len(self.variables))
            return self.variables[at], operator.itemgetter(at)
        if roll < 0.45:
            ours, theirs = self.condition(depth - 1)
            return ours, lambda row: int(theirs(row))
        self.made.append(self._made(self.numbers, lambda: self.number(depth - 1)))
        return self.made[-1]

    def condition(self, depth):
        if depth > 0 and self.rng.random() < 0.4:
            return self._made(LOGIC, lambda: self.condition(depth - 1))
        ours, theirs = self._made(self.tests, lambda: self.number(depth - 1))
        return ours, lambda row: bool(value_or_none(theirs, row))

    def rows(self):
        return product(*self.domains)


def value_or_none(twin, row):
    try:
        return twin(row)
    except (ZeroDivisionError, Undefined):
        return None


#: For a long run, multiply the seeds: CSPLAB_SEEDS=100 pytest tests/model/test_expressions.py
SEEDS = int(os.environ.get("CSPLAB_SEEDS", "1"))


def random_models(count, depth=3, kind=Twins):
    for seed in range(count * SEEDS):
        rng = random.Random(seed)
        twins = kind(rng, 3 if seed % 4 == 0 else 4, wide=seed % 4 == 0)
        conditions = [twins.condition(rng.randint(0, depth)) for _ in range(rng.randint(1, 2))]
        try:
            twins.problem.add(ours for ours, _ in conditions)
        except ModelError as error:
            assert "overflow" in str(error)
            continue
        yield twins, [row for row in twins.rows() if all(holds(row) for _, holds in conditions)]
