"""A model's steps with every digit, in the arithmetic that Python, C and spreadsheets share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from core.model.body import Step, Term
from core.model.formula.notation import Notation
from core.model.model import Model


def c_call(function: str, value: str) -> str:
    """As C and NumPy name the functions."""
    return f"{'log' if function == 'ln' else function}({value})"


@dataclass(frozen=True)
class Code:
    model: Model
    cell: Callable[[int], str]  # spells an input
    clip: str  # a pattern for value, low and high
    power: str  # a pattern for base and exponent
    call: Callable[[str, str], str]  # spells a function of a value
    places: Mapping[str, str] = field(default_factory=dict)  # for steps that go by another name

    def step(self, step: Step) -> str:
        if step.column is None:
            value = self._sum(*step.terms)
            value = self.call(step.function, value) if step.function else value
        elif step.own_units:
            value = self.cell(step.column)
        else:
            x = self.model.x_transform.column(step.column)
            value = f"{self._notation.shifted(self.cell(step.column), x.mean)} / {x.scale!r}"
        return self.clip.format(value, *step.bounds) if self.model.clips else value

    def result(self) -> str:
        """The last step in the target's units."""
        y, last = self.model.y_transform, self.model.steps[-1].name
        if self.model.expression:
            return self.places.get(last, last)
        return self._sum((y.mean, ()), (y.scale, ((last, 1),)))

    @property
    def _notation(self) -> Notation:
        return Notation("-", " * ", self.power.format, number=repr, omits_one=False)

    def _sum(self, *terms: Term) -> str:
        placed = (
            (float(weight), [(self.places.get(name, name), power) for name, power in factors])
            for weight, factors in terms
        )
        return " ".join(self._notation.terms(placed))
