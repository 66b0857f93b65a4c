"""Step 2 of Table 2.3, for as many generations as there is room for."""

import numpy as np

from core.kernels.evaluation import evaluate
from core.kernels.generation import breed, rank, summarise
from core.kernels.intrinsics import copy
from core.kernels.jit import inner, kernel
from core.kernels.selection import select


@inner
def _clear(genes: np.ndarray) -> None:
    for place in range(genes.size):
        genes.flat[place] = 0


@kernel
def evolve(
    progresses: np.ndarray,
    first_number: int,
    rule_set: np.ndarray,
    replaying: bool,
    batch: tuple[np.ndarray, ...],
    before: tuple[np.ndarray, np.ndarray],
    line: tuple[np.ndarray, np.ndarray],
    scratch: tuple[np.ndarray, ...],
    no_weights: np.ndarray,
    passes: int,
    cache: tuple[np.ndarray, ...],
) -> bool:
    """Fill `batch` with the generations after `before`; a replay reads their orders from it.

    The survivors and then the children stand in `line`, where they are scored. If that takes over
    so many `passes`, it returns False, and goes on from `progresses[0]` when called again.
    """
    progress, rules = progresses[0], rule_set[0]
    all_genes, all_members, all_births, orders, summaries, size_counts = batch
    line_genes, line_members = line
    parents, wheel, draft, stack, stream, spare = scratch
    count, width = line_genes.shape
    survivors = count - len(parents)
    for index in range(progress.finished, len(orders)):
        births, order, number = all_births[index], orders[index], first_number + index
        if not progress.bred:
            genes, members = (all_genes[index - 1], all_members[index - 1]) if index else before
            copy(line_members, 0, members, 0, survivors)
            copy(line_genes, 0, genes, 0, survivors * width)
            children = line_genes[survivors:]
            _clear(children)
            select(parents, members, rule_set, number, wheel, stream)
            breed(
                children,
                line_members[survivors:],
                births,
                genes,
                members,
                parents,
                count // 4,
                rule_set,
                number,
                draft,
                stack,
                stream,
            )
            progress.bred, progress.scored = True, survivors

        progress.scored, evaluated, passes = evaluate(
            line_genes,
            line_members,
            no_weights,
            progress.scored,
            rules.fitness,
            rules.ridge,
            passes,
            cache,
        )
        progress.evaluations += evaluated
        if progress.scored < count:
            return False

        if not replaying:
            rank(order, line_members, spare)
        genes, members = all_genes[index], all_members[index]
        for place in range(count):
            members[place] = line_members[order[place]]
            copy(genes, place * width, line_genes, order[place] * width, width)
        summarise(summaries[index], size_counts[index], members, births, progress.evaluations)
        progress.finished, progress.bred = index + 1, False
    return True
