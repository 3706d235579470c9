"""The widgets' kernel side. `test_browser.py` drives the page."""

import json
import re
import subprocess
import sys

import pytest
from csplab import Checkerboard, GraphColoring, Queens, gallery
from csplab.widgets import Board, Player
from support.drawings import timetable
from support.helpers import VAST, problem_with, run_python


def send(widget, **request):
    widget._handle_custom_msg(request, [])
    return widget._frame


def test_the_player_shows_any_step_of_a_long_trace_in_small_frames():
    trace = Queens(10).trace(all_solutions=True)
    player = Player(trace)
    for position in (10_000, 1, 5000, 4999, 0):
        frame = send(player, position=position, id="")
        assert player.position == frame["position"] == position
        assert len(str(frame)) < 150_000
        if position:
            step = trace[position - 1]
            assert f"column {step.variable} " in frame["sentence"]
            held = [line for line in frame["lines"].split("\n") if " has " in line]
            assert held == [f"column {c} has row {r}" for c, r in step.assignment.items()]


def test_a_label_with_a_lone_surrogate_can_be_sent_and_saved():
    problem = GraphColoring([("a\ud800", "b")], ["red\udcff", "blue"])
    board, trace = Board(problem), problem.trace()
    shown = [board._frame, send(board, action="assign", move="0 0")]
    shown += [send(board, action="assign", move="1 0"), send(Player(trace), position=1)]
    shown += [trace.to_html(), gallery(problem.solutions())._repr_mimebundle_()]
    for each in shown:
        assert json.dumps(each, ensure_ascii=False).encode()


def test_the_board_moves_explains_and_resets():
    board = Board(Queens(8))
    state = board.state
    assert send(board, action="assign", move="7 2")["completions"] == "Completions: 16"
    assert send(board, action="assign", move="3 6")["sentence"] == state.why(3, 6)
    send(board, action="assign", move="0 7")
    assert state.assignment == {7: 2, 0: 7}
    assert send(board, action="reset")["completions"] == "Completions: 92"
    assert board.state is state
    assert state.assignment == {}


def test_the_player_shows_each_revision_with_its_queue():
    run = Queens(4).start({0: 0}).ac3()
    player = Player(run)
    for position, revision in enumerate(run, 1):
        frame = send(player, position=position)
        added = len(revision.added)
        opening, _, rest = frame["sentence"].partition(": ")
        assert opening == f"Revise {revision.arc}"
        assert re.findall(r"row (\d)", rest) == list(map(str, revision.removed))
        if revision.removed and position < len(run):
            assert rest.startswith(f"column {revision.arc[0]} loses ")
            assert f". {['No', 'One', 2, 3][added]} arc" in rest
        marks = [""] * (len(revision.queue) - added) + [" new"] * added
        assert frame["lines"].splitlines() == [f"{a}{m}" for a, m in zip(revision.queue, marks)]
    assert "wiped out" in frame["sentence"]


def test_the_player_shows_each_repair_and_marks_the_solution():
    run = Queens(6).repairs(seed=3)
    player = Player(run)
    for position, repair in enumerate(run, 1):
        frame = send(player, position=position)
        assert (frame["sentence"], frame["solved"]) == (str(repair), repair.conflicts == 0)
        assert str(repair.assignment) in repr(player)
    assert frame["solved"]


@pytest.mark.parametrize("inference", ["none", "forward", "arc"])
def test_four_clicks_solve_a_checkerboard_and_one_undo_takes_the_last_back(inference):
    board = Board(Checkerboard(4, queens=4), inference=inference)
    solved = [
        send(board, action="assign", move=f"{square} 1")["solved"] for square in (1, 7, 8, 14)
    ]
    assert solved == [False, False, False, True]
    assert board.state.is_solved
    send(board, action="undo")
    assert board.state.assignment == dict.fromkeys([(1, 0), (3, 1), (0, 2)], "Q")


def test_a_checkerboard_is_not_filled_while_a_queen_can_be_added():
    board = Board(Checkerboard(3, neighbors="king"))
    assert not send(board, action="assign", move="0 1")["solved"]
    send(board, action="reset")
    assert send(board, action="assign", move="4 1")["solved"]


def test_clicks_on_a_region_go_through_its_colors():
    board = Board(GraphColoring.australia(), inference="none")
    board.state.assign("WA", "green")
    seen = []
    for _ in range(3):
        send(board, action="next", variable="1")
        seen.append(board.state.assignment.get("NT"))
    assert seen == ["red", "blue", None]
    send(board, action="next", variable="1")
    assert "already assigned" in send(board, action="next", variable="0")["sentence"]


def test_a_menu_has_every_move_or_says_that_it_has_not():
    frame = Board(problem_with("ab", range(100)))._frame
    assert (len(frame["menu"]), frame["has_all_moves"]) == (200, True)
    assert len({words for _, words in Board(timetable())._frame["menu"]}) == 4 * 3 - 1
    board = Board(problem_with(["a", (1, 2)], range(VAST)))
    assert "first moves" in board._frame["menu_title"]
    assert {move.split()[0] for move, _ in board._frame["menu"]} == {"0", "1"}
    send(board, action="type", text=f"(1,2)= {VAST - 1}")
    assert board.state.assignment == {(1, 2): VAST - 1}
    for text, words in [("a", "variable = value"), ("b = 1", "no variable"), ("a = [", "no value")]:
        assert words in send(board, action="type", text=text)["sentence"]
    board = Board(Queens(80), time_limit=0.01)
    send(board, action="type", text="column 70: row 75")
    assert board.state.assignment == {70: 75}


def test_a_predicate_that_raises_leaves_the_board_true_and_later_cells_clean():
    code = """
        from IPython import InteractiveShell
        from csplab import Problem
        from csplab.widgets import Board
        shell, problem = InteractiveShell.instance(), Problem()
        problem.add_variables("abc", range(3))
        problem.add_constraint(lambda a, b, c: a / b > c, "abc")
        board = Board(problem)
        board.state.assign("a", 1)
        shell.run_cell("pass")
        print(board._frame["sentence"], "ZeroDivisionError" in board._frame["completions"])
        board._handle_custom_msg({"action": "assign", "move": "1 0"}, [])
        shell.run_cell("pass")
        print(board._frame["steps"] == len(board.state.trace))
    """
    assert run_python(code).splitlines() == ["Assign: a takes 1. True", "True"]


def test_completions_have_a_time_limit_and_huge_ones_are_rounded():
    assert "time limit" in Board(Queens(25), time_limit=0.05)._frame["completions"]
    assert "about 10^5000" in Board(problem_with(range(5000), range(10)))._frame["completions"]


def test_a_script_that_holds_a_board_exits_quietly():
    code = "from csplab import Queens; from csplab.widgets import Board; board = Board(Queens(4))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_board_follows_cells_until_it_is_closed():
    code = """
        from IPython import InteractiveShell
        from csplab import Queens
        from csplab.widgets import Board
        shell, board = InteractiveShell.instance(), Board(Queens(8))
        for column, row in [(0, 0), (1, 2)]:
            board.state.assign(column, row)
            shell.run_cell("pass")
            print(board._frame["steps"])
            board.close()
    """
    assert run_python(code).split() == ["1", "1"]


def test_wrong_arguments_and_a_missing_extra():
    with pytest.raises(TypeError, match="takes a Trace"):
        Player(Queens(8))
    with pytest.raises(TypeError, match="is for a Trace"):
        Player(Queens(4).ac3(), rejected=True)
    code = (
        "import sys; sys.modules['anywidget'] = None\ntry: import "
        "csplab.widgets\nexcept ImportError as e: print(e)"
    )
    assert "pip install" in run_python(code)
