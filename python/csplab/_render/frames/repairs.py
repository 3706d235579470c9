"""Min-conflicts' frames: the scores that it weighed, and its conflicts over time."""

import copy
from functools import cached_property
from heapq import nsmallest

from csplab._model.constraints.wording import counted
from csplab._render.canvas import marks, sheets, svg
from csplab._render.canvas.plots import Plot
from csplab._render.canvas.svg import Picture
from csplab._render.frames.playback import Frame, Playback
from csplab._render.pictures import chips
from csplab._render.pictures.scene import Scene, Scores
from csplab._render.pictures.style import style_of
from csplab._render.text import runs
from csplab._results.repairs import RepairLog

MAX_SCORES = 16


class RepairPlayback(Playback):
    def __init__(self, run: RepairLog) -> None:
        self._run, self._problem, self.steps = run, run._problem, run._size()

    @cached_property
    def _plot(self) -> Plot:
        conflicts = self._run._conflicts
        plot = Plot([(0, 0), (self.steps, max(conflicts))], "repairs", "conflicts", 270, 220)
        plot.steps(list(enumerate(conflicts)), svg.BLUE)
        return plot

    def _chart(self, position: int) -> Picture:
        chart = copy.copy(self._plot.picture)
        chart.parts = chart.parts.copy()
        x, y = self._plot.at((position, self._run._conflicts[position]))
        chart.circle(x, y, 6, svg.ORANGE, stroke=svg.PAPER)
        return chart

    def _board(self, scene: Scene) -> Picture:
        picture = style_of(self._problem).picture(scene, captioned=False)
        values = [scene.value(var) or 0 for var in range(scene.variables.size)]
        counts = self._problem.model().conflicts(values)
        conflicted = [box for var, box in picture.places.items() if counts[var]]
        for box in conflicted:
            marks.conflict(picture, box.left + box.width - 4, box.top + 5, 18)
        picture.legend([(marks.conflict, "in conflict")] if conflicted else [])
        return picture

    def frame(self, position: int) -> Frame:
        run = self._run
        scene, chart = Scene(self._problem, run._assignment(position)), self._chart(position)
        sentence = f"The start has {counted(run._conflicts[0], 'conflict')}."
        if position:
            var, _ = run._core.repair(position - 1)
            previous = run._assignment(position - 1)._at(var) or 0
            scene.scores = Scores(var, run._core.scores(position - 1), previous)
            sentence = svg.clip(runs.repair_sentence(run, position - 1), svg.MAX_SENTENCE)
            if not style_of(self._problem).draws_scores or var >= (
                style_of(self._problem).covers or 0
            ):
                chart.insert(_scores(scene, scene.scores), 0, chart.height + 14)
        is_solved = run._conflicts[position] == 0
        return Frame(sentence, self._board(scene), chart=chart, is_solved=is_solved)

    def picture(self) -> Picture:
        """The best assignment, and when it was reached."""
        run = self._run
        best = run._conflicts.index(min(run._conflicts))
        sentence = f"After {counted(self.steps, 'repair')}: {runs.repairs_end(run)}."
        board = self._board(Scene(self._problem, run.best))
        return Frame(sentence, board, chart=self._chart(best), is_solved=run.solved).still()


def _scores(scene: Scene, scores: Scores) -> Picture:
    var, counts, held = scores.var, scores.counts, scene.value(scores.var)
    best = nsmallest(MAX_SCORES, range(len(counts)), key=lambda v: (counts[v], v != held))
    labels = {value: f"{scene.names.value(var, value)}: {counts[value]}" for value in sorted(best)}
    boxes = chips.flow(list(labels.values()), 290)
    picture = Picture(290, boxes[-1].top + chips.HEIGHT, "; ".join(labels.values()))
    for (value, label), box in zip(labels.items(), boxes):
        chips.chip(picture, box, label, "assigned" if value == held else "open")
        picture.width = max(picture.width, box.left + box.width)
    if len(counts) > MAX_SCORES:
        picture.note(f"The best {MAX_SCORES} of {len(counts):,} values.")
    name = scene.problem.style.variable(var, scene.names.variable(var))
    return sheets.headed(f"Conflicts for each value of {name}", picture)
