"""The race as the Play, Pause and Step controls drive it, and as a link spells it."""

from dataclasses import replace
from typing import Any

from core.support.cancelling import CancelToken
from core.support.fields import Spec
from workbench.state.controller import Controller
from workbench.state.links import Link, Query, spell
from workbench.state.page_state import PageState
from workbench.state.player import Player
from workbench.state.race.race import MAX_TICKS, Race
from workbench.state.race.settings import EVOLVE_DATA, RaceSettings

PREFIX = "semantic."
PLANE = "plane"  # the section for two samples
GENERATION = Spec(0, "Generation", "", high=MAX_TICKS)


class RacePlayer(Player, PageState):
    """A generation is one tick of the race."""

    settings: RaceSettings

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._start(RaceSettings())

    @property
    def position(self) -> int:
        return self.race.tick

    @property
    def length(self) -> int:
        return self.race.recorded

    def play(self) -> None:
        if self.race.finished:
            self.seek(0)
        super().play()

    def step(self) -> None:
        self.race.step()
        if self.race.finished:
            self.pause()

    def seek(self, position: int) -> None:
        self.race.seek(position)

    def reset(self) -> None:
        self._start(self.settings)

    def change(self, **changes: Any) -> None:
        """The race starts again, unless only its drawing has changed."""
        settings = replace(self.settings, **changes)
        if settings.of_search == self.settings.of_search:
            self.settings = settings
        else:
            self._start(settings)

    def update(self) -> None:
        """Start again if the race is on data that the Evolve page has since replaced."""
        if self.data is None or self.data is self._controller.data:
            return
        try:
            self.reset()
        except ValueError:
            self.change(target=RaceSettings.target)
            raise

    def link(self) -> Query:
        position = [(PREFIX + "generation", str(self.position))] if self.position else []
        return [*spell(self.settings, PREFIX), *position]

    def origin(self) -> Query:
        named = spell(self.settings, always=("k", "m", "basis", "target", "seed"))
        return [*named, ("generation", str(self.position))]

    def restore(self, link: Link) -> None:
        """Replay the race of `link`, for as long as the server's options allow."""
        time_limit = CancelToken(self._controller.options.link_seconds)
        self.pause()
        try:
            self._start(link.read(RaceSettings, PREFIX))
        except ValueError as error:
            link.problems.append(str(error).rstrip("."))
            return
        race, wanted = self.race, link.value(PREFIX + "generation", GENERATION)
        while race.tick < wanted and not race.finished and not time_limit.cancelled:
            race.step()
        if race.tick < wanted:
            why = "the race ends" if race.finished else "the race's replay stopped"
            link.problems.append(f"{why} at generation {race.tick}")

    def _start(self, settings: RaceSettings) -> None:
        data = self._controller.data if settings.target == EVOLVE_DATA else None
        self.race = Race(settings, data)
        self.settings, self.data = settings, data
        self.section = PLANE if settings.in_plane else ""
