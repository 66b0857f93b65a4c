"""What repeated runs can and cannot tell apart. Errors are compared as ratios."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from core.support.refusal import Refusal

ALPHA = 0.05
EXACT = 1e-12  # Errors below this differ by rounding alone.
FEW = 8  # With no more runs in a sample, U is far from normal, and its exact distribution is used.


def log_errors(errors: ArrayLike) -> np.ndarray:
    values = np.asarray(errors, float)
    if not (values.size and np.all(values >= 0)):
        raise Refusal("errors to compare must be one or more numbers, none of them negative")
    return np.log(np.clip(values, EXACT, 1 / EXACT))


def typical(errors: ArrayLike) -> float:
    """The geometric mean, which one outlying run cannot dominate."""
    return float(np.exp(log_errors(errors).mean()))


@dataclass(frozen=True, eq=False)
class Ranking:
    best: int
    tied: np.ndarray  # for each cell: it cannot be told from the best
    resolution: float | None  # about the smallest ratio of errors that would have shown


def rank(errors: np.ndarray) -> Ranking:
    """Tukey's test of all pairs on log `errors` [cell, seed], with the seeds as blocks.

    It covers every pair at once, so it holds for whichever cell came out best: cells that are
    really equal are all marked as tied in 1 − α of sweeps. A pair that scatters more than the rest
    is judged by its own scatter. Cells with the very same runs count once.
    """
    logs = log_errors(errors)
    means, distinct = logs.mean(1), np.unique(logs, axis=0)
    best, (cells, seeds) = int(means.argmin()), distinct.shape
    if cells < 2 or seeds < 2:
        return Ranking(best, np.ones(len(logs), bool), None)
    residuals = distinct - distinct.mean(0) - distinct.mean(1, keepdims=True) + distinct.mean()
    freedom = (cells - 1) * (seeds - 1)
    pooled = np.sum(residuals**2) / freedom
    variances = np.maximum(pooled, np.var(logs - logs[best], axis=1, ddof=1) / 2)
    margins = _studentised_range(cells, freedom) * np.sqrt(variances / seeds)
    return Ranking(best, means - means[best] <= margins, float(np.exp(np.median(margins))))


@lru_cache(maxsize=64)
def _studentised_range(cells: int, freedom: int) -> float:
    from scipy.stats import studentized_range

    return float(studentized_range.ppf(1 - ALPHA, cells, freedom))


@dataclass(frozen=True)
class Difference:
    """Between two samples of errors."""

    p_value: float  # two-sided
    a12: float  # the share of the compared pairs of runs in which the first is better
    ratio: float  # of the first to the second, by Hodges and Lehmann
    interval: tuple[float, float] | None  # holds the true ratio with chance 1 − α

    @property
    def significant(self) -> bool:
        return self.p_value < ALPHA


def difference(first: ArrayLike, second: ArrayLike) -> Difference:
    """Test two independent samples of errors. With under four in each, nothing can show."""
    a, b = log_errors(first), log_errors(second)
    gaps = np.subtract.outer(a, b)
    p_value = _mann_whitney(a, b, "two-sided") if gaps.any() else 1.0
    low, high = _least_shift(a, b), -_least_shift(b, a)
    interval = (float(np.exp(low)), float(np.exp(high))) if np.isfinite(high - low) else None
    a12 = float(np.mean(gaps < 0) + np.mean(gaps == 0) / 2)
    return Difference(p_value, a12, float(np.exp(np.median(gaps))), interval)


def paired_difference(first: ArrayLike, second: ArrayLike) -> Difference:
    """Wilcoxon's exact signed-rank test of runs that share seeds. It needs six pairs or more.

    The p-value and the interval both count Walsh averages, so they agree. Equal runs count
    against a difference.
    """
    gaps = log_errors(first) - log_errors(second)
    walsh = np.sort(np.add.outer(gaps, gaps)[np.triu_indices(len(gaps))]) / 2
    chances = np.ones(1)
    for rank_ in range(1, len(gaps) + 1):
        chances = (np.pad(chances, (0, rank_)) + np.pad(chances, (rank_, 0))) / 2
    p_values = np.minimum(1, 2 * np.cumsum(chances))
    against = min(np.count_nonzero(walsh >= 0), np.count_nonzero(walsh <= 0))
    cut = int(np.searchsorted(p_values, ALPHA)) - 1
    interval = None if cut < 0 else (float(np.exp(walsh[cut])), float(np.exp(walsh[-1 - cut])))
    a12 = float(np.mean(gaps < 0) + np.mean(gaps == 0) / 2)
    return Difference(float(p_values[against]), a12, float(np.exp(np.median(walsh))), interval)


def _mann_whitney(a: np.ndarray, b: np.ndarray, alternative: str) -> float:
    from scipy.stats import mannwhitneyu

    method = "exact" if min(len(a), len(b)) <= FEW else "asymptotic"
    return float(mannwhitneyu(a, b, alternative=alternative, method=method).pvalue)


def _least_shift(a: np.ndarray, b: np.ndarray) -> float:
    """The lower end of Moses' interval: the least shift of `a` that the test does not reject.

    Asking the test itself keeps the interval in agreement with the p-value.
    """
    ends = np.r_[-np.inf, np.unique(np.subtract.outer(a, b))]
    shifts = np.r_[ends[1] - 1, (ends[1:-1] + ends[2:]) / 2, ends[-1] + 1]  # one above each end
    kept = bisect_left(shifts, ALPHA / 2, key=lambda shift: _mann_whitney(a - shift, b, "greater"))
    return float(ends[kept])


def agreement(lengths: ArrayLike, errors: ArrayLike) -> float | None:
    """Spearman's ρ of correlation length with low error: 1 if smoother always meant better.

    It comes without a test, since neighbouring cells are not independent.
    """
    from scipy.stats import spearmanr

    pairs = np.column_stack((np.asarray(lengths, float), -log_errors(errors)))
    pairs = pairs[~np.isnan(pairs[:, 0])]
    if len(pairs) < 3 or (pairs == pairs[0]).all(0).any():
        return None
    return float(spearmanr(*pairs.T).statistic)
