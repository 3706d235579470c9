"""The `csplab` command."""

import argparse
import errno
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from csplab._base.errors import CspError, ModelError
from csplab._core import VERSION, Assignment
from csplab._languages.flatzinc import command as flatzinc
from csplab._languages.flatzinc import registering
from csplab._problems.checkerboard.problem import Checkerboard
from csplab._problems.coloring.problem import GraphColoring
from csplab._problems.problem import Problem
from csplab._problems.queens.problem import Queens
from csplab._problems.sudoku.problem import Sudoku
from csplab._views.state import State

NO_SOLUTION = "no solution"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Exits with 0 for an answer, 1 for a wrong trace, 2 for bad input and 130 for Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As stderr is, for a narrow console.
    words = list(sys.argv[1:] if arguments is None else arguments)
    if "--board" in words[:-1]:  # argparse would take a board that starts with -1 for a flag.
        at = words.index("--board")
        words[at : at + 2] = [f"--board={words[at + 1]}"]
    options = _parser().parse_args(words or ["--help"])
    getattr(sys, "set_int_max_str_digits", int)(0)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_: print(
                f"csplab: warning: {text}", file=sys.stderr
            )
            status: int = options.run(options) or 0
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:
            _close_output()
            return 0
        complaint = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except CspError as error:
        complaint = str(error)
    print(f"csplab: {complaint}", file=sys.stderr)
    return 2


def _parser() -> _Parser:
    parser = _Parser(prog="csplab", description="A constraint solver that you can step through.")
    parser.add_argument("--version", action="version", version=f"csplab {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Any, name: str, summary: str) -> _Parser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(run=run)
        return added

    command(_lab, "lab", "print the lab's steps, and where those moves really lead")
    solve = command(_solve, "solve", "print one solution of N queens")
    listing = command(_list, "list", "print every solution of N queens, one a line")
    count = command(_count, "count", "count the solutions of N queens")
    for queens in (solve, listing, count):
        queens.add_argument("n", type=int, metavar="N")
        queens.add_argument(
            "--board", type=_board, help="a row for each column, -1 for none: -1,-1,3,..."
        )
    count.add_argument("--threads", type=int, help="all cores by default")
    count.add_argument(
        "--checkpoint", metavar="FILE", help="save progress here, and resume from it"
    )
    count.add_argument("--scheduler", metavar="ADDRESS", help="count on this Dask cluster")

    board = command(
        _checkerboard, "checkerboard", "count the boards on which no two queens are neighbors"
    )
    board.add_argument("width", type=int, metavar="WIDTH")
    board.add_argument("height", type=int, metavar="HEIGHT", nargs="?")
    board.add_argument(
        "--neighbors", default="queen", metavar="KIND", help="queen (the default), king or side"
    )
    board.add_argument("--queens", type=int, metavar="K", help="exactly this many queens")
    board.add_argument("--solve", action="store_true", help="print one board instead")

    color = command(_color, "color", "color a graph in a DIMACS file")
    color.add_argument("file", metavar="FILE")
    color.add_argument("colors", metavar="COLORS", help="a number, or names: red,green,blue")
    sudoku = command(_sudoku, "sudoku", "solve every Sudoku in a file")
    sudoku.add_argument("file", metavar="FILE")
    for reader in (color, sudoku):
        reader.add_argument(
            "--count", action="store_true", help="print the number of solutions instead"
        )

    flatzinc.add_flags(command(flatzinc.run, "flatzinc", "solve a FlatZinc file"))
    registering.add_flags(command(registering.run, "minizinc", "become one of MiniZinc's solvers"))

    check = command(_check, "check", "check a printed queens trace")
    check.add_argument("file", metavar="FILE")
    check.add_argument("--size", type=int, default=8, metavar="N", help="8 by default")
    check.add_argument(
        "--rows-only", action="store_true", help="diagonals do not prune, as in the lab's printout"
    )

    grade = command(_grade, "grade", "mark a class, and write a gradebook and feedback")
    grade.add_argument(
        "submissions", type=Path, metavar="SUBMISSIONS", help="a folder or zip, as exported"
    )
    grade.add_argument("autograder", type=Path, metavar="AUTOGRADER.py")
    grade.add_argument("--out", type=Path, required=True, metavar="DIR")
    grade.add_argument(
        "--timeout", type=float, default=60.0, metavar="SECONDS", help="for a test; 60 by default"
    )
    grade.add_argument(
        "--memory", type=_size, default="1G", metavar="SIZE", help="for a test; 1G by default"
    )
    grade.add_argument("--jobs", type=int, metavar="N", help="all cores by default")
    grade.add_argument(
        "--starter",
        action="append",
        default=[],
        metavar="FILE",
        help="a file that students hand in, if the autograder does not show which",
    )
    return parser


def _size(text: str) -> int:
    match = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([MG])(?:I?B)?", text.upper())
    size = int(float(match[1]) * 2 ** (20 if match[2] == "M" else 30)) if match else 0
    if size < 100 * 2**20:  # Python and pytest need much of that.
        raise argparse.ArgumentTypeError(
            f"expected at least 100M, such as 500M or 2G, but got {text!r}"
        )
    return size


def _board(text: str) -> list[int]:
    try:
        return [int(row) for row in re.split(r"\s*,\s*|\s+", text.strip("[](), ")) if text]
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected rows such as -1,-1,3,0 but got {text!r}"
        ) from None


def _queens(options: argparse.Namespace) -> Problem | State:
    problem = Queens(options.n)
    return problem if options.board is None else problem.start(options.board)


def _lab(options: argparse.Namespace) -> None:
    from csplab.testing import lab_trace

    trace = lab_trace()
    print(f"The lab's steps. As in its printout, only rows are pruned.\n\n{trace}\n")
    print("The same moves, with the diagonals pruned too.")
    state = Queens(8).start()
    print(f"The empty board has {state.count()} solutions.")
    for step in trace:
        state.assign(step.variable, step.value)
        print(f"\npickcolumn={step.variable}, colorchoice={step.value}\n{state}")
        print(f"colorchoices={state.domains}\ncompletions: {state.count()}")
    if not state.count():
        print("\nSo these moves are a dead end: no solution starts with them.")


def _solve(options: argparse.Namespace) -> None:
    solution = _queens(options).solve()
    if solution is not None and options.n <= 64:
        print(solution)
    print(NO_SOLUTION if solution is None else solution.to_list())


def _list(options: argparse.Namespace) -> None:
    for solution in _queens(options).solutions():
        print(solution.to_list(), flush=options.n > 16)


def _count(options: argparse.Namespace) -> None:
    if options.checkpoint is None and options.scheduler is None:
        print(_queens(options).count(threads=options.threads))
        return
    if options.board is not None:
        raise ModelError("--checkpoint and --scheduler are only for an empty board")
    queens = Queens(options.n)
    with _cluster(options.scheduler) as executor:
        print(
            queens.count(threads=options.threads, checkpoint=options.checkpoint, executor=executor)
        )


@contextmanager
def _cluster(address: str | None) -> Iterator[Any]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ModelError("--scheduler needs Dask: pip install distributed") from None
    import logging

    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It logs tracebacks.
    try:
        client: Any = Client(address, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield client
        except Exception as error:
            # Dask has no one class for a cluster's failures.
            if client.status == "running" and "distributed" not in type(error).__module__:
                raise
            raise ModelError(f"lost the Dask scheduler at {address}: {error}") from None


def _checkerboard(options: argparse.Namespace) -> None:
    board = Checkerboard(
        options.width, options.height, neighbors=options.neighbors, queens=options.queens
    )
    print(_or_none(board.solve()) if options.solve else board.count())


def _or_none(solution: Assignment | None) -> object:
    return NO_SOLUTION if solution is None else solution


def _color(options: argparse.Namespace) -> None:
    is_count = re.fullmatch(r"[-+]?[0-9]+", options.colors)
    if not is_count and "," not in options.colors:
        raise ModelError(
            f"COLORS is a whole number or names such as red,green,blue; not {options.colors!r}"
        )
    colors = (
        int(options.colors)
        if is_count
        else [name for name in re.split(r"\s*,\s*", options.colors) if name]
    )
    problem = GraphColoring.read(options.file, colors)
    if options.count:
        print(problem.count())
    elif (solution := problem.solve()) is None:
        print(NO_SOLUTION)
    else:
        sys.stdout.writelines(f"{vertex} {color}\n" for vertex, color in solution.items())


def _sudoku(options: argparse.Namespace) -> None:
    puzzles, gap = Sudoku.read(options.file)[::-1], ""
    while puzzles:
        puzzle = puzzles.pop()  # A solved puzzle holds its compiled model, so let each one go.
        print(puzzle.count() if options.count else f"{gap}{_or_none(puzzle.solve())}", flush=True)
        gap = "\n"


def _check(options: argparse.Namespace) -> int:
    from csplab.testing import mark_trace

    problem = Queens(options.size, prune_diagonals=not options.rows_only)
    mark = mark_trace(Path(options.file), problem)
    try:
        print(mark.message, flush=True)
    except OSError:  # The verdict counts even if nobody reads the reasons.
        _close_output()
    return 0 if mark else 1


def _grade(options: argparse.Namespace) -> None:
    if not 0 < options.timeout <= 86_400:
        raise ModelError(f"--timeout must be over 0 and at most 86400, not {options.timeout:g}")
    if options.jobs is not None and options.jobs < 1:
        raise ModelError(f"--jobs must be at least 1, not {options.jobs}")
    if missing := [name for name in ("pytest", "nbformat", "IPython") if not find_spec(name)]:
        raise ModelError(f"grade needs {' and '.join(missing)}: pip install 'csplab[grade]'")
    from csplab.testing.classes.marking import grade
    from csplab.testing.classes.worker import Limits

    paths = options.submissions, options.autograder, options.out
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # To end the tests too.
    try:
        print(grade(*paths, Limits(options.timeout, options.memory), options.jobs, options.starter))
    except KeyboardInterrupt:
        print("csplab: stopped; the same command resumes", file=sys.stderr)
        raise
    finally:
        signal.signal(signal.SIGTERM, before)


def _close_output() -> None:
    """Keeps Python from complaining of the closed pipe again when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
