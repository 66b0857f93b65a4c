"""A neighbourhood as a heat map: a row for each locus, a column for each edit and allele."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.analysis.landscape.moves import verdicts
from core.analysis.landscape.neighbourhood import Neighbourhood
from core.kernels.records import DELETE, INSERT
from core.model.polynomials import POLYNOMIALS
from core.model.tree import Tree
from workbench.plots import palette
from workbench.plots.chart import Chart, Key
from workbench.plots.labels import short_labels
from workbench.state.names import isolated

MOST_ROW_LABELS, MOST_INPUT_LABELS = 14, 24
RING_ROOM = 110  # pixels that the rings of all rows share
INPUTS_FROM = len(POLYNOMIALS) + 1  # A blank column separates one group from the next.


def allele(gene: int, names: Sequence[str]) -> str:
    return f"p{gene}" if gene > 0 else names[-gene - 1] if gene else ""


class AlleleGrid:
    """A click calls `on_pick` with the neighbour's index."""

    def __init__(self, on_pick: Callable[[int], object]) -> None:
        self._on_pick = on_pick
        self._names: Sequence[str] = ()
        self._shown = np.zeros(0, int)
        self.chart = chart = Chart(
            "new allele", "locus", x_range=(0, 1), y_range=(0, 1), grid=False
        )
        chart.axis("x", angle=50)
        self._cells = chart.add(
            "Rect",
            "x y width shade",
            palette.FITNESS,
            width="width",
            height=1,
            fill_color="shade",
            line_color=None,
            dilate=True,
        )
        self._better = chart.dots(None, size="size", line_color="black")
        self._row = chart.bars(
            palette.PICKED, alpha=0, bottom="bottom", line_color=palette.PICKED, line_width=2
        )
        self._groups = chart.words(text_baseline="bottom")
        chart.hover(self._cells, Edit="edit", Fitness="fitness")
        chart.on_tap(self._tap)

    def show(self, found: Neighbourhood, names: Sequence[str], fitness: str) -> list[Key]:
        """Returns the legend."""
        self._names, self._shown = names, found.best_of_each()
        cells, tree = found.neighbours[self._shown], found.tree
        gene, edit = cells["gene"], cells["edit"]
        width = self._input_width
        x = np.where(gene < 0, self._input_x(-gene - 1), gene - 1)
        x = np.select(
            [edit == INSERT, edit == DELETE], [self._inserts_from + gene - 1, self._delete_at], x
        )
        # By rank, as on the map: a few very bad edits would flatten the differences that matter.
        ranked = np.sort(cells["fitness"])
        self._cells.show(
            x=x,
            y=-cells["locus"],
            width=np.where(gene < 0, width, 1),
            shade=np.searchsorted(ranked, cells["fitness"]) / max(1, len(ranked) - 1),
            edit=np.array([self._describe(*cell[:4]) for cell in cells.tolist()], str),
            fitness=np.array([f"{value:.5g}" for value in cells["fitness"]], str),
        )
        better = verdicts(found.fitness, cells["fitness"]) < 0
        ring = np.clip(RING_ROOM / tree.size, 2, 6)
        self._better.show(x=x[better], y=-cells["locus"][better], size=ring)
        self._label(tree)
        reach = f", from {ranked[-1]:.4g} to {ranked[0]:.4g}" if len(ranked) else ""
        return [
            Key(f"worse to better {fitness}, by rank{reach}", "", "ramp"),
            Key("fitter than the chosen tree", palette.GREY, "ring"),
        ]

    def clear(self) -> None:
        self.chart.clear()
        for axis in "xy":
            self.chart.ticks(axis, {})

    def mark(self, locus: int | None) -> None:
        if locus is None:
            self._row.clear()
        else:
            self._row.show(
                left=-0.5, right=self._delete_at + 0.5, bottom=-locus - 0.5, top=-locus + 0.5
            )

    @property
    def _input_width(self) -> float:
        """Many inputs share the room of `MOST_INPUT_LABELS` columns."""
        return min(1, MOST_INPUT_LABELS / max(1, len(self._names)))

    @property
    def _inserts_from(self) -> int:
        return INPUTS_FROM + min(len(self._names), MOST_INPUT_LABELS) + 1

    @property
    def _delete_at(self) -> int:
        return self._inserts_from + len(POLYNOMIALS) + 1

    def _input_x(self, column: Any) -> Any:
        return INPUTS_FROM - 0.5 + (column + 0.5) * self._input_width

    def _describe(self, locus: int, edit: int, gene: int, leaf: int) -> str:
        if edit == INSERT:
            return f"insert p{gene} with {isolated(allele(leaf, self._names))} above locus {locus}"
        if edit == DELETE:
            return f"delete locus {locus}"
        return f"{isolated(allele(gene, self._names))} at locus {locus}"

    def _label(self, tree: Tree) -> None:
        names, inserts, middle = self._names, self._inserts_from, (len(POLYNOMIALS) - 1) / 2
        columns = {float(start + k - 1): f"p{k}" for start in (0, inserts) for k in POLYNOMIALS}
        labelled = range(0, len(names), -(-len(names) // MOST_INPUT_LABELS))
        labels = list(map(short_labels(names).__getitem__, names))
        self.chart.ticks("x", columns | {self._input_x(at): labels[at] for at in labelled})
        loci = range(0, tree.size, -(-tree.size // MOST_ROW_LABELS))
        self.chart.ticks("y", {-at: f"{tree.label(at, labels)} at {at}" for at in loci})
        self._groups.show(
            x=[middle, (INPUTS_FROM + inserts) / 2 - 1, inserts + middle, self._delete_at],
            y=0.5,
            text=["Substitute a polynomial", "or an input", "Insert a node above", "Delete"],
        )
        self.chart.limits((-0.6, self._delete_at + 1.5), (0.5 - tree.size, 0.5 + 0.1 * tree.size))

    def _tap(self, x: float, y: float) -> None:
        cells = self._cells.columns
        hit = (np.abs(cells["x"] - x) <= cells["width"] / 2) & (np.abs(cells["y"] - y) <= 0.5)
        if hit.any():
            self._on_pick(int(self._shown[hit.argmax()]))
