from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from core.data.dataset import Dataset
from core.support.fields import specs
from workbench.state.race.assumptions import broken_assumptions, ending
from workbench.state.race.clouds import Planes
from workbench.state.race.experiment import TOTAL_RUNS, Point, experiment, fitted_constant
from workbench.state.race.lane import median_evaluations
from workbench.state.race.race import MAX_TICKS, MAX_WORK, Race
from workbench.state.race.settings import SCENARIOS, RaceSettings
from workbench.state.race.words import amount


def finished(settings, data=None):
    race = Race(settings, data)
    race.step(MAX_TICKS)
    assert race.finished
    return race


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "broken", "reaching"),
    [
        ("Theorem holds", [], ["semantic", "sphere"]),
        ("k < m", [], ["semantic", "sphere"]),
        ("k > m", ["k > m"], ["semantic", "sphere"]),
        ("Lost rank", ["Lost rank", "Stalled"], ["sphere"]),
        ("Fixed σ", ["Fixed σ"], []),
        ("Slow 1/5 rule", ["Slow 1/5 rule"], []),
        ("Stretched Σ", ["Stretched Σ"], ["sphere"]),
        ("Poor surrogate", ["Poor surrogate"], ["semantic", "sphere"]),
        ("Good surrogate", ["k > m"], ["semantic", "sphere", "surrogate"]),
        ("Crossover", ["Population"], ["semantic", "sphere", "population"]),
    ],
)
def test_each_scenario_names_what_it_breaks_and_has_that_effect(scenario, broken, reaching):
    race = finished(SCENARIOS[scenario])
    assert list(broken_assumptions(race)) == broken
    lanes = race.lanes.items()
    assert [name for name, x in lanes if median_evaluations(x.searches) < np.inf] == reaching


def test_a_descent_that_rounding_ends_is_explained_before_sigma_has_shrunk_to_nothing():
    race = finished(replace(SCENARIOS["Lost rank"], seed=5))
    searches = race.lanes["semantic"].searches
    assert sum(search.stalled for search in searches) < len(searches) / 2
    assert race.now("semantic").standing.startswith("stalled at")
    assert "Stalled" in broken_assumptions(race)


@pytest.mark.parametrize(
    "changes", [{"c": 0.95}, {"c": 0.99, "m": 1}, {"k": 100, "m": 6, "period": "samples"}]
)
def test_a_slow_rule_is_named_and_is_slow(changes):
    race = finished(RaceSettings(seeds=5, **changes))
    assert "Slow 1/5 rule" in broken_assumptions(race)
    assert median_evaluations(race.lanes["semantic"].searches) == np.inf


def test_the_history_is_the_quantiles_of_the_runs():
    race = Race(RaceSettings())
    race.step(40)
    lane = race.lanes["semantic"]
    history, problem = lane.history(race.tick), race.problem
    distances = [
        np.linalg.norm(s.outputs - problem.y) / np.linalg.norm(problem.y) for s in lane.searches
    ]
    assert history["evaluations"].tolist() == list(range(0, 401, 10))
    assert [history[name][-1] for name in ("low", "median", "high")] == pytest.approx(
        np.quantile(distances, [0.1, 0.5, 0.9])
    )
    success = sum(s.successes for s in lane.searches) / (15 * 400)
    assert history["success"][5::5].mean() == pytest.approx(success)
    assert 0.1 < success < 0.2  # below a fifth, because σ must keep shrinking
    assert history["sigma"][0] == 1 > 0.05 > history["sigma"][-1]


def test_a_rewound_race_shows_what_it_showed_then_and_goes_on_to_the_same_end():
    settings = RaceSettings(k=4, m=4, basis="chebyshev", seeds=3)
    rewound, early = finished(settings), Race(settings)
    last = rewound.tick
    early.step(7)
    rewound.seek(7)
    assert not rewound.finished
    for name in early.lanes:
        np.testing.assert_equal(tuple(rewound.now(name)), tuple(early.now(name)))
        np.testing.assert_equal(rewound.lanes[name].history(7), early.lanes[name].history(7))
    rewound.step(MAX_TICKS)
    assert rewound.tick == last < rewound.budget / rewound.stride
    rewound.seek(-5)
    assert rewound.evaluations == 0


EXTREMES = [
    {name: value}
    for name, spec in specs(RaceSettings).items()
    for value in spec.choices
    or ([not spec.default] if isinstance(spec.default, bool) else [spec.low, spec.high])
    if value != "evolve"
]


@pytest.mark.slow
@pytest.mark.parametrize("changes", EXTREMES, ids=str)
def test_every_extreme_of_every_control_ends_in_finite_pictures_and_at_epsilon_or_a_reason(changes):
    settings = replace(RaceSettings(seeds=3, surrogate="sobol", population=2), **changes)
    race = Race(settings)
    race.stride = race.budget // 4 + 1  # the same runs, with fewer records
    race.step(4)
    assert race.finished
    reasons = broken_assumptions(race).keys() - {"k > m", "Poor surrogate", "Population"}
    assert (race.now("semantic").needed < np.inf) != bool(reasons)
    assert race.bound(down_to=settings.epsilon)["y"] == pytest.approx(
        [1, settings.epsilon], rel=1e-6, abs=0
    )
    planes = Planes(race.problem, settings.direction)
    for name in race.lanes.keys() - {"sphere"}:
        lane = race.lanes[name]
        assert np.isfinite([curve[1:] for curve in lane.history(4).values()]).all()
        for cloud in planes.clouds(lane, 4):
            assert np.isfinite(np.vstack([cloud.offspring, cloud.ball, cloud.segment])).all()


def test_a_race_too_short_for_its_start_says_so():
    race = finished(RaceSettings(sigma=100.0, epsilon=0.1, length=10))
    assert not broken_assumptions(race)
    assert "ran out before ε" in ending(race)


@pytest.mark.slow
def test_the_largest_settings_order_bounded_work():
    race = Race(
        RaceSettings(
            k=1000,
            m=50,
            basis="fourier",
            seeds=50,
            length=1000,
            epsilon=1e-12,
            population=20,
            surrogate="sobol",
        )
    )
    assert race.shortened
    assert race.budget * 4 * 50 * 1000 * 50 <= MAX_WORK


def test_the_evolve_pages_data_can_be_raced():
    X = np.random.default_rng(0).normal(size=(200, 4))
    settings = RaceSettings(target="evolve", k=50, seeds=3)
    race = finished(settings, Dataset.from_arrays(X, X[:, 0] * X[:, 1] + np.sin(X[:, 2])))
    assert race.problem.x.shape == (50, 4)
    assert race.now("semantic").standing.startswith("ε in")
    with pytest.raises(ValueError, match="no data yet"):
        Race(settings)


@pytest.mark.parametrize("changes", [{"target": "evolve"}, {"m": 1, "noise": 0.0}])
def test_a_best_fit_of_zero_is_explained(changes):
    """The second is a constant fitted to an odd function, which rounding leaves near zero."""
    race = Race(RaceSettings(**changes), Dataset.from_arrays(np.arange(20), np.zeros(20)))
    assert list(broken_assumptions(race)) == ["Nothing to search for"]
    assert np.isfinite(Planes(race.problem).clouds(race.lanes["semantic"], 0)[0].ball).all()


def test_semantic_clouds_turn_an_ellipse_into_a_circle_and_coefficient_clouds_the_reverse():
    race = Race(RaceSettings())
    race.step(20)
    planes = Planes(race.problem)
    values = np.linalg.svd(race.problem.matrix, compute_uv=False)
    stretch = values[0] / values[planes.direction - 1]
    clouds = [
        c for name in ("semantic", "coefficient") for c in planes.clouds(race.lanes[name], 20)
    ]
    assert 2 < stretch < 8
    radii = [np.linalg.norm(cloud.ball, axis=1) for cloud in clouds]
    assert [r.max() / r.min() for r in radii] == pytest.approx([stretch, 1, 1, stretch], rel=0.02)
    for cloud in clouds:
        assert cloud.offspring.std(axis=0) == pytest.approx(cloud.ball.max(axis=0) / 2, rel=0.2)
        np.testing.assert_allclose(cloud.segment[2], cloud.segment[-1] / 2)
    assert 0.05 < clouds[0].better.mean() < 0.45


def test_the_experiment_finds_the_theorems_shape():
    [results] = deque(experiment(RaceSettings(epsilon=1e-3, m=6)), maxlen=1)
    assert results.runs == TOTAL_RUNS
    for points in (results.by_rank, results.by_precision):
        constant = fitted_constant(points)
        assert 6 < constant < 10
        assert all(p.bound < p.y == pytest.approx(constant * p.unit, rel=0.35) for p in points)
    assert results.slowdown[0].y > 5
    assert results.slowdown[-1].y == pytest.approx(1, abs=0.15)


def test_runs_that_were_given_up_stay_out_of_the_fit():
    assert fitted_constant((Point(1, 80, True, 10), Point(2, 9999, False, 20))) == 8
    assert fitted_constant((Point(2, 9999, False, 20),)) is None


def test_amounts_are_short():
    values = [0, 0.337, 1, 9.99, 4626.2, 99_999.9, 1e-6, 4.23e-5, 9.99e-5, 3e16, np.inf]
    assert " ".join(map(amount, values)) == (
        "0 0.34 1 10 4,626 100,000 10⁻⁶ 4.2·10⁻⁵ 10⁻⁴ 3·10¹⁶ ∞"
    )
