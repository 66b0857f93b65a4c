"""Histograms of what the generators drew."""

from collections.abc import Iterable

import numpy as np
from bokeh import models

from core.settings import CREATIONS
from workbench.plots import palette
from workbench.plots.chart import Chart

NAMES = list(CREATIONS)
SHORT = CREATIONS | {"ramped": "Ramped", "prototype": "Prototype", "grammar": "Grammar"}


class Ridges:
    """A histogram for each generator, one above the other, each scaled to its tallest bar."""

    def __init__(self, x_label: str) -> None:
        self.chart = Chart(x_label, "", y_range=(-0.1, len(NAMES)))
        self.chart.axes["x"].ticker.min_interval = 1
        self.chart.ticks("y", {at + 0.4: SHORT[name] for at, name in enumerate(NAMES[::-1])})
        self.chart.axes["y"].major_tick_out = 0
        (floors,) = self.chart.figure.center
        floors.ticker = models.FixedTicker(ticks=list(range(len(NAMES))))
        self._bars = self.chart.bars("colour", bottom="bottom")
        self.chart.hover(self._bars, Generator="generator", Trees="trees")
        self._numbers: dict[str, list[float]] = {}
        self._x_label = x_label

    def show(self, counts: Iterable[np.ndarray], chosen: str, width: float) -> None:
        """`counts[generator][x]`"""
        rows = list(counts)
        table = np.array([np.pad(row, (0, max(map(len, rows)) - len(row))) for row in rows])
        which, x = np.nonzero(table)
        trees, floors = table[which, x], len(NAMES) - 1 - which
        self._bars.show(
            left=x - width / 2, right=x + width / 2, bottom=floors,
            top=floors + 0.85 * trees / table.max(axis=1, initial=1)[which], trees=trees,
            colour=np.where(which == NAMES.index(chosen), palette.PICKED, palette.POPULATION),
            generator=np.array(list(SHORT.values()))[which],
        )  # fmt: skip
        self._numbers = {self._x_label: list(range(table.shape[1]))}
        self._numbers |= dict(zip(CREATIONS.values(), table.tolist(), strict=True))

    def numbers(self) -> dict[str, list[float]]:
        return self._numbers

    def clear(self) -> None:
        self._bars.clear()
        self._numbers = {}
