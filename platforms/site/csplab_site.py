"""An IPython extension that each of the site's kernels loads."""

import shlex
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class LookAgain:
    """Python lists a folder anew when its time changes, which in JupyterLite it never does."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        PathFinder.invalidate_caches()
        return PathFinder.find_spec(name, path, target)


def run_pytest(line: str) -> None:
    """Runs pytest with these arguments, on the files as they now are."""
    import pytest

    for name, module in list(sys.modules.items()):
        if (getattr(module, "__file__", None) or "").startswith("/drive/"):
            del sys.modules[name]
    pytest.main(shlex.split(line))


def load_ipython_extension(shell: Any) -> None:
    sys.meta_path.append(LookAgain)
    shell.register_magic_function(run_pytest, magic_name="pytest")
