"""Rooted-tree schemata (section 2.6.1)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.typed import bounded
from core.model.tree import Tree, TreeSyntaxError

WILDCARD = "#"
_LEAF = re.compile(r"[#*]|[xX][0-9]+")
_STAND_IN = " x1 "


@dataclass(frozen=True)
class Schema:
    """The top of a tree. Each leaf of `shape` whose locus is in `wild` matches any subtree."""

    shape: Tree
    wild: frozenset[int]

    @classmethod
    def parse(cls, text: str) -> "Schema":
        """Read `p8(#,p4(#,x1))`; `*` is a wildcard too."""
        bounded(text)
        try:
            shape = Tree.parse(re.sub(r"[#*]", _STAND_IN, text))
        except TreeSyntaxError as error:
            raise _as_typed(error, text) from None
        leaves = [locus for locus, gene in enumerate(shape.genes) if gene < 0]
        typed = zip(leaves, _LEAF.findall(text), strict=True)
        return cls(shape, frozenset(locus for locus, word in typed if word in "#*"))

    @classmethod
    def of(cls, tree: Tree, cuts: Iterable[int]) -> "Schema":
        """`tree` with a wildcard in place of the subtree at each of the `cuts`."""
        genes: list[int] = []
        wild, places, locus = set(), set(cuts), 0
        while locus < tree.size:
            if locus in places:
                wild.add(len(genes))
            genes.append(-1 if locus in places else tree.genes[locus])
            locus = tree.ends[locus] if locus in places else locus + 1
        return cls(Tree(tuple(genes)), frozenset(wild))

    @classmethod
    def top(cls, tree: Tree, levels: int) -> "Schema":
        """The first `levels` levels of `tree`."""
        return cls.of(tree, (locus for locus, level in enumerate(tree.levels) if level == levels))

    def toggled(self, tree: Tree, locus: int) -> "Schema":
        """A schema of `tree` that frees `locus` if this one fixes it, and otherwise fixes it."""
        fixed = set(self.fixed_loci(tree) or ())
        if locus in fixed:
            fixed.remove(locus)
        else:
            fixed |= {above for above in range(locus + 1) if tree.ends[above] > locus}
        return Schema.of(tree, set(range(tree.size)) - fixed)

    @property
    def order(self) -> int:
        """O(H): the nodes and leaves that are not wildcards."""
        return self.shape.size - len(self.wild)

    def matches(self, genes: np.ndarray) -> np.ndarray:
        """Which rows of packed trees are instances."""
        rows, loci = np.arange(len(genes)), np.zeros(len(genes), np.int64)
        heights, places = np.cumsum(np.sign(genes), axis=1), np.arange(genes.shape[1])
        for locus, gene in enumerate(self.shape.genes):
            if locus in self.wild:  # A subtree ends where its leaves first outnumber its nodes.
                closed = heights[rows, loci] - np.sign(genes[rows, loci]) - 1
                ends = (heights[rows] == closed[:, None]) & (places >= loci[:, None])
                loci = ends.argmax(axis=1) + 1
            else:
                same = genes[rows, loci] == gene
                rows, loci = rows[same], loci[same] + 1
        found = np.zeros(len(genes), np.bool_)
        found[rows] = True
        return found

    def fixed_loci(self, tree: Tree) -> list[int] | None:
        """The loci of `tree` that the schema fixes, or None if it is not an instance."""
        fixed, place = [], 0
        for locus, gene in enumerate(self.shape.genes):
            if locus in self.wild:
                place = tree.ends[place]
            elif tree.genes[place] == gene:
                fixed.append(place)
                place += 1
            else:
                return None
        return fixed

    def label(self, locus: int, names: Sequence[str] | None = None) -> str:
        return WILDCARD if locus in self.wild else self.shape.label(locus, names)

    def __str__(self) -> str:
        labels = map(self.label, range(self.shape.size))
        return re.sub(r"[px][0-9]+", lambda _: next(labels), str(self.shape))


def _as_typed(error: TreeSyntaxError, text: str) -> TreeSyntaxError:
    """The same error, pointing into the text as it was before its wildcards became leaves."""
    widths = [len(_STAND_IN) if character in "#*" else 1 for character in text]
    position = int(np.searchsorted(np.cumsum(widths), error.position, side="right"))
    problem = error.args[0].replace(" or an input such as x1,", ", an input such as x1 or #,")
    if text[position : position + 1] in ("#", "*"):
        problem = problem.replace("found 'x1'", f"found '{text[position]}'")
    return TreeSyntaxError(problem, position)
