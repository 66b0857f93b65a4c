"""Every page draws the same, and answers a click, whatever has happened in between."""

import re
import time
from itertools import cycle

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import COMPILE_MS, PATIENCE_MS
from tests.browser.reading import drawn
from tests.browser.test_own_data import give

LINK = (
    "page=data&problem=curve&population=24&theory.section=markov&semantic.generation=5"
    "&tune.mu=0+0.3&tune.kappa=1&tune.seeds=1&tune.evaluations=500"
)
X = np.random.default_rng(0).uniform(1, 3, (120, 5)).round(3)
PUMP = pd.DataFrame(X, columns=list("abcde")).assign(flow=X.prod(axis=1) + np.sin(9 * X[:, 0]))
GENERATION, BEST = 4, "★"
PLOTS = {
    "Evolve": "Convergence",
    "Data": "Split",
    "Model": "Residuals",
    "Tune": "μ × κ map",
    "Timeline": "Sizes",
    "Operators": "Ancestry",
    "Landscape": "Autocorrelation",
    "Theory": "Stationary distribution",
    "Semantic": "Distance to the optimum",
}


def click(tab, title, across, down):
    plot = tab.card(title).locator(".bk-events")
    size = plot.bounding_box()
    plot.click(position={"x": across * size["width"], "y": down * size["height"]})


def click_a_plot(tab, page):
    """An answer to an earlier click does not count. Data and Semantic have no plot to click."""
    if page == "Model":
        tab.card("Size against error").get_by_label("Plot", exact=True).check()
        click(tab, "Size against error", 0.15, 0.1)  # the mean alone
        tab.sees("Formula with 1 weight")
        tab.click("Recommended")
        expect(tab.button("Recommended")).to_be_disabled()
    elif page == "Tune":  # Its plots answer only the pointer.
        tab.card(PLOTS[page]).locator(".bk-events").hover(position={"x": 100, "y": 40})
        expect(tab.page.locator(".bk-tooltip-content")).to_contain_text("0, 1")
    elif page == "Evolve":
        click(tab, "Fitness landscape", 0.2, 0.4)
        tab.sees("This is the tree that you picked")
        tab.click("Follow the best tree")
        expect(tab.button("Follow the best tree")).to_be_hidden()
    elif page == "Landscape":
        click(tab, "One-mutation neighbourhood", 0.8, 0.4)
        tab.sees("Reached by mutation")
        tab.click("Back to the best")
        tab.sees("The best: size")
    elif page in ("Timeline", "Operators", "Theory"):
        plot, answer = {
            "Timeline": ("Phases", re.compile("^(Best|Clicked) tree")),
            "Operators": ("Ancestry", re.compile("^(A birth|Parents and)")),
            "Theory": ("Transition matrix", "Transition matrix"),
        }[page]
        words = tab.card(answer).locator("h2, .text")
        before, places = words.all_inner_texts(), cycle((0.1, 0.9, 0.3, 0.6))

        def answered():
            return words.all_inner_texts() != before or click(tab, plot, next(places), 0.5)

        until(tab, answered, f"no click on {plot} is answered", pause=320)  # no double click


def until(tab, holds, fault, pause=30):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not holds():
        assert time.monotonic() < deadline, fault
        tab.page.wait_for_timeout(pause)


def read(tab, page):
    """Without single marks, which follow the clicks."""
    return [series for series in drawn(tab, PLOTS[page]) if len(series) > 2]


def look(tab, page):
    if page == "Model":
        expect(tab.button("Python")).to_be_enabled(timeout=COMPILE_MS)
    elif page == "Landscape":
        tab.sees(f"Measured at generation {GENERATION} with")
    elif page == "Tune":
        until(tab, lambda: BEST in str(read(tab, page)), "the map has no best cell")
    elif page == "Evolve":
        tab.sees("Only nearness counts")
    expect(tab.card(PLOTS[page]).locator(".bk-events").first).to_be_visible()
    until(tab, lambda: read(tab, page), f"{page} draws nothing")
    return read(tab, page)


def check(tab, page, expected):
    look(tab, page)
    until(tab, lambda: read(tab, page) == expected[page], f"{page} draws something else")
    click_a_plot(tab, page)


def step_on(tab):
    for position in range(GENERATION):
        tab.at(position)
        tab.click("Step")
    tab.at(GENERATION)


def test_every_page_after_leaving_a_wrong_file_a_reload_going_back_and_another_problem(tab):
    tab.open(LINK)
    give(tab, "pump.csv", PUMP)
    tab.sees("Ready: 'flow' from 5 inputs")
    tab.go("Tune")
    step_on(tab)
    tab.click("Start the sweep")
    expect(tab.page.get_by_text("32 runs of 500 evaluations on pump.")).to_be_visible(
        timeout=COMPILE_MS
    )
    first = {}
    for page in PLOTS:
        tab.go(page)
        first[page] = look(tab, page)

    tab.go("Data")
    check(tab, "Data", first)
    give(tab, "picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    tab.sees(re.compile("picture.csv: .* The run stays on 'pump'"))
    for page in PLOTS:
        tab.go(page)
        check(tab, page, first)

    tab.page.reload()
    tab.ready()
    for page in reversed(PLOTS):
        expect(tab.page.locator("nav [aria-current]")).to_have_text(page, timeout=COMPILE_MS)
        check(tab, page, first)
        tab.page.go_back()
    tab.page.go_forward()
    expect(tab.page.locator("nav [aria-current]")).to_have_text(next(iter(PLOTS)))

    tab.go("Evolve")
    tab.choose("Problem", "Diabetes")
    step_on(tab)
    for page in PLOTS:
        tab.go(page)
        if page == "Tune":
            tab.sees("Which μ and κ suit this data?")
            until(tab, lambda: BEST not in str(read(tab, "Tune")), "the old map stays")
            continue
        same = page in ("Data", "Semantic")  # the visitor's table, and a target of its own
        assert (look(tab, page) == first[page]) == same, page
        click_a_plot(tab, page)

    tab.go("Timeline")
    tab.click("Return to run 1")
    for page in ("Evolve", "Model", "Tune"):
        tab.go(page)
        check(tab, page, first)
