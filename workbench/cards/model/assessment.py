"""All that the page shows of one model, gathered on a worker."""

from dataclasses import dataclass, replace

import numpy as np

from core.analysis.explanation import (
    Dependence,
    Importance,
    importances,
    partial_dependence,
    sample_rows,
)
from core.data.dataset import Dataset
from core.fitting import Report, report
from core.model.formula import Formula, expanded, nested, readable
from core.model.model import Model
from core.model.steps import steps
from workbench.cards.parts import PARTS
from workbench.state.jobs import Job

MOST_DOTS = 1000  # for each part of the split


@dataclass(frozen=True, eq=False)
class Assessment:
    model: Model
    report: Report
    formulas: dict[str, Formula | None]  # nested and expanded; the more readable comes first
    samples: dict[str, tuple[np.ndarray, ...]]  # by part: actual, predicted, and whether clipped
    beyond: np.ndarray  # the rows of the data that the guard clips, or would if it were on
    importances: list[Importance]
    dependence: dict[int, Dependence]


def choosing_part(data: Dataset) -> str:
    """The rows that choices may look at."""
    return "validation" if len(data.validation) else "train"


def assess(model: Model, data: Dataset, job: Job) -> Assessment:
    job.report(0.0, "Scoring the baselines")
    scores = report(model, data)
    job.report(0.4, "Writing the formula")
    formulas = _formulas(model, data.X)

    job.report(0.6, "Measuring the inputs")
    samples: dict[str, tuple[np.ndarray, ...]] = {}
    for part in PARTS:
        if len(rows := getattr(data, part)):
            rows = rows[sample_rows(len(rows), MOST_DOTS)]
            samples[part] = data.y[rows], *_with_flags(model, data.X[rows])
    beyond = np.flatnonzero(_with_flags(replace(model, guard=True), data.X)[1])
    # Pruning can leave a leaf in the tree that no term reads.
    used = {step.column for step in steps(model)}
    ranked = [i for i in importances(model, *data.part(choosing_part(data))) if i.column in used]
    dependence = {}
    for item in ranked:
        job.report(0.8)
        dependence[item.column] = partial_dependence(model, data.part("train")[0], item.column)
    return Assessment(model, scores, formulas, samples, beyond, ranked, dependence)


def _with_flags(model: Model, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean alone still has leaves, but clipping them changes nothing."""
    predicted, clipped = model.predict_with_flags(X)
    return predicted, clipped & (model.n_weights > 1)


def _formulas(model: Model, X: np.ndarray) -> dict[str, Formula | None]:
    first = readable(model, X)
    if len(first.equations) > 1:
        return {"nested": first, "expanded": expanded(model, X=X)}
    return {"expanded": first, "nested": nested(model, X=X)}
