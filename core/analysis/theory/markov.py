"""The Markov model of selection and mutation (section 2.6.2), exactly and by simulation."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from core.analysis.small_space import all_trees, mutation_matrix
from core.analysis.theory.proportionate import raised_fitness, spin
from core.evolve import operators
from core.evolve.evaluator import Evaluator, unscored
from core.evolve.settings import Settings
from core.model.tree import Tree, pack
from core.support.refusal import Refusal

MOST_STATES = 500
LARGEST_POPULATION = 12
SMALLEST_MU = 1e-9  # Far below it, a transition's probability would round to 0.


def largest_population(n_trees: int) -> int:
    """The largest that keeps the states within MOST_STATES."""
    sizes = range(1, LARGEST_POPULATION + 1)
    return sum(math.comb(n_trees + size - 1, size) <= MOST_STATES for size in sizes)


@dataclass(frozen=True, eq=False)
class Chain:
    """A state is a population of `size` of the `trees`, whose `fitness` is to be raised."""

    trees: tuple[Tree, ...]
    fitness: np.ndarray
    size: int
    settings: Settings
    n_inputs: int

    @classmethod
    def build(cls, evaluator: Evaluator, settings: Settings, n_inputs: int, size: int) -> "Chain":
        """On every tree that `settings` allow on the data's first `n_inputs` inputs."""
        if not 2 <= size <= LARGEST_POPULATION:
            raise Refusal(f"the population must be from 2 to {LARGEST_POPULATION}, not {size}")
        if 0 < settings.mu < SMALLEST_MU:
            raise Refusal(f"μ must be 0 or at least {SMALLEST_MU:g} here, not {settings.mu:g}")
        if not 1 <= n_inputs <= evaluator.data.n_inputs:
            raise Refusal(
                f"this space reads {n_inputs} inputs, but the data has {evaluator.data.n_inputs}"
            )
        trees = all_trees(settings, n_inputs)
        if len(trees) == 1:
            raise Refusal("this space has only one tree; add a polynomial, an input or a node")
        if (states := math.comb(len(trees) + size - 1, size)) > MOST_STATES:
            raise Refusal(
                f"{len(trees)} trees make {states:,} populations of {size}, and the limit is "
                f"{MOST_STATES}; use fewer trees or a smaller population"
            )
        fitness = raised_fitness(evaluator.score(trees, settings)["mse"])
        return cls(tuple(trees), fitness, size, replace(settings, mutation="context"), n_inputs)

    def without_mutation(self) -> "Chain":
        return replace(self, settings=replace(self.settings, mu=0.0))

    @cached_property
    def members(self) -> np.ndarray:
        """[state]: the numbers of its trees, in rising order."""
        return np.array(list(combinations_with_replacement(range(len(self.trees)), self.size)))

    @cached_property
    def counts(self) -> np.ndarray:
        """[state, g]: π(g)."""
        return np.eye(len(self.trees), dtype=np.int64)[self.members].sum(axis=1)

    @cached_property
    def uniform(self) -> np.ndarray:
        """Which states hold copies of one tree only."""
        return self.counts.max(axis=1) == self.size

    @cached_property
    def matrix(self) -> np.ndarray:
        """[π, ν]: eq. 2.12 from eq. 2.7 and 2.11. With μ = 0 it is eq. 2.8."""
        shares = self.counts * self.fitness
        selected = shares / shares.sum(axis=1, keepdims=True)
        return self._sampled(selected @ mutation_matrix(self.trees, self.settings, self.n_inputs))

    @cached_property
    def start(self) -> np.ndarray:
        """The distribution of a first population whose trees are drawn uniformly."""
        return self._sampled(np.full((1, len(self.trees)), 1 / len(self.trees)))[0]

    @property
    def absorbing(self) -> np.ndarray:
        """Which states are never left."""
        return ~np.any((self.matrix > 0) & ~np.eye(len(self.matrix), dtype=np.bool_), axis=1)

    @cached_property
    def stationary(self) -> np.ndarray:
        """Where the chain settles. Only with μ = 0 does that depend on the `start`."""
        if self.settings.mu > 0:
            return _stationary(self.matrix)
        visits = np.linalg.solve(self._leaving_mixed.T, self.start[~self.uniform])
        return self.uniform * (self.start + visits @ self.matrix[~self.uniform])

    @cached_property
    def steps_to_uniform(self) -> np.ndarray:
        """[state]: the expected generations until the population is first uniform."""
        steps = np.zeros(len(self.matrix))
        steps[~self.uniform] = np.linalg.solve(self._leaving_mixed, np.ones(np.sum(~self.uniform)))
        return steps

    @property
    def absorption_bound(self) -> float:
        """Eq. 2.9: (n·f_max/f_min)²ⁿ."""
        return float((self.size * self.fitness.max() / self.fitness.min()) ** (2 * self.size))

    def distributions(self, generations: int) -> np.ndarray:
        """[generation, state], from the `start`."""
        rows = [self.start]
        for _ in range(generations):
            rows.append(rows[-1] @ self.matrix)
        return np.array(rows)

    def distribution(self, generation: int) -> np.ndarray:
        """[state] at any one generation, by repeated squaring."""
        shares = self.start
        for bit in range(generation.bit_length()):
            if bit == len(self._squares):
                self._squares.append(self._squares[-1] @ self._squares[-1])
            if generation >> bit & 1:
                shares = shares @ self._squares[bit]
        return shares

    def step(self, states: np.ndarray, seed: int, number: int) -> np.ndarray:
        """The next state of each population, from the engine's selection and mutation."""
        parents = np.empty((len(states), self.size), np.int64)
        for state in np.unique(states).tolist():
            here, trees = states == state, self.members[state]
            stream = number * len(self.members) + state
            drawn = spin(self.fitness[trees], int(here.sum()) * self.size, seed, stream)
            parents[here] = trees[drawn].reshape(-1, self.size)
        genes = self._genes
        children, _, _ = operators.breed(
            genes, unscored(genes), parents.ravel(), 0, self.settings, self.n_inputs, seed, number
        )
        numbers = np.array([self._tree_numbers[row.tobytes()] for row in children])
        populations = np.sort(numbers.reshape(parents.shape), axis=1).tolist()
        return np.array([self._state_numbers[tuple(trees)] for trees in populations])

    def simulate(
        self,
        runs: int,
        generations: int,
        seed: int = 0,
        report: Callable[[float], object] = lambda share: None,
    ) -> np.ndarray:
        """[generation, run]: the states of independent runs from the `start`."""
        paths = [np.random.default_rng(seed).choice(len(self.start), runs, p=self.start)]
        for number in range(generations):
            paths.append(self.step(paths[-1], seed, number))
            report((number + 1) / generations)
        return np.array(paths)

    def _sampled(self, chances: np.ndarray) -> np.ndarray:
        """For each row of chances of the trees, the multinomial probability of each state."""
        factorials = np.array([math.factorial(count) for count in range(self.size + 1)])
        rows = np.tile(factorials[-1] / factorials[self.counts].prod(axis=1), (len(chances), 1))
        for trees in self.members.T:
            rows *= chances[:, trees]
        return rows

    @property
    def _leaving_mixed(self) -> np.ndarray:
        """I − Q, where Q holds the transitions among the states that are not uniform."""
        mixed = ~self.uniform
        return np.eye(mixed.sum()) - self.matrix[np.ix_(mixed, mixed)]

    @cached_property
    def _squares(self) -> list[np.ndarray]:
        return [self.matrix]

    @cached_property
    def _genes(self) -> np.ndarray:
        return pack(self.trees, self.settings.max_size)

    @cached_property
    def _tree_numbers(self) -> dict[bytes, int]:
        return {row.tobytes(): number for number, row in enumerate(self._genes)}

    @cached_property
    def _state_numbers(self) -> dict[tuple[int, ...], int]:
        return {tuple(trees): number for number, trees in enumerate(self.members.tolist())}


def _stationary(matrix: np.ndarray) -> np.ndarray:
    """After Grassmann, Taksar and Heyman (1985): no subtraction, so a tiny μ loses no digits."""
    reduced = matrix.copy()
    for last in range(len(reduced) - 1, 0, -1):
        reduced[:last, last] /= reduced[last, :last].sum()
        reduced[:last, :last] += np.outer(reduced[:last, last], reduced[last, :last])
    shares = np.ones(len(reduced))
    for state in range(1, len(reduced)):
        shares[state] = shares[:state] @ reduced[:state, state]
    return shares / shares.sum()
