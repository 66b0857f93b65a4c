import re

from playwright.sync_api import expect

from core import Run
from core.analysis.births.phases import PHASES


def test_phases_step_through_a_generation_and_back(tab):
    tab.open("page=timeline&problem=friedman&population=24")
    tab.sees("starts with 24 random trees")
    for phase in PHASES:
        tab.click("Next phase")
        tab.sees(f"{phase.capitalize()}: ")
        tab.at(1)
    tab.click("Next phase")
    tab.sees("Select: 12 parents")
    tab.at(2)
    for _ in range(2):
        tab.click("Previous phase")
    tab.sees("Replace: the worst 12")
    tab.at(1)
    expect(tab.page).to_have_url(re.compile("timeline.phase=replace"))
    tab.page.reload()
    tab.ready().sees("Replace: the worst 12")


def test_a_fork_keeps_both_runs_which_can_be_named_repeated_and_returned_to(tab):
    tab.open("page=timeline&problem=friedman&population=40&generation=12")
    tab.page.get_by_role("slider", name="Timeline").fill("4")
    tab.at(4)
    tab.type("Mutation μ", 0.5)
    tab.sees("μ = 0.5 from 5 against μ = 0.002")
    tab.click("Step")
    tab.at(5)
    tab.type("Name of run 1", "<b>slow</b>")
    expect(tab.card("Convergence").get_by_text("<b>slow</b>")).to_be_visible()
    tab.click("Repeat both")
    tab.sees(re.compile(r"<b>slow</b>.* 12 runs"))
    tab.click("Return to run 1")
    tab.at(4)
    expect(tab.page.get_by_role("slider", name="Timeline")).to_have_attribute("max", "12")


def test_a_saved_file_loads_and_goes_on_as_the_unbroken_run(tab, tmp_path):
    tab.open("page=timeline&problem=curve&generation=6&change=3+kappa:3")
    tab.click("Back")
    tab.at(5)
    path = tmp_path / "work.pnn"
    path.write_bytes(tab.download(tab.button("Save")))
    run = Run.load(path)
    assert (run.generation, run.settings.kappa) == (6, 3)

    tab.open("problem=friedman")
    cut = tmp_path / "cut.pnn"
    cut.write_bytes(path.read_bytes()[:500])
    for file in (cut, path):
        tab.at(0)
        tab.click("Your work")
        tab.page.get_by_label("Load a saved file").set_input_files(file)
        expect(tab.page.locator(".notice.error")).to_be_visible()
    tab.at(5)
    for position in (6, 7):
        tab.click("Step")
        tab.at(position)
    run.step()
    tab.sees(f"{run.evaluations:,} evaluations")
    tab.sees(f"fitness {run.best.fitness:.4g}")
