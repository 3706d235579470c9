"""The errors that csplab raises."""

import os
import sys
import warnings
from types import FrameType

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


class CspError(Exception):
    """The base of all of csplab's errors.

    >>> issubclass(LimitError, CspError)
    True
    """


class ModelError(CspError, ValueError):
    """A problem, or an argument, that does not make sense.

    >>> Queens(-1)
    Traceback (most recent call last):
    csplab.ModelError: n must be at least 0, not -1
    """


class ConflictError(CspError, ValueError):
    """A move that cannot be made. Nothing has changed.

    >>> Queens(8).start().undo()
    Traceback (most recent call last):
    csplab.ConflictError: there is no move to undo
    """


class FormatError(CspError, ValueError):
    """A file or text that is broken or ambiguous.

    >>> Sudoku("12345")
    Traceback (most recent call last):
    csplab.FormatError: line 1: found 5 cells, not 4, 6, 9, 12, 16 or 25, or the square of one
    """


class LimitError(CspError):
    """The solver gave up, or the job is too large. This never means that there is no solution.

    >>> Queens(100).count()
    Traceback (most recent call last):
    csplab.LimitError: counting is limited to 27 queens, the largest board ever counted; not 100
    """


class TimeLimitError(LimitError):
    """The `LimitError` of a `time_limit` that ran out.

    >>> Queens(20).count(time_limit=0)
    Traceback (most recent call last):
    csplab.TimeLimitError: gave up: the time_limit ran out before the search had finished
    """


def warn(message: str) -> None:
    """Warns, pointing at the user's line however deep in csplab this is called."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)
