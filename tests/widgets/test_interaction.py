"""Clicks, keys and the focus in a real JupyterLab, in Chromium and in Firefox."""

import re

import pytest
from support.chromium import expect
from support.clipping import clipped
from support.firefox import firefox
from support.lab import NOTEBOOK, execute, kernel, load, run, wait_for_the_kernel

pytestmark = pytest.mark.browser

UNDO, MENU = ".csplab-controls button:first-child", ".csplab-controls select"


@pytest.fixture(params=["chromium", "firefox"])
def either(request, page, server, tmp_path):
    if request.param == "chromium":
        yield page
        return
    with firefox(tmp_path) as other:
        # A workspace of its own, so that the two do not save their layouts over each other.
        load(other, server[0].replace("/lab/", "/lab/workspaces/firefox/"))
        yield other


def wait_for(page, words):
    script = "words => document.querySelector('.csplab-widget')?.innerText.includes(words)"
    page.wait_for_function(script, arg=words)


def has_the_keys(page):
    cells = page.evaluate(f"{NOTEBOOK}.model.cells.length")
    page.keyboard.press("x")
    is_focused = page.evaluate("document.activeElement.closest('.csplab-widget') !== null")
    return is_focused and page.evaluate(f"{NOTEBOOK}.model.cells.length") == cells


def test_each_widget_by_mouse_and_keys(either):
    page = either
    execute(page, "board = Board(Queens(8)); board")
    wait_for(page, "Completions: 92")
    page.click('[data-move="0 0"]')
    wait_for(page, "Completions: 4")
    page.click('[data-move="7 7"]')
    wait_for(page, "the queen at column 0, row 0 attacks it")
    assert has_the_keys(page)
    assert clipped(page) == []

    page.focus(MENU)
    for key in ["ArrowDown", "ArrowDown", "End", "Home"]:
        page.keyboard.press(key)
    page.keyboard.type("column 3")
    assert kernel(page, "board.state.assignment") == "{0: 0}"
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    wait_for(page, "column 3 takes row 2")
    assert kernel(page, "board.state.assignment") == "{0: 0, 3: 2}"

    page.focus(UNDO)
    for left in (4, 92):
        page.keyboard.press("Enter")
        wait_for(page, f"Completions: {left}")
    assert has_the_keys(page)

    execute(page, "Player(Queens(3).trace())")
    wait_for(page, "Step 0 of 10")
    page.click('[data-step="2"]')
    wait_for(page, "Step 2 of 10")
    page.keyboard.press("Space")
    wait_for(page, "Step 3 of 10")
    page.keyboard.press("End")
    wait_for(page, "there is no solution")
    assert clipped(page) == []

    execute(page, "Practice(Queens(6))")
    wait_for(page, "The question")
    page.click('[data-move="0 1"]')
    wait_for(page, "Strike out")
    assert clipped(page) == []
    page.focus(UNDO)
    page.keyboard.press("Enter")
    page.wait_for_function("undo => document.querySelector(undo).disabled", arg=UNDO)
    assert has_the_keys(page)


def test_an_open_menu_plays_only_on_enter_or_a_click(page):
    board = run(page, "board = Board(Queens(8)); board")
    for way_out in ["Escape", "Tab", "Enter"]:
        board.get_by_label("Pick a move").click()
        page.keyboard.press("ArrowDown")
        page.keyboard.type("column 3")
        assert kernel(page, "board.state.assignment") == "{}"
        page.keyboard.press(way_out)
    wait_for(page, "column 3 takes row 0")
    board.get_by_label("Pick a move").click()
    board.get_by_role("option", name="column 0: row 4").click()
    wait_for(page, "column 0 takes row 4")
    assert kernel(page, "board.state.assignment") == "{0: 4, 3: 0}"


def test_a_click_counts_though_a_new_frame_arrives_in_the_middle_of_it(page):
    board = run(page, "board = Board(Queens(8)); board")
    board.locator('[data-move="7 2"]').hover()
    page.mouse.down()
    kernel(page, "board._act({'action': 'assign', 'move': '0 0'})")
    expect(page.locator(".jp-RenderedSVG img")).to_have_attribute("src", re.compile("takes"))
    page.mouse.up()
    expect(board.locator(".csplab-sentence")).to_contain_text("column 7 takes row 2")
    assert kernel(page, "board.state.assignment") == "{0: 0, 7: 2}"


def test_a_board_says_that_its_kernel_was_shut_down(page):
    board = run(page, "Board(Queens(4))")
    expect(board).to_be_visible()
    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    try:
        board.get_by_label("Pick a move").press("c")
        page.keyboard.press("Enter")
        expect(board.get_by_role("alert")).to_contain_text("kernel is gone")
        assert has_the_keys(page)
    finally:
        page.evaluate(f"{NOTEBOOK}.sessionContext.changeKernel({{name: 'python3'}}).then(() => 0)")
        wait_for_the_kernel(page)
