"""A widget is JSON state and arrays, drawn by the script of the same kind in this folder."""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

_keys = count()


class Widget:
    """Its state and its messages travel through the page's `Channel`, under `key`."""

    def __init__(self, kind: str, /, **state: Any) -> None:
        self.key, self.kind, self.state = f"w{next(_keys)}", kind, state
        self.css_classes, self.styles, self.visible = [kind, "widget"], dict[str, str](), True
        self.tell: Callable[[Any], object] = lambda message: None  # its script; set once on show
        self._changed = dict(state)

    def put(self, **state: Any) -> None:
        """Change part of the state. Only what differs is sent; arrays differ unless identical."""
        for name, value in state.items():
            old = self.state.get(name, ...)
            is_array = isinstance(value, np.ndarray) or isinstance(old, np.ndarray)
            if old is not value and (is_array or old != value):
                self.state[name] = self._changed[name] = value

    def changes(self) -> dict[str, Any]:
        """The state that the browser lacks."""
        changed, self._changed = self._changed, {}
        return changed

    def receive(self, message: Any) -> None:
        """Act on a message from the browser."""

    def interrupt(self, message: Any) -> bool:
        """Act on a message that must not wait for a slow command, and say whether it was one."""
        return False
