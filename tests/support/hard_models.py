"""Seeded random models that take dead ends by the tens to the thousands, to learn from.

Each function fills a problem, and gives an objective, or `None` to ask only for a solution.
"""

from itertools import combinations, pairwise

import csplab
from csplab import all_different, any_of, count_of, element, maximum


def effort(rng):
    """0 for most models, 1 for some, and 2 for a few."""
    return rng.choices(range(3), [60, 32, 8])[0]


def clauses(rng, p):
    xs = p.vars(range([50, 110, 160][effort(rng)]), [False, True])
    for _ in range(round(rng.uniform(3.9, 4.5) * len(xs))):
        p.add(any_of(rng.choice([x, ~x]) for x in rng.sample(xs, 3)))
    return None if len(xs) > 50 else sum(rng.randint(-3, 3) * x for x in xs[:12])


def coloring(rng, p):
    xs = p.vars(range([10, 14, 18][effort(rng)]), rng.sample(range(-2, 6), 4))
    pairs = rng.sample(list(combinations(xs, 2)), 3 * len(xs))
    p.add(rng.choice([a != b, a != b, a != b + 1, abs(a - b) != 2]) for a, b in pairs[len(xs) :])
    costs = (rng.choice([a == b, a < b, abs(a - b) == 1, a * b % 3]) for a, b in pairs[: len(xs)])
    return sum(rng.randint(1, 9) * cost for cost in costs)


def knapsacks(rng, p):
    xs = p.vars(range([16, 24, 30][effort(rng)]), rng.choice([range(2), range(2), [0, 1, 3]]))
    scale = rng.choice([1, 1, 10**6 + 3])
    for _ in range(rng.randint(1, 4)):
        weights = [rng.randint(-5, 40) for _ in xs]
        load, half = sum(w * x for w, x in zip(weights, xs)), sum(weights) // 2
        p.add(rng.choice([load <= half, load <= half, load == half, (load <= half) | (xs[0] > 0)]))
    p.add(a + b <= 1 for a, b in (rng.sample(xs, 2) for _ in range(rng.randint(0, 8))))
    return sum(-(rng.randint(1, 40) * scale + rng.randint(0, 9)) * x for x in xs)


def shop(rng, p):
    jobs, machines = [(4, 4), (7, 5), (8, 8)][effort(rng)]
    starts = [p.vars([(j, k) for k in range(machines)], range(999)) for j in range(jobs)]
    lengths = [[rng.randint(0, 20) for _ in job] for job in starts]
    ends = []
    for job, own in zip(starts, lengths):
        route = rng.sample(range(machines), machines)
        p.add(job[a] + own[a] <= job[b] for a, b in pairwise(route))
        ends.append(job[route[-1]] + own[route[-1]])
    for tasks, own in zip(zip(*starts), zip(*lengths)):
        timed = list(combinations(zip(tasks, own), 2))
        ways = [
            csplab.no_overlap(tasks, own),
            csplab.cumulative(tasks, own, [rng.randint(1, 3) for _ in own], rng.randint(3, 4)),
            [(a + d <= b) | (b + e <= a) for (a, d), (b, e) in timed],
        ]
        p.add(rng.choice(ways))
    return maximum(ends) if jobs > 4 or rng.random() < 0.5 else sum(ends)


def route(rng, p):
    n = [8, 11, 15][effort(rng)]
    nexts = p.vars(range(n), range(n))
    p.add(csplab.circuit(nexts))
    p.add(a + b != rng.randrange(2 * n) for a, b in pairwise(nexts))
    tolls = sum(element([rng.randint(0, 9) for _ in nexts], x) for x in nexts)
    p.add(tolls <= rng.randint(2 * n, 4 * n))
    return sum(element([rng.randint(1, 60) for _ in nexts], x) for x in nexts)


def bins(rng, p):
    sizes = [rng.randint(3, 12) for _ in range([10, 13, 16][effort(rng)])]
    places, room = p.vars(range(len(sizes)), range(len(sizes) // 2)), rng.randint(15, 22)
    for b in range(len(sizes) // 2):
        p.add(sum(size * (x == b) for size, x in zip(sizes, places)) <= room)
    p.add(a != b for a, b in (rng.sample(places, 2) for _ in range(3)))
    used = sum(rng.randint(3, 5) * any_of(x == b for x in places) for b in range(len(sizes) // 2))
    return rng.choice([used, maximum(places) + 1])


def ruler(rng, p):
    n = [5, 6, 8][effort(rng)]
    marks = p.vars(
        range(n), range(-rng.randint(0, 9), rng.choice([30, 200]), rng.choice([1, 1, 2]))
    )
    p.add(a + rng.randint(1, 2) <= b for a, b in pairwise(marks))
    p.add(all_different(b - a for a, b in combinations(marks, 2) if rng.random() < 0.95))
    return marks[-1] + rng.randint(0, 1) * marks[1]


def shifts(rng, p):
    days, kinds = [4, 7, 9][effort(rng)], ["day", "night", "off"]
    rows = [p.vars([(nurse, day) for day in range(days)], kinds) for nurse in range(4)]
    moves = {(s, v): rng.randrange(3) for s in range(3) for v in kinds if rng.random() < 0.9}
    moves.setdefault((0, "off"), 0)  # A start with no move is refused.
    for row in rows:
        p.add(csplab.regular(row, moves, 0, set(moves.values())) | (row[0] == rng.choice(kinds)))
        p.add(count_of(row, "night") <= days // 3 + 1, count_of(row, "off") >= 1)
        p.add((a == "night").implies(b != "day") for a, b in pairwise(row))
    p.add(count_of(day, kind) >= 1 for day in zip(*rows) for kind in kinds[:2])
    return sum(element({v: rng.randint(0, 9) for v in kinds}, x) for row in rows for x in row)


FAMILIES = [clauses, coloring, knapsacks, shop, route, bins, ruler, shifts]
