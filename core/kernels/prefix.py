"""Prefix arrays, and the alleles that fill them."""

from typing import Any

import numpy as np

from core.kernels.intrinsics import copy
from core.kernels.jit import inner, kernel
from core.kernels.streams import below

START: Any = np.int64(0)  # Not a literal, for which numba would compile each callee again.


@inner
def subtree_end(genes: np.ndarray, locus: int) -> int:
    missing = 1
    while missing:
        missing += 1 if genes[locus] > 0 else -1
        locus += 1
    return locus


@kernel
def depth_of(genes: np.ndarray, size: int, stack: np.ndarray) -> int:
    top = 0
    for locus in range(size - 1, -1, -1):
        if genes[locus] < 0:
            stack[top] = 0
            top += 1
        else:
            top -= 1
            stack[top - 1] = max(stack[top], stack[top - 1]) + 1
    return stack[0]


@inner
def append(out: np.ndarray, filled: int, genes: np.ndarray, start: int, end: int) -> int:
    """Copy genes[start:end] behind the `filled` genes of `out`; return the new count."""
    copy(out, filled, genes, start, end - start)
    return filled + end - start


@inner
def same_genes(a: np.ndarray, b: np.ndarray) -> bool:
    if len(a) != len(b):
        return False
    for locus in range(len(a)):  # noqa: SIM110 (numba has no generator expressions)
        if a[locus] != b[locus]:
            return False
    return True


@inner
def random_leaf(stream: np.ndarray, rules: Any) -> int:
    return -1 - below(stream, rules.n_inputs)


@inner
def random_polynomial(stream: np.ndarray, rules: Any) -> int:
    return int(rules.polynomials[below(stream, rules.n_polynomials)])


@inner
def has_other_allele(rules: Any, gene: int) -> bool:
    if gene < 0:
        return rules.n_inputs > 1
    return rules.n_polynomials > 1 or rules.polynomials[0] != gene


@inner
def other_allele(stream: np.ndarray, rules: Any, gene: int) -> int:
    """A different allele of the same arity, or `gene` itself if there is none."""
    while has_other_allele(rules, gene):
        allele = random_leaf(stream, rules) if gene < 0 else random_polynomial(stream, rules)
        if allele != gene:
            return allele
    return gene
