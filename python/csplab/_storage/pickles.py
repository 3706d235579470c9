"""The pickle format: users' names and values, and the calls that make an object again.

Stored pickles name the `load_` functions, as `csplab._pickles` has them, so none may change.
"""

import os
import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

from csplab._base.errors import FormatError
from csplab._core import RULES, Assignment, Domains, Moment, Step, Stepper, View
from csplab._model.advice import Stage
from csplab._model.constraints import by_names
from csplab._model.constraints.declared import Declared
from csplab._model.definition import Definition
from csplab._model.expressions.programs import OPERATORS
from csplab._model.preferences import Soft
from csplab._model.variables import Variables
from csplab._results import states

FORMAT = 3
KINDS = ("answers", "predicate", "expression")
_STEP_KINDS = frozenset([*RULES, *OPERATORS])
Recipe = dict[str, Any]
Reduced = tuple[Callable[..., Any], tuple[Any, ...]]
#: An event's kind, and then its variables and values.
_Event = tuple[Any, ...]


def recipe(problem: Definition, with_constraints: bool = True) -> Recipe:
    """Kept, so that many objects share one copy in a pickle."""
    return problem.derived(_whole_recipe if with_constraints else _recipe_of_variables)


def _recipe_of_variables(problem: Definition) -> Recipe:
    variables = problem.variables
    added = groupby(range(problem.ready_variables, variables.size), variables.domain)
    return {
        "format": FORMAT,
        "kind": problem.kind,
        "arguments": problem.arguments,
        "dropped": problem.dropped,
        "lineage": variables.problem_id,
        "variables": [(variables.names_at(list(run)), domain.items) for domain, run in added],
        "constraints": [],
        "preferences": [],
    }


def _whole_recipe(problem: Definition) -> Recipe:
    constraints = [
        (each.kind, problem.variables.names_at(each.scope), each.arguments, each.name)
        for each in problem.constraints[problem.ready_constraints :]
    ]
    preferences = list(map(tuple, problem.preferences))
    own = {"constraints": constraints, "preferences": preferences}
    advice = [(problem.variables.names_at(scope), *rest) for scope, *rest in problem.advice]
    return _recipe_of_variables(problem) | own | ({"advice": advice} if advice else {})


def _from_format_1(old: Recipe) -> Recipe:
    constraints = []
    for kind, scope, *data in old["constraints"]:
        name = None
        if kind == "linear":
            data = [list(scope.values()), *data]
        elif kind == "table":
            data = [[cell for row in data[0] for cell in row]]
        elif kind in ("answers", "predicate"):
            name = (match := re.fullmatch('the constraint "(.*)"', data[1], re.DOTALL)) and match[1]
        if kind == "predicate":
            places, scope = scope, list(dict.fromkeys(scope))
            data.append(list(map(scope.index, places)))
        constraints.append((kind, list(scope), tuple(data), name))
    return old | {"format": 2, "dropped": [], "lineage": os.urandom(8), "constraints": constraints}


def _from_format_2(old: Recipe) -> Recipe:
    steps_of: dict[str, Callable[..., Any]] = {
        "all_different": by_names.all_different_steps,
        "linear": by_names.linear_steps,
        "table": by_names.table_steps,
    }
    constraints = [
        ("expression", scope, (steps_of[kind](len(scope), *arguments),), name)
        if kind in steps_of
        else (kind, scope, arguments, name)
        for kind, scope, arguments, name in old["constraints"]
    ]
    return old | {"format": 3, "constraints": constraints, "preferences": []}


#: Each takes a recipe of that format to the next.
_MIGRATIONS = {1: _from_format_1, 2: _from_format_2}


def follow(recipe: Recipe, problem: Any) -> Any:
    """Sets up a blank instance of a problem class."""
    while recipe["format"] in _MIGRATIONS:
        recipe = _MIGRATIONS[recipe["format"]](recipe)
    if recipe["format"] != FORMAT:
        raise FormatError("this pickle is from a newer csplab; upgrade to load it")
    # The public class's methods, since a subclass's own have run once already.
    public = recipe["kind"]
    public._rebuild(problem, **recipe["arguments"])
    for dropped in recipe["dropped"]:
        problem._begin(problem._draft.without(set(dropped)))
    problem._draft.variables.problem_id = recipe["lineage"]
    for names, values in recipe["variables"]:
        public._declare_variables(problem, names, values)
    for kind, names, arguments, name in recipe["constraints"]:
        steps = arguments[0] if kind == "expression" else ()
        kind = next((step[0] for step in steps if step[0] not in _STEP_KINDS), kind)
        if kind not in KINDS:
            raise FormatError(
                f"this pickle has a constraint of the unknown kind {kind!r}; upgrade to load it"
            )
        problem._add(Declared(kind, problem._draft.variables.indices(names), arguments, name))
    for names, *rest in recipe.get("advice", ()):
        problem._draft.advice += (Stage(problem._draft.variables.indices(names), *rest),)
    problem._add_preferences([Soft(*each) for each in recipe["preferences"]])
    return problem


def _definition(recipe: Recipe) -> Definition:
    """Objects that were pickled together share their recipe, and so this too."""
    if "loaded" not in recipe:
        recipe["loaded"] = follow(recipe, object.__new__(recipe["kind"]))._definition
    loaded: Definition = recipe["loaded"]
    return loaded


def _labelled(variables: Variables, kind: str, numbers: list[Any]) -> _Event:
    if kind == "bound":
        return kind, *numbers
    if kind in ("assign", "reject"):
        var, value, *count = numbers
        return kind, variables.names[var], variables.value_at(var, value), *count
    return kind, *variables.names_at(numbers)


def _indexed(variables: Variables, event: _Event) -> tuple[str, list[int]]:
    kind, *labels = event
    if kind == "bound":
        return kind, labels
    if kind in ("assign", "reject"):
        return kind, [*variables.locate(*labels[:2]), *labels[2:]]
    if kind not in ("undo", "jump"):
        raise FormatError(
            f"this pickle has a step of the unknown kind {kind!r}; upgrade to load it"
        )
    return kind, variables.indices(labels)


def history(moment: Moment) -> tuple[Any, ...]:
    """The origin, and the events in blocks of 2^k steps.

    Moments of one history share both, so a list of n steps takes n log n and not n squared.
    """
    problem, memo = moment._definition, moment._memo
    variables, length = problem.variables, moment._length()
    if "origin" not in memo:
        givens, inference, ruled_out = states.origin_of(moment)
        labels = [_labelled(variables, "assign", list(given))[1:] for given in givens]
        start = labels, inference, ruled_out
        memo["origin"] = {"recipe": recipe(problem), "start": start, "scale": memo.get("scale")}
    blocks, first = [], 0
    while first < length:
        span = first, first + (1 << (length - first).bit_length() - 1)
        if span not in memo:
            memo[span] = [_labelled(variables, *event) for event in moment._events(*span)]
        blocks.append(memo[span])
        first = span[1]
    rejected = [_labelled(variables, *event) for event in moment._events(length)]
    return memo["origin"], blocks, rejected


def _at_origin(origin: dict[str, Any]) -> Stepper:
    problem, (givens, inference, ruled_out) = _definition(origin["recipe"]), origin["start"]
    givens = [problem.variables.locate(*given) for given in givens]
    state = states.at_origin(problem, states.Origin(givens, inference, ruled_out))[0]
    state._memo["scale"] = origin.get("scale")
    return state


def _record(state: Stepper, events: list[_Event]) -> None:
    state._record([_indexed(state._definition.variables, event) for event in events])


def of_view(view: View) -> Reduced:
    # Snapshots leave the added constraints out, so they pickle even if a predicate does not.
    if isinstance(view, Assignment):
        return load_assignment, (recipe(view._definition, False), list(view.items()))
    if isinstance(view, Domains):
        source = view._source.assignment if isinstance(view._source, Moment) else view._source
        runs = list(map(view._runs, range(len(view))))
        return load_runs, (recipe(view._definition, False), runs, source)
    if not isinstance(view, Step):
        raise TypeError(f"cannot pickle a {type(view).__name__}")
    return load_step, history(view)[:2]


def of_problem(kind: type[Any], problem: Definition, *arguments: Any) -> Reduced:
    return load_of_problem, (kind, recipe(problem), *arguments)


def of_moment(kind: type[Any], moment: Moment, *arguments: Any) -> Reduced:
    return load_of_moment, (kind, history(moment), *arguments)


def load_of_problem(kind: type[Any], recipe: Recipe, *arguments: Any) -> Any:
    return kind(_definition(recipe), *arguments)


def load_of_moment(kind: type[Any], history: tuple[Any, ...], *arguments: Any) -> Any:
    return getattr(kind, "_of", kind)(replayed(*history), *arguments)


def replayed(origin: dict[str, Any], blocks: list[list[_Event]], last: list[_Event]) -> Stepper:
    state = _at_origin(origin)
    for events in [*blocks, last]:
        _record(state, events)
    return state


def load_step(origin: dict[str, Any], blocks: list[list[_Event]]) -> Step:
    """Steps of one history share one state, which grows to hold the latest of them."""
    if "loaded" not in origin:
        origin |= {"loaded": _at_origin(origin), "events": 0}
    state: Stepper = origin["loaded"]
    end = 0
    for events in blocks:
        _record(state, events[max(0, origin["events"] - end) :])
        end += len(events)
        origin["events"] = max(origin["events"], end)
    return state._step(state._steps_in(end) - 1)


def load_assignment(recipe: Recipe, items: list[tuple[Any, Any]]) -> Assignment:
    problem = _definition(recipe)
    values = dict(problem.variables.locate(*item) for item in items)
    return Assignment._of(problem, [values.get(var) for var in range(problem.variables.size)])


def load_runs(recipe: Recipe, runs: list[list[tuple[int, int]]], source: Any) -> Domains:
    problem = _definition(recipe)
    return Domains._of(problem, [d.size for d in problem.variables.domains()], runs, source)


def load_domains(recipe: Recipe, domains: list[list[Any]], source: Any) -> Domains:
    """Format 1."""
    variables = _definition(recipe).variables
    kept = (
        [variables.locate(n, v)[1] for v in values] for n, values in zip(variables.names, domains)
    )
    return load_runs(recipe, [[(value, value + 1) for value in values] for values in kept], source)


for _name, _function in list(globals().items()):
    if _name.startswith("load_"):
        _function.__module__ = "csplab._pickles"
