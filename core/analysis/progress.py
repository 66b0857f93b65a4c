"""How a run is doing: its errors on one scale, a baseline for them, and its operators' steps."""

import numpy as np

from core.dataset import Dataset
from core.distance import pair_distances
from core.generation import Generation
from core.kernels import records
from core.run import Run
from core.tree import pack, unpack

BASELINE_ROWS = 20_000
MOST_BIRTHS = 200
OUTPUT_ROWS = 300
MEASURES = {"tree": "Tree distance", "output": "Output distance", "fitness": "Fitness change"}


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
    scaling = data.scaling

    def standardised(part: str) -> tuple[np.ndarray, np.ndarray]:
        X, y = (values[:: len(values) // BASELINE_ROWS + 1] for values in data.part(part))
        inputs = np.c_[np.ones(len(y)), (X - scaling.x_mean) / scaling.x_scale]
        return inputs, (y - scaling.y_mean) / scaling.y_scale

    weights = np.linalg.lstsq(*standardised("train"))[0]
    X, y = standardised("validation" if len(data.validation) else "train")
    return float(np.mean((X @ weights - y) ** 2))


def realised_rates(run: Run, generation: int, window: int = 5) -> tuple[float, float]:
    """The shares mutated and kept whole in the last generations under the same settings."""
    first = max(generation - window + 1, run.change_at(generation).generation)
    recent = run.history.summaries[first : generation + 1]
    pairs = ("mutated", "mutations"), ("kept_whole", "crossovers")
    mutated, whole = (recent[a].sum() / n if (n := recent[b].sum()) else np.nan for a, b in pairs)
    return float(mutated), float(whole)


def parent_to_child(before: Generation, after: Generation, measure: str) -> list[np.ndarray]:
    """One of MEASURES for the children of mutation, and for those of crossover.

    Output distance is an RMS in the target's standard deviations; fitness change is log₁₀ of the
    child's over the parent's.
    """
    slots = np.arange(0, len(after.birth_records), len(after.birth_records) // MOST_BIRTHS + 1)
    births, children = after.birth_records[slots], after.child_ranks[slots]
    new = births["outcome"] == records.NEW
    values, count = np.zeros(len(slots)), int(new.sum())
    parents, children = before.genes[births["parent"][new]], children[new]
    if parents.shape[1] != after.genes.shape[1]:
        parents = pack(map(unpack, parents), after.genes.shape[1])
    genes = np.concatenate((parents, after.genes[children]))
    if measure == "tree":
        values[new] = pair_distances(genes, np.arange(count), count + np.arange(count))
    elif measure == "output":
        outputs = after.fitter.outputs(genes, after.settings, OUTPUT_ROWS)
        values[new] = np.sqrt(np.mean((outputs[:count] - outputs[count:]) ** 2, axis=1))
    else:  # The parents are scored again, in case the fitness function has just changed.
        scores = after.fitter.score([unpack(row) for row in genes], after.settings)["fitness"]
        errors = as_error(scores, after.settings.fitness, len(after.fitter.data.train))
        logs = np.log10(np.clip(errors, 1e-30, 1e30))
        values[new] = logs[count:] - logs[:count]
    return [values[births["operator"] == code] for code in (records.MUTATION, records.CROSSOVER)]
