"""Every tree that one context-preserving mutation (section 2.3.1) can make of a given tree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.analysis.landscape.moves import verdicts
from core.evolve.evaluator import Evaluator, unscored
from core.evolve.operators import within_caps
from core.evolve.settings import Settings
from core.kernels.records import DELETE, GENE, INSERT, SUBSTITUTE
from core.model.tree import Tree, pack
from core.support.refusal import Refusal

MOST_NEIGHBOURS = 250_000

# `gene` is the allele put at the locus, and `leaf` an insert's new right child; 0 if there is none.
# `probability` is the chance that a mutation, once it happens, is this one.
NEIGHBOUR = np.dtype(
    [
        ("locus", "i4"),
        ("edit", "i1"),
        ("gene", GENE),
        ("leaf", GENE),
        ("probability", "f8"),
        ("fitness", "f8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """`neighbours` has a record for each edit whose child is within the caps."""

    tree: Tree
    fitness: float
    neighbours: np.ndarray

    def chances(self) -> dict[str, float]:
        """The exact chance of each outcome of one mutation."""
        verdict = verdicts(self.fitness, self.neighbours["fitness"])
        found = np.bincount(verdict + 1, self.neighbours["probability"], minlength=3).tolist()
        outcomes = dict(zip(("improving", "neutral", "worsening"), found, strict=True))
        return outcomes | {"rejected": max(0.0, 1 - sum(found))}

    def best_of_each(self) -> np.ndarray:
        """For each locus, edit and allele, the index of the fittest neighbour.

        Only inserts have more than one: they differ in their new leaf.
        """
        found = self.neighbours
        order = np.lexsort([found[name] for name in ("fitness", "gene", "edit", "locus")])
        cells = found[["locus", "edit", "gene"]][order]
        return order[np.append(True, cells[1:] != cells[:-1])[: len(order)]]

    def child(self, index: int) -> Tree:
        return edited(self.tree, *self.neighbours[index].item()[:4])


def neighbourhood(tree: Tree, evaluator: Evaluator, settings: Settings) -> Neighbourhood:
    """Fit every neighbour. More than `MOST_NEIGHBOURS` are refused."""
    fitness = float(evaluator.score([tree], settings)["fitness"][0])
    groups, total = [], 0
    for group in edits(tree, settings, evaluator.data.n_inputs):
        # The children of one kind at one locus share a shape, so one stands for all.
        if not within_caps(edited(tree, *group[0].item()[:4]), settings):
            continue
        groups.append(group)
        if (total := total + len(group)) > MOST_NEIGHBOURS:
            raise Refusal(
                f"With {evaluator.data.n_inputs} inputs, this tree of size {tree.size} has more "
                f"than {MOST_NEIGHBOURS:,} neighbours. Choose a smaller tree."
            )
    for group in groups:
        locus, edit, gene, leaf = group[0].item()[:4]
        genes = np.repeat(pack([edited(tree, locus, edit, gene, leaf)]), len(group), axis=0)
        if edit != DELETE:
            genes[:, locus] = group["gene"]
        if edit == INSERT:
            genes[:, tree.ends[locus] + 1] = group["leaf"]
        members = unscored(genes)
        evaluator.evaluate(genes, members, settings)
        group["fitness"] = members["fitness"]
    return Neighbourhood(tree, fitness, np.concatenate([np.zeros(0, NEIGHBOUR), *groups]))


def edits(tree: Tree, settings: Settings, n_inputs: int) -> Iterator[np.ndarray]:
    """The operator draws a locus, then a kind of edit that it allows, then the alleles."""
    polynomials, leaves = np.array(settings.polynomials), -np.arange(1, n_inputs + 1)
    for locus, gene in enumerate(tree.genes):
        alleles = polynomials if gene > 0 else leaves
        kinds = {INSERT: (np.repeat(polynomials, n_inputs), np.tile(leaves, len(polynomials)))}
        if len(others := alleles[alleles != gene]):
            kinds[SUBSTITUTE] = others, np.zeros_like(others)
        if tree.size > 3 and any(tree.genes[child] < 0 for child in tree.children(locus)):
            kinds[DELETE] = np.zeros(1, int), np.zeros(1, int)
        for edit, (genes, new_leaves) in kinds.items():
            group = np.zeros(len(genes), NEIGHBOUR)
            group["locus"], group["edit"] = locus, edit
            group["gene"], group["leaf"] = genes, new_leaves
            group["probability"] = 1 / (tree.size * len(kinds) * len(genes))
            yield group


def edited(tree: Tree, locus: int, edit: int, gene: int, leaf: int) -> Tree:
    if edit == INSERT:
        return tree.replace(locus, Tree((gene, *tree.subtree(locus).genes, leaf)))
    if edit == DELETE:
        left, right = map(tree.subtree, tree.children(locus))
        return tree.replace(locus, right if right.size > left.size else left)
    return Tree((*tree.genes[:locus], gene, *tree.genes[locus + 1 :]))
