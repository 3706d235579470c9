"""Drives the widgets in a real JupyterLab, on loopback, in headless Chromium at 1280 x 720."""

import re
from urllib.parse import unquote

import nbformat
import pytest
from support.chromium import expect, is_within
from support.drawings import SUDOKU
from support.lab import NOTEBOOK, kernel, load, run

pytestmark = pytest.mark.browser


def test_the_board(page):
    board = run(page, "board = Board(Queens(8)); board")
    sentence, completions = board.locator(".csplab-sentence"), board.locator(".csplab-completions")
    expect(completions).to_have_text("Completions: 92")
    board.locator('[data-move="7 2"]').click()
    expect(completions).to_have_text("Completions: 16")
    board.locator('[data-move="3 6"]').click()
    expect(sentence).to_contain_text("the queen at column 7, row 2 attacks it along a diagonal")
    board.get_by_label("Pick a move").select_option(label="column 0: row 7")
    expect(completions).to_have_text("Completions: 0")
    assert kernel(page, "board.state.assignment") == "{0: 7, 7: 2}"
    board.get_by_text("Undo").click()
    expect(completions).to_have_text("Completions: 16")
    board.get_by_text("Reset").click()
    expect(board.get_by_text("Undo")).to_be_disabled()
    assert kernel(page, "board.state.assignment") == "{}"
    kernel(page, "board.state.assign(0, 0)")
    kernel(page, "None")
    expect(completions).to_have_text("Completions: 4")


def test_a_double_click_is_one_move_and_a_letter_is_no_shortcut(page):
    board = run(page, "board = Board(Queens(6)); board")
    board.locator('[data-move="0 1"]').dblclick(delay=60)
    expect(board.locator(".csplab-completions")).to_have_text("Completions: 1")
    assert kernel(page, "board._frame['refused']") == "False"
    cells = page.evaluate(f"{NOTEBOOK}.model.cells.length")
    board.get_by_label("Pick a move").focus()
    for key in "xadd":
        page.keyboard.press(key)
        assert kernel(page, "len(board.state.assignment)") == "1"
        assert page.evaluate(f"{NOTEBOOK}.model.cells.length") == cells


def test_large_boards_regions_and_typed_moves(page):
    board = run(page, "board = Board(Queens(40), time_limit=0.01); board")
    square = board.locator("[data-squares]").bounding_box()["width"] / 40
    board.locator("[data-squares]").click(position={"x": square * 5.5, "y": square * 9.5})
    expect(board.locator(".csplab-sentence")).to_contain_text("column 5 takes row 9")
    board = run(page, "Board(GraphColoring.australia())")
    board.locator('[data-variable="5"]').click()
    expect(board.locator(".csplab-sentence")).to_contain_text("SA takes red")
    board = run(page, "p = Problem(); p.add_variables('xy', range(10**12)); Board(p)")
    board.get_by_label("Type a move").press_sequentially("x = 123456789")
    page.keyboard.press("Enter")
    expect(board.locator(".csplab-sentence")).to_contain_text("x takes 123456789")


def test_the_player(page):
    player = run(page, "player = Player(Queens(10).trace(all_solutions=True)); player")
    counter = player.locator(".csplab-counter")
    player.get_by_text("Forward").click()
    expect(player.locator(".csplab-sentence")).to_contain_text("column 0 takes row 0")
    for key in ["ArrowRight"] * 30 + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(counter).to_have_text("Step 30 of 10000")
    assert kernel(page, "player.position") == "30"
    player.locator('[data-step="2"]').click()
    expect(player.locator(".csplab-side")).to_contain_text("column 1 has row 2column 2: 4 to 9")
    player.get_by_label("Step", exact=True).fill("9997")
    player.get_by_text("Back", exact=True).click()
    expect(counter).to_have_text("Step 9996 of 10000")
    player.get_by_text("Play", exact=True).click()
    expect(counter).to_have_text("Step 10000 of 10000")
    expect(player.get_by_text("Play", exact=True)).to_be_visible()
    assert kernel(page, "player.position") == "10000"
    kernel(page, "setattr(player, 'position', 5)")
    expect(counter).to_have_text("Step 5 of 10000")
    player.get_by_text("Forward").focus()
    kernel(page, "globals().update(before=player)")
    page.keyboard.press("Shift+Enter")
    expect(counter).to_have_text("Step 0 of 10000")
    assert kernel(page, "(before.position, before is player)") == "(5, False)"


@pytest.mark.parametrize(
    "steps",
    [
        "Queens(8).trace(inference='none'), rejected=True",
        f"Sudoku('{SUDOKU}').trace(variable_order='mrv')",
        "Queens(6).start({0: 1}).ac3()",
        "Queens(8).repairs(seed=1)",
    ],
)
def test_the_panes_fit_the_screen_keep_still_and_follow_the_step(page, steps):
    player = run(page, f"Player({steps})")
    slider, panes = (
        player.get_by_label("Step", exact=True),
        player.locator(".csplab-panes > :visible"),
    )
    expect(panes.first).to_be_visible()
    player.evaluate("element => element.scrollIntoView()")
    last, layouts = int(slider.get_attribute("max")), []
    for position in (1, last // 2, last):
        slider.fill(str(position))
        expect(player.locator(".csplab-counter")).to_contain_text(f"Step {position} of")
        layouts.append([pane.bounding_box() for pane in panes.all()])
        followed = panes.filter(has=page.locator("[data-focus]")).all()
        assert followed
        for pane in followed:
            assert is_within(pane.locator("[data-focus]").first, pane)
    assert layouts[0] == layouts[1] == layouts[2]
    assert len({box["y"] for box in layouts[0]}) == 1 < len(layouts[0])
    assert is_within(player, page.locator(".jp-WindowedPanel-outer"))
    assert is_within(panes.last, player)


def test_a_wide_picture_scrolls_and_set_scale_enlarges(page):
    run(page, "Queens(8).trace(inference='none', variable_order='mrv')")
    image = page.locator(".jp-RenderedSVG img")
    expect(image).to_be_visible()
    page.wait_for_function("image => image.naturalWidth", arg=image.element_handle())
    assert image.bounding_box()["width"] == image.evaluate("image => image.naturalWidth")
    assert not is_within(image, page.locator(".jp-RenderedSVG"))
    board = run(page, "set_scale(2); board = Board(Queens(4)); set_scale(1); board")
    for _ in range(2):
        assert board.locator('[data-move="0 0"]').bounding_box()["width"] == pytest.approx(80, 0.01)
        board.locator('[data-move="0 1"]').click()
        expect(board.locator(".csplab-completions")).to_have_text("Completions: 1")


def test_names_stay_text(page):
    graph = run(
        page,
        "evil = '<img src=x onerror=\"window.hacked=1\">'\n"
        "graph = Board(GraphColoring([(evil, '$a$')], [evil, 'blue'])); graph",
    )
    graph.locator('[data-move="0 0"]').click()
    expect(graph.locator(".csplab-sentence")).to_contain_text("<img src=x")
    assert kernel(page, "graph.state.assignment == {evil: evil}") == "True"
    assert graph.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None
    expect(graph.locator("svg text", has_text="$a$")).to_be_visible()


def test_a_widget_says_when_its_kernel_is_gone_and_is_saved_as_it_was_left(page, server):
    player = run(page, "Player(Queens(4).trace())")
    player.get_by_label("Step", exact=True).fill("12")
    expect(player.locator(".csplab-sentence")).to_contain_text("solved")
    still = page.locator(".jp-RenderedSVG img")
    expect(still).to_have_attribute("src", re.compile("Step%2012%20of%2012"))
    expect(still).to_be_hidden()

    page.evaluate(f"{NOTEBOOK}.context.save()")
    load(page, server[0])
    player.get_by_text("Back", exact=True).click()
    expect(player.get_by_role("alert")).to_contain_text("would not be saved")
    page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(player.get_by_role("alert")).to_contain_text("kernel is gone")
    expect(player.get_by_text("Back", exact=True)).to_be_disabled()

    page.evaluate(f"{NOTEBOOK}.context.save()")
    saved = nbformat.read(server[1] / "widgets.ipynb", 4).cells[0].outputs[-1].data
    assert "at step 12 of 12" in saved["text/plain"]
    load(page, server[0])
    expect(still).to_be_visible()
    assert "(0, 1), (1, 3), (2, 0), (3, 2)" in unquote(still.get_attribute("src"))
