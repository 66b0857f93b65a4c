"""One operator applied to the sandbox's trees, with the fits of all three."""

from dataclasses import dataclass, replace

from core import plugins
from core.analysis.effect import Fit
from core.analysis.variation import Variation, cross_at, mutate_at
from core.dataset import Dataset
from core.distance import tree_distance
from core.fitter import Fitter
from core.formula import nested_formula
from core.settings import Settings
from core.tree import Tree
from workbench.cards.operators import words
from workbench.cards.operators.trio import Trees
from workbench.pages.sections import sentence

CROSSOVER = "cut and splice"
# Those that act at one locus: `mutation edit` → label.
AT_A_LOCUS = {
    "context insert": "Insert",
    "context delete": "Delete",
    "context substitute": "Substitute",
    "hierarchical insert": "Hierarchical insert",
    "hierarchical delete": "Hierarchical delete",
    CROSSOVER: "Crossover with B",
}


def operator_labels() -> dict[str, str]:
    local = {name.split()[0] for name in AT_A_LOCUS}
    return AT_A_LOCUS | {
        name: text for name, text in plugins.MUTATIONS.items() if name not in local
    }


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


@dataclass(frozen=True)
class Trial:
    """`trees` and `fits` are of A, the child and B. Without a `variation`, `story` says why."""

    variation: Variation | None
    story: str
    trees: Trees
    fits: list[Fit | None]
    formula: str
    data: Dataset


def carry_out(request: Request, fitter: Fitter, settings: Settings) -> Trial:
    distances = f"Tree distance from A: {tree_distance(request.a, request.b)} to B"
    variation = None
    try:
        variation = request.variation(settings, fitter.data.n_inputs)
        _ = variation.roles  # A plug-in's take long to trace, and this is a worker thread.
        story = words.edit(variation)
        distances += f", {tree_distance(request.a, variation.child)} to the child"
    except ValueError as error:
        story = sentence(error)
    trees = request.a, variation.child if variation else None, request.b
    fits = [_fit(tree, fitter, settings) for tree in trees]
    try:
        formula = "\n".join(line for _, line in nested_formula(fitter.model(request.a, settings)))
    except ValueError as error:
        formula = f"{sentence(error)} To fit it, choose another problem or edit the tree."
    return Trial(variation, f"{story} {distances}.", trees, fits, formula, fitter.data)


def _fit(tree: Tree | None, fitter: Fitter, settings: Settings) -> Fit | None:
    readable = tree is not None and -min(tree.genes) <= fitter.data.n_inputs
    return Fit.of(tree, fitter, settings) if tree and readable else None
