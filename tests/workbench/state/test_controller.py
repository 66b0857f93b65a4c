import pytest

from core import Run, Settings, Tree
from core.data.problems import ProblemChoice
from workbench.state import saved_runs
from workbench.state.controller import Controller
from workbench.state.options import Options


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
    assert controller.other is None


def test_steering_from_the_past_forks_and_keeps_the_other_future():
    controller = at(8)
    original = trees(controller.generation)
    controller.seek(3)
    controller.update(mu=0.9)
    assert (controller.forked_at, controller.length, controller.settings.mu) == (3, 3, 0.9)
    controller.swap()
    assert trees(controller.generation) == original
    assert controller.settings.mu == Settings().mu


def test_a_fork_with_the_same_settings_repeats_the_original():
    controller = at(8)
    controller.seek(2)
    controller.fork()
    for _ in range(6):
        controller.step()
    assert controller.run is not controller.other
    assert trees(controller.generation) == trees(controller.other.current)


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


def test_a_saved_run_remembers_its_problem_and_a_bad_file_changes_nothing():
    content, controller = saved_runs.save(at(5)), Controller()
    with pytest.raises(ValueError):
        saved_runs.load(controller, content[:-40])
    assert controller.choice == ProblemChoice()
    saved_runs.load(controller, content)
    assert (controller.choice.problem, controller.position) == ("curve", 5)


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


def test_a_loaded_run_keeps_to_the_servers_cache_limit():
    controller = Controller(Options(cache_mb=0.01))
    saved_runs.load(controller, saved_runs.save(at(2)))
    assert controller.generation.evaluator.__reduce__()[1][-1] == 0.01
