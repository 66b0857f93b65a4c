"""The factors of which terms are made, and the moves that lead from one term to another."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from core.fitting.closed_forms.sample import TERM_COST, Sample, exponent_cost
from core.fitting.parts import call, fixed, total
from core.model.expression import Power, Product, Sum

Term = tuple[tuple[int, int], ...]  # sorted: a factor's number, and twice its exponent
FEWEST_LEVELS = 6  # of an input under a function or a root
_HIGHEST = 12  # twice the exponent
_ANGLE, _EXPONENT = 40.0, 12.0  # An input larger than this is not in radians, or not an exponent.
_ALIKE = 10.0  # Inputs whose sizes differ by more are hardly in one unit, and are not added.
_PAIRED_INPUTS = 7  # at most, for functions of two inputs


class Factors:
    """The inputs, and with `functions` simple ones of one or two. Each has a mean size of 1.

    A move multiplies a term by a power of one factor, or of two inputs.
    """

    def __init__(self, sample: Sample, functions: bool) -> None:
        self.bases: list[int | Sum] = [*sample.columns, *(_functions(sample) if functions else ())]
        raw = np.array([total(fixed(1, base)).values(sample.X) for base in self.bases])
        self._sizes = np.abs(raw).mean(axis=1) + 1e-300
        self._values = raw / self._sizes[:, None]
        self._costs = np.array([_costs(b, x, sample) for b, x in zip(self.bases, raw, strict=True)])
        inputs, moves = range(len(sample.columns)), list[tuple[int, int, int, int]]()
        for at in range(len(self.bases)):
            steps = (2, -2, 4, -4, 1, -1, 6, -6) if at in inputs else (2, -2, 4, -4)
            moves += [(at, step, at, 0) for step in steps]
        for (a, b), (m, n) in product(combinations(inputs, 2), product((2, -2), repeat=2)):
            moves += [(a, m, b, n), (a, 2 * m, b, 2 * n)]
        moves = [(0, 0, 0, 0), *moves]
        first, m, second, n = np.array(moves).T
        values = self._values[first] ** (m[:, None] / 2) * self._values[second] ** (n[:, None] / 2)
        usable = np.abs(values).max(axis=1) < 1e60
        self._moves, self.moves = np.array(moves)[usable], values[usable]  # moves × rows
        self.squares = self.moves**2
        self._known: dict[Term, tuple[np.ndarray, np.ndarray]] = {}

    def values(self, term: Term) -> np.ndarray:
        return self._entry(term)[0]

    def costs(self, term: Term) -> np.ndarray:
        """Of the term after each move; infinite if there is no such term. Move 0 leaves it."""
        return self._entry(term)[1]

    def moved(self, term: Term, move: int) -> Term:
        exponents, (a, m, b, n) = dict(term), self._moves[move].tolist()
        exponents[a] = exponents.get(a, 0) + m
        exponents[b] = exponents.get(b, 0) + n
        return tuple(sorted(item for item in exponents.items() if item[1]))

    def origins(self, term: Term) -> list[Term]:
        """The term, and it without each factor that a move cannot exchange for another."""
        stuck = [at for at, _ in term if self._costs[at, _HIGHEST * 2 - 2] == np.inf]
        return [term, *(tuple(item for item in term if item[0] != at) for at in stuck)]

    def product(self, term: Term, weight: float) -> Product:
        """In the user's units."""
        for at, twice in term:
            weight /= self._sizes[at] ** (twice / 2)
        return Product(float(weight), tuple(Power(self.bases[at], n / 2) for at, n in term))

    def _entry(self, term: Term) -> tuple[np.ndarray, np.ndarray]:
        if term not in self._known:
            values, now = np.ones(self._values.shape[1]), np.full(len(self.bases), 2 * _HIGHEST)
            for at, twice in term:
                values = values * self._values[at] ** (twice / 2)
                now[at] += twice
            (a, m, b, n), table = self._moves.T, self._costs
            own = table[np.arange(len(now)), now]
            costs = table[a, now[a] + m] - own[a] + table[b, now[b] + n] - own[b]
            self._known[term] = values, TERM_COST + own.sum() + costs
        return self._known[term]


def _costs(base: int | Sum, values: np.ndarray, sample: Sample) -> np.ndarray:
    """By twice the exponent, from −2·_HIGHEST."""
    twice = np.arange(-2 * _HIGHEST, 2 * _HIGHEST + 1)
    allowed = np.abs(twice) <= _HIGHEST
    if not ((values > 0).all() or (values < 0).all()):
        allowed &= twice > 0
    if isinstance(base, Sum):
        cost = sample.cost(base) + 2
        # A plain bracket would only be two terms, and exp has its inverse beside it.
        allowed &= np.isin(twice, {"": (-2, 4, -4), "exp": (2,)}.get(base.function, (2, -2, 4, -4)))
    else:
        cost, levels = sample.factor_cost, sample.levels[base]
        allowed &= (twice % 2 == 0) | (values.min() >= 0 and levels >= FEWEST_LEVELS)
        allowed &= (twice == 2) | (levels > 2)
    costs = np.where(allowed, cost + _EXPONENT_COSTS, np.inf)
    costs[2 * _HIGHEST] = 0
    return costs


_EXPONENT_COSTS = np.array([exponent_cost(n / 2) for n in range(-2 * _HIGHEST, 2 * _HIGHEST + 1)])


def _functions(sample: Sample) -> Iterator[Sum]:
    x = {c: sample.X[:, c] for c in sample.columns if sample.levels[c] >= FEWEST_LEVELS}
    angles: list[tuple[Product, ...]] = []
    for a in x:
        angles += [(fixed(1, a),), (fixed(2, a),)]
        if x[a].min() > 0:
            yield call("ln", fixed(1, a))
        if np.abs(x[a]).max() < _EXPONENT and np.ptp(x[a]) > 0.5:
            yield from (call("exp", fixed(sign, a)) for sign in (1, -1))
    for a, b in combinations(x if len(x) <= _PAIRED_INPUTS + 2 else (), 2):
        if 1 / _ALIKE < np.abs(x[a]).mean() / np.abs(x[b]).mean() < _ALIKE:
            yield from (total(fixed(1, a), fixed(sign, b)) for sign in (1, -1))
            if len(x) <= _PAIRED_INPUTS:
                angles.append((fixed(1, a), fixed(-1, b)))
                if min(x[a].min(), x[b].min()) > 0:
                    yield call("ln", fixed(1, a, Power(b, -1)))
        if len(x) <= _PAIRED_INPUTS:
            angles.append((fixed(1, a, b),))
    for terms in angles:
        angle = total(*terms).values(sample.X)
        if np.abs(angle).max() < _ANGLE and np.ptp(angle) > 0.5:
            yield from (call(function, *terms) for function in ("sin", "cos"))
