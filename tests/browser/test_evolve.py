import csv
import io
import re
from itertools import combinations

from playwright.sync_api import expect

from core import Run, Settings
from core.data import problems
from tests.browser.driving import Tab
from workbench.state.links import OPENING


def best_title(run):
    best = run.best
    return f"size {best.tree.size}, {best.n_weights} weights, fitness {best.fitness:.4g}"


def new_run(problem="sunspots", settings=OPENING):
    return Run(problems.load(problems.ProblemChoice(problem=problem)), settings)


def test_the_first_screen_shows_generation_0_without_scrolling(tab):
    tab.open()
    tab.sees("Generation 0")
    tab.sees(best_title(new_run()))
    for title in ("Best network", "Convergence", "Fitness landscape", "Operator rates"):
        expect(tab.card(title)).to_be_in_viewport(ratio=0.99)
    assert tab.page.evaluate("document.documentElement.scrollHeight") <= 720
    card = tab.card("Convergence")
    card.get_by_role("button", name="Enlarge").click()
    plot = card.locator(".bk-events").element_handle()
    tab.page.wait_for_function("plot => plot.clientWidth > 900", arg=plot)


def test_play_pause_and_step_show_what_the_engine_computes(tab):
    tab.open()
    tab.play_past(5)
    paused = tab.position
    tab.page.wait_for_timeout(500)
    assert tab.position == paused
    tab.click("Step")
    tab.at(paused + 1)
    run = new_run()
    run.step(paused + 1)
    tab.sees(best_title(run))
    saved = tab.download(tab.card("Convergence").get_by_role("button", name="CSV"))
    rows = list(csv.DictReader(io.StringIO(saved.decode("utf-8-sig"))))
    assert [float(row["best fitness"]) for row in rows] == list(
        run.history.summaries["best_fitness"]
    )
    tab.click("Reset")
    tab.at(0)


def test_moving_mu_steers_the_run_and_a_reload_repeats_it(tab):
    tab.open("problem=friedman&generation=3")
    tab.page.get_by_role("slider", name="Mutation μ").press("Home")
    expect(tab.page).to_have_url(re.compile(r"change=4\+mu:0"))
    for position in (4, 5):
        tab.click("Step")
        tab.at(position)
    tab.sees("0% mutated")
    run = new_run("friedman", Settings())
    run.step(3)
    run.update(mu=0)
    run.step(2)
    expect(tab.page).to_have_url(re.compile("generation=5"))
    tab.page.reload()
    tab.ready().at(5)
    tab.sees(best_title(run))
    tab.sees(f"{run.evaluations:,} evaluations")


def test_clicking_a_node_or_a_point_shows_it(tab):
    tab.open("problem=surface&generation=30")
    expect(tab.page.locator(".network rect").first).to_be_visible()
    boxes = [box.bounding_box() for box in tab.page.locator(".network rect").all()]
    assert len(boxes) > 7
    for a, b in combinations(boxes, 2):
        assert (
            a["x"] + a["width"] <= b["x"] + 1 or b["x"] + b["width"] <= a["x"] + 1
            or abs(a["y"] - b["y"]) >= a["height"] - 1
        )  # fmt: skip
    tab.page.locator(".network .node").nth(1).click()
    tab.sees("Node z1 is p")
    tab.sees("Output of node z1")
    tab.click("Follow the best tree")
    tab.sees("Model and data")
    tab.sees("with the true ones")
    tab.card("Fitness landscape").locator(".bk-events").click(position={"x": 70, "y": 20})
    tab.sees("Picked network")


def test_a_click_on_an_empty_plot_does_nothing(tab):
    tab.open("page=model")
    tab.page.locator(".main .bk-events").first.click()
    tab.go("Lessons")
    assert tab.errors() == []


def test_bad_values_are_named_and_the_rest_is_kept(tab):
    tab.open("problem=curve&mu=<b>7</b>&kappa=2&generation=2")
    tab.at(2)
    tab.sees(re.compile("From the link: mu .*<b>7</b>"))
    tab.type("Crossover κ", "-1")
    tab.sees("kappa must be a number from 0 to")
    expect(tab.page.get_by_role("textbox", name="Crossover κ")).to_have_value("2")


def test_keys_play_step_rewind_and_present(tab):
    tab.open()
    for key, position in (("ArrowRight", 1), ("PageDown", 2), ("ArrowLeft", 1), ("Home", 0)):
        tab.page.keyboard.press(key)
        tab.at(position)
    tab.page.keyboard.press(" ")
    expect(tab.button("Pause")).to_have_class("primary")
    tab.page.keyboard.press(" ")
    expect(tab.button("Play")).to_have_class("primary")
    before = tab.button("Play").bounding_box()["height"]
    tab.page.keyboard.press("p")
    assert tab.button("Play").bounding_box()["height"] > 1.2 * before


def test_visitors_have_runs_of_their_own(tab, browser):
    tab.open("problem=curve&generation=4")
    other = Tab(browser, tab.url).open()
    other.click("Step")
    other.at(1)
    other.sees("Yearly sunspot numbers")
    other.close()
    tab.click("Step")
    tab.at(5)


def test_a_page_opens_at_its_top_however_far_another_was_scrolled(tab):
    tab.open("page=landscape")
    tab.sees("Measured at")
    last = tab.card("Inputs in use")
    last.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport()
    for name in ("Theory", "Data", "Model"):
        tab.go(name)
    tab.sees("On the 88 validation rows")
    assert tab.page.locator(".main").evaluate("main => main.scrollTop") == 0
