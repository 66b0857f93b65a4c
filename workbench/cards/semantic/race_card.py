"""What the cards of the race share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.cards.card import Card, Columns
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.series import Series
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import LANES, Race
from workbench.state.race.settings import RaceSettings
from workbench.state.tasks import Inputs

COLOURS = {
    "coefficient": palette.MUTATION,
    "surrogate": palette.OTHER,
    "population": palette.CROSSOVER,
    "sphere": palette.POPULATION,
    "semantic": palette.BEST,  # last, so that it is drawn on top
}


class RaceCard(Card):
    def __init__(self, player: RacePlayer, *parts: Any) -> None:
        super().__init__(*parts)
        self.relabel(keys=[])  # The page has one legend of the searches.
        self._player = player
        self._begun: object = None

    def read(self) -> Inputs:
        return self._player.race, self._player.settings, self._player.position

    def draw(self, race: Race, settings: RaceSettings, tick: int) -> None:
        if self._begun != (race, settings):
            self._begun = race, settings
            self.begin(race, settings)
        self.show(race)

    def legend(self) -> Sequence[Key]:
        series = (s for chart in self.box.charts for s in chart.series)
        drawn = {s.colour for s in series if s.shape in ("line", "dot") and len(s.columns["x"])}
        lanes = [name for name in self._player.race.lanes if COLOURS[name] in drawn]
        keys = [Key(LANES[name], COLOURS[name], "line") for name in lanes]
        return super().legend() or keys * (len(keys) > 1)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        """Draw what stays the same throughout `race`."""

    def show(self, race: Race) -> None:
        """Draw its present generation."""


def search_lines(chart: Chart, width: float) -> dict[str, Series]:
    """The sphere's is broad, so that it still shows with the semantic one on top of it."""
    return {
        name: chart.line(colour, width=3 * width, line_alpha=0.55)
        if name == "sphere"
        else chart.line(colour, width=width)
        for name, colour in COLOURS.items()
    }


def curve_table(race: Race, **headings: str) -> Columns:
    """A row for each search and generation, with the curves that `headings` names."""
    histories = {name: lane.history(race.tick) for name, lane in race.lanes.items()}
    searches = [LANES[name] for name, curves in histories.items() for _ in curves["evaluations"]]
    return {"search": searches} | {
        heading: np.concatenate([curves[curve] for curves in histories.values()])
        for curve, heading in ({"evaluations": "evaluations"} | headings).items()
    }
