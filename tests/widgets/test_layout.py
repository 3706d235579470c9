"""Measures saved pages and widgets on a phone, a projector and a monitor."""

import pytest
from csplab import GraphColoring, Queens, Sudoku
from support.chromium import MONITOR, PHONE, PROJECTOR, expect
from support.clipping import clipped, reach
from support.drawings import LECTURES, SUDOKU, kenken, week
from support.lab import run

pytestmark = pytest.mark.browser

SCREENS = [PHONE, PROJECTOR, MONITOR]
FOCUS = ".csplab-picture [data-focus]"
WEEK = (
    f"lectures, p = {LECTURES}, Problem()\n"
    f"p.add_variables(lectures, {week().domains[LECTURES[0]]}); p.add_all_different(lectures)\n"
)
PAGES = {
    "queens": lambda: Queens(6).trace().to_html(),
    "enlarged": lambda: Queens(8).trace().to_html(1.5),
    "large": lambda: Queens(32).trace(max_steps=40).to_html(),
    "sudoku": lambda: Sudoku(SUDOKU).trace(max_steps=20).to_html(),
    "kenken": lambda: kenken().trace(inference="none", backjump=True).to_html(),
    "arcs": lambda: GraphColoring.australia().start({"WA": "red"}).ac3().to_html(),
    "long arcs": lambda: week().start({LECTURES[0]: "Monday morning"}).ac3().to_html(),
    "repairs": lambda: Queens(8).repairs(seed=1).to_html(),
}


@pytest.fixture(scope="module")
def tab(page):
    with page.context.browser.new_context() as context:
        yield context.new_page()


def show(tab, html, screen=PHONE):
    tab.set_viewport_size(screen)
    tab.goto("about:blank")
    tab.set_content(html)
    expect(tab.locator(".csplab-counter")).to_contain_text("Step 0")
    return tab.locator(".csplab-widget")


def places(widget):
    return widget.evaluate(
        """widget => [...widget.querySelectorAll(".csplab-controls > *, .csplab-panes > *")]
            .map(part => JSON.stringify(part.getBoundingClientRect()))"""
    )


@pytest.mark.parametrize("name", PAGES)
def test_a_page_shows_the_whole_picture_and_sentence_and_keeps_still(tab, name):
    player = show(tab, PAGES[name]())
    for screen in SCREENS:
        tab.set_viewport_size(screen)
        assert reach(player, ".csplab-controls", "svg") <= screen["height"] - 12, screen
        before = places(player)
        for key in ["Space", "End", "PageUp", "Home"]:
            tab.keyboard.press(key)
            assert (clipped(tab), places(player)) == ([], before), screen


def test_long_names_leave_room_for_the_move_and_for_the_tree(tab):
    html = week().trace(all_solutions=True, max_steps=30).to_html()
    for screen in SCREENS:
        player = show(tab, html, screen)
        for _ in LECTURES:
            tab.keyboard.press("Space")
            assert clipped(tab, FOCUS, ".csplab-chart [data-focus]") == [], screen
        room = player.locator(".csplab-chart").bounding_box()["width"]
        room -= player.locator("[data-pinned]").bounding_box()["width"]
        node = player.locator(".csplab-chart [data-focus]").bounding_box()["width"]
        assert room > 2 * node, screen


def test_a_phone_has_controls_for_a_finger_and_text_that_can_be_read(tab):
    player = show(tab, PAGES["long arcs"]())
    for control in player.locator("button, input").all():
        assert control.bounding_box()["height"] >= 44
    assert player.locator("svg").first.evaluate("svg => svg.getScreenCTM().a") > 0.75


def test_a_page_hears_a_clicker_wherever_the_last_click_was(tab):
    player = show(tab, PAGES["queens"](), PROJECTOR)
    expect(tab.locator("main")).to_contain_text("Space, Page Down")
    counter = player.locator(".csplab-counter")
    tab.mouse.click(2, 700)
    keys = {"Space": 1, "PageDown": 2, "ArrowRight": 3, "PageUp": 2, "Shift+Space": 1}
    for key, step in keys.items():
        tab.keyboard.press(key)
        assert counter.text_content().startswith(f"Step {step} ")
    player.get_by_text("Back", exact=True).click()
    tab.keyboard.press("Space")
    assert counter.text_content().startswith("Step 1 ")
    player.get_by_text("Back", exact=True).press("Space")
    assert counter.text_content().startswith("Step 0 ")


@pytest.fixture
def lab(page):
    """Without its sidebar, which would leave a phone no room."""
    page.evaluate("window.jupyterapp.shell.collapseLeft()")
    yield page
    page.set_viewport_size(PROJECTOR)
    page.evaluate("window.jupyterapp.shell.expandLeft()")


def on_each_screen(lab):
    for screen in SCREENS:
        lab.set_viewport_size(screen)
        # JupyterLab lays itself out in the frame after a resize.
        lab.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        yield screen


@pytest.mark.parametrize(
    ("code", "move"),
    [
        (f"Board(Sudoku('{SUDOKU}'))", "80 2"),
        ("set_scale(1.5); board = Board(Queens(8)); set_scale(1); board", "7 7"),
        ("set_scale(1.5); task = Practice(Queens(8)); set_scale(1); task", "7 7"),
    ],
    ids=["sudoku", "enlarged", "practice"],
)
def test_a_board_is_whole_after_a_move(lab, code, move):
    widget = run(lab, code)
    widget.locator(f'[data-move="{move}"]').click()
    expect(widget.get_by_role("button", name="Undo")).to_be_enabled()
    for screen in on_each_screen(lab):
        assert clipped(lab) == [], screen
        notebook = lab.locator(".jp-WindowedPanel-outer").bounding_box()
        assert reach(widget, ".csplab-controls", FOCUS) <= notebook["height"], screen


@pytest.mark.parametrize(
    ("kind", "moves", "said"),
    [
        ("Board", ["0 0", "7 0"], f"since {LECTURES[0]} is Monday morning, it breaks"),
        ("Practice", ["0 0", "7 1"], "keeps Monday afternoon"),
    ],
    ids=["Board", "Practice"],
)
def test_a_refusal_is_whole_and_leaves_the_picture_at_the_click(lab, kind, moves, said):
    widget = run(lab, f"{WEEK}{kind}(p)")
    first, second = (f'[data-move="{move}"]' for move in moves)
    widget.locator(first).click()
    expect(widget.get_by_role("button", name="Undo")).to_be_enabled()
    widget.locator(second).click()
    expect(widget.locator(".csplab-refused")).to_contain_text(said)
    assert widget.locator(".csplab-picture").evaluate("pane => pane.scrollTop") > 0
    assert clipped(lab, second) == []
    for screen in on_each_screen(lab):
        assert clipped(lab, ".csplab-refused") == [], screen
