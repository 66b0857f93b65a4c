"""A μ × κ map from repeated runs, and the confirmation of its best cell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from core.evolve.settings import Settings
from core.support.fields import SEED, Spec, specs
from core.support.refusal import Refusal
from core.tuning.statistics import typical
from core.tuning.trial import Outcome, Trial, nth_seed

Results = Mapping[Trial, Outcome]

MUS = (0.0, 0.0001, 0.0005, 0.002, 0.01, 0.1)
KAPPAS = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0)
MOST_VALUES = 16
SEEDS = Spec(10, "Seeds", "Runs of each setting. More seeds show finer differences.", 1, 200)
EVALUATIONS = Spec(
    5000, "Evaluations", "New trees that each run may score. Unchanged copies are free.", 10, 10**7
)
FRESH = 1_000_000  # how far apart independent sets of seeds start
FEWEST_FRESH_SEEDS = 10
WALKED_SEEDS = 3  # Walks cost half a run, and vary far less from seed to seed.
SATURATED = 0.95


def axis(name: str, values: Iterable[float]) -> tuple[float, ...]:
    """The values of the setting `name`: checked, sorted, and each once."""
    spec = specs(Settings)[name]
    distinct = sorted({spec.check(name, value) + 0.0 for value in values})  # −0 becomes 0
    if not 1 <= len(distinct) <= MOST_VALUES:
        raise Refusal(f"{name} takes from 1 to {MOST_VALUES} values, not {len(distinct)}")
    return tuple(distinct)


def check_budget(evaluations: int, settings: Settings) -> None:
    if EVALUATIONS.check("evaluations", evaluations) <= settings.population:
        raise Refusal(
            f"evaluations must be above the population of {settings.population}, or generation 0 "
            f"uses up all {evaluations}"
        )


def run_columns(runs: list[tuple[str, Trial, Outcome]], names: Iterable[str]) -> dict[str, Any]:
    """A row for each run: its group, the settings `names`, and what came of it."""
    columns: dict[str, Any] = {"group": [group for group, _, _ in runs]}
    for name in names:
        spell = specs(Settings)[name].spell
        columns[name] = [None if t.random else spell(getattr(t.settings, name)) for _, t, _ in runs]
    columns["seed"] = [trial.seed for _, trial, _ in runs]
    columns["validation_error"] = [outcome.error for _, _, outcome in runs]
    for name in ("size", "evaluations", "mutation_rate", "correlation_length"):
        columns[name] = [getattr(outcome, name) for _, _, outcome in runs]
    return columns


@dataclass(frozen=True)
class Cell:
    """The finished runs of one μ and κ."""

    mu: float
    kappa: float
    errors: tuple[float, ...]
    error: float
    size: float
    correlation_length: float | None
    mutation_rate: float
    stalled: int  # runs that ended short of their budget

    @property
    def saturated(self) -> bool:
        """Nearly every candidate mutated, so a larger μ can change nothing."""
        return self.mutation_rate >= SATURATED


@dataclass(frozen=True)
class Sweep:
    """Every cell runs on the same seeds, from `seed` on, and so from the same first trees."""

    settings: Settings
    mus: tuple[float, ...] = MUS
    kappas: tuple[float, ...] = KAPPAS
    seeds: int = SEEDS.default
    evaluations: int = EVALUATIONS.default
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "mus", axis("mu", self.mus))
        object.__setattr__(self, "kappas", axis("kappa", self.kappas))
        SEEDS.check("seeds", self.seeds)
        SEED.check("seed", self.seed)
        check_budget(self.evaluations, self.settings)

    @cached_property
    def grid(self) -> list[list[Trial]]:
        """[cell, seed]"""
        varied = (replace(self.settings, mu=m, kappa=k) for m in self.mus for k in self.kappas)
        return [
            [
                Trial(settings, nth_seed(self.seed, n), self.evaluations, walk=n < WALKED_SEEDS)
                for n in range(self.seeds)
            ]
            for settings in varied
        ]

    @property
    def fresh_seeds(self) -> int:
        return max(self.seeds, FEWEST_FRESH_SEEDS)

    @property
    def total(self) -> int:
        return len(self.mus) * len(self.kappas) * self.seeds + 3 * self.fresh_seeds

    def trials(self, results: Results) -> list[Trial]:
        """All that are known to be needed. Seed by seed, so a coarse whole map comes first."""
        mapped = [trial for one_seed in zip(*self.grid, strict=True) for trial in one_seed]
        return mapped + [trial for arm in self.confirmation(results).values() for trial in arm]

    def cells(self, results: Results) -> list[Cell]:
        """Those with at least one finished run."""
        finished = ((row[0], [results[t] for t in row if t in results]) for row in self.grid)
        return [_cell(trial, outcomes) for trial, outcomes in finished if outcomes]

    def confirmation(self, results: Results) -> dict[str, list[Trial]]:
        """Once the map is whole: its best cell and two controls, all on the same fresh seeds.

        The best of many cells was partly lucky, so its error in the map is too low.
        """
        if not all(trial in results for row in self.grid for trial in row):
            return {}
        best = min(self.cells(results), key=lambda cell: cell.error)
        arms = {
            "recommended": replace(self.settings, mu=best.mu, kappa=best.kappa),
            "current": self.settings,
            "random": self.settings,
        }
        seeds = [nth_seed(self.seed, FRESH + n) for n in range(self.fresh_seeds)]
        return {
            name: [Trial(settings, s, self.evaluations, random=name == "random") for s in seeds]
            for name, settings in arms.items()
        }

    def columns(self, results: Results) -> dict[str, Any]:
        groups = {"map": [t for row in self.grid for t in row], **self.confirmation(results)}
        runs = [(name, t, results[t]) for name in groups for t in groups[name] if t in results]
        return run_columns(runs, ("mu", "kappa"))


def _cell(trial: Trial, outcomes: list[Outcome]) -> Cell:
    errors = tuple(outcome.error for outcome in outcomes)
    lengths = [o.correlation_length for o in outcomes if o.correlation_length is not None]
    return Cell(
        trial.settings.mu,
        trial.settings.kappa,
        errors,
        typical(errors),
        float(np.median([outcome.size for outcome in outcomes])),
        float(np.median(lengths)) if lengths else None,
        float(np.mean([outcome.mutation_rate or 0 for outcome in outcomes])),
        sum(outcome.evaluations < trial.evaluations for outcome in outcomes),
    )
