"""Whether the last move of μ or κ mattered: both settings, repeated in the background."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import Dataset
from core.evolve.settings import Settings
from core.tuning.contrast import SEEDS, Contrast, verdict
from core.tuning.trial import Outcome, Trial
from workbench.state.controller import Controller
from workbench.state.focus import Focus
from workbench.state.jobs import WAITING, report
from workbench.state.runs import SYMBOLS
from workbench.state.shared_runs import SharedRuns
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.workers import WORKERS

FEWER_SEEDS = 8
# Training rows × evaluations of one run. Past the first, fewer seeds; past the second, on request.
LIGHT_WORK, HEAVY_WORK = 2e7, 1e8


@dataclass(frozen=True, eq=False)
class Band:
    """The middle 80% of one setting's runs, and their median, at each checkpoint."""

    label: str
    evaluations: np.ndarray
    generations: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Answer:
    verdict: str
    bands: tuple[Band, ...]  # the present setting, then the previous


class SliderTrial:
    def __init__(self, controller: Controller, background: Background, focus: Focus) -> None:
        self._focus = focus
        self._controller, self._runs = controller, SharedRuns(WORKERS, "sliders")
        self._move: tuple[Dataset, str, Settings, Settings] | None = None
        self.task = Task(background, self._compare, self._question, pool=WAITING)

    def move(self, name: str, value: float) -> None:
        """Change the run's μ or κ, and remember from what."""
        controller = self._controller
        before = controller.settings
        controller.update(**{name: value})
        if controller.settings != before and len(controller.data.validation):
            self._move = controller.data, name, controller.settings, before

    @property
    def is_invited(self) -> bool:
        """Whether a lesson leaves a slider to move, and lets the move be judged."""
        controls = self._focus.controls
        movable = controls is None or not SYMBOLS.keys().isdisjoint(controls)
        return movable and not self._focus.hides_verdicts

    @property
    def needs_asking(self) -> bool:
        """Whether there is a move to judge, on a table too heavy to do so unasked."""
        data, _, contrast = self._question()
        return contrast is not None and len(data.train) * contrast.evaluations > HEAVY_WORK

    def answer(self) -> Answer | None:
        asked = self._question()[-1] is not None and not self.needs_asking
        return self.task.get() if asked else self.task.value

    def _question(self) -> Inputs:
        data, settings = self._controller.data, self._controller.settings
        if self._move is None or self._move[0] is not data or self._move[2] != settings:
            return data, "", None
        if self._focus.hides_verdicts:
            return data, "", None
        contrast = Contrast(*self._move[2:])
        light = len(data.train) * contrast.evaluations <= LIGHT_WORK
        return data, self._move[1], replace(contrast, seeds=SEEDS if light else FEWER_SEEDS)

    def _compare(self, data: Dataset, name: str, contrast: Contrast) -> Answer:
        sides = contrast.present, contrast.previous
        outcomes = self._outcomes(data, [t for side in sides for t in contrast.trials(side)])
        bands = []
        for side in sides:
            reached = [outcomes[trial].generations for trial in contrast.trials(side)]
            bands.append(
                Band(
                    f"{SYMBOLS[name]} = {getattr(side, name):g}",
                    np.array(contrast.checkpoints),
                    np.median(reached, axis=0),
                    *np.quantile(contrast.curves(outcomes, side), [0.1, 0.5, 0.9], axis=0),
                )
            )
        found = contrast.difference(outcomes)
        return Answer(verdict(found, contrast.seeds, *(b.label for b in bands)), tuple(bands))

    def _outcomes(self, data: Dataset, trials: list[Trial]) -> dict[Trial, Outcome]:
        outcomes: dict[Trial, Outcome] = {}

        def poll() -> None:
            report(len(outcomes) / len(trials), f"Repeating: {len(outcomes)} of {len(trials)} runs")

        with closing(self._runs.run(data, trials, poll)) as finished:
            outcomes.update(finished)
        return outcomes
