"""Seeded instances by name. With benches/ on the path:

problem, objective = families.instance("job-shop-8x8", seed=2).model()
"""

from random import Random

from .family import Family
from .optima import OPTIMA
from .projects import PROJECTS
from .proofs import PROOFS
from .puzzles import PUZZLES
from .unproven import UNPROVEN

#: Each name has a class and its sizes.
GROUPS = {
    "puzzles": PUZZLES,
    "proofs": PROOFS,
    "optima": OPTIMA,
    "unproven": UNPROVEN,
    "projects": PROJECTS,
}
FAMILIES = {name: entry for group in GROUPS.values() for name, entry in group.items()}


def is_seeded(name: str) -> bool:
    return "rng" in FAMILIES[name][0].__init__.__annotations__


def instance(name: str, seed: int = 1) -> Family:
    kind, *sizes = FAMILIES[name]
    return kind(Random(f"{name} {seed}"), *sizes) if is_seeded(name) else kind(*sizes)
