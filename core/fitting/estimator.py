"""The fit as a scikit-learn regressor."""

import os
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from core.data import frames
from core.data.dataset import MIN_TRAINING_ROWS, Dataset, as_numbers, refuse_masked
from core.data.preparing.recipe import Recipe
from core.data.reading.cells import listed
from core.export import export
from core.fitting import warm_up
from core.fitting.budget import Budget
from core.fitting.choice import choose
from core.fitting.cross_validation import FEWEST_ROWS, CrossValidation, cross_validate
from core.fitting.pipeline import Fit, fit_within
from core.fitting.rows import spaced
from core.fitting.standard_errors import standard_errors
from core.fitting.starvation import Stopwatch
from core.model import model_file
from core.model.calibration import LEVEL
from core.model.formula import TYPED, readable
from core.model.model import Model
from core.support.files import write_atomically
from core.support.refusal import Refusal

_BY_ROW = ("X", "y", "groups", "weights")
_KEPT_ROWS = 12_500  # A fold of these is as large as the sample that a search fits to.
_MOST_SECONDS, _MOST_GENERATIONS = 10.0, 250  # for the intervals' folds together


@dataclass(eq=False)
class _Front:
    """A fit, with the limits and the seed that it was made with."""

    fit: Fit
    seconds: float
    generations: int | None
    seed: int

    @cached_property
    def folds(self) -> CrossValidation | None:
        """Only on demand, so that all the rows and all the time go to the fit."""
        if len(self.fit.data.y) < FEWEST_ROWS:
            return None
        warm_up()
        return cross_validate(
            self.fit,
            max_time=min(self.seconds, _MOST_SECONDS) if self.seconds < np.inf else None,
            generations=self.generations and min(self.generations, _MOST_GENERATIONS),
            seed=self.seed,
            guard=self.fit.model.guard,
        )


def _with_a_sample(fit: Fit) -> Fit:
    data = fit.data
    rows = spaced(data.train, _KEPT_ROWS)
    each: Any = {n: v if (v := getattr(data, n)) is None else v[rows] for n in _BY_ROW}
    return replace(fit, data=replace(data, train=np.arange(len(rows)), **each), outliers=())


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
    model_ : the chosen law or network.
    n_weights_ : int
        The constants that its formula prints.
    front_ : DataFrame
        The best model of each `size`, with its `rmse` and `r2` on the fitted rows. See `select`.
    constants_ : DataFrame
        A closed formula's fitted constants, with their standard errors. A network has none.
    n_features_in_, feature_names_in_ : as usual.
    """

    _front: "_Front | None"  # None if it was loaded
    _recipe: Recipe | None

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

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> "PNNRegressor":
        """Rows with the same label in `groups` stay on one side of every inner split.

        Ctrl-C is passed on, so that it stops a grid search, but leaves the best model so far.
        """
        budget = Budget(self.max_time, self.generations)
        warm_up()
        budget.restart()
        stopwatch = Stopwatch()
        data, places = self._dataset(X, y, sample_weight, groups)
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        found = fit_within(budget, data, int(seed), self.guard, keep_outliers=self.keep_outliers)
        self._front = _Front(_with_a_sample(found), budget.seconds, self.generations, int(seed))
        self.select(found.pick)
        if found.interrupted:
            raise KeyboardInterrupt
        if starved := stopwatch.note(budget.seconds):
            warnings.warn(starved, stacklevel=2)
        if found.outliers:
            warnings.warn(
                f"The rows at positions {places[list(found.outliers)].tolist()} look like typing "
                "errors and were not fitted; keep_outliers=True fits them.",
                stacklevel=2,
            )
        return self

    def _dataset(self, X: Any, y: Any, weights: Any, groups: Any) -> tuple[Dataset, np.ndarray]:
        """Without the rows of weight 0; and the places of the others."""
        name, columns = getattr(y, "name", None), getattr(X, "columns", None)
        target = name if isinstance(name, str) else "y"
        refuse_masked(X, "X")
        refuse_masked(y, "y")
        self._recipe = recipe = None if columns is None else frames.recipe_of(X, target)
        checks = {"dtype": np.float64, "y_numeric": True, "ensure_min_samples": MIN_TRAINING_ROWS}
        if recipe:
            validate_data(self, X, y, skip_check_array=True)
            columns = list(recipe.names)
            X = frames.with_indicators(X, recipe, range(len(columns)))[columns]
            X, y = check_X_y(X, y, **checks)
        else:
            X, y = validate_data(self, X, y, **checks)
            columns = columns if hasattr(self, "feature_names_in_") else None
        places = np.arange(len(y))
        if groups is not None:
            if np.shape(groups) != y.shape:
                raise Refusal(f"groups must have one label for each of the {len(y)} rows")
            groups = pd.factorize(np.asarray(groups), sort=True)[0]
        if weights is not None:
            refuse_masked(weights, "sample_weight")
            weights = as_numbers(np.asarray(weights), "sample_weight")
            weights = weights if weights.ndim else np.full(len(y), weights)
            if weights.shape != y.shape or weights.min() < 0:
                raise Refusal(f"sample_weight must be {len(y)} numbers, none of them negative")
            if not len(places := np.flatnonzero(weights)):
                raise Refusal("sample_weight is zero for all rows")
            X, y, weights = X[places], y[places], weights[places]
            groups = None if groups is None else groups[places]
            weights = weights if np.ptp(weights) else None
        named: Any = {"names": columns, "target": target, "groups": groups, "weights": weights}
        return Dataset.from_arrays(X, y, **named), places

    @property
    def front_(self) -> pd.DataFrame:
        check_is_fitted(self, "model_")
        if self._front is None:
            raise AttributeError("front_ is not part of a model file")
        rows = self._front.fit.table(None, self._pick)
        return pd.DataFrame(
            {
                "size": [row.n_weights for row in rows],
                "rmse": [row.rmse for row in rows],
                "r2": [row.r2 for row in rows],
                "formula": [row.formula.written(TYPED) for row in rows],
                "chosen": [row.chosen for row in rows],
            }
        )

    @property
    def constants_(self) -> pd.DataFrame:
        check_is_fitted(self, "model_")
        if self._front is None:
            raise AttributeError("constants_ is not part of a model file")
        constants = standard_errors(self.model_, self._front.fit.data)
        return pd.DataFrame(map(vars, constants), columns=["role", "value", "standard_error"])

    def select(self, index: int) -> "PNNRegressor":
        """From now on predict, export and save the model at this index of `front_`."""
        if not (front := getattr(self, "_front", None)):
            raise Refusal("Only an estimator that was fitted, not loaded, has a front.")
        if index not in range(count := len(front.fit.front)):
            raise Refusal(f"index must be from 0 to {count - 1}, not {index!r:.60}")
        self._pick, entry = int(index), front.fit.front[int(index)]
        self.model_, self.n_weights_ = entry.model, entry.n_weights
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """It warns of rows that lie far beyond a guarded network's data, or a law's domain."""
        return self._predict(X)

    def predict_interval(self, X: ArrayLike, level: float = LEVEL) -> tuple[np.ndarray, np.ndarray]:
        """The low and high ends between which a share `level` of new rows' targets should lie.

        The first call cross-validates the fit, which takes as long again, but at most 10 seconds.
        """
        predicted = self._predict(X)
        if (model := self._calibrated()).calibration is None and self._front:
            raise Refusal(f"Intervals need {FEWEST_ROWS} rows or more, in at least two groups.")
        return model.interval(predicted, level)

    def _calibrated(self) -> Model:
        front = self._front
        if front is None or front.folds is None:
            return self.model_
        return choose(front.fit, self._pick, front.folds, self.model_.guard).model

    def _predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "model_")
        model, recipe = self.model_, self._recipe
        refuse_masked(X, "X")
        if hasattr(X, "columns"):
            if recipe and recipe.levels:
                X = frames.with_indicators(X, recipe, list(model.input_ranges()))
            X = model.inputs_of(X)
        elif len(model.names) != self.n_features_in_ or (self._front and recipe):
            raise Refusal("The model was fitted to categories, so X must be a data frame.")
        else:
            X = validate_data(self, X, dtype=np.float64, reset=False)
        for cause, rows in model.faults(X):
            warnings.warn(
                f"{rows.sum():,} of {len(rows):,} rows are predicted as NaN, first the one at "
                f"position {rows.argmax()}: there the formula {cause}.",
                stacklevel=3,
            )
        if (far := model.far_outside(X)).any():
            ranges = [
                f"{model.names[column]!r} ran from {low:g} to {high:g}"
                for column, (low, high) in model.input_ranges().items()
                if far[:, column].any()
            ]
            warnings.warn(
                f"{far.any(axis=1).sum():,} of {len(far):,} rows lie far beyond the training data, "
                f"where {listed(ranges)}. Their predictions are clipped and mean nothing.",
                stacklevel=3,
            )
        return model.predict(X)

    def export(self, language: str = "python") -> str:
        """The model as "text", "python", "excel", "latex", "c", "svg" or "graphml"."""
        check_is_fitted(self, "model_")
        if str(language).strip().lower() == "text":
            return readable(self.model_).written(TYPED)
        return export(self.model_, language)

    def sympy(self) -> Any:
        """The formula as a SymPy expression, with a symbol for each input and without the guard."""
        check_is_fitted(self, "model_")
        from core.export.symbolic import expression_of  # SymPy is slow to import.

        return expression_of(self.model_)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file that `load` and `pnn-workbench predict` read, with its intervals."""
        check_is_fitted(self, "model_")
        write_atomically(path, model_file.to_json(self._calibrated(), self._recipe).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "PNNRegressor":
        """A fitted estimator, from a model file of `save`, `fit --save` or the Model page."""
        model, recipe = model_file.load(path)
        estimator = cls(guard=model.guard)
        estimator.model_, estimator.n_weights_ = model, readable(model).n_weights
        estimator._front, estimator._recipe = None, recipe
        estimator.n_features_in_ = len(model.names)
        return estimator
