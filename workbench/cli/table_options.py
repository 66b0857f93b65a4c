"""The flags that say how a file is read and prepared, shared by the commands."""

import argparse
import math
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from core.data.options import Ambiguous, Preparation, Reading
from core.data.preparing.preparation import Prepared, prepare
from core.data.reading.cells import quoted
from core.data.reading.table import Table, read_table
from core.support.fields import specs
from core.support.refusal import Refusal
from workbench.cli.flags import add_flag, from_flags
from workbench.cli.progress import progress_bar

_QUICKLY_READ = 5_000_000  # bytes; a larger file gets its progress bar at once
_MANY_CELLS = 1_000_000


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """FILE, and the flags for what a file can leave open."""
    parser.add_argument("file", metavar="FILE", help="a CSV, TSV or xlsx file")
    group = parser.add_argument_group("reading the file")
    group.add_argument("--sheet", metavar="NAME", help="default: the first that holds a table")
    _add_settings(group, Reading)


def add_table_arguments(parser: argparse.ArgumentParser, weighs: bool = False) -> None:
    """Also `--target`, `--inputs`, the split, lags and `--seed`, which is 0 unless given."""
    group = parser.add_argument_group("columns and rows")
    group.add_argument(
        "--target", metavar="COLUMN", help="the column to predict; default: the last of numbers"
    )
    group.add_argument(
        "--inputs", metavar="COLUMN", nargs="+", help="default: all other usable columns"
    )
    group.add_argument("--time", metavar="COLUMN", help="the column that orders a series")
    group.add_argument(
        "--group", metavar="COLUMN", help="keep each batch or subject on one side of the split"
    )
    if weighs:
        group.add_argument("--weight", metavar="COLUMN", help="how much each row counts")
    _add_settings(group, Preparation)
    parser.set_defaults(seed=Preparation().seed, weight=None)
    add_reading_arguments(parser)


def table_from(arguments: argparse.Namespace, expected_decimal: str = "") -> Table:
    reading = from_flags(arguments, Reading)
    large = os.path.isfile(arguments.file) and os.path.getsize(arguments.file) > _QUICKLY_READ
    with naming_the_flag(), progress_bar("Reading", delay=1e-6 if large else 1) as progress:
        return read_table(
            arguments.file,
            reading,
            sheet=arguments.sheet,
            expected_decimal=expected_decimal,
            progress=progress,
        )


@contextmanager
def stage(label: str, cells: int) -> Iterator[None]:
    """A progress bar for a step that reports no shares, if its table is large."""
    with progress_bar(label, delay=0 if cells > _MANY_CELLS else math.inf) as show:
        yield
        show(1)


def prepared_from(arguments: argparse.Namespace) -> Prepared:
    """Read and prepare the file, and print the notes on it to standard error."""
    table, how = table_from(arguments), from_flags(arguments, Preparation)
    roles = {name: getattr(arguments, name) for name in ("time", "group", "weight")}
    with naming_the_flag(), stage("Preparing", len(table.rows) * len(table.columns)):
        prepared = prepare(table, arguments.target, arguments.inputs, how, **roles)
    if arguments.target is None:
        target = quoted(prepared.data.target)
        tell([f"The target is {target}, the last column of numbers; see --target."])
    tell(prepared.notes)
    return prepared


def table_flags(arguments: argparse.Namespace, target: str) -> dict[str, Any]:
    """Those that were given, to repeat a command with."""
    names = "inputs", "time", "group", "weight", *specs(Preparation), "sheet", *specs(Reading)
    return {"target": target} | {name: getattr(arguments, name) for name in names}


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


@contextmanager
def naming_the_flag() -> Iterator[None]:
    """Add to the message about an ambiguous file the flag that settles it."""
    try:
        yield
    except Ambiguous as error:
        if not error.option:
            raise
        raise Refusal(f"{error} See {_flag(error.option)}.") from None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_settings(group: Any, owner: type) -> None:
    for name, spec in specs(owner).items():
        if spec.default is False:
            group.add_argument(_flag(name), action="store_true", help=spec.help)
        else:
            add_flag(group, name, spec)
