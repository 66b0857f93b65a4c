from collections import Counter
from math import sqrt

import numpy as np
import pytest

from core import Settings, Tree
from core.evolve import operators
from core.evolve.evaluator import unscored
from core.evolve.settings import CREATIONS
from core.kernels import records
from core.kernels.generation import rank
from core.model.polynomials import POLYNOMIALS
from core.model.tree import FIGURE_2_1, pack, unpack
from core.plugins import MUTATIONS
from tests.reference.trees import depth, nest, random_tree
from tests.reference.variation import context_edits, crossover_children, selection_shares

INPUTS = 7
DRAWS = 20_000


def breed(trees, parents, crossing, settings, n_inputs=INPUTS, seed=0):
    genes, parents = pack(trees, settings.max_size), np.array(parents, np.int64)
    members = unscored(genes)
    members["fitness"] = 1
    crossovers = len(parents) if crossing else 0
    return operators.breed(genes, members, parents, crossovers, settings, n_inputs, seed, 1)


def assert_rate(count, trials, probability):
    """Within 4.5 standard errors, and exact where the probability is 0 or 1."""
    spread = np.sqrt(trials * probability * (1 - probability))
    assert np.all(np.abs(count - trials * probability) <= 4.5 * spread)


def sized(size):
    return random_tree(np.random.default_rng(size), size, INPUTS)


@pytest.mark.parametrize("mu", [0, 1e-4, 0.002, 0.01, 1])
@pytest.mark.parametrize("size", [3, 9, 31])
def test_mutation_happens_at_the_rate_of_eq_2_3(mu, size):
    tree, settings = sized(size), Settings(mu=mu, max_size=63, max_depth=32)
    children, _, births = breed([tree], [0] * DRAWS, False, settings)
    changed = np.any(children != pack([tree], 63), axis=1)
    assert_rate(changed.sum(), DRAWS, min(1, mu * size**2))
    assert births["probability"] == pytest.approx(min(1, mu * size**2))
    np.testing.assert_array_equal(births["draw"] < births["probability"], changed)


@pytest.mark.parametrize("kappa", [0, 0.5, 2, 4, 32])
@pytest.mark.parametrize("cuts", [False, True])
def test_parents_are_kept_whole_independently_at_the_rate_of_eq_2_4(kappa, cuts):
    settings = Settings(kappa=kappa, kappa_cuts=cuts)
    births = breed([sized(9), sized(25)], [0, 1] * DRAWS, True, settings)[2]
    first, second = (births["locus"][side::2] < 0 for side in (0, 1))
    one, two = (abs(cuts - min(1, kappa / sqrt(size))) for size in (9, 25))
    assert_rate(first.sum(), DRAWS, one)
    assert_rate(second.sum(), DRAWS, two)
    assert_rate((first & second).sum(), DRAWS, one * two)
    for name in ("locus", "draw", "probability"):
        np.testing.assert_array_equal(births[name][::2], births[f"mate_{name}"][1::2])


def test_cuts_are_uniform_below_the_root():
    loci = breed([FIGURE_2_1], [0] * DRAWS, True, Settings(kappa=0))[2]["locus"]
    assert_rate(np.bincount(loci), DRAWS, np.array([0] + [1 / 8] * 8))


@pytest.mark.parametrize("text", ["p1(x1,x2)", "p2(p1(x1,x2),p2(x1,p1(x2,x2)))"])
def test_context_mutation_draws_a_locus_then_an_edit_then_an_allele(text):
    tree, expected = Tree.parse(text), Counter()
    for locus in range(tree.size):
        edits = context_edits(tree, locus, 2, (1, 2, 3))
        for children in edits.values():
            for child in children:
                expected[child] += 1 / tree.size / len(edits) / len(children)
    children = breed([tree], [0] * DRAWS, False, Settings(mu=1, polynomials=(1, 2, 3)), 2)[0]
    rows, counts = np.unique(children, axis=0, return_counts=True)
    assert set(map(unpack, rows)) == set(expected)
    assert_rate(counts, DRAWS, np.array([expected[unpack(row)] for row in rows]))


@pytest.mark.parametrize("crossing", [True, False])
def test_each_child_is_what_its_birth_record_says(crossing):
    rng, polynomials = np.random.default_rng(0), (2, 9)
    settings = Settings(mu=0.02, kappa=1.5, max_size=15, max_depth=4, polynomials=polynomials)
    trees = [random_tree(rng, size, 3) for size in rng.integers(3, 16, 200)]
    trees = [tree for tree in trees if tree.depth <= 4]
    seen = set()
    brood = breed(trees, rng.integers(len(trees), size=600), crossing, settings, 3)
    for row, member, birth in zip(*brood, strict=True):
        child, parent = unpack(row), trees[birth["parent"]]
        edit, outcome = records.EDITS[birth["edit"]], records.OUTCOMES[birth["outcome"]]
        if crossing:
            named, possible = crossover_children(
                parent, trees[birth["mate"]], birth["locus"], birth["mate_locus"], polynomials
            )
            assert edit == named
        elif edit == "none":
            possible = [parent]
        else:
            possible = context_edits(parent, birth["locus"], 3, polynomials)[edit]
        allowed = [t for t in possible if 3 <= t.size <= 15 and depth(nest(t)) <= 4]
        assert child in (allowed or [parent])
        assert outcome == ("rejected" if not allowed else "copy" if child == parent else "new")
        assert np.isnan(member["fitness"]) == (outcome == "new")
        assert member["size"] == child.size
        seen |= {edit, outcome}
    edits = "swap graft piece splice" if crossing else "none insert delete substitute"
    assert seen >= {"new", "rejected", *edits.split()}


def test_spliced_twins_share_their_root_in_either_order():
    one, two = sized(3), sized(5)
    first, second = map(unpack, breed([one, two], [0, 1], True, Settings(kappa=32))[0])
    assert first.genes == (first.genes[0], *one.genes, *two.genes)
    assert second.genes == (first.genes[0], *two.genes, *one.genes)


@pytest.mark.parametrize(
    ("changes", "crossing", "node_rate", "leaf_rate"),
    [
        ({"mutation": "uniform"}, False, 15 / 16, 6 / 7),
        ({"mutation": "replacement", "replacement_rate": 0.2}, False, 0.2, 0.2),
        ({"replace_after_crossover": True, "replacement_rate": 0.3}, True, 0.3, 0.3),
    ],
)
def test_replacement_keeps_the_shape_and_changes_alleles_at_its_rate(
    changes, crossing, node_rate, leaf_rate
):
    settings = Settings(mu=1, kappa=32, **changes)
    children = breed([FIGURE_2_1], [0] * DRAWS, crossing, settings)[0]
    genes, copy = np.array(FIGURE_2_1.genes), children[:, int(crossing) :][:, :9]
    assert np.all(np.sign(copy) == np.sign(genes))
    assert_rate(np.sum(copy != genes, axis=0), DRAWS, np.where(genes > 0, node_rate, leaf_rate))


def test_hierarchical_mutation_adds_and_drops_whole_subtrees():
    children, _, births = breed(
        [FIGURE_2_1], [0] * 2000, False, Settings(mu=1, mutation="hierarchical")
    )
    at_root = (births["edit"] == records.DELETE) & (births["locus"] == 0)
    assert set(map(unpack, children[at_root])) == {FIGURE_2_1.subtree(4)}
    inserted = children[births["edit"] == records.INSERT]
    assert set(np.count_nonzero(inserted, axis=1)) == {11, 13, 15, 17}


@pytest.mark.parametrize("seed", range(4 * len(CREATIONS)))
def test_every_operator_gives_valid_trees_within_the_caps(seed):
    rng = np.random.default_rng(seed)
    n_inputs = int(rng.choice([1, 2, 40]))
    settings = Settings(
        creation=list(CREATIONS)[seed // 4],
        mutation=list(MUTATIONS)[seed % 4],
        mu=1,
        kappa=rng.uniform(0, 4),
        max_size=rng.choice([3, 4, 7, 20, 63, 511]),
        max_depth=rng.choice([1, 2, 5, 64]),
        initial_depth=rng.choice([1, 4, 8]),
        initial_size=rng.choice([3, 9, 255]),
        branch_probability=rng.choice([0, 0.7, 1]),
        polynomials=tuple(rng.choice(POLYNOMIALS, rng.choice([1, 3]))),
        replace_after_crossover=seed % 3 == 0,
    )
    genes = operators.create(40, settings, n_inputs, seed)
    for number in range(1, 9):
        for row in genes:
            tree = unpack(row)
            assert not row[tree.size :].any()
            assert 3 <= tree.size <= settings.max_size
            assert depth(nest(tree)) <= settings.max_depth
            assert set(tree.genes) <= {*settings.polynomials, *range(-n_inputs, 0)}
        parents = rng.permutation(40)
        genes = operators.breed(
            genes, unscored(genes), parents, 20, settings, n_inputs, seed, number
        )[0]


def test_ramped_creation_is_half_full_trees_at_every_depth():
    settings = Settings(creation="ramped", initial_depth=4, max_size=63)
    trees = [unpack(row) for row in operators.create(800, settings, INPUTS, 0)]
    assert Counter(tree.size for tree in trees[1::2]) == {3: 100, 7: 100, 15: 100, 31: 100}
    assert {tree.depth for tree in trees[::2]} == {1, 2, 3, 4}
    assert {5, 9, 11, 13} <= {tree.size for tree in trees[::2]}


@pytest.mark.parametrize("creation", ["modified_grow", "bijection", "grammar"])
def test_generators_reach_the_mean_size_asked_for(creation):
    settings = Settings(creation=creation, initial_size=9, max_size=255, max_depth=64)
    genes = operators.create(DRAWS, settings, INPUTS, 0)
    assert np.count_nonzero(genes) / DRAWS == pytest.approx(9, rel=0.04)
    for alleles, count in ((genes[genes > 0], 16), (-genes[genes < 0], INPUTS)):
        assert_rate(np.bincount(alleles)[1:], len(alleles), np.full(count, 1 / count))


@pytest.mark.parametrize("creation", ["bijection", "grammar"])
def test_uniform_generators_keep_their_size_where_few_shapes_are_shallow_enough(creation):
    settings = Settings(creation=creation, initial_size=255, max_size=511, max_depth=8)
    genes = operators.create(2000, settings, INPUTS, 0)
    assert np.count_nonzero(genes) / len(genes) == pytest.approx(255, rel=0.05)
    assert max(unpack(row).depth for row in genes[:50]) == 8


def select(fitness, settings):
    members = np.zeros(len(fitness), records.MEMBER)
    members["fitness"] = fitness
    parents = operators.select(members, DRAWS, settings, 1, 0, 1)
    return np.bincount(parents, minlength=len(fitness))


@pytest.mark.parametrize(
    "changes",
    [
        {"selection": "tournament", "tournament": 1},
        {"selection": "tournament", "tournament": 3},
        {"selection": "rank"},
        {"selection": "truncation", "truncation": 0.4},
        {"selection": "truncation", "truncation": 0.01},
        {"selection": "proportionate"},
    ],
)
def test_selection_draws_each_rank_as_often_as_its_scheme_says(changes):
    fitness, settings = np.array([-3, -1, 0, 0, 2, 2.5, 4, np.inf]), Settings(**changes)
    assert_rate(select(fitness, settings), DRAWS, selection_shares(fitness, settings))


@pytest.mark.parametrize("fitness", [0.5, np.inf])
def test_proportionate_selection_among_equals_is_uniform(fitness):
    assert_rate(select([fitness] * 5, Settings(selection="proportionate")), DRAWS, 0.2)


@pytest.mark.parametrize("count", [1, 2, 7, 64, 201])
@pytest.mark.parametrize("in_order", [0, 0.5, 1])
def test_ranking_is_stable_by_fitness_then_size(count, in_order):
    rng, members = np.random.default_rng(count), np.zeros(count, records.MEMBER)
    members["fitness"] = rng.choice([-1, 0.25, 3, np.inf], count)
    members["size"] = rng.choice([3, 5, 7], count)
    members[: int(count * in_order)].sort(order=["fitness", "size"])
    order = np.empty(count, np.uint16)
    rank(order, members, np.empty_like(order))
    np.testing.assert_array_equal(order, np.lexsort((members["size"], members["fitness"])))
