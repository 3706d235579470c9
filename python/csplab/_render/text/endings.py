"""What a search has shown, once it has nothing left to try."""

from csplab._core import Moment
from csplab._model.constraints.wording import counted
from csplab._model.variables import size_of


def ending(end: Moment) -> str:
    """Nothing if the steps stop at a solution, or are moves by hand that prove nothing."""
    events, start = end._events(), end._after(0)
    is_search = any(kind not in ("assign", "undo") for kind, _ in events)
    if end.is_solved or not (is_search or _tries_everything(end)):
        return ""
    depth, found, full, has_value = 0, 0, len(start.unassigned), True
    for kind, numbers in events:
        if kind == "bound":  # It comes before the assignment that it is of.
            has_value = numbers[0] is not None
        depth += {"assign": 1, "undo": -1, "jump": -1}.get(kind, 0)
        found += kind == "assign" and depth == full and has_value
    if found and end._memo.get("scale"):
        return "The search is over: nothing beats the best so far."
    where = " from this start" if dict(start._assigned()) != end._definition.givens else ""
    if found:
        return f"The search is over, with {counted(found, 'solution')}{where}."
    return f"The search is over: there is no solution{where}."


def _tries_everything(end: Moment) -> bool:
    """Whether each move was taken back only when nothing was left to try after it."""
    # For each move that stands: the steps made by then, and the moves that were tried next.
    path: list[tuple[int, set[tuple[int, ...]]]] = [(0, set())]
    for steps, (kind, numbers) in enumerate(end._events(), 1):
        if kind == "assign":
            if tuple(numbers) in path[-1][1]:
                return False
            path[-1][1].add(tuple(numbers))
            path.append((steps, set()))
        elif not _is_exhausted(end, *path.pop()):
            return False
    return len(path) == 1 and _is_exhausted(end, *path[0])


def _is_exhausted(end: Moment, steps: int, tried: set[tuple[int, ...]]) -> bool:
    moment = end._after(steps)
    if not tried:
        return moment.is_solved or bool(moment.wiped_out)
    var, *others = {var for var, _ in tried}
    return not others and len(tried) == size_of(moment.domains._runs(var))
