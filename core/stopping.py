"""Ending long evaluations early, from another thread. Internal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_stop: ContextVar[Callable[[], bool] | None] = ContextVar("stop", default=None)


class _Stopped(BaseException):
    """Like KeyboardInterrupt, it passes through handlers of errors."""


@contextmanager
def stoppable(stop: Callable[[], bool]) -> Iterator[None]:
    """Leave the block quietly once `stop()` is true, which is asked between slices of evaluation.

    A generation that is abandoned leaves its run as it was.
    """
    token = _stop.set(stop)
    try:
        with suppress(_Stopped):
            yield
    finally:
        _stop.reset(token)


def stop_if_asked() -> None:
    if (stop := _stop.get()) and stop():
        raise _Stopped
