"""Text and tables."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from workbench.web.widget import Widget

Kind = Literal[
    "body", "caption", "footnote", "heading", "code", "equations", "info", "warning", "error"
]


class Text(Widget):
    """Line breaks are kept. "equations" wrap with an indent. Empty, it takes no room."""

    def __init__(self, text: str = "", kind: Kind = "body") -> None:
        super().__init__("text", text=text, kind=kind)

    def show(self, text: str, kind: Kind | None = None) -> None:
        self.put(text=text, kind=kind or self.state["kind"])


class Table(Widget):
    """A short table. With `on_pick`, its rows can be clicked."""

    def __init__(self, on_pick: Callable[[int], object] | None = None) -> None:
        super().__init__("table", head=[], rows=[], numeric=[], marked=[], picks=bool(on_pick))
        self._on_pick = on_pick

    def show(self, columns: Mapping[str, Any], marked: Collection[int] = ()) -> None:
        """`columns` are sequences by heading. Floats get four digits; None and NaN are a dash."""
        values: list[Sequence[Any]] = list(columns.values())
        self.put(
            head=list(columns),
            rows=[[_cell(value) for value in row] for row in zip(*values, strict=True)],
            numeric=[not any(isinstance(value, str) for value in column) for column in values],
            marked=[int(row) for row in marked],
        )

    def receive(self, message: Any) -> None:
        if self._on_pick and message in range(len(self.state["rows"])):
            self._on_pick(int(message))


def _cell(value: Any) -> str:
    if isinstance(value, float | np.floating) and not math.isnan(value):
        return (f"{value:.0f}" if 1e4 <= abs(float(value)) < 1e9 else f"{value:.4g}").replace(
            "-", "−"
        )
    if isinstance(value, Decimal):  # keeps the digits it was given
        return f"{value:g}".replace("-", "−")
    return "–" if value is None or value != value else str(value)
