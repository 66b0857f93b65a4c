"""Standard errors of a closed formula's constants, from its linearisation at the training rows."""

import math
from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.fitting.blas import one_thread
from core.fitting.rows import distinct, spaced
from core.model.expression import Power
from core.model.model import Model

NOTE = "± is one standard error, if the form is right. Other constants were held fixed."
_MOST_ROWS = 10_000  # as many as a search of the default length fits to
_SINGULAR = 1e-12


@dataclass(frozen=True)
class Constant:
    role: str  # "coefficient" or "exponent"
    value: float
    standard_error: float

    @property
    def text(self) -> str:
        """With the digits that the error's first two call for."""
        value, error, digits = self.value, self.standard_error, 6
        if value and 0 < error < math.inf:
            digits = 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error))
        shown = float(f"{value:.{min(max(digits, 2), 10)}g}")
        return f"{shown:.10g} ± {float(f'{error:.2g}'):g}"


@one_thread()
def standard_errors(model: Model, data: Dataset) -> list[Constant]:
    """√diag s²(JᵀWJ)⁻¹ for the fitted constants; none for a network, whose weights mean nothing.

    W holds the rows' weights, and 1/ŷ² if the errors are likelier to be a share of the target.
    With groups, the sandwich form lets the errors within each go together.
    """
    if not (expression := model.expression):
        return []
    rows = spaced(data.train, _MOST_ROWS)
    rows = rows[distinct(data.X[rows], data.y[rows])]
    constants, weights = expression.constants, data.weights_of(rows)
    if not 0 < len(constants) < len(rows):
        return []
    with np.errstate(all="ignore"):
        predicted, jacobian = expression.linearised(data.X[rows], constants)
        errors = data.y[rows] - predicted
        roots = np.ones(len(rows)) if weights is None else np.sqrt(weights)
        roots /= _spread(errors * roots, predicted, data.y_transform.scale)
        jacobian, errors = jacobian * roots[:, None], errors * roots
        units = np.abs(jacobian).max(axis=0)
        jacobian = jacobian / units
    if not (np.isfinite(jacobian).all() and np.isfinite(errors).all()):
        return []
    left, sizes, right = np.linalg.svd(jacobian, full_matrices=False)
    # constants × rows: how each row's error moves each constant
    influence = (right.T / np.maximum(sizes, _SINGULAR * sizes[0])) @ left.T
    spare = len(rows) - len(constants)
    variances = (influence**2).sum(axis=1) * (errors @ errors) / spare
    if data.groups is not None and (count := len(np.unique(data.groups[rows]))) > 1:
        sums = np.array([np.bincount(data.groups[rows], line * errors) for line in influence])
        variances = np.maximum(variances, (sums**2).sum(axis=1) * count / (count - 1))
    roles = [
        "exponent" if isinstance(part, Power) else "coefficient" for part in expression.fitted()
    ]
    return list(map(Constant, roles, constants.tolist(), (np.sqrt(variances) / units).tolist()))


def _spread(errors: np.ndarray, predicted: np.ndarray, scale: float) -> np.ndarray | float:
    """|ŷ| or a constant, whichever gives normal errors the higher likelihood."""
    if not (np.all(predicted > 0) or np.all(predicted < 0)):
        return scale
    sizes = np.abs(predicted)
    relative = np.log(np.mean((errors / sizes) ** 2)) + 2 * np.log(sizes / scale).mean()
    return sizes if relative < np.log(np.mean((errors / scale) ** 2)) else scale
