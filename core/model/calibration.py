"""Prediction intervals by normalised conformal prediction (Lei et al., 2018, section 5.2)."""

import math
from dataclasses import dataclass

import numpy as np

from core.support.refusal import Refusal

LEVEL = 0.9
MOST_SCORES = 999
MOST_KNOTS, _ROWS_A_KNOT = 5, 30
_LEAST_SPREAD = 0.1  # of the mean error
_CLEAR = 2.0  # as a log-likelihood
_REACH = 1e6  # times the largest prediction: so far a proportional σ is followed


@dataclass(frozen=True, eq=False)
class Calibration:
    """ŷ ± q·σ(ŷ), where q is the ⌈(n + 1)·level⌉-th of the n rising `scores`, |y − ŷ|/σ(ŷ).

    σ runs straight between the `spreads` at the predictions `knots`, and is level beyond them.
    """

    scores: np.ndarray
    knots: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(
        cls, train: tuple[np.ndarray, np.ndarray], held: tuple[np.ndarray, np.ndarray]
    ) -> "Calibration":
        """From (actual, predicted) of training rows, which give σ, and of held-out rows."""
        knots, spreads = _spreads(*train)
        actual, predicted = held
        with np.errstate(all="ignore"):
            scores = np.abs(actual - predicted) / np.interp(predicted, knots, spreads)
        worst = np.finfo(float).max  # A row without a prediction counts as missed.
        scores = np.sort(np.nan_to_num(scores, nan=worst, posinf=worst))
        if len(scores) > MOST_SCORES:
            ranks = np.arange(1, MOST_SCORES + 1) * (len(scores) + 1) / (MOST_SCORES + 1)
            scores = scores[np.ceil(ranks).astype(int) - 1]
        return cls(scores, knots, spreads)

    def supports(self, level: float) -> bool:
        return _rank(len(self.scores), level) <= len(self.scores)

    def half_widths(self, predicted: np.ndarray, level: float) -> np.ndarray:
        count = len(self.scores)
        if not self.supports(level):
            if count == MOST_SCORES:
                raise Refusal(f"An interval's level can be at most {count / (count + 1):g}.")
            raise Refusal(
                f"An interval of {100 * level:g}% needs {math.ceil(level / (1 - level) - 1e-9):,} "
                f"held-out rows, and this model had {count}; ask for a lower level."
            )
        with np.errstate(over="ignore"):
            spread = np.interp(predicted, self.knots, self.spreads)
            return self.scores[_rank(count, level) - 1] * spread


def _rank(count: int, level: float) -> int:
    if not 0 < level < 1:
        raise Refusal(f"level must be a share between 0 and 1, such as 0.9, not {level!r}")
    return max(1, math.ceil((count + 1) * level - 1e-9))


def _spreads(actual: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """σ by bins of the prediction, or in proportion to it if that is clearly likelier."""
    known = np.isfinite(predicted)
    errors, predicted = np.abs(actual - predicted)[known], predicted[known]
    if not errors.any():
        return np.zeros(1), np.ones(1)
    binned = _binned(errors, predicted)
    if not (np.all(predicted > 0) or np.all(predicted < 0)):
        return binned

    def misfit(knots: np.ndarray, spreads: np.ndarray) -> float:
        """−ln of the Laplace likelihood, but for a constant."""
        spread = np.interp(predicted, knots, spreads)
        return float(len(errors) * np.log(np.mean(errors / spread)) + np.log(spread).sum())

    sizes = np.abs(predicted)
    knots = np.sort(np.sign(predicted[0]) * np.array([sizes.min(), _REACH * sizes.max()]))
    relative = knots, np.abs(knots) / sizes.mean()
    return relative if misfit(*relative) + _CLEAR < misfit(*binned) else binned


def _binned(errors: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean error in a few equally full bins, as a share of that in all."""
    if (bins := min(len(errors) // _ROWS_A_KNOT, MOST_KNOTS)) < 2:
        return np.zeros(1), np.ones(1)
    parts = np.array_split(np.argsort(predicted, kind="stable"), bins)
    knots, same = np.unique([np.median(predicted[rows]) for rows in parts], return_inverse=True)
    spreads = np.array([errors[rows].mean() for rows in parts]) / errors.mean()
    return knots, np.maximum(np.bincount(same, spreads) / np.bincount(same), _LEAST_SPREAD)
