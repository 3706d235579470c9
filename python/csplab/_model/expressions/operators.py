"""Variables as objects, and Python's operators on them."""

from __future__ import annotations

import math
import numbers
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from csplab._base import limits
from csplab._base.arguments import brief, plain
from csplab._base.errors import ModelError
from csplab._core import Assignment
from csplab._model import inputs
from csplab._model.expressions import evaluation, extents, faults, programs, reals
from csplab._model.expressions.nodes import Fault, Form, Node, Type, VariableNode
from csplab._model.expressions.programs import Step
from csplab._model.expressions.release import release
from csplab._model.expressions.spelling import operator_form, spelled
from csplab._model.expressions.traps import LOGIC, Traps, check_brackets
from csplab._model.labels import Labels, whole_number
from csplab._model.variables import Variables

#: A pickle has a flag for each of these.
_STORED_TYPES = (Type.CONDITION, Type.REAL, Type.FACTORS)
#: Looking an enum's member up is slow, and declaring does it for nearly every node.
_CONDITION, _INT = Type.CONDITION, Type.INT


def _operator(build: Callable[[Any, Any], Expression], reflected: bool = False) -> Any:
    def method(self: Expression, other: Any) -> Any:
        if type(other) is not int and not isinstance(other, Expression):
            if type(other).__module__ == "numpy" and other.ndim:
                return sys.modules["numpy"].frompyfunc(lambda item: method(self, item), 1, 1)(other)
            if inputs.is_series(other) or inputs.is_frame(other):
                return other.astype(object).map(lambda item: method(self, item))
            if isinstance(other, inputs.Labelled):
                return NotImplemented
            other = plain(other)
        return build(other, self) if reflected else build(self, other)

    return method


def _is_number(thing: Any) -> bool:
    return type(thing) is int or (
        not isinstance(thing, Expression) and isinstance(thing, numbers.Real)
    )


def _plain_size(thing: Any) -> int:
    """The magnitude of a faultless int expression, at least 1. For anything else, the limit.

    Most operands are such, or ints, and the operators go straight to their node, since declaring
    a model often takes longer than solving it. A test holds each shortcut to the general way.
    """
    if isinstance(thing, Expression) and thing._magnitude is not None and not thing._fault:
        return thing._magnitude or 1
    return limits.NUMBER


def _adding(sign: int, reflected: bool = False) -> Any:
    general = _operator(lambda a, b: weighted([(a, 1), (b, sign)]), reflected)

    def method(self: Expression, other: Any) -> Any:
        if type(other) is int:
            weight, constant = (sign, other) if reflected else (1, sign * other)
            if (size := _plain_size(self) + abs(other)) < limits.NUMBER:
                if weight == 1 and not constant:
                    return self
                return Compound("sum", [self], _INT, size, ([weight], [constant]))
        elif (size := _plain_size(self) + _plain_size(other)) < limits.NUMBER and not reflected:
            return Compound("sum", [self, other], _INT, size, ([1, sign], [0]))
        return general(self, other)

    return method


def _scaling(reflected: bool = False) -> Any:
    general = _operator(_times, reflected)

    def method(self: Expression, other: Any) -> Any:
        if type(other) is int and (size := _plain_size(self) * (abs(other) or 1)) < limits.NUMBER:
            return self if other == 1 else Compound("sum", [self], _INT, size, ([other], [0]))
        return general(self, other)

    return method


def weighted(terms: Sequence[tuple[Any, Any]]) -> Expression:
    """A sum of things, each with its weight."""
    items, weights, constant = [], [], 0
    for thing, weight in terms:
        if _is_number(thing):
            constant += weight * thing
        else:
            items.append(expression(thing))
            weights.append(weight)
    *weights, constant = numbers = [_tidy(number) for number in (*weights, constant)]
    if weights == [1] and constant == 0 and items[0]._type is not Type.VALUE:
        return items[0]
    if all(type(n) is int for n in numbers) and all(it._type is not Type.REAL for it in items):
        sizes = (max(abs(w), 1) * (item._magnitude or 1) for item, w in zip(items, weights))
        return arithmetic("sum", items, abs(constant) + sum(sizes), (weights, [constant]))
    fault = faults.of_reals("sum", items)
    if not all(type(number) is int or math.isfinite(number) for number in numbers):
        fault = fault or Fault("{} has a weight that is not finite")
    return Compound("sum", items, Type.REAL, None, (weights, [constant]), None, fault)


def _tidy(number: Any) -> Any:
    whole = number if type(number) is int else whole_number(number)
    return number if whole is None else whole


def _times(a: Any, b: Any) -> Expression:
    if _is_number(a) or _is_number(b):
        return weighted([(b, a) if _is_number(a) else (a, b)])
    items = a, b = expression(a), expression(b)
    size = (a._magnitude or 1) * (b._magnitude or 1)
    # Weights that multiply may be too large for ints, since an objective adds their logarithms.
    are_factors = all(it._kind == "lookup" or it._type is Type.FACTORS for it in items)
    if Type.REAL in (a._type, b._type) or (are_factors and size >= limits.NUMBER):
        return Compound("product", items, Type.REAL, fault=faults.of_reals("product", items))
    return arithmetic("product", items, size, type=Type.FACTORS if are_factors else _INT)


def _dividing(kind: str, bounded_by: int) -> Callable[[Any, Any], Expression]:
    def build(a: Any, b: Any) -> Expression:
        items = expression(a), expression(b)
        return arithmetic(kind, items, items[bounded_by]._magnitude or 0)

    return build


def compared(a: Any, kind: str, b: Any) -> Expression:
    """For csplab's own comparisons, in which no brackets can be missing."""
    items = expression(a), expression(b)
    if any(_is_real(item, kind) for item in items):
        return _compared_reals(kind, *items)
    sizes = [item._magnitude or 0 for item in items]
    if kind not in ("==", "!="):
        return condition(kind, items, magnitude=sum(sizes))
    # Any value can be compared for equality. One that is too large to add up is like a word.
    size = sum(size for size in sizes if size < limits.NUMBER)
    fault = faults.inherited(items) or faults.overflow(size)
    return Compound(kind, items, _CONDITION, 1, fault=fault)


def _comparing(kind: str) -> Any:
    general = _operator(lambda a, b: compared(a, kind, b))

    def method(self: Expression, other: Any) -> Any:
        if self._kind in LOGIC and self._form is None:
            check_brackets(self, kind, other)
        item = _whole(other) if type(other) is int else other
        if _plain_size(self) + _plain_size(item) < limits.NUMBER:
            return Compound(kind, (self, item), _CONDITION, 1)
        return general(self, other)

    return method


def _is_real(item: Expression, kind: str) -> bool:
    """Whether comparing it takes arithmetic on floats. To be equal, a float is like a word."""
    if item._magnitude is not None or kind in ("==", "!="):
        return item._computes_reals()
    return item._type is Type.REAL or (item._kind == "constant" and _is_number(item._value))


def _compared_reals(kind: str, a: Expression, b: Expression) -> Expression:
    sides = [item._value if item._kind == "constant" else item for item in (a, b)]
    exact = reals.in_ints(weighted(list(zip(sides, (1, -1)))))
    written = Compound(
        kind, (a, b), _CONDITION, 1, fault=exact if isinstance(exact, Fault) else None
    )
    if isinstance(exact, Fault):
        return written
    total = arithmetic("sum", exact.items, exact.magnitude, (exact.weights, [exact.constant]))
    return condition(kind, [total, constant(0)], (), operator_form(kind, repr(written)))


def _power(lower: Any, upper: Any) -> Expression:
    base, exponent = expression(lower), expression(upper)
    if exponent._magnitude is None:
        raise TypeError(f"an exponent must be an int, but `{exponent}` is not always one")
    if exponent._fault:
        return exponent
    low, high = extents.bounds(exponent)
    if low < 0:
        said = f"it is {low}" if low == high else f"`{exponent}` may be as low as {low}"
        raise ModelError(f"an exponent cannot be negative, but {said}")
    if exponent._kind == "constant":
        return _constant_power(base, low)
    texts = [
        repr(it) if it._kind in ("variable", "constant") else f"({it})" for it in (base, exponent)
    ]
    form = operator_form("power", "**".join(f"({it})" if it[0] == "-" else it for it in texts))
    if high > 64:  # Only -1, 0 and 1 have such powers, and those go by parity.
        exponent = arithmetic("extremum", [exponent, 64 + exponent % 2], 65, [[-1]], ("minimum", 2))
        low, high = min(low, 64), 65
    powers = [_constant_power(base, power) for power in range(low, high + 1)]
    magnitude, keys = max(power._magnitude or 0 for power in powers), range(low, high + 1)
    if base._kind == "constant" and not faults.of_ints(powers):
        return arithmetic(
            "element", [exponent], magnitude, [keys, [base._value**k for k in keys]], form
        )
    fault = faults.of_ints([base]) or faults.overflow(magnitude)
    return Compound("element", [exponent, *powers], _INT, magnitude, [keys], form, fault)


def _constant_power(base: Expression, power: int) -> Expression:
    if power == 0:
        return 0 * base + 1  # type: ignore[no-any-return]
    power = min(power, 64 + power % 2)
    return arithmetic("power", [base], (base._magnitude or 0) ** power, [[power]])


def _joining(kind: str) -> Callable[[Any, Any], Expression]:
    return lambda a, b: condition(kind, [truth_value(a), truth_value(b)])


class Expression(Traps, Node):
    """A number, a value or a condition that depends on variables. See `Problem.add`.

    >>> problem = Problem()
    >>> x, y = problem.vars("xy", range(5))
    >>> (2 * x + 1 <= y) | (x == 4)
    (2*x + 1 <= y) | (x == 4)
    """

    __slots__ = ()
    #: Has numpy and pandas leave their operators to ours.
    __array_ufunc__ = None
    __pandas_priority__ = 5000

    def __init__(self, *arguments: Any, **named: Any) -> None:
        """Refuses any `arguments` and `named` ones: expressions are made from variables."""
        raise TypeError("an Expression comes from a problem's variables; see problem.var()")

    __add__, __radd__ = _adding(1), _adding(1, True)
    __sub__, __rsub__ = _adding(-1), _adding(-1, True)
    __mul__, __rmul__ = _scaling(), _scaling(True)
    __floordiv__ = _operator(_dividing("quotient", 0))
    __rfloordiv__ = _operator(_dividing("quotient", 0), True)
    __mod__ = _operator(_dividing("remainder", 1))
    __rmod__ = _operator(_dividing("remainder", 1), True)
    __pow__, __rpow__ = _operator(_power), _operator(_power, True)
    __eq__, __ne__ = _comparing("=="), _comparing("!=")
    __hash__ = Traps.__hash__  # Python drops the inherited one where a class has `__eq__`.
    __lt__, __le__ = _comparing("<"), _comparing("<=")
    __gt__, __ge__ = _comparing(">"), _comparing(">=")
    __and__, __rand__ = _operator(_joining("and")), _operator(_joining("and"), True)
    __or__, __ror__ = _operator(_joining("or")), _operator(_joining("or"), True)
    __xor__, __rxor__ = _operator(_joining("xor")), _operator(_joining("xor"), True)

    def __neg__(self) -> Expression:
        return weighted([(self, -1)])

    def __pos__(self) -> Expression:
        return weighted([(self, 1)])

    def __abs__(self) -> Expression:
        return arithmetic("absolute", [self], self._magnitude or 0)

    def __invert__(self) -> Expression:
        return condition("not", [truth_value(self)])

    def isin(self, values: Iterable[Any]) -> Expression:
        """The condition that its value is one of the `values`, which are constants.

        >>> Problem().var("day", ["Mon", "Tue", "Sat"]).isin(["Sat", "Sun"])
        day.isin(['Sat', 'Sun'])
        """
        shown: Any = values
        if isinstance(values, range) and values.step == 1:
            ends = [max(values.start, 1 - limits.NUMBER), min(values.stop, limits.NUMBER) - 1]
            ends = ends if ends[0] <= ends[1] else []
            is_cut = values.start <= -limits.NUMBER or values.stop > limits.NUMBER
            if is_cut and self._magnitude in (None, limits.NUMBER):
                raise ModelError(
                    f"`{self}` and the range may both pass 2**61; pass isin a list of the values"
                )
        else:
            found = inputs.members(values, "values", limits.VALUES)
            shown = values if isinstance(values, str) else found
            if any(isinstance(value, Expression) for value in found):
                raise TypeError(
                    "isin takes constants; for others, write any_of(x == y for y in ys)"
                )
            ends = [end for value in found for end in [inputs.constant(value)] * 2]
        return condition("member", [self], [ends], (".isin", brief(shown)))

    def implies(self, other: Any) -> Expression:
        """The condition that the condition `other` holds whenever this one does.

        >>> x, y = Problem().vars("xy", range(5))
        >>> (x > 2).implies(y == 0)
        (x > 2).implies(y == 0)
        """
        return condition("implies", [truth_value(self), bit(other)], (), (".implies", None))

    def __repr__(self) -> str:
        variables, program = programs.of(self)
        return spelled(program, [variable.name for variable in variables])

    def _value_in(self, assignment: Assignment) -> Any:
        return evaluation.value_in(self, assignment)

    def __reduce__(self) -> tuple[Any, ...]:
        variables, program = programs.of(self)
        facts = [
            (node._magnitude, *(node._type is each for each in _STORED_TYPES))
            for node in programs.in_order(self)
        ]
        fault = self._fault and (self._fault.complaint, repr(self._fault.culprit))
        return load_expression, (variables, program, facts, fault)

    def __copy__(self) -> Expression:
        return self

    def __deepcopy__(self, memo: Any) -> Expression:
        return self


class Compound(Expression):
    """Any other than a variable. Were `Variable` a subclass of this, Python would turn `x + 1 < y`
    round, since it asks a subclass's reflected operator first."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __init__(self, *parts: Any, fault: Fault | None = None) -> None: ...

    else:  # Without a call in between, since this is the hottest line of declaring a model.
        __init__ = Node.__init__

    if sys.platform == "emscripten":
        __del__ = release


class Variable(Expression, VariableNode):
    """A problem's variable, for writing expressions. It goes wherever its `name` does, except as
    the key of a dict.

    >>> problem = Queens(4)
    >>> problem.add(problem.var(0) > 1)
    >>> problem.solve()[problem.var(0)]
    2
    """

    __slots__ = ()

    def __init__(self, problem_id: bytes, name: Any, values: Labels | range | list[Any]) -> None:
        """For csplab's own use: `name`, with its `values`, in the problem with `problem_id`."""
        if not isinstance(problem_id, bytes):
            raise TypeError("a Variable comes from problem.var()")
        domain = values if isinstance(values, Labels) else Labels(values)
        VariableNode.__init__(self, problem_id, name, domain)

    def _index_in(self, variables: Variables) -> int:
        return programs.scope_of(variables, [self])[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Variable, (self._problem_id, self.name, self._domain.items)


def variable_at(variables: Variables, var: int) -> Variable:
    return Variable(variables.problem_id, variables.names[var], variables.domain(var))


@lru_cache(1024)
def _whole(value: int) -> Expression:
    return Compound("constant", (), _INT, min(abs(value), limits.NUMBER), [[value]])


def constant(value: Any) -> Expression:
    if type(value) is int:
        return _whole(value)
    if (whole := whole_number(value := inputs.constant(value))) is None:
        return Compound("constant", (), Type.VALUE, None, [[value]])
    type_ = _CONDITION if type(value) is bool else _INT
    return Compound("constant", (), type_, min(abs(whole), limits.NUMBER), [[value]])


def expression(thing: Any) -> Expression:
    return thing if isinstance(thing, Expression) else constant(thing)


def as_condition(thing: Any) -> Expression | None:
    if not isinstance(thing, Expression):
        return constant(thing) if isinstance(plain(thing), bool) else None
    if thing._kind == "call":  # Its results are not known yet, and may be any ints.
        return condition("!=", [thing, constant(0)])
    return thing if thing._type is _CONDITION else None


def truth_value(thing: Any) -> Expression:
    if isinstance(thing, Expression) and thing._type is _CONDITION:
        return thing
    if (found := as_condition(thing)) is not None:
        return found
    raise TypeError(
        f"& | ^ ~ and logic take conditions, but `{brief(thing)}` is not one. They bind tighter "
        "than comparisons: for x == 1 | y == 2, write (x == 1) | (y == 2). A power is **"
    )


def bit(thing: Any) -> Expression:
    """A condition, where 0 and 1 will do too, since no operator could have put them there."""
    if isinstance(thing, Expression) and thing._type is _CONDITION:
        return thing
    item = expression(thing)
    is_bit = item._kind == "constant" and item._value in (0, 1)
    return item if is_bit else truth_value(item)


def arithmetic(
    kind: str,
    items: Sequence[Node],
    magnitude: int,
    arguments: Sequence[Any] = (),
    form: Form | None = None,
    type: Type = _INT,
) -> Expression:
    """An int that is computed from ints, and is at most so large."""
    fault = faults.of_ints(items) or faults.overflow(magnitude)
    return Compound(kind, items, type, min(magnitude, limits.NUMBER), arguments, form, fault)


def condition(
    kind: str,
    items: Sequence[Node],
    arguments: Sequence[Any] = (),
    form: Form | None = None,
    magnitude: int | None = None,
) -> Expression:
    """With `magnitude`, it computes with its items, and what it adds up stays within that."""
    if magnitude is None:
        fault = faults.inherited(items)
    else:
        fault = faults.of_ints(items) or faults.overflow(magnitude)
    return Compound(kind, items, _CONDITION, 1, arguments, form, fault)


def type_of(values: Sequence[Node]) -> tuple[Type, int | None]:
    """The type and magnitude of what is one of these."""
    if all(value._magnitude is not None for value in values):
        return _INT, max(value._magnitude or 0 for value in values)
    are_real = (it._kind == "constant" and isinstance(it._value, numbers.Real) for it in values)
    return Type.REAL if all(are_real) else Type.VALUE, None


def rebuilt(
    variables: Sequence[Variable], program: Sequence[Step], facts: Sequence[Any] = ()
) -> list[Expression]:
    """A node for each step. Without the stored `facts`, they are only enough to evaluate."""
    nodes: list[Expression] = []
    for place, (kind, items, arguments, form) in enumerate(program):
        if kind == "variable":
            nodes.append(variables[arguments[0][0]])
            continue
        magnitude, *flags = facts[place] if facts else [None]
        types = [each for each, is_so in zip(_STORED_TYPES, flags) if is_so]
        type = types[0] if types else Type.VALUE if magnitude is None else _INT
        nodes.append(
            Compound(kind, [nodes[item] for item in items], type, magnitude, arguments, form)
        )
    return nodes


def load_expression(
    variables: list[Variable], program: list[Step], facts: list[Any], fault: tuple[str, str] | None
) -> Expression:
    root = rebuilt(variables, program, facts)[-1]
    if fault is None:
        return root
    parts = root._kind, root._items, root._type, root._magnitude, root._arguments, root._form
    return Compound(*parts, Fault(*fault))


load_expression.__module__ = "csplab._pickles"
