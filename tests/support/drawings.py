"""Problems to draw, and ways to read a picture back."""

from xml.etree import ElementTree

from .helpers import problem_with

COURSES = ["Introduction to Artificial Intelligence", "Introduction to Artificial Life", "cell 1"]
TIMES = ["Monday 9:00", "Monday 11:00", "Monday 14:00"]
SUDOKU = "000000907000420180000705026100904000050000040000507009920108000034059000507000000"


def timetable():
    problem = problem_with([*COURSES, "Databases"], TIMES)
    problem.add_all_different(COURSES, name="one lecture at a time in the big hall")
    problem.add_constraint(lambda a, b: a < b, [COURSES[0], "Databases"], name="AI goes first")
    problem.add_constraint(lambda time: time != TIMES[0], ["cell 1"], name="not early")
    return problem


LECTURES = [
    *COURSES[:2],
    "Advanced Topics in Machine Learning",
    "Principles of Programming Languages",
    "Design and Analysis of Algorithms",
    "Computer Architecture and Organization",
    "Foundations of Distributed Systems",
    "Human-Computer Interaction Studio",
]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]


def week():
    parts = "morning", "afternoon"
    problem = problem_with(LECTURES, [f"{day} {part}" for day in DAYS for part in parts])
    problem.add_all_different(LECTURES)
    return problem


def kenken():
    problem = problem_with([(column, row) for row in range(3) for column in range(3)], [1, 2, 3])
    for line in range(3):
        problem.add_all_different([(line, row) for row in range(3)])
        problem.add_all_different([(column, line) for column in range(3)])
    cages = {3: [(0, 0), (1, 0)], 4: [(2, 0), (2, 1)], 5: [(0, 1), (0, 2)]}
    for total, cage in (cages | {6: [(1, 1), (1, 2), (2, 2)]}).items():
        problem.add_linear(dict.fromkeys(cage, 1), "==", total, name=f"{total}+")
    return problem


def drawing(view):
    """The root element, for a result, one of the package's own pictures, or SVG text."""
    if hasattr(view, "to_svg"):
        view = view.to_svg()
    return ElementTree.fromstring(view if isinstance(view, str) else view.svg())


def texts(element):
    return [text.text or "" for text in element.findall(".//{*}text")]


def words(view):
    return " ".join(texts(drawing(view)))


def middle(element):
    if element.get("cx"):
        return complex(float(element.get("cx")), float(element.get("cy")))
    corner = complex(float(element.get("x")), float(element.get("y")))
    return corner + complex(float(element.get("width", 0)), float(element.get("height", 0))) / 2
