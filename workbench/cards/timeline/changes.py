"""The settings that were changed along the run."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from core.analysis.named_text import with_names
from core.evolve.loop import Change
from workbench.cards.card import Card, Columns
from workbench.state.actions import Actions
from workbench.state.controller import Controller
from workbench.state.names import on_screen
from workbench.state.tasks import Inputs
from workbench.state.words import differences
from workbench.widgets import Table, Text

MOST_ROWS = 100


class Changes(Card):
    title, period = "Changes of settings", 4

    def __init__(self, controller: Controller, actions: Actions) -> None:
        self._controller, self._actions = controller, actions
        self._listed: list[Change] = []
        self._table, self._hint = Table(self._rewind), Text(kind="caption")
        super().__init__(self._hint, self._table)

    def read(self) -> Inputs:
        return self._controller.run.changes[-MOST_ROWS - 1 :], self._controller.data.names

    def draw(self, changes: list[Change], names: tuple[str, ...]) -> None:
        self._listed = changes[1:]
        self._table.show(_columns(changes, partial(on_screen, names=names)) if self._listed else {})
        self._hint.show(
            "Click one to rewind to just before it."
            if self._listed
            else "None yet. A setting that you move during the run is listed here."
        )

    def table(self) -> Columns:
        names = self._controller.data.names
        return _columns(self._controller.run.changes, lambda text: with_names(text, names))

    def _rewind(self, row: int) -> None:
        controller, position = self._controller, self._listed[row].generation - 1
        self._actions.pause()
        self._actions.do(lambda: controller.seek(position), slow=controller.is_far(position))


def _columns(changes: list[Change], named: Callable[[str], str]) -> Columns:
    return {
        "From": [change.generation for change in changes[1:]],
        "Change": [_describe(old, new, named) for old, new in pairwise(changes)],
    }


def _describe(old: Change, new: Change, named: Callable[[str], str]) -> str:
    words = differences(old.settings, new.settings, "→")
    words += [f"seed {old.seed} → {new.seed}"] * (old.seed != new.seed)
    return "; ".join(words + [f"put in {named(str(tree))}" for tree in new.injected])
