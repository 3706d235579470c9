"""Listing queens into a Python list, model building included, with csplab and Python's solvers."""

from itertools import combinations
from typing import Any

import constraint
import csplab
import models
from ortools.constraint_solver import pywrapcp
from ortools.sat.python import cp_model


def _safe(distance: int) -> Any:
    return lambda a, b: a != b and abs(a - b) != distance


def csplab_lambdas(n: int) -> list[Any]:
    problem = csplab.Problem()
    problem.add_variables(range(n), range(n))
    for left, right in combinations(range(n), 2):
        problem.add_constraint(_safe(right - left), (left, right))
    return list(problem.solutions())


def python_constraint(n: int) -> list[Any]:
    problem = constraint.Problem()
    problem.addVariables(range(n), range(n))
    for left, right in combinations(range(n), 2):
        problem.addConstraint(_safe(right - left), (left, right))
    return list(problem.getSolutions())


def csplab_all_different(n: int) -> list[Any]:
    return list(models.queens(n).problem().solutions())


def cp_sat(n: int) -> list[Any]:
    model, found = cp_model.CpModel(), []
    rows = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    for slope in (0, 1, -1):
        model.add_all_different(row + slope * column for column, row in enumerate(rows))

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found.append([self.value(row) for row in rows])

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.solve(model, Collector())
    return found


def classic(n: int) -> list[Any]:
    solver, found = pywrapcp.Solver("queens"), []
    rows = [solver.IntVar(0, n - 1) for _ in range(n)]
    for slope in (0, 1, -1):
        solver.Add(solver.AllDifferent([row + slope * c for c, row in enumerate(rows)], False))
    solver.NewSearch(solver.Phase(rows, solver.CHOOSE_MIN_SIZE_LOWEST_MIN, solver.ASSIGN_MIN_VALUE))
    while solver.NextSolution():
        found.append([row.Value() for row in rows])
    solver.EndSearch()
    return found


def boards(solutions: list[Any]) -> list[list[int]]:
    return sorted([board[column] for column in range(len(board))] for board in solutions)
