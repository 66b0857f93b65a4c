import numpy as np
import pytest

from core import Settings
from core.data.problems import ProblemChoice
from core.tuning.contrast import Contrast
from core.tuning.trial import run_trial
from tests.workbench.settling import settle
from workbench.state import slider_trial
from workbench.state.slider_trial import SliderTrial
from workbench.state.workspace import Workspace


def visitor():
    workspace = Workspace()
    workspace.controller.open_problem("pairs")
    return workspace, workspace.get(SliderTrial)


def answered(workspace, trial):
    settle(workspace, trial.answer)
    return trial.answer()


@pytest.mark.slow
def test_a_move_gets_the_engines_bands_and_a_verdict_that_goes_with_its_settings():
    workspace, trial = visitor()
    assert trial.answer() is None
    trial.move("kappa", 2.5)
    answer = answered(workspace, trial)
    assert answer.verdict.startswith("κ = 2.5: about") and "less error than κ = 0" in answer.verdict
    runs = Contrast(Settings(kappa=2.5), Settings(kappa=0.0)).trials(Settings(kappa=2.5))
    errors = [run_trial(workspace.controller.data, each).error for each in runs]
    assert answer.bands[0].median[-1] == pytest.approx(np.median(errors))
    workspace.controller.reset()
    assert trial.answer() is answer
    workspace.controller.update(max_size=31)
    assert trial.answer() is None


@pytest.mark.slow
def test_the_newest_move_cancels_the_last_and_another_visitor_gets_its_runs(monkeypatch):
    workspace, trial = visitor()
    trial.move("mu", 0.5)
    trial.answer()
    first = trial.task.job
    trial.move("mu", 0.25)
    answer = answered(workspace, trial)
    assert first.token.cancelled and [b.label for b in answer.bands] == ["μ = 0.25", "μ = 0.5"]

    workspace, trial = visitor()
    asked, run = [], slider_trial.WORKERS.run
    monkeypatch.setattr(
        slider_trial.WORKERS, "run", lambda d, t, p: asked.extend(t) or run(d, t, p)
    )
    workspace.controller.update(mu=0.5)
    trial.move("mu", 0.25)
    assert (answered(workspace, trial).verdict, asked) == (answer.verdict, [])
    workspace.controller.open_problem("curve")
    assert trial.answer() is None


def test_a_heavy_table_takes_fewer_seeds_and_waits_to_be_asked(monkeypatch):
    monkeypatch.setattr(slider_trial, "LIGHT_WORK", 1)
    monkeypatch.setattr(slider_trial, "HEAVY_WORK", 1)
    workspace, trial = visitor()
    workspace.controller.choose(ProblemChoice("curve", rows=40))
    trial.move("mu", 0.1)
    assert trial.needs_asking and answered(workspace, trial) is None
    trial.task.start()
    assert "8 runs" in answered(workspace, trial).verdict
