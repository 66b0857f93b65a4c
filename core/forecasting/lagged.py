"""A fit on a table's lags, in which a trend cannot run into the guard.

The search sees y[t] − y[t−1] and the inputs y[t−1] − y[t−k]. These differences then become nodes of
its networks, which are thus ordinary models of the lags, to be printed, saved and exported.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.preparing.recipe import Recipe
from core.fitting import Entry, Fit, fit
from core.fitting.budget import Budget
from core.fitting.front import without_gaps
from core.fitting.law import TINY
from core.fitting.pipeline import Listener
from core.fitting.scores import clearly_lower, r_squared
from core.forecasting.stationarity import returns_to_mean
from core.model.guard import widened
from core.model.model import Model
from core.model.network import NetworkBody
from core.model.tree import MAX_TREE_SIZE, Tree

_SUM = 2  # the polynomial w₀ + w₁·a + w₂·b
_ROOM = 10  # training ranges, by which the level may move before the guard acts on it
_TESTED_ROWS, _TESTED_LAGS = 5_000, 24
_CLEAR_WIN = 2.5  # standard errors


def search_for(data: Dataset, recipe: Recipe | None) -> Callable[..., Fit]:
    """`fit`, or its like if the target's lags are inputs and it has no level to return to."""
    inputs = enumerate(recipe.inputs if recipe else ())
    lags = [at for at, item in inputs if recipe and item.lag and item.column == recipe.target]
    if not lags or len(data.y) <= TINY or _is_stationary(data, lags):
        return fit
    return partial(_fit_both, lags)


def _fit_both(
    lags: list[int],
    data: Dataset,
    *,
    max_time: float | None = None,
    generations: int | None = None,
    progress: Listener | None = None,
    **options: Any,
) -> Fit:
    """Half the time goes to the differences, which are kept unless levels clearly do better."""
    seconds = Budget(max_time, generations).seconds / 2

    def search(rows: Dataset, half: int) -> Fit:
        return fit(
            rows,
            max_time=max(seconds, 0.001) if seconds < np.inf else None,
            generations=generations,
            formulas=half > 0,  # Only a network can take the differences in as nodes.
            progress=progress
            and (lambda now: progress(replace(now, share=(half + now.share) / 2))),
            **options,
        )

    differences = _in_levels(search(_differenced(data, lags), 0), data, lags)
    if differences.interrupted:
        return differences
    try:
        levels = search(data, 1)
    except KeyboardInterrupt:
        return replace(differences, interrupted=True)
    part = levels.data.choosing_part
    rows = np.intersect1d(getattr(levels.data, part), getattr(differences.data, part))
    own, other = (
        ((each.model.predict(data.X[rows]) - data.y[rows]) / data.y_transform.scale) ** 2
        for each in (levels, differences)
    )
    if len(rows) and clearly_lower(own, other, _CLEAR_WIN):
        return levels
    return replace(differences, interrupted=levels.interrupted)


def _is_stationary(data: Dataset, lags: list[int]) -> bool:
    rows = data.train[-_TESTED_ROWS:]
    earlier = data.X[rows][:, lags[: min(_TESTED_LAGS, 1 + len(rows) // 10)]]
    return returns_to_mean(data.y[rows] - earlier[:, 0], earlier[:, 0], np.diff(earlier))


def _differenced(data: Dataset, lags: list[int]) -> Dataset:
    """The columns keep their places, so that of y[t−1] is 0."""
    X, last = data.X.copy(), data.X[:, lags[0]]
    X[:, lags] = last[:, None] - X[:, lags]
    return replace(data, X=X, y=data.y - last)


def _in_levels(found: Fit, data: Dataset, lags: list[int]) -> Fit:
    split = found.data
    data = replace(data, train=split.train, validation=split.validation, test=split.test)
    parts = ["train", data.choosing_part]

    def entry(model: Model) -> Entry:
        train, held = (float(model.squared_errors(*data.part(part)).mean()) for part in parts)
        return Entry(model, train, held, r_squared(held, data.part(parts[1])[1] / scale))

    scale, guard = data.y_transform.scale, found.model.guard
    mean = Model.from_weights(Tree((_SUM, -1, -1)), np.zeros((3, 6)), data, guard)
    front, pick, every = [entry(mean)], 0, []
    for at, each in enumerate(found.front):
        if 2 * each.model.tree.size + 3 <= MAX_TREE_SIZE:
            every.append(model := entry(_with_differences(each.model, data, lags)))
            if model.validation_error < front[-1].validation_error:
                while len(front) > 1 and front[-1].n_weights >= model.n_weights:
                    front.pop()
                front.append(model)
                pick = len(front) - 1 if at <= found.pick else min(pick, len(front) - 1)
    filled, pick = without_gaps(front, pick, every)
    return replace(found, front=filled, pick=pick, data=data)


def _with_differences(model: Model, data: Dataset, lags: list[int]) -> Model:
    """y[t−1] plus `model`, each of whose differences is a node with the guard of its leaf."""
    x, y, last = data.x_transform, data.y_transform, lags[0]
    ranges = data.ranges.copy()
    room = _ROOM * np.ptp(ranges[lags]) or 1.0
    ranges[lags] = ranges[lags].min() - room, ranges[lags].max() + room
    loci: list[tuple[int, Any, Any]] = []  # gene, weights and bounds, in prefix order

    def add_sum(weights: list[float], unit: float, bounds: np.ndarray, *columns: int) -> None:
        loci.append((_SUM, np.append(np.array(weights) / unit, np.zeros(3)), bounds))
        loci.extend((-1 - c, np.zeros(6), x.column(c).apply(widened(ranges[c]))) for c in columns)

    change, network = model.y_transform, model.network
    weights = [x.mean[last] + change.mean - y.mean, x.scale[last], change.scale]
    add_sum(weights, y.scale, y.apply(widened(ranges[last])), last)
    for gene, own, bounds in zip(network.tree.genes, network.weights, network.bounds, strict=True):
        if (column := -1 - gene) in lags:
            gap = model.x_transform.column(column)
            weights = [x.mean[last] - x.mean[column] - gap.mean, x.scale[last], -x.scale[column]]
            add_sum(weights, gap.scale, bounds, last, column)
        else:
            loci.append((gene, own, bounds))
    genes, all_weights, all_bounds = zip(*loci, strict=True)
    body = NetworkBody(Tree(genes), np.array(all_weights), np.array(all_bounds))
    law = model.law or not model.input_ranges()  # A constant step cannot blow up.
    return replace(model, x_transform=x, body=body, y_transform=y, ranges=ranges, law=law)
