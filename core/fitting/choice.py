"""One model of a fit, ready for use: a row of its front or a baseline, with its intervals."""

from dataclasses import dataclass, replace

import numpy as np

from core.fitting.baselines import BASELINES, baseline_model
from core.fitting.cross_validation import CrossValidation
from core.fitting.pipeline import Fit
from core.fitting.rows import spaced
from core.fitting.scores import HeldOut, Report, report
from core.fitting.standard_errors import Constant, standard_errors
from core.model.calibration import Calibration
from core.model.model import Model

Pick = int | str  # a place on the front, or "linear" or "quadratic"
_MOST_ROWS = 10_000  # of the training rows and of the held-out ones, for a calibration


@dataclass(frozen=True, eq=False)
class Choice:
    fit: Fit
    pick: Pick
    model: Model
    held_out: HeldOut | None

    def constants(self) -> list[Constant]:
        """None for a baseline, whose coefficients are shrunk."""
        return [] if isinstance(self.pick, str) else standard_errors(self.model, self.fit.data)

    def report(self) -> Report:
        return report(self.model, self.fit.data, self.held_out)


def choose(fit: Fit, pick: Pick, folds: CrossValidation | None, guard: bool = True) -> Choice:
    """The intervals rest on the `folds`, or else on the validation and test rows, if any."""
    data, held_out = fit.data, None
    model = baseline_model(data, pick) if isinstance(pick, str) else fit.front[pick].model
    model = replace(model, guard=guard)
    if folds:
        others = dict(zip(BASELINES, folds.baselines, strict=True))
        rows, predicted = folds.rows, others[pick] if isinstance(pick, str) else folds.models[pick]
        held_out = HeldOut(rows, folds.folds, {"model": predicted} | others)
    else:
        rows = spaced(np.concatenate((data.validation, data.test)), _MOST_ROWS)
        predicted = model.predict(data.X[rows])
    if len(rows):
        train = spaced(data.train, _MOST_ROWS)
        fitted = data.y[train], model.predict(data.X[train])
        model = replace(model, calibration=Calibration.of(fitted, (data.y[rows], predicted)))
    return Choice(fit, pick, model, held_out)
