"""Reads the solve item's search annotations. A solver may ignore any, so none is ever refused."""

import re
from collections.abc import Iterator

from csplab._base import limits
from csplab._base.errors import CspError
from csplab._languages.flatzinc.items import Search
from csplab._languages.flatzinc.values import Values
from csplab._model.advice import FirstTry, Pick

#: A `seq_search` only lists others, so they are found in their order wherever they are.
_SEARCH = re.compile(r"\b(int|bool)_search\s*\(\s*(\w+|\[[^()]*\])\s*,\s*(\w+)\s*,\s*(\w+)")
#: Some stand for the nearest that csplab has.
_PICKS: dict[str, Pick] = {
    "first_fail": "fewest values",
    "most_constrained": "fewest values",
    "dom_w_deg": "fewest values",
    "anti_first_fail": "most values",
    "smallest": "least value",
    "largest": "greatest value",
}
_FIRST_TRIES: dict[str, FirstTry] = {
    "indomain_max": "greatest",
    "outdomain_min": "greatest",
    "indomain_split": "lower half",
    "indomain_interval": "lower half",
    "indomain_reverse_split": "upper half",
}


def searches(annotations: str, values: Values) -> Iterator[Search]:
    room = limits.PLACES
    for kind, array, pick, first_try in _SEARCH.findall(annotations):
        try:
            terms = values.tables[kind[0].upper()][array]
        except CspError:
            continue
        if (room := room - len(terms)) < 0:
            return
        yield Search(terms, _PICKS.get(pick, "first"), _FIRST_TRIES.get(first_try, "least"))
