"""The model on show, with its scores, formulas and inputs."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.analysis.explanation import (
    Dependence,
    Importance,
    importances,
    partial_dependence,
    sample_rows,
)
from core.data.dataset import Dataset
from core.data.preparing.recipe import Recipe
from core.fitting import Report
from core.fitting.choice import Choice, Pick, choose
from core.fitting.standard_errors import Constant
from core.model.formula import Formula, expanded, nested, readable
from core.model.model import Model
from workbench.state import jobs
from workbench.state.model.found import Found
from workbench.state.model.search import Search
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.words import PARTS

MOST_DOTS = 1000  # for each part of the split


class Sample(NamedTuple):
    rows: np.ndarray  # their numbers in the file
    actual: np.ndarray
    predicted: np.ndarray
    clipped: np.ndarray


@dataclass(frozen=True, eq=False)
class Assessment:
    model: Model
    recipe: Recipe | None
    report: Report
    formulas: dict[str, Formula | None]  # nested and expanded; the more readable comes first
    samples: dict[str, Sample]  # by part
    beyond: list[int]  # the file's rows that the guard clips, or would if it were on
    importances: list[Importance]
    dependence: dict[int, Dependence]
    choice: Choice
    constants: list[Constant]
    medians: dict[int, float]  # of the inputs in use
    found: Found


class ShownModel:
    """The search's pick, with the guard as it is set now."""

    def __init__(self, search: Search, background: Background) -> None:
        self._search = search
        self.column: int | None = None  # the input that the user asked to see
        self.task: Task[Assessment] = Task(background, assess, self._inputs, subject=1)

    @property
    def assessment(self) -> Assessment | None:
        """While another model of the same rows is being scored, it is still the one before."""
        assessment = self.task.get() if self._search.found else None
        return None if self.task.stopped else assessment

    @property
    def current(self) -> Assessment | None:
        """For saving and predicting: never a model that is about to be replaced."""
        assessment = self.assessment
        return None if self.task.running else assessment

    def _inputs(self) -> Inputs:
        search, found = self._search, self._search.found
        return found.fit.data if found else None, found, search.pick, search.settings.guard


def assess(data: Dataset, found: Found, pick: Pick, guard: bool) -> Assessment:
    jobs.report(0.0, "Scoring the baselines")
    choice = choose(found.fit, pick, found.folds, guard)
    model, scores = choice.model, choice.report()
    jobs.report(0.4, "Writing the formula")
    formulas = _formulas(model, data.part("train")[0])

    jobs.report(0.6, "Measuring the inputs")
    samples = {}
    for part in PARTS:
        if len(rows := getattr(data, part)):
            rows = rows[sample_rows(len(rows), MOST_DOTS)]
            samples[part] = Sample(
                found.rows[rows], data.y[rows], *_with_flags(model, data.X[rows])
            )
    beyond = np.sort(found.rows[_with_flags(replace(model, guard=True), data.X)[1]]).tolist()
    used = model.input_ranges()  # Pruning can leave a leaf in the tree that no term reads.
    ranked = [i for i in importances(model, *data.part(data.choosing_part)) if i.column in used]
    dependence = {}
    for item in ranked:
        jobs.report(0.8)
        dependence[item.column] = partial_dependence(model, data.part("train")[0], item.column)
    rows = data.train[sample_rows(len(data.train), MOST_DOTS)]
    medians = {at: float(np.quantile(data.X[rows, at], 0.5, method="lower")) for at in used}
    shown = model, found.recipe, scores, formulas, samples, beyond, ranked, dependence
    return Assessment(*shown, choice, choice.constants(), medians, found)


def _with_flags(model: Model, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean alone still has leaves, but clipping them changes nothing."""
    predicted, clipped = model.predict_with_flags(X)
    return predicted, clipped & bool(model.input_ranges())


def _formulas(model: Model, X: np.ndarray) -> dict[str, Formula | None]:
    first = readable(model, X)
    if len(first.equations) > 1:
        return {"nested": first, "expanded": expanded(model, X=X)}
    return {"expanded": first, "nested": nested(model, X=X)}
