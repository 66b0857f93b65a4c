from itertools import combinations

import numpy as np
import pytest
from apted import APTED
from apted.helpers import Tree as AptedTree

from core import Tree, tree_distance
from core.model.distance import edit_mapping, pair_distances
from core.model.tree import FIGURE_2_1, MAX_TREE_SIZE, pack
from tests.reference.tai import tai_distance
from tests.reference.trees import random_tree
from tests.reference.variation import context_edits


def apted_distance(one, two):
    def convert(tree, locus=0):
        return AptedTree(tree.label(locus), *(convert(tree, c) for c in tree.children(locus)))

    return APTED(convert(one), convert(two)).compute_edit_distance()


def pairs(count, largest, seed):
    """Strangers and relatives, over few and many alleles."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        alleles = rng.choice([1, 2, 16])
        one, two = (random_tree(rng, n, alleles, alleles) for n in rng.integers(1, largest + 1, 2))
        if rng.random() < 0.4:
            two = one
            for size in rng.integers(1, 6, rng.integers(1, 4)):
                two = two.replace(rng.integers(two.size), random_tree(rng, size, alleles, alleles))
        yield one, two


@pytest.mark.parametrize(
    ("text", "distance"),
    [
        ("p8(p7(x2,x3),p4(p2(x7,x5),x1))", 0),
        ("p9(p7(x2,x3),p4(p2(x7,x5),x1))", 1),
        ("p8(p1(p7(x2,x3),x4),p4(p2(x7,x5),x1))", 2),
        ("p8(p7(x2,x3),p2(x7,x5))", 2),
        ("p8(p4(p2(x7,x5),x1),p7(x2,x3))", 6),
        ("p1(x4,x6)", 9),
    ],
)
def test_known_distances_from_figure_2_1(text, distance):
    other = Tree.parse(text)
    assert tree_distance(FIGURE_2_1, other) == tree_distance(other, FIGURE_2_1) == distance
    assert tai_distance(FIGURE_2_1, other) == distance
    assert type(tree_distance(FIGURE_2_1, other)) is int


def test_distance_agrees_with_the_corrected_tables_2_2():
    for one, two in pairs(120, 11, seed=0):
        assert tree_distance(one, two) == tai_distance(one, two), (one, two)


@pytest.mark.parametrize(("count", "largest"), [(200, 15), (20, 63)])
def test_distance_agrees_with_apted(count, largest):
    for one, two in pairs(count, largest, seed=1):
        assert tree_distance(one, two) == apted_distance(one, two), (one, two)


def test_the_width_of_a_strip_changes_no_distance(monkeypatch):
    trees = list(pairs(100, 127, seed=5))
    found = []
    for cells in (0, 300, 10_000):
        monkeypatch.setattr("core.model.distance.STRIP_CELLS", cells)
        found.append([tree_distance(one, two) for one, two in trees])
    assert found[0] == found[1] == found[2]


def test_distance_is_a_metric():
    rng = np.random.default_rng(2)
    trees = list(dict.fromkeys(random_tree(rng, size, 2, 2) for size in rng.integers(1, 32, 60)))
    D = pair_distances(pack(trees), np.c_[: len(trees)], np.arange(len(trees)))
    assert np.array_equal(D, D.T)
    assert np.array_equal(D == 0, np.eye(len(trees)))
    assert np.all(D[:, None, :] <= D[:, :, None] + D[None, :, :])
    assert D[3].tolist() == [tree_distance(trees[3], tree) for tree in trees]


def test_a_substitution_counts_1_and_an_insert_or_delete_2():
    for locus in range(FIGURE_2_1.size):
        for edit, children in context_edits(FIGURE_2_1, locus, 3, (2, 8)).items():
            distances = {tree_distance(FIGURE_2_1, child) for child in children}
            assert distances == {1 if edit == "substitute" else 2}


def test_the_largest_trees_are_measured():
    rng = np.random.default_rng(3)
    large = random_tree(rng, MAX_TREE_SIZE, 1, 1)
    assert tree_distance(large, Tree.parse("p1(x1,x1)")) == MAX_TREE_SIZE - 3
    assert tree_distance(large, Tree.parse("p2(x2,x2)")) == MAX_TREE_SIZE
    comb = Tree((1, -1) * (MAX_TREE_SIZE // 2) + (-1,))
    assert tree_distance(comb, Tree((2, *comb.genes[1:-1], -2))) == 2


def test_the_edit_mapping_is_legal_and_costs_the_distance():
    for one, two in pairs(150, 21, seed=4):
        mapping = edit_mapping(one, two)
        relabelled = sum(one.genes[i] != two.genes[j] for i, j in mapping)
        assert one.size + two.size - 2 * len(mapping) + relabelled == tree_distance(one, two)
        for (i, j), (later_i, later_j) in combinations(mapping, 2):
            assert i < later_i and j < later_j
            assert (later_i < one.ends[i]) == (later_j < two.ends[j])


def test_only_trees_have_a_distance():
    with pytest.raises(TypeError, match=r"Tree\.parse"):
        tree_distance(FIGURE_2_1, "p1(x1,x2)")
