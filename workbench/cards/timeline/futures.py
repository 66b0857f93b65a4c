"""Whether the two futures of a fork differ by more than luck."""

import numpy as np

from core.analysis.futures import MEASURES
from core.evolve.run import Run
from core.support.fields import Spec
from core.tuning.statistics import EXACT
from workbench.cards.card import Card, Columns
from workbench.cards.time_axis import spread
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.futures import FEWEST_SEEDS, USUAL_SEEDS, ForkRepeats, Repeats
from workbench.state.tasks import Inputs
from workbench.state.words import differences
from workbench.widgets import Buttons, Form, JobBar, Row, Stack, Text

POINTS = 200
REPEAT, SWAP = "Repeat both", "Swap futures"
FUTURES = {"this future": palette.BEST, "other future": palette.OTHER}
QUARTILES = {"lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75}
FIELDS = {
    "seeds": Spec(USUAL_SEEDS, "Seeds", "Fresh seeds for each future.", low=FEWEST_SEEDS, high=50),
    "measure": Spec("validation", "Compare", "", choices=MEASURES),
}
HELP = (
    "Both futures are run again from the fork, each time on a fresh seed, as far as the longer one "
    "went. Lines are medians and bands the middle half. The last generation's errors are compared "
    "by a Mann–Whitney test; A₁₂ is the chance that a run of this future beats one of the other."
)
NO_FORK = (
    "Drag the timeline back, change a setting and play on. The future that you left stays in the "
    "plots, and here you can repeat both to see whether their difference is luck."
)


class Futures(Card):
    title, help, period = "Is the fork's difference luck?", HELP, 4

    def __init__(self, controller: Controller, actions: Actions, fork: ForkRepeats) -> None:
        self._controller, self._fork = controller, fork
        self._chart = chart = Chart("generation", "error ÷ variance", y_log=True)
        self._bands = [chart.band(colour) for colour in FUTURES.values()]
        self._medians = [chart.line(colour, label) for label, colour in FUTURES.items()]
        self._about, self._verdict, self._form = Text(kind="caption"), Text(), Form(FIELDS)
        self._buttons = Buttons(
            {
                REPEAT: lambda: fork.start(self._form.values["seeds"]),
                SWAP: lambda: actions.do(controller.swap, slow=True),
            }
        )
        side = Stack(self._about, self._form, self._buttons, JobBar(fork.task))
        super().__init__(Row(side, chart), self._verdict)

    def read(self) -> Inputs:
        fork, run = self._fork, self._controller.run
        return fork.task.value, run, self._measure(), self._describe(), fork.can_start

    def draw(
        self, repeats: Repeats | None, run: Run, measure: str, about: str, can_start: bool
    ) -> None:
        self._buttons.enable(SWAP, about != NO_FORK)
        self._buttons.enable(REPEAT, can_start)
        self._about.show(about)
        self._chart.pane.visible = repeats is not None
        self.relabel(keys=self._chart.keys if repeats else [])
        if repeats is None:
            self._verdict.show("")
            self._chart.clear()
            return
        some = spread(len(repeats.generations) - 1, POINTS)
        x, both = repeats.generations[some], repeats.of(run, measure)
        for errors, band, line in zip(both, self._bands, self._medians, strict=True):
            low, median, high = np.maximum(_quartiles(errors[:, some]), EXACT)
            band.show(x=x, low=low, high=high)
            line.show(x=x, y=median)
        found = repeats.differences[measure, run]
        better = "this future" if found.a12 > 0.5 else "the other future"
        verdict = f"More than luck: {better} is better" if found.significant else "It may be luck"
        evidence = f"{both.shape[1]} seeds each, at generation {x[-1]}; {found}"
        self._verdict.show(f"{verdict} ({evidence}).", "info")

    def table(self) -> Columns:
        if not (repeats := self._fork.task.value):
            return {}
        measure = self._measure()
        return {"generation": repeats.generations} | {
            f"{future}: {name} of {measure} error ÷ variance": values
            for future, errors in zip(
                FUTURES, repeats.of(self._controller.run, measure), strict=True
            )
            for name, values in zip(QUARTILES, _quartiles(errors), strict=True)
        }

    def _measure(self) -> str:
        return self._form.values["measure"] if len(self._controller.data.validation) else "training"

    def _describe(self) -> str:
        run, other, end = self._controller.run, self._controller.other, self._fork.end + 1
        if other is None:
            return NO_FORK
        unlike = differences(run.change_at(end).settings, other.change_at(end).settings, "against")
        told = "; ".join(unlike) or "both end with the same settings"
        return f"Forked at {self._controller.forked_at}: {told}."


def _quartiles(errors: np.ndarray) -> np.ndarray:
    return np.quantile(errors, list(QUARTILES.values()), axis=0)
