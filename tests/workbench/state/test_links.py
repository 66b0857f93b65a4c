from urllib.parse import parse_qs, urlencode

import pytest

from core import Settings, Tree
from core.data.problems import ProblemChoice
from workbench.state import links
from workbench.state.controller import Controller
from workbench.state.options import Options


def follow(query, options=None):
    controller, link = Controller(options), links.opening(parse_qs(query))
    links.restore_run(controller, link)
    return controller, link.problems


def test_a_link_repeats_the_run_with_its_changes_and_cursor():
    first = Controller()
    first.choose(ProblemChoice(problem="surface", rows=90), Settings(population=20, mu=1 / 3), 7)
    for change in ({"kappa": 0.25}, {"polynomials": (1, 9), "kappa_cuts": True}, {"mu": 1e-5}):
        first.step()
        first.update(**change)
        first.inject(Tree.parse("p9(p1(x1,x2),x2)"))
        first.step()
    first.seek(3)
    second, problems = follow(urlencode(links.run_query(first)))
    assert (problems, second.position) == ([], 3)
    for controller in (first, second):
        for _ in range(5):
            controller.step()
    assert second.run.changes == first.run.changes
    assert second.generation.genes.tobytes() == first.generation.genes.tobytes()


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("mu=nan", "mu"),
        ("mu=2", "mu"),
        ("problem=nope", "problem"),
        ("seed=1.5", "seed"),
        ("rows=1e99", "rows"),
        ("change=1+population:8", "population"),
        ("change=x", "change"),
        ("change=1+inject:p1(x1", "change at 1"),
        ("change=1+max_size:3", "max_size"),
    ],
)
def test_a_bad_value_is_named_and_the_rest_kept(bad, named):
    controller, problems = follow(f"population=20&kappa=2&generation=2&{bad}")
    assert len(problems) == 1
    assert named in problems[0]
    assert (controller.settings.kappa, controller.position) == (2, 2)


def test_a_bare_address_opens_the_first_problem_and_is_spelt_out():
    opened, _ = follow("page=timeline")
    again, _ = follow(urlencode(links.run_query(opened)))
    assert again.choice == opened.choice == ProblemChoice("waves", noise=0.03)
    assert again.settings == opened.settings == Settings(kappa=5.0)


@pytest.mark.parametrize("query", ["seed=1", "generation=1", "mu=0.002&kappa=1.0"])
def test_a_link_that_names_a_run_but_no_problem_is_on_the_sunspots(query):
    opened, _ = follow(query)
    assert (opened.choice, opened.settings) == (ProblemChoice("sunspots"), Settings())


def test_a_problem_with_its_own_noise_keeps_any_other_in_its_link():
    opened, _ = follow("problem=pairs&noise=0.1")
    assert follow(urlencode(links.run_query(opened)))[0].choice.noise == 0.1


def test_a_link_cannot_order_unbounded_work():
    controller, problems = follow("generation=1000000000", Options(link_seconds=0.05))
    assert problems == [f"replay stopped at generation {controller.length} of 1000000000"]
    controller, problems = follow("problem=friedman&rows=10000&population=50000")
    assert problems == ["population may be at most 2000 in this link"]


def test_a_link_to_someones_own_data_says_that_it_is_not_in_it():
    controller, problems = follow("data=own&seed=0&mu=0.1&generation=9")
    assert problems[0].startswith("Uploaded data")
    assert (controller.choice.problem, controller.position) == ("waves", 0)
