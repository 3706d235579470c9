"""What a problem and a state can both do. A state goes on from where it is, and stays there."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from csplab._base import limits
from csplab._base.arguments import integer
from csplab._base.courses import settings
from csplab._base.options import Options, ValueOrder, VariableOrder
from csplab._core import Assignment, Moment, Solutions
from csplab._model.definition import Definition, Givens
from csplab._results import states
from csplab._solve import conflicts, searches
from csplab._views import propagation, structure
from csplab._views.explanation import Explanation
from csplab._views.listing import Board, Csp
from csplab._views.optimum import Optimum, optimum_of
from csplab._views.propagation import Conventions, Propagation
from csplab._views.starting import started
from csplab._views.structure import ConstraintGraph, TreeTrace


def _source(subject: Any) -> Definition | Moment:
    source: Definition | Moment = subject if isinstance(subject, Moment) else subject._definition
    return source


def _position(subject: Any) -> tuple[Definition, Givens]:
    source = _source(subject)
    if isinstance(source, Moment):
        return source._definition, source._assigned()
    return source, list(source.givens.items())


def _hint(problem: Definition, hint: Board | None) -> Givens:
    return [] if hint is None else list(problem.variables.read(hint).items())


class Searchable:
    __slots__ = ()

    def solve(
        self,
        *,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool = False,
        seed: int = 0,
        time_limit: float | None = None,
        backend: str | None = None,
        threads: int | None = None,
        hint: Board | None = None,
    ) -> Assignment | None:
        """A solution, or `None` when it is proven that there is none.

        Name none of the first four options for the fastest method, or any of them for exactly the
        textbook's. The others of the four are then `"forward"`, `"static"` and no backjumping.

        - `inference` says what a move prunes. It is `"none"`, `"forward"`, `"singleton"`, `"arc"`
          or `"gac"`, or one of the variants `"forward-whole"` and `"singleton-all"`.
        - `variable_order` chooses the next variable. It is `"static"`, `"mrv"`, `"degree"`,
          `"mrv+degree"`, `"random"`, a list of the variables, or a function of `(domains,
          unassigned)`. `"degree-all"` and `"mrv+degree-all"` count assigned neighbors too.
        - `value_order` orders that variable's values. It is `"static"`, `"lcv"`, `"random"`, or a
          function of `(domains, variable)`.
        - `backjump` makes a dead end jump back to its cause. It needs the inference `"none"` or
          `"forward"`.
        - `seed` decides the random orders.
        - `time_limit` is the seconds after which it raises `TimeLimitError`.
        - `backend="cp-sat"` hands the problem to OR-Tools, which takes none of the first four.
        - `threads` is how many searches run side by side.
        - `hint` is a full or partial assignment to start from. It binds nothing.

        >>> Queens(3).solve() is None, Queens(4).start({0: 2}).solve().to_list()
        (True, [2, 0, 3, 1])
        """
        problem, givens = _position(self)
        options = Options(
            inference,
            variable_order,
            value_order,
            backjump,
            seed,
            time_limit,
            backend=backend,
            threads=threads,
            csp=Csp(problem),
            hint=_hint(problem, hint),
        )
        return searches.solve(problem, givens, options)

    def solutions(
        self,
        *,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool = False,
        seed: int = 0,
        time_limit: float | None = None,
        over: Iterable[Hashable] | None = None,
    ) -> Solutions:
        """A lazy iterator over every solution.

        `over` is a list of variables. With it, you get each combination of just those that extends
        to a solution, once. The other options are as for `solve`.

        >>> [solution.to_list() for solution in Queens(4).solutions()]
        [[1, 3, 0, 2], [2, 0, 3, 1]]
        """
        problem, givens = _position(self)
        options = Options(
            inference, variable_order, value_order, backjump, seed, time_limit, csp=Csp(problem)
        )
        return searches.solutions(problem, givens, options, over)

    def count(
        self,
        *,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool = False,
        seed: int = 0,
        time_limit: float | None = None,
        over: Iterable[Hashable] | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> int:
        """The exact number of solutions.

        `threads` is how many cores to use, by default all. `progress` says whether to show a bar.
        By default one shows only in a terminal or notebook, after two seconds. The other options
        are as for `solutions`.

        >>> Checkerboard(8, neighbors="side").count()
        660647962955
        """
        problem, givens = _position(self)
        options = Options(
            inference,
            variable_order,
            value_order,
            backjump,
            seed,
            time_limit,
            threads=threads,
            progress=progress,
            csp=Csp(problem),
        )
        return searches.count(problem, givens, options, over)

    def minimize(
        self,
        objective: Any,
        *,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool = False,
        seed: int = 0,
        time_limit: float | None = None,
        backend: str | None = None,
        threads: int | None = None,
        progress: bool | None = None,
        hint: Board | None = None,
        on_solution: Callable[[Optimum], object] | None = None,
    ) -> Optimum | None:
        """The `Optimum` where the expression `objective` is least, or `None` with no solution.

        A list of objectives is in order of importance: each breaks the ties of those before it.

        After `time_limit` seconds it gives the best so far, which is not `proven`, or raises
        `TimeLimitError` if it has found none. `progress` says whether to show the best value and
        the bound as it goes. `on_solution` is a function that gets each improvement, as an
        `Optimum`. The other options are as for `solve`.

        After Ctrl-C, the `KeyboardInterrupt` has the best so far as `.best`.

        >>> p = Problem()
        >>> x, y = p.vars("xy", range(10))
        >>> p.add(x + y >= 7)
        >>> p.minimize(4 * x + y * y).assignment
        {'x': 5, 'y': 2}
        """
        problem, givens = _position(self)
        options = Options(
            inference,
            variable_order,
            value_order,
            backjump,
            seed,
            time_limit,
            backend=backend,
            threads=threads,
            progress=progress,
            csp=Csp(problem),
            hint=_hint(problem, hint),
        )
        return optimum_of(problem, givens, options, objective, 1, on_solution)

    def maximize(
        self,
        objective: Any,
        *,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool = False,
        seed: int = 0,
        time_limit: float | None = None,
        backend: str | None = None,
        threads: int | None = None,
        progress: bool | None = None,
        hint: Board | None = None,
        on_solution: Callable[[Optimum], object] | None = None,
    ) -> Optimum | None:
        """As `minimize`, for the greatest value of the `objective`.

        >>> board = Queens(6)
        >>> board.maximize(board.var(0)).value
        4
        """
        problem, givens = _position(self)
        options = Options(
            inference,
            variable_order,
            value_order,
            backjump,
            seed,
            time_limit,
            backend=backend,
            threads=threads,
            progress=progress,
            csp=Csp(problem),
            hint=_hint(problem, hint),
        )
        return optimum_of(problem, givens, options, objective, -1, on_solution)

    def explain(self, *, time_limit: float | None = None) -> Explanation | None:
        """Why there is no solution, or `None` if there is one.

        If `time_limit` seconds run out while it is making the explanation smaller, that is not
        `minimal`. If they run out before it has one, it raises `TimeLimitError`.

        >>> GraphColoring.australia().start({"WA": "red", "Q": "green"}).explain().moves
        [('WA', 'red'), ('Q', 'green')]
        """
        problem, moves = _position(self)
        conflict = conflicts.explain(problem, moves, Options(time_limit=time_limit))
        return None if conflict is None else Explanation(problem, *conflict)

    def ac3(
        self,
        *,
        queue: Iterable[tuple[Any, Any]] | None = None,
        requeue_reverse: bool | None = None,
        duplicates: bool | None = None,
        whole: bool | None = None,
        course: str | None = None,
        max_steps: int = 10_000,
    ) -> Propagation:
        """AC-3, arc by arc. The arc (x, y) removes the values of x with no support in y.

        When x loses values, (z, x) is appended for each neighbor z: not for y unless
        `requeue_reverse`, and not one that is waiting unless `duplicates`. With `whole`, each arc
        is (x, constraint). All three are false, unless the `course` sets them, as for
        `Problem.start`.

        `queue` is the list of arcs to start with, by default all of them. The run stops after
        `max_steps` revisions.

        >>> [revision.removed for revision in Queens(3).ac3()]
        [[1], [], [1], [], [0, 2], [1]]
        """
        rules = settings(
            course, requeue_reverse=requeue_reverse, duplicates=duplicates, whole=whole
        )
        conventions = Conventions(rules.requeue_reverse, rules.duplicates, rules.whole)
        max_steps = min(integer(max_steps, "max_steps", 0), limits.TRACE_STEPS)
        start = _source(self)
        if isinstance(start, Definition):
            problem = start
            start, conflict = states.at_origin(problem, states.Origin(_position(self)[1], "none"))
            if conflict is not None:  # Each given has one value, so the arcs will find the clash.
                start = started(problem, states.Origin([], "none"))
        return propagation.ac3(start, queue, conventions, max_steps)

    def graph(self) -> ConstraintGraph:
        """The constraint graph. A state's has only its unassigned variables.

        >>> GraphColoring.australia().graph().cutset()
        ['SA']
        """
        return ConstraintGraph(_source(self))

    def tree_trace(self, root: Hashable | None = None) -> TreeTrace:
        """Solves a problem whose unassigned variables form a forest, with no backtracking.

        `root` is the variable that its tree is solved from. By default each tree starts from its
        first variable.

        >>> GraphColoring([("a", "b"), ("b", "c")], 2).tree_trace("b").solution
        {'a': 1, 'b': 0, 'c': 1}
        """
        start = _source(self)
        if isinstance(start, Definition):
            start = started(start, states.Origin(_position(self)[1], "forward"))
        return structure.tree_trace(start, root)
