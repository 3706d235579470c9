"""Exercises: different for each student, and the same for ever."""

import pytest
from csplab import GraphColoring, LimitError, ModelError, Queens, Sudoku
from csplab.testing import check_trace, exercise
from helpers import run_python

GOLDEN = {
    "Queens(8), 1": [(6, 4), (1, 0), (0, 5)],
    "Queens(8), 'ada'": [(1, 7), (5, 4), (7, 5)],
    "Queens(8), -5, moves=4, dead_end=True": [(5, 2), (3, 6), (1, 3), (7, 1)],
    "Queens(6), 2, moves=6": [(2, 5), (0, 1), (1, 3), (4, 2), (3, 0), (5, 4)],
    "GraphColoring.australia({'red', 'green', 'blue'}), 'ada', dead_end=True": [
        ("NT", "blue"),
        ("SA", "red"),
        ("NSW", "green"),
    ],
}


@pytest.mark.parametrize("hash_seed", ["0", "1", "random"])
def test_a_seed_always_gives_the_same_exercise(monkeypatch, hash_seed):
    monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
    calls = "".join(f"print(exercise({arguments}).moves)\n" for arguments in GOLDEN)
    output = run_python(f"from csplab import *\nfrom csplab.testing import exercise\n{calls}")
    assert output.splitlines() == list(map(str, GOLDEN.values()))


def test_a_class_gets_different_questions_with_right_answers():
    exercises = [exercise(Queens(8), f"student {number}") for number in range(300)]
    assert len({tuple(one.moves) for one in exercises}) > 295
    for one in exercises[:20]:
        check_trace(f"{one.question}\n{one.answer}", one.answer)
        assert [(step.variable, step.value) for step in one.answer] == one.moves
        assert "column {} takes row {}".format(*one.moves[2]) in one.question


@pytest.mark.parametrize(
    ("problem", "moves", "dead_end"),
    [
        (Queens(8), 3, True),
        (Queens(8), 6, True),
        (Queens(8), 8, False),
        (Queens(12), 5, True),
        (Queens(8, prune_diagonals=False), 5, False),
        (GraphColoring.australia(), 3, True),
        (Sudoku("1" + "." * 80), 20, False),
    ],
)
def test_only_a_dead_ends_last_move_wipes_out(problem, moves, dead_end):
    for seed in range(3):
        answer = exercise(problem, seed, moves=moves, dead_end=dead_end).answer
        assert [bool(step.wiped_out) for step in answer] == [False] * (moves - 1) + [dead_end]


@pytest.mark.parametrize(
    ("problem", "options", "error"),
    [
        (Queens(8), {"moves": 9}, ModelError),
        (Queens(8), {"moves": 0}, ModelError),
        (Queens(3), {"moves": 3}, ModelError),
        (Queens(8), {"moves": 2, "dead_end": True}, ModelError),
        (Queens(8, prune_diagonals=False), {"dead_end": True}, ModelError),
        (Queens(40), {"dead_end": True}, LimitError),
    ],
)
def test_an_impossible_request_is_an_error(problem, options, error):
    with pytest.raises(error):
        exercise(problem, 1, **options)
