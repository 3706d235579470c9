"""Writes an expression as the Python that made it."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from csplab._base.arguments import brief
from csplab._model.expressions.nodes import Form
from csplab._model.expressions.programs import Step
from csplab._model.labels import Cell

MAX_LENGTH = 160
MAX_ITEMS = 12
#: How tightly things bind. Comparisons are loosest, so they get brackets inside logic.
_COMPARISON, _OR, _XOR, _AND, _SUM, _PRODUCT, _UNARY, _POWER, _ATOM = range(9)
_OPERATORS = {
    **{kind: (f" {kind} ", _COMPARISON) for kind in ("==", "!=", "<", "<=", ">", ">=")},
    "or": (" | ", _OR),
    "xor": (" ^ ", _XOR),
    "and": (" & ", _AND),
    "product": ("*", _PRODUCT),
    "quotient": (" // ", _PRODUCT),
    "remainder": (" % ", _PRODUCT),
}


class _Text(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def call_form(name: str, words: Sequence[str], constants: Sequence[Any] = ()) -> Form:
    """The `constants` are its items if it has no others, for `slips` to see."""
    return None, f"{name}({', '.join(words)})", _ATOM, constants


def operator_form(kind: str, text: str) -> Form:
    return None, text, _POWER if kind == "power" else _COMPARISON, ()


def listed(texts: Sequence[str], count: int) -> str:
    more = f", ... ({count:,} in all)" if count > MAX_ITEMS else ""
    return f"[{', '.join(texts[:MAX_ITEMS])}{more}]"


def spelled(program: Sequence[Step], names: Sequence[Any]) -> str:
    texts: list[_Text] = []
    for kind, places, arguments, form in program:
        items = [texts[place] for place in places]
        if kind == "variable":
            name = names[arguments[0][0]]  # As it is, a name such as 3 would pass for a constant.
            text = str(name) if isinstance(name, str | Cell) else f"var({name!r})"
            texts.append(_Text(text, _ATOM))
            continue
        text, binding = _call(form, items) if form else _operation(kind, items, arguments)
        texts.append(_Text(_clipped(text, 3 * MAX_LENGTH), binding))
    return texts[-1].text


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."


def _operation(kind: str, items: list[_Text], arguments: Sequence[Any]) -> _Text:
    if kind == "constant":
        text = brief(arguments[0][0])
        return _Text(text, _UNARY if text.startswith("-") else _ATOM)
    if kind == "sum":
        return _sum(items, arguments[0], arguments[1][0])
    if kind == "not":
        return _Text(f"~{items[0].within(_UNARY)}", _UNARY)
    if kind == "absolute":
        return _Text(f"abs({items[0].text})", _ATOM)
    if kind == "power":
        return _Text(f"{items[0].within(_ATOM)}**{arguments[0][0]}", _POWER)
    symbol, binding = _OPERATORS[kind]
    if binding == _COMPARISON:  # Both sides stay in sight.
        return _Text(
            symbol.join(_clipped(item.within(_SUM), MAX_LENGTH) for item in items), binding
        )
    return _Text(items[0].within(binding) + symbol + items[1].within(binding + 1), binding)


def _sum(items: list[_Text], weights: Sequence[Any], constant: Any) -> _Text:
    words = []
    for item, weight in zip(items, weights):
        if abs(weight) != 1:
            term = f"{brief(abs(weight))}*{item.within(_PRODUCT + 1)}"
        else:
            term = item.within(_SUM if weight > 0 else _PRODUCT)
        words += ["-" if weight < 0 else "+", term]
    if constant > 0 and words[0] == "-":
        words[:0] = ["+", brief(constant)]
    elif constant:
        words += ["-" if constant < 0 else "+", brief(abs(constant))]
    text = " ".join(words[1:]) if words[0] == "+" else "-" + " ".join(words[1:])
    return _Text(text, _SUM if len(words) > 2 else _PRODUCT)


def _call(form: Form, items: list[_Text]) -> _Text:
    name, *slots = form
    if name is None:
        return _Text(*slots[:2])
    rest = iter(items)
    if name.startswith("."):
        name = next(rest).within(_ATOM) + name
    words: list[str] = []
    named: list[str] = []
    first = next(rest).text if ... in slots else ""
    for slot in slots:
        if slot is ...:
            words.append(first)
        elif isinstance(slot, str):
            words.append(slot)
        elif isinstance(slot, tuple):
            words.append(brief(slot[0]))
        elif slot is None:
            words.append(next(rest).text)
        else:
            [(key, count)] = slot.items() if isinstance(slot, dict) else [("", slot)]
            text = listed([item.text for item in islice(rest, count)], count)
            (named if key else words).append(f"{key}={text}" if key else text)
    return _Text(f"{name}({', '.join(words + named)})", _ATOM)
