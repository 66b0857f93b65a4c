"""A widget is JSON state, drawn by the script of the same kind in `workbench/web`."""

import json
from itertools import count
from typing import Any

import numpy as np
import param
from panel.custom import JSComponent

_keys = count()


class Unthemed:
    """Leaves out Panel's theme, whose style sheets it would look up again for every change."""

    def _update_design(self, *_: Any) -> None:
        self._design = None


class Widget(Unthemed, JSComponent):
    """Its state and its messages travel through the page's `Channel`, under `key`."""

    identity = param.String()
    css_classes: list[str]

    _linked_properties = ()
    # The channel brings the scripts, and may be loaded after this widget.
    _esm = """const {mount} = await (window.workbenchLoaded ??= Promise.withResolvers()).promise
    export const render = (view) => mount(view)"""

    def __init__(self, kind: str, /, **state: Any) -> None:
        # A subclass's own Bokeh model would be unknown to a browser that connected before its use.
        type(self)._data_model, type(self)._data_model__initialized = Widget._data_model, True
        self.key, self.state = f"w{next(_keys)}", state
        self._changed: dict[str, Any] = {}
        identity = json.dumps({"kind": kind, "key": self.key})
        super().__init__(identity=identity, margin=0, css_classes=[kind, "widget"])

    def put(self, **state: Any) -> None:
        """Change part of the state. Only what differs is sent; arrays differ unless identical."""
        for name, value in state.items():
            old = self.state.get(name, ...)
            is_array = isinstance(value, np.ndarray) or isinstance(old, np.ndarray)
            if old is not value and (is_array or old != value):
                self.state[name] = self._changed[name] = value

    def changes(self, whole: bool) -> dict[str, Any]:
        """The state that the browser lacks."""
        changed, self._changed = self._changed, {}
        return self.state if whole else changed

    def receive(self, message: Any) -> None:
        """Act on a message from the browser."""

    def interrupt(self, message: Any) -> bool:
        """Act on a message that must not wait for a slow command, and say whether it was one."""
        return False
