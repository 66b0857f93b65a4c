"""Work off the event loop."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

from core.support.cancelling import CancelToken, check_cancelled

# Each kind of work has its own pool, so that long jobs cannot hold up a click or a view.
COMMANDS = ThreadPoolExecutor(8, "command")
BRIEF = ThreadPoolExecutor(2, "brief")
LONG = ThreadPoolExecutor(2, "long")
WAITING = ThreadPoolExecutor(64, "waiting")  # for jobs that wait for the disk or other processes

_running: ContextVar["Job | None"] = ContextVar("job", default=None)


class Job:
    """`work()` runs on a thread. `finish()` hands its result to `then`, or raises its error."""

    def __init__(self, work: Callable[[], Any], then: Callable[[Any], object] | None) -> None:
        self._work, self._then = work, then
        self._outcome: list[Any] = []
        self._error: Exception | None = None
        self.token, self.ended = CancelToken(), threading.Event()
        self.share: float | None = None
        self.text = "Waiting for a free worker"
        self.partial: Any = None
        self.created, self.cpu_seconds = time.monotonic(), 0.0
        self.running = True  # until `finish`

    def start(self, pool: Executor, on_end: Callable[[], None]) -> "Job":
        pool.submit(self._run, on_end)
        return self

    def finish(self) -> None:
        self.running = False
        if self._error:
            raise self._error
        if self._then and self._outcome:
            self._then(self._outcome.pop())

    def _run(self, on_end: Callable[[], None]) -> None:
        started = time.thread_time()
        _running.set(self)
        try:
            with self.token:
                report(text="")
                self._outcome.append(self._work())
        except Exception as error:
            self._error = error
        finally:  # Whatever was raised, the job must not be left running.
            _running.set(None)
            self.cpu_seconds = time.thread_time() - started
            self.ended.set()
            on_end()


def report(share: float | None = None, text: str | None = None, partial: Any = None) -> None:
    """Tell how far this thread's job has come. Call it often: a cancelled job ends here."""
    if job := _running.get():
        job.share, job.text = share, job.text if text is None else text
        if partial is not None:
            job.partial = partial
        if not threading.main_thread().is_alive():
            job.token.cancel()
    check_cancelled()
