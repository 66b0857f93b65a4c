"""The cards that show a table: its first rows, its columns, and how its rows are split."""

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
from workbench import widgets
from workbench.cards.parts import COLOURS, PARTS
from workbench.plots.chart import Chart
from workbench.plots.labels import shortened

ROWS, COLUMNS, DOTS = 30, 30, 1500  # shown at most
_KINDS = {"number": "numbers", "date": "dates", "text": "text", "empty": "nothing"}


@dataclass(frozen=True, eq=False)
class Summary:
    """All that the cards show, worked out beforehand: it takes a pass over every cell."""

    title: str
    rows: dict[str, list[Any]]
    columns: dict[str, list[Any]]
    prepared: Prepared | None


def summarise(table: Table, prepared: Prepared | None) -> Summary:
    size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}"
    title = f"{shortened(table.title, 40) or 'The table'}: {size}"
    return Summary(title, _first_rows(table, prepared), _columns(table, prepared), prepared)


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
        return shortened(column.cell(at), 30) or None
    return Decimal(f"{value:.10g}")


def _columns(table: Table, prepared: Prepared | None) -> dict[str, list[Any]]:
    roles = _roles(prepared.recipe) if prepared else {}
    lines = []
    for column in table.columns:
        numeric = column.kind == "number"
        filled = column.numbers if numeric else column.numbers + len(column.texts)
        ends = (np.nanmin(column.values), np.nanmax(column.values)) if numeric else (None, None)
        role = roles.get(
            column.name, f"unused {_KINDS[column.kind]}" if prepared else _KINDS[column.kind]
        )
        lines.append((shortened(column.name, 24), role, len(table.rows) - filled, *ends))
    headings = ("Column", "Role", "Gaps", "Least", "Most")
    return {heading: [line[at] for line in lines] for at, heading in enumerate(headings)}


def _roles(recipe: Recipe) -> dict[str, str]:
    roles = {recipe.time: "order"} if recipe.time else {}
    roles |= {item.column: "input" for item in recipe.inputs}
    roles |= {name: counted(len(levels), "level") for name, levels in recipe.levels.items()}
    return roles | {recipe.target: "target"}


class Overview:
    def __init__(self, upper: float, lower: float) -> None:
        self._rows, self._columns = widgets.Table(), widgets.Table()
        self._waiting = widgets.Text(kind="caption")
        self._chart = Chart("row", "target")
        self._dots = {p: self._chart.dots(COLOURS[p], PARTS[p], size=4) for p in PARTS}
        self.split = widgets.Card(
            "Split",
            self._waiting,
            self._chart,
            span=4,
            height=upper,
            help="Weights are fitted to the training rows, and validation rows choose among "
            f"models. No choice ever sees the test rows. At most {DOTS:,} rows are drawn.",
        )
        self.preview = widgets.Card(
            "Preview",
            self._rows,
            span=7,
            height=lower,
            help=f"The first {ROWS} rows as they were understood, numbered as a spreadsheet "
            "would. If they look wrong, open “How the file is read”.",
        )
        self.columns = widgets.Card(
            "Columns",
            self._columns,
            span=5,
            height=lower,
            help="Gaps are cells without a usable value. A row with a gap in the target or an "
            "input of numbers is dropped; in a category, a blank is a level.",
        )

    def show(self, summary: Summary | None) -> None:
        self.preview.relabel(summary.title if summary else "Preview")
        self._rows.show(summary.rows if summary else {})
        self._columns.show(summary.columns if summary else {})
        prepared = summary.prepared if summary else None
        self._waiting.show("" if prepared else "The rows are split once the table can be used.")
        if prepared is None:
            for dots in self._dots.values():
                dots.clear()
                dots.label = ""
            self.split.relabel()
            return
        data, in_file_order = prepared.data, bool(np.all(np.diff(prepared.rows) > 0))
        places = prepared.rows if in_file_order else np.arange(1, len(data.y) + 1)
        self._chart.label("row" if in_file_order else "place in time", shortened(data.target, 22))
        for part, dots in self._dots.items():
            rows = getattr(data, part)[:: 1 + len(data.y) // DOTS]
            dots.show(x=places[rows], y=data.y[rows])
            dots.label = PARTS[part] if len(rows) else ""
        self.split.relabel()
