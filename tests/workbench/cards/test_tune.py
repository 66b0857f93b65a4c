from dataclasses import replace
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import pytest

from core.data.problems import ProblemChoice
from core.evolve.settings import Settings
from core.export.csv import to_csv
from core.support.refusal import Refusal
from core.tuning.findings import Findings
from core.tuning.sweep import Sweep
from core.tuning.trial import run_trial
from tests.workbench.settling import opened, settle
from workbench.cards.tune.comparison_cards import ErrorCurves, FinalErrors
from workbench.cards.tune.controls import RESUME
from workbench.cards.tune.map_cards import APPLY, FreshSeeds, Recommendation, SweepMap
from workbench.state import shared_runs
from workbench.state.focus import Focus
from workbench.state.tune import runner
from workbench.state.tune.plan import Plan
from workbench.state.tune.runner import ComparisonRunner, SweepRunner
from workbench.state.workspace import Workspace

POOR = Settings(population=20, mu=0, kappa=8)


@pytest.fixture
def backend(monkeypatch):
    """Runs in this process, and is lost after `limit` runs."""

    def run(data, trials, poll):
        for trial in trials:
            poll()
            if len(backend.results) == backend.limit:
                raise OSError("lost")
            backend.runs += 1
            backend.results[trial] = run_trial(data, trial)
            yield trial, backend.results[trial]

    backend = SimpleNamespace(run=run, results={}, runs=0, limit=None)
    monkeypatch.setattr(runner, "WORKERS", backend)
    return backend


@pytest.fixture
def workspace(backend):
    workspace = Workspace()
    workspace.controller.choose(ProblemChoice("friedman", rows=100), POOR)
    for name, value in {"mu": "0 0.02", "kappa": "1", "seeds": 6, "evaluations": 500}.items():
        workspace.get(Plan).change(name, value)
    return workspace


def test_a_recommendation_sets_the_sliders_and_goes_with_its_problem(workspace, backend):
    page, controller = opened(workspace, "tune"), workspace.controller
    cells, advice, fresh = map(workspace.get, (SweepMap, Recommendation, FreshSeeds))
    workspace.get(SweepRunner).start()
    settle(workspace, page.draw)
    found = Findings.of(Sweep(POOR, (0, 0.02), (1,), 6, 500), backend.results)
    assert cells.table()["error"] == [cell.error for cell in found.cells]
    assert fresh.table()["Starting"] == found.fresh["current"]

    advice.refresh()
    advice._apply.receive(APPLY)
    settle(workspace, advice.refresh)
    assert controller.settings == replace(POOR, mu=found.best.mu, kappa=1)
    assert advice._advice.state["text"] == found.recommendation
    assert not workspace.get(SweepRunner).task.outdated

    controller.update(mu=0.5, ridge=0.123)
    advice.refresh()
    assert APPLY in advice._apply.state["disabled"]
    controller.update(ridge=POOR.ridge)
    advice.refresh()
    assert APPLY not in advice._apply.state["disabled"]
    controller.choose(ProblemChoice("curve"), POOR)
    advice._apply.receive(APPLY)  # a click that was on its way
    settle(workspace, page.draw)
    assert controller.settings == POOR
    assert cells.table()["error"] == fresh.table()["Starting"] == []


def test_stopped_work_keeps_its_runs_and_resumes_only_on_its_own_problem(workspace, backend):
    sweeps, buttons = workspace.get(SweepRunner), workspace.get(Recommendation)._buttons
    for backend.limit in (5, 8):
        sweeps.start()
        settle(workspace, buttons.refresh)
        assert len(sweeps.progress.results) == backend.runs == backend.limit
        assert sweeps.conclusion is None and RESUME not in buttons._buttons.state["disabled"]
    workspace.controller.choose(ProblemChoice("curve"))
    buttons.refresh()
    assert sweeps.progress is None and RESUME in buttons._buttons.state["disabled"]


def test_a_comparison_tabulates_its_runs_and_goes_with_its_problem(workspace, backend):
    workspace.get(Plan).change("study", "compare")
    page = opened(workspace, "tune")
    curves, final = workspace.get(ErrorCurves), workspace.get(FinalErrors)
    workspace.get(ComparisonRunner).start()
    settle(workspace, page.draw)
    errors = sorted(o.error for trial, o in backend.results.items() if trial.settings == POOR)
    assert curves.table()["error of A, median"][-1] == pytest.approx(sum(errors[2:4]) / 2)
    assert final.table()["seed"] == [*range(6)] * 2 and to_csv(curves.table())
    workspace.controller.choose(ProblemChoice("curve"))
    settle(workspace, page.draw)
    assert curves.table() == final.table() == {}


def test_a_budget_that_generation_0_would_use_up_is_refused(workspace):
    workspace.controller.update(population=600)
    with pytest.raises(Refusal, match="above the population of 600"):
        workspace.get(SweepRunner).start()


@pytest.fixture
def visitor(backend, monkeypatch):
    """Makes workspaces with the opening plan. Its runs are cut to a tenth, to be quick."""
    short = replace(runner.EVALUATIONS, default=500)
    monkeypatch.setattr(runner, "EVALUATIONS", short)
    monkeypatch.setitem(runner.SPECS, "evaluations", short)
    monkeypatch.setattr(shared_runs, "_known", WeakKeyDictionary())

    def arrive(rows=60):
        workspace = Workspace()
        workspace.controller.choose(ProblemChoice("friedman", rows=rows), Settings(population=40))
        return workspace

    return arrive


def test_the_opening_map_starts_by_itself_and_is_made_once_for_a_class(visitor, backend):
    students = [visitor() for _ in range(4)]
    maps = [student.get(SweepMap) for student in students]
    for card in maps:
        card.refresh()
    students[0].get(SweepRunner).task.cancel()
    for student, card in zip(students, maps, strict=True):
        settle(student, card.refresh)
    sweeps = [student.get(SweepRunner) for student in students]
    assert [each.conclusion is not None for each in sweeps] == [False, True, True, True]
    assert backend.runs <= sweeps[1].progress.study.total + 1  # The cancel may cut one short.
    assert maps[1].table() == maps[2].table() == maps[3].table()

    students[1].controller.choose(ProblemChoice("curve", rows=60), Settings(population=40))
    settle(students[1], maps[1].refresh)
    assert len(maps[1].table()["error"]) == 9 and maps[1].table() != maps[2].table()


def test_no_map_starts_on_heavy_data_in_a_question_or_over_a_sweep(visitor, backend):
    heavy, asked, busy = visitor(rows=2000), visitor(), visitor()
    asked.get(Focus).hides_verdicts = True
    busy.get(Plan).change("mu", "0.01")
    for workspace in (heavy, asked, busy):
        settle(workspace, workspace.get(SweepMap).refresh)
    assert backend.runs == 0

    busy.get(SweepRunner).start()
    settle(busy)
    made = backend.runs
    busy.get(Plan).change("mu", "0 0.002 0.02")
    busy.controller.choose(ProblemChoice("curve", rows=60))
    settle(busy, busy.get(SweepMap).refresh)
    assert backend.runs == made > 0
