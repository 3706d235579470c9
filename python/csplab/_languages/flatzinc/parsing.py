"""Reads a FlatZinc text into `Items`, a whole statement at a time, since files are large."""

import math
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

from csplab._base import limits
from csplab._base.arguments import brief
from csplab._base.errors import CspError, FormatError
from csplab._languages.flatzinc.items import Call, Items, Output, Set, Term
from csplab._languages.flatzinc.rules import RULES
from csplab._languages.flatzinc.searches import searches
from csplab._languages.flatzinc.values import NO_FLOATS, Table, Values, pieces

_NO_SETS = (
    "csplab has no set variables; compile with `minizinc --solver csplab`, which turns them into "
    "Booleans"
)
#: An unclosed string runs to the end of its line, and is then refused.
_STRING_OR_COMMENT = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*("?)|%.*')
_CONSTRAINT = re.compile(
    r"\s*constraint\s+(\w+)\s*\(([^()]*)\)(?:\s*::\s*defines_var\((\w+)\))?(.*)", re.DOTALL
)
_DECLARATION = re.compile(r"([^:]*):\s*(_*[A-Za-z]\w*)([^=]*)(?:=(.*))?", re.DOTALL | re.ASCII)
_TYPE = re.compile(r"(?:array\s*\[([^\]]*)\]\s*of\b\s*)?(var\b\s*)?(set\s+of\b)?(.*)", re.DOTALL)
_PREDICATE = re.compile(r"predicate\s+\w+\s*\([^()]*\)")
_SOLVE = re.compile(r"solve\b(.*)\b(?:satisfy|(minimize|maximize)\b(.*))", re.DOTALL)
_ANNOTATION = re.compile(r"(\w+)\s*(?:\((.*)\))?", re.DOTALL)
_KEYWORD = re.compile(r"\s*(constraint|predicate|solve)\b")
#: A sum has a weight beside each variable.
_MOST_PLACES = 2 * limits.PLACES
_ESCAPES = {"n": "\n", "t": "\t"}


class _Type(NamedTuple):
    #: As in a signature.
    letter: str
    domain: Set | None
    #: Of an array.
    length: int | None


def parse(path: str, text: str, check_time: Callable[[], None]) -> Items:
    strings: dict[str, str] = {}

    def set_aside(found: re.Match[str]) -> str:
        """Leaves no semicolon or bracket but the statements' own."""
        if found[1]:
            return strings.setdefault(found[0], f'"{len(strings)}"')
        return "" if found[1] is None else "(unclosed string"

    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"' in text or "%" in text:
        text = _STRING_OR_COMMENT.sub(set_aside, text)
    items = Items(path, text)
    parser, at = _Parser(items, {key: string for string, key in strings.items()}), 0
    *statements, rest = text.split(";")
    try:
        for count, statement in enumerate(statements):
            parser.read(statement, at)
            at += len(statement) + 1
            if not count % 1024:
                check_time()
        if rest.strip():
            raise FormatError(f"there is no semicolon after {brief(rest.strip())}")
        if not items.sense:
            raise FormatError("the file ends with no solve item; it may have been cut short")
    except CspError as error:
        check_time()
        raise items.error(at, error) from None
    return items


def _annotations(text: str) -> dict[str, str]:
    """Each one's name, with the text of its arguments."""
    first, *others = text.split("::")
    found = [_ANNOTATION.fullmatch(other.strip()) for other in others]
    named = [(each[1], each[2] or "") for each in found if each and _is_balanced(each[2] or "")]
    if first or len(named) < len(others):
        raise FormatError(f"expected annotations or a semicolon, but found {brief(text)}")
    return dict(named)


def _is_balanced(text: str) -> bool:
    steps = (1 if bracket == "(" else -1 for bracket in re.findall("[()]", text))
    depths = list(accumulate(steps, initial=0))
    return min(depths) == depths[-1] == 0


def _is_within(term: Term, domain: Set) -> bool:
    if isinstance(domain, range):
        return bool(domain.start <= term.low and term.high < domain.stop)
    return term.values == domain


class _Parser:
    def __init__(self, items: Items, strings: dict[str, str]) -> None:
        self._items, self._strings, self._values = items, strings, Values()
        self._tables = self._values.tables
        self._types, self._notes = Table(self._type), Table(_annotations)
        self._names, self._places = Table(self._constraint_name), 0

    def read(self, statement: str, at: int) -> None:
        if self._items.sense:
            raise FormatError("nothing may follow the solve item")
        if found := _CONSTRAINT.fullmatch(statement):
            predicate, arguments, defined, notes = found.groups()
            name = self._names[notes]
            defined = defined or self._notes[notes].get("defines_var")
            self._constraint(predicate, pieces(arguments), at, defined, name)
        elif not _KEYWORD.match(statement) and (found := _DECLARATION.fullmatch(statement)):
            kind, name, notes, value = found.groups()
            self._declare(self._types[kind], name, self._notes[notes], value, at)
        elif found := _SOLVE.fullmatch(statement := statement.strip()):
            _annotations(found[1].strip())
            self._items.searches += searches(found[1], self._values)
            self._items.objective = self._tables["i"][found[3]] if found[2] else None
            self._items.sense = found[2] or "satisfy"
        elif not _PREDICATE.fullmatch(statement):
            raise FormatError(f"{brief(statement)} is not FlatZinc, which `minizinc -c` writes")

    def _constraint_name(self, notes: str) -> str | None:
        found = self._notes[notes]
        key = found.get("mzn_constraint_name") or found.get("mzn_expression_name", "")
        quoted = self._strings.get(key.strip(), "")
        return re.sub(r"\\(.)", lambda it: _ESCAPES.get(it[1], it[1]), quoted[1:-1]) or None

    def _constraint(
        self, predicate: str, texts: list[str], at: int, defined: str | None, name: str | None
    ) -> None:
        if predicate == "bool_xor" and len(texts) == 2:
            predicate = "bool_not"
        if (rule := RULES.get(predicate)) is None:
            if "float" in predicate:
                raise FormatError(NO_FLOATS)
            raise FormatError(
                f"csplab has no constraint {brief(predicate)}; compile with "
                "`minizinc --solver csplab`"
            )
        if len(texts) != len(rule.signature):
            raise FormatError(
                f"{predicate} takes {len(rule.signature)} arguments, not {len(texts)}"
            )
        tables, arguments, terms = self._tables, [], []
        for letter, text in zip(rule.signature, texts):
            arguments.append(value := tables[letter][text])
            if letter in "ib":
                terms.append(value)
            elif letter.isupper():
                terms += value if letter in "IB" else ()
                self._places += len(value)
        # A short file can name one long array again and again.
        limits.check(self._places, _MOST_PLACES, "items in the arrays of all constraints")
        if "_lin_" in predicate and len(arguments[0]) != len(arguments[1]):
            raise FormatError(f"{predicate} needs one weight for each variable")
        defines = (tables["i"].get(defined) or tables["b"].get(defined)) if defined else None
        self._items.calls.append(Call(predicate, arguments, terms, at, defines, name))

    def _type(self, text: str) -> _Type:
        index, is_variable, is_set, base = _TYPE.fullmatch(text).groups()  # type: ignore[union-attr]
        if (base := base.strip()) == "float":
            raise FormatError(NO_FLOATS)
        if is_set and is_variable:
            raise FormatError(_NO_SETS)
        if base not in ("int", "bool") and ".." not in base and "{" not in base:
            raise FormatError(f"{brief(text)} is not a type in FlatZinc")
        domain = None if base in ("int", "bool") else self._tables["s"][base]
        letter = "s" if is_set else ("ib" if is_variable else "kt")[base == "bool"]
        if index is None:
            return _Type(letter, domain, None)
        if not isinstance(axis := self._tables["s"][index], range) or axis.start != 1:
            raise FormatError(f"an array's indices are 1..n, not {brief(index)}")
        return _Type(letter.upper(), domain, max(axis.stop - 1, 0))

    def _declare(
        self, kind: _Type, name: str, notes: dict[str, str], text: str | None, at: int
    ) -> None:
        letter, domain, length = kind
        value = None if text is None else self._tables[letter][text]
        if letter in "ib":
            value = self._variable(kind, name, value, at)
            value.is_introduced = "var_is_introduced" in notes
            if "output_var" in notes:
                self._items.outputs.append(Output(name, None, [value]))
        elif value is None:
            raise FormatError(f"{name} needs a value, after =")
        elif length is not None and length != len(value):
            raise FormatError(f"{name} should have {length} items, but has {len(value)}")
        elif letter in "IB":
            if domain is not None:
                loose = (term for term in value if not _is_within(term, domain))
                self._items.calls += (Call("set_in", [it, domain], [it], at) for it in loose)
            if "output_array" in notes:
                self._output_array(name, self._tables["S"][notes["output_array"]], value)
        elif domain is not None and letter in "kK":
            numbers = [value] if length is None else value
            if any(number not in domain for number in numbers):
                raise FormatError(f"the value of {name} is not of its type")
        self._values.declare(name, letter, value)

    def _variable(self, kind: _Type, name: str, equal: Term | None, at: int) -> Term:
        items, is_bool = self._items, kind.letter == "b"
        limits.check(len(items.variables) + 1, limits.CONSTRAINTS, "variables in a file")
        items.variables.append(
            term := Term(name, range(2) if is_bool else kind.domain, is_bool, at)
        )
        if kind.domain is not None and not kind.domain:
            term.low = term.high = 0
            items.calls.append(Call("set_in", [term, kind.domain], [term], at))
        if equal is not None:
            predicate = "bool_eq" if is_bool else "int_eq"
            items.calls.append(Call(predicate, [equal, term], [equal, term], at, term))
        return term

    def _output_array(self, name: str, axes: list[Any], terms: list[Term]) -> None:
        sizes = [max(axis.stop - axis.start, 0) for axis in axes if isinstance(axis, range)]
        if not axes or len(sizes) < len(axes) or math.prod(sizes) != len(terms):
            raise FormatError(f"the ranges of output_array do not fit the items of {name}")
        self._items.outputs.append(Output(name, axes, terms))
