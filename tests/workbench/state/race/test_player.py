from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from core.data.dataset import Dataset
from workbench.state.links import Link
from workbench.state.options import Options
from workbench.state.race.player import RacePlayer
from workbench.state.race.settings import SCENARIOS, RaceSettings, scenario_of


def table(seed, inputs=2):
    X = np.random.default_rng(seed).normal(size=(40, inputs))
    return Dataset.from_arrays(X, X[:, 0] ** 2)


def controller(seconds=60):
    return SimpleNamespace(data=table(0), options=Options(link_seconds=seconds))


def restored(query, seconds=60):
    player, link = RacePlayer(controller(seconds)), Link({key: [value] for key, value in query})
    player.restore(link)
    return player, link.problems


def test_a_link_gives_the_same_race_at_the_same_generation():
    player = RacePlayer(controller())
    player.change(k=30, m=5, basis="fourier", epsilon=1e-4, adapt=False, seed=7, direction=3)
    for _ in range(12):
        player.step()
    player.back()
    twin, problems = restored(player.link())
    assert (twin.settings, twin.position, problems) == (player.settings, 11, [])
    for lane in player.race.lanes:
        np.testing.assert_equal(tuple(twin.race.now(lane)), tuple(player.race.now(lane)))


def test_a_bad_value_in_a_link_is_named_and_the_rest_kept():
    query = [("semantic.k", "1000000"), ("semantic.m", "4"), ("semantic.generation", "9" * 12)]
    player, problems = restored(query)
    assert (player.settings, player.position) == (RaceSettings(m=4), 0)
    assert [problem.split()[0] for problem in problems] == ["semantic.k", "semantic.generation"]


def test_a_links_replay_stops_when_its_time_is_up():
    player, problems = restored([("semantic.generation", "200")], seconds=-1)
    assert player.position == 0
    assert problems == ["the race's replay stopped at generation 0"]


def test_a_generation_beyond_the_end_of_the_race_is_named():
    player, problems = restored([("semantic.epsilon", "0.1"), ("semantic.generation", "200")])
    assert problems == [f"the race ends at generation {player.position}"]
    assert player.race.finished


def test_play_pauses_at_the_end_and_then_starts_from_the_beginning():
    player, _ = restored([("semantic.seeds", "1"), ("semantic.m", "2")])
    player.speed = "max"
    player.play()
    player.advance(budget=60)
    assert player.race.finished and not player.playing and player.position > 0
    player.play()
    assert player.playing and player.position == 0


def test_only_a_change_to_the_search_starts_the_race_again():
    player, _ = restored([("semantic.generation", "3")])
    player.change(direction=5)
    assert (player.position, player.settings.direction) == (3, 5)
    with pytest.raises(ValueError, match="c must be"):
        player.change(c=2.0)
    assert player.position == 3
    player.change(c=0.9)
    assert (player.position, player.race.settings.c) == (0, 0.9)


def test_the_race_follows_the_evolve_pages_data():
    player = RacePlayer(evolve := controller())
    player.change(target="evolve")
    player.step()
    player.update()
    assert player.position == 1
    evolve.data = table(1, inputs=3)
    player.update()
    assert (player.position, player.race.problem.x.shape) == (0, (10, 3))
    evolve.data = table(2, inputs=1001)
    with pytest.raises(ValueError, match="number of inputs"):
        player.update()
    assert player.settings.target == "wave"


def test_a_scenario_is_recognised_with_any_seed():
    for name, settings in SCENARIOS.items():
        assert scenario_of(replace(settings, seed=9)) == name
    assert scenario_of(RaceSettings(k=11)) is None
