"""How far this generation's children fell from their parents."""

from typing import TYPE_CHECKING

import numpy as np

from core.analysis.progress import MEASURES, parent_to_child
from core.fields import Spec
from core.generation import Generation
from core.run import Run
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.session.latest import Latest
from workbench.widgets import Card, Form, Text

if TYPE_CHECKING:
    from workbench.session.visit import Visit

BINS = 16
AXES = {
    "tree": "edits (nodes)",
    "output": "RMS gap ÷ target's deviation",
    "fitness": "log₁₀(child ÷ parent); below 0 is better",
}
CAPTIONS = {
    "tree": "In nodes: a substitution is 1, an insert or delete 2. Eq. 2.5 counts each as 1.",
    "output": "A small edit can still move the outputs far.",
    "fitness": "Unchanged and rejected children stand at 0.",
}
HELP = (
    "This generation's children against their first parents. Unchanged and rejected ones are at 0."
)


class Distances:
    def __init__(self, visit: "Visit", span: int = 4) -> None:
        self._visit = visit
        self.form = Form({"measure": Spec("tree", "Measure", "", choices=MEASURES)})
        self._chart = Chart(AXES["tree"], "children", from_zero=True)
        self._bars = [
            self._chart.bars(palette.MUTATION, "mutation"),
            self._chart.bars(palette.CROSSOVER, "crossover"),
        ]
        self._caption = Text(kind="caption")
        self._latest = Latest(visit, _measure, self._show)
        self.card = Card(
            "Parent to child", self.form, self._chart, self._caption, span=span, help=HELP
        )

    def draw(self) -> None:
        controller = self._visit.controller
        self._latest.update(
            controller.run, controller.previous, controller.generation, self.form.values["measure"],
            slow=controller.must_replay_previous,
        )  # fmt: skip

    def _show(self, result: tuple[str, list[np.ndarray]]) -> None:
        measure, samples = result
        self._chart.label(x=AXES[measure])
        if not samples:
            self._caption.show("The first generation has no parents. Go on by one.")
            for bars in self._bars:
                bars.show(left=[0], right=[1], top=[0])
            return
        self._caption.show(CAPTIONS[measure])
        edges = _edges(np.concatenate(samples), measure)
        width = np.diff(edges)
        for side, (bars, sample) in enumerate(zip(self._bars, samples, strict=True)):
            left = edges[:-1] + width * (0.06 + 0.44 * side)
            bars.show(left=left, right=left + 0.44 * width, top=np.histogram(sample, edges)[0])


def _measure(
    run: Run, before: Generation | None, after: Generation, measure: str
) -> tuple[str, list[np.ndarray]]:
    if after.number == 0:
        return measure, []
    return measure, parent_to_child(before or run.at(after.number - 1), after, measure)


def _edges(values: np.ndarray, measure: str) -> np.ndarray:
    """Bins whose reach is a power of two, so that they seldom change, with one centred on 0."""
    reach = 2 ** np.ceil(
        np.log2(max(np.abs(values).max(initial=0), BINS if measure == "tree" else 1e-3))
    )
    if measure == "tree":
        return np.arange(-0.5, reach + 1)
    low = -reach if measure == "fitness" else 0
    return low + (np.arange(BINS + 2) - 0.5) * (reach - low) / BINS
