"""Copying and pickling, and what earlier releases stored."""

import copy
import operator
import pickle
import pickletools

import csplab
import pytest
from csplab import Checkerboard, GraphColoring, Problem, Queens, Sudoku
from csplab._errors import UnknownOptionError
from csplab.testing import check_trace, exercise, lab_trace
from support.helpers import needs_64_bits, problem_with
from support.pickles import STORED, Timetable, load_stored

WAYS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def problems():
    mixed = problem_with("abc", [3, 1, 2])
    mixed.add_variables("de", range(400))
    mixed.add_constraint(lambda a, b: a != b, "ab", name="apart")
    mixed.add_constraint(operator.eq, "de")
    mixed.add_all_different("bc", offsets=[0, 1])
    mixed.add_linear({"a": 1, "d": 2}, "<", 6)
    mixed.add_table("ac", [(1, 1), (3, 2), (2, 3)])
    queens = Queens(6, prune_diagonals=False, blocked=[(0, 1)])
    queens.add_linear({0: 1}, "!=", 4)
    boards = [Checkerboard(3, 2, neighbors="king", queens=2), Sudoku("1" + "." * 15)]
    return [mixed, queens, *boards, GraphColoring.australia()]


def things(problem):
    state = problem.start()
    for name, value in [
        item for item in problem.solve(inference="forward").items() if item[0] in state.unassigned
    ][:3]:
        step = state.assign(name, value)
    state.undo()
    return [
        problem,
        state,
        step,
        step.domains,
        step.assignment,
        problem.domains,
        state.trace,
        problem.trace(max_steps=2),
    ]


def facts(thing):
    if isinstance(thing, Problem):
        return type(thing), thing.domains, set(thing.solutions()), str(thing)
    if isinstance(thing, csplab.State):
        return thing.domains, thing.trace, thing.count(), thing.copy().undo(), thing.to_svg()
    return type(thing), thing, str(thing)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("problem", problems(), ids=repr)
def test_everything_copies_and_pickles(problem, way):
    for thing in things(problem):
        assert facts(way(thing)) == facts(thing)


def test_stored_pickles_and_traces_load():
    stored = pickle.loads((STORED / "objects-v1.pickle").read_bytes())
    assert list(map(facts, stored)) == [
        facts(thing) for problem in problems() for thing in things(problem)
    ]
    check_trace(STORED / "trace-v1.txt", Queens(4).trace())


def models_and_runs():
    """What format 2 added. The stored file holds just these."""
    shop = Problem()
    a, b, c = starts = shop.vars("abc", range(6))
    kind = shop.var("kind", ["quick", "slow"])
    shop.add(csplab.no_overlap(starts, [1, 2, csplab.element({"quick": 1, "slow": 3}, kind)]))
    shop.add((a < b) | (c // 2 == 1), csplab.apply(operator.ne, a, c), name="rules")
    shop.add_variables("v", range(10**12))
    shop.add(shop.var("v") == 10**11 * a)
    tour = Problem()
    tour.add(csplab.circuit(tour.vars(range(4), range(4))))
    small = GraphColoring.australia()
    return [
        shop,
        a + 2 * b <= c,
        shop.minimize(csplab.maximum(starts) * 100 + 10 * a + 0.5 * b + 7 * (kind == "slow")),
        shop.constraints,
        csplab.gantt(shop.minimize(100 * c + 10 * b + a + (kind == "slow") * 1000)),
        csplab.route(tour.solve(inference="forward")),
        tour.trace(minimize=tour.var(0)),
        Queens(3).without("columns 0 and 2"),
        Queens(3).explain(),
        Queens(6).trace(inference="none", backjump=True),
        Queens(4).start({0: 0}, inference="none").ac3(),
        Queens(6).repairs(seed=1),
        small.graph(),
        small.start({"SA": "red"}).tree_trace(),
    ]


@needs_64_bits
def test_stored_models_and_runs_load():
    stored = pickle.loads((STORED / "models-v2.pickle").read_bytes())
    fresh = models_and_runs()
    assert [(type(one), str(one)) for one in stored] == [(type(one), str(one)) for one in fresh]
    assert stored[0].count(over="abc") == fresh[0].count(over="abc") > 0
    assert stored[2][stored[1]] == fresh[2][fresh[1]]


@needs_64_bits
def test_pickles_name_nothing_that_may_move():
    data = pickle.dumps([*map(things, problems()), models_and_runs()], protocol=2)
    named = {
        argument.split()[0]
        for code, argument, _ in pickletools.genops(data)
        if code.name == "GLOBAL"
    }
    assert {module for module in named if "csplab" in module} == {"csplab", "csplab._pickles"}


@pytest.mark.parametrize("way", WAYS)
def test_copies_are_independent(way):
    problem, state = Queens(4), Queens(4).start()
    way(problem).add_linear({0: 1}, "==", 1)
    way(state).assign(0, 0)
    assert (problem.count(), state.assignment) == (2, {})


@pytest.mark.parametrize("way", WAYS)
def test_subclasses_errors_and_results(way):
    twin = way(Timetable(398))
    assert (type(twin), twin.gap, twin.count()) == (Timetable, 398, 2)
    for kind in (csplab.ModelError, csplab.ConflictError, csplab.FormatError, csplab.LimitError):
        assert (type(way(kind("why"))), way(kind("why")).args) == (kind, ("why",))
    for result in (
        exercise(Queens(8), 1),
        lab_trace(),
        csplab.compare(Queens(4)),
        Queens(4).solutions().stats,
    ):
        assert way(result) == result


def test_solutions_pickled_together_share_their_problem():
    first, second = pickle.loads(pickle.dumps(list(Queens(4).solutions())))
    assert first._definition is second._definition


def test_solutions_pickle_even_if_a_predicate_does_not():
    problem = problem_with("ab", range(400))
    problem.add_constraint(lambda a, b: a > b, "ab")
    assert pickle.loads(pickle.dumps(problem.solve())) == problem.solve()
    with pytest.raises((pickle.PicklingError, AttributeError)):
        pickle.dumps(problem)


def one_of_every_type():
    def caught(job):
        with pytest.raises(csplab.CspError) as error:
            job()
        return error.value

    solutions = Queens(4).solutions(inference="forward")
    next(solutions)
    return [
        solutions.stats,
        csplab.gallery(Queens(4).solutions()),
        exercise(Queens(8), "ada", moves=4, dead_end=True),
        exercise(GraphColoring.australia(), 1),
        Timetable(398),
        csplab.CspError("why"),
        UnknownOptionError("why"),
        caught(lambda: Queens(-1)),
        caught(lambda: Queens(4).start().undo()),
        caught(lambda: Sudoku("")),
        caught(lambda: Queens(100).count()),
        csplab.compare(Queens(4)),
    ]


def test_a_stored_pickle_of_every_other_type_loads():
    stored = load_stored("results-v1.pickle")
    fresh = one_of_every_type()
    assert list(map(type, stored)) == list(map(type, fresh))
    stats, gallery, *exercises, timetable = stored[:5]
    assert (stats.assignments, stats.backtracks, stats.prunings, stats.solutions) == (8, 4, 21, 1)
    assert (str(gallery), gallery.to_svg()[:4]) == (str(fresh[1]), "<svg")
    assert [(one.moves, one.answer) for one in exercises] == [
        (one.moves, one.answer) for one in fresh[2:4]
    ]
    assert (timetable.gap, timetable.count()) == (398, 2)
    assert "no move to undo" in str(stored[8])
    assert [row["assignments"] for row in stored[-1]] == [row["assignments"] for row in fresh[-1]]
    assert "forward + MRV" in str(stored[-1])
    assert "forward + MRV" in stored[-1].to_svg()


def test_stored_sums_tables_and_all_differents_print_and_trace_as_they_did():
    stored = load_stored("spellings-v2.pickle")
    assert len(stored) == 40
    for problem, texts in stored:
        runs = (
            problem.ac3(),
            problem.ac3(whole=True),
            problem.trace(),
            problem.trace(inference="gac"),
        )
        assert list(map(str, [problem, *runs])) == texts
