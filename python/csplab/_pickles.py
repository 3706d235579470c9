"""The names under which stored pickles know their loaders. None may move or go."""

from typing import Any

from csplab._model.arrays import load_array
from csplab._model.constraints.captures import load_function
from csplab._model.expressions.operators import load_expression
from csplab._model.labels import Cell
from csplab._storage.pickles import (
    load_assignment,
    load_domains,
    load_of_moment,
    load_of_problem,
    load_runs,
    load_step,
)
from csplab._views.state import State, load_history
from csplab._views.trace import Trace

__all__ = [
    "Cell",
    "load_array",
    "load_assignment",
    "load_domains",
    "load_expression",
    "load_function",
    "load_history",
    "load_of_moment",
    "load_of_problem",
    "load_runs",
    "load_state",
    "load_step",
    "load_trace",
]


def load_state(recipe: Any, givens: list[Any], inference: str, moves: list[Any]) -> State:
    """Format 1."""
    events = [("assign", *move) if move else ("undo",) for move in moves]
    return load_history({"recipe": recipe, "start": (givens, inference, [])}, [], events)


def load_trace(history: tuple[Any, ...], complete: bool) -> Trace:
    """Format 1."""
    return Trace(load_state(*history), complete)
