"""A model's tree as a picture."""

from core.model.drawing import tree_svg
from core.model.formula.notation import node_letter, shown_names
from core.model.model import Model


def source(model: Model) -> str:
    names, target = shown_names(model)
    return tree_svg(model.tree, names, target, node_letter((*names, target)))
