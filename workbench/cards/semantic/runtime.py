"""The runtime experiment: its button, its progress and its three plots."""

from dataclasses import replace
from math import log

from workbench.cards.card import Card, Columns
from workbench.cards.semantic.race_card import COLOURS
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.race.experiment import (
    EPSILONS,
    RANKS,
    RUNS,
    SAMPLES_PER_FUNCTION,
    TOTAL_RUNS,
    Point,
    Results,
    fitted_constant,
    surrogate_m,
)
from workbench.state.race.player import RacePlayer
from workbench.state.race.runtime import RuntimeStudy
from workbench.state.race.settings import RaceSettings
from workbench.state.race.words import amount
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, JobBar, Row, Stack, Text

START = "Run the experiment"
INVITATION = (
    "Under the present settings, this measures how the cost of semantic search grows with the "
    "rank and with the precision, and what it costs not to know the samples."
)
KEYS = [
    Key("Median run", COLOURS["semantic"], "dot"),
    Key("Given up here", COLOURS["semantic"], "ring"),
    Key("Fit", COLOURS["semantic"], "line"),
    Key("Sphere bound, or no slowdown", palette.REFERENCE, "dashed"),
]


class _Plot:
    def __init__(self, chart: Chart, colour: str = COLOURS["semantic"]) -> None:
        self.chart, self.caption = chart, Text()
        self.stack = Stack(chart, self.caption)
        self._bound = chart.line(palette.REFERENCE, "Bound", "dashed")
        self._fit = chart.line(colour, "Fit", width=1.5)
        self._dots = {
            True: chart.dots(colour, "Median run", 8, 1),
            False: chart.dots(colour, "Given up", 8, fill_color=None, line_color=colour),
        }

    def draw(self, points: tuple[Point, ...], constant: float | None = None) -> None:
        for reached, series in self._dots.items():
            chosen = [point for point in points if point.reached == reached]
            series.show(x=[p.x for p in chosen], y=[p.y for p in chosen])
        self._bound.show(x=[p.x for p in points], y=[p.bound for p in points])
        if constant is None:
            self._fit.clear()
        else:
            self._fit.show(x=[p.x for p in points], y=[constant * p.unit for p in points])

    def fit(self, points: tuple[Point, ...], held: str) -> None:
        constant = fitted_constant(points)
        self.draw(points, constant)
        if points:
            self.chart.limits(y=(0, 1.1 * max(max(point.y, point.bound) for point in points)))
        if constant is not None:
            self.caption.show(f"Fitted for {held}: {constant:.1f}·r·ln(1/ε)")
        else:
            self.caption.show("No fit: the median run never reached ε." if points else "")


class RuntimeExperiment(Card):
    title = "Runtime experiment"
    help = (
        "The theorem says that semantic search needs a·r·ln(1/ε) evaluations for some constant "
        f"a. A point is the median of {RUNS} runs, "
        "and a ring marks where runs were given up.\n\nThe surrogate's slowdown is its evaluations "
        "over those of the exact mutation. It falls to 1 as k grows, provided that the samples "
        "fill their range evenly, which real data seldom does."
    )

    def __init__(self, player: RacePlayer, study: RuntimeStudy) -> None:
        self._player, self._study, self._task = player, study, study.task
        self._by_rank, self._by_precision = (
            _Plot(Chart(label, "Evaluations to ε", x_range=(0, 1.05 * end), y_range=(0, 1000)))
            for label, end in (("Rank r, with k = m", RANKS[-1]), ("ln(1/ε)", -log(EPSILONS[-1])))
        )
        slowdown = Chart(
            "Random samples k",
            "Surrogate's slowdown",
            x_log=True,
            y_log=True,
            x_range=(6, 700),
            y_range=(0.8, 10),
        )
        self._slowdown = _Plot(slowdown, COLOURS["surrogate"])
        self._button = Buttons({START: study.start}, primary=START)
        self._status = Text(kind="caption")
        plots = Row(self._by_rank.stack, self._by_precision.stack, self._slowdown.stack)
        super().__init__(self._button, JobBar(self._task), self._status, plots)
        self.relabel(keys=KEYS)

    def read(self) -> Inputs:
        results = self._study.results
        points = replace(results or Results(), runs=0)  # A run that adds no point changes no plot.
        return points, self._player.settings, self._describe(results), self._task.running

    def draw(self, results: Results, settings: RaceSettings, status: str, running: bool) -> None:
        self._button.enable(START, not running)
        self._status.show(status)
        self._by_rank.fit(results.by_rank, f"ε = {amount(settings.epsilon)}")
        self._by_precision.fit(results.by_precision, f"r = {self._player.race.problem.rank}")
        self._draw_slowdown(results.slowdown, surrogate_m(settings))

    def table(self) -> Columns:
        results = self._study.results or Results()
        plots = {
            "evaluations against rank r": results.by_rank,
            "evaluations against ln(1/ε)": results.by_precision,
            "slowdown against samples k": results.slowdown,
        }
        points = [point for plot in plots.values() for point in plot]
        return {
            "measure": [name for name, plot in plots.items() for _ in plot],
            "at": [point.x for point in points],
            "median": [point.y for point in points],
            "reached ε": [int(point.reached) for point in points],
            "bound": [point.bound for point in points],
        }

    def _draw_slowdown(self, points: tuple[Point, ...], m: int) -> None:
        chart, samples = self._slowdown.chart, [m * each for each in SAMPLES_PER_FUNCTION]
        ratios = [1, 2, *(point.y for point in points)]
        chart.limits((samples[0] / 1.3, samples[-1] * 1.3), (min(ratios) / 1.3, max(ratios) * 1.3))
        chart.ticks("x", {k: str(k) for k in samples})
        self._slowdown.draw(points)
        ends = [
            f"{'' if point.reached else 'over '}{point.y:.1f}× at k = {point.x}"
            for point in dict.fromkeys(points[:1] + points[-1:])
        ]
        self._slowdown.caption.show(f"For m = {m}: {', '.join(ends)}" if ends else "")

    def _describe(self, results: Results | None) -> str:
        if self._task.running:
            return ""
        if results is None:
            return INVITATION
        text = f"{results.runs} of {TOTAL_RUNS} runs done."
        if self._task.stopped or (results.runs < TOTAL_RUNS and not self._task.job):
            text += " The experiment was stopped."
        elif results.runs < TOTAL_RUNS:
            text += " The experiment stopped at this server's time limit."
        elif not results.slowdown:
            text += " No slowdown can be measured, as semantic search itself did not reach ε."
        return text
