"""Constraints on successors: as CP-SAT's circuit where they must hold, and else as a walk."""

from collections.abc import Sequence

from csplab._solve.cp_sat.arithmetic import item_at, place_of
from csplab._solve.cp_sat.terms import FALSE, FAR, TRUE, Term, Terms, fixed, minus, negated, total

#: From, to, and whether it is taken.
_Arc = tuple[int, int, Term]


def _post(terms: Terms, successors: Sequence[Term], may_skip: bool) -> list[_Arc]:
    nodes, arcs = range(len(successors)), []
    for node, successor in enumerate(map(terms.short, successors)):
        gap = 0 if may_skip else 1
        terms.require_within(successor, [(0, node - gap), (node + gap, nodes[-1])])
        values = terms.values(successor)
        # Every node needs an arc, even a false one, or CP-SAT would leave it out of the tour.
        arcs.append((node, node, terms.equal(successor, fixed(node)) if may_skip else FALSE))
        others = (to for to in nodes if to != node and to in values)
        arcs += [(node, to, terms.equal(successor, fixed(to))) for to in others]
    terms.model.add_circuit([(node, to, terms.literal(truth)) for node, to, truth in arcs])
    return arcs


def _walk(terms: Terms, successors: Sequence[Term], start: Term) -> tuple[list[Term], Term]:
    """Where each step leads, for as many steps as there are nodes, and whether all are nodes."""
    places = [place_of(terms, successor, range(len(successors))) for successor in successors]
    steps, stops = [terms.short(place) for place, _ in places], [start]
    for _ in steps:
        stops.append(item_at(terms, steps, stops[-1]))
    return stops[1:], terms.all(is_node for _, is_node in places)


def _is_one_round(terms: Terms, stops: Sequence[Term]) -> Term:
    """Whether the walk from 0 comes back for the first time at its last step."""
    are_back = [terms.equal(stop, FALSE) for stop in stops]
    return terms.all([*map(negated, are_back[:-1]), *are_back[-1:]])


def circuit(terms: Terms, successors: Sequence[Term], is_required: bool) -> Term:
    if is_required and len(successors) > 1:
        _post(terms, successors, may_skip=False)
        return TRUE
    stops, are_nodes = _walk(terms, successors, FALSE)
    return terms.all([are_nodes, _is_one_round(terms, stops)])


def subcircuit(terms: Terms, successors: Sequence[Term], is_required: bool) -> Term:
    if is_required and successors:
        _post(terms, successors, may_skip=True)
        return TRUE
    # The walk from the first node that is not left out must meet all such nodes, itself too.
    are_out = [terms.equal(successor, fixed(node)) for node, successor in enumerate(successors)]
    start = FALSE
    for node in reversed(range(len(successors))):
        start = terms.either(are_out[node], start, fixed(node))
    stops, are_nodes = _walk(terms, successors, start)
    are_met = (
        terms.any([is_out, *(terms.equal(stop, fixed(node)) for stop in stops)])
        for node, is_out in enumerate(are_out)
    )
    is_back = terms.any(terms.equal(stop, start) for stop in stops) if stops else TRUE
    # A walk that ends in a node that is left out never comes back.
    return terms.all([are_nodes, is_back, *are_met])


def routes(
    terms: Terms,
    successors: Sequence[Term],
    depots: int,
    demands: Sequence[int],
    capacity: int,
    is_required: bool,
) -> Term:
    if max(demands) > capacity:
        return FALSE
    if is_required and len(successors) > 1:
        loads = [FALSE] * depots + [terms.between(own, capacity) for own in demands[depots:]]
        for node, to, is_taken in _post(terms, successors, may_skip=False):
            if to >= depots:
                terms.require_within(minus(loads[to], loads[node]), [(demands[to], FAR)], is_taken)
        return TRUE
    stops, are_nodes = _walk(terms, successors, FALSE)
    load, truths = FALSE, [are_nodes, _is_one_round(terms, stops)]
    for stop in stops:
        more = total([(load, 1), (item_at(terms, list(map(fixed, demands)), stop), 1)])
        load = terms.either(terms.less(stop, fixed(depots)), FALSE, more)
        truths.append(terms.at_most(load, fixed(capacity)))
    return terms.all(truths)
