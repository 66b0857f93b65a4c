import numpy as np
import pytest

from core.analysis.theory.schema import Schema
from core.analysis.theory.search_space import estimate_order
from core.data.problems import ProblemChoice
from tests.workbench.pages.sections import cards_of, is_blank, on_friedman
from tests.workbench.settling import opened
from workbench.cards.theory.long_run import Absorption, Stationary
from workbench.cards.theory.schemata import Instances
from workbench.cards.theory.space import DepthAndOrder, ErrorByDepth, TreeCounts
from workbench.cards.theory.theorem import ExperimentMeans
from workbench.cards.theory.transitions import TransitionMatrix
from workbench.state.theory.schemata import ChosenSchema, Experiment
from workbench.state.theory.space import DepthStudy


@pytest.fixture
def workspace():
    return on_friedman()


@pytest.fixture
def page(workspace):
    return opened(workspace, "theory")


def test_the_space_is_counted_and_no_estimate_outlives_its_problem(workspace, page):
    controller, cards = workspace.controller, cards_of(workspace, page, "space")
    counts = cards[TreeCounts].table()
    assert counts["Trees(S)"][:2] == ["10", "1,610"]
    assert counts["Within the size cap"][:2] == ["0", "1,600"]
    estimate = estimate_order(controller.generation.evaluator, controller.settings)
    assert cards[DepthAndOrder].table()["Order"] == estimate.orders.max(axis=1).tolist()

    controller.choose(ProblemChoice(problem="curve"))
    page.draw()
    assert is_blank(cards[DepthAndOrder]) and is_blank(cards[ErrorByDepth])
    assert cards[TreeCounts].table()["Trees(S)"][:2] == ["1", "17"]
    task = workspace.get(DepthStudy).task
    task.cancel()
    cards_of(workspace, page, "space")
    assert task.stopped and is_blank(cards[ErrorByDepth])
    task.start()
    assert not is_blank(cards_of(workspace, page, "space")[ErrorByDepth])


def test_a_schema_is_counted_and_its_experiment_ends_with_the_run(workspace, page):
    controller, cards = workspace.controller, cards_of(workspace, page, "schemata")
    schema, experiment = Schema.top(controller.best.tree, 1), workspace.get(Experiment)
    counts = [schema.matches(controller.run.at(number).genes).sum() for number in range(7)]
    assert cards[Instances].table()["instances"].tolist() == counts
    experiment.settings["seeds"] = 10
    experiment.task.start()
    controller.step()
    means = cards_of(workspace, page, "schemata")[ExperimentMeans].table()["mean count"]
    assert len(means) == 11 and means[0] == counts[6]

    controller.reset()
    page.draw()
    assert is_blank(cards[ExperimentMeans]) and is_blank(cards[Instances])


def test_a_suggested_schema_follows_the_problem_and_a_typed_one_stays(workspace, page):
    controller, chosen = workspace.controller, workspace.get(ChosenSchema)
    first = chosen.get()
    controller.choose(ProblemChoice(problem="curve"))
    assert chosen.get() == Schema.top(controller.best.tree, 1) != first
    page.state.enter("schema", "p3(#,x1)")
    controller.choose(ProblemChoice(problem="friedman"))
    assert str(chosen.get()) == "p3(#,x1)"


def test_the_markov_model_follows_the_runs_mu_and_data(workspace, page):
    controller, cards = workspace.controller, cards_of(workspace, page, "markov")
    columns = cards[TransitionMatrix].table()
    matrix = np.array([columns[name] for name in columns["from"]]).T
    assert matrix.shape == (20, 20) and matrix.sum(axis=1) == pytest.approx(1)
    settled = cards[Stationary].table()
    assert settled["stationary"] @ matrix == pytest.approx(settled["stationary"])
    assert settled["simulated"] == pytest.approx(settled["stationary"], abs=0.05)
    assert matrix[0, 0] < 1 and len(cards[Absorption].table()) == 5

    controller.update(mu=0)
    cards_of(workspace, page, "markov")
    assert cards[TransitionMatrix].table()["AAA"][0] == 1 and len(cards[Absorption].table()) == 3

    controller.choose(ProblemChoice(problem="curve"))
    page.draw()
    assert all(map(is_blank, cards.values()))
    cards_of(workspace, page, "markov")
    assert len(cards[TransitionMatrix].table()["from"]) == 10
