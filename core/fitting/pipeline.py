"""Run a search within its budget, and hand back the front of what it found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module

import numpy as np

from core.data.dataset import Dataset
from core.evolve.run import Run
from core.fitting import budget as budgets
from core.fitting.blas import one_thread
from core.fitting.budget import Budget
from core.fitting.candidates import Candidates
from core.fitting.front import Entry, Fit, Progress
from core.fitting.harvest import Harvest
from core.fitting.law import TINY
from core.fitting.network import Network
from core.fitting.outliers import outliers
from core.fitting.rows import Rows, distinct, rare_rows, spaced, stratified
from core.fitting.scores import FEWEST_JUDGES, r_squared
from core.fitting.search import Search
from core.model.guard import bounds_of
from core.support.fields import SEED

Listener = Callable[[Progress], object]

# A large table is sampled. These sizes suit the default budget, and grow with it.
_FOLD_ROWS, _MOST_FOLD_ROWS = 2_500, 20_000
_LAST_ROWS, _MOST_LAST_ROWS = 10_000, 100_000
_CELLS, _MOST_CELLS = 2_000_000, 20_000_000
_FEWEST_ROWS = 300
_WATCHED_ROWS = 2_000


def fit(
    data: Dataset,
    *,
    max_time: float | None = None,
    generations: int | None = None,
    seed: int = 0,
    guard: bool = True,
    keep_outliers: bool = False,
    progress: Listener | None = None,
) -> Fit:
    """Search for `max_time` seconds or `generations` generations; with neither, for 2 seconds.

    A KeyboardInterrupt, also one raised by `progress`, ends the search and keeps its best so far.
    Score the result on its own `data`: a tiny table gives all its rows to training.
    """
    if len(data.y) <= TINY and max(len(data.validation), len(data.test)) < FEWEST_JUDGES:
        every = np.arange(len(data.y))
        data = replace(data, train=every, validation=every[:0], test=every[:0])
    budget = Budget(max_time, generations)
    warm_up()
    if len(data.train) <= 2 * _MOST_FOLD_ROWS:  # The committee's import must not use up the time.
        import_module("scipy.optimize")
    budget.restart()
    return fit_within(budget, data, seed, guard, progress, keep_outliers=keep_outliers)


def fit_within(
    budget: Budget,
    data: Dataset,
    seed: int,
    guard: bool,
    progress: Listener | None = None,
    *,
    whole_front: bool = True,
    keep_outliers: bool = False,
) -> Fit:
    """`fit`, on a budget whose clock already runs."""
    seed = SEED.check("seed", seed)
    with _reproducibly():
        data, suspects = (data, ()) if keep_outliers else _without_outliers(data)
        rows, more_rows, rare = _samples(data, budget.effort)
        candidates = _candidates(data, rows, rare, guard, budget, whole_front)
        search = Search(rows, more_rows, data.x_transform, budget, seed)
        watch = _watcher(data, rows, budget, progress)
        interrupted = _follow(search, budget, watch, candidates if whole_front else None)
        front, pick, cut_short = _front(candidates, search, budget)
        return Fit(front, pick, budget.generations, interrupted or cut_short, data, suspects)


def front_of(
    run: Run, *, max_time: float | None = None, guard: bool = True, progress: Listener | None = None
) -> Fit:
    """The front of a run's best trees, refined and pruned. The run is left as it is."""
    budget = Budget(max_time, None)
    warm_up()
    budget.restart()
    with _reproducibly():
        rows, _, rare = _samples(run.data, budget.effort)
        candidates = _candidates(run.data, rows, rare, guard, budget, True)
        candidates.keep(Network.of(run.best.model))
        harvest, watch = Harvest(run, rows), _watcher(run.data, rows, budget, progress)
        interrupted = _follow(harvest, budget, watch, candidates)
        front, pick, cut_short = _front(candidates, harvest, budget)
        return Fit(front, pick, run.generation, interrupted or cut_short, run.data, ())


@cache
def warm_up() -> None:
    """Compile every kernel that a fit needs."""
    X = np.random.default_rng(0).random((40, 3))
    fit_within(Budget(None, 1), Dataset.from_arrays(X, np.exp(X[:, 0] * X[:, 1])), 0, True)


@contextmanager
def _reproducibly() -> Iterator[None]:
    """BLAS sums differ by thread count. A trial that overflows is simply rejected."""
    with one_thread(), np.errstate(all="ignore"):
        yield


def _without_outliers(data: Dataset) -> tuple[Dataset, tuple[int, ...]]:
    """Test rows stay, or the test score would flatter."""
    if len(rows := outliers(data)):
        train, validation = (np.setdiff1d(part, rows) for part in (data.train, data.validation))
        data = replace(data, train=train, validation=validation)
    return data, tuple(rows.tolist())


def _samples(data: Dataset, effort: float) -> tuple[Rows, Rows, np.ndarray]:
    """Training rows for the folds, more of them for the last network, and rare levels' numbers."""
    cells = min(_CELLS * effort, _MOST_CELLS) / data.n_inputs
    last = max(int(min(_LAST_ROWS * effort, _MOST_LAST_ROWS, cells)), _FEWEST_ROWS)
    folded = max(int(min(_FOLD_ROWS * effort**0.5, _MOST_FOLD_ROWS, cells / 4)), _FEWEST_ROWS)
    more = stratified(data.X, data.train, last)
    more = more[distinct(data.X[more], data.y[more])]
    rare = rare_rows(data.X, more, folded)
    return Rows.of(data, np.union1d(spaced(more, folded), rare)), Rows.of(data, more), rare


def _candidates(
    data: Dataset, rows: Rows, rare: np.ndarray, guard: bool, budget: Budget, whole_front: bool
) -> Candidates:
    """Also start the search's clock, keeping back time to measure models on every row."""
    data.part("train")
    start = budgets.clock()
    candidates = Candidates(data, rows, rare, guard)
    one_node = budgets.clock() - start
    margin = min(budget.seconds, 4) * (0.08 if whole_front else 0.025)
    budget.begin_search(margin + one_node * (25 if whole_front else 12))
    return candidates


def _follow(
    search: Search | Harvest,
    budget: Budget,
    watch: Callable[[Network], object],
    candidates: Candidates | None,
) -> bool:
    """Step `search` until it or the budget ends; return whether it was interrupted."""
    try:
        for network in search.steps():
            budget.steps += 1
            if candidates:
                candidates.add(network)
            watch(search.chosen)
            if budget.share >= 1:
                break
    except KeyboardInterrupt:
        return True
    return False


def _front(
    candidates: Candidates, search: Search | Harvest, budget: Budget
) -> tuple[tuple[Entry, ...], int, bool]:
    """The front, its pick, and whether Ctrl-C came while it was filled, which leaves it shorter."""
    try:
        return *candidates.front(search.chosen, search.law, budget), False
    except KeyboardInterrupt:
        budget.end()
        return *candidates.front(search.chosen, search.law, budget), True


def _watcher(
    data: Dataset, rows: Rows, budget: Budget, progress: Listener | None
) -> Callable[[Network], object]:
    if progress is None:
        return lambda network: None
    held = Rows.of(data, spaced(data.validation, _WATCHED_ROWS)) if len(data.validation) else rows

    @lru_cache(maxsize=1)
    def score(network: Network) -> float:
        guesses = network.values(held.columns, bounds_of(network.values(rows.columns)))[0]
        return r_squared(held.mse(guesses), held.y)

    return lambda network: progress(
        Progress(min(budget.share, 1), budget.generations, network.n_weights, score(network))
    )
