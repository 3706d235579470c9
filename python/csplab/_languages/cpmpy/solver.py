"""CPMpy's solver interface, on a `Problem`."""

import copy
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.globalfunctions import FloatSum
from cpmpy.expressions.variables import NegBoolView, _BoolVarImpl, _NumVarImpl
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.solvers.utils import SolverLookup

from csplab._base.arguments import brief, integer
from csplab._base.errors import ConflictError, ModelError, TimeLimitError
from csplab._base.options import Options
from csplab._languages.cpmpy.meanings import MEANINGS, have_values
from csplab._languages.cpmpy.translation import Translation, leaves, variables_in
from csplab._model.expressions import programs
from csplab._model.expressions.operators import Expression, weighted
from csplab._problems.problem import Problem
from csplab._solve import conflicts
from csplab._views.optimum import Optimum
from csplab._views.searchable import Searchable

_NAME = "csplab"


def _setting(variable: Any, value: Any) -> tuple[str, Any]:
    """The name and value of what lies behind a variable, which may be a negation."""
    if isinstance(variable, NegBoolView):
        return variable._bv.name, not value
    return variable.name, value


class _Question:
    """A problem under assumptions, with the clock of one call."""

    def __init__(self, problem: Problem, literals: list[Any], time_limit: float | None) -> None:
        self.problem, self._time_limit = problem, time_limit
        self._clock, self._as_asked = Options(time_limit=time_limit), problem._definition
        self._literals = {_setting(literal, True): literal for literal in literals}

    def time_left(self) -> float | None:
        self._clock.check_time()
        left = self._clock.time_left()
        return left and max(left, 0)

    def _opposites(self) -> list[Any]:
        for (name, value), literal in self._literals.items():
            if (name, not value) in self._literals:
                return [literal, self._literals[name, not value]]
        return []

    def start(self) -> Searchable | None:
        """Where to search from, unless the assumptions fail at once."""
        if not self._literals:
            return self.problem
        if self._opposites():
            return None
        try:
            return self.problem.start(dict(self._literals.keys()), inference="none")
        except ConflictError:
            return None

    def core(self) -> list[Any]:
        if opposites := self._opposites():
            return opposites
        definition = self._as_asked
        moves = list(definition.variables.read(dict(self._literals.keys())).items())
        needed = conflicts.needed_moves(definition, moves, Options(time_limit=self._time_limit))
        names = {definition.variables.names[var] for var, _ in needed}
        return [literal for (name, _), literal in self._literals.items() if name in names]


class Solver(SolverInterface):  # type: ignore[misc]
    """A CPMpy solver for `cpm_model`, or for an empty model. There is no `subsolver`.

    >>> import cpmpy as cp
    >>> x, y = cp.intvar(1, 3, name="x"), cp.intvar(1, 3, name="y")
    >>> solver = Solver(cp.Model(x + 1 < y))
    >>> solver.solve(), x.value(), solver.problem.solve()
    (True, 1, {'x': 1, 'y': 3})
    """

    supported_global_constraints = supported_reified_global_constraints = frozenset(MEANINGS)

    def __init__(self, cpm_model: Any = None, subsolver: None = None) -> None:
        if subsolver is not None:
            raise ModelError(f"csplab has no subsolver {brief(subsolver)}")
        self._translation = Translation()
        self._objective: Expression | None = None
        self._minimizes = True
        self._hint: dict[str, Any] = {}
        self._refuted: _Question | None = None
        super().__init__(name=_NAME, cpm_model=cpm_model)

    @staticmethod
    def supported() -> bool:
        """Always true."""
        return True

    @classmethod
    def version(cls) -> str:
        """csplab's version."""
        return version(_NAME)

    @property
    def problem(self) -> Problem:
        """The constraints so far, with variables under their CPMpy names."""
        return self._translation.problem

    native_model = problem

    def solver_var(self, cpm_var: Any) -> Any:
        """`cpm_var`, a CPMpy variable or any other expression, as one of the `problem`."""
        return self._translation.translated(cpm_var)

    def add(self, cpm_expr: Any) -> "Solver":
        """Requires `cpm_expr`, a constraint or nested lists of them. `+=` does the same."""
        constraints = list({id(each): each for each in leaves(cpm_expr)}.values())
        self._translation.add(constraints)
        self.user_vars.update(variables_in(constraints))
        return self

    def objective(self, expr: Any, minimize: bool = True) -> None:
        """Makes `expr` the objective in place of any other, to `minimize` or else to maximize."""
        if isinstance(expr, FloatSum):
            terms = [*zip(expr.vars, expr.coeffs.tolist()), (1, expr.const)]
        else:
            terms = [(expr, 1)]
        goal = weighted([(self.solver_var(term), weight) for term, weight in terms])
        programs.check(goal, may_be_real=True)
        self._objective, self._minimizes = goal, minimize
        self.user_vars.update(variables_in(terms))

    def has_objective(self) -> bool:
        """Whether there is an objective."""
        return self._objective is not None

    def solution_hint(self, cpm_vars: Any, vals: Any) -> None:
        """Starts later searches from the values `vals` of `cpm_vars`, which bind nothing."""
        variables, values = list(leaves(cpm_vars)), list(leaves(vals))
        if len(variables) != len(values):
            raise ModelError(f"there are {len(values)} values for {len(variables)} variables")
        self._declare(variables, _NumVarImpl, "a hint is for variables")
        self._hint = dict(
            _setting(variable, value)
            for variable, value in zip(variables, values)
            if value is not None and variable.lb <= value <= variable.ub
        )

    def solve(
        self,
        time_limit: float | None = None,
        assumptions: Any = None,
        display: Any = None,
        **options: Any,
    ) -> bool:
        """Whether it finds a solution within `time_limit` seconds. The variables get its values.

        `assumptions` are Boolean variables or their negations, which hold for this call only.
        `display` is an expression or a list to print, or a function to call, at each improvement.
        The `options` are those of `Problem.solve`, or of `Problem.minimize`.
        """

        def show(solution: Mapping[Any, Any], value: Any = None) -> None:
            self._take(solution, value)
            self.print_display(display)

        with self._asking(time_limit, assumptions) as question:
            if self._objective is not None:
                listener = None if display is None else lambda it: show(it.assignment, it.value)
                if best := self._optimum(question, options, listener):
                    self._take(best.assignment, best.value)
                    self._end(ExitStatus.OPTIMAL if best.proven else ExitStatus.FEASIBLE)
            elif (start := question.start()) is not None:
                found = start.solve(time_limit=question.time_left(), hint=self._hint, **options)
                if found is not None:
                    self._end(ExitStatus.FEASIBLE)
                    show(found)
        return bool(self._solve_return(self.cpm_status))

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        assumptions: Any = None,
        **options: Any,
    ) -> int:
        """Goes through all solutions, or all optimal ones, and says how many it found.

        It stops after `time_limit` seconds or `solution_limit` solutions. `display` gets each, and
        `assumptions` are as for `solve`. The `options` are those of `Problem.solutions`. The solver
        stays usable, so `call_from_model` changes nothing.
        """
        most = None if solution_limit is None else integer(solution_limit, "solution_limit", 1)
        if self._objective is not None and self._objective._magnitude is None:
            raise NotSupportedError("optima of floats may tie only nearly, so they are not listed")
        count, value = 0, None
        with self._asking(time_limit, assumptions) as question:
            if self._objective is not None:
                if (best := self._optimum(question, options)) is None:
                    return 0
                if not best.proven:
                    raise TimeLimitError("no solution is known to be optimal")
                question.problem.add(self._objective == (value := best.value))
            if (start := question.start()) is None:
                return 0
            # A decomposition's own variables must not make one solution into several.
            over = [variable.name for variable in self.user_vars]
            for found in start.solutions(over=over, time_limit=question.time_left(), **options):
                count += 1
                self._take(found, value)
                self._end(ExitStatus.FEASIBLE)
                self.print_display(display)
                if count == most:
                    return count
                question.time_left()
            if count:
                self._end(ExitStatus.OPTIMAL)
        return count

    def get_core(self) -> list[Any]:
        """Some of the last call's assumptions that cannot all hold, with none to spare.

        If that call had a time limit, this has the same, and may then leave some to spare.
        """
        if self._refuted is None:
            raise ModelError("there is a core only after a call that proved there is no solution")
        return self._refuted.core()

    def _declare(self, variables: list[Any], kind: type, rule: str) -> None:
        for variable in variables:
            if not isinstance(variable, kind):
                raise TypeError(f"{rule}, not {brief(variable)}")
        self.solver_var(variables)

    @contextmanager
    def _asking(self, time_limit: float | None, assumptions: Any) -> Iterator[_Question]:
        """Keeps the status of a search. One that ends with no other has proven there is none."""
        if time_limit is not None and time_limit <= 0:
            raise ModelError(f"time_limit must be positive, not {time_limit}")
        literals = [] if assumptions is None else list(leaves(list(assumptions)))
        self._declare(literals, _BoolVarImpl, "an assumption is a Boolean variable or its negation")
        started, self._refuted = time.monotonic(), None
        problem = self.problem
        if self._objective is not None:
            # CPMpy passes over solutions that leave it undefined, where csplab would refuse it.
            problem = copy.copy(problem)
            problem.add(have_values([self._objective]))
        question = _Question(problem, literals, time_limit)
        status = self.cpm_status = SolverStatus(self.name)
        self._take(dict.fromkeys(self._translation.originals), None)
        try:
            yield question
        except TimeLimitError:
            if status.exitstatus == ExitStatus.NOT_RUN:
                self._end(ExitStatus.UNKNOWN)
        except BaseException:
            self._end(ExitStatus.ERROR)
            raise
        finally:
            status.solve_time = time.monotonic() - started
        if status.exitstatus == ExitStatus.NOT_RUN:
            self._refuted = question
            self._end(ExitStatus.UNSATISFIABLE)

    def _optimum(
        self,
        question: _Question,
        options: dict[str, Any],
        listener: Callable[[Optimum], object] | None = None,
    ) -> Optimum | None:
        if (start := question.start()) is None:
            return None
        search, left = start.minimize if self._minimizes else start.maximize, question.time_left()
        return search(
            self._objective, time_limit=left, hint=self._hint, on_solution=listener, **options
        )

    def _take(self, solution: Mapping[Any, Any], objective_value: Any) -> None:
        # CPMpy's are ints. That of a `FloatSum` is read from its own `value()`.
        self.objective_value_ = None if isinstance(objective_value, float) else objective_value
        originals = self._translation.originals
        for name, value in solution.items():
            if name in originals:  # A user may have added others to the problem.
                originals[name]._value = value

    def _end(self, status: Any) -> None:
        self.cpm_status.exitstatus = status


def register() -> None:
    """CPMpy has a fixed list of solvers, and no other way to add one. Its default stays first."""
    others = SolverLookup.base_solvers
    SolverLookup.base_solvers = classmethod(
        lambda _: list((dict(others()) | {_NAME: Solver}).items())
    )
