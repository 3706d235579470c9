"""Replays a printed trace, and compares all that it shows with the solver's own state."""

import os
import re
from typing import Any

from csplab._arguments import brief, choice
from csplab._core import Moment, State
from csplab._errors import CspError, ModelError
from csplab._options import TEXTBOOK
from csplab._problem import Problem
from csplab._readers.text import Source
from csplab._trace import Trace
from csplab.testing import _entries, _mistakes
from csplab.testing._differences import differences, report, tidied
from csplab.testing._notation import Entry

__tracebackhide__ = True


def check_trace(
    text: str | os.PathLike[str], expected: Problem | Trace, *, inference: str = "forward"
) -> None:
    """Checks printed output in the lab's notation: a str, or a `Path` to it.

    Against a `Queens` problem any legal moves pass. Against a `Trace` (whose own inference is
    used), the text must make exactly those moves and show the domains after each.

    >>> text = "pickcolumn=0, colorchoice=1  {0: [], 1: [3], 2: [0, 2], 3: [0, 2, 3]}"
    >>> check_trace(text, Queens(4))
    """
    if not isinstance(text, str | os.PathLike):
        raise TypeError(f"text must be a str or a Path, not {brief(text)}")
    if not isinstance(expected, Problem | Trace):
        raise TypeError(f"expected must be a Queens problem or a Trace, not {brief(expected)}")
    inference = choice(inference, "inference", TEXTBOOK["inference"][0])
    definition = (expected._end if isinstance(expected, Trace) else expected)._definition
    if not definition.uses_lab_notation():
        raise ModelError("the lab's notation is for Queens; for other problems, use check_pruning")
    givens, inference = expected._end._origin() if isinstance(expected, Trace) else ([], inference)
    source = Source(text) if isinstance(text, str) else Source.read(text)
    replay = _Replay(
        source,
        definition.start(givens, inference),
        expected if isinstance(expected, Trace) else None,
    )
    replay.run(_entries.read(source))


class _Replay:
    def __init__(self, source: Source, state: State, trace: Trace | None) -> None:
        self.source, self.state, self.trace = source, state, trace
        self.size = state._definition.variables.size
        #: The moment before each move that stands, and the move.
        self.path: list[tuple[Moment, int, int]] = []
        self.script = None if trace is None else _assignments(trace)
        self.made = 0
        #: What the last move has not shown yet: its "board", its "domains".
        self.owed: set[str] = set()
        #: The columns whose own choices have been shown since the last move.
        self.columns_shown: set[int] = set()
        #: An attacked pick, which must be abandoned, its error, and whether it is on the board.
        self.attacked: tuple[Entry, AssertionError, bool] | None = None
        self.last_pick: Entry | None = None
        self.is_retry = self.hides_undos = False
        #: The (column, row) pairs that undone moves had taken away.
        self.given_back: set[tuple[int, int]] = set()

    def run(self, entries: list[Entry]) -> None:
        for entry, next_board in zip(entries, _entries.next_boards(entries)):
            if entry.kind == "move or undo" and self._is_standing(entry):
                self._take_back(entry)
            elif entry.kind in ("move", "move or undo"):
                self._pick(entry, next_board)
            elif entry.kind == "board":
                self._board(entry)
            elif entry.kind == "start":
                self._start(entry)
            elif entry.kind == "backtrack":
                self.owed.discard("board")
            else:
                self._shown(entry, next_board)
        self._finish(entries)

    def _fail(
        self, entry: Entry, headline: str, details: Any = (), hints: Any = ()
    ) -> AssertionError:
        return report(
            f"{self.source.place(entry.line)}: {headline}", self.state, list(details), list(hints)
        )

    def _start(self, entry: Entry) -> None:
        board = self.state.assignment.to_list()
        if self.made or (self.trace is not None and entry.numbers != board):
            raise self._fail(entry, f"the board here should be {board}")
        try:
            givens = self.state._definition.variables.read(entry.numbers)
            self.state = self.state._definition.start(list(givens.items()), self.state._origin()[1])
        except CspError as error:
            raise self._fail(entry, str(error)) from None

    def _is_standing(self, entry: Entry) -> bool:
        attacked = [(self.attacked[0].column, self.attacked[0].row)] if self.attacked else []
        return (entry.column, entry.row) in [*attacked, *(move[1:] for move in self.path)]

    def _take_back(self, entry: Entry) -> None:
        columns, self.attacked = [column for _, column, _ in self.path], None
        self._undo_to(
            columns.index(entry.column) if entry.column in columns else len(columns), entry
        )

    def _pick(self, entry: Entry, next_board: Entry | None) -> None:
        self.is_retry = self.last_pick is not None and self.last_pick.column == entry.column
        self.last_pick = entry
        if self.attacked:
            pick, error, _ = self.attacked
            goes_back = entry.column == pick.column or entry.column in self.state.assignment
            is_lifted = next_board and next_board.numbers[pick.column : pick.column + 1] != [
                pick.row
            ]
            if not (goes_back or is_lifted):
                raise error
            self.attacked = None
        if entry.column in (columns := [column for _, column, _ in self.path]):
            self.hides_undos = True
            self._undo_to(columns.index(entry.column), entry)
        self._assign(entry, entry.column, entry.row, is_on_board=False)

    def _assign(self, entry: Entry, column: int, row: int, is_on_board: bool) -> None:
        if not (0 <= column < self.size and 0 <= row < self.size):
            headline = f"column {column}, row {row} is off the board"
            raise self._fail(entry, f"{headline}: both count from 0 to {self.size - 1}")
        if column in self.state.assignment or self.state.why(column, row):
            reason = self.state._definition.refusal(self.state, column, row)
            error = self._fail(
                entry, f"this move is illegal, and the text does not take it back: {reason}"
            )
            self.attacked = Entry("move", entry.line, column, row), error, is_on_board
            return
        self._check_shown_domains(entry)
        if self.script is not None:
            if self.made == len(self.script):
                raise self._fail(
                    entry, f"there should be only {self.made} moves, but here is another"
                )
            depth, *move = self.script[self.made]
            if [depth, *move] != [len(self.path), column, row]:
                after = f" with {depth} moves standing" * (move == [column, row])
                wanted = f"pickcolumn={move[0]}, colorchoice={move[1]}{after}"
                raise self._fail(
                    entry,
                    f"move {self.made + 1} should be {wanted}, not column {column}, row {row}",
                )
        self.path.append((self.state._after(self.state._length()), column, row))
        self.state.assign(column, row)
        self.made, self.columns_shown = self.made + 1, set()
        self.owed = {"domains"} if is_on_board else {"domains", "board"}

    def _check_shown_domains(self, entry: Entry) -> None:
        if self.trace is not None and "domains" in self.owed:
            raise self._fail(entry, f"the colorchoices after move {self.made} were not shown")

    def _undo_to(self, depth: int, entry: Entry) -> None:
        while len(self.path) > depth:
            self._check_shown_domains(entry)
            before, now = self.path.pop()[0].domains, self.state.domains
            self.given_back |= {
                (c, r) for c, rows in before.items() for r in set(rows) - set(now[c])
            }
            self.state.undo()
            self.owed = set()

    def _board(self, entry: Entry) -> None:
        board, right = entry.numbers, self.state.assignment.to_list()
        if len(board) != self.size:
            raise self._fail(entry, f"the board has {len(board)} columns, not {self.size}")
        if self.attacked:
            pick, error, _ = self.attacked
            self.attacked = (pick, error, True) if board[pick.column] == pick.row else None
            if self.attacked and board != [
                *right[: pick.column],
                pick.row,
                *right[pick.column + 1 :],
            ]:
                raise error
            if self.attacked:
                return
        if "board" in self.owed and board != right and not self._may_drop_last_move(board):
            raise self._fail(
                entry,
                f"the boardstate should be {right}, not {board}",
                (),
                self._board_hints(board),
            )
        self.owed.discard("board")
        stands = [board[column] == row for _, column, row in self.path]
        self._undo_to(stands.index(False) if False in stands else len(stands), entry)
        for column, (row, held) in enumerate(zip(board, self.state.assignment.to_list())):
            if row != held and self.attacked:
                raise self.attacked[1]
            if row != held:
                self._assign(entry, column, row, is_on_board=True)

    def _may_drop_last_move(self, board: list[int]) -> bool:
        """A move that led nowhere may be taken back before the board is printed."""
        is_over = bool(self.state.wiped_out) or "domains" not in self.owed
        return is_over and any(board == moment.assignment.to_list() for moment, _, _ in self.path)

    def _board_hints(self, board: list[int]) -> list[str]:
        before, column, row = self.path[-1]
        swapped = before.assignment.to_list()
        if board == swapped:
            return ["the move was not put on the board before it was printed."]
        swapped[row] = column
        if board == swapped:
            return [_mistakes.SWAPPED]
        extra = {(c, r) for c, r in enumerate(board) if r != self.state.assignment.get(c, -1)}
        return ["a queen was left on the board after backtracking."] * (extra <= self.given_back)

    def _shown(self, entry: Entry, next_board: Entry | None) -> None:
        """Checks domains or columns, which may also be the first sign of a move or an undo."""
        if self.attacked and self._shows_attacked_pick(entry):
            return
        mismatch = self._mismatch(entry, self.state)
        is_next_choice = entry.kind == "choices" and entry.column in self.state.assignment
        if mismatch and ("domains" not in self.owed or is_next_choice):
            depths = (
                d
                for d in reversed(range(len(self.path)))
                if not self._mismatch(entry, self.path[d][0])
            )
            if (depth := next(depths, None)) is not None:
                self._undo_to(depth, entry)
                mismatch = []
            elif next_board and self.last_pick is None and self._goes_with(entry, next_board):
                self._board(next_board)
                mismatch = []
        if mismatch:
            what = "colorchoices" if entry.kind != "columns" else "columns to choose from"
            hints = self._domain_hints(entry) if entry.kind == "domains" else []
            raise self._fail(entry, f"the {what} are wrong.", mismatch, hints)
        self.columns_shown.add(entry.column)
        if entry.kind == "domains" or self.columns_shown.issuperset(self.state.unassigned):
            self.owed.discard("domains")
            self.attacked = None

    def _shows_attacked_pick(self, entry: Entry) -> bool:
        """What is printed on top of an illegal move has no right answer; it only must not last."""
        assert self.attacked is not None
        pick, error, is_on_board = self.attacked
        if entry.kind == "domains":
            is_placed = entry.domains.get(pick.column, []) in ([], [pick.row])
        else:
            is_placed = is_on_board if entry.kind == "choices" else pick.column not in entry.numbers
        is_placed = is_placed and bool(self._mismatch(entry, self.state))
        self.attacked = pick, error, is_on_board or is_placed
        return is_placed

    def _goes_with(self, entry: Entry, board: Entry) -> bool:
        definition = self.state._definition
        try:
            givens = list(definition.variables.read(board.numbers).items())
            return not self._mismatch(entry, definition.start(givens, self.state._origin()[1]))
        except CspError:
            return False

    def _mismatch(self, entry: Entry, moment: Moment) -> list[str]:
        if entry.kind == "columns":
            right = moment.unassigned
            return [f"they should be {right}, not {entry.numbers}"] * (
                sorted(entry.numbers) != right
            )
        if entry.kind == "choices":
            return differences(
                tidied({**moment.domains, entry.column: entry.numbers}, moment), moment
            )
        return differences(tidied(entry.domains, moment), moment)

    def _domain_hints(self, entry: Entry) -> list[str]:
        got, right = tidied(entry.domains, self.state), self.state.domains
        size = len(entry.domains)
        if size != self.size and all(
            sorted(rows) == [*range(size)] for rows in entry.domains.values()
        ):
            return [
                f"the text is for {size} queens, not {self.size}. From a shell, use --size {size}."
            ]
        if not self.made and any(len(got.get(column, ())) <= 1 for column in right):
            return [
                "no move was found before this line. Print one like 'pickcolumn=7, colorchoice=2'."
            ]
        if self.given_back and any(got.get(column) for column in self.state.assignment):
            return ["a queen was left on the board after backtracking."]
        lost = {(c, r) for c, rows in right.items() for r in rows if r not in got.get(c, ())}
        if lost and lost <= self.given_back:
            return [_mistakes.NOT_RESTORED]
        last = self.state._step(self.state._length() - 1) if self.made else None
        return _mistakes.suspects(got, last)[:2] if last and last.kind == "assign" else []

    def _finish(self, entries: list[Entry]) -> None:
        # An exhaustive search may well end on an attacked row of the column that it was trying.
        if self.attacked and (self.attacked[2] or not self.is_retry):
            raise self.attacked[1]
        if not self.made and not (self.script == [] and any(e.kind == "domains" for e in entries)):
            text = self.source.text.strip()
            is_name = not self.source.name and re.fullmatch(
                r"[^\n=]{0,250}(\.\w{1,4}|[/\\][\w-]+)", text
            )
            hint = f" If that is a file's name, pass Path({text!r})." if is_name else ""
            raise AssertionError(
                "found no steps in the text. Print each move like 'pickcolumn=7, colorchoice=2', "
                f"then 'boardstate=[...]' and 'colorchoices={{...}}'.{hint}"
            )
        self._check_shown_domains(entries[-1])
        if self.trace is None or self.script is None:
            return
        if self.made < len(self.script):
            _, column, row = self.script[self.made]
            headline = f"the text ends after {self.made} of {len(self.script)} moves"
            raise self._fail(
                entries[-1], f"{headline}; the next is pickcolumn={column}, colorchoice={row}"
            )
        last = self.trace._end.assignment
        if self.state.assignment != last and not (
            self.hides_undos and len(self.state.assignment) > len(last)
        ):
            raise self._fail(entries[-1], f"the text should end with boardstate={last.to_list()}")


def _assignments(trace: Trace) -> list[tuple[int, int, int]]:
    """Each assignment as the number of moves standing before it, its column and its row."""
    script, depth = [], 0
    for move in trace._end._moves():
        if move:
            script.append((depth, *move))
        depth += 1 if move else -1
    return script
