"""How a run is doing: its errors on one scale, a baseline for them, and its operators' steps."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.evolve.generation import Generation
from core.evolve.run import Run
from core.kernels import records
from core.model.distance import pair_distances
from core.model.tree import pack, unpack

BASELINE_ROWS = 20_000
MOST_BIRTHS = 24  # of a generation, whose distances are measured
OUTPUT_ROWS = 300
MEASURES = {"tree": "nodes changed", "output": "change in outputs", "fitness": "change in error"}


def as_error(fitness: np.ndarray, kind: str, rows: int) -> np.ndarray:
    """On the scale of an MSE, in the same order. Only MDL needs it: exp(2·MDL/N)."""
    return np.exp(np.minimum(2 * fitness / rows, 700)) if kind == "mdl" else np.array(fitness)


def fitness_curve(run: Run, column: str, generations: np.ndarray) -> np.ndarray:
    """A fitness column of the history, each generation's by the fitness function of its time."""
    values = run.history.summaries[column][generations]
    starts = [change.generation for change in run.changes]
    is_mdl = np.array([change.settings.fitness == "mdl" for change in run.changes])
    mdl = is_mdl[np.searchsorted(starts, generations, side="right") - 1]
    values[mdl] = as_error(values[mdl], "mdl", len(run.data.train))
    return values


def linear_error(data: Dataset) -> float:
    """Least squares' MSE over the target's variance: on the validation rows, if there are any."""
    X, y = data.standardised("train", BASELINE_ROWS)
    weights = np.linalg.lstsq(np.c_[np.ones(len(y)), X], y)[0]
    X, y = data.standardised(data.choosing_part, BASELINE_ROWS)
    return float(np.mean((weights[0] + X @ weights[1:] - y) ** 2))


def realised_rates(run: Run, generation: int, window: int = 5) -> tuple[float, float]:
    """The shares mutated and kept whole in the last generations under the same settings."""
    first = max(generation - window + 1, run.change_at(generation).generation)
    recent = run.history.summaries[first : generation + 1]
    pairs = ("mutated", "mutations"), ("kept_whole", "crossovers")
    mutated, whole = (recent[a].sum() / n if (n := recent[b].sum()) else np.nan for a, b in pairs)
    return float(mutated), float(whole)


@dataclass(frozen=True, eq=False)
class Children:
    """Those that one operator made in a generation, without unchanged and rejected ones."""

    count: int
    better: int  # than their first parent
    steps: np.ndarray  # from the parent, for a sample of them


def parent_to_child(before: Generation, after: Generation, measure: str) -> list[Children]:
    """The children of mutation and of crossover, by one of MEASURES.

    Output distance is an RMS in the target's standard deviations; fitness change is log₁₀ of the
    child's over the parent's.
    """
    births, found = after.birth_records, []
    for operator in (records.MUTATION, records.CROSSOVER):
        chosen = (births["outcome"] == records.NEW) & (births["operator"] == operator)
        parents, children = births["parent"][chosen], after.child_ranks[chosen]
        old, new = before.members["fitness"][parents], after.members["fitness"][children]
        if len(old) and before.settings != after.settings:  # The fitness may be another one.
            trees = list(map(unpack, before.genes[parents]))
            old = after.evaluator.score(trees, after.settings)["fitness"]
        sample = slice(None, None, 2 * len(parents) // MOST_BIRTHS + 1)
        if measure == "fitness":
            errors = as_error(
                np.array([old, new]), after.settings.fitness, len(after.evaluator.data.train)
            )
            steps = np.diff(np.log10(np.clip(errors, 1e-30, 1e30)), axis=0)[0]
        else:
            steps = _distances(
                before.genes[parents[sample]], after.genes[children[sample]], after, measure
            )
        found.append(Children(len(parents), int(np.count_nonzero(new < old)), steps))
    return found


def _distances(
    parents: np.ndarray, children: np.ndarray, like: Generation, measure: str
) -> np.ndarray:
    count = len(parents)
    if count == 0:
        return np.zeros(0)
    if parents.shape[1] != children.shape[1]:
        parents = pack(map(unpack, parents), children.shape[1])
    genes = np.concatenate((parents, children))
    if measure == "tree":
        return pair_distances(genes, np.arange(count), count + np.arange(count))
    outputs = like.evaluator.outputs(genes, like.settings, OUTPUT_ROWS)
    return np.sqrt(np.mean((outputs[:count] - outputs[count:]) ** 2, axis=1))
