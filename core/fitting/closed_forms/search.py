"""The plan of the search for a closed formula."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from math import ceil, inf

import numpy as np

from core.data.dataset import Dataset
from core.fitting.budget import Budget
from core.fitting.closed_forms.constants import Fitted, refitted, snapped, tidied
from core.fitting.closed_forms.curves import curves
from core.fitting.closed_forms.factors import Factors
from core.fitting.closed_forms.links import allowed
from core.fitting.closed_forms.rates import RateSearch
from core.fitting.closed_forms.sample import FLOOR, Sample, screened
from core.fitting.closed_forms.shapes import shapes
from core.fitting.closed_forms.sums import SumSearch
from core.fitting.closed_forms.variants import variants
from core.fitting.rows import distinct, stratified
from core.model.expression import Sum
from core.support.cancelling import check_cancelled

FEWEST_ROWS = 8
# The most of a fit's time, if the least error so far is below what.
_SHARES = ((0.55, 0.004), (0.4, 0.1), (0.2, inf))
_SEARCH_ROWS, _FINAL_ROWS, _CELLS = 160, 2_000, 1_000_000
# How many of the sums' searches go on, for how many sweeps, if the best error is below what.
_ROUNDS = ((5, 3, 0.1), (3, 6, 0.02), (2, 30, 0.004))
_PROMISING, _HOPELESS = 0.1, 0.5  # as errors
_LAST_BITS = 1e-27
_LOOSENED, _VARIANTS = 3, 60  # the smallest sums that get constants inside; their variants
_FEW_INPUTS = 3  # for which compound arguments are tried, however little has been explained
_PATIENCE = 14  # sweeps
_REFITTED, _FINALISTS = 6, 3
_RATE_STEPS, _FEWEST_RATE_ROWS = 8, 30  # Some wave passes through any few rows.


class FormulaSearch:
    """After `run`, or its interruption, `best` and `smaller` are fitted to `sample`."""

    def __init__(self, data: Dataset, budget: Budget, whole_front: bool) -> None:
        self._data, self._budget, self._whole_front = data, budget, whole_front
        self._effort = budget.formula_effort
        self._found: list[Fitted] = []
        self._stepwise: list[Sum] = []  # those on the way of the search for rates
        self._curves_tried, self._share = False, _SHARES[1][0]
        self.best: Fitted | None = None
        self.smaller: list[Fitted] = []

    @cached_property
    def sample(self) -> Sample:
        data = self._data
        most = int(np.clip(_CELLS / data.n_inputs, _SEARCH_ROWS, _FINAL_ROWS))
        rows = stratified(data.X, data.train, most)
        rows = rows[distinct(data.X[rows], data.y[rows])]
        return Sample.of(data, rows, screened(data, rows))

    @cached_property
    def _few(self) -> Sample:
        sample = self.sample
        every = np.arange(len(sample))
        return sample[stratified(sample.X[:, sample.columns], every, _SEARCH_ROWS)]

    def _late(self) -> bool:
        return self._budget.share_of_time > self._share

    @property
    def is_exact(self) -> bool:
        """With rows to spare, and with residuals that are rounding and not a close imitation's."""
        best = self.best
        if not (
            best and best.error < FLOOR and len(self.sample) > 2 * best.expression.n_weights + 4
        ):
            return False
        return best.error < _LAST_BITS or not self.sample.has_pattern(best.expression)

    def run(self) -> None:
        if len(self.sample) < FEWEST_ROWS or not self.sample.columns or not np.ptp(self._few.y):
            return
        few = self._few
        factors = Factors(few, functions=False)
        searches = [
            SumSearch(few, factors, link, relative)
            for link in allowed(few)
            for relative in few.noises
        ]
        for stage in self._stages(searches):
            stage()
            check_cancelled()
            # A long sum can imitate a curve exactly, so the curves must have had their turn.
            sums = (
                s for s in searches if s.size <= 2 or self._curves_tried or len(few.columns) > 1
            )
            self._share = next(most for most, e in _SHARES if self._least_error(searches) < e)
            if self._late() or self._least_error(sums) < FLOOR:
                break
        self._share = max(self._share, _SHARES[1][0])
        plain = next(search for search in searches if search.link == 1 and not search.relative)
        searches.sort(key=lambda search: search.length)
        for search in searches[:_FINALISTS]:
            self._propose(search.formulas(), search.relative)
        self._finish()
        if self._whole_front:
            leaders = dict.fromkeys((searches[0], plain))
            smaller = [formula for search in leaders for formula in search.formulas(smaller=True)]
            for formula in smaller + self._stepwise:
                with suppress(np.linalg.LinAlgError):
                    self.smaller.append(refitted(formula, self.sample, False, steps=2))

    def _least_error(self, searches: Iterable[SumSearch]) -> float:
        return min(
            [1, *(found.error for found in self._found), *(search.error for search in searches)]
        )

    def _stages(self, searches: list[SumSearch]) -> Iterator[Callable[[], None]]:
        """Successive halving: the searches that do best get more sweeps, and more factors."""
        few = self._few

        def leaders(count: int) -> list[SumSearch]:
            return sorted(searches, key=lambda search: search.length)[:count]

        def sweeps(chosen: list[SumSearch], count: int) -> Iterator[Callable[[], None]]:
            for _ in range(ceil(count * self._effort)):
                yield from (s.sweep for s in chosen if s.idle < _PATIENCE * self._effort)

        yield from (search.sweep for search in searches)
        yield lambda: self._propose(shapes(few), few.noises[0])
        for relative in few.noises:
            yield partial(self._propose, curves(few, relative), relative)
        self._curves_tried = True
        if self._least_error(searches) < _PROMISING:
            yield from sweeps(leaders(4), 4)
        # Shares of a target that passes through 0 would let a few rows steer each step.
        relative = leaders(1)[0].relative and len(allowed(few)) > 1
        compound, is_few = (
            self._rate_steps(relative, compound=True),
            len(few.columns) <= _FEW_INPUTS,
        )
        yield from islice(compound, is_few)  # or sin(a + b) would be found as two products
        yield from self._rate_steps(relative, compound=False)
        if is_few or self._least_error(searches) < _PROMISING:
            yield from compound
        if self._least_error(searches) > _HOPELESS:
            return
        factors, count = Factors(few, functions=True), ceil(4 * min(self._effort, 1))
        unlinked = [search for search in searches if search.link == 1]
        for search in dict.fromkeys(unlinked + leaders(count)):
            searches.append(search.with_factors(factors))
            yield from [searches[-1].sweep] * (1 + (search.link == 1))
        for number, (count, each, error) in enumerate(_ROUNDS):
            if self._least_error(searches) < error:
                yield from sweeps(leaders(count), each)
                if not number:
                    yield partial(self._loosen, min(unlinked, key=lambda search: search.length))
                    yield partial(self._loosen, leaders(1)[0])

    def _rate_steps(self, relative: bool, compound: bool) -> Iterator[Callable[[], None]]:
        if len(self._few) < _FEWEST_RATE_ROWS:
            return
        search = RateSearch(self._few, relative, compound)
        for _ in range(ceil(_RATE_STEPS * min(self._effort, 1))):
            if not search.is_over:
                yield partial(self._take_step, search)

    def _take_step(self, search: RateSearch) -> None:
        with suppress(np.linalg.LinAlgError):
            if found := search.step():
                self._stepwise.append(found.expression)
                self._found.append(found)

    def _loosen(self, search: SumSearch) -> None:
        starts = search.formulas(smaller=True)[:_LOOSENED]
        loose = (own for start in starts for own in variants(start, self._few))
        self._propose(islice(loose, ceil(_VARIANTS * self._effort)), search.relative)

    def _propose(self, formulas: Iterable[Sum], relative: bool) -> None:
        """Refit each a little, and the most promising in full."""
        few = self._few
        with suppress(np.linalg.LinAlgError):
            tidy = [formula for formula in map(tidied, formulas) if formula]
            first = sorted(
                (refitted(formula, few, relative, steps=3) for formula in tidy), key=_length
            )
            for start in first[: ceil(_REFITTED * min(self._effort, 1)) + 2]:
                check_cancelled()
                found = refitted(start.expression, few, relative, steps=15)
                if found.length < inf:
                    self._found.append(found)
                if found.error < FLOOR or self._late():
                    break

    def _finish(self) -> None:
        """Vary the best formula, and fit and snap the finalists on more rows."""
        if not self._found:
            return
        best, sample = min(self._found, key=_length), self.sample
        if FLOOR < best.error < _HOPELESS:
            self._propose(islice(variants(best.expression, self._few), 3), best.relative)
        finalists = []
        for found in sorted(self._found, key=_length)[:_FINALISTS]:
            check_cancelled()
            with suppress(np.linalg.LinAlgError):
                fits = [refitted(found.expression, sample, noise, 30) for noise in sample.noises]
                finalists.append(snapped(min(fits, key=_length), sample))
            if found.error < FLOOR or self._late():
                break
        if finalists and (best := min(finalists, key=_length)).length < inf:
            # Shares of the observed target would favour the rows that came out low.
            if best.relative and best.error > FLOOR:
                sizes = best.expression.values(sample.X)
                best = refitted(best.expression, sample, True, sizes=sizes)
            self.best = best


def _length(found: Fitted) -> float:
    return found.length
