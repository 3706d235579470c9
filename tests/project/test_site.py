"""Opens the JupyterLite site in Chromium, as a student would. `make site` comes first.

A page and its kernel are slow to start, so the tests share them.
"""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from csplab import Queens
from support.chromium import chromium, expect, is_within
from support.helpers import ROOT
from support.student_code import FULL

pytestmark = pytest.mark.site

NOTEBOOKS = sorted(path.name for path in (ROOT / "docs" / "notebooks").glob("*.ipynb"))
GRADING = ROOT / "docs" / "grading"
PHONE, LAPTOP, MONITOR = [
    {"width": width, "height": height} for width, height in [(390, 844), (1280, 720), (1920, 1080)]
]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The site is in a folder of a plain server, as it is on GitHub Pages."""
    root = tmp_path_factory.mktemp("server")
    (root / "course").symlink_to(ROOT / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=root)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture(scope="module")
def tab(address):
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with chromium() as page:
        # A pattern is matched in the driver, where a function would hold up every request.
        page.context.route(re.compile(f"^(?!{re.escape(address)})"), refuse)
        page.on("dialog", lambda leaving: leaving.accept())
        page.goto(address)
        yield page
    assert outside == []


@pytest.fixture
def page(tab):
    tab.set_viewport_size(LAPTOP)
    return tab


@pytest.fixture(scope="module")
def lab(tab):
    """The first notebook, opened from the welcome and run."""
    tab.get_by_role("link", name="The 8 queens lab").click(timeout=120_000)
    return run_all(tab, NOTEBOOKS[0])


@pytest.fixture
def no_autosave(page):
    choose(page, "Settings", "Autosave Documents")
    yield
    choose(page, "Settings", "Autosave Documents")


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def show_files(page):
    if not page.locator("#filebrowser").is_visible():
        choose(page, "View", "File Browser")


def write(notebook, code):
    """Types into a new cell, and gives that cell."""
    notebook.locator('[data-jp-item-name="insert"]').click()
    cell = notebook.locator(".jp-CodeCell.jp-mod-active")
    cell.locator(".cm-content:not(:has(span))").fill(code)
    return cell


def run(notebook, code):
    """Gives the new cell's output."""
    cell = write(notebook, code)
    notebook.page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def run_all(page, name):
    """Gives the notebook, which must be on its way to the front."""
    expect(page.locator("#jp-main-dock-panel .jp-mod-current")).to_have_text(name, timeout=120_000)
    notebook = page.locator(".jp-NotebookPanel:visible")
    idle = notebook.locator('.jp-Notebook-ExecutionIndicator[data-status="idle"]')
    expect(idle).to_be_visible(timeout=120_000)
    choose(page, "Run", "Run All Cells")
    cells = json.loads((ROOT / "site" / "files" / name).read_text("utf-8"))["cells"]
    last = sum(cell["cell_type"] == "code" for cell in cells)
    ended = notebook.locator(".jp-InputPrompt", has_text=f"[{last}]")
    errors = notebook.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
    expect(ended.or_(errors).first).to_be_attached(timeout=300_000)
    assert errors.all_inner_texts() == []
    return notebook


def expect_saved(page):
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)


def expect_no_sidebar(page):
    expect(page.locator(".jp-SideBar:visible, #filebrowser:visible")).to_have_count(0)
    page.wait_for_function("document.querySelector('#jp-main-dock-panel').offsetWidth > 380")


@pytest.mark.parametrize("screen", [PHONE, MONITOR, LAPTOP], ids=lambda it: it["width"])
def test_the_root_opens_a_welcome_that_fits(page, screen):
    welcome = page.locator(".jp-MarkdownViewer .jp-RenderedMarkdown")
    expect(welcome.locator("h2")).to_contain_text(["Run", "Save", "Hand in"], timeout=120_000)
    page.set_viewport_size(screen)
    if screen is PHONE:
        expect_no_sidebar(page)
    else:
        expect(page.get_by_role("tab", name="File Browser")).to_be_visible()
    expect(welcome.locator("ol a")).to_have_count(len(NOTEBOOKS))
    assert welcome.evaluate("it => it.scrollWidth <= it.clientWidth")
    assert is_within(welcome.locator("ol"), page.locator("#main"))


def test_the_lab_runs_and_a_board_is_clicked_to_a_solution(lab):
    board = lab.locator(".csplab-board")
    board.scroll_into_view_if_needed()
    sentence, completions = board.locator(".csplab-sentence"), board.locator(".csplab-completions")
    expect(completions).to_have_text("Completions: 92")
    for column, row in Queens(8).solve().items():
        board.locator(f'[data-move="{column} {row}"]').click()
        expect(sentence).to_contain_text(f"column {column} takes row {row}")
    expect(sentence).to_contain_text("solved")
    expect(completions).to_have_text("Completions: 1")


def test_a_file_is_imported_in_the_cell_that_writes_it(lab):
    code = (
        "import csplab\nwith open('late.py', 'w') as it: it.write('x = 6 * 7')\nimport late\nlate.x"
    )
    expect(run(lab, code)).to_contain_text("]:42")


def test_an_uploaded_assignment_is_imported_and_marked_as_it_changes(page, lab):
    show_files(page)
    with page.expect_file_chooser() as chooser:
        page.locator('#filebrowser [data-jp-item-name="uploader"]').click()
    chooser.value.set_files(list(GRADING.glob("*queens_lab.py")))
    expect(page.locator(".jp-DirListing-item", has_text="queens_lab.py")).to_have_count(2)
    expect(run(lab, "import queens_lab\nprint(queens_lab.__doc__)")).to_contain_text(
        "Write the four"
    )
    expect(run(lab, "%pytest --tb=no")).to_contain_text("Score: 0/100", timeout=120_000)
    # The answer is in a module of its own, which Python would otherwise remember.
    run(lab, "%%writefile queens_lab.py\nfrom answers import *")
    run(lab, "open('answers.py', 'w').close()\nimport answers")
    run(lab, f"%%writefile answers.py\n{FULL}")
    report = run(lab, "%pytest")
    expect(report).to_contain_text("Score: 100/100", timeout=120_000)
    expect(report).to_contain_text("6 passed in")  # There is no warning.


@pytest.mark.skipif(not any(ROOT.glob("target/wasm/numpy/*.whl")), reason="needs make wasm-numpy")
def test_numpy_computes_and_its_arrays_make_models(lab):
    code = """import numpy as np, csplab
a = np.random.default_rng(0).random((4, 4))
assert np.allclose(np.linalg.inv(a) @ a, np.eye(4)) and np.allclose(np.fft.ifft(np.fft.fft(a)), a)
assert (np.ones(10**5) + 1 + 1).sum() == 300_000  # A large temporary takes a path of its own.
p = csplab.Problem()
p.add(csplab.all_different(p.vars("abc", np.arange(5))))
print(p.count(), "ways")"""
    expect(run(lab, code)).to_contain_text("60 ways")


def test_a_download_from_the_file_browser_has_what_was_just_typed(page, lab, no_autosave):
    show_files(page)
    write(lab, "just_typed")
    page.locator(".jp-DirListing-item", has_text=NOTEBOOKS[0]).click(button="right")
    expect_saved(page)
    with page.expect_download() as download:
        page.locator(".lm-Menu").get_by_text("Download", exact=True).click()
    assert "just_typed" in download.value.path().read_text("utf-8")


def test_leaving_a_document_or_the_page_saves_it(page, lab, no_autosave):
    write(lab, "before_another_tab")
    page.get_by_role("tab", name="Welcome.md").click()
    expect_saved(page)
    page.get_by_role("tab", name=NOTEBOOKS[0]).click()
    write(lab, "before_another_app")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect_saved(page)


def test_an_edit_and_a_save_during_a_save_lose_nothing_and_raise_no_conflict(page, lab):
    page.evaluate("""async () => {
        const { context } = jupyterapp.shell.currentWidget;
        const { fileChanged } = jupyterapp.serviceManager.contents;
        context.lastModifiedCheckMargin = 0; // A save just before this would hide the conflict.
        let second;
        fileChanged.connect(function meanwhile() {
            fileChanged.disconnect(meanwhile);
            context.model.setMetadata("late", 1);
            second = context.save();
        });
        await context.save();
        window.wasDirty = context.model.dirty;
        second.then(() => (window.isSaved = true));
    }""")
    assert page.evaluate("wasDirty")
    page.wait_for_function("window.isSaved")


def test_stop_ends_a_count_whose_bar_says_how(page, lab):
    output = run(lab, "import csplab\ncsplab.Queens(21).count(progress=True)")
    expect(output).to_contain_text("to stop, restart the kernel")
    lab.locator('[data-jp-item-name="interrupt"]').click()
    (python,) = page.workers
    with python.expect_event("close"):
        page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(lab.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)


def test_work_saves_itself_and_a_board_is_shown_after_a_reload_on_a_phone(page, address, lab):
    write(lab, "never_saved_by_hand")
    expect_saved(page)
    page.set_viewport_size(PHONE)
    page.goto(f"{address}lab/index.html?path={NOTEBOOKS[0]}")
    expect(lab).to_contain_text("never_saved_by_hand", timeout=120_000)
    cell = lab.locator(".jp-CodeCell", has_text="Board(Queens(8))")
    cell.scroll_into_view_if_needed()
    expect(cell.locator('img[src*="data-still"]')).to_be_visible()
    dead = cell.locator(".jp-OutputArea-output").first
    expect(dead).to_have_text("", use_inner_text=True)
    assert "Run this cell" in dead.evaluate("it => getComputedStyle(it, '::before').content")
    expect_no_sidebar(page)
    assert cell.locator(".jp-RenderedSVG").evaluate("it => it.scrollWidth <= it.clientWidth")


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS[1:])
def test_another_notebook_runs_and_draws(page, address, name):
    page.goto(f"{address}lab/index.html?path={name}&reset")
    assert run_all(page, name).locator(".jp-RenderedSVG").count()
