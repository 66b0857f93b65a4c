"""The formula to read: in the user's names and units, rounded, and honest about the rounding."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from core.data.reading.cells import counted
from core.model.equations import (
    MOST_TERMS,
    Equation,
    Monomial,
    Operand,
    evaluate,
    expanded_equation,
    input_range,
    nested_equations,
)
from core.model.model import Model
from core.model.node_text import node_letter
from core.model.steps import LAW_NOTE, shown_names, steps
from core.support.refusal import Refusal

DIGITS = range(4, 16)
TOLERANCE = 1e-3  # of the target's standard deviation: digits are added until the error is below
_MOST_ROWS = 20_000
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def spell_number(value: float) -> str:
    """With an exponent in place of a long row of zeros."""
    text = f"{value:.15g}"
    return np.format_float_scientific(value, trim="-") if text.endswith("00000") else text


@dataclass(frozen=True)
class Notation:
    minus: str
    times: str
    power: Callable[[int], str]
    name: Callable[[str], str] = lambda name: name if name.isidentifier() else f"[{name}]"
    node: Callable[[str, int], str] = lambda letter, number: f"{letter}{number}"
    number: Callable[[float], str] = spell_number


PRINTED = Notation("−", "·", lambda power: str(power).translate(_SUPERSCRIPTS))
TYPED = Notation("-", "*", lambda power: f"^{power}")


@dataclass(frozen=True, eq=False)
class Formula:
    """Rounded equations, which differ from the model by at most `error` on the `checked` rows."""

    model: Model
    equations: tuple[Equation, ...]
    digits: int
    error: float
    checked: str

    @property
    def text(self) -> str:
        return self.written(PRINTED)

    @property
    def validity(self) -> str:
        """The lines that end a guarded network's formula; empty for any other."""
        ranges = [" ≤ ".join(parts) for parts in self.valid_ranges(PRINTED)]
        return "valid for " * bool(ranges) + "\n          ".join(ranges)

    def valid_ranges(self, notation: Notation) -> list[tuple[str, str, str]]:
        """Lowest value, name and highest value of each input of a guarded network."""
        names = shown_names(self.model)[0]

        def end(value: float, span: float) -> str:
            digits = 5 - math.floor(math.log10(span or abs(value) or 1))
            return notation.minus * (value < 0) + notation.number(abs(round(value, digits)))

        return [
            (end(low, high - low), notation.name(names[column]), end(high, high - low))
            for column, (low, high) in self.model.input_ranges().items()
            if self.model.clips
        ]

    @property
    def note(self) -> str:
        """To be shown with the formula."""
        beyond = f" {LAW_NOTE}" * self.model.law
        if self.model.clips and self.model.input_ranges():
            beyond = " It leaves out the guard, which acts only beyond the training range."
        return (
            f"Rounded to {self.digits} digits, the formula differs from the model by at most "
            f"{_rounded_up(self.error)} on {self.checked}.{beyond}"
        )

    def written(self, notation: Notation) -> str:
        return "\n".join(f"{left} = {' '.join(terms)}" for left, terms in self.lines(notation))

    def lines(self, notation: Notation) -> list[tuple[str, list[str]]]:
        """Each equation's left side and its terms, all but the first with a sign in front."""
        names, target = shown_names(self.model)
        letter = node_letter((*names, target))

        def operand(item: Operand) -> str:
            if item.is_node:
                return notation.node(letter, item.index)
            name = notation.name(names[item.index])
            sign = notation.minus if item.origin > 0 else "+"
            return f"({name} {sign} {notation.number(abs(item.origin))})" if item.origin else name

        def term(weight: float, monomial: Monomial, first: bool) -> str:
            factors = [operand(item) + notation.power(n) * (n > 1) for item, n in monomial]
            if abs(weight) != 1 or not factors:
                factors.insert(0, notation.number(abs(weight)))
            signs = ("", notation.minus) if first else ("+ ", f"{notation.minus} ")
            return signs[weight < 0] + notation.times.join(factors)

        return [
            (
                notation.node(letter, equation.node) if equation.node else notation.name(target),
                [term(*parts, first=not at) for at, parts in enumerate(equation.terms)] or ["0"],
            )
            for equation in self.equations
        ]


def nested(model: Model, digits: int | None = None, X: ArrayLike | None = None) -> Formula:
    """A line for each node, root first.

    The error is measured on the rows `X`, or without them on points across the inputs' ranges.
    Without `digits`, as many are kept as bring it under a thousandth of the target's spread.
    """
    return _rounded(model, nested_equations(model), digits, X)


def expanded(model: Model, digits: int | None = None, X: ArrayLike | None = None) -> Formula | None:
    """Like `nested`, multiplied out into one polynomial; None if that is too long to read."""
    if (equation := expanded_equation(model)) is None:
        return None
    formula = _rounded(model, [equation], digits, X)
    return formula if len(formula.equations[0].terms) <= MOST_TERMS else None


def readable(model: Model, X: ArrayLike | None = None) -> Formula:
    """The expanded formula, unless the nested one is much shorter or needs far fewer digits."""
    lines, single = nested(model, X=X), expanded(model, X=X)
    if single is None or _length(single) > 1.5 * _length(lines):
        return lines
    return single if single.error <= max(lines.error, _tolerated(model)) else lines


def _length(formula: Formula) -> int:
    return formula.digits * sum(len(equation.terms) for equation in formula.equations)


def _tolerated(model: Model) -> float:
    return TOLERANCE * model.scaling.y_scale


def _rounded(
    model: Model, exact: Sequence[Equation], digits: int | None, X: ArrayLike | None
) -> Formula:
    if digits is not None and not 1 <= digits <= DIGITS[-1]:
        raise Refusal(f"digits must be from 1 to {DIGITS[-1]}, not {digits!r}")
    rows, truth, checked = _checking_rows(model, X)
    for kept in DIGITS if digits is None else [digits]:
        equations = _reachable([equation.rounded(kept) for equation in exact])
        with np.errstate(all="ignore"):
            error = float(np.max(np.abs(evaluate(equations, rows) - truth)))
        if error <= _tolerated(model):
            break
    return Formula(model, equations, kept, math.inf if math.isnan(error) else error, checked)


def _reachable(equations: Sequence[Equation]) -> tuple[Equation, ...]:
    """Without the nodes that only dropped terms referred to."""
    needed = {0}
    for equation in equations:
        if equation.node in needed:
            needed |= {o.index for _, monomial in equation.terms for o, _ in monomial if o.is_node}
    return tuple(equation for equation in equations if equation.node in needed)


def _checking_rows(model: Model, X: ArrayLike | None) -> tuple[np.ndarray, np.ndarray, str]:
    """Rows that the guard leaves alone, the model's values there, and what to call them."""
    if X is not None:
        rows = np.asarray(X, float).reshape(-1, len(model.names))
        rows = rows[:: 1 + len(rows) // _MOST_ROWS]
        truth, touched = model.predict_with_flags(rows)
        if not touched.all():
            return rows[~touched], truth[~touched], counted(int((~touched).sum()), "row")
    random = np.random.default_rng(0)
    rows = np.tile(model.scaling.x_mean, (1_000, 1))
    for step in steps(model):
        if step.column is not None:
            rows[1:, step.column] = random.uniform(*input_range(model, step), len(rows) - 1)
    truth, touched = model.predict_with_flags(rows)
    touched[0] = False
    points = counted(int((~touched).sum()), "point")
    return rows[~touched], truth[~touched], f"{points} within the inputs' ranges"


def _rounded_up(error: float) -> str:
    if not 1e-300 < error < math.inf:
        return f"{error:.2g}"
    unit = 10.0 ** (math.floor(math.log10(error)) - 1)
    return f"{math.ceil(error / unit) * unit:.2g}"
