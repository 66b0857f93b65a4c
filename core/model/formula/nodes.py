"""A network as nested lines of text, as in Figure 2.2."""

from dataclasses import replace
from itertools import compress

from core.model.formula.notation import PRINTED, node_letter
from core.model.model import Model
from core.model.polynomials import POWERS, TERMS


def symbol(model: Model, locus: int) -> str:
    """A leaf's column name, or z and the node's number in prefix order."""
    tree = model.tree
    if tree.genes[locus] < 0:
        return tree.label(locus, model.names)
    return f"{node_letter(tuple(model.names))}{tree.nodes.index(locus)}"


def node_formula(model: Model, locus: int, digits: int = 3) -> str:
    """The polynomial at `locus` with its weights, on standardised values."""
    notation = replace(PRINTED, number=lambda value: f"{value:.{digits}g}", omits_one=False)
    operands = [notation.name(symbol(model, child)) for child in model.tree.children(locus)]
    weights, present = model.network.weights[locus].round(12), TERMS[model.tree.genes[locus]]
    terms = (
        (weight, [(name, power) for name, power in zip(operands, powers, strict=True) if power])
        for weight, powers in zip(weights[present], compress(POWERS, present), strict=True)
    )
    return " ".join(notation.terms(terms))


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
