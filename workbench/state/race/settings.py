"""Every control of the semantic page, and the problem and searches that they describe."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.gsgp import Problem, Search
from core.gsgp.bases import BASES, SEQUENCES
from core.gsgp.operators import Mutation, design_mutation
from core.gsgp.search import DEFAULT_C, PERIODS, RULES, first_sigma
from core.gsgp.targets import SAMPLINGS, TARGETS
from core.support.fields import SEED, Checked, setting
from core.support.refusal import Refusal

EVOLVE_DATA = "evolve"
MAX_SEEDS = 50
DOMAINS = {"symmetric": (-1.0, 1.0), "unit": (0.0, 1.0)}


@dataclass(frozen=True)
class RaceSettings(Checked):
    k: int = setting(
        10,
        "Samples k",
        "How many points the function must fit. The matrix G has a row for each.",
        low=1,
        high=1000,
        log_from=1,
    )
    m: int = setting(
        10,
        "Basis functions m",
        "How many coefficients C evolve. G has a column for each "
        "function: its values on the samples. So the outputs are O = GC.",
        low=1,
        high=50,
    )
    basis: str = setting(
        "monomial",
        "Basis",
        "The functions that the coefficients weigh. The more alike they "
        "are on the samples, the higher the condition number of G. The rank r counts the "
        "directions in which they can move the outputs.",
        choices=BASES,
    )
    adapt: bool = setting(
        True,
        "Adapt σ",
        "Grow σ when over a fifth of the children improve, and "
        "shrink it when fewer do. Off, σ stays fixed.",
    )
    rule: str = setting(
        "fifth",
        "Rule for σ",
        "The slides' 1/5 rule changes σ once in a period. The other grows σ after each success "
        "and shrinks it after each failure, and comes nearer to the bound.",
        choices=RULES,
    )
    c: float = setting(
        DEFAULT_C, "Factor c", "The 1/5 rule multiplies or divides σ by c.", low=0.8, high=0.99
    )
    epsilon: float = setting(
        1e-6,
        "Goal ε",
        "A run has finished when its distance is ε times the first.",
        low=1e-12,
        high=0.1,
        log_from=1e-12,
    )
    surrogate: str = setting(
        "off",
        "Black-box surrogate",
        "Also race a mutation that builds G from low-discrepancy "
        "points, because it may not see the samples.",
        choices={"off": "Off", **SEQUENCES},
    )
    target: str = setting(
        "wave",
        "Target",
        "The function to learn, or training rows of the Evolve page's data.",
        choices={**TARGETS, EVOLVE_DATA: "Evolve's data"},
    )
    noise: float = setting(
        0.05, "Noise", "Standard deviation added to a built-in target.", low=0, high=1
    )
    inputs: int = setting(1, "Inputs", "How many inputs a built-in target has.", low=1, high=5)
    sampling: str = setting(
        "even", "Sample points", "Where a built-in target is sampled.", choices=SAMPLINGS
    )
    domain: str = setting(
        "symmetric",
        "Interval",
        "The range of each input. Monomials are far more alike on [0, 1].",
        choices={"symmetric": "[−1, 1]", "unit": "[0, 1]"},
    )
    sigma: float = setting(
        1.0,
        "First σ",
        "As a multiple of the σ that is best on a sphere at the start.",
        low=1e-4,
        high=100,
        log_from=1e-4,
    )
    period: str = setting(
        "rank",
        "Adapt σ every",
        "The slides say k. With k > r that slows the rule down.",
        choices=PERIODS,
    )
    stretch: float = setting(
        1.0,
        "Stretch of Σ",
        "How much further the semantic mutation moves the last output than "
        "the first. 1 is isotropic.",
        low=1,
        high=1000,
        log_from=1,
    )
    population: int = setting(
        1,
        "Population",
        "Above 1, also race a population of this size that uses geometric "
        "semantic crossover before each mutation.",
        low=1,
        high=20,
    )
    seeds: int = setting(
        15,
        "Runs per search",
        "The race draws their median, and a band from the 10th to the 90th percentile.",
        low=1,
        high=MAX_SEEDS,
    )
    length: int = setting(
        16,
        "Length of the race",
        "In units of r·ln(1/ε) evaluations. Semantic mutation needs "
        "about 8. A large problem gets a shorter race.",
        low=10,
        high=1000,
        log_from=10,
    )
    seed: int = setting(SEED.default, SEED.label, SEED.help, low=SEED.low, high=SEED.high)
    rival: str = setting(
        "coefficient",
        "Lower clouds",
        "The mutation whose offspring are drawn below the semantic "
        "ones. The surrogate must be in the race.",
        choices={"coefficient": "Coefficient mutation", "surrogate": "Surrogate mutation"},
    )
    direction: int = setting(
        0,
        "Clouds' second direction",
        "The clouds show singular directions 1 and this one. "
        "0 picks one that G shrinks about four times more than the first.",
        low=0,
        high=50,
    )
    single: bool = setting(
        False,
        "One mutation a step",
        "Follow one run of each search, mutation by mutation. It needs k = m = 2.",
    )

    @property
    def in_plane(self) -> bool:
        """Whether single mutations are followed, in spaces that can be drawn whole."""
        return self.single and self.k == self.m == 2

    @property
    def of_search(self) -> "RaceSettings":
        """With defaults for the settings that change only how the race is drawn."""
        return replace(self, rival=RaceSettings.rival, direction=RaceSettings.direction)


_BLACK_BOX = {"surrogate": "sobol", "rival": "surrogate", "sampling": "random", "m": 8}
_SCENARIOS: dict[str, dict[str, Any]] = {
    "Theorem holds": {},
    "Two samples": {
        "single": True,
        "k": 2,
        "m": 2,
        "domain": "unit",
        "target": "step",
        "noise": 0.0,
        "sigma": 0.5,
        "epsilon": 1e-3,
    },
    "k < m": {"k": 5, "m": 12},
    "k > m": {"k": 60, "m": 6},
    "Lost rank": {"k": 20, "m": 20, "domain": "unit"},
    "Fixed σ": {"adapt": False, "sigma": 0.1},
    "Slow 1/5 rule": {"c": 0.97},
    "Stretched Σ": {"stretch": 100.0},
    "Poor surrogate": {**_BLACK_BOX, "k": 8},
    "Good surrogate": {**_BLACK_BOX, "k": 512},
    "Crossover": {"population": 6},
}
SCENARIOS = {name: RaceSettings(**changes) for name, changes in _SCENARIOS.items()}


@lru_cache(maxsize=256)
def scenario_of(settings: RaceSettings) -> str | None:
    """The scenario that `settings` runs, with any seed."""
    unseeded = replace(settings.of_search, seed=RaceSettings.seed)
    return next((name for name, known in SCENARIOS.items() if known.of_search == unseeded), None)


def make_problem(settings: RaceSettings, data: Dataset | None) -> Problem:
    shared: dict[str, Any] = {
        "k": settings.k,
        "m": settings.m,
        "basis": settings.basis,
        "domain": DOMAINS[settings.domain],
        "seed": settings.seed,
    }
    if settings.target != EVOLVE_DATA:
        return Problem.builtin(
            settings.target,
            inputs=settings.inputs,
            noise=settings.noise,
            sampling=settings.sampling,
            **shared,
        )
    if data is None:
        raise Refusal("The Evolve page has no data yet; choose a built-in target.")
    return Problem.from_dataset(data, **shared)


def make_mutation(settings: RaceSettings, problem: Problem, kind: str) -> Mutation:
    if kind == "semantic":
        variances = np.geomspace(1, settings.stretch**2, problem.k)
        return design_mutation(problem, kind, variances if settings.stretch > 1 else None)
    sequence = "halton" if settings.surrogate == "halton" else "sobol"
    return design_mutation(problem, kind, sequence=sequence)


def run_seed(settings: RaceSettings, run: int) -> int:
    return (settings.seed * MAX_SEEDS + run) % 2**32


def make_search(
    settings: RaceSettings, problem: Problem, mutation: Mutation, run: int, population: int = 1
) -> Search:
    return Search(
        problem,
        mutation,
        run_seed(settings, run),
        epsilon=settings.epsilon,
        sigma=settings.sigma * first_sigma(problem, mutation) or None,
        adapt=settings.adapt,
        rule=settings.rule,
        c=settings.c,
        period=settings.period,
        population=population,
    )
