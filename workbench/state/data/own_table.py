"""The visitor's file, and the way from it to the run."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core.data.preparing.preparation import Prepared
from core.support.refusal import Refusal
from workbench.state.actions import Actions
from workbench.state.blobs import Blob
from workbench.state.controller import Controller
from workbench.state.data.draft import Draft, Outcome, work_out
from workbench.state.data.summary import Summary, summarise_data
from workbench.state.jobs import LONG
from workbench.state.runs import Source
from workbench.state.tasks import Background, Task
from workbench.state.workspace import SavedPart


class OwnTable(SavedPart):
    """A table that can be used becomes the run's data at once. A wrong file changes nothing."""

    saved_as = "table"

    def __init__(self, controller: Controller, actions: Actions, background: Background) -> None:
        self._controller, self._actions = controller, actions
        self.outcome: Outcome | None = None  # of the file on show
        self.refused: Outcome | None = None  # of a later file, which did not take its place
        self._usable: Outcome | None = None  # the latest that gave rows
        self._ordered: Draft | None = None
        self._used: tuple[Draft, Source] | None = None  # the latest that the run was put on
        self._waiting: Draft | None = None  # a saved one, to be read after that
        self.task: Task[Outcome] = Task(
            background,
            partial(work_out, limits=controller.options.table),
            lambda: (self._ordered, self.outcome),
            pool=LONG,
            then=self._take,
        )
        self._run_summary = Task(background, summarise_data, lambda: (controller.data,))

    @property
    def summary(self) -> Summary | None:
        """Of the file on show or, without one, of the run's data."""
        return self.outcome.summary if self.outcome else self._run_summary.get()

    @property
    def arriving(self) -> str:
        """The name of a new file while it is read."""
        draft = self._ordered if self.task.running else None
        return draft.name if draft and not (self.outcome and self.outcome.is_of(draft)) else ""

    @property
    def usable(self) -> Outcome | None:
        """The latest that gave rows."""
        return self._usable

    @property
    def earlier(self) -> Outcome | None:
        """The last good table, while a file that cannot be used yet is on show in its place."""
        usable = self._usable
        return usable if usable and self.outcome and not usable.is_of(self.outcome.draft) else None

    def draft_of(self, source: Source) -> Draft | None:
        """The file and the choices that gave `source`, if it is the latest table."""
        return self._used[0] if self._used and self._used[1].data is source.data else None

    def give(self, name: str, content: bytes) -> None:
        self._order(Draft(name, Blob.of(content)))

    def change(self, name: str, value: Any) -> None:
        on_show = self.outcome.draft if self.outcome else None
        if draft := self._ordered if self.task.running else on_show:
            self._order(draft.changed(name, value))

    def show_refused(self) -> None:
        """So that its settings can be changed."""
        self.outcome, self.refused = self.refused or self.outcome, None

    def show_earlier(self) -> None:
        self.outcome, self.refused = self.earlier or self.outcome, None

    def use(self) -> None:
        """Put the run on the table on show, if it is elsewhere."""
        controller, outcome = self._controller, self.outcome
        if not (outcome and (prepared := outcome.prepared)) or prepared is controller.table:
            return

        def use() -> None:
            controller.use_table(prepared)
            self._used = outcome.draft, controller.source

        self._actions.do(use, slow=True, key="table")

    def saved(self) -> Any:
        """The table that the run was given, and a later one that is not ready or cannot be used."""
        draft, source = self._used or (None, None)
        on_show = self.outcome.draft if self.outcome else None
        later = self._waiting or (self._ordered if self.task.running else on_show)
        if not (draft or later):
            return None
        return {
            "used": draft.saved() if draft else None,
            "source": source,
            "later": later.saved() if later and later is not draft else None,
        }

    def load(self, saved: Any) -> None:
        """The files are read again."""
        used, later = (saved[name] and Draft.load(saved[name]) for name in ("used", "later"))
        if not (isinstance(saved["source"], Source) if used else later):
            raise Refusal("it is incomplete")
        self.outcome = self._usable = None
        self._used = (used, saved["source"]) if used else None
        self._order(used or later)
        self._waiting = later if used else None

    def _order(self, draft: Draft) -> None:
        self._ordered, self.refused, self._waiting = draft, None, None
        self.task.start()

    def _take(self, outcome: Outcome) -> None:
        restored = self._used and self._used[0] is outcome.draft and self._used[1].table
        if restored and outcome.prepared and _same_rows(restored, outcome.prepared):
            outcome = replace(outcome, prepared=restored)
        is_new = not (self.outcome and self.outcome.is_of(outcome.draft))
        shows_good_table = self._usable is not None and self.earlier is None
        if is_new and outcome.problem and (shows_good_table or not can_be_settled(outcome)):
            self.refused = outcome
        else:
            self.outcome = outcome
        if outcome.prepared:
            self._usable = outcome
            if not restored:
                self.use()
        if self._waiting:
            self._order(self._waiting)


def _same_rows(saved: Prepared, read: Prepared) -> bool:
    """Another release may read the same file in another way."""
    arrays = ("X", "y", "train", "validation", "test")
    same = (np.array_equal(getattr(saved.data, n), getattr(read.data, n)) for n in arrays)
    return saved.recipe.names == read.recipe.names and all(same)


def can_be_settled(outcome: Outcome) -> bool:
    """Whether a setting might help with its problem."""
    return bool(outcome.table or outcome.option)
