"""Finds the tour or the fleet among a problem's constraints, and has it drawn."""

from collections.abc import Mapping, Sequence, Set
from itertools import pairwise
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, suggestion
from csplab._base.errors import ModelError
from csplab._core import Assignment
from csplab._model import inputs
from csplab._model.expressions.evaluation import value_in
from csplab._render.canvas.svg import Picture, Point
from csplab._render.pictures import routes as maps
from csplab._render.pictures.timetables import text_of, texts_of
from csplab._views.optimum import Optimum
from csplab._views.required import globals_of, label_of, solution_of
from csplab._views.results import Result


class Route(Result):
    """What `route` gives. `order` is the places' numbers as they are visited, from the lowest.

    `points` has an (x, y) for each place, or is `None`. `labels` has a name for each place. A fleet
    also has the names of its `vehicles`, whose depots are the first places, the `demands` of all
    places, and a `capacity`.

    >>> Route([0, 2, 1], None, ["a", "b", "c"])
    a -> c -> b -> a
    """

    # Older pickles have none of these.
    _vehicles: Sequence[str] = ()
    _demands: Sequence[int] = ()
    _capacity = 0

    def __init__(
        self,
        order: list[int],
        points: list[Point] | None,
        labels: list[Any],
        vehicles: Sequence[str] = (),
        demands: Sequence[int] = (),
        capacity: int = 0,
    ) -> None:
        self.order, self._points, self._labels = order, points, labels
        self._vehicles, self._demands, self._capacity = vehicles, demands, capacity

    def _paths(self) -> list[list[int]]:
        """Each vehicle's places, with both ends."""
        closed = self.order + self.order[:1]
        if not self._vehicles:
            return [closed]
        ends = [at for at, place in enumerate(closed) if place < len(self._vehicles)]
        return sorted(closed[start : end + 1] for start, end in pairwise(ends))

    @property
    def stops(self) -> list[list[Any]]:
        """For each vehicle, the labels of its customers in order. A tour is one list of places.

        >>> Route([0, 2, 1], None, ["a", "b", "c"]).stops
        [['a', 'c', 'b']]
        """
        first = 1 if self._vehicles else 0
        return [[self._labels[place] for place in path[first:-1]] for path in self._paths()]

    @property
    def loads(self) -> list[int]:
        """What each vehicle of a fleet carries.

        >>> Route([0, 2, 1], None, ["depot", "a", "b"], ["van"], [0, 3, 4], 9).loads
        [7]
        """
        paths = self._paths() if self._vehicles else []
        return [sum(self._demands[place] for place in path) for path in paths]

    def _picture(self) -> Picture:
        trips = [maps.Trip(path) for path in self._paths()]
        for at, (name, load) in enumerate(zip(texts_of(self._vehicles), self.loads)):
            is_used = len(path := trips[at].path) > 2
            said = f"load {load:,} of {self._capacity:,}" if is_used else "not used"
            trips[at] = maps.Trip(path if is_used else [], f"{name}, {said}")
        # Copies of the depot share a label, which needs no telling apart.
        depots = len(self._vehicles)
        texts = [texts_of([it])[0] for it in self._labels[:depots]] + texts_of(
            self._labels[depots:]
        )
        return maps.picture(trips, texts, self._points, depots)

    def __repr__(self) -> str:
        texts, paths = list(map(text_of, self._labels)), self._paths()
        lines = [" -> ".join(texts[place] for place in path) for path in paths]
        for at, (name, load) in enumerate(zip(self._vehicles, self.loads)):
            said = f"{lines[at]} (load {load} of {self._capacity})"
            lines[at] = f"{name}: {said if len(paths[at]) > 2 else 'not used'}"
        if left_out := sorted(set(range(len(texts))) - set(self.order)):
            lines.append(f"left out: {', '.join(texts[place] for place in left_out)}")
        return "\n".join(filter(None, lines))


def route(assignment: Assignment | Optimum, points: Any = None) -> Route:
    """A map of the problem's `routes` or, failing that, of its first `circuit` or `subcircuit`.

    `assignment` is a solution or an `Optimum`. `points` has an (x, y) for each place, as a list or
    by label. For `routes` it may instead have one for the depot, and then one for each customer.

    >>> p = Problem()
    >>> after = p.array("after", ["van", "bike", "mill", "farm", "inn"], range(5))
    >>> p.add(routes(after, 2, [3, 4, 2], 5), after["van"] == 2)
    >>> route(p.solve(), {"shop": (0, 0), "mill": (2, 1), "farm": (-1, 2), "inn": (3, 0)})
    van: shop -> mill -> inn -> shop (load 5 of 5)
    bike: shop -> farm -> shop (load 4 of 5)
    """
    solution = solution_of(assignment)
    found = [node for _, node in globals_of(solution, "circuit", "subcircuit", "routes")]
    node = next((node for node in found if node._kind == "routes"), found[0])
    order = _order([value_in(item, solution) for item in node._items], node._kind == "subcircuit")
    names = [getattr(item, "name", place) for place, item in enumerate(node._items)]
    labels = list(map(label_of, names))
    labels = labels if len(set(labels)) == len(set(names)) else names
    depots = node._arguments[0][0] if node._kind == "routes" else 0
    vehicles = [
        f"vehicle {at + 1}" if isinstance(label, int) else text_of(label)
        for at, label in enumerate(labels[:depots])
    ]
    places, labels = _located(points, names, labels, depots)
    if not depots:
        return Route(order, places, labels)
    assert node._form is not None  # The arguments have the capacity cut down to the total demand.
    return Route(order, places, labels, vehicles, list(node._arguments[1]), int(node._form[-1]))


def _order(successors: list[Any], may_skip: bool) -> list[int]:
    places = [place for place, after in enumerate(successors) if after != place or not may_skip]
    order = places[:1]
    while len(order) < len(places) and successors[order[-1]] in range(len(successors)):
        order.append(int(successors[order[-1]]))
    if sorted(order) != places or (order and successors[order[-1]] != order[0]):
        raise ModelError(f"the successors {brief(successors)} are not one circuit")
    return order


def _located(
    points: Any, names: list[Any], labels: list[Any], depots: int
) -> tuple[list[Point] | None, list[Any]]:
    """Each place's point, and its label, which the points may supply."""
    plain = ["depot"] * depots + labels[depots:]
    if points is None:
        return None, plain
    if inputs.is_frame(points):
        points = dict(zip(points.index, points.itertuples(False, None)))
    if inputs.is_series(points):
        points = inputs.lookup(points, "points")
    if not isinstance(points, Mapping):
        listed = inputs.sequence(points, "points", limits.VARIABLES)
        return list(map(_point, _one_each(listed, len(labels), depots))), plain
    keys = _keys(points, names, labels, depots)
    for place, key in enumerate(keys):
        own = slice(depots) if place < depots else slice(place, place + 1)
        is_own = key in names[own] + labels[own]
        is_number = isinstance(key, int) and (place < depots or not isinstance(labels[place], int))
        if not is_own and not is_number:
            plain[place] = key
    return [_point(points[key]) for key in keys], plain


def _keys(points: Mapping[Any, Any], names: list[Any], labels: list[Any], depots: int) -> list[Any]:
    """Each place's key: by label, name or number or, if the keys are none of those, in order."""
    for own in (labels, names, list(range(len(labels)))):
        customers = own[depots:]
        if all(key in points for key in own):
            return own
        if depots and len(others := points.keys() - customers) == 1 == len(points) - len(customers):
            return [*others] * depots + customers
    if any(label in points and not isinstance(label, int) for label in labels):
        missing = [label for label in labels[depots:] if label not in points]
        if not missing:
            raise ModelError("the points need just one more than the customers, for the depot")
        hint = suggestion(missing[0], [key for key in points if key not in labels])
        raise ModelError(f"the points have nothing for {brief(missing[0])}{hint}")
    return _one_each(list(points), len(labels), depots)


def _one_each(things: list[Any], places: int, depots: int) -> list[Any]:
    if len(things) == places:
        return things
    if depots and len(things) == places - depots + 1:
        return things[:1] * depots + things[1:]
    hint = f"; or give the depot's and then the {places - depots} customers'" if depots else ""
    raise ModelError(f"there are {len(things)} points for {places} places{hint}")


def _point(point: Any) -> Point:
    try:
        x, y = map(float, point)
        if abs(x) < 1e300 and abs(y) < 1e300 and not isinstance(point, str | Set | Mapping):
            return x, y
    except (TypeError, ValueError, OverflowError):
        pass
    raise ModelError(f"a point is a pair of numbers, not {brief(point)}")
