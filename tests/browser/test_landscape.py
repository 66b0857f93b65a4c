import re

import pytest
from playwright.sync_api import expect

from core import Run, Settings
from core.analysis.neighbourhood import neighbourhood
from core.data.problems import ProblemChoice, load
from tests.browser.reading import numbers

START = "page=landscape&problem=friedman&mu=0.002&kappa=1&population=60"


def measured(tab, generation):
    tab.sees(f"Measured at generation {generation} with")


def click_chart(card, across, down):
    chart = card.locator(".bk-Plot")
    size = chart.bounding_box()
    chart.click(position={"x": across * size["width"], "y": down * size["height"]})


def test_the_views_follow_the_run_the_sliders_and_the_problem(tab):
    measured(tab.open(START), 0)
    tab.play_past(3)
    measured(tab, last := tab.position)
    first, *_, latest = numbers(tab, "Diversity")["generation"]
    assert (first, latest) == (0, last)

    tab.type("Mutation μ", 0)
    expect(tab.card("Autocorrelation").get_by_text("per attempt ∞ (no move)")).to_have_count(4)
    assert numbers(tab, "What a move does")["worsening (% of changes)"][0] > 0
    tab.choose("Count", "Attempts")
    assert numbers(tab, "What a move does")["unchanged (% of attempts)"][0] == 100

    tab.click("Back")
    measured(tab, last - 1)
    tab.sees("μ = 0.002 and κ = 1")

    tab.choose("Problem", "Noisy curve")
    measured(tab, 0)
    assert numbers(tab, "Inputs in use") == {"generation": [0], "share of x": [1]}


def test_the_neighbourhood_is_the_engines_and_can_be_walked(tab):
    run = Run(load(ProblemChoice("friedman")), Settings(mu=0.002, kappa=1, population=60), 0)
    exact = neighbourhood(run.best.tree, run.current.fitter, run.settings).neighbours["fitness"]
    measured(tab.open(START), 0)
    assert numbers(tab, "One-mutation neighbourhood")["fitness"] == pytest.approx(exact)

    tab.click("Go to the fittest neighbour")
    tab.sees(re.compile(f"Reached by mutation: .* GCV {exact.min():.5g}"))
    tab.click("Back to the best")
    tab.sees("The best: size")

    click_chart(tab.card("One-mutation neighbourhood"), 0.8, 0.4)
    tab.sees("Reached by mutation")

    by_trees = numbers(tab, "Fitness landscape")["x"]
    tab.choose("Map by", "Outputs")
    assert any(numbers(tab, "Fitness landscape")["x"] != by_trees for _ in range(20))
    click_chart(tab.card("Fitness landscape"), 0.6, 0.4)
    tab.sees("Picked on the map")
    tab.at(0)


def test_a_search_that_cannot_move_is_explained(tab):
    stuck = "problem=curve&population=4&max_size=3&polynomials=1&mu=0&kappa=0&generation=3"
    measured(tab.open(f"page=landscape&{stuck}"), 3)
    tab.sees("0 neighbours")
    tab.sees("This tree is a local optimum")
    tab.sees("too few or too alike for a correlation")
    expect(tab.card("Autocorrelation").get_by_text("per change is undefined")).to_have_count(5)
    expect(tab.button("Go to the fittest neighbour")).to_be_disabled()
