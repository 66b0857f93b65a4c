"""The formula printer. `notation` spells every sum of terms, for:

- `rounding`: the formula to read, from `equations`, which puts a model's steps in the user's units
- `closed`: a closed form, with its quotients, roots and functions
- `code`: a step with every digit, in Python, C or a spreadsheet
- `nodes`: a network's nodes on standardised values, as the book writes them
"""

from core.model.formula.notation import PRINTED, TYPED, Notation
from core.model.formula.rounding import Formula, expanded, leaf_labels, nested, readable

__all__ = [
    "PRINTED",
    "TYPED",
    "Formula",
    "Notation",
    "expanded",
    "leaf_labels",
    "nested",
    "readable",
]
