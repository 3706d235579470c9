"""csplab as a CPMpy solver. After importing this, `model.solve(solver="csplab")` works."""

from importlib.util import find_spec as _find_spec

if _find_spec("cpmpy") is None:
    raise ModuleNotFoundError(
        'csplab.cpmpy needs CPMpy: pip install "cpmpy>=1.1", or csplab\'s extra `cpmpy`',
        name="cpmpy",
    )

from csplab._languages.cpmpy.solver import Solver
from csplab._languages.cpmpy.solver import register as _register

__all__ = ["Solver"]

Solver.__module__ = __name__
_register()
