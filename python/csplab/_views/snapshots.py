"""How the core's classes, such as `Step` and `Assignment`, print, draw and pickle.

Their methods are declared in `src/python`, and call these through its bridge.
"""

from collections.abc import Hashable, Mapping

from csplab._core import Assignment, Domains, Moment, View
from csplab._model.constraints import wording
from csplab._model.shapes import looked_up as looked_up
from csplab._render.canvas.svg import Bundle
from csplab._render.pictures import display
from csplab._render.text import reasons, transcript
from csplab._storage import pickles

Mapping.register(Domains)
Mapping.register(Assignment)


def svg(view: View, scale: float) -> str:
    return display.picture(view._definition, view).svg(scale)


def bundle(view: View) -> Bundle:
    return display.bundle(view._definition, view)


def text(view: View) -> str:
    return summary(view) if isinstance(view, Domains) else display.text(view._definition, view)


def summary(view: View) -> str:
    if isinstance(view, Moment):
        return transcript.summary(view)
    if isinstance(view, Domains):
        return wording.domains_text(view)
    assert isinstance(view, Assignment)
    return repr(dict(view.items()))


def reduced(view: View) -> pickles.Reduced:
    return pickles.of_view(view)


def why(moment: Moment, variable: Hashable, value: Hashable) -> str | None:
    return reasons.why(moment, *moment._definition.variables.locate(variable, value))
