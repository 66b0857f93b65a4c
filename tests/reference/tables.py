"""Small tables for the tests of preparation."""

from pathlib import Path

from core.data.reading.table import read_table

INPUTS = Path(__file__).parents[1] / "inputs"


def table(**columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    return read_table("\n".join(",".join(map(str, line)) for line in lines).encode())


def holds_out_the_last(data):
    return [*data.train, *data.validation, *data.test] == list(range(len(data.y)))
