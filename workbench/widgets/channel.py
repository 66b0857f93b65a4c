"""The one way between a page's widgets and plots and the browser. A frame is one message."""

import json
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from panel.io import hold
from panel.io.state import set_curdoc

from workbench import web
from workbench.plots.chart import Chart
from workbench.widgets.base import Widget
from workbench.widgets.layout import Stack

ALIGNMENT = 8  # bytes; a typed array must start at a multiple of its items' size


class Channel(Widget):
    """It carries the scripts and styles, so it must stand in the page beside what it serves.

    `on_greeting` gets the page's first message. `on_painted()` is called when the browser is ready
    for a frame, and `on_action(action)` with what a user asked for, or None if that is done.
    """

    _esm = web.script()

    def __init__(self) -> None:
        super().__init__("channel")
        self.on_greeting: Callable[[Any], object] = lambda greeting: None
        self.on_painted: Callable[[], object] = lambda: None
        self.on_action: Callable[[Callable[[], object] | None], object] = lambda action: None
        self.is_ready = False  # whether the browser has painted the last frame
        self._on_show: set[str] = set()
        self._receivers: WeakValueDictionary[str, Widget | Chart] = WeakValueDictionary()

    def send(self, root: Stack) -> None:
        """Send what has changed within `root`, and all of what is newly on show."""
        frame: dict[str, dict[str, Any]] = {"widgets": {}, "models": {}}
        before, self._on_show = self._on_show, set()
        for part in _parts(root):
            self._on_show.add(part.key)
            if is_new := part.key not in before:
                self._receivers[part.key] = part
            if isinstance(part, Chart):
                frame["models"] |= part.changes(is_new)
            elif (changes := part.changes(is_new)) or is_new:
                frame["widgets"][part.key] = changes
        self.is_ready = False
        self._send_msg(packed(frame))

    def _server_event(self, doc: Any, event: Any) -> None:
        # At once. After a scroll, Panel would put it off until the document's lock is released.
        with set_curdoc(doc):
            self._handle_msg(event.data)

    def _handle_msg(self, data: Any) -> None:
        if data == "painted":
            self.is_ready = True
            self.on_painted()
        elif "greeting" in data:
            self.on_greeting(data["greeting"])
        elif (receiver := self._receivers.get(data["to"])) is not None:
            message = data["message"]
            done = isinstance(receiver, Widget) and receiver.interrupt(message)
            with hold():  # as frames are; unheld changes take another way, and can overtake them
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


def _parts(stack: Stack) -> Iterator[Widget | Chart]:
    for child in stack.objects:
        if isinstance(child, Stack):
            yield from _parts(child)
        elif isinstance(child, Widget):
            yield child
        elif chart := getattr(child, "chart", None):
            yield chart
