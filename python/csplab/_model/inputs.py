"""The one way into a model: turns Python objects into constants, lists, lookups and rows.

| Wanted | Accepted |
|---|---|
| `constant` | Anything hashable. `slips` refuses one that the problem does not know. |
| `members` | Any iterable. A set is sorted, a mapping is its keys and a grid its cells. |
| `sequence` | The same, but for a set or a mapping, which have no order of their own. |
| `one_each` | A sequence in order, or a mapping or Series by label. |
| `lookup` | A sequence by position, or a mapping or Series by label. |
| `by_first_axis` | The same, or the rows of a DataFrame or an array. |
| `rows` | Members that are each `one_each`, or a DataFrame. |
| `truth` | A bool, an int, a match, or a collection of what was found. |

The rest is refused with the right spelling, as is an iterator that has been used up. numpy and
pandas are known by their objects' attributes, and never imported.
"""

import copy
import inspect
import numbers
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, islice, product
from types import GeneratorType
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, listed, plain, suggestion
from csplab._base.errors import ModelError
from csplab._model.labels import Labels, whole_number

_WORDS = re.compile(r"\s*\w+(?:(?:\s*[,;]\s*|\s+)\w+)+\s*")
_BOUNDS = re.compile(r"-?\d+ *(?:\.\.|-|:| to ) *-?\d+")


class Labelled:
    """An `Array`, as far as this module needs to know it."""

    _axes: Sequence[Labels]
    _cells: list[Any]

    def _keys(self) -> list[Any]:
        """Each cell's label or, along several axes, its tuple of labels."""
        axes = [axis.items for axis in self._axes]
        return list(product(*axes) if axes[1:] else axes[0])

    def _beside(self, other: Any, must_fit: bool = False) -> Sequence[Any]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        raise NotImplementedError


def is_frame(thing: Any) -> bool:
    return hasattr(thing, "itertuples") and hasattr(thing, "columns")


def is_series(thing: Any) -> bool:
    return hasattr(thing, "iloc") and not is_frame(thing)


def dtype_for(values: Sequence[Any]) -> type | None:
    """`object` where numpy or pandas would change a value, as they do `None` among ints."""
    kinds = set(map(type, values))
    are_small = kinds <= {int} and all(abs(value) < 2**63 for value in values)
    return None if are_small or kinds in ({bool}, {float}) else object


def is_unordered(things: Any) -> bool:
    return isinstance(things, set | frozenset) and len(things) > 1


def is_nan(thing: Any) -> bool:
    """Whether it is what numpy or pandas put in an empty cell."""
    return thing != thing if isinstance(thing, float) else type(thing).__name__ in _EMPTY_CELLS


_EMPTY_CELLS = ("NAType", "NaTType")


def constant(thing: Any) -> Any:
    value = plain(thing)
    try:
        hash(value)
    except TypeError:
        why = "it is not hashable; one value goes here, and several go in .isin(values)"
        if isinstance(value, tuple | list) and any(hasattr(it, "isin") for it in value):
            why = (
                "it holds expressions; pass one flat list or, for a pair, one number such as "
                "slot * rooms + room"
            )
        raise TypeError(f"{brief(value)} cannot be a value, since {why}") from None
    return value


def each(things: Any, what: str) -> Iterator[Any]:
    """The members one at a time, for when they may be too many to hold."""
    is_fresh = _is_fresh(things, what)
    is_empty = True
    for thing in things.to_numpy(object).flat if is_frame(things) else things:
        is_empty = False
        yield thing
    if is_empty and not is_fresh:
        raise _gave_nothing(what)


def _is_fresh(things: Any, what: str) -> bool:
    """Whether giving nothing would mean that it is empty, and not that it was used before."""
    if not isinstance(things, GeneratorType):
        return not isinstance(things, Iterator)
    # A generator expression keeps what it loops over under the name ".0".
    frame = things.gi_frame
    if frame is None or getattr(frame.f_locals.get(".0"), "gi_frame", True) is None:
        raise ModelError(
            f"the {what} come from a generator that has been used up; make it a list, "
            "with [...] in place of (...), to use it twice"
        )
    return inspect.getgeneratorstate(things) == inspect.GEN_CREATED


def _gave_nothing(what: str) -> ModelError:
    return ModelError(
        f"the {what} come from an iterator that gave nothing. If it was used before, keep "
        "list(...) of it and use that; if there really are none, pass a list"
    )


def members(things: Any, what: str, limit: int) -> list[Any]:
    """A collection in which the order does not change the meaning."""
    if type(things) is list:
        return listed(things, what, limit)
    if isinstance(things, Labelled):
        return things._cells[:]
    is_fresh = _is_fresh(things, what)
    if is_frame(things):
        things = things.to_numpy(object).flat
    elif getattr(things, "shape", ())[1:] == (1,):  # A column's items are not rows of one.
        things = cells(things)
    found = listed(things, what, limit)
    if not found and not is_fresh:
        raise _gave_nothing(what)
    return found


def sequence(things: Any, what: str, limit: int) -> list[Any]:
    if is_unordered(things):
        raise no_order(things, what)
    if isinstance(things, Mapping):
        raise TypeError(
            f"{what} must be a list, not {brief(things)}; pass its .values() or its .keys()"
        )
    return members(things, what, limit)


def no_order(things: Any, what: str) -> ModelError:
    return ModelError(
        f"the order of the {what} matters, but a set has no order; pass a list, such as "
        f"{brief(listed(things, what, limits.VALUES))}"
    )


def cells(things: Any) -> Any:
    """An array of any shape as one row, and anything else as it is."""
    return (
        things.flat
        if type(things).__module__ == "numpy" and getattr(things, "size", False)
        else things
    )


def names(things: Any) -> list[Any]:
    """Those of variables. A string is its characters."""
    _check_characters(things, "variables")
    return labels(things, "variables", limits.VARIABLES)


def labels(things: Any, what: str, limit: int) -> list[Any]:
    """Things to be told apart. Python can hash an iterator, but nobody names anything by one."""
    found = members(things, what, limit)
    kinds = set(map(type, found))
    if any(issubclass(kind, Iterator) for kind in kinds):
        raise ModelError(f"the {what} {brief(found)} hold an iterator; pass one flat list")
    if not kinds <= {int, str} and any(map(is_nan, found)):
        raise ModelError(f"the {what} hold NaN, which marks an empty cell; leave it out")
    return found


def _check_characters(things: Any, what: str) -> None:
    if isinstance(things, str) and _WORDS.fullmatch(things):
        words = re.findall(r"\w+", things)
        raise ModelError(
            f"each character of {brief(things)} would be one of the {what}; write {brief(words)}, "
            "or list(...) of it for the characters"
        )


def domain(things: Any, owners: Sequence[Any], what: str = "values") -> range | list[Any]:
    """The values that some variables share. `owners` are their names."""
    if isinstance(things, range):
        return things
    _check_characters(things, what)
    if isinstance(things, str) and len(things) > 2 and things.isalpha() and things.istitle():
        raise ModelError(
            f"each character of {brief(things)} would be one of the {what}; write "
            f"{brief([things])}, or list(...) of it for the characters"
        )
    if isinstance(things, Mapping) or is_series(things):
        own = [things[name] for name in owners if isinstance(name, Hashable) and name in things]
        # Words are characters too, but more often a column of values under numbered rows.
        may_be_words = isinstance(things, Mapping) and len(own) == len(owners)
        if any(isinstance(it, Iterable) and (may_be_words or type(it) is not str) for it in own):
            raise _a_domain_each(things, what)
    if isinstance(things, str) and _BOUNDS.fullmatch(things):
        raise ModelError(
            f"each character of {brief(things)} would be one of the {what}; use a range"
        )
    values = labels(things, what, limits.VALUES)
    if len(values) == 1 and isinstance(values[0], str) and values[0].count(", ") > 1:
        raise ModelError(f"{brief(values[0])} would be the only one of the {what}; split it up")
    if not values and isinstance(things, Iterator):
        raise _gave_nothing(what)
    if len(values) == len(owners) and set(map(type, values)) == {range}:
        raise _a_domain_each(values, what)
    return values


def _a_domain_each(things: Any, what: str) -> ModelError:
    return ModelError(
        f"{brief(things)} holds whole domains, where one list of {what} goes; give each variable "
        "its own with problem.var(name, values), or pass a list of tuples or keys"
    )


def labels_of(things: Any) -> list[Any] | None:
    """Those that the things carry, if they also have an order."""
    if isinstance(things, Labelled):
        return things._keys()
    if is_series(things):
        return listed(things.index, "labels", limits.VALUES)
    return (
        list(things._fields) if isinstance(things, tuple) and hasattr(things, "_fields") else None
    )


def _places(own: Sequence[Any], wanted: Sequence[Any] | None, what: str) -> list[int] | None:
    """Where each wanted label is among a Series' or a table's own. `None` to go by position."""
    if wanted is None or list(own) == list(wanted):
        return None
    places = {label: place for place, label in enumerate(own)}
    missing = [label for label in wanted if label not in places]
    # pandas numbers what has no labels, and keeps the numbers through sorting and filtering.
    are_numbered = all(type(label) is int for label in own)
    if missing and (are_numbered or len(missing) == len(wanted)):
        return None
    if missing:
        raise _lacks(missing[0], own, what)
    if are_numbered or len(places) < len(own):
        raise ModelError(
            f"the {what} are labelled {brief(list(own))}, and are for {brief(list(wanted))}, "
            "so they could go by label or by position; pass a dict or a list"
        )
    return [places[label] for label in wanted]


def _lacks(label: Any, own: Iterable[Any], what: str) -> ModelError:
    return ModelError(f"the {what} have nothing for {brief(label)}{suggestion(label, own)}")


def one_each(things: Any, wanted: Sequence[Any] | None, what: str) -> list[Any]:
    """What goes with each of some labels. Without labels, only an order can say so."""
    if isinstance(things, Mapping) and wanted is not None:
        table = with_defaults(things, wanted)
        if missing := [label for label in wanted if label not in table]:
            raise _lacks(missing[0], table, what)
        return [plain(table[label]) for label in wanted]
    found, own = sequence(things, what, limits.VALUES), labels_of(things)
    places = own and _places(own, wanted, what)
    return [found[place] for place in places] if places else found


def lookup(things: Any, what: str, limit: int = limits.VALUES) -> Mapping[Any, Any] | list[Any]:
    """Something to index: a mapping by its keys, or a list by position."""
    if isinstance(things, Mapping):
        return things
    found, keys = sequence(things, what, limit), labels_of(things)
    if keys is None or isinstance(things, tuple) or keys == list(range(len(keys))):
        return found
    if len(table := dict(zip(keys, found))) < len(keys):
        repeated = things.index[things.index.duplicated()][0]
        raise ModelError(f"the {what} have the label {brief(plain(repeated))} more than once")
    return table


def by_first_axis(things: Any, axes: int) -> Mapping[Any, Any] | list[Any]:
    """A `lookup` of the rows of something that must have so many axes."""
    if isinstance(things, str) or not getattr(things, "__iter__", None):
        raise TypeError(f"the index has too many coordinates: {brief(things)} has no items")
    if is_frame(things) and axes == 2:
        places = lookup(type(things.dtypes)(range(len(things)), things.index), "rows")
        return _Rows(things, places if isinstance(places, Mapping) else dict(enumerate(places)))
    if not is_series(things) and getattr(things, "ndim", axes) != axes:
        raise TypeError(f"the array has {things.ndim} axes, but the index is for {axes}")
    if isinstance(things, Labelled):
        return dict(zip(things._axes[0].items, things))
    return list(things) if getattr(things, "ndim", 1) > 1 else lookup(things, "items")


class _Rows(Mapping[Any, Any]):
    """A DataFrame's, each made only when it is asked for."""

    def __init__(self, frame: Any, places: Mapping[Any, int]) -> None:
        self._frame, self._places = frame, places

    def __getitem__(self, label: Any) -> Any:
        return self._frame.iloc[[self._places[label]]].astype(object).iloc[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def has_defaults(things: Any) -> bool:
    return hasattr(things, "__missing__") and getattr(things, "default_factory", True) is not None


def with_defaults(mapping: Mapping[Any, Any], wanted: Iterable[Any]) -> dict[Any, Any]:
    """Its entries, and what a `Counter` or a `defaultdict` gives for the wanted keys."""
    table = dict(zip(listed(list(mapping), "keys", limits.VALUES), mapping.values()))
    if has_defaults(mapping):
        spare = copy.copy(mapping)  # A defaultdict keeps what it is asked for.
        for key in wanted:
            if key not in table and (value := _default(spare, key)) is not _default:
                table[key] = value
    return table


def _default(mapping: Mapping[Any, Any], key: Any) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return _default


def rows(
    things: Any, columns: Sequence[Any] | None, width: int, what: str = "rows"
) -> list[tuple[Any, ...]]:
    """Rows of constants. `columns` are the labels by which a row may give its values."""
    most = min(limits.VALUES, limits.PLACES // max(1, width))
    is_list = type(things) is list and len(things) <= most
    if is_list and set(map(type, things)) == {tuple} and set(map(len, things)) == {width}:
        if set(map(type, chain.from_iterable(things))) <= {int, str}:
            return list(things)
    elif is_frame(things):
        places = _places(listed(things.columns, "columns", limits.VALUES), columns, what)
        things = list((things.iloc[:, places] if places else things).itertuples(False, None))
    elif isinstance(things, Mapping):
        raise TypeError(f"{what} must be a list, not {brief(things)}; pass its .keys() or .items()")
    elif isinstance(things, set | frozenset):
        things = members(things, what, most)
    elif not isinstance(things, Iterable):
        raise TypeError(f"{what} must be a list or other iterable, not {brief(things)}")
    found = []
    for row in each(things, what):  # An endless supply of wide rows is refused at its first.
        found.append(_row(plain(row), columns, width, what))
        limits.check(len(found), most, what)
    if not found and isinstance(things, Iterator):
        raise _gave_nothing(what)
    return found


def _row(row: Any, columns: Sequence[Any] | None, width: int, what: str) -> tuple[Any, ...]:
    if not isinstance(row, Iterable):
        raise TypeError(f"each of the {what} must be a tuple or a list, not {brief(row)}")
    is_special = isinstance(row, Mapping | set | frozenset) or is_frame(row) or labels_of(row)
    values = one_each(row, columns, "row's values") if is_special else islice(row, width + 1)
    if len(found := tuple(map(constant, values))) != width:
        order = f", for {brief(columns)}" if columns else ""
        raise ModelError(f"each of the {what} must have {width} values{order}, not {brief(row)}")
    return found


def truth(answer: Any) -> bool | str:
    """What a predicate means by its answer or, if it is a slip, advice."""
    answer = plain(answer)
    if answer is None:
        return "Is a `return` missing? For a match of `re`, return bool(...) of it."
    if isinstance(answer, numbers.Number) and not isinstance(answer, int):
        return bool(answer) if whole_number(answer) in (0, 1) else "Weights belong in an objective."
    if isinstance(answer, int | re.Match) or (isinstance(answer, Sized) and not len(answer)):
        return bool(answer)
    if isinstance(answer, Iterator):
        return "Use `and`, or all(...)."
    if isinstance(answer, Collection) and not isinstance(answer, str):
        found = answer.values() if isinstance(answer, Mapping) else answer
        return not any(isinstance(plain(it), bool) for it in found) or "Use `and`, or all(...)."
    if hasattr(answer, "isin"):
        return "It reads a variable from outside; make that one of its variables."
    return "Is a call's () missing?" if callable(answer) else "Compare that with something."
