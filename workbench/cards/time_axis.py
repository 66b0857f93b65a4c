"""What every plot against generations marks: changes of settings, and the cursor."""

import numpy as np

from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.controller import Controller

SHORTEST = 10


class TimeAxis:
    def __init__(self, chart: Chart, controller: Controller) -> None:
        self._chart, self._controller = chart, controller
        self._changes = chart.marks(palette.MUTATION)
        self._cursor = chart.marks(palette.GREY, dash="solid")

    def draw(self) -> None:
        controller, other = self._controller, self._controller.other
        end = max(controller.length, other.generation if other else 0)
        # It grows in leaps: an axis that moved with every frame could not be read.
        leap = max(SHORTEST, 10 ** int(np.log10(max(end, 1))) // 2)
        last = (end // leap + 1) * leap
        self._chart.limits(x=(-0.02 * last, last))
        self._changes.show(x=[change.generation for change in controller.run.changes[1:]])
        self._cursor.show(x=[controller.position] if controller.position < end else [])


def spread(last: int, most: int) -> np.ndarray:
    """Generations up to `last`, at a stride that leaves at most `most` and seldom changes."""
    return np.append(np.arange(0, last, 1 << (last // most).bit_length()), last)
