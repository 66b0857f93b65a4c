from dataclasses import replace

import pytest

from core import Dataset, Run, Settings, Tree
from core.analysis.births.ancestry import ancestry, belongs, key_of
from core.analysis.births.variation import Variation, changed_loci, cross_at, mutate_at
from core.data.problems import ProblemChoice
from core.model.tree import FIGURE_2_1
from tests.reference.variation import context_edits

DATA = Dataset.builtin(ProblemChoice(problem="friedman", rows=400))
SETTINGS = Settings(population=40, mu=0.01, max_size=21)


def variations(settings):
    run = Run(DATA, settings)
    run.step(8)
    for number in range(1, 9):
        for birth in run.at(number).births:
            yield birth, Variation.of(birth, run.at(number - 1), run.at(number))


def initials(variation):
    return ["".join(role[0] for role in roles) for roles in variation.roles]


def test_roles_show_what_came_from_where():
    mate = Tree.parse("p1(p2(x1,x2),x3)")
    assert initials(cross_at(FIGURE_2_1, 5, mate, 4, 1)) == ["ooooodddo", "ddddm", "ooooomo"]
    assert initials(cross_at(FIGURE_2_1, None, mate, 1, 1)) == ["d" * 9, "dmmmd", "mmm"]
    assert initials(cross_at(mate, None, mate, None, 1)) == ["ooooo", "mmmmm", "cooooommmmm"]
    expected = {
        "insert": ["o" * 9, "", "oooocoooooc"],
        "delete": ["oooodoood", "", "o" * 7],
        "substitute": ["oooocoooo", "", "oooocoooo"],
    }
    for edit, roles in expected.items():
        assert initials(mutate_at(FIGURE_2_1, 4, edit, SETTINGS, 10, seed=0)) == roles


@pytest.mark.parametrize("mutation", ["context", "hierarchical", "uniform", "replacement"])
@pytest.mark.parametrize("after", [False, True])
def test_in_real_births_the_inherited_genes_are_the_parents(mutation, after):
    settings = replace(SETTINGS, mutation=mutation, replace_after_crossover=after)
    for birth, variation in variations(settings):
        own, mate, child = variation.roles
        for role, tree, roles in (("own", variation.parent, own), ("mate", variation.mate, mate)):
            given = [tree.genes[locus] for locus, has in enumerate(roles) if has == role]
            got = [variation.child.genes[locus] for locus, has in enumerate(child) if has == role]
            assert given == got
        if birth.outcome == "rejected":
            assert set(child) == {"own"}
        elif birth.edit == "delete" or (birth.edit in ("swap", "graft", "piece") and not after):
            assert "changed" not in child


def test_crossing_at_the_recorded_loci_gives_the_engines_child():
    edits = set()
    for birth, v in variations(SETTINGS):
        if birth.operator == "crossover" and birth.outcome != "rejected":
            assert cross_at(v.parent, v.locus, v.mate, v.mate_locus, v.child.genes[0]) == v
            edits.add(v.edit)
    assert edits == {"swap", "graft", "piece", "splice"}


def test_every_edit_can_be_made_exactly_where_it_is_allowed():
    for locus in range(FIGURE_2_1.size):
        allowed = context_edits(FIGURE_2_1, locus, 10, SETTINGS.polynomials)
        for edit, children in allowed.items():
            assert mutate_at(FIGURE_2_1, locus, edit, SETTINGS, 10, seed=locus).child in children
        if "delete" not in allowed:
            with pytest.raises(ValueError, match="leaf"):
                mutate_at(FIGURE_2_1, locus, "delete", SETTINGS, 10, seed=0)
    hierarchical = replace(SETTINGS, mutation="hierarchical")
    assert mutate_at(FIGURE_2_1, 0, "delete", hierarchical, 10, 0).child == FIGURE_2_1.subtree(4)


def test_impossible_requests_are_explained():
    with pytest.raises(ValueError, match="from 0 to 8"):
        mutate_at(FIGURE_2_1, 9, "insert", SETTINGS, 10, 0)
    with pytest.raises(ValueError, match="cannot substitute at locus 1"):
        mutate_at(Tree.parse("p1(x1,x1)"), 1, "substitute", SETTINGS, 1, 0)
    with pytest.raises(ValueError, match="never cuts at the root"):
        cross_at(FIGURE_2_1, 0, FIGURE_2_1, 1, 1)
    with pytest.raises(ValueError, match="bare input"):
        cross_at(FIGURE_2_1, None, FIGURE_2_1, 2, 1)


def test_ancestry_leads_from_the_best_tree_back_to_generation_0():
    run = Run(DATA, SETTINGS)
    run.step(12)
    family = ancestry(run, run.best, most=1000)
    assert next(iter(family)) == key_of(run.best) and len(family) > 4
    for (born, _), ancestor in family.items():
        assert run.at(born).individual(ancestor.rank).tree == ancestor.individual.tree
        assert bool(ancestor.parents) == (born > 0)
        assert all(parent in family and parent[0] < born for parent in ancestor.parents)
        if born:
            made = Variation.of(ancestor.birth, run.at(born - 1), run.at(born))
            givers = [made.mate] if made.edit == "piece" else [made.parent, made.mate]
            assert made.child == ancestor.individual.tree
            assert [family[key].individual.tree for key in ancestor.parents] == [
                *filter(None, givers)
            ]
    assert list(ancestry(run, run.best, most=3)) == list(family)[:3]


def test_a_tree_belongs_to_its_own_future_only():
    run = Run(DATA, SETTINGS)
    run.step(3)
    other = run.fork(seed=1)
    run.step(3)
    late = [member for member in run.population if member.born > 3]
    assert late and not any(belongs(member, other) for member in late)
    other.step(3)
    assert all(belongs(member, run) for member in run.population + run.at(0).population)
    assert not any(belongs(member, other) for member in late)


def test_an_injected_tree_has_no_parents():
    run = Run(DATA, SETTINGS)
    run.inject(FIGURE_2_1)
    run.step()
    (injected,) = (member for member in run.population if member.tree == FIGURE_2_1)
    (ancestor,) = ancestry(run, injected).values()
    assert (ancestor.birth.operator, ancestor.parents) == ("injection", ())


def test_a_substitution_lights_up_its_locus_alone():
    run = Run(Dataset.builtin("waves"), Settings(population=60, mu=0.02))
    run.step(15)
    births = [b for b in run.current.births if (b.edit, b.outcome) == ("substitute", "new")]
    assert births
    for birth in births:
        assert changed_loci(run, run.current.individual(birth.child)) == [birth.locus]
    assert changed_loci(run, run.at(0).best) == []
