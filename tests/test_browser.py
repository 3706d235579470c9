"""Drives both widgets in a real JupyterLab, on loopback, in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from csplab import Queens

pytestmark = pytest.mark.browser

STEP = Queens(4).start().assign(0, 1)
PICTURE = "GraphColoring([('$a$', '$b$')], 2)"
CELLS = [
    "from csplab import *\nfrom csplab.widgets import *\nboard = Board(Queens(8))\nboard",
    "player = Player(Queens(10).trace(all_solutions=True))\nplayer",
    "evil = '<img src=x onerror=\"window.hacked=1\">'\n"
    "graph = Board(GraphColoring([(evil, 'b')], [evil, 'blue']))\ngraph",
]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The address of a JupyterLab that has the notebook, and the folder of its kernel's file."""
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    # A stored output, which a notebook from someone else is not trusted to show.
    stored = nbformat.v4.new_output("display_data", STEP._repr_mimebundle_())
    notebook.cells.append(nbformat.v4.new_code_cell(PICTURE, outputs=[stored]))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, home / "widgets.ipynb")
    folders = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    command += [
        f"--IdentityProvider.token={token}",
        "--LabApp.news_url=None",
        "--expose-app-in-browser",
    ]
    command += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(
        command, cwd=home, env=os.environ | folders, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while not list((home / "RUNTIME").glob("jpserver-*.html")):
                assert process.poll() is None
                time.sleep(0.1)
            url = json.loads(next((home / "RUNTIME").glob("jpserver-*.json")).read_text())["url"]
            yield f"{url}lab/tree/widgets.ipynb?token={token}", home / "RUNTIME"
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def page(server):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page(
            viewport={"width": 1400, "height": 2600}
        )
        page.goto(server[0])
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus=='idle'",
            timeout=120_000,
        )
        untrusted = page.locator(".jp-RenderedHTML")
        expect(untrusted.locator("pre")).to_contain_text("1 Q x x x")
        expect(untrusted.get_by_text("cannot take")).to_be_hidden()
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".csplab-widget")).to_have_count(3)
        yield page


@pytest.fixture(scope="module")
def kernel(server, page):
    """Evaluates an expression in the notebook's kernel, and gives its repr."""
    from jupyter_client import BlockingKernelClient

    client = BlockingKernelClient(connection_file=str(next(server[1].glob("kernel-*.json"))))
    client.load_connection_file()
    client.start_channels()

    def evaluate(expression):
        reply = client.execute(
            "", user_expressions={"it": f"repr({expression})"}, reply=True, timeout=60
        )
        return reply["content"]["user_expressions"]["it"]["data"]["text/plain"][1:-1]

    yield evaluate
    client.stop_channels()


def test_the_board(page, kernel):
    from playwright.sync_api import expect

    board = page.locator(".csplab-board").first
    sentence, completions = board.locator(".csplab-sentence"), board.locator(".csplab-completions")
    expect(completions).to_have_text("Completions: 92")
    board.locator('[data-move="7 2"]').click()
    expect(completions).to_have_text("Completions: 16")
    board.locator('[data-move="3 6"]').click()
    expect(sentence).to_contain_text("the queen at column 7, row 2 attacks it along a diagonal")
    board.get_by_label("Pick a move").select_option(label="column 0: row 7")
    expect(completions).to_have_text("Completions: 0")
    assert kernel("board.state.assignment") == "{0: 7, 7: 2}"
    board.get_by_text("Undo").click()
    expect(completions).to_have_text("Completions: 16")
    board.get_by_text("Reset").click()
    expect(board.get_by_text("Undo")).to_be_disabled()
    assert kernel("board.state.assignment") == "{}"
    kernel("board.state.assign(0, 0)")
    kernel("None")
    expect(completions).to_have_text("Completions: 4")


def test_the_player(page, kernel):
    from playwright.sync_api import expect

    player = page.locator(".csplab-player")
    counter = player.locator(".csplab-counter")
    player.get_by_text("Forward").click()
    expect(player.locator(".csplab-sentence")).to_contain_text("column 0 takes row 0")
    for key in ["ArrowRight"] * 30 + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(counter).to_have_text("Step 30 of 10000")
    assert kernel("player.position") == "30"
    player.locator('[data-step="2"]').click()
    expect(player.locator(".csplab-domains")).to_contain_text("1 = 2\n2: 4, 5")
    player.get_by_label("Step", exact=True).fill("9997")
    player.get_by_text("Back", exact=True).click()
    expect(counter).to_have_text("Step 9996 of 10000")
    player.get_by_text("Play").click()
    expect(counter).to_have_text("Step 10000 of 10000")
    expect(player.get_by_text("Play")).to_be_visible()
    assert kernel("player.position") == "10000"
    kernel("setattr(player, 'position', 5)")
    expect(counter).to_have_text("Step 5 of 10000")


def test_names_stay_text(page, kernel):
    from playwright.sync_api import expect

    graph = page.locator(".csplab-board").last
    graph.locator('[data-move="0 0"]').click()
    expect(graph.locator(".csplab-sentence")).to_contain_text("<img src=x")
    assert kernel("graph.state.assignment == {evil: evil}") == "True"
    assert graph.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None
    expect(page.locator(".jp-RenderedHTML svg text", has_text="$a$")).to_be_visible()
