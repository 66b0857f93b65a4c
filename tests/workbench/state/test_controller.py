import pytest

from core import Run, Settings, Tree
from core.data.problems import ProblemChoice
from workbench.state.controller import Controller
from workbench.state.options import Options
from workbench.state.runs import labels


def at(generation, options=None):
    controller = Controller(options)
    controller.choose(ProblemChoice(problem="curve"), Settings(population=20), 1)
    for _ in range(generation):
        controller.step()
    return controller


def trees(generation):
    return [str(member.tree) for member in generation.population]


def test_looking_back_and_stepping_on_changes_nothing():
    controller = at(8)
    controller.seek(3)
    assert (controller.position, controller.length) == (3, 8)
    for _ in range(7):
        controller.step()
    run = Run(controller.data, Settings(population=20), 1)
    run.step(10)
    assert trees(controller.generation) == trees(run.current)
    assert not controller.runs.kept


def test_steering_from_the_past_and_forking_twice_keep_the_run_that_was_left():
    controller = at(8)
    original = trees(controller.generation)
    controller.seek(3)
    controller.update(mu=0.9)
    controller.fork()
    controller.fork()
    assert (controller.length, controller.settings.mu) == (3, 0.9)
    (left,) = controller.runs.kept.values()
    assert labels([controller.record, *controller.overlaid]) == ["μ = 0.9 from 4", "μ = 0.002"]
    controller.return_to(left)
    assert (controller.position, controller.settings.mu) == (3, Settings().mu)
    controller.seek(8)
    assert trees(controller.generation) == original


def test_a_fork_with_the_same_settings_repeats_the_original():
    controller = at(8)
    original = trees(controller.generation)
    controller.seek(2)
    controller.fork()
    for _ in range(6):
        controller.step()
    assert trees(controller.generation) == original


def test_a_full_list_drops_the_oldest_unnamed_run_and_says_so():
    controller, told = at(1, Options(kept_runs=2)), []
    controller.tell = told.append
    controller.rename(1, " first \n try ")
    for seed in (2, 3, 4):
        controller.reset(seed)
        controller.step()
    assert [(r.number, r.name) for r in controller.runs.kept.values()] == [
        (1, "first try"),
        (3, ""),
    ]
    assert len(told) == 1 and told[0].startswith("Run 2 was dropped")


def test_a_structural_change_starts_again_and_a_refused_one_loses_nothing():
    controller = at(4, Options(population=200))
    with pytest.raises(ValueError, match="population may be at most 200"):
        controller.update(population=400)
    with pytest.raises(ValueError, match="mu"):
        controller.update(mu=-1)
    with pytest.raises(ValueError, match="x9"):
        controller.inject(Tree.parse("p1(x1,x9)"))
    assert controller.position == 4
    controller.update(population=40)
    assert (controller.position, len(controller.generation.members)) == (0, 40)


def test_play_ends_where_the_history_is_full():
    controller = at(0, Options(history_mb=0))
    controller.play()
    with pytest.raises(ValueError, match="ends at generation 0"):
        controller.advance(1)
    assert not controller.playing


def test_a_problems_suggestion_stays_with_it_unless_the_user_has_moved_a_slider():
    controller = at(0)
    controller.open_problem("needle")
    assert (controller.settings.mu, controller.settings.kappa) == (0, 5)
    controller.open_problem("curve")
    assert controller.settings == Settings(population=20)
    controller.open_problem("needle")
    controller.update(mu=0.5)
    controller.open_problem("curve")
    assert (controller.settings.mu, controller.settings.kappa) == (0.5, 5)
