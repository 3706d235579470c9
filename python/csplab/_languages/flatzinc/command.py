"""`csplab flatzinc`: the solver that MiniZinc runs."""

import argparse
import math
import signal
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from csplab._base.errors import LimitError, TimeLimitError, warn
from csplab._base.options import Options
from csplab._languages.flatzinc import printing
from csplab._languages.flatzinc.reading import load
from csplab._views.optimum import Optimum

#: How far an int with no bounds reaches. The product of two such still fits the core's numbers.
_BOUND = 10**9


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"expected at least {least}, but got {text}")
        return min(int(text), sys.maxsize)

    return number


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    for flag, summary in [
        ("-a", "print all solutions, or each improvement"),
        ("-i", "print each improvement"),
        ("-f", "ignore search annotations"),
        ("-s", "print statistics"),
    ]:
        parser.add_argument(flag, action="store_true", help=summary)
    for flag, kind, name, summary in [
        ("-n", _at_least(0), "N", "print up to N solutions, or all for 0, unless optimizing"),
        ("-t", _at_least(0), "MILLISECONDS", "stop after so long, reading included; 0 is never"),
        ("-p", _at_least(1), "THREADS", "1 by default"),
        ("-r", int, "SEED", "0 by default"),
    ]:
        parser.add_argument(flag, type=kind, metavar=name, help=summary)


def run(flags: argparse.Namespace) -> None:
    job = _Job(flags)
    before = {it: signal.signal(it, job.interrupt) for it in (signal.SIGINT, signal.SIGTERM)}
    try:
        job.run()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Job:
    def __init__(self, flags: argparse.Namespace) -> None:
        self._flags, self._started = flags, time.monotonic()
        self._clock = Options(time_limit=flags.t / 1000 if flags.t else None)
        self._statistics: dict[str, object] = {}
        self._printed = 0
        self._reading = 0.0
        self._may_stop, self._must_stop = True, False

    def interrupt(self, *_: object) -> None:
        """It never cuts a solution short, and MiniZinc may well send a second signal."""
        self._must_stop = True
        if self._may_stop:
            self._may_stop = False
            raise KeyboardInterrupt

    def run(self) -> None:
        is_complete = False
        with suppress(KeyboardInterrupt, TimeLimitError):
            is_complete = self._solve()
        self._may_stop = False
        lines = []
        if not self._printed:
            lines.append(printing.UNSATISFIABLE if is_complete else printing.UNKNOWN)
        elif is_complete:
            lines.append(printing.COMPLETE)
        if self._flags.s:
            seconds = time.monotonic() - self._started - self._reading
            times = {"initTime": f"{self._reading:.3f}", "solveTime": f"{seconds:.3f}"}
            lines += printing.statistics_lines(
                times | self._statistics | {"nSolutions": self._printed}
            )
        sys.stdout.writelines(f"{line}\n" for line in lines)

    def _solve(self) -> bool:
        """Whether nothing is left to find."""
        try:
            loaded = load(self._flags.file, _BOUND, self._clock.check_time)
        finally:
            self._reading = time.monotonic() - self._started
        self._problem, self._items, self._bounding = loaded
        draft = self._problem._draft
        if self._flags.f:
            draft.advice = ()
        self._statistics |= {"variables": draft.variables.size, "propagators": draft.listed_count()}
        try:
            is_done, value = self._optimize() if self._items.objective else (self._satisfy(), None)
        except TimeLimitError:
            raise
        except LimitError as error:
            warn(str(error))
            return False
        if not is_done or not self._bounding.assumed:
            return is_done
        if value is not None and self._bounding.hides_nothing_better(value):
            return True
        term = self._bounding.assumed[0]
        warn(f"{term.name} has no bounds, and only {term.low}..{term.high} was searched")
        return False

    def _options(self) -> dict[str, Any]:
        left = self._clock.time_left()
        return {"seed": self._flags.r or 0, "time_limit": left and max(left, 0)}

    def _satisfy(self) -> bool:
        most = (0 if self._flags.a else 1) if self._flags.n is None else self._flags.n
        if most == 1:
            solution = self._problem.solve(threads=self._flags.p, **self._options())
            if solution is not None:
                self._print(solution)
            return solution is None
        shown = [term.name for it in self._items.outputs for term in it.terms if term.name]
        for solution in self._problem.solutions(over=shown, **self._options()):
            self._print(solution)
            if self._printed == most:
                return False
            self._clock.check_time()
        return True

    def _optimize(self) -> tuple[bool, int | None]:
        assert self._items.objective is not None
        optimize = getattr(self._problem, self._items.sense)
        shows_each = self._flags.a or self._flags.i
        try:
            best = optimize(
                self._items.objective.node,
                threads=self._flags.p,
                progress=False,
                on_solution=self._print_best if shows_each else None,
                **self._options(),
            )
        except KeyboardInterrupt as interrupt:
            best = getattr(interrupt, "best", None)
            if best is None:
                raise
        self._may_stop = False
        if best is None:
            return True, None
        self._print_best(best)
        return best.proven, int(best.value)

    def _print_best(self, best: Optimum) -> None:
        if math.isfinite(best.bound) and not self._bounding.assumed:
            self._statistics["objectiveBound"] = int(best.bound)
        if self._statistics.get("objective") != best.value:
            self._print(best.assignment, objective=int(best.value))

    def _print(self, solution: Mapping[Any, Any], **statistics: int) -> None:
        could_stop, self._may_stop = self._may_stop, False
        print("\n".join(printing.solution_lines(self._items.outputs, solution)), flush=True)
        self._printed += 1
        self._statistics |= statistics
        self._may_stop = could_stop
        if could_stop and self._must_stop:
            self.interrupt()
