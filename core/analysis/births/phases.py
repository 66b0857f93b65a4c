"""Table 2.3 one phase at a time, told from the birth records of a generation already bred."""

from dataclasses import dataclass

import numpy as np

from core.evolve.generation import Generation
from core.kernels import records

PHASES = ("select", "cross", "mutate", "evaluate", "replace", "rank")


@dataclass(frozen=True, eq=False)
class Line:
    """Trees side by side. Each is the member `rank` of the new generation if `young`, else of the
    old one. `fitness` is NaN until it is known; `operator` is −1 for all but children."""

    place: np.ndarray
    rank: np.ndarray
    young: np.ndarray
    size: np.ndarray
    fitness: np.ndarray
    operator: np.ndarray
    concerned: np.ndarray


@dataclass(frozen=True, eq=False)
class Snapshot:
    """After a phase: the population, the trees outside it, and what moved between the two.

    Link k joins the place `inside[k]` of the population to the place `outside[k]` beside it.
    """

    population: Line
    beside: Line
    inside: np.ndarray
    outside: np.ndarray
    link_operator: np.ndarray

    def column(self, name: str) -> np.ndarray:
        """One field of `Line`: for the population, then for the trees beside it."""
        return np.concatenate((getattr(self.population, name), getattr(self.beside, name)))


def snapshot(before: Generation | None, after: Generation, phase: str) -> Snapshot:
    """`before` is None for generation 0, which is only ranked."""
    count, births = len(after.members), after.birth_records
    everyone, nobody = np.arange(count), np.arange(0)
    if before is None:
        ranked = _line(after, everyone, everyone, True, True)
        return Snapshot(ranked, _line(after, nobody, nobody, True, False), nobody, nobody, nobody)

    kept, operators, ranks = count - len(births), births["operator"], after.child_ranks
    places, parents = everyone[kept:], births["parent"]
    bred, new = operators != records.INJECTION, births["outcome"] == records.NEW
    if phase == "rank":
        made_by = np.full(count, -1)
        made_by[ranks] = operators
        ranked = _line(after, everyone, everyone, True, made_by >= 0, made_by)
        unranked = _line(after, everyone, np.argsort(after.order), True, False)
        return Snapshot(ranked, unranked, ranks, places, operators)
    if phase == "replace":
        made_by = np.concatenate((np.full(kept, -1), operators))
        line = _line(after, everyone, np.argsort(after.order), True, made_by >= 0, made_by)
        return Snapshot(line, _line(before, places, places, False, False), nobody, nobody, nobody)
    if phase == "evaluate":
        children = _line(after, places, ranks, True, new, operators)
        old = _line(before, everyone, everyone, False, False)
        return Snapshot(old, children, nobody, nobody, nobody)

    crossing = operators == records.CROSSOVER
    active = {"select": bred, "cross": crossing, "mutate": bred & ~crossing}[phase]
    children = _line(after, places, ranks, True, active, operators)
    # Until its operator has acted, a slot holds the parent that was selected for it.
    waiting = {"select": bred, "cross": bred & ~crossing, "mutate": np.zeros_like(bred)}[phase]
    children.rank[waiting], children.young[waiting] = parents[waiting], False
    children.size[waiting] = before.members["size"][parents[waiting]]
    children.fitness[waiting] = before.members["fitness"][parents[waiting]]
    children.fitness[new & ~waiting], children.operator[waiting] = np.nan, -1
    mates = active & (phase == "cross")
    inside = np.concatenate((parents[active], births["mate"][mates]))
    outside = np.concatenate((places[active], places[mates]))
    old = _line(before, everyone, everyone, False, np.isin(everyone, inside))
    by = np.concatenate((children.operator[active], children.operator[mates]))
    return Snapshot(old, children, inside, outside, by)


def _line(
    generation: Generation,
    places: np.ndarray,
    ranks: np.ndarray,
    young: bool,
    concerned: np.ndarray | bool,
    operators: np.ndarray | int = -1,
) -> Line:
    members, count = generation.members[ranks], len(ranks)
    return Line(
        places,
        ranks.copy(),
        np.full(count, young),
        members["size"],
        members["fitness"],
        np.full(count, operators),
        np.full(count, concerned),
    )
