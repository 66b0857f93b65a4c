"""A forecast with its evidence, in numbers and in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.data.reading.cells import counted
from core.forecasting.autoregression import FADE
from core.forecasting.differences import Differences
from core.forecasting.reading import Series
from core.model.formula import PRINTED, Formula

LABELS = {
    "network": "the network",
    "linear": "linear autoregression",
    "seasonal_naive": "seasonal naive",
    "naive": "naive",
}


@dataclass(frozen=True, eq=False)
class Forecast:
    """`values` lie between `low` and `high` with the probability `level`.

    `errors` are each method's mean absolute error in back-tests from so many `origins`, and
    `weights` its share in `values`. The network's `formula` is that of the series' `differences`,
    which go by `names`.
    """

    series: Series
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray
    level: float
    period: int
    errors: Mapping[str, float]
    weights: Mapping[str, float]
    origins: int
    differences: Differences
    formula: Formula
    names: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def dates(self) -> list[Any]:
        """ISO 8601 text, or numbers if the times are."""
        return self.series.times(len(self.series.filled) + np.arange(len(self.values)))

    @property
    def winner(self) -> str:
        return min(self.errors, key=self.errors.__getitem__)

    @property
    def verdict(self) -> str:
        shares = sorted(self.weights.items(), key=lambda item: -item[1])
        *others, last = (f"{LABELS[name]} ({weight:.0%})" for name, weight in shares)
        used = f"averages {', '.join(others)} and {last}"
        if not others:
            used = f"is by {LABELS[shares[0][0]]} alone"
        won = "has the least error" if self.winner == "network" else "beats the network"
        return (
            f"In back-tests from {counted(self.origins, 'origin')}, {LABELS[self.winner]} {won}. "
            f"The forecast {used}."
        )

    @property
    def equations(self) -> str:
        """How the differences are taken, and the network's formula for the next of them."""
        own, *others = zip(self.series.names, self.names, strict=True)
        used = {self.formula.model.names[at] for at in self.formula.model.input_ranges()}
        lines = self.differences.lines(*own) + [
            f"{name}[t] = {column}[t], with the same differences"
            for column, name in others
            if name != column and any(item.startswith(f"{name}[") for item in used)
        ]
        network = self.formula.written(replace(PRINTED, name=str))
        return "\n".join([*lines, network.replace("[t] = ", "[t] ≈ ", 1)])

    @property
    def method(self) -> str:
        """What the equations leave unsaid."""
        differences = self.differences
        text = f"The season is {self.period} steps." if self.period > 1 else "There is no season."
        if not self.formula.model.input_ranges():
            text += (
                f" The search finds no pattern in {self.names[0]}, so the network is a constant."
            )
        else:
            fades = f", and keeps {FADE:.0%} of its effect at each" * differences.twice
            text += f" The network (≈) is run forward step by step{fades}."
        if differences.twice and differences.damping < 1:
            text += f" Each step keeps {differences.damping:.1%} of the drift."
        return text


def columns_of(forecasts: Sequence[Forecast]) -> dict[str, list[Any]]:
    """A row for each step of each series."""
    first = forecasts[0]
    target, share = first.series.names[0], f"{100 * first.level:g}%"
    columns: dict[str, list[Any]] = {}
    for each in forecasts:
        part: dict[str, Any] = {
            **{name: [level] * len(each.values) for name, level in each.series.key.items()},
            each.series.time_name: each.dates,
            f"{target} (forecast)": each.values.tolist(),
            f"{target} ({share} low)": each.low.tolist(),
            f"{target} ({share} high)": each.high.tolist(),
        }
        for name, values in part.items():
            columns.setdefault(name, []).extend(values)
    return columns
