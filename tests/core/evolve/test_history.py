from dataclasses import replace

import numpy as np
import pytest

from core import Run
from core.evolve import history
from core.model.tree import FIGURE_2_1
from tests.reference.runs import DATA, SETTINGS, assert_same_run, bits


def steered(generations=40):
    """The run, and the bits of each generation as it was made."""
    run = Run(DATA, SETTINGS, seed=3)
    seen = [bits(run.current)]
    changes = {7: {"mu": 0.1}, 13: {"ridge": 0.01, "max_size": 41}, 26: {"fitness": "mdl"}}
    for number in range(generations):
        run.update(**changes.get(number, {}))
        if number == 21:
            run.inject(FIGURE_2_1)
        run.step()
        seen.append(bits(run.current))
    return run, seen


@pytest.fixture(params=["kept", "replayed"])
def keyframes(request, monkeypatch):
    if request.param == "replayed":
        monkeypatch.setattr(history, "KEYFRAME_BYTES", 0)


def test_every_generation_can_be_reached_in_any_order(keyframes):
    run, seen = steered()
    for number in np.random.default_rng(0).integers(41, size=120):
        assert bits(run.at(number)) == seen[number]


@pytest.mark.parametrize("number", [0, 7, 8, 21, 22, 40])
def test_a_fork_with_the_same_settings_repeats_the_original(keyframes, number):
    run, _ = steered()
    in_force = run.change_at(number + 1)
    for fork in (run.fork(number), run.fork(number, in_force.settings, in_force.seed)):
        assert fork.generation == number
        fork.step(40 - number)
        assert_same_run(fork, run)


def test_a_fork_with_other_settings_is_a_run_that_was_steered_there(keyframes):
    (run, seen), (expected, _) = steered(), steered(10)
    expected.update(kappa=4)
    expected.step(30)
    fork = run.fork(10, expected.settings)
    fork.step(30)
    assert_same_run(fork, expected)
    assert bits(fork.at(11)) != seen[11]
    assert [bits(run.at(number)) for number in range(41)] == seen


def test_a_fork_with_another_seed_keeps_the_past_and_the_later_changes():
    run, seen = steered()
    fork = run.fork(10, seed=9)
    fork.step(30)
    assert bits(fork.at(10)) == seen[10] and bits(fork.at(11)) != seen[11]
    assert (fork.seed, fork.settings, run.seed) == (9, run.settings, 3)


def test_a_fork_owns_its_notes():
    run = Run(DATA, SETTINGS)
    run.notes["marks"] = [1]
    run.fork().notes["marks"].append(2)
    assert run.notes == {"marks": [1]}


def test_a_fork_cannot_change_the_population_size():
    with pytest.raises(ValueError, match="population stays 40"):
        Run(DATA, SETTINGS).fork(0, replace(SETTINGS, population=80))


def test_whole_generations_stay_within_their_budget_and_evenly_spread(monkeypatch):
    monkeypatch.setattr(history, "KEYFRAME_BYTES", 100_000)
    run = Run(DATA, SETTINGS)
    for _ in range(20):
        run.step(37)
        kept = run.history.keyframes
        assert 40_000 < sum(generation.nbytes for generation in kept.values()) <= 100_000
        owners = [
            each.genes if each.genes.base is None else each.genes.base for each in kept.values()
        ]
        assert sum({id(owner): owner.nbytes for owner in owners}.values()) <= 100_000
        [stride] = set(np.diff(sorted(kept)))
        assert min(kept) == 0 and run.generation - max(kept) < stride
