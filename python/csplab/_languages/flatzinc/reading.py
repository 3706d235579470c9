"""`read_flatzinc`: a compiled MiniZinc model as a `Problem`."""

import gc
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from csplab._base import limits
from csplab._base.arguments import file_path, integer
from csplab._base.text import read_text
from csplab._languages.flatzinc.bounding import Bounding
from csplab._languages.flatzinc.building import build
from csplab._languages.flatzinc.items import Items
from csplab._languages.flatzinc.parsing import parse
from csplab._model.expressions.operators import Expression
from csplab._problems.problem import Problem
from csplab._render.canvas.svg import Bundle


@dataclass(frozen=True, eq=False)
class FlatZinc:
    """What `read_flatzinc` gives: a `problem`, an `objective` and a `sense`.

    The sense is `"satisfy"`, `"minimize"` or `"maximize"`. The objective is an expression, or
    `None` for the first of those.

    >>> _ = Path("most.fzn").write_text("var 1..3: x; solve maximize x;")
    >>> model = read_flatzinc("most.fzn")
    >>> model.sense, model.problem.maximize(model.objective).value
    ('maximize', 3)
    """

    problem: Problem
    objective: Expression | None
    sense: str

    def __str__(self) -> str:
        goal = "" if self.objective is None else f"\n{self.sense.title()}: {self.objective}"
        return f"{self.problem}{goal}"

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Bundle:
        return self.problem._repr_mimebundle_(include, exclude)


def read_flatzinc(path: str | os.PathLike[str], *, bound: int | None = None) -> FlatZinc:
    """Reads the FlatZinc file at `path`, as `minizinc -c --solver csplab` writes it.

    An int whose bounds are neither declared nor implied is a `LimitError`, unless you pass a
    `bound`. It then reaches that far either way, and no search sees the solutions beyond.

    >>> _ = Path("pair.fzn").write_text('''
    ...     var 1..2: x; var 1..2: y;
    ...     constraint int_lt(x, y) :: mzn_constraint_name("in order");
    ...     solve satisfy;''')
    >>> problem = read_flatzinc("pair.fzn").problem
    >>> problem.solve(), problem.constraints[0].name
    ({'x': 1, 'y': 2}, 'in order')
    """
    if bound is not None:
        limits.check(bound := integer(bound, "bound", 0), limits.NUMBER // 2, "values in bound")
    problem, items, _ = load(file_path(path, "path"), bound, lambda: None)
    return FlatZinc(problem, items.objective.node if items.objective else None, items.sense)


def load(
    path: str, bound: int | None, check_time: Callable[[], None]
) -> tuple[Problem, Items, Bounding]:
    was_collecting = gc.isenabled()
    gc.disable()  # Nearly all that is made here stays, so collecting would only double the time.
    try:
        items = parse(path, read_text(path), check_time)
        bounding = Bounding(items, bound)
        return build(items, check_time), items, bounding
    finally:
        if was_collecting:
            gc.enable()
