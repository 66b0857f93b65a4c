"""A (1+1) search with the 1/5 rule, or a small population that also uses crossover."""

from collections.abc import Callable
from math import exp

import numpy as np
from numpy.typing import ArrayLike

from core.data.dataset import as_numbers
from core.gsgp.kernels.evolve import NOT_YET, STATE, Rule, evolve, judge
from core.gsgp.operators import Mutation, design_mutation
from core.gsgp.problem import ROUNDING, Problem, length
from core.support.fields import SEED, Spec
from core.support.refusal import Refusal

DEFAULT_C = 0.817
PERIODS = {"rank": "r mutations", "samples": "k mutations"}
BEST_STEP = 1.224  # σ·r/d at which a (1+1)-ES on a large sphere is fastest
RULES = {"fifth": "1/5 rule", "each": "Every mutation"}
# The success rate at which the rule "each" holds σ steady. It lies above the best rate, 0.27,
# because σ must keep shrinking with the distance.
STEADY_RATE = 0.35

OwnMutation = Callable[[np.ndarray, float, np.random.Generator], ArrayLike]

_RULE = Spec("fifth", "Rule", "", choices=RULES)
_C = Spec(DEFAULT_C, "c", "", low=0.8, high=1)
_ADAPT = Spec(True, "Adapt", "")
_PERIOD = Spec("rank", "Period", "", choices=PERIODS)
_SIGMA = Spec(1.0, "σ", "", low=1e-300, high=1e150)
_EPSILON = Spec(1e-6, "ε", "", low=0, high=1)
_POPULATION = Spec(1, "Population", "", low=1, high=1000)
_EVALUATIONS = Spec(1, "Evaluations", "", low=0, high=10**12)
_OFFSPRING = Spec(1, "Offspring", "", low=1, high=1_000_000)
_WORK_PER_CALL = 100_000_000  # multiplications; between calls, Ctrl-C can interrupt


class Search:
    """Starts at C = 0. The same seed gives the same run, however it is cut into steps.

    `mutation` may be a function (coefficients, σ, rng) that returns the child's coefficients.
    """

    def __init__(
        self,
        problem: Problem,
        mutation: str | Mutation | OwnMutation = "semantic",
        seed: int = 0,
        *,
        epsilon: float = 1e-6,
        sigma: float | None = None,
        adapt: bool = True,
        rule: str = "fifth",
        c: float = DEFAULT_C,
        period: str = "rank",
        covariance: ArrayLike | None = None,
        sequence: str = "sobol",
        population: int = 1,
    ) -> None:
        self._own = mutation if callable(mutation) else None
        if callable(mutation):
            if population != 1 or covariance is not None:
                raise Refusal("your own mutation takes neither a population nor a covariance")
            mutation = design_mutation(problem, "semantic")  # for the first and the least σ
        elif not isinstance(mutation, Mutation):
            mutation = design_mutation(problem, mutation, covariance, sequence)
        self.problem, self._mutation = problem, mutation
        self._seed = SEED.check("seed", seed)
        self._rng = np.random.default_rng(self._seed)
        start = length(problem.optimum)
        c = _C.check("c", c)
        each = _RULE.check("rule", rule) == "each" and adapt
        damping = 1 + problem.rank / 2
        self._child = np.zeros(problem.m)
        self._rule = Rule(
            grow=exp((1 - STEADY_RATE) / damping) if each else 1.0,
            shrink=exp(-STEADY_RATE / damping),
            c=c if _ADAPT.check("adapt", adapt) else 1.0,
            period=problem.rank if _PERIOD.check("period", period) == "rank" else problem.k,
            least_sigma=ROUNDING * start / (mutation.spread * problem.rank),
            epsilon=_EPSILON.check("epsilon", epsilon),
            unit=start or 1.0,
        )
        self._members = np.zeros((_POPULATION.check("population", population), problem.m))
        self._distances = np.full(population, start / self._rule.unit)
        sigma = first_sigma(problem, mutation) if sigma is None else _SIGMA.check("sigma", sigma)
        reached_at = 0 if self._distances[0] <= self._rule.epsilon else NOT_YET
        self._state = np.array([(sigma, 0, 0, 0, reached_at)], dtype=STATE)

    def step(self, evaluations: int = 1) -> None:
        """Make and evaluate exactly this many children, even past ε or a stall."""
        self._evolve(evaluations, halt=False)

    def run(self, budget: int = 1_000_000) -> str:
        """Search until ε, a stall or `budget` further evaluations; return `explanation`."""
        self._evolve(budget, halt=True)
        return self.explanation

    def offspring(self, count: int, seed: int = 0) -> np.ndarray:
        """Coefficients of `count` mutants of the best member. The search is left as it was."""
        rng = np.random.default_rng([SEED.check("seed", seed), self._seed, 1])
        count = _OFFSPRING.check("count", count)
        if self._own:
            return np.array([self._mutant(self._own, rng) for _ in range(count)])
        return self._members[0] + self._mutation.steps(self.sigma, count, rng)

    @property
    def last_child(self) -> np.ndarray:
        """The coefficients tried last, whether accepted or rejected; at first, the start."""
        return self._child.copy()

    @property
    def coefficients(self) -> np.ndarray:
        return self._members[0].copy()

    @property
    def population(self) -> np.ndarray:
        """The members' coefficients, a row each, the best first."""
        return self._members.copy()

    @property
    def outputs(self) -> np.ndarray:
        return self.problem.matrix @ self._members[0]

    @property
    def distance(self) -> float:
        """From the outputs to the least-squares fit. Training error² = distance² + floor²."""
        return float(self._distances[0] * self._rule.unit)

    @property
    def sigma(self) -> float:
        return float(self._state["sigma"][0])

    @property
    def evaluations(self) -> int:
        return int(self._state["evaluations"][0])

    @property
    def successes(self) -> int:
        """How many children were better than their parents."""
        return int(self._state["successes"][0])

    @property
    def reached_at(self) -> int | None:
        """The evaluation that first cut the distance to ε times its start, if one has."""
        evaluation = int(self._state["reached_at"][0])
        return None if evaluation == NOT_YET else evaluation

    @property
    def stalled(self) -> bool:
        """Short of ε, σ has fallen to where every step is lost to rounding."""
        return self.reached_at is None and self.sigma <= self._rule.least_sigma

    @property
    def explanation(self) -> str:
        """Where the search stands and why, in words."""
        problem = self.problem
        where = (
            f"{self._distances[0]:.2g} of the first distance after {self.evaluations:,} evaluations"
        )
        if self.reached_at is not None:
            text = f"Reached ε = {self._rule.epsilon:g} after {self.reached_at:,} evaluations."
        elif self.stalled:
            text = (
                f"Stalled at {where}: σ has shrunk until rounding swallows every step. "
                f"The condition number of G is {problem.condition:.2g}."
            )
        else:
            text = f"At {where}."
        if self.reached_at is None and self._mutation.distortion > 10:
            text += f" Output steps are {self._mutation.distortion:.2g} times as long as wide."
        if problem.rank < problem.k:
            lost = " (it has lost rank)" if problem.rank < problem.m else ""
            text += (
                f" G has rank {problem.rank} for {problem.k} samples{lost}, so the optimum is the "
                f"least-squares fit, with an error floor of {problem.floor:.3g}."
            )
        return text

    def _evolve(self, count: int, halt: bool) -> None:
        left, problem = _EVALUATIONS.check("evaluations", count), self.problem
        chunk = 1 if self._own else _WORK_PER_CALL // (problem.m * (problem.k + problem.m) + 100)
        while left > 0 and not (halt and (self.stalled or self.reached_at is not None)):
            count = min(left, chunk)
            left -= count
            if self._own:
                self._child[:] = self._mutant(self._own, self._rng)
                judge(
                    problem._columns,
                    problem.optimum,
                    self._members,
                    self._distances,
                    self._state,
                    self._rule,
                    self._child,
                    0,
                    0,
                    np.empty(problem.k),
                )
                continue
            evolve(
                self._rng,
                problem._columns,
                problem.optimum,
                self._mutation.directions,
                self._members,
                self._distances,
                self._state,
                self._rule,
                self._child,
                count,
                halt,
            )

    def _mutant(self, own: OwnMutation, rng: np.random.Generator) -> np.ndarray:
        child = as_numbers(own(self.coefficients, self.sigma, rng), "the mutation's result")
        if child.shape != (self.problem.m,):
            raise Refusal(
                f"the mutation must return {self.problem.m} coefficients, not shape {child.shape}"
            )
        return child


def first_sigma(problem: Problem, mutation: Mutation) -> float:
    """The σ at which any mutation moves the outputs as far as the sphere's best step would."""
    return BEST_STEP * length(problem.optimum) / (problem.rank**0.5 * mutation.spread)
