"""A model's scores beside the baselines', and what they amount to."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.fitting.baselines import DEGREES, baseline
from core.fitting.blas import one_thread
from core.fitting.rows import distinct, first_alike
from core.model.expression import Power
from core.model.model import Model

PARTS = {"train": "training", "validation": "validation", "test": "test"}
LABELS = {"model": "Model", "mean": "Mean", "linear": "Linear", "quadratic": "Degree-2 ridge"}
NAMES = {"linear": "the linear baseline", "quadratic": "the degree-2 ridge"}
FEWEST_HELD, FEW_ROWS = 3, 15  # held-out rows for any verdict; or training rows, without them
_CLEAR = 1.645  # standard errors: one-sided, 5%
# Student's t at 97.5%, by degrees of freedom. Importing SciPy's would slow every fit.
_STUDENT = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 6: 2.45, 10: 2.23, 20: 2.09, 60: 2.0, 500: 1.96}
_PROMISING = 0.2  # With such an R², "no better than the mean" would claim too much.
_EXACT = 1e-8  # of the variance: less is the rounding of the table's numbers
_RIVALS = " In noise, other forms may fit as well as this law and differ beyond the data."


@dataclass(frozen=True)
class Score:
    r2: float
    rmse: float
    mae: float


@dataclass(frozen=True)
class CrossScore(Score):
    """Over all folds' rows. `r2_sd` is the standard deviation of 1 − MSE/var y among the folds."""

    r2_sd: float


@dataclass(frozen=True, eq=False)
class HeldOut:
    """For each key of LABELS, the cross-validated predictions for `rows`, which are in `folds`."""

    rows: np.ndarray
    folds: np.ndarray
    predicted: dict[str, np.ndarray]


@dataclass(frozen=True)
class Report:
    """`scores[who][part]`, with `who` a key of LABELS; a part without rows is left out.

    `touched[part]` counts the rows on which the guard acted. `beats_mean`, `winner` (a baseline
    that is clearly better) and the sentences of `verdict` rest on `cross_validation` if there was
    one, or else on the part `judged_on`: test if there is one, else validation, else train.
    """

    scores: dict[str, dict[str, Score]]
    touched: dict[str, int]
    judged_on: str
    beats_mean: bool
    verdict: str
    cross_validation: dict[str, CrossScore]
    winner: str | None
    warns: bool


def r_squared(mse: float, y: np.ndarray, weights: np.ndarray | None = None) -> float:
    """1 − MSE/var y. As in scikit-learn, a constant `y` gives 1 if it is met and 0 if not."""
    if y.min() == y.max() or not y.var():
        return float(mse <= (1e-12 * y[0]) ** 2)
    return 1 - mse / float(np.average((y - np.average(y, 0, weights)) ** 2, 0, weights))


@one_thread()  # On small blocks of rows, more threads only wait for each other.
def report(model: Model, data: Dataset, held_out: HeldOut | None = None) -> Report:
    """Score `model` and the baselines, which are fitted to the training rows, on every part."""
    ridges = {who: baseline(data, degree) for who, degree in DEGREES.items()}
    scores: dict[str, dict[str, Score]] = {who: {} for who in LABELS}
    touched = {}
    for part in (part for part in PARTS if len(getattr(data, part))):
        rows, X = getattr(data, part), data.part(part)[0]
        own, flags = model.predict_with_flags(X)
        touched[part] = int(flags.sum())
        predicted = {"model": own, "mean": np.full(len(X), data.y_transform.mean)}
        predicted |= {who: ridge.predict(data, X) for who, ridge in ridges.items()}
        for who, score in _scores(data, rows, predicted).items():
            scores[who][part] = score

    r2, crossed = scores["model"][part].r2, {}
    where = f"{len(rows):,} {PARTS[part]} row{'s' * (len(rows) != 1)}"
    opening, warnings = f"On the {where}", []
    if part == "test" and r2 < 0:
        warnings = [f"R² on the {where} is negative ({_signed(r2)})"]
    if held_out:
        rows, predicted, crossed = held_out.rows, held_out.predicted, _crossed(data, held_out)
        r2, spread = crossed["model"].r2, crossed["model"].r2_sd
        opening = f"Cross-validated on {len(rows):,} rows (R² {_signed(r2)} ± {spread:.2g}),"
        warnings = warnings or ["the cross-validated R² is negative"] * (r2 < 0)
    evidence = _Evidence(data, rows, predicted)
    beats_mean, winner = evidence.beats_mean(r2), evidence.winner()
    verdict = f"{opening} the model {evidence.finding(r2)}."
    if part != "test" and not held_out:
        verdict += " There are no test rows, so this flatters the model."
    if evidence.units < FEWEST_HELD or (part == "train" and not held_out and len(rows) < FEW_ROWS):
        beats_mean, winner = False, None
        alike = " of under three groups" if data.groups is not None and len(rows) > 2 else ""
        verdict = f"With {where}{alike}, nothing can be said about new rows."
    if warnings:
        verdict = f"Warning: {warnings[0]}, so do not rely on this model. {verdict}"
    if model.law and _is_curved(model) and scores["model"]["train"].r2 < 1 - _EXACT:
        verdict += _RIVALS
    if (sample := ridges["quadratic"].rows) < len(data.train):
        both = ridges["linear"].rows < len(data.train)
        which = "The baselines were" if both else "The degree-2 ridge was"
        verdict += f" {which} fitted to a sample of at least {sample:,} rows."
    warns = bool(warnings or winner) or not beats_mean
    return Report(scores, touched, part, beats_mean, verdict, crossed, winner, warns)


def _is_curved(model: Model) -> bool:
    """Whether it is a closed formula other than a plane."""
    terms = model.expression.terms if model.expression else ()
    plain = {(), *((Power(column),) for column in model.input_ranges())}
    return any(term.powers not in plain for term in terms)


def clearly_lower(losses: np.ndarray, others: np.ndarray, errors: float = _CLEAR) -> bool:
    """A paired test on the errors' sizes, which a few far rows cannot swamp as their squares do."""
    gains = np.sqrt(others) - np.sqrt(losses)
    doubt = errors * gains.std(ddof=1) / len(gains) ** 0.5 if len(gains) > 1 else np.inf
    return bool(losses.mean() < others.mean() and gains.mean() > doubt + 1e-7)


def _errors(data: Dataset, rows: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Standardised, since squares of the target's own units may underflow."""
    return (predicted - data.y[rows]) / data.y_transform.scale


def _scores(data: Dataset, rows: np.ndarray, predicted: dict[str, np.ndarray]) -> dict[str, Score]:
    scale, weights, scores = data.y_transform.scale, data.weights_of(rows), {}
    for who, values in predicted.items():
        errors = _errors(data, rows, values)
        mse, mae = (float(np.average(e, 0, weights)) for e in (errors**2, np.abs(errors)))
        r2 = r_squared(mse, data.y[rows] / scale, weights)
        scores[who] = Score(r2, scale * mse**0.5, scale * mae)
    return scores


def _crossed(data: Dataset, held: HeldOut) -> dict[str, CrossScore]:
    """A fold's own variance, from a few rows, would make its R² wild."""
    y, weights = data.y[held.rows] / data.y_transform.scale, data.weights_of(held.rows)
    shares, crossed = np.ones(len(y)) if weights is None else weights, {}
    for who, score in _scores(data, held.rows, held.predicted).items():
        squares = shares * _errors(data, held.rows, held.predicted[who]) ** 2
        by_fold = np.bincount(held.folds, squares) / np.bincount(held.folds, shares)
        r2s = [r_squared(mse, y, weights) for mse in by_fold.tolist()]
        spread = float(np.std(r2s, ddof=1)) if len(r2s) > 1 else np.nan
        crossed[who] = CrossScore(**vars(score), r2_sd=spread if spread > 1e-12 else 0 * spread)
    return crossed


def _signed(r2: float) -> str:
    return (f"{r2:.3f}" if 0.001 <= abs(r2) < 1000 else f"{r2:.2g}").replace("-", "−")


class _Evidence:
    """Paired comparisons at 5%, two-sided. Copies of a row, or a group, count once."""

    def __init__(self, data: Dataset, rows: np.ndarray, predicted: dict[str, np.ndarray]) -> None:
        order = np.argsort(rows)
        rows, self._is_series = rows[order], data.time is not None
        labels, weights = _units(data, rows), data.weights_of(rows)
        errors = {who: _errors(data, rows, values[order]) for who, values in predicted.items()}
        self._own_errors = errors["model"][np.unique(labels, return_index=True)[1]]
        self._losses = {
            who: np.bincount(labels, e**2 if weights is None else weights * e**2)
            / np.bincount(labels)
            for who, e in errors.items()
        }
        self.units = len(self._own_errors)

    def beats(self, one: str, other: str) -> bool:
        losses, others = self._losses[one], self._losses[other]
        if not np.isfinite(losses).all() or not np.isfinite(others).all():
            return bool(np.isfinite(losses).all())
        errors = float(np.interp(self.units - 1, [*_STUDENT], [*_STUDENT.values()]))
        if self._is_series:  # Gains with a lag-1 autocorrelation ρ vary (1 + ρ)/(1 − ρ) as much.
            gains = np.sqrt(others) - np.sqrt(losses)
            gains -= gains.mean()
            rho = np.clip(gains[1:] @ gains[:-1] / (gains @ gains + 1e-300), 0, 0.9)
            errors *= ((1 + rho) / (1 - rho)) ** 0.5
        return clearly_lower(losses, others, errors)

    def beats_mean(self, r2: float) -> bool:
        return self.beats("model", "mean") and _explains(r2, self._own_errors)

    def winner(self) -> str | None:
        better = [who for who in NAMES if self.beats(who, "model") and self.beats(who, "mean")]
        return min(better, key=lambda who: self._losses[who].mean(), default=None)

    def finding(self, r2: float) -> str:
        winner = self.winner()
        if not self.beats_mean(r2):
            own = "cannot be told from" if r2 > _PROMISING else "is no better than"
            return f"{own} the mean" + (f", and {NAMES[winner]} does better" if winner else "")
        if winner:
            return f"beats the mean, but {NAMES[winner]} does better"
        level = [name for who, name in NAMES.items() if not self.beats("model", who)]
        if level:
            return f"beats the mean, and cannot be told from {' or '.join(level)}"
        return "beats the mean, the linear baseline and the degree-2 ridge"


def _units(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """A label for each row, counting from 0."""
    if data.groups is not None:
        return np.unique(data.groups[rows], return_inverse=True)[1]
    X = data.X[rows]
    if len(distinct(X, data.y[rows])) == len(rows):
        return np.arange(len(rows))
    return np.unique(first_alike(X), return_inverse=True)[1]


def _explains(r2: float, errors: np.ndarray) -> bool:
    """Whether R² on these rows is more than a drift that happens to go the right way.

    N errors with a lag-1 autocorrelation ρ count as N·(1 − ρ)/(1 + ρ) in the likelihood ratio.
    """
    if not 0 < r2 < 1:
        return r2 > 0
    rho = float(errors[1:] @ errors[:-1] / (errors @ errors + 1e-300))
    if rho < 3 / len(errors) ** 0.5:
        return True
    return bool(max(len(errors) * (1 - rho) / (1 + rho), 1) * -np.log1p(-r2) > _CLEAR**2)
