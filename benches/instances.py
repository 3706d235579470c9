"""Picks one instance of each family in MiniZinc's benchmarks, and compiles it for csplab."""

import subprocess
from pathlib import Path

MOST_SECONDS = 20
MOST_BYTES = 30_000_000


def families(folder: Path) -> list[Path]:
    found = (each for each in folder.iterdir() if any(each.rglob("*.mzn")))
    return sorted(found, key=lambda family: family.name)


def instances(family: Path) -> list[list[Path]]:
    """The files of each, by size and then by name. With no data files, each model is one."""

    def by_size(pattern: str) -> list[Path]:
        return sorted(family.rglob(pattern), key=lambda it: (it.stat().st_size, it.name, it))

    models = by_size("*.mzn")
    first = min(models, key=lambda model: (model.name, model))
    return [[first, data] for data in by_size("*.dzn")] or [[model] for model in models]


def median_instance(family: Path) -> list[Path]:
    """Of two in the middle, the larger."""
    found = instances(family)
    return found[len(found) // 2]


def compile_to(target: Path, files: list[Path], solver: Path) -> str | None:
    """Gives the cause if it has to be skipped, and then leaves no file."""
    command = ["minizinc", "--solver", solver, "-c", "--no-output-ozn", "--fzn", target, *files]
    try:
        run = subprocess.run(command, capture_output=True, errors="replace", timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        cause = f"compiling takes over {MOST_SECONDS} s"
    else:
        if run.returncode:
            errors = [line.strip() for line in run.stderr.splitlines() if "error" in line.lower()]
            cause = f"MiniZinc fails: {errors[0] if errors else run.returncode}"
        elif target.stat().st_size > MOST_BYTES:
            cause = f"its FlatZinc is over {MOST_BYTES // 10**6} MB"
        else:
            return None
    target.unlink(missing_ok=True)
    return cause
