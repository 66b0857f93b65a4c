"""A model's scores beside the baselines', and what they amount to."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.fitting.baselines import baseline
from core.fitting.blas import one_thread
from core.fitting.rows import distinct, first_alike
from core.model.model import Model

PARTS = ("train", "validation", "test")
LABELS = {"model": "Network", "mean": "Mean", "linear": "Linear", "quadratic": "Degree-2 ridge"}
FEWEST_HELD, FEW_ROWS = 3, 15  # held-out rows for any verdict; or training rows, without them
_CLEAR = 1.645  # standard errors: one-sided, 5%
_ROWS = {"train": "training", "validation": "validation", "test": "test"}


@dataclass(frozen=True)
class Score:
    r2: float
    rmse: float
    mae: float


@dataclass(frozen=True)
class Report:
    """`scores[who][part]`, with `who` a key of LABELS; a part without rows is left out.

    `touched[part]` counts the rows on which the guard acted. `beats_mean` and the sentences of
    `verdict` rest on the part `judged_on`: test if there is one, else validation, else train.
    """

    scores: dict[str, dict[str, Score]]
    touched: dict[str, int]
    judged_on: str
    beats_mean: bool
    verdict: str


def r_squared(mse: float, y: np.ndarray, weights: np.ndarray | None = None) -> float:
    """1 − MSE/var y. As in scikit-learn, a constant `y` gives 1 if it is met and 0 if not."""
    if y.min() == y.max() or not y.var():
        return float(mse <= (1e-12 * y[0]) ** 2)
    return 1 - mse / float(np.average((y - np.average(y, 0, weights)) ** 2, 0, weights))


@one_thread()  # On small blocks of rows, more threads only wait for each other.
def report(model: Model, data: Dataset) -> Report:
    """Score `model` and the baselines, which are fitted to the training rows, on every part."""
    linear, quadratic = baseline(data, 1), baseline(data, 2)
    scores: dict[str, dict[str, Score]] = {who: {} for who in LABELS}
    touched, scale = {}, data.y_transform.scale  # Squares of the target's own units may underflow.
    parts = [part for part in PARTS if len(getattr(data, part))]
    for part in parts:
        X, y = data.part(part)
        predicted, flags = model.predict_with_flags(X)
        touched[part] = int(flags.sum())
        errors = {
            "model": predicted - y,
            "mean": data.y_transform.mean - y,
            "linear": linear.predict(data, X) - y,
            "quadratic": quadratic.predict(data, X) - y,
        }
        errors = {who: error / scale for who, error in errors.items()}
        for who, error in errors.items():
            mse, mae = float(np.mean(error**2)), float(np.abs(error).mean())
            scores[who][part] = Score(r_squared(mse, y / scale), scale * mse**0.5, scale * mae)

    judged_on = parts[-1]
    judged = getattr(data, judged_on)
    labels = _units(data, judged)
    losses = {who: np.bincount(labels, e**2) / np.bincount(labels) for who, e in errors.items()}
    beats_mean = clearly_lower(losses["model"], losses["mean"]) and _explains(
        scores["model"][judged_on].r2, errors["model"][np.unique(labels, return_index=True)[1]]
    )
    verdict = _verdict(losses, beats_mean, judged_on, len(judged))
    if len(losses["model"]) < FEWEST_HELD or (judged_on == "train" and len(judged) < FEW_ROWS):
        beats_mean = False
        verdict = f"With {_rows(len(judged), judged_on)}, nothing can be said about new rows."
    if quadratic.rows < len(data.train):
        both = "The baselines were" if linear.rows < len(data.train) else "The degree-2 ridge was"
        verdict += f" {both} fitted to a sample of at least {quadratic.rows:,} rows."
    return Report(scores, touched, judged_on, beats_mean, verdict)


def clearly_lower(losses: np.ndarray, others: np.ndarray, errors: float = _CLEAR) -> bool:
    """A paired test on the errors' sizes, which a few far rows cannot swamp as their squares do."""
    gains = np.sqrt(others) - np.sqrt(losses)
    doubt = errors * gains.std(ddof=1) / len(gains) ** 0.5 if len(gains) > 1 else np.inf
    return bool(losses.mean() < others.mean() and gains.mean() > doubt + 1e-7)


def _units(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """A label for each row, counting from 0. Copies share one: they are no new evidence."""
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


def _rows(count: int, part: str) -> str:
    return f"{count:,} {_ROWS[part]} row{'s' * (count != 1)}"


def _verdict(losses: dict[str, np.ndarray], beats_mean: bool, part: str, count: int) -> str:
    own, rival = losses["model"], min(("linear", "quadratic"), key=lambda who: losses[who].mean())
    name = "the linear baseline" if rival == "linear" else "the degree-2 ridge"
    if not beats_mean:
        finding = "is no better than the mean"
    elif clearly_lower(own, losses[rival]):
        finding = "beats the mean, the linear baseline and the degree-2 ridge"
    elif clearly_lower(losses[rival], own):
        finding = f"beats the mean, but {name} does better"
    else:
        finding = f"beats the mean, and cannot be told from {name}"
    caution = "" if part == "test" else " There are no test rows, so this flatters the model."
    return f"On the {_rows(count, part)} the model {finding}.{caution}"
