import numpy as np
import pytest

from core import Dataset, Settings, Tree
from core.evolve.evaluator import Evaluator
from core.model.formula.nodes import nested_formula
from core.model.layout import tidy_positions, tree_graph
from core.model.tree import FIGURE_2_1, MAX_TREE_SIZE, TreeSyntaxError, pack, unpack
from tests.reference.trees import depth, nest, random_tree

_rng = np.random.default_rng(0)
TREES = [random_tree(_rng, size, 12) for size in range(1, 64, 2) for _ in range(5)]


def test_text_and_arrays_give_the_tree_back():
    for tree, row in zip(TREES, pack(TREES), strict=True):
        assert Tree.parse(str(tree)) == unpack(row) == tree
        assert tree.depth == depth(nest(tree))


def test_spaces_and_letter_case_do_not_matter():
    assert Tree.parse(" P8 ( p7(X2, x3),\n p4(p2(x7,x5),x1) ) ") == FIGURE_2_1


def test_subtrees_can_be_read_and_replaced():
    assert str(FIGURE_2_1.subtree(4)) == "p4(p2(x7,x5),x1)"
    assert str(FIGURE_2_1.replace(5, Tree.parse("x9"))) == "p8(p7(x2,x3),p4(x9,x1))"


@pytest.mark.parametrize(
    "marked",
    [
        "|",
        "p1|",
        "p1(x1|)",
        "p1(x1,|)",
        "p1(x1,x2|",
        "p1(x1,x2|,x3)",
        "p1(x1,x2) |x3",
        "|p17(x1,x2)",
        "|p0(x1,x2)",
        "p1(|x0,x2)",
        "p1(x1|(x2,x3),x2)",
        "p1(|y1,x2)",
        "p1(|x99999999999999999999,x2)",
        "p1(|x²,x2)",
    ],
)
def test_a_syntax_error_points_at_its_place(marked):
    with pytest.raises(TreeSyntaxError, match=f"at character {marked.index('|') + 1}$") as caught:
        Tree.parse(marked.replace("|", ""))
    assert caught.value.position == marked.index("|")


@pytest.mark.parametrize("genes", [(), (1, -1), (-1, -1), (0,), (17, -1, -1), (1, -1, -1, -1)])
def test_genes_must_be_a_tree(genes):
    with pytest.raises(ValueError, match="not a tree"):
        Tree(genes)


def test_the_deepest_tree_needs_no_recursion_and_a_larger_one_is_refused():
    nodes = MAX_TREE_SIZE // 2
    text = "p1(x1," * nodes + "x1" + ")" * nodes
    tree = Tree.parse(text)
    assert (str(tree), tree.depth, len(tidy_positions(tree))) == (text, nodes, MAX_TREE_SIZE)
    with pytest.raises(TreeSyntaxError, match="more than 2047 nodes"):
        Tree.parse("p1(" * 10**6)


@pytest.mark.parametrize("uneven", [False, True])
def test_the_layout_is_tidy_without_crossings_or_overlaps(uneven):
    rng = np.random.default_rng(1)
    for tree in TREES:
        widths = rng.uniform(0.3, 5, tree.size) if uneven else np.ones(tree.size)
        x = tidy_positions(tree, widths if uneven else None)
        for level in range(tree.depth + 1):
            # Edges join neighbouring levels, so none cross while each level is in prefix order.
            row = np.flatnonzero(np.array(tree.levels) == level)
            assert np.all(np.diff(x[row]) >= (widths[row][1:] + widths[row][:-1]) / 2 - 1e-9)
        for locus in tree.nodes:
            assert x[locus] == pytest.approx(x[list(tree.children(locus))].mean())
        assert np.ptp(x) <= widths.sum()


def test_the_graph_names_its_leaves_after_the_columns():
    graph = tree_graph(Tree.parse("p3(x2,p1(x1,x2))"), names=["age", "dose"])
    assert list(graph.edges) == [(0, 1), (0, 2), (2, 3), (2, 4)]
    assert [tuple(values.values()) for values in graph.nodes.values()] == [
        ("p3", 0, 0),
        ("dose", -0.5, 1),
        ("p1", 0.5, 1),
        ("age", 0, 2),
        ("dose", 1, 2),
    ]


def test_the_nested_formula_spells_each_node_with_its_weights():
    a, b = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])
    data = Dataset.from_arrays(np.c_[a, b], -3 * a + 4 * a * b, names=["a", "b (°C)"])
    model = Evaluator(data).model(Tree.parse("p2(p3(x1,x2),x2)"), Settings(ridge=0))
    assert [(locus, line.strip()) for locus, line in nested_formula(model)] == [
        (0, "z0 = 0 + 1·z1 + 0·[b (°C)]"),
        (1, "z1 = 0 − 0.6·a + 0.8·a·[b (°C)]"),
    ]
