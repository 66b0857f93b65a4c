"""A widget is JSON state, drawn by the script of the same kind in `workbench/web`."""

import json
from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent
from panel.io import hold
from panel.io import state as panel_state
from panel.io.state import set_curdoc

# For each document, what runs a user's action, shows its errors and asks for a frame.
actors: dict[Any, Callable[[Callable[[], object]], None]] = {}


def act(action: Callable[[], object]) -> None:
    with hold():  # as frames are; unheld changes take another way out, and can overtake them
        actors.get(panel_state.curdoc, lambda run: run())(action)


class Unthemed:
    """Leaves out Panel's theme, whose style sheets it would look up again for every change."""

    def _update_design(self, *_: Any) -> None:
        self._design = None


class Widget(Unthemed, JSComponent):
    state = param.String()

    _linked_properties = ()  # The browser sends messages, and never sets the state.
    _esm = "export const render = (view) => window.workbench.mount(view)"

    def __init__(self, widget: str, **state: Any) -> None:
        # A subclass's own Bokeh model would be unknown to a browser that connected before its use.
        type(self)._data_model, type(self)._data_model__initialized = Widget._data_model, True
        self._state = {"widget": widget, **state}
        super().__init__(state=json.dumps(self._state), margin=0, css_classes=[widget, "widget"])

    def put(self, **state: Any) -> None:
        """Change part of the state. Nothing is sent if nothing differs."""
        if any(self._state.get(name) != value for name, value in state.items()):
            self._state |= state
            self.state = json.dumps(self._state)

    def receive(self, message: Any) -> None:
        """Act on a message from the browser."""

    def _server_event(self, doc: Any, event: Any) -> None:
        # At once. After a scroll, Panel would put it off until the document's lock is released.
        with set_curdoc(doc):
            self._process_event(event)

    def _handle_msg(self, data: Any) -> None:
        if type(self).receive is not Widget.receive:
            act(lambda: self.receive(data))
