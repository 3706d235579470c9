"""Every predicate that csplab reads, with the expression that it means."""

from collections.abc import Callable
from operator import eq, invert, le, lt, ne
from typing import Any, NamedTuple

from csplab._languages.flatzinc import arithmetic, natives
from csplab._languages.flatzinc.arithmetic import item_at, linear
from csplab._model.functions import totals
from csplab._model.functions.orders import lex_less, lex_less_equal
from csplab._model.functions.relations import all_different


class Rule(NamedTuple):
    #: A letter for each argument: i for an int and b for a bool; k, t and s for a constant int,
    #: bool and set. A capital is an array of those.
    signature: str
    #: It takes the arguments but for the result, and gives that. With no result, a condition.
    build: Callable[..., Any]
    #: The place of the argument that the others decide.
    result: int | None = None


def _same(item: Any) -> Any:
    return item


def _clause(positive: list[Any], negative: list[Any]) -> Any:
    return totals.any_of([*positive, *map(invert, negative)])


def _is_odd(items: list[Any]) -> Any:
    return arithmetic.sum_of([1] * len(items), items) % 2 == 1


#: These also have the forms `_reif`, where a last bool says whether it holds, and `_imp`, where
#: that bool only implies it.
_CONDITIONS = {
    "int_eq": Rule("ii", eq),
    "int_ne": Rule("ii", ne),
    "int_le": Rule("ii", le),
    "int_lt": Rule("ii", lt),
    "int_lin_eq": Rule("KIk", linear(eq)),
    "int_lin_ne": Rule("KIk", linear(ne)),
    "int_lin_le": Rule("KIk", linear(le)),
    "bool_eq": Rule("bb", eq),
    "bool_le": Rule("bb", le),
    "bool_lt": Rule("bb", lt),
    "bool_clause": Rule("BB", _clause),
    "set_in": Rule("is", arithmetic.is_in),
    "csplab_table_int": Rule("IK", natives.table),
}


def _implied(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: arguments[-1].implies(build(*arguments[:-1]))


RULES = {
    **_CONDITIONS,
    **{f"{n}_reif": Rule(r.signature + "b", r.build, -1) for n, r in _CONDITIONS.items()},
    **{f"{n}_imp": Rule(r.signature + "b", _implied(r.build)) for n, r in _CONDITIONS.items()},
    "bool_eq": Rule("bb", _same, -1),
    "bool2int": Rule("bi", _same, -1),
    "bool_not": Rule("bb", invert, -1),
    "bool_and": Rule("bbb", lambda *both: totals.all_of(both), -1),
    "bool_or": Rule("bbb", lambda *both: totals.any_of(both), -1),
    "bool_xor": Rule("bbb", ne, -1),
    "bool_lin_eq": Rule("KBi", linear(eq)),
    "bool_lin_le": Rule("KBk", linear(le)),
    "array_bool_and": Rule("Bb", totals.all_of, -1),
    "array_bool_or": Rule("Bb", totals.any_of, -1),
    "array_bool_xor": Rule("B", _is_odd),
    "int_plus": Rule("iii", lambda a, b: a + b, -1),
    "int_times": Rule("iii", arithmetic.times, -1),
    "int_div": Rule("iii", arithmetic.quotient, -1),
    "int_mod": Rule("iii", arithmetic.remainder, -1),
    "int_pow": Rule("iii", arithmetic.is_power),
    "int_pow_fixed": Rule("iii", arithmetic.is_power),
    "int_abs": Rule("ii", abs, -1),
    "int_min": Rule("iii", lambda *both: totals.minimum(both), -1),
    "int_max": Rule("iii", lambda *both: totals.maximum(both), -1),
    "array_int_minimum": Rule("iI", totals.minimum, 0),
    "array_int_maximum": Rule("iI", totals.maximum, 0),
    "array_int_element": Rule("iKi", item_at, -1),
    "array_bool_element": Rule("iTb", item_at, -1),
    "array_var_int_element": Rule("iIi", item_at, -1),
    "array_var_bool_element": Rule("iBb", item_at, -1),
    # The rest come from csplab's library.
    "fzn_all_different_int": Rule("I", all_different),
    "fzn_alldifferent_except_0": Rule("I", lambda items: all_different(items, except_value=0)),
    "fzn_count_eq": Rule("Iii", totals.count_of, -1),
    "fzn_nvalue": Rule("iI", totals.count_distinct, 0),
    "fzn_lex_less_int": Rule("II", lex_less),
    "fzn_lex_less_bool": Rule("BB", lex_less),
    "fzn_lex_lesseq_int": Rule("II", lex_less_equal),
    "fzn_lex_lesseq_bool": Rule("BB", lex_less_equal),
    "fzn_disjunctive": Rule("II", natives.no_overlap),
    "fzn_cumulative": Rule("IIIi", natives.cumulative),
    "csplab_no_overlap_opt": Rule("IIB", natives.no_overlap),
    "csplab_cumulative_opt": Rule("IIIiB", natives.cumulative),
    "csplab_no_overlap_2d": Rule("IIII", natives.no_overlap_2d),
    "csplab_table_bool": Rule("BT", natives.table),
    "csplab_regular": Rule("IsKks", natives.regular),
    "csplab_circuit": Rule("Ik", natives.circuit),
    "csplab_subcircuit": Rule("Ik", natives.subcircuit),
    "csplab_inverse": Rule("IkIk", natives.inverse),
    "csplab_cardinality": Rule("IKI", natives.cardinality),
    "csplab_cardinality_between": Rule("IKKK", natives.cardinality_between),
    "csplab_bin_packing": Rule("IkIK", natives.bin_packing),
}
