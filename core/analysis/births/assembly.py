"""How a network assembles its answer: each node's output, and what an improvement changed."""

import numpy as np

from core.analysis.births.ancestry import belongs
from core.analysis.births.variation import OWN, Variation
from core.evolve.generation import Individual
from core.evolve.run import Run
from core.model.model import Model
from core.model.polynomials import POWERS


def node_outputs(model: Model, X: np.ndarray) -> np.ndarray:
    """[node, row] in the target's units, for the nodes in prefix order. The guard acts."""
    tree, scaling = model.tree, model.scaling
    values = np.empty((tree.size, len(X)))
    for locus in reversed(range(tree.size)):
        if (gene := tree.genes[locus]) < 0:
            value = (X[:, -gene - 1] - scaling.x_mean[-gene - 1]) / scaling.x_scale[-gene - 1]
        else:
            a, b = values[locus + 1], values[tree.ends[locus + 1]]
            w = model.weights[locus].tolist()
            value = w[0] + a * (w[1] + w[3] * b + w[4] * a) + b * (w[2] + w[5] * b)
        low, high = model.bounds[locus]
        np.minimum(np.maximum(value, low), high, out=values[locus])
    return scaling.y_mean + scaling.y_scale * values[list(tree.nodes)]


def child_weights(model: Model) -> np.ndarray:
    """For each locus, the norm of those weights of its parent whose terms read it."""
    norms, found = np.sqrt(model.weights**2 @ (np.array(POWERS) > 0)), np.zeros(model.tree.size)
    for locus in model.tree.nodes:
        found[list(model.tree.children(locus))] = norms[locus]
    return found


def changed_loci(run: Run, individual: Individual) -> list[int]:
    """Those that its birth changed, or took from the mate."""
    if individual.born == 0 or not belongs(individual, run):
        return []
    before, after = run.at(individual.born - 1), run.at(individual.born)
    birth = after.birth(individual.slot)
    if birth.operator == "injection":
        return []
    variation = Variation.of(birth, before, after)
    changed = [locus for locus, role in enumerate(variation.roles[-1]) if role != OWN]
    # A deletion leaves no new vertex, so mark where it was.
    return changed or [min(birth.locus or 0, individual.tree.size - 1)]
