"""Constraints as they are declared: a kind and its arguments. The core knows their meaning."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from csplab._base import limits
from csplab._base.arguments import brief, choice, listed, plain, whole
from csplab._base.errors import LimitError, ModelError, warn
from csplab._model.variables import Variables

RELATIONS = ("==", "!=", "<", "<=", ">", ">=")


class Declared(NamedTuple):
    """It is posted, printed and pickled from its kind and arguments.

    | Kind | Arguments |
    |---|---|
    | all_different | offsets, or `None` |
    | linear | coefficients, relation, constant |
    | table | the rows' values, end to end |
    | answers | a byte for each tuple, a title |
    | predicate | a function, a title, the position in the scope of each of its parameters |
    | expression | its steps; see `programs.py` |
    | any other | the lists of numbers that the core's rule takes |
    """

    kind: str
    scope: Sequence[int]
    arguments: tuple[Any, ...]
    name: str | None = None
    #: A ready-made problem's own words for a conflict; it may hold `{other}` and `{value}`.
    reason: str | None = None
    #: Enforced, but not shown pruning.
    quiet: bool = False
    #: The outer names that a predicate reads, with the values that they had.
    captured: tuple[tuple[str, Any], ...] = ()


def constraint_name(name: Any) -> str | None:
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name must be a str, not {brief(name)}")
    return name or None


def scope_of(variables: Variables, names: Any) -> list[int]:
    is_short_list = type(names) is list and len(names) <= limits.VARIABLES
    if is_short_list and (found := variables.known(names)):
        return found
    return variables.indices(listed(names, "variables", limits.VARIABLES))


def ordered_scope(variables: Variables, names: Any, what: str) -> list[int]:
    """The variables of something that tells them apart by their order."""
    scope = scope_of(variables, names)
    if not scope:
        raise ModelError(f"a {what} needs at least one variable")
    if isinstance(names, set | frozenset) and len(scope) > 1:
        warn(
            f"a set has no order, so the {what} takes its variables sorted, as "
            f"{brief(variables.names_at(scope))}; pass a list to choose the order"
        )
    return scope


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


def _check_range(reach: int) -> None:
    if reach >= limits.NUMBER:
        raise LimitError("the sums here can reach 2**61, which is too large; use add_constraint")


def all_different(variables: Variables, names: Any, offsets: Any, name: Any) -> Declared:
    if offsets is None:
        return Declared("all_different", scope_of(variables, names), (None,), constraint_name(name))
    is_by_order = not isinstance(offsets, Mapping)
    if is_by_order and isinstance(names, set | frozenset) and names:
        scope = ordered_scope(variables, names, "list of offsets")
    else:
        scope = scope_of(variables, names)
    if not is_by_order:
        offsets = [offsets.get(name, 0) for name in variables.names_at(scope)]
    offsets = [whole(n, "an offset") for n in listed(offsets, "offsets", limits.VARIABLES)]
    if len(offsets) != len(scope):
        raise ModelError(f"there are {len(offsets)} offsets for {len(scope)} variables")
    largest = max(_largest_ints(variables, scope, "offsets need"), default=0)
    _check_range(largest + max(map(abs, offsets), default=0))
    return Declared("all_different", scope, (offsets,), constraint_name(name))


def linear(variables: Variables, terms: Any, relation: Any, constant: Any, name: Any) -> Declared:
    if not isinstance(terms, Mapping):
        raise TypeError(f"coefficients must be a dict of variable: int, not {brief(terms)}")
    scope = scope_of(variables, list(terms))
    weights = [whole(weight, "a coefficient") for weight in terms.values()]
    relation = choice(relation, "relation", RELATIONS)
    largest = _largest_ints(variables, scope, "a linear constraint needs")
    _check_range(1 + sum(max(abs(weight), 1) * max(n, 1) for weight, n in zip(weights, largest)))
    arguments = weights, relation, whole(constant, "the constant")
    return Declared("linear", scope, arguments, constraint_name(name))


def table(variables: Variables, names: Any, rows: Any, name: Any) -> Declared:
    places = ordered_scope(variables, names, "table")
    cells: list[Any] = []
    for row in checked_rows(rows, len(places)):
        chosen: dict[int, int] = {}
        for var, cell in zip(places, row):
            value = variables.domain(var).find(cell)
            # A row can never be used if it has an undeclared value, or two for one variable.
            if value is None or chosen.setdefault(var, value) != value:
                break
        else:
            cells += map(variables.value_at, chosen, chosen.values())
    return Declared("table", list(dict.fromkeys(places)), (cells,), constraint_name(name))


def checked_rows(rows: Any, width: int) -> Iterable[Sequence[Any]]:
    if not isinstance(rows, Iterable):
        raise TypeError(f"rows must be a list or other iterable, not {brief(rows)}")
    most = min(limits.VALUES, limits.PLACES // max(1, width))
    if type(rows) is list and len(rows) <= most and set(map(type, rows)) == {tuple}:
        return rows if set(map(len, rows)) == {width} else _each_checked(rows, width, most)
    return _each_checked(rows, width, most)


def _each_checked(rows: Any, width: int, most: int) -> Iterable[Sequence[Any]]:
    """Each row is checked as it comes, so that an endless supply of wide ones is never held."""
    is_frame = hasattr(rows, "itertuples")  # Iterating over one gives its columns' names.
    for count, row in enumerate(getattr(rows, "values") if is_frame else rows, 1):  # noqa: B009
        limits.check(count, most, "rows")
        if not isinstance(row := plain(row), Iterable):
            raise TypeError(f"a row's values must be a list or other iterable, not {brief(row)}")
        if isinstance(row, set | frozenset) and len(row) > 1:
            warn("a set has no order, so this row's values are taken sorted; pass a tuple")
            row = listed(row, "a row's values", limits.VARIABLES)
        cells = row if type(row) is tuple else list(map(plain, islice(row, width + 1)))
        if len(cells) != width:
            raise ModelError(f"the row {brief(row)} must have {width} values, one a variable")
        yield cells
