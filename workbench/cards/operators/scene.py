"""One birth, gathered from the run for the page to show."""

from dataclasses import dataclass

import numpy as np

from core.analysis.ancestry import belongs, birth_rank
from core.analysis.effect import Fit
from core.analysis.variation import Variation
from core.distance import tree_distance
from core.generation import Generation, Individual
from core.kernels.records import NEW
from core.run import Run
from workbench.cards.operators import words
from workbench.cards.operators.trio import Trees

# A tree whose birth is wanted, a generation and a slot, or None for the best new child.
Subject = Individual | tuple[int, int] | None


@dataclass(frozen=True)
class Scene:
    """`trees`, `fits` and `captions` are of the parent, the child and the mate."""

    generation: Generation
    slot: int
    variation: Variation | None
    trees: Trees
    fits: list[Fit | None]
    captions: list[str]
    story: str


def gather(run: Run, cursor: Generation, subject: Subject) -> Scene:
    number, slot = _place(run, cursor, subject)
    before = run.at(number - 1) if number else None
    after = cursor if number == cursor.number else run.at(number)
    variation, ranks = None, [None, birth_rank(after, slot), None]
    trees: Trees = None, after.individual(birth_rank(after, slot)).tree, None
    if before is None:
        story = "This tree was drawn at random for generation 0, so it has no parents."
        story += " Press Step or Play to breed children." * (cursor.number == 0)
    elif (birth := after.birth(slot)).operator == "injection":
        story = "This tree was put into the population by hand, in place of a child."
    else:
        variation = Variation.of(birth, before, after)
        _ = variation.roles  # A plug-in's take long to trace, and this may be a worker thread.
        trees = variation.parent, variation.child, variation.mate
        ranks = [birth.parent, birth.child, birth.mate]
        distance = tree_distance(variation.parent, variation.child)
        story = f"{words.story(birth, after.settings)} Tree distance {distance}."
    fits = [Fit.of(tree, after.fitter, after.settings) if tree else None for tree in trees]
    roles = ("Parent", "Child" if variation else "Tree", "Mate")
    captions = [
        words.caption(role, tree, fit, rank) if tree else ""
        for role, rank, tree, fit in zip(roles, ranks, trees, fits, strict=True)
    ]
    return Scene(after, slot, variation, trees, fits, captions, story)


def _place(run: Run, cursor: Generation, subject: Subject) -> tuple[int, int]:
    if isinstance(subject, tuple):  # It may have been chosen in a run that has just been replaced.
        if 0 < subject[0] <= run.generation and subject[1] < len(cursor.members) // 2:
            return subject
    elif subject and belongs(subject, run):
        return subject.born, subject.slot
    if cursor.number == 0:
        return 0, cursor.best.slot
    unchanged = cursor.birth_records["outcome"] != NEW
    return cursor.number, int(np.lexsort((cursor.child_ranks, unchanged))[0])
