"""The birth that the visitor is looking at."""

from dataclasses import dataclass

import numpy as np

from core.analysis.births.ancestry import belongs, birth_rank
from core.analysis.births.effect import Fit
from core.analysis.births.variation import Variation
from core.evolve.generation import Birth, Generation, Individual
from core.evolve.run import Run
from core.kernels.records import NEW
from core.model.distance import tree_distance
from core.model.tree import Tree
from workbench.state.controller import Controller
from workbench.state.tasks import Background, Inputs, Task

PARENT, CHILD, MATE = range(3)
Trees = tuple[Tree | None, Tree | None, Tree | None]
# A tree whose birth is wanted, a generation and a slot, or None for the best new child.
Wanted = Individual | tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class BirthDetails:
    """`trees`, `ranks` and `fits` are of the parent, the child and the mate.

    Generation 0 has no `record`, and a tree that was added by hand has no `variation`.
    """

    generation: Generation
    slot: int
    record: Birth | None
    variation: Variation | None
    distance: int | None
    trees: Trees
    ranks: list[int | None]
    fits: list[Fit | None]


class Births:
    def __init__(self, controller: Controller, background: Background) -> None:
        self._controller = controller
        self._chosen: Wanted = None
        self._chosen_at: Inputs = ()
        self._picked: Individual | None = None
        self.task = Task(background, _details, self._inputs, subject=1, inline=lambda: True)

    def choose(self, wanted: Wanted) -> None:
        """The choice holds until the run, its generation or its picked tree changes."""
        self._inputs()
        self._chosen = wanted

    def _inputs(self) -> Inputs:
        controller = self._controller
        at, picked = (controller.run, controller.generation), controller.picked
        if at != self._chosen_at or picked is not self._picked:
            self._chosen_at, self._picked, self._chosen = at, picked, picked
        return *at, self._chosen


def _details(run: Run, cursor: Generation, wanted: Wanted) -> BirthDetails:
    number, slot = _locate(run, cursor, wanted)
    generation = cursor if number == cursor.number else run.at(number)
    record, rank = generation.birth(slot) if number else None, birth_rank(generation, slot)
    variation, distance, ranks = None, None, [None, rank, None]
    trees: Trees = None, generation.individual(rank).tree, None
    if record and record.operator != "injection":
        variation = Variation.of(record, run.at(number - 1), generation)
        _ = variation.roles  # Slow for a plug-in, so it is cached here rather than in a frame.
        trees = variation.parent, variation.child, variation.mate
        ranks = [record.parent, record.child, record.mate]
        distance = tree_distance(variation.parent, variation.child)
    fits = [Fit.of(t, generation.evaluator, generation.settings) if t else None for t in trees]
    return BirthDetails(generation, slot, record, variation, distance, trees, ranks, fits)


def _locate(run: Run, cursor: Generation, wanted: Wanted) -> tuple[int, int]:
    """The generation and slot of the birth."""
    if isinstance(wanted, tuple):  # It may have been chosen in a run that has just been replaced.
        if 0 < wanted[0] <= run.generation and wanted[1] < len(cursor.members) // 2:
            return wanted
    elif wanted and belongs(wanted, run):
        return wanted.born, wanted.slot
    if cursor.number == 0:
        return 0, cursor.best.slot
    unchanged = cursor.birth_records["outcome"] != NEW
    return cursor.number, int(np.lexsort((cursor.child_ranks, unchanged))[0])
