"""The Landscape page: how rugged the search is for each operator, and where the population is."""

from typing import TYPE_CHECKING

from workbench.pages.landscape.distance import DistanceView
from workbench.pages.landscape.follower import Follower
from workbench.pages.landscape.history import HistoryView
from workbench.pages.landscape.neighbours import NeighboursView
from workbench.pages.landscape.operators import OperatorsView
from workbench.pages.page import Page
from workbench.widgets import Grid, Stack

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class View(Page):
    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        operators, distance = OperatorsView(self.controller), DistanceView(self.controller)
        neighbours, history = NeighboursView(self.controller), HistoryView(self.controller)
        self._follower = Follower(visit, [operators, distance, neighbours, history])
        self.sidebar = Stack(self._follower.status, self._follower)
        self.main = Grid(*operators.cards, distance.card, *neighbours.cards, *history.cards)

    def draw(self) -> None:
        self._follower.follow()
