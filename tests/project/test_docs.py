"""Every example in the docstrings, the README and the manual runs, and so does the autograder."""

import doctest
import inspect
import re
from pathlib import Path

import csplab
import pytest
from csplab import testing, widgets
from csplab._base import limits
from csplab._cli import main
from support.helpers import ROOT

PUBLIC = {
    name: getattr(module, name) for module in (csplab, testing, widgets) for name in module.__all__
}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MEMBERS = {
    f"{kind.__name__}.{name}": getattr(kind, name)
    for public in PUBLIC.values()
    if inspect.isclass(public)
    for kind in public.__mro__
    if kind.__module__.startswith("csplab")
    for name in vars(kind)
    if not name.startswith("_")
    and kind.__name__ != "Mapped"
    and inspect.isroutine(getattr(kind, name))
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_examples(text, name, names):
    test, report = doctest.DocTestParser().get_doctest(text, names, name, name, 0), []
    result = doctest.DocTestRunner(verbose=False).run(test, out=report.append)
    assert not result.failed, "".join(report)
    return result.attempted


@pytest.mark.parametrize("name", PUBLIC | MEMBERS)
def test_a_public_name_has_an_example_that_runs(name):
    assert (PUBLIC | MEMBERS)[name].__doc__, "it has no docstring"
    assert run_examples((PUBLIC | MEMBERS)[name].__doc__, name, PUBLIC | {"Path": Path})


def test_the_readme_shows_its_own_example():
    state = csplab.Queens(8).start()
    state.assign(7, 2)
    state.assign(0, 7)
    assert state.to_svg() == (ROOT / "docs" / "first-picture.svg").read_text("utf-8")


def test_the_packages_own_example_runs():
    assert run_examples(csplab.__doc__, "csplab", {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page, capsys):
    text = page.read_text("utf-8")

    def blocks(language):
        return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)

    if limits.IS_32_BIT and page.name == "limits.md":
        pytest.skip("its example is a range that 32 bits cannot hold")
    # The manual says that 32 bits cannot optimize a product of floats.
    examples = (it for it in blocks("pycon") if not (limits.IS_32_BIT and "leans * agree" in it))
    run_examples("\n".join(examples), page.name, {})
    for code in blocks("python"):
        exec(code, {})
    capsys.readouterr()
    for command, output in re.findall(r"\$ csplab (.*)\n([^$]*)", "".join(blocks("console"))):
        assert (main(command.split()), capsys.readouterr().out) == (0, output)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or f"#-{anchor}\n" in target.read_text("utf-8").lower().replace(" ", "-")


def test_the_reference_and_the_limits_are_complete():
    reference, stated = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("reference.md", "limits.md")
    )
    assert [
        name
        for name in PUBLIC | MEMBERS
        if not re.search(rf"[`.]{name.split('.')[-1]}\b", reference)
    ] == []
    for name in ("VARIABLES", "VALUES", "CONSTRAINTS", "PLACES", "QUEENS", "TRACE_STEPS"):
        assert f" {getattr(limits, name):,}" in stated
