"""Everything that steers an IGP run."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.evolve.registry import CREATIONS, FITNESSES, MUTATIONS, SELECTIONS
from core.kernels import records
from core.model.polynomials import POLYNOMIALS
from core.support.fields import Checked, Spec, setting, specs

MAX_DEPTH = 64


@dataclass(frozen=True, kw_only=True)
class Settings(Checked):
    """Frozen; vary one with `dataclasses.replace`. An invalid value is refused by name."""

    population: int = setting(
        200,
        "Population",
        "Trees in each generation. The worse half is replaced each time.",
        low=4,
        high=50_000,
    )
    mu: float = setting(
        0.002,
        "Mutation μ",
        "A selected tree of size |g| mutates with probability μ|g|² (eq. 2.3), so always from "
        "size 1/√μ on.",
        low=0,
        high=1,
        log_from=1e-5,
    )
    kappa: float = setting(
        1.0,
        "Crossover κ",
        "A parent of size |g| is kept whole, not cut, with probability κ/√|g| (eq. 2.4). "
        "Whole parents make larger children.",
        low=0,
        high=32,
    )
    max_size: int = setting(
        63,
        "Size cap",
        "Most nodes and leaves in a tree. A larger child is rejected.",
        low=3,
        high=511,
    )
    max_depth: int = setting(
        12,
        "Depth cap",
        "Most levels below the root. A deeper child is rejected.",
        low=1,
        high=MAX_DEPTH,
    )
    fitness: str = setting(
        "gcv",
        "Fitness",
        "What the search lowers. MSE rewards fit alone; GCV, MDL and Σe²/(N − W − 1) charge for "
        "each of the W weights; the regularised error charges for their size.",
        choices=FITNESSES,
    )
    ridge: float = setting(
        1e-5,
        "Ridge λ",
        "Shrinks each node's weights. 0 is plain least squares.",
        low=0,
        high=1000,
        log_from=1e-9,
    )
    selection: str = setting(
        "tournament",
        "Selection",
        "How the parents are drawn from the ranked population.",
        choices=SELECTIONS,
    )
    tournament: int = setting(
        2,
        "Tournament size",
        "Trees drawn for each tournament. More means greedier selection.",
        low=1,
        high=32,
    )
    truncation: float = setting(
        0.5,
        "Truncation share",
        "The best share of the population that truncation draws from.",
        low=0.01,
        high=1,
    )
    mutation: str = setting(
        "context",
        "Mutation",
        "Context-preserving makes one small edit; uniform replacement redraws every allele; "
        "replacement changes each at a rate; hierarchical adds or drops whole subtrees.",
        choices=MUTATIONS,
    )
    replacement_rate: float = setting(
        0.1,
        "Replacement rate",
        "The chance that replacement mutation changes each allele.",
        low=0,
        high=1,
    )
    replace_after_crossover: bool = setting(
        False, "Replace after crossover", "Also apply replacement mutation to crossover's children."
    )
    kappa_cuts: bool = setting(
        False,
        "κ is for cutting",
        "The other reading of eq. 2.4: κ/√|g| is the probability of cutting a parent.",
    )
    polynomials: tuple[int, ...] = setting(
        POLYNOMIALS,
        "Polynomials",
        "The polynomials of Table 2.1 that new nodes may hold.",
        low=1,
        high=len(POLYNOMIALS),
    )
    creation: str = setting(
        "ramped", "First trees", "How generation 0 is drawn (section 2.4).", choices=CREATIONS
    )
    initial_depth: int = setting(
        3,
        "First depth",
        "The deepest first tree of ramped, Grow, Full and the prototype tree.",
        low=1,
        high=8,
    )
    initial_size: int = setting(
        9,
        "First size",
        "The mean size that modified Grow, the bijection and the grammar aim for, within the caps.",
        low=3,
        high=255,
    )
    branch_probability: float = setting(
        0.7,
        "Branch probability",
        "The prototype tree's threshold for a node rather than a leaf.",
        low=0,
        high=1,
    )


def differing(a: Settings, b: Settings) -> dict[str, Spec]:
    return {n: spec for n, spec in specs(Settings).items() if getattr(a, n) != getattr(b, n)}


@lru_cache(maxsize=256)
def kernel_rules(settings: Settings, n_inputs: int, seed: int) -> np.ndarray:
    """The settings as the one record that kernels read."""
    rules = np.zeros(1, records.RULES)
    values = vars(settings) | {
        "seed": seed,
        "n_inputs": n_inputs,
        "n_polynomials": len(settings.polynomials),
        "polynomials": np.resize(settings.polynomials, len(POLYNOMIALS)),
        "fitness": FITNESSES.entries[settings.fitness].code,
        "creation": CREATIONS.entries[settings.creation].code,
        "selection": SELECTIONS.entries[settings.selection].code,
        "mutation": MUTATIONS.entries[settings.mutation].code,
    }
    for name in rules.dtype.names or ():
        rules[name] = values[name]
    return rules
