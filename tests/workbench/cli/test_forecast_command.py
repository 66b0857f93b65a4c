import json
from pathlib import Path

import pandas as pd
import pytest

from workbench.cli import main

SHOPS = Path(__file__).parents[2] / "inputs" / "two-shops.csv"


@pytest.mark.slow
def test_each_shop_gets_a_forecast_that_repeats_and_replaces_only_its_own_file(tmp_path, capsys):
    (table := tmp_path / "shops.csv").write_text(SHOPS.read_text() + "2023-12-01,new,5\n")
    output = tmp_path / "coming.csv"
    words = [
        "forecast",
        str(table),
        "--horizon",
        "3",
        "--generations",
        "1",
        "--output",
        str(output),
    ]
    assert main([*words, "--json"]) == 0
    printed, notes = capsys.readouterr()
    result = json.loads(printed)
    assert "No forecast for shop 'new'" in notes
    assert [series["key"] for series in result["series"]] == [{"shop": "north"}, {"shop": "south"}]
    assert result["dates"] == ["2024-01-01", "2024-02-01", "2024-03-01"] * 2
    assert result["forecast"][::3] == pytest.approx([100, 500], abs=4)

    assert main(words) == 0
    assert "Seasonal naive" in capsys.readouterr().out
    saved = pd.read_csv(output)
    assert saved["sales (forecast)"].tolist() == pytest.approx(result["forecast"])
    saved.assign(remark="mine").to_csv(output, index=False)
    assert main(words) == 1
    assert "--overwrite" in capsys.readouterr().err
