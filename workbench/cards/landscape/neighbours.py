"""The exact one-mutation neighbourhood of the chosen tree, which a click walks through."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.analysis.moves import verdicts
from core.analysis.neighbourhood import Neighbourhood, neighbourhood
from core.fitter import Fitter
from core.settings import FITNESSES, Settings
from core.tree import Tree
from workbench.cards.landscape.allele_grid import AlleleGrid
from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.state.controller import Controller
from workbench.widgets import Buttons, Card, Text, TreeView

CLIMB, BACK = "Go to the fittest neighbour", "Back to the best"
Answer = tuple[Tree, Sequence[str], Settings, Neighbourhood | str]


class NeighboursView:
    title = "the neighbourhood"

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._walk: tuple[object, Tree] | None = None  # where it began, and where it has come to
        self._answer: Answer | None = None
        self._grid, self._chances = AlleleGrid(self._move), Text(kind="caption")
        self._tree, self._about = TreeView(self._mark, "Chosen tree"), Text(kind="caption")
        self._buttons = Buttons({CLIMB: self._climb, BACK: self._follow_best})
        self._buttons.put(disabled=[CLIMB, BACK])
        self._grid_card = Card(
            "One-mutation neighbourhood", self._grid.chart, self._chances, span=12, height=1.25,
            help="Every tree that one context-preserving mutation makes of the chosen tree; an "
            "insert's cell shows its best new leaf, and the CSV has them all. A blank cell is an "
            "edit that does not apply there, or breaks the size or depth cap. Click a cell to move "
            "to that tree.",
            numbers=self._grid.numbers,
        )  # fmt: skip
        self._tree_card = Card(
            "Chosen tree", self._tree, self._about, self._buttons, span=6,
            help="The best tree, or the one clicked on the map. Click a locus to find its row in "
            "the neighbourhood below. Moving to a neighbour never changes the run.",
        )  # fmt: skip
        self._tree_card.relabel(keys=[Key("a mutation here can improve it", palette.BEST)])
        self.cards = [self._tree_card, self._grid_card]

    def question(self) -> tuple[Any, ...]:
        if self._walk and self._walk[0] != self._origin():
            self._walk = None
        tree = self._walk[1] if self._walk else self._controller.shown.tree
        whose = "Picked on the map" if self._controller.picked else "The best"
        whose = "Reached by mutation" if self._walk else whose
        # The sliders have no say in it, so moving them does not fit every neighbour again.
        return tree, replace(self._controller.settings, mu=0.0, kappa=0.0), whose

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
        self._buttons.enable(BACK, whose != "The best")
        self._buttons.enable(CLIMB, not isinstance(found, str) and found.chances()["improving"] > 0)
        self._mark(None)
        about = f"{whose}: size {tree.size}, depth {tree.depth}"
        fitness = FITNESSES[settings.fitness]
        if isinstance(found, str):
            self._grid.clear()
            self._grid_card.relabel(keys=[])
            self._about.show(f"{about}.")
            self._chances.show(found, "warning")
            return
        self._about.show(f"{about}, {fitness} {found.fitness:.5g}.")
        self._grid_card.relabel(keys=self._grid.show(found, names, fitness))
        chances = found.chances()
        better, same, worse, capped = map(_percent, chances.values())
        optimum = " This tree is a local optimum." * (chances["improving"] == 0)
        self._chances.show(
            f"{len(found.neighbours):,} neighbours. The chances of one mutation: {better} "
            f"improving, {same} neutral, {worse} worsening, {capped} over a cap.{optimum}",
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

    def _climb(self) -> None:
        if self._answer and isinstance(found := self._answer[3], Neighbourhood):
            self._move(found.child(int(found.neighbours["fitness"].argmin())))

    def _follow_best(self) -> None:
        self._walk = self._controller.picked = None


def _percent(chance: float) -> str:
    """A rare outcome must not read as an impossible one."""
    return "under 0.1%" if 1e-12 < chance < 0.001 else f"{chance:.1%}"
