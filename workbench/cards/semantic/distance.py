"""The race itself, as curves against the sphere bound."""

from core.gsgp import sphere_bound
from workbench.cards.card import Columns
from workbench.cards.semantic.race_card import COLOURS, RaceCard, curve_table, search_lines
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import LANES, Race
from workbench.state.race.settings import RaceSettings
from workbench.state.race.words import amount

BELOW_GOAL = 0.05  # where the distance axis ends, as a share of ε


class Distance(RaceCard):
    title = "Distance to the optimum"
    help = (
        "How far the outputs are from the best fit: the median run, in a band from the 10th to "
        "the 90th percentile.\n\nSemantic mutation moves the outputs equally in all directions; "
        "coefficient mutation moves the coefficients so. The true sphere is the control: a plain "
        "(1+1)-ES that has no basis in its way.\n\nOn average no isotropic (1+1)-ES falls faster "
        "than the sphere bound, though a lucky run may cross it. If the basis cannot fit every "
        "sample, the training error stops at the error floor."
    )

    def __init__(self, player: RacePlayer) -> None:
        self._chart = chart = Chart(
            "Evaluations", "Distance ÷ first distance", y_log=True, x_range=(0, 1), y_range=(0.1, 1)
        )
        self._bands = {name: chart.band(colour) for name, colour in COLOURS.items()}
        self._goal = chart.line(palette.REFERENCE, dash="dotted", width=1.5)
        self._floor = chart.line(palette.TRAINING, dash="dotted", width=1.5)
        self._bound = chart.line(palette.REFERENCE, "Sphere bound", "dashed")
        self._error = chart.line(palette.TRAINING)
        self._medians = search_lines(chart, width=2)
        self._names = chart.words(text_align="right", text_baseline="top", x_offset=-4, y_offset=3)
        super().__init__(player, chart)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        for series in self._chart.series:
            series.clear()
        ends, epsilon, floor = [0, race.budget], settings.epsilon, race.floor
        self._chart.limits(x=(0, race.budget), y=(epsilon * BELOW_GOAL, 2 * max(1, floor)))
        self._bound.show(**race.bound(down_to=epsilon * BELOW_GOAL))
        self._goal.show(x=ends, y=epsilon)
        names = {f"goal ε = {amount(epsilon)}": epsilon}
        keys = [Key(LANES[name], COLOURS[name], "line") for name in race.lanes] + self._chart.keys
        if floor:
            self._floor.show(x=ends, y=floor)
            names[f"error floor = {amount(floor)}"] = floor
            keys.append(Key("Training error", palette.TRAINING, "line"))
        # The second name stands further left, since the floor may lie at the goal.
        places = [race.budget, 0.8 * race.budget][: len(names)]
        self._names.show(x=places, y=list(names.values()), text=list(names))
        self.relabel(keys=keys)

    def show(self, race: Race) -> None:
        for name, lane in race.lanes.items():
            curves = lane.history(race.tick)
            x, median = curves["evaluations"], curves["median"]
            self._bands[name].show(x=x, low=curves["low"], high=curves["high"])
            self._medians[name].show(x=x, y=median)
            if race.floor and name == "semantic":
                self._error.show(x=x, y=race.training_error(median))

    def table(self) -> Columns:
        race = self._player.race
        table = curve_table(
            race,
            low="distance, 10th percentile",
            median="distance, median",
            high="distance, 90th percentile",
        )
        return {**table, "sphere bound": sphere_bound(race.problem.rank, table["evaluations"])}
