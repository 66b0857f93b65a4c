"""The Markov model beside a simulation with the engine's operators."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.analysis.theory.markov import Chain

RUNS, GENERATIONS = 1000, 80


@dataclass(frozen=True)
class ChainStudy:
    """`exact` is [generation, state]; `paths` is the simulation's state by [generation, run]."""

    chain: Chain
    exact: np.ndarray
    paths: np.ndarray

    @classmethod
    def of(
        cls, chain: Chain, seed: int = 0, report: Callable[[float], object] = lambda share: None
    ) -> "ChainStudy":
        paths = chain.simulate(RUNS, GENERATIONS, seed, report)
        return cls(chain, chain.distributions(GENERATIONS), paths)

    @property
    def simulated(self) -> np.ndarray:
        """[state]: the share of the runs that end there."""
        return np.bincount(self.paths[-1], minlength=len(self.chain.matrix)) / self.paths.shape[1]

    @property
    def unsettled(self) -> float:
        """The total variation between the last exact distribution and the stationary one."""
        return float(np.abs(self.exact[-1] - self.chain.stationary).sum() / 2)

    @property
    def uniform_exact(self) -> np.ndarray:
        """[generation]: the probability that the population is uniform."""
        return self.exact[:, self.chain.uniform].sum(axis=1)

    @property
    def uniform_simulated(self) -> np.ndarray:
        return self.chain.uniform[self.paths].mean(axis=1)

    @property
    def steps_exact(self) -> float:
        """The expected generations until a random first population is uniform."""
        return float(self.chain.start @ self.chain.steps_to_uniform)

    @property
    def steps_simulated(self) -> float | None:
        """Their mean in the simulation; None if some run was never uniform."""
        uniform = self.chain.uniform[self.paths]
        return float(uniform.argmax(axis=0).mean()) if uniform.any(axis=0).all() else None
