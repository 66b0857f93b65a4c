"""The tree behind the formula. A click on a node shows its line of the nested formula."""

from core.model.formula import leaf_labels
from workbench.cards.model.assessed import AssessmentCard
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.names import ON_SCREEN
from workbench.widgets import Text, TreeView

HINT = "Click a node to see its line of the nested formula."
CLOSED = (
    "This model is a {} that was found directly, so it has no network. "
    "The SVG download draws its operations."
)


class Network(AssessmentCard):
    title = "Network"
    help = (
        "The tree behind the formula. Refinement and pruning have changed its weights and may have "
        "dropped terms of its polynomials. Click a node for its line of the nested formula. A "
        "closed formula has no network."
    )

    def __init__(self, shown: ShownModel) -> None:
        self._tree, self._line = TreeView(self._pick, "The model's network"), Text(kind="caption")
        super().__init__(shown, self._tree, self._line)

    def draw(self, found: Assessment | None) -> None:
        if found and found.model.expression:
            self._tree.show(None)
            self._line.show(CLOSED.format(found.model.kind))
        elif found and found.importances:
            self._tree.show(found.model.tree, leaf_labels(found.model))
            self._line.show(HINT)
        else:
            self._tree.show(None)
            self._line.show("This model is a constant, so it has no network." if found else "")

    def _pick(self, locus: int) -> None:
        found = self._shown.assessment
        if not (found and not found.model.expression and (formula := found.formulas["nested"])):
            return
        tree, names = found.model.tree, leaf_labels(found.model)
        self._tree.show(tree, names, picked=locus)
        if locus not in tree.nodes:
            self._line.show(f"The input {tree.label(locus, names)}.")
            return
        nodes = (equation.node for equation in formula.equations)
        lines = dict(zip(nodes, formula.written(ON_SCREEN).splitlines(), strict=False))
        self._line.show(
            lines.get(tree.nodes.index(locus), "No term of the formula uses this node.")
        )
