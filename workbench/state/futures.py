"""Both futures of a fork, repeated on fresh seeds."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.analysis.futures import MEASURES, repeats
from core.evolve.run import Run
from core.support.cancelling import CancelToken
from core.support.refusal import Refusal
from core.tuning.statistics import Difference, difference
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.tasks import Background, Inputs, Task

FEWEST_SEEDS, USUAL_SEEDS = 4, 10


@dataclass(frozen=True, eq=False)
class Repeats:
    runs: tuple[Run, Run]
    generations: np.ndarray
    errors: dict[str, np.ndarray]  # by measure: [repeat, future, generation]
    differences: dict[tuple[str, Run], Difference]  # by measure, of each future against the other

    def of(self, run: Run, measure: str) -> np.ndarray:
        """[future, repeat, generation], with `run` first."""
        order = [0, 1] if run is self.runs[0] else [1, 0]
        return self.errors[measure].swapaxes(0, 1)[order]


class ForkRepeats:
    """The result of `task` holds through play and swaps, until either future is changed."""

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller, self._seeds = controller, USUAL_SEEDS
        self.task = Task(background, self._repeat, self._inputs, subject=1, pool=LONG)

    @property
    def end(self) -> int:
        """The last generation of the longer future; 0 without a fork."""
        other = self._controller.other
        return max(self._controller.length, other.generation) if other else 0

    @property
    def can_start(self) -> bool:
        return self.end > self._controller.forked_at

    def start(self, seeds: int) -> None:
        if self.can_start:
            self._seeds = seeds
            self.task.start()

    def _inputs(self) -> Inputs:
        controller = self._controller
        runs = controller.run, controller.other
        changes = {run: list(run.changes) for run in runs if run}
        return changes, runs, controller.forked_at, self.end, self._seeds

    def _repeat(
        self, _: object, runs: tuple[Run, Run], start: int, end: int, seeds: int
    ) -> Repeats:
        done: list[np.ndarray] = []
        seconds = self._controller.options.job_seconds

        def on_step() -> None:
            report(len(done) / seeds, f"{len(done)} of {seeds} seeds")

        with CancelToken(seconds):
            done.extend(islice(repeats(*runs, start, end, on_step), seeds))
        if len(done) < FEWEST_SEEDS:
            raise Refusal(f"Too few repeats fit into {seconds} s. Try a shorter fork.")
        errors = dict(zip(MEASURES, np.moveaxis(np.array(done), 2, 0), strict=True))
        if not len(runs[0].data.validation):
            del errors["validation"]
        differences = {
            (measure, run): difference(values[:, side, -1], values[:, 1 - side, -1])
            for measure, values in errors.items()
            for side, run in enumerate(runs)
        }
        return Repeats(runs, np.arange(start, end + 1), errors, differences)
