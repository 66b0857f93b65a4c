"""Tree edit distance beside edist: python benchmarks/distance.py

Needs `pip install edist`. Both get the same unrelated random trees, already in their own form.
"""

import time
from collections.abc import Callable

import numpy as np
from edist.ted import standard_ted

from core import Settings, Tree, tree_distance
from core.evolve import operators
from core.model.distance import pair_distances
from core.model.tree import pack, unpack

TARGET = 3
PAIRS = 300
ROUNDS = 7


def random_trees(size: int) -> list[Tree]:
    """Every shape of this size is equally likely."""
    settings = Settings(creation="grammar", initial_size=size, max_size=size, max_depth=size // 2)
    genes = operators.create(2 * PAIRS * size, settings, n_inputs=10, seed=0)
    return [unpack(row) for row in genes[genes[:, -1] != 0][: 2 * PAIRS]]


def microseconds(*contenders: Callable[[], list[int]]) -> np.ndarray:
    """Each one's median CPU time for a pair, over rounds in which they take turns."""
    if len({tuple(contender()) for contender in contenders}) != 1:
        raise SystemExit("the distances differ")
    times = np.empty((ROUNDS, len(contenders)))
    for turn, index in np.ndindex(times.shape):
        start = time.process_time()
        contenders[index]()
        times[turn, index] = time.process_time() - start
    return np.median(times, axis=0) / PAIRS * 1e6


def row(size: int) -> str:
    trees = random_trees(size)
    genes, firsts = pack(trees), np.arange(0, len(trees), 2)
    lists = [(list(t.genes), [list(t.children(locus)) for locus in range(size)]) for t in trees]
    peer, single, batch = microseconds(
        lambda: [standard_ted(*lists[i], *lists[i + 1]) for i in firsts],
        lambda: [tree_distance(trees[i], trees[i + 1]) for i in firsts],
        lambda: pair_distances(genes, firsts, firsts + 1).tolist(),
    )
    return (
        f"| {size} | {peer:.1f} | {single:.1f} | {peer / single:.1f} "
        f"| {batch:.1f} | {peer / batch:.1f} |"
    )


def main() -> None:
    print(f"Microseconds a pair, on {PAIRS} pairs. The target is {TARGET} times edist.\n")
    print("| Size | edist | `tree_distance` | Times edist | In a batch | Times edist |")
    print("|---" * 6 + "|")
    for size in (31, 63):
        print(row(size))


if __name__ == "__main__":
    main()
