"""One application of an operator: taken from a run's records, or made at a chosen locus."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.births.ancestry import belongs
from core.analysis.births.effect import EditScript
from core.analysis.typed import operable
from core.evolve import operators
from core.evolve.evaluator import unscored
from core.evolve.generation import Birth, Generation, Individual
from core.evolve.run import Run
from core.evolve.settings import MAX_DEPTH, Settings
from core.kernels import records
from core.model.tree import Tree, pack, unpack
from core.support.refusal import Refusal

ONE_LOCUS = ("context", "hierarchical")
_BATCH, _BATCHES = 1024, 32

# Where a vertex of the child comes from, and what becomes of a parent's.
OWN, FROM_MATE, CHANGED, DROPPED = "own", "mate", "changed", "dropped"


@dataclass(frozen=True)
class Variation:
    """`edit` is one of `records.EDITS`. In a crossover, a locus of None is a whole parent."""

    edit: str
    parent: Tree
    child: Tree
    locus: int | None = None
    mate: Tree | None = None
    mate_locus: int | None = None

    @classmethod
    def of(cls, birth: Birth, before: Generation, after: Generation) -> "Variation":
        mate = None if birth.mate is None else unpack(before.genes[birth.mate])
        parent, child = unpack(before.genes[birth.parent]), unpack(after.genes[birth.child])
        edit = birth.edit if birth.outcome != "rejected" else "none"
        return cls(edit, parent, child, birth.locus, mate, birth.mate_locus)

    @cached_property
    def roles(self) -> tuple[list[str], list[str], list[str]]:
        """A role for each locus of the parent, of the mate and of the child."""
        trees = {OWN: self.parent, FROM_MATE: self.mate}
        roles = {key: [DROPPED] * (tree.size if tree else 0) for key, tree in trees.items()}
        child = []
        for gene, (source, locus) in zip(self.child.genes, self._sources(), strict=True):
            role = source
            if tree := trees.get(source):
                role = roles[source][locus] = source if tree.genes[locus] == gene else CHANGED
            child.append(role)
        return roles[OWN], roles[FROM_MATE], child

    def _sources(self) -> list[tuple[str, int]]:
        """For each locus of the child: the tree and the locus that it was copied from."""
        own, new = [(OWN, locus) for locus in range(self.parent.size)], [(CHANGED, 0)]
        if self.edit == "custom":  # Nothing is recorded, so take a shortest edit.
            traceable = EditScript.is_traceable(self.parent, self.child)
            pairs = EditScript.between(self.parent, self.child).pairs if traceable else {}
            kept = {b: a for a, b in pairs.items()}
            return [own[kept[b]] if b in kept else new[0] for b in range(self.child.size)]
        start = self.locus or 0
        head, below = own[:start], own[start : self.parent.ends[start]]
        tail = own[len(head) + len(below) :]
        if self.edit == "insert":
            return head + new + below + new * (self.child.size - len(own) - 1) + tail
        if self.edit == "delete":
            sides = (own[side : self.parent.ends[side]] for side in self.parent.children(start))
            return head + max(sides, key=len) + tail
        if self.mate is None or self.edit == "none":
            return own
        cut = self.mate_locus or 0
        piece = [(FROM_MATE, locus) for locus in range(cut, self.mate.ends[cut])]
        return {"piece": piece, "splice": new + own + piece}.get(self.edit, head + piece + tail)


def changed_loci(run: Run, individual: Individual) -> list[int]:
    """The loci that its birth changed, or took from the mate."""
    if individual.born == 0 or not belongs(individual, run):
        return []
    before, after = run.at(individual.born - 1), run.at(individual.born)
    birth = after.birth(individual.slot)
    if birth.operator == "injection":
        return []
    variation = Variation.of(birth, before, after)
    changed = [locus for locus, role in enumerate(variation.roles[-1]) if role != OWN]
    # A deletion leaves no new vertex, so mark where it was.
    return changed or [min(birth.locus or 0, individual.tree.size - 1)]


def mutate_at(
    tree: Tree, locus: int | None, edit: str | None, settings: Settings, n_inputs: int, seed: int
) -> Variation:
    """Run the engine's mutation, without its caps, until it picks this `edit` at this `locus`.

    Operators that act on the whole tree take None for both.
    """
    _check(tree, locus)
    if edit == "delete" and locus is not None:
        _check_deletion(tree, locus, settings)
    # Room for the largest insert: a node and a full subtree of depth 2.
    room = max(tree.size + 8, settings.max_size)
    always = replace(settings, mu=1.0, max_size=room, max_depth=MAX_DEPTH)
    genes = pack([tree], always.max_size)
    parents = np.zeros(_BATCH if settings.mutation in ONE_LOCUS else 1, np.int64)
    for number in range(_BATCHES):
        children, _, births = operators.breed(
            genes, unscored(genes), parents, 0, always, n_inputs, seed, number
        )
        fits = np.ones(len(births), np.bool_) if locus is None else births["locus"] == locus
        if edit is not None:
            fits &= births["edit"] == records.EDITS.index(edit)
        if fits.any():
            birth, child = births[fits.argmax()], unpack(children[fits.argmax()])
            if birth["outcome"] == records.REJECTED:
                raise Refusal(f"the child was rejected: a bare input, or over {room} vertices")
            place = int(birth["locus"]) if birth["locus"] >= 0 else None
            return Variation(records.EDITS[birth["edit"]], tree, child, place)
    raise Refusal(f"this mutation cannot {edit} at locus {locus}: there is no other allele")


def cross_at(
    tree: Tree, locus: int | None, mate: Tree, mate_locus: int | None, polynomial: int
) -> Variation:
    """Cut and splice (section 2.3.2); `polynomial` joins two whole parents."""
    for parent, cut in ((tree, locus), (mate, mate_locus)):
        _check(parent, cut)
        if cut == 0:
            raise Refusal("crossover never cuts at the root; keep that parent whole instead")
    piece = mate.subtree(mate_locus or 0)
    if locus is not None:
        edit, child = "graft" if mate_locus is None else "swap", tree.replace(locus, piece)
    elif mate_locus is not None:
        edit, child = "piece", piece
    else:
        edit, child = "splice", Tree((polynomial, *tree.genes, *mate.genes))
    if child.size == 1:
        raise Refusal("the child would be a bare input, which a run rejects")
    return Variation(edit, tree, child, locus, mate, mate_locus)


def _check(tree: Tree, locus: int | None) -> None:
    operable(tree)
    if locus is not None and not 0 <= locus < tree.size:
        raise Refusal(f"the locus must be from 0 to {tree.size - 1}, not {locus}")


def _check_deletion(tree: Tree, locus: int, settings: Settings) -> None:
    children = tree.children(locus)
    if not children:
        raise Refusal(f"locus {locus} is a leaf; delete removes a node")
    if tree.size == 3:
        raise Refusal("deleting the only node would leave a bare input")
    if settings.mutation == "context" and all(tree.genes[child] > 0 for child in children):
        raise Refusal(f"delete needs a leaf child, and the node at locus {locus} has none")
