"""What the 1/5 rule sees, and what it does to σ."""

from typing import ClassVar

from workbench.cards.card import Columns
from workbench.cards.semantic.race_card import RaceCard, curve_table, search_lines
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import Race
from workbench.state.race.settings import RaceSettings


class _CurveCard(RaceCard):
    """One curve of each search against evaluations."""

    curve: ClassVar[str]
    heading: ClassVar[str]

    def __init__(self, player: RacePlayer, chart: Chart) -> None:
        self._chart, self._lines = chart, search_lines(chart, width=1.3)
        super().__init__(player, chart)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        for line in self._lines.values():
            line.clear()
        self._chart.limits(x=(0, 1.05 * race.budget))  # room for the last label
        self._chart.ticks("x", {at: f"{at:,}" for at in (0, race.budget // 2, race.budget)})

    def show(self, race: Race) -> None:
        for name, lane in race.lanes.items():
            curves = lane.history(race.tick)
            self._lines[name].show(x=curves["evaluations"], y=curves[self.curve])

    def table(self) -> Columns:
        return curve_table(self._player.race, **{self.curve: self.heading})


class StepSize(_CurveCard):
    title, curve, heading = "Step size", "sigma", "σ ÷ first σ, median"
    help = (
        "The median σ over the first one, σ₀, in the race's colours. The 1/5 rule keeps it in "
        "proportion to the distance, so on a sphere both fall in straight lines."
    )

    def __init__(self, player: RacePlayer) -> None:
        chart = Chart("Evaluations", "σ ÷ σ₀", y_log=True, x_range=(0, 1), y_range=(0.1, 1))
        super().__init__(player, chart)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        super().begin(race, settings)
        best = 1 / settings.sigma
        self._chart.limits(y=(min(settings.epsilon * best / 20, 0.1), 10 * max(1, best)))


class Successes(_CurveCard):
    title, curve, heading = "Successes", "success", "success rate"
    help = (
        "The share of children that beat their parents in the last five generations, in the race's "
        "colours. Above 1/5 the rule grows σ, and below it shrinks σ. A search that is closing in "
        "stays below, because its σ must keep shrinking."
    )

    def __init__(self, player: RacePlayer) -> None:
        chart = Chart("Evaluations", "Share", x_range=(0, 1), y_range=(-0.02, 0.6))
        chart.ticks("y", {0: "0", 0.2: "1/5", 0.5: "1/2"})
        self._fifth = chart.line(palette.REFERENCE, dash="dashed", width=1.5)
        super().__init__(player, chart)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        super().begin(race, settings)
        self._fifth.show(x=[0, race.budget], y=0.2)
