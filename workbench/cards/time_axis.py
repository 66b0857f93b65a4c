"""What every plot against time shares: its reach, changes of settings, and the cursor."""

import math

import numpy as np

from workbench.cards.card import Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.controller import Controller
from workbench.state.runs import labels

LEAPS = (1, 1.5, 2, 3, 4, 6, 8, 10)
SHORTEST = 20  # generations


class TimeMarks:
    def __init__(self, chart: Chart, controller: Controller) -> None:
        self._controller = controller
        self._changes = chart.marks(palette.MUTATION)
        self._cursor = chart.marks(palette.GREY, dash="solid")

    def draw(self, places: np.ndarray | None = None) -> None:
        """`places` holds each generation's place on the axis, if that is not its number."""
        controller = self._controller
        changes = [min(c.generation, controller.length + 1) - 1 for c in controller.run.changes[1:]]
        cursor = [controller.position] if controller.position < last_generation(controller) else []
        for marks, numbers in ((self._changes, changes), (self._cursor, cursor)):
            marks.show(x=numbers if places is None else places[numbers])


def last_generation(controller: Controller) -> int:
    return max([controller.length, *(record.length for record in controller.overlaid)])


def overlay_keys(controller: Controller) -> list[Key]:
    if not (others := controller.overlaid):
        return []
    names = labels([controller.record, *others])[1:]
    return [
        Key(name, colour, "dashed") for name, colour in zip(names, palette.OVERLAID, strict=False)
    ]


def over_generations(controller: Controller, own: Columns, curve: str, heading: str) -> Columns:
    """The columns `own` of the run on show, and one `curve` of each overlaid run."""
    others = zip(overlay_keys(controller), controller.overlaid, strict=True)
    columns = {**own, **{f"{key.label}: {heading}": record.curves[curve] for key, record in others}}
    rows = last_generation(controller) + 1
    padded = {name: [*values, *[None] * (rows - len(values))] for name, values in columns.items()}
    return {"generation": np.arange(rows), **padded}


def reach(end: float) -> float:
    """A round number from `end` on. An axis that moved with every frame could not be read."""
    decade = 10 ** math.floor(math.log10(end := max(end, 1)))
    return float(next(leap * decade for leap in LEAPS if leap * decade >= end))


def spread(last: int, most: int) -> np.ndarray:
    """Generations up to `last`, at a stride that leaves at most `most` and seldom changes."""
    return np.append(np.arange(0, last, 1 << (last // most).bit_length()), last)
