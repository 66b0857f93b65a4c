"""Run a search within its budget, and hand back the front of what it found."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import numpy as np
from threadpoolctl import ThreadpoolController

from core.dataset import Dataset
from core.fields import SEED
from core.fitting import budget as budgets
from core.fitting.budget import Budget
from core.fitting.candidates import Candidates
from core.fitting.front import Fit, Progress
from core.fitting.harvest import Harvest
from core.fitting.network import Network, bounds_of
from core.fitting.rows import Rows, spaced
from core.fitting.scores import r_squared
from core.fitting.search import Search
from core.run import Run

Listener = Callable[[Progress], object]

# A large table is sampled. These sizes suit the default budget, and grow with it.
_FOLD_ROWS, _MOST_FOLD_ROWS = 2_500, 20_000
_LAST_ROWS, _MOST_LAST_ROWS = 10_000, 100_000
_CELLS, _MOST_CELLS = 2_000_000, 20_000_000
_FEWEST_ROWS = 300
_WATCHED_ROWS = 2_000


def fit(
    data: Dataset, *, max_time: float | None = None, generations: int | None = None, seed: int = 0,
    guard: bool = True, progress: Listener | None = None,
) -> Fit:  # fmt: skip
    """Search for `max_time` seconds or `generations` generations; with neither, for 2 seconds.

    A KeyboardInterrupt, also one raised by `progress`, ends the search and keeps its best so far.
    """
    budget = Budget(max_time, generations)
    warm_up()
    budget.restart()
    return fit_within(budget, data, seed, guard, progress)


def fit_within(
    budget: Budget, data: Dataset, seed: int, guard: bool, progress: Listener | None = None,
    *, whole_front: bool = True,
) -> Fit:  # fmt: skip
    """`fit`, on a budget whose clock already runs."""
    seed = SEED.check("seed", seed)
    with _reproducibly():
        rows, more_rows = _samples(data, budget.effort)
        candidates = _candidates(data, rows, guard, budget, whole_front)
        search = Search(rows, more_rows, data.scaling, budget, seed)
        watch = _watcher(data, rows, budget, progress)
        interrupted = _follow(search, budget, watch, candidates if whole_front else None)
        return _result(candidates, search.chosen, budget, budget.generations, interrupted)


def front_of(
    run: Run, *, max_time: float | None = None, guard: bool = True, progress: Listener | None = None
) -> Fit:
    """The front of a run's best trees, refined and pruned. The run is left as it is."""
    budget = Budget(max_time, None)
    warm_up()
    budget.restart()
    with _reproducibly():
        rows = _samples(run.data, budget.effort)[0]
        candidates = _candidates(run.data, rows, guard, budget, True)
        candidates.keep(Network.of(run.best.model))
        harvest, watch = Harvest(run, rows), _watcher(run.data, rows, budget, progress)
        interrupted = _follow(harvest, budget, watch, candidates)
        return _result(candidates, harvest.chosen, budget, run.generation, interrupted)


@cache
def warm_up() -> None:
    """Compile every kernel that a fit needs."""
    X = np.random.default_rng(0).random((40, 3))
    fit_within(Budget(None, 1), Dataset.from_arrays(X, np.exp(X[:, 0] * X[:, 1])), 0, True)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _reproducibly() -> Iterator[None]:
    """BLAS sums differ by thread count. A trial that overflows is simply rejected."""
    with _thread_pools().limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
        yield


def _samples(data: Dataset, effort: float) -> tuple[Rows, Rows]:
    """Training rows for the folds, and more of them for the last network."""
    cells = min(_CELLS * effort, _MOST_CELLS)
    last = min(_LAST_ROWS * effort, _MOST_LAST_ROWS, cells / data.n_inputs)
    more_rows = Rows.of(data, spaced(data.train, max(int(last), _FEWEST_ROWS)))
    folded = min(_FOLD_ROWS * effort**0.5, _MOST_FOLD_ROWS, cells / data.n_inputs / 4)
    return more_rows[spaced(np.arange(len(more_rows)), max(int(folded), _FEWEST_ROWS))], more_rows


def _candidates(
    data: Dataset, rows: Rows, guard: bool, budget: Budget, whole_front: bool
) -> Candidates:
    """Also start the search's clock, keeping back time to measure models on every row."""
    data.part("train")
    start = budgets.clock()
    candidates = Candidates(data, rows, guard)
    one_node = budgets.clock() - start
    margin = min(budget.seconds, 4) * (0.08 if whole_front else 0.025)
    budget.begin_search(margin + one_node * (25 if whole_front else 12))
    return candidates


def _follow(
    search: Search | Harvest, budget: Budget, watch: Callable[[Network], object],
    candidates: Candidates | None,
) -> bool:  # fmt: skip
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


def _result(
    candidates: Candidates, chosen: Network, budget: Budget, generations: int, interrupted: bool
) -> Fit:
    """Ctrl-C while the front is being filled only leaves it shorter."""
    try:
        return Fit(*candidates.front(chosen, budget), generations, interrupted)
    except KeyboardInterrupt:
        budget.end()
        return Fit(*candidates.front(chosen, budget), generations, True)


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
