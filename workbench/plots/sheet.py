"""A figure to be drawn. It holds copies, so a worker thread can draw it while the run goes on."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.plots.chart import Key
from workbench.plots.picture import Part


@dataclass(frozen=True)
class Sheet:
    title: str
    keys: Sequence[Key]
    body: Sequence[Part]
    settings: str

    def svg(self) -> str:
        return self.file("svg").decode()

    def file(self, suffix: str) -> bytes:
        """The content of an "svg" or a "png" file."""
        from workbench.plots.figures.layout import render  # Matplotlib is slow to import.

        return render(self.title, self.keys, self.body, self.settings, suffix)
