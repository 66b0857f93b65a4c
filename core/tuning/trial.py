"""One run on a fixed budget of evaluations: the unit of work of every study."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from core.analysis.landscape.autocorrelation import correlation_length
from core.data.dataset import Dataset
from core.evolve.evaluator import Evaluator
from core.evolve.generation import Generation
from core.evolve.loop import Change, first_generation, generations_within, next_batch
from core.evolve.settings import Settings
from core.kernels import records
from core.model.tree import Tree
from core.support.fields import SEED, specs
from core.support.refusal import Refusal


@dataclass(frozen=True)
class Trial:
    """With the data, these fields fix every bit of the outcome."""

    settings: Settings
    seed: int
    evaluations: int
    points: int = 1  # how often the validation error is read
    walk: bool = False  # also measure the correlation length
    random: bool = False  # draw every tree afresh instead of breeding


@dataclass(frozen=True)
class Outcome:
    """`curve` is the fittest tree's validation MSE over the training variance, at `checkpoints`."""

    curve: tuple[float, ...]
    size: int
    evaluations: int  # below the budget if the run stalled
    mutation_rate: float | None
    correlation_length: float | None
    generations: tuple[int, ...] = field(default=(), compare=False)  # at the checkpoints

    @property
    def error(self) -> float:
        return self.curve[-1]


def checkpoints(evaluations: int, points: int) -> list[int]:
    return [-(-evaluations * point // points) for point in range(1, points + 1)]


def nth_seed(seed: int, offset: int) -> int:
    return (seed + offset) % (int(SEED.high) + 1)


def require_validation(data: Dataset) -> None:
    if len(data.validation) == 0:
        raise Refusal("tuning compares errors on validation rows, but this data has none")


def run_trial(data: Dataset, trial: Trial) -> Outcome:
    """The same search as `Run(data, trial.settings, trial.seed)`, without its history."""
    require_validation(data)
    settings, marks = trial.settings, checkpoints(trial.evaluations, trial.points)
    evaluator = Evaluator(data, settings.population)
    first = first_generation(evaluator, settings, trial.seed)
    leaders: list[Tree] = []
    reached: list[int] = []
    spent = mutated = candidates = 0
    for generation in (_drawn if trial.random else _bred)(first, trial):
        for mark in marks[len(leaders) :]:
            if mark > generation.evaluations:
                break
            leaders.append(_fittest(generation, mark - spent))
            reached.append(generation.number)
        spent, births = generation.evaluations, generation.birth_records
        edits = births["edit"][births["operator"] == records.MUTATION]
        mutated += int(np.count_nonzero(edits != records.NO_EDIT))
        candidates += len(edits)
        if spent >= trial.evaluations:
            break
    reached += [generation.number] * (len(marks) - len(leaders))
    leaders += [generation.best.tree] * (len(marks) - len(leaders))

    held = data.part("validation")
    errors = {t: evaluator.model(t, settings).squared_errors(*held).mean() for t in set(leaders)}
    length = correlation_length(first, settings, trial.seed) if trial.walk else np.nan
    return Outcome(
        tuple(float(errors[tree]) for tree in leaders),
        leaders[-1].size,
        min(spent, trial.evaluations),
        mutated / candidates if candidates else None,
        None if np.isnan(length) else float(length),
        tuple(reached),
    )


def warm_up(walks: bool = True) -> None:
    """Compile into the cache on disk here, or else every worker would do so at once."""
    X = np.random.default_rng(0).random((12, 3))
    data = Dataset.from_arrays(X[:, 1:], X[:, 0], validation=0.25)
    for random in (False, True):
        run_trial(
            data, Trial(Settings(population=8), 0, 20, walk=walks and not random, random=random)
        )


def _bred(generation: Generation, trial: Trial) -> Iterator[Generation]:
    change = Change(0, trial.settings, trial.seed)
    yield generation
    while needed := generations_within(generation, trial.evaluations):
        batch = next_batch(generation, change, needed)
        yield from batch.generations
        generation = batch.generations[-1]


def _drawn(first: Generation, trial: Trial) -> Iterator[Generation]:
    """Random search: fresh batches beside the best so far.

    They hold, in turn, trees of every size within the caps and trees like generation 0's. Either
    kind alone would be too easy to beat on some tables.
    """
    size = min(trial.settings.max_size // 2 + 2, int(specs(Settings)["initial_size"].high))
    kinds = trial.settings, replace(trial.settings, creation="grammar", initial_size=size)
    rng, kept = np.random.default_rng(trial.seed), first
    yield first
    for number in count(1):
        batch = first_generation(
            first.evaluator, kinds[number % 2], int(rng.integers(int(SEED.high)))
        )
        batch.members["born"] = number
        members = np.concatenate((kept.members[:1], batch.members))
        order = np.argsort(members["fitness"], kind="stable")
        kept = replace(
            batch,
            number=number,
            evaluations=kept.evaluations + batch.evaluations,
            genes=np.concatenate((kept.genes[:1], batch.genes))[order],
            members=members[order],
        )
        yield kept


def _fittest(generation: Generation, allowed: int) -> Tree:
    """Only the first `allowed` new trees count, so that budgets are equal to the evaluation."""
    members = generation.members
    new = np.flatnonzero(members["born"] == generation.number)
    too_late = new[np.argsort(members["slot"][new])[allowed:]]
    return generation.individual(int(np.setdiff1d(np.arange(len(members)), too_late)[0])).tree
