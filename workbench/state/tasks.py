"""Results that are computed in the background, and know what they were computed from."""

import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from workbench.state.actions import Actions
from workbench.state.jobs import BRIEF, Job

T = TypeVar("T")
Inputs = tuple[Any, ...]
FULL_SHARES = 4  # Once more visitors play, they divide so many shares among them.
LONGEST_CROWD_REST = 2.0  # seconds; a view that trails further would contradict the sliders

_visitors: WeakSet["Background"] = WeakSet()


def same(a: Inputs | None, b: Inputs | None) -> bool:
    try:
        return a == b
    except ValueError:  # They hold arrays, and not the very same ones.
        return False


@dataclass(frozen=True, eq=False)
class Result(Generic[T]):
    inputs: Inputs
    value: T


class Background:
    """One visitor's jobs. The run goes on meanwhile."""

    def __init__(self, actions: Actions, on_end: Callable[[], None]) -> None:
        self.actions, self._on_end = actions, on_end
        self.jobs: list[Job] = []
        _visitors.add(self)

    def start(self, job: Job, pool: Executor) -> None:
        self.jobs.append(job.start(pool, self._on_end))

    def collect(self) -> None:
        for job in [job for job in self.jobs if job.ended.is_set()]:
            self.jobs.remove(job)
            self.actions.attempt(job.finish)

    def cancel(self) -> None:
        for job in self.jobs:
            job.token.cancel()


class Task(Generic[T]):
    """`compute(*inputs())`, which may call `jobs.report`. `get` orders it, and so does `start`.

    A result is out of date once any input differs, and then `value` is None. With `subject=n` it
    stays in use while the first n inputs are the same, as a plot does while its run plays on.

    While `inline()` holds and the run is light, no thread is used. While the run plays, the work
    takes at most `share` of the time, and less in a crowd.
    """

    def __init__(
        self,
        background: Background,
        compute: Callable[..., T],
        inputs: Callable[[], Inputs],
        *,
        subject: int | None = None,
        pool: Executor = BRIEF,
        inline: Callable[[], bool] = lambda: False,
        share: float = 1.0,
        then: Callable[[T], object] | None = None,
    ) -> None:
        self._background, self._compute, self._inputs = background, compute, inputs
        self._subject, self._pool, self._inline = slice(subject), pool, inline
        self._share, self._then = share, then
        self._asked: Inputs | None = None
        self._not_before = 0.0
        self.job: Job | None = None
        self.result: Result[T] | None = None

    def get(self) -> T | None:
        """The value, ordered if need be. Work that failed or was cancelled is not tried again."""
        inputs = self._inputs()
        if not same(inputs, self._asked):
            if self.result and same(inputs, self.result.inputs):
                self.cancel()
                self._asked, self.job = inputs, None
            elif not (self._concerns(self._asked, inputs) and (self.running or self._resting)):
                self._start(inputs)
        return self._value(inputs)

    def start(self) -> None:
        """Order the value anew. Earlier work is cancelled, and its result dropped."""
        self._start(self._inputs())

    def adopt(self, inputs: Inputs, value: T) -> None:
        """Take a saved result, as if it had just been computed from `inputs`."""
        self.cancel()
        self._asked, self.job, self.result = inputs, None, Result(inputs, value)

    def cancel(self) -> None:
        if self.job:
            self.job.token.cancel()

    @property
    def value(self) -> T | None:
        """As `get`, but it orders nothing. Work on another subject is cancelled."""
        inputs = self._inputs()
        if not self._concerns(self._asked, inputs):
            self.cancel()
        return self._value(inputs)

    @property
    def partial(self) -> Any:
        """What the latest work on the present subject has reported so far."""
        current = self.job and self._concerns(self._asked, self._inputs())
        return self.job.partial if self.job and current else None

    @property
    def latest(self) -> Result[T] | None:
        """For saving: what the latest work gave or has reported so far, whatever its subject."""
        if self.job is None or (self.result and self.result.inputs is self._asked):
            return self.result
        partial = self.job.partial
        return None if partial is None or self._asked is None else Result(self._asked, partial)

    @property
    def outdated(self) -> bool:
        """Whether the latest work was ordered for other inputs than the present ones."""
        return self._asked is not None and not same(self._asked, self._inputs())

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.running

    @property
    def stopped(self) -> bool:
        """Whether the latest work on the present subject ended without a result."""
        answered = self.result is not None and self.result.inputs is self._asked
        unanswered = self.job is not None and not (self.running or answered)
        return unanswered and self._concerns(self._asked, self._inputs())

    @property
    def _resting(self) -> bool:
        return self._background.actions.controller.playing and time.monotonic() < self._not_before

    def _concerns(self, earlier: Inputs | None, inputs: Inputs) -> bool:
        return earlier is not None and same(earlier[self._subject], inputs[self._subject])

    def _value(self, inputs: Inputs) -> T | None:
        result = self.result
        return result.value if result and self._concerns(result.inputs, inputs) else None

    def _rest_after(self, seconds: float) -> float:
        if self._share == 1:
            return 0
        playing = sum(each.actions.controller.playing for each in list(_visitors))
        alone, in_crowd = (seconds * (n / self._share - 1) for n in (1, playing / FULL_SHARES))
        return max(alone, min(in_crowd, LONGEST_CROWD_REST))

    def _start(self, inputs: Inputs) -> None:
        def take(value: T, seconds: float) -> None:
            self.result = Result(inputs, value)
            self._not_before = time.monotonic() + self._rest_after(seconds)
            if self._then:
                self._then(value)

        self.cancel()
        self._asked, self.job = inputs, None
        if self._inline() and self._background.actions.controller.is_light:
            started = time.thread_time()
            take(self._compute(*inputs), time.thread_time() - started)
            return
        self.job = job = Job(
            lambda: self._compute(*inputs),
            lambda value: take(value, job.cpu_seconds) if job is self.job else None,
        )
        self._background.start(job, self._pool)
