"""Rows of numbers with their names and their split."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.data.named_columns import default_names
from core.data.problems import ProblemChoice, arrays
from core.data.transform import Transform, standardising, standardising_each
from core.support.fields import SEED
from core.support.refusal import Refusal

MAX_INPUTS = 10_000
MIN_TRAINING_ROWS = 2
LARGEST_VALUE = 1e150  # squares must stay finite


def refuse_masked(values: object, name: str) -> None:
    """Converting a masked array would drop its mask, and expose the values beneath."""
    parts = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(part, np.ma.MaskedArray) and np.ma.is_masked(part) for part in parts):
        raise Refusal(f"{name} has masked values; drop their rows, or fill them")


def as_numbers(values: ArrayLike, name: str) -> np.ndarray:
    """Convert to float64, refusing what is missing, masked, infinite or not a real number."""
    refuse_masked(values, name)
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex numbers are not supported")
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise Refusal(f"{name} must hold only numbers: {error}") from None
    if array.size and not -LARGEST_VALUE <= array.min() <= array.max() <= LARGEST_VALUE:
        place = np.argwhere(~(np.abs(np.atleast_1d(array)) <= LARGEST_VALUE))[0]
        raise Refusal(
            f"{name}{place.tolist()} is {np.atleast_1d(array)[tuple(place)]}; values must be "
            f"finite and within ±{LARGEST_VALUE:g}"
        )
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table. `train`, `validation` and `test` are row numbers; build one with `from_arrays`."""

    X: np.ndarray
    y: np.ndarray
    names: tuple[str, ...]
    target: str
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    title: str = ""
    credit: str = ""
    time: np.ndarray | None = None  # when each row was observed, if the rows are a series
    groups: np.ndarray | None = None  # rows with the same label stay on one side of inner folds
    weights: np.ndarray | None = None  # positive, on the rows' squared errors; a Run ignores them

    @classmethod
    def from_arrays(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        *,
        names: Sequence[str] | None = None,
        target: str = "y",
        validation: float = 0.0,
        test: float = 0.0,
        chronological: bool = False,
        seed: int = 0,
        title: str = "",
        credit: str = "",
        time: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> "Dataset":
        """Copy `X` (rows × inputs) and `y`. Every row trains unless a share is held out.

        `validation` and `test` are shares of the rows: the last ones if `chronological`, else
        drawn with `seed`.
        """
        inputs, outputs = as_numbers(X, "X"), as_numbers(y, "y")
        if inputs.ndim == 1:
            inputs = inputs[:, None]
        if outputs.ndim == 2 and outputs.shape[1] == 1:
            outputs = outputs[:, 0]
        if inputs.ndim != 2 or outputs.ndim != 1 or len(inputs) != len(outputs):
            raise Refusal(
                "X must be rows × inputs and y one value a row, but their shapes are "
                f"{inputs.shape} and {outputs.shape}"
            )
        rows, columns = inputs.shape
        if not 1 <= columns <= MAX_INPUTS:
            raise Refusal(f"X must have from 1 to {MAX_INPUTS:,} columns, not {columns:,}")
        labels: Any = getattr(X, "columns", None) if names is None else names
        if labels is None:
            labels = default_names(columns)
        if len(labels) != columns:
            raise Refusal(f"names has {len(labels)} entries for {columns} columns")
        times = None if time is None else _frozen_copy(as_numbers(time, "time"))
        if times is not None and times.shape != outputs.shape:
            raise Refusal(f"time must have one value for each of the {rows} rows")
        if groups is not None:
            if np.shape(groups) != outputs.shape:
                raise Refusal(f"groups must have one label for each of the {rows} rows")
            groups = _frozen_copy(np.unique(groups, return_inverse=True)[1])
        if weights is not None:
            weights = _frozen_copy(as_numbers(weights, "weights"))
            if weights.shape != outputs.shape or np.any(weights <= 0):
                raise Refusal(f"weights must be a positive number for each of the {rows} rows")
        parts = _split(rows, validation, test, chronological, SEED.check("seed", seed))
        return cls(
            _frozen_copy(inputs),
            _frozen_copy(outputs),
            tuple(map(str, labels)),
            str(target),
            parts[0],
            parts[1],
            parts[2],
            str(title),
            str(credit),
            times,
            groups,
            weights,
        )

    @staticmethod
    def builtin(problem: str | ProblemChoice) -> "Dataset":
        """A built-in problem, by its name in links. A quarter of its rows validate."""
        return _builtin(
            problem if isinstance(problem, ProblemChoice) else ProblemChoice.named(problem)
        )

    @property
    def n_inputs(self) -> int:
        return self.X.shape[1]

    @property
    def choosing_part(self) -> str:
        """The name of the rows that choices may look at."""
        return "validation" if len(self.validation) else "train"

    def part(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """`X` and `y` of the "train", "validation" or "test" rows."""
        return self._parts[name]

    def weights_of(self, rows: np.ndarray) -> np.ndarray | None:
        """Those rows' weights, with a mean of 1."""
        if self.weights is None or not len(rows):
            return None
        return self.weights[rows] / self.weights[rows].mean()

    def standardised(self, part: str, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Up to `most` evenly spaced rows of a part, in the units that networks are fitted in."""
        X, y = self.part(part)
        rows = evenly_spaced(len(y), most)
        return self.x_transform.apply(X[rows]), self.y_transform.apply(y[rows])

    @cached_property
    def _parts(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        parts = {}
        for name in ("train", "validation", "test"):
            rows = getattr(self, name)
            if len(rows) and np.all(np.diff(rows) == 1):
                rows = slice(rows[0], rows[-1] + 1)  # a view, not a copy
            parts[name] = self.X[rows], self.y[rows]
        return parts

    @cached_property
    def x_transform(self) -> Transform[np.ndarray]:
        """It standardises the training rows, as does `y_transform`."""
        return standardising_each(self.part("train")[0])

    @cached_property
    def y_transform(self) -> Transform[float]:
        y = self.part("train")[1]
        plain, weights = standardising(y), self.weights_of(self.train)
        if weights is None or not np.ptp(y):
            return plain
        return Transform(float(np.mean(weights * y)), plain.scale)

    @cached_property
    def ranges(self) -> np.ndarray:
        """Inputs × 2: the lowest and highest value in the training rows."""
        X = self.part("train")[0]
        return np.column_stack((X.min(axis=0), X.max(axis=0)))

    def __repr__(self) -> str:
        return (
            f"Dataset({self.n_inputs} inputs; {len(self.train)} training, "
            f"{len(self.validation)} validation and {len(self.test)} test rows)"
        )


def evenly_spaced(rows: int, most: int) -> np.ndarray:
    """Up to `most` of the numbers below `rows`."""
    count = min(most, rows)
    return np.arange(count) * rows // max(count, 1)


@lru_cache(maxsize=16)
def _builtin(choice: ProblemChoice) -> Dataset:
    return Dataset.from_arrays(**arrays(choice))


def _frozen_copy(array: np.ndarray) -> np.ndarray:
    copy = np.array(array, order="C")
    copy.flags.writeable = False
    return copy


def _split(
    rows: int, validation: float, test: float, chronological: bool, seed: int
) -> list[np.ndarray]:
    for name, share in (("validation", validation), ("test", test)):
        if not 0 <= share < 1:
            raise Refusal(f"{name} must be a share from 0 to below 1, not {share!r}")
    held = [max(1, round(share * rows)) if share else 0 for share in (validation, test)]
    training = rows - sum(held)
    if training < MIN_TRAINING_ROWS:
        raise Refusal(
            f"at least {MIN_TRAINING_ROWS} training rows are needed, but {rows} rows with "
            f"{sum(held)} held out leave {max(training, 0)}"
        )
    order = np.arange(rows) if chronological else np.random.default_rng(seed).permutation(rows)
    return [_frozen_copy(np.sort(part)) for part in np.split(order, [training, training + held[0]])]
