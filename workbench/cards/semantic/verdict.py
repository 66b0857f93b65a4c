"""The line above the race: whether the theorem holds, and if not, why."""

from workbench.cards.card import View
from workbench.state.race.assumptions import ALL_HOLD, broken_assumptions
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import Race
from workbench.state.tasks import Inputs
from workbench.widgets import Text


class Verdict(View):
    is_verdict = True

    def __init__(self, player: RacePlayer) -> None:
        self._player, self._text = player, Text()
        super().__init__(self._text)

    def read(self) -> Inputs:
        return self._player.race, self._player.position

    def draw(self, race: Race, tick: int) -> None:
        lines = [f"{name}: {effect}" for name, effect in broken_assumptions(race).items()]
        self._text.show("\n".join(lines) or ALL_HOLD, "warning" if lines else "info")
