"""Cross-validation of a whole fit: each fold repeats the search, so its choices are tested too."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.data.dataset import MIN_TRAINING_ROWS, Dataset
from core.evolve.settings import Settings
from core.fitting import pipeline
from core.fitting.baselines import predictions_of
from core.fitting.budget import Budget
from core.fitting.pipeline import Fit, fit_within
from core.fitting.rows import first_alike, spaced
from core.fitting.start import START

FOLDS = 5
FEWEST_ROWS, SMALL = 10, 150  # A larger table's test part has at least 30 rows.
ENOUGH_HELD = 400  # rows, after which no further fold is fitted
_MARGIN = 1.25  # A smaller difference in training error may be only a closer fit to the noise.
_FEWEST_BEFORE = 0.4  # of a series: the rows that come before its first fold


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """Predictions for the data's `rows`, each from a fit that did not see that row's fold.

    `models` has a line for each model on the front, and `baselines` one for each of BASELINES.
    A table that is not small has them only for its intervals, and their errors may be scaled.
    """

    rows: np.ndarray
    folds: np.ndarray
    models: np.ndarray
    baselines: np.ndarray


def is_small(data: Dataset) -> bool:
    return FEWEST_ROWS <= len(data.y) < SMALL


def cross_validate(
    fit: Fit,
    *,
    max_time: float | None = None,
    generations: int | None = None,
    seed: int = 0,
    guard: bool = True,
    settings: Settings = START,
    search: Callable[..., Fit] = pipeline.fit,
    progress: Callable[[float], object] = lambda share: None,
) -> CrossValidation | None:
    """The folds share the limits of `fit`. None if the rows cannot be divided. Ctrl-C is passed on.

    The test rows are the first fold, and `fit` itself predicts them. Another fold's stand-in for
    the recommended model is its own recommendation, and for any other its best of that size.
    `search` is what made `fit`, and takes the arguments of `pipeline.fit`.
    """
    data = fit.data
    splits = list(_splits(data, np.array(fit.outliers, int), seed))
    if not splits:
        return None
    seconds, count = Budget(max_time, generations).seconds, len(splits)
    fits = [fit] if len(data.test) else []
    for done, split in enumerate(splits):
        progress(done / count)
        time = max(seconds / count, 0.001) if seconds < math.inf else None
        length = generations and math.ceil(generations / count)
        how: dict[str, Any] = {"keep_outliers": True, "settings": settings}
        if search is pipeline.fit:  # which would train on all the rows of a tiny table
            fits.append(fit_within(Budget(time, length), split, seed, guard, **how))
        else:
            fits.append(
                search(split, max_time=time, generations=length, seed=seed, guard=guard, **how)
            )
        if fits[-1].interrupted:
            raise KeyboardInterrupt
    held = [other.data.test for other in fits]
    return CrossValidation(
        np.concatenate(held).astype(np.int64),
        np.repeat(np.arange(len(held)), [len(rows) for rows in held]),
        np.hstack([_predictions(fit, other) for other in fits]),
        np.hstack([predictions_of(other.data, other.data.part("test")[0]) for other in fits]),
    )


def _predictions(fit: Fit, other: Fit) -> np.ndarray:
    sizes, wanted = ([entry.n_weights for entry in f.front] for f in (other, fit))
    places = np.maximum(np.searchsorted(sizes, wanted, side="right") - 1, 0)
    places[0], places[fit.pick] = 0, other.pick  # A law may be as small as the mean.
    X, y = other.data.part("test")
    predicted = np.array([other.front[at].model.predict(X) for at in places])
    if len(fit.data.y) < SMALL:
        return predicted
    # With little noise, a fold's shorter search is much less accurate than the fit, and intervals
    # would be too wide. From this many rows on, the training errors show by how much.
    for line, at in enumerate(places):
        own, others = _MARGIN * _expected_rmse(fit, line), _expected_rmse(other, at)
        if own < others:
            predicted[line] = y + (predicted[line] - y) * own / others
    return predicted


def _expected_rmse(fit: Fit, at: int) -> float:
    """On new rows, by Akaike's final prediction error: the training MSE times e^(2W/N)."""
    entry, scale = fit.front[at], fit.data.y_transform.scale
    return scale * entry.train_error**0.5 * math.exp(entry.n_weights / len(fit.data.train))


def _splits(data: Dataset, outliers: np.ndarray, seed: int) -> Iterator[Dataset]:
    """The data with each further fold as its test rows, and as large a share of validation rows."""
    rows = np.union1d(data.train, data.validation)
    share = len(data.validation) / len(rows)
    held = np.union1d(data.validation, data.test)
    if data.time is not None and len(held) and data.train.max() < held.min():
        yield from _earlier_splits(data, rows, share)
        return

    labels = data.groups  # Copies of a row are no test of each other.
    if labels is None:
        labels = first_alike(np.column_stack((data.X, data.y)))
    random = np.random.default_rng(seed)
    units, count = random.permutation(np.unique(labels[rows])), FOLDS - (len(data.test) > 0)
    tested = len(data.test)
    for fold in np.array_split(units, min(count, len(units))):
        test = rows[np.isin(labels[rows], fold)]
        rest = np.setdiff1d(np.union1d(rows, data.test), np.union1d(test, outliers))
        others = random.permutation(np.unique(labels[rest]))
        validation = rest[np.isin(labels[rest], others[: round(share * len(others))])]
        train = np.setdiff1d(rest, validation)
        if len(train) >= MIN_TRAINING_ROWS and tested < ENOUGH_HELD:
            tested += len(test)
            test = spaced(test, 10 * ENOUGH_HELD)
            yield replace(data, train=train, validation=validation, test=test)


def _earlier_splits(data: Dataset, rows: np.ndarray, share: float) -> Iterator[Dataset]:
    """A rolling origin: each fold of a series is predicted from the rows before it."""
    assert data.time is not None
    labels = data.time if data.groups is None else data.groups
    size = math.ceil(len(data.y) / FOLDS)

    def cut(some: np.ndarray, last: int) -> tuple[np.ndarray, np.ndarray]:
        late = np.isin(labels[some], labels[some[len(some) - last :]])
        return some[~late], some[late]

    while len(rows) - size >= _FEWEST_BEFORE * len(data.y) - FOLDS / 2:
        rows, test = cut(rows, size)
        train, validation = cut(rows, round(share * len(rows)))
        if len(train) < MIN_TRAINING_ROWS:
            return
        yield replace(data, train=train, validation=validation, test=test)
