"""A model as a SymPy expression in the user's names and units. It leaves out the guard."""

from dataclasses import replace
from typing import Any

import sympy

from core.model.formula import TYPED, expanded, nested, readable
from core.model.model import Model

DIGITS = 12  # More would only show a network's rounding errors as terms.


def expression_of(model: Model) -> Any:
    """Only stand-ins for the names are parsed, never the names themselves."""
    known: dict[str, Any] = {"ln": sympy.log}

    def stand_in(name: str) -> str:
        known[word := f"v{len(known)}"] = sympy.Symbol(name)
        return word

    is_short = len(readable(model).equations) <= 1
    formula = (expanded(model, DIGITS) if is_short else None) or nested(model, DIGITS)
    notation = replace(TYPED, name=stand_in, node=lambda letter, number: f"node{letter}{number}")
    for left, terms in reversed(formula.lines(notation)):
        known[left] = sympy.sympify(" ".join(terms), locals=dict(known))
    return known[left]
