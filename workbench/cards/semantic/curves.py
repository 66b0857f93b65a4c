"""Each search's curves against evaluations: sent once a frame, and drawn by three plots."""

from typing import Any

import numpy as np
from bokeh import models

from core.gsgp import sphere_bound
from workbench.cards.semantic.colours import COLOURS
from workbench.plots.chart import Chart
from workbench.plots.series import Series
from workbench.state.race.lane import CURVES
from workbench.state.race.race import LANES, Race

HEADINGS = {
    "evaluations": "evaluations",
    "low": "distance, 10th percentile",
    "median": "distance, median",
    "high": "distance, 90th percentile",
    "sigma": "σ, median",
    "success": "success rate",
}


class Curves:
    def __init__(self) -> None:
        self._bands = {name: _band(LANES[name], colour) for name, colour in COLOURS.items()}

    def add_bands(self, chart: Chart) -> None:
        chart.figure.renderers += [band.renderer for band in self._bands.values()]

    def add_lines(self, chart: Chart, curve: str, width: float) -> None:
        """The sphere's is broad, so that it still shows with the semantic one on top of it."""
        for name, band in self._bands.items():
            line = models.Line(x="evaluations", y=curve, line_color=band.colour, line_width=width)
            if name == "sphere":
                line.update(line_width=3 * width, line_alpha=0.55)
            chart.figure.renderers.append(band.renderer.clone(glyph=line, view=models.CDSView()))

    def draw(self, race: Race) -> None:
        self._rank = race.problem.rank
        for name, band in self._bands.items():
            if name in race.lanes:
                band.show(**race.lanes[name].history(race.tick))
            else:
                band.clear()

    def numbers(self) -> dict[str, Any]:
        """A row for each search and generation. Distances and σ are shares of their first."""
        bands = self._bands.values()
        table: dict[str, Any] = {
            "search": [band.label for band in bands for _ in band.columns["evaluations"]],
            **{HEADINGS[c]: np.concatenate([band.columns[c] for band in bands]) for c in CURVES},
        }
        return table | {"sphere bound": sphere_bound(self._rank, table["evaluations"])}


def _band(label: str, colour: str) -> Series:
    """It holds all of a search's curves, so that their lines can share its source."""
    glyph = models.VArea(x="evaluations", y1="low", y2="high", fill_color=colour, fill_alpha=0.2)
    return Series(glyph, CURVES, label, colour, "box")
