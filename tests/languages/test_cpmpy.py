"""The CPMpy solver agrees with CPMpy's own `value()`, and keeps to its interface."""

import doctest
import inspect
import subprocess
import sys
from contextlib import suppress

import cpmpy as cp
import pytest
from cpmpy.exceptions import IncompleteFunctionError, NotSupportedError
from cpmpy.expressions import globalconstraints, globalfunctions
from cpmpy.expressions.core import Comparison, Operator
from cpmpy.expressions.utils import argval
from cpmpy.solvers.solver_interface import ExitStatus
from cpmpy.transformations.get_variables import get_variables
from csplab import ModelError
from csplab.cpmpy import Solver
from support.cpmpy_models import CONDITIONS, NUMBERS, Draw, assignments, brute_force

SEEDS = range(12)


def listed(solver, variables, **options):
    found = []
    count = solver.solveAll(lambda: found.append(tuple(v.value() for v in variables)), **options)
    assert count == len(found)
    return sorted(found)


def check(constraint):
    expected, variables = brute_force(constraint), get_variables(constraint)
    solver = Solver(cp.Model(constraint))
    assert listed(solver, variables) == expected, constraint
    assert solver.solve() == bool(expected), constraint
    assert not expected or tuple(v.value() for v in variables) in expected, constraint
    return expected


def check_objective(objective, constraint, minimize):
    values = []
    for _ in assignments(get_variables([objective, constraint])):
        with suppress(IncompleteFunctionError):
            values += [argval(objective)] if argval(constraint) else []
    best = (min if minimize else max)(values, default=None)
    solver = Solver(cp.Model(constraint))
    solver.objective(objective, minimize)
    assert (solver.solve(), solver.objective_value()) == (bool(values), best), objective
    assert not values or (objective.value(), argval(constraint)) == (best, True)
    assert solver.solveAll() == values.count(best)


def status(solver):
    return solver.status().exitstatus


def pigeons(count):
    holes = cp.intvar(0, count - 2, shape=count)
    return [abs(a - b) * (a + b + 1) > 0 for i, a in enumerate(holes) for b in holes[:i]]


@pytest.mark.parametrize("kind", CONDITIONS)
def test_a_condition_and_its_negation_have_the_solutions_of_brute_force(kind):
    outcomes = set()
    for seed in SEEDS:
        condition = Draw(f"{kind} {seed}").make(CONDITIONS, kind)
        outcomes |= {True} if check(condition) else set()
        outcomes |= {False} if check(Operator("not", [condition])) else set()
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", NUMBERS)
def test_a_function_has_the_values_and_optima_of_brute_force(kind):
    for seed in SEEDS:
        draw = Draw(f"{kind} {seed}")
        number = draw.make(NUMBERS, kind)
        check(Comparison("==", number, cp.intvar(-3, 3, name="result")))
        check(Operator("not", [Comparison(">", number, draw.value())]))
        check_objective(number, draw.condition(), seed % 2 == 0)


def test_the_random_models_have_every_operator_and_global():
    made = [Draw(0).make(makers, kind) for makers in (NUMBERS, CONDITIONS) for kind in makers]
    bases = globalconstraints.GlobalConstraint, globalfunctions.GlobalFunction
    members = [*vars(globalconstraints).values(), *vars(globalfunctions).values()]
    classes = {it for it in members if inspect.isclass(it) and issubclass(it, bases)}
    assert classes - set(map(type, made)) == set(bases)
    assert {*Operator.allowed, *Comparison.allowed} <= {each.name for each in made}


def test_what_csplab_takes_for_a_slip_is_valid_here():
    x, y, z = cp.intvar(1, 3, shape=3, name=("0", "1", "2"))
    a, b = cp.boolvar(2)
    for constraint in (
        cp.Element([5, 6, 7], x) == 6,
        cp.NDElement([[0, 1, 2]] * 3, [x, y]) == 1,
        ~cp.Circuit(x, y, z),
        ~cp.Circuit(x, y, cp.intvar(-2, -1)),
        ~cp.Inverse([x, y, z], [z, y, x]),
        cp.AllDifferent(0, 1, 2) & (x > 1),
        Comparison("==", a | b, 0),
        Comparison("<", a ^ b, x - 1),
        cp.Regular([x], [("rest", 1, "Rest"), ("rest", 2, "rest")], "rest", ["rest", "idle"]),
    ):
        assert check(constraint)


class Half(globalfunctions.GlobalFunction):
    """A user's own, under a name that CPMpy has too, and with a variable that it leaves free."""

    def __init__(self, item):
        super().__init__("abs", (item,))

    def value(self):
        return self.args[0].value() // 2

    def decompose(self):
        half, odd, free = cp.intvar(-9, 9), cp.boolvar(), cp.boolvar()
        return half, [self.args[0] == 2 * half + odd, free | ~free]


def test_a_users_own_global_goes_by_its_decomposition():
    x, y = cp.intvar(-3, 3, shape=2)
    assert check(Half(x) == y)
    assert (0, 0) in check(~(Half(x // y) >= 0))


def test_depth_and_sharing_are_no_limit():
    x, b = cp.intvar(0, 3), cp.boolvar()
    number, condition = x, b
    for _ in range(sys.getrecursionlimit() + 100):
        number, condition = cp.Maximum([number, number]), (x > 0).implies(condition)
    assert cp.Model(number < 2, condition).solveAll("csplab") == 3


def test_the_problem_has_the_models_names_and_descriptions():
    x = cp.intvar(1, 2, shape=2, name="x")
    (rule := x[1] != 2).set_description("not two")
    solver = Solver(cp.Model((x[0] < x[1]) & (x[0] > 0), rule))
    assert solver.problem.variables == ["x[0]", "x[1]"]
    assert [each.name for each in solver.problem.explain()] == ["x[0] < x[1]", "not two"]


def test_constraints_and_objectives_change_between_calls():
    x, y = cp.intvar(0, 3, shape=2)
    solver = Solver()
    assert status(solver) == ExitStatus.NOT_RUN
    solver += x + y <= 4
    assert (solver.solve(), status(solver)) == (True, ExitStatus.FEASIBLE)
    solver.maximize(6 // x)
    assert (solver.solve(), solver.objective_value()) == (True, 6)
    solver.minimize(x - y)
    seen = []
    assert solver.solve(display=lambda: seen.append((x - y).value()))
    assert (seen[-1], solver.objective_value(), status(solver)) == (-3, -3, ExitStatus.OPTIMAL)
    solver.maximize(globalfunctions.FloatSum([0.5, 0.25], [x, y], 1))
    assert (solver.solve(), x.value(), y.value()) == (True, 3, 1)
    solver += [[x > 2], y > 2]
    assert (solver.solve(), status(solver)) == (False, ExitStatus.UNSATISFIABLE)
    assert (x.value(), solver.objective_value()) == (None, None)


def test_a_hint_leads_but_does_not_bind():
    x, b = cp.intvar(0, 9), cp.boolvar()
    solver = Solver(cp.Model((x != 3) | b, x != 4))
    solver.solution_hint([x, ~b], [7, False])
    assert (solver.solve(), x.value()) == (True, 7)
    assert b.value() is True
    for value in (4, 99):
        solver.solution_hint([x], [value])
        assert solver.solve() and x.value() != value


def test_assumptions_hold_for_one_call_and_a_core_has_none_to_spare():
    cores = 0
    for seed in range(30):
        draw, switches = Draw(seed), cp.boolvar(4)
        parts = [draw.make(CONDITIONS) for _ in switches]
        rules = cp.all([switch.implies(part) for switch, part in zip(switches, parts)])
        literals = [*switches, draw.choice([draw.flag, ~draw.flag])]
        solver = Solver(cp.Model(rules))
        if solver.solve(assumptions=literals):
            assert argval(rules) and all(literal.value() for literal in literals)
            continue
        core, cores = solver.get_core(), cores + 1
        assert {id(literal) for literal in core} <= set(map(id, literals))
        on = [rule for switch, rule in zip(switches, parts) if str(switch) in map(str, core)]
        assert not brute_force(cp.all(on + [it for it in core if it is literals[-1]]))
        for left_out in range(len(core)):
            assert solver.solve(assumptions=core[:left_out] + core[left_out + 1 :])
    assert cores > 10
    a, b, c = cp.boolvar(3)
    solver = Solver(cp.Model(a | b))
    assert not solver.solve(assumptions=[c, a, ~c])
    assert list(map(str, solver.get_core())) == [str(c), str(~c)]
    assert listed(solver, [a, b], assumptions=[~a]) == [(False, True)]
    assert solver.solveAll() == 3
    with pytest.raises(ModelError, match="only after"):
        solver.get_core()


def test_a_limit_is_never_taken_for_a_proof():
    many = cp.Model(cp.any(cp.boolvar(40)))
    assert (many.solveAll("csplab", solution_limit=5), status(many)) == (5, ExitStatus.FEASIBLE)
    solver = Solver(cp.Model(cp.any(cp.boolvar(40))))
    assert solver.solveAll(time_limit=0.2) or status(solver) == ExitStatus.UNKNOWN
    assert status(solver) in (ExitStatus.FEASIBLE, ExitStatus.UNKNOWN)
    solver = Solver(cp.Model(pigeons(16)))
    for call in (solver.solve, solver.solveAll):
        assert not call(time_limit=0.05, inference="none")
        assert status(solver) == ExitStatus.UNKNOWN
    solver = Solver(cp.Model(minimize=-cp.sum(pigeons(16))))
    assert solver.solve(time_limit=0.3, inference="none") == (status(solver) == ExitStatus.FEASIBLE)
    assert status(solver) in (ExitStatus.FEASIBLE, ExitStatus.UNKNOWN)
    assert (solver.solveAll(time_limit=0.05), status(solver)) == (0, ExitStatus.UNKNOWN)


def test_what_is_refused_changes_nothing():
    x, huge = cp.intvar(0, 2, name="x"), cp.intvar(0, 2**40)
    solver = Solver(cp.Model(x >= 0))
    for error, wrong in [
        (NotSupportedError, cp.DirectConstraint("alldifferent", (x, x))),
        (NotSupportedError, x + 1),
        (ModelError, cp.intvar(0, 5, name="x") > 3),
        (ModelError, huge * huge > 0),
    ]:
        with pytest.raises(error):
            solver += [x > 0, wrong]
    with pytest.raises(TypeError, match="assumption"):
        solver.solve(assumptions=[x > 0])
    with pytest.raises(ValueError, match="positive"):
        solver.solve(time_limit=0)
    with pytest.raises(TypeError, match="num_workers"):
        solver.solve(num_workers=1)
    assert status(solver) == ExitStatus.ERROR
    assert solver.solveAll() == 3


def test_it_is_registered_but_not_the_default():
    assert cp.SolverLookup.lookup("csplab") is Solver
    assert cp.SolverLookup.lookup() is not Solver


def test_the_docstrings_example_runs():
    [example] = [it for it in doctest.DocTestFinder().find(Solver, globs=globals()) if it.examples]
    assert not doctest.DocTestRunner().run(example).failed


def test_csplab_does_without_cpmpy():
    code = "import sys; sys.modules['cpmpy'] = None; import csplab; print(1); import csplab.cpmpy"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout == "1\n"
    assert "needs CPMpy: pip install" in run.stderr
