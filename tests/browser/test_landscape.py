from playwright.sync_api import expect

from tests.browser.reading import numbers

START = "page=landscape&problem=friedman&mu=0.002&kappa=1&population=60"


def measured(tab, generation):
    tab.sees(f"Measured at generation {generation} with")


def test_the_views_follow_the_run_the_sliders_and_the_problem(tab):
    measured(tab.open(START), 0)
    tab.click("Go to the fittest neighbour")
    tab.sees("Reached by mutation")
    tab.card("Fitness landscape").locator(".bk-Plot").click()
    tab.sees("Picked on the map")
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
