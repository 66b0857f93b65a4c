"""Each search keeps one colour in every view of the page."""

from workbench.plots import palette

COLOURS = {
    "coefficient": palette.MUTATION,
    "surrogate": palette.OTHER,
    "population": palette.CROSSOVER,
    "sphere": palette.POPULATION,
    "semantic": palette.BEST,  # last, so that it is drawn on top
}
