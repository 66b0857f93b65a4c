"""Where a file is dropped, and the line that says what became of it."""

from functools import partial

import numpy as np

from core.data.dataset import Dataset
from core.data.reading.cells import counted, quoted
from workbench.cards.card import Card, View
from workbench.state import links
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.data.own_table import OwnTable, can_be_settled
from workbench.state.options import Options
from workbench.state.words import part_sizes
from workbench.widgets import Buttons, JobBar, Stack, Text, Upload
from workbench.widgets.text import Kind

UPLOAD = "Drop a CSV, TSV or xlsx file here, or click to choose one"
ONWARD = {"Find a formula": "model", "Watch it evolve": "evolve"}
SETTLE, BACK = "Change that file's settings", "Back to the last good table"


class YourTable(Card):
    title = "Your table"
    help = (
        "One row for each observation, under a row of names. A new file, or a change in the "
        "sidebar, starts the run again on the new rows."
    )

    def __init__(self, own: OwnTable, options: Options, actions: Actions) -> None:
        self._own, self._actions, limits = own, actions, options.table
        drop = Upload(UPLOAD, ".csv,.tsv,.txt,.dat,.xlsx", limits.bytes, own.give)
        drop.css_classes = [*drop.css_classes, "grows"]
        self._onward = Buttons(
            {label: partial(self._go, page) for label, page in ONWARD.items()},
            primary=next(iter(ONWARD)),
        )
        small_print = (
            f"Up to {limits.rows:,} rows, {limits.columns:,} columns and {limits.megabytes:g} MB. "
            f"{links.NOT_IN_LINK}"
        )
        super().__init__(drop, JobBar(own.task), self._onward, Text(small_print, "caption"))

    def draw(self) -> None:
        outcome = self._own.outcome
        ready = not self._own.task.running and (outcome is None or outcome.prepared is not None)
        for label in ONWARD:
            self._onward.enable(label, ready)

    def _go(self, page: str) -> None:
        self._own.use()
        self._actions.open(page)


class Status(View):
    def __init__(self, own: OwnTable, controller: Controller, actions: Actions) -> None:
        self._own, self._controller, self._actions = own, controller, actions
        self._text = Text(kind="info")
        self._settle = Stack(Buttons({SETTLE: own.show_refused}), visible=False)
        self._back = Stack(Buttons({BACK: own.show_earlier}), visible=False)
        super().__init__(self._text, self._settle, self._back)

    def draw(self) -> None:
        own = self._own
        self._text.show(*self._message())
        self._settle.visible = own.refused is not None and can_be_settled(own.refused)
        self._back.visible = own.earlier is not None and not own.task.running

    def _message(self) -> tuple[str, Kind]:
        own, data = self._own, self._controller.data
        present = quoted(data.title) if data.title else "the data it had"
        if own.arriving:
            return f"Reading {own.arriving}…", "info"
        if not (outcome := own.refused or own.outcome):
            return f"Give a file of your own. Until then the run is on {present}.", "info"
        if outcome.problem:
            text = f"{outcome.draft.name}: {outcome.problem} The run stays on {present}."
            return text, "error" if own.refused else "warning"
        if outcome.prepared is self._controller.table:
            return f"Ready: {_described(data)}.", "info"
        if not self._actions.commands.idle:
            return "Starting the run on these rows…", "info"
        hint = "Either button below brings it back to this table."
        return f"The run has moved to {present}. {hint}", "warning"


def _described(data: Dataset) -> str:
    in_order = np.array_equal(data.train, np.arange(len(data.train)))
    split = f"split {'in order' if in_order else 'at random'}: {part_sizes(data)}"
    return f"{quoted(data.target)} from {counted(data.n_inputs, 'input')}. Rows, {split}"
