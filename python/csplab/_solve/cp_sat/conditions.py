"""The global constraints: as CP-SAT's own where they must hold, and else spelled out as truths."""

from collections.abc import Sequence

from csplab._base.errors import CspError
from csplab._core import decomposition
from csplab._solve.cp_sat.arithmetic import item_at, place_of
from csplab._solve.cp_sat.terms import (
    FALSE,
    TRUE,
    Term,
    Terms,
    fixed,
    negated,
    total,
)

Rows = Sequence[Sequence[int]]


def decomposed(
    terms: Terms, kind: str, items: Sequence[Term], arguments: Rows
) -> tuple[Term, bool]:
    """A rule's truth or a function's result, by the core's decomposition, and if it is a result."""
    found = decomposition(kind, [(item.low, item.high) for item in items], arguments)
    if found is None:
        raise CspError(f"the cp-sat back end has no translation of {kind}; leave out the backend")
    steps, bounds = found
    operands = [*items] if bounds is None else [*items, terms.between(*bounds)]
    for test, parts, constant in steps:
        terms.check_time()
        if test == "and":
            operands.append(terms.all(operands[at] for _, at in parts))
        elif test == "not":
            operands.append(negated(operands[parts[0][1]]))
        else:
            left = total((operands[at], factor) for factor, at in parts)
            operands.append((terms.equal if test == "==" else terms.at_most)(left, fixed(constant)))
    if bounds is None:
        return operands[-1], False
    terms.require(operands[-1])
    return operands[len(items)], True


def all_different(terms: Terms, items: Sequence[Term], offsets: Sequence[int]) -> Term:
    shifted = (total([(item, 1)], offset) for item, offset in zip(items, offsets))
    terms.model.add_all_different(terms.affine(shifted))
    return TRUE


def in_table(terms: Terms, items: Sequence[Term], rows: Rows, required: bool | None) -> Term:
    if required is None or not rows or not any(item.weights for item in items):
        return terms.any(terms.all(map(terms.equal, items, map(fixed, row))) for row in rows)
    add = terms.model.add_allowed_assignments if required else terms.model.add_forbidden_assignments
    add(terms.affine(items), rows)
    return fixed(int(required))


def regular(
    terms: Terms,
    items: Sequence[Term],
    moves: dict[tuple[int, int], int],
    accepting: Sequence[int],
    is_required: bool,
) -> Term:
    """`moves` is `{(state, number): state}`, and the first state is 0."""
    if not (items and moves and accepting):
        return fixed(int(not items and 0 in accepting))
    if is_required:
        triples = [(state, number, target) for (state, number), target in moves.items()]
        terms.model.add_automaton(terms.affine(items), 0, sorted(set(accepting)), triples)
        return TRUE
    symbols = sorted({number for _, number in moves})
    stuck = 1 + max(*moves.values(), *accepting, *(state for state, _ in moves))
    targets = [fixed(moves.get((s, n), stuck)) for s in range(stuck + 1) for n in symbols]
    state, truths = FALSE, []
    for item in items:
        place, is_symbol = place_of(terms, item, symbols)
        state = item_at(terms, targets, total([(state, len(symbols)), (place, 1)]))
        truths.append(is_symbol)
    return terms.all([*truths, terms.within(state, [(end, end) for end in accepting])])
