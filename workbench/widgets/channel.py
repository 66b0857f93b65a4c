"""The one way between a page's widgets and the browser. A frame is one message."""

import json
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from panel.custom import JSComponent
from panel.io.state import set_curdoc
from panel.models.esm import ESMEvent

from workbench.web.widget import Widget
from workbench.widgets.layout import Stack

ALIGNMENT = 8  # bytes; a typed array must start at a multiple of its items' size


class Channel(JSComponent):
    """The page's only Panel component: one for each widget would cost a visitor half a second.

    `on_greeting` gets the page's first message. `on_painted()` is called when the browser is ready
    for a frame, and `on_action(action)` with what a user asked for, or None if that is done.
    """

    _esm = "export const render = ({model, view}) => workbench.connect(model, view.model.document)"

    def __init__(self) -> None:
        super().__init__(visible=False)
        self.on_greeting: Callable[[Any], object] = lambda greeting: None
        self.on_painted: Callable[[], object] = lambda: None
        self.on_action: Callable[[Callable[[], object] | None], object] = lambda action: None
        self.is_ready = False  # whether the browser has painted the last frame that it reports
        self._unreported = False
        self._known: weakref.WeakValueDictionary[str, Widget] = weakref.WeakValueDictionary()
        self._layouts: dict[str, tuple[Any, ...]] = {}  # as the browser has them

    def send(self, root: Stack, thrifty: bool = False) -> None:
        """Send what has changed in the visible part of `root`. The browser keeps all the rest.

        If `thrifty`, it reports only every second frame, since a report costs as much as a card.
        """
        layouts, states, waiting = {}, {}, list[Widget]([root])
        for widget in waiting:
            key, children = widget.key, None
            if key not in self._layouts:
                self._known[key], widget.tell = widget, partial(self._tell, key)
            if isinstance(widget, Stack):
                shown = [child for child in widget.objects if child.visible]
                children = [child.key for child in shown]
                waiting += shown
            elif changes := widget.changes():
                states[key] = changes
            layout = widget.kind, widget.css_classes, widget.styles, children
            if layout != self._layouts.get(key):
                layouts[key] = self._layouts[key] = layout
        frame: dict[str, Any] = {"root": root.key, "layouts": layouts, "states": states}
        if len(self._known) < len(self._layouts):
            frame["gone"] = [key for key in self._layouts if key not in self._known]
            for key in frame["gone"]:
                del self._layouts[key]
        self.is_ready = self._unreported = thrifty and not self._unreported
        if self._unreported:
            frame["unreported"] = True
        self._send_msg(packed(frame))

    def _tell(self, key: str, message: Any) -> None:
        send = partial(self._send_msg, packed({"to": key, "message": message}))
        for model, _ in self._models.values():
            if model.document:
                model.document.add_next_tick_callback(send)

    def _send_msg(self, data: Any) -> None:
        """Under the document's lock, through Bokeh. Panel's own queue can strand a message that
        closely follows another, and a page whose frame is lost would stand still for good."""
        for model, _ in self._models.values():
            if model.document:
                model.document.callbacks.send_event(ESMEvent(model=model, data=data))

    def _server_event(self, doc: Any, event: Any) -> None:
        # At once. Panel would put it off until the document's lock is released.
        with set_curdoc(doc):
            self._handle_msg(event.data)

    def _handle_msg(self, data: Any) -> None:
        if data == "painted":
            self.is_ready = True
            self.on_painted()
        elif "greeting" in data:
            self.on_greeting(data["greeting"])
        elif (receiver := self._known.get(data["to"])) is not None:
            message = data["message"]
            done = receiver.interrupt(message)
            self.on_action(None if done else lambda: receiver.receive(message))


def packed(frame: Any) -> np.ndarray:
    """The length of a JSON text, the text, and the arrays that it refers to by their offsets."""
    body = bytearray()

    def refer(array: np.ndarray) -> dict[str, Any]:
        reference = {"$array": array.dtype.str[1:], "offset": len(body), "shape": array.shape}
        body.extend(array.tobytes())
        body.extend(bytes(-len(body) % ALIGNMENT))
        return reference

    text = json.dumps(frame, default=refer, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % ALIGNMENT)
    return np.frombuffer(len(text).to_bytes(ALIGNMENT, "little") + text + body, np.uint8)
