"""Pictures outside the notebook: a run's own page, and a notebook exported to HTML and PDF."""

import base64
import shutil
import subprocess

import nbclient
import nbformat
import pytest
from csplab import GraphColoring, LimitError, Queens, Sudoku, compare
from csplab._render.canvas import colors, svg
from csplab._render.pictures import network
from support.chromium import chromium, expect
from support.drawings import drawing, kenken, timetable
from support.helpers import problem_with
from tinycss2.color4 import _COLOR_KEYWORDS

HOSTILE = '</script><img src=x onerror="window.hacked=1">\\n'
CELLS = [
    "from csplab import *\nfrom csplab.widgets import *\nGraphColoring.australia().solve()",
    "board = Board(Queens(8))\nboard",
    "_ = board.state.assign(7, 2)",
]


@pytest.mark.parametrize(
    "run",
    [
        lambda: Queens(10).trace(all_solutions=True, max_steps=1000),
        lambda: Sudoku("1" + "." * 80).trace(all_solutions=True, max_steps=1000),
        lambda: Queens(3).repairs(max_steps=1000),
    ],
    ids=["queens", "sudoku", "repairs"],
)
@pytest.mark.slow
def test_a_thousand_steps_stay_under_two_megabytes(run):
    run = run()
    assert len(run) == 1000
    assert len(run.to_html().encode()) < 2_000_000


def test_a_page_draws_what_its_frames_share_only_once(monkeypatch):
    drawn, add = [], svg.Picture.add

    def counted(picture, tag, **attributes):
        drawn.append(tag)
        add(picture, tag, **attributes)

    monkeypatch.setattr(svg.Picture, "add", counted)
    Queens(20).trace(max_steps=300).to_html()
    assert len(drawn) < 20 * 300


def test_too_long_a_run_is_refused_at_once():
    with pytest.raises(LimitError, match="steps for one page"):
        Queens(10).trace(all_solutions=True, max_steps=10_001).to_html()


def test_no_pdf_is_offered_that_would_lose_letters():
    assert "application/pdf" in problem_with(["caf\u00e9"], "ab")._repr_mimebundle_()[0]
    assert "application/pdf" not in problem_with(["\u6708"], "ab")._repr_mimebundle_()[0]


@pytest.fixture(scope="module")
def page():
    with chromium() as page:
        page.context.set_offline(True)
        yield page


@pytest.fixture(scope="module")
def notebook():
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    # JupyterLab saves no widget's state, unless it is told to.
    return nbclient.NotebookClient(notebook, timeout=120, store_widget_state=False).execute()


@pytest.mark.browser
@pytest.mark.parametrize("kind", ["trace", "ac3", "repairs"])
def test_a_page_plays_by_mouse_and_keys_and_names_stay_text(page, write, kind):
    problem = GraphColoring([(HOSTILE, "b"), ("b", "c")], [HOSTILE, "blue"])
    run = (
        problem.repairs([HOSTILE] * 3, pick="first")
        if kind == "repairs"
        else getattr(problem, kind)()
    )
    page.goto(write(run.to_html(), "run.html").as_uri())
    counter = page.locator(".csplab-counter")
    expect(counter).to_have_text(f"Step 0 of {len(run)}")
    page.keyboard.press("End")
    expect(counter).to_contain_text(f"Step {len(run)} of")
    page.keyboard.press("Home")
    page.get_by_text("Forward").click()
    expect(page.locator(".csplab-sentence")).to_contain_text(HOSTILE)
    shown = page.locator(".csplab-picture text").all_text_contents()
    assert shown == [
        text.text for text in drawing(run._playback().frame(1).picture).findall(".//{*}text")
    ]
    page.get_by_text("Play", exact=True).click()
    expect(counter).to_contain_text(f"Step {len(run)} of")
    assert (page.locator("img").count(), page.evaluate("window.hacked")) == (0, None)


@pytest.mark.browser
def test_a_sanitized_html_export_has_the_pictures_and_the_board_as_it_was_left(page, notebook):
    from nbconvert import HTMLExporter

    page.set_content(HTMLExporter(sanitize_html=True).from_notebook_node(notebook)[0])
    images = page.locator(".jp-RenderedSVG img").all()
    assert [image.evaluate("image => image.naturalWidth > 200") for image in images] == [True] * 2
    assert b"(7, 2)" in base64.b64decode(images[1].get_attribute("src").partition(",")[2])
    assert "<rect" not in page.inner_text("body")


@pytest.mark.browser
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_pdf_export_has_the_pictures_with_no_inkscape(notebook, write):
    from nbconvert import LatexExporter

    latex, resources = LatexExporter().from_notebook_node(notebook)
    figures = {name: data for name, data in resources["outputs"].items() if name in latex}
    assert len(figures) == 2
    for (name, data), said in zip(figures.items(), ["NSW", "column 7 takes row 2"]):
        read = subprocess.run(["pdftotext", write(data, name), "-"], capture_output=True, text=True)
        assert (said in read.stdout, read.stderr) == (True, "")


@pytest.mark.browser
def test_colors_are_what_the_browser_takes_them_for(page):
    spellings = [
        *_COLOR_KEYWORDS,
        "DarkSlateGrey",
        "#1a2",
        "rgb(10%, 0%, 100%)",
        "hsl(200 60% 40%)",
    ]
    painted = page.evaluate(
        """spellings => spellings.map(spelling => {
            const canvas = document.createElement("canvas").getContext("2d");
            canvas.fillStyle = spelling;
            return canvas.fillStyle;
        })""",
        spellings,
    )
    assert painted == list(map(colors.css, spellings))


@pytest.mark.browser
def test_no_text_runs_into_another_or_off_its_picture(page):
    long = timetable()
    name = "a strategy of my own, with a name that goes on and on"
    views = [
        *(long, long.graph(), long.ac3(), long.ac3()[1], long.repairs(seed=2)[0], kenken()),
        long.trace(inference="none", all_solutions=True, variable_order="random"),
        GraphColoring.australia().trace(),
        GraphColoring([long.variables[:2], long.variables[1:3]], ["navy", "Monday 9:00"]).solve(),
        Sudoku([0] * 256).start(),
        Queens(32).start(),
        compare(Queens(6), strategies={name: {}, "b": {}}),
    ]
    highlighted = network.picture(long._definition, highlight=[0, 1, 2])
    for picture in [*(view.to_svg() for view in views), highlighted.svg()]:
        page.set_content(picture)
        faults = page.evaluate(
            """() => {
                const paper = document.querySelector("svg").getBoundingClientRect();
                const texts = [...document.querySelectorAll("text")].slice(0, 600);
                const boxes = texts.map(text => text.getBoundingClientRect());
                const meet = (a, b) => a.left < b.right && b.left < a.right
                    && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
                const isOff = a => a.left < paper.left || a.right > paper.right
                    || a.top < paper.top || a.bottom > paper.bottom;
                return texts.filter((_, i) => isOff(boxes[i])
                    || boxes.slice(0, i).some(other => meet(boxes[i], other))
                ).map(text => text.textContent);
            }"""
        )
        assert faults == []
