"""Curves in one input with constants inside: decay, saturation, ratios, a peak, a wave.

Each is linear in all but one or two constants, under some link. Those are scanned on a grid.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.fitting.closed_forms.factors import FEWEST_LEVELS
from core.fitting.closed_forms.links import LN, allowed, linked, unlinked
from core.fitting.closed_forms.sample import Sample
from core.fitting.parts import ONE, call, fitted, fixed, total
from core.model.expression import Power, Product, Sum

_RATES = np.geomspace(0.1, 60, 20)  # over the input's range
_DISTANCES = np.geomspace(0.01, 20, 14)  # of a pole from the data, in ranges
_DEGREES = ((0, 2), (1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 3))  # above and below
_EXPLAINED = 0.8  # of the variance by one of several inputs, for its curves to be tried
_ZOOMS = 3

Terms = Callable[[np.ndarray], list[np.ndarray]]


@dataclass(frozen=True)
class _Family:
    """φ(x; c) for a column of c, and as a factor."""

    grid: np.ndarray
    values: Callable[[np.ndarray], np.ndarray]
    factor: Callable[[float], Power]


def curves(sample: Sample, relative: bool) -> Iterator[Sum]:
    if (column := _main_input(sample)) is None:
        return
    families = list(_families(sample.X[:, column], column))
    for link in allowed(sample, (1, -1, LN)):
        target, weights = linked(sample, link, relative)
        for terms in _with_one_rate(sample.X[:, column], column, families, target, weights):
            if formula := unlinked(sample, link, terms):
                yield formula
    target, weights = linked(sample, 1, relative)
    for make in (_ratios, _peaks, _wave, _two_rates):
        for terms in make(sample.X[:, column], column, target, weights):
            if formula := unlinked(sample, 1, terms):
                yield formula


def _main_input(sample: Sample) -> int | None:
    """The only one, or that along which the target changes least from row to row."""
    y = sample.y / sample.scale
    roughness = {
        column: np.mean(np.diff(y[np.argsort(sample.X[:, column], kind="stable")]) ** 2) / 2
        for column in sample.columns
        if sample.levels[column] >= FEWEST_LEVELS
    }
    best = min(roughness, key=roughness.__getitem__, default=None)
    if best is None or (len(sample.columns) > 1 and roughness[best] > (1 - _EXPLAINED) * y.var()):
        return None
    return best


def _families(x: np.ndarray, column: int) -> Iterator[_Family]:
    """The first is the exponential."""
    span = np.ptp(x)
    yield _Family(
        np.concatenate((-_RATES[::-1], _RATES)) / span,
        lambda c: np.exp(c * x),
        lambda c: Power(call("exp", fitted(c, column))),
    )
    if x.min() >= 0:
        exponents = np.arange(-4.1 if x.min() else 0.15, 8, 0.25)
        yield _Family(exponents, lambda c: x**c, lambda c: Power(column, c, free=True))
    below, above = span * _DISTANCES - x.min(), -span * _DISTANCES - x.max()

    def shifted(c: float) -> tuple[Product, Product]:
        return fixed(1, column), fitted(c)

    yield _Family(below, lambda c: np.log(x + c), lambda c: Power(call("ln", *shifted(c))))
    for poles in (below, above):
        yield _Family(poles, lambda c: 1 / (x + c), lambda c: Power(total(*shifted(c)), -1))


def _with_one_rate(
    x: np.ndarray, column: int, families: list[_Family], target: np.ndarray, weights: np.ndarray
) -> Iterator[list[Product]]:
    def scan(family: _Family, terms: Terms) -> tuple[Power, np.ndarray]:
        c, found = _scan(lambda c: terms(family.values(c)), family.grid, target, weights)
        return family.factor(c), found

    one, decay = np.ones_like(x), families[0]
    for family in families:
        phi, (a, b) = scan(family, lambda phi: [one, phi])
        yield [fitted(a), fitted(b, phi)]
    for family in families[:2]:
        phi, (a, b, c) = scan(family, lambda phi: [one, x, phi])
        yield [fitted(a), fitted(b, column), fitted(c, phi)]
    phi, (a,) = scan(decay, lambda phi: [1 - phi])
    yield [fitted(a, total(ONE, fixed(-1, phi)))]
    phi, (a, b) = scan(decay, lambda phi: [phi, x * phi])
    yield [fitted(a, total(ONE, fitted(b / a, column)), phi)]


def _ratios(
    x: np.ndarray, column: int, target: np.ndarray, weights: np.ndarray
) -> Iterator[list[Product]]:
    """P/Q from P − y·(Q − 1) = y, reweighted by 1/Q (Sanathanan and Koerner). Q keeps its sign."""
    unit = np.abs(x).max()
    powers = (x / unit) ** np.arange(4)[:, None]

    def polynomial(coefficients: np.ndarray, first: int) -> list[Product]:
        return [
            fitted(c / unit**n, *[Power(column, n)] * bool(n))
            for n, c in enumerate(coefficients, first)
        ]

    for above, below in _DEGREES:
        design, divisor = (
            [*powers[: above + 1], *(-target * powers[1 : below + 1])],
            np.ones(len(x)),
        )
        for _ in range(3):
            found = _best(design, target, weights / (np.abs(divisor) + 1e-9))[1]
            divisor = 1 + found[above + 1 :] @ powers[1 : below + 1]
        if (divisor > 0).all() or (divisor < 0).all():
            bottom = total(ONE, *polynomial(found[above + 1 :], 1))
            top = total(ONE, *polynomial(found[1 : above + 1] / found[0], 1))
            yield [fitted(found[0], top, Power(bottom, -1))]
            if above == below == 1:  # through the origin, as saturation is
                yield [fitted(found[1] / unit, column, Power(bottom, -1))]


def _peaks(
    x: np.ndarray, column: int, target: np.ndarray, weights: np.ndarray
) -> Iterator[list[Product]]:
    """A Gaussian and a Lorentzian, at the highest or lowest row, each on a base."""
    grid = np.meshgrid(x[[target.argmax(), target.argmin()]], (2 * _RATES / np.ptp(x)) ** 2)
    centres, rates = (part.ravel() for part in grid)
    squares = rates[:, None] * (x - centres[:, None]) ** 2
    for is_gaussian, values in ((True, np.exp(-squares)), (False, 1 / (1 + squares))):
        at, (a, b) = _best([np.ones_like(x), values], target, weights)
        offset = Power(total(fixed(1, column), fitted(-centres[at])), 2)
        if is_gaussian:
            yield [fitted(a), fitted(b, call("exp", fitted(-rates[at], offset)))]
        else:
            yield [fitted(a), fitted(b, Power(total(ONE, fitted(rates[at], offset)), -1))]


def _wave(
    x: np.ndarray, column: int, target: np.ndarray, weights: np.ndarray
) -> Iterator[list[Product]]:
    """With at least five distinct rows to a period; steady, and dying away."""
    most = min(len(np.unique(x)) / 5, 25)
    rates = 2 * np.pi * np.arange(0.05, most, 0.15) / np.ptp(x)

    def terms(decay: float, rate: np.ndarray) -> list[np.ndarray]:
        return [np.ones_like(x), *(np.exp(decay * x) * f(rate * x) for f in (np.sin, np.cos))]

    for decay in (0, -2 / np.ptp(x)):
        rate, (a, b, c) = _scan(partial(terms, decay), rates, target, weights)
        wave = call("sin", fitted(rate, column), fitted(np.arctan(c / b)))
        damping = [call("exp", fitted(decay, column))] if decay else []
        yield [fitted(a), fitted(np.sign(b) * np.hypot(b, c), *damping, wave)]


def _two_rates(
    x: np.ndarray, column: int, target: np.ndarray, weights: np.ndarray
) -> Iterator[list[Product]]:
    rates = -_RATES[::2] / np.ptp(x)
    values, pairs = np.exp(np.outer(rates, x)), np.array(np.triu_indices(len(rates), 1))
    at, sizes = _best([*values[pairs]], target, weights)
    yield [
        fitted(size, call("exp", fitted(rate, column)))
        for size, rate in zip(sizes, rates[pairs[:, at]], strict=True)
    ]


def _scan(
    terms: Terms, grid: np.ndarray, target: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """The best constant, on ever finer grids, and the terms' weights there."""
    at, found = _best(terms(grid[:, None]), target, weights)
    for _ in range(_ZOOMS):
        grid = np.linspace(grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)], 12)
        at, found = _best(terms(grid[:, None]), target, weights)
    return float(grid[at]), found


def _best(
    terms: list[np.ndarray], target: np.ndarray, weights: np.ndarray
) -> tuple[int, np.ndarray]:
    """The best place on the grid, and the terms' weights there. A term is rows or grid × rows."""
    design = np.stack(np.broadcast_arrays(*map(np.atleast_2d, terms)), axis=1) * weights
    design = np.nan_to_num(design, copy=False, posinf=0, neginf=0)
    sizes = np.abs(design).max(axis=2) + 1e-300
    design /= sizes[:, :, None]
    gram = design @ design.transpose(0, 2, 1) + 1e-12 * np.eye(len(terms))
    found = np.linalg.solve(gram, (design @ (target * weights))[:, :, None])[:, :, 0]
    errors = ((np.einsum("gt,gtr->gr", found, design) - target * weights) ** 2).sum(axis=1)
    at = int(np.nan_to_num(errors, nan=np.inf).argmin())
    return at, found[at] / sizes[at]
