"""One JupyterLab on loopback, and one Chromium that shows it, for all of the widgets' tests."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest
from csplab import Queens
from support.chromium import chromium, expect
from support.lab import load


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a JupyterLab that has the notebook, and the notebook's folder."""
    import nbformat  # Only the browser tests have it.

    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    # A stored output, which a notebook from someone else is not trusted to show.
    step = Queens(4).start().assign(0, 1)
    stored = nbformat.v4.new_output("display_data", step._repr_mimebundle_()[0])
    cells = [nbformat.v4.new_code_cell("", outputs=[stored]), nbformat.v4.new_code_cell("")]
    notebook = nbformat.v4.new_notebook(cells=cells)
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
            yield f"{url}lab/tree/widgets.ipynb?token={token}", home
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def page(server):
    with chromium() as page:
        load(page, server[0])
        untrusted = page.locator(".jp-OutputArea-output")
        expect(untrusted.locator("pre")).to_contain_text("1 Q x x x")
        expect(untrusted).not_to_contain_text("svg")
        yield page
