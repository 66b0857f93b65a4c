"""The plan of a search: climb on folds, then finish one network on all the rows."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np

from core.data.dataset import Dataset
from core.data.transform import Transform
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.fitting.budget import Budget
from core.fitting.climb import MOST_WEIGHTS, Climb
from core.fitting.committee import Committee
from core.fitting.folds import FOLDS, Fold, folds_of
from core.fitting.law import MOST_INPUTS, TINY, Law, law_of
from core.fitting.network import NODE, Network
from core.fitting.refine import EXACT
from core.fitting.rows import Rows
from core.model.guard import bounds_of

CHARGE = 3.0  # for each weight, on N·ln MSE
PUPIL_CHARGE = 0.04  # far less, since the committee's answers hold little noise
NOISY, VERY_NOISY = 0.03, 0.2  # held-out MSEs worth averaging out: with few rows, and with more
FEW_ROWS, FEW_ROWS_AN_INPUT, WIDE_ROWS_AN_INPUT = 600, 30, 5
# Shares of the budget: for one fold of several, for all of them, and for a fold that stays alone.
ONE_FOLD, ALL_FOLDS, LONE_FOLD = 0.14, 0.35, 0.6
FEWEST_FOLDS, MOST_FOLDS = 3, 50
INVENTED_ROWS = 800
FEWEST_ROWS = 8  # for folds; from fewer, only a law can be learnt
_START, _START_GENERATIONS = Settings(population=100, max_size=15), 8
_FEW_INPUTS = 10
_LAW_BONUS = 0.1  # The least of a fold's many errors flatters the networks.
_PUPIL_PATIENCE = 60  # steps without a gain, before another pupil starts


class Search:
    """Iterate `steps()`, which yields each network met. `chosen` is always the best so far.

    The folds share out `rows`. The last network may use `more_rows`, which include them.
    """

    def __init__(
        self,
        rows: Rows,
        more_rows: Rows,
        transform: Transform[np.ndarray],
        budget: Budget,
        seed: int,
    ) -> None:
        self._rows, self._more_rows, self._transform = rows, more_rows, transform
        self._budget, self._random = budget, np.random.default_rng(seed)
        self._best = Network.constant(0)
        self._simple: Network | None = None  # the mean or a short law, if nothing has beaten it
        self.law: Law | None = None  # the one that `chosen` is, if any

    @property
    def chosen(self) -> Network:
        return self._simple or self._best

    def steps(self) -> Iterator[Network]:
        if not self._more_rows.y.any():
            return
        if len(self._rows) <= TINY:
            law = self._law(self._rows)
            if law.terms or len(self._rows) < FEWEST_ROWS:
                self._simple, self.law = law.network, law
                return
        budget, source = self._budget, folds_of(self._rows, self._random)
        first = next(source)
        for network in self._led_by(first):
            yield network
            if first.stalled or budget.share > (ONE_FOLD if self._is_scarce(first) else LONE_FOLD):
                break
        if budget.late():
            return
        law = self._law(self._rows)
        if self._is_exact(law.network):
            self._simple, self.law = law.network, law
            return
        yield law.network
        soon_stalled = first.stalled and budget.share < ONE_FOLD and not self._has_plenty
        if self._is_scarce(first) or (soon_stalled and min(first.errors) > VERY_NOISY):
            folds = [first]
            yield from self._add_folds(folds, source)
            committee = Committee(folds, self._rows)
            if not committee.beats_mean:
                self._simple = Network.constant(0)
            self._consider(law, self._rows, committee.noise)
            yield from self._teach(committee)
            return
        self._consider(law, first.judge, (1 + _LAW_BONUS) * min(first.errors))
        if first.stalled or self._is_exact(self._best):
            # MDL's charge, under which a term that only fits noise is seldom kept.
            yield from self._finish(float(np.log(len(self._more_rows))), MOST_WEIGHTS)
        else:
            yield from self._finish(CHARGE, min(5 * self._best.n_weights // 4 + 10, MOST_WEIGHTS))

    @property
    def _has_plenty(self) -> bool:
        """The rows that the folds leave out are worth more than an average over folds."""
        return len(self._more_rows) > 2 * len(self._rows)

    def _is_scarce(self, fold: Fold) -> bool:
        """Few rows and much noise: one climb cannot be trusted, however well it seems to go."""
        rows, inputs, error = len(self._rows), len(self._rows.columns), min(fold.errors)
        few = rows <= max(FEW_ROWS, FEW_ROWS_AN_INPUT * inputs) and error > NOISY
        wide = rows <= WIDE_ROWS_AN_INPUT * inputs and error > NOISY / 20
        return (few or wide) and not self._has_plenty and not self._is_exact(self._best)

    def _is_exact(self, network: Network) -> bool:
        return self._rows.mse(network.values(self._rows.columns)[0]) < EXACT

    def _law(self, rows: Rows) -> Law:
        """In all the inputs, or of many in those that the best network reads most."""
        inputs = list(range(len(rows.columns)))
        if len(rows) <= TINY:
            inputs = sorted(np.argsort(-np.abs(rows.columns @ rows.y))[:_FEW_INPUTS].tolist())
        elif len(inputs) > _FEW_INPUTS:
            read = Counter(self._best.inputs[self._best.inputs != NODE].tolist())
            inputs = sorted(column for column, _ in read.most_common(MOST_INPUTS))
        return law_of(rows, inputs, self._transform)

    def _consider(self, law: Law, judge: Rows, rival: float) -> None:
        """Take the law if its MSE, allowing for its terms, is below `rival`, and folds agree."""
        rows = self._rows
        mse = judge.mse(law.network.values(judge.columns)[0]) * (1 + 2 * len(law.terms) / len(rows))
        if not (law.terms and mse < rival):
            return
        dissent = 0
        for fold in islice(folds_of(rows, self._random), FOLDS):
            dissent += self._law(fold.fitted).terms != law.terms
            if dissent > 1 or self._budget.late():
                return
        self._simple, self.law = law.network, law

    def _climb(self, fold: Fold) -> Iterator[Network]:
        """From the best tree of a short IGP run, without end."""
        data = Dataset.from_arrays(fold.fitted.columns.T, fold.fitted.y)
        run = Run(data, _START, int(self._random.integers(2**31)))
        run.step(_START_GENERATIONS)
        start = Network.of(run.best.model).unscaled(data.x_transform, data.y_transform)
        climb = Climb(start, fold.fitted, self._random, self._budget.late, charge=CHARGE)
        while True:
            fold.record(climb.current.network)
            yield climb.current.network
            climb.step()

    def _led_by(self, fold: Fold) -> Iterator[Network]:
        """The climb that `chosen` follows. It ends only at an exact fit."""
        for network in self._climb(fold):
            exact = self._is_exact(network)
            self._best = network if exact else fold.trusted()
            yield network
            if exact:
                return

    def _add_folds(self, folds: list[Fold], source: Iterator[Fold]) -> Iterator[Network]:
        """Restarts on other rows, each as long as the first."""
        budget, steps, cost = self._budget, len(folds[0].stages) - 1, 0.0
        while len(folds) < (MOST_FOLDS if budget.share + cost < ALL_FOLDS else FEWEST_FOLDS):
            fold, start = next(source), budget.share
            yield from islice(self._climb(fold), steps)
            folds.append(fold)
            cost = budget.share - start

    def _finish(self, charge: float, most: int) -> Iterator[Network]:
        """Climb on with all the rows, but for any beyond the folds' on which the best runs wild."""
        rows, start = self._more_rows, self._best
        rows = rows[rows.tame(start.values(rows.columns)[0])]
        climb = Climb(start, rows, self._random, self._budget.late, charge=charge, most=most)
        while True:
            self._best = climb.best.network
            yield climb.current.network
            if climb.best.mse < EXACT:
                return
            climb.step()

    def _teach(self, committee: Committee) -> Iterator[Network]:
        """Without end, fit pupils to the committee's answers, from the members nearest to them."""
        lessons, real = committee.lessons(INVENTED_ROWS, self._random), len(self._rows)

        def mse(network: Network, bounds: np.ndarray) -> float:
            return lessons.mse(network.values(lessons.columns, bounds)[0])

        members = sorted(committee.members, key=lambda member: mse(member.network, member.bounds))
        starts = [
            member.network
            for member in members[:FOLDS]
            if self._rows.tame(member.network.values(lessons.columns)[0]).all()
        ]
        lowest = np.inf
        for start in cycle(starts or [Network.constant(0)]):
            climb = Climb(
                start,
                lessons,
                self._random,
                self._budget.late,
                charge=PUPIL_CHARGE * len(lessons) / real,
                noise=committee.noise,
            )
            idle, own_best = 0, climb.best
            while idle < _PUPIL_PATIENCE:
                # Judged under the real rows' guard, which upsets nodes that cancel each other.
                network, bounds = climb.current.network, bounds_of(climb.current.values[:, :real])
                if (score := climb.score(mse(network, bounds), network.n_weights)) < lowest:
                    self._best, lowest = network, score
                yield network
                climb.step()
                idle, own_best = idle + 1 if climb.best is own_best else 0, climb.best
