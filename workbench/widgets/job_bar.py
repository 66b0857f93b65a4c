"""The progress of a task, with Cancel."""

import time
from typing import Any

from workbench.state.tasks import Task
from workbench.web.widget import Widget


class JobBar(Widget):
    """It shows after `delay` seconds of work. `resume` labels a button for stopped work."""

    def __init__(self, task: Task[Any], delay: float = 0, resume: str = "") -> None:
        super().__init__("progress", running=False, share=None, text="", cancel=True, resume="")
        self._task, self._delay, self._resume = task, delay, resume

    def changes(self) -> dict[str, Any]:
        if job := self._task.job:
            self.put(
                running=job.running and time.monotonic() - job.created >= self._delay,
                share=None if job.share is None else round(float(job.share), 3),
                text="Cancelling" if job.token.cancelled else job.text,
                resume=self._resume if self._resume and self._task.stopped else "",
            )
        else:
            self.put(running=False, resume="")
        return super().changes()

    def receive(self, message: Any) -> None:
        if message == "cancel":
            self._task.cancel()
        elif self._resume and self._task.stopped:
            self._task.start()
