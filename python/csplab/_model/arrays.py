"""Variables in rows and columns, with labelled axes."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NoReturn

from csplab._base import limits
from csplab._base.arguments import brief, integer, plain, suggestion
from csplab._base.errors import ModelError
from csplab._model import inputs
from csplab._model.expressions.operators import Expression, Variable
from csplab._model.functions.lookups import element
from csplab._model.labels import Labels
from csplab._model.tables import Table


def axes_of(shape: Any) -> list[Labels]:
    """An axis that was given as a size is numbered, and indexed as a list is."""
    shape = shape if inputs.is_series(shape) else plain(shape)
    parts = list(shape) if isinstance(shape, tuple | list) else [shape]
    if isinstance(shape, list) and parts and all(isinstance(part, tuple) for part in parts):
        raise ModelError(
            f"the shape {brief(shape)} could be one axis or several; write {brief((shape,))} for "
            f"one with those labels, or {brief(tuple(shape))}"
        )
    # A float in a tuple is a size that came from `/`, and is refused as one.
    kinds = Iterable | float if isinstance(shape, tuple) else Iterable
    is_axis = [hasattr(it, "__index__") or isinstance(it, kinds) for it in parts]
    are_labels = [isinstance(it, str) or not is_so for it, is_so in zip(parts, is_axis)]
    if isinstance(shape, tuple | list) and all(are_labels):
        parts = [parts]
    elif any(are_labels):
        raise TypeError(f"a shape has an int or a list of labels for each axis, not {brief(shape)}")
    axes = list(map(_axis, parts))
    limits.check(math.prod(max(axis.size, 1) for axis in axes), limits.VARIABLES, "variables")
    return axes


def _axis(thing: Any) -> Labels:
    if not isinstance(thing, Iterable):
        return Labels(range(integer(thing, "the size of an axis", 0)))
    if isinstance(thing, range):
        return Labels(thing)
    labels = list(map(inputs.constant, inputs.labels(thing, "labels", limits.VARIABLES)))
    if (axis := Labels(labels)).size < len(labels):
        repeated = next(label for at, label in enumerate(labels) if axis.find(label) != at)
        raise ModelError(f"an axis has the label {brief(repeated)} more than once")
    return axis


def _is_numbered(axis: Labels) -> bool:
    return axis.items == range(axis.size)


def _place(axis: Labels, label: Any) -> int:
    label = plain(label)
    if _is_numbered(axis) and isinstance(label, int):
        if not -axis.size <= label < axis.size:
            raise IndexError(f"an axis of {axis.size} has no index {label}")
        return label % axis.size
    if (place := axis.find(label)) is None:
        hint = suggestion(label, axis.items) or f"; its labels are {axis}"
        raise KeyError(f"the axis has no label {brief(label)}{hint}")
    return place


def _places(axis: Labels, labels: list[Any]) -> list[int]:
    if bool in map(type, labels) and bool not in map(type, axis.items):
        raise TypeError(
            f"an array takes no mask, such as {brief(labels)}; pass a list of the labels to keep"
        )
    return [_place(axis, label) for label in labels]


def _span(axis: Labels, part: slice) -> Sequence[int]:
    ends = [plain(end) for end in (part.start, part.stop) if end is not None]
    places = range(axis.size)
    are_ints = [type(end) is int for end in ends]
    has_ints = bool(ends) and any(type(label) is int for label in axis.items)
    if _is_numbered(axis) or (all(are_ints) and not has_ints):
        return places[part]
    if any(are_ints) and has_ints:
        raise ModelError(
            f"the labels are ints, so a slice with {brief(ends)} could go by label or by position; "
            "pass a list or a range of the labels"
        )
    if part.step is not None:
        raise ModelError("a slice by labels takes no step; pass a list of the labels")
    first = 0 if part.start is None else _place(axis, part.start)
    return places[first : None if part.stop is None else _place(axis, part.stop) + 1]


def _each(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: "Array", other: Any) -> Any:
        # Values compare as the nested lists that they stand for.
        if operation in (operator.eq, operator.ne) and isinstance(other, Array | list):
            theirs = other if isinstance(other, list) else other.tolist()
            if not any(isinstance(it, Expression) for it in [*self._cells, *self._beside(other)]):
                return operation(self.tolist(), theirs)
        pairs = zip(self._cells, self._beside(other, must_fit=True))
        return self._with([operation(b, a) if reflected else operation(a, b) for a, b in pairs])

    return method


class Array(inputs.Labelled, Table):
    """Variables, expressions or values along labelled axes. See `Problem.array`.

    An index has a label, a slice or a list of labels for each axis. An expression there means
    `element`. Operators work cell by cell, with one thing or with another of the same shape.

    >>> shift = Problem().array("shift", (["Ann", "Bo"], 3), ["day", "off"])
    >>> shift["Bo", 0], shift[:, 2].flat
    (shift[Bo, 0], [shift[Ann, 2], shift[Bo, 2]])
    >>> sum(shift["Ann", 1:] == "off")
    (shift[Ann, 1] == 'off') + (shift[Ann, 2] == 'off')
    """

    #: Has numpy and pandas leave their operators to ours.
    __array_ufunc__ = None
    __pandas_priority__ = 6000

    def __init__(self, axes: Sequence[Labels], cells: list[Any]) -> None:
        """For csplab's own use: the `cells`, row by row, along the `axes`."""
        if not isinstance(axes, list) or not all(isinstance(axis, Labels) for axis in axes):
            raise TypeError("an Array comes from problem.array()")
        self._axes, self._cells = axes, cells

    def _with(self, cells: list[Any]) -> "Array":
        return Array(self._axes, cells)

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        return tuple(axis.size for axis in self._axes)

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._axes)

    @property
    def labels(self) -> list[list[Any]]:
        """The labels along each axis."""
        return [list(axis.items) for axis in self._axes]

    @property
    def flat(self) -> list[Any]:
        """All of the cells, row by row."""
        return self._cells[:]

    @property
    def rows(self) -> list[Any]:
        """What each label of the first axis has."""
        return list(self)

    @property
    def columns(self) -> list[Any]:
        """What each label of the last axis has."""
        leading = [slice(None)] * (self.ndim - 1)
        return [self[(*leading, label)] for label in self._axes[-1].items]

    @property
    def T(self) -> "Array":
        """The same cells, with the axes in reverse order."""
        steps = [[stride * at for at in range(n)] for stride, n in zip(self._strides, self.shape)]
        return Array(self._axes[::-1], [self._cells[sum(at)] for at in product(*steps[::-1])])

    @cached_property
    def _strides(self) -> list[int]:
        return [math.prod(self.shape[at + 1 :]) for at in range(self.ndim)]

    def __getitem__(self, key: Any) -> Any:
        index = list(key) if isinstance(key, tuple) and not self._is_label(key) else [key]
        if len(index) > self.ndim:
            raise IndexError(
                f"the array has {self.ndim} axes, but {brief(key)} is for {len(index)}"
            )
        index += [slice(None)] * (self.ndim - len(index))
        if any(isinstance(part, Expression) for part in index):
            return self._looked_up(index)
        steps, axes = [], []
        for axis, stride, part in zip(self._axes, self._strides, index):
            if isinstance(part, slice):
                places = _span(axis, part)
            elif isinstance(part, list | range) or getattr(part, "ndim", False):
                places = _places(axis, list(map(plain, part)))
            else:
                steps.append([stride * _place(axis, part)])
                continue
            steps.append([stride * place for place in places])
            axes.append(
                _axis(len(places) if _is_numbered(axis) else [axis.items[at] for at in places])
            )
        cells = [self._cells[sum(at)] for at in product(*steps)]
        return Array(axes, cells) if axes else cells[0]

    def _is_label(self, key: tuple[Any, ...]) -> bool:
        """Of the first axis, which may be labelled by tuples."""
        is_plain = not any(isinstance(it, slice | list | Expression) for it in key)
        return is_plain and not _is_numbered(self._axes[0]) and self._axes[0].find(key) is not None

    def _looked_up(self, index: list[Any]) -> Expression:
        if any(isinstance(part, slice | list | range) for part in index):
            raise TypeError("an index with an expression picks one cell, so it can have no slice")
        for axis, each in zip(self._axes, index):
            words = (
                each._domain.items if isinstance(each, Variable) and each._magnitude is None else ()
            )
            if words and all(axis.find(word) is None for word in words):
                raise ModelError(f"`{each}` is never a label of its axis, which has {axis}")
        varying = tuple(part for part in index if isinstance(part, Expression))
        part = self[tuple(slice(None) if isinstance(it, Expression) else it for it in index)]
        return element(part, varying)

    def __len__(self) -> int:
        return self._axes[0].size

    def __iter__(self) -> Iterator[Any]:
        size = math.prod(self.shape[1:])
        rows = (self._cells[at * size : at * size + size] for at in range(len(self)))
        for row in rows:
            yield Array(self._axes[1:], row) if self.ndim > 1 else row[0]

    def __reversed__(self) -> Iterator[Any]:
        return iter(self.rows[::-1])

    def __contains__(self, value: Any) -> bool:
        return value in self._cells

    def sum(self) -> Any:
        """The total of all cells.

        >>> Problem().array("x", (2, 2), range(3)).sum()
        x[0, 0] + x[0, 1] + x[1, 0] + x[1, 1]
        """
        return sum(self._cells)

    def tolist(self) -> list[Any]:
        """The cells as nested lists.

        >>> Problem().array("x", (2, 1), range(3)).tolist()
        [[x[0, 0]], [x[1, 0]]]
        """
        return self.flat if self.ndim == 1 else [row.tolist() for row in self]

    def to_pandas(self) -> Any:
        """A Series of one axis, or else a DataFrame whose columns are the last. It needs pandas.

        >>> p = Problem()
        >>> x = p.array("x", (["a"], ["Mon", "Tue"]), [7])
        >>> p.solve()[x].to_pandas()
           Mon  Tue
        a    7    7
        """
        import pandas as pd

        *leading, last = self.labels
        dtype = inputs.dtype_for(self._cells)
        if not leading:
            return pd.Series(self._cells, pd.Index(last, tupleize_cols=False), dtype)
        index = pd.MultiIndex.from_product(leading) if leading[1:] else leading[0]
        rows = [self._cells[at * len(last) : (at + 1) * len(last)] for at in range(len(index))]
        return pd.DataFrame(rows, index, last, dtype)

    def _beside(self, other: Any, must_fit: bool = False) -> Sequence[Any]:
        """What goes with each cell."""
        if isinstance(other, Array) and other.shape == self.shape:
            for mine, theirs in zip(self.labels, other.labels):
                if mine != theirs and set(mine) == set(theirs):
                    raise ModelError(
                        f"the arrays have the labels {brief(mine)} in different orders; index one "
                        "with the other's"
                    )
            return other._cells
        if isinstance(other, str | tuple | Expression) or not isinstance(other, Iterable):
            return [plain(other)] * len(self._cells)
        has_keys = isinstance(other, Mapping) or inputs.is_series(other)
        if inputs.is_frame(other) or (has_keys and self.ndim > 1):
            return self._by_label(other)
        if inputs.is_unordered(other):
            raise inputs.no_order(other, "operands")
        if self.ndim == 1 and not isinstance(other, Array):
            parts = inputs.one_each(other, self._keys(), "operands")
        else:
            parts = list(other)
        is_flat = self.ndim == 1 and not any(isinstance(it, Array | list) for it in parts)
        are_rows = self.ndim > 1 and all(isinstance(it, Iterable) for it in parts)
        if len(parts) == len(self) and is_flat:
            return parts
        if len(parts) == len(self) and are_rows and not any(isinstance(it, str) for it in parts):
            parts = [list(part) if isinstance(part, tuple) else part for part in parts]
            rows = (row._beside(part, must_fit) for row, part in zip(self, parts))
            return [thing for row in rows for thing in row]
        if must_fit:
            raise ModelError(f"{brief(other)} does not have the array's shape, {self.shape}")
        return parts

    def _by_label(self, other: Any) -> list[Any]:
        """From a table that is keyed by whole indices, or by one axis after another."""
        table = inputs.by_first_axis(other, self.ndim)
        table = table if isinstance(table, Mapping) else dict(enumerate(table))
        key = next(iter(table), ())
        is_whole = isinstance(key, tuple) and all(self._axes[0].find(it) is None for it in table)
        if self.ndim == 1 or is_whole:
            return inputs.one_each(table, self._keys(), "operands")
        parts = inputs.one_each(table, self._axes[0].items, "operands")
        return [thing for row, part in zip(self, parts) for thing in row._by_label(part)]

    __add__, __radd__ = _each(operator.add), _each(operator.add, True)
    __sub__, __rsub__ = _each(operator.sub), _each(operator.sub, True)
    __mul__, __rmul__ = _each(operator.mul), _each(operator.mul, True)
    __floordiv__, __mod__ = _each(operator.floordiv), _each(operator.mod)
    __and__, __rand__ = _each(operator.and_), _each(operator.and_, True)
    __or__, __ror__ = _each(operator.or_), _each(operator.or_, True)
    __eq__, __ne__ = _each(operator.eq), _each(operator.ne)
    __lt__, __le__ = _each(operator.lt), _each(operator.le)
    __gt__, __ge__ = _each(operator.gt), _each(operator.ge)

    def __neg__(self) -> "Array":
        return self._with([-cell for cell in self._cells])

    def __abs__(self) -> "Array":
        return self._with(list(map(abs, self._cells)))

    def __invert__(self) -> "Array":
        return self._with([not it if isinstance(it, int) else ~it for it in self._cells])

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an array is neither true nor false; write all_of(...) or any_of(...) of it"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return load_array, ([axis.items for axis in self._axes], self._cells)


def load_array(labels: list[Any], cells: list[Any]) -> Array:
    return Array(list(map(Labels, labels)), cells)


load_array.__module__ = "csplab._pickles"
