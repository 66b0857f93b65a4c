"""A power product times F(c·u)ᑫ, where u is another: the form of a law with one free group.

In logarithms all but u and c is linear, so every simple u is tried with each F.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, islice, product

import numpy as np

from core.fitting.closed_forms.factors import FEWEST_LEVELS
from core.fitting.closed_forms.sample import Sample
from core.fitting.parts import ONE, call, fitted, fixed, total
from core.model.expression import Power, Product, Sum

_ROWS, _MOST_GROUPS, _PROPOSALS = 48, 750, 5
_MULTIPLES = np.array([1, 2, 0.5, np.pi, 2 * np.pi, 0.5 / np.pi], np.float32)  # for c
_TYPICAL = np.array([0.4, 1, 2.5], np.float32)  # c·u in the middle of the data, whatever the units
_LARGEST_ANGLE = 40


def _negated(v: Product) -> Product:
    return Product(-v.weight, v.powers)


# |F| on arrays, and F as a formula
_SHAPES: tuple[tuple[Callable[[np.ndarray], np.ndarray], Callable[[Product], Sum]], ...] = (
    (np.sin, lambda v: call("sin", v)),
    (np.cos, lambda v: call("cos", v)),
    (np.tanh, lambda v: call("tanh", v)),
    (np.log, lambda v: call("ln", v)),
    (lambda v: np.log(1 + v), lambda v: call("ln", ONE, v)),
    (lambda v: np.exp(v) - 1, lambda v: total(fixed(1, call("exp", v)), fixed(-1))),
    (lambda v: np.exp(v) + 1, lambda v: total(fixed(1, call("exp", v)), ONE)),
    (lambda v: 1 - np.exp(-v), lambda v: total(ONE, fixed(-1, call("exp", _negated(v))))),
    (
        lambda v: np.exp(v) + np.exp(-v),
        lambda v: total(fixed(1, call("exp", v)), fixed(1, call("exp", _negated(v)))),
    ),
)


def shapes(sample: Sample) -> Iterator[Sum]:
    columns = [c for c in sample.columns if sample.X[:, c].min() > 0 and sample.levels[c] > 2]
    if not (columns and sample.y.all()) or len(sample) < 3 * (len(columns) + 3):
        return
    if max(sample.levels[c] for c in columns) < FEWEST_LEVELS:
        return
    rows = np.linspace(0, len(sample) - 1, min(_ROWS, len(sample))).astype(int)
    logs, y = np.log(sample.X[rows][:, columns].T), np.log(np.abs(sample.y[rows]))
    design = np.vstack((np.ones(len(rows)), logs)).T
    basis = np.linalg.qr(design)[0]
    residuals = y - basis @ (y @ basis)
    probes = np.column_stack((residuals, basis)).astype(np.float32)

    groups = np.array([*islice(_groups(len(columns)), _MOST_GROUPS)])
    middles = np.exp(np.median(groups @ logs, axis=1))[:, None]
    factors = np.hstack((np.tile(_MULTIPLES, (len(groups), 1)), _TYPICAL / middles))
    # Far from 1, each F is a power or an exponential, or turns too fast to be seen.
    group, factor = np.nonzero((factors * middles > 0.05) & (factors * middles < _LARGEST_ANGLE))
    v = (np.exp(groups @ logs)[group] * factors[group, factor, None]).astype(np.float32)
    found = []
    for number, (function, _) in enumerate(_SHAPES):
        shape = np.log(np.abs(function(v)))
        products = shape @ probes
        norms = np.einsum("cr,cr->c", shape, shape)
        outside = norms - np.einsum("ck,ck->c", products[:, 1:], products[:, 1:])
        powers = np.clip(np.round(products[:, 0] / outside), -2, 2)
        gains = 2 * powers * products[:, 0] - powers**2 * outside
        gains = np.where(np.isfinite(gains) & (outside > 1e-5 * norms), gains, 0)
        found += [(gains[at], number, at, float(powers[at])) for at in np.argsort(-gains)[:2]]
    for gain, number, at, power in sorted(found, reverse=True)[:_PROPOSALS]:
        if gain > 0.5 * residuals @ residuals:
            u = (Power(c, float(n)) for c, n in zip(columns, groups[group[at]], strict=True) if n)
            shape_of = Power(_SHAPES[number][1](fitted(factors[group[at], factor[at]], *u)), power)
            values = total(fixed(1, shape_of)).values(sample.X[rows])
            if np.isfinite(rest := y - np.log(np.abs(values))).all():
                size, *slopes = np.linalg.lstsq(design, rest)[0].tolist()
                sign = np.sign(np.sign(values) @ np.sign(sample.y[rows]))
                outer = (Power(c, n, free=True) for c, n in zip(columns, slopes, strict=True))
                yield total(fitted(sign * np.exp(size), *outer, shape_of))


def _groups(inputs: int) -> Iterator[np.ndarray]:
    """Exponents of ±1, on ever more inputs."""
    for count in range(1, inputs + 1):
        for places, signs in product(
            combinations(range(inputs), count), product((1, -1), repeat=count)
        ):
            exponents = np.zeros(inputs)
            exponents[list(places)] = signs
            yield exponents
