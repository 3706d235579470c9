"""The course notebooks run from any folder, and Ctrl-C works in a real kernel."""

import nbclient
import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from support.helpers import ROOT

NOTEBOOKS = sorted((ROOT / "docs" / "notebooks").glob("*.ipynb"))


def test_there_are_nine():
    assert len(NOTEBOOKS) == 9


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_notebook_runs_and_draws(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    nbclient.NotebookClient(
        notebook, timeout=120, resources={"metadata": {"path": tmp_path}}
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("<svg" in output.get("data", {}).get("image/svg+xml", "") for output in outputs)


def read_exams(text, folder, monkeypatch):
    """By the exam notebook's own cell, which students copy."""
    (folder / "exams.csv").write_bytes(text.encode())
    monkeypatch.chdir(folder)
    cells, names = nbformat.read(NOTEBOOKS[7], as_version=4).cells, {}
    exec(next(cell.source for cell in cells if "import csv" in cell.source), names)
    return names["students"]


@pytest.mark.parametrize(
    "text",
    [
        "course,students\nArt,1 2\nLogic,2 3",
        "\ufeffCourse , Students,\r\n Art ,1  02,\r\n,,\r\n\r\nLogic,2\u00a03,\r\n",
        'course,students\nArt,"1, 2"\nLogic,2,3\n',
        'course,students\nArt,1;2\nLogic,"2\n3"\n',
        'Exams, June;\n;\n"course";"students"\nArt;1,2\nLogic;2 3\n',
        "\tcourse\tstudents\n\tArt\t1 2\n\tLogic\t2 3\n",
    ],
)
def test_the_exam_reader_takes_files_as_people_save_them(text, tmp_path, monkeypatch):
    assert read_exams(text, tmp_path, monkeypatch) == {"Art": {1, 2}, "Logic": {2, 3}}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "must start with"),
        ("Art,1 2\ncourse,students\nLogic,2 3", "must start with"),
        ("course,students,room\nArt,1 2,3", "must start with"),
        ("course,students\nArt,1 2\nart ,3", "line 3 repeats"),
        ("course,students\nArt,1 2\n,3,4", "line 3 needs"),
        ("course,students\nArt,1 2\nchecked by Ann", "line 3 needs"),
        ("course,students\nArt,1-5", "line 2 needs"),
        ('course,students\nArt,"1 2\nLogic,2 3', "line 3 needs"),
    ],
)
def test_the_exam_reader_refuses_the_rest(text, words, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=words):
        read_exams(text, tmp_path, monkeypatch)


def reply_to(client, request):
    """Replies to the `kernel_info` requests of the kernel's start may still be waiting."""
    while (reply := client.get_shell_msg(timeout=60))["parent_header"]["msg_id"] != request:
        pass
    return reply["content"]


def test_a_kernel_shows_progress_and_survives_an_interrupt():
    manager, client = start_new_kernel()
    try:
        counting = client.execute("from csplab import Queens; Queens(24).count()")
        shown = {}
        while "counting" not in shown.get("text", ""):
            shown = client.get_iopub_msg(timeout=60)["content"]
        assert shown["name"] == "stdout"  # An erased bar on stderr leaves a pink band.
        manager.interrupt_kernel()
        assert reply_to(client, counting)["ename"] == "KeyboardInterrupt"
        reply = {"status": "aborted"}
        while reply["status"] == "aborted":  # A kernel drops what was queued just after an error.
            request = client.execute("", user_expressions={"count": "Queens(8).count()"})
            reply = reply_to(client, request)
        assert reply["user_expressions"]["count"]["data"]["text/plain"] == "92"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
