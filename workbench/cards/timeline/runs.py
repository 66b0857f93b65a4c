"""Every run of this visitor: to return to, to overlay, to name or to delete."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.cards.card import Card, Columns
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.runs import LONGEST_NAME, RunRecord, distinctions
from workbench.state.tasks import Inputs
from workbench.web.widget import Widget
from workbench.widgets import Text


class Runs(Card):
    title, period = "Runs", 4
    help = (
        "Whatever would discard a run adds it here: Reset, another problem or seed, a fork, a "
        "lesson. Tick runs to see them in Convergence and Sizes, which works for those on the same "
        "data. Errors and size are those of the best tree at the end."
    )

    def __init__(self, controller: Controller, actions: Actions) -> None:
        self._controller, self._actions = controller, actions
        self._table, options = _Table(self._act), controller.options
        limit = (
            f"Up to {options.kept_runs} runs and {options.kept_mb:,g} MB are kept. Then the one "
            "unseen for longest goes, and named ones last."
        )
        super().__init__(self._table, Text(limit, "caption"))

    def read(self) -> Inputs:
        controller = self._controller
        return self._records(), controller.number, controller.runs.overlaid

    def draw(self, records: list[RunRecord], on_show: int, overlaid: tuple[int, ...]) -> None:
        rows = [
            {
                "number": record.number,
                "name": record.name,
                "on_show": record.number == on_show,
                "ticked": record.number in overlaid,
                "cells": [words, *_figures(record.curves[-1])],
            }
            for record, words in zip(records, distinctions(records), strict=True)
        ]
        self._table.put(rows=rows)

    def table(self) -> Columns:
        records = self._records()
        ends = np.array([record.curves[-1] for record in records])
        return {
            "run": [record.number for record in records],
            "name": [record.name for record in records],
            "settings that differ": distinctions(records),
            "generations": [record.length for record in records],
            "evaluations": ends["evaluations"],
            "training error": ends["training"],
            "validation error": ends["validation"],
            "size of the best": ends["best_size"],
        }

    def _records(self) -> list[RunRecord]:
        records = [self._controller.record, *self._controller.runs.kept.values()]
        return sorted(records, key=lambda record: -record.number)

    def _act(self, action: str, number: int, value: Any) -> None:
        controller, runs = self._controller, self._controller.runs

        def return_to() -> None:
            if number in runs.kept:
                controller.return_to(runs.kept[number])

        if action == "rename":
            controller.rename(number, str(value))
        elif action == "tick" and number in runs.kept:
            runs.overlay(number, bool(value))
        elif action == "delete":
            runs.remove(number)
        elif action == "open":
            self._actions.pause()
            self._actions.do(return_to, slow=True, key="run")


class _Table(Widget):
    def __init__(self, act: Callable[[str, int, Any], None]) -> None:
        head = ["Differs in", "Evaluations", "Training", "Validation", "Size"]
        super().__init__("runs", head=head, rows=[], longest=LONGEST_NAME)
        self.css_classes = [*self.css_classes, "table"]
        self._act = act

    def receive(self, message: Any) -> None:
        self._act(message["action"], int(message["number"]), message["value"])


def _figures(end: np.void) -> list[str]:
    errors = ("–" if np.isnan(end[n]) else f"{end[n]:.2g}" for n in ("training", "validation"))
    return [f"{end['evaluations']:,}", *errors, str(end["best_size"])]
