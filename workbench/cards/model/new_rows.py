"""Predictions for a second file, which follow the model that is shown."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from core.data.options import Ambiguous, Reading
from core.data.reading.cells import counted
from core.data.reading.table import Table as File
from core.data.reading.table import read_table
from core.export.csv import to_csv
from core.model.model import Model
from core.model.prediction import Predictions, predict_table, read_new_rows
from core.support.fields import Spec, specs
from workbench.state.jobs import Job
from workbench.widgets import (
    Buttons,
    Card,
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

if TYPE_CHECKING:
    from workbench.server.visit import Visit

SAVE = "Save predictions"
PREVIEW_ROWS = 50
EMPTY = "Give a file with the columns that the formula uses. Their order does not matter."


@dataclass
class _Source:
    name: str
    content: bytes
    reading: Reading
    sheet: str | None = None
    table: File | None = None  # once a worker has read it
    decimal: str = ""  # the model's mark, with which it was read


def _first_rows(found: Predictions) -> dict[str, Any]:
    columns = {"Row": found.rows, "Predicted": found.predicted}
    if found.actual is not None:
        columns |= {"Actual": found.actual, "Residual": found.actual - found.predicted}
    shown = {heading: values[:PREVIEW_ROWS] for heading, values in columns.items()}
    guard = np.where(np.isnan(shown["Predicted"]), "out of range", "clipped")
    return shown | {"Guard": np.where(found.guarded[:PREVIEW_ROWS], guard, "")}


class NewRows:
    def __init__(self, visit: "Visit") -> None:
        self._visit, self._limits = visit, visit.controller.options.table
        self._model: Model | None = None
        self._source: _Source | None = None
        self._found: Predictions | None = None
        upload = Upload(
            "Drop a second file here, or choose one",
            ".csv,.tsv,.txt,.xlsx",
            self._limits.bytes,
            self._take,
        )
        self._bar, self._preview = JobBar(visit), Table()
        self._summary, self._notes = Text(), Text(kind="warning")
        self._save = Buttons({SAVE: self._download}, primary=SAVE)
        self._form = Form(specs(Reading), self._read_again)
        self._more = More("How the file is read", self._form)
        controls = Stack(upload, self._bar, self._summary, self._notes, self._save, self._more)
        self.card = Card(
            "Predict new rows",
            Row(controls, self._preview, look="grows"),
            span=12,
            help="Columns are matched by name, and categories and lags are made as for your "
            "table. If the file also has the target, the model is scored on it.",
        )
        self._predict()

    def show(self, model: Model | None) -> None:
        self._model = model
        self._predict()

    def _take(self, name: str, content: bytes) -> None:
        self._form.set_fields(specs(Reading))
        self._form.show(Reading())
        self._source = _Source(name, content, Reading())
        self._predict()

    def _read_again(self, *change: Any) -> None:
        if self._source:
            values = dict(self._form.values)
            sheet = values.pop("sheet", None)
            self._source = _Source(
                self._source.name, self._source.content, Reading(**values), sheet
            )
            self._predict()

    def _predict(self) -> None:
        source, model, prepared = self._source, self._model, self._visit.controller.table
        self._bar.cancel()
        self._found = None
        self._preview.show({})
        self._notes.show("")
        self._save.enable(SAVE, False)
        if not (source and model):
            self._summary.show(f"{source.name} waits for a model." if source else EMPTY, "caption")
            return

        recipe = prepared.recipe if prepared else None
        if source.decimal != (decimal := recipe.decimal if recipe else ""):
            source.decimal, source.table = decimal, None

        def work(job: Job) -> Predictions | ValueError:
            def read(setting: str) -> File:
                return read_table(
                    source.content,
                    replace(source.reading, decimal=setting),
                    sheet=source.sheet,
                    limits=self._limits,
                    expected_decimal=decimal,
                    progress=lambda share: job.report(share, "Reading"),
                )

            try:
                source.table = source.table or read_new_rows(read, source.reading.decimal)
                return predict_table(
                    model,
                    recipe,
                    source.table,
                    self._limits,
                    lambda share: job.report(share, "Predicting"),
                )
            except ValueError as refusal:
                return refusal

        def show(outcome: Predictions | ValueError) -> None:
            if source is self._source and model is self._model:
                self._show(source, outcome)

        self._summary.show(f"{source.name}: no predictions yet.", "caption")
        self._bar.start(work, show)

    def _show(self, source: _Source, outcome: Predictions | ValueError) -> None:
        if source.table and len(sheets := source.table.sheets) > 1:
            sheet = Spec(source.table.sheet, "Sheet", "", choices={name: name for name in sheets})
            self._form.set_fields({"sheet": sheet, **specs(Reading)})
        if isinstance(outcome, ValueError):
            self._summary.show(f"{source.name}: {outcome}", "error")
            if isinstance(outcome, Ambiguous):
                self._more.reveal()
            return
        self._found = outcome
        rows, r2 = len(outcome.rows), outcome.r2
        done = f"{np.isfinite(outcome.predicted).sum():,} of {counted(rows, 'row')}"
        score = "" if r2 is None else f", with R² {r2:.3f}".replace("-", "−")
        shown = f" The first {PREVIEW_ROWS} are shown." * (rows > PREVIEW_ROWS)
        self._summary.show(f"{source.name}: predicted {done}{score}.{shown}", "body")
        self._notes.show("\n".join(outcome.notes))
        self._preview.show(_first_rows(outcome))
        self._save.enable(SAVE)

    def _download(self) -> None:
        if (found := self._found) and self._source:
            name = f"{PurePath(self._source.name).stem}-predictions.csv"
            self._visit.do(
                lambda: Download(name, to_csv(found.columns())),
                lambda download: download.send(self._save),
                slow=True,
            )
