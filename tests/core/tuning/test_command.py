import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from core.tuning import journal
from workbench.cli import main, tune

SMALL = ["--population", "20", "--evaluations", "100", "--seeds", "5"]
MAP = [*SMALL, "--mu", "0", "0.001", "0.01", "--kappa", "0.5", "3"]


@pytest.fixture
def command(tmp_path, data, capsys, monkeypatch, pool):
    """Runs `tune` on table.csv; on the tests' running pool, unless `--jobs 1` asks for its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(journal, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(pool, "close", lambda: None)
    monkeypatch.setattr(tune, "LocalPool", lambda jobs: type(pool)(1) if jobs == 1 else pool)
    rows = np.column_stack((data.X[:, :4], data.y))
    np.savetxt("table.csv", rows, delimiter=",", header="a,b,c,d,y", comments="")

    def command(*words):
        try:
            code = main(["tune", "table.csv", "--target", "y", *words])
        except SystemExit as refusal:
            code = refusal.code
        return code, *capsys.readouterr()

    return command


@pytest.mark.slow
def test_json_is_the_same_for_any_number_of_workers(command, tmp_path):
    code, out, err = command(*MAP, "--jobs", "2", "--json", "--csv", "runs.csv")
    assert code == 0 and "60 of 60 runs" in err
    assert command(*MAP, "--jobs", "1", "--json")[1] == out
    assert "table" not in out and not list(tmp_path.glob("cache/journals/*"))

    result = json.loads(out)
    best = min(result["cells"], key=lambda cell: cell["error"])
    assert result["recommended"] == {"mu": best["mu"], "kappa": best["kappa"]}
    assert best["tied_with_best"] and len(result["cells"]) == 6
    assert list(result["confirmation"]) == ["recommended", "current", "random"]
    with open("runs.csv", newline="") as file:
        errors = [float(row["validation_error"]) for row in csv.DictReader(file)]
    arms = [*result["cells"], *result["confirmation"].values()]
    assert errors == [error for arm in arms for error in arm["errors"]]


@pytest.mark.slow
@pytest.mark.parametrize("words", [[], ["--journal", "runs.jsonl"]])
def test_the_same_command_resumes_after_ctrl_c(command, monkeypatch, words):
    whole, add = command(*MAP)[1], journal.Journal.add

    def interrupt(self, trial, outcome):
        if len(self.results) == 11:
            raise KeyboardInterrupt
        add(self, trial, outcome)

    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "add", interrupt)
        code, out, err = command(*MAP, *words)
    assert (code, out) == (130, "") and "Stopped after 10 of 60 runs" in err
    code, out, err = command(*MAP, *words)
    assert (code, out) == (0, whole) and "Resuming with 10 of 60 runs" in err
    assert "fresh seeds" in out and "random search" in out
    assert out.splitlines()[-1].startswith("  pnn-workbench fit ")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words", "reused"),
    [("map", "--mu 0.01 --kappa 1", "16 of 36"), ("against", "--against max-size=9", "6 of 12")],
)
def test_a_journal_of_the_first_release_resumes_and_is_only_added_to(command, name, words, reused):
    """Its controls and its B ran on seeds of their own, so those runs are made anew."""
    shutil.copytree(Path(__file__).with_name("journals-0.1.0"), ".", dirs_exist_ok=True)
    released = (path := Path(f"{name}.jsonl")).read_bytes()
    words += f" --population 8 --evaluations 30 --seeds 6 --journal {path}"
    code, out, err = command(*words.split())
    assert code == 0 and f"Resuming with {reused} runs" in err and "Wilcoxon" in out
    assert path.read_bytes().startswith(released)


@pytest.mark.slow
def test_against_compares_any_settings(command):
    frozen = "max-size=3", "mu=0", "kappa=2"
    code, out, _ = command(*SMALL, "--mu", "0.01", "--against", *frozen, "--json")
    result = json.loads(out)
    assert code == 0 and len(result["checkpoints"]) == len(result["a"]["median"])
    assert (result["a"]["settings"]["mu"], result["b"]["settings"]["max_size"]) == (0.01, 3)
    assert result["summary"][-1] == "B ran out of new trees in 5 of its runs."


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--mu", "2"], "mu must be a number from 0 to 1"),
        (["--jobs", "0"], "jobs must be"),
        (["--selection", "nope"], "selection must be one of"),
        (["--against", "speed=3"], "NAME=VALUE"),
        (["--against", "mu=0", "--kappa", "1", "2"], "--kappa takes one value"),
        (["--against", "mu=0", "--seeds", "3"], "at least 4"),
        (["--validation", "0"], "validation rows"),
        (["--csv", "table.csv"], "also uses it"),
        (["--journal", "missing/runs.jsonl"], "folder is missing"),
        (["--plugin", "missing.py"], "no plug-in file"),
    ],
)
def test_bad_input_gets_one_line(command, words, message):
    code, out, err = command(*words)
    assert code and not out and message in err and err.count("\n") == 1
