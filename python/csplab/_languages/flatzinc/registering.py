"""Tells MiniZinc that csplab is a solver."""

import argparse
import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

from csplab._core import VERSION

#: MiniZinc files that hand csplab's own constraints through, in place of their decompositions.
LIBRARY = Path(__file__).parent / "library"


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--install",
        nargs="?",
        required=True,
        metavar="FOLDER",
        help="write the solver configuration; by default, where MiniZinc looks for yours",
    )


def run(options: argparse.Namespace) -> None:
    path = install(_users_folder() if options.install is None else Path(options.install))
    solver = "csplab" if options.install is None else path
    print(f"Wrote {path}\nNow run: minizinc --solver {solver} MODEL.mzn")


def _users_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "MiniZinc", "solvers")
    return Path.home() / ".minizinc" / "solvers"


def _command() -> list[str]:
    """MiniZinc follows a link to Python out of its virtual environment, so the script is better."""
    if script := shutil.which("csplab", path=sysconfig.get_path("scripts")):
        return [script]
    # Without -P, a student's random.py beside the model would be imported for Python's own.
    return [sys.executable, *["-P"] * (sys.version_info >= (3, 11)), "-m", "csplab"]


def install(folder: Path) -> Path:
    """Writes the solver configuration, which points at this Python and this copy of csplab."""
    configuration = {
        "id": "org.csplab.csplab",
        "name": "csplab",
        "description": "A constraint solver that you can step through",
        "version": VERSION,
        "mznlib": str(LIBRARY.resolve()),
        "executable": [*_command(), "flatzinc"],
        "tags": ["cp", "lcg", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t"],
        "supportsMzn": False,
        "supportsFzn": True,
        "needsSolns2Out": True,
    }
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "csplab.msc"
    path.write_text(json.dumps(configuration, indent=2, ensure_ascii=False) + "\n", "utf-8")
    return path
