"""Solutions and statistics, as the FlatZinc specification prints them."""

from collections.abc import Mapping
from typing import Any

from csplab._languages.flatzinc.items import Output, Term

COMPLETE = "=" * 10
UNSATISFIABLE = "=====UNSATISFIABLE====="
UNKNOWN = "=====UNKNOWN====="


def solution_lines(outputs: list[Output], solution: Mapping[Any, Any]) -> list[str]:
    def text(term: Term) -> str:
        value = term.low if term.name is None else solution[term.name]
        return ("true" if value else "false") if term.is_bool else str(value)

    lines = []
    for name, axes, terms in outputs:
        value = ", ".join(map(text, terms))
        if axes:
            ranges = "".join(f"{axis[0]}..{axis[-1]}, " if axis else "1..0, " for axis in axes)
            value = f"array{len(axes)}d({ranges}[{value}])"
        lines.append(f"{name} = {value};")
    return [*lines, "-" * 10]


def statistics_lines(statistics: Mapping[str, object]) -> list[str]:
    lines = [f"%%%mzn-stat: {name}={value}" for name, value in statistics.items()]
    return [*lines, "%%%mzn-stat-end"]
