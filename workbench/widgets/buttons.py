"""A row of buttons, and the files that they hand out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.web.widget import Widget


@dataclass(frozen=True)
class Download:
    name: str
    content: bytes | str

    def send(self, widget: Widget) -> None:
        # The byte-order mark makes spreadsheets read a CSV file as UTF-8.
        encoding = "utf-8-sig" if self.name.endswith(".csv") else "utf-8"
        content = self.content.encode(encoding) if isinstance(self.content, str) else self.content
        widget.tell({"download": self.name, "content": np.frombuffer(content, np.uint8)})


class Buttons(Widget):
    """`actions` by label. One that returns a `Download` saves that file in the browser."""

    def __init__(self, actions: Mapping[str, Callable[[], object]], primary: str = "") -> None:
        super().__init__("buttons", labels=list(actions), primary=primary, disabled=[])
        self._actions = actions

    def enable(self, label: str, enabled: bool = True) -> None:
        others = set(self.state["disabled"]) - {label}
        self.put(disabled=sorted(others if enabled else {*others, label}))

    def receive(self, message: Any) -> None:
        if message not in self.state["disabled"]:
            result = self._actions[message]()
            if isinstance(result, Download):
                result.send(self)
