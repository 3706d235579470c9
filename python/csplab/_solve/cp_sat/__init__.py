"""Hands a problem to OR-Tools' CP-SAT, which is imported only when it is asked for.

The translation shares nothing with the core's lowering, so each can test the other.
"""

import sys
from collections.abc import Callable

from csplab._base.options import Options
from csplab._model.constraints.declared import Declared
from csplab._model.definition import Definition, Givens
from csplab._results.found import Found, Listener

__all__ = ["Found", "search"]

_OLDEST = 9, 15
_INSTALL = 'backend="cp-sat" needs OR-Tools 9.15 or later: pip install "csplab[ortools]"'


def search(
    problem: Definition,
    givens: Givens,
    objective: Declared | None,
    options: Options,
    report: Callable[..., None],
    listener: Listener | None = None,
) -> Found:
    """`report` takes a fraction that is ignored, the best value or `None`, and the bound."""
    try:
        _check_installed()
        from csplab._solve.cp_sat import running

        return running.search(problem, givens, objective, options, report, listener)
    except KeyboardInterrupt as interrupt:
        return Found(None, [], [], interrupt)


def _check_installed() -> None:
    if sys.platform == "emscripten":
        raise ImportError('OR-Tools does not run in a browser; leave out backend="cp-sat"')
    try:
        import ortools
    except ImportError as error:
        raise ImportError(_INSTALL) from error
    if tuple(map(int, ortools.__version__.split(".")[:2])) < _OLDEST:
        raise ImportError(f"{_INSTALL}; this is {ortools.__version__}")
