"""Changes to a visitor's run, one at a time and in order."""

from collections.abc import Callable, Hashable
from typing import Any

from workbench.session.jobs import COMMANDS, Job

MOST_WAITING = 8  # A key held down on a slow run orders no more than this.


class Commands:
    """A quick command runs at once. A slow one has the run to itself on a thread, and meanwhile
    the visitor's other actions wait."""

    def __init__(
        self, guard: Callable[[Callable[[], object]], object], wake: Callable[[], None]
    ) -> None:
        self._guard, self._wake = guard, wake
        self._job: Job | None = None
        self._queued: dict[Hashable, Job] = {}
        self._actions: list[Callable[[], object]] = []

    @property
    def busy(self) -> bool:
        return self._job is not None

    def act(self, action: Callable[[], object]) -> None:
        if self.busy:
            self._actions.append(action)
        else:
            self._guard(action)

    def do(
        self,
        work: Callable[[], Any],
        then: Callable[[Any], object] | None,
        slow: bool,
        key: Hashable | None,
    ) -> None:
        if slow or self.busy or self._queued:
            job = Job(lambda _: work(), then)
            self._queued.pop(key, None)
            if key or len(self._queued) < MOST_WAITING:
                self._queued[key or job] = job
        else:
            result = work()
            if then:
                then(result)

    def collect(self) -> None:
        """Take in a command that has ended, and the actions that waited for it."""
        if self._job and self._job.ended:
            job, self._job = self._job, None
            actions, self._actions = self._actions, []
            for action in (job.finish, *actions):
                self._guard(action)

    def start_next(self) -> None:
        if self._queued and not self.busy:
            self._job = self._queued.pop(next(iter(self._queued))).start(COMMANDS, self._wake)

    def drop(self) -> None:
        self._queued.clear()

    @property
    def idle(self) -> bool:
        return not (self.busy or self._queued)
