"""Bounds for the ints that are declared with none."""

import math
from collections import deque

from csplab._base import limits
from csplab._base.errors import LimitError
from csplab._languages.flatzinc import spans
from csplab._languages.flatzinc.items import Call, Items, Term


class Bounding:
    """Infers what bounds it can, and assumes the rest."""

    def __init__(self, items: Items, bound: int | None) -> None:
        self._items = items
        self._calls: dict[Term, list[Call]] = {
            term: [] for term in items.variables if term.low == -math.inf
        }
        for call in items.calls if self._calls else ():
            for term in self._calls.keys() & call.terms:
                self._calls[term].append(call)
        if not self._infer():
            for term in self._calls:  # There is no solution, so any bounds will do.
                term.low = term.high = 0
        self._inferred = {term: (term.low, term.high) for term in self._calls}
        #: The variables whose bounds may leave solutions out.
        self.assumed = [term for term in self._calls if _is_endless(term)]
        for term in self.assumed:
            if bound is None:
                cause = f"{term.name} has no bounds; give it a domain, or pass bound=1_000_000"
                raise items.error(term.at, LimitError(cause))
            low, high = term.low, term.high
            term.low = min(high, 0) - bound if low == -math.inf else low
            term.high = max(low, 0) + bound if high == math.inf else high

    def _infer(self) -> bool:
        """False if some variable has no value left. Only a first bound is followed up, since a
        cycle could narrow finite ones for ever."""
        waiting = {id(call): call for calls in self._calls.values() for call in calls}
        queue = deque(waiting.values())
        while queue:
            del waiting[id(call := queue.popleft())]
            for term, low, high in spans.implied(call):
                if term not in self._calls:
                    continue
                before = term.low == -math.inf, term.high == math.inf
                term.low = max(term.low, low) if abs(low) < limits.NUMBER else term.low
                term.high = min(term.high, high) if abs(high) < limits.NUMBER else term.high
                if term.low > term.high:
                    return False
                if before != (term.low == -math.inf, term.high == math.inf):
                    new = {id(it): it for it in self._calls[term] if id(it) not in waiting}
                    waiting |= new
                    queue += new.values()
        return True

    def hides_nothing_better(self, value: int) -> bool:
        """Whether every solution that beats this objective is within the assumed bounds."""
        goal = self._items.objective
        assert goal is not None
        used = {term: (term.low, term.high) for term in [*self._calls, goal]}
        for term, span in self._inferred.items():
            term.low, term.high = span
        if self._items.sense == "minimize":
            goal.high = min(goal.high, value - 1)
        else:
            goal.low = max(goal.low, value + 1)
        is_possible = goal.low <= goal.high and self._infer()
        is_inside = all(used[it][0] <= it.low and it.high <= used[it][1] for it in self.assumed)
        for term, span in used.items():
            term.low, term.high = span
        return is_inside or not is_possible


def _is_endless(term: Term) -> bool:
    return math.inf in (-term.low, term.high)
