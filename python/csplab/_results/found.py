"""What a search gives back, whichever solver ran it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from csplab._core import Assignment


class Found(NamedTuple):
    """What a search found, with seconds and the int that it minimized for each improvement."""

    assignment: Assignment | None
    values: Sequence[tuple[float, int]]
    #: The same for each rise of the lower bound. It ends at the best value if that is proven.
    bounds: Sequence[tuple[float, int]]
    #: The `LimitError` or `KeyboardInterrupt` that ended it early.
    error: BaseException | None


#: Takes an improvement's seconds, each variable's value by index, and the int that is minimized.
Listener = Callable[[float, list[int], int], None]
#: The seconds and the user's value at each change.
History = list[tuple[float, Any]]


class Best(NamedTuple):
    """The same in the user's terms."""

    assignment: Assignment
    value: Any
    proven: bool
    history: History
    bounds: History


class Conflict(NamedTuple):
    """Listed constraints by index, and variables with their values, that cannot all hold."""

    constraints: list[int]
    moves: list[tuple[int, int]]
    givens: list[tuple[int, int]]
    minimal: bool
