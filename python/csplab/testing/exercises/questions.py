"""Exercises on a whole run: AC-3, a search, or repairs. What a seed gives must never change."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, pairwise
from typing import Any, NamedTuple, TypeVar

from csplab._base.courses import Settings
from csplab._base.errors import ModelError
from csplab._base.options import Options
from csplab._model.constraints.wording import counted
from csplab._problems.problem import Problem
from csplab._render.text import runs
from csplab._results.revisions import Arc
from csplab._results.states import origin_of
from csplab._solve import searches
from csplab._views.listing import constraints_of, neighbors
from csplab._views.propagation import Propagation
from csplab._views.repairs import Repairs
from csplab._views.state import State
from csplab._views.trace import Trace
from csplab.testing._differences import uses_lab_notation
from csplab.testing.exercises import rules
from csplab.testing.functions.cases import Move, legal_values

T = TypeVar("T")
#: A run of up to so many steps suits a sheet of paper, and a longer one than the second is refused.
SHORT, LONGEST = 24, 200
#: The most variables that are left unassigned, unless `moves` says otherwise.
MOST_OPEN = 12
#: Drafts are tried until they add up to this many values, within these bounds on their number.
EFFORT, FEWEST, MOST = 200_000, 20, 300


class Draws:
    """Choices that a key decides, the same on every machine and in every release."""

    def __init__(self, key: str) -> None:
        digests = (hashlib.sha256(f"{i} {key}".encode(errors="replace")).digest() for i in count())
        self._numbers = (int.from_bytes(digest[:8], "big") for digest in digests)

    def below(self, bound: int) -> int:
        return next(self._numbers) % bound

    def one_of(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: list[T]) -> Iterator[T]:
        """Lazily, and using the list up."""
        while items:
            at = self.below(len(items))
            items[at], items[-1] = items[-1], items[at]
            yield items.pop()


class Draft(NamedTuple):
    moves: list[Move]
    #: What follows the problem in the question.
    task: list[str]
    answer: Trace | Propagation | Repairs
    #: Its faults, the worst first. One with none is taken at once.
    faults: tuple[int, ...]


def best_draft(problem: Problem, draft: Callable[[], Draft | None], wanted: str) -> Draft:
    attempts = min(MOST, max(FEWEST, EFFORT // max(1, problem._definition.variables.pairs)))
    best = None
    for _ in range(attempts):
        if (new := draft()) and (best is None or new.faults < best.faults):
            best = new
        if best and not any(best.faults):
            break
    if best is None:
        raise ModelError(f"found no {wanted} in this problem; try another, or other options")
    return best


def question_of(problem: Problem, draft: Draft) -> str:
    lines, definition = str(problem).split("\n"), problem._definition
    if hidden := re.fullmatch(r"  \.\.\. and ([\d,]+) more", lines[-1]):  # A question needs all.
        first = definition.listed_count() - int(hidden[1].replace(",", ""))
        lines[-1:] = [f"  {constraint}" for constraint in constraints_of(definition)[first:]]
    return "\n".join(["Take this problem.\n", *lines, *draft.task])


@dataclass
class Request:
    problem: Problem
    draws: Draws
    moves: int | None
    dead_end: bool
    rules: Settings

    def position(self, inference: str = "forward") -> State | None:
        """After some random moves that wipe nothing out, which its trace does not show."""
        state, draws = self.problem.start(), self.draws
        names = list(draws.shuffled(state.unassigned))
        is_large = len(names) > MOST_OPEN
        length = self.moves
        if length is None and is_large:
            length = len(names) - 3 - draws.below(MOST_OPEN - 2)
        elif length is None:
            length = draws.below(max(1, len(names) - 1))
        if state.wiped_out or length >= len(names):
            return None
        # On a large problem, random moves seldom get far, and random variables seldom meet.
        guide = self._solution if is_large else {}
        if is_large:
            names = self._spreading(names, len(names) - length)[::-1]
        for name in names[:length]:
            values = [guide[name]] if guide else legal_values(state, name)
            for value in draws.shuffled(values):
                if not state.assign(name, value).wiped_out:
                    break
                state.undo()
            else:
                return None
        state = self.problem.start(dict(state.assignment.items()), inference=inference)
        return None if state.wiped_out else state

    def _spreading(self, names: list[Any], size: int) -> list[Any]:
        """The names again, the first `size` of them neighbors of each other where possible."""
        ties, chosen = dict.fromkeys(names, 0), []
        for _ in range(min(size, MOST_OPEN)):
            chosen.append(max(ties, key=lambda name: min(ties[name], 3)))
            del ties[chosen[-1]]
            for neighbor in ties.keys() & neighbors(self.problem._definition, chosen[-1]):
                ties[neighbor] += 1
        return [*chosen, *ties]

    @cached_property
    def _solution(self) -> dict[Any, Any]:
        """The textbook's first, which no release changes, if it comes soon enough."""
        trace = self.problem.trace(variable_order="mrv", max_steps=100_000)
        return dict(trace[-1].assignment.items()) if trace and trace[-1].is_solved else {}


def _opening(problem: Problem, state: State) -> tuple[list[Move], list[str]]:
    givens = problem.start().assignment
    moves = [(name, value) for name, value in state.assignment.items() if name not in givens]
    is_checked = origin_of(state).inference == "forward"
    done = "and forward checked" if is_checked else "and the domains are as shown"
    lines = [f"\nThese are assigned, {done}: {dict(moves)}"] if moves else [""]
    label = "colorchoices=" if uses_lab_notation(problem) else "Domains: "
    return moves, [*lines, f"{label}{state.domains}"]


def ac3_draft(request: Request) -> Draft | None:
    problem, draws, dead_end = request.problem, request.draws, request.dead_end
    if (state := request.position()) is None:
        return None
    conventions = request.rules
    ac3 = partial(
        state.ac3,
        requeue_reverse=conventions.requeue_reverse,
        duplicates=conventions.duplicates,
        whole=conventions.whole,
    )
    # Forward checking has done the work of the arcs that point only to assigned variables.
    arcs = [arc for arc in ac3(max_steps=0)._queue(0) if _is_open(arc, state, conventions.whole)]
    if len(arcs) > LONGEST:
        return None
    queue = list(draws.shuffled(arcs))
    run = ac3(queue=queue, max_steps=LONGEST)
    if not run.complete or run.consistent == dead_end or not any(step.removed for step in run):
        return None
    made, opening = _opening(problem, state)
    task = [
        *opening,
        f"Queue: {' '.join(map(runs.arc_text, queue))}",
        *rules.of_ac3(conventions, any(arc[1] not in state.domains for arc in queue)),
        "Stop when the queue is empty. If a domain is emptied, stop at once and append nothing.",
        "Write a row for each revision, with - for none:",
        "\n# | arc | removed | added | queue",
        "n | (x, y) | [values] | (z, x) ... | the arcs that then wait",
    ]
    adds_nothing = not any(step.added for step in run)
    return Draft(made, task, run, (max(0, len(run) - SHORT), adds_nothing))


def _is_open(arc: Arc, state: State, whole: bool) -> bool:
    x, y = arc
    others = [z for z in y.variables if z != x] if whole else [y]
    return any(z not in state.assignment for z in others)


def search_draft(request: Request) -> Draft | None:
    problem, dead_end, inference = request.problem, request.dead_end, request.rules.inference
    if (state := request.position(inference)) is None:
        return None
    made, opening = _opening(problem, state)
    order, value_order = _variable_order(request, state), request.rules.value_order or "static"
    options, givens = Options(inference, order, value_order), origin_of(state).givens
    end, complete = searches.trace(problem._definition, options, False, LONGEST + 2, None, givens)
    trace = Trace(end, complete)
    if len(trace) - end.is_solved > LONGEST:
        return None
    # With no inference nothing is wiped out, and only a backtrack makes a search worth asking.
    wipes_out = any(step.wiped_out or step.kind == "undo" for step in trace)
    if dead_end and not wipes_out:
        return None
    if uses_lab_notation(problem):
        form = [
            "After each move, write down its pickcolumn and colorchoice, the boardstate and the",
            "colorchoices, as in the lab.",
        ]
    elif inference == "none":
        form = [
            "Write a line for each move, and for each backtrack:",
            "\nvariable = value",
            "undo variable",
        ]
    else:
        form = [
            "Write a line for each move, with all that it prunes, and for each backtrack:",
            "\nvariable = value, neighbor loses [values], neighbor loses [values]",
            "undo variable",
        ]
    task = [*opening, *rules.of_search(inference, order, value_order), *form]
    faults = max(0, len(trace) - SHORT), not wipes_out, len(state.unassigned) < 3
    if inference != "forward" or isinstance(order, str):
        # These seldom meet a dead end, except where it makes the whole search trivial.
        faults = faults[0], len(trace) < min(4, problem._definition.variables.size), False
    return Draft(made, task, trace, faults)


def _variable_order(request: Request, state: State) -> str | list[Any]:
    """A heuristic's name, or the unassigned variables in order."""
    order = request.rules.variable_order
    if order in (None, "random"):
        return list(request.draws.shuffled(state.unassigned))
    if isinstance(order, list):
        return [name for name in order if name not in state.assignment]
    return state.unassigned if order == "static" else str(order)


def repair_draft(request: Request) -> Draft | None:
    problem, draws, moves = request.problem, request.draws, request.moves
    if not all(problem.domains.values()):
        return None
    start = {name: draws.one_of(values) for name, values in problem.domains.items()}
    start.update(problem.start().assignment.items())
    length = 3 if moves is None else moves
    run = problem.repairs(start, pick="most", ties="first", max_steps=length)
    assignments = [run.start, *(repair.assignment for repair in run)]
    changes = sum(before != after for before, after in pairwise(assignments))
    if not changes or len(run) < (moves or 0):
        return None
    task = [
        f"\nStart: {run.start!r}",
        f"\nMake {counted(len(run), 'repair')} of min-conflicts. Each time, take the variable in",
        "the most conflicts, never a given, and give it the value with the fewest, which may be",
        "the one that it has. Ties go to the earliest. Two variables are in one conflict at most,",
        "and an all-different counts as its pairs. Write a row for each repair, with each value's",
        "conflicts as its score, and the conflicts that are then left in all:",
        "\n# | variable | scores | value | conflicts",
        "n | name | {value: score, ...} | the new value | total",
    ]
    made = [(step.variable, step.value) for step in run]
    return Draft(made, task, run, (len(run) - changes, changes < min(2, length)))
