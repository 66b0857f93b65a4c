"""Keeps measurements in step with the run, one background job at a time."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from core.stopping import stoppable

from core.analysis.survey import probing_fitter
from core.dataset import Dataset
from core.fitter import Fitter
from workbench.state.jobs import Job
from workbench.widgets import JobBar, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

REST = 2  # While a run plays, it gets this many times as long as a measurement took.
SHORTEST_REST = 0.4
UNNOTICED = 1.5  # seconds that a job may take without a progress bar


class Part(Protocol):
    title: str

    def question(self) -> tuple[Any, ...]:
        """All that the measurement depends on. It is repeated only when this changes."""

    def measure(self, fitter: Fitter, *question: Any) -> Any:
        """Runs on a worker."""

    def show(self, answer: Any) -> None: ...


class Follower(JobBar):
    def __init__(self, visit: "Visit", parts: Sequence[Part]) -> None:
        super().__init__(visit)
        self._status, self._said = Text(kind="caption"), ""
        # The bar takes the text's place, so the sliders below never move under the pointer.
        self.box = Stack(self._status, self, styles={"min-height": "2.9em", "gap": "0"})
        self._controller, self._parts = visit.controller, parts
        self._asked: dict[Part, tuple[Any, ...]] = {}
        self._answered: dict[Part, tuple[Any, ...]] = {}
        self._data: Dataset | None = None
        self._fitter: Fitter | None = None
        self._started = self._rested = 0.0

    def follow(self) -> None:
        controller, now = self._controller, time.monotonic()
        if controller.data is not self._data:
            self.cancel()
            self._data, self._fitter, self._asked, self._answered = controller.data, None, {}, {}
            self._said = "Measuring the landscape…"
        if self.running or (controller.playing and now < self._rested):
            return
        questions = {part: part.question() for part in self._parts}
        # A measurement that failed or was cancelled is not repeated until something changes.
        if questions != self._asked:
            self._asked, self._started = questions, now
            self._start({p: q for p, q in questions.items() if q != self._answered.get(p)})

    def draw(self) -> None:
        if self.running and time.monotonic() - self._started < UNNOTICED:
            self.put(running=False)
        else:
            super().draw()
        self._status.show("" if self._state["running"] else self._said)

    def _start(self, stale: dict[Part, tuple[Any, ...]]) -> None:
        data, known, settings = self._controller.data, self._fitter, self._controller.settings
        status = (
            f"Measured at generation {self._controller.position} with\n"
            f"μ = {settings.mu:g} and κ = {settings.kappa:g}"
        )

        def work(job: Job) -> tuple[Fitter, dict[Part, Any]]:
            fitter, answers = known or probing_fitter(data), {}
            with stoppable(lambda: job.cancelled):
                for number, (part, question) in enumerate(stale.items()):
                    job.report(number / len(stale), f"Measuring {part.title}")
                    answers[part] = part.measure(fitter, *question)
            job.report(1.0)
            return fitter, answers

        def show(outcome: tuple[Fitter, dict[Part, Any]]) -> None:
            if data is not self._data:
                return
            self._fitter, answers = outcome
            for part, answer in answers.items():
                part.show(answer)
            self._answered |= stale
            rows, whole = len(self._fitter.data.train), len(data.train)
            sample = f"; new trees are fitted to {rows:,} of the {whole:,} training rows"
            self._said = f"{status}{sample * (rows < whole)}."
            now = time.monotonic()
            self._rested = now + max(SHORTEST_REST, REST * (now - self._started))

        self.start(work, show)

    def receive(self, message: Any) -> None:
        super().receive(message)
        self._said = "Cancelled. Measuring starts again when the run or a slider moves."
