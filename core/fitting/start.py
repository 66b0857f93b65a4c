"""Start: a first network from a short IGP run, or the best trees of the user's own run."""

from collections.abc import Iterator

import numpy as np

from core.data.dataset import Dataset
from core.evolve.run import Run
from core.evolve.settings import Settings
from core.fitting.network import Network, tidied
from core.fitting.prune import pruned
from core.fitting.refine import EXACT, refine
from core.fitting.rows import Rows

START, _START_GENERATIONS = Settings(population=100, max_size=15), 8
TREES = 5
_ROUNDS, _STEPS = 4, 5  # Each round of Levenberg–Marquardt sets the ridge from the error so far.


def first_network(rows: Rows, seed: int, settings: Settings = START) -> Network:
    data = Dataset.from_arrays(rows.plain.columns.T, rows.y)
    run = Run(data, settings, seed)
    run.step(_START_GENERATIONS)
    return Network.of(run.best.model).unscaled(data.x_transform, data.y_transform)


class RunRefinement:
    """It stands in for a Search. `chosen` is the network of least MDL, N·ln MSE + W·ln N."""

    law = None

    def __init__(self, run: Run, rows: Rows) -> None:
        distinct = {member.tree: member for member in run.population[: 20 * TREES]}
        self._members, self._rows = list(distinct.values())[:TREES], rows
        self.chosen, self._lowest = Network.constant(0), 0.0

    def steps(self) -> Iterator[Network]:
        """First each tree's refinement, and then its pruning, down to one node."""
        for member in self._members:
            network = tidied(Network.of(member.model))
            for _ in range(_ROUNDS):
                refined = refine(network, self._rows, _STEPS)
                network = refined.network
                yield self._recorded(network, refined.mse)
            while smaller := pruned(refined, refined.mse):
                refined = refine(smaller.network, self._rows, _STEPS)
                yield self._recorded(refined.network, refined.mse)

    def _recorded(self, network: Network, mse: float) -> Network:
        rows = len(self._rows)
        length = rows * np.log(mse + EXACT) + (network.n_weights - 1) * np.log(rows)
        if length <= self._lowest and network.n_weights < rows:
            self.chosen, self._lowest = network, length
        return network
