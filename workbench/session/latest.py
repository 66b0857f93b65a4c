"""A value that a view needs, kept up to date without holding up frames."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from workbench.session.jobs import Job

if TYPE_CHECKING:
    from workbench.session.visit import Visit

T = TypeVar("T")


class Latest(Generic[T]):
    """Calls `show(compute(*inputs))` when the inputs change.

    On a heavy run, or always if `slow`, `compute` runs on a thread, one call at a time.
    """

    def __init__(
        self,
        visit: "Visit",
        compute: Callable[..., T],
        show: Callable[[T], object],
        slow: bool = False,
    ) -> None:
        self._visit, self._compute, self._show, self._slow = visit, compute, show, slow
        self._inputs: tuple[Any, ...] | None = None
        self._job: Job | None = None

    def update(self, *inputs: Any, slow: bool = False) -> None:
        """`slow` sends just this call to a thread."""
        if inputs == self._inputs or (self._job and self._job.running):
            return
        self._inputs = inputs
        if slow or self._slow or not self._visit.controller.is_light:
            self._job = self._visit.start(lambda _: self._compute(*inputs), self._show, brief=True)
        else:
            self._show(self._compute(*inputs))
