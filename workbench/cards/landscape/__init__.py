"""The Landscape page: how rugged the search is for each operator, and where the population is."""

from importlib import import_module
from typing import TYPE_CHECKING

from workbench.cards.landscape.distance import DistanceView
from workbench.cards.landscape.follower import Follower
from workbench.cards.landscape.history import HistoryView
from workbench.cards.landscape.neighbours import NeighboursView
from workbench.cards.landscape.operators import OperatorsView
from workbench.cards.population_map import LandscapeMap
from workbench.pages.page import Page
from workbench.widgets import Grid, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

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
