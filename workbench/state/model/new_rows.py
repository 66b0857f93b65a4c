"""Predictions for a second file, which follow the model on show."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from core.data.options import AUTO, Ambiguous, Limits, Preparation, Reading
from core.data.reading.table import Table, read_table
from core.model.prediction import Predictions, predict_table, read_new_rows
from core.support.fields import specs
from workbench.state.blobs import Blob
from workbench.state.jobs import report
from workbench.state.model.assessment import Assessment, ShownModel
from workbench.state.model.what_if import WhatIf
from workbench.state.options import Options
from workbench.state.tasks import Background, Task
from workbench.state.words import sentence
from workbench.state.workspace import SavedPart


@dataclass(frozen=True, eq=False)
class NewFile:
    name: str
    content: Blob
    reading: Reading = field(default_factory=Reading)
    sheet: str = ""
    dates: str = AUTO
    # By the decimal mark that a model expects, so that another pick need not read it again.
    _tables: dict[str, Table] = field(default_factory=dict, init=False)

    def saved(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in ("name", "content", "sheet", "dates")}
        return plain | {"reading": asdict(self.reading)}

    @classmethod
    def load(cls, saved: dict[str, Any]) -> "NewFile":
        content, dates = Blob.checked(saved["content"]), Preparation(dates=saved["dates"]).dates
        reading = Reading(**saved["reading"])
        return cls(str(saved["name"]), content, reading, str(saved["sheet"]), dates)

    def table(self, expected_decimal: str, limits: Limits) -> Table:
        def read(decimal: str) -> Table:
            return read_table(
                self.content.make(),
                replace(self.reading, decimal=decimal),
                sheet=self.sheet or None,
                limits=limits,
                expected_decimal=expected_decimal,
                progress=partial(report, text="Reading"),
            )

        if expected_decimal not in self._tables:
            self._tables[expected_decimal] = read_new_rows(read, self.reading.decimal)
        return self._tables[expected_decimal]


@dataclass(frozen=True, eq=False)
class Attempt:
    """With a `problem`, the setting named `option` may settle it."""

    file: NewFile
    table: Table | None
    predictions: Predictions | None = None
    problem: str = ""
    option: str = ""


class NewRows(SavedPart):
    """While the latest file cannot be used, the one before it is still predicted."""

    saved_as = "new rows"

    def __init__(
        self, shown: ShownModel, what_if: WhatIf, options: Options, background: Background
    ) -> None:
        self._shown = shown
        self.file: NewFile | None = None
        self.sheets: tuple[str, ...] = ()  # of `file`; they stay known if one cannot be read
        self._earlier: NewFile | None = None
        self._good: NewFile | None = None  # the latest that was predicted
        self.task: Task[tuple[Attempt, Attempt]] = Task(
            background,
            partial(_predict_either, options.table),
            lambda: (shown.current, self.file, self._earlier, what_if.level_for(shown.current)),
            subject=1,
            then=self._take,
        )

    @property
    def attempts(self) -> tuple[Attempt, Attempt] | None:
        """On the latest file, and on the one whose predictions are shown: mostly the same."""
        return self.task.get() if self.file and self._shown.current else self.task.value

    def give(self, name: str, content: bytes) -> None:
        self._earlier, self.sheets = self._good, ()
        self._order(NewFile(name, Blob.of(content)))

    def change(self, name: str, value: Any) -> None:
        if not (file := self.file):
            return
        if self._good and self._good.content is file.content:
            self._earlier = None
        if name in specs(Reading):
            name, value = "reading", replace(file.reading, **{name: value})
        self._order(replace(file, **{name: value}))

    def saved(self) -> Any:
        files = [self.file] if self.file is self._good else [self.file, self._earlier]
        return [file.saved() for file in files if file] or None

    def load(self, saved: Any) -> None:
        self.file, self._earlier = [*map(NewFile.load, saved), None][:2]
        self._good, self.sheets = self._earlier, ()

    def _order(self, file: NewFile) -> None:
        self.file = file
        if self._shown.current:
            self.task.start()

    def _take(self, attempts: tuple[Attempt, Attempt]) -> None:
        latest, shown = attempts
        if latest.table:
            self.sheets = latest.table.sheets
        if shown.predictions:
            self._good = shown.file


def _predict_either(
    limits: Limits, shown: Assessment, file: NewFile, earlier: NewFile | None, level: float | None
) -> tuple[Attempt, Attempt]:
    latest = _predict(shown, file, limits, level)
    return latest, _predict(shown, earlier, limits, level) if latest.problem and earlier else latest


def _predict(shown: Assessment, file: NewFile, limits: Limits, level: float | None) -> Attempt:
    recipe, table = shown.recipe and shown.recipe.with_dates(file.dates), None
    try:
        table = file.table(recipe.decimal if recipe else "", limits)
        progress = partial(report, text="Predicting")
        predictions = predict_table(shown.model, recipe, table, limits, progress, level)
        return Attempt(file, table, predictions)
    except ValueError as error:
        option = error.option if isinstance(error, Ambiguous) else ""
        return Attempt(file, table, None, sentence(error), option)
