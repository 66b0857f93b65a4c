"""Training, validation and test rows, with the copies of a row on one side."""

import numpy as np

from core.data.dataset import MIN_TRAINING_ROWS, Dataset
from core.data.reading.cells import counted, quoted
from core.support.refusal import Refusal

TRAIN, VALIDATION, TEST = range(3)
_ROWS_AT_ONCE = 4_000  # few enough to stay in the cache
_FEWEST_GROUPS = 8  # with fewer, holding some out would lose a whole setting


def find_copies(
    X: np.ndarray, y: np.ndarray, time: np.ndarray | None
) -> tuple[np.ndarray | None, list[str]]:
    """A label that equal rows share, or None if none need stay together; and a note.

    In a series, equal values at two times are two observations.
    """
    if time is not None:
        if np.diff(np.sort(time)).all():
            return None, []
        X = np.column_stack([time, X])
    for columns in (X[:, :3], X):  # A few columns often show that there are none.
        if np.diff(np.sort(hashes := _hashes(columns, y))).all():
            return None, []
    _, first, labels = np.unique(hashes, return_index=True, return_inverse=True)
    X, y = X[first], y[first]
    # Where few settings each give several of few outcomes, separate trials agree by chance.
    settings, outcomes = len(np.unique(_hashes(X, 0 * y))), len(np.unique(y))
    if settings <= 0.75 * len(first) and outcomes <= len(first) / 2:
        return None, []
    indicators = np.all((X == 0) | (X == 1), axis=0).sum()
    if len(first) < max(_FEWEST_GROUPS, indicators + 2):
        return None, [
            f"The table has only copies of {counted(len(first), 'different row')}, so its scores "
            "say nothing about other inputs."
        ]
    copies = counted(len(labels) - len(first), "row")
    return labels, [f"Found copies of earlier rows in {copies}; each stays with its original."]


def parts_of(
    data: Dataset, groups: np.ndarray | None, seed: int | None, named: str = ""
) -> np.ndarray:
    """Each row's part: that of `data`, or with `groups` as near to its shares as they allow.

    Groups are drawn with `seed`; without one, those that begin last are held out. Those of a
    column that the user has `named` are kept whole however few they are.
    """
    parts = np.full(len(data.y), TRAIN)
    parts[data.validation], parts[data.test] = VALIDATION, TEST
    if groups is None:
        return parts
    _, first, labels = np.unique(groups, return_index=True, return_inverse=True)
    tested, validated = int(len(data.test) > 0), int(len(data.validation) > 0)
    if len(first) < _FEWEST_GROUPS and not named:
        return parts
    order = np.argsort(first)
    if seed is not None:
        order = np.random.default_rng(seed).permutation(order)
    sizes = np.bincount(labels)[order]
    middles = np.cumsum(sizes) - sizes / 2
    start, end = np.searchsorted(middles, [len(data.train), len(data.y) - len(data.test)])
    # One large group must not leave a part empty.
    fewest = 1 if named and sizes[0] >= MIN_TRAINING_ROWS else MIN_TRAINING_ROWS
    if len(order) < fewest + validated + tested:
        raise Refusal(
            f"Column {quoted(named)} has {counted(len(order), 'group')}, too few to train on "
            "some and hold out others."
        )
    end = np.clip(end, fewest + validated, len(order) - tested)
    start = np.clip(start, fewest, end - validated) if validated else end
    of_group = np.empty(len(order), int)
    of_group[order] = np.searchsorted([start, end], np.arange(len(order)), side="right")
    return of_group[labels]


def _hashes(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """64 bits for each row."""
    hashes = np.zeros(len(y), np.uint64)
    for start in range(0, len(y), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        for column in (y[block], *X[block].T):
            mixed = hashes[block] ^ (column + 0.0).view(np.uint64)  # Adding 0 turns −0 into 0.
            mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
            hashes[block] = mixed ^ mixed >> np.uint64(29)
    return hashes
