"""One run of each search against the samples: as a function, and as an output vector."""

import numpy as np

from workbench.pages.semantic.colours import COLOURS
from workbench.pages.semantic.distance import UPPER_ROW
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.semantic.race import LANES, Race
from workbench.semantic.settings import DOMAINS, RaceSettings
from workbench.widgets import Card

LOWER_ROW = 2 - UPPER_ROW
FITTED = {name: colour for name, colour in COLOURS.items() if name != "sphere"}
CURVE_POINTS = 200
TARGET_RING = {"fill_color": None, "line_color": palette.POPULATION, "line_width": 1.5}


def _span(race: Race) -> tuple[float, float]:
    """Room for the targets and for the start at 0. A curve may leave it between samples."""
    low, high = min(race.problem.y.min(), 0), max(race.problem.y.max(), 0)
    margin = 0.2 * (high - low) or 1.0
    return low - margin, high + margin


def _dot_size(race: Race) -> float:
    return 5 if race.problem.k <= 30 else 3 if race.problem.k <= 150 else 2


class FunctionCard:
    def __init__(self) -> None:
        self._chart = chart = Chart("x", "y", x_range=(-1, 1), y_range=(-1, 1))
        self._samples = chart.dots(palette.POPULATION, "Samples")
        self._diagonal = chart.line(palette.REFERENCE, "Perfect fit", "dashed", 1)
        self._curves = {name: chart.line(colour, LANES[name]) for name, colour in FITTED.items()}
        self._points = {name: chart.dots(colour, LANES[name]) for name, colour in FITTED.items()}
        self.card = Card(
            "Function", chart, span=4, height=LOWER_ROW,
            help="The function of each search's first run, in the race's colours. With several "
            "inputs, its outputs are drawn against the targets.",
        )  # fmt: skip
        self._race: Race | None = None

    def draw(self, race: Race, settings: RaceSettings) -> None:
        problem = race.problem
        curved = problem.x.shape[1] == 1
        if race is not self._race:
            self._race = race
            self._draw_samples(race, curved)
        for name in FITTED.keys() & race.lanes:
            if curved:
                curve = problem.predict(race.now(name).members[0], self._grid)
                self._curves[name].show(x=self._grid, y=curve)
            else:
                self._points[name].show(x=problem.y, y=race.outputs(name))

    def _draw_samples(self, race: Race, curved: bool) -> None:
        for series in self._chart.series:
            series.clear()
        for series in (self._samples, *self._points.values()):
            series.renderer.glyph.size = _dot_size(race) + 2 * curved
        span = _span(race)
        if curved:
            low, high = DOMAINS[race.settings.domain]
            self._grid, margin = np.linspace(low, high, CURVE_POINTS), (high - low) / 40
            self._samples.show(x=race.problem.x[:, 0], y=race.problem.y)
            self._chart.limits((low - margin, high + margin), span)
            self._chart.label("x", "y")
            self.card.relabel(keys=[Key("Samples", palette.POPULATION, "dot")])
        else:
            self._diagonal.show(x=span, y=span)
            self._chart.limits(span, span)
            self._chart.label("Target", "Output")
            self.card.relabel(keys=[Key("Perfect fit", palette.REFERENCE, "dashed")])


class OutputsCard:
    def __init__(self) -> None:
        self._chart = chart = Chart("Component i", "Output oᵢ", x_range=(0, 1), y_range=(-1, 1))
        self._targets = chart.dots(palette.POPULATION, "Target", **TARGET_RING)
        self._outputs = {name: chart.dots(c, LANES[name], alpha=1) for name, c in FITTED.items()}
        self.card = Card(
            "Output vector", chart, span=4, height=LOWER_ROW,
            help="The k outputs O = GC of each search's first run. Selection sees nothing else: "
            "the task is to bring every dot into its ring.",
        )  # fmt: skip
        self.card.relabel(keys=[Key("Target", palette.POPULATION, "ring")])
        self._race: Race | None = None

    def draw(self, race: Race, settings: RaceSettings) -> None:
        components = np.arange(1, race.problem.k + 1)
        if race is not self._race:
            self._race = race
            for series in self._outputs.values():
                series.clear()
                series.renderer.glyph.size = _dot_size(race)
            self._targets.renderer.glyph.size = 2 * _dot_size(race)
            self._targets.show(x=components, y=race.problem.y)
            self._chart.limits((0.5, race.problem.k + 0.5), _span(race))
        for name in FITTED.keys() & race.lanes:
            self._outputs[name].show(x=components, y=race.outputs(name))
