"""The compiled operators on packed trees, for the run and for anything that studies them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from core.evolve.evaluator import unscored
from core.evolve.registry import MUTATIONS, SELECTIONS
from core.evolve.settings import Settings, kernel_rules
from core.kernels import creation, generation, records, selection
from core.kernels.streams import MUTATING, SELECTING, new_stream
from core.model.tree import Tree, pack, unpack
from core.support.refusal import Refusal

Offspring = tuple[np.ndarray, np.ndarray, np.ndarray]  # genes, member records, birth records
MOST_ATTEMPTS = 1000


def new_stack(settings: Settings) -> np.ndarray:
    return np.empty(2 * settings.max_size + 16, np.int64)


@cache
def shape_counts(max_depth: int, max_nodes: int) -> np.ndarray:
    """counts[d, m]: the shapes with m polynomial nodes and depth at most d."""
    counts = np.zeros((max_depth + 1, max_nodes + 1))
    counts[:, 0] = 1
    for depth in range(1, max_depth + 1):
        counts[depth, 1:] = np.convolve(counts[depth - 1], counts[depth - 1])[:max_nodes]
    return counts


def create(count: int, settings: Settings, n_inputs: int, seed: int) -> np.ndarray:
    """RandomTrees of Table 2.3."""
    genes = np.zeros((count, settings.max_size), records.GENE)
    shapes = shape_counts(settings.max_depth, settings.max_size // 2)
    rules = kernel_rules(settings, n_inputs, seed)
    creation.create(genes, rules, shapes, new_stack(settings), new_stream())
    return genes


def select(
    members: np.ndarray, count: int, settings: Settings, n_inputs: int, seed: int, number: int
) -> np.ndarray:
    """Select of Table 2.3: the ranks of `count` parents for generation `number`."""
    if custom := SELECTIONS.entries[settings.selection].function:
        rng = np.random.default_rng([seed, number, SELECTING])
        ranks = np.asarray(custom(members["fitness"].copy(), count, rng))
        whole = ranks.shape == (count,) and ranks.dtype.kind in "iu"
        if not (whole and ranks.min() >= 0 and ranks.max() < len(members)):
            raise Refusal(
                f"selection {settings.selection!r} must return {count} whole numbers from 0 to "
                f"{len(members) - 1}"
            )
        return ranks.astype(np.int64)
    parents, rules = np.empty(count, np.int64), kernel_rules(settings, n_inputs, seed)
    selection.select(parents, members, rules, number, np.empty(len(members)), new_stream())
    return parents


def breed(
    genes: np.ndarray,
    members: np.ndarray,
    parents: np.ndarray,
    crossovers: int,
    settings: Settings,
    n_inputs: int,
    seed: int,
    number: int,
) -> Offspring:
    """One child for each row number in `parents` (int64), within the caps if the parents are.

    The first `crossovers` are crossed, slot k with slot k ^ 1; the rest go to mutation. New
    children have a NaN fitness; copies and rejected ones keep their parent's record.
    """
    count, stack = len(parents), new_stack(settings)
    children = np.zeros((count, genes.shape[1]), records.GENE)
    child_members, births = np.empty(count, records.MEMBER), np.zeros(count, records.BIRTH)
    generation.breed(
        children,
        child_members,
        births,
        genes,
        members,
        parents,
        crossovers,
        kernel_rules(settings, n_inputs, seed),
        number,
        np.empty(len(stack), records.GENE),
        stack,
        new_stream(),
    )
    offspring = children, child_members, births
    if custom := MUTATIONS.entries[settings.mutation].function:
        for slot in np.flatnonzero(births["edit"] == records.CUSTOM).tolist():
            parent = unpack(children[slot])
            rng = np.random.default_rng([seed, number, MUTATING, slot])
            child = custom(parent, rng, n_inputs, settings)
            if not isinstance(child, Tree) or -min(child.genes) > n_inputs:
                raise Refusal(
                    f"mutation {settings.mutation!r} must return a Tree on x1 to x{n_inputs}, "
                    f"not {child!r:.80}"
                )
            if not within_caps(child, settings):
                births["outcome"][slot] = records.REJECTED
            elif child != parent:
                place(offspring, slot, child, number)
    return offspring


def uses_plugins(settings: Settings) -> bool:
    chosen = SELECTIONS.entries[settings.selection], MUTATIONS.entries[settings.mutation]
    return any(operator.function for operator in chosen)


def child_of(parents: Sequence[Tree], settings: Settings, n_inputs: int, seed: int) -> Tree:
    """The first new tree within the caps from mutation of one parent, or crossover of two."""
    for tree in parents:
        check_caps(tree, settings)
    genes, rows = pack(parents, settings.max_size), np.arange(len(parents), dtype=np.int64)
    crossovers, always = 2 * (len(parents) - 1), replace(settings, mu=1.0)
    for attempt in range(MOST_ATTEMPTS):
        children, _, births = breed(
            genes, unscored(genes), rows, crossovers, always, n_inputs, seed, attempt
        )
        if births["outcome"][0] == records.NEW:
            return unpack(children[0])
    raise Refusal(f"{MOST_ATTEMPTS:,} attempts gave no new tree within this run's caps")


def place(offspring: Offspring, slot: int, tree: Tree, number: int) -> None:
    """Make `tree` the new child in `slot`."""
    children, child_members, births = offspring
    children[slot] = pack([tree], children.shape[1])[0]
    child_members[slot] = np.nan, np.nan, tree.size, 0, number, slot
    births["outcome"][slot] = records.NEW


def within_caps(tree: Tree, settings: Settings) -> bool:
    return 3 <= tree.size <= settings.max_size and tree.depth <= settings.max_depth


def check_caps(tree: Tree, settings: Settings) -> None:
    if not within_caps(tree, settings):
        raise Refusal(
            f"a tree of size {tree.size} and depth {tree.depth} is over this run's caps "
            f"of {settings.max_size} and {settings.max_depth}"
        )
