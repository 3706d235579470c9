"""`add_all_different`, `add_linear` and `add_table`: expressions that are spelled with names.

Each checks its own arguments, and writes its expression's steps directly, which is several times as
quick as making the nodes. The last step's form is the method's name, for `wording`.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, choice, whole
from csplab._base.errors import LimitError, ModelError
from csplab._model import inputs, slips
from csplab._model.constraints.declared import (
    Declared,
    constraint_name,
    nonempty_scope,
    other_orders,
)
from csplab._model.expressions.programs import Step, variable_step
from csplab._model.variables import Variables

RELATIONS = ("==", "!=", "<", "<=", ">", ">=")


@lru_cache(64)
def _variable_steps(count: int) -> list[Step]:
    return list(map(variable_step, range(count)))


def all_different_steps(count: int, offsets: Sequence[int] | None) -> list[Step]:
    form = "add_all_different", bool(offsets)
    return [
        *_variable_steps(count),
        ("all_different", range(count), [offsets or [0] * count], form),
    ]


@lru_cache(64)
def _plain_steps(count: int) -> list[Step]:
    return all_different_steps(count, None)


def linear_steps(
    count: int,
    weights: Sequence[int],
    relation: str,
    constant: int,
    beyond: int = limits.NUMBER - 1,
) -> list[Step]:
    """The sum never gets as far from 0 as `beyond`, so a constant past that means the same."""
    bound = max(-beyond, min(constant, beyond))
    return [
        *_variable_steps(count),
        ("sum", range(count), (weights, [0]), None),
        ("constant", (), [[bound]], None),
        (relation, (count, count + 1), (), ("add_linear", constant)),
    ]


def table_steps(count: int, cells: Sequence[Any]) -> list[Step]:
    return [*_variable_steps(count), ("table", range(count), [cells, [0]], ("add_table",))]


def _declared(scope: Sequence[int], steps: list[Step], name: Any) -> Declared:
    return Declared("expression", scope, (steps,), constraint_name(name))


def _largest_ints(variables: Variables, scope: Sequence[int], need: str) -> list[int]:
    largest = []
    for var in scope:
        domain = variables.domain(var)
        if domain.largest_int is None:
            raise ModelError(
                f"{need} int values, but those of {brief(variables.names[var])} are {domain}; "
                "use add_constraint for others"
            )
        largest.append(domain.largest_int)
    return largest


def _check_range(magnitude: int) -> None:
    if magnitude >= limits.NUMBER:
        raise LimitError("the sums here can reach 2**61, which is too large; use add_constraint")


def all_different(variables: Variables, names: Any, offsets: Any, name: Any) -> Declared:
    scope = variables.scope(names)
    if offsets is None:
        slips.check_alike(variables, scope)
        return _declared(scope, _plain_steps(len(scope)), name)
    labels = variables.names_at(scope)
    is_by_label = isinstance(offsets, Mapping) or set(labels) <= set(
        inputs.labels_of(offsets) or ()
    )
    if isinstance(offsets, Mapping):
        variables.indices(list(offsets))  # A key that is no variable is a slip.
        offsets = dict.fromkeys(labels, 0) | inputs.with_defaults(offsets, labels)
    offsets = [whole(n, "an offset") for n in inputs.one_each(offsets, labels, "offsets")]
    if inputs.is_unordered(names) and not is_by_label and len(set(offsets)) > 1:
        raise inputs.no_order(names, "variables")
    if len(offsets) != len(scope):
        raise ModelError(f"there are {len(offsets)} offsets for {len(scope)} variables")
    largest = max(_largest_ints(variables, scope, "offsets need"), default=0)
    _check_range(largest + max(map(abs, offsets), default=0))
    return _declared(scope, all_different_steps(len(scope), offsets), name)


def linear(variables: Variables, terms: Any, relation: Any, constant: Any, name: Any) -> Declared:
    if inputs.is_series(terms):
        found = inputs.lookup(terms, "coefficients")
        terms = found if isinstance(found, Mapping) else dict(enumerate(found))
    if not isinstance(terms, Mapping):
        raise TypeError(f"coefficients must be a dict of variable: int, not {brief(terms)}")
    scope = variables.scope(list(terms))
    weights = [whole(weight, "a coefficient") for weight in terms.values()]
    relation = choice(relation, "relation", RELATIONS)
    largest = _largest_ints(variables, scope, "a linear constraint needs")
    beyond = 1 + sum(max(abs(weight), 1) * max(n, 1) for weight, n in zip(weights, largest))
    _check_range(beyond)
    steps = linear_steps(len(scope), weights, relation, whole(constant, "the constant"), beyond)
    return _declared(scope, steps, name)


def table(variables: Variables, names: Any, rows: Any, name: Any) -> Declared:
    places = nonempty_scope(variables, names, "table")
    labels = variables.names_at(places)
    table = inputs.rows(rows, labels, len(places))
    if inputs.is_unordered(names):
        orders, distinct = other_orders(variables, places), set(table)
        if not orders or any(
            tuple(row[at] for at in o) not in distinct for o in orders for row in table
        ):
            raise inputs.no_order(names, "variables")
    for column, var in enumerate(places):
        slips.check_column(variables, var, (row[column] for row in table))
    cells: list[Any] = []
    for row in table:
        chosen: dict[int, int] = {}
        for var, cell in zip(places, row):
            value = variables.domain(var).find(cell)
            # A row can never be used if it has an undeclared value, or two for one variable.
            if value is None or chosen.setdefault(var, value) != value:
                break
        else:
            cells += map(variables.value_at, chosen, chosen.values())
    scope = list(dict.fromkeys(places))
    return _declared(scope, table_steps(len(scope), cells), name)
