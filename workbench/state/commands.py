"""Changes to a visitor's run, one at a time and in order."""

from collections.abc import Callable, Hashable
from typing import Any

from workbench.state.jobs import COMMANDS, Job

MOST_REPEATS = 8  # A key held down on a slow run orders no more steps than this.


class Commands:
    """A quick command runs at once. A slow one has the run to itself on a thread, and meanwhile
    the visitor's other actions wait."""

    def __init__(
        self, attempt: Callable[[Callable[[], object]], object], wake: Callable[[], None]
    ) -> None:
        self._attempt, self._wake = attempt, wake
        self.job: Job | None = None
        self._queued: dict[Hashable, Job] = {}
        self._actions: list[Callable[[], object]] = []

    @property
    def busy(self) -> bool:
        return self.job is not None

    def act(self, action: Callable[[], object]) -> None:
        if self.busy:
            self._actions.append(action)
        else:
            self._attempt(action)

    def do(
        self,
        work: Callable[[], Any],
        then: Callable[[Any], object] | None,
        slow: bool,
        key: Hashable | None,
        repeats: bool = False,
    ) -> None:
        if slow or self.busy or self._queued:
            job = Job(work, then)
            self._queued.pop(key, None)
            if not repeats or len(self._queued) < MOST_REPEATS:
                self._queued[key or job] = job
        else:
            result = work()
            if then:
                then(result)

    def collect(self) -> None:
        """Take in a command that has ended, and the actions that waited for it."""
        if self.job and self.job.ended.is_set():
            job, self.job = self.job, None
            actions, self._actions = self._actions, []
            for action in (job.finish, *actions):
                self._attempt(action)

    def start_next(self) -> None:
        if self._queued and not self.busy:
            self.job = self._queued.pop(next(iter(self._queued))).start(COMMANDS, self._wake)

    def drop(self) -> None:
        self._queued.clear()

    @property
    def idle(self) -> bool:
        return not (self.busy or self._queued)
