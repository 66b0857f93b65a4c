"""Ending long work early: from another thread, or at a deadline."""

import math
import time
from contextvars import ContextVar

_active: ContextVar[tuple["CancelToken", ...]] = ContextVar("cancel_tokens", default=())


class Cancelled(KeyboardInterrupt):
    """Like Ctrl-C, it passes handlers of errors, and code that keeps its best so far does so."""

    def __init__(self, token: "CancelToken") -> None:
        super().__init__()
        self.token = token


class CancelToken:
    """`with token:` ends quietly at the first `check_cancelled()` after `cancel()` or `seconds`.

    The engine checks between slices of evaluation; an abandoned step leaves its run as it was.
    """

    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = time.monotonic() + seconds

    @property
    def cancelled(self) -> bool:
        return time.monotonic() >= self._deadline

    def cancel(self) -> None:
        self._deadline = -math.inf

    def __enter__(self) -> "CancelToken":
        _active.set((*_active.get(), self))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        _deactivate(self)
        return isinstance(error, Cancelled) and error.token is self


def check_cancelled() -> None:
    """A token raises once in its block, so that whoever catches it can finish up."""
    for token in _active.get():
        if token.cancelled:
            _deactivate(token)
            raise Cancelled(token)


def _deactivate(token: CancelToken) -> None:
    _active.set(tuple(other for other in _active.get() if other is not token))
