"""Refuses constants that fit a model only by mistake: misspelt values, and names for variables.

`inputs` checks an object's shape as it comes in. What it means can only be checked here, once
the problem is known.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, islice, permutations
from typing import Any

from csplab._base import limits
from csplab._base.arguments import brief, suggestion
from csplab._base.errors import ModelError
from csplab._model.expressions.programs import Step
from csplab._model.expressions.spelling import spelled
from csplab._model.inputs import is_nan
from csplab._model.labels import NUMBER, WORD, Labels, kind_of
from csplab._model.near_misses import folded, near_miss
from csplab._model.variables import Variables

_ANY_INT = Labels(range(1 - limits.NUMBER, limits.NUMBER))
#: Spellings are compared among the first so many domains, and their first so many values.
_MOST_COMPARED, _MOST_WORDS = 4, 200
_INTS = frozenset([int, bool])
_WITH_VALUES = frozenset(
    ["constant", "lookup", "element", "member", "table", "regular", "cardinality", "bin_packing"]
)


class Subject:
    """What constants are compared with: some domains' values together, and its text."""

    def __init__(self, variables: Variables, domains: Iterable[Labels], text: Callable[[], str]):
        self._variables, self._text = variables, text
        self._domains = list(dict.fromkeys(domains))
        self.kinds = frozenset(chain.from_iterable(domain.kinds for domain in self._domains))

    def __str__(self) -> str:
        return f"`{self._text()}`"

    def has(self, value: Any) -> bool:
        for domain in self._domains:  # noqa: SIM110  # any() would take most of checking a table.
            if domain.find(value) is not None:
                return True
        return False

    def listed(self) -> Iterable[Any]:
        return chain.from_iterable(d.items for d in self._domains if not isinstance(d.items, range))

    def _hint(self, value: Any) -> str:
        if not isinstance(value, int) and self._variables.find(value) is not None:
            return f"; for the variable, write problem.var({brief(value)})"
        if kind_of(value) not in self.kinds and isinstance(value, tuple | range | frozenset):
            return "; for one of several values, write .isin(values)"
        own = chain.from_iterable(
            domain.items[:2000] for domain in self._domains if domain is not _ANY_INT
        )
        known = self._domains[0]
        return suggestion(value, own) or ("" if known is _ANY_INT else f"; its values are {known}")

    def check_comparable(self, kinds: Collection[str], other: object, hint: str = "") -> None:
        """Things of different kinds are never equal, so only a mixed model compares them."""
        if kinds and self.kinds and not self._variables.mixes(kinds, self.kinds):
            raise ModelError(
                f"{other} is {' or '.join(sorted(kinds))}, which {self} never is{hint}"
            )

    def check_alike(self) -> None:
        """For domains whose values are to differ, or to be equal. Each must spell them one way."""
        domains = self._domains[:_MOST_COMPARED]
        for one, other in permutations(domains, 2):
            words = () if one.largest_int is not None else one.items[:_MOST_WORDS]
            own = [value for value in words if isinstance(value, str) and other.find(value) is None]
            theirs = [
                value for value in other.items[:_MOST_WORDS] if own and one.find(value) is None
            ]
            twins = {folded(value): value for value in theirs}
            for value in own:
                if folded(value) in twins and not (len(value) == 1 and value.isalpha()):
                    raise ModelError(
                        f"{self} and what it is compared with have {brief(value)} and "
                        f"{brief(twins[folded(value)])}, which are not equal; declare them alike"
                    )

    def check_value(self, value: Any) -> None:
        """For a constant that it is to equal, or to differ from."""
        if self.has(value) or not self.kinds:
            return
        if kind_of(value) == NUMBER and not is_nan(value):
            if self.kinds != {NUMBER} or not isinstance(value, int):
                self.check_collection([value])
        elif not self._variables.has_value(value):
            is_typo = near_miss([value], list(islice(self.listed(), _MOST_WORDS)))
            advice = "" if is_typo else " (in a loop, go over declared values only)"
            raise ModelError(
                f"{self} is compared with {brief(value)}, which no variable has"
                f"{self._hint(value)}{advice}"
            )

    def check_collection(self, values: Iterable[Any]) -> None:
        """For constants of which it may be one. Spare ones are fine, unless they look mistaken."""
        distinct = dict.fromkeys(values)
        are_ints = all(domain.largest_int is not None for domain in self._domains)
        if not self.kinds or (are_ints and _INTS.issuperset(map(type, distinct))):
            return
        if not (spare := [value for value in distinct if not self.has(value)]):
            return
        unknown = [value for value in spare if not self._variables.has_value(value)]
        if "*" in unknown:
            raise ModelError(
                f"'*' is no value of {self}, and there are no wildcards; list each value"
            )
        lacking = [value for value in self.listed() if value not in distinct] if unknown else []
        if miss := near_miss(unknown, lacking):
            raise ModelError(
                f"{brief(miss[0])} is no value of {self}; did you mean {brief(miss[1])}? If it is "
                "right, leave out the values that no variable has"
            )
        own_kinds = self.kinds.union(map(kind_of, distinct.keys() - spare))
        for kind, value in {kind_of(value): value for value in spare}.items():
            if kind not in own_kinds:
                self.check_comparable([kind], brief(value), self._hint(value))
        words = [value for value in distinct if _has_a_word(value)]
        if words and set(words) <= set(unknown):
            raise ModelError(f"none of {brief(words)} is a value of {self}{self._hint(words[0])}")


def _has_a_word(value: Any) -> bool:
    return any(map(_has_a_word, value)) if isinstance(value, tuple) else isinstance(value, str)


def check_alike(variables: Variables, scope: Sequence[int]) -> None:
    domains = [] if variables.are_all_ints else list(map(variables.domain, scope))
    if domains and any(domain.largest_int is None for domain in domains):
        Subject(variables, domains, lambda: str(variables.names[scope[0]])).check_alike()


def check_column(variables: Variables, var: int, values: Iterable[Any]) -> None:
    name = variables.names[var]
    Subject(variables, [variables.domain(var)], lambda: str(name)).check_collection(values)


def check(variables: Variables, scope: Sequence[int], steps: Sequence[Step]) -> None:
    """Checks an expression whose variables are those of the scope."""
    checks = _checks_for(variables, steps)
    if suspects := [step for step in steps if step[0] in checks]:
        program = _Program(variables, scope, steps)
        for step in suspects:
            checks[step[0]](program, step)


def _checks_for(variables: Variables, steps: Sequence[Step]) -> Mapping[str, "_Check"]:
    """Most models have only ints, in which few slips can be seen, and declaring must stay quick."""
    if not variables.are_all_ints:
        return _CHECKS
    checks = _CHECKS_ON_PLACES
    for kind, _, arguments, _ in steps:
        if kind in _WITH_VALUES:
            if not _INTS.issuperset(map(type, chain.from_iterable(arguments))):
                return _CHECKS
            if kind == "constant":
                checks = _CHECKS_ON_INTS
    return checks


class _Program:
    def __init__(self, variables: Variables, scope: Sequence[int], steps: Sequence[Step]) -> None:
        self.variables, self.scope, self.steps = variables, scope, steps

    def is_int(self, place: int) -> bool:
        """A quick test, which may miss one."""
        kind, items, arguments, _ = self.steps[place]
        if kind == "variable":
            return self.variables.domain(self.scope[arguments[0][0]]).largest_int is not None
        if kind == "element" and len(items) > 1:
            return False
        if kind in ("constant", "lookup", "element"):
            return _INTS.issuperset(map(type, arguments[-1]))
        return True

    def subject(self, places: Sequence[int]) -> Subject:
        domains, stack, seen = [], list(reversed(places)), set()
        while stack:
            if (place := stack.pop()) in seen:
                continue
            seen.add(place)
            kind, items, arguments, _ = self.steps[place]
            if kind == "variable":
                domains.append(self.variables.domain(self.scope[arguments[0][0]]))
            elif kind == "element" and len(items) > 1:
                stack += items[1:]
            elif kind in ("constant", "lookup", "element"):
                domains.append(Labels(list(arguments[-1])))
            else:
                domains.append(_ANY_INT)
        return Subject(self.variables, domains, lambda: self._text(places[0]))

    def _text(self, place: int) -> str:
        return spelled(self.steps[: place + 1], self.variables.names_at(self.scope))

    def split(self, places: Sequence[int]) -> tuple[list[Any], list[int]]:
        """The values of the constants, and the places of the rest."""
        steps = self.steps
        constants = [steps[place][2][0][0] for place in places if steps[place][0] == "constant"]
        return constants, [place for place in places if steps[place][0] != "constant"]

    def compare(self, one: int, others: Sequence[int]) -> None:
        if not others or (self.is_int(one) and all(map(self.is_int, others))):
            return
        kind, _, arguments, _ = self.steps[one]
        if kind == "constant":
            self.subject(others).check_value(arguments[0][0])
        else:
            subject, other = self.subject([one]), self.subject(others)
            # Objects of two other classes may know how to be equal.
            if {NUMBER, WORD} & (subject.kinds | other.kinds):
                other.check_comparable(subject.kinds, subject)
                self.subject([one, *others]).check_alike()

    def items(self, places: Sequence[int]) -> None:
        constants, rest = self.split(places)
        if constants:
            self.names(constants, rest)
        for value in constants:
            is_plain = kind_of(value) in (NUMBER, WORD) and not is_nan(value)
            if not is_plain and not self.variables.has_value(value):
                raise ModelError(
                    f"{brief(value)} is among the items, but it is neither an expression nor a "
                    "value of any variable; pass one flat list"
                )

    def count_from_1(self, places: Sequence[int], size: int) -> bool:
        """Whether they are variables that can be `size`, but not 0."""
        if not places or any(self.steps[place][0] != "variable" for place in places):
            return False
        subject = self.subject(places)
        return subject.has(size) and not subject.has(0)

    def names(self, constants: Sequence[Any], rest: Sequence[int]) -> None:
        """Refuses constants that stand for the variables that they name."""
        variables = self.variables
        names = [c for c in constants if type(c) is not bool and variables.find(c) is not None]
        if names and not rest and len(set(names)) == len(constants):
            raise ModelError(
                f"{brief(names)} are constants, but also the names of variables; for the "
                f"variables, write problem.vars({brief(names)})"
            )
        # Beside arithmetic, a number is just a number.
        are_bare = bool(rest) and all(self.steps[place][0] == "variable" for place in rest)
        for name in names:
            if (are_bare or kind_of(name) != NUMBER) and not variables.has_value(name):
                raise ModelError(
                    f"{brief(name)} is the name of a variable, and no variable's value; for the "
                    f"variable, write problem.var({brief(name)})"
                )


def _equality(program: _Program, step: Step) -> None:
    left, right = step[1]
    if program.steps[left][0] == "constant":
        left, right = right, left
    program.compare(right, [left])


def _count(program: _Program, step: Step) -> None:
    wanted, *items = step[1]
    program.items(items)
    program.compare(wanted, items)


def _member(program: _Program, step: Step) -> None:
    _, items, [values], form = step
    subject = program.subject(items)
    is_string = form and form[1].startswith(("'", '"'))
    if is_string and len(values) > 2 and subject.has(word := "".join(values[::2])):
        raise ModelError(
            f"isin({brief(word)}) takes each character as a value; write "
            f"== {brief(word)} or isin([{brief(word)}])"
        )
    subject.check_collection(values)


def _element(program: _Program, step: Step) -> None:
    _, (index, *items), arguments, form = step
    if form and form[0] is None:  # Its index was made by csplab.
        return
    if not (isinstance(arguments[0], range) and program.is_int(index)):
        program.subject([index]).check_collection(arguments[0])
    elif program.steps[index][0] == "variable":
        subject, size = program.subject([index]), len(arguments[0])
        if subject.has(size) and not subject.has(0) and not subject.has(size + 1):
            raise ModelError(
                f"a list of {size} counts from 0 to {size - 1}, but {subject} can be {size} and "
                "never 0; for an index that counts from 1, subtract 1"
            )
    constants, rest = program.split(items)
    program.names([value for value in constants if kind_of(value) != NUMBER], rest)


def _table(program: _Program, step: Step) -> None:
    _, items, (cells, _), _ = step
    program.items(items)
    for column, place in enumerate(items):
        if program.steps[place][0] != "constant":
            program.subject([place]).check_collection(cells[column :: len(items)])


def _regular(program: _Program, step: Step) -> None:
    program.items(step[1])
    if rest := program.split(step[1])[1]:
        subject, values = program.subject(rest), step[2][1]
        subject.check_collection(values)
        if not set(subject.listed()) <= set(values):  # Then a spare one is likely meant for it.
            for value in dict.fromkeys(values):
                subject.check_value(value)


def _all_different(program: _Program, step: Step) -> None:
    constants, rest = program.split(step[1])
    if constants:
        program.items(step[1])
    if not all(map(program.is_int, rest)) or (constants and rest):
        subject = program.subject(rest)
        subject.check_alike()
        for value in constants:
            subject.check_value(value)


def _circuit(program: _Program, step: Step) -> None:
    kind, items, _, _ = step
    program.items(items)
    if program.count_from_1(items, len(items)):
        raise ModelError(
            f"a circuit's places count from 0 to {len(items) - 1}, but no successor can be 0; "
            f"for places that count from 1, write {kind}(x - 1 for x in successors)"
        )


def _inverse(program: _Program, step: Step) -> None:
    size = len(items := step[1]) // 2
    for half in (items[:size], items[size:]):
        program.items(half)
        if program.count_from_1(half, size):
            raise ModelError(
                f"inverse counts from 0 to {size - 1}, but no item can be 0; subtract 1 from each"
            )


def _on_values(program: _Program, step: Step) -> None:
    """For items, and then a number for each of some values."""
    kind, places, (values, _), _ = step
    program.items(items := places[: len(places) - len(values)])
    if not (rest := program.split(items)[1]):
        return
    subject = program.subject(rest)
    if kind == "cardinality":
        for value in values:
            subject.check_value(value)
    else:
        subject.check_collection(values)
        if values == list(range(len(values))) and program.count_from_1(items, len(values)):
            raise ModelError(
                f"a list of capacities is for the bins 0 to {len(values) - 1}, but no item can go "
                "in 0; for bins that count from 1, pass a dict"
            )


def _items(program: _Program, step: Step) -> None:
    program.items(step[1])


def _logic(program: _Program, step: Step) -> None:
    if (form := step[3]) and form[0] is None:
        program.names(form[3], ())
    elif len(items := step[1]) > 1 and program.steps[items[0]][0] == "constant":
        constants, rest = program.split(items)
        if not rest:
            program.names(constants, rest)


def _tasks(program: _Program, step: Step) -> None:
    assert step[3] is not None
    program.items(step[1][: step[3][1]])


def _applied(program: _Program, step: Step) -> None:
    """A function may take any constant, so only a name is a slip. See `applied.apply`."""
    _, items, _, form = step
    constants, rest = program.split(items)
    constants += [slot[0] for slot in form or () if isinstance(slot, tuple)]
    program.names([c for c in constants if not rest or kind_of(c) != NUMBER], rest)


_Check = Callable[[_Program, Step], None]
_CHECKS: dict[str, _Check] = {
    "==": _equality,
    "!=": _equality,
    "and": _logic,
    "or": _logic,
    "member": _member,
    "count_of": _count,
    "element": _element,
    "table": _table,
    "regular": _regular,
    "all_different": _all_different,
    "circuit": _circuit,
    "subcircuit": _circuit,
    "routes": _circuit,
    "inverse": _inverse,
    "cardinality": _on_values,
    "bin_packing": _on_values,
    "count_distinct": _items,
    "extremum": _items,
    "lex_less_equal": _items,
    "no_overlap": _tasks,
    "cumulative": _tasks,
    "lookup": _applied,
    "call": _applied,
}
#: Among ints, a constant may still be meant as a name, and a place may be counted from 1.
_CHECKS_ON_INTS = {kind: _CHECKS[kind] for kind in _CHECKS.keys() - {"==", "!=", "member"}}
_CHECKS_ON_PLACES = {
    kind: _CHECKS[kind]
    for kind in ("element", "circuit", "subcircuit", "routes", "inverse", "call", "lookup")
}
