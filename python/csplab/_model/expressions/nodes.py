"""What an expression is made of: nodes that never change, so each operator takes constant time.

One that makes no sense carries its fault along, and that is raised when it is put to use.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from csplab._model.labels import Labels

#: How a call is written: its name, and then each argument. A number stands for a list of so many
#: items, `None` for one item, text for itself, and a tuple for the constant in it. The first item
#: goes where `...` is, or before a name with a dot. A dict stands for a list with a keyword.
#: What was turned into other expressions has no name, but its whole text: see `spelling.py`.
Form = tuple[Any, ...]
FLOATS = (
    "{} may be a float. Floats may be weights or looked-up terms in a sum that is compared or "
    "optimized, or a product of apply(...) factors that is optimized"
)


class Type(Enum):
    #: True or false, which count as 1 and 0.
    CONDITION = auto()
    INT = auto()
    #: An int product of lookups. An objective may take it for a product of floats.
    FACTORS = auto()
    REAL = auto()
    #: Anything that can only be compared, such as a word.
    VALUE = auto()


class Fault(NamedTuple):
    #: It has a `{}` for the text of the culprit.
    complaint: str
    #: `None` for the node that is being made.
    culprit: object = None


class Node:
    """`kind` is one of the core's rules, or an operator. `arguments` are lists of constants, and
    `magnitude` is the largest that an int can have."""

    __slots__ = ("_arguments", "_fault", "_form", "_items", "_kind", "_magnitude", "_type")

    def __init__(
        self,
        kind: str,
        items: Sequence["Node"],
        type: Type,
        magnitude: int | None = None,
        arguments: Sequence[Any] = (),
        form: Form | None = None,
        fault: Fault | None = None,
    ) -> None:
        self._kind = kind
        self._items = items
        self._arguments = arguments
        self._form = form
        self._type = type
        self._magnitude = magnitude
        self._fault = fault._replace(culprit=self) if fault and fault.culprit is None else fault

    @property
    def _value(self) -> Any:
        """Of a constant."""
        return self._arguments[0][0]

    def _computes_reals(self) -> bool:
        """The core can look a float up, as it does a word, but cannot compute with one."""
        return self._type is Type.REAL and self._kind in ("sum", "product")


class VariableNode(Node):
    __slots__ = ("_domain", "_problem_id", "name")

    def __init__(self, problem_id: bytes, name: Any, domain: Labels) -> None:
        number = Type.CONDITION if domain.is_yes_or_no else Type.INT
        type = Type.VALUE if domain.magnitude is None else number
        Node.__init__(self, "variable", (), type, domain.magnitude)
        self._problem_id, self.name, self._domain = problem_id, name, domain
