"""The exact one-mutation neighbourhood of the chosen tree, which a click walks through."""

import numpy as np

from core.analysis.landscape.moves import verdicts
from core.evolve.registry import FITNESSES
from core.kernels.records import EDITS
from workbench.cards.card import Card, Columns
from workbench.cards.landscape.allele_grid import AlleleGrid, allele
from workbench.plots import palette
from workbench.plots.chart import Key
from workbench.state.landscape import BEST, Chosen, NeighbourWalk
from workbench.state.tasks import Inputs
from workbench.widgets import Buttons, JobBar, Stack, Text, TreeView

CLIMB, BACK = "Go to the fittest neighbour", "Back to the best"


class ChosenTree(Card):
    title = "Chosen tree"
    help = (
        "The best tree, or the one clicked on the map. Click a locus to find its row in the "
        "neighbourhood below. Moving to a neighbour never changes the run."
    )

    def __init__(self, walk: NeighbourWalk) -> None:
        self._walk = walk
        self._tree, self._about = TreeView(walk.mark, self.title), Text(kind="caption")
        self._buttons = Buttons({CLIMB: walk.climb, BACK: walk.back_to_best})
        super().__init__(self._tree, self._about, self._buttons)
        self.relabel(keys=[Key("a mutation here can improve it", palette.BEST)])

    def read(self) -> Inputs:
        return self._walk.task.get(), self._walk.locus

    def draw(self, chosen: Chosen | None, locus: int | None) -> None:
        if chosen is None:
            self._buttons.put(disabled=[BACK, CLIMB])
            self._tree.show(None)
            self._about.show("")
            return
        tree, improvable = chosen.tree, []
        about = f"{chosen.origin}: size {tree.size}, depth {tree.depth}"
        if found := chosen.found:
            better = verdicts(found.fitness, found.neighbours["fitness"]) < 0
            improvable = np.unique(found.neighbours["locus"][better]).tolist()
            about += f", {FITNESSES[chosen.settings.fitness]} {found.fitness:.5g}"
        self._buttons.enable(BACK, chosen.origin != BEST)
        self._buttons.enable(CLIMB, bool(improvable))
        self._tree.show(tree, chosen.names, dict.fromkeys(improvable, palette.BEST), locus)
        self._about.show(f"{about}.")


class Neighbours(Card):
    title = "One-mutation neighbourhood"
    help = (
        "Every tree that one context-preserving mutation makes of the chosen tree. Rows are loci "
        "and columns are edits; an insert's cell shows its best new leaf. Brighter is fitter, by "
        "rank, and a ring beats the chosen tree. A blank cell does not apply there, or breaks a "
        "cap.\n\n"
        "Click a cell to move to that tree. The CSV has every neighbour, with its probability."
    )

    def __init__(self, walk: NeighbourWalk) -> None:
        self._walk = walk
        self._grid, self._chances = AlleleGrid(walk.move), Text(kind="caption")
        bar = JobBar(walk.task, delay=1.5, resume="Fit the neighbours")
        super().__init__(Stack(self._grid.chart, look="wide"), self._chances, bar)

    def read(self) -> Inputs:
        return self._walk.task.get(), self._walk.locus

    def draw(self, chosen: Chosen | None, locus: int | None) -> None:
        if chosen is None or (found := chosen.found) is None:
            self._grid.clear()
            self.relabel(keys=[])
            self._chances.show(chosen.refusal if chosen else "", "warning")
            return
        self.relabel(keys=self._grid.show(found, chosen.names, FITNESSES[chosen.settings.fitness]))
        self._grid.mark(locus)
        chances = found.chances()
        better, same, worse, capped = map(_percent, chances.values())
        optimum = " This tree is a local optimum." * (chances["improving"] == 0)
        self._chances.show(
            f"{len(found.neighbours):,} neighbours. The chances of one mutation: {better} "
            f"improving, {same} neutral, {worse} worsening, {capped} over a cap.{optimum}",
            "caption",
        )

    def table(self) -> Columns:
        if not ((chosen := self._walk.task.value) and chosen.found):
            return {}
        found = chosen.found.neighbours
        return {
            "locus": found["locus"],
            "edit": [EDITS[edit] for edit in found["edit"]],
            "allele": [allele(gene, chosen.names) for gene in found["gene"].tolist()],
            "new leaf": [allele(gene, chosen.names) for gene in found["leaf"].tolist()],
            "probability": found["probability"],
            "fitness": found["fitness"],
        }


def _percent(chance: float) -> str:
    """A rare outcome must not read as an impossible one."""
    return "under 0.1%" if 1e-12 < chance < 0.001 else f"{chance:.1%}"
