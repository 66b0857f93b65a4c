"""The visitor's file, and the way from it to the run."""

from functools import partial
from typing import Any

from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.data.draft import Draft, Outcome, work_out
from workbench.state.data.summary import Summary, summarise_data
from workbench.state.jobs import LONG
from workbench.state.tasks import Background, Task


class OwnTable:
    """A table that can be used becomes the run's data at once. A wrong file changes nothing."""

    def __init__(self, controller: Controller, actions: Actions, background: Background) -> None:
        self._controller, self._actions = controller, actions
        self.outcome: Outcome | None = None  # of the file on show
        self.refused: Outcome | None = None  # of a later file, which did not take its place
        self._usable: Outcome | None = None  # the latest that gave rows
        self._ordered: Draft | None = None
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
    def earlier(self) -> Outcome | None:
        """The last good table, while a file that cannot be used yet is on show in its place."""
        usable = self._usable
        return usable if usable and self.outcome and not usable.is_of(self.outcome.draft) else None

    def give(self, name: str, content: bytes) -> None:
        self._order(Draft(name, content))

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
        prepared = self.outcome.prepared if self.outcome else None
        if prepared and prepared is not self._controller.table:
            self._actions.do(partial(self._controller.use_table, prepared), slow=True, key="table")

    def _order(self, draft: Draft) -> None:
        self._ordered, self.refused = draft, None
        self.task.start()

    def _take(self, outcome: Outcome) -> None:
        is_new = not (self.outcome and self.outcome.is_of(outcome.draft))
        shows_good_table = self._usable is not None and self.earlier is None
        if is_new and outcome.problem and (shows_good_table or not can_be_settled(outcome)):
            self.refused = outcome
            return
        self.outcome = outcome
        if outcome.prepared:
            self._usable = outcome
            self.use()


def can_be_settled(outcome: Outcome) -> bool:
    """Whether a setting might help with its problem."""
    return bool(outcome.table or outcome.option)
