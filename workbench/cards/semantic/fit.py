"""One run of each search against the samples: as a function, and as an output vector."""

from typing import Any

import numpy as np

from workbench.cards.card import Columns
from workbench.cards.semantic.race_card import COLOURS, RaceCard
from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.state.race.player import RacePlayer
from workbench.state.race.race import LANES, Race
from workbench.state.race.settings import DOMAINS, RaceSettings

FITTED = {name: colour for name, colour in COLOURS.items() if name != "sphere"}
CURVE_POINTS = 200
TARGET_RING: dict[str, Any] = {"fill_color": None, "line_color": palette.POPULATION}


def _span(race: Race) -> tuple[float, float]:
    """Room for the targets and for the start at 0. A curve may leave it between samples."""
    low, high = min(race.problem.y.min(), 0), max(race.problem.y.max(), 0)
    margin = 0.15 * (high - low) or 1.0
    return low - margin, high + margin


def _dot_size(race: Race) -> float:
    return 5 if race.problem.k <= 20 else 3 if race.problem.k <= 100 else 2


def _ring_width(race: Race) -> float:
    return 1.5 if race.problem.k <= 20 else 0.8


def _outputs(race: Race) -> Columns:
    outputs = {LANES[name]: race.outputs(name) for name in race.lanes if name in FITTED}
    return {"target": race.problem.y, **outputs}


class Function(RaceCard):
    title = "Function"
    help = (
        "The function of each search's first run, in the race's colours; the rings are the "
        "samples. With several inputs, its outputs are drawn against the targets, and a perfect "
        "fit lies on the diagonal."
    )

    def __init__(self, player: RacePlayer) -> None:
        self._chart = chart = Chart("x", "y", x_range=(-1, 1), y_range=(-1, 1))
        self._samples = chart.dots(palette.POPULATION, "Samples", **TARGET_RING)
        self._diagonal = chart.line(palette.REFERENCE, "Perfect fit", "dashed", 1)
        self._curves = {name: chart.line(colour, LANES[name]) for name, colour in FITTED.items()}
        self._points = {name: chart.dots(colour, LANES[name]) for name, colour in FITTED.items()}
        super().__init__(player, chart)
        self._grid: np.ndarray | None = None

    def begin(self, race: Race, settings: RaceSettings) -> None:
        for series in self._chart.series:
            series.clear()
        for series in self._points.values():
            series.restyle(size=_dot_size(race) + 1)
        self._samples.restyle(size=1.5 * _dot_size(race), line_width=_ring_width(race))
        span = _span(race)
        if race.problem.x.shape[1] == 1:
            low, high = DOMAINS[settings.domain]
            self._grid, margin = np.linspace(low, high, CURVE_POINTS), (high - low) / 30
            self._samples.show(x=race.problem.x[:, 0], y=race.problem.y)
            self._chart.limits((low - margin, high + margin), span)
            self._chart.label("x", "y")
        else:
            self._grid = None
            self._diagonal.show(x=span, y=span)
            self._chart.limits(span, span)
            self._chart.label("Target", "Output")

    def show(self, race: Race) -> None:
        for name in FITTED.keys() & race.lanes:
            if self._grid is None:
                self._points[name].show(x=race.problem.y, y=race.outputs(name))
            else:
                curve = race.problem.predict(race.now(name).members[0], self._grid)
                self._curves[name].show(x=self._grid, y=curve)

    def table(self) -> Columns:
        """With one input: the samples, and then the points of the curves."""
        race, grid = self._player.race, self._grid
        if grid is None:
            return _outputs(race)
        x = np.append(race.problem.x, grid)
        return {"x": x, "target": np.append(race.problem.y, np.nan * grid)} | {
            LANES[name]: race.problem.predict(race.now(name).members[0], x)
            for name in race.lanes
            if name in FITTED
        }


class Outputs(RaceCard):
    title = "Outputs"
    help = (
        "The output vector O = GC of each search's first run, in the race's colours; the rings "
        "are the targets. Selection sees nothing else: the task is to bring every dot into its "
        "ring."
    )

    def __init__(self, player: RacePlayer) -> None:
        self._chart = chart = Chart("Sample i", "Output", x_range=(0, 1), y_range=(-1, 1))
        self._targets = chart.dots(palette.POPULATION, "Target", **TARGET_RING)
        self._outputs = {name: chart.dots(c, LANES[name], alpha=1) for name, c in FITTED.items()}
        super().__init__(player, chart)

    def begin(self, race: Race, settings: RaceSettings) -> None:
        k = race.problem.k
        for series in self._outputs.values():
            series.clear()
            series.restyle(size=_dot_size(race))
        self._components = np.arange(1, k + 1)
        self._targets.restyle(size=2 * _dot_size(race), line_width=_ring_width(race))
        self._targets.show(x=self._components, y=race.problem.y)
        margin = max(0.5, k / 20)
        self._chart.limits((1 - margin, k + margin), _span(race))
        self._chart.ticks("x", {at: f"{at:,}" for at in (1, (k + 1) // 2, k)})

    def show(self, race: Race) -> None:
        for name in FITTED.keys() & race.lanes:
            self._outputs[name].show(x=self._components, y=race.outputs(name))

    def table(self) -> Columns:
        return {"sample": self._components, **_outputs(self._player.race)}
