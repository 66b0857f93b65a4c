"""The population as a row of bars, above the trees that are on their way in or out."""

from collections.abc import Callable

import numpy as np

from core.analysis.births.phases import PHASES, Line, Snapshot
from workbench.plots import palette
from workbench.plots.chart import Chart, Key

MOST_BARS, MOST_LINKS = 1000, 200
# Distances from the middle: where a bar starts, how long it may be, and its operator's mark.
BASE, TALLEST, MARK = 0.3, 0.7, 0.07
# By the engine's code for the operator; the last is for −1, no operator yet.
OPERATOR_COLOURS = np.array([palette.CROSSOVER, palette.MUTATION, palette.OTHER, palette.GREY])
SHADES = np.array([*palette.FITNESS[::8], palette.GREY])
BESIDE = dict.fromkeys(PHASES, "children")  # the lower row's name
BESIDE |= {"select": "selected", "replace": "discarded", "rank": "unranked"}
KEYS = [
    Key("worse to better; height is size", "", "ramp"),
    Key("not yet evaluated", palette.GREY),
    Key("by crossover", palette.CROSSOVER, "line"),
    Key("by mutation", palette.MUTATION, "line"),
]


class PopulationBars:
    """A click calls `on_pick(young, rank)`, as in `Line`."""

    def __init__(self, on_pick: Callable[[bool, int], object]) -> None:
        self.chart = Chart(
            "place in the population", "", x_range=(0, 1), y_range=(-1.03, 1.03), grid=False
        )
        self._links = self.chart.add(
            "Segment", "x0 y0 x1 y1 colour", line_color="colour", line_alpha=0.45
        )
        columns = "left right top bottom colour alpha"
        self._bars, self._marks = (
            self.chart.add(
                "Quad", columns, fill_color="colour", fill_alpha="alpha", line_color=None
            )
            for _ in range(2)
        )
        self.chart.on_tap(self._tap)
        self._on_pick = on_pick
        self._lines: tuple[Line, ...] = ()

    def show(self, snapshot: Snapshot, phase: str, is_first: bool) -> None:
        self._lines = snapshot.population, snapshot.beside
        count = len(snapshot.population.place)
        names = ("place", "size", "fitness", "operator", "concerned")
        place, size, fitness, operator, concerned = map(snapshot.column, names)
        sign = np.where(np.arange(len(place)) < count, 1, -1)
        scale = np.unique(fitness[~np.isnan(fitness)])
        shade = np.searchsorted(scale, fitness) * (len(SHADES) - 2) // max(1, len(scale) - 1)
        stride = -(-count // MOST_BARS)
        drawn = place % stride == 0
        sides = {"left": place + 1 - 0.42 * stride, "right": place + 1 + 0.42 * stride}
        bars = sides | {
            "bottom": sign * BASE,
            "top": sign * (BASE + TALLEST * size / size.max()),
            "colour": SHADES[np.where(np.isnan(fitness), -1, shade)],
            "alpha": np.where(concerned, 1, 0.28),
        }
        self._bars.show(**{name: values[drawn] for name, values in bars.items()})
        marks = sides | {
            "bottom": sign * (BASE - MARK),
            "top": sign * (BASE - MARK / 4),
            "colour": OPERATOR_COLOURS[operator],
        }
        self._marks.show(alpha=1, **{name: v[drawn & (operator >= 0)] for name, v in marks.items()})
        some = slice(None, None, len(snapshot.inside) // (MOST_LINKS + 1) + 1)
        self._links.show(
            x0=snapshot.inside[some] + 1,
            y0=BASE - MARK,
            x1=snapshot.outside[some] + 1,
            y1=MARK - BASE,
            colour=OPERATOR_COLOURS[snapshot.link_operator[some]],
        )
        self.chart.limits(x=(0.3, count + 0.7), y=(0.2 if is_first else -1.03, 1.03))
        self.chart.ticks("y", {0.6: "population", -0.6: BESIDE[phase]})

    def clear(self) -> None:
        self._lines = ()
        self.chart.clear()

    def _tap(self, x: float, y: float) -> None:
        if self._lines and len((line := self._lines[int(y < 0)]).place):
            at = np.abs(line.place + 1 - x).argmin()
            self._on_pick(bool(line.young[at]), int(line.rank[at]))
