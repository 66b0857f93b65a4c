"""The Data page's layout, and the way from a file to the run."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from core.data.dataset import Dataset
from core.data.preparing.preparation import Prepared
from core.data.reading.cells import counted, quoted
from workbench.cards.data.choices import Choices
from workbench.cards.data.draft import Draft, Outcome, work_out
from workbench.cards.data.overview import Overview, Summary, summarise, summarise_data
from workbench.cards.parts import part_sizes
from workbench.pages.page import Page
from workbench.session.latest import Latest
from workbench.state import links
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Card, Grid, JobBar, Text, Upload

if TYPE_CHECKING:
    from workbench.server.visit import Visit

UPLOAD, ACCEPTED = (
    "Drop a CSV, TSV or xlsx file here, or click to choose one",
    ".csv,.tsv,.txt,.xlsx",
)
ONWARD = {"Find a formula": "model", "Watch it evolve": "evolve"}
UPPER, LOWER = 0.9, 1.12  # With the status above them, two rows of cards fill the screen.


class View(Page):
    """A table that can be used becomes the run's data at once; a refusal changes nothing."""

    run_controls = False

    def __init__(self, visit: "Visit") -> None:
        super().__init__(visit)
        self.player = None
        self._limits = limits = visit.controller.options.table
        self._wanted: Draft | None = None
        self._outcome: Outcome | None = None
        self._refusal = ""  # of a file that never took the place of the one on show
        self._starting = False
        self._status, self._notes, self._bar = Text(kind="info"), Text(), JobBar(visit)
        self._choices, self._overview = Choices(self._change), Overview(UPPER, LOWER)
        self._present = Latest(visit, summarise_data, self._show_present)
        self._onward = Buttons(
            {label: partial(self._go, page) for label, page in ONWARD.items()},
            primary=next(iter(ONWARD)),
        )
        small_print = (
            f"Up to {limits.rows:,} rows, {limits.columns:,} columns and {limits.megabytes:g} MB. "
            f"{links.NOT_IN_LINK}"
        )
        drop = Upload(UPLOAD, ACCEPTED, limits.bytes, self._take_file)
        drop.css_classes = [*drop.css_classes, "grows"]
        upload = Card(
            "Your table",
            drop,
            self._bar,
            self._onward,
            Text(small_print, "caption"),
            span=4,
            height=UPPER,
            help="One row for each observation, under a row of names. A new file, or a change "
            "in the sidebar, starts the run again on the new rows.",
        )
        notes = Card(
            "Notes",
            self._notes,
            span=4,
            height=UPPER,
            help="Every row that was dropped, and every column that was left out or changed.",
        )
        views = self._overview
        self.sidebar = self._choices.box
        self.main = Grid(self._status, upload, notes, views.split, views.preview, views.columns)

    def draw(self) -> None:
        outcome = self._outcome
        if not self._bar.running and self._wanted is not (outcome.draft if outcome else None):
            self._wanted = outcome.draft if outcome else None  # It was cancelled or refused.
            self._choices.show(outcome)
        if outcome is None:
            self._present.update(self.controller.data)
        ready = not self._bar.running and (outcome is None or outcome.prepared is not None)
        for label in ONWARD:
            self._onward.enable(label, ready)
        self._show_status()

    def close(self) -> None:
        self._wanted = self._outcome = None

    def _take_file(self, name: str, content: bytes) -> None:
        self._work_on(Draft(name, content))

    def _change(self, name: str, value: Any) -> None:
        if self._wanted:
            self._work_on(self._wanted.changed(name, value))

    def _work_on(self, draft: Draft) -> None:
        self._wanted, self._refusal, before = draft, "", self._outcome

        def work(job: Job) -> tuple[Outcome, Summary | None]:
            outcome = work_out(draft, before, self._limits, job.report)
            summary = summarise(outcome.table, outcome.prepared) if outcome.table else None
            job.report()
            return outcome, summary

        self._bar.start(work, lambda result: self._take(*result))

    def _take(self, outcome: Outcome, summary: Summary | None) -> None:
        is_new = not self._outcome or self._outcome.draft.content is not outcome.draft.content
        if is_new and not (outcome.table or outcome.option):  # No setting can help.
            self._refusal = f"{outcome.draft.name}: {outcome.problem}"
            return
        self._outcome = outcome
        self._choices.show(outcome)
        self._overview.show(summary)
        notes = source.notes if (source := outcome.prepared or outcome.table) else ()
        all_well = "No row was dropped, and no column had to be left out."
        self._notes.show(_bulleted(notes) or (all_well if outcome.prepared else "None so far."))
        if outcome.prepared:
            self._use(outcome.prepared)

    def _use(self, prepared: Prepared) -> None:
        def start() -> None:
            try:
                self.controller.use_table(prepared)
            finally:
                self._starting = False

        self._starting = True
        self.visit.do(start, slow=True, key="table")

    def _go(self, page: str) -> None:
        prepared = self._outcome.prepared if self._outcome else None
        if prepared and prepared is not self.controller.table:
            self._use(prepared)
        self.visit.open(page)

    def _show_present(self, summary: Summary) -> None:
        if self._outcome is None:
            self._overview.show(summary)
            table = self.controller.table
            self._notes.show(_bulleted(table.notes) if table else self.controller.data.credit)

    def _show_status(self) -> None:
        outcome, data = self._outcome, self.controller.data
        present = quoted(data.title) if data.title else "the data it had"
        if self._wanted and not (outcome and outcome.draft.content is self._wanted.content):
            self._status.show(f"Reading {self._wanted.name}…", "info")
        elif self._refusal:
            self._status.show(f"{self._refusal} The run stays on {present}.", "error")
        elif outcome and outcome.problem:
            self._status.show(f"{outcome.problem} The run stays on {present}.", "warning")
        elif outcome is None:
            self._status.show(
                f"Give a file of your own. Until then the run is on {present}.", "info"
            )
        elif self._starting:
            self._status.show("Starting the run on these rows…", "info")
        elif outcome.prepared is self.controller.table:
            self._status.show(f"Ready: {_described(data)}.", "info")
        else:
            hint = "Either button below brings it back to this table."
            self._status.show(f"The run has moved to {present}. {hint}", "warning")


def _bulleted(notes: Iterable[str]) -> str:
    return "\n".join(f"• {note}" for note in notes)


def _described(data: Dataset) -> str:
    rows = part_sizes(data)
    in_order = np.array_equal(data.train, np.arange(len(data.train)))
    split = "in order" if in_order else "at random"
    return (
        f"{quoted(data.target)} from {counted(data.n_inputs, 'input')}. Rows, split {split}: {rows}"
    )
