"""The section on show, and the sandbox's typed trees."""

from dataclasses import replace
from types import MappingProxyType

from core.evolve.generation import Individual
from core.model.tree import FIGURE_2_1
from workbench.state.controller import Controller
from workbench.state.links import Link
from workbench.state.page_state import SectionState


class OperatorsState(SectionState):
    page, sections = "operators", ("births", "sandbox", "generators")
    presets = MappingProxyType({"a": str(FIGURE_2_1), "b": "p9(p1(x1,x4),x6)"})

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._picked: Individual | None = None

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
