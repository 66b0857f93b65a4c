"""Transforms of the target under which a formula may be a plain sum, and the way back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.fitting.closed_forms.sample import Sample
from core.fitting.parts import fitted, total
from core.model.expression import Power, Product, Sum

LN = 0  # Any other link is a power of the target.
LINKS = (1, LN, -1, 2, -2)


def allowed(sample: Sample, links: Sequence[int] = LINKS) -> Sequence[int]:
    return links if (sample.y > 0).all() or (sample.y < 0).all() else [1]


def linked(sample: Sample, link: int, relative: bool) -> tuple[np.ndarray, np.ndarray]:
    """The transformed target, and weights under which its residuals are nearly those of y."""
    precision = sample.precision(relative) * sample.scale
    if link == 1:
        return sample.y / sample.scale, precision
    y = np.abs(sample.y) / sample.scale
    if link == LN:
        return np.log(y), precision * y
    return y**link, precision * y ** (1 - link) / abs(link)


def unlinked(sample: Sample, link: int, terms: Sequence[Product]) -> Sum | None:
    """The formula for y, given the terms whose sum is the transformed target."""
    if link == 1:
        return total(*(replace(term, weight=term.weight * sample.scale) for term in terms))
    unit = sample.scale * np.sign(sample.y[0])
    if link == LN:
        return _exponential(unit, terms)
    sizes = [total(term).values(sample.X).mean() for term in terms]
    lead = terms[int(np.argmax(sizes))]
    common = _common_factors(terms, sample.X, must_be_positive=abs(link) == 2)
    outer = [Power(base, exponent / link) for base, exponent in common.items()]
    divisor = abs(lead.weight)
    inner = [
        Product(term.weight / divisor, _divided(term, common), free=term is not lead)
        for term in sorted(terms, key=lambda term: term is not lead)
    ]
    if not 0 < divisor < np.inf:
        return None
    if len(inner) > 1 or inner[0].powers or lead.weight < 0:
        outer.append(Power(total(*inner), 1 / link))
    return total(fitted(unit * divisor ** (1 / link), *outer))


def _exponential(unit: float, terms: Sequence[Product]) -> Sum:
    """A constant becomes the factor in front, and a·ln x the power xᵃ."""
    powers, rest = [], []
    for term in terms:
        match term.powers:
            case ():
                unit *= np.exp(term.weight)
            case (Power(Sum((Product(1.0, (Power(int(column), 1.0),)),), "ln"), 1.0),):
                powers.append(Power(column, term.weight, free=True))
            case _:
                rest.append(term)
    return total(fitted(unit, *powers, *([Sum(tuple(rest), "exp")] if rest else [])))


def _common_factors(
    terms: Sequence[Product], X: np.ndarray, must_be_positive: bool
) -> dict[int | Sum, float]:
    """For each input, the exponent whose removal leaves it in the fewest terms."""
    exponents = [{power.base: power.exponent for power in term.powers} for term in terms]
    common: dict[int | Sum, float] = {}
    for base in dict.fromkeys(base for own in exponents for base in own):
        if isinstance(base, Sum) or any(p.free for t in terms for p in t.powers if p.base == base):
            continue
        each = [own.get(base, 0.0) for own in exponents]
        best = max(each, key=lambda e: (each.count(e), -e))
        if best and ((X[:, base] > 0).all() or (X[:, base].all() and not must_be_positive)):
            common[base] = best
    return common


def _divided(term: Product, common: dict[int | Sum, float]) -> tuple[Power, ...]:
    own = {power.base: power for power in term.powers}
    for base, exponent in common.items():
        own[base] = Power(base, (own[base].exponent if base in own else 0) - exponent)
    return tuple(power for power in own.values() if power.exponent)
