from dataclasses import replace

import numpy as np
import pytest

from core import Dataset, Run
from core.evolve import loop
from core.tuning.trial import Trial, checkpoints, nth_seed, run_trial


def test_a_trial_is_the_run_of_the_same_seed(data, settings):
    run = Run(data, settings, seed=3)
    run.step(12)
    outcome = run_trial(data, Trial(settings, 3, run.evaluations))
    assert outcome.error == run.validation_errors()[-1]
    assert (outcome.size, outcome.evaluations) == (run.best.tree.size, run.evaluations)
    births = [b for n in range(1, 13) for b in run.at(n).births if b.operator == "mutation"]
    assert outcome.mutation_rate == np.mean([b.draw < b.probability for b in births])


@pytest.mark.parametrize("random", [False, True])
def test_the_budget_holds_to_the_single_evaluation(data, settings, random, monkeypatch):
    """The winner is the fittest of the first trees scored, even from mid-generation."""
    scored, evolve = [], loop._evolve

    def spy(*arguments):
        batch = evolve(*arguments)
        for generation in batch.generations:
            new = generation.members[generation.members["born"] == generation.number]
            scored.extend(np.sort(new, order="slot")[["fitness", "size"]].tolist())
        return batch

    monkeypatch.setattr(loop, "_evolve", spy)
    winners = set()
    for budget in range(41, 400, 7):
        scored.clear()
        outcome = run_trial(data, Trial(settings, 1, budget, random=random))
        assert (outcome.evaluations, outcome.size) == (budget, min(scored[:budget])[1])
        winners.add((min(scored[:budget]), outcome.error))
    assert len(winners) == len({fittest for fittest, _ in winners}) > 1


def test_a_curve_passes_through_the_ends_of_shorter_runs(data, settings):
    curve = run_trial(data, Trial(settings, 2, 1000, points=7)).curve
    assert curve == tuple(
        run_trial(data, Trial(settings, 2, n)).error for n in checkpoints(1000, 7)
    )
    assert curve[-1] < curve[0]


def test_a_setting_that_makes_no_new_trees_still_ends(data, settings):
    frozen = replace(settings, mu=0, kappa=32, max_size=3)
    outcome = run_trial(data, Trial(frozen, 0, 300, points=3, walk=True))
    assert outcome.evaluations == settings.population
    assert len(set(outcome.curve)) == 1 and outcome.correlation_length == np.inf


def test_walks_leave_the_run_as_it_was(data, settings):
    walked = run_trial(data, Trial(settings, 0, 300, walk=True))
    assert 0 < walked.correlation_length < np.inf
    assert replace(walked, correlation_length=None) == run_trial(data, Trial(settings, 0, 300))


@pytest.mark.parametrize("caps", [{"max_size": 3}, {"max_depth": 1}, {"max_size": 511}])
def test_random_search_keeps_within_the_caps(data, settings, caps):
    outcome = run_trial(data, Trial(replace(settings, **caps), 0, 120, random=True))
    assert outcome.evaluations == 120 and outcome.size <= caps.get("max_size", 3)


def test_data_without_validation_rows_is_refused(data, settings):
    with pytest.raises(ValueError, match="validation rows"):
        run_trial(Dataset.from_arrays(data.X, data.y), Trial(settings, 0, 100))


def test_seeds_wrap_round():
    assert nth_seed(2**32 - 1, 2) == 1
