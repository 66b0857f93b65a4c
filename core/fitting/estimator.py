"""The fit as a scikit-learn regressor."""

import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from core.data.dataset import MIN_TRAINING_ROWS, Dataset, refuse_masked
from core.data.reading.cells import listed
from core.export import export
from core.fitting import warm_up
from core.fitting.budget import Budget
from core.fitting.pipeline import fit_within
from core.model import model_file
from core.support.files import write_atomically


class PNNRegressor(RegressorMixin, BaseEstimator):
    """A polynomial network found by inductive GP, then grown, refined and pruned.

    Parameters
    ----------
    max_time : float or None
        Seconds for a fit, the one-off compile aside. With no limit given at all, 2 seconds.
    generations : int or None
        Generations for a fit, each of five refined children; 50 take about 2 seconds. This limit
        alone, with a `random_state`, gives the same model on every fit. With both limits, the
        first one reached ends the fit.
    random_state : int, RandomState or None
    guard : bool
        Clip each input and node of a stacked network to its training range, widened by a tenth on
        either side. A line or a short law that holds on the outermost rows is never clipped.
    keep_outliers : bool
        Also fit rows that look like typing errors. By default they are left out, with a warning.

    Attributes
    ----------
    model_ : the network, with its tree and weights.
    n_weights_ : int
    n_features_in_, feature_names_in_ : as usual.
    """

    def __init__(
        self,
        max_time: float | None = None,
        generations: int | None = None,
        random_state: Any = None,
        guard: bool = True,
        keep_outliers: bool = False,
    ) -> None:
        self.max_time = max_time
        self.generations = generations
        self.random_state = random_state
        self.guard = guard
        self.keep_outliers = keep_outliers

    def fit(self, X: ArrayLike, y: ArrayLike) -> "PNNRegressor":
        """Ctrl-C is passed on, so that it stops a grid search, but leaves the best model so far."""
        budget = Budget(self.max_time, self.generations)
        warm_up()
        budget.restart()
        target, columns = getattr(y, "name", None), getattr(X, "columns", None)
        refuse_masked(X, "X")
        refuse_masked(y, "y")
        X, y = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=MIN_TRAINING_ROWS
        )
        names = columns if hasattr(self, "feature_names_in_") else None
        data = Dataset.from_arrays(
            X, y, names=names, target=target if isinstance(target, str) else "y"
        )
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        found = fit_within(
            budget, data, int(seed), self.guard, whole_front=False, keep_outliers=self.keep_outliers
        )
        self.model_, self.n_weights_ = found.model, found.model.n_weights
        if found.interrupted:
            raise KeyboardInterrupt
        if found.outliers:
            warnings.warn(
                f"The rows at positions {list(found.outliers)} look like typing errors and were "
                "not fitted; keep_outliers=True fits them.",
                stacklevel=2,
            )
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """It warns of rows that lie far beyond a guarded network's data."""
        check_is_fitted(self, "model_")
        model = self.model_
        refuse_masked(X, "X")
        if hasattr(X, "columns"):
            X = model.inputs_of(X)
        else:
            X = validate_data(self, X, dtype=np.float64, reset=False)
        if (far := model.far_outside(X)).any():
            ranges = [
                f"{model.names[column]!r} ran from {low:g} to {high:g}"
                for column, (low, high) in model.input_ranges().items()
                if far[:, column].any()
            ]
            warnings.warn(
                f"{far.any(axis=1).sum():,} of {len(far):,} rows lie far beyond the training data, "
                f"where {listed(ranges)}. Their predictions are clipped and mean nothing.",
                stacklevel=2,
            )
        return model.predict(X)

    def export(self, language: str = "python") -> str:
        """The model as "python", "excel", "latex", "c", "svg" or "graphml" text."""
        check_is_fitted(self, "model_")
        return export(self.model_, language)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file that `load` and `pnn-workbench predict` read."""
        check_is_fitted(self, "model_")
        write_atomically(path, model_file.to_json(self.model_).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "PNNRegressor":
        """A fitted estimator, from a model file of `save`, `fit --save` or the Model page."""
        model = model_file.load(path)[0]
        estimator = cls(guard=model.guard)
        estimator.model_, estimator.n_weights_ = model, model.n_weights
        estimator.n_features_in_ = len(model.names)
        return estimator
