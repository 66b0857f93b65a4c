"""A closed formula as text, with quotients, roots and π."""

import math
from collections.abc import Callable
from fractions import Fraction

from core.model.expression import Power, Product, Sum
from core.model.formula.notation import Notation

_MOST_DENOMINATOR, _MOST_NUMERATOR = 32, 32


def rounded(expression: Sum, digits: int) -> Sum:
    """No term is dropped, and a constant that was snapped stays exact."""
    return expression.with_constants(float(f"{c:.{digits}g}") for c in expression.constants)


class Spelling:
    """`name` spells a column. With `node`, each inner sum of several terms gets its own line."""

    def __init__(
        self,
        notation: Notation,
        name: Callable[[int], str],
        node: Callable[[int], str] | None = None,
        pi: bool = True,
    ) -> None:
        self._notation, self._name, self._node, self._pi = notation, name, node, pi
        self._named: list[Sum] = []

    def lines(self, expression: Sum, target: str) -> list[tuple[str, list[str]]]:
        if expression.function:
            expression = Sum((Product(1.0, (Power(expression),), free=False),))
        lines = [(target, self._terms(expression))]
        for number, inner in enumerate(self._named, 1):  # The list grows on the way.
            assert self._node
            lines.append((self._node(number), self._terms(inner)))
        return lines

    def factor(self, expression: Sum) -> str:
        """In brackets, unless it is a function's value."""
        return self._power(expression, 1)

    def _terms(self, expression: Sum) -> list[str]:
        minus, spelt = self._notation.minus, list[str]()
        for term in expression.terms:
            signs = ("+ ", f"{minus} ") if spelt else ("", minus)
            spelt.append(signs[term.weight < 0] + self._product(term))
        return spelt

    def _product(self, term: Product) -> str:
        notation = self._notation
        above, below = self._weight(term)
        powers = list(term.powers)
        roots = [p for p in powers if abs(p.exponent) == 0.5 and not isinstance(p.base, Sum)]
        if len(roots) > 1:  # under one sign
            sign = max(power.exponent for power in roots)
            under = tuple(Power(power.base, power.exponent / sign) for power in roots)
            powers = [p for p in powers if p not in roots] + [
                Power(Sum((Product(1, under),)), sign)
            ]
        for power in powers:
            if power.exponent < 0 and not 2 * power.exponent % 1:
                below.append(self._power(power.base, -power.exponent))
            else:
                above.append(self._power(power.base, power.exponent))
        top = notation.times.join(above) or "1"
        return notation.quotient(top, notation.times.join(below), len(below)) if below else top

    def _weight(self, term: Product) -> tuple[list[str], list[str]]:
        """Its factors above the line, and below."""
        size, notation = abs(term.weight), self._notation
        if not term.free and float(f"{size:.6g}") != size:
            for pi in (0, 1, -1) if self._pi else (0,):
                ratio = Fraction(size / math.pi**pi).limit_denominator(_MOST_DENOMINATOR)
                if ratio <= _MOST_NUMERATOR and math.isclose(
                    ratio * math.pi**pi, size, rel_tol=1e-14
                ):
                    above, below = ([str(n)] * (n != 1) for n in ratio.as_integer_ratio())
                    return above + [notation.pi] * (pi > 0), below + [notation.pi] * (pi < 0)
        return [notation.number(size)] * (size != 1), []

    def _power(self, base: int | Sum, exponent: float) -> str:
        notation, bare = self._notation, False
        if not isinstance(base, Sum):
            text = self._name(base)
        else:
            if self._node and len(base.terms) > 1:
                if base not in self._named:
                    self._named.append(base)
                text = self._node(self._named.index(base) + 1)
            else:
                text, bare = " ".join(self._terms(base)), True
            if base.function:
                text, bare = notation.call(base.function, text), False
        if exponent == 0.5:
            return notation.call("sqrt", text)
        text = notation.call("", text) if bare else text
        return text if exponent == 1 else notation.power(text, exponent)
