import numpy as np
import pytest

from core import Dataset, Run, Settings, Tree
from core.analysis.theory.schema import Schema
from core.analysis.theory.schema_theorem import SchemaExperiment, SchemaTrace, generational_trials
from core.analysis.typed import read_tree
from core.data.problems import ProblemChoice
from core.evolve import operators
from core.model.tree import FIGURE_2_1, TreeSyntaxError, pack, unpack


@pytest.fixture(scope="module")
def run():
    settings = Settings(population=60, fitness="mse", creation="full", polynomials=(1, 9))
    run = Run(Dataset.builtin(ProblemChoice(problem="friedman", rows=120)), settings, seed=3)
    run.step(8)
    return run


def test_typed_schemata_are_read_whatever_their_spacing_case_and_wildcard():
    schema = Schema.parse(" P8( *, p4(# ,X1))")
    assert (str(schema), schema.order) == ("p8(#,p4(#,x1))", 3)
    assert schema == Schema.of(FIGURE_2_1, [1, 2, 5])
    assert schema.fixed_loci(FIGURE_2_1) == [0, 4, 8]
    assert str(Schema.top(FIGURE_2_1, 2)) == "p8(p7(#,#),p4(#,#))"
    assert Schema.parse("#").order == 0


@pytest.mark.parametrize(
    ("text", "position", "problem"),
    [
        ("", 0, "the end"),
        ("p1(#,#", 6, "expected '\\)'"),
        ("p1(# #)", 5, "expected ',' but found '#'"),
        ("p1(*,p17(#,#))", 5, "x1 or #, but found 'p17'"),
        ("#(x1,x2)", 1, "expected the end"),
        ("p1(#2,x1)", 4, "found '2'"),
        ("p1(x#,x1)", 3, "found 'x'"),
    ],
)
def test_an_error_points_into_the_text_as_typed(text, position, problem):
    with pytest.raises(TreeSyntaxError, match=problem) as caught:
        Schema.parse(text)
    assert caught.value.position == position


def test_an_endless_text_is_refused_where_it_should_have_ended():
    for read in (Schema.parse, read_tree):
        with pytest.raises(TreeSyntaxError, match="4,000 characters") as caught:
            read("p1(x1," + " " * 5000 + "x2)")
        assert caught.value.position == 4000


@pytest.mark.parametrize("text", ["x1", "p1(x1," * 62 + "x1" + ")" * 62])
def test_a_typed_tree_is_within_what_the_operators_take(text):
    with pytest.raises(ValueError, match="size from 3 to 255 and a depth of at most 61"):
        read_tree(text)


def test_a_click_frees_a_fixed_vertex_or_fixes_the_path_to_a_free_one():
    schema = Schema.parse("p8(#,#)").toggled(FIGURE_2_1, 6)
    assert str(schema) == "p8(#,p4(p2(x7,#),#))"
    assert str(schema.toggled(FIGURE_2_1, 5)) == "p8(#,p4(#,#))"
    assert str(schema.toggled(FIGURE_2_1, 0)) == "#"
    assert str(Schema.parse("p1(#,#)").toggled(FIGURE_2_1, 1)) == "p8(p7(#,#),#)"


def is_instance(schema, tree, at=0, locus=0):
    if at in schema.wild:
        return True
    below = zip(schema.shape.children(at), tree.children(locus), strict=True)
    same = schema.shape.genes[at] == tree.genes[locus]
    return same and all(is_instance(schema, tree, *pair) for pair in below)


def test_matching_agrees_with_plain_recursion():
    genes = operators.create(150, Settings(polynomials=(1, 2), max_size=15), 2, seed=0)
    trees, rng = [unpack(row) for row in genes], np.random.default_rng(0)
    for tree in trees[:40]:
        schema = Schema.of(tree, rng.integers(tree.size, size=3).tolist())
        expected = [is_instance(schema, other) for other in trees]
        assert any(expected) and schema.matches(genes).tolist() == expected
        assert [schema.fixed_loci(other) is not None for other in trees] == expected
    assert not Schema.top(FIGURE_2_1, 9).matches(pack([Tree.parse("p8(x1,x2)")])).any()


def test_the_trace_counts_instances_and_gives_eq_2_6_as_printed(run):
    schema = Schema.top(run.best.tree, 1)
    trace = SchemaTrace(run, schema)
    assert len(trace.bounds) == 0
    assert not trace.follow(8, seconds=-1) and trace.follow(8)
    for number in range(8):
        population, births = run.at(number).population, run.at(number + 1).births
        f = np.array([1 / (member.mse + 0.01) for member in population])
        sizes = np.array([member.tree.size for member in population])
        h = np.array([is_instance(schema, member.tree) for member in population])
        assert trace.counts[number] == h.sum() > 0
        p = sum(birth.edit != "none" for birth in births) / len(population)
        loss = p * np.sum(f[h] / sizes[h]) / np.sum(f[h] / schema.order)
        expected = h.sum() * f[h].mean() / f.mean() * (1 - loss)
        assert trace.bounds[number + 1] == pytest.approx(expected)


def experiment(run, levels, p_m, p_c):
    schema = Schema.top(run.best.tree, levels)
    return SchemaExperiment.of(generational_trials(schema, run.current, p_m, p_c, 3, 150))


@pytest.mark.parametrize(("levels", "p_m", "p_c"), [(1, 0.3, 0.3), (2, 1, 0), (3, 0, 1)])
def test_eq_2_6_holds_in_the_mean_though_single_runs_fall_below_it(run, levels, p_m, p_c):
    result = experiment(run, levels, p_m, p_c)
    excess = (result.counts - result.bounds)[:, 1:]
    assert result.bounds[:, 1].min() > 0.5
    assert np.all(excess.mean(axis=0) > -1.5 * result.margin[1:])
    assert 0 < result.share_below < 0.6


def test_a_bound_without_the_loss_to_variation_would_be_caught(run):
    varied, selected = experiment(run, 64, 1, 0), experiment(run, 64, 0, 0)
    assert varied.counts[:, 1].mean() < selected.bounds[0, 1] - varied.margin[1]
    assert SchemaExperiment(varied.counts, selected.bounds).held == 0
    assert varied.held == 3


def test_under_selection_alone_eq_2_6_is_an_equality(run):
    result = experiment(run, 64, 0, 0)
    excess = (result.counts - result.bounds)[:, 1:].mean(axis=0)
    assert np.all(np.abs(excess) < 1.5 * result.margin[1:])
    assert result.counts[:, -1].mean() > result.counts[0, 0] + result.margin[-1]


def test_an_experiment_keeps_the_seeds_that_end_in_time(run, monkeypatch):
    def within(seconds):
        """Each of a seed's three generations takes a second."""
        ticks = []
        monkeypatch.setattr("time.monotonic", lambda: len(ticks))
        trials = generational_trials(Schema.parse("#"), run.current, 1, 0, 3, 100, ticks.append)
        return SchemaExperiment.of(trials, seconds)

    assert within(13.5).counts.shape == (4, 4)
    with pytest.raises(ValueError, match="more than the 4 s allowed"):
        within(4)


def test_probabilities_over_one_are_refused(run):
    with pytest.raises(ValueError, match="at most 1"):
        experiment(run, 1, 0.7, 0.7)
