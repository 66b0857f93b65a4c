"""The loop of Table 2.3 (Nikolaev & Iba, 2006), as pure steps from generation to generation."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.evolve import operators
from core.evolve.evaluator import NO_WEIGHTS, Evaluator, unscored
from core.evolve.generation import Generation
from core.evolve.settings import Settings, kernel_rules
from core.kernels import records
from core.kernels.loop import evolve
from core.kernels.streams import new_stream
from core.model.tree import Tree
from core.support.refusal import Refusal

ORDER = np.uint16
BATCH_BYTES = 2**20
PASSES_A_CHILD = 10  # over the rows, roughly
PATIENCE = 20  # A run that breeds so many children for each evaluation has stalled on copies.
Line = tuple[np.ndarray, np.ndarray]  # genes and member records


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


class Batch(NamedTuple):
    """Consecutive generations with the same settings, and a row of each log for each."""

    generations: list[Generation]
    summaries: np.ndarray
    size_counts: np.ndarray
    orders: np.ndarray


def first_batch(evaluator: Evaluator, settings: Settings, seed: int) -> Batch:
    """Step 1: create, evaluate and rank."""
    genes = operators.create(settings.population, settings, evaluator.data.n_inputs, seed)
    line, births = (genes, unscored(genes)), np.zeros((1, 0), records.BIRTH)
    return _evolve(evaluator, Change(0, settings, seed), 0, 0, line, line, births, None)


def first_generation(evaluator: Evaluator, settings: Settings, seed: int) -> Generation:
    return first_batch(evaluator, settings, seed).generations[0]


def next_batch(
    before: Generation, change: Change, most: int, orders: np.ndarray | None = None
) -> Batch:
    """Step 2, from once to `most` times.

    A replay passes the recorded `orders` from here on, so that rounding cannot lead it elsewhere.
    """
    settings, old, number = change.settings, before.settings, before.number + 1
    evaluator, children = before.evaluator, len(before.members) // 2
    ranked = _with_width(before.genes, settings.max_size), before.members
    injected = change.injected if number == change.generation else ()
    rescored = (settings.fitness, settings.ridge) != (old.fitness, old.ridge)
    if injected or rescored or operators.uses_plugins(settings):
        line, births = _line_up(ranked, change, number, evaluator.data.n_inputs, injected)
        if rescored:
            line[1]["fitness"] = np.nan
    else:
        # A batch is made whole or not at all, so it is kept to about one slice of work.
        affordable = evaluator.slice_passes // (PASSES_A_CHILD * children)
        count = min(most, affordable, BATCH_BYTES // before.nbytes)
        line, births = None, np.zeros((max(1, count), children), records.BIRTH)
    return _evolve(evaluator, change, number, before.evaluations, ranked, line, births, orders)


def generations_within(generation: Generation, budget: int) -> int:
    """How many more a run surely needs for `budget` evaluations; 0 once it has them, or stalls."""
    children, left = len(generation.members) // 2, budget - generation.evaluations
    until_stalled = PATIENCE * budget // children + 1 - generation.number
    if left <= 0 or until_stalled <= 0:
        return 0
    return min(max(1, left // children), until_stalled)


def _line_up(
    ranked: Line, change: Change, number: int, n_inputs: int, injected: tuple[Tree, ...]
) -> tuple[Line, np.ndarray]:
    """The survivors and children of a generation that Python has a hand in, and its births."""
    (genes, members), settings, seed = ranked, change.settings, change.seed
    count = len(members)
    parents = operators.select(members, count // 2, settings, n_inputs, seed, number)
    offspring = operators.breed(
        genes, members, parents, count // 4, settings, n_inputs, seed, number
    )
    children, child_members, births = offspring
    for slot, tree in zip(range(len(births) - 1, -1, -1), injected, strict=False):
        births[slot] = 1, 0, 0, 0, parents[slot], -1, -1, -1, records.INJECTION, 0, 0
        operators.place(offspring, slot, tree, number)
    line_genes, line_members = genes.copy(), members.copy()
    line_genes[-len(births) :], line_members[-len(births) :] = children, child_members
    return (line_genes, line_members), births[None]


def _evolve(
    evaluator: Evaluator,
    change: Change,
    number: int,
    evaluations: int,
    ranked: Line,
    line: Line | None,
    births: np.ndarray,
    recorded: np.ndarray | None,
) -> Batch:
    """A generation from `number` on for each row of `births`. A given `line` is the first one's."""
    settings, count, (population, width) = change.settings, len(births), ranked[0].shape
    progress = np.array([(0, evaluations, 0, line is not None)], records.PROGRESS)
    genes = np.empty((count, population, width), records.GENE)
    members = np.empty((count, population), records.MEMBER)
    orders = np.empty((count, population), ORDER) if recorded is None else recorded[:count].copy()
    summaries = np.zeros(count, records.SUMMARY)
    size_counts = np.zeros((count, width // 2 + 1), np.uint16)
    stack = operators.new_stack(settings)
    arguments = (
        progress,
        number,
        kernel_rules(settings, evaluator.data.n_inputs, change.seed),
        recorded is not None,
        (genes, members, births, orders, summaries, size_counts),
        ranked,
        line or (np.empty_like(ranked[0]), np.empty_like(ranked[1])),
        (
            np.empty(population // 2, np.int64),
            np.empty(population),
            np.empty(len(stack), records.GENE),
            stack,
            new_stream(),
            np.empty(population, ORDER),
        ),
        NO_WEIGHTS,
    )
    while not evaluator.run_slice(evolve, *arguments):
        pass
    generations = [
        Generation(
            number + k, spent, settings, genes[k], members[k], births[k], orders[k], evaluator
        )
        for k, spent in enumerate(summaries["evaluations"].tolist())
    ]
    return Batch(generations, summaries, size_counts, orders)


def _with_width(genes: np.ndarray, width: int) -> np.ndarray:
    if genes.shape[1] == width:
        return genes
    if genes[:, width:].any():
        raise Refusal(f"max_size cannot be {width} while a larger tree lives")
    return np.pad(genes[:, :width], ((0, 0), (0, max(0, width - genes.shape[1]))))
