"""The sizes past which csplab refuses a job before it spends the memory."""

import sys

from csplab._base.errors import LimitError

#: As in a browser. No domain, nor any part of an expression, may then span over 2**31 numbers.
IS_32_BIT = sys.maxsize < 2**32
VARIABLES = 1_000_000
#: The values in one list. A range may have more, but then cannot be listed.
VALUES = 2_000_000
CONSTRAINTS = 2_000_000
#: Over the different lists of values, which are stored once each.
STORED_VALUES = 20_000_000
#: The places in all constraints' scopes, with the cells of all tables.
PLACES = 20_000_000
#: Items times values, in a constraint for which the core notes whether each item has each value.
CHOICES = 4_000_000
#: The bytes that hold all predicates' answers.
ANSWERS = 500_000_000
#: A predicate with up to this many tuples is evaluated when it is added.
TABULATED_TUPLES = 100_000
#: The largest result of a function in an expression that is called during search.
CALL_RESULT = 2**20 if IS_32_BIT else 2**31
#: Numbers and sums stay below this, so that the core's 64 bits never overflow.
NUMBER = 2**61
QUEENS = 50_000_000
STEPPED_QUEENS = 31_622
TRACE_STEPS = 10_000_000
FILE_BYTES = 2**28


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"too many {what}: the limit is {limit:,}")
