import numpy as np
import pytest

from core.data.problems import ProblemChoice
from core.export.csv import to_csv
from tests.workbench.settling import opened, settle
from workbench.cards.card import Card
from workbench.cards.semantic.runtime import START, RuntimeExperiment
from workbench.pages.semantic import PAGE
from workbench.state.options import Options
from workbench.state.race.experiment import RANKS
from workbench.state.race.player import RacePlayer
from workbench.state.race.settings import SCENARIOS
from workbench.state.workspace import Workspace


def tables(workspace):
    cards = [workspace.get(place.view) for place in PAGE.cards if issubclass(place.view, Card)]
    for card in cards:
        card.refresh()
        assert to_csv(card.table())
    return {card.title: card.table() for card in cards}


@pytest.mark.slow
def test_the_cards_hold_the_searches_numbers_and_follow_the_problem():
    workspace = Workspace()
    page = opened(workspace, "semantic")
    page.player.change(target="evolve", seeds=1, m=4, epsilon=0.1)
    page.player.step()
    search = page.player.race.lanes["semantic"].searches[0]
    workspace.get(RuntimeExperiment)._button.receive(START)
    settle(workspace, page.draw)
    before = tables(workspace)
    assert before["Outputs"]["Semantic"] == pytest.approx(search.outputs)
    distances = before["Distance to the optimum"]["distance, median"]
    assert distances[1] == pytest.approx(search.distance / np.linalg.norm(search.problem.optimum))
    assert before["Runtime experiment"]["at"][: len(RANKS)] == list(RANKS)

    workspace.controller.choose(ProblemChoice("friedman"))
    settle(workspace, page.draw)
    after = tables(workspace)
    assert after["Outputs"]["target"] == pytest.approx(page.player.race.problem.y)
    assert after["Outputs"]["target"] != pytest.approx(before["Outputs"]["target"])
    assert set(after["Successes"]["evaluations"]) == {0}
    assert after["Runtime experiment"]["at"] == []


def test_the_function_is_tabulated_at_the_samples_and_between_them():
    workspace = Workspace()
    race = workspace.get(RacePlayer).race
    race.step(20)
    function = tables(workspace)["Function"]
    assert function["Semantic"][:10] == pytest.approx(race.outputs("semantic"))
    assert np.isnan(function["target"][10:]).all() and len(function["x"]) > 100


def test_the_experiment_ends_at_the_servers_time_limit():
    workspace = Workspace(Options(job_seconds=0))
    card = workspace.get(RuntimeExperiment)
    card._button.receive(START)
    settle(workspace, card.refresh)
    assert card._status.state["text"].endswith("stopped at this server's time limit.")


def test_two_samples_shows_each_mutation_in_both_planes():
    workspace = Workspace()
    player = workspace.get(RacePlayer)
    player.change(**vars(SCENARIOS["Two samples"]))
    player.race.step(20)
    cards = [workspace.get(place.view) for place in PAGE.sections[player.section].cards]
    for card in cards:
        card.refresh()
    chain, _, outputs, _ = (card.table() for card in cards)
    search = player.race.lanes["semantic"].searches[0]
    assert search.evaluations == 20
    assert outputs["outcome"][-20:].count("accepted") == search.successes > 0
    assert outputs["Output on sample 2"][-1] == pytest.approx(chain["O"][1])
