"""The run, live."""

from importlib import import_module
from typing import TYPE_CHECKING

from workbench.pages.evolve.network import Network
from workbench.pages.page import Page
from workbench.session.in_turn import InTurn
from workbench.views.convergence import Convergence
from workbench.views.distances import Distances
from workbench.views.population_map import LandscapeMap
from workbench.views.sizes import SizeHistory, Sizes
from workbench.widgets import Grid

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class View(Page):
    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        network, convergence, landscape = Network(visit), Convergence(visit), LandscapeMap(visit)
        sizes, history, distances = (
            Sizes(self.controller),
            SizeHistory(self.controller),
            Distances(visit),
        )
        self.main = Grid(
            network.tree_card, network.formula_card, convergence.card, landscape.card,
            network.fit.card, sizes.card, history.card, distances.card,
        )  # fmt: skip
        self._views: list[Convergence | InTurn] = [
            convergence,
            InTurn(visit, [network.draw, landscape.draw]),
            InTurn(visit, [sizes.draw, history.draw, distances.draw]),
        ]

    def draw(self) -> None:
        for view in self._views:
            view.draw()


def warm_up() -> None:
    import_module("networkx")
