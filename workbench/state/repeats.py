"""Two runs of the list, repeated on fresh seeds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.analysis.repeats import MEASURES, repeated
from core.evolve.loop import Change
from core.evolve.run_file import change_from_dict, change_to_dict
from core.support.cancelling import CancelToken
from core.support.refusal import Refusal
from core.tuning.contrast import FIRST_SEED, SEEDS
from core.tuning.trial import checkpoints
from workbench.state.blobs import Blob
from workbench.state.controller import Controller
from workbench.state.jobs import LONG, report
from workbench.state.runs import RunRecord, Source
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.workspace import SavedPart

FEWEST_SEEDS, POINTS = 6, 60
Recipe = tuple[Source, tuple[Change, ...]]


@dataclass(frozen=True, eq=False)
class Repeats:
    recipes: tuple[Recipe, ...]
    evaluations: np.ndarray
    errors: np.ndarray  # [repeat, run, measure, checkpoint]

    def of(self, record: RunRecord, measure: str) -> np.ndarray:
        """[repeat, checkpoint]"""
        return self.errors[:, self.recipes.index(_recipe(record)), list(MEASURES).index(measure)]

    @cached_property
    def blob(self) -> Blob:
        return Blob.of_arrays({"evaluations": self.evaluations, "errors": self.errors})


class RunRepeats(SavedPart):
    """The result holds for as long as the same two sets of settings are compared."""

    saved_as = "repeats"

    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller, self._seeds = controller, SEEDS
        self.task = Task(background, self._repeat, self._inputs, subject=1, pool=LONG)

    @property
    def pair(self) -> tuple[RunRecord, ...]:
        """The last two ticked runs, or the one ticked and the run on show. Else none."""
        controller = self._controller
        ticked = [controller.runs.kept[number] for number in controller.runs.overlaid]
        pair = [controller.record, *ticked][-2:]
        return tuple(pair) if len(pair) == 2 else ()

    @property
    def obstacle(self) -> str:
        """Why the pair cannot be repeated, if so."""
        if not (pair := self.pair):
            return "Tick a run to compare it with the one on show, or tick two."
        if pair[0].source.data is not pair[1].source.data:
            return "These two runs are on different data, so their errors cannot be compared."
        return ""

    def start(self, seeds: int) -> None:
        if not self.obstacle:
            self._seeds = seeds
            self.task.start()

    def saved(self) -> Any:
        if not (result := self.task.result):
            return None
        runs = [
            {"source": source, "changes": list(map(change_to_dict, changes))}
            for source, changes in result.value.recipes
        ]
        return {"runs": runs, "results": result.value.blob}

    def load(self, saved: Any) -> None:
        recipes = tuple(
            (run["source"], tuple(map(change_from_dict, run["changes"]))) for run in saved["runs"]
        )
        arrays = saved["results"].arrays(10**7)
        evaluations = arrays.array("evaluations", np.int64, POINTS)
        errors = arrays.array("errors", np.float64, None, 2, len(MEASURES), POINTS)
        if len(recipes) != 2 or not FEWEST_SEEDS <= len(errors) <= 100:
            raise Refusal("they are incomplete")
        self.task.adopt((frozenset(recipes),), Repeats(recipes, evaluations, errors))

    def _inputs(self) -> Inputs:
        pair = self.pair
        budget = max((int(record.curves["evaluations"][-1]) for record in pair), default=0)
        recipes = tuple(map(_recipe, pair))
        return frozenset(recipes), recipes, budget, self._seeds

    def _repeat(self, _: object, recipes: tuple[Recipe, ...], budget: int, seeds: int) -> Repeats:
        marks, done = np.array(checkpoints(budget, POINTS), np.int64), list[list[np.ndarray]]()
        seconds = self._controller.options.job_seconds
        with CancelToken(seconds):
            for seed in range(FIRST_SEED, FIRST_SEED + seeds):
                report(len(done) / seeds, f"{len(done)} of {seeds} seeds")
                done.append([repeated(s.data, changes, seed, marks) for s, changes in recipes])
        if len(done) < FEWEST_SEEDS:
            raise Refusal(f"Too few repeats fit into {seconds} s. Try shorter runs.")
        return Repeats(recipes, marks, np.array(done))


def _recipe(record: RunRecord) -> Recipe:
    return record.source, record.changes
