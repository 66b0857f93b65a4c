"""Boxes that hold widgets and charts. Their looks are in `web/layout.css`."""

from collections.abc import Callable
from typing import Any

import panel as pn

from workbench import web
from workbench.plots.chart import Chart
from workbench.widgets.base import Unthemed, Widget

_STYLE = web.read("layout.css")


class Stack(Unthemed, pn.Column):
    """Top to bottom. Charts, trees and tables share the height that is left."""

    _look = "stack"

    def __init__(self, *children: Any, look: str = "", **options: Any) -> None:
        self.charts = [child for child in children if isinstance(child, Chart)]
        for child in children:
            self.charts += child.charts if isinstance(child, Stack) else []
        panes = [child.pane if isinstance(child, Chart) else child for child in children]
        looks = [self._look, *look.split()]
        if not {"card", "grid"} & set(looks) and any(_grows(child) for child in children):
            looks.append("grows")
        super().__init__(*panes, css_classes=looks, stylesheets=[_STYLE], margin=0, **options)

    def place(self, span: int, height: float) -> None:
        """In a `Grid`: `span` of its twelve columns, and `height` half-screens (0: as needed)."""
        self.styles = {
            "--span": str(span),
            "--narrow-span": "6" if span <= 4 else "12",
            "--height": f"calc({height} * var(--row))" if height else "auto",
        }


def _grows(child: Any) -> bool:
    return isinstance(child, Chart) or bool({"tree", "grows"} & set(child.css_classes))


class Row(Stack):
    """Side by side, in equal shares."""

    _look = "row"


class Grid(Stack):
    """Cards on twelve columns. Two rows of height 1 fill the screen."""

    _look = "grid"


class _Toggle(Widget):
    def __init__(self, label: str, on_toggle: Callable[[bool], None]) -> None:
        super().__init__("toggle", label=label, open=False)
        self._on_toggle = on_toggle

    def receive(self, message: Any) -> None:
        self.put(open=bool(message))
        self._on_toggle(bool(message))


class More(Stack):
    """Folds its children away. They reach the browser only once it is opened."""

    def __init__(self, label: str, *children: Any) -> None:
        self._toggle, self._body = _Toggle(label, self._unfold), Stack(*children)
        super().__init__(self._toggle)

    def _unfold(self, unfolded: bool) -> None:
        self._body.visible = unfolded
        if len(self) == 1:
            self.append(self._body)

    def select(self, selector: Any = None) -> list[Any]:
        folded = self._body.select(selector) if len(self) == 1 else []
        return super().select(selector) + folded

    def bare(self, needed: bool | None) -> None:
        """For a lesson: show the children without the fold, or nothing. None restores the fold."""
        self.visible, self._toggle.visible = needed is not False, needed is None
        if needed:
            self.reveal()

    def reveal(self) -> None:
        self._toggle.receive(True)
