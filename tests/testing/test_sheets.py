"""`check_trace` on any problem and each kind of run: ours, and as students write them."""

import csv
import io
import pprint
import re
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import pairwise

import pytest
from csplab import Checkerboard, GraphColoring, Problem, Queens, Sudoku
from csplab.testing import check_trace, mark_trace
from support.helpers import SAVINGS, failure, problem_with
from support.small_problems import chain, random_problem, small, wide
from support.student_answers import SEARCH_FORMS, each, passes, spaced, verdict
from support.student_answers import mutants as lab_mutants

AUSTRALIA = GraphColoring.australia()
Color = Enum("Color", "RED GREEN")


def path_of(names, values):
    problem = problem_with(names, values)
    for pair in pairwise(names):
        problem.add_all_different(pair)
    problem.add_table([names[-1]], [[values[0]]])
    problem.add_constraint(lambda a, b: a == values[1], names[:2], name="|a| (is, second)")
    return problem


ODD = {
    "tuples": path_of([(0, 0), (0, 1), (1, -1)], [(1, 2), (), ("a",)]),
    "alike": path_of([1, "1", "2"], [1, "1"]),
    "words": path_of(["loses", "queue", "a takes b"], ["and", "gives up", "none"]),
    "marks": path_of(["a|b", "x, y", "it's"], ["-", "[", "."]),
    "objects": path_of([None, Color.RED, frozenset([1])], [Color.GREEN, None, Fraction(1, 2)]),
    "numbers": path_of([-1, 2.5, 1000], [-2, 1e-9, True]),
    "unicode": path_of(["Zo\u00eb", "x\u00b2", "\u6771\u4eac"], ["\u2014x", "\u00e9"]),
    "long": path_of(["n" * 70, "m" * 70, "o"], ["v" * 70, "w" * 70]),
}
PLAIN = {
    "australia": AUSTRALIA,
    "two colors": GraphColoring.australia(["r", "g"]),
    "chain": chain(),
    "wide": wide(),
    "sudoku": Sudoku("1.....2.3......."),
    "checkerboard": Checkerboard(3),
    "queens": Queens(6),
    "no queens": Queens(3),
    "nothing": Problem(),
    **{f"random {seed}": random_problem(seed) for seed in range(6)},
}


def runs_of(problem):
    for inference in ("none", "forward", "singleton", "arc", "gac"):
        yield problem.trace(inference=inference, all_solutions=True, max_steps=40)
    for inference in ("none", "forward"):
        yield problem.trace(inference=inference, backjump=True, max_steps=60)
    yield problem.ac3(max_steps=60)
    yield problem.ac3(whole=True, requeue_reverse=True, duplicates=True, max_steps=60)
    yield from (problem.repairs(seed=seed, max_steps=6) for seed in range(2))
    solution = problem.solve() or {}
    cutset = problem.start().graph().cutset()
    if solution or not cutset:
        tree = problem.start({name: solution[name] for name in cutset}).tree_trace()
        yield from (tree, tree.revisions, tree.trace)


@pytest.mark.parametrize("problem", (PLAIN | ODD).values(), ids=PLAIN | ODD)
def test_what_we_print_is_read_in_full(problem):
    for run in runs_of(problem):
        # Only where names print alike is the text just recognized, and not really read.
        report = verdict(f"My answer\n{run}" if problem.variables else str(run), run)
        assert "own text" not in report or problem is ODD["alike"]


def test_names_that_cannot_be_read_back_still_pass():
    for run in runs_of(path_of(["a\nb", "", " "], ["", "x\ty\n"])):
        check_trace(str(run), run)


@pytest.mark.parametrize("inference", ["none", "forward", "singleton", "arc", "gac"])
@pytest.mark.parametrize("name", ["two colors", "chain", "wide", "sudoku"])
def test_any_legal_search_passes_against_its_problem(name, inference):
    trace = PLAIN[name].trace(inference=inference, variable_order="random", value_order="random")
    if trace:
        check_trace(str(trace), PLAIN[name], inference=inference)


def mutants(text, problem):
    """The text with one name, value or number changed, or dropped from a list or doubled there."""
    names = [str(name) for name in problem.variables]
    values = sorted({str(value) for domain in problem.domains.values() for value in domain})
    for match in re.finditer(r"\w+", text):
        word, before, after = match[0], text[: match.start()], text[match.end() :]
        if word.isdigit():
            others = [str(int(word) + 1), str(abs(int(word) - 1)), "77"]
        elif kin := next((group for group in (names, values) if word in group), None):
            others = [kin[kin.index(word) - 1], kin[kin.index(word) - 2], "zz"]
        else:
            continue
        if before.rfind("[") > before.rfind("]") and word.isdigit():
            others += ["", f"{word}, {word}"]
        for other in set(others) - {word}:
            yield before + other + after, f"{before[-50:]}<{other}>{after[:20]}"


def triangle():
    return GraphColoring([("a1", "b1"), ("b1", "c1"), ("a1", "c1"), ("d1", "a1")], ["r", "g"])


MUTATED = {
    "forward": (triangle(), lambda p: p.trace()),
    "backjump": (triangle(), lambda p: p.trace(backjump=True, inference="none")),
    "singleton": (triangle(), lambda p: p.trace(inference="singleton")),
    "gac": (wide(), lambda p: p.trace(inference="gac")),
    "arc": (triangle(), lambda p: p.trace(inference="arc")),
    "ac3": (small(), lambda p: p.ac3(requeue_reverse=True)),
    "ac3 wipe-out": (Queens(3), lambda p: p.ac3()),
    "repairs": (Queens(4), lambda p: p.repairs([0, 0, 0, 0], max_steps=3)),
    "colors": (AUSTRALIA, lambda p: p.repairs()),
    "tree": (small(), lambda p: p.tree_trace()),
}


@pytest.mark.parametrize(("problem", "make"), MUTATED.values(), ids=MUTATED)
def test_no_change_to_one_value_of_our_text_passes(problem, make):
    run = make(problem)
    changed = list(mutants(str(run), problem))
    assert len(changed) > 40
    assert [place for text, place in changed if passes(text, run)] == []


def test_a_long_queue_is_checked_to_its_end():
    run = Queens(8).ac3(max_steps=2)
    assert "queue should be" in failure(check_trace, str(run).replace("15 more", "14 more"), run)


@pytest.mark.slow
@pytest.mark.soak
def test_conflict_sets_in_the_labs_notation_are_checked():
    trace = Queens(4).trace(backjump=True, inference="none")
    assert verdict(str(trace), trace).startswith("The trace is right.")
    assert [place for text, place in lab_mutants(str(trace), 4) if passes(text, trace)] == []
    assert "conflict set" in verdict(str(trace), Queens(4), inference="none")


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def arrows(arcs):
    return ", ".join(f"{x} -> {y}" for x, y in arcs)


AC3_FORMS = {
    "markdown": each(
        lambda n, r: f"| {arrows([r.arc])} | {spaced(r.removed)} | {arrows(r.added)} |",
        "| Arc | Values removed | Arcs added |\n|---|---|---|\n",
    ),
    "no heading": each(lambda n, r: f"{n} | {r.arc} | {r.removed or '-'} | {r.added} | {r.queue}"),
    "tabs": each(lambda n, r: f"{''.join(r.arc)}\t{r.queue}\t{r.removed}", "arc\tqueue\tremoved\n"),
    "spaces": each(
        lambda n, r: f"{n}   {'-'.join(r.arc)}   {set(r.removed) or 'none'}   {r.added}",
        "Step  Arc   Removed   Added\n",
    ),
    "csv": lambda run: as_csv(
        [["arc", "removed", "queue"], *([r.arc, r.removed, r.queue] for r in run)]
    ),
    "labels": each(lambda n, r: f"arc={r.arc}, removed={r.removed}, queue=deque({r.queue})"),
    "lines": each(
        lambda n, r: (
            f"Revising {arrows([r.arc])}"
            + "".join(f"\n  remove {value} from {r.arc[0]}" for value in r.removed)
            + "".join(f"\n  add {arc} to the queue" for arc in r.added)
        )
    ),
    "domains": each(lambda n, r: f"Step {n}: {r.arc}\n{pprint.pformat(dict(r.domains), width=9)}"),
    "sentences": each(lambda n, r: str(r)),
}
REPAIR_FORMS = {
    "no heading": each(lambda n, r: f"{r.variable} | {r.scores} | {r.value} | {r.conflicts}"),
    "lists": each(
        lambda n, r: f"{r.variable}\t{spaced(r.scores.values())}\t{r.value}",
        "Variable\tScores\tNew value\n",
    ),
    "labels": each(lambda n, r: f"variable={r.variable} scores={r.scores} value={r.value}"),
    "boards": each(lambda n, r: f"move {r.variable} to {r.value}\nboard: {r.assignment.to_list()}"),
    "sentences": each(lambda n, r: str(r)),
}
WRITTEN = {
    f"{kind}: {name}": (problem, run, form)
    for kind, forms, problem, run in [
        ("ac3", AC3_FORMS, small(), small().ac3()),
        ("search", SEARCH_FORMS, triangle(), triangle().trace()),
        ("repair", REPAIR_FORMS, Queens(4), Queens(4).repairs([0, 0, 0, 0], max_steps=3)),
    ]
    for name, form in forms.items()
}


@pytest.mark.parametrize(("problem", "run", "form"), WRITTEN.values(), ids=WRITTEN)
@pytest.mark.slow
def test_students_forms_are_read_and_no_change_goes_unnoticed(problem, run, form):
    text = form(run)
    check_trace(text, run)
    for mutant, place in mutants(text, problem):
        # Another variable's domain may be the same, and then the line is still true.
        assert not passes(mutant, run) or re.search(r"D\(<\w1>|\n<\w1>(:| =)", place), place


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_sheet_reads_however_it_is_saved(write, saving):
    for run in (small().ac3(), AUSTRALIA.trace(), AUSTRALIA.repairs()):
        check_trace(write(SAVINGS[saving](f"Name: Ada\n{run}")), run)


ROWS = "(A, B) | 4 | -\n(B, A) | 1 | -\n(B, C) | 4 | (A, B)\n(C, B) | 1 2 | -\n(A, B) | 3 | -"
UNDONE = "a1 = r\nb1: g\nc1: g\nd1: g\nb1 = g\nc1: -\na1 = g\nb1: -"


@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [
        (ROWS.replace("| (A, B)", "| -"), small().ac3(), "line 3: .*\n.*no arcs are re-added"),
        (ROWS.replace("| (A, B)", "| (B, A)"), small().ac3(), "wrong arcs are re-added"),
        (ROWS.replace("1 | -", "1 | (A, B)"), small().ac3(), r"\(y, x\) is not added"),
        (ROWS, small().ac3(requeue_reverse=True), "adds"),
        (ROWS.replace("| 4 | -", "| 1 2 3 4 | -"), small().ac3(), "`all` in place of `any`"),
        ("Queue: (A, B) (B, C)\n" + ROWS, small().ac3(), "one direction only"),
        (ROWS.rsplit("\n", 1)[0], small().ac3(), "ends after 4 of 5"),
        (re.sub(r" \|.*", "", ROWS), small().ac3(), r"removes \[4\], not \[\]"),
        (f"{Queens(3).ac3()}\n(0, 1)", Queens(3).ac3(), "a missed wipe-out"),
        (UNDONE, triangle(), "line 8: .*\n.*not restored"),
        ("WA = red\nNT = red", AUSTRALIA, "line 2: this move is illegal"),
        ("WA = red, NT loses red", AUSTRALIA, "SA loses .*does not show"),
        ("WA = red\nNT = green", AUSTRALIA.trace(), "NT loses .*does not show"),
        ("WA = red, NT loses pink", AUSTRALIA, "cannot read"),
        ("WA = red, a dead end", AUSTRALIA, "no dead end"),
        ("answer.txt", AUSTRALIA, "no steps.*pass Path"),
    ],
)
def test_a_wrong_sheet_is_explained(text, expected, words):
    assert re.search(words, failure(check_trace, text, expected))


def test_nothing_is_no_answer():
    for run in runs_of(small()):
        for text in ("", "I did not get this far.", "[" * 300, "A " * 3000, "\0\ud800|"):
            assert mark_trace(text, run).status == "unreadable"


def test_rejected_values_and_remarks_are_allowed():
    text = "try WA = red\nassign WA = red\nNT = red: conflict\ntry NT = green because red is taken"
    assert "2 moves, 1 rejected value" in verdict(text, AUSTRALIA, inference="none")


def test_propagation_may_stop_at_any_wipe_out_that_follows():
    text, check = "a1 = r, b1 loses r, c1 loses r", partial(check_trace, inference="arc")
    for ending in (", b1 loses g", ", c1 loses g", ", d1 loses r, b1 is wiped out", ": dead end"):
        check(text + ending, triangle())
    assert "missed wipe-out" in failure(check, text, triangle())
    for ending in (", d1 loses r, d1 loses g", ", b1 loses g, d1 loses g"):
        assert "makes d1 lose 'g'" in failure(check, text + ending, triangle())
    assert "does not wipe" in failure(check, text + ", d1 is wiped out", triangle())
    assert "makes b1 lose 'g'" in failure(check, "a1 = r, b1 loses r and g", triangle())
