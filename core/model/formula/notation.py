"""How names, numbers and sums of terms are spelt."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from core.data.reading.cells import label
from core.model.model import Model

UNUSED = "(not used)"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def spell_number(value: float) -> str:
    """With an exponent in place of a long row of zeros."""
    text = f"{value:.15g}"
    return np.format_float_scientific(value, trim="-") if text.endswith("00000") else text


def spell_exponent(power: float) -> str:
    is_thirds = power % 1 and abs(3 * power - round(3 * power)) < 1e-14
    return f"{round(3 * power)}/3" if is_thirds else f"{power:.15g}"


def _slashed(above: str, below: str, factors: int) -> str:
    return f"{above}/({below})" if factors > 1 else f"{above}/{below}"


@dataclass(frozen=True)
class Notation:
    minus: str
    times: str
    power: Callable[[str, float], str]
    name: Callable[[str], str] = lambda name: name if name.isidentifier() else f"[{name}]"
    node: Callable[[str, int], str] = lambda letter, number: f"{letter}{number}"
    number: Callable[[float], str] = spell_number
    omits_one: bool = True  # as a weight
    call: Callable[[str, str], str] = "{}({})".format  # with no function, only brackets
    quotient: Callable[[str, str, int], str] = _slashed  # the number counts the factors below
    pi: str = "π"

    def shifted(self, name: str, origin: float) -> str:
        return f"({name} {self.minus if origin > 0 else '+'} {self.number(abs(origin))})"

    def terms(self, terms: Iterable[tuple[float, Iterable[tuple[str, float]]]]) -> list[str]:
        """Each weight with its (base, power) factors; all but the first have a sign in front."""
        spelt: list[str] = []
        for weight, factors in terms:
            parts = [base if power == 1 else self.power(base, power) for base, power in factors]
            if not (self.omits_one and abs(weight) == 1 and parts):
                parts.insert(0, self.number(abs(weight)))
            plus, minus = ("+ ", f"{self.minus} ") if spelt else ("", self.minus)
            spelt.append((minus if weight < 0 else plus) + self.times.join(parts))
        return spelt or [self.number(0.0)]


def _caret(base: str, power: float) -> str:
    text = spell_exponent(power)
    return f"{base}^({text})" if power < 0 or "/" in text else f"{base}^{text}"


def _superscript(base: str, power: float) -> str:
    return (
        _caret(base, power).replace("^(-", "^(−")
        if power % 1
        else base + f"{power:.0f}".translate(_SUPERSCRIPTS)
    )


PRINTED = Notation(
    "−", "·", _superscript, call=lambda f, value: f"{f.replace('sqrt', '√')}({value})"
)
TYPED = Notation("-", "*", _caret, pi="pi")


@lru_cache(32)
def node_letter(names: tuple[str, ...], letter: str = "z") -> str:
    """The `letter`, repeated if a column is called z1 or the like."""
    while any(re.fullmatch(rf"{letter}\d+", name) for name in names):
        letter += letter[0]
    return letter


def shown_names(model: Model) -> tuple[list[str], str]:
    """The names of the inputs and of the target, each on one line and unlike the others.

    An input that the formula does not use is not named: its name may be a level, such as a person.
    """
    inputs = [label(name) or f"x{at + 1}" for at, name in enumerate(model.names)]
    counts = Counter(inputs)
    taken = set(inputs)
    for at, name in enumerate(inputs):
        if counts[name] > 1:
            inputs[at] = next(new for n in count(1) if (new := f"{name} ({n})") not in taken)
            taken.add(inputs[at])
    target = label(model.target) or "y"
    while target in taken:
        target += "′"
    used = model.input_ranges()
    return [name if at in used else UNUSED for at, name in enumerate(inputs)], target
