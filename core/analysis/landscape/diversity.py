"""How varied a population is, and which inputs it uses, over a run."""

from dataclasses import dataclass

import numpy as np

from core.analysis.landscape.moves import affordable, distinct_ranks
from core.evolve.evaluator import Evaluator
from core.evolve.generation import Generation
from core.evolve.run import Run
from core.model.distance import pair_distances

SAMPLE = 200
OUTPUT_ROWS = 500
MOST_GENERATIONS = 48


@dataclass(frozen=True, eq=False)
class Diversity:
    """`structural` and `semantic` are means over pairs of members: of the tree distance, and of
    the RMS difference of outputs in standard deviations of the target.
    """

    generation: int
    distinct: float  # different trees, as a share of the population
    structural: float
    semantic: float
    inputs: np.ndarray  # each one's share of all leaves


def diversity(generation: Generation, evaluator: Evaluator | None = None) -> Diversity:
    """Distances are estimated from up to `SAMPLE` random pairs; the shares are exact."""
    evaluator, genes = evaluator or generation.evaluator, generation.genes
    shuffled = np.random.default_rng(generation.number).permutation(len(genes))
    sample = genes[shuffled[: affordable(genes, SAMPLE)]]
    each = np.arange(len(sample))
    outputs = evaluator.outputs(sample, generation.settings, OUTPUT_ROWS)
    apart = np.sqrt(np.mean((outputs - np.roll(outputs, 1, axis=0)) ** 2, axis=1))
    leaves = -genes[genes < 0]
    return Diversity(
        generation.number,
        len(distinct_ranks(genes)) / len(genes),
        float(pair_distances(sample, each, np.roll(each, 1)).mean()),
        float(apart.mean()),
        np.bincount(leaves - 1, minlength=evaluator.data.n_inputs) / len(leaves),
    )


def milestones(run: Run, last: Generation) -> list[Generation]:
    """At most `MOST_GENERATIONS` evenly spread generations of `run` before `last`, then `last`.

    They are ones that the history keeps whole, so none is replayed. The stride doubles as the run
    grows, so a later call asks for few that an earlier one did not.
    """
    keyframes = run.history.keyframes.copy()
    numbers = sorted(number for number in keyframes if number < last.number)
    while len(numbers) > MOST_GENERATIONS:
        numbers = numbers[::2]
    return [*(keyframes[number] for number in numbers), last]
