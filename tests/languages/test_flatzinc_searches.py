"""Search annotations lead the default method to a solution, and change no answer."""

import pickle
from random import Random

import pytest
from csplab import read_flatzinc
from csplab._cli import main
from csplab._languages.flatzinc.rules import RULES
from support.flatzinc import RandomFile
from support.pickles import load_stored

PICKS = ["input_order", "first_fail", "anti_first_fail", "smallest", "largest", "max_regret"]
FIRST_TRIES = ["min", "max", "split", "reverse_split", "median"]
#: Any two whose sum is 9 are optimal, so the search decides which.
PAIR = """
    var 0..9: x :: output_var; var 0..9: y :: output_var; var 9..9: total;
    array [1..2] of var int: both = [y, x];
    constraint int_lin_eq([1, 1, -1], [x, y, total], 0);
    constraint int_ne(x, y);
    solve {} minimize total;"""


def first_x(model):
    return model.problem.minimize(model.objective, threads=1)["x"]


@pytest.mark.parametrize(
    ("annotation", "x"),
    [
        ("int_search([x, y], input_order, indomain_max, complete)", 9),
        ("int_search([x, y], input_order, indomain_min)", 0),
        ("int_search(both, input_order, indomain_split, complete)", 9),
        ("int_search([3, both[1]], first_fail, indomain_reverse_split, complete)", 0),
        (
            "restart_luby(9) :: seq_search([bool_search([true], largest, indomain_min, complete), "
            "int_search([y], smallest, indomain_min, complete), "
            "int_search([x], smallest, indomain_min, complete)])",
            9,
        ),
    ],
)
def test_the_first_solution_is_the_advised_one_also_after_pickling(annotation, x, write):
    model = read_flatzinc(write(PAIR.format(f":: {annotation}")))
    assert first_x(model) == first_x(pickle.loads(pickle.dumps(model))) == x


def test_a_stored_model_keeps_its_search():
    """They are `PAIR`, with x first: from its greatest value, and from its least."""
    assert list(map(first_x, load_stored("searches-v3.pickle"))) == [9, 0]


@pytest.mark.parametrize(
    "annotation",
    [
        "int_search(missing, input_order, indomain_max, complete)",
        "bool_search([x], input_order, indomain_max, complete)",
        "int_search([], input_order, indomain_max, complete)",
        "float_search([x], 0.1, input_order, indomain_max, complete)",
        "int_search(x)",
    ],
)
def test_one_that_makes_no_sense_is_ignored(annotation, write):
    plain = first_x(read_flatzinc(write(PAIR.format(""))))
    assert first_x(read_flatzinc(write(PAIR.format(f":: {annotation}")))) == plain


def test_free_search_ignores_them(write, capsys):
    def printed(first_try, *flags):
        text = PAIR.format(f":: int_search([x], input_order, {first_try}, complete)")
        main(["flatzinc", *flags, str(write(text))])
        return capsys.readouterr().out

    assert printed("indomain_min") != printed("indomain_max")
    assert printed("indomain_min", "-f") == printed("indomain_max", "-f")


def test_none_changes_the_optimum_or_the_count(write):
    random = Random(2)
    for _ in range(60):
        file = RandomFile(random)
        file.add("int_lin_eq", defining=True)
        file.add(random.choice(list(RULES)))
        stages = [
            f"{kind}_search([{', '.join(random.choices(names, k=3))}], {random.choice(PICKS)}, "
            f"indomain_{random.choice(FIRST_TRIES)}, complete)"
            for kind, names in [("int", ["x", "y", "z", "v0", "1"]), ("bool", ["p", "q"])]
        ]
        text = file.text(f":: seq_search([{', '.join(random.sample(stages, 2))}]) maximize v0")
        model, expected = read_flatzinc(write(text)), file.solutions()
        best = model.problem.maximize(model.objective)
        assert (best and best.value) == max((each["v0"] for each in expected), default=None), text
        assert model.problem.count() == len(expected), text
