import re

import pytest
from playwright.sync_api import expect

from core import Dataset, Run, Settings
from core.analysis.theory.schema import Schema
from core.analysis.theory.search_space import estimate_order
from core.data.problems import ProblemChoice
from tests.browser.reading import numbers, vertices

LINK = "page=theory&problem=friedman&population=40&mu=0.01&kappa=1.5"


@pytest.fixture
def run():
    """The run of LINK."""
    return Run(
        Dataset.builtin(ProblemChoice(problem="friedman")),
        Settings(population=40, mu=0.01, kappa=1.5),
    )


def test_the_space_is_counted_and_its_estimated_depth_caps_a_new_run(tab, run):
    tab.open(f"{LINK}&generation=3")
    tab.sees("27,520,965,222,913,610")
    tab.type("Polynomials F", 2)
    tab.sees("88,210")
    depth = estimate_order(run.current.evaluator, run.settings).depth
    tab.sees(f"least at depth {depth}, so MaxOrder is {2**depth}.")
    tab.click("Start again with this depth cap")
    expect(tab.page).to_have_url(re.compile(f"max_depth={depth}&generation=0"))


def test_a_picked_or_typed_schema_is_counted_and_set_against_eq_2_6(tab, run):
    def counts(schema):
        return [schema.matches(run.at(number).genes).sum() for number in range(7)]

    run.step(6)
    tab.open(f"{LINK}&generation=6&theory.section=schemata")
    field = tab.page.get_by_role("textbox", name="Schema")
    expect(field).to_have_value(str(root := Schema.top(run.best.tree, 1)))
    vertices(tab, "Best tree").nth(1).click()
    expect(field).to_have_value(str(picked := root.toggled(run.best.tree, 1)))
    tab.sees(f"Instances in generation 6: {counts(picked)[6]}.")
    assert numbers(tab, "Instances in this run")["instances"] == counts(picked)
    tab.click("Back")
    tab.sees(f"Instances in generation 5: {counts(picked)[5]}.")

    tab.click("Run the experiment")
    tab.sees("From generation 5, over 100 seeds")
    means = numbers(tab, "Eq. 2.6 in the mean")["mean count"]
    assert len(means) == 11 and means[0] == counts(picked)[5]

    tab.type("Schema", "*")
    tab.sees("Instances in generation 5: 40.")
    tab.sees("Run the experiment to try")
    tab.type("Schema", "p1(# #)")
    tab.sees("Expected ',' but found '#' at character 6.")
    tab.type("Mutation p_m", 0.9)
    tab.click("Run the experiment")
    tab.sees("p_m + p_c must be at most 1")


def test_the_markov_model_absorbs_only_without_mutation_and_keeps_to_its_limits(tab):
    tab.open(f"{LINK}&theory.section=markov")
    tab.sees(re.compile("4 of 20 states absorb.*With mutation, none absorb"))
    tab.sees("AAB → AAA")

    tab.type("Mutation μ", 0)
    tab.sees("Without mutation, the end depends on the first population")

    tab.choose("Space", "20 trees: p4 on x1 and x2, size ≤ 5")
    tab.sees("210 states")
    tab.type("Population n", 12)
    tab.sees("from 2 to 2")
    tab.page.get_by_role("combobox", name="Problem").select_option("curve")
    tab.sees("3 of 10 states absorb")
