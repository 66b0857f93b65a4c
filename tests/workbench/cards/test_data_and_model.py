import html
import json
import re
import shlex
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.export.csv import to_csv
from core.model.formula import TYPED
from tests.workbench.settling import opened, settle
from workbench.cards.card import Card
from workbench.cards.data.overview import Split, _rounded
from workbench.cards.data.upload import Status
from workbench.cards.model import downloads
from workbench.cards.model.evidence import Residuals, Scores
from workbench.cards.model.new_rows import PredictNewRows
from workbench.cards.model.what_if import TryInputs
from workbench.cli import main
from workbench.pages.catalogue import load_page
from workbench.state.data.own_table import OwnTable
from workbench.state.model import search as search_module
from workbench.state.model.assessment import ShownModel
from workbench.state.model.found import Found
from workbench.state.model.new_rows import NewRows
from workbench.state.model.search import Search
from workbench.state.model.what_if import WhatIf, controls_of
from workbench.state.options import Options
from workbench.state.workspace import Workspace

INPUTS = Path(__file__).parents[2] / "inputs"
LINE = "y;a;b\n" + "".join(f"{2 * a + a * a % 7};{a};{a * a % 7}\n" for a in range(40))
WRONG = {
    "words.csv": "a,b\nred,green\nblue,pink\n",
    "picture.csv": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "ragged.csv": "a,y\n1,2\n3,4\n5,6\n7,8,9\n",
}


class Visitor:
    def __init__(self, options=None):
        self.workspace = workspace = Workspace(options)
        self.own, self.search = workspace.get(OwnTable), workspace.get(Search)
        self.shown, self.new = workspace.get(ShownModel), workspace.get(NewRows)
        self.search.change("generations", 3)
        self.open("data")

    def open(self, name):
        self.page = opened(self.workspace, name)

    def settle(self):
        settle(self.workspace, self.page.draw)

    def give(self, to, name, content):
        to.give(name, content.encode() if isinstance(content, str) else content)
        self.settle()

    def change(self, of, **changes):
        for name, value in changes.items():
            of.change(name, value)
            self.settle()

    def card(self, kind):
        card = self.workspace.build(kind)
        card.refresh()
        return card


@pytest.fixture
def visitor():
    visitor = Visitor()
    visitor.give(visitor.own, "line.csv", LINE)
    visitor.change(visitor.own, target="y")
    return visitor


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, flags, table, search",
    [
        ("one-typo.csv", "", {}, {}),
        ("one-typo.csv", "--keep-outliers", {}, {"keep_outliers": True}),
        ("missing-code.csv", "--keep-codes", {"keep_codes": True}, {}),
        ("xor.csv", "", {}, {}),
        ("houses.csv", "--max-weights 2 --seed 4", {"seed": 4}, {"max_weights": 2, "seed": 4}),
        ("two-shops.csv", "--lags 2 --no-guard", {"lags": 2}, {"guard": False}),
    ],
)
def test_the_pages_give_what_fit_gives(name, flags, table, search, capsys):
    main(["fit", str(INPUTS / name), "--generations", "3", "--json", *flags.split()])
    expected = json.loads(capsys.readouterr().out)
    visitor = Visitor()
    visitor.give(visitor.own, name, (INPUTS / name).read_bytes())
    visitor.change(visitor.own, **table)
    visitor.change(visitor.search, **search)
    visitor.open("model")
    shown = visitor.shown.current
    assert next(iter(shown.formulas.values())).written(TYPED) == expected["formula"]
    assert shown.report.verdict == expected["verdict"]
    scores = [part for parts in expected["scores"].values() for part in parts.values()]
    scores += (expected["cross_validation"] or {}).get("scores", {}).values()
    assert visitor.card(Scores).table()["RMSE"] == [score["rmse"] for score in scores]
    assert len(visitor.card(Residuals).table()["row"]) == sum(expected["split"].values())


def test_nothing_of_a_table_stays_on_the_model_page_under_another_problem(visitor):
    assert visitor.card(Split).table()["Row "].tolist() == list(range(2, 42))
    visitor.open("model")
    visitor.give(visitor.new, "new.csv", "a,b\n1,2\n")
    cards = [visitor.card(place.view) for place in load_page("model").cards]
    tables = [card for card in cards if isinstance(card, Card) and card.table()]
    assert len(tables) == 6 and all(to_csv(card.table()) for card in tables)
    visitor.workspace.controller.open_problem("sunspots")
    for card in cards:
        card.refresh()
    assert not any(card.table() for card in tables) and visitor.new.attempts is None
    series = [series for card in cards for chart in card.box.charts for series in chart.series]
    assert not any(len(values) for one in series for values in one.columns.values())
    visitor.settle()
    assert visitor.shown.current.model.target == visitor.workspace.controller.data.target


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_file_is_named_and_costs_no_table_choice_or_prediction(visitor, name):
    good = visitor.own.outcome
    visitor.give(visitor.own, name, WRONG[name])
    assert visitor.own.outcome is good and visitor.workspace.controller.table is good.prepared
    assert visitor.card(Status)._text.state["text"].startswith(f"{name}: ")
    visitor.own.show_refused()
    visitor.give(visitor.own, name, WRONG[name])
    visitor.own.show_earlier()
    assert visitor.own.outcome is good

    visitor.open("model")
    visitor.give(visitor.new, "new.csv", "a,b\n1,2\n")
    for _ in range(2):
        visitor.give(visitor.new, name, WRONG[name])
    latest, shown = visitor.new.attempts
    assert (latest.file.name, shown.file.name) == (name, "new.csv") and latest.problem
    np.testing.assert_allclose(shown.predictions.predicted, [4])


def test_a_second_table_that_waits_for_a_setting_can_be_given_it(visitor):
    visitor.give(
        visitor.own, "open.tsv", "a\ty\n" + "".join(f"1,{200 + n}\t{n}\n" for n in range(20))
    )
    assert visitor.own.refused.option == "decimal"
    visitor.own.show_refused()
    visitor.change(visitor.own, decimal="comma")
    assert visitor.workspace.controller.data.title == "open" and visitor.own.earlier is None


def test_choices_stay_while_their_columns_exist(visitor):
    def chosen():
        data = visitor.workspace.controller.data
        return data.target, data.names, len(data.y)

    visitor.change(visitor.own, inputs=("b",), decimal="comma")
    assert chosen() == ("y", ("b",), 40)
    visitor.give(visitor.own, "corrected.csv", LINE + "81;40;1\n")
    assert chosen() == ("y", ("b",), 41)
    visitor.give(visitor.own, "renamed.csv", LINE.replace("y;a;b", "p;q;r"))
    assert chosen() == ("r", ("p", "q"), 40)


@pytest.mark.slow
def test_new_rows_can_be_told_how_dates_are_written_and_are_shown_page_by_page():
    visitor, days = Visitor(), pd.date_range("2020-01-01", periods=80)
    wave = pd.DataFrame({"date": days, "y": np.sin(0.7 * np.arange(80))})
    visitor.give(visitor.own, "wave.csv", wave.to_csv(index=False))
    visitor.change(visitor.own, lags=2)
    visitor.open("model")
    text = (
        wave.to_csv(index=False).replace("2020-01-09", "soon").replace("2020-01-20", "2019-01-20")
    )
    visitor.give(visitor.new, "new.csv", text)
    card = visitor.card(PredictNewRows)
    assert visitor.new.attempts[0].option == "dates"
    card._form.receive({"name": "dates", "value": "ignore", "held": False})
    visitor.settle()
    np.testing.assert_allclose(
        visitor.new.attempts[0].predictions.predicted[2:], wave.y[2:], atol=1e-6
    )
    card.refresh()
    card._pager.receive({"name": "page", "value": "2", "held": False})
    card.refresh()
    assert [int(row[0]) for row in card._rows.state["rows"]] == list(range(52, 82))


@pytest.mark.slow
def test_the_sliders_for_a_trending_series_span_its_training_rows():
    visitor, sales = Visitor(), pd.read_csv(INPUTS / "rising-sales.csv").iloc[:, -1]
    visitor.give(visitor.own, "sales.csv", (INPUTS / "rising-sales.csv").read_bytes())
    visitor.change(visitor.own, lags=2)
    visitor.open("model")
    controls = controls_of(visitor.shown.assessment)
    assert controls and all(sales.min() <= c.low < c.high <= sales.max() for c in controls)


@pytest.mark.slow
def test_typed_inputs_a_baseline_and_the_reports_command_agree_with_the_model(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    x, site = random.uniform(1, 9, 60), np.resize(["north", "south", "west"], 60)
    y = 3 * x + 10 * (site == "west") + random.normal(0, 0.5, 60)
    columns = {"x": x, "site": site, "y": y, "lot": np.arange(60) // 4, "w": 1 + np.arange(60) % 2}
    Path("my lots.csv").write_text(to_csv(columns))
    visitor = Visitor()
    visitor.give(visitor.own, "my lots.csv", to_csv(columns))
    visitor.change(visitor.own, group="lot", weight="w")
    visitor.open("model")
    visitor.search.choose("linear")
    visitor.settle()
    card, shown = visitor.card(TryInputs), visitor.shown.current
    for name, value in (("site", "west"), ("x", "20")):
        card._form.receive({"name": name, "value": value, "held": False})
    card.refresh()
    expected = shown.model.predict([[20, 0, 0, 1]])
    numbers = re.findall(r"\d+\.?\d*", card._answer.state["text"].replace("90%", ""))
    ends = np.ravel(shown.model.interval(expected, 0.9))
    np.testing.assert_allclose([*map(float, numbers)], [*expected, *ends], atol=0.06)
    assert expected == pytest.approx(70, abs=2) and "'x'" in card._warning.state["text"]
    (again := WhatIf()).load(json.loads(json.dumps(visitor.workspace.get(WhatIf).saved())))
    assert again.values_for(shown) == {"site": "west", "x": 20}
    restored = Found.load(shown.found.saved)
    np.testing.assert_array_equal(restored.folds.models, shown.found.folds.models)

    block = downloads._repeat(shown, visitor.own.draft_of(shown.found.source))[0]
    main([*shlex.split(html.unescape(re.sub("<[^>]*>", "", block.html)))[1:], "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["pick"], result["verdict"]) == ("linear", shown.report.verdict)


def test_cancel_keeps_the_best_so_far(visitor, monkeypatch):
    def report(share, text, report=search_module.report):
        if share > 0:
            visitor.search.task.cancel()
        report(share, text)

    monkeypatch.setattr(search_module, "report", report)
    visitor.search.change("generations", 100_000)
    visitor.give(visitor.own, "noisy.csv", LINE + "3;40;1\n9;41;5\n" * 4)  # no exact law
    visitor.open("model")
    assert visitor.search.found.fit.interrupted and visitor.shown.current


def test_a_count_of_generations_ends_at_the_time_limit_of_the_server():
    visitor = Visitor(Options(job_seconds=1))
    visitor.search.change("generations", 100_000)
    visitor.open("model")
    assert "Stopped early" in visitor.search.found.origin


@pytest.mark.parametrize(
    ("read", "shown"),
    [("3.547846749", "3.54785"), ("0.08043644181", "0.0804364"), ("1234567.891", "1234567.89")],
)
def test_the_preview_rounds_without_hiding_the_decimal_mark(read, shown):
    assert str(_rounded(Decimal(read))) == shown
