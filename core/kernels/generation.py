"""Steps b, c, e and f of Table 2.3."""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.crossover import cross
from core.kernels.intrinsics import copy
from core.kernels.jit import inner, kernel
from core.kernels.mutation import mutate, replace_alleles
from core.kernels.prefix import START, depth_of, same_genes
from core.kernels.streams import CROSSING, MUTATING, REPLACING, open_stream


@inner
def _outcome(child: np.ndarray, parent: np.ndarray, stack: np.ndarray, rules: Any) -> int:
    size = len(child)
    if size < 3 or size > rules.max_size:
        return r.REJECTED
    if same_genes(child, parent):
        return r.COPY
    if size // 2 > rules.max_depth and depth_of(child, size, stack) > rules.max_depth:
        return r.REJECTED
    return r.NEW


@kernel
def breed(
    children: np.ndarray,
    newborn: np.ndarray,
    births: np.ndarray,
    genes: np.ndarray,
    members: np.ndarray,
    parents: np.ndarray,
    crossovers: int,
    rule_set: np.ndarray,
    generation: int,
    draft: np.ndarray,
    stack: np.ndarray,
    stream: np.ndarray,
) -> None:
    """CrossTrees on the first parents, in pairs, and MutateTrees on the rest: a child each.

    `children` and `births` come zeroed. A copy or a rejected child is its parent again.
    """
    rules = rule_set[0]
    for slot in range(len(births)):
        birth, rank = births[slot], parents[slot]
        own = genes[rank, : members[rank].size]
        birth.parent, birth.mate, birth.locus, birth.mate_locus = rank, -1, -1, -1
        if slot < crossovers:
            birth.mate = parents[slot ^ 1]
            mate = genes[birth.mate, : members[birth.mate].size]
            open_stream(stream, rules.seed, generation, CROSSING, slot // 2)
            size = cross(draft, own, mate, slot % 2 == 1, birth, stream, rules)
            if rules.replace_after_crossover:
                open_stream(stream, rules.seed, generation, REPLACING, slot)
                replace_alleles(draft[:size], stream, rules)
        else:
            open_stream(stream, rules.seed, generation, MUTATING, slot)
            size = mutate(draft, own, birth, stack, stream, rules)
        birth.outcome = _outcome(draft[:size], own, stack, rules)
        newborn[slot] = members[rank]
        if birth.outcome == r.NEW:
            child = newborn[slot]
            child.fitness, child.size, child.born, child.slot = np.nan, size, generation, slot
            own = draft[:size]
        copy(children, slot * children.shape[1], own, 0, len(own))


@inner
def _is_ahead(a: Any, b: Any) -> bool:
    return (a.fitness < b.fitness) | ((a.fitness == b.fitness) & (a.size < b.size))


@inner
def _merge(
    order: np.ndarray, members: np.ndarray, spare: np.ndarray, start: int, middle: int, end: int
) -> None:
    left, right, place = start, middle, start
    while left < middle and right < end:
        a, b = order[np.uint64(left)], order[np.uint64(right)]
        from_right = _is_ahead(members[b], members[a])
        spare[np.uint64(place)] = b if from_right else a
        right += from_right
        left += not from_right
        place += 1
    copy(order, place, order, left, middle - left)
    copy(order, start, spare, start, place - start)


@kernel
def rank(order: np.ndarray, members: np.ndarray, spare: np.ndarray) -> None:
    """A stable merge sort by fitness, then size. The survivors, already in order, merge last."""
    count, ranked = len(members), 1
    for place in range(count):
        order[place] = place
    while ranked < count and not _is_ahead(members[ranked], members[ranked - 1]):
        ranked += 1
    width = 1
    while ranked + width < count:
        for start in range(ranked, count - width, 2 * width):
            _merge(order, members, spare, start, start + width, min(start + 2 * width, count))
        width *= 2
    _merge(order, members, spare, START, ranked, count)


@inner
def summarise(
    row: Any, size_counts: np.ndarray, members: np.ndarray, births: np.ndarray, evaluations: int
) -> None:
    """Fill a zeroed summary `row`, and count each size s in size_counts[s // 2]."""
    count = len(members)
    row.best_fitness, row.best_mse = members[0].fitness, members[0].mse
    row.median_fitness = (members[(count - 1) // 2].fitness + members[count // 2].fitness) / 2
    row.best_size, row.evaluations = members[0].size, evaluations
    total = 0
    for place in range(count):
        total += members[place].size
        size_counts[members[place].size // 2] += 1
    row.mean_size = total / count
    for slot in range(len(births)):
        birth = births[slot]
        row.new += birth.outcome == r.NEW
        row.rejected += birth.outcome == r.REJECTED
        if birth.operator == r.MUTATION:
            row.mutations += 1
            row.mutated += birth.edit != r.NO_EDIT
        elif birth.operator == r.CROSSOVER:
            row.crossovers += 1
            row.kept_whole += birth.locus < 0
