"""The loop of Table 2.3 (Nikolaev & Iba, 2006), as pure steps from generation to generation."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from core.evolve import operators
from core.evolve.evaluator import Evaluator, unscored
from core.evolve.generation import Generation
from core.evolve.settings import Settings
from core.kernels import generation as kernels
from core.kernels import records
from core.model.tree import Tree
from core.support.refusal import Refusal

ORDER = np.uint16


@dataclass(frozen=True)
class Change:
    """From `generation` on, a run breeds with these settings and this seed.

    The `injected` trees take the places of that generation's last children.
    """

    generation: int
    settings: Settings
    seed: int
    injected: tuple[Tree, ...] = ()


def change_at(changes: list[Change], generation: int) -> Change:
    """The change in force when `generation` is bred."""
    return changes[bisect_right(changes, generation, key=lambda change: change.generation) - 1]


def first_generation(evaluator: Evaluator, settings: Settings, seed: int) -> Generation:
    """Step 1: create, evaluate and rank."""
    genes = operators.create(settings.population, settings, evaluator.data.n_inputs, seed)
    members, births = unscored(genes), np.zeros(0, records.BIRTH)
    evaluations = evaluator.evaluate(genes, members, settings)
    genes, members, order = _replace_worst(genes, members, genes, members, None)
    return Generation(0, evaluations, settings, genes, members, births, order, evaluator)


def next_generation(
    before: Generation, change: Change, order: np.ndarray | None = None
) -> Generation:
    """Step 2. A replay passes the recorded `order`, so rounding cannot lead it elsewhere."""
    settings, seed, number = change.settings, change.seed, before.number + 1
    n_inputs, count = before.evaluator.data.n_inputs, len(before.members)
    genes = _with_width(before.genes, settings.max_size)

    parents = operators.select(before.members, count // 2, settings, n_inputs, seed, number)
    offspring = operators.breed(
        genes, before.members, parents, count // 4, settings, n_inputs, seed, number
    )
    children, child_members, births = offspring
    if number == change.generation:
        for slot, tree in zip(range(len(births) - 1, -1, -1), change.injected, strict=False):
            births[slot] = 1, 0, 0, 0, parents[slot], -1, -1, -1, records.INJECTION, 0, 0
            operators.place(offspring, slot, tree, number)

    evaluator, members = before.evaluator, before.members
    evaluations = before.evaluations
    if (settings.fitness, settings.ridge) != (before.settings.fitness, before.settings.ridge):
        members = members[: count - len(births)].copy()
        members["fitness"] = child_members["fitness"] = np.nan
        evaluations += evaluator.evaluate(genes, members, settings)
    evaluations += evaluator.evaluate(children, child_members, settings)

    genes, members, order = _replace_worst(genes, members, children, child_members, order)
    return Generation(number, evaluations, settings, genes, members, births, order, evaluator)


def _replace_worst(
    old_genes: np.ndarray,
    old_members: np.ndarray,
    children: np.ndarray,
    child_members: np.ndarray,
    recorded: np.ndarray | None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ranked genes and members, and their order."""
    count = len(old_genes)
    genes, members = np.empty_like(old_genes), np.empty(count, records.MEMBER)
    order = np.empty(count, ORDER) if recorded is None else recorded
    kernels.replace_worst(
        genes,
        members,
        order,
        recorded is not None,
        old_genes,
        old_members,
        children,
        child_members,
        np.empty(count, ORDER),
    )
    return genes, members, order


def _with_width(genes: np.ndarray, width: int) -> np.ndarray:
    if genes.shape[1] == width:
        return genes
    if genes[:, width:].any():
        raise Refusal(f"max_size cannot be {width} while a larger tree lives")
    return np.pad(genes[:, :width], ((0, 0), (0, max(0, width - genes.shape[1]))))
