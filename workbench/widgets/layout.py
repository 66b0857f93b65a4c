"""Boxes that hold widgets and charts. Their looks are in `web/layout.css`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import panel as pn

from core.export.csv import to_csv
from workbench import web
from workbench.plots.chart import Chart, Key
from workbench.widgets.base import Unthemed, Widget
from workbench.widgets.buttons import Download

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
        if not isinstance(self, Card | Grid) and any(_grows(child) for child in children):
            looks.append("grows")
        super().__init__(*panes, css_classes=looks, stylesheets=[_STYLE], margin=0, **options)


def _grows(child: Any) -> bool:
    return isinstance(child, Chart) or bool({"tree", "grows"} & set(child.css_classes))


class Row(Stack):
    """Side by side, in equal shares."""

    _look = "row"


class Grid(Stack):
    """Cards on twelve columns. Two rows of height 1 fill the screen."""

    _look = "grid"


class _Heading(Widget):
    def __init__(self, card: "Card", **state: Any) -> None:
        super().__init__("heading", keys=[], **state)
        self._card = card

    def receive(self, message: Any) -> None:
        Download(f"{self._card.key}.csv", to_csv(self._card.numbers())).send(self)


class Card(Stack):
    """A titled view, `span` columns wide and `height` half-screens tall (0: as its content).

    Its charts give it a legend and a CSV button; `numbers` replaces what that button saves.
    """

    _look = "card"

    def __init__(
        self,
        title: str,
        *children: Any,
        span: int = 6,
        height: float = 1,
        help: str = "",
        numbers: Callable[[], Mapping[str, Any]] | None = None,
    ) -> None:
        self.key = re.sub(r"\W+", "-", title.lower()).strip("-")
        self._numbers = numbers
        self._heading = _Heading(self, title=title, help=help)
        sizes = {"--span": str(span), "--narrow-span": "6" if span <= 4 else "12"}
        sizes["--height"] = f"calc({height} * var(--row))" if height else "auto"
        super().__init__(self._heading, *children, styles=sizes)
        self._heading.put(csv=bool(numbers or self.charts))
        self.relabel()

    def relabel(self, title: str | None = None, keys: Sequence[Key] | None = None) -> None:
        """Change the title, and set the legend to `keys` or to the charts' labelled series."""
        if keys is None:
            keys = list(dict.fromkeys(key for chart in self.charts for key in chart.keys))
        self._heading.put(title=title or self._heading._state["title"], keys=list(keys))

    def numbers(self) -> Mapping[str, Any]:
        if self._numbers:
            return self._numbers()
        columns: dict[str, list[Any]] = {}
        for number, chart in enumerate(self.charts, 1):
            prefix = f"plot {number}, " if len(self.charts) > 1 else ""
            columns |= {prefix + name: values for name, values in chart.numbers().items()}
        rows = max(map(len, columns.values()), default=0)
        return {name: values + [None] * (rows - len(values)) for name, values in columns.items()}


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
