"""Checks on arrays from outside. Kernels test no bounds, so they get only what has passed here."""

import numpy as np

from core.evolve.generation import Generation
from core.kernels import records
from core.kernels.prefix import depth_of
from core.model.polynomials import POLYNOMIALS
from core.support.refusal import Refusal


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Refusal(problem)


def within(values: np.ndarray, low: float, high: float) -> bool:
    return bool(np.all((values >= low) & (values <= high)))


def check_orders(orders: np.ndarray) -> None:
    ranks = np.arange(orders.shape[1], dtype=orders.dtype)
    require(np.all(np.sort(orders, axis=1) == ranks), "a ranking is not a permutation")


def check_generation(generation: Generation) -> None:
    """Its trees are whole and within the caps, and its records point at things that exist."""
    genes, members, births = generation.genes, generation.members, generation.birth_records
    settings, last = generation.settings, len(members) - 1
    name, sizes = f"generation {generation.number}", members["size"]

    require(
        within(genes, -generation.evaluator.data.n_inputs, len(POLYNOMIALS)),
        f"{name} holds an unknown input or polynomial",
    )
    require(within(sizes, 3, settings.max_size), f"{name} holds a tree of an impossible size")
    loci = np.arange(genes.shape[1])
    unfinished = np.cumsum(np.sign(genes), axis=1, dtype=np.int16) >= 0
    require(
        np.array_equal(genes != 0, loci < sizes[:, None])
        and np.array_equal(unfinished, loci < sizes[:, None] - 1),
        f"{name} holds genes that are not a tree",
    )
    stack = np.empty(settings.max_size, np.int64)
    for rank in np.flatnonzero(sizes // 2 > settings.max_depth):
        depth = depth_of(genes[rank], int(sizes[rank]), stack)
        require(depth <= settings.max_depth, f"{name} holds a tree that is too deep")

    require(np.all(members["fitness"] > -np.inf), f"{name} holds a tree without a fitness")
    for values, low, high in (
        (members["mse"], 0, np.inf),
        (members["n_weights"], 1, 3 * settings.max_size),
        (members["born"], 0, generation.number),
        (members["slot"], 0, last),
        (births["parent"], 0, last),
        (births["mate"], -1, last),
        (births["locus"], -1, settings.max_size - 1),
        (births["mate_locus"], -1, settings.max_size - 1),
        (births["operator"], 0, len(records.OPERATORS) - 1),
        (births["edit"], 0, len(records.EDITS) - 1),
        (births["outcome"], 0, len(records.OUTCOMES) - 1),
    ):
        require(within(values, low, high), f"{name} holds a record that is out of range")
