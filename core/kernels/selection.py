"""Select of Table 2.3, on a population ranked best first."""

import numpy as np

from core.kernels import records as r
from core.kernels.jit import inner, kernel
from core.kernels.prefix import START
from core.kernels.streams import SELECTING, below, open_stream, uniform


@inner
def _fill_wheel(wheel: np.ndarray, members: np.ndarray, by_rank: bool) -> None:
    """Cumulative shares: n − rank, or the margin over the worst finite fitness."""
    count = len(members)
    finite = count
    while members[0].fitness < members[finite - 1].fitness == np.inf:
        finite -= 1
    worst = members[finite - 1].fitness
    level = members[0].fitness == worst
    total = 0.0
    for rank in range(count):
        if by_rank:
            total += count - rank
        elif rank < finite:
            total += 1.0 if level else worst - members[rank].fitness
        wheel[rank] = total


@inner
def _spin(wheel: np.ndarray, stream: np.ndarray) -> int:
    mark = uniform(stream) * wheel[-1]
    low, high = 0, len(wheel) - 1
    while low < high:
        middle = (low + high) // 2
        if wheel[middle] > mark:
            high = middle
        else:
            low = middle + 1
    return low


@kernel
def select(
    parents: np.ndarray,
    members: np.ndarray,
    rule_set: np.ndarray,
    generation: int,
    wheel: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Draw the ranks of the parents, with replacement."""
    rules, count = rule_set[0], len(members)
    open_stream(stream, rules.seed, generation, SELECTING, START)
    if rules.selection == r.RANK or rules.selection == r.PROPORTIONATE:
        _fill_wheel(wheel, members, rules.selection == r.RANK)
    for slot in range(len(parents)):
        if rules.selection == r.TOURNAMENT:
            winner = count
            for _ in range(rules.tournament):
                winner = min(winner, below(stream, count))
            parents[slot] = winner
        elif rules.selection == r.TRUNCATION:
            parents[slot] = below(stream, max(1, int(count * rules.truncation)))
        else:
            parents[slot] = _spin(wheel, stream)
