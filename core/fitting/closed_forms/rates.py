"""Sums of products whose factors hold a constant: sin(ω·u + φ) and exp(c·u), beside plain powers.

A step scans a grid of such factors, times each part of the terms that the formula has, for the one
that gains most with the old constants free to adjust. All constants are then refitted together.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import pi

import numpy as np

from core.fitting.closed_forms.constants import Fitted, refitted, snapped, tidied
from core.fitting.closed_forms.factors import FEWEST_LEVELS
from core.fitting.closed_forms.sample import FLOOR, Sample
from core.fitting.parts import call, fitted, fixed, total
from core.model.expression import Power, Product, Sum

_MOST_TERMS, _MOST_FACTORS = 6, 3
# Over an argument's range: the angles that a wave turns through, and the changes of an exponent.
_ANGLES = np.arange(2.0, 50, 1.5)
_EXPONENTS = np.array([-12, -6, -3, -1.5, 1.5, 3, 6])
_PHASES = np.arange(4) * pi / 4
_ROWS_A_RADIAN = 0.8  # five to a period
_FEW_INPUTS = 4  # Of more, no quotient is an argument, and waves turn half as far.
_COMPOUND_SHARE = 1 / 3  # of the largest angle, for an argument that is not a bare input
_DIVISOR_RANGE = 30  # the most that a divisor's largest value may be of its least
_SLOW = 5.0  # A wave that turns through a smaller angle may only imitate a parabola.
_PAIRS, _TRIED = 4, 4  # products of two new factors that a step scans, and moves that it refits
_COSTS, _COMPOUND_COST = (10, 15), 4  # in description length: an exponential's and a wave's
_GAIN, _PACE = 0.8, 0.45  # the most of the error that a step may leave: each, and on average

Factors = tuple[Power, ...]
Move = tuple[float, list[Product]]  # the description length expected, and the terms


class RateSearch:
    """Call `step` until `is_over`. Unless `compound`, each argument is a bare input."""

    def __init__(self, sample: Sample, relative: bool, compound: bool) -> None:
        self._sample, self._relative = sample, relative
        self._precision = sample.precision(relative)
        self._grid = _Grid(sample, compound)
        mean = np.average(sample.y, weights=self._precision**2)
        self._current = Fitted.of(total(fitted(mean)), sample, relative)
        self._steps, self.is_over = 0, False

    def step(self) -> Fitted | None:
        """The formula after the best move, if that shortens the description."""
        now = self._current
        terms = list(now.expression.terms)
        moves = list(self._moves(terms, None)) if len(terms) <= _MOST_TERMS else []
        alike: dict[tuple[int, ...], list[Product]] = {}  # Together they may imitate one factor.
        for term in (term for term in terms if term.powers):
            alike.setdefault(total(term).columns, []).append(term)
            moves += self._moves([other for other in terms if other is not term], term)
        for old in (old for old in alike.values() if len(old) > 1):
            moves += self._moves([term for term in terms if term not in old], old[0])
        best = self._best_of(moves, _TRIED) or now
        while (plain := self._best_of([*self._plainer(best)], 1)) and plain.length < best.length:
            best = plain
        best = refitted(_canonical(best.expression), self._sample, self._relative, 10)
        if not best.length < now.length:
            self.is_over = True
            return None
        # Snapping drops the terms that an earlier step took for want of the right one.
        simple = snapped(best, self._sample)
        self._current = replace(simple, expression=_freed(simple.expression))
        self._steps += 1
        self.is_over = not FLOOR < best.error < min(_GAIN * now.error, _PACE ** (self._steps - 1))
        return simple

    def _best_of(self, moves: list[Move], tried: int) -> Fitted | None:
        moves = sorted(moves, key=lambda move: move[0])[:tried]
        formulas = filter(None, (tidied(total(*terms)) for _, terms in moves))
        trials = (refitted(formula, self._sample, self._relative, 5) for formula in formulas)
        return min(trials, key=lambda trial: trial.length, default=None)

    def _plainer(self, found: Fitted) -> Iterator[Move]:
        """With the first terms of its series in place of a slow wave or exponential."""
        terms = found.expression.terms
        for at, term in enumerate(terms):
            for power in term.powers:
                if not isinstance(inner := power.base, Sum):
                    continue
                if np.ptp(total(*inner.terms).values(self._sample.X)) > _SLOW:
                    continue
                rest = tuple(other for other in term.powers if other is not power)
                line = [part.powers for part in inner.terms if part.powers]
                for series in (line, [(), *line], [(), *line, *(u + u for u in line)]):
                    new = [fitted(1, *rest, *factors) for factors in series]
                    if formula := tidied(total(*terms[:at], *new, *terms[at + 1 :])):
                        yield from self._solved([*{t.powers: t for t in formula.terms}.values()])

    def _moves(self, terms: list[Product], old: Product | None) -> Iterator[Move]:
        """`terms` and one more: a factor of the grid times part of `old`, or else of any term."""
        sample, grid, precision = self._sample, self._grid, self._precision
        terms = terms if any(not term.powers for term in terms) else [fitted(0), *terms]
        values, jacobian = total(*terms).linearised(sample.X, total(*terms).constants)
        design = jacobian * precision[:, None]
        if not np.isfinite(design).all():
            return
        basis = np.linalg.qr(design / (np.abs(design).max(axis=0) + 1e-300))[0]
        residuals = (sample.y - values) * precision
        residuals -= basis @ (residuals @ basis)
        parts: list[Factors] = [()]
        for own in (term.powers for term in ([old] if old else terms)):
            parts += [own, *(own[:at] + own[at + 1 :] for at in range(len(own)))]
        starts, slants = grid.pairs(residuals * precision) if not old else ([], [])
        parts = [part for part in dict.fromkeys(parts + starts) if len(part) < _MOST_FACTORS]
        shares = np.array([total(fixed(1, *part)).values(sample.X) for part in parts]) * precision
        shares = (shares / np.abs(shares).max(axis=1, keepdims=True)).astype(np.float32)
        probes = np.vstack((residuals, basis.T)).astype(np.float32)[:, None] * shares
        products = (probes.reshape(-1, len(sample)) @ grid.values.T).reshape(*probes.shape[:2], -1)
        norms = shares**2 @ grid.squares.T
        outside = norms - np.einsum("kpg,kpg->pg", products[1:], products[1:])
        gains = np.where(outside > 1e-4 * norms, products[0] ** 2 / outside, 0)
        squares = residuals @ residuals
        costs = np.array([sample.cost(total(fixed(1, *part))) for part in parts])
        charges = np.outer(np.exp(costs / len(sample)), np.exp(grid.costs / len(sample)))
        left = np.maximum(squares - np.nan_to_num(gains), 1e-3 * squares) * charges
        for at, part in enumerate(parts):
            for power in part:
                left[at, grid.alike.get(_kind(power), slice(0))] = np.inf
        places = left.argmin(axis=1)
        order = np.argsort(left.min(axis=1))[: 1 if old else _TRIED - 1]
        for factors in [(*parts[at], grid.factor(places[at])) for at in order] + slants:
            yield from self._solved([*terms, fitted(1, *factors)])

    def _solved(self, terms: list[Product]) -> Iterator[Move]:
        """With the least-squares weights. The length is that after one Gauss–Newton step more."""
        sample, precision = self._sample, self._precision
        design = np.array([total(fixed(1, *t.powers)).values(sample.X) for t in terms]) * precision
        sizes, target = np.abs(design).max(axis=1) + 1e-300, sample.y * precision
        if np.isfinite(design).all():
            weights = np.linalg.lstsq(design.T / sizes, target)[0] / sizes
            terms = [fitted(w, *term.powers) for w, term in zip(weights, terms, strict=True)]
            formula, residuals = total(*terms), target - weights @ design
            jacobian = formula.jacobian(sample.X) * precision[:, None]
            if np.isfinite(jacobian).all():
                basis = np.linalg.qr(jacobian / (np.abs(jacobian).max(axis=0) + 1e-300))[0]
                residuals -= basis @ (residuals @ basis)
                error = residuals @ residuals / len(sample)
                yield sample.length(error, basis.shape[1]) + sample.cost(formula), terms


class _Grid:
    """Factors × rows: powers of an input, and waves and exponentials of one or of two."""

    def __init__(self, sample: Sample, compound: bool) -> None:
        X, self._compound = sample.X, compound
        self._entries: list[tuple[str, Factors, float, float]] = []  # function, u, rate, phase
        # A product of two of one kind would only be a plainer formula in disguise.
        self.alike: dict[tuple[bool, Factors] | None, slice] = {}
        blocks, costs = [], list[float]()
        smooth = [c for c in sample.columns if sample.levels[c] >= FEWEST_LEVELS]
        for column in sample.columns:
            x = X[:, column]
            for n in (1, 2, -1)[: 1 + (sample.levels[column] > 2) * (1 + (x.min() > 0))]:
                self._entries.append(("", (Power(column, n),), 0, 0))
                blocks.append([(x / np.abs(x).max()) ** n])
                costs.append(0)
        arguments: list[Factors] = [(Power(c),) for c in smooth]
        arguments += [(Power(c, 2),) for c in smooth]
        arguments += [(Power(a), Power(b)) for a, b in combinations(smooth, 2)]
        if is_few := len(smooth) <= _FEW_INPUTS:
            for b in (c for c in smooth if 0 < X[:, c].max() < _DIVISOR_RANGE * X[:, c].min()):
                arguments += [(Power(a), Power(b, -1)) for a in smooth if a != b]
                arguments.append((Power(b, -1),))
        self._simple = len(costs)  # the factors of one input, which come first
        for number, argument in enumerate(arguments if compound else arguments[: len(smooth)]):
            u = total(fixed(1, *argument)).values(X)
            span, middle = np.ptp(u), (u.min() + u.max()) / 2
            if not 0 < span < np.inf:
                continue
            is_input = number < len(smooth)
            most = _ANGLES[-1] * (1 if is_few else 0.5) * (1 if is_input else _COMPOUND_SHARE)
            most = min(most, len(np.unique(u)) / _ROWS_A_RADIAN)
            angles, phases = (a.ravel() for a in np.meshgrid(_ANGLES[most > _ANGLES], _PHASES))
            exponents = _EXPONENTS[np.abs(_EXPONENTS * middle / span) < 100]
            z = ((u - middle) / span).astype(np.float32)
            waves = np.outer(angles.astype(np.float32), z) + phases[:, None].astype(np.float32)
            blocks += [np.sin(waves), np.exp(np.outer(exponents.astype(np.float32), z))]
            rates = (angles / span).tolist()
            shifts = (phases - angles / span * middle).tolist()
            self._entries += [("sin", argument, *own) for own in zip(rates, shifts, strict=True)]
            self._entries += [("exp", argument, c, 0) for c in (exponents / span).tolist()]
            for is_wave, count in ((True, len(angles)), (False, len(exponents))):
                self.alike[is_wave, argument] = slice(len(costs), len(costs) + count)
                costs += [_COSTS[is_wave] + _COMPOUND_COST * (not is_input)] * count
            self._simple = len(costs) if is_input else self._simple
        self.values = np.vstack(blocks, dtype=np.float32)
        self.squares, self.costs = self.values**2, np.array(costs, np.float32)
        self._columns = np.array([u[0].base for _, u, *_ in self._entries[: self._simple]])

    def factor(self, at: int) -> Power:
        function, argument, rate, phase = self._entries[at]
        if not function:
            return argument[0]
        shift = [fitted(phase or 1e-9)] * (function == "sin")
        return Power(call(function, fitted(rate, *argument), *shift))

    def pairs(self, residuals: np.ndarray) -> tuple[list[Factors], list[Factors]]:
        """A product may show in neither factor alone. So these are the first factors of the
        products that follow `residuals` best; and for two waves, also sin(ω·a ± ω′·b + φ)."""
        values = (
            self.values[: self._simple] / self.squares[: self._simple].sum(axis=1)[:, None] ** 0.5
        )
        scaled = (residuals / np.abs(residuals).max()).astype(np.float32)
        gains = ((values * scaled) @ values.T) ** 2
        gains[self._columns[:, None] >= self._columns] = 0
        starts, slants = list[Factors](), list[Factors]()
        for number in range(_PAIRS):
            a, b = np.unravel_index(gains.argmax(), gains.shape)
            if not gains[a, b] > 0:
                break
            first, second = self.factor(int(a)), self.factor(int(b))
            starts += [(first,), (second,)]
            (f, u, m, p), (g, v, n, q) = self._entries[a], self._entries[b]
            if f == g == "sin" and self._compound and not number:
                for sign in (1, -1):
                    angle = fitted(m, *u), fitted(sign * n, *v), fitted(p + sign * q + 1e-9)
                    slants.append((Power(call("cos", *angle)),))
            gains[np.ix_(self._columns == self._columns[a], self._columns == self._columns[b])] = 0
        return starts, slants


def _kind(power: Power) -> tuple[bool, Factors] | None:
    """Whether it is a wave, and its argument; None for a plain power."""
    inner = power.base
    return (inner.function != "exp", inner.terms[0].powers) if isinstance(inner, Sum) else None


def _freed(expression: Sum) -> Sum:
    """With every weight fitted again, and each wave's phase: a later step may need to move them."""
    terms = []
    for term in expression.terms:
        powers = []
        for power in term.powers:
            if isinstance(inner := power.base, Sum):
                own = [replace(part, free=True) for part in inner.terms]
                if inner.function != "exp" and all(part.powers for part in own):
                    own.append(fitted(1e-9))
                power = replace(power, base=call(inner.function, *own))
            powers.append(power)
        terms.append(fitted(term.weight, *powers))
    return total(*terms)


def _canonical(expression: Sum) -> Sum:
    """Each wave as the sine or cosine that has a positive rate and the least phase."""
    terms = []
    for term in expression.terms:
        weight, powers = term.weight, []
        for power in term.powers:
            inner = power.base
            if isinstance(inner, Sum) and inner.function in ("sin", "cos"):
                rates = [part for part in inner.terms if part.powers]
                phase = sum(part.weight for part in inner.terms if not part.powers)
                phase += pi / 2 * (inner.function == "cos")
                if rates[0].weight < 0:  # sin(−v) = sin(v + π)
                    rates, phase = [replace(p, weight=-p.weight) for p in rates], pi - phase
                quarters = round(phase / (pi / 2))
                rest = fitted(phase - quarters * pi / 2 or 1e-9)
                power = replace(power, base=call(("sin", "cos")[quarters % 2], *rates, rest))
                weight *= (-1) ** (quarters // 2 * round(power.exponent))
            powers.append(power)
        powers.sort(key=lambda p: p.base.columns if isinstance(p.base, Sum) else ())
        terms.append(fitted(weight, *powers))
    return total(*terms)
