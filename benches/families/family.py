"""What every family of instances has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from csplab import Expression, Problem

if TYPE_CHECKING:  # csplab's memory is measured in a process without OR-Tools.
    from ortools.sat.python.cp_model import CpModel
else:
    CpModel = Any

Solution = Mapping[Any, Any]


class Family(ABC):
    """An instance: its data, a model for each solver, and a checker that uses neither solver.

    Both models state the same problem. Neither breaks a symmetry that is part of the challenge.
    """

    maximizes = False

    @abstractmethod
    def plain(self, p: Problem) -> Expression | None:
        """Declares what a student would write, and gives the objective if there is one."""

    @abstractmethod
    def cp_sat(self, m: CpModel) -> Any:
        """Declares what a user of CP-SAT would write, and gives the objective if there is one."""

    @abstractmethod
    def holds(self, s: Solution) -> bool:
        """Whether these values of the plain model's variables are a solution."""

    def value(self, s: Solution) -> float:
        return 0

    def model(self) -> tuple[Problem, Expression | None]:
        problem = Problem()
        return problem, self.plain(problem)


def distinct(items: Iterable[Any]) -> bool:
    listed = list(items)
    return len(set(listed)) == len(listed)


def windows(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start : start + size] for start in range(len(items) - size + 1)]


def in_order(s: Solution, count: int) -> list[Any]:
    return [s[i] for i in range(count)]


def in_rows(s: Solution, height: int, width: int) -> list[list[Any]]:
    return [[s[row, column] for column in range(width)] for row in range(height)]


def is_one_cycle(after: Sequence[int]) -> bool:
    visits = [0]
    for _ in after:
        visits.append(after[visits[-1]])
    return visits[-1] == 0 and distinct(visits[1:])


def var_rows(p: Problem, height: int, width: int, values: Any) -> list[list[Any]]:
    return [p.vars([(row, column) for column in range(width)], values) for row in range(height)]


def ints(m: CpModel, count: int, least: int, most: int) -> list[Any]:
    return [m.new_int_var(least, most, "") for _ in range(count)]


def bools(m: CpModel, count: int) -> list[Any]:
    return [m.new_bool_var("") for _ in range(count)]


def choices(m: CpModel, count: int, options: int) -> list[list[Any]]:
    """Rows of Booleans, with exactly one true in each."""
    rows = [bools(m, options) for _ in range(count)]
    for row in rows:
        m.add_exactly_one(row)
    return rows


def dot(weights: Iterable[Any], items: Iterable[Any]) -> Any:
    return sum(weight * item for weight, item in zip(weights, items))
