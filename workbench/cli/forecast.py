"""`pnn-workbench forecast`: from a series to its coming values."""

import argparse
from collections.abc import Sequence
from typing import Any

from core.data.options import AUTO, Preparation
from core.data.preparing.roles import default_target
from core.data.reading.cells import quoted
from core.export.csv import to_csv
from core.forecasting.pipeline import forecast_series
from core.forecasting.reading import read_series
from core.forecasting.result import LABELS, Forecast, columns_of
from core.forecasting.settings import ForecastSettings
from core.support.fields import specs
from core.support.files import write_atomically
from workbench.cli.flags import add_flag, add_flags, from_flags
from workbench.cli.output import add_overwrite_flag, check_outputs, print_json, print_text
from workbench.cli.progress import progress_bar
from workbench.cli.table_options import add_reading_arguments, naming_the_flag, table_from, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    columns, preparation = parser.add_argument_group("columns"), specs(Preparation)
    columns.add_argument(
        "--target", metavar="COLUMN", help="the column to forecast; default: the last of numbers"
    )
    columns.add_argument(
        "--inputs",
        metavar="COLUMN",
        nargs="*",
        help="columns whose earlier values are inputs; default: those that show an effect",
    )
    columns.add_argument("--time", metavar="COLUMN", help="the column that orders the series")
    add_flag(columns, "dates", preparation["dates"])
    columns.add_argument("--keep-codes", action="store_true", help=preparation["keep_codes"].help)
    add_flags(parser.add_argument_group("the forecast"), ForecastSettings)
    add_reading_arguments(parser)
    results = parser.add_argument_group("results")
    results.add_argument("--output", metavar="FILE", help="also write the forecast as CSV")
    add_overwrite_flag(results)
    results.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    check_outputs([(arguments.output, "forecast")], [arguments.file], arguments.overwrite)
    settings, table = from_flags(arguments, ForecastSettings), table_from(arguments)
    if (target := arguments.target) is None:
        target = default_target(table)
        tell([f"The target is {quoted(target)}, the last column of numbers; see --target."])
    with naming_the_flag(), progress_bar("Forecasting", delay=1e-6) as progress:
        dates = arguments.dates or AUTO
        every = read_series(
            table, target, arguments.inputs, arguments.time, dates, arguments.keep_codes
        )
        forecasts = forecast_series(every, settings, progress)
    tell([*table.notes, *(note for each in forecasts for note in each.notes)])
    try:
        if arguments.output:
            text = to_csv(columns_of(forecasts))
            encoding = "utf-8" if text.isascii() else "utf-8-sig"  # as spreadsheets need it
            write_atomically(arguments.output, text.encode(encoding))
    finally:
        if arguments.json:
            print_json(_numbers(forecasts))
        else:
            print_text("\n".join(map(_text, forecasts)))
    return 0


def _numbers(forecasts: Sequence[Forecast]) -> dict[str, Any]:
    """The lists run through one series after the other."""
    return {
        "target": forecasts[0].series.names[0],
        "forecast": [value for each in forecasts for value in each.values.tolist()],
        "dates": [date for each in forecasts for date in each.dates],
        "low": [value for each in forecasts for value in each.low.tolist()],
        "high": [value for each in forecasts for value in each.high.tolist()],
        "level": forecasts[0].level,
        "series": [
            {
                "key": each.series.key,
                "rows": int((~each.series.filled).sum()),
                "horizon": len(each.values),
                "period": each.period,
                "inputs": each.series.names[1:],
                "formula": each.equations,
                "back_test_mae": each.errors,
                "winner": each.winner,
                "weights": each.weights,
                "verdict": each.verdict,
            }
            for each in forecasts
        ],
    }


def _text(forecast: Forecast) -> str:
    scores = [["", "back-test MAE", "weight"]] + [
        [LABELS[name].capitalize(), f"{error:.4g}", f"{forecast.weights.get(name, 0):.0%}"]
        for name, error in forecast.errors.items()
    ]
    columns = dict(list(columns_of([forecast]).items())[-4:])
    rows = zip(*columns.values(), strict=True)
    steps = [[str(time), *(f"{value:.6g}" for value in values)] for time, *values in rows]
    blocks = [
        forecast.series.label,
        forecast.equations,
        forecast.method,
        _table(scores),
        forecast.verdict,
        _table([list(columns), *steps]),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        name.ljust(first) + "".join(c.rjust(n + 3) for c, n in zip(cells, widths, strict=True))
        for name, *cells in rows
    )
