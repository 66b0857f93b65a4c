"""The page: a sidebar of its own, the verdict, the race's views, and the experiment below them."""

from typing import TYPE_CHECKING

from workbench.cards.semantic.controls import Controls
from workbench.cards.semantic.curves import Curves
from workbench.cards.semantic.distance import DistanceCard
from workbench.cards.semantic.fit import FunctionCard, OutputsCard
from workbench.cards.semantic.offspring import OffspringCard
from workbench.cards.semantic.race_card import RaceCard
from workbench.cards.semantic.runtime import RuntimeCard
from workbench.cards.semantic.step_size import SigmaCard, SuccessCard
from workbench.pages.page import Page
from workbench.state.links import Link, Query
from workbench.state.race.assumptions import ALL_HOLD, broken_assumptions
from workbench.state.race.player import RacePlayer
from workbench.widgets import Grid, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit


class View(Page):
    run_controls = False
    player: RacePlayer

    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self.player = RacePlayer(lambda: self.controller.data)
        self._controls = Controls(visit, self.player)
        self.sidebar = self._controls.stack
        self._verdict = Text()
        self._curves = curves = Curves()
        self._views: list[RaceCard] = [
            DistanceCard(curves), OffspringCard(), FunctionCard(), OutputsCard(),
            SigmaCard(curves), SuccessCard(curves),
        ]  # fmt: skip
        self._runtime = RuntimeCard(visit, self.player)
        self.main = Grid(self._verdict, *(view.card for view in self._views), self._runtime.card)
        self._begun: object = None
        self._drawn_tick: int | None = None

    def draw(self) -> None:
        self.player.follow_data()
        race, settings = self.player.race, self.player.settings
        self._controls.draw()
        self._runtime.draw()
        if self._begun != (race, settings):
            self._begun, self._drawn_tick = (race, settings), None
            for view in self._views:
                view.begin(race, settings)
        if self._drawn_tick != race.tick:
            self._drawn_tick = race.tick
            lines = [f"{name}: {effect}" for name, effect in broken_assumptions(race).items()]
            self._verdict.show("\n".join(lines) or ALL_HOLD, "warning" if lines else "info")
            self._curves.draw(race)
            for view in self._views:
                view.draw(race)

    def link(self) -> Query:
        return self.player.link()

    def restore(self, link: Link) -> None:
        self.player.restore(link, self.controller.options.link_seconds)
