"""A short formula with a constant put inside, where a whole exponent may only be the nearest."""

from collections.abc import Iterator
from dataclasses import replace

from core.fitting.closed_forms.factors import FEWEST_LEVELS
from core.fitting.closed_forms.sample import Sample
from core.fitting.parts import call, fitted, fixed, total
from core.model.expression import Power, Product, Sum

_MOST_TERMS = 3


def variants(expression: Sum, sample: Sample) -> Iterator[Sum]:
    """With free exponents, a constant added, or both; then with one factor of another kind."""

    def is_loose(power: Power) -> bool:
        at = power.base
        if isinstance(at, Sum):
            return False
        return bool(sample.X[:, at].min() > 0 and sample.levels[at] >= FEWEST_LEVELS)

    def freed(term: Product) -> Product:
        powers = (replace(p, free=True) if is_loose(p) else p for p in term.powers)
        return replace(term, powers=tuple(powers))

    terms = expression.terms
    is_short = len(terms) <= _MOST_TERMS
    for own in dict.fromkeys((terms, tuple(map(freed, terms)) if is_short else terms)):
        if own != terms:
            yield Sum(own)
        if all(term.powers for term in own):
            yield Sum((fitted(1e-9 * sample.scale), *own))
    for at, term in enumerate(terms if is_short else ()):
        for power in filter(is_loose, term.powers):
            others = [other for other in term.powers if other is not power]
            for factors in _alike(power, sample):
                old, new = (total(fixed(1, *f)).values(sample.X) for f in ([power], factors))
                changed = fitted(term.weight * old.mean() / new.mean(), *others, *factors)
                yield Sum((*terms[:at], changed, *terms[at + 1 :]))


def _alike(power: Power, sample: Sample) -> Iterator[list[Power]]:
    """An exponential and a ratio, with about the power's slope in the middle of the data."""
    column, exponent = power.base, power.exponent
    assert not isinstance(column, Sum)
    middle = float(sample.X[:, column].mean())
    yield [Power(call("exp", fitted(exponent / middle, column)))]
    if abs(exponent) <= 1:
        below = Power(total(fixed(1, column), fitted(middle)), -1)
        yield [Power(column), below] if exponent > 0 else [below]
