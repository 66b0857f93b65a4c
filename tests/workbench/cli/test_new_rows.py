"""`predict` gives new rows the meaning that the training rows had."""

import json

import pytest

from tests.reference.tables import INPUTS
from workbench.cli import main


@pytest.fixture
def model(tmp_path, capsys):
    def fit(name, *flags):
        path = str(tmp_path / "model.json")
        assert main(["fit", str(INPUTS / name), "--generations", "5", "--save", path, *flags]) == 0
        capsys.readouterr()
        return path

    return fit


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("grouped.tsv", ["--decimal", "comma"], [300.5, 625.5, 1000.5]),
        ("houses.csv", [], [220, 270, 190, 360]),
    ],
)
def test_the_sample_files_predict_their_stated_values(name, flags, expected, model, capsys):
    new = str(INPUTS / name.replace(".", "-new."))
    assert main(["predict", model(name, *flags), new, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["predictions"] == pytest.approx(expected)


def test_a_file_that_contradicts_the_decimal_mark_is_asked_about(model, tmp_path, capsys):
    (new := tmp_path / "new.tsv").write_text("Menge\n1.200\n1200.5\n")
    assert main(["predict", model("grouped.tsv", "--decimal", "comma"), str(new)]) == 1
    assert "See --decimal" in capsys.readouterr().err
    new.write_text("Menge\n1200.5\n")  # the same number under either mark
    assert main(["predict", str(tmp_path / "model.json"), str(new), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["predictions"] == pytest.approx([300.625])
