"""What lessons 7 and 8 claim, from their own presets."""

from dataclasses import replace
from math import inf

import pytest

from core.support.fields import specs
from workbench.lessons.files import catalogue
from workbench.state.links import Link
from workbench.state.race.assumptions import broken_assumptions
from workbench.state.race.race import Race
from workbench.state.race.settings import RaceSettings, scenario_of


def preset(name, index):
    return Link(catalogue()[name].steps[index].values).read(RaceSettings, "semantic.")


def test_the_sphere_lesson_starts_on_two_samples_where_only_semantic_steps_are_round():
    race = Race(preset("sphere", 0))
    assert scenario_of(race.settings) == "Two samples"
    semantic, other = (race.lanes[n].mutation.distortion for n in ("semantic", "coefficient"))
    assert semantic == pytest.approx(1) and other > 2


def seeds_where(claim, settings):
    """Of ten, each played to the end."""
    count = 0
    for seed in range(10):
        race = Race(replace(settings, seed=seed))
        race.stride = race.budget // 2  # the same runs, recorded only twice
        race.step(2)
        count += bool(claim(race))
    return count


def keeps_up(race, lane):
    return race.now(lane).needed == pytest.approx(race.now("sphere").needed, rel=0.15) != inf


@pytest.mark.slow
@pytest.mark.parametrize("basis", specs(RaceSettings)["basis"].choices)
def test_semantic_mutation_keeps_up_in_every_basis_and_the_other_only_with_waves(basis):
    def claim(race):
        rival = race.now("coefficient")
        as_told = keeps_up(race, "coefficient") if basis == "fourier" else rival.median > 1e-3
        return keeps_up(race, "semantic") and as_told and not broken_assumptions(race)

    assert seeds_where(claim, replace(preset("sphere", 2), basis=basis)) >= 9


def levels_off(race):
    """In the second half of the race the distance falls by less than half a decade."""
    medians = [race.lanes[name].history(race.tick)["median"] for name in ("semantic", "sphere")]
    return all(curve[-1] > curve[1] / 3 > 1e-4 for curve in medians)


def rounding_stops_it(race):
    return race.now("semantic").stalled and race.now("sphere").needed < inf


def only_the_surrogate_is_slow(race):
    return keeps_up(race, "semantic") and race.now("surrogate").needed == inf


def the_error_stops_at_a_floor(race):
    error = race.training_error(race.now("semantic").median)
    return keeps_up(race, "semantic") and error == pytest.approx(race.floor) and error > 0.01


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "claim"),
    [
        ("Fixed σ", levels_off),
        ("Lost rank", rounding_stops_it),
        ("Poor surrogate", only_the_surrogate_is_slow),
        ("k > m", the_error_stops_at_a_floor),
    ],
)
def test_each_broken_assumption_is_named_and_has_the_effect_told(scenario, claim):
    steps = (preset("breaking", index) for index in range(4))
    (settings,) = (each for each in steps if scenario_of(each) == scenario)
    assert seeds_where(lambda r: claim(r) and scenario in broken_assumptions(r), settings) >= 9
