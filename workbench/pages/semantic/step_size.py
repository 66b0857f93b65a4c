"""What the 1/5 rule sees, and what it does to σ."""

from workbench.pages.semantic.colours import COLOURS
from workbench.pages.semantic.fit import LOWER_ROW
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.semantic.race import LANES, Race
from workbench.semantic.settings import RaceSettings
from workbench.widgets import Card, Row


class StepSizeCard:
    def __init__(self) -> None:
        sigma = Chart("Evaluations", "σ ÷ first σ", y_log=True, x_range=(0, 1), y_range=(0.1, 1))
        success = Chart("Evaluations", "Success rate", x_range=(0, 1), y_range=(0, 0.55))
        success.ticks("y", {0: "0", 0.2: "1/5", 0.5: "1/2"})
        self._fifth = success.line(palette.REFERENCE, "1/5", "dashed", 1)
        self._charts = {"sigma": sigma, "success": success}
        self._lines = {
            (curve, name): chart.line(colour, LANES[name], width=1.5)
            for curve, chart in self._charts.items()
            for name, colour in COLOURS.items()
        }
        self.card = Card(
            "σ and the 1/5 rule", Row(sigma, success), span=4, height=LOWER_ROW,
            help="The median σ, and the share of recent children that beat their parents. The "
            "share stays a little under 1/5, because σ must keep shrinking with the distance.",
        )  # fmt: skip
        self.card.relabel(keys=[Key("1/5", palette.REFERENCE, "dashed")])
        self._race: Race | None = None

    def draw(self, race: Race, settings: RaceSettings) -> None:
        if race is not self._race:
            self._race = race
            for series in self._lines.values():
                series.clear()
            self._fifth.show(x=[0, race.budget], y=0.2)
            for chart in self._charts.values():
                chart.limits(x=(0, race.budget))
                chart.ticks("x", {0: "0", race.budget: f"{race.budget:,}"})
            first = settings.sigma
            self._charts["sigma"].limits(y=(settings.epsilon / 20 / first, 10 * max(1, 1 / first)))
        for name, lane in race.lanes.items():
            curves = lane.history(race.tick)
            for curve in self._charts:
                self._lines[curve, name].show(x=curves["evaluations"], y=curves[curve])
