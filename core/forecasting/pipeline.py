"""A forecast from end to end: period, differences, back-tests, the average and its interval."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import Dataset
from core.data.options import AUTO
from core.data.reading.cells import counted, listed, quoted
from core.data.reading.table import Table, read_table
from core.fitting import fit
from core.fitting.blas import one_thread
from core.forecasting import autoregression
from core.forecasting.back_test import BackTest
from core.forecasting.differences import Differences
from core.forecasting.period import choose_period
from core.forecasting.reading import Series, read_series, series_of
from core.forecasting.result import Forecast
from core.forecasting.settings import ForecastSettings
from core.model.formula import readable
from core.model.model import Model
from core.support.refusal import Refusal

_REFITS = 2  # among the back-tests' origins
_USUAL_HORIZON = 12  # of a series without a season

Progress = Callable[[float], object]


def forecast(
    source: str | os.PathLike[str] | Table | ArrayLike,
    target: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    time: str | None = None,
    dates: str = AUTO,
    **settings: Any,
) -> list[Forecast]:
    """One for each series of a file, a data frame, a pandas series or an array.

    `settings` are those of `ForecastSettings`, such as `horizon`.
    """
    how = ForecastSettings(**settings)
    data: Any = source
    if isinstance(data, str | os.PathLike):
        data = read_table(data)
    elif hasattr(data, "to_csv"):  # As text, its dates, gaps and labels are read as a file's are.
        indexed = data.index.dtype.kind not in "iu" or any(data.index.names)
        frame = data if hasattr(data, "columns") else data.to_frame(str(data.name or "y"))
        text = frame.rename(columns=str).to_csv(index=indexed, na_rep="NA")
        data = read_table(text.encode(), expected_decimal=".")
    if isinstance(data, Table):
        return forecast_series(read_series(data, target, inputs, time, dates), how)
    return forecast_series([series_of(data, target or "y")], how)


def forecast_series(
    every: Sequence[Series], settings: ForecastSettings, progress: Progress = lambda share: None
) -> list[Forecast]:
    """A series that cannot be forecast is left out with a note, unless none can."""
    forecasts, problems = [], []
    for at, series in enumerate(every):
        try:
            with one_thread():
                share = partial(lambda at, own: progress((at + own) / len(every)), at)
                forecasts.append(_forecast(series, settings, share))
        except Refusal as problem:
            problems.append(f"No forecast for {series.label}. " * bool(series.key) + str(problem))
    if not forecasts:
        raise Refusal(problems[0])
    return [replace(forecasts[0], notes=(*problems, *forecasts[0].notes)), *forecasts[1:]]


def _forecast(series: Series, settings: ForecastSettings, progress: Progress) -> Forecast:
    if series.problem:
        raise Refusal(series.problem)
    period, notes = choose_period(series.values[0], series.calendar.periods, settings.period)
    series = series.refilled(period)
    y, count = series.values[0], len(series.filled)
    usual = min(2 * period if period > 2 else _USUAL_HORIZON, count // 2, 1_000)
    if (steps := settings.horizon or usual) > count:
        raise Refusal(
            f"A horizon of {steps:,} is past the limit for this series, which is its own length: "
            f"{counted(count, 'step')}."
        )
    test = BackTest(y, series.filled, period, steps)
    differences, plain = test.differences()
    series = _with_useful_inputs(series, differences, period, int(test.origins[0]))
    if series.names[1:]:
        notes.append(f"Earlier values of {listed([*map(quoted, series.names[1:])])} are inputs.")
    values, names = series.values, _names(series.names, differences)

    runs: dict[str, list[np.ndarray]] = {"network": [], "linear": []}
    blocks = [*np.array_split(test.origins, min(_REFITS, len(test.origins))), np.array([count])]
    for at, origins in enumerate(blocks):
        known = values[:, : origins[0]]
        search = partial(
            _search, settings, partial(lambda at, own: progress((at + own) / len(blocks)), at)
        )
        tuned = differences.tuned(known[0])
        network, model, rows = autoregression.searched(known, tuned, period, names, search)
        linear = autoregression.linear(known, plain.tuned(known[0]), period)
        runs["network"].append(network.run(values, origins, steps))
        runs["linear"].append(linear.run(values, origins, steps))
    paths = {name: np.vstack(parts) for name, parts in runs.items()}
    for name, lag in [("seasonal_naive", period)] * (period > 1) + [("naive", 1)]:
        paths[name] = y[np.concatenate(blocks)[:, None] - lag + np.arange(steps) % lag]

    tested = {name: each[:-1] for name, each in paths.items()}
    weights = test.weights(tested)
    floor = 0.0 if y.min() >= 0 else -np.inf  # Counts and amounts stay so.
    average = np.maximum(sum(weight * paths[name] for name, weight in weights.items()), floor)
    scale = Differences(log=differences.log and bool(average.min() > 0))
    margins, centre = test.margins(average[:-1], scale, settings.level), scale.scaled(average[-1])
    if (reach := count - test.origins[0]) < steps:
        notes.append(f"Back-tests reach {reach} steps; beyond them the interval is extrapolated.")
    return Forecast(
        series,
        average[-1],
        np.maximum(scale.unscaled(centre - margins), floor),
        scale.unscaled(centre + margins),
        settings.level,
        period,
        {name: test.error(each) for name, each in tested.items()},
        weights,
        len(test.origins),
        tuned,
        readable(model, rows),
        names,
        (*series.notes, *notes),
    )


def _with_useful_inputs(
    series: Series, differences: Differences, period: int, known: int
) -> Series:
    """Those that were named, or else those whose lags have a linear effect."""
    if series.named_inputs or len(series.values) == 1:
        return series
    model = autoregression.linear(series.values[:, :known], differences, period)
    kept = sorted({0, *(column for column, _ in model.lags)})
    return replace(series, values=series.values[kept], names=tuple(series.names[at] for at in kept))


def _names(columns: Sequence[str], differences: Differences) -> tuple[str, ...]:
    """Of the differenced columns."""
    own = next(name for name in ("w", "ww", f"w_{columns[0]}") if name not in columns)
    if not differences.lost:
        return (own if differences.log else columns[0], *columns[1:])
    return own, *(f"Δ{name}" for name in columns[1:])


def _search(settings: ForecastSettings, progress: Progress, data: Dataset) -> Model:
    found = fit(
        data,
        generations=settings.generations,
        seed=settings.seed,
        formulas=False,  # Its own forecasts could leave a formula's domain.
        progress=lambda now: progress(now.share),
    )
    if found.interrupted:
        raise KeyboardInterrupt
    return found.model
