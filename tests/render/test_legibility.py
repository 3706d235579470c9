"""Labels stay different, colors are themselves, and grids and moves look like what they are."""

import pytest
from csplab import GraphColoring, ModelError, Queens, Sudoku, compare, gallery, set_scale
from csplab._render.canvas import colors, lettering, svg
from hypothesis import given
from hypothesis import strategies as st
from support.drawings import COURSES, TIMES, drawing, kenken, middle, texts, timetable, week, words
from support.helpers import problem_with
from support.pickles import load_stored
from tinycss2.color4 import _COLOR_KEYWORDS


@given(st.lists(st.tuples(st.integers(0, 90), st.text("ab ", max_size=3), st.integers(0, 90))))
def test_different_labels_stay_different_and_short(shapes):
    labels = list({"x" * before + text + "x" * after for before, text, after in shapes})
    short = lettering.distinct(labels)
    assert len(set(short)) == len(labels)
    assert all(len(text) <= lettering.MAX_LABEL + 6 for text in short)


def test_a_cut_keeps_the_difference_and_one_is_not_the_text_one():
    first, second = lettering.distinct([f"{'a' * 70} room {n} {'b' * 70}" for n in (17, 18)])
    assert ("room 17" in first, "room 18" in second) == (True, True)
    assert lettering.distinct([1, "1", 2]) == ["1", "'1'", "2"]


@pytest.mark.parametrize("order", ["static", "random"])
def test_a_tree_has_whole_names(order):
    trace = timetable().trace(inference="none", all_solutions=True, variable_order=order)
    assert all(course in words(trace) for course in COURSES)
    for node in drawing(trace).findall("{*}g[@data-step]"):
        assert texts(node)[-1] == trace[int(node.get("data-step")) - 1].value


def test_a_table_and_a_map_have_whole_names():
    for problem in (timetable(), GraphColoring([COURSES[:2], COURSES[1:]], TIMES)):
        assert all(label in words(problem.solve()) for label in [*COURSES, *TIMES])


def test_a_css_color_is_itself_and_other_values_get_a_key():
    own = {"navy": "#000080", "light blue": "#add8e6", "#00f": "#0000ff", "rgb(1 2 3)": "#010203"}
    for color in [*own, "Monday"]:
        state = GraphColoring({"a": []}, [*own, "Monday"]).start({"a": color})
        fill = drawing(state).find(".//{*}rect[@rx='25']").get("fill")
        assert fill == own[color] if color in own else fill not in own.values()
        assert color in words(state)
    assert len(set(colors.palette(range(64)))) == 64
    assert colors.css('rgb(1,2,3)" onload="') is colors.css("url(x)") is None


def test_inks_and_marks_stand_out():
    def contrast(a, b):
        darker, lighter = sorted(map(colors.luminance, (a, b)))
        return (lighter + 0.05) / (darker + 0.05)

    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    for ink in (svg.INK, svg.MUTED, svg.FAINT, svg.BLUE, svg.ORANGE, svg.ALARM, svg.GREEN):
        for paper in (svg.PAPER, svg.PALE_BLUE, svg.PALE_ORANGE, svg.PALE_ALARM, "#dde2e9"):
            assert contrast(ink, paper) >= 3
    assert all(contrast(c, colors.ink_on(c)) >= 3 for c in map(colors.css, _COLOR_KEYWORDS))


def test_a_sudoku_shows_what_a_move_pruned_without_striking_it():
    step = Sudoku("." * 81).start().assign((4, 4), 6)
    marks = drawing(step).findall(f"{{*}}g/{{*}}rect[@fill='{svg.ORANGE}']/..")
    assert [texts(mark) for mark in marks] == [["6"]] * len(step.pruned)
    assert not any(mark.findall("{*}path") for mark in marks)


@pytest.mark.parametrize("size", [17, 40, 41, 10**6])
def test_a_table_shows_what_a_move_pruned_from_any_domain(size):
    problem = problem_with("abc", range(size))
    problem.add_all_different("abc")
    state = problem.start()
    state.assign("a", 0)
    step = state.assign("b", size - 1)
    chips = drawing(step).findall(f".//{{*}}g[@data-move]/{{*}}rect[@stroke='{svg.ORANGE}']/..")
    assert [texts(chip) for chip in chips] == [[str(size - 1)]]
    assert ("2 pruned" in words(step)) == (size > 40)


def test_a_card_a_cell_and_a_map_show_pruning_among_many_values():
    problem = problem_with("ab", range(20))
    problem.add_linear({"a": 1, "b": -1}, ">=", 3)
    assert "just lost 3" in words(problem.ac3()[0])
    assert "just pruned" in words(Sudoku([0] * 625).start().assign((0, 0), 1))
    assert "just pruned" in words(GraphColoring([("a", "b")], 20).start().assign("a", 19))


def test_an_assigned_row_gives_up_its_height():
    state = week().start()
    before = int(drawing(state).get("height"))
    for name in state.unassigned[:4]:
        state.assign(name, state.domains[name][0])
    assert int(drawing(state).get("height")) < 0.75 * before


def test_moves_with_no_backtrack_are_shown_as_boards():
    state = Queens(8).start()
    for move in [(7, 2), (0, 7), (3, 0)]:
        state.assign(*move)
    boards = [group.get("aria-label") for group in drawing(state.trace).findall("{*}g/{*}g")]
    queens = ["(7, 2)", "(0, 7), (7, 2)", "(0, 7), (3, 0), (7, 2)"]
    assert [board.split("row): ")[1] for board in boards] == [f"{each}." for each in queens]
    state.undo()
    assert drawing(state.trace).get("aria-label").startswith("Search tree")
    assert "to 29 are not shown" in words(problem_with(range(30), "a").trace())


def test_pairs_are_drawn_as_a_grid_with_its_cages():
    solution = kenken().solve()
    root = drawing(solution)
    cells = root.findall(f"{{*}}rect[@stroke='{svg.FAINT}']")
    side, drawn = float(cells[0].get("width")), {}
    for digit in root.findall(f"{{*}}text[@fill='{svg.BLUE}']"):
        square = (middle(digit) - 22 - 22j) / side
        drawn[int(square.real), int(square.imag)] = int(digit.text)
    assert drawn == solution
    assert {"3+", "4+", "5+", "6+"} <= set(texts(root))


def test_a_nonogram_is_shaded_and_scattered_pairs_are_a_table():
    squares = [(column, row) for column in range(3) for row in range(2)]
    state = problem_with(squares, [0, 1]).start({(0, 0): 1, (1, 0): 0, (2, 1): 1})
    assert len(drawing(state).findall(f"{{*}}rect[@fill='{svg.INK}']")) == 2
    assert drawing(problem_with([(0, 0), (9, 9)], "ab")).get("aria-label").startswith("Table")


def test_scales():
    problem = Queens(4)
    views = [
        problem,
        problem.solve(),
        problem.trace(),
        problem.ac3(),
        compare(problem),
        gallery([]),
    ]
    for view in views:
        width = int(drawing(view).get("width"))
        assert int(drawing(view.to_svg(scale=2)).get("width")) == 2 * width
        try:
            set_scale(3)
            shown = view._repr_mimebundle_()[0]["image/svg+xml"]
            assert (
                int(drawing(shown).get("width")) == 3 * int(drawing(view).get("width")) == 3 * width
            )
        finally:
            set_scale(1)
    for use in (set_scale, problem.to_svg, problem.trace().to_html):
        for scale in (0, -1, float("nan"), 10**400):
            with pytest.raises(ModelError, match="scale must be from"):
                use(scale)
        with pytest.raises(TypeError, match="scale must be a number"):
            use("2")


def test_a_stored_gallery_still_draws_its_boards():
    stored = load_stored("results-v1.pickle")[1]
    shown = stored._repr_mimebundle_()[0]["image/svg+xml"]
    assert "(0, 1), (1, 3), (2, 0), (3, 2)" in shown
    assert "#2" in words(shown)
