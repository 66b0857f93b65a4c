"""What the cards of the landscape's measurements share."""

from typing import Any

from workbench.cards.card import Card
from workbench.state.landscape import Landscape, Measurements
from workbench.state.tasks import Inputs
from workbench.widgets import Form, Text


class MeasuredCard(Card):
    """`show` gets the measurements, then the values of `form`. Without any, the card is blank."""

    def __init__(self, landscape: Landscape, *parts: Any, form: Form | None = None) -> None:
        self.task, self.caption, self._form = landscape.task, Text(kind="caption"), form
        super().__init__(*([form] if form else []), *parts, self.caption)

    def read(self) -> Inputs:
        return self.task.get(), *(self._form.values.values() if self._form else ())

    def draw(self, found: Measurements | None, *choices: str) -> None:
        if found:
            self.show(found, *choices)
        else:
            self.clear()

    def show(self, found: Measurements, *choices: Any, **_: Any) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        self.caption.show("")
        for chart in self.box.charts:
            chart.clear()
