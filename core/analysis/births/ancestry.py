"""The births that led to a tree."""

import heapq
from dataclasses import dataclass

import numpy as np

from core.evolve.generation import Birth, Generation, Individual
from core.evolve.run import Run

Key = tuple[int, int]  # the generation and slot of a birth


@dataclass(frozen=True)
class Ancestor:
    """`birth` is None in generation 0. `parents` are those that gave it genes, its own first.

    `rank` is where it stood in the generation of its birth.
    """

    individual: Individual
    rank: int
    birth: Birth | None
    parents: tuple[Key, ...]


def ancestry(run: Run, individual: Individual, most: int = 60) -> dict[Key, Ancestor]:
    """The tree and its `most` − 1 latest ancestors, latest first.

    Unchanged copies are passed over. A parent that is not among the keys lies beyond the limit.
    """
    found: dict[Key, Ancestor] = {}
    met = {key_of(individual): individual}
    waiting = [(-individual.born, individual.slot)]
    while waiting and len(found) < most:
        latest, slot = heapq.heappop(waiting)
        key = -latest, slot
        rank, birth, parents = _origin(run, *key)
        found[key] = Ancestor(met[key], rank, birth, tuple(map(key_of, parents)))
        for parent in parents:
            if key_of(parent) not in met:
                met[key_of(parent)] = parent
                heapq.heappush(waiting, (-parent.born, parent.slot))
    return found


def belongs(individual: Individual, run: Run) -> bool:
    """Whether it was born in this run, rather than in another future."""
    if individual.born > run.generation:
        return False
    generation = run.at(individual.born)
    return generation.individual(birth_rank(generation, individual.slot)).tree == individual.tree


def own_birth(run: Run, generation: Generation, rank: int) -> Key:
    """Where a member entered the population. An unchanged child's `born` is its parent's."""
    count = len(generation.order)
    survivors = count - count // 2
    for number in range(generation.number, 0, -1):
        rank = int(run.history.orders[number][rank])
        if rank >= survivors:
            return number, rank - survivors
    return 0, int(run.history.orders[0][rank])


def birth_rank(generation: Generation, slot: int) -> int:
    """The rank of the child in `slot`, or in generation 0 of the tree drawn there."""
    first = len(generation.order) - len(generation.birth_records) if generation.number else 0
    return int(np.argmax(generation.order == first + slot))


def key_of(individual: Individual) -> Key:
    return individual.born, individual.slot


def _origin(run: Run, born: int, slot: int) -> tuple[int, Birth | None, list[Individual]]:
    if born == 0:
        return birth_rank(run.at(0), slot), None, []
    before, birth = run.at(born - 1), run.at(born).birth(slot)
    if birth.operator == "injection":
        return birth.child, birth, []
    # A piece is cut wholly from the mate.
    ranks = [birth.mate] if birth.edit == "piece" else [birth.parent, birth.mate]
    return birth.child, birth, [before.individual(rank) for rank in ranks if rank is not None]
