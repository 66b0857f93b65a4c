"""A chain's transition matrix, and the same as a graph."""

from collections import Counter
from collections.abc import Collection, Iterable
from string import ascii_uppercase
from typing import Any

import numpy as np
from bokeh import models

from core.analysis.chain_graph import ChainGraph
from core.analysis.markov import Chain
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.widgets import Card, Text

DECADES = 4  # of probability that the colours span
MOST_NAMED, LONGEST_SPELT = 20, 4
ARROW_PLACE = 0.62
LABELS: dict[str, Any] = {
    "text_color": palette.GREY, "text_font_size": "10px", "text_font_style": "bold",
    "text_align": "center", "text_baseline": "bottom",
}  # fmt: skip


def letters(trees: Iterable[int]) -> str:
    return "".join(ascii_uppercase[tree] for tree in trees)


def state_name(trees: Collection[int]) -> str:
    """AAB, or for a larger population 5A+2C."""
    if len(trees) <= LONGEST_SPELT:
        return letters(trees)
    return "+".join(f"{count}{letter}" for letter, count in Counter(letters(trees)).items())


def uniform_ticks(chain: Chain) -> dict[float, str]:
    """A few of the uniform states, named and far enough apart to be read."""
    ticks: dict[float, str] = {}
    for state in np.flatnonzero(chain.uniform).tolist():
        if state - max(ticks, default=-np.inf) >= len(chain.uniform) / 7:
            ticks[state] = state_name(chain.members[state])
    return ticks


class Transitions:
    def __init__(self) -> None:
        self._chain: Chain | None = None
        self._positions = np.zeros((0, 2))
        self._matrix = Chart("To population ν", "From population π", x_range=(0, 1), y_range=(1, 0))
        self._image = self._matrix.image()
        self._cell = self._matrix.dots(None, size=12, line_color=palette.MUTATION, line_width=2)
        self._matrix.on_tap(lambda x, y: self._pick(round(y), round(x)))
        self._cell_note, self._state_note = Text(kind="caption"), Text(kind="caption")
        matrix = Card(
            "Transition matrix", self._matrix, self._cell_note, span=4, numbers=self._numbers,
            help="Eq. 2.12, with the exact probabilities of our mutation in place of eq. 2.10. An "
            "empty cell is impossible. Click a cell to read it.",
        )  # fmt: skip
        matrix.relabel(keys=[Key(f"probability {10**-DECADES:g} to 1, by logarithm", "", "ramp")])

        chart = Chart(None, None, x_range=(-1.2, 1.2), y_range=(-1.2, 1.2))
        edge = models.Segment(line_color=palette.GREY, line_width="width", line_alpha=0.3)
        self._edges = chart.add(edge, "x0 y0 x1 y1 width")
        head = models.Scatter(
            marker="triangle", size=6, angle="angle", fill_color=palette.GREY, fill_alpha=0.6,
            line_color=None,
        )  # fmt: skip
        self._heads = chart.add(head, "x y angle")
        self._states = chart.dots("colour", size="size", alpha=0.85)
        self._names = chart.add(models.Text(y_offset="lift", **LABELS), "x y text lift")
        self._ring = chart.dots(None, size="size", line_color=palette.MUTATION, line_width=2)
        chart.on_pick(self._states, lambda state: self._pick(state, state))
        graph = Card(
            "Its graph", chart, self._state_note, span=4,
            help="Each dot is a population, with arrows to the likeliest others. Its area grows "
            "with its stationary probability. Click one to read its row of the matrix.",
        )  # fmt: skip
        graph.relabel(
            keys=[Key("all trees equal", palette.PICKED, "dot"), Key("mixed", palette.BEST, "dot")]
        )
        self.cards = matrix, graph

    def show(self, chain: Chain, graph: ChainGraph) -> None:
        self._chain, self._positions, count = chain, graph.positions, len(chain.matrix)
        possible = np.where(chain.matrix > 0, chain.matrix, np.nan)
        shades = np.clip(1 + np.log10(possible) / DECADES, 0, 1)
        self._image.show_image(shades, -0.5, -0.5, count, count)
        self._matrix.limits((-0.5, count - 0.5), (count - 0.5, -0.5))
        for axis in "xy":
            self._matrix.ticks(axis, uniform_ticks(chain))

        (x0, y0), (x1, y1) = (graph.positions[ends].T for ends in graph.arrows.T)
        width = 0.5 + 6 * chain.matrix[tuple(graph.arrows.T)]
        self._edges.show(x0=x0, y0=y0, x1=x1, y1=y1, width=width)
        self._heads.show(
            x=x0 + ARROW_PLACE * (x1 - x0), y=y0 + ARROW_PLACE * (y1 - y0),
            angle=np.arctan2(y1 - y0, x1 - x0) - np.pi / 2,
        )  # fmt: skip
        x, y = graph.positions.T
        colours = np.where(chain.uniform, palette.PICKED, palette.BEST)
        sizes = 5 + 22 * np.sqrt(chain.stationary)
        self._states.show(x=x, y=y, size=sizes, colour=colours)
        named = np.flatnonzero(chain.uniform | (count <= MOST_NAMED))
        names = [state_name(chain.members[state]) for state in named]
        self._names.show(x=x[named], y=y[named], text=names, lift=-sizes[named] / 2)
        self._pick(1, 0)

    def clear(self) -> None:
        self._chain = None
        drawn = self._image, self._cell, self._edges, self._heads, self._states, self._names
        for series in (*drawn, self._ring):
            series.clear()
        self._cell_note.show("")
        self._state_note.show("")

    def _pick(self, state: int, to: int) -> None:
        chain = self._chain
        if chain is None or not (0 <= state < len(chain.matrix) and 0 <= to < len(chain.matrix)):
            return
        row, name = chain.matrix[state], state_name(chain.members[state])
        self._cell.show(x=to, y=state)
        x, y = self._positions[state]
        self._ring.show(x=x, y=y, size=self._states.columns["size"][state] + 6)
        self._cell_note.show(
            f"{name} → {state_name(chain.members[to])}: {row[to]:.3g}. Row sum: {row.sum():.6g}."
        )
        likeliest = [other for other in np.argsort(-row)[:3] if row[other] > 0]
        moves = ", ".join(
            f"{state_name(chain.members[other])} {row[other]:.2g}" for other in likeliest
        )
        self._state_note.show(f"From {name}: {moves}.")

    def _numbers(self) -> dict[str, object]:
        if self._chain is None:
            return {}
        names = list(map(state_name, self._chain.members))
        return {"from": names, **dict(zip(names, self._chain.matrix.T, strict=True))}
