"""A problem, state, step, assignment or domains as text, as a picture, and in Jupyter."""

from csplab._core import Domains, View
from csplab._model.constraints.wording import counted, line_of
from csplab._model.definition import Definition
from csplab._render.canvas import sheets, svg
from csplab._render.canvas.lettering import width_of
from csplab._render.canvas.svg import Bundle, Picture
from csplab._render.pictures import arrays
from csplab._render.pictures.scene import Scene
from csplab._render.pictures.style import style_of

MAX_CONSTRAINTS = 200
#: The domains of a problem with up to this many values are written out under their picture.
MAX_NOTED_VALUES = 1024


def text(problem: Definition, view: View | None) -> str:
    """`view` is `None` for the problem itself."""
    scene = Scene(problem, view)
    if arrays.are_in(scene):
        return arrays.text(scene)
    return "\n".join([*scene.caption(), style_of(problem).text(scene)])


def picture(problem: Definition, view: View | None) -> Picture:
    scene = Scene(problem, view)
    return arrays.picture(scene) if arrays.are_in(scene) else style_of(problem).picture(scene)


def bundle(problem: Definition, view: View | None) -> Bundle:
    drawn, written = picture(problem, view), text(problem, view)
    if isinstance(view, Domains) and problem.variables.pairs <= MAX_NOTED_VALUES:
        note = svg.clip(repr(view), svg.MAX_NOTE)
        drawn.width = max(drawn.width, min(sheets.WIDTH, width_of(note)))
        drawn.note(note, svg.INK)
        written += f"\n{note}"
    return svg.bundle(drawn, written)


def constraint_lines(problem: Definition) -> list[str]:
    """A line for each constraint. A board's own rules take one line for them all."""
    total, first, lines = problem.listed_count(), 0, []
    if style_of(problem).rules and not problem.dropped:
        first = total - (len(problem.constraints) - problem.ready_constraints)
        lines = [f"{counted(first, 'constraint')}: {style_of(problem).rules}"] if first else []
    shown = range(first, total)[:MAX_CONSTRAINTS]
    if shown:
        lines.append("Also:" if first else "Constraints:")
        lines += (f"  {line_of(problem.variables, problem.listed_constraint(i))}" for i in shown)
    if hidden := total - first - len(shown):
        lines.append(f"  ... and {hidden:,} more")
    return lines
