"""Reads an instance's file."""

from models import DATA

FOLDER = DATA / "projects"


def lines_of(name: str) -> list[str]:
    """Without blank lines and comments."""
    lines = map(str.strip, (FOLDER / name).read_text().splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def ints_of(name: str) -> list[list[int]]:
    return [list(map(int, line.split())) for line in lines_of(name)]


def floats_of(name: str) -> list[list[float]]:
    return [list(map(float, line.split())) for line in lines_of(name)]
