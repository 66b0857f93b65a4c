"""The final errors of a few groups of runs, a strip each."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.tuning.statistics import EXACT
from workbench.plots import palette
from workbench.plots.chart import Chart

ERROR_AXIS = "Validation error"
READING = "A dot is one run and the bar is their median; further left is better."


def on_log_axis(errors: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.maximum(errors, EXACT)


class Strips:
    def __init__(self, colours: Mapping[str, str]) -> None:
        """`colours` by the name of the group, from the top down."""
        self.chart = Chart(ERROR_AXIS, "", x_log=True, y_range=(-0.5, len(colours) - 0.5))
        self.chart.ticks("y", dict(enumerate(reversed(list(colours)))))
        self._dots = [self.chart.dots(colour, size=7, alpha=0.9) for colour in colours.values()]
        self._medians = self.chart.dots(
            None, size=24, marker="dash", angle=np.pi / 2, line_color=palette.GREY, line_width=2
        )

    def show(self, *groups: Sequence[float]) -> None:
        for row, (dots, errors) in enumerate(zip(self._dots[::-1], groups[::-1], strict=True)):
            dots.show(x=on_log_axis(errors), y=row + np.linspace(-0.22, 0.22, len(errors)))
        medians = [np.median(errors) if len(errors) else np.nan for errors in groups[::-1]]
        self._medians.show(x=on_log_axis(medians), y=np.arange(len(groups)))
