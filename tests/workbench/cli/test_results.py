"""The front's rows, intervals, the report and workbooks, from the command line."""

import html
import json
import re
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from workbench.cli import main
from workbench.cli.own_files import is_own


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, seed in (("old.csv", 0), ("new.csv", 1)):
        random = np.random.default_rng(seed)
        a, b = random.uniform(1, 5, (2, 300))
        site = random.choice(["north", "south", "west"], 300)
        y = a * b + 4 * (site == "south") + random.normal(0, 0.3, 300)
        pd.DataFrame({"a": a, "<b>": b, "site": site, "y": y}).to_csv(name, index=False)

    def run(command, status=0):
        assert main(shlex.split(command)) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in command else out

    return run


read_excel = partial(pd.read_excel, engine="calamine")
FIT = "fit old.csv --generations 2"


@pytest.mark.slow
def test_any_row_of_the_front_or_a_baseline_can_be_saved(run):
    first = run(f"{FIT} --json")
    for pick in (2, "linear"):
        chosen = run(f"{FIT} --pick {pick} --save m.json --json")
        assert chosen["pick"] == pick and chosen["front"] == first["front"]
        r2 = run("predict m.json new.csv --json")["r2"]
        assert r2 == pytest.approx(chosen["test_r2"], abs=0.15)
    assert chosen["test_r2"] == pytest.approx(first["scores"]["linear"]["test"]["r2"])
    assert "add --pick quadratic" in run(f"{FIT} --pick 1")
    assert "no row 99" in run(f"{FIT} --pick 99", status=1)


@pytest.mark.slow
def test_predictions_have_intervals_in_csv_json_and_xlsx(run):
    run(f"{FIT} --save m.json")
    result = run("predict m.json new.csv --interval 0.9 --json")
    y = pd.read_csv("new.csv").y
    assert ((result["low"] <= y) & (y <= result["high"])).mean() == result["coverage"]
    assert 0.82 < result["coverage"] < 0.97
    for name, read in (("p.csv", pd.read_csv), ("p.xlsx", read_excel)):
        run(f"predict m.json new.csv --interval 90% --output {name}")
        np.testing.assert_allclose(read(name)["y (90% low)"], result["low"])
        assert is_own(Path(name), "predictions")
    read(name).to_excel(name)
    assert not is_own(Path(name), "predictions")
    run(f"{FIT} --test 0 --validation 0 --save m.json")
    assert "has no intervals" in run("predict m.json new.csv --interval 0.9", status=1)


def test_the_workbook_shows_a_real_row_and_its_result_without_being_calculated(run):
    run(f"{FIT} --pick quadratic --save m.json --export m.xlsx")
    row = read_excel("m.xlsx").iloc[0]
    levels = row.filter(like="site=")
    assert sorted(levels) == [0, 0, 1] and row["in range"]
    inputs = {"a": [row.a], "<b>": [row["<b>"]], "site": [levels.idxmax().removeprefix("site=")]}
    pd.DataFrame(inputs).to_csv("one.csv", index=False)
    expected = run("predict m.json one.csv --json")["predictions"]
    assert [row["y (predicted)"]] == pytest.approx(expected)


@pytest.mark.slow
def test_the_reports_command_makes_the_same_report(run, tmp_path):
    flags = "--generations 2 --seed 3 --test 0.3 --mu 0.1 --inputs a '<b>' --pick 2"
    run(f"fit {tmp_path}/old.csv {flags} --export first.html")
    text = Path("first.html").read_text(encoding="utf-8")
    assert "<b>" not in text and str(tmp_path) not in text and "data:image/svg+xml" in text
    command = html.unescape(re.search(r">pnn-workbench (fit [^<]*)<", text)[1])
    run(f"{command} --export again.html")
    assert Path("again.html").read_text(encoding="utf-8") == text
    assert is_own(Path("again.html"), "report")
    Path("again.html").write_text(text.replace("Scores", "My scores"), encoding="utf-8")
    assert not is_own(Path("again.html"), "report")


@pytest.mark.slow
def test_tune_prints_a_fit_command_whose_settings_reach_the_engine(run, monkeypatch):
    from core.fitting import start

    text = run("tune old.csv --mu 0.03 --kappa 2 --seeds 1 --evaluations 300 --jobs 1 --ridge 0.1")
    used, engine = set(), start.Run

    def spy(data, settings, seed):
        used.add((settings.mu, settings.kappa, settings.ridge))
        return engine(data, settings, seed)

    monkeypatch.setattr(start, "Run", spy)
    run(text.splitlines()[-1].replace("pnn-workbench", "") + " --generations 1")
    assert (0.03, 2, 0.1) in used
