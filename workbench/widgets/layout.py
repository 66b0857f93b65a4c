"""Boxes that hold widgets and charts. Their looks are in `web/layout.css`."""

from typing import Any, TypeVar

from workbench.plots.chart import Chart
from workbench.web.widget import Widget

W = TypeVar("W", bound=Widget)
GROWING = {"chart", "tree", "grows"}


class Stack(Widget):
    """Top to bottom. Charts, trees and tables share the height that is left."""

    _look = "stack"

    def __init__(
        self,
        *children: Widget,
        look: str = "",
        visible: bool = True,
        styles: dict[str, str] | None = None,
    ) -> None:
        super().__init__("box")
        self.objects, self.visible, self.styles = list(children), visible, styles or {}
        self.css_classes = looks = [self._look, *look.split()]
        grows = any(GROWING.intersection(child.css_classes) for child in children)
        if grows and not {"card", "grid"} & set(looks):
            looks.append("grows")
        if "card" in looks and not grows:
            looks.append("no-plot")

    @property
    def charts(self) -> list[Chart]:
        return self.select(Chart)

    def select(self, kind: type[W]) -> list[W]:
        """Itself and all within it that are of `kind`, whether visible or not."""
        found: list[Any] = [self] if isinstance(self, kind) else []
        for child in self.objects:
            if isinstance(child, Stack):
                found += child.select(kind)
            elif isinstance(child, kind):
                found.append(child)
        return found

    def place(self, span: int, height: float) -> None:
        """In a `Grid`: `span` of its twelve columns, and `height` half-screens (0: as needed)."""
        self.styles = {
            "--span": str(span),
            "--narrow-span": "6" if span <= 4 else "12",
            "--height": f"calc({height} * var(--row))" if height else "auto",
        }


class Row(Stack):
    """Side by side, in equal shares."""

    _look = "row"


class Grid(Stack):
    """Cards on twelve columns. Two rows of height 1 fill the screen."""

    _look = "grid"


class _Toggle(Widget):
    def __init__(self, label: str, body: Stack) -> None:
        super().__init__("toggle", label=label, open=False)
        self._body = body

    def receive(self, message: Any) -> None:
        self._body.visible = bool(message)
        self.put(open=bool(message))


class More(Stack):
    """Folds its children away."""

    def __init__(self, label: str, *children: Widget) -> None:
        body = Stack(*children, visible=False)
        self._toggle = _Toggle(label, body)
        super().__init__(self._toggle)
        self.objects.append(body)  # afterwards, so that a chart in it does not make the fold grow

    def bare(self, needed: bool | None) -> None:
        """For a lesson: show the children without the fold, or nothing. None restores the fold."""
        self.visible, self._toggle.visible = needed is not False, needed is None
        if needed:
            self.reveal()

    def reveal(self) -> None:
        self._toggle.receive(True)
