"""A recording's frames: the student's own boards and domains, with what is wrong marked on them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from csplab._core import Assignment, Domains, Moment
from csplab._model.constraints.wording import counted
from csplab._model.definition import Definition
from csplab._model.variables import Runs
from csplab._render.canvas import marks
from csplab._render.canvas.lettering import wrapped
from csplab._render.canvas.svg import MAX_SENTENCE, Box, Mark, Picture, clip
from csplab._render.frames.playback import Frame, Playback, frame_of
from csplab._render.frames.searches import TREE_NODES
from csplab._render.pictures.scene import Scene, runs_of
from csplab._render.pictures.tree import Node, Tree
from csplab._results.recordings import Mistake, RecordedStep, Verdict

_FLAGS = {"kept": "wrongly kept", "lost": "wrongly lost", "illegal": "illegal"}
#: The width of a mistake's text beside the picture.
_TEXT = 140


def _move(problem: Definition, step: RecordedStep) -> tuple[str, str]:
    var = problem.variables.index(step.variable)
    name, value = problem.style.variable(var, step.variable), problem.style.value(var, step.value)
    return clip(name, 60), clip(value, 60)


def sentence(problem: Definition, step: RecordedStep, verdict: Verdict) -> str:
    if step.kind == "look":
        words = "The start"
    else:
        form = "Backtrack: {} gives up {}" if step.kind == "undo" else "Assign: {} takes {}"
        words = form.format(*_move(problem, step))
    if verdict.refusal:
        return f"{words}, which is illegal: {clip(verdict.refusal, MAX_SENTENCE)}."
    if verdict.kept or verdict.lost:
        faults = [(verdict.kept, "kept"), (verdict.lost, "lost")]
        counts = " and ".join(
            f"{counted(len(pairs), 'value')} wrongly {how}" for pairs, how in faults if pairs
        )
        return f"{words}, with {counts}."
    if step.kind == "assign" and (verdict.is_solved or verdict.is_dead_end):
        return f"{words}: {'solved' if verdict.is_solved else 'a dead end'}."
    return f"{words}."


def _position(problem: Definition, name: Any, value: Any) -> tuple[int, int | None]:
    var = problem.variables.index(name)
    return var, problem.variables.domain(var).find(value)


class _Scene(Scene):
    has_flags = True

    def __init__(
        self, problem: Definition, step: RecordedStep, before: RecordedStep | None, verdict: Verdict
    ) -> None:
        held = dict(_position(problem, *move) for move in step.assignment.items())
        sizes = [domain.size for domain in problem.variables.domains()]
        super().__init__(problem, Assignment._of(problem, list(map(held.get, range(len(sizes))))))
        self._moved = problem.variables.index(step.variable) if step.kind == "assign" else None
        self._runs = self._as_runs(step)
        earlier = self._as_runs(before) if before and step.kind == "assign" else {}
        self._lost = {var: sorted({*runs} - {*self.runs(var)}) for var, runs in earlier.items()}
        self.domains = Domains._of(problem, sizes) if step.domains is not None else None
        illegal = [(step.variable, step.value)] if verdict.refusal else []
        flagged: dict[str, Any] = {"kept": verdict.kept, "lost": verdict.lost, "illegal": illegal}
        self._flags = {_position(problem, *it): flag for flag in flagged for it in flagged[flag]}

    def _as_runs(self, step: RecordedStep) -> dict[int, Runs]:
        runs: dict[int, Runs] = {}
        for name, values in (step.domains or {}).items():
            var = self.variables.index(name)
            positions = set(map(self.variables.domain(var).find, values))
            runs[var] = runs_of(at for at in positions if at is not None)
        return runs

    def flag(self, picture: Picture, var: int, value: int, box: Box) -> None:
        if flag := self._flags.get((var, value)):
            marks.flag(picture, box, flag)

    def key(self) -> list[tuple[Mark, str]]:
        used = (flag for flag in _FLAGS if flag in self._flags.values())
        return [(partial(marks.flag_sample, flag), _FLAGS[flag]) for flag in used]


class _Tree(Tree):
    def __init__(
        self, start: Moment, steps: Sequence[RecordedStep], verdicts: Sequence[Verdict]
    ) -> None:
        self._steps, self._verdicts = steps, verdicts
        super().__init__(start, complete=True)

    def events(self) -> Iterator[tuple[str, list[Any]]]:
        for step in self._steps:
            is_move = step.kind == "assign"
            yield step.kind, [self.problem.variables.index(step.variable), 0] if is_move else []

    def value_of(self, node: Node) -> str:
        return clip(self._steps[node.step].value)

    def tip(self, node: Node) -> str:
        return sentence(self.problem, self._steps[node.step], self._verdicts[node.step])

    def ending(self, node: int) -> Mark | None:
        verdict = self._verdicts[self.nodes[node].step]
        if verdict.is_mistake or verdict.refusal:
            return marks.conflict
        if node in self.inner:
            return None
        return (
            marks.solved if verdict.is_solved else marks.wiped_out if verdict.is_dead_end else None
        )

    def key(self) -> list[tuple[Mark, str]]:
        is_wrong = any(verdict.is_mistake or verdict.refusal for verdict in self._verdicts)
        return super().key() + [(marks.conflict, "wrong or illegal")] * is_wrong


class RecordingPlayback(Playback):
    def __init__(
        self,
        start: Moment,
        steps: list[RecordedStep],
        verdicts: list[Verdict],
        mistake: Mistake | None,
        complete: bool,
    ) -> None:
        self._problem, self._mistake, self._complete = start._definition, mistake, complete
        self.steps, self.opening = len(steps), mistake.index + 1 if mistake else 0
        self._tree = _Tree(start, steps, verdicts)
        begun = RecordedStep("look", None, None, dict(start.assignment), dict(start.domains))
        self._steps, self._verdicts = [begun, *steps], [Verdict(), *verdicts]

    def chart_width(self) -> float:
        return self._tree.least_width

    def frame(self, position: int) -> Frame:
        step, verdict = self._steps[position], self._verdicts[position]
        scene = _Scene(
            self._problem, step, self._steps[position - 1] if position else None, verdict
        )
        words = sentence(self._problem, step, verdict)
        if position == self.steps and not self._complete:
            words += f" The recording stops here, at its limit of {self.steps:,} steps."
        frame = frame_of(scene, words)._replace(
            chart=self._tree.picture(position, TREE_NODES), is_solved=verdict.is_solved
        )
        frame.picture.legend(scene.key())
        if self._mistake and position == self.opening:
            headline, *said = self._mistake.message.split("\nMoves, as")[0].split("\n")
            causes = [line for line in said if line.startswith("Likely cause")]
            details = [line.strip("- ") for line in said if line.startswith("  - ")]
            words = " ".join([words, *causes[:1]])
            lines = tuple(details or wrapped(headline, _TEXT))
            return frame._replace(sentence=words, heading="The first mistake", lines=lines)
        return frame if step.domains is not None else frame._replace(heading="", lines=())
