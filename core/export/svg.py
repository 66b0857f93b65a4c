"""A network's tree, or a formula's operations, as a picture."""

from core.model.drawing import outline_svg, tree_svg
from core.model.formula import leaf_labels
from core.model.formula.notation import node_letter, shown_names
from core.model.model import Model
from core.model.outline import outline


def source(model: Model) -> str:
    names, target = shown_names(model)
    if model.expression:
        return outline_svg(outline(model.expression, names), f"A {model.kind} for {target}", target)
    return tree_svg(model.tree, leaf_labels(model), target, node_letter((*names, target)))
