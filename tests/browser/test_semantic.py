import re

import pytest
from playwright.sync_api import expect

from tests.browser.reading import numbers
from workbench.state.race.race import Race
from workbench.state.race.settings import RaceSettings


def standing(tab, search):
    return tab.page.get_by_role("row", name=re.compile(f"^{search} ")).get_by_role("cell").last


def test_the_race_plays_to_its_end_and_draws_what_the_engine_computed(tab):
    tab.open("page=semantic&semantic.epsilon=0.001")
    tab.sees("The theorem holds:")
    tab.sees("of rank r = 10")
    for title in ("Distance to the optimum", "Offspring", "Function", "Successes"):
        expect(tab.card(title)).to_be_in_viewport(ratio=1)
    tab.click("Step")
    tab.at(1)
    tab.play_past(3)
    tab.choose("Speed", "fastest")
    tab.click("Play")
    tab.sees("Finished:")

    race = Race(RaceSettings(epsilon=0.001))
    race.step(tab.position)
    assert race.finished
    expect(standing(tab, "Semantic")).to_have_text(f"ε in {race.now('semantic').needed:,.0f} evals")
    expect(standing(tab, "Coefficient")).to_have_text(re.compile(r"^distance 0\.\d+$"))
    saved = numbers(tab, "Distance to the optimum")
    rows = zip(saved["search"], saved["distance, median"], strict=True)
    drawn = [distance for search, distance in rows if search == "Semantic"]
    median = race.lanes["semantic"].history(race.tick)["median"]
    assert drawn == pytest.approx(median)
    assert set(numbers(tab, "Offspring")["mutation"]) == {"Semantic", "Coefficient"}


def test_broken_assumptions_are_named_and_a_reload_restores_the_race(tab):
    tab.open("page=semantic&semantic.k=-3&semantic.m=4&semantic.generation=5")
    tab.sees("semantic.k must be a whole number from 1 to 1000")
    tab.sees("k > m: steps reach only 4 of the 10")
    tab.at(5)
    tab.choose("Scenario", "Lost rank")
    tab.sees("G has rank 19, not 20")
    tab.at(0)
    tab.type("Samples k", 1000)
    tab.sees("G is 1,000 × 20")
    tab.page.get_by_role("checkbox", name="Adapt σ").uncheck()
    tab.sees("Fixed σ: once the distance")
    tab.click("Step")
    expect(tab.page).to_have_url(re.compile("semantic.generation=1"))
    before = standing(tab, "Semantic").inner_text()

    tab.page.reload()
    tab.sees("Fixed σ: once the distance")
    tab.sees("G is 1,000 × 20")
    tab.at(1)
    expect(standing(tab, "Semantic")).to_have_text(before)


def test_the_experiment_can_be_cancelled_and_fits_the_constant(tab):
    tab.open("page=semantic&semantic.adapt=false&semantic.k=1000&semantic.m=50")
    tab.click("Run the experiment")
    expect(tab.page.get_by_role("progressbar")).to_be_visible()
    tab.click("Cancel")
    tab.sees("The experiment was stopped.")
    tab.choose("Scenario", "Theorem holds")
    tab.sees("Under the present settings")
    tab.click("Run the experiment")
    tab.sees("315 of 315 runs done.")
    tab.sees(re.compile(r"Fitted for r = 10: [78]\.\d·r·ln\(1/ε\)"))
    tab.sees(re.compile(r"1\.0× at k = 512"))


def test_words_inside_a_plot_follow_the_type_size(tab):
    def sizes():
        return tab.page.evaluate("""() => [...Bokeh.index.all_views()]
          .filter(({model}) => model.glyph?.type === "Text")
          .map(({model}) => parseFloat(model.glyph.text_font_size.value))""")

    tab.open("page=semantic")
    expect(tab.card("Successes").locator("canvas").first).to_be_visible()
    assert set(sizes()) == {11}
    tab.page.keyboard.press("p")
    assert set(sizes()) == {14}
    tab.page.keyboard.press("p")
    assert set(sizes()) == {11}
