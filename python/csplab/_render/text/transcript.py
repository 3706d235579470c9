"""Steps in words, and traces in the notation that any problem can use."""

from collections.abc import Iterator

from csplab._core import Moment, Step
from csplab._model.constraints.wording import counted, values_text
from csplab._model.objectives import Scale
from csplab._model.variables import size_of
from csplab._render.canvas.svg import clip
from csplab._render.text.names import Names, listed
from csplab._render.text.reasons import value_name, variable_name

MAX_NAME, MAX_BLAMED = 60, 8


def _fitted(name: str, distinct: str | None) -> str:
    """A printed trace keeps a long name's start. A picture keeps what tells it from others."""
    return distinct if distinct and len(name) > MAX_NAME else clip(name, MAX_NAME)


def move(step: Step, names: Names | None = None) -> str:
    """Such as `column 7 takes row 2`."""
    problem, (var, value) = step._definition, step._move()
    verb = "takes" if step.kind == "assign" else "gives up"
    name = _fitted(variable_name(problem, var), names.variable(var) if names else None)
    label = _fitted(value_name(problem, var, value), names.value(var, value) if names else None)
    return f"{name} {verb} {label}"


def dead_end(moment: Moment, names: Names | None = None) -> str:
    """Such as `column 3 has no value left`, or nothing."""
    problem, wiped = moment._definition, moment.wiped_out
    first = problem.variables.indices(wiped[:3])
    said = [
        _fitted(variable_name(problem, var), names.variable(var) if names else None)
        for var in first
    ]
    more = f" and {len(wiped) - 3:,} more" if len(wiped) > 3 else ""
    verb = "has" if len(wiped) == 1 else "have"
    return f"{', '.join(said)}{more} {verb} no value left" if wiped else ""


def bounding(step: Step) -> str:
    """What branch and bound made of an assignment, or nothing."""
    if not step._memo.get("scale"):
        return ""
    scale, events = Scale(*step._memo["scale"]), step._events(step._length() - 1, step._length())
    for least, best in (numbers for kind, numbers in events if kind == "bound"):
        if least is None:
            return "the objective has no value there, a dead end"
        value = f"{scale.value(least):.10g}"
        if best is not None and least >= best:
            return f"its bound {value} cannot beat the best so far, {scale.value(best):.10g}"
        return (
            f"a solution of value {value}, the best so far"
            if step.is_solved
            else f"its bound is {value}"
        )
    return ""


def _conflict_set(step: Step, names: Names | None) -> str:
    if names is None:
        return f"the conflict set {step.conflict_set}"
    problem = step._definition
    blamed = problem.variables.indices(step.conflict_set or [])
    said = [problem.style.variable(var, names.variable(var)) for var in blamed[:MAX_BLAMED]]
    if len(blamed) > MAX_BLAMED:
        said.append(f"{len(blamed) - MAX_BLAMED:,} more")
    return f"the conflict set of {listed(said)}" if said else "an empty conflict set"


def sentence(step: Step, names: Names | None = None) -> str:
    """As a printed trace has it or, with `names`, as a picture does."""
    if step.conflict_set is not None:
        return f"Backjump with {_conflict_set(step, names)}: {move(step, names)}."
    if step.kind == "undo":
        return f"Backtrack: {move(step, names)}."
    words = f"Assign: {move(step, names)}"
    if lost := sum(size_of(runs) for _, runs in step._losses()):
        words += f", which prunes {counted(lost, 'value')}"
    if end := dead_end(step, names):
        return f"{words}; {end}, a dead end."
    if bound := bounding(step):
        return f"{words}; {bound}."
    return f"{words}: solved." if step.is_solved else f"{words}."


def summary(moment: Moment) -> str:
    if isinstance(moment, Step):
        return f"<Step: {move(moment)}>"
    size, end = moment._definition.variables.size, dead_end(moment)
    return f"<State: {len(moment.assignment):,} of {size:,} assigned{end and '; ' + end}>"


def steps_of(end: Moment) -> Iterator[Step]:
    return map(end._step, range(end._length()))


def in_plain_words(end: Moment) -> Iterator[str]:
    variables = end._definition.variables
    yield f"Domains: {end._after(0).domains}"
    for number, step in enumerate(steps_of(end), 1):
        yield f"{number}. {sentence(step)}"
        for var, runs in step._losses():
            yield f"     {variables.names[var]} loses {values_text(variables, var, runs)}"
