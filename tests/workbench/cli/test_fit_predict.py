import csv
import io
import json
import os
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core.export import LANGUAGES
from core.model import model_file
from workbench.cli import main

A, B, NOISE = np.random.default_rng(0).uniform(1, 5, (3, 120)).round(3)
Y = 3 + 2 * A * B
CURVED = np.abs(A - 3) + B  # no law
INPUTS = Path(__file__).parents[2] / "inputs"


def text(separator=",", **columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clean.csv").write_text(text(a=A, b=B, y=Y))
    return tmp_path


@pytest.fixture
def command(capsys):
    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def fit(command):
    def run(line):
        status, out, err = command(f"fit {line} --generations 5 --json")
        assert status == 0, err
        return json.loads(out)

    return run


def test_json_holds_the_formula_and_progress_goes_elsewhere(command):
    status, out, err = command("fit clean.csv --target y --generations 5 --seed 0 --json")
    result = json.loads(out)
    assert (status, result["rows"], result["formula"]) == (0, 120, "y = 3 + 2*a*b")
    assert result["test_r2"] == pytest.approx(1)
    assert result["split"] == {"train": 72, "validation": 24, "test": 24}
    assert "Fitting: 100%" in err
    assert "clean" not in out


def test_a_file_as_people_save_it_gives_the_same_json(fit, folder):
    messy = text(" ; ", a=A, b=B, y=Y).replace(".", ",").replace("\n", "\r\n\r\n")
    (folder / "messy.csv").write_bytes(f"Prüfstand 7\r\n{messy}".encode("utf-16"))
    assert fit("messy.csv --target Y") == fit("clean.csv")


def test_a_target_that_was_not_asked_for_is_named(command):
    assert "The target is 'y'" in command("fit clean.csv --generations 1")[2]
    assert "The target" not in command("fit clean.csv --generations 1 --target a")[2]


@pytest.mark.slow
def test_the_test_rows_change_nothing_but_their_own_score(fit, folder):
    for name, last in (("one.csv", 0), ("two.csv", 500)):
        y = Y + NOISE + last * (np.arange(120) >= 96)
        (folder / name).write_text(text(a=A, b=B, y=y))
    one, two = fit("one.csv --split chronological"), fit("two.csv --split chronological")
    assert (one["formula"], one["front"]) == (two["formula"], two["front"])
    assert two["test_r2"] < 0 < one["test_r2"]


def test_a_smaller_model_can_be_asked_for_and_the_test_part_left_out(fit):
    result = fit("clean.csv --max-weights 1 --test 0")
    assert (result["n_weights"], result["test_r2"]) == (1, None)


@pytest.mark.slow
def test_the_report_names_baselines_noise_and_guarded_rows(command, folder):
    (folder / "noise.csv").write_text(text(a=A, b=B, y=NOISE))
    out = command("fit noise.csv --generations 5")[1]
    assert all(words in out for words in ("Linear", "Degree-2 ridge", "no better than the mean"))
    (folder / "far.csv").write_text(text(a=[*A, 90], b=[*B, 2], y=[*CURVED, 2]))
    line = "fit far.csv --generations 5 --split chronological"
    _, out, err = command(line)
    assert "training range in row 122." in err
    assert f"valid for {A[:73].min()} ≤ a ≤ {A[:73].max()}\n" in out
    assert json.loads(command(f"{line} --json")[1])["guarded_rows"] == 1
    assert "guard" not in command(f"{line} --no-guard")[2]


@pytest.mark.slow
def test_a_saved_model_and_its_exports_predict_another_file(fit, command, folder):
    exports = " ".join(f"--export out{language.suffix}" for language in LANGUAGES.values())
    (folder / "curved.csv").write_text(text(a=A, b=B, y=CURVED))
    fit(f"curved.csv --save model.json {exports}")
    assert all((folder / f"out{language.suffix}").stat().st_size for language in LANGUAGES.values())
    (folder / "new.csv").write_text("B;note;A\n2,5;x;2\n;y;3\n2;z;6\n")
    status, out, err = command("predict model.json new.csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert (status, [row["guarded"] for row in rows]) == (0, ["0", "0", "1"])
    exported = runpy.run_path("out.py")["predict"]([[2, 2.5], [6, 2]])
    assert [float(rows[at]["y (predicted)"]) for at in (0, 2)] == pytest.approx(exported, rel=1e-9)
    assert all(words in err for words in ("Predicting: 100%", "Dropped row 3", "guard"))
    result = json.loads(command("predict model.json new.csv --no-guard --json --output p.csv")[1])
    first, lacking, unclipped = result["predictions"]
    assert (first, lacking) == (pytest.approx(exported[0]), None)
    assert unclipped != pytest.approx(exported[1])
    assert (folder / "p.csv").read_text().splitlines()[2] == "3,,0"


def test_a_line_is_predicted_as_it_is_printed(fit, command):
    assert fit(f"{INPUTS}/line.csv --save model.json")["formula"] == "stretch = 2 + 3*load"
    result = json.loads(command(f"predict model.json {INPUTS}/line-new.csv --json")[1])
    assert result["predictions"] == pytest.approx([17, 62, 302])


@pytest.mark.parametrize(("name", "law"), [("xor", "y = a - 2*a*b + b"), ("six-rows", "y = 1 + x")])
def test_a_tiny_table_gives_its_law_and_no_claim(fit, name, law):
    result = fit(f"{INPUTS}/{name}.csv")
    assert (result["formula"], result["beats_mean"], result["test_r2"]) == (law, False, None)
    assert "nothing can be said about new rows" in result["verdict"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_typo_is_named_and_does_not_bend_the_formula(command, seed):
    err = command(f"fit {INPUTS}/one-typo.csv --generations 20 --seed {seed} --save model.json")[2]
    assert "row 9, far off" in err
    corners = np.array([[1, 1], [1, 5], [5, 1], [5, 5]])
    predicted = model_file.load("model.json")[0].predict(corners)
    assert predicted == pytest.approx(corners @ [2, 1], abs=0.15)


def test_a_series_is_forecast_one_step_past_its_end(fit, command, folder):
    wave = np.sin(0.7 * np.arange(101))
    (folder / "wave.csv").write_text(text(day=range(101), level=[*wave[:-1], ""]))
    fit("wave.csv --time day --lags 2 --save model.json")
    result = json.loads(command("predict model.json wave.csv --json")[1])
    assert result["predictions"] == pytest.approx([None, None, *wave[2:]], abs=1e-3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit gone.csv", "Cannot read gone.csv"),
        ("fit clean.csv --target z", "no column 'z'"),
        ("fit clean.csv --generations 0", "generations must be a whole number from 1"),
        ("fit clean.csv --max-time nan", "max_time must be"),
        ("fit clean.csv --export f.doc", "must end in .py"),
        ("fit clean.csv --save clean.csv", "also uses it"),
        ("fit clean.csv --save gone/m.json", "folder is missing"),
        ("fit doubtful.csv", "'1,234' in row 2, column 'a', may mean 1.234 or 1234"),
        ("fit doubtful.csv", "See --decimal"),
        ("predict gone.json clean.csv", "gone.json"),
        ("predict clean.csv clean.csv", "not written by"),
        ("predict model.json doubtful.csv --decimal comma", "no column 'b'"),
        ("predict model.json clean.csv --output clean.csv", "also uses it"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(line, cause, fit, command, folder):
    (folder / "doubtful.csv").write_text(text("\t", a=["1,234", *range(9)], y=range(10)))
    if "model.json" in line:
        fit("clean.csv --save model.json")
    status, out, err = command(line)
    assert status != 0
    assert (out, len(err.splitlines())) == ("", 1)
    assert cause in err
    assert (folder / "clean.csv").read_text() == text(a=A, b=B, y=Y)


@pytest.mark.slow
def test_ctrl_c_keeps_the_best_so_far_whatever_the_locale(folder):
    (folder / "names.csv").write_bytes(text(λ=A, b=B, y=Y + NOISE).encode())
    line = "fit names.csv --max-time 600 --save model.json"
    with subprocess.Popen(
        [sys.executable, "-m", "workbench", *line.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        # A shell starts background jobs, such as a test run, with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        seen = b""
        while b"generation" not in seen and (more := process.stderr.read1()):
            seen += more
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, b"best so far" in err) == (130, True)
    assert "·λ" in out.decode()
    model, _ = model_file.load("model.json")
    assert np.corrcoef(model.predict(np.column_stack([A, B])), Y)[0, 1] > 0.99


def test_predict_can_be_told_how_dates_are_written(command):
    days = [f"2024-01-{day:02}" for day in range(1, 31)]
    Path("days.csv").write_text(text(day=days, y=5 + 0.5 ** np.arange(30)))
    assert command("fit days.csv --lags 1 --generations 2 --save m.json")[0] == 0
    Path("new.csv").write_text(text(day=["02/03/2024", "01/03/2024"], y=[0, 7]))
    found = json.loads(command("predict m.json new.csv --dates day-first --json")[1])
    assert found["predictions"] == [pytest.approx(6, abs=1e-3), None]
