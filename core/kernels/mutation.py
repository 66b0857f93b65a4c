"""Mutation operators (section 2.3.1). Each writes the child to `out` and returns its size."""

from typing import Any

import numpy as np

from core.kernels import records as r
from core.kernels.creation import grow
from core.kernels.jit import inner
from core.kernels.prefix import (
    START,
    append,
    has_other_allele,
    other_allele,
    random_leaf,
    random_polynomial,
    subtree_end,
)
from core.kernels.streams import below, uniform


@inner
def _can_delete(genes: np.ndarray, locus: int, hierarchical: bool) -> bool:
    if genes[locus] < 0 or (locus == 0 and len(genes) == 3):
        return False
    return hierarchical or genes[locus + 1] < 0 or genes[subtree_end(genes, locus + 1)] < 0


@inner
def _delete(out: np.ndarray, genes: np.ndarray, locus: int) -> int:
    """M_D: promote the larger child, or the left of two equal ones."""
    start, middle = locus + 1, subtree_end(genes, locus + 1)
    end = subtree_end(genes, middle)
    size = append(out, START, genes, START, locus)
    if end - middle > middle - start:
        size = append(out, size, genes, middle, end)
    else:
        size = append(out, size, genes, start, middle)
    return append(out, size, genes, end, len(genes))


@inner
def _edit_one_locus(
    out: np.ndarray,
    genes: np.ndarray,
    birth: Any,
    stack: np.ndarray,
    stream: np.ndarray,
    rules: Any,
) -> int:
    """Draw a locus, then one of the edits that it allows."""
    hierarchical = rules.mutation == r.HIERARCHICAL
    locus = below(stream, len(genes))
    deletable = _can_delete(genes, locus, hierarchical)
    choice = below(stream, 1 + int(deletable) + int(has_other_allele(rules, int(genes[locus]))))
    birth.locus = locus
    if choice == 0:
        birth.edit = r.INSERT
        end = subtree_end(genes, locus)
        out[append(out, START, genes, START, locus)] = random_polynomial(stream, rules)
        size = append(out, locus + 1, genes, locus, end)
        if hierarchical:
            size += grow(out[size:], stack, stream, rules, below(stream, 3), 0.5)
        else:
            out[size] = random_leaf(stream, rules)
            size += 1
        return append(out, size, genes, end, len(genes))
    if choice == 1 and deletable:
        birth.edit = r.DELETE
        return _delete(out, genes, locus)
    birth.edit = r.SUBSTITUTE
    size = append(out, START, genes, START, len(genes))
    out[locus] = other_allele(stream, rules, int(genes[locus]))
    return size


@inner
def replace_alleles(genes: np.ndarray, stream: np.ndarray, rules: Any) -> None:
    """RM, in place: each allele becomes a different one at the replacement rate."""
    for locus in range(len(genes)):
        if uniform(stream) < rules.replacement_rate:
            genes[locus] = other_allele(stream, rules, int(genes[locus]))


@inner
def mutate(
    out: np.ndarray,
    genes: np.ndarray,
    birth: Any,
    stack: np.ndarray,
    stream: np.ndarray,
    rules: Any,
) -> int:
    """Size-biased mutation, eq. 2.3: at most once, with p_m = min(1, μ|g|²)."""
    birth.operator = r.MUTATION
    birth.probability = min(1.0, rules.mu * len(genes) ** 2)
    birth.draw = uniform(stream)
    happens = birth.draw < birth.probability
    if happens and (rules.mutation == r.CONTEXT or rules.mutation == r.HIERARCHICAL):
        return _edit_one_locus(out, genes, birth, stack, stream, rules)
    size = append(out, START, genes, START, len(genes))
    if not happens:
        birth.edit = r.NO_EDIT
    elif rules.mutation == r.UNIFORM:
        birth.edit = r.REDRAW
        for locus in range(size):
            is_leaf = genes[locus] < 0
            out[locus] = random_leaf(stream, rules) if is_leaf else random_polynomial(stream, rules)
    elif rules.mutation == r.REPLACEMENT:
        birth.edit = r.REPLACE
        replace_alleles(out[:size], stream, rules)
    else:
        birth.edit = r.CUSTOM  # Python makes this child.
    return size
