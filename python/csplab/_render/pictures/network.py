"""The constraint graph: a card for each variable with its domain, a line for each pair that shares
a constraint, and a box for each wider one. Constraints are known by their listed index."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, islice, pairwise, product

from csplab._core import View
from csplab._model.constraints import wording
from csplab._model.definition import Definition
from csplab._model.variables import size_of
from csplab._render.canvas import layout, marks, svg
from csplab._render.canvas.lettering import distinct, widest, width_of, wrapped
from csplab._render.canvas.svg import Box, Picture, Point, clip
from csplab._render.pictures import chips
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.style import style_of

MAX_VARIABLES = 40
MAX_BOXES = 30
MAX_NAMED = 60
#: Only so many of a problem's constraints are looked through.
MAX_SCANNED = 100_000
_MAX_CHIPS = 12
#: So many lines are a mesh in any case, and are left straight.
_MAX_ROUTED = 100
_ASSIGNED = "#dde2e9"
_CARD, _LABEL, _PAD = 132, 96, 8


def picture(
    problem: Definition,
    view: View | None = None,
    *,
    highlight: Sequence[int] = (),
    alone: bool = False,
) -> Picture:
    """The graph of the variables that the view leaves unassigned, with the constraints to
    `highlight` in color and named. `alone` draws only those, and all of their variables."""
    scene = Scene(problem, view, hover=False)
    scopes = (problem.listed_constraint(index).scope for index in highlight)
    first = list(dict.fromkeys(chain.from_iterable(scopes)))
    rest = [] if alone else unassigned(scene)
    network = Network(scene, list(dict.fromkeys([*first, *rest])), highlight, alone)
    drawn = network.picture(scene, highlight)
    network.explain(drawn, highlight)
    return drawn


def unassigned(scene: Scene) -> list[int]:
    variables = range(scene.variables.size)
    if scene.assignment is None:
        return list(variables)
    return [var for var in variables if scene.value(var) is None]


def name_of(problem: Definition, index: int) -> str:
    return wording.name_of(problem.variables, problem.listed_constraint(index))


def _box_title(problem: Definition, index: int) -> str:
    """A long call is cut to its function's name, since the box's edges show what it is on."""
    name = name_of(problem, index)
    call = re.fullmatch(r"([\w-]+)\([^()]{24,}\)", name)
    return call[1] if call and problem.listed_constraint(index).name is None else name


class Network:
    """It is laid out once, and can then be drawn with any domains."""

    def __init__(
        self,
        scene: Scene,
        variables: Sequence[int],
        first: Sequence[int] = (),
        alone: bool = False,
        points: Mapping[int, Point] | None = None,
    ) -> None:
        """The `first` constraints are drawn before any other."""
        self._problem = problem = scene.problem
        self._variables = shown = sorted(variables[:MAX_VARIABLES])
        self._scopes: dict[int, list[int]] = {}
        self._notes = []
        others = range(0 if alone else min(problem.listed_count(), MAX_SCANNED))
        present, wide = set(variables), []
        self._pairs: dict[tuple[int, ...], None] = {}
        for index in dict.fromkeys(chain(first, others)):
            scope = present.intersection(problem.listed_constraint(index).scope)
            if seen := sorted(scope.intersection(shown)):
                self._scopes[index] = seen
                if len(scope) > 2:
                    wide.append(index)
                elif len(seen) == 2:
                    self._pairs[tuple(seen)] = None
        if len(variables) > len(shown):
            self._notes.append(f"Only {len(shown)} of {len(variables):,} variables are shown.")
        if len(wide) > MAX_BOXES:
            self._notes.append(f"Only {MAX_BOXES} of {len(wide):,} wider constraints are shown.")
        if len(others) == MAX_SCANNED < problem.listed_count():
            self._notes.append(f"Only the first {MAX_SCANNED:,} constraints were looked at.")
        wide = wide[:MAX_BOXES]
        names = distinct([_box_title(problem, index) for index in wide])
        self._titles = {index: wrapped(name, _CARD, 12) for index, name in zip(wide, names)}

        sizes = [_card_size(scene, var) for var in shown]
        sizes += [
            (widest(lines, 12) + 2 * _PAD, len(lines) * svg.LINE + _PAD)
            for lines in self._titles.values()
        ]
        is_named = any(index not in self._titles for index in first)
        edges = self._edges()
        gap = _LABEL * 0.8 if is_named else 34
        boxes = layout.boxes(
            tuple(self._points(points, edges)), tuple(sizes), tuple(edges), gap, 620
        )
        self.cards = dict(zip(shown, boxes))
        self.boxes = dict(zip(wide, boxes[len(shown) :]))
        self._placed, self._is_dense = boxes, len(edges) >= _MAX_ROUTED
        self.width, self.height = layout.extent(boxes)
        self._routes: dict[tuple[Box, Box], list[Point]] = {}

    def route(self, a: Box, b: Box) -> list[Point]:
        """A line behind a third card would seem to end there, so it bends round."""
        if b < a:
            return self.route(b, a)[::-1]
        if (a, b) not in self._routes:
            self._routes[a, b] = layout.route(a, b, self._placed)
        return self._routes[a, b]

    def _path(self, a: Box, b: Box, may_bend: bool) -> str:
        points = self.route(a, b) if may_bend else [a.middle, b.middle]
        return "M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in points)

    def _edges(self) -> list[tuple[int, int]]:
        """Between places in the list of the cards and then the boxes."""
        node = {var: place for place, var in enumerate(self._variables)}
        edges = [(node[a], node[b]) for a, b in self._pairs]
        for place, index in enumerate(self._titles, len(node)):
            edges += ((node[var], place) for var in self._scopes[index])
        return edges

    def _points(
        self, given: Mapping[int, Point] | None, edges: list[tuple[int, int]]
    ) -> list[Point]:
        known = given or dict(enumerate(style_of(self._problem).positions or ()))
        if not self._titles and all(var in known for var in self._variables):
            return [known[var] for var in self._variables]
        return layout.positions(len(self._variables) + len(self._titles), edges)

    def picture(self, scene: Scene, highlight: Sequence[int] = ()) -> Picture:
        said = "; ".join(map(scene.described, self._variables[:12]))
        drawn = Picture(self.width, self.height, said)
        drawn.alt, drawn.places = f"Constraint graph. {said}", dict(self.cards)
        lines = [(self.cards[a], self.cards[b]) for a, b in self._pairs]
        for index in self.boxes:
            lines += self._lines_of(index)
        marked = dict.fromkeys(chain.from_iterable(map(self._lines_of, highlight)))
        path = "".join(
            self._path(*line, not self._is_dense) for line in lines if line not in marked
        )
        drawn.stroke(path, svg.FAINT, 0.8 if self._is_dense else 1.5)
        for a, b in marked:
            drawn.stroke(self._path(a, b, len(marked) < _MAX_ROUTED), svg.ORANGE, 3.5)
        for index, box in self.boxes.items():
            fill, edge = (
                (svg.PALE_ORANGE, svg.ORANGE) if index in highlight else ("#eceff3", svg.INK)
            )
            drawn.box(box, fill, stroke=edge, stroke_width=3 if index in highlight else 1)
            drawn.lines(box.x, box.y, self._titles[index], 12)
        used: set[str] = set()
        for var, box in self.cards.items():
            _card(drawn, scene, var, box, used)
        key = chips.key(used)
        if any(scene.value(var) is not None for var in self.cards):
            key.append((_assigned, "assigned"))
        drawn.legend(key)
        for line in self._notes if self.cards else ["(no variables)"]:
            drawn.note(line)
        return drawn

    def _lines_of(self, index: int) -> list[tuple[Box, Box]]:
        cards = [self.cards[var] for var in self._scopes.get(index, ())]
        if index in self.boxes:
            return [(card, self.boxes[index]) for card in cards]
        return [(cards[0], cards[1])] if len(cards) == 2 else []

    def explain(self, drawn: Picture, highlight: Sequence[int]) -> None:
        """Names the constraints: in their place if there is room, and otherwise in a key."""
        at: dict[tuple[int, ...], list[str]] = defaultdict(list)
        for index in highlight[:MAX_NAMED]:
            name = clip(name_of(self._problem, index), 400)
            if index not in self.boxes:
                at[tuple(self._scopes.get(index, ()))].append(name)
            elif "\u2026" in "".join(self._titles[index]):
                drawn.note(name, svg.INK)
        lines = list(chain.from_iterable(map(self._lines_of, highlight[:MAX_NAMED])))
        taken, number = [*self._placed, *filter(None, map(self._corner, at))], 0
        for scope, names in at.items():
            text = "; ".join(names)
            label = self._room_for(text, scope, taken, lines)
            if label and width_of(text, 12) <= _LABEL * 1.5:
                drawn.box(label, svg.PALE_ORANGE, rx=4, stroke=svg.ORANGE)
                drawn.text(label.x, label.y, text, 12)
            else:
                number += 1
                drawn.note(f"{number}: {text}", svg.INK)
                places = (self._room_for("00", scope, taken, avoided) for avoided in (lines, []))
                label = next(filter(None, places), self._corner(scope))
                if label:
                    marks.badge(drawn, label.x, label.y, number)
            taken += [label] if label else []
        if len(highlight) > MAX_NAMED:
            drawn.note(f"... and {len(highlight) - MAX_NAMED:,} more constraints")

    def _room_for(
        self, text: str, scope: Sequence[int], taken: list[Box], lines: list[tuple[Box, Box]]
    ) -> Box | None:
        """On the pair's line, clear of what is `taken` and of the other `lines`."""
        if len(scope) != 2:
            return None
        a, b = (self.cards[var] for var in scope)
        legs = [leg for line in lines if line != (a, b) for leg in pairwise(self.route(*line))]
        points = self.route(a, b)
        own = pairwise([a.toward(points[1]), *points[1:-1], b.toward(points[-2])])
        for ((x, y), (far_x, far_y)), share in product(own, (0.5, 0.35, 0.65, 0.2, 0.8)):
            box = Box(x + (far_x - x) * share, y + (far_y - y) * share, width_of(text, 12) + 8, 20)
            if not (
                box.left < -svg.MARGIN
                or box.left + box.width > self.width + svg.MARGIN
                or any(layout.overlap(box.grown(4), other) for other in taken)
                or any(layout.crosses(*leg, box) for leg in legs)
            ):
                return box
        return None

    def _corner(self, scope: Sequence[int]) -> Box | None:
        if len(scope) != 1:
            return None
        return Box(self.cards[scope[0]].left + 2, self.cards[scope[0]].top + 2, 20, 20)


def _assigned(picture: Picture, x: float, y: float, size: float) -> None:
    picture.box(Box(x, y, size, size - 2), _ASSIGNED, rx=5, stroke=svg.INK)


def _title(scene: Scene, var: int) -> list[str]:
    name = scene.problem.style.variable(var, scene.names.variable(var))
    return wrapped(name, _CARD + 20, 13, bold=True)


def _card_size(scene: Scene, var: int) -> tuple[float, float]:
    """It depends on the declared domain alone, so that a card stays as it is through a run."""
    title, size = _title(scene, var), scene.variables.domain(var).size
    if size <= _MAX_CHIPS:
        labels = [scene.names.value(var, value) for value in range(size)]
        width, height = layout.extent(chips.flow(labels, _room(size)))
    else:
        width, height = _CARD + 20, 3 * svg.LINE
    width = max(width, widest(title, 13, bold=True), 24)
    return width + 2 * _PAD, len(title) * svg.LINE + height + 2 * _PAD + 2


def _room(values: int) -> float:
    return 170 if values in (2, 3, 5) else _CARD - 20


def _card(drawn: Picture, scene: Scene, var: int, box: Box, used: set[str]) -> None:
    title, size, held = _title(scene, var), scene.variables.domain(var).size, scene.value(var)
    is_wiped = scene.is_wiped_out(var)
    edge, thickness = (svg.ALARM, 3) if is_wiped else (svg.INK, 1.2)
    drawn.box(
        box, svg.PAPER if held is None else _ASSIGNED, rx=10, stroke=edge, stroke_width=thickness
    )
    top = box.top + _PAD + len(title) * svg.LINE + 2
    drawn.lines(box.x, (box.top + top) / 2 + 1, title, 13, bold=True)
    if size <= _MAX_CHIPS:
        row = chips.domain(scene, var, range(size) if held is None else [held], _room(size), used)
        drawn.insert(row, box.x - row.width / 2, top)
    else:
        words = scene.spans(var, scene.runs(var) if held is None else [(held, held + 1)])
        if scene.chosen is not None and (chosen := scene.chosen._at(var)) is not None:
            words = f"takes {scene.names.value(var, chosen)}, of {words}"
        lost = size_of(scene.lost(var))
        lines, room = wrapped(words, box.width - _PAD, 12), 2 if lost else 3
        if len(lines) > room:
            lines = [*islice(lines, room - 1), f"\u2026 {scene.size(var):,} in all"]
        drawn.lines(box.x, top + room / 2 * svg.LINE, lines, 12)
        if lost:
            words = f"just lost {lost:,}" if lost < 10**9 else "just lost many"
            drawn.text(box.x, top + 2.5 * svg.LINE, words, 12, svg.ORANGE, bold=True)
    if is_wiped:
        used.add("wiped out")
        marks.wiped_out(drawn, box.left + box.width - 2, box.top + 2, 20)
