"""One visitor's study: its job, its finished runs, and the buttons that go with them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from core.dataset import Dataset
from core.export.csv import to_csv
from core.tuning.cluster import Cluster
from core.tuning.comparison import Comparison
from core.tuning.pool import JOBS, LocalPool
from core.tuning.study import Backend, carry_out
from core.tuning.sweep import Sweep
from core.tuning.trial import Outcome, Trial, require_validation
from workbench.state.jobs import Job
from workbench.widgets import Buttons, Download, JobBar, Stack, Text

if TYPE_CHECKING:
    from workbench.server.visit import Visit

S = TypeVar("S", Sweep, Comparison)
RESUME, EXPORT = "Resume", "Export CSV"
STARTING = "Waiting for the first run"
LIVE_SHARE = 0.1  # of the server's time, for all visitors' unfinished studies together

_shared_pool = cache(LocalPool)  # It has no workers until a visitor needs some.


class _Pace:
    due = 0.0

    @contextmanager
    def drawing(self) -> Iterator[None]:
        start = time.thread_time()
        yield
        self.due = time.monotonic() + (time.thread_time() - start) / LIVE_SHARE


_pace = _Pace()


class Runner(Generic[S]):
    """`conclude(study, results)` runs after the last run, and gives `conclusion`.

    `show()` is called when there is something new to draw.
    """

    def __init__(
        self,
        visit: "Visit",
        label: str,
        plan: Callable[[], S],
        conclude: Callable[[S, dict[Trial, Outcome]], Any],
        show: Callable[[], None],
    ) -> None:
        self._controller, self._label, self._show = visit.controller, label, show
        self._conclude: Callable[..., Any] = conclude
        self.study: S | None = None
        self.data: Dataset | None = None
        self.results: dict[Trial, Outcome] = {}
        self.conclusion: Any = None
        self._drawn: object = None
        actions = {
            label: lambda: self._start(plan(), self._controller.data),
            RESUME: self._resume,
            EXPORT: lambda: Download("tuning-runs.csv", to_csv(self.columns())),
        }
        self._buttons, self._bar = Buttons(actions, primary=label), JobBar(visit)
        self._status = Text(kind="caption")
        self.box = Stack(self._buttons, self._bar, self._status)

    @property
    def running(self) -> bool:
        return self._bar.running

    def columns(self) -> dict[str, Any]:
        if self.study is None:
            raise ValueError(f"There are no runs to export yet: press {self._label}.")
        return self.study.columns(self.results)

    def draw(self, outdated: bool) -> None:
        """`outdated`: the settings that the results rest on have changed since."""
        stopped = self.study is not None and not self.running and self.conclusion is None
        self._buttons.enable(self._label, not self.running)
        self._buttons.enable(RESUME, stopped)
        self._buttons.enable(EXPORT, bool(self.results))
        self._status.show(self._describe(stopped, outdated))
        state = self._bar.job, len(self.results), self.running
        if state != self._drawn and not (self.running and time.monotonic() < _pace.due):
            self._drawn = state
            with _pace.drawing():
                self._show()

    def _describe(self, stopped: bool, outdated: bool) -> str:
        if self.study is None or self.data is None or self.running:
            return ""
        done = f"{len(self.results):,} of " if stopped else ""
        text = (
            f"{done}{self.study.total:,} runs of {self.study.evaluations:,} evaluations on "
            f"{self.data.title or 'your data'}."
        )
        if self.data is not self._controller.data:
            text += " The data has changed since."
        elif outdated:
            text += " The settings have changed since."
        return f"Stopped after {text}" if stopped else text

    def _resume(self) -> None:
        if self.study is not None and self.data is not None:
            self._start(self.study, self.data)

    def _start(self, study: S, data: Dataset) -> None:
        self._admit(study, data)
        address, jobs = self._controller.options.scheduler, self._controller.options.sweep_workers
        backend: Backend = (
            _shared_pool(min(jobs, JOBS.default)) if address is None else Cluster(address)
        )
        # Runs that the new study shares with the last one are not made again.
        known = dict(self.results) if data is self.data else {}
        results = {trial: known[trial] for trial in study.trials(known) if trial in known}
        self.study, self.data, self.results, self.conclusion = study, data, results, None

        def work(job: Job) -> Any:
            def report() -> None:
                text = f"{len(results):,} of {study.total:,} runs"
                job.report(len(results) / study.total, text if results else STARTING)

            try:
                for _ in carry_out(study, data, backend, results, report):
                    report()
            except OSError as error:
                raise ValueError(f"The runs stopped, and can be resumed: {error}") from None
            return self._conclude(study, results)

        self._bar.start(work, lambda found: setattr(self, "conclusion", found), waits=True)

    def _admit(self, study: S, data: Dataset) -> None:
        require_validation(data)
        options = self._controller.options
        if study.total * study.evaluations > options.sweep_evaluations:
            raise ValueError(
                f"{study.total:,} runs of {study.evaluations:,} evaluations are over this server's "
                f"limit of {options.sweep_evaluations:,} in all: take fewer seeds or evaluations."
            )
        arms = (study.a, study.b) if isinstance(study, Comparison) else (study.settings,)
        if max(settings.population for settings in arms) > options.population:
            raise ValueError(f"population may be at most {options.population} here")
