"""The exact one-mutation neighbourhood of the chosen tree, which a click walks through."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.analysis.moves import verdicts
from core.analysis.neighbourhood import Neighbourhood, neighbourhood
from core.fitter import Fitter
from core.settings import FITNESSES, Settings
from core.tree import Tree
from workbench.controller import Controller
from workbench.pages.landscape.allele_grid import AlleleGrid
from workbench.plots import palette
from workbench.widgets import Buttons, Card, Text, TreeView

BACK = "Back to the best"
Answer = tuple[Tree, Sequence[str], Settings, Neighbourhood | str]


class NeighboursView:
    title = "the neighbourhood"

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._walk: tuple[object, Tree] | None = None  # where it began, and where it has come to
        self._answer: Answer | None = None
        self._grid, self._chances = AlleleGrid(self._move), Text(kind="caption")
        self._tree, self._about = TreeView(self._mark, "Chosen tree"), Text(kind="caption")
        self._back = Buttons({BACK: self._follow_best})
        self._grid_card = Card(
            "One-mutation neighbourhood", self._grid.chart, self._chances, span=12, height=1.15,
            help="Every tree that one context-preserving mutation makes of the chosen tree; an "
            "insert's cell shows its best new leaf, and the CSV has them all. Click a cell to "
            "move there.",
            numbers=self._grid.numbers,
        )  # fmt: skip
        self.cards = [
            Card(
                "Chosen tree", self._tree, self._about, self._back, span=6, height=1.15,
                help="The best tree, or the one clicked on the map. Blue marks the loci where a "
                "mutation can improve it; click one to find it in the neighbourhood.",
            ),
            self._grid_card,
        ]  # fmt: skip

    def question(self) -> tuple[Any, ...]:
        if self._walk and self._walk[0] != self._origin():
            self._walk = None
        tree = self._walk[1] if self._walk else self._controller.shown.tree
        whose = "A neighbour" if self._walk else "Picked" if self._controller.picked else "The best"
        return tree, self._controller.settings, whose

    def measure(self, fitter: Fitter, *question: Any) -> tuple[str, Answer]:
        tree, settings, whose = question
        found: Neighbourhood | str
        try:
            found = neighbourhood(tree, fitter, settings)
        except ValueError as refusal:
            found = str(refusal)
        return whose, (tree, fitter.data.names, settings, found)

    def show(self, answer: tuple[str, Answer]) -> None:
        whose, self._answer = answer
        tree, names, settings, found = self._answer
        self._back.enable(BACK, whose != "The best")
        self._mark(None)
        about, fitness = (
            f"{whose}: size {tree.size}, depth {tree.depth}",
            FITNESSES[settings.fitness],
        )
        if isinstance(found, str):
            self._grid.clear()
            self._about.show(f"{about}.")
            self._chances.show(found, "warning")
            return
        self._about.show(f"{about}, {fitness} {found.fitness:.5g}.")
        self._grid_card.relabel(keys=self._grid.show(found, names, fitness))
        chances = found.chances()
        self._chances.show(
            f"{len(found.neighbours):,} neighbours. One mutation improves this tree with chance "
            f"{chances['improving']:.1%}, is neutral with {chances['neutral']:.1%}, worsens it "
            f"with {chances['worsening']:.1%} and breaks a cap with {chances['rejected']:.1%}."
            + " It is a local optimum."
            * (chances["improving"] == 0),
            "caption",
        )

    def _origin(self) -> object:
        return self._controller.data, self._controller.picked

    def _mark(self, locus: int | None) -> None:
        if self._answer:
            tree, names, _, found = self._answer
            loci = np.zeros(0, int)
            if not isinstance(found, str):
                better = verdicts(found.fitness, found.neighbours["fitness"]) < 0
                loci = np.unique(found.neighbours["locus"][better])
            self._tree.show(tree, names, dict.fromkeys(loci.tolist(), palette.BEST), locus)
            self._grid.mark(locus)

    def _move(self, tree: Tree) -> None:
        if self._answer and self._answer[1] is self._controller.data.names:
            self._walk = self._origin(), tree

    def _follow_best(self) -> None:
        self._walk = self._controller.picked = None
