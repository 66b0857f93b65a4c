"""Law: a short polynomial in the table's own units, by stepwise regression, as a network.

A network of standardised values can hold 3 + 2ab in many bulky ways, and under noise its weights
never cancel to so few terms. This looks for such a law directly.
"""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations, combinations_with_replacement
from math import comb, log

import numpy as np

from core.data.transform import Transform
from core.fitting.network import AA, BB, A, B, Network, tidied
from core.fitting.rows import Rows, first_alike

MOST_INPUTS = 23  # whose terms of degree 2 are still within _MOST_MONOMIALS
MOST_TERMS = 10
_MOST_MONOMIALS, _HIGHEST_DEGREE = 300, 5
_FORWARD_TERMS = 20  # taken before any is dropped: the first often only resemble the right ones
TINY = 12  # rows, of which every short subset of the terms is tried
_TINY_TERMS, _TINY_MONOMIALS = 3, 20
_LEVEL = 0.05  # of significance
_COINCIDENCE = 1e-4  # Small whole numbers fit exactly about as often as others fit this well.
_FLOOR = 1e-11  # Sums of products cannot resolve a smaller share of the variance.

Monomial = tuple[int, ...]  # its factors' columns


@dataclass(frozen=True, eq=False)
class Law:
    terms: frozenset[Monomial]
    network: Network
    shift: np.ndarray  # With `scale`, it turns a standardised input into a factor of the terms.
    scale: np.ndarray

    def basis(self, columns: np.ndarray) -> np.ndarray:
        """The constant and each term × rows."""
        x = self.shift[:, None] + self.scale[:, None] * columns
        return np.array([x[list(term)].prod(axis=0) for term in [(), *sorted(self.terms)]])


def law_of(rows: Rows, inputs: list[int], transform: Transform[np.ndarray]) -> Law:
    """The k of M monomials of `inputs` with the least (N − k − 1)·ln MSE + k·(ln N + 2·ln M)."""
    degrees = [
        degree
        for degree in range(1, _HIGHEST_DEGREE + 1)
        if comb(len(inputs) + degree, degree) <= _MOST_MONOMIALS
    ]
    monomials = [m for degree in degrees for m in combinations_with_replacement(inputs, degree)]
    # Each input in its own units, divided by its root mean square, is shift + scale·z.
    scale = transform.scale / np.hypot(transform.mean, transform.scale)
    shift = scale * transform.mean / transform.scale
    terms, places = np.empty((len(monomials), len(rows))), {m: at for at, m in enumerate(monomials)}
    for at, (*others, last) in enumerate(monomials):
        terms[at] = (
            terms[places[tuple(others)]] * terms[places[last,]]
            if others
            else shift[last] + scale[last] * rows.columns[last]
        )
    means = np.average(terms, axis=1, weights=rows.weights)
    terms -= means[:, None]
    terms = rows.weighted(terms)
    norms = np.linalg.norm(terms, axis=1) + 1e-12
    terms /= norms[:, None]
    y = rows.weighted(rows.y - rows.mean)
    gram, moments = terms @ terms.T, terms @ y / (np.linalg.norm(y) + 1e-300)
    if len(rows) <= TINY:
        kept = _best_subset(gram, moments, rows, [len(m) for m in monomials], inputs)
    else:
        # A line is one of fewer candidates, so it is charged less than a curve that resembles it.
        line = slice(len(inputs))
        kept = min(
            _stepwise(gram[line, line], moments[line], len(rows)),
            _stepwise(gram, moments, len(rows)),
        )[1]
    weights = np.linalg.lstsq(terms[kept].T, y)[0] / norms[kept]
    polynomial = {monomials[at]: float(weight) for at, weight in zip(kept, weights, strict=True)}
    network = _as_network(polynomial, float(rows.mean - weights @ means[kept]))
    return Law(frozenset(polynomial), tidied(network.of_inputs(shift, scale)), shift, scale)


def _best_subset(
    gram: np.ndarray, moments: np.ndarray, rows: Rows, degrees: list[int], inputs: list[int]
) -> list[int]:
    """The terms whose fit is least likely by chance, after Bonferroni's correction for their kind.

    A full two-level factorial has no other rows to predict, so it may be fitted exactly.
    """
    from scipy.special import betainc

    columns = rows.columns[inputs]
    factorial = all(len(np.unique(x)) == 2 for x in columns) and (
        len(np.unique(first_alike(columns.T))) == 2 ** len(inputs)
    )
    best = (log(_LEVEL), list[int]())
    for count in range(1, _TINY_TERMS + 1):
        spare = len(rows) - 1 - count
        subsets = np.array([*combinations(range(min(len(gram), _TINY_MONOMIALS)), count)], int)
        subsets = subsets.reshape(-1, count)
        systems = gram[subsets[:, :, None], subsets[:, None, :]]
        regular = np.linalg.det(systems) > 1e-9
        along = moments[subsets[regular]]
        weights = np.linalg.solve(systems[regular], along[:, :, None])[:, :, 0]
        remainders = np.maximum(1 - (along * weights).sum(axis=1), _FLOOR)
        for kept, left in zip(subsets[regular].tolist(), remainders, strict=True):
            if factorial and left == _FLOOR:
                return kept
            degree = degrees[kept[-1]]
            tries = log(comb(sum(d <= degree for d in degrees), count) * count * degree**2)
            if spare > 0:
                chance = np.log(betainc(spare / 2, count / 2, [left, max(left, _COINCIDENCE)]))
                if chance[1] + tries < log(_LEVEL):
                    best = min(best, (chance[0] + tries, kept))
    return best[1]


def _stepwise(gram: np.ndarray, moments: np.ndarray, rows: int) -> tuple[float, list[int]]:
    """Add terms, then drop them one by one; of few terms, exchange any that another beats."""

    def extended(kept: list[int]) -> tuple[float, list[int]]:
        """The share of the variance left after the best addition, and the terms with it."""
        projections = np.linalg.solve(gram[np.ix_(kept, kept)], gram[kept])
        unexplained = np.diag(gram) - np.einsum("ij,ij->j", projections, gram[kept])
        gains = (moments - moments[kept] @ projections) ** 2 / np.where(
            unexplained > 1e-9, unexplained, np.inf
        )
        gains[kept] = 0
        more = [*kept, int(gains.argmax())] if gains.max() > 0 else kept
        return left(more), more

    def left(kept: list[int]) -> float:
        explained = moments[kept] @ np.linalg.solve(gram[np.ix_(kept, kept)], moments[kept])
        return max(1 - float(explained), _FLOOR)

    kept: list[int] = []
    error = 1.0
    for _ in range(min(_FORWARD_TERMS, rows // 3)):
        if error > _FLOOR:
            error, kept = extended(kept)
    charge, best = np.log(rows) + 2 * np.log(len(gram)), (0.0, list[int]())
    while kept:
        if len(kept) <= MOST_TERMS:
            for term in list(kept):
                lower, exchanged = extended([other for other in kept if other != term])
                if lower < error * (1 - 1e-6):
                    error, kept = lower, exchanged
            spare = rows - 1 - len(kept)
            best = min(best, (spare * np.log(error) + charge * len(kept), kept))
        inverse = np.linalg.inv(gram[np.ix_(kept, kept)])
        weakest = int(np.argmin((inverse @ moments[kept]) ** 2 / np.diag(inverse)))
        kept = kept[:weakest] + kept[weakest + 1 :]
        error = left(kept)
    return best


def _as_network(polynomial: dict[Monomial, float], constant: float) -> Network:
    """A sum of products. An input's own terms go into the first node that reads it, if they can."""
    own = {m: weight for m, weight in polynomial.items() if m == m[:1] * len(m) and len(m) <= 2}

    def with_own_terms(weights: list[float], a: Network, b: Network) -> Network:
        for child, linear, square in ((a, A, AA), (b, B, BB)):
            column = int(child.inputs[0])
            weights[linear] += own.pop((column,), 0)
            weights[square] += own.pop((column, column), 0)
        return Network.node(weights, a, b)

    total = Network.constant(constant)
    for monomial in [m for m in polynomial if m not in own]:
        *first, last = map(Network.leaf, monomial)
        factor = reduce(lambda a, b: Network.node([0, 0, 0, 1, 0, 0], a, b), first)
        term = with_own_terms([0, 0, 0, polynomial[monomial], 0, 0], factor, last)
        total = Network.node([0, 1, 1, 0, 0, 0], total, term)
    while own:
        total = with_own_terms([0, 1, 0, 0, 0, 0], total, Network.leaf(next(iter(own))[0]))
    return total
