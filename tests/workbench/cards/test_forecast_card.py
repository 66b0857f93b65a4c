from pathlib import Path

import pytest

from core import forecast
from tests.workbench.settling import settle
from workbench.cards.model.forecast import ForecastCard
from workbench.state.data.own_table import OwnTable
from workbench.state.model.forecast import Forecasts
from workbench.state.model.search import Search
from workbench.state.workspace import Workspace

INPUTS = Path(__file__).parents[2] / "inputs"


@pytest.mark.slow
def test_the_card_shows_a_series_forecast_and_is_gone_for_other_tables():
    workspace = Workspace()
    own, state = workspace.get(OwnTable), workspace.get(Forecasts)
    card = workspace.build(ForecastCard)

    def give(name):
        own.give(name, (INPUTS / name).read_bytes())
        settle(workspace, card.refresh)

    state.change("generations", 1)
    workspace.get(Search).change("generations", 1)
    card.refresh()
    assert not card.box.visible
    give("rising-sales.csv")
    (expected,) = forecast(INPUTS / "rising-sales.csv", generations=1)
    assert card.box.visible
    assert card.table()["Sales (forecast)"] == expected.values.tolist()
    assert card.table()["Month"][::23] == ["2024-01-01", "2025-12-01"]
    assert "2024-01-01" in card.svg()

    state.change("horizon", 500)
    settle(workspace, card.refresh)
    assert "past the limit" in state.attempt.problem
    assert not card.table()
    reloaded = Workspace()
    reloaded.load_parts({"forecast": state.saved()})
    assert reloaded.get(Forecasts).settings == state.settings

    give("houses.csv")
    assert not card.box.visible
    assert not card.table()
