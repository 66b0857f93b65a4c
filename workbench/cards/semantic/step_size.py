"""What the 1/5 rule sees, and what it does to σ."""

from workbench.cards.semantic.curves import Curves
from workbench.cards.semantic.race_card import LOWER_ROW
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.race.race import Race
from workbench.state.race.settings import RaceSettings
from workbench.widgets import Card


class _CurveCard:
    """One of the lanes' curves against evaluations."""

    def __init__(self, curves: Curves, curve: str, chart: Chart, title: str, help: str) -> None:
        self._chart = chart
        curves.add_lines(chart, curve, width=1.3)
        self.card = Card(title, chart, span=3, height=LOWER_ROW, help=help, numbers=curves.numbers)
        self.card.relabel(keys=[])

    def begin(self, race: Race, settings: RaceSettings) -> None:
        self._chart.limits(x=(0, 1.05 * race.budget))  # room for the last label
        self._chart.ticks("x", {at: f"{at:,}" for at in (0, race.budget // 2, race.budget)})

    def draw(self, race: Race) -> None:
        """Its lines follow `Curves`."""


class SigmaCard(_CurveCard):
    def __init__(self, curves: Curves) -> None:
        chart = Chart("Evaluations", "σ ÷ first σ", y_log=True, x_range=(0, 1), y_range=(0.1, 1))
        super().__init__(
            curves, "sigma", chart, "Step size",
            "The median σ, in the race's colours. The 1/5 rule keeps it in proportion to the "
            "distance, so on a sphere both fall in straight lines.",
        )  # fmt: skip

    def begin(self, race: Race, settings: RaceSettings) -> None:
        super().begin(race, settings)
        best = 1 / settings.sigma
        self._chart.limits(y=(min(settings.epsilon * best / 20, 0.1), 10 * max(1, best)))


class SuccessCard(_CurveCard):
    def __init__(self, curves: Curves) -> None:
        chart = Chart("Evaluations", "Success rate", x_range=(0, 1), y_range=(-0.02, 0.6))
        chart.ticks("y", {0: "0", 0.2: "1/5", 0.5: "1/2"})
        self._fifth = chart.line(palette.REFERENCE, "1/5", "dashed", 1.5)
        super().__init__(
            curves, "success", chart, "Successes",
            "The share of recent children that beat their parents, in the race's colours. Above "
            "1/5 the rule grows σ, and below it shrinks σ. A search that is closing in stays "
            "below, because its σ must keep shrinking.",
        )  # fmt: skip

    def begin(self, race: Race, settings: RaceSettings) -> None:
        super().begin(race, settings)
        self._fifth.show(x=[0, race.budget], y=0.2)
