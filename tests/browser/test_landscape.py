from playwright.sync_api import expect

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
    tab.type("Mutation μ", 0)
    expect(tab.card("Autocorrelation").get_by_text("per attempt ∞ (no move)")).to_have_count(4)
    tab.click("Back")
    measured(tab, last - 1)
    tab.sees("μ = 0.002 and κ = 1")
    tab.choose("Problem", "Noisy curve")
    measured(tab, 0)
    assert numbers(tab, "Inputs in use") == {"generation": [0], "share of x": [1]}


def test_clicks_choose_a_tree_also_after_leaving_the_page(tab):
    measured(tab.open(START), 0)
    tab.click("Go to the fittest neighbour")
    tab.sees("Reached by mutation")
    tab.click("Back to the best")
    tab.sees("The best: size")

    tab.go("Timeline")
    tab.go("Landscape")
    click_chart(tab.card("One-mutation neighbourhood"), 0.8, 0.4)
    tab.sees("Reached by mutation")
    click_chart(tab.card("Fitness landscape"), 0.6, 0.4)
    tab.sees("Picked on the map")
    tab.at(0)
