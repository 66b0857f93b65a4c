"""The sidebar's search, which yields a front of models for the present data."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import counted
from core.evolve.run import Run
from core.fitting import Fit, Progress, fit, front_of, outlier_note
from core.support.fields import SEED, Spec
from workbench.cards.model.assessment import choosing_part
from workbench.cards.parts import PARTS, part_sizes
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Form, JobBar, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

SEARCH, FROM_RUN = "Search", "Use the Evolve run"
SECONDS, FEWEST_SECONDS = 2.0, 0.5


class Search:
    """It starts by itself when it first sees a dataset."""

    def __init__(self, visit: "Visit", guard: Callable[[], bool]) -> None:
        self._visit, self._controller, self._guard = visit, visit.controller, guard
        self.data: Dataset | None = None
        self.fit: Fit | None = None
        most = visit.controller.options.job_seconds
        seconds = Spec(
            min(SECONDS, float(most)),
            "Time limit (s)",
            "Evolution, refinement and pruning together. A large table needs longer.",
            low=FEWEST_SECONDS,
            high=most,
            log_from=FEWEST_SECONDS,
        )
        seed = Spec(0, "Seed", "Another seed searches elsewhere.", low=SEED.low, high=SEED.high)
        self._form = Form({"seconds": seconds, "seed": seed})
        self._about, self._origin = Text(kind="caption"), Text(kind="caption")
        self._title, self._bar = Text(kind="heading"), JobBar(visit)
        buttons = Buttons({SEARCH: self._search, FROM_RUN: self._from_run}, primary=SEARCH)
        self.box = Stack(self._title, self._about, self._form, buttons, self._bar, self._origin)

    @property
    def running(self) -> bool:
        return self._bar.running

    def draw(self) -> None:
        if (data := self._controller.data) is not self.data:
            self.data, self.fit = data, None
            self._title.show(data.title or "Your data")
            rows = part_sizes(data)
            self._about.show(f"{data.target} from {counted(data.n_inputs, 'input')}. Rows: {rows}.")
            self._origin.show("")
            self._search()

    def _search(self) -> None:
        data, values, guard = self._controller.data, dict(self._form.values), self._guard()
        self._start(
            lambda progress: fit(
                data,
                max_time=values["seconds"],
                seed=values["seed"],
                guard=guard,
                progress=progress,
            ),
            f"a search of {values['seconds']:g} s with seed {values['seed']}",
        )

    def _from_run(self) -> None:
        # A fork stands still, even if the visitor goes back to Evolve and plays on. It may have
        # to replay generations, so it is made where slow work goes.
        controller = self._controller
        self._visit.do(lambda: controller.run.fork(controller.position), self._refine)

    def _refine(self, run: Run) -> None:
        seconds, guard = self._form.values["seconds"], self._guard()
        self._start(
            lambda progress: front_of(run, max_time=seconds, guard=guard, progress=progress),
            f"generation {run.generation:,} of the Evolve run, refined and pruned",
        )

    def _start(self, find: Callable[[Callable[[Progress], None]], Fit], origin: str) -> None:
        judged = PARTS[choosing_part(self._controller.data)]

        def work(job: Job) -> Fit:
            job.report(0.0, "Starting")
            return find(
                lambda now: job.report(
                    now.share,
                    f"{counted(now.n_weights, 'weight')}, {judged} R² {now.validation_r2:.3f}",
                )
            )

        def take(found: Fit) -> None:
            if found.interrupted and self.fit and _error(self.fit) < _error(found):
                self._origin.show("Cancelled. The earlier models were better, so they stay.")
                return
            self.fit = found
            cancelled = " Cancelled: these are the best so far." * found.interrupted
            table = self._controller.table
            note = outlier_note(found, table.rows if table else np.arange(len(found.data.y)) + 1)
            self._origin.show(f"From {origin}.{cancelled} {note}".strip())

        self._bar.start(work, take)


def _error(found: Fit) -> float:
    return found.front[found.pick].validation_mse
