"""`pnn-workbench predict`: a saved model's predictions for a table."""

import argparse
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.data.options import AUTO, Preparation, Reading
from core.data.reading.table import Table
from core.export.csv import to_csv
from core.model import model_file
from core.model.prediction import predict_table, read_new_rows
from core.support.fields import specs
from core.support.files import write_atomically
from workbench.cli.flags import add_flag, from_flags
from workbench.cli.output import add_overwrite_flag, check_outputs, print_json, print_text
from workbench.cli.progress import progress_bar
from workbench.cli.table_options import add_reading_arguments, naming_the_flag, table_from, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file written by `fit --save`")
    add_reading_arguments(parser)
    add_flag(parser, "dates", specs(Preparation)["dates"])
    parser.add_argument(
        "--output", metavar="FILE", help="write the CSV here instead of printing it; or an .xlsx"
    )
    parser.add_argument(
        "--interval",
        metavar="LEVEL",
        type=_level,
        help="add the range in which this share of the targets should lie, such as 0.9",
    )
    add_overwrite_flag(parser)
    parser.add_argument(
        "--no-guard", action="store_true", help="extrapolate beyond the training range"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _level(text: str) -> float:
    with suppress(ValueError):
        if 0 < (level := float(text.removesuffix("%")) / (100 if "%" in text else 1)) < 1:
            return level
    raise argparse.ArgumentTypeError(f"must be between 0 and 1, such as 0.9, not {text!r:.60}")


def run(arguments: argparse.Namespace) -> int:
    inputs = [arguments.model, arguments.file]
    check_outputs([(arguments.output, "predictions")], inputs, arguments.overwrite)
    model, recipe = model_file.load(arguments.model)
    recipe = recipe.with_dates(arguments.dates or AUTO)
    if arguments.no_guard:
        model = replace(model, guard=False)
    if arguments.interval:  # Refuse it before a large file is read.
        model.interval(np.zeros(0), arguments.interval)
    table = _table(arguments, recipe.decimal)
    # A refusal comes before the first share is reported, and so before the bar is drawn.
    with naming_the_flag(), progress_bar("Predicting", delay=1e-6) as progress:
        result = predict_table(model, recipe, table, progress=progress, level=arguments.interval)
    tell(result.notes)
    if (r2 := result.r2) is not None:
        tell([f"R² against the file's own target is {r2:.4g}."])
    if (coverage := result.coverage) is not None:
        tell([f"The intervals hold {coverage:.1%} of the file's own targets."])
    if arguments.output and arguments.output.lower().endswith(".xlsx"):
        from core.export.workbook import predictions_workbook

        write_atomically(arguments.output, predictions_workbook(result.columns()))
    elif arguments.output:
        # The byte-order mark makes spreadsheets read the names as UTF-8.
        text = to_csv(result.columns())
        write_atomically(arguments.output, text.encode("utf-8" if text.isascii() else "utf-8-sig"))
    elif not arguments.json:
        print_text(to_csv(result.columns()).replace("\r\n", "\n"))
    if arguments.json:
        interval = {}
        if result.interval:
            low, high = (end.tolist() for end in result.interval)
            interval = {"level": result.level, "low": low, "high": high, "coverage": coverage}
        print_json(
            {
                "target": result.target,
                "rows": int(np.count_nonzero(~np.isnan(result.predicted))),
                "r2": r2,
                "guarded_rows": int(result.guarded.sum()),
                "row_numbers": result.rows.tolist(),
                "predictions": result.predicted.tolist(),
                "guarded": result.guarded.tolist(),
                **interval,
            }
        )
    return 0


def _table(arguments: argparse.Namespace, expected_decimal: str) -> Table:
    def read(decimal: str) -> Table:
        flags = argparse.Namespace(**vars(arguments) | {"decimal": decimal})
        return table_from(flags, expected_decimal)

    decimal = from_flags(arguments, Reading).decimal
    # A pipe can be read only once.
    return read_new_rows(read, decimal) if Path(arguments.file).is_file() else read(decimal)
