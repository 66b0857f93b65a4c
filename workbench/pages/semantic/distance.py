"""The race itself: as curves against the sphere bound, and as a table."""

from workbench.pages.semantic.colours import COLOURS
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.semantic.assumptions import ALL_HOLD, broken_assumptions, ending
from workbench.semantic.race import LANES, Race
from workbench.semantic.settings import RaceSettings
from workbench.widgets import Card, Table, Text

UPPER_ROW = 1.24  # of the two half-screens


class DistanceCard:
    def __init__(self) -> None:
        self._chart = chart = Chart(
            "Evaluations", "Distance ÷ first distance", y_log=True, x_range=(0, 1), y_range=(0.1, 1)
        )
        self._bands = {name: chart.band(colour) for name, colour in COLOURS.items()}
        self._levels = {
            "goal": chart.line(palette.REFERENCE, "Goal ε", "dotted", 1),
            "floor": chart.line(palette.TRAINING, "Error floor", "dashed", 1),
        }
        self._names = chart.words(text_align="right", text_baseline="top", x_offset=-4, y_offset=3)
        self._bound = chart.line(palette.REFERENCE, "Sphere bound", "dashed")
        self._error = chart.line(palette.TRAINING, "Training error")
        self._medians = {name: chart.line(colour, LANES[name]) for name, colour in COLOURS.items()}
        self._verdict = Text()
        self.card = Card(
            "Distance to the optimum", chart, self._verdict, span=7, height=UPPER_ROW,
            help="How far the outputs are from the least-squares fit: the median run, in a band "
            "from the 10th to the 90th percentile. On average no isotropic (1+1)-ES can fall "
            "faster than the sphere bound, though a lucky run may cross it.",
        )  # fmt: skip
        self._race: Race | None = None

    def draw(self, race: Race, settings: RaceSettings) -> None:
        if race is not self._race:
            self._race = race
            self._draw_references(race)
        for name, lane in race.lanes.items():
            curves = lane.history(race.tick)
            x = curves["evaluations"]
            self._bands[name].show(x=x, low=curves["low"], high=curves["high"])
            self._medians[name].show(x=x, y=curves["median"])
            if name == "semantic" and race.floor:
                self._error.show(x=x, y=race.training_error(curves["median"]))
        lines = [f"{name}: {effect}" for name, effect in broken_assumptions(race).items()]
        self._verdict.show("\n".join(lines) or ALL_HOLD, "warning" if lines else "info")

    def _draw_references(self, race: Race) -> None:
        for series in self._chart.series:
            series.clear()
        ends, epsilon, floor = [0, race.budget], race.settings.epsilon, race.floor
        self._chart.limits(x=(0, race.budget), y=(epsilon / 20, 2 * max(1, floor)))
        self._bound.show(x=ends, y=race.bound(ends))
        self._levels["goal"].show(x=ends, y=epsilon)
        names = {f"goal ε = {epsilon:.2g}": epsilon}
        if floor:
            self._levels["floor"].show(x=ends, y=floor)
            names[f"error floor = {floor:.2g}"] = floor
        self._names.show(x=race.budget, y=list(names.values()), text=list(names))
        keys = [Key(LANES[name], COLOURS[name], "line") for name in race.lanes]
        keys += [Key("Sphere bound", palette.REFERENCE, "dashed")]
        keys += [Key("Training error", palette.TRAINING, "line")] * bool(floor)
        self.card.relabel(keys=keys)


class StandingsCard:
    def __init__(self) -> None:
        self._table, self._progress = Table(), Text(kind="caption")
        self.card = Card(
            "Standings", self._table, self._progress, span=12, height=0,
            help="The median run of each search. Distortion is the longest axis of its output "
            "steps over the shortest: the theorem needs 1, a ball.",
        )  # fmt: skip

    def draw(self, race: Race, settings: RaceSettings) -> None:
        records = [race.now(name) for name in race.lanes]
        self._table.show(
            {
                "Search": [LANES[name] for name in race.lanes],
                "Result": [record.standing for record in records],
                "Evaluations": [record.evaluations for record in records],
                "Distance ÷ first": [record.median for record in records],
                "σ ÷ first": [record.sigma for record in records],
                "Success rate": [record.success for record in records],
                "Distortion": [lane.mutation.distortion for lane in race.lanes.values()],
            }
        )
        pace = f"A generation is {race.stride:,} evaluations in each of {settings.seeds} runs."
        self._progress.show(f"{ending(race)} {pace}" if race.finished else pace)
