"""What a card declares. Its constructor's parameters name the state it reads, and `Actions`."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from core.export.csv import to_csv
from workbench.cards.figure import parts_of, settings_line
from workbench.plots.chart import Key
from workbench.plots.sheet import Sheet
from workbench.state.focus import card_name
from workbench.state.jobs import Job
from workbench.state.links import Query
from workbench.state.origin import UNNAMED
from workbench.state.tasks import Inputs, same
from workbench.web.widget import Widget
from workbench.widgets import Download, Stack

Columns = Mapping[str, Any]
LONGEST_NAME = 200  # bytes; file systems take 255


class View:
    """Widgets and charts, kept up to date with the state."""

    period: ClassVar[int] = 1  # While a run plays fast, it is drawn in one frame of so many.
    is_verdict: ClassVar[bool] = False  # A lesson hides it until the student has replied.

    def __init__(self, *parts: Any, look: str = "") -> None:
        self.box = Stack(*parts, look=look)
        self._drawn: Inputs | None = None

    @classmethod
    def name(cls) -> str:
        """What links and lessons call it."""
        return card_name(getattr(cls, "title", cls.__name__))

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
        self.start_job: Callable[[Job], None] | None = None  # likewise
        self._saving: dict[str, Job] = {}  # by suffix
        self._heading = _Heading(self._save, self.toggle, title=self.title, help=self.help)
        super().__init__(self._heading, *parts, look="card")
        self._heading.put(csv=type(self).table is not Card.table)
        self.relabel()

    def table(self) -> Columns:
        """What the card shows, in the user's names and units. Its CSV button saves this."""
        return {}

    def origin(self) -> Query:
        """The problem, seed and settings behind what it shows, for its figure and files."""
        return self.page_origin()

    def sheet(self) -> Sheet:
        """The figure of what was last drawn. Call `refresh` first, unless a page does."""
        keys = [key for key in self.legend() if key.shown is not False and key.shape != "none"]
        title = self._heading.state["title"]
        return Sheet(title, keys, parts_of(self.box.objects), settings_line(self.origin()))

    def svg(self) -> str:
        """Self-contained. It takes tenths of a second: a server calls `sheet().svg` in a job."""
        return self.sheet().svg()

    def legend(self) -> Sequence[Key]:
        """That of its figure, which stands without the cards around it."""
        return self._heading.state["keys"]

    def toggle(self, index: int) -> None:
        """An entry of the legend was clicked."""

    def relabel(self, title: str | None = None, keys: Sequence[Key] | None = None) -> None:
        """Change the title, and set the legend to `keys` or to the charts' labelled series."""
        if keys is None:
            keys = list(dict.fromkeys(key for chart in self.box.charts for key in chart.keys))
        self._heading.put(title=title or self._heading.state["title"], keys=list(keys))

    def _save(self, suffix: str) -> None:
        if suffix == "csv":
            csv_file(self.title, self.origin(), self.table()).send(self._heading)
        elif self.start_job and not (suffix in self._saving and self._saving[suffix].running):
            name, sheet = f"{_file_stem(self.title, self.origin())}.{suffix}", self.sheet()
            self._saving[suffix] = Job(
                lambda: Download(name, sheet.file(suffix)), lambda file: file.send(self._heading)
            )
            self.start_job(self._saving[suffix])


def csv_file(title: str, origin: Query, columns: Columns) -> Download:
    return Download(f"{_file_stem(title, origin)}.csv", to_csv(columns))


def _file_stem(title: str, origin: Query) -> str:
    """Like sizes_friedman_seed=0_mu=0.01. A name that is cut ends in a checksum."""
    parts = [
        title.lower(),
        *(text if key in UNNAMED else f"{key}={text}" for key, text in origin),
    ]
    name = "_".join(re.sub(r"[^\w=.]+", "-", part).strip("-.") for part in parts).encode()
    if len(name) > LONGEST_NAME:
        name = b"%s_%08x" % (name[: LONGEST_NAME - 9], zlib.crc32(name))
    return name.decode(errors="ignore")


class _Heading(Widget):
    def __init__(
        self, save: Callable[[str], None], toggle: Callable[[int], None], **state: Any
    ) -> None:
        super().__init__("heading", keys=[], **state)
        self._save, self._toggle = save, toggle

    def receive(self, message: Any) -> None:
        if message in ("csv", "svg", "png"):
            self._save(message)
        elif message in range(len(self.state["keys"])):
            self._toggle(int(message))
