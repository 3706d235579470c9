"""`Problem`: variables, constraints, and the ways to search them."""

import copy
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import product
from typing import Any, TypeVar

from csplab._base import limits
from csplab._base.arguments import choice, flag, integer, plain
from csplab._base.courses import settings
from csplab._base.errors import ModelError
from csplab._base.options import Options, ValueOrder, VariableOrder
from csplab._core import Assignment, Domains
from csplab._model import inputs, preferences
from csplab._model.arrays import Array, axes_of
from csplab._model.constraints import by_names
from csplab._model.constraints.declared import Declared, constraint_name
from csplab._model.constraints.predicates import from_predicate
from csplab._model.definition import Definition
from csplab._model.expressions.conditions import conditions, declared_conditions
from csplab._model.expressions.declaring import declared
from csplab._model.expressions.operators import Expression, Variable, variable_at
from csplab._model.labels import Cell
from csplab._model.objectives import objective
from csplab._model.preferences import Soft
from csplab._model.variables import Variables
from csplab._render.canvas.svg import Bundle
from csplab._render.pictures import display
from csplab._render.pictures.style import Style
from csplab._render.text import reasons
from csplab._results import states
from csplab._solve import searches
from csplab._storage import pickles
from csplab._views import listing
from csplab._views.listing import Board, Constraints, Csp
from csplab._views.repairs import Repairs, read_start
from csplab._views.searchable import Searchable
from csplab._views.starting import started
from csplab._views.state import State
from csplab._views.trace import Trace

P = TypeVar("P", bound="Problem")
_OWN_ATTRIBUTES = ("_draft", "_frozen", "_frozen_variables", "_lock")
_MOST_PRINTED = 40


class Problem(Searchable):
    """A constraint satisfaction problem. Variables and values are any hashable objects.

    Searches take the options `inference`, `variable_order`, `value_order`, `backjump`, `seed` and
    `time_limit`, which `solve` describes. Name none of the first four for the fastest method, or
    any of them for exactly the textbook's.

    >>> problem = Problem()
    >>> problem.add_variables("ab", [1, 2, 3])
    >>> problem.add_constraint(lambda a, b: a == 3 * b, "ab")
    >>> problem.solve()
    {'a': 3, 'b': 1}
    """

    def __init__(self) -> None:
        self._begin(Definition(Problem, Style()))

    def _begin(self, draft: Definition) -> None:
        self._draft = draft
        self._frozen: Definition | None = None
        self._frozen_variables: Variables | None = None
        self._lock = threading.RLock()

    @property
    def _definition(self) -> Definition:
        """The problem as it is now, which later changes leave alone."""
        with self._lock:
            if self._frozen is None:
                last = self._frozen_variables
                is_same = last is not None and last.size == self._draft.variables.size
                self._frozen = self._draft.copy(last if is_same else None)
                self._frozen_variables = self._frozen.variables
            return self._frozen

    def _add(self, constraint: Declared) -> None:
        with self._lock:
            self._frozen = None
            self._draft.add(constraint)

    def add_variable(self, name: Hashable, values: Iterable[Hashable]) -> None:
        """Adds a variable called `name`, which may take any of the `values`.

        A repeated value counts once, and a repeated name is an error.

        >>> problem = Problem()
        >>> problem.add_variable("day", ["Mon", "Tue", "Mon"])
        >>> problem.domains
        {'day': ['Mon', 'Tue']}
        """
        with self._lock:
            if self._draft.variables.add_quickly(name, values):
                self._frozen = None
                return
        self._add_variables([plain(name)], values)

    def add_variables(self, names: Iterable[Hashable], values: Iterable[Hashable]) -> None:
        """Adds a variable for each of the `names`, all with the same `values`.

        >>> problem = Problem()
        >>> problem.add_variables("xy", range(2))
        >>> problem.variables
        ['x', 'y']
        """
        self._add_variables(inputs.names(names), values)

    def _add_variables(self, names: list[Any], values: Any) -> None:
        if isinstance(values, str) and len(values) > 1 and self._draft.variables.has_value(values):
            raise ModelError(
                f"each character of {values!r} would be a value; write {[values]}, or list(...) "
                "of it for the characters"
            )
        self._declare_variables(names, inputs.domain(values, names))  # Users' generators run here.

    def _declare_variables(self, names: list[Any], values: range | list[Any]) -> None:
        with self._lock:
            self._frozen = None
            self._draft.variables.add(names, values)

    def var(self, name: Hashable, values: Iterable[Hashable] | None = None) -> Variable:
        """Declares the variable `name` with its `values`, and gives it for use in expressions.

        Without `values`, it looks up a variable that is already declared.

        >>> Problem().var("x", range(10)) + 1
        x + 1
        """
        if values is not None:
            Problem.add_variable(self, name, values)
        variables = self._draft.variables
        return variable_at(variables, variables.index(plain(name)))

    def vars(
        self, names: Iterable[Hashable], values: Iterable[Hashable] | None = None
    ) -> list[Variable]:
        """As `var`, for a list of variables with these `names` and the same `values`.

        >>> Problem().vars("xy", range(10))
        [x, y]
        """
        if inputs.is_unordered(names):
            raise inputs.no_order(names, "variables")
        if values is not None:
            names = inputs.names(names)
            self._add_variables(names, values)
        variables = self._draft.variables
        return [variable_at(variables, var) for var in variables.scope(names)]

    def array(self, name: Hashable, shape: Any, values: Iterable[Hashable]) -> Array:
        """Declares an `Array` called `name`, of variables with the same `values`.

        `shape` has an int, or a list of labels, for each axis. The variables are named
        `(name, i, j)`, and print as `name[i, j]`.

        >>> ward = Problem()
        >>> shift = ward.array("shift", (["Ann", "Bo"], ["Mon", "Tue"]), ["on", "off"])
        >>> ward.add(all_different(line) for line in shift.rows + shift.columns)
        >>> ward.start({("shift", "Ann", "Mon"): "on"}).solve()[shift]
             Mon  Tue
        Ann  on   off
        Bo   off  on
        """
        axes, name = axes_of(shape), inputs.constant(name)
        if isinstance(values, Mapping):  # One with a domain for each label is refused.
            inputs.domain(values, [label for axis in axes for label in axis.items])
        names = [Cell((name, *key)) for key in product(*(axis.items for axis in axes))]
        self._add_variables(names, values)
        variables = self._draft.variables
        return Array(axes, [variable_at(variables, var) for var in variables.indices(names)])

    def add(self, *conditions: Any, name: str | None = None) -> None:
        """Requires the `conditions`, which may also be plain bools, or lists of either.

        Each condition is one constraint. `name` is what reasons and pictures call them.

        >>> p = Problem()
        >>> s, e, n, d, m, o, r, y = letters = p.vars("SENDMORY", range(10))
        >>> p.add(all_different(letters), s != 0, m != 0)
        >>> p.add(1000*(s + m) + 100*(e + o) + 10*(n + r) + d + e
        ...       == 10000*m + 1000*o + 100*n + 10*e + y, name="the sum")
        >>> p.solve()[1000*s + 100*e + 10*n + d]
        9567
        """
        found = declared_conditions(self._draft, conditions, name)
        with self._lock:
            self._frozen = None
            self._draft.add_all(found)

    def prefer(self, condition: Any, weight: float = 1, name: str | None = None) -> None:
        """Wishes for the `condition`, or for each of a list of them, without requiring it.

        Breaking one adds its `weight` to the `penalty`, which is there to be minimized. `name` is
        what the `Optimum` calls it among those that are `broken`.

        >>> p = Problem()
        >>> day = p.var("day", ["Mon", "Fri"])
        >>> p.prefer(day == "Mon", 2, name="Ann's wish")
        >>> p.prefer(day == "Fri", 3, name="Bo's wish")
        >>> [wish.name for wish in p.minimize(p.penalty).broken]
        ["Ann's wish"]
        """
        weight, name = preferences.checked_weight(weight), constraint_name(name)
        softs: list[Soft] = []
        for each in conditions([condition]):
            declared(self._draft.variables, each)
            softs.append(Soft(each, weight, name))
            limits.check(
                len(self._draft.preferences) + len(softs), limits.CONSTRAINTS, "preferences"
            )
        self._add_preferences(softs)

    def _add_preferences(self, softs: list[Soft]) -> None:
        with self._lock:
            self._frozen = None
            self._draft.preferences += softs

    @property
    def penalty(self) -> Expression:
        """The total weight of the broken ones among the preferences so far, as an expression."""
        return preferences.penalty(self._draft.preferences)

    def without(self: P, *constraints: Any) -> P:
        """A copy without some `constraints`: `Constraint`s, names, or lists of them.

        >>> GraphColoring.australia().without("WA != NT").count()
        36
        """
        definition, twin = self._definition, copy.copy(self)
        twin._begin(definition.without(listing.indices_of(definition, constraints)))
        return twin

    def add_constraint(
        self,
        predicate: Callable[..., Any],
        variables: Iterable[Hashable],
        *,
        name: str | None = None,
    ) -> None:
        """Requires `predicate`, a pure function, to be true of the values of the `variables`.

        It gets one argument for each variable, in their order. `name` is what reasons and pictures
        call the constraint.

        With up to 100,000 tuples it is evaluated now. A larger one, or one that raises on some
        tuple, is called during search. Either way, the outer names that it reads mean what they
        mean now, so a lambda made in a loop keeps its own values.

        >>> problem = Queens(4)
        >>> problem.add_constraint(lambda a, b: a > b, [0, 3], name="downhill")
        >>> problem.solve().to_list()
        [2, 0, 3, 1]
        """
        draft = self._draft
        number = len(draft.constraints) - draft.ready_constraints + 1
        self._add(from_predicate(draft.variables, predicate, variables, name, number))

    def add_all_different(
        self,
        variables: Iterable[Hashable],
        *,
        offsets: Iterable[int] | None = None,
        name: str | None = None,
    ) -> None:
        """Requires the values of the `variables` to differ.

        `offsets` has an int for each variable. With it, each value plus its offset must differ.
        `name` is what reasons and pictures call the constraint.

        >>> problem = Problem()
        >>> problem.add_variables("abc", "xyz")
        >>> problem.add_all_different("abc")
        >>> problem.count()
        6
        """
        self._add(by_names.all_different(self._draft.variables, variables, offsets, name))

    def add_linear(
        self,
        coefficients: Mapping[Any, int],
        relation: str,
        constant: int,
        *,
        name: str | None = None,
    ) -> None:
        """Compares a weighted sum of int variables with the int `constant`.

        `coefficients` is a dict from each variable to its weight. `relation` is `"=="`, `"!="`,
        `"<"`, `"<="`, `">"` or `">="`. `name` is what reasons and pictures call the constraint.

        >>> problem = Problem()
        >>> problem.add_variables(["hens", "cows"], range(10))
        >>> problem.add_linear({"hens": 1, "cows": 1}, "==", 7)
        >>> problem.add_linear({"hens": 2, "cows": 4}, "==", 18)
        >>> problem.solve()
        {'hens': 5, 'cows': 2}
        """
        self._add(by_names.linear(self._draft.variables, coefficients, relation, constant, name))

    def add_table(
        self,
        variables: Iterable[Hashable],
        rows: Iterable[Iterable[Hashable]],
        *,
        name: str | None = None,
    ) -> None:
        """Requires the values of the `variables` to be one of the `rows`.

        A row is a tuple in the order of the variables, or a dict by variable. `name` is what
        reasons and pictures call the constraint.

        >>> problem = Queens(4)
        >>> problem.add_table([0, 1], [(2, 0), (0, 0)])
        >>> problem.count()
        1
        """
        self._add(by_names.table(self._draft.variables, variables, rows, name))

    @property
    def variables(self) -> list[Any]:
        """The variables, as declared."""
        limits.check(self._draft.variables.size, limits.QUEENS, "variables to list")
        return list(self._draft.variables.names)

    @property
    def constraints(self) -> Constraints:
        """The constraints, in the order added.

        >>> Sudoku("." * 16).constraints[0].name
        'row 0'
        """
        with self._lock:
            if self._frozen is not None:
                return listing.constraints_of(self._frozen)
            posted, listed = len(self._draft.constraints), self._draft.listed_count()
        return Constraints._lazily(listed, lambda: self._with_first(posted))

    def _with_first(self, count: int) -> Definition:
        """The problem as it was when it had so many constraints. They are only ever appended."""
        now = self._definition
        return now if len(now.constraints) == count else now.copy(now.variables, count)

    @property
    def domains(self) -> Domains:
        """The domains, as declared."""
        definition = self._definition
        definition.variables.check_storable()
        return Domains._of(definition, [domain.size for domain in definition.variables.domains()])

    def neighbors(self, variable: Hashable) -> list[Any]:
        """The variables that share a constraint with `variable`, in declared order.

        >>> GraphColoring.australia().neighbors("WA")
        ['NT', 'SA']
        """
        return listing.neighbors(self._definition, variable)

    def allows(self, mapping: Board) -> bool:
        """Whether `mapping`, a full or partial assignment, breaks no constraint.

        >>> Queens(4).allows({0: 0, 1: 2}), Queens(4).allows({0: 0, 2: 2})
        (True, False)
        """
        return listing.allows(*self._with_givens(mapping))

    def _with_givens(self, assignment: Board) -> tuple[Definition, dict[int, int]]:
        definition = self._definition
        limits.check(definition.variables.size, limits.QUEENS, "variables")
        return definition, definition.givens | definition.variables.read(assignment)

    def start(
        self,
        assignment: Board | None = None,
        *,
        inference: str | None = None,
        whole: bool | None = None,
        singletons: str | None = None,
        course: str | None = None,
    ) -> State:
        """A `State` to step through.

        `assignment` has the values to start from, as a mapping or a list with -1 for "no value".

        - `inference` says what each move prunes, as for `solve`. By default it is `"forward"`.
        - `whole` keeps an all-different as one constraint. Then `"forward"` prunes through it only
          when one variable is left, and `"arc"` is `"gac"`.
        - `singletons` says which one-value domains `"singleton"` goes on from: the `"new"` ones, or
          `"all"`.
        - `course` sets the options that you leave out. It is `"aima"`, `"cs188"`, `"cs50"`,
          `"cs221"`, `"6.034"`, `"csc384"` or `"poole"`.

        >>> Queens(4).start([-1, 3, -1, -1]).unassigned
        [0, 2, 3]
        """
        rules = settings(course, inference=inference, whole=whole, singletons=singletons)
        definition, given = self._with_givens({} if assignment is None else assignment)
        return State(started(definition, states.Origin(list(given.items()), rules.inference)))

    def trace(
        self,
        *,
        all_solutions: bool = False,
        max_steps: int = 10_000,
        minimize: Any = None,
        maximize: Any = None,
        inference: str | None = None,
        variable_order: VariableOrder = None,
        value_order: ValueOrder = None,
        backjump: bool = False,
        seed: int = 0,
        time_limit: float | None = None,
        whole: bool | None = None,
        singletons: str | None = None,
        degree: str | None = None,
        course: str | None = None,
    ) -> Trace:
        """The `Trace` of a textbook search, up to the first solution by default.

        With an expression to `minimize` or `maximize`, it is of branch and bound. It stops after
        `max_steps`, and `all_solutions` goes on past the first. `degree` says which neighbors a
        degree counts: the `"unassigned"` ones, or `"all"`. `whole`, `singletons` and `course` are
        as for `start`, and the rest are as for `solve`.

        >>> sum(step.kind == "assign" for step in Queens(8).trace(variable_order="mrv"))
        75
        """
        max_steps = integer(max_steps, "max_steps", 0)
        everything = flag(all_solutions, "all_solutions")
        problem = self._definition
        rules = settings(
            course,
            inference=inference,
            variable_order=variable_order,
            value_order=value_order,
            whole=whole,
            singletons=singletons,
            degree=degree,
        )
        options = Options(
            rules.inference,
            rules.variable_order,
            rules.value_order,
            backjump,
            seed,
            time_limit,
            is_textbook=True,
            csp=Csp(problem),
        )
        if minimize is not None and maximize is not None:
            raise ModelError("a trace can minimize or maximize, but not both")
        goal = None if minimize is None else objective(minimize, 1)
        goal = goal if maximize is None else objective(maximize, -1)
        return Trace(*searches.trace(problem, options, everything, max_steps, goal))

    def repairs(
        self,
        start: Board | None = None,
        *,
        seed: int = 0,
        pick: str = "random",
        ties: str = "random",
        max_steps: int = 1000,
    ) -> Repairs:
        """The textbook's min-conflicts, step by step.

        `start` is a full assignment, by default a random one. `pick` is `"random"`, `"first"` or
        `"most"` among the conflicted variables. `ties` between values go to a `"random"` one or the
        `"first"`. `seed` decides the random choices. The run stops after `max_steps` repairs.

        >>> [(r.variable, r.value) for r in Queens(4).repairs([0, 3, 0, 2], pick="first")]
        [(0, 1)]
        """
        definition, seed = self._definition, Options(seed=seed).seed
        pick = choice(pick, "pick", ["random", "first", "most"])
        is_random = choice(ties, "ties", ["random", "first"]) == "random"
        max_steps = min(integer(max_steps, "max_steps", 0), limits.TRACE_STEPS)
        return Repairs(definition, read_start(definition, start), pick, is_random, seed, max_steps)

    def min_conflicts(
        self, *, seed: int = 0, max_steps: int | None = None, time_limit: float | None = None
    ) -> Assignment:
        """A solution by local search. Giving up raises `LimitError`.

        It gives up after `time_limit` seconds or `max_steps` repairs: by default, a million and a
        hundred more for each variable. `seed` decides the random choices.

        >>> Queens(1000).violations(Queens(1000).min_conflicts(seed=1))
        []
        """
        definition = self._definition
        if max_steps is None:
            max_steps = 1_000_000 + 100 * definition.variables.size
        max_steps = min(integer(max_steps, "max_steps", 0), 2**63)
        options = Options(seed=seed, time_limit=time_limit)
        return searches.min_conflicts(definition, options, max_steps)

    def violations(self, assignment: Board) -> list[str]:
        """A line for each constraint that a full or partial `assignment` breaks.

        >>> Queens(4).violations([0, -1, 0, -1])
        ['column 2 cannot take row 0: the queen at column 0, row 0 attacks it along the row']
        """
        return reasons.violations(*self._with_givens(assignment))

    def to_svg(self, scale: float = 1) -> str:
        """The picture, as the text of an SVG file.

        `scale` multiplies its size, and is from 0.1 to 10.

        >>> GraphColoring.australia().to_svg()[:4]
        '<svg'
        """
        return display.picture(self._definition, None).svg(scale)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Bundle:
        return display.bundle(self._definition, None)

    def __str__(self) -> str:
        definition = self._definition
        lines = [display.text(definition, None), *display.constraint_lines(definition)]
        if softs := definition.preferences:
            lines.append("Preferences:")
            lines += (f"  {preferences.described(soft)}" for soft in softs[:_MOST_PRINTED])
            lines += ["  ..."] * (len(softs) > _MOST_PRINTED)
        return "\n".join(lines)

    def __repr__(self) -> str:
        variables, constraints = self._draft.variables.size, self._draft.listed_count()
        return f"<{type(self).__name__}: {variables:,} variables, {constraints:,} constraints>"

    @classmethod
    def _rebuild(cls, blank: Any, **arguments: Any) -> None:
        cls.__init__(blank, **arguments)

    def _attributes(self) -> dict[str, Any]:
        """What a subclass or a user has set."""
        return {name: value for name, value in self.__dict__.items() if name not in _OWN_ATTRIBUTES}

    def __getstate__(self) -> pickles.Recipe:
        return pickles.recipe(self._definition) | {"attributes": self._attributes()}

    def __setstate__(self, recipe: pickles.Recipe) -> None:
        pickles.follow(recipe, self)
        self.__dict__.update(recipe["attributes"])

    def __copy__(self: P) -> P:
        twin = object.__new__(type(self))
        twin.__dict__.update(self._attributes())
        with self._lock:
            twin._begin(self._draft.copy())
        return twin
