"""What a problem declares. States, iterators and snapshots hold a copy that no longer changes."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from csplab import _core
from csplab._base import limits
from csplab._base.errors import ModelError
from csplab._base.options import Options
from csplab._model.advice import Stage
from csplab._model.compiler import Compiled, compile_model, is_one_rule
from csplab._model.constraints.declared import Declared
from csplab._model.naming import Naming
from csplab._model.preferences import Soft
from csplab._model.variables import Variables

D = TypeVar("D", bound="Definition")
T = TypeVar("T")
#: Variables and their values, by index.
Givens = list[tuple[int, int]]


def size_of(declared: Declared) -> int:
    """The places that it takes: its variables, steps and table cells."""
    if declared.kind != "expression":
        return len(declared.scope)
    steps = declared.arguments[0]
    size = len(steps) - 1  # The variables are among them.
    for kind, _, arguments, _ in steps[-1:] if is_one_rule(declared) else steps:
        if kind == "table":
            size += len(arguments[0])
        elif kind == "lookup":  # These may be 100,000 for each of many small functions.
            size += len(arguments[0]) // 8 - 1
    return size


def check_sizes(constraints: int, places: int) -> None:
    if constraints > limits.CONSTRAINTS or places > limits.PLACES:
        limits.check(constraints, limits.CONSTRAINTS, "constraints")
        limits.check(places, limits.PLACES, "variables and table cells in all constraints")


class Definition:
    def __init__(self, kind: type[Any], style: Naming, square: int = 0) -> None:
        #: The public class, and the arguments that make its ready-made part again.
        self.kind = kind
        self.arguments: dict[str, Any] = {}
        self.style = style
        self.variables = Variables(square)
        self.constraints: list[Declared] = []
        self.preferences: list[Soft] = []
        self.advice: tuple[Stage, ...] = ()
        #: The values that a state starts with.
        self.givens: dict[int, int] = {}
        #: What a given's variable could have been.
        self.blank = range(0)
        self.ready_variables = self.ready_constraints = self.places = self._answers = 0
        #: For each call of `without`, the ready-made constraints that it left out.
        self.dropped: list[list[int]] = []
        self._forget()

    def _forget(self) -> None:
        """Drops what has been worked out, which is kept only by a copy that no longer changes."""
        self._compiled: Compiled | None = None
        self._derived: dict[Callable[[Any], Any], Any] = {}

    def derived(self: D, derive: Callable[[D], T]) -> T:
        """`derive(self)`, worked out once."""
        if derive not in self._derived:
            self._derived.setdefault(derive, derive(self))
        found: T = self._derived[derive]
        return found

    @property
    def uses_lab_notation(self) -> bool:
        return self.style.uses_lab_notation(self.variables.size)

    def mark_ready_made(self, **arguments: Any) -> None:
        self.arguments = arguments
        self.ready_variables, self.ready_constraints = self.variables.size, len(self.constraints)

    def is_ready_made(self) -> bool:
        """Whether it is just what its class declared."""
        sizes = self.variables.size, len(self.constraints)
        return sizes == (self.ready_variables, self.ready_constraints) and not self.dropped

    def prunes_fully(self) -> bool:
        return bool(self.arguments.get("prune_diagonals", True))

    def check_prunes_fully(self, what: str) -> None:
        if not self.prunes_fully():
            raise ModelError(f"{what} needs the diagonals pruned; leave out prune_diagonals=False")

    def add(self, declared: Declared, size: int | None = None) -> None:
        places, answers = self.places + (size or size_of(declared)), self._answers
        if declared.kind == "answers":
            answers += len(declared.arguments[0])
            limits.check(answers, limits.ANSWERS, "tuples in all predicates together")
        check_sizes(len(self.constraints) + 1, places)
        self.constraints.append(declared)
        self.places, self._answers = places, answers

    def add_all(self, constraints: list[tuple[Declared, int]]) -> None:
        """Each comes with its size. Adds all of them or, on an error, none."""
        count, places = len(self.constraints), self.places
        try:
            for declared, size in constraints:
                self.add(declared, size)
        except BaseException:
            del self.constraints[count:]
            self.places = places
            raise

    def copy(self: D, variables: Variables | None = None, count: int | None = None) -> D:
        """It may share an equal copy of the `variables`, and have only the first constraints."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.variables = variables or self.variables.copy()
        twin.constraints = self.constraints[:count]
        twin.preferences = self.preferences[:]
        twin._forget()
        return twin

    def with_constraint(self: D, declared: Declared) -> D:
        twin = self.copy(self.variables)
        twin.add(declared)
        return twin

    def compiled(self, check_time: Callable[[], None] | None = None) -> Compiled:
        if self._compiled is None:
            self._compiled = compile_model(
                self.variables, self.constraints, check_time, advice=self.advice
            )
        return self._compiled

    def model(self) -> _core.Model:
        self.variables.check_storable()
        return self.compiled().model

    # A ready-made problem may have tuned methods for the default method to use.

    def lists_on_bitboard(self) -> bool:
        return False

    def tuned_solution(self) -> _core.Assignment | None:
        return None

    def tuned_count(self, options: Options) -> int | None:
        return None

    def min_conflicts(self, options: Options, max_steps: int) -> _core.Assignment | None:
        self.variables.check_storable()
        model = self.compiled(options.check_time).model
        return model.min_conflicts(self, options.seed, max_steps, options.time_left())

    # Users see the *listed* constraints. They are those that are posted, except on a queens board.

    def listed_count(self) -> int:
        return len(self.constraints)

    def listed_constraint(self, index: int) -> Declared:
        return self.constraints[index]

    def as_listed(self) -> Definition:
        """The same problem, with each listed constraint posted as one."""
        return self

    def without(self, listed: Collection[int]) -> Definition:
        twin = self.copy()
        twin.constraints = [each for at, each in enumerate(self.constraints) if at not in listed]
        if ready := sorted(index for index in listed if index < self.ready_constraints):
            twin.ready_constraints, twin.dropped = (
                twin.ready_constraints - len(ready),
                [*self.dropped, ready],
            )
        return twin
