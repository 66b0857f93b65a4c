"""The tree behind the formula. A click on a node shows its line of the nested formula."""

from workbench.cards.model.assessment import Assessment
from workbench.widgets import Card, Text, TreeView

HINT = "Click a node to see its line of the nested formula."


class Network:
    def __init__(self) -> None:
        self._found: Assessment | None = None
        self._tree, self._line = TreeView(self._pick, "The model's network"), Text(kind="caption")
        self.card = Card(
            "Network",
            self._tree,
            self._line,
            span=4,
            help="The tree behind the formula. Refinement and pruning have changed its weights "
            "and may have dropped terms of its polynomials.",
        )

    def show(self, found: Assessment | None) -> None:
        self._found = found if found and found.importances else None
        if self._found:
            self._tree.show(self._found.model.tree, self._found.model.names)
            self._line.show(HINT)
        else:
            self._tree.show(None)
            self._line.show("This model is a constant, so it has no network." if found else "")

    def _pick(self, locus: int) -> None:
        if not (self._found and (formula := self._found.formulas["nested"])):
            return
        tree, names = self._found.model.tree, self._found.model.names
        self._tree.show(tree, names, picked=locus)
        if locus not in tree.nodes:
            self._line.show(f"The input {tree.label(locus, names)}.")
            return
        nodes = (equation.node for equation in formula.equations)
        lines = dict(zip(nodes, formula.text.splitlines(), strict=True))
        self._line.show(
            lines.get(tree.nodes.index(locus), "No term of the formula uses this node.")
        )
