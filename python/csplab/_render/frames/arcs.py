"""AC-3's frames, with the arc on the constraint graph, and the tree algorithm's picture."""

from functools import cached_property
from typing import NamedTuple

from csplab._model.constraints.wording import counted
from csplab._model.variables import size_of
from csplab._render.canvas import layout, marks, sheets, svg
from csplab._render.canvas.lettering import distinct
from csplab._render.canvas.svg import Box, Mark, Picture
from csplab._render.frames.playback import MAX_LINES, Frame, Playback, value_words
from csplab._render.pictures import network
from csplab._render.pictures.grid import Grid
from csplab._render.pictures.network import Network
from csplab._render.pictures.scene import Scene, first_of
from csplab._render.pictures.style import style_of
from csplab._render.text import runs
from csplab._render.text.names import listed
from csplab._results.revisions import Revisions
from csplab._results.trees import TreeRun

MAX_ROWS, MAX_LISTED = 20, 6
#: With more variables, a graph says less than the problem's own picture does.
MAX_GRAPH, MAX_GRAPH_OF_BOARD = 24, 10
#: A wider or taller graph could not be read once it is shrunk to fit a screen.
MAX_WIDTH, MAX_HEIGHT = 1100, 900


class _Arc(NamedTuple):
    x: int
    #: A variable, or the listed index of a constraint.
    against: int
    is_constraint: bool


class ArcPlayback(Playback):
    def __init__(self, run: Revisions) -> None:
        self._run, self._core, self._problem, self.steps = run, run._core, run._problem, run._size()
        self._start = self._scene(0)

    def _scene(self, position: int) -> Scene:
        lost = {}
        if position:
            lost[self._arc(position - 1).x] = self._core.removed(position - 1)
        return Scene(self._problem, self._run._domains(position), lost=lost)

    def _arcs(self, start: int, stop: int) -> list[_Arc]:
        shift = self._problem.listed_count() - len(self._problem.constraints)
        return [
            _Arc(x, against + shift if is_constraint else against, is_constraint)
            for x, against, is_constraint in self._core.arcs(start, stop)
        ]

    def _arc(self, index: int) -> _Arc:
        return self._arcs(index, index + 1)[0]

    def _texts(self, arcs: list[_Arc]) -> list[str]:
        names = self._start.names
        wide = list({arc.against: None for arc in arcs if arc.is_constraint})
        titles = dict(zip(wide, distinct([network.name_of(self._problem, i) for i in wide])))
        return [
            f"({names.variable(x)}, {titles[against] if is_wide else names.variable(against)})"
            for x, against, is_wide in arcs
        ]

    @cached_property
    def _network(self) -> Network | None:
        variables = list(range(self._problem.variables.size))
        is_board = style_of(self._problem).rules or Grid.of(self._problem)
        most = MAX_GRAPH_OF_BOARD if is_board else MAX_GRAPH
        if len(variables) > most and len(self._own(self._start).places) == len(variables):
            return None
        if len(variables) > network.MAX_VARIABLES:
            variables = network.unassigned(self._start)
        return Network(self._start, variables)

    def _own(self, scene: Scene) -> Picture:
        return style_of(self._problem).picture(scene, captioned=False)

    def _others(self, arc: _Arc) -> list[int]:
        if not arc.is_constraint:
            return [arc.against]
        scope = self._problem.listed_constraint(arc.against).scope
        return [var for var in dict.fromkeys(scope) if var != arc.x]

    def _graph_for(self, arc: _Arc) -> Network | None:
        """The whole graph if it can be read, and otherwise only the part that the arc is on."""
        graph, ends = self._network, [arc.x, *self._others(arc)]
        if graph is None or (_fits(graph) and all(var in graph.cards for var in ends[:2])):
            return graph
        named = [arc.against] if arc.is_constraint else []
        points = {var: (float(at), 0.0) for at, var in enumerate(ends)}
        part = Network(self._start, ends, named, alone=bool(named), points=points)
        return part if _fits(part) or arc.x not in self._own(self._start).places else None

    def _with_arc(self, scene: Scene, arc: _Arc) -> Picture:
        named = [arc.against] if arc.is_constraint else []
        graph, others = self._graph_for(arc), self._others(arc)
        picture = graph.picture(scene, named) if graph else self._own(scene)
        source, targets = picture.places[arc.x], [picture.places.get(var) for var in others]
        if graph and named and arc.against in graph.boxes:
            targets = [graph.boxes[arc.against]]
        margin = 3 if graph else -1
        for target in filter(None, targets):
            marks.ring(picture, target.grown(margin), svg.BLUE, is_focus=False)
            if graph and len(targets) == 1:
                _point(picture, graph, source, target, svg.ORANGE, 3.5, margin)
        marks.ring(picture, source.grown(margin))
        if not graph:  # An arrow would run over the cells between.
            picture.legend([(_frame(svg.ORANGE), "revised"), (_frame(svg.BLUE), "against")])
        return picture

    def _plain(self, scene: Scene) -> Picture:
        return self._network.picture(scene) if self._network else self._own(scene)

    def _removed(self, index: int) -> str:
        return self._start.spans(self._arc(index).x, self._core.removed(index), 8)

    def _sentence(self, index: int) -> str:
        arc, removed = self._arc(index), self._core.removed(index)
        opening = f"Revise {self._texts([arc])[0]}"
        if not removed:
            return f"{opening}: nothing is removed."
        name = self._problem.style.variable(arc.x, self._start.names.variable(arc.x))
        lost = self._removed(index)
        if size_of(removed) <= MAX_LISTED:
            values = first_of(removed, MAX_LISTED)
            lost = listed([value_words(self._start, arc.x, value) for value in values])
        if index == self.steps - 1 and not self._run.consistent:
            return f"{opening}: {name} loses {lost}, which wipes it out."
        added = self._core.queued(index + 1) - self._core.queued(index)
        arcs = {0: "No arc joins", 1: "One arc joins"}.get(added, f"{added:,} arcs join")
        return f"{opening}: {name} loses {lost}. {arcs} the queue."

    def frame(self, position: int) -> Frame:
        scene, end = self._scene(position), self._core.queued(position)
        new = self._core.queued(position - 1) if position else end
        texts = self._texts(self._arcs(position, min(end, position + MAX_LINES)))
        lines = [f"{text} new" if at >= new else text for at, text in enumerate(texts, position)]
        if end - position > MAX_LINES:
            lines.append(f"... and {end - position - MAX_LINES:,} more")
        if position:
            picture = self._with_arc(scene, self._arc(position - 1))
            sentence = self._sentence(position - 1)
        else:
            graph = self._graph_for(self._arc(0)) if self.steps else self._network
            picture, sentence = graph.picture(scene) if graph else self._own(scene), "The start."
        if position == self.steps:
            sentence += f" The end: {runs.propagation_end(self._run)}."
        return Frame(sentence, picture, f"Queue: {counted(end - position, 'arc')}", tuple(lines))

    def table(self) -> Picture:
        shown = range(min(self.steps, MAX_ROWS))
        rows = [["#", "arc", "removed", "added"]]
        for index, arc in zip(shown, self._texts(self._arcs(0, len(shown)))):
            first, end = self._core.queued(index), self._core.queued(index + 1)
            added = " ".join(self._texts(self._arcs(first, min(end, first + 4))))
            more = f" and {end - first - 4:,} more" if end - first > 4 else ""
            rows.append([str(index + 1), arc, self._removed(index) or "-", added + more or "-"])
        table = sheets.table(rows, "The revisions.", 190)
        if self.steps > len(shown):
            table.note(f"... and {self.steps - len(shown):,} more revisions")
        return table

    def picture(self) -> Picture:
        """The domains at the end, and the first revisions."""
        graph = self._plain(Scene(self._problem, self._run.domains))
        whole = sheets.together([graph, self.table()], repr(self._run))
        end = runs.propagation_end(self._run)
        whole.note(f"After {counted(self.steps, 'revision')}: {end}.", svg.INK, bold=True)
        return whole


def _fits(graph: Network) -> bool:
    return graph.width <= MAX_WIDTH and graph.height <= MAX_HEIGHT


def _frame(color: str) -> Mark:
    def mark(picture: Picture, x: float, y: float, size: float) -> None:
        marks.ring(picture, Box(x, y, size - 3, size - 3), color, is_focus=False)

    return mark


def _point(
    picture: Picture, graph: Network, a: Box, b: Box, color: str, width: float, margin: float = 0
) -> None:
    """An arrow along the line from one box to another."""
    points = graph.route(a, b)
    start, end = a.grown(margin).toward(points[1]), b.grown(margin).toward(points[-2])
    for bend in points[1:-1]:
        picture.line(start, bend, color, width, stroke_linecap="round")
        start = bend
    if abs(complex(*start) - complex(*end)) > 14:
        picture.arrow(start, end, color, width)


def tree_picture(run: TreeRun, title: str) -> Picture:
    """The forest hangs from its roots. Each domain is as the backward pass left it."""
    playback, problem = ArcPlayback(run.revisions), run.revisions._problem
    scene = Scene(problem, run.revisions.domains)
    scene.chosen = run.solution
    order = problem.variables.indices(run.order)
    places = {var: place for place, var in enumerate(order[: network.MAX_VARIABLES])}
    parents, depths = {}, {-1: -1}
    for var in places:
        earlier = (other for other in problem.model().neighbors(var) if other in parents)
        parents[var] = next(earlier, -1)
        depths[var] = depths[parents[var]] + 1
    across = layout.tree_columns(parents, dict.fromkeys(parents, 1), -1)
    # A deep tree lies on its side, as the textbook's does.
    is_deep = max(depths.values()) > max(across.values())
    points = {
        var: (depths[var], across[var]) if is_deep else (across[var], depths[var]) for var in places
    }
    graph = Network(scene, order, points=points)
    picture = graph.picture(scene)
    for var, box in graph.cards.items():
        if parents[var] >= 0:
            _point(picture, graph, graph.cards[parents[var]], box, svg.INK, 1.8)
        marks.badge(picture, box.left + 1, box.top + 1, places[var] + 1, svg.MUTED)
    rows = [["#", "backward pass", "removed"]]
    for index, arc in enumerate(playback._texts(playback._arcs(0, min(playback.steps, MAX_ROWS)))):
        rows.append([str(index + 1), arc, playback._removed(index) or "-"])
    table = sheets.table(rows, "The backward pass.")
    if playback.steps > MAX_ROWS:
        table.note(f"... and {playback.steps - MAX_ROWS:,} more revisions")
    whole = sheets.together([picture, table], title)
    if run.solution is None:
        whole.note("A domain is wiped out, so there is no solution.", svg.INK, bold=True)
    else:
        words = "The forward pass takes the ticked values, in the numbered order."
        whole.note(words, svg.INK, bold=True)
    return whole
