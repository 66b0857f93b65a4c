"""A table's first rows and its columns, worked out on a worker: it takes a pass over every cell."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.preparing.preparation import Prepared
from core.data.preparing.recipe import Recipe
from core.data.reading.cells import counted
from core.data.reading.columns import TEXT, Column
from core.data.reading.table import Table
from workbench.state.words import PARTS

ROWS, COLUMNS = 30, 30  # in the preview
_KINDS = {"number": "numbers", "date": "dates", "text": "text", "empty": "nothing"}


@dataclass(frozen=True, eq=False)
class Summary:
    title: str
    size: str
    rows: dict[str, list[Any]]
    columns: dict[str, list[Any]]
    prepared: Prepared | None


def summarise(
    table: Table, prepared: Prepared | None, group: str = "", weight: str = ""
) -> Summary:
    size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}"
    rows, columns = (
        _first_rows(table, prepared),
        _columns(table, prepared, {group: "group", weight: "weight"}),
    )
    return Summary(table.title or "The table", size, rows, columns, prepared)


def summarise_data(data: Dataset) -> Summary:
    """For data that came from no file on this page: a built-in problem or a loaded run."""
    no_text = np.zeros(0, int), np.zeros(0, TEXT)
    named = zip((*data.names, data.target), (*data.X.T, data.y), strict=True)
    rows = np.arange(1, len(data.y) + 1)
    table = Table(tuple(Column(name, v, *no_text) for name, v in named), rows, title=data.title)
    return summarise(table, Prepared(data, Recipe.plain(data.names, data.target), rows, ()))


def _first_rows(table: Table, prepared: Prepared | None) -> dict[str, list[Any]]:
    numbers = table.rows[:ROWS]
    # No column's name ends in a space, so none can take the place of these two.
    shown: dict[str, list[Any]] = {"Row ": numbers.tolist()}
    if prepared:
        uses = np.full(len(numbers), "dropped", object)
        for part, name in PARTS.items():
            uses[np.isin(numbers, prepared.rows[getattr(prepared.data, part)])] = name
        shown["Use "] = uses.tolist()
    for column in table.columns[:COLUMNS]:
        shown[column.name] = [_cell(column, at) for at in range(len(numbers))]
    if (more := len(table.columns) - COLUMNS) > 0:
        shown[f"and {more:,} more "] = ["…"] * len(numbers)
    return shown


def _cell(column: Column, at: int) -> Decimal | str | None:
    """A Decimal is not rounded for display, so one can see where the decimal mark was put."""
    if np.isnan(value := column.values[at]):
        return column.cell(at) or None
    return Decimal(f"{value:.10g}")


def _columns(
    table: Table, prepared: Prepared | None, named: dict[str, str]
) -> dict[str, list[Any]]:
    roles = named | _roles(prepared.recipe) if prepared else {}
    lines = []
    for column in table.columns:
        numeric = column.kind == "number"
        filled = column.numbers if numeric else column.numbers + len(column.texts)
        ends = (np.nanmin(column.values), np.nanmax(column.values)) if numeric else (None, None)
        role = roles.get(
            column.name, f"unused {_KINDS[column.kind]}" if prepared else _KINDS[column.kind]
        )
        lines.append((column.name, role, len(table.rows) - filled, *ends))
    headings = ("Column", "Role", "Gaps", "Least", "Most")
    return {heading: [line[at] for line in lines] for at, heading in enumerate(headings)}


def _roles(recipe: Recipe) -> dict[str, str]:
    roles = {recipe.time: "order"} if recipe.time else {}
    roles |= {item.column: "input" for item in recipe.inputs}
    roles |= {name: counted(len(levels), "level") for name, levels in recipe.levels.items()}
    return roles | {recipe.target: "target"}
