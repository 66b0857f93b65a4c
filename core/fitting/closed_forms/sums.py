"""Sparse regression of one transformed target on power products, by best-first search.

A step takes the best sum of some size that has not been looked at, and works out in closed form
what every move gains: as one more term, or in place of each old one.
"""

import heapq
from math import inf, log

import numpy as np

from core.fitting.closed_forms.factors import Factors, Term
from core.fitting.closed_forms.links import LN, linked, unlinked
from core.fitting.closed_forms.sample import FLOOR, RELATIVE_COST, Sample
from core.fitting.parts import call, fitted, fixed
from core.model.expression import Sum

MOST_TERMS = 6
_SPARE_TERMS = 2  # The right terms often show only beside some wrong ones.
_EXPONENT_TERMS = 3
_BRANCHES = 3  # of each kind of move that a step keeps
_ROWS_A_TERM = 4

Terms = tuple[Term, ...]


class SumSearch:
    """Under ln, a constant and the logarithm of each positive input come beside the terms."""

    def __init__(self, sample: Sample, factors: Factors, link: int, relative: bool) -> None:
        self._sample, self._factors, self.link, self.relative = sample, factors, link, relative
        target, self._weights = linked(sample, link, relative)
        self._target = target * self._weights
        positive = [c for c in sample.columns if sample.X[:, c].min() > 0 and sample.levels[c] > 2]
        logs = np.log(sample.X[:, positive].T)
        self._logged = positive
        self._given = np.vstack((np.ones(len(sample)), logs))[: (link == LN) * (1 + len(logs))]
        most = _EXPONENT_TERMS if link == LN else MOST_TERMS
        if len(sample.columns) == 1 and link != 1:  # More would only imitate some curve.
            most = most * 2 // 3
        self._most = most = min(most, len(sample) // _ROWS_A_TERM)
        self._open: list[list[tuple[float, Terms]]] = [[] for _ in range(most + _SPARE_TERMS + 1)]
        self._seen: set[Terms] = set()
        self._best: dict[int, tuple[float, float, Terms]] = {}  # by size: length, error, terms
        self.idle = 0  # sweeps since the last gain
        self._offer((), -inf)
        if link != LN:
            self._offer(((), *(((at, 2),) for at in range(len(sample.columns)))), -inf)  # a plane
        if link != LN and sample.y.all():
            self._offer((self._log_log_term(logs),), -inf)

    @property
    def length(self) -> float:
        return self._leader[0]

    @property
    def error(self) -> float:
        return self._leader[1]

    @property
    def size(self) -> int:
        return len(self._leader[2])

    @property
    def _leader(self) -> tuple[float, float, Terms]:
        allowed = (found for size, found in self._best.items() if size <= self._most)
        return min(allowed, default=(inf, inf, ()))

    def with_factors(self, factors: Factors) -> "SumSearch":
        """A new search, which starts from this one's best. `factors` begin with its own."""
        search = SumSearch(self._sample, factors, self.link, self.relative)
        for length, _, terms in self._best.values():
            if len(terms) <= 2:
                search._offer(terms, length)
        return search

    def sweep(self) -> None:
        """A step for each size, and further ones while they improve on all of that size."""
        before = self.length
        for size, waiting in enumerate(self._open):
            for repeat in range(4):
                if not waiting or (repeat and waiting[0][0] >= self._best.get(size, (inf,))[0]):
                    break
                self._step(heapq.heappop(waiting)[1])
            if self.error < FLOOR and size >= self.size:
                break
        self.idle = 0 if self.length < before - 1 else self.idle + 1

    def formulas(self, smaller: bool = False) -> list[Sum]:
        """The best sum; with `smaller`, also the best of each smaller size."""
        kept = [found for size, found in sorted(self._best.items()) if size <= self._most]
        kept = kept[: kept.index(min(kept)) + 1] if kept else []
        formulas = (self._formula(terms) for *_, terms in (kept if smaller else kept[-1:]))
        return [formula for formula in formulas if formula]

    def _formula(self, terms: Terms) -> Sum | None:
        design = self._design(terms)
        if not len(design):
            return None
        norms = np.linalg.norm(design, axis=1)
        weights = np.linalg.lstsq(design.T / norms, self._target)[0] / norms
        given = [(), *((call("ln", fixed(1, c)),) for c in self._logged)][: len(self._given)]
        products = [fitted(weight, *own) for weight, own in zip(weights, given, strict=False)]
        products += map(self._factors.product, terms, weights[len(given) :])
        return unlinked(self._sample, self.link, products)

    def _log_log_term(self, logs: np.ndarray) -> Term:
        design = np.vstack((np.ones(logs.shape[1]), logs)).T
        slopes = self.link * np.linalg.lstsq(design, np.log(np.abs(self._sample.y)))[0][1:]
        places = map(self._sample.columns.index, self._logged)
        exponents = np.clip(np.round(slopes), -4, 4).astype(int).tolist()
        return tuple((at, 2 * n) for at, n in zip(places, exponents, strict=True) if n)

    def _design(self, terms: Terms) -> np.ndarray:
        return np.vstack((self._given, *map(self._factors.values, terms))) * self._weights

    def _offer(self, terms: Terms, length: float) -> None:
        terms = tuple(sorted(terms))
        if terms not in self._seen and len(terms) < len(self._open) and length < inf:
            self._seen.add(terms)
            heapq.heappush(self._open[len(terms)], (length, terms))

    def _lengths(self, squares: np.ndarray, size: int) -> np.ndarray:
        """As `Sample.length`, from sums of squares."""
        rows, constants = len(self._sample), size + len(self._given)
        charge = constants * log(rows) + RELATIVE_COST * self.relative + 4 * (self.link != 1)
        charge += self._sample.factor_cost * len(self._given[1:])
        return max(rows - constants, 0) * np.log(np.maximum(squares, 0) / rows + FLOOR) + charge

    def _step(self, terms: Terms) -> None:
        factors, size, design = self._factors, len(terms), self._design(terms)
        if len(design) + 3 > len(self._sample):
            return
        basis, triangle = np.linalg.qr((design / np.linalg.norm(design, axis=1)[:, None]).T)
        if not np.abs(np.diag(triangle)).min(initial=1) > 1e-9:
            return
        along = self._target @ basis
        residuals = self._target - basis @ along
        squares = residuals @ residuals
        own = np.array([factors.costs(term)[0] for term in terms])
        length = float(self._lengths(squares, size) + own.sum())
        if length < self._best.get(size, (inf,))[0]:
            self._best[size] = length, squares / len(residuals), terms

        # Row j of `alone` is the direction in the basis that only term j gives.
        alone = np.linalg.inv(triangle)[len(self._given) :]
        alone /= np.linalg.norm(alone, axis=1)[:, None]
        lost, others = alone @ along, [terms[:at] + terms[at + 1 :] for at in range(size)]
        dropped = self._lengths(squares + lost**2, size - 1) + own.sum() - own
        if size and squares < FLOOR and dropped.min() < length:  # exact, with a term to spare
            self._step(others[dropped.argmin()])
            return
        for at in np.argsort(dropped)[:2].tolist():
            self._offer(others[at], dropped[at])

        origins = list(dict.fromkeys([(), *(o for term in terms for o in factors.origins(term))]))
        values = np.array([factors.values(origin) for origin in origins]) * self._weights
        costs = np.concatenate([factors.costs(origin) for origin in origins]) + own.sum()
        probes = np.vstack((residuals, basis.T))[:, None, :] * values
        products = (probes.reshape(-1, len(residuals)) @ factors.moves.T).reshape(len(probes), -1)
        norms = (values**2 @ factors.squares.T).ravel()
        moments, inside = products[0], products[1:]
        outside = norms - np.einsum("km,km->m", inside, inside)
        costs[~(outside > 1e-13 * norms)] = inf

        def best(lengths: np.ndarray) -> list[tuple[int, Term, float]]:
            flat, found = np.where(np.isnan(lengths), inf, lengths).ravel(), []
            for _ in range(_BRANCHES):
                place = int(flat.argmin())
                row, candidate = divmod(place, len(costs))
                origin, move = divmod(candidate, len(factors.moves))
                found.append((row, factors.moved(origins[origin], move), float(flat[place])))
                flat[place] = inf
            return found

        for _, term, length in best(
            self._lengths(squares - moments**2 / outside, size + 1) + costs
        ):
            self._offer((*terms, term), length)
        if size:
            shared, lost = alone @ inside, lost[:, None]
            left = squares + lost**2 - (moments + lost * shared) ** 2 / (outside + shared**2)
            for at, term, length in best(self._lengths(left, size) + (costs - own[:, None])):
                self._offer((*others[at], term), length)
