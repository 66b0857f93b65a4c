"""Work off the event loop."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

# Commands have their own pool, so that other visitors' long jobs cannot hold up a click.
COMMANDS = ThreadPoolExecutor(8, "command")
COMPUTING = ThreadPoolExecutor(2, "job")
VIEWS = ThreadPoolExecutor(2, "view")
WAITING = ThreadPoolExecutor(64, "waiting")  # for jobs that only wait for other processes


class Cancelled(KeyboardInterrupt):
    """Like Ctrl-C, so that code which keeps its best so far does the same for Cancel."""


class Job:
    """`work(job)` runs on a thread; `then(result)` runs in the next frame after it."""

    def __init__(self, work: Callable[["Job"], Any], then: Callable[[Any], object] | None) -> None:
        self._work, self._then = work, then
        self._cancelled, self._ended = threading.Event(), threading.Event()
        self._outcome: list[Any] = []
        self._error: Exception | None = None
        self.share: float | None = None
        self.text = "Waiting for a free worker"
        self.running = True  # until `then` has had its turn

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    @property
    def ended(self) -> bool:
        return self._ended.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def report(self, share: float | None = None, text: str | None = None) -> None:
        """Call this often: it is where a cancelled job ends."""
        self.share, self.text = share, self.text if text is None else text
        if self.cancelled or not threading.main_thread().is_alive():
            raise Cancelled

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
        try:
            self.report(text="")
            self._outcome.append(self._work(self))
        except Cancelled:
            pass
        except Exception as error:
            self._error = error
        self._ended.set()
        on_end()
