"""On Windows, redirected output gets the system's code page, which has no μ and no minus sign."""

import io
import sys
from contextlib import suppress

import numpy as np
import pytest

from workbench.cli import COMMANDS, main


@pytest.fixture
def redirected(monkeypatch, tmp_path):
    """Runs a command line, and gives its two streams."""
    monkeypatch.chdir(tmp_path)
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 80))
    rows = np.column_stack((a, b, 3 - 2 * a * b))
    np.savetxt("table.csv", rows, delimiter=",", header="α,β,λ", comments="", encoding="utf-8")

    def redirected(line):
        out = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
        err = io.TextIOWrapper(io.BytesIO(), "cp1252", "backslashreplace", write_through=True)
        with monkeypatch.context() as patch, suppress(SystemExit):
            patch.setattr(sys, "stdout", out)
            patch.setattr(sys, "stderr", err)
            main(line.split())
        return out.buffer.getvalue().decode(), err.buffer.getvalue().decode()

    return redirected


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(redirected, command):
    out, err = redirected(f"{command} --help")
    assert COMMANDS[command or "tune"] in " ".join(out.split()) and not err


def test_a_formula_and_its_predictions(redirected):
    assert "λ = 3 − 2·α·β" in redirected("fit table.csv --generations 2 --save model.json")[0]
    assert "λ (predicted)" in redirected("predict model.json table.csv")[0]


def test_an_error_names_a_column_as_it_is_spelt(redirected):
    out, err = redirected("fit table.csv --target °μ")
    assert not out and "'°μ'" in err


def test_an_error_names_a_file_whose_name_is_not_text(redirected):
    assert r"\udcff.csv" in redirected("fit \udcff.csv")[1]
