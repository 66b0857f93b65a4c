"""The fit as a scikit-learn regressor."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from core.dataset import MIN_TRAINING_ROWS, Dataset
from core.export import export
from core.fitting import warm_up
from core.fitting.budget import Budget
from core.fitting.fitting import fit_within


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
        Clip each input and node to its training range, widened by a tenth on either side.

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
    ) -> None:
        self.max_time = max_time
        self.generations = generations
        self.random_state = random_state
        self.guard = guard

    def fit(self, X: ArrayLike, y: ArrayLike) -> "PNNRegressor":
        """Ctrl-C is passed on, so that it stops a grid search, but leaves the best model so far."""
        budget = Budget(self.max_time, self.generations)
        warm_up()
        budget.restart()
        target = getattr(y, "name", None)
        X, y = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=MIN_TRAINING_ROWS
        )
        data = Dataset.from_arrays(
            X, y, names=getattr(self, "feature_names_in_", None),
            target=target if isinstance(target, str) else "y",
        )  # fmt: skip
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        found = fit_within(budget, data, int(seed), self.guard, whole_front=False)
        self.model_, self.n_weights_ = found.model, found.model.n_weights
        if found.interrupted:
            raise KeyboardInterrupt
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "model_")
        return self.model_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def export(self, language: str = "python") -> str:
        """The model as "python", "excel", "latex", "c", "svg" or "graphml" text."""
        check_is_fitted(self, "model_")
        return export(self.model_, language)
