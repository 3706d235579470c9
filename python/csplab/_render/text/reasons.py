"""Says in a sentence why a value is ruled out, or what an assignment breaks."""

from collections.abc import Mapping, Sequence

from csplab._base import limits
from csplab._core import Moment
from csplab._model.constraints.declared import Declared
from csplab._model.constraints.wording import mention
from csplab._model.definition import Definition

MAX_NAMED = 12


def variable_name(problem: Definition, var: int) -> str:
    return problem.style.variable(var, problem.variables.names[var])


def value_name(problem: Definition, var: int, value: int) -> str:
    return problem.style.value(var, problem.variables.value_at(var, value))


def why(moment: Moment, var: int, value: int) -> str | None:
    problem, cause = moment._definition, moment._cause(var, value)
    if cause is None:
        return None
    kind, index = cause
    if kind == "assigned":
        reason = f"it already has {value_name(problem, var, moment._values([var])[0] or 0)}"
    elif kind == "no partner":
        reason = _no_partner(problem, var, index)
    elif kind == "unsupported":
        constraint = mention(problem.variables, problem.constraints[index])
        reason = f"with the values that are left, nothing could then satisfy {constraint}"
    else:
        reason = _broken(moment, index, var, value)
    return _cannot_take(problem, var, value, reason)


def refusal(moment: Moment, var: int, value: int) -> str:
    problem, held = moment._definition, moment._values([var])[0]
    if held is None:
        return str(why(moment, var, value))
    name = variable_name(problem, var)
    return f"{name} is already assigned {value_name(problem, var, held)}; undo that first"


def violations(problem: Definition, given: Mapping[int, int]) -> list[str]:
    model = problem.compiled().model
    found = model.violations(list(given), list(given.values()), limits.CONSTRAINTS + 1)
    limits.check(len(found), limits.CONSTRAINTS, "violations")
    lines = []
    for index, group in found:
        reason = _reason(problem, problem.constraints[index], group[:-1], given)
        lines.append(
            _cannot_take(problem, group[-1], given[group[-1]], reason) if group else reason
        )
    return lines


def _cannot_take(problem: Definition, var: int, value: int, reason: str) -> str:
    return f"{variable_name(problem, var)} cannot take {value_name(problem, var, value)}: {reason}"


def _no_partner(problem: Definition, var: int, other: int) -> str:
    shared = map(problem.constraints.__getitem__, problem.model().constraints_on([var, other]))
    own = [each for each in shared if each.reason is None]
    arcs = [each for each in own if len(each.scope) == 2 or each.is_all_different] or own
    named = " and ".join(mention(problem.variables, each) for each in arcs[:3])
    return f"it would leave {variable_name(problem, other)} with no value" + (
        named and f", by {named}"
    )


def _broken(moment: Moment, index: int, var: int, value: int) -> str:
    problem = moment._definition
    constraint = problem.constraints[index]
    values = zip(constraint.scope, moment._values(constraint.scope))
    given = {other: held for other, held in values if held is not None} | {var: value}
    group = constraint.scope
    if constraint.kind in ("all_different", "expression"):  # These may be broken by a pair.
        found = problem.model().violations(list(given), list(given.values()), 2**20, [index])
        group = next((each for _, each in found if var in each), group)
    group = [other for other in group if other in given]
    return _reason(problem, constraint, [other for other in group if other != var], given)


def _reason(
    problem: Definition, constraint: Declared, others: Sequence[int], given: Mapping[int, int]
) -> str:
    named = [
        (variable_name(problem, other), value_name(problem, other, given[other]))
        for other in others[:MAX_NAMED]
    ]
    if constraint.reason is not None:
        other, value = named[0] if named else ("", "")
        return constraint.reason.format(other=other, value=value)
    facts = [f"{other} is {value}" for other, value in named]
    if len(others) > MAX_NAMED:
        facts.append("...")
    since = f"since {', '.join(facts)}, " if facts else ""
    return f"{since}it breaks {mention(problem.variables, constraint)}"
