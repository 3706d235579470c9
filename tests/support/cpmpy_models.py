"""Random CPMpy expressions, with every operator and global, and their brute-force solutions."""

import random
from itertools import product

import cpmpy as cp
import numpy as np
from cpmpy.expressions.core import Operator
from cpmpy.expressions.utils import argval
from cpmpy.transformations.get_variables import get_variables


class Draw(random.Random):
    """Arguments are often negative, undefined, constant, repeated or counted from 1."""

    def __init__(self, seed):
        super().__init__(seed)
        ranges = self.choices([(0, 2), (0, 2), (-2, 1), (1, 3), (0, 1), (-1, 2), (-3, -1)], k=3)
        self.ints = [cp.intvar(*ends, name=name) for name, ends in zip("xyz", ranges)]
        self.flag, self.depth = cp.boolvar(name="b"), 0

    def make(self, makers, kind=None):
        self.depth += 1
        made = makers[kind or self.choice(list(makers))](self)
        self.depth -= 1
        return made

    def nests(self):
        return self.random() < 0.4 / max(self.depth, 1) ** 2

    def number(self):
        if self.nests():
            return self.make(NUMBERS, self.choice([None, None, "element", "div"]))
        return self.choice(self.ints)

    def term(self):
        if self.random() > 0.15:
            return self.number()
        # Some `value()`s take an undefined condition for undefined, and not false, unless wrapped.
        condition = self.condition()
        return Operator("and", [condition]) if condition.has_subexpr() else condition

    def item(self):
        return self.choice([int, np.int64])(self.value()) if self.random() < 0.2 else self.term()

    def condition(self):
        if self.nests():
            return self.make(CONDITIONS)
        return self.choice([self.flag, ~self.flag, self.choice(self.ints) > self.value()])

    def truth(self):
        if self.random() < 0.15:
            return self.choice([bool, cp.BoolVal])(self.random() < 0.5)
        return self.condition()

    def value(self):
        return self.choice([-2, -1, 0, 0, 1, 1, 2, 3])

    def some(self, make, count=None):
        return [make() for _ in range(count or self.randint(1, 3))]

    def items(self, count=None):
        return self.some(self.item, count)

    def values(self, count=None):
        return self.some(self.value, count)

    def rows(self, *extra):
        return self.some(lambda: self.some(lambda: self.choice([*self.values(2), *extra]), 2), 5)

    def tasks(self):
        starts, durations = self.items(2), self.amounts()
        ends = [self.choice([s + d, s + d, self.item()]) for s, d in zip(starts, durations)]
        return starts, durations, self.choice([None, ends])

    def amounts(self):
        return self.some(lambda: self.choice([0, 1, 2, self.item(), self.item()]), 2)

    def events(self):
        return self.choices(self.ints, k=3), self.values(3), -1, 2


def _regular(d):
    states = d.choice([["rest", "Rest", "work"], [2, 0, 1]])
    pairs = d.sample(list(product(states, range(-1, 3))), d.choice([2, 9, 11]))
    moves = [(state, value, d.choice(states)) for state, value in pairs]
    return cp.Regular(d.some(d.term), moves, d.choice(states), d.sample(states, d.randint(0, 3)))


def _mdd(d):
    layers = [("r", "ab"), ("a", "t"), ("b", "t")]
    moves = [(a, value, d.choice(to)) for a, to in layers for value in set(d.values(4))]
    return cp.MDD(d.some(d.term, 2), moves)


def _comparison(sign):
    return lambda d: cp.expressions.core.Comparison(sign, *d.sample([d.term(), d.item()], 2))


NUMBERS = {
    "sum": lambda d: Operator("sum", [d.term(), *d.items()]),
    "wsum": lambda d: Operator("wsum", [d.values(2), d.some(d.term, 2)]),
    "sub": lambda d: Operator("sub", d.items(2)),
    "-": lambda d: Operator("-", [d.term()]),
    "mul": lambda d: cp.Multiplication(d.item(), d.term()),
    "div": lambda d: cp.Division(*d.items(2)),
    "mod": lambda d: cp.Modulo(*d.items(2)),
    "pow": lambda d: cp.Power(d.term(), d.randint(0, 3)),
    "abs": lambda d: cp.Abs(d.term()),
    "min": lambda d: cp.Minimum(d.items()),
    "max": lambda d: cp.Maximum(d.items()),
    "element": lambda d: cp.Element(d.choice([d.items, d.values])(), d.number()),
    "nd_element": lambda d: cp.NDElement([d.items(3), d.values(3)], d.some(d.number, 2)),
    "count": lambda d: cp.Count(d.items(), d.item()),
    "among": lambda d: cp.Among(d.items(), d.values()),
    "nvalue": lambda d: cp.NValue(d.items()),
    "nvalue_except": lambda d: cp.NValueExcept(d.items(), d.value()),
}
CONDITIONS = {sign: _comparison(sign) for sign in ("==", "!=", "<", "<=", ">", ">=")} | {
    "and": lambda d: Operator("and", d.some(d.truth)),
    "or": lambda d: Operator("or", d.some(d.truth)),
    "not": lambda d: Operator("not", [d.truth()]),
    "->": lambda d: Operator("->", d.some(d.truth, 2)),
    "xor": lambda d: cp.Xor(d.some(d.truth)),
    "ite": lambda d: cp.IfThenElse(*d.some(d.truth, 3)),
    "alldifferent": lambda d: cp.AllDifferent(d.items()),
    "alldifferent_except_0": lambda d: cp.AllDifferentExcept0(d.items(3)),
    "alldifferent_except_n": lambda d: cp.AllDifferentExceptN(d.items(), d.values()),
    "allequal": lambda d: cp.AllEqual(d.items()),
    "allequal_except_n": lambda d: cp.AllEqualExceptN(d.items(), d.values()),
    "circuit": lambda d: cp.Circuit(d.choice([d.items(2), d.items(3), d.ints])),
    "inverse": lambda d: cp.Inverse(d.amounts(), d.choice([d.items(2), d.ints[:2]])),
    "indomain": lambda d: cp.InDomain(d.term(), d.values()),
    "table": lambda d: cp.Table(d.items(2), d.rows()),
    "negative_table": lambda d: cp.NegativeTable(d.items(2), d.rows()),
    "short_table": lambda d: cp.ShortTable(d.some(d.term, 2), d.rows("*")),
    "gcc": lambda d: cp.GlobalCardinalityCount(
        d.items(), d.values(2), d.amounts(), closed=d.random() < 0.5
    ),
    "regular": _regular,
    "mdd": _mdd,
    "precedence": lambda d: cp.Precedence(d.some(d.term), d.values()),
    "no_overlap": lambda d: cp.NoOverlap(*d.tasks()),
    "no_overlap_optional": lambda d: cp.NoOverlapOptional(*d.tasks(), d.some(d.truth, 2)),
    "cumulative": lambda d: cp.Cumulative(*d.tasks(), d.amounts(), d.item()),
    # With no task present, CPMpy has no one answer for a negative capacity.
    "cumulative_optional": lambda d: cp.CumulativeOptional(
        *d.tasks(), d.amounts(), abs(d.item()), d.some(d.truth, 2)
    ),
    "reservoir": lambda d: cp.Reservoir(*d.events()),
    "reservoir_optional": lambda d: cp.ReservoirOptional(*d.events(), d.some(d.condition, 3)),
    "increasing": lambda d: cp.Increasing(d.items()),
    "decreasing": lambda d: cp.Decreasing(d.items()),
    "strictly_increasing": lambda d: cp.IncreasingStrict(d.items()),
    "strictly_decreasing": lambda d: cp.DecreasingStrict(d.items()),
    "lex_less": lambda d: cp.LexLess(d.items(2), d.items(2)),
    "lex_lesseq": lambda d: cp.LexLessEq(d.items(2), d.items(2)),
    "lex_chain_less": lambda d: cp.LexChainLess(d.some(lambda: d.items(2))),
    "lex_chain_lesseq": lambda d: cp.LexChainLessEq(d.some(lambda: d.items(2))),
}


def assignments(variables):
    """Gives the variables each combination of values in turn."""
    for values in product(*(range(variable.lb, variable.ub + 1) for variable in variables)):
        for variable, value in zip(variables, values):
            variable._value = bool(value) if variable.is_bool() else value
        yield values


def brute_force(constraint):
    variables = get_variables(constraint)
    return [values for values in assignments(variables) if argval(constraint)]
