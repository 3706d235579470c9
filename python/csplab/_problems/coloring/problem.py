"""`GraphColoring`, and the textbook's map of Australia."""

from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from typing import Any

from csplab._base.arguments import brief, integer, plain
from csplab._base.errors import ModelError, warn
from csplab._model import inputs
from csplab._model.constraints.by_names import table_steps
from csplab._model.constraints.declared import Declared
from csplab._model.definition import Definition
from csplab._problems.coloring import dimacs
from csplab._problems.coloring import graphs as graph_reader
from csplab._problems.coloring.style import GraphStyle
from csplab._problems.problem import Problem

_NEIGHBOR = "its neighbor {other} is {value}"
Colors = int | Iterable[Hashable]

#: Each region's later neighbors, and where it lies on the map.
_AUSTRALIA = {
    "WA": (["NT", "SA"], (0.0, 0.95)),
    "NT": (["SA", "Q"], (1.15, 0.0)),
    "Q": (["SA", "NSW"], (2.5, 0.25)),
    "NSW": (["SA", "V"], (2.85, 1.35)),
    "V": (["SA"], (2.2, 2.2)),
    "SA": ([], (1.3, 1.25)),
    "T": ([], (2.45, 3.1)),
}


class GraphColoring(Problem):
    """Color a graph so that neighbors differ.

    `graph` is a dict of neighbors, a list of edges, an adjacency matrix, a DataFrame of either,
    or a networkx graph. `colors` is the colors, or a count k for 0 to k - 1. An edge from a vertex
    to itself is dropped, with a warning.

    >>> GraphColoring([("a", "b"), ("b", "c")], 2).count()
    2
    """

    def __init__(self, graph: Any, colors: Colors) -> None:
        vertices, edges = graph_reader.read(graph)
        self._declare(vertices, edges, _palette(colors, vertices))

    def _declare(
        self,
        vertices: list[Any],
        edges: Iterable[tuple[Any, Any]],
        colors: range | list[Any],
        allowed: Mapping[Any, list[int]] | None = None,
        positions: list[tuple[float, float]] | None = None,
    ) -> None:
        style = GraphStyle(len(vertices), positions)
        draft = Definition(GraphColoring, style)
        draft.variables.add(vertices, colors)
        pairs: dict[tuple[int, ...], None] = {}
        for a, b in edges:
            pairs[tuple(sorted((draft.variables.index(a), draft.variables.index(b))))] = None
        for a, b in pairs:
            if a == b:
                warn(f"dropped the edge from {brief(vertices[a])} to itself")
            else:
                style.edges.append((a, b))
                draft.add(Declared("all_different", (a, b), (None,), None, _NEIGHBOR))
        palette = draft.variables.domain(0).items
        for vertex, positions_allowed in (allowed or {}).items():
            cells = [palette[at] for at in positions_allowed if at < len(palette)]
            name, reason = f"the colors for {vertex}", "that is not among the colors listed for it"
            scope = [draft.variables.index(vertex)]
            draft.add(Declared("expression", scope, (table_steps(1, cells),), name, reason))
        kept = [(vertices[a], vertices[b]) for a, b in style.edges]
        draft.mark_ready_made(
            vertices=vertices, edges=kept, colors=palette, allowed=allowed, positions=positions
        )
        self._begin(draft)

    @classmethod
    def _rebuild(cls, blank: Any, **arguments: Any) -> None:
        blank._declare(**arguments)

    @classmethod
    def read(cls, path: str | PathLike[str], colors: Colors) -> "GraphColoring":
        """Reads the file at `path`: DIMACS, whose vertices count from 1, or a table of edges.

        `colors` is the colors, or a count k for 0 to k - 1. Color k in an `f` line is the k-th of
        them.

        >>> _ = Path("triangle.col").write_text("p edge 3 3\\ne 1 2\\ne 2 3\\ne 1 3")
        >>> GraphColoring.read("triangle.col", 3).count()
        6
        """
        graph, problem = dimacs.read(path), object.__new__(cls)
        vertices = list(graph.vertices)
        problem._declare(vertices, graph.edges, _palette(colors, vertices), graph.allowed)
        return problem

    @classmethod
    def australia(cls, colors: Colors = ("red", "green", "blue")) -> "GraphColoring":
        """The textbook's map: WA, NT, Q, NSW, V, SA and T.

        `colors` is the colors, or a count k for 0 to k - 1.

        >>> GraphColoring.australia().count()
        18
        """
        edges = [(region, other) for region, (others, _) in _AUSTRALIA.items() for other in others]
        problem = object.__new__(cls)
        regions, positions = list(_AUSTRALIA), [at for _, at in _AUSTRALIA.values()]
        problem._declare(regions, edges, _palette(colors, regions), None, positions)
        return problem


def _palette(colors: Any, vertices: list[Any]) -> range | list[Any]:
    if isinstance(colors, str) and colors.strip().isdigit():
        raise ModelError(
            f"each character of {brief(colors)} would be a color; for so many colors, pass "
            f"int({brief(colors)})"
        )
    if isinstance(plain(colors), Iterable):
        return inputs.domain(colors, vertices, "colors")
    return range(integer(colors, "the number of colors", 0))
