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

    tab.go("Evolve")
    tab.go("Timeline")
    tab.card("Phases").locator(".bk-Plot").click()
    tab.sees("Clicked tree")


def test_a_fork_keeps_both_futures_and_repeats_them(tab):
    tab.open("page=timeline&problem=friedman&population=40&generation=12")
    tab.page.get_by_role("slider", name="Timeline").fill("4")
    tab.at(4)
    tab.type("Mutation μ", 0.5)
    tab.sees("Forked at 4: Mutation μ 0.5 against")
    tab.click("Step")
    tab.at(5)
    tab.click("Repeat both")
    tab.sees(re.compile(r"luck.*10 seeds each.*p = "))
    tab.click("Swap futures")
    tab.at(12)


def test_a_saved_run_loads_and_goes_on_as_the_unbroken_one(tab, tmp_path):
    tab.open("page=timeline&problem=curve&generation=6&change=3+kappa:3")
    tab.click("Save or load")
    path = tmp_path / "run.pnn"
    path.write_bytes(tab.download(tab.button("Save run")))
    run = Run.load(path)
    assert (run.generation, run.settings.kappa) == (6, 3)

    tab.open("page=timeline&problem=friedman")
    tab.click("Save or load")
    chooser = tab.page.locator("input[type=file]")
    cut = tmp_path / "cut.pnn"
    cut.write_bytes(path.read_bytes()[:500])
    chooser.set_input_files(cut)
    expect(tab.page.locator(".notice.error")).to_be_visible()
    tab.at(0)
    chooser.set_input_files(path)
    tab.at(6)
    tab.click("Step")
    run.step()
    tab.sees(f"{run.evaluations:,} evaluations")
    tab.sees(f"fitness {run.best.fitness:.4g}")
