"""A progress bar with Cancel, for one background job at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from workbench.session.jobs import Job
from workbench.widgets.base import Widget

if TYPE_CHECKING:
    from workbench.session.visit import Visit


class JobBar(Widget):
    """Hidden while there is no job."""

    def __init__(self, visit: "Visit") -> None:
        super().__init__("progress", running=False, share=None, text="", cancel=True)
        self._visit = visit
        self.job: Job | None = None
        visit.job_bars.append(self)

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.running

    def start(
        self,
        work: Callable[[Job], Any],
        then: Callable[[Any], object] | None = None,
        waits: bool = False,
    ) -> Job:
        """As `Visit.start`. An earlier job is cancelled, and its result dropped."""

        def finish(result: Any) -> None:
            if then and self.job is job:
                then(result)

        self.cancel()
        self.job = job = self._visit.start(work, finish, waits)
        return job

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def draw(self) -> None:
        if self.job:
            text = "Cancelling" if self.job.cancelled else self.job.text
            share = None if self.job.share is None else round(float(self.job.share), 3)
            self.put(running=self.job.running, share=share, text=text)

    def receive(self, message: Any) -> None:
        self.cancel()
