"""How a model's author would search it. The default method tries that among its other ways."""

from typing import Literal, NamedTuple

Pick = Literal["first", "fewest values", "most values", "least value", "greatest value"]
FirstTry = Literal["least", "greatest", "lower half", "upper half"]


class Stage(NamedTuple):
    """Some variables, by index, which are all given values before those of the next stage."""

    scope: list[int]
    #: Which open variable is next, and which of its values are tried first.
    pick: Pick
    first_try: FirstTry
