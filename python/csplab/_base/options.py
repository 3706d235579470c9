"""The search options, checked."""

import copy
import numbers
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from csplab._base import limits
from csplab._base.arguments import brief, choice, flag, integer, listed, plain
from csplab._base.errors import ModelError, TimeLimitError

THROUGH_SINGLETONS = ("singleton", "singleton-all")
#: These go on from what a move prunes, and may stop at any wipe-out.
PROPAGATING = (*THROUGH_SINGLETONS, "arc", "gac")
INFERENCES = ("none", "forward", "forward-whole", *PROPAGATING)
VARIABLE_ORDERS = (
    "static",
    "mrv",
    "degree",
    "mrv+degree",
    "degree-all",
    "mrv+degree-all",
    "random",
)
VALUE_ORDERS = ("static", "lcv", "random")
MAX_THREADS = 1024
#: A name, a list of variables or a function; a name or a function.
VariableOrder = str | Iterable[Any] | Callable[..., Any] | None
ValueOrder = str | Callable[..., Any] | None


class Textbook(NamedTuple):
    """The options that ask for a textbook search."""

    inference: str
    variable_order: Any
    value_order: Any
    backjump: bool


def _textbook(inference: Any, variables: Any, values: Any, backjump: bool) -> Textbook:
    variables, values = ("static" if order is None else order for order in (variables, values))
    if isinstance(variables, set | frozenset):
        raise TypeError("variable_order must be a list; a set has no order")
    if isinstance(variables, Mapping):
        raise TypeError("variable_order must be a list; for a dict of ranks, sorted(d, key=d.get)")
    if isinstance(variables, Iterable) and not isinstance(variables, str):
        variables = listed(variables, "variables", limits.VARIABLES)
    elif not callable(variables):
        variables = choice(variables, "variable_order", VARIABLE_ORDERS)
    if not callable(values):
        values = choice(values, "value_order", VALUE_ORDERS)
    inference = choice("forward" if inference is None else inference, "inference", INFERENCES)
    if backjump and inference not in ("none", "forward"):
        raise ModelError(f'backjump goes with inference="none" or "forward", not "{inference}"')
    return Textbook(inference, variables, values, backjump)


class Options:
    """The options of one call, with `None` for a default. Its clock starts when they are read."""

    def __init__(
        self,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool | None = None,
        seed: int | None = None,
        time_limit: float | None = None,
        *,
        backend: str | None = None,
        threads: int | None = None,
        progress: bool | None = None,
        is_textbook: bool = False,
        csp: object = None,
        hint: Sequence[tuple[int, int]] = (),
    ) -> None:
        """`csp` is what a student's own order gets under that name. `hint` is by index."""
        self.seed = 0 if seed is None else integer(seed, "seed") % 2**64
        jumps = backjump is not None and flag(backjump, "backjump")
        named = inference, variable_order, value_order
        is_textbook = is_textbook or jumps or any(option is not None for option in named)
        self.textbook = _textbook(*named, jumps) if is_textbook else None
        self.backend = None if backend is None else choice(backend, "backend", ["cp-sat"])
        if self.backend and self.textbook:
            raise ModelError('backend="cp-sat" has its own search, so it takes no textbook option')
        self.threads = None if threads is None else min(integer(threads, "threads", 1), MAX_THREADS)
        self.progress = None if progress is None else flag(progress, "progress")
        self.time_limit, self.csp, self.hint = seconds(time_limit), csp, hint
        self._started = time.monotonic()

    def with_hint(self, hint: Sequence[tuple[int, int]]) -> "Options":
        twin = copy.copy(self)
        twin.hint = hint
        return twin

    def time_left(self) -> float | None:
        if self.time_limit is None:
            return None
        return self.time_limit - (time.monotonic() - self._started)

    def check_time(self) -> None:
        if (self.time_left() or 0) < 0:
            raise TimeLimitError("gave up: the time_limit ran out before the search had finished")


def seconds(limit: Any) -> float | None:
    limit = plain(limit)
    if limit is None:
        return None
    if not issubclass(type(limit), numbers.Real) or type(limit) is bool:
        raise TypeError(f"time_limit must be a number of seconds, not {brief(limit)}")
    if not limit >= 0:  # Also true of NaN.
        raise ModelError(f"time_limit must be at least 0 seconds, not {brief(limit)}")
    return float(min(limit, 1e9))
