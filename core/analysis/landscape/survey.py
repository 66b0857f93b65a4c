"""Every operator measured around one generation, at a cost that a large table does not raise."""

from dataclasses import dataclass, replace

from core.analysis.explanation import sample_rows
from core.analysis.landscape.autocorrelation import Autocorrelation, autocorrelation
from core.analysis.landscape.moves import single_moves
from core.analysis.landscape.walks import CROSSOVER, MUTATION, Moves, walk_fitness
from core.data.dataset import Dataset
from core.evolve.evaluator import Evaluator
from core.evolve.generation import Generation
from core.evolve.settings import Settings

MOST_ROWS = 2000
CACHE_MB = 8
LAGS = 8


def probing_evaluator(data: Dataset) -> Evaluator:
    """An evaluator on up to `MOST_ROWS` training rows, so that the run never waits for its own."""
    if len(data.train) > MOST_ROWS:
        rows = data.train[sample_rows(len(data.train), MOST_ROWS)]
        data = replace(data, train=rows, validation=rows[:0], test=rows[:0])
    return Evaluator(data, cache_mb=CACHE_MB)


@dataclass(frozen=True, eq=False)
class Survey:
    """`attempts` are made at the given μ. `changes` are the new trees of as many that all fire."""

    per_attempt: Autocorrelation
    per_change: Autocorrelation
    attempts: Moves
    changes: Moves


def survey(generation: Generation, settings: Settings, mutation: str | None) -> Survey:
    """Of the mutation with that name, or of crossover if it is None.

    The seed is fixed, so that two surveys differ by their settings and not by their luck.
    """
    share = MUTATION if mutation else CROSSOVER
    settings = replace(settings, mutation=mutation or settings.mutation)
    per_attempt, per_change = (
        autocorrelation(walk_fitness(generation, settings, 0, share, per_change=real), LAGS)
        for real in (False, True)
    )
    attempts = single_moves(generation, settings, 0, share)
    fired = single_moves(generation, replace(settings, mu=1.0), 0, share) if mutation else attempts
    new = fired.changed
    changes = Moves(fired.parent[new], fired.child[new], new[new])
    return Survey(per_attempt, per_change, attempts, changes)
