"""What one move does to fitness, and how fitness goes with distance."""

from dataclasses import dataclass

import numpy as np

from core.analysis.landscape.walks import Moves, Walkers
from core.evolve.generation import Generation
from core.evolve.settings import Settings
from core.model.distance import pair_distances

NEUTRAL = 1e-9  # a relative change of fitness that is only rounding
MOST_TREES, FEWEST_TREES = 1000, 20
USUAL_SIZE = 63


def single_moves(
    generation: Generation, settings: Settings, seed: int, crossover_share: float, count: int = 600
) -> Moves:
    """One attempt on each of `count` members, drawn without selection."""
    return Walkers(generation, settings, seed, count).attempt(settings, crossover_share)


def verdicts(parent: np.ndarray | float, child: np.ndarray) -> np.ndarray:
    """−1 where the child is fitter, 0 where the move is neutral, 1 where it is worse."""
    same = np.isclose(child, parent, rtol=NEUTRAL, atol=0)
    return np.where(same, 0, np.where(child < parent, -1, 1))


def shares(moves: Moves) -> dict[str, float]:
    """Of all `moves`; 0 if there are none. A neutral one changes the tree but not its fitness."""
    verdict = verdicts(moves.parent, moves.child)
    kinds = {"improving": verdict < 0, "neutral": verdict == 0, "worsening": verdict > 0}
    kinds = {name: kind & moves.changed for name, kind in kinds.items()}
    kinds["unchanged"] = ~moves.changed
    return {name: float(kind.sum() / max(1, len(kind))) for name, kind in kinds.items()}


def correlation(a: np.ndarray, b: np.ndarray) -> float:
    """Pearson's r over the finite pairs; NaN if either side does not vary."""
    known = np.isfinite(a) & np.isfinite(b)
    a, b = a[known], b[known]
    if len(a) < 3 or any(np.ptp(side) <= NEUTRAL * np.abs(side).max() for side in (a, b)):
        return float("nan")
    return float(np.corrcoef(a, b)[0, 1])


@dataclass(frozen=True, eq=False)
class FitnessDistance:
    """The distinct trees of a generation, best first, and their tree distances to that best."""

    ranks: np.ndarray
    distance: np.ndarray
    fitness: np.ndarray

    @property
    def correlation(self) -> float:
        """Lower fitness is better, so a positive r means that fitness leads to the best tree.

        The best itself is left out: at distance 0 and lowest by definition, it could only raise r.
        """
        return correlation(self.distance[1:], self.fitness[1:])


def fitness_distance(generation: Generation) -> FitnessDistance:
    """Jones and Forrest's measure, taken to the best tree known, since the optimum is not."""
    ranks = distinct_ranks(generation.genes)
    ranks = ranks[:: -(-len(ranks) // affordable(generation.genes, MOST_TREES))]
    distance = pair_distances(generation.genes, 0, ranks)
    return FitnessDistance(ranks, distance, generation.members["fitness"][ranks])


def affordable(genes: np.ndarray, most: int) -> int:
    """How many distances to measure: fewer among large trees, as each costs their size squared."""
    squares = float(np.mean(np.count_nonzero(genes, axis=1) ** 2))
    return int(np.clip(most * USUAL_SIZE**2 / squares, FEWEST_TREES, most))


def distinct_ranks(genes: np.ndarray) -> np.ndarray:
    """The first row of each different tree, in order."""
    first: dict[bytes, int] = {}
    for rank, row in enumerate(genes):
        first.setdefault(row.tobytes(), rank)
    return np.array(list(first.values()))
