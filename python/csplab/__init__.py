"""A constraint solver that you can step through.

>>> from csplab import Queens
>>> Queens(8).count()
92
"""

import importlib as _importlib
import typing as _typing

from csplab._base.errors import (
    ConflictError,
    CspError,
    FormatError,
    LimitError,
    ModelError,
    TimeLimitError,
)
from csplab._core import VERSION as _VERSION
from csplab._core import Assignment, Domains, Solutions, Stats, Step
from csplab._gallery import gallery
from csplab._languages.flatzinc.reading import FlatZinc, read_flatzinc
from csplab._model.arrays import Array
from csplab._model.expressions.operators import Expression, Variable
from csplab._model.functions.applied import apply
from csplab._model.functions.automata import regular
from csplab._model.functions.lookups import element
from csplab._model.functions.orders import increasing, lex_less, lex_less_equal
from csplab._model.functions.relations import (
    all_different,
    all_equal,
    bin_packing,
    cardinality,
    in_table,
    inverse,
)
from csplab._model.functions.schedules import cumulative, no_overlap, no_overlap_2d
from csplab._model.functions.totals import (
    all_of,
    any_of,
    count_distinct,
    count_of,
    maximum,
    minimum,
)
from csplab._model.functions.tours import circuit, routes, subcircuit
from csplab._model.preferences import Preference
from csplab._problems.checkerboard.problem import Checkerboard
from csplab._problems.coloring.problem import GraphColoring
from csplab._problems.compare import Comparison, compare
from csplab._problems.problem import Problem
from csplab._problems.queens.problem import Queens
from csplab._problems.sudoku.problem import Sudoku
from csplab._render.canvas.svg import set_scale
from csplab._views import snapshots as _snapshots  # noqa: F401  # It registers two Mappings.
from csplab._views.explanation import Explanation
from csplab._views.listing import Constraint, Constraints
from csplab._views.optimum import Optimum
from csplab._views.propagation import Propagation, Revision
from csplab._views.repairs import Repair, Repairs
from csplab._views.routes import Route, route
from csplab._views.schedules import Gantt, gantt
from csplab._views.state import State
from csplab._views.structure import ConstraintGraph, TreeTrace
from csplab._views.timetables import Timetable, timetable
from csplab._views.trace import Trace

__version__ = _VERSION
__all__ = [
    "Array",
    "Assignment",
    "Checkerboard",
    "Comparison",
    "ConflictError",
    "Constraint",
    "ConstraintGraph",
    "Constraints",
    "CspError",
    "Domains",
    "Explanation",
    "Expression",
    "FlatZinc",
    "FormatError",
    "Gantt",
    "GraphColoring",
    "LimitError",
    "ModelError",
    "Optimum",
    "Preference",
    "Problem",
    "Propagation",
    "Queens",
    "Repair",
    "Repairs",
    "Revision",
    "Route",
    "Solutions",
    "State",
    "Stats",
    "Step",
    "Sudoku",
    "TimeLimitError",
    "Timetable",
    "Trace",
    "TreeTrace",
    "Variable",
    "all_different",
    "all_equal",
    "all_of",
    "any_of",
    "apply",
    "bin_packing",
    "cardinality",
    "circuit",
    "compare",
    "count_distinct",
    "count_of",
    "cumulative",
    "element",
    "gallery",
    "gantt",
    "in_table",
    "increasing",
    "inverse",
    "lex_less",
    "lex_less_equal",
    "maximum",
    "minimum",
    "no_overlap",
    "no_overlap_2d",
    "read_flatzinc",
    "regular",
    "route",
    "routes",
    "set_scale",
    "subcircuit",
    "timetable",
]

# Pickles and tracebacks then name the public place, which will not move.
for _public in (globals()[name] for name in __all__):
    if _public.__module__ != "csplab._core":
        _public.__module__ = __name__

if _typing.TYPE_CHECKING:  # Type checkers then still catch a misspelt name.
    from csplab import testing as testing
else:

    def __getattr__(name):
        """The graders load on first use, so that `import csplab` stays quick."""
        if name == "testing":
            return _importlib.import_module("csplab.testing")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
