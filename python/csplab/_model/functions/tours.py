"""Conditions on successors: each place says which comes next."""

from collections.abc import Iterable, Mapping
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, integer
from csplab._base.errors import ModelError
from csplab._model import inputs
from csplab._model.expressions.operators import Expression, condition
from csplab._model.functions.items import beside, constant_amounts, items_of, names_of


def circuit(successors: Iterable[Any]) -> Expression:
    """The condition that the `successors` make one cycle through the places 0 to n - 1.

    `successors[i]` is the place that comes after place i.

    >>> p = Problem()
    >>> p.add(circuit(p.vars(range(4), range(4))))
    >>> p.count()
    6
    """
    items = items_of(successors, "successors")
    return condition("circuit", items, (), ("circuit", len(items)), magnitude=len(items))


def subcircuit(successors: Iterable[Any]) -> Expression:
    """As `circuit`, but a place that is its own successor is left out. All may be left out.

    >>> p = Problem()
    >>> p.add(subcircuit(p.vars(range(3), range(3))))
    >>> p.count()
    6
    """
    items = _successors(successors)
    return condition("subcircuit", items, (), ("subcircuit", len(items)), magnitude=len(items))


def _successors(things: Any) -> list[Expression]:
    items = items_of(things, "successors")
    limits.check(len(items) ** 2, limits.CHOICES, "places times successors")
    return items


def routes(successors: Iterable[Any], depots: int, demands: Any, capacity: int) -> Expression:
    """The condition that vehicles leave a depot and between them visit every customer once.

    The first places are copies of the depot, one for each vehicle, and `depots` says how many. The
    rest are customers. The `successors` make one circuit, and the `demands` between two depots add
    up to at most the `capacity`. There is a demand for each customer, or for each place with 0 for
    a depot.

    >>> p = Problem()
    >>> after = p.vars(["van 1", "van 2", "mill", "farm", "inn"], range(5))
    >>> p.add(routes(after, 2, {"mill": 3, "farm": 4, "inn": 2}, 5))
    >>> p.count()
    4
    """
    items, depots = _successors(successors), integer(depots, "depots", 1)
    if depots > len(items):
        raise ModelError(f"there are {depots} depots among only {len(items)} places")
    if isinstance(demands, Mapping) or inputs.is_series(demands):
        table = inputs.lookup(demands, "demands")
        if isinstance(table, Mapping):
            table = _by_place(table, inputs.labels_of(successors) or names_of(items), depots, items)
        demands = table
    elif not isinstance(demands, Iterable):
        demands = beside(None, items[depots:], demands, "demands", "customers")
    loads = constant_amounts(items_of(demands, "demands"), "demands")
    loads = [0] * depots + loads if len(loads) == len(items) - depots else loads
    if len(loads) != len(items):
        raise ModelError(
            f"there are {len(loads)} demands for {len(items) - depots} customers and {depots} "
            "depots; give one for each customer, or one for each place"
        )
    if any(loads[:depots]):
        raise ModelError(
            f"places 0 to {depots - 1} are depots, so their demands must be 0, not "
            f"{brief(loads[:depots])}"
        )
    if isinstance(capacity, Iterable):
        raise TypeError(f"all vehicles have one capacity, which is an int, not {brief(capacity)}")
    [room] = constant_amounts([capacity], "capacities")
    form = "routes", len(items), str(depots), brief(loads), str(room)
    arguments = [depots], loads, [min(room, sum(loads))]
    return condition("routes", items, arguments, form, 2 * sum(loads))


def _by_place(
    table: Mapping[Any, Any], labels: list[Any] | None, depots: int, items: list[Expression]
) -> list[Any]:
    """Demands by the places' labels or else their numbers. A depot needs none."""
    if labels is None or not any(label in table for label in labels):
        labels = list(range(len(items)))
    if labels == list(range(len(items))) and len(items) in table and 0 not in table:
        raise ModelError(
            f"places count from 0 to {len(items) - 1}, but the demands have {len(items)} and not "
            "0; subtract 1 from keys that count from 1, or leave out those of no place"
        )
    at_depots = [table.get(label, 0) for label in labels[:depots]]
    return at_depots + inputs.one_each(table, labels[depots:], "demands")
