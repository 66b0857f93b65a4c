"""The Landscape page: how rugged the search is for each operator, and where the population is."""

from importlib import import_module
from typing import TYPE_CHECKING

from workbench.pages.landscape.distance import DistanceView
from workbench.pages.landscape.follower import Follower
from workbench.pages.landscape.history import HistoryView
from workbench.pages.landscape.neighbours import NeighboursView
from workbench.pages.landscape.operators import OperatorsView
from workbench.pages.page import Page
from workbench.views.population_map import LandscapeMap
from workbench.widgets import Grid, Stack, Text

if TYPE_CHECKING:
    from workbench.session.visit import Visit

ABOUT = (
    "How rugged is the search around this population? Lower fitness is better. Scroll down for "
    "the map, one tree's neighbours and diversity."
)


class View(Page):
    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        operators, distance = OperatorsView(self.controller), DistanceView(self.controller)
        neighbours, history = NeighboursView(self.controller), HistoryView(self.controller)
        self._follower = Follower(visit, [operators, distance, neighbours, history])
        self.sidebar = Stack(Text(ABOUT, "caption"), self._follower.box)
        self._map = LandscapeMap(visit, span=6, choice=True)
        self.main = Grid(
            *operators.cards, distance.card, self._map.card, *neighbours.cards, *history.cards
        )

    def draw(self) -> None:
        self._follower.follow()
        self._map.draw()


def warm_up() -> None:
    import_module("networkx")
