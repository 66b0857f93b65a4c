"""The tree generators of section 2.4, side by side."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from core.analysis.births.generators import Sample, shapes_of_size
from core.evolve.registry import CREATIONS
from core.evolve.settings import Settings
from core.support.fields import Spec, specs
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.operators.generators import LARGEST, PARAMETERS, Generators
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, Form, JobBar, Table, Text

NAMES = list(CREATIONS)
SHAPE_SIZE = Spec("9", "Size", "", choices={str(size): str(size) for size in range(5, 15, 2)})
START = "Start a run"
Samples = dict[str, Sample]


class GeneratorSettings(Card):
    title = "Settings"
    help = (
        f"Trees stay within the run's caps, and here within {LARGEST} nodes. Starting a run uses "
        "these settings and the generator marked in the table."
    )

    def __init__(self, generators: Generators, controller: Controller, actions: Actions) -> None:
        self._generators, self._controller, self._actions = generators, controller, actions
        fields = {name: specs(Settings)[name] for name in PARAMETERS}
        form, self._note = Form(fields, generators.parameters.__setitem__), Text(kind="caption")
        form.show(generators.parameters)
        buttons = Buttons({START: self._start, "Draw again": self._again}, primary=START)
        super().__init__(form, buttons, self._note, JobBar(generators.task, resume="Work it out"))

    def draw(self) -> None:
        self._note.show(f"A new run would use: {CREATIONS[self._generators.chosen]}.")

    def _again(self) -> None:
        self._generators.seed += 1

    def _start(self) -> None:
        controller, chosen = self._controller, self._generators.chosen
        changes = {"creation": chosen, **self._generators.parameters}

        def start() -> None:
            if replace(controller.settings, **changes) == controller.settings:
                controller.reset()
            else:
                controller.update(**changes)

        text = f"Generation 0 is now drawn by: {CREATIONS[chosen]}."
        self._actions.do(start, lambda _: self._actions.notify(text))


class GeneratorTable(Card):
    title, help = "Generators", "Shapes counts the different ones drawn, whatever their alleles."

    def __init__(self, generators: Generators) -> None:
        self._generators = generators
        self._table = Table(lambda row: setattr(generators, "chosen", NAMES[row]))
        self._about = Text(kind="caption")
        super().__init__(self._table, self._about)

    def read(self) -> Inputs:
        return self._generators.task.get(), self._generators.chosen

    def draw(self, _: Samples | None, chosen: str) -> None:
        self._table.show(self.table(), marked=[NAMES.index(chosen)])
        self._about.show(f"{CREATIONS.entries[chosen].help} Click a row to choose another.")

    def table(self) -> Columns:
        if not (samples := self._generators.task.value):
            return {}
        return {
            "Generator": list(CREATIONS.values()),
            "Mean size": [round(sample.mean_size, 1) for sample in samples.values()],
            "Shapes": [len(sample.shapes) for sample in samples.values()],
        }


class Histograms(Card):
    """One for each generator, one above the other."""

    help = "Each row is scaled to its own tallest bar."
    measure: ClassVar[str]
    bar_width: ClassVar[float] = 0.85

    def __init__(self, generators: Generators) -> None:
        self._generators = generators
        self._counts = np.zeros((len(NAMES), 0), int)
        chart = Chart(
            self.measure, "", y_range=(-0.1, len(NAMES)), whole_x=True, grid=list(range(len(NAMES)))
        )
        names = [name.replace("_", " ").capitalize() for name in reversed(NAMES)]
        chart.ticks("y", {row + 0.4: name for row, name in enumerate(names)})
        chart.axis("y", bare=True)
        self._bars = chart.bars("colour", bottom="bottom")
        chart.hover(self._bars, Generator="generator", Trees="trees")
        super().__init__(*self.controls(), chart)

    def controls(self) -> list[Any]:
        return []

    def count(self, sample: Sample) -> np.ndarray:
        """The number of trees at each value of the `measure`, from 0 on."""
        raise NotImplementedError

    def read(self) -> Inputs:
        return self._generators.task.get(), self._generators.chosen

    def draw(self, samples: Samples | None, chosen: str, *_: object) -> None:
        rows = [self.count(sample) for sample in (samples or {}).values()]
        self._counts = counts = np.zeros((len(NAMES), max(map(len, rows), default=0)), int)
        for number, row in enumerate(rows):
            counts[number, : len(row)] = row
        which, x = np.nonzero(counts)
        trees, bottom = counts[which, x], len(NAMES) - 1 - which
        self._bars.show(
            left=x - self.bar_width / 2,
            right=x + self.bar_width / 2,
            bottom=bottom,
            top=bottom + 0.85 * trees / counts.max(axis=1, initial=1)[which],
            trees=trees,
            colour=np.where(which == NAMES.index(chosen), palette.PICKED, palette.POPULATION),
            generator=np.array(list(CREATIONS.values()))[which],
        )

    def table(self) -> Columns:
        drawn = np.flatnonzero(self._counts.any(axis=0))
        counts = zip(CREATIONS.values(), self._counts[:, drawn], strict=True)
        return {self.measure: drawn, **dict(counts)}


class DrawnDepths(Histograms):
    title, measure = "Depths", "Depth"

    def count(self, sample: Sample) -> np.ndarray:
        return sample.depths


class DrawnSizes(Histograms):
    title, measure, bar_width = "Sizes", "Size", 1.7

    def count(self, sample: Sample) -> np.ndarray:
        return sample.sizes


class DrawnShapes(Histograms):
    title, measure = "Shapes of one size", "Shape"
    help = (
        "A shape is a tree without its alleles. The bars show how often each was drawn: a uniform "
        "generator gives a level row. The bijection and the grammar are uniform. So is modified "
        "Grow while no cap binds, but its sizes are heavily skewed."
    )

    def __init__(self, generators: Generators, controller: Controller) -> None:
        self._controller, self._size = controller, Form({"size": SHAPE_SIZE})
        super().__init__(generators)

    def controls(self) -> list[Any]:
        return [self._size]

    def read(self) -> Inputs:
        return *super().read(), self._size.values["size"]

    def count(self, sample: Sample) -> np.ndarray:
        shapes = shapes_of_size(int(self._size.values["size"]), self._controller.settings.max_depth)
        return np.r_[0, sample.counts(shapes)]
