"""The page: a sidebar of its own, the race's views, and the runtime experiment below them."""

from typing import TYPE_CHECKING

from workbench.links import Link, Query
from workbench.pages.page import Page
from workbench.pages.semantic.controls import Controls
from workbench.pages.semantic.distance import DistanceCard, StandingsCard
from workbench.pages.semantic.fit import FunctionCard, OutputsCard
from workbench.pages.semantic.offspring import OffspringCard
from workbench.pages.semantic.runtime import RuntimeCard
from workbench.pages.semantic.step_size import StepSizeCard
from workbench.semantic.player import RacePlayer
from workbench.widgets import Grid

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class View(Page):
    run_controls = False
    player: RacePlayer

    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self.player = RacePlayer(lambda: self.controller.data)
        self._controls = Controls(self.player)
        self.sidebar = self._controls.stack
        self._views = [
            DistanceCard(), OffspringCard(), FunctionCard(), OutputsCard(), StepSizeCard(),
            StandingsCard(),
        ]  # fmt: skip
        self._runtime = RuntimeCard(visit, self.player)
        self.main = Grid(*(view.card for view in self._views), self._runtime.card)
        self._drawn: object = None

    def draw(self) -> None:
        self.player.follow_data()
        race, settings = self.player.race, self.player.settings
        self._controls.draw()
        self._runtime.draw()
        if self._drawn != (state := (race, race.tick, settings)):
            self._drawn = state
            for view in self._views:
                view.draw(race, settings)

    def link(self) -> Query:
        return self.player.link()

    def restore(self, link: Link) -> None:
        self.player.restore(link, self.controller.options.link_seconds)
