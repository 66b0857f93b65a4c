"""Each search keeps one look in every view of the page."""

from workbench.plots import palette
from workbench.plots.chart import Chart
from workbench.plots.series import Series
from workbench.semantic.race import LANES

COLOURS = {
    "coefficient": palette.MUTATION,
    "surrogate": palette.OTHER,
    "population": palette.CROSSOVER,
    "sphere": palette.POPULATION,
    "semantic": palette.BEST,  # last, so that it is drawn on top
}


def lane_lines(chart: Chart, width: float = 2) -> dict[str, Series]:
    """The sphere's line is broad, so that it still shows with the semantic one on top of it."""
    return {
        name: chart.line(colour, LANES[name], width=3 * width, line_alpha=0.55)
        if name == "sphere"
        else chart.line(colour, LANES[name], width=width)
        for name, colour in COLOURS.items()
    }
