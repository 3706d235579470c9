"""Does one exercise by clicks and one by keys, in a real JupyterLab."""

import pytest
from csplab import GraphColoring, Queens
from csplab.testing import exercise
from support.chromium import expect
from support.lab import kernel, run

pytestmark = pytest.mark.browser
SETUP = "from csplab.testing import exercise\n"


def test_a_search_by_clicks(page):
    task = exercise(Queens(4), 1, "search")
    widget = run(page, f"{SETUP}task = exercise(Queens(4), 1, 'search'); p = Practice(task); p")
    for step in task.answer:
        if step.kind == "undo":
            widget.get_by_role("button", name="Backtrack").click()
            continue
        widget.locator(f'[data-move="{step.variable} {step.value}"]').click()
        if step.pruned:
            widget.get_by_role("button", name="Done").click()
            expect(widget.get_by_role("status")).to_contain_text("There is more")
        for column, rows in step.pruned.items():
            for row in rows:
                widget.locator(f'[data-move="{column} {row}"]').click()
                struck = widget.locator(f'[data-action="value {column} {row}"]')
                expect(struck).to_have_attribute("aria-pressed", "true")
        widget.get_by_role("button", name="Done").click()
        expect(widget.get_by_role("button", name="Done")).to_have_count(0)
    expect(widget).to_contain_text("All is right.")
    assert kernel(page, "task.mark(p.text).score") == "1.0"


def test_repairs_by_keys(page):
    graph = [("<b>a</b>", "b"), ("b", "c"), ("c", "<b>a</b>"), ("c", "d")]
    problem = GraphColoring(graph, 3)
    code = f"task = exercise(GraphColoring({graph}, 3), 1, 'repair'); p = Practice(task); p"
    widget = run(page, SETUP + code)
    expect(widget.get_by_role("button", name="<b>a</b>")).to_be_visible()
    expect(widget.locator("b")).to_have_count(0)
    widget.locator('[tabindex="0"]').focus()

    def answer(*keys):
        sentence = widget.locator("[aria-live]")
        before = sentence.text_content()
        for key in [*keys, "Enter"]:
            page.keyboard.press(key)
        expect(sentence).not_to_have_text(before)

    for repair in exercise(problem, 1, "repair").answer:
        answer(*["ArrowRight"] * list(problem.domains).index(repair.variable))
        for score in repair.scores.values():
            answer(*str(score))
        answer(*["ArrowRight"] * repair.value)
        answer(*str(repair.conflicts))
    expect(widget).to_contain_text("All is right.")
    assert kernel(page, "task.mark(p.text).score") == "1.0"
    page.keyboard.press("u")
    expect(widget).to_contain_text("How many conflicts are left in all?")
