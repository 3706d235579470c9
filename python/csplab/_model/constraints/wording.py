"""Constraints and long lists of values, in words."""

from collections.abc import Sequence
from itertools import chain, islice

from csplab._base import limits
from csplab._base.arguments import brief
from csplab._core import Domains
from csplab._model.constraints.declared import Declared
from csplab._model.expressions.spelling import spelled as spelled_expression
from csplab._model.variables import Runs, Variables, size_of

MAX_NAMED, MAX_MENTIONED = 10, 3
_OFFSETS = ", with offsets"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def spelled(variables: Variables, scope: Sequence[int]) -> str:
    more = f" and {len(scope) - MAX_NAMED:,} more" if len(scope) > MAX_NAMED else ""
    return ", ".join(map(str, variables.names_at(scope[:MAX_NAMED]))) + more


def text_of(variables: Variables, declared: Declared) -> str:
    """What a constraint says, as far as that can be written."""
    kind, scope, arguments = declared.kind, declared.scope, declared.arguments
    if kind == "expression":
        steps = arguments[0]
        match steps[-1][3]:
            case "add_all_different", has_offsets:
                return _all_different(variables, scope, has_offsets)
            case "add_linear", constant:
                return f"{_sum(variables, scope, steps[-3][2][0])} {steps[-1][0]} {brief(constant)}"
            case ("add_table",):
                return f"the table on {spelled(variables, scope)}"
        return spelled_expression(steps, variables.names_at(scope))
    if kind == "all_different":
        return _all_different(variables, scope, bool(arguments[0]))
    if kind in ("answers", "predicate"):
        return f"{arguments[1]} on {spelled(variables, scope)}"
    return f"the {kind} on {spelled(variables, scope)}"


def _all_different(variables: Variables, scope: Sequence[int], has_offsets: bool) -> str:
    return f"all-different({spelled(variables, scope)}{_OFFSETS if has_offsets else ''})"


def name_of(variables: Variables, declared: Declared) -> str:
    if declared.name is not None:
        return declared.name
    text, scope = text_of(variables, declared), declared.scope
    if len(scope) == 2 and text == _all_different(variables, scope, False):
        return "{} != {}".format(*variables.names_at(scope))
    return text


def mention(variables: Variables, declared: Declared) -> str:
    """A constraint within a sentence. Many variables go unnamed, if it can be told without."""
    size = len(declared.scope)
    if declared.name is not None:
        scope = f" on {spelled(variables, declared.scope)}" if 0 < size <= MAX_MENTIONED else ""
        return f'the constraint "{declared.name}"{scope}'
    text = text_of(variables, declared)
    if size > MAX_MENTIONED and declared.is_all_different:
        offsets = _OFFSETS if text.endswith(f"{_OFFSETS})") else ""
        return f"the all-different on {size:,} variables{offsets}"
    return text


def line_of(variables: Variables, declared: Declared) -> str:
    """A constraint in a list: its name, and what it says or is on."""
    if declared.name is None:
        return name_of(variables, declared)
    if declared.kind in ("answers", "predicate", "apart") or declared.reason:
        return f"{declared.name}: on {spelled(variables, declared.scope)}"
    return f"{declared.name}: {name_of(variables, declared._replace(name=None))}"


def _sum(variables: Variables, scope: Sequence[int], weights: Sequence[int]) -> str:
    words = []
    for weight, name in zip(weights, variables.names_at(scope[:MAX_NAMED])):
        words += ["-" if weight < 0 else "+", name if abs(weight) == 1 else f"{abs(weight)}*{name}"]
    if len(scope) > MAX_NAMED:
        words += ["+", "..."]
    return " ".join(map(str, words)).removeprefix("+ ") or "0"


def values_text(variables: Variables, var: int, runs: Runs, most: int = limits.VALUES) -> str:
    """As a list prints, or its beginning if it has more than `most`."""
    if size_of(runs) <= most:
        return repr(variables.values_in(var, runs))
    first = list(islice(chain.from_iterable(range(*run) for run in runs), MAX_NAMED))
    return f"{repr(variables.values_at(var, first))[:-1]}, ... ({size_of(runs):,} in all)]"


def domains_text(domains: Domains) -> str:
    """As the dict prints, unless that is too much."""
    if domains._total() <= limits.VALUES:
        return repr(dict(domains.items()))
    variables = domains._definition.variables
    entries = [
        f"{name!r}: {values_text(variables, var, domains._runs(var), MAX_NAMED)}"
        for var, name in enumerate(variables.names[:200])
    ]
    if variables.size > len(entries):
        entries.append(f"... ({variables.size:,} variables in all)")
    return "{" + ", ".join(entries) + "}"
