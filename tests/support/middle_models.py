"""Seeded random models of 15 to 40 variables, too large for brute force.

Each function fills a problem, and gives an objective.
"""

import math
import random
from itertools import pairwise

import csplab
from csplab import Problem, all_different, count_of, element, maximum

from .expression_twins import Twins, value_or_none
from .project_twins import ProjectTwins


def schedule(rng, p):
    n, horizon = rng.randint(10, 13), rng.randint(12, 24)
    scale = rng.choice([1, 1, 9])
    starts = p.vars(range(n), range(horizon * scale))
    stretchy = p.vars("abc", range(max(rng.randint(-1, 1), 0), 4))
    durations = [*stretchy, *(scale * rng.randint(0, 5) for _ in range(n - 3))]
    demands = [*(rng.randint(0, 3) for _ in range(n - 2)), *p.vars("de", range(1, 4))]
    p.add(sum(stretchy) >= rng.randint(2, 7), demands[-1] != demands[-2])
    for _ in range(rng.randint(1, 3)):
        tasks = rng.sample(range(n), rng.randint(2, 5))
        p.add(csplab.no_overlap([starts[t] for t in tasks], [durations[t] for t in tasks]))
    tasks = rng.sample(range(n), 6)
    columns = ([column[t] for t in tasks] for column in (starts, durations, demands))
    p.add(csplab.cumulative(*columns, rng.choice([3, 4, demands[-1] + 2])))
    for _ in range(rng.randint(4, 14)):
        a, b = sorted(rng.sample(range(n), 2))
        p.add(starts[a] + durations[a] <= starts[b])
    end = maximum(start + duration for start, duration in zip(starts, durations))
    p.add(end <= horizon * scale)
    return end


def tour(rng, p):
    n = rng.randint(15, 18)
    nexts = [p.var(i, rng.sample(range(-1, n), rng.randint(4, 6))) for i in range(n)]
    p.add(csplab.circuit(nexts))
    for _ in range(rng.randint(0, 3)):
        a, b = rng.sample(nexts, 2)
        p.add(rng.choice([a < b, element(nexts, a) != b, (a + b) % 3 != 0]))
    return sum(element([rng.randint(1, 30) for _ in nexts], each) for each in nexts)


def tables(rng, p):
    values = rng.choice([range(4), ["a", "b", "c", 1], [7, -3, 0, 2**21]])
    xs = p.vars(range(rng.randint(15, 25)), values)
    for _ in range(rng.randint(len(xs) // 2, len(xs) + 5)):
        scope = rng.choices(xs, k=3)
        rows = {tuple(rng.choices(values, k=3)) for _ in range(rng.randint(30, 70))}
        rows = sorted(rows, key=repr)
        match rng.randrange(5):
            case 0:
                p.add_table(scope, rows)
            case 1:
                p.add_constraint(lambda *row, rows=rows: row in rows, scope)
            case 2:
                p.add(~csplab.in_table(scope, rows))
            case 3:
                p.add(csplab.in_table(scope, rows) ^ all_different(rng.sample(xs, 2)))
            case _:
                p.add(csplab.in_table(scope, rows))
    return sum(element({v: rng.randint(0, 9) for v in values}, x) for x in xs[:10])


def roster(rng, p):
    shifts, days = ["day", "night", "off"], rng.randint(5, 7)
    rows = [p.vars([(nurse, day) for day in range(days)], shifts) for nurse in range(3)]
    moves = {(s, v): rng.randrange(4) for s in range(4) for v in shifts if rng.random() < 0.85}
    moves.setdefault((0, "off"), 0)  # A start with no move is refused.
    ends = sorted(set(moves.values()))[:3]
    for row in rows:
        is_legal = csplab.regular(row, moves, 0, ends)
        p.add(rng.choice([is_legal, is_legal, ~is_legal, is_legal | (row[0] == row[-1])]))
        p.add(count_of(row, "off") >= rng.randint(1, 2))
    for column in zip(*rows):
        p.add(rng.choice([all_different(column), count_of(column, "night") == 1]))
    wishes = (rng.choice(rng.choice(rows)) != rng.choice(shifts) for _ in range(12))
    return sum(rng.choice([1, 2, 5, 0.5]) * missed for missed in wishes)


def sums(rng, p):
    xs = p.vars(range(rng.randint(15, 20)), rng.choice([range(2), range(-1, 3), [0, 2, 5]]))
    for _ in range(rng.randint(6, 12)):
        weights = {x.name: rng.randint(-6, 6) for x in rng.sample(xs, rng.randint(2, 6))}
        relation = rng.choice(["==", "!=", "<", "<=", ">", ">="])
        p.add_linear(weights, relation, rng.randint(-4, 6))
    p.add(csplab.lex_less_equal(rng.choices(xs, k=4), rng.choices(xs, k=rng.randint(3, 4))))
    return sum(rng.randint(-5, 9) * x for x in xs)


def permutation(rng, p):
    n, gap = rng.randint(15, 18), rng.choice([1, 1, 10])
    xs = [p.var(i, [gap * v for v in rng.sample(range(n + 1), 5)]) for i in range(n)]
    p.add(all_different(xs))
    p.add_all_different(xs[:6], offsets=[gap * rng.randint(-3, 3) for _ in range(6)])
    for _ in range(rng.randint(2, 7)):
        a, b, c = rng.sample(xs, 3)
        p.add(rng.choice([abs(a - b) > 3 * gap, element(xs, a // gap) < b, a + b >= 2 * c]))
    return sum(rng.randint(1, 4) * (abs(a - b) < 5 * gap) for a, b in pairwise(xs[:9])) + xs[0]


def wide(rng, p):
    top = rng.choice([100, 5000, 20_000])
    xs = [p.var(i, range(-top, top, rng.choice([1, 1, 3]))) for i in range(5)]
    small = p.vars(range(5, 15), range(-3, 4))
    for x, earlier in zip(xs[1:], xs):
        a, b, c = rng.sample(small, 3)
        k = rng.randint(2, 50)
        p.add(x == rng.choice([earlier // a, earlier % k * b, earlier * a + c, abs(earlier) - k]))
    p.add(xs[0] == rng.randint(1, top // 20) * small[0] + small[1] ** 3 + small[2] * small[3])
    p.add(all_different(rng.sample(xs, 4)), all_different(rng.sample(small, 5)))
    p.add(xs[-1].isin(range(rng.randint(-50, 50), top)))
    return xs[-1] - csplab.minimum(xs[:3])


def logic(rng, p, kind=Twins):
    """Nested conditions, each on a few neighbors. Most hold at one hidden assignment."""
    twins = kind(rng, rng.randint(15, 40))
    xs = [p.var(x.name, domain) for x, domain in zip(twins.variables, twins.domains)]
    hidden, parts = list(map(rng.choice, twins.domains)), []
    for _ in range(len(xs)):
        first = rng.randrange(len(xs) - 4)
        twins.variables, twins.made = xs[first : first + 5], []
        ours, theirs = twins.condition(2)
        holds = value_or_none(theirs, hidden[first : first + 5])
        p.add(ours if holds or rng.random() < 0.1 else ~ours)
        parts.append(rng.randint(1, 5) * twins.condition(1)[0])
    return sum(parts[:8])


def project_logic(rng, p):
    return logic(rng, p, ProjectTwins)


def _mostly(rng, condition, other):
    """The condition, sometimes as one that need not hold."""
    return rng.choice([condition, condition, condition, condition | other, condition ^ other])


def fleet(rng, p):
    depots, n = rng.randint(1, 3), rng.randint(9, 11)
    nexts = [p.var(i, rng.sample(range(-1, n), rng.randint(6, 9))) for i in range(n)]
    demands = [rng.randint(0, 9) for _ in range(n - depots)]
    capacity = sum(demands) // depots + rng.randint(0, 4)
    p.add(csplab.routes(nexts, depots, demands, capacity))
    lengths = [*range(1, 30), 2.5, 0.25, math.inf]
    roads = [rng.choices(lengths, k=n) for _ in nexts]
    return sum(element(roads, (place, each)) for place, each in enumerate(nexts))


def packing(rng, p):
    n, count = rng.randint(10, 14), rng.randint(3, 5)
    names = rng.choice([range(count), "abcde"[:count]])
    bins = [p.var(i, rng.sample(names, rng.randint(2, count))) for i in range(n)]
    sizes = [rng.randint(0, 12) for _ in bins]
    even, extra = sum(sizes) // count, p.var("extra", range(12))
    each = {name: even + rng.choice([0, 1, 3, extra, extra]) for name in names}
    fits = csplab.bin_packing(bins, sizes, rng.choice([even + 1, even + extra, each]))
    p.add(_mostly(rng, fits, csplab.all_equal(bins[:6])))
    p.add(csplab.count_distinct(rng.choices(bins, k=5)) != rng.randint(2, 4) for _ in range(3))
    return 2 * extra + rng.choice([-3, 5]) * csplab.count_distinct(rng.sample(bins, 7))


def flexible_shop(rng, p):
    shape, horizon = (rng.randint(3, 5), 3), rng.randint(10, 30)
    start, machine = p.array("start", shape, range(horizon)), p.array("machine", shape, range(3))
    times = [[rng.randint(0, 7) for _ in range(3)] for _ in start.flat]
    lengths = [element(own, used) for own, used in zip(times, machine.flat)]
    ends = [begin + length for begin, length in zip(start.flat, lengths)]
    p.add(ends[at] <= start.flat[at + 1] for at in range(len(ends)) if at % 3 < 2)
    for each in range(3):
        durations = rng.choice([lengths, [own[each] for own in times]])
        p.add(csplab.no_overlap(start, durations, present=machine == each))
    demands = [rng.choice([0, 1, 2, 3, used + 1]) for used in machine.flat]
    are_tended = [rng.choice([True, False, used != 1, used < 2]) for used in machine.flat]
    crew = rng.choice([3, 4, machine[0, 0] + 2])
    is_staffed = csplab.cumulative(start, lengths, demands, crew, present=are_tended)
    p.add(_mostly(rng, is_staffed, start[0, 0] > 6))
    return maximum(ends)


def ward(rng, p):
    shifts, nurses, days = ["day", "night", "off"], rng.randint(4, 5), rng.randint(4, 6)
    shift = p.array("shift", (nurses, days), shifts)
    nights = p.array("nights", nurses, range(3))
    for column in shift.columns:
        cover = {"day": rng.choice([1, 2, range(1, 4)]), "night": rng.choice([1, range(1, 3)])}
        p.add(csplab.cardinality(column, cover))
    for row, own in zip(shift, nights):
        is_fair = csplab.cardinality(row, {"night": own, "off": range(1, rng.randint(3, 4))})
        p.add(_mostly(rng, is_fair, csplab.all_equal(row)))
        p.add((a == "night").implies(b != "day") for a, b in pairwise(row))
    p.add(csplab.increasing(nights[:3]), all_different(rng.sample(shift.flat, 4), "off"))
    for _ in range(20):
        p.prefer(rng.choice(shift.flat) == rng.choice(shifts), rng.choice([1, 2, 5, 0.5]))
    return p.penalty


def sightseeing(rng, p):
    n = rng.randint(11, 15)
    nexts = [p.var(i, {i, *rng.sample(range(-1, n), rng.randint(3, 5))}) for i in range(n)]
    befores = p.array("before", n, range(n))
    p.add(_mostly(rng, csplab.subcircuit(nexts), csplab.increasing(nexts[:7], strict=True)))
    p.add(csplab.inverse(nexts, befores), csplab.lex_less(*(rng.sample(nexts, 2) for _ in "ab")))
    p.add(a != b for a, b in zip(rng.sample(nexts, 3), rng.sample(befores.flat, 3)))
    costs = [[rng.randint(1, 12) for _ in nexts] for _ in nexts]
    p.add(0.1 * sum(element(costs, pair) for pair in enumerate(nexts)) <= 0.65 * n)
    return sum(rng.randint(1, 9) * (each == place) for place, each in enumerate(nexts))


def boxes(rng, p):
    n, side = rng.randint(5, 6), rng.randint(4, 6)
    xs, ys = p.array("x", n, range(side)), p.array("y", n, range(12))
    sizes = [(rng.randint(0, 3), rng.randint(1, 4)) for _ in range(n)]
    turns = p.array("turn", n, range(2))
    widths, heights = (
        [element(sizes, (at, abs(axis - turn))) for at, turn in enumerate(turns)] for axis in (0, 1)
    )
    p.add(csplab.no_overlap_2d(xs, ys, widths, heights), xs + widths <= side)
    return maximum(ys + heights) + 2 ** turns[:2].sum()


FAMILIES = [schedule, tour, tables, roster, sums, permutation, wide, logic]
PROJECTS = [fleet, packing, flexible_shop, ward, sightseeing, boxes, project_logic]


def model(family, seed):
    problem = Problem()
    return problem, family(random.Random(seed), problem)
