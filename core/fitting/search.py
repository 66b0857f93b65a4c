"""The plan of a search. Each stage has a module: start → grow → law → average → front.

A network is started and grown on one fold, and a law may replace it. If the rows are few or noisy,
several folds' networks are averaged; otherwise the first one grows on with all the rows, and with
synthetic ones between them if a smoother does as well as it.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from core.data.transform import Transform
from core.evolve.settings import Settings
from core.fitting.average import Ensemble, anchored
from core.fitting.budget import Budget
from core.fitting.folds import FOLDS, Fold, folds_of
from core.fitting.grow import MOST_WEIGHTS, LocalSearch
from core.fitting.law import MOST_INPUTS, TINY, Law, law_of
from core.fitting.network import NODE, Network
from core.fitting.refine import EXACT
from core.fitting.rows import Rows
from core.fitting.start import START, first_network

CHARGE = 3.0  # for each weight, on N·ln MSE
NOISY, VERY_NOISY = 0.03, 0.2  # held-out MSEs worth averaging out: with few rows, and with more
FEW_ROWS, FEW_ROWS_AN_INPUT, WIDE_ROWS_AN_INPUT = 600, 30, 5
# Shares of the budget: for one fold of several, for all of them, and for a fold that stays alone.
ONE_FOLD, ALL_FOLDS, ONLY_FOLD = 0.14, 0.35, 0.6
FEWEST_FOLDS, MOST_FOLDS = 3, 50
FEWEST_ROWS = 8  # for folds; from fewer, only a law can be learnt
_FEW_INPUTS = 10
_LAW_BONUS = 0.1  # The least of a fold's many errors is biased in the networks' favour.


class Search:
    """Iterate `steps()`, which yields each network met. `chosen` is always the best so far.

    The folds divide `rows`. The last network may use `more_rows`, which include them.
    """

    def __init__(
        self,
        rows: Rows,
        more_rows: Rows,
        transform: Transform[np.ndarray],
        budget: Budget,
        seed: int,
        settings: Settings = START,
    ) -> None:
        self._settings = settings  # of the IGP runs that give the first networks
        self.rows, self._more_rows, self._transform = rows, more_rows, transform
        self._budget, self._random = budget, np.random.default_rng(seed)
        self._best = Network.constant(0)
        self._simple: Network | None = None  # the mean or a short law, if nothing has beaten it
        self.law: Law | None = None  # the one that `chosen` is, if any
        self.held_out: tuple[Rows, np.ndarray] | None = None  # and networks' predictions there

    @property
    def chosen(self) -> Network:
        return self._simple or self._best

    def steps(self) -> Iterator[Network]:
        if not self._more_rows.y.any():
            return
        if len(self.rows) <= TINY:
            law = self._law(self.rows)
            if law.terms or len(self.rows) < FEWEST_ROWS:
                self._simple, self.law = law.network, law
                return
        budget, source = self._budget, folds_of(self.rows, self._random)
        first = next(source)
        for network in self._grow_first(first):
            yield network
            if first.stalled or budget.share > (ONE_FOLD if self._is_scarce(first) else ONLY_FOLD):
                break
        self.held_out = first.validation, first.stages[int(np.argmin(first.errors))].predictions
        if budget.late():
            return
        law = self._law(self.rows)
        if self._is_exact(law.network):
            self._simple, self.law = law.network, law
            return
        yield law.network
        soon_stalled = first.stalled and budget.share < ONE_FOLD and not self._has_plenty
        if self._is_scarce(first) or (soon_stalled and min(first.errors) > VERY_NOISY):
            folds = [first]
            yield from self._add_folds(folds, source)
            ensemble = Ensemble(folds, self.rows)
            self.held_out = ensemble.held_out
            if not ensemble.beats_mean:
                self._simple = Network.constant(0)
            self._consider_law(law, self.rows, ensemble.noise)
            for network, best in ensemble.distil(self._random, budget.late):
                self._best = best
                yield network
            return
        self._consider_law(law, first.validation, (1 + _LAW_BONUS) * min(first.errors))
        rows = self._more_rows
        is_open = not (self._simple or budget.late() or len(rows) > len(self.rows))
        if is_open and (taught := anchored(first, self.rows, self._best, self._random)):
            yield from self._finish(taught, CHARGE, MOST_WEIGHTS)
        elif first.stalled or self._is_exact(self._best):
            # MDL's charge, under which a term that only fits noise is seldom kept.
            yield from self._finish(rows, float(np.log(len(rows))), MOST_WEIGHTS)
        else:
            most = min(5 * self.rows.size_of(self._best) // 4 + 10, MOST_WEIGHTS)
            yield from self._finish(rows, CHARGE, most)

    @property
    def _has_plenty(self) -> bool:
        """The rows that the folds leave out are worth more than an average over folds."""
        return len(self._more_rows) > 2 * len(self.rows)

    def _is_scarce(self, fold: Fold) -> bool:
        """Few rows and much noise: one search cannot be trusted, however well it scores."""
        rows, inputs, error = len(self.rows), len(self.rows.plain.columns), min(fold.errors)
        few = rows <= max(FEW_ROWS, FEW_ROWS_AN_INPUT * inputs) and error > NOISY
        wide = rows <= WIDE_ROWS_AN_INPUT * inputs and error > NOISY / 20
        return (few or wide) and not self._has_plenty and not self._is_exact(self._best)

    def _is_exact(self, network: Network) -> bool:
        return self.rows.mse(network.values(self.rows.columns)[0]) < EXACT

    def _law(self, rows: Rows) -> Law:
        """In all the inputs, or of many in those that the best network reads most."""
        derived, rows = rows.derived, rows.plain
        inputs = list(range(len(rows.columns)))
        if len(rows) <= TINY:
            inputs = sorted(np.argsort(-np.abs(rows.columns @ rows.y))[:_FEW_INPUTS].tolist())
        elif len(inputs) > _FEW_INPUTS:
            leaves = self._best.inputs[self._best.inputs != NODE].tolist()
            read = Counter(derived.sources(leaves) if derived else leaves)
            inputs = sorted(column for column, _ in read.most_common(MOST_INPUTS))
        return law_of(rows, inputs, self._transform)

    def _consider_law(self, law: Law, validation: Rows, to_beat: float) -> None:
        """Take the law if its MSE, allowing for its terms, is below `to_beat`, and folds agree."""
        rows = self.rows
        mse = validation.mse(law.network.values(validation.columns)[0]) * (
            1 + 2 * len(law.terms) / len(rows)
        )
        if not (law.terms and mse < to_beat):
            return
        disagreements = 0
        for fold in islice(folds_of(rows, self._random), FOLDS):
            terms = self._law(fold.training).terms
            # A fold that drops a plane's weakest term, or adds one, still finds a plane.
            plane = terms and all(len(term) == 1 for term in terms | law.terms)
            disagreements += terms != law.terms and not plane
            if disagreements > 1 or self._budget.late():
                return
        self._simple, self.law = law.network, law

    def _grow(self, fold: Fold) -> Iterator[Network]:
        """From a first network, without end."""
        start = first_network(fold.training, int(self._random.integers(2**31)), self._settings)
        search = LocalSearch(start, fold.training, self._random, self._budget.late, charge=CHARGE)
        while True:
            fold.record(search.current.network)
            yield search.current.network
            search.step()

    def _grow_first(self, fold: Fold) -> Iterator[Network]:
        """The search that `chosen` follows. It ends only at an exact fit."""
        for network in self._grow(fold):
            exact = self._is_exact(network)
            self._best = network if exact else fold.selected()
            yield network
            if exact:
                return

    def _add_folds(self, folds: list[Fold], source: Iterator[Fold]) -> Iterator[Network]:
        """Restarts on other rows, each as long as the first."""
        budget, steps, cost = self._budget, len(folds[0].stages) - 1, 0.0
        while len(folds) < (MOST_FOLDS if budget.share + cost < ALL_FOLDS else FEWEST_FOLDS):
            fold, start = next(source), budget.share
            yield from islice(self._grow(fold), steps)
            folds.append(fold)
            cost = budget.share - start

    def _finish(self, rows: Rows, charge: float, most: int) -> Iterator[Network]:
        """Grow on with all the rows, except those on which the best network so far blows up."""
        start = self._best
        rows = rows[rows.in_range(start.values(rows.columns)[0])]
        search = LocalSearch(start, rows, self._random, self._budget.late, charge=charge, most=most)
        while True:
            self._best = search.best.network
            yield search.current.network
            if search.best.mse < EXACT:
                return
            search.step()
