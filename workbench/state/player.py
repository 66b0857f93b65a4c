"""What the Play, Pause and Step controls drive."""

import math
import time
from abc import ABC, abstractmethod

from core.support.cancelling import CancelToken

SPEEDS = {"1": 1.0, "3": 3.0, "10": 10.0, "30": 30.0, "100": 100.0, "max": math.inf}
LIGHT_SECONDS = 0.03
LONGEST_BACKLOG = 1.0  # seconds; a tab that was hidden does not catch up on more


class Player(ABC):
    """A position on a timeline that moves at a chosen number of steps a second."""

    unit = "Generation"

    def __init__(self) -> None:
        self.playing = False
        self.speed = "10"
        self.stop: int | None = None  # Play pauses on arriving here.
        self.token = CancelToken()  # Pause cancels it, which ends a long step early.
        self.step_seconds = 0.0
        self._due_since = 0.0

    @property
    @abstractmethod
    def position(self) -> int: ...

    @property
    @abstractmethod
    def length(self) -> int:
        """The furthest position that `seek` can reach."""

    @abstractmethod
    def step(self) -> None:
        """Move on by one step; call `pause` when there is no next one."""

    @abstractmethod
    def seek(self, position: int) -> None: ...

    @abstractmethod
    def reset(self) -> None: ...

    def back(self) -> None:
        self.seek(max(0, self.position - 1))

    @property
    def is_light(self) -> bool:
        """Whether a step is short enough to take between two frames."""
        return self.step_seconds < LIGHT_SECONDS

    def is_far(self, position: int) -> bool:
        """Whether seeking `position` may take longer than a step."""
        return False

    def timed_step(self) -> None:
        before = time.thread_time()
        self.step()
        if not self.token.cancelled:
            self.step_seconds = time.thread_time() - before

    def play(self) -> None:
        self.playing, self.token = True, CancelToken()
        self._due_since = time.monotonic() - 1 / SPEEDS[self.speed]

    def pause(self) -> None:
        self.playing = False
        self.token.cancel()

    def seconds_to_next(self) -> float:
        return max(0.0, self._due_since + 1 / SPEEDS[self.speed] - time.monotonic())

    def advance(self, budget: float) -> None:
        """Take the steps that are due, for about `budget` seconds at most."""
        start = time.monotonic()
        self._due_since = max(self._due_since, start - LONGEST_BACKLOG)
        while self.playing and not self.token.cancelled and self.seconds_to_next() == 0:
            try:
                self.timed_step()
            except Exception:
                self.pause()
                raise
            if self.position == self.stop:
                self.pause()
            self._due_since += 1 / SPEEDS[self.speed]
            if time.monotonic() - start >= budget:
                self._due_since = max(self._due_since, time.monotonic() - 1 / SPEEDS[self.speed])
                break
