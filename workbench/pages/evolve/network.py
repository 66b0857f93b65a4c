"""The tree on show, its formula and its fit, and any node of it that was clicked."""

from typing import TYPE_CHECKING

from core.formula import nested_formula, node_formula, symbol
from core.generation import Individual
from core.model import Model
from core.polynomials import describe
from core.tree import Tree
from workbench.session.latest import Latest
from workbench.views.fit import Fit
from workbench.widgets import Buttons, Card, Text, TreeView

if TYPE_CHECKING:
    from workbench.session.visit import Visit

TREE_HELP = (
    "Each round node is one of the 16 polynomials of Table 2.1, fitted to the target from its two "
    "children; the leaves are columns of the data. Click a node to see its weights and its output."
)
FORMULA_HELP = (
    "One line for each node, as in Figure 2.2; z0 is the output. Inputs and target are "
    "standardised, and weights rounded. The Model page gives the formula in the data's own units."
)
BACK = "Follow the best tree"
SMALL, SETTLED = 7, 10  # nodes, generations
STAYS_SMALL = (
    "The best tree is staying small. This fitness charges for every weight, and on few rows a new "
    "node seldom pays. To see networks grow, choose the Surface problem, or another fitness "
    "under More."
)


class Network:
    def __init__(self, visit: "Visit") -> None:
        self._controller, self._lesson = visit.controller, visit.shell.lesson
        self._tree, self._formula, self._node = (
            TreeView(self._pick, "Network"),
            Text(kind="equations"),
            Text(kind="info"),
        )
        self._back = Buttons({BACK: lambda: setattr(self._controller, "picked", None)})
        self._hint = Text(kind="caption")
        self.tree_card = Card("Best network", self._tree, span=7, help=TREE_HELP)
        self.formula_card = Card(
            "Formula", self._node, self._formula, self._hint, self._back, span=5, help=FORMULA_HELP
        )
        self.fit = Fit()
        self._shown: Individual | None = None
        self._clicked: tuple[Individual, int] | None = None
        self._latest = Latest(visit, _fitted, self._show)

    def draw(self) -> None:
        picked = self._controller.picked
        locus = self._clicked[1] if self._clicked and self._clicked[0] is picked else None
        self._back.put(labels=[BACK] if picked else [])
        hinted = not (picked or self._lesson.current) and self._stays_small()
        self._hint.show(STAYS_SMALL if hinted else "")
        self._latest.update(self._controller.shown, locus, self._controller.data, picked is None)

    def _stays_small(self) -> bool:
        controller = self._controller
        sizes = controller.run.history.summaries["best_size"][: controller.position + 1]
        charged = controller.settings.fitness in ("gcv", "mdl")
        return charged and len(sizes) > SETTLED and bool(sizes[-SETTLED:].max() <= SMALL)

    def _pick(self, locus: int) -> None:
        if self._shown and self._shown.model.scaling is self._controller.data.scaling:
            self._controller.picked, self._clicked = self._shown, (self._shown, locus)

    def _show(self, result: tuple[Individual, int | None]) -> None:
        (shown, locus), controller = result, self._controller
        model, tree, data = shown.model, shown.tree, controller.data
        if model.scaling is not data.scaling:  # The problem changed while it was being fitted.
            return
        self._shown = shown
        name = "Best network" if shown == controller.best else "Picked network"
        self.tree_card.relabel(
            f"{name}: size {tree.size}, {shown.n_weights} weights, fitness {shown.fitness:.4g}"
        )
        self._tree.show(tree, data.names, picked=locus)
        self._formula.show("\n".join(line for _, line in nested_formula(model)))
        self._node.show("" if locus is None else _describe(model, tree, locus))
        if locus is None or locus not in tree.nodes:
            self.fit.show(model, data, "Model and data")
        else:
            self.fit.show(model.submodel(locus), data, f"Output of node {symbol(model, locus)}")


def _fitted(
    shown: Individual, locus: int | None, *context: object
) -> tuple[Individual, int | None]:
    _ = shown.model
    return shown, locus


def _describe(model: Model, tree: Tree, locus: int) -> str:
    name = symbol(model, locus)
    if locus not in tree.nodes:
        column = -tree.genes[locus] - 1
        mean, scale = model.scaling.x_mean[column], model.scaling.x_scale[column]
        return f"{name} is an input, standardised by its mean {mean:.4g} and deviation {scale:.4g}."
    polynomial = tree.genes[locus]
    formula = node_formula(model, locus, 4)
    return f"Node {name} is p{polynomial}: {describe(polynomial)}\n{name} = {formula}"
