"""What each operator may do, spelt out on whole subtrees."""

import numpy as np

from core.model.tree import Tree
from tests.reference.trees import flatten, is_leaf, nest


def context_edits(tree, locus, n_inputs, polynomials):
    """Edit → the children that context-preserving mutation can make at `locus` (section 2.3.1)."""
    part, leaves = nest(tree.subtree(locus)), range(-n_inputs, 0)
    edits = {"insert": [(p, part, leaf) for p in polynomials for leaf in leaves]}
    if is_leaf(part):
        edits["substitute"] = [leaf for leaf in leaves if leaf != part]
    else:
        gene, left, right = part
        edits["substitute"] = [(p, left, right) for p in polynomials if p != gene]
        if tree.size > 3 and (is_leaf(left) or is_leaf(right)):
            edits["delete"] = [left if is_leaf(right) else right]
    return {
        edit: [tree.replace(locus, flatten(new)) for new in parts]
        for edit, parts in edits.items()
        if parts
    }


def crossover_children(own, mate, locus, mate_locus, polynomials):
    """The edit, and the possible children of `own`; a locus of −1 keeps that parent whole."""
    if locus >= 0 and mate_locus >= 0:
        return "swap", [own.replace(locus, mate.subtree(mate_locus))]
    if locus >= 0:
        return "graft", [own.replace(locus, mate)]
    if mate_locus >= 0:
        return "piece", [mate.subtree(mate_locus)]
    return "splice", [Tree((p, *own.genes, *mate.genes)) for p in polynomials]


def selection_shares(fitness, settings):
    """The chance of each rank to be drawn as a parent."""
    n, ranks = len(fitness), np.arange(len(fitness))
    finite = np.isfinite(fitness)
    shares = {
        "tournament": (n - ranks) ** settings.tournament - (n - ranks - 1) ** settings.tournament,
        "rank": n - ranks,
        "truncation": ranks < max(1, int(n * settings.truncation)),
        "proportionate": np.where(finite, fitness[finite].max() - fitness, 0),
    }[settings.selection]
    return shares / shares.sum()
