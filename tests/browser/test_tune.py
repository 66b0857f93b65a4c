import csv
import re

import psutil
import pytest
from playwright.sync_api import expect

from core import Dataset, Settings
from core.data.problems import ProblemChoice
from core.tuning.findings import Findings
from core.tuning.sweep import Sweep
from core.tuning.trial import run_trial
from tests.browser.driving import COMPILE_MS, Tab
from tests.browser.reading import numbers

SMALL = "page=tune&problem=friedman&population=40&mu=0&kappa=8&tune.evaluations=500"


def exported(tab):
    content = tab.download(tab.button("Export CSV"))
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


def workers_report(tab, text):
    """Workers may have kernels to compile first."""
    expect(tab.page.get_by_text(text).first).to_be_visible(timeout=COMPILE_MS)


def test_a_sweep_shows_the_engines_numbers_and_sets_the_sliders(tab):
    sweep, results = Sweep(Settings(population=40, mu=0, kappa=8), (0, 0.3), (0.5, 3), 3, 500), {}
    while missing := [trial for trial in sweep.trials(results) if trial not in results]:
        results |= {
            trial: run_trial(Dataset.builtin(ProblemChoice("friedman")), trial) for trial in missing
        }
    found = Findings.of(sweep, results)

    tab.open(SMALL)
    expect(tab.button("Set the sliders")).to_be_disabled()
    for label, text in (("Values of μ", "0.3 0"), ("Values of κ", "0,5; 3")):
        tab.type(label, text)
    tab.type("Runs per setting value", 3)
    tab.click("Start the sweep")
    workers_report(tab, found.verdict)
    for sentence in found.sentences:
        tab.sees(sentence)
    cells = numbers(tab, "μ × κ map")
    assert cells["error"] == [cell.error for cell in found.cells]
    errors = [float(row["validation_error"]) for row in exported(tab)]
    assert errors == sweep.columns(results)["validation_error"]

    canvas = tab.card("μ × κ map").locator(".bk-events")
    canvas.hover(position={"x": 100, "y": 20})
    expect(tab.page.locator(".bk-tooltip-content")).to_contain_text("0, 3")
    expect(tab.page.locator(".bk-tooltip-content")).to_contain_text(f"{cells['error'][1]:#.3g}")
    tab.choose("Colour by", "Size of the best tree")
    tab.sees(f"{min(cells['size']):g} to {max(cells['size']):g}")

    tab.click("Set the sliders")
    for label, value in (("Mutation μ", found.best.mu), ("Crossover κ", found.best.kappa)):
        expect(tab.page.get_by_role("textbox", name=f"{label} value")).to_have_value(f"{value:g}")


def test_cancel_keeps_the_finished_runs_and_resume_adds_to_them(tab):
    tab.open("page=tune&problem=sunspots&tune.seeds=100")
    counts = []
    for button in ("Start the sweep", "Resume"):
        tab.click(button)
        progress = tab.page.get_by_text(re.compile(r"^[\d,]+ of 3,900 runs$")).locator(
            "visible=true"
        )
        expect(progress).to_be_visible(timeout=COMPILE_MS)
        expect(progress).not_to_have_text(progress.inner_text())
        tab.click("Cancel")
        tab.sees("Stopped after")
        counts.append(len(exported(tab)))
        tab.sees(f"Stopped after {counts[-1]:,} of 3,900 runs")
    assert 0 < counts[0] < counts[1]
    expect(tab.button("Set the sliders")).to_be_disabled()


def test_others_play_during_a_sweep_and_closing_its_tab_ends_it(tab, browser, server):
    owner = Tab(browser, server.url).open(
        "page=tune&problem=sunspots&tune.mu=0.01&tune.evaluations=5000000"
    )
    owner.click("Start the sweep")
    tab.open("page=tune&problem=sunspots").play_past(5)
    expect(owner.button("Cancel")).to_be_visible()
    workers = psutil.Process(server.pid).children()
    assert workers and owner.faults == []
    owner.close()
    _, alive = psutil.wait_procs(workers, timeout=30)
    assert alive == []


def test_a_comparison_comes_back_from_its_link_and_finds_the_better_side(tab):
    tab.open(SMALL)
    tab.choose("Study", "Compare A and B")
    cap = tab.card("Settings B").get_by_role("textbox", name="Size cap value")
    cap.fill("3")
    cap.press("Enter")
    tab.page.wait_for_url(re.compile("tune.b.max_size=3"))
    tab.page.reload()
    tab.ready().sees("Size cap: 63 in A, 3 in B.")
    tab.click("Start the comparison")
    workers_report(tab, "A is better than B")
    curves, runs = numbers(tab, "Error against evaluations"), exported(tab)
    for name in "AB":
        errors = sorted(float(run["error_at_500"]) for run in runs if run["group"] == name)
        median = curves[f"error of {name}, median"][-1]
        assert len(errors) == 10 and median == pytest.approx((errors[4] + errors[5]) / 2)


def test_bad_values_and_too_much_work_are_refused(tab):
    tab.open("page=tune&problem=sunspots&tune.kappa=99&tune.evaluations=10000000")
    tab.sees("tune.kappa must be a number from 0 to 32")
    tab.type("Values of μ", "0.1 lots")
    tab.sees("Values of μ: μ must be a number from 0 to 1, not 'lots'")
    tab.click("Start the sweep")
    tab.sees("390 runs of 10,000,000 evaluations are over this server's limit")
    expect(tab.button("Cancel")).to_be_hidden()
