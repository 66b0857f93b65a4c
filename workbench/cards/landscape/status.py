"""What was measured, or how far the measuring has come."""

import time

from workbench.cards.card import View
from workbench.state.landscape import Landscape, Measurements
from workbench.widgets import JobBar, Stack, Text

BAR_DELAY = 1.5  # seconds
ABOUT = (
    "How rugged is the search around this population? Lower fitness is better. Scroll down for "
    "the map, one tree's neighbours and diversity."
)


class Status(View):
    def __init__(self, landscape: Landscape) -> None:
        self._task, self._text = landscape.task, Text(kind="caption")
        bar = JobBar(self._task, BAR_DELAY, resume="Measure again")
        # The bar takes the text's place, so the sliders below never move under the pointer.
        either = Stack(self._text, bar, styles={"min-height": "2.9em", "gap": "0"})
        super().__init__(Text(ABOUT, "caption"), either)

    def draw(self) -> None:
        found, job = self._task.get(), self._task.job
        if job and job.running and time.monotonic() - job.created >= BAR_DELAY:
            self._text.show("")
        elif found:
            self._text.show(_describe(found))
        else:
            self._text.show("Not measured." if self._task.stopped else "Measuring the landscape…")


def _describe(found: Measurements) -> str:
    rows, whole = found.rows, len(found.generation.evaluator.data.train)
    sample = f"; new trees are fitted to {rows:,} of the {whole:,} training rows"
    return (
        f"Measured at generation {found.generation.number} with\n"
        f"μ = {found.settings.mu:g} and κ = {found.settings.kappa:g}{sample * (rows < whole)}."
    )
