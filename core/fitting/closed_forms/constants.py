"""A formula's constants: fitted by Levenberg–Marquardt, then snapped to simple values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf, pi

import numpy as np

from core.fitting.closed_forms.sample import FLOOR, RELATIVE_COST, Sample
from core.model.expression import Power, Product, Sum

SIGMAS = 3.2  # A simple value within so many standard errors cannot be told from the fitted one.
# The less simple a value, the narrower that interval must be, or one would always lie in it.
_EXPONENTS = ((1, 0.5), (2, 0.2), (3, 0.05), (4, 0.05))  # denominator, widest half-interval
_WEIGHTS = (  # values, widest half-interval as a share of them
    (np.ones(1), 0.05),
    (np.array([0.5, *range(2, 11)]), 0.01),
    (
        np.array(
            [0.25, 1.5, 2.5, 1 / 3, *(k * pi**n for k in (0.25, 0.5, 1, 2, 4) for n in (1, -1))]
        ),
        1e-3,
    ),
)
_PRECISE = 1e-6  # as that share, for any small fraction, also times or over π


@dataclass(frozen=True, eq=False)
class Fitted:
    """`error` and the description `length` are on a sample, under `relative` noise or not."""

    expression: Sum
    relative: bool
    error: float
    length: float

    @classmethod
    def of(cls, expression: Sum, sample: Sample, relative: bool) -> "Fitted":
        error = sample.error(expression.values(sample.X), relative)
        length = sample.length(error, len(expression.constants)) + sample.cost(expression)
        return cls(expression, relative, error, length + RELATIVE_COST * relative)


def refitted(
    expression: Sum,
    sample: Sample,
    relative: bool,
    steps: int = 12,
    sizes: np.ndarray | None = None,
) -> Fitted:
    """Relative noise is a share of `sizes`, or else of the observed target."""
    precision, constants = sample.precision(relative, sizes), expression.constants

    def at(constants: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        values, jacobian = expression.linearised(sample.X, constants)
        residuals, jacobian = (sample.y - values) * precision, jacobian * precision[:, None]
        squares = float(residuals @ residuals)
        return squares if np.isfinite(jacobian).all() else inf, residuals, jacobian

    (squares, residuals, jacobian), damping = at(constants), 1e-9
    for _ in range(steps if len(constants) and squares < inf else 0):
        sizes = np.abs(jacobian).max(axis=0) + 1e-300
        left, singular, right = np.linalg.svd(jacobian / sizes, full_matrices=False)
        along = residuals @ left
        if along @ along < 1e-6 * squares or squares < 1e-8 * FLOOR:
            break
        for _ in range(6):
            shrunk = along * singular / (singular**2 + (damping * singular[0]) ** 2 + 1e-300)
            trial = constants + shrunk @ right / sizes
            if (found := at(trial))[0] < squares:
                constants, (squares, residuals, jacobian) = trial, found
                damping /= 5
                break
            damping = max(8 * damping, singular[-1] / (singular[0] + 1e-300) / 2)
        else:
            break
    return Fitted.of(expression.with_constants(constants), sample, relative)


def snapped(found: Fitted, sample: Sample) -> Fitted:
    """One constant after another takes a simple value, or 0, while the data cannot tell."""
    while found.error < inf and len(found.expression.constants):
        spare = max(len(sample) - len(found.expression.constants), 1)
        for _, at, value in sorted(_simple_values(found, sample, spare))[:3]:
            constants = _given(found, sample, at, value)
            if simpler := tidied(found.expression.with_constants(constants, fixing=at)):
                trial = refitted(simpler, sample, found.relative)
                if trial.error <= (found.error + FLOOR) * (1 + SIGMAS**2 / spare):
                    found = trial
                    break
        else:
            break
    return found


def _spread(found: Fitted, sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """(JᵀJ)⁻¹ for a Jacobian whose columns were divided by the sizes, and those."""
    jacobian = found.expression.jacobian(sample.X) * sample.precision(found.relative)[:, None]
    jacobian = np.nan_to_num(jacobian, posinf=0, neginf=0)
    sizes = np.abs(jacobian).max(axis=0) + 1e-300
    _, singular, right = np.linalg.svd(jacobian / sizes, full_matrices=False)
    root = right.T / (singular + 1e-14)
    return root @ root.T, sizes


def _given(found: Fitted, sample: Sample, at: int, value: float) -> np.ndarray:
    """The constants with one set to `value`, and the others adjusted to first order."""
    (inverse, sizes), constants = _spread(found, sample), found.expression.constants
    plain = constants.copy()
    constants += inverse[at] / inverse[at, at] * (sizes[at] / sizes) * (value - constants[at])
    constants[at] = plain[at] = value
    return min(
        (constants, plain),
        key=lambda own: sample.error(found.expression.linearised(sample.X, own)[0], False),
    )


def _simple_values(found: Fitted, sample: Sample, spare: int) -> Iterator[tuple[float, int, float]]:
    """A rank, a constant's number and a value. Zeros go first, then exponents, then weights."""
    inverse, sizes = _spread(found, sample)
    variance = (found.error + FLOOR) * len(sample) / spare
    reaches = (SIGMAS * np.sqrt(variance * np.diag(inverse)) / sizes).tolist()
    for at, (part, reach) in enumerate(zip(found.expression.fitted(), reaches, strict=True)):
        now = part.exponent if isinstance(part, Power) else part.weight
        if not (np.isfinite(now) and reach > 0):
            continue
        if isinstance(part, Power):
            rank, values = 1, [round(now * n) / n for n, widest in _EXPONENTS if reach < widest]
        else:
            rank, values = 2, [np.sign(now) * v for v in _simple_weights(abs(now), reach)]
        for value in (0.0, *values):
            if abs(value - now) < reach:
                yield rank * bool(value) + abs(value - now) / reach, at, float(value)
                break


def _simple_weights(size: float, reach: float) -> Iterator[float]:
    for values, widest in _WEIGHTS:
        if reach < widest * size:
            yield values[np.abs(values - size).argmin()]
    if reach < _PRECISE * size and 0.01 < size < 100:
        for unit in (1, pi, 1 / pi):
            if (ratio := Fraction(size / unit).limit_denominator(32)).numerator <= 32:
                yield float(ratio) * unit


def tidied(expression: Sum) -> Sum | None:
    """Without terms of weight 0, or brackets around one term. None if a sum becomes empty."""
    terms = []
    for term in expression.terms:
        weight, free, powers = term.weight, term.free, list[Power]()
        for power in term.powers if weight else ():
            if not isinstance(power.base, Sum):
                powers.append(power)
                continue
            if (base := tidied(power.base)) is None:
                if power.base.function in ("exp", "cos"):
                    continue
                return None
            (only, *more), is_whole = base.terms, not (power.free or power.exponent % 1)
            if more or (only.powers and (base.function or not is_whole)):
                powers.append(replace(power, base=base))
                continue
            inner = Sum((Product(only.weight),), base.function).values(np.zeros((1, 0)))[0]
            weight, free = float(weight * inner**power.exponent), free or only.free
            powers += [replace(p, exponent=p.exponent * power.exponent) for p in only.powers]
        if weight:
            terms.append(Product(weight, _merged(powers), free))
    return Sum(tuple(terms), expression.function) if terms else None


def _merged(powers: list[Power]) -> tuple[Power, ...]:
    """Each base once, and the inputs first."""
    merged: dict[int | Sum, Power] = {}
    for power in powers:
        if old := merged.get(power.base):
            power = Power(power.base, old.exponent + power.exponent, old.free or power.free)
        merged[power.base] = power
    kept = (power for power in merged.values() if power.exponent)
    return tuple(sorted(kept, key=lambda p: inf if isinstance(p.base, Sum) else p.base))
