"""A FlatZinc file has just the solutions that brute force gives it."""

import os
from random import Random

import pytest
from csplab import read_flatzinc
from csplab._languages.flatzinc import spans
from csplab._languages.flatzinc.parsing import parse
from csplab._languages.flatzinc.rules import RULES
from support.flatzinc import MEANINGS, RandomFile

EFFORT = int(os.environ.get("CSPLAB_EFFORT", 1))
DEFINING = [name for name, rule in RULES.items() if rule.result is not None]
DEFINING += ["int_lin_eq"] * 8 + ["int_eq", "bool2int"] * 3


def check_solutions(problem, expected, text):
    found = [tuple(each[name] for name in "xyzpq") for each in problem.solutions()]
    assert sorted(found) == sorted(tuple(each.values())[:5] for each in expected), text


def test_every_predicate_has_a_naive_twin():
    assert set(MEANINGS) == set(RULES)


@pytest.mark.parametrize("predicate", RULES)
def test_a_predicate_means_what_the_specification_says(predicate, write):
    random = Random(predicate)
    for _ in range(8 * EFFORT):
        file = RandomFile(random)
        file.add(predicate)
        text, expected = file.text(), file.solutions()
        check_solutions(read_flatzinc(write(text)).problem, expected, text)
        # The bounds that it implies, whichever variables lack their own, lose no solution.
        items = parse("", file.text(unbounded=random.sample("xyz", 1)), lambda: None)
        for term, low, high in spans.implied(items.calls[0]):
            assert all(low <= each.get(term.name, term.low) <= high for each in expected), text


def test_substituting_definitions_keeps_the_solutions_and_the_optimum(write):
    random, substituted = Random(1), 0
    for _ in range(120 * EFFORT):
        file = RandomFile(random)
        for _ in range(3):
            file.add(random.choice(DEFINING), defining=True)
        file.add(random.choice(list(RULES)))
        goal, expected = file.argument("i", 0), file.solutions()
        random.shuffle(file.calls)
        text = file.text(f"minimize {goal}", unbounded=random.sample(list(file.domains), 2))
        model = read_flatzinc(write(text))
        check_solutions(model.problem, expected, text)
        best = model.problem.minimize(model.objective)
        least = min((each.get(goal, goal) for each in expected), default=None)
        assert (best and best.value) == least, text
        substituted += len(file.domains) - len(model.problem.variables)
    assert substituted > 120 * EFFORT


def test_definitions_in_a_cycle_stay_constraints(write):
    text = """
        var 0..3: a :: var_is_introduced; var 0..3: b :: var_is_introduced;
        var bool: c :: var_is_introduced;
        constraint int_lin_eq([1, 1], [a, b], 3) :: defines_var(a);
        constraint int_max(a, 2, b) :: defines_var(b);
        constraint bool_or(c, true, c) :: defines_var(c);
        solve maximize a;"""
    model = read_flatzinc(write(text))
    assert (model.problem.count(), model.problem.maximize(model.objective).value) == (1, 1)


def test_a_long_chain_of_shared_definitions_stays_small(write):
    lines = ["var bool: b0;", *(f"var bool: b{n} :: var_is_introduced;" for n in range(1, 501))]
    for n in range(500, 0, -1):
        lines.append(f"constraint bool_or(b{n - 1}, b{n - 1}, b{n}) :: defines_var(b{n});")
    lines += [f"constraint bool_le(b{n}, b0);" for n in range(501)]
    problem = read_flatzinc(write("\n".join([*lines, "solve satisfy;"]))).problem
    assert problem._draft.places < 20 * len(lines)
