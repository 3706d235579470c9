"""Reads FlatZinc's literals and names, as the type that their place asks for."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from csplab._base import limits
from csplab._base.arguments import brief
from csplab._base.errors import FormatError, LimitError
from csplab._languages.flatzinc.items import Set, Term

NO_FLOATS = "csplab has no floats; scale the model's numbers to ints"
_INT = re.compile(r"-?(?:([0-9]+)|0x[0-9A-Fa-f]+|0o[0-7]+)")
_FLOAT = re.compile(r"-?[0-9]+(?:\.[0-9]|[Ee][-+]?[0-9])")
_NAME = re.compile(r"_*[A-Za-z]\w*", re.ASCII)
_ITEM = re.compile(r"(\w+)\s*\[([^\[\]]*)\]")
#: What lies between two commas, unless they are in brackets.
_PIECE = re.compile(r"\s*\[[^\[\]]*(?:\[\d+\][^\[\]]*)*\]\s*|\s*\{[^{}]*\}\s*|[^,]+")
#: A signature has a letter for each argument, and its capital for an array of those.
_KINDS = {"i": "int", "b": "bool", "k": "constant int", "t": "constant bool", "s": "constant set"}


class Table(dict[str, Any]):
    """Reads each text once. Most recur, and then cost one look-up."""

    def __init__(self, read: Callable[[str], Any]) -> None:
        self._read = read

    def __missing__(self, text: str) -> Any:
        bare = text.strip()
        value = self[text] = self._read(text) if bare == text else self[bare]
        return value


def pieces(text: str) -> list[str]:
    if "[" not in text and "{" not in text:
        return text.split(",")
    if ",".join(found := _PIECE.findall(text)) != text:
        raise FormatError(f"a comma is missing or spare in {brief(text)}")
    return found


def _members(literal: str, split: Callable[[str], list[str]]) -> list[str]:
    inside = literal[1:-1].strip()
    return split(inside.removesuffix(",")) if inside else []


def _at_commas(text: str) -> list[str]:
    return text.split(",")


class Values:
    """`tables[letter][text]` is the text's value."""

    def __init__(self) -> None:
        self.tables = {letter: self._table(letter) for letter in "ibktsIBKTS"}
        self.tables["t"].update(false=False, true=True)
        self._declared = {"false", "true"}

    def declare(self, name: str, letter: str, value: Any) -> None:
        if name in self._declared:
            raise FormatError(f"{name} is declared twice")
        self._declared.add(name)
        self.tables[letter][name] = value

    def _table(self, letter: str) -> Table:
        read = self._array if letter.isupper() else self._single
        return Table(lambda text: read(letter, text))

    def _single(self, letter: str, text: str) -> Any:
        if letter == "k" and (number := _INT.fullmatch(text)):
            if len(text) > 99 or abs(value := int(text, 10 if number[1] else 0)) >= limits.NUMBER:
                raise LimitError(f"{brief(text)} is too large: numbers must be below 2**61")
            return value
        if letter == "s" and text[:1] + text[-1:] == "{}":
            found = sorted({self.tables["k"][each] for each in _members(text, _at_commas)})
            return _as_set(found)
        if letter == "s" and text.count("..") == 1:
            low, high = (self.tables["k"][end] for end in text.split(".."))
            return range(low, high + 1)
        if item := _ITEM.fullmatch(text):
            array, index = self.tables[letter.upper()][item[1]], self.tables["k"][item[2]]
            if not 1 <= index <= len(array):
                raise FormatError(f"{item[1]} has no item {index}")
            return array[index - 1]
        if letter in "ib":
            own = self.tables["k" if letter == "i" else "t"]
            if text in own or (letter == "i" and _INT.fullmatch(text)):
                return Term.fixed(own[text])
        self._refuse(text, f"a {_KINDS[letter]}".replace("a int", "an int"))

    def _array(self, letter: str, text: str) -> list[Any]:
        if text[:1] + text[-1:] == "[]":
            members = _members(text, pieces if letter == "S" else _at_commas)
            limits.check(len(members), limits.PLACES, "items in an array")
            return list(map(self.tables[letter.lower()].__getitem__, members))
        if letter in "IB" and text in (own := self.tables["K" if letter == "I" else "T"]):
            fixed = {value: Term.fixed(value) for value in set(own[text])}
            return list(map(fixed.__getitem__, own[text]))
        self._refuse(text, f"an array of {_KINDS[letter.lower()]}s")

    def _refuse(self, text: str, wanted: str) -> NoReturn:
        if _FLOAT.match(text):
            raise FormatError(NO_FLOATS)
        if _NAME.fullmatch(text) and text not in self._declared:
            raise FormatError(f"{brief(text)} has not been declared")
        raise FormatError(f"expected {wanted}, but found {brief(text)}")


def _as_set(rising: list[int]) -> Set:
    if rising and rising[-1] - rising[0] >= len(rising):
        return rising
    return range(rising[0], rising[-1] + 1) if rising else range(1, 1)
