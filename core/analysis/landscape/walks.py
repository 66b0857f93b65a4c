"""Many short unselected walks from population members, made by the run's own operators.

One long walk would drift to the size cap, far from where the population lives.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.evolve import operators
from core.evolve.evaluator import unscored
from core.evolve.generation import Generation
from core.evolve.settings import Settings
from core.kernels import records

# The share of a walk's attempts that are crossovers. Table 2.3 makes half its children each way.
MUTATION, BOTH, CROSSOVER = 0.0, 0.5, 1.0
LEAD_IN = 3
PATIENCE = 10  # attempts allowed for each real change


@dataclass(frozen=True, eq=False)
class Moves:
    """One attempt on each of some trees: fitness before and after, and whether the tree changed."""

    parent: np.ndarray
    child: np.ndarray
    changed: np.ndarray


class Walkers:
    """`count` trees drawn from a generation, each moving on its own."""

    def __init__(self, generation: Generation, settings: Settings, seed: int, count: int) -> None:
        self._evaluator, self._seed, self._attempts = generation.evaluator, seed, 0
        self._rng = np.random.default_rng(seed)
        # The second half stays put, to serve as mates.
        genes = generation.genes[self._rng.integers(len(generation.genes), size=2 * count)]
        self._genes = np.pad(genes, ((0, 0), (0, max(0, settings.max_size - genes.shape[1]))))
        self._members = unscored(self._genes)
        self._count = count
        # Scored afresh: the fitness function may have changed since the generation was bred.
        self._evaluator.evaluate(self._genes[:count], self._members[:count], settings)

    @property
    def fitness(self) -> np.ndarray:
        return self._members["fitness"][: self._count].copy()

    def attempt(
        self, settings: Settings, crossover_share: float, which: np.ndarray | None = None
    ) -> Moves:
        """Offer an operator once to the walkers numbered `which` (all, by default)."""
        which = np.arange(self._count) if which is None else which
        crosses = self._rng.random(len(which)) < crossover_share
        mates = self._count + self._rng.integers(self._count, size=crosses.sum())
        pairs = np.column_stack((which[crosses], mates)).ravel()
        self._attempts += 1
        children, child_members, births = operators.breed(
            self._genes,
            self._members,
            np.concatenate((pairs, which[~crosses]), dtype=np.int64),
            len(pairs),
            settings,
            self._evaluator.data.n_inputs,
            self._seed,
            self._attempts,
        )
        slots = np.empty(len(which), int)
        slots[crosses] = np.arange(0, len(pairs), 2)
        slots[~crosses] = np.arange(len(pairs), len(births))
        children, child_members = children[slots], child_members[slots]
        self._evaluator.evaluate(children, child_members, settings)
        before = self._members["fitness"][which]
        self._genes[which], self._members[which] = children, child_members
        return Moves(before, child_members["fitness"], births["outcome"][slots] == records.NEW)


def walk_fitness(
    generation: Generation,
    settings: Settings,
    seed: int,
    crossover_share: float,
    *,
    per_change: bool = False,
    walks: int = 128,
    steps: int = 16,
) -> np.ndarray:
    """[walk, step]: the fitness at the start and after each attempt, or each real change.

    Per change, mutation always fires and copies and rejected children are tried again; a walk
    that runs out of patience ends in NaN.
    """
    walkers = Walkers(generation, settings, seed, walks)
    # A converged population has no spread of fitness to correlate, so its copies diverge first.
    parting = replace(settings, mu=1.0, mutation="context")
    for _ in range(LEAD_IN):
        walkers.attempt(parting, MUTATION)

    settings = replace(settings, mu=1.0) if per_change else settings
    series, taken = np.full((walks, steps + 1), np.nan), np.zeros(walks, int)
    series[:, 0] = walkers.fitness
    for _ in range(PATIENCE * steps):
        if not len(going := np.flatnonzero(taken < steps)):
            break
        moves = walkers.attempt(settings, crossover_share, going)
        counts = moves.changed | (not per_change)
        taken[going] += counts
        series[going[counts], taken[going[counts]]] = moves.child[counts]
    return series
