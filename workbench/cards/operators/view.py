"""The page and its sections."""

from dataclasses import replace
from types import MappingProxyType

from core.generation import Individual
from core.tree import FIGURE_2_1
from workbench.cards.operators.births import Births
from workbench.cards.operators.choices import Choices
from workbench.cards.operators.generators import Generators
from workbench.cards.operators.sandbox import Sandbox
from workbench.pages.sections import SectionedPage


class View(SectionedPage):
    name = "operators"
    sections = MappingProxyType(
        {"births": Births, "sandbox": Sandbox, "choices": Choices, "generators": Generators}
    )
    presets = MappingProxyType({"a": str(FIGURE_2_1), "b": "p9(p1(x1,x4),x6)"})
    _picked: Individual | None = None

    def draw(self) -> None:
        picked = self.controller.picked
        if picked and picked is not self._picked:  # Another page sent the visitor to a birth.
            # A copy, so that being sent to the same tree again is noticed too.
            self._picked = self.controller.picked = replace(picked)
            self.section = "births"
        super().draw()
