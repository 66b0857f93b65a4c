from pathlib import Path

import numpy as np
import pytest

from core.data.options import Preparation
from core.data.preparing.preparation import prepare
from core.data.reading.table import read_table
from core.export import file_content
from core.fitting import fit, report
from core.forecasting import lagged
from core.forecasting.lagged import search_for
from core.model import model_file
from core.model.formula import TYPED, readable
from core.model.prediction import predict_table

SALES = (Path(__file__).parents[2] / "inputs" / "rising-sales.csv").read_bytes()
NOISE = np.random.default_rng(0).normal(size=300)


def prepared(y, lags):
    text = "y\n" + "".join(f"{value}\n" for value in y)
    return prepare(read_table(text.encode()), preparation=Preparation(lags=lags))


@pytest.mark.slow
@pytest.mark.parametrize("lags", [1, 12])
def test_a_trend_is_followed_by_the_model_its_file_and_its_export(lags):
    table = prepare(read_table(SALES), preparation=Preparation(lags=lags))
    found = search_for(table.data, table.recipe)(table.data, generations=8)
    assert report(found.model, found.data).scores["model"]["test"].r2 > (0.9 if lags > 1 else 0.7)
    model, recipe = model_file.from_json(model_file.to_json(found.model, table.recipe))
    following = predict_table(model, recipe, read_table(SALES.rstrip() + b"\n1/1/2024,\n"))
    assert following.predicted[-1] == pytest.approx(2380, abs=25)
    module = {}
    exec(file_content(model, "python"), module)
    assert module["predict"](table.data.X) == pytest.approx(found.model.predict(table.data.X))


@pytest.mark.slow
def test_differences_as_nodes_compute_and_guard_what_the_search_found():
    steps = [0.3]
    while len(steps) < 300:
        steps.append(3.9 * steps[-1] * (1 - steps[-1]))
    data, lags = prepared(np.cumsum(steps + 0.02 * NOISE), 3).data, [0, 1, 2]
    changes = lagged._differenced(data, lags)
    wild = data.X + 5 * NOISE[:891].repeat(3)[:891].reshape(3, -1).T
    front = fit(changes, generations=4, formulas=False).front
    for entry in front:
        model = lagged._with_differences(entry.model, data, lags)
        expected = wild[:, 0] + entry.model.predict(wild[:, :1] - wild)
        assert model.predict(wild) == pytest.approx(expected)
    assert readable(model, data.X).error < 0.1
    assert "y[t−2]" in readable(model, data.X).written(TYPED)


def test_a_series_that_returns_to_its_mean_is_fitted_as_it_is():
    table = prepared(NOISE[1:] + NOISE[:-1], 2)
    assert search_for(table.data, table.recipe) is fit


def test_inputs_by_their_lags_alone_predict_the_next_row():
    text = "rain,flow\n" + "".join(
        f"{a},{2 * b}\n" for a, b in zip(NOISE[1:40], NOISE, strict=False)
    )
    how = Preparation(lags=1, lags_only=True)
    recipe = prepare(read_table(text.encode()), preparation=how).recipe
    assert recipe.names == ("flow[t−1]", "rain[t−1]")
    assert recipe.apply(read_table(f"{text}NA,NA\n".encode())).X[-1, 1] == NOISE[39]
