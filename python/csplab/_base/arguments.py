"""Checks users' arguments, and turns numpy's objects into Python's without importing numpy."""

import operator
import os
import reprlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from csplab._base import limits
from csplab._base.errors import ModelError

#: Types that are not numpy's.
PLAIN = frozenset([int, str, tuple])
_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60
_SHORT.maxlist = _SHORT.maxtuple = 16


def brief(thing: object) -> str:
    """A repr that is short enough for a message."""
    try:
        return _SHORT.repr(thing)
    except ValueError:  # Python refuses to print an int of thousands of digits.
        return "a huge number"


def plain(thing: Any) -> Any:
    """A numpy scalar as Python's own; a numpy array as a tuple."""
    if not hasattr(thing, "tolist") or type(thing).__module__ != "numpy":
        return thing
    if thing.ndim:
        return tuple(map(plain, thing.getA() if hasattr(thing, "getA") else thing))
    own = thing.tolist()
    # A time that Python's own types are too coarse for would come back as a bare int.
    return thing[()] if thing.dtype.kind in "mM" and isinstance(own, int | None) else own


def integer(thing: Any, what: str, minimum: int | None = None) -> int:
    """An int. With a minimum it is a size, which a bool is not."""
    thing = plain(thing)
    if not hasattr(type(thing), "__index__") or (minimum is not None and isinstance(thing, bool)):
        raise TypeError(f"{what} must be an int, not {brief(thing)}")
    number = int(operator.index(thing))
    if minimum is not None and number < minimum:
        raise ModelError(f"{what} must be at least {minimum}, not {brief(number)}")
    return number


def whole(thing: Any, what: str) -> int:
    """An int, or a float that is one."""
    thing = plain(thing)
    return int(thing) if isinstance(thing, float) and thing.is_integer() else integer(thing, what)


def flag(thing: Any, what: str) -> bool:
    if not isinstance(plain(thing), int) or thing not in (0, 1):
        raise TypeError(f"{what} must be True or False, not {brief(thing)}")
    return bool(thing)


def file_path(thing: Any, what: str) -> str:
    if not isinstance(thing, str | os.PathLike):
        raise TypeError(f"{what} must be a str or a Path, not {brief(thing)}")
    path = os.fsdecode(thing)
    with suppress(UnicodeError):
        if b"\0" not in os.fsencode(path):
            return path
    raise ModelError(f"{brief(path)} cannot be the name of a file")


def choice(thing: Any, what: str, choices: Sequence[str]) -> str:
    if isinstance(thing, str) and thing in choices:
        return str(thing)
    error = ModelError if isinstance(thing, str) else TypeError
    known = ", ".join(map(repr, choices))
    hint = suggestion("==" if str(thing) == "=" else thing, choices)
    raise error(f"{what} must be one of {known}, not {brief(thing)}{hint}")


def suggestion(thing: object, known: Iterable[object]) -> str:
    """`; did you mean ...?` if something known is spelled much like `thing`."""
    import difflib

    def spelling(item: object) -> str:
        return (item[:60] if isinstance(item, str) else brief(item)).casefold()

    if isinstance(thing, int | float | tuple):  # Only "3" is like 3; 30 is not.
        like = [item for item in islice(known, 2000) if spelling(item) == spelling(thing)]
    else:
        spellings = {spelling(item): item for item in islice(known, 2000)}
        like = [spellings[s] for s in difflib.get_close_matches(spelling(thing), spellings, 1, 0.5)]
    return f"; did you mean {brief(like[0])}?" if like else ""


def listed(things: Any, what: str, limit: int) -> list[Any]:
    """The items of any iterable, endless ones refused. A set is sorted, so that runs repeat."""
    if (
        type(things) in (list, tuple)
        and len(things) <= limit
        and PLAIN.issuperset(map(type, things))
    ):
        return list(things)
    if isinstance(things, range):
        limits.check(len(things[: limit + 1]), limit, what)
    try:
        iterator = iter(things)
    except TypeError:
        raise TypeError(f"{what} must be a list or other iterable, not {brief(things)}") from None
    items: list[Any] = []
    while batch := list(islice(iterator, 2**16)):
        has_numpy = "numpy" in [kind.__module__ for kind in set(map(type, batch))]
        items += map(plain, batch) if has_numpy else batch
        limits.check(len(items), limit, what)
    if isinstance(things, (set, frozenset)):
        if not all(type(item) in (int, str) for item in items):
            items.sort(key=_stable_spelling)
        try:
            return sorted(items)
        except TypeError:
            return sorted(items, key=_stable_spelling)
    return items


def _stable_spelling(item: object) -> str:
    return str(sorted(map(_stable_spelling, item))) if isinstance(item, frozenset) else repr(item)
