"""The race itself, as curves against the sphere bound."""

from workbench.cards.semantic.colours import COLOURS
from workbench.cards.semantic.curves import Curves
from workbench.cards.semantic.race_card import UPPER_ROW
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.race.race import LANES, Race
from workbench.state.race.settings import RaceSettings
from workbench.state.race.words import amount
from workbench.widgets import Card

BELOW_GOAL = 0.05  # where the distance axis ends


class DistanceCard:
    def __init__(self, curves: Curves) -> None:
        self._chart = chart = Chart(
            "Evaluations", "Distance ÷ first distance", y_log=True, x_range=(0, 1), y_range=(0.1, 1)
        )
        curves.add_bands(chart)
        self._goal = chart.line(palette.REFERENCE, "Goal ε", "dotted", 1.5)
        self._floor = chart.line(palette.TRAINING, "Error floor", "dotted", 1.5)
        self._bound = chart.line(palette.REFERENCE, "Sphere bound", "dashed")
        self._error = chart.line(palette.TRAINING, "Training error")
        curves.add_lines(chart, "median", width=2)
        self._names = chart.words(text_align="right", text_baseline="top", x_offset=-4, y_offset=3)
        self.card = Card(
            "Distance to the optimum", chart, span=7, height=UPPER_ROW, numbers=curves.numbers,
            help="How far the outputs are from the best fit: the median run, in a band from the "
            "10th to the 90th percentile.\n\nSemantic mutation moves the outputs equally in all "
            "directions; coefficient mutation moves the coefficients so. The true sphere is the "
            "control: a plain (1+1)-ES that has no basis in its way.\n\nOn average no isotropic "
            "(1+1)-ES falls faster than the sphere bound, though a lucky run may cross it. If the "
            "basis cannot fit every sample, the training error stops at the error floor.",
        )  # fmt: skip

    def begin(self, race: Race, settings: RaceSettings) -> None:
        for series in self._chart.series:
            series.clear()
        ends, epsilon, floor = [0, race.budget], settings.epsilon, race.floor
        self._chart.limits(x=(0, race.budget), y=(epsilon * BELOW_GOAL, 2 * max(1, floor)))
        self._bound.show(**race.bound(down_to=epsilon * BELOW_GOAL))
        self._goal.show(x=ends, y=epsilon)
        names = {f"goal ε = {amount(epsilon)}": epsilon}
        keys = [Key(LANES[name], COLOURS[name], "line") for name in race.lanes]
        keys.append(Key("Sphere bound", palette.REFERENCE, "dashed"))
        if floor:
            self._floor.show(x=ends, y=floor)
            names[f"error floor = {amount(floor)}"] = floor
            keys.append(Key("Training error", palette.TRAINING, "line"))
        # The second name stands further left, since the floor may lie at the goal.
        places = [race.budget, 0.8 * race.budget][: len(names)]
        self._names.show(x=places, y=list(names.values()), text=list(names))
        self.card.relabel(keys=keys)

    def draw(self, race: Race) -> None:
        if race.floor:
            curves = race.lanes["semantic"].history(race.tick)
            self._error.show(x=curves["evaluations"], y=race.training_error(curves["median"]))
