"""How much of a fit's time or generations has been spent."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from core.support.fields import Spec

SECONDS = 2.0
STEPS_A_GENERATION = 5
_MAX_TIME = Spec(SECONDS, "", "", low=0.001, high=1e9)
_GENERATIONS = Spec(1, "", "", low=1, high=10**9)
_USUAL_GENERATIONS = 50  # about as much work as SECONDS; it only sizes a large table's samples
_MOST_FORMULA_EFFORT = 2  # More finds little more.

_clock: ContextVar[Callable[[], float]] = ContextVar("clock", default=time.perf_counter)


def clock() -> float:
    return _clock.get()()


@contextmanager
def timed_by(other: Callable[[], float]) -> Iterator[None]:
    """Within it, this thread's budgets count the seconds of an `other` clock."""
    token = _clock.set(other)
    try:
        yield
    finally:
        _clock.reset(token)


class Budget:
    """With `generations` alone, nothing depends on the clock."""

    def __init__(self, max_time: float | None, generations: int | None) -> None:
        self.seconds = SECONDS if generations is None else inf
        self._most_steps = inf
        if max_time is not None:
            self.seconds = _MAX_TIME.check("max_time", max_time)
        if generations is not None:
            self._most_steps = STEPS_A_GENERATION * _GENERATIONS.check("generations", generations)
        self.steps = 0
        self.restart()

    def restart(self) -> None:
        """Start the clock, with all the time for the search."""
        self._start = self._search_start = clock()
        self._search_seconds = self.seconds

    def begin_search(self, reserve: float) -> None:
        """The search gets what is left, less `reserve` seconds for the work after it."""
        self._search_start = clock()
        self._search_seconds = max(self.left - reserve, self.seconds / 4)

    def resume_search(self) -> None:
        """What is left of the search's time becomes the whole of it."""
        now = clock()
        left = self._search_seconds - (now - self._search_start)
        self._search_start, self._search_seconds = now, max(left, self._search_seconds / 4)

    def end(self) -> None:
        """Leave no time."""
        self.seconds = 0

    @property
    def left(self) -> float:
        """Seconds."""
        return self.seconds - (clock() - self._start)

    @property
    def generations(self) -> int:
        return self.steps // STEPS_A_GENERATION

    @property
    def effort(self) -> float:
        """The whole budget as a multiple of the default."""
        by_work = self._most_steps / STEPS_A_GENERATION / _USUAL_GENERATIONS
        return min(self.seconds / SECONDS, max(by_work, 1))

    @property
    def formula_effort(self) -> float:
        """The work on closed formulas as a multiple of the default, which a short fit lowers."""
        by_work = self._most_steps / STEPS_A_GENERATION / _USUAL_GENERATIONS
        return min(self.seconds / SECONDS, by_work, _MOST_FORMULA_EFFORT)

    @property
    def share(self) -> float:
        """How much of the search is over: from 0 to 1, or beyond if it is late."""
        return max(self.share_of_time, self.steps / self._most_steps)

    def late(self) -> bool:
        return self.share_of_time >= 1

    @property
    def share_of_time(self) -> float:
        return (clock() - self._search_start) / self._search_seconds
