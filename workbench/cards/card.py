"""What a card declares. Its constructor's parameters name the state it reads, and `Actions`."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from core.export.csv import to_csv
from workbench.plots.chart import Key
from workbench.state.links import Query
from workbench.state.tasks import Inputs, same
from workbench.widgets import Download, Stack
from workbench.widgets.base import Widget

Columns = Mapping[str, Any]
LONGEST_NAME = 200  # bytes; file systems take 255


class View:
    """Widgets and charts, kept up to date with the state."""

    period: ClassVar[int] = 1  # While a run plays fast, it is drawn in one frame of so many.

    def __init__(self, *parts: Any, look: str = "") -> None:
        self.box = Stack(*parts, look=look)
        self._drawn: Inputs | None = None

    def read(self) -> Inputs | None:
        """All that `draw` shows, which it gets as arguments. None draws in every frame."""
        return None

    def draw(self, *state: Any, **_: Any) -> None:
        """Called when `read` gives something new."""

    def refresh(self) -> None:
        state = self.read()
        if state is None or not same(state, self._drawn):
            self._drawn = state
            self.draw(*state or ())


class Card(View):
    """A titled view, with a legend of its charts' labelled series."""

    title: ClassVar[str]
    help: ClassVar[str] = ""

    def __init__(self, *parts: Any) -> None:
        self.page_origin: Callable[[], Query] = list  # set by the page that shows the card
        self._heading = _Heading(self._save, self.toggle, title=self.title, help=self.help)
        super().__init__(self._heading, *parts, look="card")
        self._heading.put(csv=type(self).table is not Card.table)
        self.relabel()

    def table(self) -> Columns:
        """What the card shows, in the user's names and units. Its CSV button saves this."""
        return {}

    def origin(self) -> Query:
        """The problem, seed and settings behind `table`, for the name of its file."""
        return self.page_origin()

    def toggle(self, index: int) -> None:
        """An entry of the legend was clicked."""

    def relabel(self, title: str | None = None, keys: Sequence[Key] | None = None) -> None:
        """Change the title, and set the legend to `keys` or to the charts' labelled series."""
        if keys is None:
            keys = list(dict.fromkeys(key for chart in self.box.charts for key in chart.keys))
        self._heading.put(title=title or self._heading.state["title"], keys=list(keys))

    def _save(self) -> Download:
        return csv_file(self.title, self.origin(), self.table())


def csv_file(title: str, origin: Query, columns: Columns) -> Download:
    """Named like sizes_friedman_seed=0_mu=0.01.csv. A name that is cut ends in a checksum."""
    parts = [
        title.lower(),
        *(text if key == "problem" else f"{key}={text}" for key, text in origin),
    ]
    name = "_".join(re.sub(r"[^\w=.]+", "-", part).strip("-.") for part in parts).encode()
    if len(name) > LONGEST_NAME:
        name = b"%s_%08x" % (name[: LONGEST_NAME - 9], zlib.crc32(name))
    return Download(f"{name.decode(errors='ignore')}.csv", to_csv(columns))


class _Heading(Widget):
    def __init__(
        self, save: Callable[[], Download], toggle: Callable[[int], None], **state: Any
    ) -> None:
        super().__init__("heading", keys=[], **state)
        self._save, self._toggle = save, toggle

    def receive(self, message: Any) -> None:
        if message == "csv":
            self._save().send(self)
        elif message in range(len(self.state["keys"])):
            self._toggle(int(message))
