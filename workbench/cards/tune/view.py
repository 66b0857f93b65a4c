"""The page: the plan in the sidebar, and the cards of the chosen study."""

from functools import cached_property
from typing import TYPE_CHECKING

from workbench.cards.tune.comparison_cards import ComparisonCards
from workbench.cards.tune.map_cards import MapCards
from workbench.cards.tune.plan import AXES, SPECS, Plan, spell_axis
from workbench.pages.page import Page
from workbench.state.links import Link, Query
from workbench.widgets import Form, Stack, Words

if TYPE_CHECKING:
    from workbench.server.visit import Visit

AXIS_HELP = "The map's {}: up to 16 values, with spaces between them."


class View(Page):
    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self._plan = Plan(self.controller)
        axes = {
            "mu": Words("", "Values of μ", AXIS_HELP.format("columns")),
            "kappa": Words("", "Values of κ", AXIS_HELP.format("rows")),
        }
        self._form = Form({"study": SPECS["study"], **axes, **SPECS}, self._plan.change)
        self.sidebar, self.main = Stack(self._form), Stack()

    @cached_property
    def _mapping(self) -> MapCards:
        return MapCards(self.visit, self._plan)

    @cached_property
    def _comparing(self) -> ComparisonCards:
        return ComparisonCards(self.visit, self._plan)

    def draw(self) -> None:
        plan = self._plan
        axes = {name: spell_axis(values) for name, values in plan.axes.items()}
        self._form.show(plan.values | axes, hidden=AXES if plan.comparing else ())
        study = self._comparing if plan.comparing else self._mapping
        study.draw()
        if self.main.objects != [study.grid]:
            self.main.objects = [study.grid]

    def link(self) -> Query:
        return self._plan.link()

    def restore(self, link: Link) -> None:
        self._plan.restore(link)
