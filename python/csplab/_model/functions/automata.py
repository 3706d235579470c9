"""`regular`: the rules of a sequence, as an automaton."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, suggestion
from csplab._base.errors import ModelError
from csplab._model import inputs
from csplab._model.expressions.operators import Expression, condition
from csplab._model.functions.items import items_of
from csplab._model.near_misses import near_miss


def regular(
    items: Iterable[Any],
    transitions: Mapping[tuple[Hashable, Hashable], Hashable],
    start: Hashable,
    accepting: Iterable[Hashable] | int,
) -> Expression:
    """The condition that an automaton accepts the values of the `items`, read in order.

    It begins in the state `start`, follows the `transitions`, a dict `{(state, value): state}`, and
    must end in one of the `accepting` states. A missing transition rejects.

    >>> p = Problem()
    >>> no_two_nights = {("rested", "day"): "rested", ("rested", "night"): "tired",
    ...                  ("tired", "day"): "rested"}
    >>> shifts = p.vars(range(5), ["day", "night"])
    >>> p.add(regular(shifts, no_two_nights, "rested", ["rested", "tired"]))
    >>> p.count()
    13
    """
    moves = (
        inputs.lookup(transitions, "transitions") if inputs.is_series(transitions) else transitions
    )
    if not isinstance(moves, Mapping):
        raise TypeError(f"transitions must be {{(state, value): state}}, not {brief(transitions)}")
    if inputs.has_defaults(moves):
        raise TypeError("a missing transition rejects, so defaults cannot count; pass a plain dict")
    found, states = items_of(items), {inputs.constant(start): 0}
    sources, values, targets = [], [], []
    for key, target in moves.items():
        if not isinstance(key, tuple) or len(key) != 2:
            raise ModelError(f"a transition's key is a pair (state, value), not {brief(key)}")
        sources.append(states.setdefault(key[0], len(states)))
        targets.append(states.setdefault(inputs.constant(target), len(states)))
        values.append(inputs.constant(key[1]))
    if sources and 0 not in sources and 0 not in targets:
        hint = suggestion(start, list(states)[1:])
        raise ModelError(f"the start state {brief(start)} is in no transition{hint}")
    ends = _accepting(accepting, states)
    going_on = {*sources, *map(states.get, ends)}
    stuck = [state for state, number in states.items() if number not in going_on]
    if miss := near_miss(stuck, [state for state in states if states[state] in going_on]):
        raise ModelError(
            f"the state {brief(miss[0])} leads nowhere; did you mean {brief(miss[1])}? To reject, "
            "leave the transition out"
        )
    limits.check(len(states) * len(found), 10 * limits.PLACES, "states times items")
    arguments = sources, values, targets, [states[state] for state in ends]
    return condition(
        "regular", found, arguments, ("regular", len(found), f"<{len(states)} states>")
    )


def _accepting(accepting: Any, states: Mapping[Hashable, int]) -> list[Any]:
    """One state, or a collection of them."""
    is_one = isinstance(accepting, str | int | tuple) and accepting in states
    if is_one and not isinstance(accepting, Iterable):
        return [accepting]
    read = inputs.sequence if isinstance(accepting, Mapping) else inputs.members
    ends = read(accepting, "accepting states", limits.VALUES)
    unknown = [state for state in ends if state not in states]
    if is_one and not unknown and ends != [accepting]:
        raise ModelError(
            f"{brief(accepting)} could be one accepting state or several; write "
            f"{brief([accepting])} or {brief(ends)}"
        )
    if unknown and not is_one:
        state = accepting if isinstance(accepting, str) else unknown[0]
        hint = suggestion(state, states)
        raise ModelError(f"the accepting state {brief(state)} is in no transition{hint}")
    return [accepting] if is_one else ends
