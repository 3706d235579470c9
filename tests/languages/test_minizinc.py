"""With csplab's library, a model has the solutions that MiniZinc's own decompositions give it."""

import re
import shutil
import subprocess

import pytest
from csplab._cli import main
from csplab._languages.flatzinc.reading import load
from csplab._languages.flatzinc.rules import RULES

pytestmark = pytest.mark.skipif(not shutil.which("minizinc"), reason="needs MiniZinc")

X, Y = "array[2..4] of var 1..5: x", "array[2..4] of var -1..2: y"
D, S = "array[2..4] of var 0..2: d", "array[2..4] of var 0..2: s"
OPTIONAL = "array1d(2..4, [t | t in s where t > 0])"
TRUTHS = "array[1..2] of var bool: b"
AUTOMATON = "[|2, 0|1, 2|]"
#: Declarations, and a constraint. Each has variables of its own, so that one model holds them all.
CASES = [
    (X, "all_different(x)"),
    (Y, "alldifferent_except_0(y)"),
    (X, "circuit(x)"),
    (X, "subcircuit(x)"),
    (f"{X}; array[3..5] of var 1..5: z", "inverse(x, z)"),
    (X, "table(array1d(x), [|1, 2, 3|2, 2, 9|3, 1, 1|])"),
    (X, "table(array1d(x), [|1, 2, 3|3, 1, 1|]) \\/ x[2] = 5"),
    (TRUTHS, "table(b, [|true, false|false, false|])"),
    (Y, f"regular(y, 2, 2, {AUTOMATON}, 1, {{2}})"),
    (Y, f"regular(y, 2, 0..1, array2d(1..2, 0..1, {AUTOMATON}), 1, {{2}})"),
    (f"{X}; {Y}", "disjunctive(x, y)"),
    (f"{X}; {Y}", "disjunctive_strict(x, y)"),
    (f"{S}; {D}", f"disjunctive({OPTIONAL}, d)"),
    (f"{S}; {D}", f"disjunctive_strict({OPTIONAL}, d)"),
    (f"{Y}; {D}; var -1..2: n", "cumulative(y, d, array1d(2..4, [1, 1, 2]), n)"),
    (f"{S}; {D}; var -1..2: n", f"cumulative({OPTIONAL}, d, array1d(2..4, [1, 1, 2]), n)"),
    (f"{X}; {Y}", "global_cardinality(x, array1d(2..4, [1, 2, 4]), y)"),
    (f"{X}; {Y}", "global_cardinality_closed(x, array1d(2..4, [1, 2, 4]), y)"),
    (f"{X}; {Y}", "global_cardinality(x, array1d(2..4, [1, 2, 1]), y)"),
    (X, "global_cardinality(x, [1, 2, 1], [1, -1, 0], [3, 1, 2])"),
    (X, "global_cardinality_closed(x, [1, 2], [1, 0], [2, 5])"),
    (Y, "bin_packing(3, y, array1d(2..4, [1, 2, 3]))"),
    (Y, "bin_packing_capa(array1d(0..1, [3, 4]), y, array1d(2..4, [1, 2, 3]))"),
    (f"{X}; {Y}", "bin_packing_load(y, x, array1d(2..4, [1, 2, 1]))"),
    (f"{Y}; var -1..2: n", "nvalue(n, y)"),
    *((f"{Y}; var -1..2: n", f"count_{it}(y, y[2], n)") for it in ["eq", "neq", "lt", "gt"]),
    *((Y, f"count_{it}(y, 1, 2)") for it in ["leq", "geq"]),
    *((Y, f"lex_{it}([y[2], y[3]], [y[4], 1, 0])") for it in ["less", "lesseq"]),
    *((TRUTHS, f"lex_{it}(b, [true, false])") for it in ["less", "lesseq"]),
    (f"{Y}; {D}", "diffn([y[2], y[3]], [y[4], 1], [d[2], d[3]], [d[4], 1])"),
    (Y, "diffn([0, y[2]], [y[3], 1], [y[4], 1], [2, 1])"),
    (f"{X}; {Y}", "y[x[2]] + min(y) = max(x) div y[2] + pow(y[3], 2)"),
]
_OWN_NAME = re.compile(r"\b([xyzdsbn])\b")


def minizinc(*arguments):
    run = subprocess.run(["minizinc", *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def solutions_by_case(path):
    """No two cases share a variable, so each is solved without the others' constraints."""
    problem, items, _ = load(str(path), None, lambda: None)
    scopes = [(each, set(each.variables)) for each in problem.constraints]
    for number, case in enumerate(CASES):
        terms = [it for out in items.outputs if out.name[2:] == str(number) for it in out.terms]
        shown = [term.name for term in terms if term.name]
        linked, size = set(shown), 0
        while size < len(linked):
            size = len(linked)
            linked = linked.union(*(scope for _, scope in scopes if scope & linked))
        alone = problem.without([each for each, scope in scopes if not scope & linked])
        fixed = {name: problem.domains[name][0] for name in set(problem.variables) - linked}
        found = alone.start(fixed, inference="none").solutions(over=shown)
        yield case, {tuple(each[it.name] if it.name else it.low for it in terms) for each in found}


@pytest.fixture
def solver(tmp_path, capsys):
    assert main(["minizinc", "--install", str(tmp_path / "my solvers")]) == 0
    return tmp_path / "my solvers" / "csplab.msc"


def test_the_library_means_what_the_decompositions_do(solver, write, tmp_path):
    cases = (
        _OWN_NAME.sub(rf"\1_{number}", f"{variables}; constraint {constraint};")
        for number, (variables, constraint) in enumerate(CASES)
    )
    model = write('include "globals.mzn";\n' + "\n".join(cases), "all.mzn")
    ours, plain = tmp_path / "ours.fzn", tmp_path / "plain.fzn"
    minizinc("--solver", solver, "-c", "--fzn", ours, model)
    minizinc("--solver", solver, "-G", "std", "-c", "--fzn", plain, model)
    assert "csplab_" not in plain.read_text()
    natives = {name for name in RULES if name.startswith(("fzn_", "csplab_"))}
    assert natives - set(re.findall(r"constraint (\w+)", ours.read_text())) == {
        "csplab_table_int_imp"
    }
    for (case, found), (_, expected) in zip(solutions_by_case(ours), solutions_by_case(plain)):
        assert found == expected != set(), case


def test_minizinc_runs_it_by_name(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("APPDATA", str(tmp_path))
    assert main(["minizinc", "--install"]) == 0
    model = write("var set of 1..4: z; constraint card(z) = 2; solve maximize min(z);", "sets.mzn")
    assert minizinc("--solver", "csplab", model) == "z = 3..4;\n----------\n==========\n"
