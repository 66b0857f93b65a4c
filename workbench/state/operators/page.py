"""The section on show, and the sandbox's typed trees."""

from dataclasses import replace
from types import MappingProxyType

from core.analysis.typed import read_tree
from core.evolve.generation import Individual
from core.model.tree import FIGURE_2_1, Tree
from workbench.state.controller import Controller
from workbench.state.links import Link
from workbench.state.page_state import SectionState

EXAMPLES = {"a": FIGURE_2_1, "b": Tree.parse("p9(p1(x1,x4),x6)")}


class OperatorsState(SectionState):
    page, sections = "operators", ("births", "sandbox", "generators")
    presets = MappingProxyType({"a": "", "b": ""})  # A blank text stands for the example.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._picked: Individual | None = None

    def example(self, key: str) -> Tree:
        """Inputs that the data lacks are counted round again from its first."""
        count = self._controller.data.n_inputs
        genes = EXAMPLES[key].genes
        return Tree(tuple(gene if gene > 0 else -1 - (-gene - 1) % count for gene in genes))

    def tree(self, key: str) -> Tree:
        """While the text is wrong, the last good tree."""
        example = self.example(key)
        typed = self.parsed(key, lambda text: read_tree(text) if text.strip() else None, None)
        return typed or example

    def update(self) -> None:
        """A tree that was picked on another page opens its birth."""
        picked = self._controller.picked
        if picked and picked is not self._picked:
            # A copy, so that picking the same tree again is noticed too.
            self._picked = self._controller.picked = replace(picked)
            self.section = "births"

    def restore(self, link: Link) -> None:
        key = "operators.section"
        if link.values.get(key, [""])[-1] == "choices":  # Links of version 0.1 may name it.
            link = Link({**link.values, key: self.sections[:1]})
        super().restore(link)
