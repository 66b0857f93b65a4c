"""The genotype: a binary tree as a prefix array."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.dataset import MAX_INPUTS
from core.kernels.records import GENE
from core.model.drawing import tree_svg
from core.model.polynomials import POLYNOMIALS
from core.support.refusal import Refusal

MAX_TREE_SIZE = 2047
_TOKEN = re.compile(r"[A-Za-z]+[0-9]*|\S|\Z")


class TreeSyntaxError(Refusal):
    """`position` is the index of the character at fault."""

    def __init__(self, problem: str, position: int = 0) -> None:
        super().__init__(problem, position)
        self.position = position

    def __str__(self) -> str:
        return f"{self.args[0]} at character {self.position + 1}"


@dataclass(frozen=True, repr=False)
class Tree:
    """`genes` in prefix order: k for polynomial p_k, −j for input x_j. An index is a locus."""

    genes: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "genes", tuple(map(int, self.genes)))
        if len(self.genes) > MAX_TREE_SIZE:
            raise Refusal(f"a tree may have at most {MAX_TREE_SIZE} nodes and leaves")
        missing = 1
        for gene in self.genes:
            if not (missing and gene and -MAX_INPUTS <= gene <= len(POLYNOMIALS)):
                raise Refusal("these genes are not a tree in prefix order")
            missing += 1 if gene > 0 else -1
        if missing:
            raise Refusal("these genes are not a tree in prefix order")

    @classmethod
    def parse(cls, text: str) -> "Tree":
        """Read `p8(p7(x2,x3),x1)`. Spaces and letter case do not matter."""
        genes: list[int] = []
        expected = ["", "tree"]
        for token in _TOKEN.finditer(text):
            word, wanted = token.group().lower(), expected.pop()
            if wanted == "tree":
                genes.append(_gene(word, token.start()))
                if genes[-1] > 0:
                    expected += [")", "tree", ",", "tree", "("]
                if len(genes) > MAX_TREE_SIZE:
                    raise TreeSyntaxError(f"more than {MAX_TREE_SIZE} nodes", token.start())
            elif word != wanted:
                problem = f"expected {_quoted(wanted)} but found {_quoted(word)}"
                raise TreeSyntaxError(problem, token.start())
        return cls(tuple(genes))

    @property
    def size(self) -> int:
        return len(self.genes)

    @property
    def depth(self) -> int:
        return max(self.levels)

    @cached_property
    def ends(self) -> tuple[int, ...]:
        """For each locus, the first locus after its subtree."""
        ends = list(range(1, self.size + 1))
        for locus in reversed(self.nodes):
            ends[locus] = ends[ends[locus + 1]]
        return tuple(ends)

    @cached_property
    def levels(self) -> tuple[int, ...]:
        levels = [0] * self.size
        for locus in self.nodes:
            for child in self.children(locus):
                levels[child] = levels[locus] + 1
        return tuple(levels)

    @cached_property
    def nodes(self) -> tuple[int, ...]:
        """The loci that hold polynomials."""
        return tuple(locus for locus, gene in enumerate(self.genes) if gene > 0)

    def children(self, locus: int) -> tuple[int, ...]:
        return (locus + 1, self.ends[locus + 1]) if self.genes[locus] > 0 else ()

    def subtree(self, locus: int) -> "Tree":
        return Tree(self.genes[locus : self.ends[locus]])

    def replace(self, locus: int, subtree: "Tree") -> "Tree":
        """A new tree with `subtree` in place of the one at `locus`."""
        return Tree(self.genes[:locus] + subtree.genes + self.genes[self.ends[locus] :])

    def label(self, locus: int, names: Sequence[str] | None = None) -> str:
        """`p8`, or `x2`, or the second of `names`."""
        gene = self.genes[locus]
        if gene > 0:
            return f"p{gene}"
        return f"x{-gene}" if names is None else names[-gene - 1]

    def __str__(self) -> str:
        parts, pending = [], []
        for locus, gene in enumerate(self.genes):
            parts.append(self.label(locus))
            if gene > 0:
                parts.append("(")
                pending += [")", ","]
            else:
                while pending and parts[-1] != ",":
                    parts.append(pending.pop())
        return "".join(parts)

    def __repr__(self) -> str:
        return f"Tree.parse({str(self)!r})"

    def _repr_svg_(self) -> str:
        return tree_svg(self)


def _quoted(word: str) -> str:
    return f"'{word[:20]}'" if word else "the end"


def _gene(word: str, position: int) -> int:
    if match := re.fullmatch(r"([px])([0-9]{1,5})", word):
        number = int(match[2])
        if 1 <= number <= (len(POLYNOMIALS) if match[1] == "p" else MAX_INPUTS):
            return number if match[1] == "p" else -number
    problem = f"expected a polynomial p1 to p16 or an input such as x1, but found {_quoted(word)}"
    raise TreeSyntaxError(problem, position)


def checked_tree(tree: Tree) -> Tree:
    if not isinstance(tree, Tree):
        raise TypeError(f"expected a Tree, not {type(tree).__name__}: read text with Tree.parse")
    return tree


def pack(trees: Iterable[Tree], width: int = 0) -> np.ndarray:
    """A zero-padded row of genes for each tree, as the kernels take them."""
    rows = [checked_tree(tree).genes for tree in trees]
    genes = np.zeros((len(rows), max(width, 1, *map(len, rows))), GENE)
    for row, tree in zip(genes, rows, strict=True):
        row[: len(tree)] = tree
    return genes


def unpack(row: np.ndarray) -> Tree:
    return Tree(tuple(row[row != 0].tolist()))


FIGURE_2_1 = Tree.parse("p8(p7(x2,x3),p4(p2(x7,x5),x1))")
