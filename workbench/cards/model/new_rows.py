"""A second file's predictions, a page of rows at a time."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import numpy as np

from core.data.options import Preparation, Reading
from core.data.reading.cells import counted
from core.export.csv import to_csv
from core.export.workbook import predictions_workbook
from core.model.prediction import Predictions
from core.support.fields import Spec, specs
from workbench.cards.card import Card, Columns
from workbench.state.actions import Actions
from workbench.state.model.assessment import ShownModel
from workbench.state.model.new_rows import Attempt, NewFile, NewRows
from workbench.state.options import Options
from workbench.state.tasks import Inputs
from workbench.widgets import (
    Buttons,
    Download,
    Form,
    JobBar,
    More,
    Row,
    Stack,
    Table,
    Text,
    Upload,
)

SAVE, AS_EXCEL = "Save predictions", "Save as xlsx"
PAGE_ROWS = 50
EMPTY = "Give a file with the columns that the formula uses. Their order does not matter."
DATES = replace(
    specs(Preparation)["dates"],
    help="How to read 01/02/2024. Automatic reads it as in your table, if it can. Ignore keeps "
    "the file's order, and lags then count rows.",
)


class PredictNewRows(Card):
    title = "Predict new rows"
    help = (
        "Columns are matched by name, and categories and lags are made as for your table. If the "
        "file also has the target, the model is scored on it. The predictions follow when you pick "
        "another model.\n\n"
        "A row that lacks an input, or lies far beyond a guarded network's data, gets none."
    )

    def __init__(self, new: NewRows, shown: ShownModel, options: Options, actions: Actions) -> None:
        self._new, self._shown, self._actions = new, shown, actions
        label, accepted = "Drop a second file here, or choose one", ".csv,.tsv,.txt,.dat,.xlsx"
        self._problem, self._summary, self._notes = Text(kind="error"), Text(), Text(kind="warning")
        self._save_all = Buttons(
            {SAVE: partial(self._download, "csv"), AS_EXCEL: partial(self._download, "xlsx")},
            primary=SAVE,
        )
        self._form = Form({}, new.change)
        self._more = More("How the file is read", self._form)
        self._pager, self._rows = Form({}, inline=True), Table()
        controls = Stack(
            Upload(label, accepted, options.table.bytes, self._give),
            JobBar(new.task),
            self._problem,
            self._summary,
            self._notes,
            self._save_all,
            self._more,
        )
        super().__init__(Row(controls, Stack(self._pager, self._rows), look="grows"))

    def read(self) -> Inputs:
        latest, shown = self._new.attempts or (None, None)
        return self._new.file, latest, shown, self._pager.values.get("page", 1)

    def draw(
        self, file: NewFile | None, latest: Attempt | None, shown: Attempt | None, page: int
    ) -> None:
        self._draw_settings(file, latest)
        self._problem.show(
            f"{latest.file.name}: {latest.problem}" if latest and latest.problem else ""
        )
        found = shown.predictions if shown else None
        self._save_all.put(disabled=[] if found else [SAVE, AS_EXCEL])
        self._notes.show("\n".join(found.notes) if found else "")
        self._draw_page(found, page)
        if shown and found:
            self._summary.show(f"{shown.file.name}: {_summary(found)}", "body")
        elif file:
            self._summary.show("" if latest else f"{file.name}: no predictions yet.", "caption")
        else:
            self._summary.show(EMPTY, "caption")

    def _draw_settings(self, file: NewFile | None, latest: Attempt | None) -> None:
        if file is None:
            self._more.visible = False
            return
        self._more.visible = True
        model = self._shown.assessment
        fields = ({"dates": DATES} if model and model.recipe and model.recipe.time else {}) | specs(
            Reading
        )
        values = vars(file.reading) | {"dates": file.dates}
        if len(sheets := self._new.sheets) > 1:
            read = latest.table.sheet if latest and latest.table else ""
            fields = {
                "sheet": Spec(sheets[0], "Sheet", "", choices={s: s for s in sheets})
            } | fields
            values["sheet"] = file.sheet or read
        self._form.set_fields(fields)
        self._form.show(values)
        if latest and latest.option:
            self._more.reveal()

    def _draw_page(self, found: Predictions | None, page: int) -> None:
        if found is None:
            self._pager.visible = False
            self._rows.show({})
            return
        pages = -(-len(found.rows) // PAGE_ROWS)
        page, label = min(page, pages), f"Page of {PAGE_ROWS} rows"
        self._pager.visible = pages > 1
        self._pager.set_fields({"page": Spec(1, label, "", low=1, high=pages)})
        self._pager.show({"page": page})
        self._rows.show(_rows(found, slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS)))

    def _give(self, name: str, content: bytes) -> None:
        self._pager.show({"page": 1})
        self._new.give(name, content)

    def _download(self, suffix: str) -> None:
        shown = self.read()[2]
        if shown and (found := shown.predictions):
            name = f"{PurePath(shown.file.name).stem}-predictions.{suffix}"
            write = to_csv if suffix == "csv" else predictions_workbook
            self._actions.do(
                lambda: Download(name, write(found.columns())),
                lambda download: download.send(self._save_all),
                slow=True,
            )


def _summary(found: Predictions) -> str:
    done = f"{np.isfinite(found.predicted).sum():,} of {counted(len(found.rows), 'row')}"
    score = "" if (r2 := found.r2) is None else f", with R² {r2:.3f}".replace("-", "−")
    held = "" if (share := found.coverage) is None else f" Their intervals hold {share:.0%}."
    return f"predicted {done}{score}.{held}"


def _rows(found: Predictions, rows: slice) -> Columns:
    predicted = found.predicted[rows]
    columns = {"Row": found.rows[rows], "Predicted": predicted}
    if found.interval:
        low, high = found.interval
        columns |= {f"{found.level:.0%} low": low[rows], f"{found.level:.0%} high": high[rows]}
    if found.actual is not None:
        columns |= {"Actual": found.actual[rows], "Residual": found.actual[rows] - predicted}
    guard = np.where(np.isnan(predicted), "out of range", "clipped")
    return columns | {"Guard": np.where(found.guarded[rows], guard, "")}
