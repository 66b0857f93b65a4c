"""The runtime experiment: its button, its progress and its three plots."""

import time
from dataclasses import replace
from math import log
from typing import TYPE_CHECKING

from workbench.cards.semantic.colours import COLOURS
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.jobs import Job
from workbench.state.race.experiment import (
    EPSILONS,
    RANKS,
    RUNS,
    SAMPLES_PER_FUNCTION,
    TOTAL_RUNS,
    Point,
    Results,
    experiment,
    fitted_constant,
    surrogate_m,
)
from workbench.state.race.player import RacePlayer
from workbench.state.race.settings import RaceSettings
from workbench.state.race.words import amount
from workbench.widgets import Buttons, Card, JobBar, Row, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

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


class _Sweep:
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


class RuntimeCard:
    def __init__(self, visit: "Visit", player: RacePlayer) -> None:
        self._controller, self._player = visit.controller, player
        self._by_rank, self._by_precision = (
            _Sweep(Chart(label, "Evaluations to ε", x_range=(0, 1.05 * end), y_range=(0, 1000)))
            for label, end in (("Rank r, with k = m", RANKS[-1]), ("ln(1/ε)", -log(EPSILONS[-1])))
        )
        slowdown = Chart(
            "Random samples k", "Surrogate's slowdown", x_log=True, y_log=True, x_range=(6, 700),
            y_range=(0.8, 10),
        )  # fmt: skip
        self._slowdown = _Sweep(slowdown, COLOURS["surrogate"])
        self._button, self._bar = Buttons({START: self._start}, primary=START), JobBar(visit)
        self._status = Text(kind="caption")
        sweeps = (self._by_rank, self._by_precision, self._slowdown)
        self.card = Card(
            "Runtime experiment", self._button, self._bar, self._status,
            Row(*(sweep.stack for sweep in sweeps)), span=12, height=1.2,
            help="The theorem says that semantic search needs a·r·ln(1/ε) evaluations for some "
            f"constant a. A point is the median of {RUNS} runs.\n\nThe surrogate's slowdown is its "
            "evaluations over those of the exact mutation. It falls to 1 as k grows, provided that "
            "the samples fill their range evenly, which real data seldom does.",
        )  # fmt: skip
        self.card.relabel(keys=KEYS)
        self._settings: RaceSettings | None = None
        self._results, self._timed_out = Results(), False
        self._drawn: Results | None = None

    def draw(self) -> None:
        results = self._results
        self._button.enable(START, not self._bar.running)
        self._status.show(self._describe(results))
        if self._settings and self._drawn != (points := replace(results, runs=0)):
            self._drawn = points
            self._by_rank.fit(results.by_rank, f"ε = {amount(self._settings.epsilon)}")
            self._by_precision.fit(results.by_precision, f"r = {self._rank}")
            self._draw_slowdown(results.slowdown, surrogate_m(self._settings))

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

    def _describe(self, results: Results) -> str:
        if self._settings is None:
            return INVITATION
        if self._bar.running:
            return ""
        text = f"{results.runs} of {TOTAL_RUNS} runs done."
        if self._timed_out:
            text += " The experiment stopped at this server's time limit."
        elif results.runs < TOTAL_RUNS:
            text += " The experiment was stopped."
        elif not results.slowdown:
            text += " No slowdown can be measured, as semantic search itself did not reach ε."
        if not self._settings.same_race(self._player.settings):
            text += " The settings have changed since."
        return text

    def _start(self) -> None:
        self._settings = settings = self._player.settings
        self._rank = self._player.race.problem.rank
        self._results, self._timed_out = Results(), False
        data, seconds = self._controller.data, self._controller.options.job_seconds

        def work(job: Job) -> None:
            deadline = time.monotonic() + seconds
            for results in experiment(settings, data):
                job.report(results.runs / TOTAL_RUNS, f"Run {results.runs} of {TOTAL_RUNS}")
                self._results = results
                if time.monotonic() > deadline:
                    self._timed_out = True
                    return

        self._bar.start(work)
