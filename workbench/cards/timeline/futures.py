"""Whether the two futures of a fork differ by more than luck."""

import time
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from core.stopping import stoppable

from core.analysis.futures import MEASURES, repeats
from core.fields import Spec
from core.run import Run
from core.tuning.statistics import EXACT, difference
from workbench.cards.time_axis import spread
from workbench.cards.timeline.changes import differences
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Card, Form, JobBar, Row, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

FEWEST, POINTS = 4, 200
REPEAT, SWAP = "Repeat both", "Swap futures"
FIELDS = {
    "seeds": Spec(10, "Seeds", "Fresh seeds for each future.", low=FEWEST, high=50),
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


@dataclass(frozen=True, eq=False)
class _Repeated:
    runs: tuple[Run, Run]
    start: int
    errors: np.ndarray  # [repeat, future, measure, generation]


class Futures:
    def __init__(self, visit: "Visit") -> None:
        self._controller = visit.controller
        self._repeated: _Repeated | None = None
        self._drawn: object = ()
        self._chart = chart = Chart("generation", "error ÷ variance", y_log=True)
        looks = (palette.BEST, "this future"), (palette.OTHER, "other future")
        self._bands = [chart.band(colour) for colour, _ in looks]
        self._medians = [chart.line(colour, label) for colour, label in looks]
        self._about, self._verdict, self._bar = Text(kind="caption"), Text(), JobBar(visit)
        self._form = Form(FIELDS)
        swap = visit.controller.swap
        self._buttons = Buttons({REPEAT: self._repeat, SWAP: lambda: visit.do(swap, slow=True)})
        side = Stack(self._about, self._form, self._buttons, self._bar)
        self.card = Card(
            "Is the fork's difference luck?", Row(side, chart), self._verdict, span=7, help=HELP
        )

    def draw(self) -> None:
        controller, other = self._controller, self._controller.other
        self._buttons.enable(SWAP, other is not None)
        self._buttons.enable(REPEAT, self._end() > controller.forked_at)
        self._about.show(self._describe(controller.run, other) if other else NO_FORK)
        repeated = self._repeated
        if repeated and set(repeated.runs) != {controller.run, other}:
            self._repeated = repeated = None
        measure = self._form.values["measure"] if len(controller.data.validation) else "training"
        if self._drawn != (drawn := (repeated, measure, repeated and controller.run)):
            self._drawn = drawn
            self._show(repeated, list(MEASURES).index(measure))

    def _end(self) -> int:
        other = self._controller.other
        return max(self._controller.length, other.generation) if other else 0

    def _describe(self, run: Run, other: Run) -> str:
        end = self._end() + 1
        unlike = differences(run.change_at(end).settings, other.change_at(end).settings, "against")
        told = "; ".join(unlike) or "both end with the same settings"
        return f"Forked at {self._controller.forked_at}: {told}."

    def _repeat(self) -> None:
        controller, seeds = self._controller, self._form.values["seeds"]
        if controller.other is None:
            return
        runs, start, end = (controller.run, controller.other), controller.forked_at, self._end()
        seconds = controller.options.job_seconds

        def work(job: Job) -> _Repeated:
            done: list[np.ndarray] = []
            deadline = time.monotonic() + seconds

            def report() -> None:
                job.report(len(done) / seeds, f"{len(done)} of {seeds} seeds")

            with stoppable(lambda: job.cancelled or time.monotonic() > deadline):
                done.extend(islice(repeats(*runs, start, end, report), seeds))
            job.report()
            if len(done) < FEWEST:
                raise ValueError(f"Too few repeats fit into {seconds} s. Try a shorter fork.")
            import_module("scipy.stats")  # here, rather than in the frame that needs it
            return _Repeated(runs, start, np.array(done))

        self._bar.start(work, lambda repeated: setattr(self, "_repeated", repeated))

    def _show(self, repeated: _Repeated | None, measure: int) -> None:
        self._chart.pane.visible = repeated is not None
        self.card.relabel(keys=self._chart.keys if repeated else [])
        if repeated is None:
            self._verdict.show("")
            for series in self._chart.series:
                series.clear()
            return
        order = [0, 1] if repeated.runs[0] is self._controller.run else [1, 0]
        errors = np.maximum(repeated.errors[:, order, measure], EXACT)
        x = spread(errors.shape[-1] - 1, POINTS)
        for side, (band, line) in enumerate(zip(self._bands, self._medians, strict=True)):
            low, median, high = np.quantile(errors[:, side, x], [0.25, 0.5, 0.75], axis=0)
            band.show(x=repeated.start + x, low=low, high=high)
            line.show(x=repeated.start + x, y=median)
        found = difference(*errors[..., -1].T)
        better = "this future" if found.a12 > 0.5 else "the other future"
        verdict = f"More than luck: {better} is better" if found.significant else "It may be luck"
        self._verdict.show(f"{verdict} ({len(errors)} seeds each; {found}).", "info")
