"""The search tree of a trace, or the part of it around one step."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from csplab._core import Moment
from csplab._render.canvas import layout, marks, svg
from csplab._render.canvas.lettering import widest, wrapped
from csplab._render.canvas.svg import Box, Mark, Picture
from csplab._render.pictures.scene import first_of
from csplab._render.pictures.style import style_of
from csplab._render.text import transcript
from csplab._render.text.names import Names

MAX_NODES = 160
#: Of the assignments that lead to the first one shown, only so many are drawn.
MAX_ANCESTORS = 81
#: More values than this, rejected one after another, make one leaf.
MAX_REJECTED = 12
ROOT = -1
_TEXT, _GAP, _GAP_FOR_JUMPS = 110, 5, 20


class Node(NamedTuple):
    parent: int
    #: The index of the step that makes it, or that follows its rejection.
    step: int
    var: int
    value: int
    #: For rejected values: how many, and how many of the domain lie between `value` and them.
    rejected: int = 0
    skipped: int = 0


class _Jump(NamedTuple):
    step: int
    source: int
    target: int


class _Style(NamedTuple):
    fill: str
    edge: str
    thickness: float = 1.2
    dashes: str | None = None


_STYLES = {
    "current": _Style(svg.PALE_ORANGE, svg.ORANGE, 3),
    "path": _Style(svg.PALE_BLUE, svg.BLUE),
    "past": _Style(svg.PAPER, svg.MUTED),
    "rejected": _Style(svg.PALE_ALARM, svg.ALARM),
    "future": _Style(svg.PAPER, svg.FAINT, 1, "2 3"),
}


class Tree:
    """A node is known by its place in the order in which the search met them."""

    def __init__(self, end: Moment, complete: bool, rejected: bool = False) -> None:
        self.end, self.problem, self._complete = end, end._definition, complete
        self.nodes: list[Node] = []
        self.jumps: list[_Jump] = []
        #: The nodes that branch and bound gave up, as they could not beat the best so far.
        self.bounded: set[int] = set()
        #: The node that stands before the first step, and after each.
        self._standing = [ROOT]
        for kind, numbers in self.events():
            top, step = self._standing[-1], len(self._standing) - 1
            if kind == "assign":
                self._standing.append(len(self.nodes))
                self.nodes.append(Node(top, step, *numbers))
            elif kind in ("undo", "jump"):
                self._standing.append(self.nodes[top].parent)
                if kind == "jump" and self.nodes[top].var not in numbers:
                    blamed = (node for node in self._path(top) if self.nodes[node].var in numbers)
                    self.jumps.append(_Jump(step, top, next(blamed, ROOT)))
            elif kind == "look":
                self._standing.append(top)
            elif kind == "bound":
                least, best = numbers
                if least is None or (best is not None and least >= best):
                    self.bounded.add(len(self.nodes))
            elif rejected:
                var, first, count = numbers
                if count > MAX_REJECTED:
                    self.nodes.append(Node(top, step, var, first, count))
                else:
                    self.nodes += (Node(top, step, var, first, 1, n) for n in range(count))
        self.inner = {node.parent for node in self.nodes if not node.rejected}
        self._page: _Page | None = None

    def events(self) -> Iterable[tuple[str, list[Any]]]:
        return self.end._events()

    def value_of(self, node: Node) -> str:
        value = node.value
        if node.skipped:
            runs = self.end._after(node.step).domains._runs(node.var)
            onward = [(max(start, value), stop) for start, stop in runs if stop > value]
            value = first_of(onward, node.skipped + 1)[-1]
        text = Names.of(self.problem).value(node.var, value)
        return f"{text} and {node.rejected - 1:,} more" if node.rejected > 1 else text

    def tip(self, node: Node) -> str:
        return transcript.move(self.end._step(node.step))

    def ending(self, node: int) -> Mark | None:
        if node in self.inner:
            return None
        step = self.end._step(self.nodes[node].step)
        if step._is_stuck() and not step.is_solved:
            return marks.wiped_out
        return _bounded if node in self.bounded else marks.solved if step.is_solved else None

    def key(self) -> list[tuple[Mark, str]]:
        key: list[tuple[Mark, str]] = [(marks.wiped_out, "dead end"), (marks.solved, "solution")]
        return key + [(_bounded, "cannot beat the best so far")] * bool(self.bounded)

    @property
    def is_a_line(self) -> bool:
        """Whether nothing was undone or rejected."""
        return self._standing[1:] == list(range(len(self.nodes)))

    @property
    def least_width(self) -> float:
        """What a pane needs for the page that was last drawn."""
        return self._page.least_width if self._page else 0

    def _path(self, node: int) -> list[int]:
        path = []
        while node != ROOT:
            path.append(node)
            node = self.nodes[node].parent
        return path

    def picture(self, after: int | None = None, size: int = MAX_NODES) -> Picture:
        """The first nodes; or the page of them that the search is on `after` some steps."""
        length = len(self._standing) - 1
        steps = length if after is None else after
        # What is rejected at the very end is followed by no step.
        seen = steps + 1 if steps == length else steps
        made = 0 if after is None else bisect_left(self.nodes, seen, key=lambda node: node.step)
        first = max(0, made - 1) // size * size
        page = range(len(self.nodes))[first : first + size]
        current = None if after is None else self._standing[after]
        shown = {*page, *(self._path(first)[: MAX_ANCESTORS + 1] if page else ())}
        nodes = sorted(shown if current is None else (shown | {current}) - {ROOT})
        if self._page is None or self._page.nodes != nodes:
            self._page = _Page(self, nodes)
        picture = self._page.picture(current, set(self._path(self._standing[steps])), seen)
        if len(self.nodes) > size:
            what = "values" if self._page.has_rejected else "assignments"
            picture.note(f"Shown: {what} {first + 1:,} to {page.stop:,} of {len(self.nodes):,}.")
        if not self._complete:
            picture.note("The trace was cut short by max_steps.")
        return picture


class _Page:
    """Some nodes, laid out once so that they keep still from step to step."""

    def __init__(self, tree: Tree, nodes: list[int]) -> None:
        self._tree, self.nodes = tree, nodes
        self._names, style = Names.of(tree.problem), style_of(tree.problem)
        depths, self._parents = {ROOT: 0}, {}
        levels: dict[int, set[int]] = {}
        for node in nodes:
            parent = tree.nodes[node].parent
            self._parents[node] = parent if parent in depths else ROOT
            depths[node] = depths[self._parents[node]] + 1
            levels.setdefault(depths[node], set()).add(tree.nodes[node].var)
        # With one variable to a level, its name goes in the margin. Otherwise each node has it.
        by_level = all(len(level) == 1 for level in levels.values())
        self._texts = {}
        for node in nodes:
            var = tree.nodes[node].var
            name = style.short_variable(var, self._names.variable(var))
            above = [] if by_level else wrapped(name, _TEXT, 12)
            self._texts[node] = [*above, *wrapped(tree.value_of(tree.nodes[node]), _TEXT, 12)]
        self._margin = {
            depth: wrapped(style.variable(var, self._names.variable(var)), _TEXT + 20, 12)
            for depth, (var, *_) in (levels.items() if by_level else ())
        }
        self._left = max((widest(lines, 12) + 8 for lines in self._margin.values()), default=0)
        widths = {node: max(23, widest(lines, 12) + 10) for node, lines in self._texts.items()}
        gap = _GAP_FOR_JUMPS if tree.jumps else _GAP
        xs = layout.tree_columns(self._parents, {n: w + gap for n, w in widths.items()}, ROOT)
        tallest = max(map(len, [*self._texts.values(), *self._margin.values()]), default=1)
        self._level = tallest * svg.LINE + 23
        self._boxes = {ROOT: Box(self._left + xs[ROOT], 8, 10, 10)}
        for node, lines in self._texts.items():
            x, y = self._left + xs[node], 8 + depths[node] * self._level
            self._boxes[node] = Box(x, y, widths[node], len(lines) * svg.LINE + 5)
        self._extent = layout.extent(list(self._boxes.values()))
        self._jumps = [j for j in tree.jumps if j.source in self._boxes and j.target in self._boxes]
        self._drawn_edge, self._drawn_node = svg.remembered(self._edge), svg.remembered(self._node)
        self._drawn_margin = svg.remembered(self._pinned)
        self._places = {node: place for place, node in enumerate(nodes)}
        self._done = ["rejected" if tree.nodes[node].rejected else "past" for node in nodes]
        self.has_rejected = "rejected" in self._done
        #: The width in which two nodes can be seen side by side.
        self.least_width = self._left + 2 * (max(widths.values(), default=0) + gap) + svg.MARGIN

    @cached_property
    def _tips(self) -> dict[int, str]:
        nodes = {node: self._tree.nodes[node] for node in self.nodes}
        return {
            node: f"Step {each.step + 1}: {self._tree.tip(each)}"
            for node, each in nodes.items()
            if not each.rejected
        }

    @cached_property
    def _endings(self) -> dict[int, Mark | None]:
        return {node: self._tree.ending(node) for node in self._tips}

    def picture(self, current: int | None, path: set[int], steps: int) -> Picture:
        tree, boxes, jumps, (width, height) = self._tree, self._boxes, self._jumps, self._extent
        alt = f"Search tree of {len(tree.nodes)} nodes."
        picture = Picture(max(240, width + (24 if jumps else 0)), height + 22, alt)
        states = self._states(current, path, steps)
        picture.parts += map(self._drawn_edge, self.nodes, states)
        if current == ROOT:
            picture.circle(*boxes[ROOT].middle, 7, svg.ORANGE, data_focus="")
        else:
            picture.circle(*boxes[ROOT].middle, 5, svg.INK)
        for jump in jumps:
            if jump.step < steps:
                _arrow(picture, boxes[jump.source], boxes[jump.target], jump.step + 1)
        picture.parts += map(self._drawn_node, self.nodes, states)
        if self._margin:
            picture.parts.append(self._drawn_margin())
        key = tree.key()
        if jumps:
            key.append((marks.jump, "backjump"))
        if self.has_rejected:
            key.append((_rejected, "rejected"))
        picture.legend(key)
        return picture

    def _states(self, current: int | None, path: set[int], steps: int) -> list[str]:
        made = bisect_left(self.nodes, steps, key=lambda node: self._tree.nodes[node].step)
        states = self._done[:made] + ["future"] * (len(self.nodes) - made)
        for node in path.intersection(self._places):
            states[self._places[node]] = "current" if node == current else "path"
        return states

    def _pinned(self, picture: Picture) -> None:
        """A widget keeps the levels' names in view while the tree scrolls."""
        with picture.group(data_pinned=""):
            width, height = self._left + svg.MARGIN - 4, self._extent[1] + 8
            picture.rect(1 - svg.MARGIN, 0, width, height, svg.PAPER)
            for depth, lines in self._margin.items():
                picture.lines(0, 8 + depth * self._level, lines, 12, svg.MUTED, anchor="start")

    def _edge(self, picture: Picture, node: int, state: str) -> None:
        color, thickness = (svg.BLUE, 2.5) if state in ("current", "path") else (svg.FAINT, 1.2)
        above, box = self._boxes[self._parents[node]], self._boxes[node]
        start, end = (above.x, above.y + above.height / 2), (box.x, box.top)
        picture.line(start, end, color, thickness, stroke_dasharray=_STYLES[state].dashes)

    def _node(self, picture: Picture, node: int, state: str) -> None:
        style, box, facts = _STYLES[state], self._boxes[node], self._tree.nodes[node]
        ending = None if state == "future" else self._endings.get(node)
        with picture.group(
            self._tips.get(node, "Rejected"),
            data_step=None if facts.rejected else str(facts.step + 1),
            data_focus="" if state == "current" else None,
        ):
            picture.box(
                box,
                svg.PALE_GREEN if ending is marks.solved else style.fill,
                rx=0 if facts.rejected else 11,
                stroke=style.edge,
                stroke_width=style.thickness,
                stroke_dasharray=style.dashes,
            )
            ink = svg.MUTED if state == "future" else svg.INK
            picture.lines(box.x, box.y, self._texts[node], 12, ink)
            if ending:
                size = 24 if ending is marks.solved else 14
                ending(picture, box.x, box.top + box.height + size / 2, size)


def _arrow(picture: Picture, source: Box, target: Box, step: int) -> None:
    """It bends to the right, where the search has not yet been."""
    bend = max(source.left + source.width, target.left + target.width) + 26
    via = bend, (source.y + target.y) / 2
    with picture.group(f"Step {step}: a backjump", data_jump=str(step)):
        picture.arrow(source.toward(via), target.grown(1).toward(via), svg.PURPLE, 2.2, via)


def _bounded(picture: Picture, x: float, y: float, size: float) -> None:
    picture.line((x - size * 0.6, y), (x + size * 0.6, y), svg.PURPLE, 4)


def _rejected(picture: Picture, x: float, y: float, size: float) -> None:
    picture.box(Box(x, y, size - 3, size - 3), svg.PALE_ALARM, stroke=svg.ALARM)
