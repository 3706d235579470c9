"""The progress bar of a long count, and the progress line of an optimization."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

#: Seconds before a bar appears unasked.
DELAY = 2.0
_FORMAT = "counting {percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} left"


def _is_interactive() -> bool:
    ipython = sys.modules.get("IPython")
    in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
    return in_notebook or bool(getattr(sys.stderr, "isatty", bool)())


def _stream() -> TextIO:
    """A notebook paints stderr pink, and the band stays when the bar on it is erased."""
    is_notebooks = type(sys.stdout).__module__.startswith(("ipykernel", "pyodide_kernel"))
    return sys.stdout if is_notebooks else sys.stderr


def _is_due(wanted: bool | None, started: float) -> bool:
    return time.monotonic() - started > DELAY and _is_interactive() if wanted is None else wanted


def _bar(wanted: bool | None, bar_format: str, **settings: Any) -> Any:
    from tqdm import tqdm

    if type(sys.stdout).__module__.startswith("pyodide_kernel"):  # It cannot be interrupted.
        bar_format += " (to stop, restart the kernel)"
    settings |= {"bar_format": bar_format, "leave": bool(wanted)}
    # Its monitor thread would outlive the search.
    quiet: Any = type("Bar", (tqdm,), {"monitor_interval": 0})
    # Its own lock is multiprocessing's, and making one fixes the start method.
    quiet.set_lock(threading.RLock())
    return quiet(file=_stream(), smoothing=0, miniters=0, **settings)


@contextmanager
def status_line(wanted: bool | None) -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the words to show. `None` leaves it to the surroundings."""
    started = time.monotonic()
    line: Any = None

    def show(words: str) -> None:
        nonlocal line
        if line is not None:
            line.set_description_str(words, refresh=False)
            line.update()
        elif _is_due(wanted, started):
            line = _bar(wanted, desc=words, bar_format="optimizing: {desc}, {elapsed} so far")

    try:
        yield show
    finally:
        if line is not None:
            line.close()


@contextmanager
def progress_bar(wanted: bool | None) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the fraction done. `None` leaves it to the surroundings."""
    started = time.monotonic()
    bar: Any = None

    def report(fraction: float) -> None:
        nonlocal bar
        if bar is not None and fraction < bar.n:  # Another stage has begun.
            bar.initial = 0  # The rate counts from here, and `reset` leaves it.
            bar.reset()
        if bar is not None:
            bar.update(fraction - bar.n)
        elif _is_due(wanted, started):
            bar = _bar(wanted, total=1, initial=fraction, bar_format=_FORMAT)

    try:
        yield report
        if wanted or bar is not None:
            report(1.0)
    finally:
        if bar is not None:
            bar.close()
