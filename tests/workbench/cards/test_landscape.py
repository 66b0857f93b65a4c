import pytest

from core import Settings
from core.analysis.landscape import neighbourhood as neighbours
from core.analysis.landscape.moves import fitness_distance
from core.data.problems import ProblemChoice
from tests.workbench.settling import opened, settle
from workbench.cards.card import Card
from workbench.cards.landscape.distance import FitnessAndDistance
from workbench.cards.landscape.diversity import DiversityOverTime, InputsInUse
from workbench.cards.landscape.neighbours import CLIMB, ChosenTree, Neighbours
from workbench.cards.landscape.operators import Autocorrelations, MoveOutcomes, ParentAgainstChild
from workbench.state.landscape import BEST, WALKED, Landscape, NeighbourWalk
from workbench.state.workspace import Workspace

PLOTS = (
    Autocorrelations,
    MoveOutcomes,
    ParentAgainstChild,
    FitnessAndDistance,
    Neighbours,
    DiversityOverTime,
    InputsInUse,
)


class Cards(dict):
    def __init__(self, problem="friedman", generations=2, **settings):
        self.workspace = Workspace()
        self.controller = self.workspace.controller
        settings = Settings(**{"population": 20, "max_size": 15} | settings)
        self.controller.choose(ProblemChoice(problem, rows=60), settings, 0)
        for _ in range(generations):
            self.controller.step()
        super().__init__({kind: self.workspace.build(kind) for kind in (*PLOTS, ChosenTree)})
        self.settle()

    def draw(self):
        for card in self.values():
            card.refresh()

    def settle(self):
        settle(self.workspace, self.draw)


def points(card: Card):
    charts = card.box.charts
    return sum(len(v) for chart in charts for s in chart.series for v in s.columns.values())


def test_the_tables_are_the_engines_and_none_outlives_its_problem():
    cards = Cards(mu=0.0)
    generation = cards.controller.generation
    distances = cards[FitnessAndDistance].table()["tree distance to the best"]
    assert list(distances) == list(fitness_distance(generation).distance)
    exact = neighbours.neighbourhood(
        generation.best.tree, generation.evaluator, generation.settings
    )
    assert cards[Neighbours].table()["fitness"] == pytest.approx(exact.neighbours["fitness"])
    assert list(cards[DiversityOverTime].table()["generation"]) == [0, 1, 2]
    cards[MoveOutcomes]._choice.show({"counted": "attempts"})
    assert cards[MoveOutcomes].table()["unchanged (% of attempts)"][0] == 100
    assert all(points(cards[kind]) and cards[kind].table() for kind in PLOTS)

    cards.controller.choose(ProblemChoice("curve", rows=60))
    cards.draw()
    assert not any(points(cards[kind]) or cards[kind].table() for kind in PLOTS)
    assert cards[ChosenTree]._tree.state["vertices"] == []
    cards.settle()
    assert cards[InputsInUse].table() == {"generation": [0], "share of x": [1]}


def test_a_walk_climbs_and_ends_with_its_run():
    cards = Cards()
    walk = cards.workspace.get(NeighbourWalk)
    fittest = min(cards[Neighbours].table()["fitness"])
    walk.mark(1)
    assert walk.locus == 1
    walk.climb()
    cards.settle()
    assert (walk.task.value.origin, walk.locus) == (WALKED, None)
    assert walk.task.value.found.fitness == pytest.approx(fittest)
    cards.controller.reset()
    cards.settle()
    assert (walk.task.value.origin, walk.task.value.tree) == (BEST, cards.controller.best.tree)


def test_a_search_that_cannot_move_is_explained():
    cards = Cards("curve", population=4, max_size=3, polynomials=(1,), mu=0.0, kappa=0.0)
    caption = cards[Neighbours]._chances.state["text"]
    assert caption.startswith("0 neighbours") and caption.endswith("is a local optimum.")
    assert "too few or too alike" in cards[FitnessAndDistance].caption.state["text"]
    lengths = cards[Autocorrelations]._lengths.values()
    assert all("per change is undefined" in text.state["text"] for text in lengths)
    assert CLIMB in cards[ChosenTree]._buttons.state["disabled"]


def test_too_many_neighbours_are_refused_in_the_card(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_NEIGHBOURS", 5)
    cards = Cards()
    assert "Choose a smaller tree" in cards[Neighbours]._chances.state["text"]
    assert cards[ChosenTree]._tree.state["vertices"] and not cards.workspace.actions.notices


def test_both_pages_open_on_the_same_run():
    workspace = Workspace()
    workspace.controller.choose(ProblemChoice("curve", rows=60), Settings(population=12))
    workspace.controller.step()
    for name in ("timeline", "landscape"):
        opened(workspace, name)
    assert workspace.get(Landscape).task.value.generation is workspace.controller.generation
