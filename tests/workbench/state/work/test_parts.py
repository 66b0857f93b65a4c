"""Each page's own work comes back after a reload, and from a saved file."""

from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

from core.model.model_file import to_json
from core.tuning.trial import run_trial
from tests.workbench.state.work.tabs import Tab, assert_is_the_busy_tab
from workbench.state.data.own_table import OwnTable
from workbench.state.model import search as search_module
from workbench.state.model.assessment import ShownModel
from workbench.state.model.new_rows import NewRows
from workbench.state.model.search import Search
from workbench.state.race import runtime
from workbench.state.race.player import RacePlayer
from workbench.state.race.settings import EVOLVE_DATA
from workbench.state.theory.schemata import Experiment
from workbench.state.tune import runner as runner_module
from workbench.state.tune.plan import Plan
from workbench.state.tune.runner import ComparisonRunner, SweepRunner


def plant(rows=80):
    X = np.random.default_rng(0).uniform(1, 3, (rows, 4)).round(3)
    y = X[:, 1] * X[:, 2] + np.sin(3 * X[:, 1]) + 0.02 * X[:, 0] ** 5
    lines = [",".join(map(str, [*x, round(value, 3)])) for x, value in zip(X, y, strict=True)]
    lines[7] = lines[7].rpartition(",")[0] + ",9000"
    return "\n".join(["Plant 4", "", "a,b,c,d,y", *lines]).encode()


def with_table():
    tab = Tab()
    own = tab.workspace.get(OwnTable)
    own.give("plant.csv", plant())
    tab.rest()
    own.change("inputs", ("b", "c", "d"))
    tab.rest()
    return tab, own


def test_the_table_comes_back_as_the_runs_own():
    tab, _ = with_table()
    tab.step(3)
    for other in tab.successors():
        own, run = other.workspace.get(OwnTable), other.controller.run
        other.rest()
        own.use()
        other.rest()
        assert (own.outcome.draft.name, own.outcome.inputs) == ("plant.csv", ("b", "c", "d"))
        assert own.outcome.prepared is other.controller.table
        assert other.controller.run is run
        assert (run.generation, other.controller.table.rows[0]) == (3, 4)
        own.change("target", "a")
        other.rest()
        assert other.controller.data.target == "a"


def test_a_table_that_the_run_has_left_does_not_take_the_run_back():
    tab, _ = with_table()
    tab.controller.open_problem("surface")
    tab = tab.reloaded().reloaded()  # The first does not open the Data page.
    own = tab.workspace.get(OwnTable)
    tab.rest()
    assert (own.outcome.draft.name, tab.controller.choice.problem) == ("plant.csv", "surface")


@pytest.mark.parametrize(
    ("content", "target"), [(b"p,q\n" + b"1,2\n2,5\n4,3\n" * 9, "q"), (b"", "y")]
)
def test_a_file_that_was_still_being_read_is_read_after_a_reload(content, target):
    tab, own = with_table()
    own.give("next.csv", content)
    tab.keeper.keep(True)
    assert all(job.ended.wait(60) for job in tab.workspace.background.jobs)
    tab = Tab(reloaded=True)
    own = tab.workspace.get(OwnTable)
    tab.rest()
    assert (own.refused or own.outcome).draft.name == "next.csv"
    assert own.outcome.target == tab.controller.data.target == target


def model_page(tab):
    search, new = tab.workspace.get(Search), tab.workspace.get(NewRows)
    tab.rest(lambda: new.attempts or tab.workspace.get(ShownModel).assessment)
    shown = tab.workspace.get(ShownModel).current
    front = [(e.n_weights, e.train_mse, e.validation_mse) for e in search.found.fit.front]
    predicted = new.attempts[1].predictions.predicted.tolist()
    formulas = [formula.text for formula in shown.formulas.values()]
    evidence = shown.report.verdict, shown.beyond, search.found.fit.outliers, search.found.origin
    file = to_json(shown.model, shown.recipe)
    return search.settings, search.pick, front, predicted, formulas, evidence, file


@pytest.mark.slow
def test_the_model_comes_back_without_a_search(monkeypatch):
    tab, _ = with_table()
    search, new = tab.workspace.get(Search), tab.workspace.get(NewRows)
    search.change("generations", 2)
    new.give("more.csv", b"d,c,b\n1,2,3\n2,9,1\n")
    model_page(tab)
    search.change("guard", False)
    search.choose(search.pick - 1)
    new.give("wrong.csv", b"only words\n")
    before = model_page(tab)
    assert search.pick != search.recommended
    assert search.found.fit.outliers == (7,)
    shown = tab.successors()
    tab = shown[0]
    tab.step(1)
    tab.controller.open_problem("curve")
    tab.rest(lambda: tab.workspace.get(Search).found)
    monkeypatch.setattr(search_module, "search_for", None)
    assert model_page(shown[1]) == before
    for other in tab.successors():  # The table's models outlast those of another problem.
        other.controller.return_to(other.records[-1])
        assert model_page(other) == before
        assert not [text for text in other.notices if "Loaded" not in text]


class InProcess:
    """A back end that is lost after `most` runs."""

    def __init__(self, most):
        self.most = most

    def carry_out(self, study, data, backend, results, poll):
        while missing := [trial for trial in study.trials(results) if trial not in results]:
            if not self.most:
                raise OSError("lost")
            self.most -= 1
            results[missing[0]] = run_trial(data, missing[0])
            yield


def planned(tab, study):
    plan = tab.workspace.get(Plan)
    plan.axes = {"mu": (0.0, 0.1), "kappa": (1.0,)}
    plan.values |= {"seeds": 4, "evaluations": 30}
    plan.change("study", study)
    return tab.workspace.get(SweepRunner if study == "map" else ComparisonRunner)


@pytest.mark.parametrize("study", ["map", "compare"])
def test_a_stopped_study_resumes_after_a_reload_and_a_finished_one_stays(monkeypatch, study):
    monkeypatch.setattr(runner_module, "carry_out", (backend := InProcess(5)).carry_out)
    planned(tab := Tab(), study).start()
    runner = planned(tab := tab.reloaded(), study)
    assert (len(runner.progress.results), runner.conclusion) == (5, None)
    assert not runner.task.outdated
    backend.most = 1000
    runner.start()
    tab.rest()
    finished = runner.progress
    assert len(finished.results) == 5 + 1000 - backend.most
    for other in tab.successors():
        again = planned(other, study)
        assert (again.progress.results, again.task.outdated) == (finished.results, False)
        assert repr(again.conclusion) == repr(finished.conclusion) != "None"
        other.controller.open_problem("surface")
        assert again.progress is None


@pytest.mark.slow
def test_the_runtime_experiment_comes_back_for_its_own_settings_and_data(monkeypatch):
    whole = runtime.experiment

    def first_points(*inputs):
        return takewhile(lambda results: results.runs < 17, whole(*inputs))

    def study_of(tab):
        tab.workspace.get(RacePlayer).change(target=EVOLVE_DATA, epsilon=0.1)
        return tab.workspace.get(runtime.RuntimeStudy)

    monkeypatch.setattr(runtime, "experiment", first_points)
    (study := study_of(tab := Tab())).start()
    tab.rest()
    assert study.results.by_rank
    for other in tab.successors():
        assert other.workspace.get(runtime.RuntimeStudy).results is None
        assert study_of(other).results == study.results


def test_the_schema_experiment_comes_back_only_with_its_run():
    tab = Tab()
    tab.step(2)
    experiment = tab.workspace.get(Experiment)
    experiment.settings.update(seeds=10, generations=3)
    experiment.task.start()
    tab.rest()
    same, changed = tab.successors()
    again = same.workspace.get(Experiment)
    assert (again.settings, again.task.value.start) == (experiment.settings, 2)
    np.testing.assert_array_equal(again.task.value.found.margin, experiment.task.value.found.margin)
    changed.controller.reset(seed=5)
    changed.step(2)
    assert changed.workspace.get(Experiment).task.result is None


def test_work_of_format_1_opens_whole(monkeypatch):
    """The file is never made again."""
    monkeypatch.setattr(search_module, "search_for", None)
    tab = Tab()
    tab.keeper.load(Path(__file__).with_name("work-format-1.pnn").read_bytes(), "work.pnn")
    tab.rest()
    own = tab.workspace.get(OwnTable)
    settings, pick, front, predicted, *_ = model_page(tab)
    assert (own.outcome.draft.name, own.outcome.prepared) == ("Mine.csv", tab.controller.table)
    assert (settings.generations, settings.guard, pick, len(front)) == (1, False, 1, 2)
    assert predicted == pytest.approx([11.4221149, 10.4353221], rel=1e-6)
    assert tab.workspace.get(SweepRunner).conclusion.best.error == pytest.approx(
        0.11172511, rel=1e-6
    )
    assert len(tab.workspace.get(ComparisonRunner).progress.results) == 3
    assert tab.workspace.get(Experiment).task.result.value.found.counts.shape == (10, 3)
    assert tab.workspace.get(runtime.RuntimeStudy).results.by_rank[0].x == 5
    assert_is_the_busy_tab(tab)
    assert tab.notices == ["Loaded work.pnn."]
