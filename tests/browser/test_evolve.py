import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from core import Dataset, Run, Settings
from tests.browser.driving import Tab
from tests.browser.reading import UNREADABLE, numbers

REGIONS = (
    "Best network",
    "Fitness landscape",
    "Sizes",
    "Parent to child",
    "Convergence",
    "Model and data",
)


def best_title(run):
    return f"Best network: size {run.best.tree.size}, {run.best.n_weights} weights"


def new_run(problem, **settings):
    return Run(Dataset.builtin(problem), Settings(**settings))


def region(tab, title):
    return tab.page.get_by_role("region", name=re.compile(f"^{title}"))


def test_six_cards_fit_one_screen_in_both_type_sizes_with_a_large_tree_and_a_verdict(tab):
    tab.open("problem=waves&mu=0.002&kappa=5&fitness=mse&generation=60")
    expect(tab.page.locator(".board button").nth(50)).to_be_visible()
    tab.type("Mutation μ", 0)
    tab.sees(re.compile(r"μ = 0: about \d+ times more error than μ = 0.002, in \d+ of 12 runs"))
    for type_size in (13, 17):
        expect(tab.page.locator("body")).to_have_css("font-size", f"{type_size}px")
        tab.painted()
        expect(tab.page.get_by_role("region")).to_have_count(len(REGIONS))
        for title in REGIONS:
            expect(region(tab, title)).to_be_in_viewport(ratio=0.999)
        tab.page.wait_for_function(f"({UNREADABLE})().length === 0")
        boxes = tab.page.locator(".board button").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().toJSON())"
        )
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1
        tab.click("Presentation mode")
    region(tab, "Sizes").evaluate("card => { card.style.height = '20px' }")
    assert any(text.startswith("clipped") for text in tab.page.evaluate(UNREADABLE))


def test_play_pause_and_step_show_what_the_engine_computes(tab):
    tab.open()
    expect(tab.page).to_have_url(re.compile("problem=waves.*kappa=5"))
    tab.play_past(5)
    paused = tab.position
    tab.page.wait_for_timeout(500)
    assert tab.position == paused
    tab.click("Step")
    tab.at(paused + 1)
    run = new_run("waves", kappa=5)
    run.step(paused + 1)
    tab.sees(best_title(run))
    assert numbers(tab, "Convergence")["validation"] == pytest.approx(run.validation_errors())
    legend = tab.button(f"validation {run.validation_errors()[-1]:.2g}")
    legend.click()
    expect(legend).to_have_attribute("aria-pressed", "false")
    tab.click("Reset")
    tab.at(0)


def test_moving_mu_steers_the_run_and_a_reload_repeats_it(tab):
    tab.open("problem=friedman&generation=3")
    tab.sees("A tree of size 15 mutates 45% of the time")
    tab.page.get_by_role("slider", name="Mutation μ").press("Home")
    expect(tab.page).to_have_url(re.compile(r"change=4\+mu:0"))
    tab.sees("mutates 0% of the time")
    for position in (4, 5):
        tab.click("Step")
        tab.at(position)
    run = new_run("friedman")
    run.step(3)
    run.update(mu=0)
    run.step(2)
    expect(tab.page).to_have_url(re.compile("generation=5"))
    tab.page.reload()
    tab.ready().at(5)
    tab.sees(best_title(run))
    tab.sees(f"{run.evaluations:,} evaluations")


def test_a_node_can_be_clicked_in_the_enlarged_card(tab):
    tab.open("problem=surface&generation=30")
    network = region(tab, "Best network")
    network.get_by_role("button", name="Enlarge").click()
    network.get_by_role("button", name="Node z1:").click()
    expect(network.get_by_text("z1 = ")).to_be_in_viewport()


def test_a_click_on_an_empty_plot_does_nothing(tab):
    tab.open("page=model")
    tab.card("Size against error").get_by_label("Plot", exact=True).check()
    tab.card("Size against error").locator(".bk-events").click()
    tab.go("Lessons")
    assert tab.errors() == []


def test_bad_values_are_named_and_the_rest_is_kept(tab):
    tab.open("problem=curve&mu=<b>7</b>&kappa=2&generation=2")
    tab.at(2)
    tab.sees(re.compile("From the link: mu .*<b>7</b>"))
    tab.type("Crossover κ", "-1")
    tab.sees("Crossover κ must be a number from 0 to")
    expect(tab.page.get_by_role("textbox", name="Crossover κ")).to_have_value("2")


def test_visitors_have_runs_of_their_own(tab, browser):
    tab.open("problem=curve&generation=4")
    other = Tab(browser, tab.url).open()
    other.click("Step")
    other.at(1)
    other.sees("Then drag μ to 0")
    other.close()
    tab.click("Step")
    tab.at(5)


def test_a_page_opens_at_its_top_however_far_another_was_scrolled(tab):
    tab.open("page=landscape&problem=sunspots")
    tab.sees("Measured at")
    last = tab.card("Inputs in use")
    last.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport()
    for name in ("Theory", "Data", "Model"):
        tab.go(name)
    tab.sees("On the 88 validation rows")
    assert tab.page.locator(".main").evaluate("main => main.scrollTop") == 0
