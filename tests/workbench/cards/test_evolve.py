import numpy as np
import pytest

from core import Dataset, Settings
from core.analysis.gmdh import gmdh
from core.data.problems import PROBLEMS
from tests.workbench.settling import settle
from workbench.cards.convergence import Convergence
from workbench.cards.model_and_data import ModelAndData
from workbench.cards.parent_to_child import ParentToChild
from workbench.pages.evolve import PAGE
from workbench.state.inspection import Inspection
from workbench.state.runs import Source
from workbench.state.workspace import Workspace


@pytest.fixture(scope="module")
def bench():
    workspace = Workspace()
    cards = {place.view: workspace.build(place.view) for place in PAGE.cards}

    def tables(generation):
        while workspace.controller.position < generation:
            workspace.controller.step()
        settle(workspace, lambda: [card.refresh() for card in cards.values()])
        return {kind: card.table() for kind, card in cards.items()}

    return workspace, tables


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_cards_hold_what_the_engine_computed(bench, problem):
    workspace, tables = bench
    controller = workspace.controller
    controller.open_problem(problem)
    assert all(tables(0).values())
    found, run, data = tables(12), controller.run, controller.data
    assert list(found[Convergence]["validation"]) == list(run.validation_errors())
    assert found[Convergence]["classic GMDH"][0] == gmdh(data).error
    rows = np.column_stack([found[ModelAndData][name] for name in data.names])
    assert found[ModelAndData][f"{data.target} (model)"] == pytest.approx(run.best.predict(rows))
    _, mutated, crossed = found[ParentToChild].values()
    new = run.history.summaries["new"][3:].mean()
    assert mutated.sum() + crossed.sum() == pytest.approx(new)


def test_a_clicked_node_stays_on_show_while_the_run_goes_on(bench):
    workspace, tables = bench
    workspace.controller.open_problem("waves")
    tables(3)
    model = workspace.controller.best.model
    workspace.get(Inspection).click(locus := model.tree.nodes[1])
    workspace.controller.playing = True
    shown = tables(30)[ModelAndData]
    workspace.controller.playing = False
    expected = model.submodel(locus).predict(np.column_stack((shown["a"], shown["b"])))
    assert shown["y (model)"] == pytest.approx(expected)


@pytest.mark.parametrize("fitness", ["mdl", "gcv"])
@pytest.mark.parametrize("y", [[1, 1, 1, 1], [1, 2, 3, 4]])
def test_a_tiny_or_constant_table_without_validation_rows_is_drawn(bench, y, fitness):
    workspace, tables = bench
    data = Dataset.from_arrays([[1, 5], [2, 5], [3, 5], [4, 5]], y)
    workspace.controller.start(Source(data), Settings(population=4, fitness=fitness))
    assert "validation" not in tables(3)[Convergence]
