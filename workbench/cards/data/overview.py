"""The cards that show a table: its notes, split, first rows and columns."""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from core.data.preparing.preparation import Prepared
from workbench.cards.card import Card, Columns
from workbench.cards.parts import COLOURS
from workbench.plots.chart import Chart
from workbench.plots.labels import short_labels
from workbench.state.controller import Controller
from workbench.state.data.draft import Outcome
from workbench.state.data.own_table import OwnTable
from workbench.state.data.summary import ROWS, Summary
from workbench.state.tasks import Inputs
from workbench.state.words import PARTS
from workbench.widgets import Table, Text

DOTS = 1500


class Notes(Card):
    title = "Notes"
    help = "Every row that was dropped, and every column that was left out or changed."

    def __init__(self, own: OwnTable, controller: Controller) -> None:
        self._own, self._controller, self._text = own, controller, Text()
        super().__init__(self._text)

    def read(self) -> Inputs:
        return self._own.outcome, self._controller.table, self._controller.data.credit

    def draw(self, outcome: Outcome | None, loaded: Prepared | None, credit: str) -> None:
        if outcome is None:
            self._text.show(_bulleted(loaded.notes) if loaded else credit)
        elif outcome.prepared:
            all_well = "No row was dropped, and no column had to be left out."
            self._text.show(_bulleted(outcome.prepared.notes) or all_well)
        else:
            notes = outcome.table.notes if outcome.table else ()
            self._text.show(_bulleted(notes) or "None so far.")


class Split(Card):
    title = "Split"
    help = (
        "Weights are fitted to the training rows, and validation rows choose among models. No "
        f"choice ever sees the test rows. At most {DOTS:,} rows are drawn."
    )

    def __init__(self, own: OwnTable) -> None:
        self._own, self._waiting, self._chart = own, Text(kind="caption"), Chart("row", "target")
        self._dots = {p: self._chart.dots(COLOURS[p], PARTS[p], size=4) for p in PARTS}
        super().__init__(self._waiting, self._chart)

    def read(self) -> Inputs:
        summary = self._own.summary
        return (summary.prepared if summary else None,)

    def draw(self, prepared: Prepared | None) -> None:
        self._waiting.show("" if prepared else "The rows are split once the table can be used.")
        self._chart.clear()
        self._chart.label("row", "target")
        if prepared:
            data, in_file_order = prepared.data, bool(np.all(np.diff(prepared.rows) > 0))
            places = prepared.rows if in_file_order else np.arange(1, len(data.y) + 1)
            across = "row" if in_file_order else "place in time"
            self._chart.label(across, short_labels([*data.names, data.target], 22)[data.target])
            for part, rows in _drawn_rows(prepared).items():
                self._dots[part].show(x=places[rows], y=data.y[rows])
        for part, dots in self._dots.items():
            dots.label = PARTS[part] if len(dots.columns["x"]) else ""
        self.relabel()

    def table(self) -> Columns:
        if not (prepared := self.read()[0]):
            return {}
        uses = {row: PARTS[part] for part, rows in _drawn_rows(prepared).items() for row in rows}
        rows = sorted(uses)
        return {
            "Row ": prepared.rows[rows],  # No column's name ends in a space.
            "Use ": [uses[row] for row in rows],
            prepared.data.target: prepared.data.y[rows],
        }


class Preview(Card):
    title = "Preview"
    help = (
        f"The first {ROWS} rows as they were understood, numbered as a spreadsheet would. If they "
        "look wrong, open “How the file is read”."
    )

    def __init__(self, own: OwnTable) -> None:
        self._own, self._table = own, Table()
        super().__init__(self._table)

    def read(self) -> Inputs:
        return (self._own.summary,)

    def draw(self, summary: Summary | None) -> None:
        title = short_labels([summary.title], 40)[summary.title] if summary else ""
        self.relabel(f"{title}: {summary.size}" if summary else self.title)
        rounded = {name: list(map(_rounded, cells)) for name, cells in self.table().items()}
        self._table.show(_with_short_texts(rounded, 30))

    def table(self) -> Columns:
        return summary.rows if (summary := self._own.summary) else {}


class ColumnRoles(Card):
    title = "Columns"
    help = (
        "Gaps are cells without a usable value. A row with a gap in the target or an input of "
        "numbers is dropped; in a category, a blank is a level."
    )

    def __init__(self, own: OwnTable) -> None:
        self._own, self._table = own, Table()
        super().__init__(self._table)

    def read(self) -> Inputs:
        return (self._own.summary,)

    def draw(self, summary: Summary | None) -> None:
        self._table.show(_with_short_texts(self.table(), 24))

    def table(self) -> Columns:
        return summary.columns if (summary := self._own.summary) else {}


def _drawn_rows(prepared: Prepared) -> dict[str, np.ndarray]:
    data = prepared.data
    return {part: getattr(data, part)[:: 1 + len(data.y) // DOTS] for part in PARTS}


def _rounded(cell: object) -> object:
    """To six digits, but a large number keeps two decimals, to show where its mark was put."""
    if not isinstance(cell, Decimal):
        return cell
    return Decimal(f"{float(cell):.{max(6, min(cell.adjusted() + 3, 10))}g}")


def _with_short_texts(columns: Columns, letters: int) -> Columns:
    texts = (cell for cells in columns.values() for cell in cells if isinstance(cell, str))
    short = short_labels(texts, letters)
    return {
        heading: [short.get(cell, cell) for cell in cells] for heading, cells in columns.items()
    }


def _bulleted(notes: Iterable[str]) -> str:
    return "\n".join(f"• {note}" for note in notes)
