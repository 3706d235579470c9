"""What the widgets share. Python draws everything; the page only shows it and reports input."""

from typing import Any

import anywidget
import traitlets
from IPython.display import display

from csplab._base.errors import CspError
from csplab._render.canvas import svg
from csplab._render.frames.playback import Frame
from csplab._render.web import page


class Widget(anywidget.AnyWidget):
    """A widget dies with its kernel. So a still picture follows it in the cell's output, is kept
    up to date, and is what a saved or exported notebook shows. The live widget hides it."""

    _css = page.source("widgets.css")
    #: All that the page shows, replaced as a whole so that its parts always agree.
    _frame: Any = traitlets.Dict().tag(sync=True)
    _is_displayed = False

    def __init__(self) -> None:
        super().__init__()
        self._scale = svg.shown_scale()
        self.on_msg(self._on_request)

    def _on_request(self, _widget: Any, request: Any, _buffers: Any) -> None:
        try:
            self._act(request)
        finally:
            self.send({"answered": request.get("id")})

    def _act(self, request: Any) -> None:
        raise NotImplementedError

    def _show(self, frame: Frame, caption: str, **more: Any) -> None:
        """`caption` is what the still picture says below the frame's sentence."""
        self._shown, self._caption, scale = frame, caption, self._scale
        stamp = {"still": f"still{self.model_id}", "version": self._frame.get("version", 0) + 1}
        self._frame = frame.for_page(scale) | stamp | {"scale": scale} | more
        if self._is_displayed:
            self._publish_still(update=True)

    def _publish_still(self, update: bool) -> None:
        picture, name = self._shown.still(), self._frame["still"]
        picture.note(self._caption)
        data, metadata = svg.bundle(picture, repr(self))
        stamped = f'<svg data-still="{name}-{self._frame["version"]}-"'
        data["image/svg+xml"] = data["image/svg+xml"].replace("<svg", stamped, 1)
        display(data, metadata=metadata, raw=True, display_id=name, update=update)  # type: ignore[no-untyped-call]

    def _ipython_display_(self) -> None:
        if live := self._repr_mimebundle_():
            words = f"Run this cell to use the {type(self).__name__}. It was left like this:"
            display(live[0] | {"text/plain": words}, metadata=live[1], raw=True)  # type: ignore[no-untyped-call]
        self._is_displayed = True
        self._publish_still(update=False)


def words_of(error: Exception) -> str:
    words = error if isinstance(error, CspError) else repr(error)
    return svg.encodable(svg.clip(words, svg.MAX_SENTENCE))
