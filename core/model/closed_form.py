"""The body of a model that is one closed formula. It works in the user's units throughout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data.transform import Transform
from core.model.body import Step
from core.model.expression import FUNCTIONS, Sum
from core.model.guard import bounds_of


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """`bounds[step]` are the guard's, which acts unless the formula has been shown to be a law."""

    expression: Sum
    bounds: np.ndarray

    @classmethod
    def measured(cls, expression: Sum, X: np.ndarray) -> "ClosedForm":
        """With bounds for the training rows `X`. They stay clear of 0, where domains end."""
        body = cls(expression, np.zeros((len(steps_of(expression)), 2)))
        values = np.array([*body._values(X, clip=False)[0].values()])
        bounds, low, high = bounds_of(values), values.min(axis=1), values.max(axis=1)
        bounds[:, 0] = np.where(low >= 0, np.maximum(bounds[:, 0], low / 2), bounds[:, 0])
        bounds[:, 1] = np.where(high <= 0, np.minimum(bounds[:, 1], high / 2), bounds[:, 1])
        return cls(expression, bounds)

    @property
    def n_weights(self) -> int:
        return max(self.expression.n_weights, 1)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        pairs = zip(steps_of(self.expression), self.bounds.tolist(), strict=True)
        return tuple(replace(step, bounds=(low, high)) for step, (low, high) in pairs)

    def evaluate(
        self, X: np.ndarray, transform: Transform[np.ndarray], clip: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        return self.computed(X, clip)

    def computed(self, X: np.ndarray, clip: bool) -> tuple[np.ndarray, np.ndarray]:
        """NaN for a row on which any step is undefined."""
        values, clipped = self._values(X, clip)
        defined = np.logical_and.reduce([np.isfinite(value) for value in values.values()])
        return np.where(defined, values["z0"], np.nan), clipped

    def faults(self, X: np.ndarray, clip: bool) -> Iterator[tuple[str, np.ndarray]]:
        """What the formula cannot do, and on which rows that is the first thing to go wrong."""
        values, sound = self._values(X, clip)[0], np.ones(len(X), np.bool_)
        for step in self.steps:
            causes = []
            for name, power in step.factors:
                causes.append(("divides by 0", (values[name] == 0) & (power < 0)))
                is_root = bool(power % 1)
                causes.append(("takes a root of a negative number", (values[name] < 0) & is_root))
            if step.function == "ln":
                causes.append(("takes ln of 0 or a negative number", _total(step, values) <= 0))
            for cause, rows in [*causes, ("overflows", ~np.isfinite(values[step.name]))]:
                if (rows := rows & sound).any():
                    sound &= ~rows
                    yield cause, rows

    def _values(self, X: np.ndarray, clip: bool) -> tuple[dict[str, np.ndarray], np.ndarray]:
        values, clipped = dict[str, np.ndarray](), np.zeros(len(X), np.bool_)
        for step in self.steps:
            if step.column is None:
                with np.errstate(all="ignore"):
                    total = _total(step, values) + np.zeros(len(X))
                    # Or exp(−1/0) would pass for 0, and a clipped infinity for a bound.
                    value = np.where(np.isfinite(total), FUNCTIONS[step.function][0](total), np.nan)
            else:
                value = X[:, step.column]
            if clip:
                clipped |= (value < step.bounds[0]) | (value > step.bounds[1])
                value = np.clip(value, *step.bounds)
            values[step.name] = value
        return values, clipped


def steps_of(expression: Sum) -> list[Step]:
    """Without bounds. A sum that occurs twice is one step."""
    names: dict[int | Sum, str] = {c: f"u{at}" for at, c in enumerate(expression.columns, 1)}
    steps = [Step(names[column], (0, 0), column, own_units=True) for column in expression.columns]
    sums = list(dict.fromkeys(expression.sums()))
    for node, inner in zip(reversed(range(len(sums))), sums, strict=True):
        names[inner] = f"z{node}"
        terms = tuple(
            (term.weight, tuple((names[power.base], power.exponent) for power in term.powers))
            for term in inner.terms
        )
        steps.append(Step(names[inner], (0, 0), None, terms, node, inner.function, True))
    return steps


def _total(step: Step, values: dict[str, np.ndarray]) -> np.ndarray:
    total = np.zeros(1)
    with np.errstate(all="ignore"):
        for weight, factors in step.terms:
            term = np.full(1, weight)
            for name, power in factors:
                term = term * values[name] ** power
            total = total + term
    return total
