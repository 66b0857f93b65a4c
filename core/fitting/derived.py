"""Inputs derived from the table's, which a network may read beside them.

A polynomial spends many weights on a long tail or a plateau, and swings beyond them. So growth is
also offered the logarithm of a skewed input, and smooth steps tanh(k·(x − c)) along each.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor, log10

import numpy as np

from core.data.dataset import MAX_INPUTS, Dataset
from core.data.transform import Transform, standardising
from core.fitting.parts import call, fitted, fixed, total
from core.model.expression import Sum

_FEWEST_LEVELS = 4  # A parabola passes through any three.
_FEWEST_ROWS, _FEWEST_STEP_ROWS = 30, 150  # On fewer, more inputs only give chance more to fit.
_SKEWED = 1.0
_CENTRES = (0.2, 0.5, 0.8)  # of the steps, as quantiles; 1/k is the standard deviation
_APART = 0.3  # standard deviations, at the least, between two centres


@dataclass(frozen=True, eq=False)
class DerivedInputs:
    """`transform` standardises the table's inputs, and then the `expressions`."""

    expressions: tuple[Sum, ...]
    transform: Transform[np.ndarray]
    ranges: np.ndarray  # of the table's inputs

    @property
    def width(self) -> int:
        return len(self.ranges)

    @cached_property
    def constants(self) -> dict[int, int]:
        """By column, how many each derived input prints."""
        return {at: own.n_weights for at, own in enumerate(self.expressions, self.width)}

    def sources(self, columns: Sequence[int]) -> Iterator[int]:
        """The table's inputs behind each of the `columns`."""
        for at in columns:
            yield from [at] if at < self.width else self.expressions[at - self.width].columns

    def extended(self, columns: np.ndarray) -> np.ndarray:
        """Standardised inputs × rows, and below them the derived ones, or 0 where undefined."""
        mean, scale, width = self.transform.mean, self.transform.scale, self.width
        X = np.clip(mean[:width] + scale[:width] * columns.T, *self.ranges.T)
        values = np.array([expression.values(X) for expression in self.expressions])
        values = (values - mean[width:, None]) / scale[width:, None]
        return np.vstack((columns, np.nan_to_num(values, posinf=0, neginf=0)))


def derived_inputs(
    data: Dataset, X: np.ndarray, columns: Sequence[int], more: Sequence[Sum] = ()
) -> DerivedInputs | None:
    """Those that suit the `columns` in the training rows `X`, and then `more`."""
    expressions = list[Sum]()
    for column in columns:
        if len(np.unique(X[:, column])) >= _FEWEST_LEVELS:
            expressions += _of_input(X, column, data.ranges[column, 0])
    expressions += more
    if not expressions or len(X) < _FEWEST_ROWS or data.n_inputs + len(expressions) > MAX_INPUTS:
        return None
    x, each = data.x_transform, [standardising(own.values(X)) for own in expressions]
    means, scales = [own.mean for own in each], [own.scale for own in each]
    transform = Transform(np.append(x.mean, means), np.append(x.scale, scales))
    return DerivedInputs(tuple(expressions), transform, data.ranges)


def _of_input(X: np.ndarray, column: int, lowest: float) -> Iterator[Sum]:
    """A skewed input's steps are along its logarithm."""
    base: int | Sum = column
    x = X[:, column]
    if lowest >= 0 and _skewness(x) > _SKEWED:
        shift = [] if lowest else [fitted(float(f"{np.median(x[x > 0]) / 2:.1g}"))]
        logarithm = call("ln", fixed(1, column), *shift)
        if abs(_skewness(logs := logarithm.values(X))) < _skewness(x):
            base, x = logarithm, logs
            yield logarithm
    width, last = standardising(x).scale, -np.inf
    if len(X) < _FEWEST_STEP_ROWS or not width > 1e-300:
        return
    for centre in np.quantile(x, _CENTRES).tolist():
        if centre - last > _APART * width:
            last = round(centre, 1 - floor(log10(width)))
            shifted = total(fixed(1, base), fitted(-last)) if last else base
            yield call("tanh", fitted(float(f"{1 / width:.2g}"), shifted))


def _skewness(x: np.ndarray) -> float:
    return float(np.mean(standardising(x).apply(x) ** 3))
