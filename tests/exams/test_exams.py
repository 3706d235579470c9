"""Exams: fair versions, and pages that print."""

import html
import pickle
import re
import shutil
import subprocess
from hashlib import sha256
from itertools import pairwise

import pytest
from csplab import GraphColoring, LimitError, ModelError, Problem, Queens
from csplab.testing import exam
from support.helpers import run_python

AUSTRALIA = GraphColoring.australia()
KINDS = ["moves", "ac3", "search", "repair"]
LABELS = ["R&D", "50%", "a_b", "c\\d", "#${}~^", "<<b>>'\"`--", "Łódź", "\\end{document}"]
NAMES = ["Zoë O'Neil & Co_1", "\\bye 100%", "</section><script>"]


def awkward():
    edges = [*pairwise(LABELS), *zip(LABELS, LABELS[3:]), (LABELS[0], LABELS[2])]
    return GraphColoring(edges, ["x&y", "oklch(70% 0.1 9)", "%"])


def questions(paper):
    return [task.question for task in paper.values()]


@pytest.mark.parametrize("kind", KINDS)
def test_versions_differ_and_are_about_equally_long(kind):
    paper = exam(AUSTRALIA, range(30), kind)
    assert list(paper) == list(range(30))
    assert len(set(questions(paper))) == len({str(task.answer) for task in paper.values()}) == 30
    assert all(len(task.answer) in paper.steps for task in paper.values())
    assert paper.steps[0] >= 3 and paper.steps[-1] <= 1.2 * paper.steps[0]


@pytest.mark.parametrize("steps", [None, range(8, 9)])
def test_a_late_student_changes_no_other_version(steps):
    few, more = (exam(AUSTRALIA, range(n), "search", steps=steps) for n in (5, 25))
    assert questions(few) == questions(more)[:5]
    assert few.steps == more.steps == (steps or few.steps)


def test_a_call_always_gives_the_same_exam():
    papers = [exam(AUSTRALIA, ["Ada", "Zoë", 17], kind, secret="owl") for kind in KINDS]
    text = "".join(question for paper in papers for question in questions(paper))
    assert sha256(text.encode()).hexdigest()[:16] == "2b18324483ab8f12"


def test_another_process_prints_the_same_pages():
    code = "exam(GraphColoring.australia(), {'a', 'b', 'c'}, 'ac3').to_latex(True)"
    setup = "from csplab import GraphColoring; from csplab.testing import exam"
    assert run_python(f"{setup}; print({code})").strip() == eval(code).strip()


def test_a_secret_changes_the_versions_and_is_never_printed():
    plain, hidden = (exam(Queens(8), range(3), secret=secret) for secret in ("", "barn owl"))
    assert not set(questions(plain)) & set(questions(hidden))
    assert "barn owl" not in hidden.to_html(True) + hidden.to_latex(True) + repr(hidden)


def test_options_go_on_to_exercise():
    paper = exam(Queens(8), range(4), moves=4, dead_end=True)
    assert paper.steps == range(4, 5)
    assert all(task.answer[-1].wiped_out for task in paper.values())


def test_an_exam_pickles():
    paper = exam(AUSTRALIA, ["Ada", 2], "search")
    assert pickle.loads(pickle.dumps(paper)).to_html(True) == paper.to_html(True)


def test_too_few_versions_are_counted():
    assert len(exam(AUSTRALIA, range(21), moves=1)) == 21  # Seven regions in three colors.
    with pytest.raises(ModelError, match=r"only 21 distinct versions of 1 step, for 22 .*larger"):
        exam(AUSTRALIA, range(22), moves=1)
    with pytest.raises(ModelError, match=r"only 0 .* 5 to 6 steps.*widen `steps`.* of 3 steps"):
        exam(AUSTRALIA, ["Ada"], steps=range(5, 7))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"seeds": "Ada"}, TypeError, "a list of names"),
        ({"seeds": 30}, TypeError, r"range\(30\)"),
        ({"seeds": [1.5]}, TypeError, "seed.*1.5"),
        ({"seeds": []}, ModelError, "empty"),
        ({"seeds": ["Li", "Bo", "Li"]}, ModelError, "2 students are called 'Li'"),
        ({"seeds": [7, "7"]}, ModelError, "called '7'"),
        ({"seeds": range(10**9)}, LimitError, "10,000"),
        ({"steps": 8}, TypeError, "must be a range"),
        ({"steps": range(8, 8)}, ModelError, "not empty"),
        ({"secret": 1}, TypeError, "secret"),
        ({"kind": "serch"}, ModelError, "did you mean 'search'"),
        ({"moves": 9, "steps": range(9, 10)}, ModelError, "no 9 legal moves"),
        ({"movs": 2}, TypeError, "movs"),
    ],
)
def test_a_bad_request_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        exam(AUSTRALIA, **{"seeds": [1], **arguments})


@pytest.mark.parametrize(
    ("kind", "telltale"),
    [("moves", "Assign:"), ("search", "Backtrack:"), ("ac3", "The end"), ("repair", "The end")],
)
def test_only_the_key_has_the_answers(kind, telltale):
    paper = exam(AUSTRALIA, ["Ada", "Alan"], kind)
    for write in paper.to_html, paper.to_latex:
        assert telltale in write(key=True)
        assert telltale not in write()


def test_a_blank_table_does_not_tell_the_length():
    paper = exam(AUSTRALIA, range(12), "search", steps=range(4, 13))
    lengths = {len(task.answer) for task in paper.values()}
    [rows] = {page.count("<tr") - 1 for page in paper.to_html().split("<section>")[1:]}
    assert len(lengths) > 1 and rows > max(lengths)


def test_labels_stay_text_in_html():
    page = exam(awkward(), NAMES).to_html()
    assert page.count("</section>") == page.count("<svg") == len(NAMES)
    assert not re.search("<script|<b>|src=|href=", page)
    assert all(text in html.unescape(page) for text in LABELS + NAMES)


def test_what_pdflatex_lacks_is_spelled_out_with_a_warning():
    paper = exam(Queens(8), ["李", "王"])
    with pytest.warns(UserWarning, match="cannot show '李王'.*to_html") as caught:
        source = paper.to_latex()
    assert caught[0].filename == __file__
    assert "<U+674E>" in source and "<U+738B>" in source and source.isascii()
    assert "李" in paper.to_html()


def pages_printed(command, folder):
    """The text of each page of the exam.pdf that the command makes."""
    if not (shutil.which(command[0]) and shutil.which("pdftotext")):
        pytest.skip(f"needs {command[0]} and pdftotext")
    options = {"cwd": folder, "capture_output": True, "encoding": "utf-8", "errors": "replace"}
    run = subprocess.run(command, timeout=120, **options)
    assert run.returncode == 0 and "Overfull" not in run.stdout, run.stdout[-2000:]
    text = subprocess.run(["pdftotext", "-raw", "exam.pdf", "-"], check=True, **options).stdout
    return text.split("\f")[:-1]


def compiled(source, folder):
    (folder / "exam.tex").write_text(source, "utf-8")
    return pages_printed(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "exam"], folder)


def squeezed(text):
    return "".join(text.split())


@pytest.mark.slow
@pytest.mark.parametrize("key", [False, True])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("make", [awkward, lambda: Queens(8)], ids=["labels", "queens"])
def test_pdflatex_gives_each_student_one_page(make, kind, key, tmp_path):
    paper = exam(make(), NAMES, kind)
    pages = compiled(paper.to_latex(key), tmp_path)
    assert len(pages) == len(NAMES)
    for page, (name, task) in zip(map(squeezed, pages), paper.items()):
        assert squeezed(name) in page
        assert squeezed(task.question) in page
        assert (squeezed(str(task.answer)) in page) == key


@pytest.mark.slow
def test_every_character_compiles(tmp_path):
    codes = [*range(0x500), *range(0x2000, 0x2270), 0xD800, 0x1F600]
    names = ["".join(map(chr, codes[at : at + 64])) for at in range(0, len(codes), 64)]
    with pytest.warns(UserWarning, match="cannot show"):
        source = exam(Queens(6), names).to_latex()
    assert len(compiled(source, tmp_path)) == len(names)
    assert "Missing character" not in (tmp_path / "exam.log").read_text("latin-1")


@pytest.mark.slow
def test_a_question_too_long_for_a_page_runs_on(tmp_path):
    problem = Problem()
    problem.add_variables([f"v{n}" for n in range(150)], range(3))
    paper = exam(problem, ["Ada"])
    pages = compiled(paper.to_latex(), tmp_path)
    assert len(pages) > 1
    assert squeezed(paper["Ada"].question) in squeezed("".join(pages))


@pytest.mark.slow
@pytest.mark.parametrize("key", [False, True])
def test_chromium_gives_each_student_one_page(key, tmp_path):
    (tmp_path / "exam.html").write_text(exam(awkward(), NAMES, "ac3").to_html(key), "utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-background-networking"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--print-to-pdf=exam.pdf"]
    pages = pages_printed(["chromium", *flags, "exam.html"], tmp_path)
    assert len(pages) == len(NAMES)
    assert all(squeezed(name) in squeezed(page) for name, page in zip(NAMES, pages))


@pytest.mark.parametrize("options", [{"variable_order": "mrv"}, {"course": "6.034"}])
def test_a_search_with_other_conventions_is_not_trivial(options):
    paper = exam(GraphColoring.australia(), range(10), "search", **options)
    assert min(len(task.answer) for task in paper.values()) >= 4
