"""The births that led to a tree."""

import heapq
from dataclasses import dataclass

from core.generation import Birth, Individual
from core.run import Run

Key = tuple[int, int]  # the generation and slot of a birth


@dataclass(frozen=True)
class Ancestor:
    """`birth` is None in generation 0. `parents` are those that gave it genes, its own first."""

    individual: Individual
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
        birth, parents = _origin(run, *key)
        found[key] = Ancestor(met[key], birth, tuple(map(key_of, parents)))
        for parent in parents:
            if key_of(parent) not in met:
                met[key_of(parent)] = parent
                heapq.heappush(waiting, (-parent.born, parent.slot))
    return found


def key_of(individual: Individual) -> Key:
    return individual.born, individual.slot


def _origin(run: Run, born: int, slot: int) -> tuple[Birth | None, list[Individual]]:
    if born == 0:
        return None, []
    before, birth = run.at(born - 1), run.at(born).births[slot]
    if birth.operator == "injection":
        return birth, []
    # A piece is cut wholly from the mate.
    ranks = [birth.mate] if birth.edit == "piece" else [birth.parent, birth.mate]
    return birth, [before.individual(rank) for rank in ranks if rank is not None]
