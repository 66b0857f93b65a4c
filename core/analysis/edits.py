"""Every outcome of context-preserving mutation, with its exact probability."""

from collections import defaultdict

from core.evolve.operators import within_caps
from core.evolve.settings import Settings
from core.model.tree import Tree


def edits_at(tree: Tree, locus: int, settings: Settings, n_inputs: int) -> dict[str, list[Tree]]:
    """The equally likely children of each edit that `locus` allows, before the caps."""
    gene, below = tree.genes[locus], tree.subtree(locus).genes
    leaves = range(-1, -n_inputs - 1, -1)
    alleles = leaves if gene < 0 else settings.polynomials
    subtrees = {
        "insert": [(node, *below, leaf) for node in settings.polynomials for leaf in leaves],
        "delete": [],
        "substitute": [(allele, *below[1:]) for allele in alleles if allele != gene],
    }
    if gene > 0 and tree.size > 3:
        left, right = (tree.subtree(child).genes for child in tree.children(locus))
        if len(right) == 1 or len(left) == 1:
            subtrees["delete"] = [left if len(right) == 1 else right]
    return {
        edit: [tree.replace(locus, Tree(genes)) for genes in options]
        for edit, options in subtrees.items()
        if options
    }


def mutation_probabilities(tree: Tree, settings: Settings, n_inputs: int) -> dict[Tree, float]:
    """Pr_m(g | tree), in place of eq. 2.10, which does not sum to 1.

    With p_m of eq. 2.3: a uniform locus, a uniform edit there, then uniform alleles. A child
    over the caps is its parent again.
    """
    p_m = min(1.0, settings.mu * tree.size**2)
    chances: dict[Tree, float] = defaultdict(float, {tree: 1 - p_m})
    for locus in range(tree.size):
        edits = edits_at(tree, locus, settings, n_inputs)
        for children in edits.values():
            for child in children:
                kept = child if within_caps(child, settings) else tree
                chances[kept] += p_m / (tree.size * len(edits) * len(children))
    return dict(chances)
