"""Evolve, refine and prune, then choose on the validation rows."""

import time
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from core.dataset import Dataset
from core.fitting.front import Entry, Fit, Progress
from core.fitting.network import Network
from core.fitting.prune import pruned
from core.fitting.refine import refine
from core.fitting.rows import Rows, spaced
from core.fitting.scores import r_squared
from core.model import Model
from core.run import Run

Listener = Callable[[Progress], object]


def fit(
    data: Dataset, *, max_time: float | None = None, generations: int | None = None, seed: int = 0,
    guard: bool = True, progress: Listener | None = None,
) -> Fit:  # fmt: skip
    """Search for `max_time` seconds or `generations` generations; with neither, for 2 seconds."""
    warm_up()
    seconds = max_time or (np.inf if generations else 2.0)
    run, start, share = Run(data, seed=seed), time.perf_counter(), 0.0
    try:
        while share < 1:
            run.step()
            share = max(
                2 * (time.perf_counter() - start) / seconds,
                run.generation / (generations or np.inf),
            )
            if progress:
                progress(
                    Progress(min(share, 1), run.generation, run.best.n_weights, 1 - run.best.mse)
                )
    except KeyboardInterrupt:
        return _chosen(data, list(_pruned(run, guard)), run.generation, True)
    return front_of(run, guard=guard)


def front_of(
    run: Run, *, max_time: float | None = None, guard: bool = True, progress: Listener | None = None
) -> Fit:
    """The front of a run's present population, refined and pruned. The run is left as it is."""
    return _chosen(run.data, list(_pruned(run, guard)), run.generation, False)


def _pruned(run: Run, guard: bool) -> Iterator[Model]:
    data = run.data
    rows, network = Rows.of(data, spaced(data.train, 5000)), Network.of(run.best.model)
    yield Network.constant(0).model(data, guard)
    yield network.model(data, guard)
    refined = refine(network, rows, 10)
    while smaller := pruned(refined, refined.mse):
        yield refined.network.model(data, guard)
        refined = refine(smaller.network, rows, 5)


def _chosen(data: Dataset, models: list[Model], generations: int, interrupted: bool) -> Fit:
    front: list[Entry] = []
    parts = data.part("train"), data.part("validation" if len(data.validation) else "train")
    for model in sorted(models, key=lambda model: model.n_weights):
        train, held = (float(np.mean((model.predict(X) - y) ** 2)) for X, y in parts)
        if not front or held < front[-1].validation_mse:
            front.append(Entry(model, train, held, r_squared(held, parts[1][1])))
    enough = 1.02 * front[-1].validation_mse
    pick = next(at for at, entry in enumerate(front) if entry.validation_mse <= enough)
    return Fit(tuple(front), pick, generations, interrupted)


@cache
def warm_up() -> None:
    """Compile every kernel that a fit needs."""
    X = np.random.default_rng(0).random((40, 3))
    run = Run(Dataset.from_arrays(X, X[:, 0] * X[:, 1]))
    run.step()
    front_of(run)
