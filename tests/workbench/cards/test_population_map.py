import numpy as np

from core.analysis.landscape.population_map import placement
from tests.workbench.settling import settle
from workbench.cards.population_map import LandscapeMap
from workbench.state.workspace import Workspace


def test_the_dots_follow_a_playing_run_ahead_of_the_ground():
    workspace = Workspace()
    controller, card = workspace.controller, workspace.get(LandscapeMap)
    settle(workspace, card.refresh)
    ground = card._ground.columns["image"]
    controller.play()
    controller.step()
    card.refresh()
    assert card._ground.columns["image"] is ground
    np.testing.assert_array_equal(card.table()["x"], placement(controller.generation).points[:, 0])
    np.testing.assert_array_equal(card._trees.columns["x"], card.table()["x"])
    card._pick(0)
    assert controller.picked == controller.best
    controller.pause()
    settle(workspace, card.refresh)
    assert card._ground.columns["image"] is not ground
