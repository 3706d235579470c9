"""`csplab flatzinc` prints what the FlatZinc specification says, and claims only what it proved."""

import signal
import subprocess
import sys
from itertools import combinations

import pytest
from csplab import Problem
from csplab._cli import main
from support.helpers import posix_only

NEXT, DONE = "----------\n", "==========\n"
NONE, UNKNOWN = "=====UNSATISFIABLE=====\n", "=====UNKNOWN=====\n"
PAIR = "var 1..2: x :: output_var; var 1..3: y; constraint int_lt(x, y);"
FREE = "var int: x :: output_var;"


@pytest.fixture
def run(write, capsys):
    def printed(text, *flags):
        assert main(["flatzinc", *flags, str(write(text))]) == 0
        return capsys.readouterr().out

    return printed


def test_all_solutions_differ_in_what_is_printed(run):
    *solutions, status = run(f"{PAIR} solve satisfy;", "-a").split(NEXT)
    assert (sorted(solutions), status) == (["x = 1;\n", "x = 2;\n"], DONE)
    assert run("var 1..3: y; solve satisfy;", "-a") == NEXT + DONE


@pytest.mark.parametrize(
    ("flags", "count", "status"),
    [("-f -p 1 -r 7", 1, ""), ("-n 2", 2, ""), ("-a -n 1", 1, ""), ("-n 3", 2, DONE)],
)
def test_the_search_is_complete_only_if_it_ran_out(flags, count, status, run):
    *solutions, end = run(f"{PAIR} solve satisfy;", *flags.split()).split(NEXT)
    assert (len(solutions), end) == (count, status)


def test_arrays_bools_and_statistics(run):
    text = """
        var bool: b :: output_var = true;
        array [1..2] of var bool: a :: output_array([0..0, 3..4]) = [false, b];
        array [1..0] of var int: e :: output_array([1..0]) = [];
        solve minimize 4;"""
    solution, rest = run(text, "-s").split(NEXT + DONE)
    assert (
        solution == "b = true;\na = array2d(0..0, 3..4, [false, true]);\ne = array1d(1..0, []);\n"
    )
    assert "%%%mzn-stat: objective=4\n" in rest
    assert rest.endswith("%%%mzn-stat-end\n")


@pytest.mark.parametrize(
    ("text", "output"),
    [
        (f"{PAIR} solve maximize x;", f"x = 2;\n{NEXT}{DONE}"),
        (f"{PAIR} constraint int_lt(y, x); solve satisfy;", NONE),
        (f"{PAIR} constraint int_lt(y, x); solve minimize x;", NONE),
        (f"{FREE} constraint int_lt(x, 0); constraint int_lt(0, x); solve satisfy;", NONE),
        (f"{FREE} constraint int_le(5, x); solve minimize x;", f"x = 5;\n{NEXT}{DONE}"),
        (f"{FREE} constraint int_le(x, 5); solve maximize x;", f"x = 5;\n{NEXT}{DONE}"),
        # These have solutions, or better ones, beyond the assumed bounds.
        (f"{FREE} constraint int_div(x, 2000000000, 1); solve satisfy;", UNKNOWN),
        (f"{FREE} constraint int_le(0, x); solve maximize x;", f"x = 1000000000;\n{NEXT}"),
        (
            "var 0..1: y :: output_var; var int: x; constraint int_div(x, 2000000000, y);"
            "solve maximize y;",
            f"y = 0;\n{NEXT}",
        ),
    ],
)
def test_the_status(text, output, run):
    assert run(text) == output


def ruler(marks):
    """Golomb's, which is easy to find and hard to prove."""
    pairs = list(combinations(range(marks), 2))
    lines = [f"var 0..999: m{n} :: output_var;" for n in range(marks)]
    lines += [f"var 1..999: d{a}_{b};" for a, b in pairs]
    lines += [f"constraint int_plus(m{a}, d{a}_{b}, m{b});" for a, b in pairs]
    gaps = ", ".join(f"d{a}_{b}" for a, b in pairs)
    lines.append(f"constraint fzn_all_different_int([{gaps}]);")
    return "\n".join([*lines, f"solve minimize m{marks - 1};"])


def test_each_improvement_is_printed_once(run):
    *solutions, status = run(ruler(5), "-i").split(NEXT)
    lengths = [int(solution.split()[-1][:-1]) for solution in solutions]
    assert (lengths, lengths[-1], status) == (sorted(set(lengths), reverse=True), 11, DONE)


def test_a_time_limit_proves_nothing(run):
    assert run(ruler(15), "-t", "1") == UNKNOWN
    assert run(ruler(15), "-t", "200").endswith((NEXT, UNKNOWN))
    assert run("var 1..999999999: x :: output_var; solve satisfy;", "-a", "-t", "50").endswith(
        (NEXT, UNKNOWN)
    )


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_whole_solutions(number, write):
    command = [sys.executable, "-m", "csplab", "flatzinc", "-i", write(ruler(15))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        first = child.stdout.readline()
        child.send_signal(number)
        assert (first + child.stdout.read()).endswith(f";\n{NEXT}")
    assert child.returncode == 0


def test_an_interrupt_prints_the_best_so_far(run, monkeypatch):
    def minimize(*arguments, real=Problem.minimize, **options):
        options["on_solution"] = lambda _: signal.raise_signal(signal.SIGINT)
        return real(*arguments, **options)

    monkeypatch.setattr(Problem, "minimize", minimize)
    [solution, status] = run(ruler(15)).split(NEXT)
    assert (solution.count(";"), status) == (15, "")
