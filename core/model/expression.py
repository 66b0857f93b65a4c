"""A closed formula in the user's units: sums of power products, nested under a few functions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Curve = Callable[[np.ndarray], np.ndarray]
# Each with its derivative. A sum with the empty name only stands in brackets.
FUNCTIONS: dict[str, tuple[Curve, Curve]] = {
    "": (np.positive, np.ones_like),
    "ln": (np.log, np.reciprocal),
    "exp": (np.exp, np.exp),
    "sin": (np.sin, np.cos),
    "cos": (np.cos, lambda u: -np.sin(u)),
    "tanh": (np.tanh, lambda u: 1 - np.tanh(u) ** 2),
}


@dataclass(frozen=True)
class Power:
    """`base` is an input's column, or an inner sum. A `free` exponent is a fitted constant."""

    base: "int | Sum"
    exponent: float = 1.0
    free: bool = False


@dataclass(frozen=True)
class Product:
    """A weight that is not `free` is part of the form, or was snapped to a simple value."""

    weight: float
    powers: tuple[Power, ...] = ()
    free: bool = True


@dataclass(frozen=True)
class Sum:
    """function(Σ terms)."""

    terms: tuple[Product, ...]
    function: str = ""

    def sums(self) -> Iterator["Sum"]:
        """The inner sums before those that read them, and this one last."""
        for power in self.powers:
            if isinstance(power.base, Sum):
                yield from power.base.sums()
        yield self

    @property
    def powers(self) -> list[Power]:
        return [power for term in self.terms for power in term.powers]

    @cached_property
    def columns(self) -> tuple[int, ...]:
        bases = (power.base for inner in self.sums() for power in inner.powers)
        return tuple(sorted({base for base in bases if not isinstance(base, Sum)}))

    @property
    def n_weights(self) -> int:
        """The constants printed. A factor of ±1 is not, nor does a whole or half exponent count."""
        return sum(
            (abs(term.weight) != 1 or not term.powers)
            + sum(bool(2 * power.exponent % 1) for power in term.powers)
            for inner in self.sums()
            for term in inner.terms
        )

    def fitted(self) -> Iterator[Product | Power]:
        """What holds each free constant: a weight, then each factor's inner ones and exponent."""
        for term in self.terms:
            if term.free:
                yield term
            for power in term.powers:
                if isinstance(power.base, Sum):
                    yield from power.base.fitted()
                if power.free:
                    yield power

    @property
    def constants(self) -> np.ndarray:
        """The free ones, in the order of `fitted`."""
        return np.array([p.exponent if isinstance(p, Power) else p.weight for p in self.fitted()])

    def with_constants(self, constants: Iterable[float], fixing: int | None = None) -> "Sum":
        """With other `constants`, of which number `fixing` is no longer free."""
        return self._rebuilt((float(value), at != fixing) for at, value in enumerate(constants))

    def _rebuilt(self, new: Iterator[tuple[float, bool]]) -> "Sum":
        terms = []
        for term in self.terms:
            weight, free = next(new) if term.free else (term.weight, False)
            powers = []
            for power in term.powers:
                base = power.base._rebuilt(new) if isinstance(power.base, Sum) else power.base
                powers.append(Power(base, *(next(new) if power.free else (power.exponent, False))))
            terms.append(Product(weight, tuple(p for p in powers if p.exponent), free))
        return Sum(tuple(terms), self.function)

    def values(self, X: np.ndarray) -> np.ndarray:
        """For rows × inputs. Outside the formula's domain they are not finite."""
        with np.errstate(all="ignore"):
            return self._evaluate(X, iter(self.constants), False)[0]

    def jacobian(self, X: np.ndarray) -> np.ndarray:
        """Rows × constants: the derivative of `values` by each of `constants`."""
        return self.linearised(X, self.constants)[1]

    def linearised(self, X: np.ndarray, constants: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`values` and `jacobian`, at other `constants`."""
        with np.errstate(all="ignore"):
            values, slopes = self._evaluate(X, iter(constants.tolist()), True)
        return values, np.array(slopes).reshape(len(constants), len(X)).T

    def _evaluate(
        self, X: np.ndarray, constants: Iterator[float], derive: bool
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        total, slopes = np.zeros(len(X)), []
        for term in self.terms:
            weight = next(constants) if term.free else term.weight
            product, own = np.ones(len(X)), list[np.ndarray]()
            for power in term.powers:
                if isinstance(power.base, Sum):
                    base, inner = power.base._evaluate(X, constants, derive)
                else:
                    base, inner = X[:, power.base], []
                exponent = next(constants) if power.free else power.exponent
                factor = base if exponent == 1 else base**exponent
                if inner and exponent != 1:
                    outer = exponent * base ** (exponent - 1)
                    inner = [slope * outer for slope in inner]
                if derive and power.free:
                    inner.append(factor * np.log(np.where(base, base, 1)))
                own = [slope * factor for slope in own] + [slope * product for slope in inner]
                product = product * factor
            total += weight * product
            slopes += [product] * (derive and term.free) + [weight * slope for slope in own]
        if not self.function:
            return total, slopes
        function, derivative = FUNCTIONS[self.function]
        if slopes:
            outer = derivative(total)
            slopes = [slope * outer for slope in slopes]
        return function(total), slopes
