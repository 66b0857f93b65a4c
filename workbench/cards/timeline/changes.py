"""The settings that were changed along the run."""

from itertools import pairwise
from typing import TYPE_CHECKING

from core.loop import Change
from core.settings import Settings, differing
from workbench.widgets import Card, Table, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

MOST_ROWS = 100


def differences(a: Settings, b: Settings, joint: str) -> list[str]:
    return [
        f"{spec.label} {spec.spell(getattr(a, name))} {joint} {spec.spell(getattr(b, name))}"
        for name, spec in differing(a, b).items()
    ]


class Changes:
    def __init__(self, visit: "Visit") -> None:
        self._visit = visit
        self._changes: list[Change] | None = None
        self._table, self._hint = Table(self._go), Text(kind="caption")
        self.card = Card("Changes of settings", self._hint, self._table, span=7)

    def draw(self) -> None:
        changes = self._visit.controller.run.changes[-MOST_ROWS - 1 :]
        if changes == self._changes:
            return
        self._changes = changes
        rows = [(change.generation, _describe(old, change)) for old, change in pairwise(changes)]
        self._table.show(dict(zip(("From", "Change"), zip(*rows, strict=True), strict=False)))
        self._hint.show(
            "Click one to rewind to just before it."
            if rows
            else "None yet. A setting that you move during the run is listed here."
        )

    def _go(self, row: int) -> None:
        if self._changes:
            controller, position = self._visit.controller, self._changes[row + 1].generation - 1
            controller.pause()
            self._visit.do(lambda: controller.seek(position), slow=controller.is_far(position))


def _describe(old: Change, new: Change) -> str:
    words = differences(old.settings, new.settings, "→")
    words += [f"seed {old.seed} → {new.seed}"] * (old.seed != new.seed)
    return "; ".join(words + [f"put in {tree}" for tree in new.injected])
