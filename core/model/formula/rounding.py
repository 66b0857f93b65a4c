"""The formula to read: in the user's names and units, rounded, with the error of the rounding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core.data.reading.cells import counted
from core.model.expression import Sum
from core.model.formula import closed
from core.model.formula.equations import (
    MOST_TERMS,
    Equation,
    Operand,
    evaluate,
    expanded_equation,
    nested_equations,
)
from core.model.formula.notation import PRINTED, Notation, node_letter, shown_names
from core.model.guard import LAW_NOTE
from core.model.model import Model
from core.support.refusal import Refusal

DIGITS = range(4, 16)
TOLERANCE = 1e-3  # of the target's standard deviation: digits are added until the error is below
_MOST_ROWS = 20_000
_SHORT = 3  # constants, of a derived input that stays on one line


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
    def n_weights(self) -> int:
        """The model's size: a constant for each term that is printed, and the derived inputs'."""
        derived = sum(expression.n_weights for expression in self._defined.values())
        return max(sum(len(equation.terms) for equation in self.equations) + derived, 1)

    @cached_property
    def _defined(self) -> dict[int, Sum]:
        """By column, the derived inputs in use that have constants, and so get a line each."""
        monomials = (monomial for equation in self.equations for _, monomial in equation.terms)
        used = {o.index for monomial in monomials for o, _ in monomial if not o.is_node}
        derived = enumerate(self.model.derived, len(self.model.names))
        return {at: expression for at, expression in derived if at in used and expression.n_weights}

    @property
    def validity(self) -> str:
        """The lines that end a guarded network's formula; empty for any other."""
        return self.validity_in(PRINTED)

    def validity_in(self, notation: Notation) -> str:
        ranges = [" ≤ ".join(parts) for parts in self.valid_ranges(notation)]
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
        letter, inputs = node_letter((*names, target)), input_names(self.model, notation)

        def operand(item: Operand) -> str:
            if item.is_node:
                return notation.node(letter, item.index)
            name = inputs[item.index]
            return notation.shifted(name, item.origin) if item.origin else name

        return [
            (
                notation.node(letter, equation.node) if equation.node else notation.name(target),
                notation.terms(
                    (weight, [(operand(item), power) for item, power in monomial])
                    for weight, monomial in equation.terms
                ),
            )
            for equation in self.equations
        ] + self._definitions(notation, inputs, node_letter((*names, target), "w"))

    def _definitions(
        self, notation: Notation, inputs: list[str], letter: str
    ) -> list[tuple[str, list[str]]]:
        """A line for each derived input with constants, and for each inner sum of a long one."""
        lines: list[tuple[str, list[str]]] = []

        def node(number: int) -> str:
            return notation.node(letter, len(lines) + number)

        for at, own in self._defined.items():
            is_long = own.n_weights > _SHORT
            spelling = closed.Spelling(
                notation, inputs.__getitem__, node if is_long else None, False
            )
            lines += spelling.lines(own, inputs[at])
        return lines


@dataclass(frozen=True, eq=False)
class ClosedFormula(Formula):
    """A closed form has a rounded `expression` in place of `equations`."""

    expression: Sum
    is_nested: bool

    @property
    def n_weights(self) -> int:
        return max(self.expression.n_weights, 1)

    def lines(self, notation: Notation) -> list[tuple[str, list[str]]]:
        names, target = shown_names(self.model)
        letter = node_letter((*names, target))
        spelling = closed.Spelling(
            notation,
            lambda column: notation.name(names[column]),
            (lambda number: notation.node(letter, number)) if self.is_nested else None,
            pi=not {"pi", "π"} & {*names},
        )
        return spelling.lines(self.expression, notation.name(target))


def input_names(model: Model, notation: Notation) -> list[str]:
    """The table's inputs and then the derived ones, as t1 or the like if they have constants."""
    names, target = shown_names(model)
    letter, spelt = node_letter((*names, target), "t"), [*map(notation.name, names)]
    spelling = closed.Spelling(notation, spelt.__getitem__, pi=False)
    return spelt + [
        notation.node(letter, number) if expression.n_weights else spelling.factor(expression)
        for number, expression in enumerate(model.derived, 1)
    ]


def leaf_labels(model: Model, notation: Notation = PRINTED) -> list[str]:
    """For drawing a network: the table's inputs, and then each derived one in full."""
    names = shown_names(model)[0]
    spelling = closed.Spelling(notation, lambda at: notation.name(names[at]), pi=False)
    return names + [" ".join(spelling.lines(own, "")[0][1]) for own in model.derived]


def nested(model: Model, digits: int | None = None, X: ArrayLike | None = None) -> Formula:
    """A line for each node, root first.

    The error is measured on the rows `X`, or without them on points across the inputs' ranges.
    Without `digits`, as many are kept as bring it under a thousandth of the target's spread.
    """
    if model.expression:
        return _rounded_closed(model, model.expression, digits, X, is_nested=True)
    return _rounded(model, nested_equations(model), digits, X)


def expanded(model: Model, digits: int | None = None, X: ArrayLike | None = None) -> Formula | None:
    """Like `nested`, multiplied out into one polynomial; None if that is too long to read."""
    if model.expression:
        return _rounded_closed(model, model.expression, digits, X, is_nested=False)
    if (equation := expanded_equation(model)) is None:
        return None
    if len(equation.rounded(_digits_to_try(digits)[0]).terms) > MOST_TERMS:
        return None  # More digits only keep more terms.
    formula = _rounded(model, [equation], digits, X)
    return formula if len(formula.equations[0].terms) <= MOST_TERMS else None


def readable(model: Model, X: ArrayLike | None = None) -> Formula:
    """The expanded formula, unless the nested one is much shorter or needs far fewer digits."""
    # The form is chosen without `X`, so that a model has one size wherever it is shown.
    single = expanded(model)
    if single and not model.expression:
        lines = nested(model)
        if _length(single) > 1.5 * _length(lines) or single.error > max(
            lines.error, _tolerated(model)
        ):
            single = None
    if single and X is not None:
        single = expanded(model, X=X)
    return single or nested(model, X=X)


def _length(formula: Formula) -> int:
    return formula.digits * sum(len(equation.terms) for equation in formula.equations)


def _tolerated(model: Model) -> float:
    return TOLERANCE * model.y_transform.scale


def _rounded(
    model: Model, exact: Sequence[Equation], digits: int | None, X: ArrayLike | None
) -> Formula:
    rows, truth, checked = _checking_rows(model, X)
    if model.derived:
        rows = np.column_stack((rows, *(expression.values(rows) for expression in model.derived)))
    for kept in _digits_to_try(digits):
        equations = _reachable([equation.rounded(kept) for equation in exact])
        with np.errstate(all="ignore"):
            error = float(np.max(np.abs(evaluate(equations, rows) - truth)))
        if error <= _tolerated(model):
            break
    return Formula(model, equations, kept, math.inf if math.isnan(error) else error, checked)


def _rounded_closed(
    model: Model, exact: Sum, digits: int | None, X: ArrayLike | None, is_nested: bool
) -> Formula:
    """Small values count too: nine rows in ten must also be met to a thousandth of their own."""
    rows, truth, checked = _checking_rows(model, X)
    for kept in _digits_to_try(digits):
        expression = closed.rounded(exact, kept)
        errors = np.nan_to_num(np.abs(expression.values(rows) - truth), nan=math.inf)
        error = float(errors.max(initial=0))
        if error <= _tolerated(model) and np.sum(errors > TOLERANCE * abs(truth)) <= len(rows) / 10:
            break
    return ClosedFormula(model, (), kept, error, checked, expression, is_nested)


def _digits_to_try(digits: int | None) -> Sequence[int]:
    if digits is not None and not 1 <= digits <= DIGITS[-1]:
        raise Refusal(f"digits must be from 1 to {DIGITS[-1]}, not {digits!r}")
    return DIGITS if digits is None else [digits]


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
        touched = touched | np.isnan(truth)
        if not touched.all():
            return rows[~touched], truth[~touched], counted(int((~touched).sum()), "row")
    random = np.random.default_rng(0)
    rows = model.mean_rows(1_000)
    for step in sorted(model.steps, key=lambda step: step.own_units):  # Those have domains.
        if step.column is not None:
            ends = model.ranges[step.column] if step.own_units else model.bounds_in_units(step)
            rows[1:, step.column] = random.uniform(ends[0], ends[1], len(rows) - 1)
    for columns in model.categories:
        rows[:, columns] = random.integers(len(columns) + 1, size=(len(rows), 1)) == range(
            len(columns)
        )
    truth, touched = model.predict_with_flags(rows)
    touched[0] &= bool(model.categories) and not touched.all()
    touched |= np.isnan(truth)
    points = counted(int((~touched).sum()), "point")
    return rows[~touched], truth[~touched], f"{points} within the inputs' ranges"


def _rounded_up(error: float) -> str:
    if not 1e-300 < error < math.inf:
        return f"{error:.2g}"
    unit = 10.0 ** (math.floor(math.log10(error)) - 1)
    return f"{math.ceil(error / unit) * unit:.2g}"
