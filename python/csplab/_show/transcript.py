"""Steps in words, and traces in the lab's notation."""

from collections.abc import Iterator

from csplab._core import Moment, Step
from csplab._show.svg import clip


def move(step: Step) -> str:
    """Such as `column 7 takes row 2`."""
    definition = step._definition
    var = definition.variables.index(step.variable)
    name, value = (
        definition.look.variable(var, step.variable),
        definition.look.value(var, step.value),
    )
    return f"{clip(name, 60)} {'takes' if step.kind == 'assign' else 'gives up'} {clip(value, 60)}"


def dead_end(moment: Moment) -> str:
    """Such as `column 3 has no value left`, or nothing."""
    definition, wiped = moment._definition, moment.wiped_out
    names = [clip(definition.look.variable(definition.variables.index(v), v)) for v in wiped[:3]]
    more = f" and {len(wiped) - 3:,} more" if len(wiped) > 3 else ""
    verb = "has" if len(wiped) == 1 else "have"
    return f"{', '.join(names)}{more} {verb} no value left" if wiped else ""


def sentence(step: Step) -> str:
    if step.kind == "undo":
        return f"Backtrack: {move(step)}."
    lost = sum(map(len, step.pruned.values()))
    pruning = f", which prunes {lost:,} value{'s' * (lost != 1)}" if lost else ""
    ending = f"; {end}, a dead end" if (end := dead_end(step)) else ": solved" * step.is_solved
    return f"Assign: {move(step)}{pruning}{ending}."


def summary(moment: Moment) -> str:
    if isinstance(moment, Step):
        return f"<Step: {move(moment)}>"
    size, end = moment._definition.variables.size, dead_end(moment)
    return f"<State: {len(moment.assignment):,} of {size:,} assigned{end and '; ' + end}>"


def lines(end: Moment, complete: bool) -> Iterator[str]:
    steps = map(end._step, range(end._length()))
    start = end._after(0)
    if end._definition.uses_lab_notation():
        if start.assignment:
            yield f"startboard={start.assignment.to_list()}"
        yield f"colorchoices={start.domains}"
        for step in steps:
            yield from _in_lab_notation(step)
    else:
        yield f"Domains: {start.domains}"
        for number, step in enumerate(steps, 1):
            yield f"{number}. {sentence(step)}"
            for name, values in step.pruned.items():
                yield f"     {name} loses {values}"
    if not complete:
        yield "(cut short by max_steps)"


def _in_lab_notation(step: Step) -> Iterator[str]:
    yield ""
    if step.kind == "assign":
        yield f"pickcolumn={step.variable}, colorchoice={step.value}"
    else:
        yield f"backtrack from column {step.variable}"
    yield f"boardstate={step.assignment.to_list()}"
    yield f"colorchoices={step.domains}"
    yield f"columns to choose from: {step.unassigned}"
    if end := dead_end(step):
        yield f"dead end: {end}"
