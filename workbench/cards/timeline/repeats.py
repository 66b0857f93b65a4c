"""Whether two runs of the list differ by more than luck."""

import numpy as np

from core.analysis.repeats import MEASURES
from core.support.fields import Spec
from core.tuning.contrast import SEEDS, verdict
from core.tuning.statistics import EXACT, paired_difference
from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.repeats import FEWEST_SEEDS, Repeats, RunRepeats
from workbench.state.runs import labels
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, Form, JobBar, Row, Stack, Text

REPEAT = "Repeat both"
COLOURS = palette.BEST, palette.OTHER
QUARTILES = {"lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75}
FIELDS = {
    "seeds": Spec(SEEDS, "Seeds", "Both runs get the same fresh ones.", low=FEWEST_SEEDS, high=50),
    "measure": Spec("validation", "Compare", "", choices=MEASURES),
}


class RepeatsCard(Card):
    title, period = "Is the difference luck?", 4
    is_verdict = True
    help = (
        "Both runs are made again from generation 0 on fresh seeds, with their changes of "
        "settings, for as many evaluations as the longer one took. Lines are medians and bands the "
        "middle half. The final errors are compared by Wilcoxon's paired test at 5%."
    )

    def __init__(self, repeats: RunRepeats) -> None:
        self._repeats = repeats
        self._chart = chart = Chart("evaluations", "error", y_log=True)
        self._series = [(chart.band(colour), chart.line(colour)) for colour in COLOURS]
        self._about, self._verdict, self._form = Text(kind="caption"), Text(), Form(FIELDS)
        self._buttons = Buttons({REPEAT: lambda: repeats.start(self._form.values["seeds"])})
        side = Stack(self._about, self._form, self._buttons, JobBar(repeats.task))
        super().__init__(Row(side, chart), self._verdict)

    def read(self) -> Inputs:
        pair = self._repeats.pair
        names = labels(pair) if pair else []
        return self._repeats.task.value, self._measure(), names, self._repeats.obstacle

    def draw(self, found: Repeats | None, measure: str, names: list[str], obstacle: str) -> None:
        self._buttons.enable(REPEAT, not obstacle)
        self._about.show(obstacle or " against ".join(names))
        if found is None:
            self.relabel(keys=[])
            self._verdict.show("")
            self._chart.clear()
            return
        both = [found.of(record, measure) for record in self._repeats.pair]
        for errors, (band, line) in zip(both, self._series, strict=True):
            low, median, high = np.maximum(_quartiles(errors), EXACT)
            band.show(x=found.evaluations, low=low, high=high)
            line.show(x=found.evaluations, y=median)
        self.relabel(keys=[Key(*key, "line") for key in zip(names, COLOURS, strict=True)])
        difference = paired_difference(*(errors[:, -1] for errors in both))
        self._verdict.show(verdict(difference, len(both[0]), *names), "info")

    def table(self) -> Columns:
        found, measure, names, _ = self.read()
        if found is None:
            return {}
        return {"evaluations": found.evaluations} | {
            f"{label}: {name} of {measure} error": values
            for label, record in zip(names, self._repeats.pair, strict=True)
            for name, values in zip(QUARTILES, _quartiles(found.of(record, measure)), strict=True)
        }

    def _measure(self) -> str:
        pair = self._repeats.pair
        validated = not pair or len(pair[0].source.data.validation)
        return self._form.values["measure"] if validated else "training"


def _quartiles(errors: np.ndarray) -> np.ndarray:
    return np.quantile(errors, list(QUARTILES.values()), axis=0)
