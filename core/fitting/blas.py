"""One BLAS thread for as long as any fit runs. The limit is the process's, not a thread's."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_restorers: list[Callable[[], None]] = []  # one for each running fit; the first has the old limit


@contextmanager
def one_thread() -> Iterator[None]:
    """The last to leave restores the limit that the first to enter found."""
    with _lock:
        _restorers.append(_pools().limit(limits=1, user_api="blas").restore_original_limits)
        _hand_over()
    try:
        yield
    finally:
        with _lock:
            _restorers.pop()()
            _hand_over()


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()


def _hand_over() -> None:
    """threadpoolctl 3.8 ignores other threads until the one that set a limit leaves a block."""
    with _pools().limit(limits=None):
        pass
