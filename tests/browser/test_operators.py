import re

import pytest
from playwright.sync_api import expect

from core import Dataset, Run, Settings, Tree, tree_distance
from core.analysis.births.ancestry import ancestry
from core.data.problems import ProblemChoice
from core.model.tree import FIGURE_2_1
from tests.browser.driving import Tab, serving
from tests.browser.reading import labels, numbers, vertices
from tests.core.evolve.test_extending import MODULE

LINK = "page=operators&problem=friedman&population=40&mu=0.01&kappa=1.5"


@pytest.fixture
def run():
    """The run of LINK."""
    return Run(
        Dataset.builtin(ProblemChoice(problem="friedman")),
        Settings(population=40, mu=0.01, kappa=1.5),
    )


def shows(tab, name, tree):
    expect(labels(tab, name)).to_have_text([tree.label(locus) for locus in range(tree.size)])


def coloured(tab, name):
    return tab.page.get_by_role("group", name=name, exact=True).locator(".coloured")


def test_any_birth_is_shown_as_the_engine_recorded_it(tab, run):
    run.step(6)
    births = [birth for birth in run.current.births if birth.outcome == "new"]
    tab.open(f"{LINK}&generation=6")
    tab.sees(f"Child: rank {min(birth.child for birth in births) + 1},")
    for birth in (births[0], births[-1]):
        parent, child = run.at(5).individual(birth.parent), run.current.individual(birth.child)
        tab.type("Child", birth.slot + 1)
        tab.sees(re.compile(rf"draw {birth.draw:.3g} . p_. = {birth.probability:.3g}"))
        tab.sees(f"Fitness {parent.fitness:.4g} → {child.fitness:.4g}")
        shows(tab, "Parent", parent.tree)
        shows(tab, "Child", child.tree)
        cuts = [birth.locus, birth.mate_locus] if birth.operator == "crossover" else []
        expect(tab.page.locator("line.cut")).to_have_count(len(cuts) - cuts.count(None))
    assert (births[0].operator, births[-1].operator) == ("crossover", "mutation")

    tab.choose("Colour by", "Edit mapping, parent to child")
    tab.sees(f"Tree distance {tree_distance(parent.tree, child.tree)} = ")
    drawn = numbers(tab, "Ancestry of the best tree")["generation of birth"]
    assert drawn == [born for born, _ in ancestry(run, run.best, 40)]

    chart = tab.card("Ancestry").locator(".chart")
    chart.click(position={"x": 60, "y": 40})
    tab.sees(f"A birth in generation {drawn[-1]:.0f}")


def test_births_follow_play_rewind_and_another_problem(tab):
    tab.open(LINK)
    tab.sees("drawn at random for generation 0")
    tab.play_past(2)
    tab.sees(f"A birth in generation {tab.position}")
    tab.page.get_by_role("slider", name="Timeline").fill("1")
    expect(tab.page.get_by_role("heading", name=re.compile("in generation 1$"))).to_be_visible()
    tab.choose("Problem", "Yearly sunspots")
    tab.sees("A birth in generation 0")
    expect(labels(tab, "Child").last).to_contain_text("lag")


def test_a_tree_picked_on_the_timeline_opens_its_birth_each_time(tab, run):
    run.step(6)
    tab.open(f"{LINK}&generation=6&operators.section=sandbox")
    for _ in range(2):
        tab.click("Sandbox")
        tab.sees("Two trees and their child")
        tab.go("Timeline")
        tab.click("See its birth")
        tab.sees(f"A birth in generation {run.best.born}")
        shows(tab, "Child", run.best.tree)


def test_the_sandbox_varies_a_typed_tree_and_puts_it_into_the_run(tab, run):
    tab.open(f"{LINK}&operators.section=sandbox")
    shows(tab, "Tree A", FIGURE_2_1)
    tab.sees(
        f"A: size 9, fitness {run.current.evaluator.score([FIGURE_2_1], run.settings)[0][0]:.4g}"
    )
    expect(coloured(tab, "Child")).to_have_count(2)
    tab.choose("Operator", "Delete")
    shows(tab, "Child", Tree.parse("p8(p7(x2,x3),p2(x7,x5))"))
    vertices(tab, "Tree A").nth(2).click()
    tab.sees("Locus 2 is a leaf")
    expect(tab.button("Add child to run")).to_be_disabled()

    tab.type("Tree B", "p1(x4,x6)")
    tab.sees("Tree distance from A: 9 to B")
    vertices(tab, "Tree B").first.click()
    shows(tab, "Child", child := Tree.parse("p8(p7(p1(x4,x6),x3),p4(p2(x7,x5),x1))"))
    for button, tree in (("Add child to run", child), ("Add A to run", FIGURE_2_1)):
        tab.click(button)
        run.inject(tree)
        (other := run.fork()).step()
        rank = [member.tree for member in other.population].index(tree) + 1
        tab.sees(f"joined generation 1, at rank {rank} of 40")
        tab.click("Back")
        tab.at(0)

    tab.page.reload()
    shows(tab.ready(), "Tree B", Tree.parse("p1(x4,x6)"))


def test_bad_text_is_pointed_at_and_the_last_good_tree_stays(tab):
    tab.open(f"{LINK}&operators.section=sandbox&operators.b={'p1(' * 2000}")
    tab.sees("Tree B: More than 4,000 characters")
    tab.type("Tree A", "p8(p7(x2 x3),<b>x1)")
    error = tab.page.locator(".text.code").first
    expect(error).to_contain_text("Expected ',' but found 'x3' at character 10.")
    assert error.text_content().splitlines()[1:] == ["p8(p7(x2 x3),<b>x1)", "         ^"]
    shows(tab, "Tree A", FIGURE_2_1)
    tab.type("Tree A", "p1(x1,x99)")
    tab.sees("reads x99, but the data's last input is x10")
    tab.click("Add A to run")
    expect(tab.page.locator(".notice.error")).to_contain_text("x99")
    tab.at(0)


def test_a_generator_can_be_chosen_for_the_run(tab):
    tab.open(f"{LINK}&operators.section=generators")
    expect(row := tab.page.get_by_role("row", name="Bijection")).to_be_visible()
    sizes = numbers(tab, "Sizes")
    assert sizes["Full"][sizes["Size"].index(15)] == sum(sizes["Bijection"]) == 10_000
    row.click()
    tab.click("Start a run")
    expect(tab.page).to_have_url(re.compile("creation=bijection"))


def test_a_plug_in_is_offered_in_the_sandbox_and_explained_in_births(browser, tmp_path):
    (path := tmp_path / "my_operators.py").write_text(MODULE, encoding="utf-8")
    with serving("--plugin", path) as server:
        tab = Tab(browser, server.url)
        tab.open("page=operators&problem=friedman&mutation=mirror&mu=1&population=8&generation=1")
        tab.type("Child", 4)
        tab.sees("A plug-in made the child")
        tab.click("Sandbox")
        tab.type("Tree A", "p3(x1,x2)")
        tab.choose("Operator", "mirror")
        shows(tab, "Child", Tree.parse("p3(x2,x1)"))
        assert tab.faults + tab.errors() == []
        tab.close()
