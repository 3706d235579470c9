"""What each FlatZinc predicate means, said naively, and random files that use them."""

import operator
from itertools import combinations, product

from csplab._languages.flatzinc.rules import RULES


def dot(weights, values):
    return sum(map(operator.mul, weights, values))


def is_item(index, array, value):
    return 1 <= index <= len(array) and array[index - 1] == value


def is_power(base, exponent, result):
    if exponent >= 0:
        return base**exponent == result
    return base != 0 and int(1 / base**-exponent) == result


def is_row(items, cells):
    return any(items == cells[at : at + len(items)] for at in range(0, len(cells), len(items)))


def accepts(items, symbols, cells, state, ends):
    for item in items:
        if not state or item not in symbols:
            return False
        state = cells[(state - 1) * len(symbols) + symbols.index(item)]
    return state != 0 and state in ends


def is_tour(successors, first, may_skip):
    after = dict(enumerate(successors, first))
    if sorted(successors) != list(after):
        return False
    places = [place for place in after if after[place] != place or not may_skip]
    tour = places[:1]
    for _ in places:
        tour.append(after[tour[-1]])
    return set(tour) == set(places)


def is_inverse(a, a_first, b, b_first):
    return set(enumerate(a, a_first)) == {(i, j) for j, i in enumerate(b, b_first)}


def fits(starts, durations, demands, capacity, present=(1,) * 9):
    tasks = list(zip(starts, durations, demands, present))
    loads = [sum(r for s, d, r, p in tasks if p and s <= t < s + d) for t in starts]
    return min([0, *durations, *demands]) == 0 and max([0, *loads]) <= capacity


def are_apart(xs, ys, widths, heights):
    return min([0, *widths, *heights]) == 0 and all(
        x + w <= u or u + a <= x or y + h <= v or v + b <= y
        for (x, y, w, h), (u, v, a, b) in combinations(zip(xs, ys, widths, heights), 2)
    )


def packs(capacities, first, bins, sizes):
    rooms = dict(enumerate(capacities, first))
    return set(bins) <= set(rooms) and all(
        dot(sizes, [each == place for each in bins]) <= room for place, room in rooms.items()
    )


CONDITIONS = {
    **{f"int_{name}": getattr(operator, name) for name in ("eq", "ne", "le", "lt")},
    **{f"bool_{name}": getattr(operator, name) for name in ("eq", "le", "lt")},
    "int_lin_eq": lambda weights, items, total: dot(weights, items) == total,
    "int_lin_ne": lambda weights, items, total: dot(weights, items) != total,
    "int_lin_le": lambda weights, items, total: dot(weights, items) <= total,
    "bool_clause": lambda positive, negative: any(positive) or not all(negative),
    "set_in": lambda item, values: item in values,
    "csplab_table_int": is_row,
}
MEANINGS = {
    **CONDITIONS,
    **{f"{n}_reif": lambda *a, f=f: f(*a[:-1]) == a[-1] for n, f in CONDITIONS.items()},
    **{f"{n}_imp": lambda *a, f=f: f(*a[:-1]) >= a[-1] for n, f in CONDITIONS.items()},
    **{f"array_{kind}_element": is_item for kind in ("int", "bool", "var_int", "var_bool")},
    **{f"fzn_lex_less_{kind}": operator.lt for kind in ("int", "bool")},
    **{f"fzn_lex_lesseq_{kind}": operator.le for kind in ("int", "bool")},
    "bool2int": operator.eq,
    "bool_not": operator.ne,
    "bool_and": lambda a, b, c: (a and b) == c,
    "bool_or": lambda a, b, c: (a or b) == c,
    "bool_xor": lambda a, b, c: (a != b) == c,
    "bool_lin_eq": CONDITIONS["int_lin_eq"],
    "bool_lin_le": CONDITIONS["int_lin_le"],
    "array_bool_and": lambda items, result: all(items) == result,
    "array_bool_or": lambda items, result: any(items) == result,
    "array_bool_xor": lambda items: sum(items) % 2 == 1,
    "int_plus": lambda a, b, c: a + b == c,
    "int_times": lambda a, b, c: a * b == c,
    "int_div": lambda a, b, c: b != 0 and int(a / b) == c,
    "int_mod": lambda a, b, c: b != 0 and a - b * int(a / b) == c,
    "int_pow": is_power,
    "int_pow_fixed": is_power,
    "int_abs": lambda a, b: abs(a) == b,
    "int_min": lambda a, b, c: min(a, b) == c,
    "int_max": lambda a, b, c: max(a, b) == c,
    "array_int_minimum": lambda result, items: min(items) == result,
    "array_int_maximum": lambda result, items: max(items) == result,
    "fzn_all_different_int": lambda items: len(set(items)) == len(items),
    "fzn_alldifferent_except_0": lambda items: all(items.count(x) == 1 for x in items if x),
    "fzn_count_eq": lambda items, value, count: items.count(value) == count,
    "fzn_nvalue": lambda count, items: len(set(items)) == count,
    "fzn_disjunctive": lambda s, d: fits(s, d, [1] * 9, 1),
    "fzn_cumulative": fits,
    "csplab_no_overlap_opt": lambda s, d, present: fits(s, d, [1] * 9, 1, present),
    "csplab_cumulative_opt": fits,
    "csplab_no_overlap_2d": are_apart,
    "csplab_table_bool": is_row,
    "csplab_regular": accepts,
    "csplab_circuit": lambda successors, first: is_tour(successors, first, False),
    "csplab_subcircuit": lambda successors, first: is_tour(successors, first, True),
    "csplab_inverse": is_inverse,
    "csplab_cardinality": lambda items, cover, counts: list(map(items.count, cover)) == counts,
    "csplab_cardinality_between": lambda items, *lists: all(
        least <= items.count(value) <= most for value, least, most in zip(*lists)
    ),
    "csplab_bin_packing": packs,
}
_NEED_ITEMS = ("table", "imum", "regular")


class RandomFile:
    """A few variables, and constraints on them. Some define introduced variables."""

    def __init__(self, random):
        self.random, self.calls = random, []
        self.domains = {name: self.values(-2, 3) for name in "xyz"} | {"p": [0, 1], "q": [0, 1]}
        self.bools, self.introduced = {"p", "q"}, []

    def values(self, low, high):
        low = self.random.choice([low, low, 0, 1])
        return [n for n in range(low, high + 1) if n == 1 or self.random.random() < 0.85]

    def argument(self, letter, length):
        random = self.random
        if letter.isupper():
            return [self.argument(letter.lower(), 0) for _ in range(length)]
        if letter == "s":
            return sorted(random.sample(range(-1, 4), random.randrange(5)))
        if letter in "ib" and random.random() < 0.85:
            names = [name for name in self.domains if (name in self.bools) == (letter == "b")]
            return random.choice(names + names[-1:] * (2 * len(self.introduced[:1])))
        return random.random() < 0.5 if letter in "bt" else random.choice([-2, -1, 0, 1, 1, 2, 3])

    def add(self, predicate, defining=False):
        random, (signature, _, result) = self.random, RULES[predicate]
        length = random.choice([2, 2, 3, 3, 1, any(part in predicate for part in _NEED_ITEMS)])
        arguments = [self.argument(letter, length) for letter in signature]
        if "table" in predicate:
            arguments[1] = self.argument(signature[1], length * random.randrange(5))
        elif "regular" in predicate:
            arguments[1:4] = [0, 1, 3], random.choices(range(4), k=9), random.randint(1, 3)
        elif "bin_packing" in predicate:
            arguments[3] = list(map(abs, arguments[3]))
        name = f"v{len(self.introduced)}" if defining else None
        if name:
            if predicate == "int_lin_eq":
                arguments[0].append(random.choice([-1, -1, 1, 2]))
                arguments[1].append(name)
            else:
                arguments[result or 0] = name
            is_bool = signature[result or 0] == "b"
            wide = list(range(-9, 10))
            self.domains[name] = [0, 1] if is_bool else random.choice([wide, self.values(-2, 4)])
            self.bools |= {name} if is_bool else set()
            self.introduced.append(name)
        self.calls.append((predicate, arguments, name))

    def text(self, goal="satisfy", unbounded=()):
        """The domains of the `unbounded` are said by constraints."""
        lines, calls = [], self.calls[:]
        for name, values in self.domains.items():
            kind = "bool" if name in self.bools else "int" if name in unbounded else set(values)
            note = "var_is_introduced :: is_defined_var" if name[0] == "v" else "output_var"
            lines.append(f"var {kind}: {name} :: {note};")
            calls += [("set_in", [name, values], None)] * (kind == "int")
        for predicate, arguments, name in calls:
            texts = map(_written, RULES[predicate].signature, arguments)
            note = f" :: defines_var({name})" if name else ""
            lines.append(f"constraint {predicate}({', '.join(texts)}){note};")
        return "\n".join([*lines, f"solve {goal};"])

    def solutions(self):
        """By brute force, with each introduced variable tried once its constraint is reached."""
        names = list("xyzpq")
        found = [dict(zip(names, each)) for each in product(*map(self.domains.get, names))]
        for predicate, arguments, name in self.calls:
            if name:
                found = [each | {name: value} for each in found for value in self.domains[name]]
            found = [each for each in found if MEANINGS[predicate](*_evaluated(arguments, each))]
        return found


def _written(letter, argument):
    inside = ", ".join(map(str, argument)) if isinstance(argument, list) else None
    text = str(argument) if inside is None else f"{{{inside}}}" if letter == "s" else f"[{inside}]"
    return text.lower()


def _evaluated(argument, values):
    if isinstance(argument, list):
        return [_evaluated(each, values) for each in argument]
    return values.get(argument, argument)
