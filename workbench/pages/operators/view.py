"""The page and its sections."""

from types import MappingProxyType

from core.generation import Individual
from core.tree import FIGURE_2_1
from workbench.pages.operators.births import Births
from workbench.pages.operators.generators import Generators
from workbench.pages.operators.sandbox import Sandbox
from workbench.pages.sections import SectionedPage


class View(SectionedPage):
    name = "operators"
    sections = MappingProxyType({"births": Births, "sandbox": Sandbox, "generators": Generators})
    presets = MappingProxyType({"a": str(FIGURE_2_1), "b": "p9(p1(x1,x4),x6)"})
    _picked: Individual | None = None

    def draw(self) -> None:
        if self.controller.picked is not self._picked:  # Another page sent the visitor to a birth.
            self._picked = self.controller.picked
            self.section = "births" if self._picked else self.section
        super().draw()
