"""A chain's transition matrix, and the same as a graph."""

from typing import Any

import numpy as np

from workbench.cards.card import Card, Columns
from workbench.cards.theory.words import MOST_NAMED, state_names, uniform_ticks
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.state.tasks import Inputs
from workbench.state.theory.markov import Findings, MarkovModel
from workbench.widgets import Text

DECADES = 4  # of probability that the colours span
ARROW_PLACE = 0.62  # of the way along an edge


class TransitionMatrix(Card):
    title = "Transition matrix"
    help = (
        "Eq. 2.12, with the exact probabilities of our mutation in place of eq. 2.10. An empty "
        "cell is impossible. Click a cell to read it."
    )

    def __init__(self, model: MarkovModel) -> None:
        self._model = model
        chart = Chart("To population ν", "From π", x_range=(0, 1), y_range=(1, 0))
        self._chart, self._image, self._note = chart, chart.image(), Text(kind="caption")
        self._cell = chart.dots(None, size=12, line_color=palette.MUTATION, line_width=2)
        chart.on_tap(lambda x, y: model.mark(round(y), round(x)))
        super().__init__(chart, self._note)
        self.relabel(keys=[Key(f"probability {10**-DECADES:g} to 1, by logarithm", "", "ramp")])

    def read(self) -> Inputs:
        return self._model.findings, *self._model.transition

    def draw(self, found: Findings | None, before: int, after: int) -> None:
        if not found:
            self._image.clear()
            self._cell.clear()
            self._note.show("")
            return
        matrix, names = found.chain.matrix, state_names(found.chain)
        shades = np.clip(1 + np.log10(np.where(matrix > 0, matrix, np.nan)) / DECADES, 0, 1)
        self._image.show_image(shades, -0.5, -0.5, *matrix.shape)
        self._chart.limits((-0.5, len(matrix) - 0.5), (len(matrix) - 0.5, -0.5))
        for axis in "xy":
            self._chart.ticks(axis, uniform_ticks(found.chain))
        self._cell.show(x=after, y=before)
        self._note.show(
            f"{names[before]} → {names[after]}: {matrix[before, after]:.3g}. "
            f"Row sum: {matrix[before].sum():.6g}."
        )

    def table(self) -> Columns:
        if not (found := self._model.findings):
            return {}
        names = state_names(found.chain)
        return {"from": names, **dict(zip(names, found.chain.matrix.T, strict=True))}


class TransitionGraph(Card):
    title = "Its graph"
    help = (
        "Each dot is a population, with arrows to the likeliest others. Its area grows with its "
        "stationary probability. Click one to read its row of the matrix."
    )

    def __init__(self, model: MarkovModel) -> None:
        self._model = model
        self._chart = chart = Chart(None, None, x_range=(-1.2, 1.2), y_range=(-1.15, 1.35))
        self._edges = chart.add(
            "Segment",
            "x0 y0 x1 y1 width",
            line_color=palette.GREY,
            line_width="width",
            line_alpha=0.3,
        )
        looks: dict[str, Any] = {"fill_color": palette.GREY, "fill_alpha": 0.6, "line_color": None}
        self._heads = chart.add(
            "Scatter", "x y angle", marker="triangle", size=6, angle="angle", **looks
        )
        self._states = chart.dots("colour", size="size", alpha=0.85)
        self._names = chart.add(
            "Text",
            "x y text lift",
            y_offset="lift",
            text_color=palette.GREY,
            text_font_size="11px",
            text_font_style="bold",
            text_align="center",
            text_baseline="bottom",
        )
        self._ring = chart.dots(None, size="size", line_color=palette.MUTATION, line_width=2)
        chart.on_pick(self._states, lambda state: model.mark(state, state))
        self._note = Text(kind="caption")
        super().__init__(chart, self._note)
        self.relabel(
            keys=[Key("all trees equal", palette.PICKED, "dot"), Key("mixed", palette.BEST, "dot")]
        )

    def read(self) -> Inputs:
        return self._model.findings, self._model.transition[0]

    def draw(self, found: Findings | None, state: int) -> None:
        if not found:
            self._chart.clear()
            self._note.show("")
            return
        chain, graph, names = found.chain, found.graph, np.array(state_names(found.chain))
        (x0, y0), (x1, y1) = (graph.positions[ends].T for ends in graph.arrows.T)
        width = 0.5 + 6 * chain.matrix[tuple(graph.arrows.T)]
        self._edges.show(x0=x0, y0=y0, x1=x1, y1=y1, width=width)
        self._heads.show(
            x=x0 + ARROW_PLACE * (x1 - x0),
            y=y0 + ARROW_PLACE * (y1 - y0),
            angle=np.arctan2(y1 - y0, x1 - x0) - np.pi / 2,
        )
        (x, y), sizes = graph.positions.T, 5 + 22 * np.sqrt(chain.stationary)
        colours = np.where(chain.uniform, palette.PICKED, palette.BEST)
        self._states.show(x=x, y=y, size=sizes, colour=colours)
        named = chain.uniform | (len(names) <= MOST_NAMED)
        self._names.show(x=x[named], y=y[named], text=names[named], lift=-sizes[named] / 2)
        self._ring.show(x=x[state], y=y[state], size=sizes[state] + 6)
        row = chain.matrix[state]
        moves = [f"{names[to]} {row[to]:.2g}" for to in np.argsort(-row)[:3] if row[to] > 0]
        self._note.show(f"From {names[state]}: {', '.join(moves)}.")

    def table(self) -> Columns:
        if not (found := self._model.findings):
            return {}
        names, (before, after) = np.array(state_names(found.chain)), found.graph.arrows.T
        chances = found.chain.matrix[before, after]
        return {"from": names[before], "to": names[after], "probability": chances}
