"""The race as the Play, Pause and Step controls drive it, and as a link spells it."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core.dataset import Dataset
from core.fields import Spec
from workbench.state.links import Link, Query, spell
from workbench.state.player import Player
from workbench.state.race.race import MAX_TICKS, Race
from workbench.state.race.settings import EVOLVE_DATA, RaceSettings

PREFIX = "semantic."
GENERATION = Spec(0, "Generation", "", high=MAX_TICKS)


class RacePlayer(Player):
    """A generation is one tick of the race. `data` returns the Evolve page's present data."""

    settings: RaceSettings

    def __init__(self, data: Callable[[], Dataset]) -> None:
        super().__init__()
        self._data = data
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

    def update(self, **changes: Any) -> None:
        """The race starts again, unless only its drawing has changed."""
        settings = replace(self.settings, **changes)
        if settings.same_race(self.settings):
            self.settings = settings
        else:
            self._start(settings)

    def follow_data(self) -> None:
        """Start again if the race is on data that the Evolve page has since replaced."""
        if self._raced_data is None or self._raced_data is self._data():
            return
        try:
            self.reset()
        except ValueError:
            self.update(target=RaceSettings.target)
            raise

    def link(self) -> Query:
        position = [(PREFIX + "generation", str(self.position))] if self.position else []
        return [*spell(self.settings, PREFIX), *position]

    def restore(self, link: Link, seconds: float) -> None:
        """Replay the race of `link`, for `seconds` at most."""
        deadline = time.monotonic() + seconds
        self.pause()
        try:
            self._start(link.read(RaceSettings, PREFIX))
        except ValueError as error:
            link.problems.append(str(error).rstrip("."))
            return
        race, wanted = self.race, link.value(PREFIX + "generation", GENERATION)
        while race.tick < wanted and not race.finished and time.monotonic() < deadline:
            race.step()
        if race.tick < wanted:
            why = "the race ends" if race.finished else "the race's replay stopped"
            link.problems.append(f"{why} at generation {race.tick}")

    def _start(self, settings: RaceSettings) -> None:
        data = self._data() if settings.target == EVOLVE_DATA else None
        self.race = Race(settings, data)
        self.settings, self._raced_data = settings, data
