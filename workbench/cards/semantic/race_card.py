"""What the page asks of each view of the race."""

from typing import Protocol

from workbench.state.race.race import Race
from workbench.state.race.settings import RaceSettings
from workbench.widgets import Card

# In half-screens. With the verdict they leave room for the title of the experiment below.
UPPER_ROW, LOWER_ROW = 1.14, 0.62


class RaceCard(Protocol):
    card: Card

    def begin(self, race: Race, settings: RaceSettings) -> None:
        """Draw what stays the same throughout `race`."""

    def draw(self, race: Race) -> None:
        """Draw its present generation."""
