"""What frames and refusals say: in words, with the cause first, and how a search ends."""

import pickle

import pytest
from csplab import GraphColoring, Queens
from csplab.widgets import Board
from support.drawings import LECTURES, week
from support.helpers import problem_with


def sentences(run):
    playback = run._playback()
    return [playback.frame(at).sentence for at in range(len(run) + 1)]


def test_a_reason_begins_with_its_cause_and_names_no_bystander():
    state = week().start({LECTURES[5]: "Monday morning"})
    assert state.why(LECTURES[0], "Monday morning") == (
        f"{LECTURES[0]} cannot take Monday morning: since {LECTURES[5]} is Monday morning, "
        "it breaks the all-different on 8 variables"
    )


def test_a_board_does_not_cut_a_long_reason():
    problem = problem_with(LECTURES, range(2))
    problem.add_linear(dict.fromkeys(LECTURES, 1), "<=", 7)
    board = Board(problem)
    for var in range(8):
        board._act({"action": "assign", "move": f"{var} 1"})
    assert board._frame["sentence"] == board.state.why(LECTURES[7], 1)
    assert len(board._frame["sentence"]) > 600


def test_revisions_and_backjumps_are_in_words():
    said = sentences(GraphColoring.australia().start({"WA": "red"}, inference="none").ac3())
    assert "Revise (NT, WA): NT loses red. No arc joins the queue." in said
    trace = Queens(6).trace(inference="none", backjump=True)
    jump = "Backjump with the conflict set of column 0, column 1, column 2 and column 3: column 3"
    assert any(sentence.startswith(jump) for sentence in sentences(trace))
    assert not any("[" in sentence for sentence in said + sentences(trace))


@pytest.mark.parametrize("inference", ["none", "forward", "arc"])
@pytest.mark.parametrize("backjump", [False, True])
def test_only_the_last_step_says_that_there_is_no_solution(inference, backjump):
    backjump = backjump and inference != "arc"
    trace = Queens(3).trace(inference=inference, backjump=backjump)
    for run in (trace, pickle.loads(pickle.dumps(trace))):
        *before, last = sentences(run)
        assert last.endswith("The search is over: there is no solution.")
        assert not any("is over" in sentence for sentence in before)


def test_other_searches_end_with_what_they_have_shown():
    assert sentences(Queens(4).trace(all_solutions=True))[-1].endswith("over, with 2 solutions.")
    problem = problem_with("xy", range(3))
    x, y = problem.vars("xy")
    problem.add(x != y)
    assert sentences(problem.trace(minimize=x - y))[-1].endswith("nothing beats the best so far.")


def test_steps_that_prove_nothing_claim_nothing():
    state = Queens(4).start()
    for row in range(4):
        state.assign(0, row)
        state.undo()
    short = Queens(3).trace(inference="none", max_steps=4)
    for run in (state.trace, short, Queens(4).trace(inference="none"), Queens(4).start().trace):
        assert "is over" not in sentences(run)[-1]
