"""Diversity and the use of inputs, from generation 0 to the cursor."""

import numpy as np

from workbench.cards.card import Columns
from workbench.cards.landscape.measured import MeasuredCard
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.labels import short_labels
from workbench.state.landscape import Landscape, Measurements
from workbench.state.words import TREE_DISTANCE

MOST_INPUTS = 16  # rows that can be labelled
KINDS = {"structural": ("tree distance", "solid"), "semantic": ("output distance", "dashed")}


class DiversityOverTime(MeasuredCard):
    title = "Diversity"
    help = (
        "The mean distance between two members: as tree distance (structural), and as the RMS "
        "difference of their outputs in standard deviations of the target (semantic). "
        f"{TREE_DISTANCE}"
    )

    def __init__(self, landscape: Landscape) -> None:
        self._charts = {}
        for kind, (label, dash) in KINDS.items():
            self._charts[kind] = chart = Chart(
                "generation", label, x_range=(0, 1), from_zero=True, whole_x=True
            )
            chart.line(palette.POPULATION, kind, dash)
            chart.dots(palette.POPULATION, size=4)
        super().__init__(landscape, *self._charts.values())

    def show(self, found: Measurements) -> None:
        numbers = _column(found, "generation")
        for kind, chart in self._charts.items():
            chart.limits(x=(-0.5, numbers[-1] + 0.5))
            for series in chart.series:
                series.show(x=numbers, y=_column(found, kind))

    def table(self) -> Columns:
        found, names = self.task.value, ("generation", *KINDS, "distinct")
        return {name: _column(found, name) for name in names} if found else {}


class InputsInUse(MeasuredCard):
    title = "Inputs in use"
    help = (
        "Each input's share of all the leaves in the population. Blank means that no tree has it. "
        "The 16 most used inputs are drawn, and the CSV has all."
    )

    def __init__(self, landscape: Landscape) -> None:
        self._chart = Chart(
            "generation", "input", x_range=(0, 1), y_range=(0, 1), whole_x=True, grid=False
        )
        self._image = self._chart.image()
        super().__init__(landscape, self._chart)

    def show(self, found: Measurements) -> None:
        numbers, shares = _column(found, "generation"), _column(found, "inputs")
        names = found.generation.evaluator.data.names
        rows = np.sort(np.argsort(-shares.mean(axis=0), kind="stable")[:MOST_INPUTS])
        # The generations are evenly spread but for the last, so each pixel takes the nearest one.
        pixels = np.linspace(-0.5, numbers[-1] + 0.5, 401)[1::2]
        nearest = np.abs(pixels[:, None] - numbers).argmin(axis=1)
        image = shares[nearest][:, rows[::-1]].T / shares.max()
        image[image == 0] = np.nan
        self._image.show_image(image, -0.5, 0.5 - len(rows), numbers[-1] + 1, len(rows))
        self._chart.limits((-0.5, numbers[-1] + 0.5), (0.5 - len(rows), 0.5))
        labels = short_labels(names)
        self._chart.ticks("y", {-at: labels[names[row]] for at, row in enumerate(rows)})
        some = f"; the {len(rows)} most used of {len(names)}" * (len(rows) < len(names))
        self.relabel(keys=[Key(f"up to {shares.max():.0%}; blank is none{some}", "", "ramp")])

    def clear(self) -> None:
        super().clear()
        self._chart.ticks("y", {})
        self.relabel(keys=[])

    def table(self) -> Columns:
        if not (found := self.task.value):
            return {}
        names, shares = found.generation.evaluator.data.names, _column(found, "inputs").T
        return {"generation": _column(found, "generation")} | {
            f"share of {name}": column for name, column in zip(names, shares, strict=True)
        }


def _column(found: Measurements, name: str) -> np.ndarray:
    return np.array([getattr(each, name) for each in found.history])
