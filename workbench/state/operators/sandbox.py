"""One operator applied to two typed trees, with the fits of all three."""

from dataclasses import dataclass, replace

from core.analysis.births.effect import Fit
from core.analysis.births.variation import ONE_LOCUS, Variation, cross_at, mutate_at
from core.data.dataset import Dataset
from core.evolve.evaluator import Evaluator
from core.evolve.registry import MUTATIONS
from core.evolve.settings import Settings
from core.model.distance import tree_distance
from core.model.formula.nodes import nested_formula
from core.model.tree import Tree
from core.support.refusal import Refusal
from workbench.state.controller import Controller
from workbench.state.names import on_screen, with_isolated_names
from workbench.state.operators.births import Trees
from workbench.state.operators.page import OperatorsState
from workbench.state.tasks import Background, Inputs, Task
from workbench.state.words import sentence

CROSSOVER = "cut and splice"
# A mutation that acts at one locus is offered edit by edit, as "mutation edit".
AT_A_LOCUS = {
    "context insert": "Insert",
    "context delete": "Delete",
    "context substitute": "Substitute",
    "hierarchical insert": "Hierarchical insert",
    "hierarchical delete": "Hierarchical delete",
    CROSSOVER: "Crossover with B",
}


def operator_labels() -> dict[str, str]:
    return AT_A_LOCUS | {name: text for name, text in MUTATIONS.items() if name not in ONE_LOCUS}


@dataclass(frozen=True)
class Request:
    a: Tree
    b: Tree
    operator: str
    locus: int
    mate_locus: int
    seed: int

    def variation(self, settings: Settings, n_inputs: int) -> Variation:
        """In a crossover, the root stands for a parent that is kept whole."""
        if self.operator == CROSSOVER:
            root = settings.polynomials[self.seed % len(settings.polynomials)]
            return cross_at(self.a, self.locus or None, self.b, self.mate_locus or None, root)
        mutation, _, edit = self.operator.partition(" ")
        settings, n_inputs = replace(settings, mutation=mutation), max(n_inputs, -min(self.a.genes))
        locus = self.locus if edit else None
        return mutate_at(self.a, locus, edit or None, settings, n_inputs, self.seed)


@dataclass(frozen=True, eq=False)
class Trial:
    """`trees`, `fits` and `distances` from A are of A, the child and B.

    Without a `variation`, `refusal` says why. Without a fit of A, `formula` does.
    """

    variation: Variation | None
    refusal: str
    trees: Trees
    fits: list[Fit | None]
    distances: list[int | None]
    formula: str
    data: Dataset


class Sandbox:
    def __init__(
        self, page: OperatorsState, controller: Controller, background: Background
    ) -> None:
        self._page, self._controller = page, controller
        self.operator, self.locus, self.mate_locus, self.seed = "context insert", 4, 1, 0
        self.colouring = "origin"
        self.task = Task(background, _try, self._inputs, subject=1)

    @property
    def request(self) -> Request:
        a, b = map(self._page.tree, "ab")
        loci = min(self.locus, a.size - 1), min(self.mate_locus, b.size - 1)
        return Request(a, b, self.operator, *loci, self.seed)

    def _inputs(self) -> Inputs:
        controller = self._controller
        return controller.data, controller.generation.evaluator, controller.settings, self.request


def _try(data: Dataset, evaluator: Evaluator, settings: Settings, request: Request) -> Trial:
    variation, refusal = None, ""
    try:
        variation = request.variation(settings, data.n_inputs)
        _ = variation.roles  # Slow for a plug-in, so it is cached here rather than in a frame.
    except ValueError as error:  # also when a plug-in returns no proper tree
        refusal = sentence(error)
    trees = request.a, variation.child if variation else None, request.b
    fits = [
        Fit.of(tree, evaluator, settings) if tree and -min(tree.genes) <= data.n_inputs else None
        for tree in trees
    ]
    distances = [tree_distance(request.a, tree) if tree else None for tree in trees]
    try:
        model = with_isolated_names(evaluator.model(request.a, settings))
        formula = "\n".join(line for _, line in nested_formula(model))
    except Refusal as error:
        reason = on_screen(sentence(error), data.names)
        formula = f"{reason} To fit it, choose another problem or edit the tree."
    return Trial(variation, refusal, trees, fits, distances, formula, data)
