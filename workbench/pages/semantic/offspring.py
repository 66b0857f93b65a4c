"""Two mutations' offspring, each in coefficient space and in output space."""

import numpy as np
from bokeh import models

from workbench.pages.semantic.colours import COLOURS
from workbench.pages.semantic.distance import UPPER_ROW
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.semantic.clouds import Cloud, Planes
from workbench.semantic.race import LANES, Race
from workbench.semantic.settings import RaceSettings
from workbench.widgets import Card, Row

SPACES = {"Coefficients": "v", "Outputs": "u"}  # and the letter of their singular vectors
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
KEYS = [
    Key("Mutation ball", palette.GREY, "ring"),
    Key("Crossover segment", palette.CROSSOVER, "line"),
]


class _Plot:
    def __init__(self, space: str) -> None:
        self._space = space
        self.chart = chart = Chart(space, "Mutation", equal=True)
        cross = chart.line(palette.GREY, width=1, line_alpha=0.3)
        cross.show(x=[-1, 1, np.nan, 0, 0], y=[0, 0, np.nan, -1, 1])
        # Only the cross sets the view, so that a stray mutant does not shake it.
        chart.figure.x_range.renderers = chart.figure.y_range.renderers = [cross.renderer]
        for axis in chart.axes.values():
            axis.update(ticker=[], axis_line_width=0)
        mutants = models.Scatter(size=4, fill_alpha="better", line_color=None)
        self._mutants = chart.add(mutants, "x y better", "Mutants")
        self._ball = chart.line(palette.GREY, "Mutation ball", width=1.5)
        self._members = chart.dots(palette.GREY, "Members", size=7, marker="square")
        self._segment = chart.line(palette.CROSSOVER, "Crossover segment")
        self._children = chart.add(
            models.Scatter(size="size", fill_color=palette.CROSSOVER, line_color=None), "x y size"
        )

    def draw(self, cloud: Cloud, lane: str, direction: int) -> None:
        letter = SPACES[self._space]
        plane = f"{letter}1, {letter}{direction}" if direction > 1 else f"{letter}1"
        self.chart.label(f"{self._space} ({plane.translate(SUBSCRIPTS)})", LANES[lane])
        self._mutants.renderer.glyph.fill_color = COLOURS[lane]
        self._mutants.show(**_xy(cloud.offspring), better=np.where(cloud.better, 1, 0.25))
        self._ball.show(**_xy(cloud.ball))
        self._members.show(**_xy(cloud.members))
        self._segment.show(**_xy(cloud.segment))
        self._children.show(**_xy(cloud.segment), size=[8, *[5] * (len(cloud.segment) - 2), 8])


class OffspringCard:
    def __init__(self) -> None:
        self._rows = [[_Plot(space) for space in SPACES] for _ in range(2)]
        self.card = Card(
            "Offspring", *(Row(*(plot.chart for plot in row)) for row in self._rows),
            span=5, height=UPPER_ROW,
            help="Mutants of the present parent, along two singular directions of G; solid dots "
            "beat the parent, and the ball is 2σ. Semantic mutation draws an ellipse in the "
            "coefficients so that G turns it into a circle, while crossover's children lie "
            "between their parents in both spaces.",
        )  # fmt: skip
        self.card.relabel(keys=KEYS)
        self._viewed: object = None

    def draw(self, race: Race, settings: RaceSettings) -> None:
        if self._viewed != (viewed := (race, settings.direction)):
            self._viewed, self._planes = viewed, Planes(race.problem, settings.direction)
        upper = "population" if "population" in race.lanes else "semantic"
        lower = settings.rival if settings.rival in race.lanes else "coefficient"
        for row, lane in zip(self._rows, (upper, lower), strict=True):
            clouds = self._planes.clouds(race.lanes[lane], race.tick)
            for plot, cloud in zip(row, clouds, strict=True):
                plot.draw(cloud, lane, self._planes.direction)


def _xy(points: np.ndarray) -> dict[str, np.ndarray]:
    """Rounded far below a pixel, so that a shape that has not changed is not sent again."""
    x, y = points.round(4).T + 0.0
    return {"x": x, "y": y}
