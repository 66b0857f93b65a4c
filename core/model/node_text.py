"""A network as nested lines of text, as in Figure 2.2."""

import re
from functools import lru_cache

from core.model.model import Model
from core.model.polynomials import TERMS, term_names


@lru_cache(32)
def node_letter(names: tuple[str, ...]) -> str:
    """z, unless a column is called z1 or the like."""
    letter = "z"
    while any(re.fullmatch(rf"{letter}\d+", name) for name in names):
        letter += "z"
    return letter


def symbol(model: Model, locus: int) -> str:
    """A leaf's column name, or z and the node's number in prefix order."""
    tree = model.tree
    if tree.genes[locus] < 0:
        return tree.label(locus, model.names)
    return f"{node_letter(tuple(model.names))}{tree.nodes.index(locus)}"


def node_formula(model: Model, locus: int, digits: int = 3) -> str:
    """The polynomial at `locus` with its weights, on standardised values."""
    operands = [symbol(model, child) for child in model.tree.children(locus)]
    terms = term_names(*(name if name.isidentifier() else f"[{name}]" for name in operands))
    text = ""
    present = TERMS[model.tree.genes[locus]]
    for weight, term, has in zip(model.weights[locus], terms, present, strict=True):
        if has:
            size = f"{round(abs(weight), 12):.{digits}g}" + (f"·{term}" if term else "")
            negative = round(weight, 12) < 0
            text += f" {'−' if negative else '+'} {size}" if text else "−" * int(negative) + size
    return text


def nested_formula(model: Model, digits: int = 3) -> list[tuple[int, str]]:
    """For each node, root first: its locus and its line, indented by its level."""
    return [
        (
            locus,
            " " * model.tree.levels[locus]
            + f"{symbol(model, locus)} = {node_formula(model, locus, digits)}",
        )
        for locus in model.tree.nodes
    ]
