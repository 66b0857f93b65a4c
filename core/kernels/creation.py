"""Random tree generation (section 2.4)."""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.jit import inner, kernel
from core.kernels.prefix import START, depth_of, random_leaf, random_polynomial
from core.kernels.streams import CREATING, below, open_stream, uniform

BIJECTION_TRIES = 8


@inner
def grow(
    out: np.ndarray, stack: np.ndarray, stream: np.ndarray, rules: Any, depth: int, branch: float
) -> int:
    """Below the root, a vertex is a node with probability `branch` wherever the caps allow."""
    size, top = 0, 1
    stack[0] = 0
    while top:
        top -= 1
        level = stack[top]
        room = level < depth and size + top + 3 <= rules.max_size
        if room and (level == 0 or uniform(stream) < branch):
            out[size] = random_polynomial(stream, rules)
            stack[top] = stack[top + 1] = level + 1
            top += 2
        else:
            out[size] = random_leaf(stream, rules)
        size += 1
    return size


@inner
def _bijection(
    out: np.ndarray, stack: np.ndarray, stream: np.ndarray, rules: Any, nodes: int
) -> int:
    """Shuffle a two-letter word; exactly one of its rotations is a tree (the cycle lemma)."""
    size, unplaced = 2 * nodes + 1, nodes
    height = lowest = start = 0
    for place in range(size):
        stack[place] = 1 if below(stream, size - place) < unplaced else 0
        unplaced -= stack[place]
        height += 2 * stack[place] - 1
        if height < lowest:
            lowest, start = height, place + 1
    for locus in range(size):
        is_node = stack[(start + locus) % size]
        out[locus] = random_polynomial(stream, rules) if is_node else random_leaf(stream, rules)
    return size


@inner
def _derive(
    out: np.ndarray,
    stack: np.ndarray,
    stream: np.ndarray,
    rules: Any,
    nodes: int,
    shapes: np.ndarray,
) -> int:
    """Expand T → x | p T T, weighting each split by its derivations: shapes[depth, nodes]."""
    size, top = 0, 2
    stack[0], stack[1] = nodes, rules.max_depth
    while top:
        top -= 2
        count, depth = stack[top], stack[top + 1]
        if count == 0:
            out[size] = random_leaf(stream, rules)
        else:
            out[size] = random_polynomial(stream, rules)
            rest, left = uniform(stream) * shapes[depth, count], 0
            for split in range(count):
                ways = shapes[depth - 1, split] * shapes[depth - 1, count - 1 - split]
                if ways > 0 and rest >= 0:
                    left = split
                    rest -= ways
            stack[top], stack[top + 1] = count - 1 - left, depth - 1
            stack[top + 2], stack[top + 3] = left, depth - 1
            top += 4
        size += 1
    return size


@inner
def _uniform_tree(
    out: np.ndarray, stack: np.ndarray, stream: np.ndarray, rules: Any, shapes: np.ndarray
) -> int:
    """Draw a size around the one asked for, then every shape of that size equally often."""
    most = min(rules.initial_size - 2, (rules.max_size - 1) // 2)
    while shapes[rules.max_depth, most] == 0:
        most -= 1
    nodes = 1 + below(stream, most)
    if rules.creation == r.BIJECTION:
        for _ in range(BIJECTION_TRIES):
            size = _bijection(out, stack, stream, rules, nodes)
            if depth_of(out, size, stack) <= rules.max_depth:
                return size
    # Where hardly any word is shallow enough, the grammar draws from the same distribution.
    return _derive(out, stack, stream, rules, nodes, shapes)


@inner
def _grown_tree(
    out: np.ndarray, stack: np.ndarray, stream: np.ndarray, rules: Any, slot: int
) -> int:
    depth, branch = min(rules.initial_depth, rules.max_depth), 0.5
    full = rules.creation == r.FULL
    if rules.creation == r.RAMPED:
        depth, full = 1 + slot // 2 % depth, slot % 2 == 1
    elif rules.creation == r.PROTOTYPE:
        branch = rules.branch_probability
    elif rules.creation == r.MODIFIED_GROW:
        # A subtree's mean size is 1/(1 − 2·branch), and the root has two.
        depth, branch = rules.max_depth, 0.5 - 1.0 / (rules.initial_size - 1)
    if full:
        branch = 1.0
        while 2 ** (depth + 1) - 1 > rules.max_size:
            depth -= 1
    return grow(out, stack, stream, rules, depth, branch)


@kernel
def create(
    genes: np.ndarray,
    rule_set: np.ndarray,
    shapes: np.ndarray,
    stack: np.ndarray,
    stream: np.ndarray,
) -> None:
    """RandomTrees of Table 2.3: fill each zeroed row of `genes`."""
    rules = rule_set[0]
    for slot in range(len(genes)):
        open_stream(stream, rules.seed, START, CREATING, slot)
        out = genes[slot]
        if rules.creation >= r.BIJECTION:
            size = _uniform_tree(out, stack, stream, rules, shapes)
        else:
            size = _grown_tree(out, stack, stream, rules, slot)
        for locus in range(size, len(out)):
            out[locus] = 0
