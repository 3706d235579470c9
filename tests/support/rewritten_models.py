"""Seeded random models that the solver rewrites, or bounds by cuts and cores.

Each function fills a problem, and gives an objective.
"""

from itertools import combinations, pairwise, product

from csplab import any_of, count_distinct, cumulative, element, in_table, maximum, subcircuit


def grid(rng, p):
    n = rng.randint(4, 7)
    stops = p.vars(range(rng.randint(6, 9)), range(1, n + 1))
    costs = [rng.randint(0, 20) for _ in range(n * n)]
    cells = p.vars([("cell", at) for at in range(2 * n)], range(3))
    for a, b in pairwise(stops):
        p.add(a != b, element(cells, 2 * a - rng.randint(1, 2)) != rng.randrange(3))
    p.add(sum(cells) <= rng.randint(1, n), count_distinct(stops) >= rng.randint(2, n))
    return sum(element(costs, n * (a - 1) + b - 1) for a, b in pairwise(stops))


def program(rng, p):
    xs = p.vars(range(rng.randint(14, 26)), range(2)) + p.vars("abc", range(rng.randint(2, 6)))
    for _ in range(rng.randint(2, 7)):
        terms = [rng.randint(1, 25) * x for x in rng.sample(xs, rng.randint(5, 14))]
        limit = rng.randint(3, 8) * len(terms)
        p.add(rng.choice([sum(terms) >= limit, sum(terms) >= limit, sum(terms) <= 2 * limit]))
    for _ in range(rng.randint(0, 2)):
        p.add(sum(rng.sample(xs, 5)) == rng.randint(1, 2))
    cost = sum(rng.randint(-3, 20) * x for x in xs)
    if rng.random() < 0.5:
        return cost
    total = p.var("total", range(rng.choice([-200, 0, 40]), 900))
    p.add(rng.choice([total == cost, cost - total == 0]))
    return rng.choice([total, -total])


def knapsack(rng, p):
    xs = p.vars(range(rng.randint(20, 60)), range(2))
    weights = [rng.randint(10, 60) for _ in xs]
    p.add(sum(w * x for w, x in zip(weights, xs)) <= sum(weights) // 3)
    return -sum((w + rng.randint(0, 9)) * x for w, x in zip(weights, xs))


def products(rng, p):
    runs = p.vars("abc", range(rng.randint(0, 2), rng.randint(25, 60)))
    flags = p.vars("uvw", range(2))
    slots = [p.vars([(item, run) for run in range(3)], range(7)) for item in range(3)]
    for row in slots:
        p.add(sum(slot * run for slot, run in zip(row, runs)) >= rng.randint(20, 150))
    for column, flag in zip(zip(*slots), flags):
        p.add(sum(column) <= 4 + 2 * flag)
    p.add(((runs[0] > 9) & (runs[1] > 9)) <= 0, runs[2] * runs[2] != rng.randint(4, 20) ** 2)
    return sum(runs) + flags[0] * runs[0] + 9 * (flags[1] * flags[2])


def wishes(rng, p):
    xs = p.vars(range(rng.randint(20, 32)), [False, True])

    def clause(size):
        return any_of(rng.choice([x, ~x]) for x in rng.sample(xs, size))

    p.add(clause(3) for _ in range(2 * len(xs)))
    return sum(rng.choice([1, 1, 2, 7]) * ~clause(rng.randint(1, 2)) for _ in range(3 * len(xs)))


def colors(rng, p):
    xs = p.vars(range(rng.randint(12, 18)), range(7))
    p.add(a != b for a, b in combinations(xs, 2) if rng.random() < 0.45)
    return rng.choice([maximum, count_distinct])(xs)


def catalog(rng, p):
    xs, total = p.vars(range(rng.randint(7, 10)), range(6)), 0
    for at in range(rng.randint(6, 10)):
        size = rng.randint(2, 3)
        rows = [row for row in product(range(6), repeat=size) if rng.random() < 0.8]
        price = p.var(("price", at), range(200))
        prices = rng.sample(range(200), min(len(rows), 200))
        rows = [(*row, each) for row, each in zip(rows, prices)]
        p.add(in_table([*rng.sample(xs, size), price], rows))
        total += price
    return total


def crowd(rng, p):
    starts = p.vars(range(rng.randint(6, 8)), range(40))
    durations = [rng.randint(1, 5) for _ in starts]
    p.add(cumulative(starts, durations, [rng.randint(1, 3) for _ in starts], 5))
    return maximum(start + duration for start, duration in zip(starts, durations))


def spread(rng, p):
    xs = p.vars(range(rng.randint(4, 6)), range(rng.randint(-9, 0), rng.randint(30, 60)))
    for _ in range(rng.randint(2, 4)):
        p.add(sum(rng.randint(1, 5) * x for x in rng.sample(xs, 3)) >= rng.randint(40, 200))
    for a, b in pairwise(xs):
        p.add((a == rng.randint(0, 29)) | (a + rng.randint(1, 9) <= b) | (b + 5 <= a))
    return sum(rng.randint(1, 3) * (x - rng.randint(-5, 25)) ** 2 for x in xs)


def meetings(rng, p):
    times = p.vars(range(rng.randint(6, 9)), range(rng.randint(25, 60)))
    p.add(times[0] == rng.randrange(20))
    for a, b in combinations(times, 2):
        if rng.random() < 0.6:
            p.add((a + rng.randint(1, 7) <= b) | (b + rng.randint(1, 7) <= a) | (a == b))
    return sum(rng.randint(1, 4) * time + 9 * (time != rng.randrange(20)) for time in times)


def prizes(rng, p):
    n = rng.randint(9, 14)
    towns = [complex(rng.randrange(3) * 30 + rng.randrange(9), rng.randrange(40)) for _ in range(n)]
    nexts = p.vars(range(n), range(n))
    p.add(subcircuit(nexts), (nexts[town] != town for town in range(rng.randint(0, 2))))
    costs = [[round(abs(a - b)) or rng.randint(5, 30) for b in towns] for a in towns]
    return sum(map(element, costs, nexts))


def lots(rng, p):
    days, cost, made = range(rng.randint(4, 6)), 0, []
    for item in range(2):
        made.append(p.vars([("made", item, day) for day in days], range(300)))
        stock, setup = 0, rng.randint(40, 150)
        for day, amount in enumerate(made[-1]):
            runs, left = (
                p.var(("runs", item, day), range(2)),
                p.var(("left", item, day), range(300)),
            )
            p.add(amount <= 1000 * runs, left == stock + amount - rng.randint(0, 40))
            stock, cost = left, cost + left + setup * runs
    p.add(sum(amounts) <= rng.randint(60, 110) for amounts in zip(*made))
    return cost


def guests(rng, p):
    xs, density = p.vars(range(rng.randint(30, 50)), range(2)), rng.choice([0.1, 0.15, 0.4])
    p.add(a + b <= 1 for a, b in combinations(xs, 2) if rng.random() < density)
    return -sum(rng.randint(3, 9) * x for x in xs)


def relay(rng, p):
    starts = p.vars(range(rng.randint(5, 7)), range(rng.choice([200, 5000])))
    lengths = [p.var(("length", at), range(1, 9)) for at in range(len(starts))]
    p.add(sum(lengths) >= 4 * len(lengths))
    for (a, ours), (b, theirs) in combinations(zip(starts, lengths), 2):
        if rng.random() < 0.8:
            p.add((a + ours <= b) | (b + theirs <= a))
    return sum(
        rng.randint(1, 5) * start - rng.randint(0, 9) * x for start, x in zip(starts, lengths)
    )


FAMILIES = [grid, program, knapsack, products, wishes, colors, catalog, crowd]
FAMILIES += [spread, meetings, prizes, lots, guests, relay]
