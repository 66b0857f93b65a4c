"""A fit from end to end: sample the rows, search within the budget, and return the front."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib import import_module

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import numbered
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.fitting import budget as budgets
from core.fitting.blas import one_thread
from core.fitting.budget import Budget
from core.fitting.closed_forms.evidence import formula_to_grow, judged
from core.fitting.closed_forms.search import FormulaSearch
from core.fitting.derived import DerivedInputs, derived_inputs
from core.fitting.front import Candidates, Entry
from core.fitting.front_table import FrontRow, front_table
from core.fitting.law import TINY
from core.fitting.network import Network
from core.fitting.outliers import outliers
from core.fitting.rows import MOST_FOLD_ROWS, Rows, samples, spaced
from core.fitting.scores import FEWEST_HELD, r_squared
from core.fitting.search import Search
from core.fitting.start import START, RunRefinement
from core.model.guard import bounds_of
from core.model.model import Model
from core.support.fields import SEED
from core.support.refusal import Refusal

_PROGRESS_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Fit:
    """`front` runs from the mean alone to ever larger models with ever lower validation error,
    except for those that only fill a gap in size.

    `pick` is the index of the recommended one. `generations` were completed. `outliers` are the
    rows that look like typing errors; `data` has them in neither training nor validation.
    """

    front: tuple[Entry, ...]
    pick: int
    generations: int
    interrupted: bool
    data: Dataset
    outliers: tuple[int, ...]

    @property
    def model(self) -> Model:
        return self.front[self.pick].model

    def choose(self, row: int | None = None, max_weights: int | None = None) -> int:
        """An index into `front`: that of `row` in `table`, or the pick within `max_weights`."""
        if row is None:
            front, most = self.front[: self.pick + 1], max_weights or np.inf
            allowed = [at for at, entry in enumerate(front) if not at or entry.n_weights <= most]
            return min(allowed, key=lambda at: (at != self.pick, front[at].validation_error))
        if not 1 <= row <= len(self.front):
            raise Refusal(f"The front has rows 1 to {len(self.front)}, so there is no row {row}.")
        if max_weights and (size := self.front[row - 1].n_weights) > max_weights:
            raise Refusal(f"Row {row} has {size} weights, which is more than {max_weights}.")
        return row - 1

    def table(self, most: int | None = 10, chosen: int | None = None) -> list[FrontRow]:
        """The front, thinned to `most` rows. It keeps both ends, the pick and index `chosen`,
        and as many more as leave no gap in size below the pick.
        """
        return front_table(self.front, self.pick, self.pick if chosen is None else chosen, most)


def outlier_note(fit: Fit, numbers: np.ndarray) -> str:
    """What became of the outliers. `numbers` are the rows' numbers in the user's file."""
    rows = np.array(fit.outliers, int)
    tested = np.isin(rows, fit.data.test)
    outcomes = ((rows[~tested], "Left out"), (rows[tested], "The test scores still count"))
    return " ".join(
        f"{outcome} {numbered(sorted(numbers[some].tolist()))}, far off what all other rows show: "
        "check for a typing error."
        for some, outcome in outcomes
        if len(some)
    )


@dataclass(frozen=True)
class Progress:
    """How far a fit has come (`share`, from 0 to 1), and its best model so far."""

    share: float
    generation: int
    n_weights: int
    validation_r2: float


Listener = Callable[[Progress], object]


def fit(
    data: Dataset,
    *,
    max_time: float | None = None,
    generations: int | None = None,
    seed: int = 0,
    guard: bool = True,
    keep_outliers: bool = False,
    progress: Listener | None = None,
    settings: Settings = START,
    formulas: bool = True,
) -> Fit:
    """Search for `max_time` seconds or `generations` generations; with neither, for 2 seconds.

    A KeyboardInterrupt, also one raised by `progress`, ends the search and keeps its best so far.
    Score the result on its own `data`: a tiny table gives all its rows to training.
    Without `formulas`, every model is a polynomial network of the table's own inputs.
    """
    if len(data.y) <= TINY and max(len(data.validation), len(data.test)) < FEWEST_HELD:
        every = np.arange(len(data.y))
        data = replace(data, train=every, validation=every[:0], test=every[:0])
    budget = Budget(max_time, generations)
    warm_up()
    if len(data.train) <= 2 * MOST_FOLD_ROWS:  # The ensemble's import must not use up the time.
        import_module("scipy.optimize")
    budget.restart()
    return fit_within(
        budget,
        data,
        seed,
        guard,
        progress,
        keep_outliers=keep_outliers,
        settings=settings,
        formulas=formulas,
    )


def fit_within(
    budget: Budget,
    data: Dataset,
    seed: int,
    guard: bool,
    progress: Listener | None = None,
    *,
    whole_front: bool = True,
    keep_outliers: bool = False,
    settings: Settings = START,
    formulas: bool = True,
) -> Fit:
    """`fit`, on a budget whose clock already runs."""
    seed = SEED.check("seed", seed)
    with _reproducibly():
        data, suspects = (data, ()) if keep_outliers else _without_outliers(data)
        rows, more_rows, rare = samples(data, budget.effort)
        candidates = _candidates(data, rows, rare, guard, budget, whole_front)
        closed = FormulaSearch(data, budget, whole_front)
        interrupted = formulas and _is_interrupted(closed.run)
        goes_on = not (interrupted or closed.is_exact)  # An exact formula makes networks needless.
        if formulas and goes_on:
            derived = _derive(closed, data, candidates, whole_front)
            rows, more_rows = rows.extended(derived), more_rows.extended(derived)
            budget.resume_search()
        search = Search(rows, more_rows, data.x_transform, budget, seed, settings)
        if goes_on:
            report = _reporter(data, rows, budget, progress)
            interrupted = _step(search, budget, report, candidates, whole_front)
        if formulas:
            candidates.offer(*judged(closed, search, data, guard))
        front, pick, interrupted = _front(search, budget, candidates, interrupted)
        return Fit(front, pick, budget.generations, interrupted, data, suspects)


def front_of(
    run: Run, *, max_time: float | None = None, guard: bool = True, progress: Listener | None = None
) -> Fit:
    """The front of a run's best trees, refined and pruned. The run is left as it is."""
    budget = Budget(max_time, None)
    warm_up()
    budget.restart()
    with _reproducibly():
        rows, _, rare = samples(run.data, budget.effort)
        candidates = _candidates(run.data, rows, rare, guard, budget, True)
        candidates.keep(Network.of(run.best.model))
        refinement, report = RunRefinement(run, rows), _reporter(run.data, rows, budget, progress)
        interrupted = _step(refinement, budget, report, candidates)
        front, pick, interrupted = _front(refinement, budget, candidates, interrupted)
        return Fit(front, pick, run.generation, interrupted, run.data, ())


@cache
def warm_up() -> None:
    """Compile every kernel that a fit needs."""
    X = np.random.default_rng(0).random((40, 3))
    data = Dataset.from_arrays(X, np.exp(X[:, 0] * X[:, 1]))
    fit_within(Budget(None, 1), data, 0, True, formulas=False)


@contextmanager
def _reproducibly() -> Iterator[None]:
    """BLAS sums differ by thread count. A trial that overflows is simply rejected."""
    with one_thread(), np.errstate(all="ignore"):
        yield


def _without_outliers(data: Dataset) -> tuple[Dataset, tuple[int, ...]]:
    """Test rows stay, or the test score would be too good."""
    if len(rows := outliers(data)):
        train, validation = (np.setdiff1d(part, rows) for part in (data.train, data.validation))
        data = replace(data, train=train, validation=validation)
    return data, tuple(rows.tolist())


def _candidates(
    data: Dataset, rows: Rows, rare: np.ndarray, guard: bool, budget: Budget, whole_front: bool
) -> Candidates:
    """Also start the search's clock, reserving time to measure models on every row."""
    data.part("train")
    start = budgets.clock()
    candidates = Candidates(data, rows, rare, guard)
    one_node = budgets.clock() - start
    margin = min(budget.seconds, 4) * (0.1 if whole_front else 0.025)
    budget.begin_search(margin + one_node * (25 if whole_front else 12))
    return candidates


def _derive(
    closed: FormulaSearch, data: Dataset, candidates: Candidates, whole_front: bool
) -> DerivedInputs | None:
    """The inputs for the search. Those for the front may have a formula after them."""
    X, columns = closed.sample.X, closed.sample.columns
    derived = derived_inputs(data, X, columns)
    formula = formula_to_grow(closed, data) if whole_front else None
    if formula and (more := derived_inputs(data, X, columns, [formula])):
        candidates.extend(more, ends_in_formula=True)
    else:
        candidates.extend(derived)
    return derived


def _is_interrupted(work: Callable[[], object]) -> bool:
    try:
        work()
    except KeyboardInterrupt:
        return True
    return False


def _step(
    search: Search | RunRefinement,
    budget: Budget,
    report: Callable[[Network], object],
    candidates: Candidates,
    whole_front: bool = True,
) -> bool:
    """Take the steps of `search` until they or the budget end. Whether Ctrl-C came."""
    try:
        for network in search.steps():
            budget.steps += 1
            if whole_front:
                candidates.add(network)
            report(search.chosen)
            if budget.share >= 1:
                break
    except KeyboardInterrupt:
        return True
    return False


def _front(
    search: Search | RunRefinement, budget: Budget, candidates: Candidates, interrupted: bool
) -> tuple[tuple[Entry, ...], int, bool]:
    """The front, its pick, and whether Ctrl-C has come by now."""
    try:
        return *candidates.front(search.chosen, search.law, budget), interrupted
    except KeyboardInterrupt:  # With no time left, the front is only shorter.
        budget.end()
        return *candidates.front(search.chosen, search.law, budget), True


def _reporter(
    data: Dataset, rows: Rows, budget: Budget, progress: Listener | None
) -> Callable[[Network], object]:
    if progress is None:
        return lambda network: None
    held = rows
    if len(data.validation):
        held = Rows.of(data, spaced(data.validation, _PROGRESS_ROWS)).extended(rows.derived)

    @lru_cache(maxsize=1)
    def score(network: Network) -> float:
        predicted = network.values(held.columns, bounds_of(network.values(rows.columns)))[0]
        return r_squared(held.mse(predicted), held.y, held.weights)

    return lambda network: progress(
        Progress(min(budget.share, 1), budget.generations, network.n_weights, score(network))
    )
