"""The tree generators of section 2.4, side by side."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.analysis.generators import Sample, shapes_of_size, uniformity
from core.fields import Spec, specs
from core.settings import CREATIONS, Settings
from core.tree import Tree
from workbench.cards.operators.ridges import NAMES, SHORT, Ridges
from workbench.pages.sections import Section, Study
from workbench.plots import palette
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Card, Form, Grid, Table, Text, TreeView

if TYPE_CHECKING:
    from workbench.server.visit import Visit

TREES, LARGEST = 10_000, 63
SHAPING = ("initial_depth", "initial_size", "branch_probability")
SHAPE_SIZE = Spec("9", "Size", "", choices={str(size): str(size) for size in range(5, 15, 2)})
HINT = "Click a row to choose it. Uniformity is judged by a χ² test."
START = "Start a run"


class Generators(Section):
    title = "Generators"
    about = f"The ways to draw generation 0 (section 2.4), with {TREES:,} trees from each."

    def __init__(self, visit: "Visit", typed: dict[str, str]) -> None:
        super().__init__(visit, typed)
        self._samples: list[Sample] = []
        self._chosen, self._shape, self._seed = self.controller.settings.creation, 1, 0
        self._shapes: list[Tree] = []
        self._drawn: object = None
        self._study = Study(visit, _sample, self._take, lambda: self._take([]))
        self._form = Form({name: specs(Settings)[name] for name in SHAPING})
        self._form.show(self.controller.settings)
        self._size, self._table = Form({"size": SHAPE_SIZE}), Table(self._choose)
        self._tree, self._shape_note = TreeView(label="Shape"), Text(kind="caption")
        self._sizes, self._depths, self._counts = Ridges("Size"), Ridges("Depth"), Ridges("Shape")
        self._counts.chart.on_tap(self._pick_shape)
        self._marker = self._counts.chart.marks(palette.BEST)
        buttons = Buttons({START: self._start, "Draw again": self._again}, primary=START)
        self._start_note = Text(kind="caption")
        scaled = "Each row is scaled to its own tallest bar."
        self.grid = Grid(
            Card(
                "Settings", self._form, buttons, self._start_note, *self._study.box, span=3,
                help=f"Trees stay within the run's caps, and here within {LARGEST} nodes. Starting "
                "a run uses these settings and the generator marked in the table.",
            ),
            Card("Depths", self._depths.chart, span=4, help=scaled, numbers=self._depths.numbers),
            Card("Sizes", self._sizes.chart, span=5, help=scaled, numbers=self._sizes.numbers),
            Card(
                "Generators", self._table, Text(HINT, "caption"), span=5,
                help="Shapes counts the different ones drawn. The χ² test asks whether all shapes "
                "of one size are equally likely; a dash means too few trees of that size.",
            ),
            Card(
                "Shapes of one size", self._size, self._counts.chart, span=4,
                help="How often each shape was drawn: a uniform generator gives a level row. "
                "Click a bar to see its shape.",
                numbers=self._counts.numbers,
            ),
            Card(
                "Shape", self._tree, self._shape_note, span=3,
                help="A shape is a tree without its alleles; it is drawn with p1 and x1.",
            ),
        )  # fmt: skip

    def draw(self) -> None:
        run = self.controller.settings
        capped = Settings(max_size=min(run.max_size, LARGEST), max_depth=run.max_depth)
        self._study.update(replace(capped, **self._form.values), self._seed)
        self._start_note.show(f"A new run would use: {CREATIONS[self._chosen]}.")
        wanted = int(self._size.values["size"]), run.max_depth, self._chosen, self._shape
        if self._samples and wanted != self._drawn:
            self._drawn = wanted
            self._show(*wanted[:2])

    def _take(self, samples: list[Sample]) -> None:
        self._samples, self._drawn = samples, None
        if not samples:
            self._table.show({})
            for ridges in (self._sizes, self._depths, self._counts):
                ridges.clear()

    def _show(self, size: int, max_depth: int) -> None:
        samples, self._shapes = self._samples, shapes_of_size(size, max_depth)
        counts = [sample.counts(self._shapes) for sample in samples]
        self._sizes.show((sample.sizes for sample in samples), self._chosen, 1.7)
        self._depths.show((sample.depths for sample in samples), self._chosen, 0.85)
        self._counts.show((np.r_[0, each] for each in counts), self._chosen, 0.85)
        columns = {
            "Generator": list(SHORT.values()),
            "Mean size": [round(sample.mean_size, 1) for sample in samples],
            "Shapes": [len(sample.shapes) for sample in samples],
            f"Uniform at {size}?": [_verdict(uniformity(each)) for each in counts],
        }
        self._table.show(columns, marked=[NAMES.index(self._chosen)])
        number = max(1, min(self._shape, len(self._shapes)))
        self._marker.show(x=number)
        self._tree.show(self._shapes[number - 1] if self._shapes else None)
        self._shape_note.show(
            f"Shape {number} of the {len(self._shapes)} of size {size}."
            if self._shapes
            else f"No tree of size {size} is within the depth cap."
        )

    def _choose(self, row: int) -> None:
        self._chosen = NAMES[row]

    def _pick_shape(self, x: float, y: float) -> None:
        self._shape = round(x)

    def _again(self) -> None:
        self._seed += 1

    def _start(self) -> None:
        controller, changes = self.controller, {"creation": self._chosen, **self._form.values}
        text = f"Generation 0 is now drawn by: {CREATIONS[self._chosen]}."

        def start() -> None:
            if replace(controller.settings, **changes) == controller.settings:
                controller.reset()
            else:
                controller.update(**changes)

        self.visit.do(start, lambda _: self.visit.notify(text))


def _sample(job: Job, settings: Settings, seed: int) -> list[Sample]:
    samples = []
    for done, name in enumerate(NAMES):
        job.report(done / len(NAMES), CREATIONS[name])
        samples.append(Sample.draw(name, settings, TREES, seed))
    return samples


def _verdict(p_value: float | None) -> str | None:
    if p_value is None:
        return None
    return "no, p < 0.001" if p_value < 0.001 else f"plausible, p = {p_value:.2g}"
